//! Adds up the shards of a match.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{
    archive::{self, Archive, JournalLine, MatchHeader, journal_beside},
    event::{Listener, MatchError, MatchEvent, MatchWarning},
    record::GameRecord,
    setup::Setup,
    standings::Standings,
};
use whilter_sys::{job::Shard, journal::Origin};

/// The journal that `file` stands for: the one beside it, or else itself.
pub fn journal_of(file: &Path) -> PathBuf {
    Some(journal_beside(file)).filter(|beside| beside.is_file()).unwrap_or(file.into())
}

/// Writes the games of `shards`, of which there is at least one, to `archive`. Nothing is written
/// unless all are shards of one run.
pub fn merge(
    shards: &[PathBuf],
    archive: &mut Archive,
    tell: Listener<'_>,
) -> Result<Standings, MatchError> {
    let journals = Vec::from_iter(shards.iter().map(|shard| journal_of(shard)));
    let mut runs = Vec::new();
    let (mut seen, mut games, mut given_twice) = (HashMap::new(), Vec::new(), 0);
    for (file, journal) in shards.iter().zip(&journals) {
        let mut lines = archive::read(journal)?;
        let run = (lines.header.setup.clone(), lines.origin.clone());
        // One that lacks checksums may fit two that differ, so each is compared with all.
        if let Some((what, other)) =
            runs.iter().zip(shards).find_map(|(it, other)| Some((difference(&run, it)?, other)))
        {
            return Err(MatchError::OtherMatch { file: file.clone(), other: other.clone(), what });
        }
        runs.push(run);
        let mut latest = 0;
        while let Some(line) = lines.next() {
            let JournalLine::Game(record) = line? else { continue };
            // No two runs take the same time, to the microsecond.
            let (game, times) = (record.game.0.get(), record.used.map(|side| side.seconds));
            latest = game.max(latest);
            match seen.insert(game, (times, file)) {
                None => games.push((latest, journal, lines.bookmark())),
                Some((earlier, _)) if earlier == times => given_twice += 1,
                Some((_, other)) => {
                    return Err(MatchError::OtherRun {
                        file: file.clone(),
                        other: other.clone(),
                        game,
                    });
                }
            }
        }
    }
    // Interleaves the shards, so that a sequential test sees the games as one machine would have.
    games.sort_by_key(|&(latest, ..)| latest);

    let (setup, origin) = &runs[0];
    let origin = origin.as_ref().filter(|_| runs.iter().all(|run| run.1 == *origin));
    let header = MatchHeader { shard: Some(Shard::default().to_string()), setup: setup.clone() };
    archive.open(header, origin, |_| {})?;
    let mut standings = Standings::new(setup.clone(), true);
    for (_, journal, bookmark) in &games {
        let record: GameRecord = bookmark.read(journal)?;
        archive.add(&record)?;
        standings.add(&record);
        tell(MatchEvent::Game(&record))?;
    }
    if given_twice > 0 {
        tell(MatchEvent::Warning(MatchWarning::GivenTwice(given_twice)))?;
    }
    let last = games.last().map_or(0, |game| game.0);
    if let missing @ 1.. = last - standings.games_played() {
        tell(MatchEvent::Warning(MatchWarning::Missing { missing, last }))?;
    }
    Ok(standings)
}

/// Machines may have referees of different builds, but the engines must find the same tables.
fn difference(ours: &(Setup, Option<Origin>), theirs: &(Setup, Option<Origin>)) -> Option<String> {
    ours.0.difference(&theirs.0).or_else(|| {
        (ours.1.as_ref()?.tables != theirs.1.as_ref()?.tables)
            .then(|| "set of endgame tables".into())
    })
}
