//! Self-play: games from random starts, stored as files of labelled positions.

use std::{path::Path, sync::Arc};

use rand::{RngExt, seq::IndexedRandom};

use super::{
    Random, TrainError,
    label::{Opinion, Ply, Value, label},
    openings::opening,
    random,
    sample::{self, Files, Sample},
    small_engine,
};
use whilter_engine::{Engine, Limits, Tuning, nnue::Evaluation};
use whilter_game::rules::{Game, Move, Outcome, Position};
use whilter_sys::job::{Cancel, Cancelled, Job, Pool};
use whilter_tables::Tablebases;

/// The positions in a file: the most work that a kill loses on each thread.
const FILE_POSITIONS: u64 = 50_000;
/// The variations of each game.
const VARIATIONS: usize = 7;
/// They leave a line at one of its first so many choices, or long endings would crowd out the rest.
const FORKS: usize = 12;
/// Kings that have shuffled this long are taken to draw.
const SHUFFLING_PLIES: usize = 24;
/// Most lines stop after so many choices in a row that are level, decided or in the tables.
const SETTLED_PLIES: usize = 5;
/// A smaller lead than this is level.
const LEVEL: Value = Value(0.12);
/// One line in so many goes on to the end, to teach how to finish.
const PLAYED_OUT: u32 = 12;

/// A batch of self-play. The same batch always gives the same files.
pub struct SelfPlay {
    pub evaluation: Evaluation,
    pub tablebases: Arc<Tablebases>,
    pub positions: u64,
    pub nodes: u64,
    pub seed: u64,
}

impl SelfPlay {
    /// Writes those files of the job's share that `folder` lacks.
    pub fn run(self, folder: &Path, threads: usize, job: &Job) -> Result<(), TrainError> {
        let files = self.file_count();
        let engines = (0..threads).map(|_| small_engine(&self.evaluation, &self.tablebases));
        let mut engines = engines.collect::<Result<Vec<_>, _>>()?;
        engines.iter_mut().for_each(|engine| engine.retune(Tuning::for_labels));
        let pool = Pool::new(engines, &job.cancel);
        let present = sample::fullest_files(&[folder])?;
        let folder = folder.to_owned();
        let cancel = job.cancel.clone();
        let file_name = self.file_names();
        let make = move |engine: &mut Engine, number: u64| {
            let name = file_name(number);
            if !self.has_file(&present, number, &name) {
                let samples = self.play_file(engine, number, &cancel)?;
                sample::save(&folder.join(name), &samples)?;
            }
            Ok::<_, TrainError>(())
        };
        job.progress.begin("self-play", Some(job.shard.part_count(files)));
        for made in pool.stream(job.shard.parts(files), make).map_err(TrainError::Threads)? {
            made?;
            job.progress.advance(1);
        }
        job.progress.end();
        Ok(job.cancel.check()?)
    }

    /// Whether `folder` has every file of the batch.
    pub(super) fn is_done(&self, folder: &Path) -> Result<bool, TrainError> {
        let present = sample::fullest_files(&[folder])?;
        let file_name = self.file_names();
        Ok((0..self.file_count()).all(|number| self.has_file(&present, number, &file_name(number))))
    }

    fn file_count(&self) -> u64 {
        self.positions.div_ceil(FILE_POSITIONS)
    }

    fn positions_in(&self, number: u64) -> u64 {
        debug_assert!(number < self.file_count());
        (self.positions - number * FILE_POSITIONS).min(FILE_POSITIONS)
    }

    /// A shorter file, from a smaller batch, holds only the first of the same games.
    fn has_file(&self, present: &Files, number: u64, name: &str) -> bool {
        let file = present.get(&sample::games_in(name));
        file.is_some_and(|path| sample::count_in(path) >= self.positions_in(number))
    }

    /// Files are named by their recipe, so that several batches can share a folder.
    fn file_names(&self) -> impl Fn(u64) -> String + use<> {
        let network = self.evaluation.checksum();
        let pieces = self.tablebases.max_pieces();
        let recipe = format!("{network:08x}-{pieces}-{}-{}", self.nodes, self.seed);
        move |number| format!("{recipe}-{number:05}.{}", sample::EXTENSION)
    }

