//! Proofs, and audits of problems.

use serde_json::json;

use crate::{json_lines, whilter};

const SMALL: [&str; 6] = ["--hash", "4", "--threads", "2", "--option", "TablebasePieces=4"];

#[test]
fn each_position_gets_its_value_or_its_bounds_and_a_bad_line_its_error() {
    let lines = "W:W31,27,19:B17,12,5\nB:W33:B1\nFirst Position\nstartpos\n";
    let mut command = whilter();
    command.args(["prove", "-", "--json", "--nodes", "300000"]).args(SMALL);
    let answers = json_lines(&command.write_stdin(lines).assert().code(1).get_output().stdout);
    let summary = |index: usize| {
        json!(["value", "at_least", "at_most", "best"].map(|key| &answers[index][key]))
    };
    assert_eq!(answers[0]["value"], "win");
    assert_eq!(answers[1]["line"], 2);
    assert_eq!(summary(2), json!(["win", "win", "win", "23-27"]));
    assert_eq!(summary(3), json!(["unknown", "loss", "win", null]));
}

#[test]
fn an_audit_gives_each_problem_its_verdict_and_counts_them() {
    let problems = r#"
        [FEN "B:WK29:BK18"] [Result "1-0"] 1. 18-22 1-0

        [FEN "B:W21,K5:BK17,K14"] [Result "1-0"] 1-0

        [FEN "B:WK32:BK1"] [Result "0-1"] 0-1

        [FEN "B:W21-32:B1-12"] [Result "1/2-1/2"] 1/2-1/2
    "#;
    let audit = |flags: &[&str]| {
        let mut command = whilter();
        command.args(["prove", "--audit", "-", "--nodes", "5000"]).args(SMALL).args(flags);
        command.write_stdin(problems).assert().success().get_output().stdout.clone()
    };
    let rows = json_lines(&audit(&["--json"]));
    let verdicts = Vec::from_iter(rows.iter().map(|row| &row["verdict"]));
    assert_eq!([verdicts[0], verdicts[2], verdicts[3]], ["sound", "refuted", "unproven"]);
    assert_eq!(rows[1]["keys"], json!(["17-22", "17-13"]));
    assert_eq!(
        json!(["game", "stated", "value"].map(|key| &rows[2][key])),
        json!([3, "loss", "draw"])
    );
    let text = String::from_utf8(audit(&[])).unwrap();
    assert!(
        text.contains("a draw; stated: White wins") && text.ends_with("1 refuted, 1 unproven\n"),
        "{text}"
    );
}
