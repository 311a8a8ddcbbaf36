//! The `uci` dialect.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
};

use crate::{
    client::{Client, spawn},
    whilter,
};

const OPENING_MOVES: [&str; 7] = ["9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16"];

/// All that the engine says to a piped script.
fn replies(script: impl Into<Vec<u8>>) -> Vec<String> {
    let run = whilter().write_stdin(script).assert().success().stderr("");
    String::from_utf8_lossy(&run.get_output().stdout).lines().map(String::from).collect()
}

fn starting<'a>(lines: &'a [String], prefix: &str) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(prefix)).collect()
}

/// The word after `key`.
fn field<'a>(line: &'a str, key: &str) -> &'a str {
    line.split(' ')
        .skip_while(|&word| word != key)
        .nth(1)
        .unwrap_or_else(|| panic!("{key}: {line}"))
}

fn best_moves(lines: &[String]) -> Vec<&str> {
    lines
        .iter()
        .filter(|line| line.starts_with("bestmove"))
        .map(|line| field(line, "bestmove"))
        .collect()
}

fn errors(lines: &[String]) -> Vec<&str> {
    starting(lines, "info string error: ")
}

#[test]
fn says_nothing_until_asked_and_then_lists_its_options() {
    assert!(replies("").is_empty());
    let lines = replies("\u{FEFF}  uci \r\n\r\nisready\r\nquit\r\n");
    assert!(lines[0].starts_with("id name Whilter") && lines[1].starts_with("id author"));
    assert!(lines.contains(&"option name Threads type spin default 1 min 1 max 1024".into()));
    assert_eq!(lines[lines.len() - 2..], ["uciok", "readyok"]);
}

#[test]
fn info_lines_have_every_field_in_order() {
    let lines = replies(
        "setoption name uci_showwdl value true\nsetoption NAME multipv VALUE 2\ngo depth 5\n",
    );
    let last: Vec<&str> = lines[lines.len() - 2].split(' ').collect();
    let keys: Vec<&str> =
        last.iter().copied().filter(|word| word.starts_with(char::is_alphabetic)).collect();
    assert_eq!(
        keys.join(" "),
        "info depth seldepth multipv score cp wdl nodes nps hashfull tbhits time pv"
    );
    assert_eq!((last[2], last[6]), ("5", "2"));
    assert_eq!(last[11..14].iter().map(|word| word.parse::<u32>().unwrap()).sum::<u32>(), 1000);
    assert_eq!(best_moves(&lines), [field(&lines[lines.len() - 3], "pv")]);
}

#[test]
fn positions_follow_the_rules_of_notation() {
    for (position, after) in [
        ("fen B:W6,7,14,15:B2 moves 2x9x18", "W:W7,15:B18"),
        ("fen B:W6,7,14,15:B2 moves 2x11x18", "W:W6,14:B18"),
        ("fen B:W14,15,22,23,32:BK10 moves 10x17x26x19x10", "W:W32:BK10"),
        ("fen B:W14,15,22,23,32:BK10 moves 10x19x26x17x10", "W:W32:BK10"),
        ("fen  [FEN \"b:w6, 15, 32:b1.\"]  moves  1x19", "W:W32:B19"),
        ("fen B:W26,27:B22 moves 22x31", "W:W27:BK31"),
    ] {
        assert_eq!(starting(&replies(format!("position {position}\nd\n")), "Fen: "), [after]);
    }
}

#[test]
fn a_refused_position_names_its_cause_and_gets_no_move() {
    for (position, cause) in [
        ("startpos moves 11-15 22-18 9-13", "9-13 is illegal: the capture 15x22 is compulsory"),
        ("fen B:W6,7,14,15:B2 moves 2x18", "ambiguous"),
        ("fen B:W6,15,32:B1 moves 1x10", "unfinished"),
        ("fen B:W5:B5", "used twice"),
        ("fen B:W33:B1", "outside 1-32"),
        ("fen B:W32:B28", "no move"),
        ("startpos 11-15", "expected"),
        ("", "expected"),
    ] {
        let lines =
            replies(format!("position {position}\ngo depth 1\nposition startpos\ngo depth 1\n"));
        assert!(errors(&lines)[0].contains(cause), "{lines:?}");
        assert!(matches!(best_moves(&lines)[..], ["(none)", mv] if OPENING_MOVES.contains(&mv)));
    }
}

#[test]
fn limits_of_zero_or_less_give_a_move_after_one_iteration() {
    for limits in [
        "btime -5 wtime -5",
        "depth 0",
        "depth -3",
        "nodes 0",
        "movetime 0",
        "wtime 90000",
        "btime 0 binc 5000",
    ] {
        let lines = replies(format!("setoption name OwnBook value false\ngo {limits}\n"));
        assert!(OPENING_MOVES.contains(&best_moves(&lines)[0]), "{lines:?}");
        assert_eq!(field(&lines[lines.len() - 2], "depth"), "1", "{limits}");
    }
}

