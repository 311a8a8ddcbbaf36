//! Transcripts in the `hub` and `ugi` dialects.

use crate::{client::Client, whilter};

const HUB_START: &str = "pos pos=Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww";

/// The replies to a script, without those that tell of a search's progress.
fn replies(arguments: &[&str], script: &str) -> Vec<String> {
    let run = whilter().args(arguments).write_stdin(script).assert().success().stderr("");
    let output = String::from_utf8_lossy(&run.get_output().stdout).into_owned();
    output.lines().filter(|line| !line.starts_with("info depth")).map(String::from).collect()
}

#[test]
fn every_dialect_gives_the_same_move() {
    let uci = replies(&[], "position startpos moves 11-15 24-20\ngo depth 9\n");
    let best = uci[0].split(' ').nth(1).unwrap();
    let ugi = replies(&[], "ugi\nuginewgame\nposition startpos moves 11-15 24-20\ngo depth 9\n");
    assert_eq!(ugi[ugi.len() - 2..], ["ugiok".into(), format!("bestmove {best}")]);
    let hub =
        replies(&["hub"], &format!("{HUB_START} moves=\"11-15 24-20\"\nlevel depth=9\ngo think\n"));
    assert!(hub[0].starts_with(&format!("done move={best} ponder=")), "{hub:?}");
}

#[test]
fn ugi_tells_the_runner_the_rules() {
    let round = "1-5 32-28 5-1 28-32 ";
    for (position, answers) in [
        ("startpos", "true false none"),
        ("startpos moves 11-15", "false false none"),
        ("fen B:W32:B28", "true true p2win"),
        ("fen B:W26:B22 moves 22x31", "false true p1win"),
        (&format!("fen B:WK32:BK1 moves {round}{round}"), "true true draw"),
        ("nonsense", "true true none"),
    ] {
        let lines = replies(
            &[],
            &format!("ugi\nposition {position}\nquery p1turn\nquery gameover\nquery result\n"),
        );
        let responses: Vec<&str> =
            lines.iter().filter_map(|line| line.strip_prefix("response ")).collect();
        assert_eq!(responses.join(" "), answers, "{position}");
    }
}

#[test]
fn ugi_answers_cute_games_as_in_a_real_match() {
    let (mut engine, mut position, mut moves) = (Client::start(), "", 0);
    let is_chatter =
        |line: &str| ["id ", "option ", "info depth"].iter().any(|c| line.starts_with(c));
    for line in include_str!("../data/cute-games.txt").lines() {
        if let Some(command) = line.strip_prefix("> ") {
            engine.send(command);
            position = if command.starts_with("position") { command } else { position };
        } else if let Some(expected) = line.strip_prefix("< ") {
            let mut replies = engine.until(expected.split(' ').next().unwrap());
            replies.retain(|reply| !is_chatter(reply));
            if !expected.starts_with("bestmove") {
                assert_eq!(replies, [expected], "{position}");
                continue;
            }
            // The search may have changed its mind since. Any legal move will do, if it is alone.
            let reply = replies.join("\n");
            let ["bestmove", mv] = reply.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{reply}")
            };
            engine.send("d");
            let legal = engine.until("Legal moves").pop().unwrap();
            assert!(legal.split(' ').any(|legal| legal == mv), "{mv} after {position}");
            moves += 1;
        }
    }
    assert!(moves > 10);
}

#[test]
fn ugi_player_one_is_black() {
    let mut engine = Client::start();
    engine.ask("ugi\ngo p1time 50 p2time 600000000 p1inc 0 p2inc 0", "bestmove");
    let reply = engine.ask(
        "position startpos moves 11-15 22-18 15x22\ngo p1time 600000000 p2time 50",
        "bestmove",
    );
    assert!(["bestmove 25x18", "bestmove 26x17"].contains(&reply.as_str()));
}

#[test]
fn hub_introduces_itself_in_key_value_words() {
    let lines = replies(
        &[],
        "hub\nset-param name=threads value=2\nset-param name=variant value=english\ninit\nping\nnovelty\n",
    );
    assert!(lines[0].starts_with("id name=Whilter version="));
    assert!(lines.contains(&"param name=hash value=64 type=int min=1 max=33554432".into()));
    assert_eq!(lines[lines.len() - 3..], ["wait", "ready", "pong"]);
}

#[test]
fn hub_boards_come_turned_round_or_as_they_are() {
    // Black's king on 10 takes 14, 15, 22 and 23 in a circle.
    let turned = "pos pos=WbeeeeeeeebbeeeeeebbeeeWeeeeeeeew";
    let plain =
        "set-param name=turned-board value=false\npos pos=BbeeeeeeeeBeeewweeeeeewweeeeeeeew";
    for setup in [turned, plain] {
        let script = format!(
            "{setup}\nlevel time=-0.5 inc=1\ngo think\n{setup} moves=10x10x23x14x22x15\ngo think\n"
        );
        let lines = replies(&["hub"], &script);
        assert!(
            lines[0].starts_with("done move=10x10x14x15x22x23")
                && lines[1].starts_with("done move=32-2"),
            "{lines:?}"
        );
    }
}

#[test]
fn hub_takes_spaces_around_an_equals_sign() {
    let script = format!("{HUB_START} moves=\"11-15 22-18\"\nlevel depth=2\ngo think\n");
    let lines = replies(&["hub"], &script.replace('=', " = "));
    assert!(lines[0].starts_with("done move=15x22x18"), "{lines:?}");
}

#[test]
fn hub_answers_done_after_every_error() {
    for (setup, cause) in [
        ("pos pos=Wbbb".into(), "32 squares"),
        (format!("{HUB_START} moves=\"11-14\""), "11-14 is illegal"),
        (format!("{HUB_START} moves=\"11-15"), "not closed"),
        ("level time=soon".into(), "time needs a number"),
    ] {
        let lines = replies(&["hub"], &format!("{setup}\ngo think\n"));
        assert!(lines[0].starts_with("error message=\"") && lines[0].contains(cause), "{lines:?}");
        assert_eq!(lines[lines.len() - 1], "done move=none");
    }
}

#[test]
fn hub_ponders_until_the_hit_and_scores_a_win_above_ninety() {
    let mut engine = Client::start();
    let setup =
        "hub\nset-param name=turned-board value=false\npos pos=BeeeeeeeeeeeeeeeeeeeeeBeeeeeeWBee";
    let info = engine.ask(&format!("{setup}\nlevel time=10\ngo ponder"), "info");
    assert!(info.contains("score=99.99") && info.ends_with("pv=\"30-25\""), "{info}");
    engine.send("ping");
    assert_eq!(engine.until("pong"), ["pong"]);
    assert_eq!(engine.ask("ponder-hit", "done"), "done move=30-25");
}
