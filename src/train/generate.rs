//! Self-play: games from random starts, stored as files of labelled positions.

use std::{fs, path::Path, sync::Arc};

use anyhow::Context;
use rand::RngExt;
use rayon::prelude::*;

use super::{
    Random,
    label::{Opinion, Ply, Value, label},
    openings::opening,
    random,
    sample::{self, Sample},
    small_engine,
};
use crate::{
    engine::{Engine, Limits},
    nnue::Evaluation,
    rules::{Game, Move, Outcome},
    tablebase::Tablebases,
};

/// The positions in a file: the most work that a kill loses on each thread.
const FILE_POSITIONS: u64 = 50_000;
/// Kings that have shuffled this long are taken to draw.
const SHUFFLING_PLIES: usize = 36;
/// Most games stop after this many plies inside the tables.
const TABLE_PLIES: usize = 12;
/// Most games stop once a side leads by this much. The rest teach how to finish.
const DECIDED: Value = Value(0.88);

/// A batch of self-play. The same batch always gives the same files.
pub(crate) struct SelfPlay {
    pub(crate) evaluation: Evaluation,
    pub(crate) tablebases: Arc<Tablebases>,
    pub(crate) positions: u64,
    pub(crate) nodes: u64,
    pub(crate) seed: u64,
}

impl SelfPlay {
    pub(crate) fn file_count(&self) -> u64 {
        self.positions.div_ceil(FILE_POSITIONS)
    }

    /// Writes the files with these numbers that `folder` lacks, on the current rayon pool.
    pub(crate) fn run(
        &self,
        folder: &Path,
        numbers: impl Iterator<Item = u64> + Send,
        on_file: impl Fn() + Sync,
    ) -> anyhow::Result<()> {
        fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        // Batches are named by their recipe, so that several can share a folder.
        let batch = format!(
            "{:08x}-{}-{}-{}",
            self.evaluation.checksum(),
            self.tablebases.max_pieces(),
            self.nodes,
            self.seed
        );
        numbers.par_bridge().try_for_each(|number| {
            let wanted = (self.positions - number * FILE_POSITIONS).min(FILE_POSITIONS);
            let path = folder.join(format!("{batch}-{number:05}.{}", sample::EXTENSION));
            // A shorter file, from a smaller batch, holds the first of the same games.
            if sample::count_in(&path) < wanted {
                sample::save(&path, &self.play_file(number, wanted as usize)?)?;
            }
            on_file();
            Ok(())
        })
    }

    fn play_file(&self, number: u64, wanted: usize) -> anyhow::Result<Vec<Sample>> {
        let (mut engine, mut random) =
            (small_engine(&self.evaluation, &self.tablebases)?, random(self.seed, number));
        let mut samples = Vec::with_capacity(wanted);
        while samples.len() < wanted {
            engine.new_game();
            let (plies, last) = self.play_game(&mut engine, &mut random);
            label(&plies, last, &mut samples);
        }
        samples.truncate(wanted);
        Ok(samples)
    }

    /// The plies of one game, and the value of the position that it stopped in.
    fn play_game(&self, engine: &mut Engine, random: &mut Random) -> (Vec<Ply>, Value) {
        engine.limit_table_pieces(u32::MAX);
        let leads = if random.random_ratio(1, 10) { 0..=400 } else { 0..=70 };
        let mut game = opening(engine, random, leads);
        let play_out = random.random_ratio(1, 5);
        let (mut plies, mut table_plies) = (Vec::new(), 0);
        loop {
            match game.outcome() {
                Some(Outcome::Win(_)) => return (plies, Value(-1.0)),
                Some(Outcome::Draw(_)) => return (plies, Value(0.0)),
                None => {}
            }
            let (mv, opinion) = self.choose(engine, &game);
            table_plies += usize::from(matches!(opinion, Opinion::Known(_)));
            let shuffling = game.quiet_plies() >= SHUFFLING_PLIES;
            match opinion {
                Opinion::Known(value) if shuffling || table_plies > TABLE_PLIES && !play_out => {
                    return (plies, value);
                }
                // A clear lead that has not been converted yet may still be a win.
                Opinion::Searched(Value(lead)) if shuffling => {
                    return (plies, Value(lead * lead.abs()));
                }
                Opinion::Searched(value)
                    if value.0.abs() > DECIDED.0 && !play_out && plies.len() > 8 =>
                {
                    return (plies, value);
                }
                _ => {}
            }
            plies.push(Ply { position: *game.position(), opinion });
            game.push(mv);
        }
    }

    fn choose(&self, engine: &mut Engine, game: &Game) -> (Move, Opinion) {
        if let [forced] = game.position().legal_moves()[..] {
            return (forced, Opinion::Forced);
        }
        // Inside the tables it plays without them, to meet the positions that such play meets.
        let truth = self.tablebases.wdl(game.position());
        if game.position().piece_count() <= self.tablebases.max_pieces() {
            engine.limit_table_pieces(0);
        }
        let report = engine.search(game, &Limits::nodes(self.nodes));
        let searched = Value::of_search(report.score());
        let opinion = truth
            .map_or(Opinion::Searched(searched), |truth| Opinion::Known(searched.corrected(truth)));
        (report.lines[0].pv[0], opinion)
    }
}
