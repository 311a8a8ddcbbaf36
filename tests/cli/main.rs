//! The program as users drive it. One test binary, since each would link the whole engine.

mod analyse;
mod annotate;
mod book;
mod client;
mod collection;
mod commands;
mod dialects;
mod input;
#[cfg(unix)]
mod interruptions;
mod matches;
mod outputs;
mod pdn;
mod prove;
mod puzzles;
mod serve;
mod tb;
mod train;
mod uci;

use assert_cmd::Command;

/// The program, blind to the tables and settings of whoever runs the tests.
fn whilter() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whilter"));
    command.env("WHILTER_TABLEBASES", env!("CARGO_TARGET_TMPDIR")).env_remove("WHILTER_SIMD");
    command.timeout(std::time::Duration::from_secs(120));
    command
}

/// The same, for a test that must handle the process itself.
fn process(arguments: &str) -> std::process::Command {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_whilter"));
    command.env("WHILTER_TABLEBASES", env!("CARGO_TARGET_TMPDIR")).env_remove("WHILTER_SIMD");
    command.args(arguments.split(' '));
    command
}

/// Each line of an output, as JSON.
fn json_lines(output: &[u8]) -> Vec<serde_json::Value> {
    let text = std::str::from_utf8(output).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
