//! A review's scores in one tag, so that a saved game opens with its graph.
//!
//! The tag's first word is a checksum of the moves that were judged. Each further word is one
//! move's score for Black, then `=` if it is a proven draw, the mark of any fault, and `#` if it
//! is the losing move or `~` if it may be: `[Evaluations "5ee1f00d 3 -2 -140??# 0="]`.

use serde::{Deserialize, Serialize};
use whilter_game::{
    notation::pdn::Record,
    rules::Color,
    score::{Assessment, Score},
};

use super::{Certainty, Judgement, Review, Verdict};

pub(crate) const TAG: &str = "Evaluations";
const FAULTS: [(Verdict, &str); 3] =
    [(Verdict::Inaccuracy, "?!"), (Verdict::Mistake, "?"), (Verdict::Blunder, "??")];
const BLAMES: [(Blame, &str); 2] = [(Blame::Losing, "#"), (Blame::Suspected, "~")];

/// What a review made of a move.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Judged {
    verdict: Verdict,
    blame: Option<Blame>,
    evaluation: Evaluation,
}

/// A move's part in a loss.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Blame {
    #[serde(rename = "The losing move")]
    Losing,
    /// The search did not settle it.
    #[serde(rename = "Perhaps the losing move")]
    Suspected,
}

/// A score in the forms that a page shows.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Evaluation {
    words: String,
    leader: Option<Color>,
    /// Black's expected share of the point.
    black: f64,
    proven: bool,
    /// For Black.
    score: i32,
}

impl Evaluation {
    /// `assessment` is for `side`.
    pub(crate) fn new(assessment: Assessment, side: Color) -> Self {
        let score = assessment.score;
        let for_black = if side == Color::Black { score } else { -score };
        let leader = if score > Score::DRAW { side } else { !side };
        Self {
            words: assessment.in_words(side),
            leader: (score != Score::DRAW).then_some(leader),
            black: f64::from(for_black.expectation()) / 1000.0,
            proven: assessment.proven.is_some(),
            score: for_black.0,
        }
    }
}

impl Judged {
    /// One for each move of the main line.
    pub(crate) fn each(review: &Review) -> Vec<Self> {
        let summary = review.summary();
        let is_settled = summary.losing_certainty != Some(Certainty::Unsettled);
        let blame = if is_settled { Blame::Losing } else { Blame::Suspected };
        let judge = |(judgement, ply): (&Judgement, usize)| Self {
            verdict: judgement.verdict(),
            blame: summary.suspect_plies.contains(&ply).then_some(blame),
            evaluation: Evaluation::new(judgement.assessment(), judgement.position.turn()),
        };
        review.judgements.iter().zip(1..).map(judge).collect()
    }
}

/// Writes the tag for the first moves of the main line, if any is judged.
pub(crate) fn keep(record: &mut Record, judged: &[Judged]) {
    if !judged.is_empty() {
        record.remove_tag(TAG);
        let words = [checksum(record, judged.len())].into_iter().chain(judged.iter().map(write));
        record.set_tag(TAG, Vec::from_iter(words).join(" "));
    }
}

/// Reads and removes the tag. One that does not fit the moves stays, like any other.
pub(crate) fn take(record: &mut Record) -> Vec<Judged> {
    let judged = record.tag(TAG).and_then(|tag| {
        let mut words = tag.split_whitespace();
        let sum = words.next()?;
        let judged: Vec<_> = words.map(read).collect::<Option<_>>()?;
        (sum == checksum(record, judged.len())).then_some(judged)
    });
    judged.inspect(|_| drop(record.remove_tag(TAG))).unwrap_or_default()
}

fn checksum(record: &Record, plies: usize) -> String {
    let moves: String = record.moves().take(plies).map(|mv| format!(" {mv}")).collect();
    format!("{:08x}", crc32fast::hash(format!("{}{moves}", record.start()).as_bytes()))
}

fn write(Judged { verdict, blame, evaluation }: &Judged) -> String {
    let drawn = if evaluation.proven && evaluation.score == 0 { "=" } else { "" };
    let fault = FAULTS.iter().find(|fault| fault.0 == *verdict).map_or("", |fault| fault.1);
    let blame = BLAMES.iter().find(|each| Some(each.0) == *blame).map_or("", |each| each.1);
    format!("{}{drawn}{fault}{blame}", evaluation.score)
}

fn read(word: &str) -> Option<Judged> {
    let blame = BLAMES.iter().find(|blame| word.ends_with(blame.1));
    let word = word.strip_suffix(blame.map_or("", |blame| blame.1))?;
    let (score, mark) = word.split_at(word.find('?').unwrap_or(word.len()));
    let assessment = match score {
        "0=" => Assessment::DRAWN,
        _ => Assessment::of_score(Score(score.parse::<i16>().ok()?.into())),
    };
    Some(Judged {
        verdict: FAULTS.iter().find(|fault| fault.1 == mark).map_or(Verdict::Good, |fault| fault.0),
        blame: blame.map(|blame| blame.0),
        evaluation: Evaluation::new(assessment, Color::Black),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use whilter_game::notation::pdn::Reader;

    fn record(pdn: &str) -> Record {
        Reader::new(pdn.as_bytes()).next().unwrap().unwrap()
    }

    #[test]
    fn scores_come_back_only_with_the_moves_that_they_belong_to() {
        let judged = ["3", "-140??#", "0=?!"].map(|word| read(word).unwrap());
        assert_eq!((judged[1].verdict, judged[2].evaluation.proven), (Verdict::Blunder, true));
        let mut kept = record("11-15 23-19 8-11 22-17");
        keep(&mut kept, &judged);
        let saved = kept.to_string();
        assert!(saved.contains(" 3 -140??# 0=?!\"]"), "{saved}");

        let mut changed = record(&saved.replace("8-11", "9-14"));
        assert!(take(&mut changed).is_empty() && changed.tag(TAG).is_some());
        let mut reopened = record(&saved);
        assert!(take(&mut reopened) == judged && reopened.tag(TAG).is_none());
    }
}
