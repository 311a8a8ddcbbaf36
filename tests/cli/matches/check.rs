//! `whilter match check`.

use super::{ENGINE, Venue};
use crate::json_lines;

/// The exit status, and each failed case with its error.
fn check(engine: &[&str]) -> (Option<i32>, Vec<String>) {
    let venue = Venue::new();
    let output = venue.command(&[], "check --json").args(engine).output().unwrap();
    let cases = json_lines(&output.stdout);
    assert!(cases.len() > 20, "{}", String::from_utf8_lossy(&output.stderr));
    let failed = cases.iter().filter_map(|case| {
        Some(format!("{}: {}", case["case"].as_str()?, case["error"].as_str()?))
    });
    (output.status.code(), failed.collect())
}

#[test]
fn whilter_passes_in_every_protocol() {
    for protocol in ["proto=uci", "proto=ugi", "proto=hub"] {
        let engine = [
            env!("CARGO_BIN_EXE_whilter"),
            protocol,
            "option.Hash=1",
            "--time-margin=60",
            "--timeout=60",
        ];
        assert_eq!(check(&engine), (Some(0), vec![]), "{protocol}");
    }
}

#[test]
fn each_failure_is_named_and_the_rest_is_still_checked() {
    // Its one move is legal in the middle game, and it gives it at once whatever it is asked.
    let (status, failed) = check(&[
        &format!("cmd={} arg=fine arg=1-5", ENGINE.display()),
        "--time-margin=60",
        "--timeout=60",
    ]);
    assert_eq!(status, Some(1));
    let names = |case| failed.iter().any(|failure| failure.starts_with(case));
    assert!(names("the start: made an illegal move: 1-5") && !names("Black's clock"), "{failed:?}");
    assert!(names("an endless search, a ping and stop: gave its move before"), "{failed:?}");
}
