//! Adds up the shards of a match.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    mem,
    path::{Path, PathBuf},
};

use super::{
    archive::{Archive, Files, journal_beside},
    event::{Error, Event, Listener, Warning},
    journal::{GameSet, Reader},
    record::GameRecord,
    setup::Setup,
    standings::Standings,
};
use whilter_sys::job::Shard;

/// The journal that `file` stands for: the one beside it, or else itself.
pub fn journal_of(file: &Path) -> PathBuf {
    Some(journal_beside(file)).filter(|beside| beside.is_file()).unwrap_or(file.into())
}

/// Writes the games of `shards`, of which there is at least one, to `files`.
pub fn merge(shards: &[PathBuf], files: &Files, tell: Listener<'_>) -> Result<Standings, Error> {
    let setup = common_setup(shards)?;
    ensure_one_run(shards)?;
    let archive = Archive::open(files, &setup, Shard::default(), |_| {})?;
    let mut standings = Standings::new(setup, true);
    let mut seen = GameSet::default();
    let mut given_twice = 0;
    let mut last = 0;
    in_order_of_play(shards, |record| {
        last = record.game.0.get().max(last);
        if !seen.insert(record.game) {
            given_twice += 1;
            return Ok(());
        }
        archive.add(&record)?;
        standings.add(&record);
        Ok(tell(Event::Game(&record))?)
    })?;
    if given_twice > 0 {
        tell(Event::Warning(Warning::GivenTwice(given_twice)))?;
    }
    if let missing @ 1.. = last - standings.games_played() {
        tell(Event::Warning(Warning::Missing { missing, last }))?;
    }
    Ok(standings)
}

fn open(shard: &Path) -> Result<Reader, Error> {
    Ok(Reader::open(&journal_of(shard))?)
}

fn common_setup(shards: &[PathBuf]) -> Result<Setup, Error> {
    let mut setups: Vec<(Setup, &PathBuf)> = Vec::new();
    for file in shards {
        let setup = open(file)?.setup;
        // One that lacks checksums may fit two that differ.
        for (earlier, other) in &setups {
            if let Some(what) = setup.difference(earlier) {
                return Err(Error::OtherMatch { file: file.clone(), other: other.into(), what });
            }
        }
        if setups.iter().all(|(earlier, _)| *earlier != setup) {
            setups.push((setup, file));
        }
    }
    Ok(setups.swap_remove(0).0)
}

/// Refuses two games of one number, since either would be lost. It is done before any writing.
fn ensure_one_run(shards: &[PathBuf]) -> Result<(), Error> {
    let hasher = RandomState::new();
    let mut seen = HashMap::new();
    for file in shards {
        for record in open(file)? {
            let GameRecord { game, used, moves, .. } = record?;
            // No two runs take the same time, to the microsecond.
            let hash = hasher.hash_one((used.map(|side| side.seconds.to_bits()), moves.len()));
            let &mut (earlier, other) = seen.entry(game).or_insert((hash, file));
            if earlier != hash {
                let game = game.0.get();
                return Err(Error::OtherRun { file: file.clone(), other: other.clone(), game });
            }
        }
    }
    Ok(())
}

/// Interleaves the shards, so that a sequential test sees the games as one machine would have.
fn in_order_of_play(
    shards: &[PathBuf],
    mut visit: impl FnMut(GameRecord) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut readers = shards.iter().map(|file| open(file)).collect::<Result<Vec<_>, _>>()?;
    let heads = readers.iter_mut().map(|reader| reader.next().transpose());
    let mut heads = heads.collect::<Result<Vec<_>, _>>()?;
    loop {
        let waiting =
            heads.iter().enumerate().filter_map(|(at, head)| Some((head.as_ref()?.game, at)));
        let Some((_, at)) = waiting.min() else { return Ok(()) };
        let next = readers[at].next().transpose()?;
        mem::replace(&mut heads[at], next).map(&mut visit).transpose()?;
    }
}
