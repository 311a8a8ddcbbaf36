//! The small commands, and the exit statuses that all commands share.

use crate::{json_lines, whilter};

#[test]
fn perft_counts_on_any_number_of_threads() {
    for threads in ["1", "3"] {
        let run = whilter().args(["perft", "9", "--json", "--threads", threads]).assert().success();
        assert_eq!(json_lines(&run.get_output().stdout)[0]["nodes"], 3_963_680);
    }
}

#[test]
fn bad_input_gives_status_1_and_wrong_usage_2() {
    let mut bad_position = whilter();
    bad_position.args(["perft", "1", "B:W5:B5"]);
    bad_position.assert().code(1).stdout("").stderr("error: square 5 is used twice\n");
    whilter().args(["perft", "deep"]).assert().code(2);
    whilter().args(["perft", "1"]).env("WHILTER_SIMD", "mmx").assert().code(2);
}

#[test]
fn completions_name_the_commands() {
    let run = whilter().args(["completions", "bash"]).assert().success();
    assert!(String::from_utf8_lossy(&run.get_output().stdout).contains("perft"));
}

#[test]
fn bench_counts_the_same_nodes_on_every_instruction_set() {
    let mut counts = Vec::new();
    for simd in ["scalar", "avx2", "avx512", "neon"] {
        let run = whilter()
            .args(["bench", "--depth", "9", "--json"])
            .env("WHILTER_SIMD", simd)
            .output()
            .unwrap();
        if run.status.success() {
            let result = &json_lines(&run.stdout)[0];
            assert_eq!(result["simd"], simd);
            counts.push(result["nodes"].as_u64().unwrap());
        } else {
            assert!(String::from_utf8_lossy(&run.stderr).contains("is not available"));
        }
    }
    assert!(counts[0] > 10_000 && counts.iter().all(|&count| count == counts[0]), "{counts:?}");
}

/// The signature of the search and the network. A commit that means to change either changes this.
const BENCH_NODES: u64 = 7_930_156;

#[test]
#[ignore = "slow in a debug build; .ci/run asks for it"]
fn the_bench_count_is_unchanged() {
    let run = crate::process("bench --json").output().unwrap();
    assert_eq!(json_lines(&run.stdout)[0]["nodes"], BENCH_NODES);
}
