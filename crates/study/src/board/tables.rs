//! Larger endgame tables, built as `whilter tb build` does, and only ever in the usual folder.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, TryLockError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use indicatif::{DecimalBytes, HumanDuration};
use serde::{Deserialize, Serialize};

use super::{
    Answer, Call, Refusal,
    RefusalKind::{Conflict, Failed},
};
use whilter_engine::TablebasePath;
use whilter_sys::job::{Job, Progress};
use whilter_tables::{
    Detail, MOST_PIECES_OF_ANY_SPLIT, Tablebases,
    generate::{Build, Scope},
};

/// Beyond these, a home computer has the disk and the time only for the values of even endings.
const MOST_PIECES_IN_FULL: u32 = 6;
const PIECES_A_SIDE: u32 = 4;

/// Held by the build that is running.
static BUILDING: Mutex<()> = Mutex::new(());

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Size {
    pieces: u32,
}

/// What a build needs, in words.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Plan {
    folder: String,
    complete: bool,
    disk: String,
    memory: String,
    time: String,
    /// Why it cannot be done.
    obstacle: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Building {
    /// The share of the work.
    done: f64,
}

pub(super) fn plan(call: &Call, size: Size) -> Answer<Plan> {
    let (folder, build) = planned(call, size)?;
    let needs = build.needs();
    Ok(Plan {
        folder: folder.display().to_string(),
        complete: build.is_done(),
        disk: DecimalBytes(needs.disk).to_string(),
        memory: DecimalBytes(needs.memory).to_string(),
        time: HumanDuration(needs.time).to_string(),
        obstacle: build.ensure_room().err().map(|error| error.to_string()),
    })
}

/// Builds until it is done or the page hangs up. The engines then use what there is.
pub(super) fn build(call: &Call, size: Size) -> Answer<Building> {
    let _alone = match BUILDING.try_lock() {
        Err(TryLockError::WouldBlock) => {
            let cause = "tables are being built already, or that build is still stopping";
            return Err(Conflict.because(cause));
        }
        lock => lock,
    };
    let (_, build) = planned(call, size)?;
    let meter = Meter { call: call.clone(), total: 0.into(), done: 0.into() };
    let job = Job { cancel: call.cancel.clone(), progress: Arc::new(meter), ..Job::default() };
    build.run(&job, None).map_err(|error| Failed.because(error))?;
    call.board.model().set_option("TablebasePath", "").map_err(|error| Failed.because(error))?;
    Ok(Building { done: 1.0 })
}

/// Tells the page how far a build is.
struct Meter {
    call: Call,
    total: AtomicU64,
    done: AtomicU64,
}

impl Progress for Meter {
    fn begin(&self, _: &str, total: Option<u64>) {
        self.total.store(total.unwrap_or_default(), Relaxed);
        self.advance(0);
    }

    fn advance(&self, steps: u64) {
        let done = self.done.fetch_add(steps, Relaxed) + steps;
        self.call.tell(Building { done: done as f64 / self.total.load(Relaxed).max(1) as f64 });
    }
}

fn planned(call: &Call, Size { pieces }: Size) -> Answer<(PathBuf, Build)> {
    if !(2..=MOST_PIECES_OF_ANY_SPLIT).contains(&pieces) {
        return Err(Refusal::bad(format!(
            "tables have from 2 to {MOST_PIECES_OF_ANY_SPLIT} pieces"
        )));
    }
    if call.board.model().options().tablebase_path != TablebasePath::Default {
        return Err(Refusal::bad("TablebasePath is set, so build there with “whilter tb build”"));
    }
    let folder = Tablebases::default_dir();
    let folder = folder.ok_or_else(|| Refusal::bad("this user has no data folder"))?;
    let scope = match pieces {
        ..=MOST_PIECES_IN_FULL => Scope::up_to(pieces, Detail::Distances),
        _ => Scope { per_side: PIECES_A_SIDE, ..Scope::up_to(pieces, Detail::Values) },
    };
    let build = Build::plan(&folder, scope);
    Ok((folder, build))
}