#[test]
fn each_side_plays_by_its_own_clock() {
    // With the other side's clock, either search would outlast the client's patience.
    let mut engine = Client::start();
    engine.send("setoption name OwnBook value false");
    let reply = engine.ask("go btime 100 wtime 600000000", "bestmove");
    assert!(OPENING_MOVES.contains(&field(&reply, "bestmove")));
    engine
        .ask("position startpos moves 11-15\ngo btime 600000000 wtime 100 movestogo 1", "bestmove");
}

#[test]
fn a_bad_go_gets_an_error_and_exactly_one_bestmove() {
    let lines = replies("go depth 1 searchmoves 1-5\ngo perft 99\n");
    assert_eq!((errors(&lines).len(), best_moves(&lines)), (2, vec!["(none)"; 2]));
}

#[test]
fn an_unknown_word_gets_an_error_and_the_rest_is_obeyed() {
    let mut engine = Client::start();
    engine.send("setoption name OwnBook value false");
    for (command, cause, depth) in [
        ("go depth 3 foo", "'foo'", "3"),
        ("please go nodes depth 3", "'please'", "3"),
        ("go nodes depth 3", "nodes needs", "3"),
        // No limit is left, and the input is still open.
        ("go dept 3", "'dept'", "1"),
        ("go depth x", "'x'", "1"),
        ("go depth", "depth needs", "1"),
    ] {
        engine.send(command);
        let lines = engine.until("bestmove");
        assert!(matches!(errors(&lines)[..], [error] if error.contains(cause)), "{lines:?}");
        assert_eq!(field(&lines[lines.len() - 2], "depth"), depth, "{command}");
        assert!(OPENING_MOVES.contains(&best_moves(&lines)[0]));
    }
    for command in ["joho isready", "isready joho"] {
        engine.send(command);
        assert!(errors(&engine.until("readyok"))[0].contains("'joho'"));
    }
}

#[test]
fn a_clock_that_is_not_sent_does_not_count() {
    let depth_after = |limits| {
        let lines = replies(format!("setoption name OwnBook value false\ngo {limits}\n"));
        field(&lines[lines.len() - 2], "depth").to_owned()
    };
    assert_eq!(depth_after("wtime 1000 depth 12"), "12");
    assert_eq!(depth_after("binc 10 wtime 1000 depth 5"), "5");
}

#[test]
fn no_line_runs_past_a_draw_by_rule() {
    let moves = "7-3 1-6 3-7 6-1 7-3 1-6 3-7";
    let lines = replies(format!("position fen W:WK5,K7:BK1 moves {moves}\ngo depth 10\n"));
    assert!(lines[0].contains("score cp 0 ") && lines[0].ends_with(" pv 6-1"), "{lines:?}");
    assert_eq!(lines[1], "bestmove 6-1");
}

#[test]
fn searchmoves_and_mate_direct_the_search() {
    let lines = replies(
        "go searchmoves 12-16 depth 6\nsetoption name TablebasePieces value 0\n\
         position fen B:WK29:BK22,K30\ngo mate 1\n",
    );
    assert_eq!(best_moves(&lines), ["12-16", "30-25"]);
    assert_eq!(field(&lines[lines.len() - 2], "mate"), "1");
}

#[test]
fn perft_counts_each_move() {
    let lines = replies("position fen B:W14,15,22,23,30,K32:B1,K10\ngo perft 3\n");
    assert_eq!(lines, ["10x17x26x19x10: 24", "10x19x26x17x10: 24", "", "Nodes searched: 48"]);
}

#[test]
fn no_command_is_lost_in_a_race() {
    let mut engine = Client::start();
    engine.send("setoption name Threads value 2");
    for round in 0..3000 {
        let (position, moves) = match round % 2 {
            0 => ("startpos", &OPENING_MOVES[..]),
            _ => ("startpos moves 11-15 22-18", &["15x22"][..]),
        };
        let go =
            ["go infinite\nstop", "go ponder btime 0 wtime 0\nponderhit", "go ponder\nstop\nstop"]
                [round % 3];
        let reply = engine.ask(&format!("position {position}\n{go}"), "bestmove");
        assert!(moves.contains(&field(&reply, "bestmove")), "round {round}: {reply}");
    }
    engine.assert_still_thinking();
}

#[test]
fn isready_is_answered_during_a_search_that_goes_on() {
    let mut engine = Client::start();
    engine.send("go infinite\nisready");
    engine.until("readyok");
    engine.assert_still_thinking();
    engine.ask("stop", "bestmove");
}

