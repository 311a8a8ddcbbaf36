//! What a library's status line seems to say. It is free text, so this knows only the usual words.

use std::str::FromStr;

use crate::record::{ReportedScore, SearchInfo, Viewpoint};
use whilter_game::rules::Color;

/// Whose lead the scores of the libraries that are known give, by their names.
pub(super) fn known_viewpoint(name: &str) -> Option<Viewpoint> {
    let is_among = |known: &[&str]| known.iter().any(|it| name.to_ascii_lowercase().contains(it));
    let for_mover = is_among(&["cake", "whilter"]).then_some(Viewpoint::Mover);
    for_mover.or(is_among(&["kingsrow", "simple checkers", "guinn"]).then_some(Viewpoint::Black))
}

/// A score whose side is not known could be the wrong way round, and is left out.
pub(super) fn claims(status: &str, scores: Option<Viewpoint>, mover: Color) -> SearchInfo {
    let status = status.to_ascii_lowercase();
    let lead = ["value", "eval:"].into_iter().find_map(|word| number_after(&status, word));
    let score = scores.zip(lead).map(|(side, lead)| side.for_mover(ReportedScore::Cp(lead), mover));
    SearchInfo { score, depth: number_after(&status, "depth"), nodes: None }
}

/// A bound, such as `value>12`, is no number.
fn number_after<T: FromStr>(status: &str, word: &str) -> Option<T> {
    let rest = status.split_once(word)?.1.trim_start_matches([' ', ':', '=']);
    rest.split(|c: char| !c.is_ascii_digit() && !"+-".contains(c)).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_scores_are_turned_to_the_side_to_move() {
        for (name, status, score) in [
            ("Cake 1.89g", "depth 17/45 value=-12 nodes 5", Some(-12)),
            ("Cake 1.89g", "depth 17/45 value>-12 nodes 5", None),
            ("Stranger 1.0", "depth 17/45 value=-12 nodes 5", None),
            ("GuiNN Checkers 2.06", "Eval: 15  Depth: 17/35", Some(-15)),
            ("Kingsrow(x64) 1.19e", "value=8, depth 17/16.2/30, 0.1s", Some(-8)),
            (
                "Simple Checkers 1.14",
                "best:22-18 time 0.10, depth 17, value  -30  nodes 5",
                Some(30),
            ),
        ] {
            let claims = claims(status, known_viewpoint(name), Color::White);
            assert_eq!(
                (claims.score, claims.depth),
                (score.map(ReportedScore::Cp), Some(17)),
                "{status}"
            );
        }
        assert_eq!(claims("thinking", None, Color::Black), SearchInfo::default());
    }
}