    fn play_file(
        &self,
        engine: &mut Engine,
        number: u64,
        cancel: &Cancel,
    ) -> Result<Vec<Sample>, Cancelled> {
        let wanted = self.positions_in(number) as usize;
        let mut random = random(self.seed, number);
        let mut samples = Vec::with_capacity(wanted);
        while samples.len() < wanted {
            cancel.check()?;
            self.play_tree(engine, &mut random, &mut samples);
        }
        samples.truncate(wanted);
        Ok(samples)
    }

    /// Plays a game and its variations. A search meets few positions of good play, and many that
    /// lie a poor move or two away, so each variation leaves an earlier line by a random move.
    fn play_tree(&self, engine: &mut Engine, random: &mut Random, samples: &mut Vec<Sample>) {
        engine.new_game();
        engine.limit_tablebase_pieces(u32::MAX);
        let leads = if random.random_ratio(1, 10) { 0..=400 } else { 0..=70 };
        let mut game = opening(engine, random, leads);
        let mut forks: Vec<Position> = Vec::new();
        for _ in 0..=VARIATIONS {
            let (plies, last) = self.play_line(engine, game, random);
            label(&plies, last, samples);
            let open = plies.iter().filter(|ply| ply.is_open());
            forks.extend(open.take(FORKS).map(|ply| ply.position));
            if forks.is_empty() {
                return;
            }
            let fork = forks.swap_remove(random.random_range(0..forks.len()));
            game = Game::new(fork);
            game.push(*fork.legal_moves().choose(random).expect("it had a choice"));
        }
    }

    /// The plies of one line, and the value of the position that it stopped in.
    fn play_line(
        &self,
        engine: &mut Engine,
        mut game: Game,
        random: &mut Random,
    ) -> (Vec<Ply>, Value) {
        engine.limit_tablebase_pieces(u32::MAX);
        let play_out = random.random_ratio(1, PLAYED_OUT);
        let mut plies = Vec::new();
        let mut settled_plies = 0;
        loop {
            match game.outcome() {
                Some(Outcome::Win(_)) => return (plies, Value(-1.0)),
                Some(Outcome::Draw(_)) => return (plies, Value(0.0)),
                None => {}
            }
            let (mv, opinion) = self.choose(engine, &game);
            let ply = Ply { position: *game.position(), opinion };
            let shuffling = game.quiet_plies() >= SHUFFLING_PLIES;
            match opinion {
                Opinion::Forced => {}
                Opinion::Known(value) if shuffling => return (plies, value),
                // A clear lead that has not been converted yet may still be a win.
                Opinion::Searched(Value(lead)) if shuffling => {
                    return (plies, Value(lead * lead.abs()));
                }
                Opinion::Known(value) | Opinion::Searched(value) => {
                    let is_settled = !ply.is_open() || value.0.abs() < LEVEL.0;
                    settled_plies = if is_settled { settled_plies + 1 } else { 0 };
                    if settled_plies > SETTLED_PLIES && !play_out {
                        return (plies, value);
                    }
                }
            }
            plies.push(ply);
            game.push(mv);
        }
    }

    fn choose(&self, engine: &mut Engine, game: &Game) -> (Move, Opinion) {
        if let [forced] = game.position().legal_moves()[..] {
            return (forced, Opinion::Forced);
        }
        // Inside the tables it plays without them, to meet the positions that such play meets.
        let truth = self.tablebases.wdl(game.position());
        if truth.is_some() {
            engine.limit_tablebase_pieces(0);
        }
        let report = engine.search(game, &Limits::about(self.nodes));
        let searched = Value::of_search(report.score());
        let opinion = truth
            .map_or(Opinion::Searched(searched), |truth| Opinion::Known(searched.corrected(truth)));
        (report.lines[0].pv[0], opinion)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ending_that_the_tables_lack_is_searched_with_the_smaller_ones() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("6-3k0m-3k0m-00.wdl"), "").unwrap();
        let tablebases = Arc::new(Tablebases::open(folder.path()).unwrap());
        assert_eq!(tablebases.max_pieces(), 6);
        let evaluation = Evaluation::Simple;
        let mut engine = small_engine(&evaluation, &tablebases).unwrap();
        let batch = SelfPlay { evaluation, tablebases, positions: 1, nodes: 2000, seed: 0 };
        let four_against_two = Game::new("B:WK22,K32:BK1,K2,K10,K14".parse().unwrap());
        batch.choose(&mut engine, &four_against_two);
        assert!(engine.search(&four_against_two, &Limits::depth(12)).table_hits > 0);
    }
}
