//! Self-play: games from random starts, stored as files of labelled positions.

use std::{path::Path, sync::Arc};

use rand::RngExt;

use super::{
    Random, TrainError,
    label::{Opinion, Ply, Value, label},
    openings::opening,
    random,
    sample::{self, Sample},
    small_engine,
};
use crate::{
    engine::{Engine, Limits},
    job::{Cancel, Cancelled, Job, Pool},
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
    /// Writes those files of the job's share that `folder` lacks.
    pub(crate) fn run(self, folder: &Path, threads: usize, job: &Job) -> Result<(), TrainError> {
        let files = self.positions.div_ceil(FILE_POSITIONS);
        let engines = (0..threads).map(|_| small_engine(&self.evaluation, &self.tablebases));
        let pool = Pool::new(engines.collect::<Result<_, _>>()?, &job.cancel);
        let present = sample::fullest_files(&[folder])?;
        let folder = folder.to_owned();
        let cancel = job.cancel.clone();
        let make = move |engine: &mut Engine, number: u64| {
            let wanted = (self.positions - number * FILE_POSITIONS).min(FILE_POSITIONS);
            let name = self.file_name(number);
            // A shorter file, from a smaller batch, holds the first of the same games.
            if present.get(&sample::games_in(&name)).is_none_or(|it| sample::count_in(it) < wanted)
            {
                let samples = self.play_file(engine, number, wanted as usize, &cancel)?;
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

    /// Files are named by their recipe, so that several batches can share a folder.
    fn file_name(&self, number: u64) -> String {
        let network = self.evaluation.checksum();
        let pieces = self.tablebases.max_pieces();
        let Self { nodes, seed, .. } = self;
        format!("{network:08x}-{pieces}-{nodes}-{seed}-{number:05}.{}", sample::EXTENSION)
    }

    fn play_file(
        &self,
        engine: &mut Engine,
        number: u64,
        wanted: usize,
        cancel: &Cancel,
    ) -> Result<Vec<Sample>, Cancelled> {
        let mut random = random(self.seed, number);
        let mut samples = Vec::with_capacity(wanted);
        while samples.len() < wanted {
            cancel.check()?;
            engine.new_game();
            let (plies, last) = self.play_game(engine, &mut random);
            label(&plies, last, &mut samples);
        }
        samples.truncate(wanted);
        Ok(samples)
    }

    /// The plies of one game, and the value of the position that it stopped in.
    fn play_game(&self, engine: &mut Engine, random: &mut Random) -> (Vec<Ply>, Value) {
        engine.limit_tablebase_pieces(u32::MAX);
        let leads = if random.random_ratio(1, 10) { 0..=400 } else { 0..=70 };
        let mut game = opening(engine, random, leads);
        let play_out = random.random_ratio(1, 5);
        let mut plies = Vec::new();
        let mut table_plies = 0;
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
            engine.limit_tablebase_pieces(0);
        }
        let report = engine.search(game, &Limits::nodes(self.nodes));
        let searched = Value::of_search(report.score());
        let opinion = truth
            .map_or(Opinion::Searched(searched), |truth| Opinion::Known(searched.corrected(truth)));
        (report.lines[0].pv[0], opinion)
    }
}
