//! `whilter match`, against mock engines and against Whilter itself.

mod check;
mod files;
mod libraries;
#[path = "../../mocks/mod.rs"]
pub(crate) mod mocks;
mod pondering;
mod protocols;
mod provenance;
mod ratings;
mod referee;
mod schedule;
mod self_play;

use std::{
    env::consts::{DLL_SUFFIX, EXE_SUFFIX},
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

use crate::json_lines;

/// Two kings, and the moves with which they draw by repetition.
const OPENING: &str = "B:WK32:BK1";
const DRAWN_GAME: &str = "1-5 32-28 5-1 28-32 1-5 32-28 5-1 28-32";

static ENGINE: LazyLock<PathBuf> =
    LazyLock::new(|| mocks::compile("engine.rs", "bin", &format!("mock-engine{EXE_SUFFIX}")));
static LIBRARY: LazyLock<PathBuf> =
    LazyLock::new(|| mocks::compile("library.rs", "cdylib", &format!("mock-library{DLL_SUFFIX}")));

/// A mock engine, named after its behaviour.
fn mock(behaviour: &str) -> String {
    format!("cmd={} arg={behaviour} arg={DRAWN_GAME} name={behaviour}", ENGINE.display())
}

/// A folder to play matches in.
struct Venue(TempDir);

/// What a match printed.
struct Played {
    games: Vec<Value>,
    summary: Value,
    stderr: String,
}

impl Venue {
    fn new() -> Self {
        let venue = Self(TempDir::new().unwrap());
        venue.write("kings.fen", OPENING);
        venue.write("alive", "");
        venue
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(file), content).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_default()
    }

    /// A match from the two kings' opening, unless `flags` say otherwise.
    fn command(&self, engines: &[String], flags: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_whilter"));
        command.current_dir(self.0.path()).env("MOCK_ALIVE", self.path("alive"));
        command.env("WHILTER_TABLEBASES", self.0.path()).env_remove("WHILTER_SIMD");
        command.arg("match").args(flags.split_whitespace());
        command.args(engines.iter().flat_map(|engine| ["--engine", engine]));
        if !engines.is_empty() && !flags.contains("--openings") {
            command.args(["--openings", "kings.fen"]);
        }
        command
    }

    fn run(&self, engines: &[String], flags: &str) -> Output {
        let output = self.command(engines, flags).output().unwrap();
        self.assert_no_mock_is_left();
        output
    }

    /// Runs a match that must succeed, or else fail only because every game is forfeited.
    fn play(&self, engines: &[String], flags: &str) -> Played {
        let output = self.run(engines, &format!("{flags} --json"));
        let stderr = String::from_utf8(output.stderr).unwrap();
        let mut games = json_lines(&output.stdout);
        let summary = games.pop().expect(&stderr);
        let engines = summary["engines"].as_array().expect(&stderr);
        let has_result = engines.iter().any(|engine| engine["forfeits"] != engine["games"]);
        assert_eq!(output.status.code(), Some(if has_result { 0 } else { 1 }), "{stderr}");
        // On a slow machine, the standing is logged too.
        let stderr = stderr.split_inclusive('\n').filter(|line| !line.starts_with("games "));
        Played { summary, games, stderr: stderr.collect() }
    }

    /// Runs a match that must fail with this status and message.
    fn refuses(&self, engines: &[String], flags: &str, status: i32, message: &str) {
        let output = self.run(engines, flags);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(status) && stderr.contains(message),
            "{flags}: {stderr}"
        );
    }

    /// Starts a match that writes `games.pdn`, and returns when some games are in it.
    fn begin(&self, engines: &[String], flags: &str) -> Child {
        let mut command = self.command(engines, &format!("{flags} --pdn games.pdn --json"));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        eventually("games are played", || self.read("games.pdn").matches("[Result").count() >= 3);
        child
    }

    /// A file that runs as `program` does. A link, since one that was just written may still be
    /// open in another test's child.
    fn install(&self, program: &Path, name: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let _ = fs::remove_file(&path);
        fs::hard_link(program, &path).or_else(|_| fs::copy(program, &path).map(drop)).unwrap();
    }

    fn assert_no_mock_is_left(&self) {
        let alive = File::open(self.path("alive")).unwrap();
        eventually("every mock has ended", || alive.try_lock().is_ok());
    }
}

impl Played {
    /// Wins, draws, losses and forfeits.
    fn score(&self) -> [u64; 4] {
        ["wins", "draws", "losses", "forfeits"].map(|key| self.summary[key].as_u64().unwrap())
    }

    fn numbers(&self) -> Vec<u64> {
        self.games.iter().map(|game| game["game"].as_u64().unwrap()).collect()
    }

    fn assert_every_game_ends(&self, ending: &str, reason: &str) {
        assert!(!self.games.is_empty());
        for game in &self.games {
            assert!(
                game["ending"] == ending && game["reason"].as_str().unwrap().contains(reason),
                "{game}"
            );
        }
    }
}

fn eventually(what: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !condition() {
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}