#[test]
fn a_finished_search_holds_its_move_until_released() {
    for tables in [0, 4] {
        for (go, release) in [("infinite", "stop"), ("ponder btime 1000", "ponderhit")] {
            let mut engine = Client::start();
            engine.send(&format!("setoption name TablebasePieces value {tables}"));
            let info = engine.ask(&format!("position fen B:WK29:BK22,K30\ngo {go}"), "info depth");
            assert_eq!(field(&info, "pv"), "30-25");
            engine.assert_still_thinking();
            engine.send(release);
            let rest = engine.until("bestmove");
            assert!(rest.len() <= 101 && rest[rest.len() - 1] == "bestmove 30-25");
        }
    }
}

#[test]
fn the_end_of_input_finishes_bounded_searches_and_stops_the_others() {
    let lines = replies(
        "go depth 12\nposition startpos moves 11-15\ngo depth 12\ngo infinite\ngo\ngo ponder\n",
    );
    assert_eq!(best_moves(&lines).len(), 5);
    assert!(starting(&lines, "info depth 12 ").len() >= 2);
}

#[test]
fn quit_stops_even_a_bounded_search() {
    assert_eq!(best_moves(&replies("go depth 99\nquit\ngo depth 1\n")).len(), 1);
    assert_eq!(errors(&replies("go perft 30\nquit\n")), ["perft was stopped"]);
}

#[test]
fn a_long_script_gets_every_answer() {
    assert_eq!(
        best_moves(&replies("position startpos\ngo depth 1\n".repeat(12_000))).len(),
        12_000
    );
    let flooded =
        replies(format!("go infinite\n{}isready\n", "position startpos\n".repeat(20_000)));
    assert_eq!((best_moves(&flooded).len(), errors(&flooded).len()), (1, 1));
}

#[test]
fn a_closed_output_ends_it_quietly() {
    let mut child = spawn();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success() && ended.stderr.is_empty());
}

#[test]
fn a_very_long_drawn_game_still_gets_a_move() {
    let moves = "1-5 32-28 5-1 28-32 ".repeat(500);
    for tables in [0, 4] {
        let setup = format!(
            "setoption name TablebasePieces value {tables}\nposition fen B:WK32:BK1 moves {moves}"
        );
        let lines = replies(format!("{setup}\ngo depth 8\n"));
        assert!(errors(&lines).is_empty() && ["1-5", "1-6"].contains(&best_moves(&lines)[0]));
    }
}

#[test]
fn lines_that_are_not_text_or_are_too_long_are_refused() {
    let mut script = b"\xFF\xFE\0go\nposition startpos moves ".to_vec();
    script.extend(b"11-15 ".repeat((16 << 20) / 6));
    script.extend(b"\ngo depth 1\nposition startpos\ngo depth 1\n");
    let lines = replies(script);
    assert!(
        errors(&lines)[0].contains("unknown command")
            && errors(&lines)[1].contains("1048576 bytes")
    );
    assert!(matches!(best_moves(&lines)[..], ["(none)", mv] if mv != "(none)"));
}

#[test]
fn a_damaged_network_is_named_and_the_old_one_stays() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bytes) =
        (folder.path().join("my value.net"), fs::read("nets/whilter.net").unwrap());
    bytes[999] ^= 1;
    fs::write(&path, bytes).unwrap();
    let search = "ucinewgame\ngo depth 8\n";
    let lines =
        replies(format!("{search}setoption name EvalFile value {}\n{search}", path.display()));
    assert!(errors(&lines)[0].contains("my value.net: the file is damaged"), "{lines:?}");
    let nodes: Vec<&str> =
        starting(&lines, "info depth 8 ").iter().map(|line| field(line, "nodes")).collect();
    assert!(matches!(nodes[..], [before, after] if before == after), "{nodes:?}");
}

#[test]
fn commands_in_any_order_get_one_bestmove_for_each_go() {
    use rand::{SeedableRng, seq::IndexedRandom};
    let commands = [
        "uci",
        "isready",
        "ucinewgame",
        "stop",
        "ponderhit",
        "d",
        "help",
        "nonsense",
        "go infinite",
        "go ponder",
        "go nodes 500",
        "go ponder movetime 1",
        "go mate 1",
        "position startpos moves 11-15",
        "position fen x",
        "position fen W:WK19,K23:B12,K28",
        "setoption name Threads value 3",
        "setoption name Hash value 1",
        "setoption name MultiPV value 4",
        "setoption name Skill value 3",
        "setoption name Clear Hash",
        "setoption",
    ];
    let mut random = rand_pcg::Pcg32::seed_from_u64(2);
    for _ in 0..10 {
        let script: Vec<&str> = (0..100).map(|_| *commands.choose(&mut random).unwrap()).collect();
        let lines = replies(script.join("\n"));
        let count = |prefix| script.iter().filter(|line| line.starts_with(prefix)).count();
        assert_eq!(
            (best_moves(&lines).len(), starting(&lines, "readyok").len()),
            (count("go"), count("isready"))
        );
    }
}
