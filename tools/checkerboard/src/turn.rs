//! One call of `getmove`.
//!
//! A worker searches, while the caller's thread watches for play-now and writes the status. So
//! only that thread touches the caller's memory, and the search pays nothing for either.

use std::{
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

use whilter::{
    engine::{Control, Event, Limits, Report, Source},
    rules::Position,
    score::Wdl,
};

use crate::{options::Setting, player, session::Session, status, time::Allowance, worker};

/// How long play-now can go unnoticed.
const POLL: Duration = Duration::from_millis(10);

/// What the GUI asks for.
pub(crate) struct Request {
    pub(crate) position: Position,
    pub(crate) allowance: Allowance,
    /// Whether it does not follow from the last one: in a new game, or a step through an old one.
    pub(crate) is_new_game: bool,
}

/// What `getmove` returns. All but `Unknown` end a match game, so only a proof counts.
pub(crate) enum Claim {
    Draw = 0,
    Win = 1,
    Loss = 2,
    Unknown = 3,
}

impl From<&Report> for Claim {
    fn from(report: &Report) -> Self {
        let is_forced = report.score().mate().is_some();
        match (report.proven, report.source) {
            (_, Source::Book) => Self::Unknown,
            (Some(Wdl::Win), _) if is_forced => Self::Win,
            (Some(Wdl::Loss), _) if is_forced => Self::Loss,
            (Some(Wdl::Draw), Source::Tablebase) => Self::Draw,
            _ => Self::Unknown,
        }
    }
}

/// Finds the move, and passes each new status line to `show`.
pub(crate) fn take(
    session: &Session,
    request: &Request,
    must_move: impl Fn() -> bool,
    mut show: impl FnMut(&str),
) -> anyhow::Result<Report> {
    let start = Instant::now();
    let control = &Control::new();
    let (sender, lines) = mpsc::channel();
    let work = move || search(session, request, start, control, |line| drop(sender.send(line)));
    worker::run(work, || {
        loop {
            if must_move() {
                control.stop();
            }
            match lines.recv_timeout(POLL) {
                Ok(line) => show(&line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    })
}

fn search(
    session: &Session,
    request: &Request,
    start: Instant,
    control: &Control,
    show: impl Fn(String),
) -> anyhow::Result<Report> {
    let mut seat = session.seat();
    let engine = player::seated(&mut seat)?;
    let options = session.options();
    let mut wanted = options.for_engine()?;
    wanted.move_overhead = request.allowance.overhead();
    wanted.threads = options.number(Setting::Threads);
    let refusal = player::adopt(engine, &wanted);
    let mut warning = session.take_complaint().or(refusal.map(|error| error.to_string()));

    // The hash table stays, since what it holds serves the analysis of the next position.
    if request.is_new_game {
        engine.reseed();
    }
    engine.warm_up();
    let game =
        session.with_history(|history| history.game_at(request.position, request.is_new_game));
    let mut game = game.with_quiet_ply_limit(options.number(Setting::DrawPlies));
    let limits = match options.number(Setting::Depth) {
        0 => request.allowance.limits(start.elapsed()),
        plies => Limits::depth(plies as u32),
    };
    let tell = |report: &Report, warning: &Option<String>| {
        let warning = warning.as_ref().map(|cause| format!("warning: {cause}.  "));
        show(warning.unwrap_or_default() + &status::describe(report));
    };
    let report = engine.search_with(&game, &limits, control, |event| match event {
        Event::Progress(report) => tell(report, &warning),
        Event::Warning(cause) => drop(warning.get_or_insert(cause.into())),
        _ => {}
    });
    // This joins the helpers, and keeps the hash table.
    let mut alone = engine.options().clone();
    alone.threads = 1;
    engine.configure(&alone)?;
    tell(&report, &warning);

    if let Some(mv) = report.best_move() {
        game.play(mv)?;
        session.with_history(|history| history.follow(game));
    }
    Ok(report)
}

#[cfg(test)]
mod tests {
    use whilter::{engine::Line, score::Score};

    use super::*;

    #[test]
    fn a_distance_that_a_draw_rule_may_overturn_is_no_claim() {
        let lines = vec![Line::new(Score::win_in(61), vec![Position::START.legal_moves()[0]])];
        let claim =
            |proven| Claim::from(&Report { lines: lines.clone(), proven, ..Report::default() });
        assert!(matches!([Some(Wdl::Win), None].map(claim), [Claim::Win, Claim::Unknown]));
    }
}
