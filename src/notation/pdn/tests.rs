use proptest::prelude::*;

use super::*;
use crate::rules::{
    Game, Position,
    testing::{any_position, seeded},
};

/// Each game of `text` as clean PDN on one line, or its error.
fn cleaned(text: &str) -> Vec<String> {
    let show = |game: Result<Record, Error>| match game {
        Ok(record) => record.to_string().trim().replace('\n', " "),
        Err(error) => error.to_string(),
    };
    Reader::new(text.as_bytes()).map(show).collect()
}

#[track_caller]
fn assert_cleans(text: &str, games: &[&str]) {
    assert_eq!(cleaned(text), games, "{text}");
}

#[test]
fn every_spelling_of_the_moves_reads_alike() {
    for text in [
        "1. 11-15 22-18 2. 15x22 25x18 3. 8-11",
        "11-15 22-18 15-22 25:18 08-11",
        "1.11 - 15 22 -18 2.15 X 22 25x\n18 3. 8- 11 *",
        "7. 11–15 1... 22-18 7 15×22 2. ... 25x18 1. 8x11",
        "1. 11-15, 22-18; 2. 15x22 - 25x18, 3. 8-11.",
        "\u{FEFF}% an export\r\nGames of 1946-47, such as 9-13\r\n\r\n1. 11-15\t22-18\r\n\
         2. 15x22\u{A0}25x18\r\n\r\n3. 8-11*\r\n\r\nThe end (of 2 parts).\r\n\x1A",
    ] {
        assert_cleans(text, &["1. 11-15 22-18 2. 15x22 25x18 3. 8-11 *"]);
    }
}

#[test]
fn a_game_goes_on_after_a_star_with_notes() {
    for notes in ["(2. 9-14)", "!", "$1", "{only move}", "{a} {b} (2. 9-14)"] {
        let text = format!("1. 11-15 23-19 2. 8-11 * {notes} 22-17 3. 9-13 1-0");
        let games: Vec<_> = Reader::new(text.as_bytes()).map(Result::unwrap).collect();
        assert_eq!((games.len(), games[0].moves().count()), (1, 5), "{notes}");
    }
    assert_eq!(cleaned("1. 11-15 * {the end} 1. 9-13 * {too}").len(), 2);
}

#[test]
fn a_game_goes_on_after_a_star_and_loose_words() {
    let start = "1. 11-15 23-19 2. 8-11";
    for (rest, clean) in [
        ("* only move 22-17", "$7 {only move} 2... 22-17 *"),
        ("* only move 22-17 3. 9-13 *", "$7 {only move} 2... 22-17 3. 9-13 *"),
        ("* (the only move) 22-17", "$7 {(the only move)} 2... 22-17 *"),
        ("* ; forced\n22-17", "$7 {forced} 2... 22-17 *"),
        ("* the only\nmove 22-17", "$7 {the only move} 2... 22-17 *"),
        ("*\nonly move 22-17 3. 9-13", "$7 {only move} 2... 22-17 3. 9-13 *"),
        ("* only move\n\n2... 22-17", "$7 {only move} 2... 22-17 *"),
        ("* and adjourned *", "$7 {and adjourned} *"),
        // These are remarks on a game that has ended.
        ("* The end", "*"),
        ("* Black missed 9-14 here :-(", "*"),
        ("*\nWhite would play 22-17 9-13", "*"),
        ("* The end\n\nWhite would play 22-17", "*"),
    ] {
        for next in ["[Event \"b\"] 1. 9-13 *", "1. 9-13 *"] {
            assert_cleans(
                &format!("{start} {rest}\n\n{next}"),
                &[&format!("{start} {clean}"), next],
            );
        }
    }
    assert!(cleaned("1. 11-15 * and White resigns 1-0")[0].starts_with("[Result \"1-0\"]"));
    assert!(cleaned("1. 11-15 * only move 23-20 2. 8-11 *")[0].contains("23-20 is illegal"));
}

#[test]
fn a_paragraph_after_a_game_with_no_result_holds_no_moves() {
    for (paragraph, moves) in [
        ("Black should have tried 9-14 here,\nor 8-11.", 2),
        ("Score so far 3-2", 2),
        ("Play went on 2. 9-14", 3),
    ] {
        let text = format!("1. 11-15 23-19\n\n{paragraph}\n\n[Event \"b\"] 1. 9-13");
        let games = Reader::new(text.as_bytes()).map(|game| game.unwrap().moves().count());
        assert_eq!(games.collect::<Vec<_>>(), [moves, 1], "{paragraph}");
    }
}

#[test]
fn notes_are_kept() {
    for (text, clean) in [
        ("{a}11-15{b}23-19{ c }", "{a} 1. 11-15 {b} 1... 23-19 {c} *"),
        ("11-15(?) 23-19 !? 8-11$4", "1. 11-15(?) 23-19!? 2. 8-11 $4 *"),
        ("1. 11-15* 23-19 * 2. 8-11 * 22-17 *", "1. 11-15 $7 23-19 $7 2. 8-11 $7 22-17 *"),
        ("11-15Redlostontime.", "1. 11-15 {Redlostontime.} *"),
        (
            "11-15 as in game 5 of 1946 then23-19",
            "1. 11-15 {as in game 5 of 1946 then} 1... 23-19 *",
        ),
        ("11-15 (or 9-13 (a)) 23-19", "1. 11-15 {(or 9-13 (a))} 1... 23-19 *"),
        ("11-15 ; 9-13 is weak\n23-19", "1. 11-15 {9-13 is weak} 1... 23-19 *"),
        ("11-15 [%clk 1:05:23] 23-19", "1. 11-15 {[%clk 1:05:23]} 1... 23-19 *"),
        ("11-15 * {adjourned}", "1. 11-15 {adjourned} *"),
        ("11-15 {quoting\n[Event \"x\"]}", "1. 11-15 {quoting [Event \"x\"]} *"),
    ] {
        assert_cleans(text, &[clean]);
    }
}

#[test]
fn variations_nest_and_may_continue_the_game() {
    assert_cleans(
        "11-15 23-19 (22-18 15x22 25x18 (26x17 1-0)) (24-20) 8-11 (22-17 4-8)",
        &["1. 11-15 23-19 (1... 22-18 2. 15x22 25x18 (2... 26x17 {1-0})) (1... 24-20) \
           2. 8-11 (2... 22-17 3. 4-8) *"],
    );
}

#[test]
fn the_board_can_be_set_up_in_the_middle() {
    let text = "1. 11-15 /FEN \"B:W32:B1\"/ 2. 1-5 (/FEN \"W:WK9:B2\"/ 2... 9-5) 2... 32-28 *";
    assert_cleans(text, &[text]);
    let record = Reader::new(text.as_bytes()).next().unwrap().unwrap();
    assert_eq!(record.positions().count(), 5);
    assert_eq!(record.game().start().to_string(), "B:W32:B1");
}

#[test]
fn tags_are_put_into_one_form() {
    for (text, clean) in [
        ("[fen \"W:W31,27:B17,5.\"]", "[FEN \"W:W27,31:B5,17\"] *"),
        ("[FEN \"W::.\"]", "[FEN \"W:W:B\"] *"),
        ("[FEN B:W32:B1] 1-5", "[FEN \"B:W32:B1\"] 1. 1-5 *"),
        ("[FEN \"startpos\"]", &format!("[FEN \"{}\"] *", Position::START)),
        ("[ Red  “Zoë” ]", "[Black \"Zoë\"] *"),
        ("[White \"Al \"Ace\" [jr]\"]", "[White \"Al \\\"Ace\\\" [jr]\"] *"),
        ("[Site \"C:\\games\\\"]", "[Site \"C:\\\\games\\\\\"] *"),
        ("[GameType \"21,B,8,8,N1,0\"]", "[GameType \"21,B,8,8,N1,0\"] *"),
    ] {
        assert_cleans(text, &[clean]);
    }
}

#[test]
fn results_are_not_moves() {
    for (text, result) in [
        ("1-0", "1-0"),
        ("2-0", "1-0"),
        ("0 - 1", "0-1"),
        ("0-2", "0-1"),
        ("1-1", "1/2-1/2"),
        ("1/2-1/2", "1/2-1/2"),
        ("½ – ½", "1/2-1/2"),
    ] {
        let clean = format!("[Result \"{result}\"] 1. 11-15 *");
        assert_cleans(&format!("1. 11-15 {text}"), &[&clean]);
        assert_cleans(&format!("[Result \"{text}\"] 11-15 *"), &[&clean]);
    }
    assert_cleans("[Result \"1-0\"] 11-15 0-1", &["[Result \"1-0\"] 1. 11-15 {0-1} *"]);
}

#[test]
fn games_are_parted_with_or_without_tags_moves_and_results() {
    let tagged = ["[Event \"a\"] 1. 11-15 *", "[Event \"b\"] *", "[Event \"c\"] 1. 9-14 *"];
    assert_cleans("[Event \"a\"]11-15[Event \"b\"]\n[Event \"c\"]\n\n9-14", &tagged);
    assert_cleans("[Event \"a\"]11-15*[Event \"b\"]* Next, 9-13. [Event \"c\"]9-14", &tagged);
    for text in ["11-15 * 9-14 *", "1. 11-15\n1. 9-14", "1. 11-15* 1. 9-14", "11-15\n\n1. 9-14"] {
        assert_cleans(text, &["1. 11-15 *", "1. 9-14 *"]);
    }
    assert_cleans(
        "/FEN \"B:W32:B1\"/\n1. 1-5* 1... 32-28",
        &["/FEN \"B:W32:B1\"/ 1. 1-5 $7 32-28 *"],
    );
    assert_cleans("", &[]);
    assert_cleans("Only prose.\n2. And more of it\n", &[]);
}

#[test]
fn later_moves_settle_a_short_capture() {
    let fen = "[FEN \"B:W6,7,14,15:B2\"]";
    assert_cleans(&format!("{fen} 2x18 15-11"), &[&format!("{fen} 1. 2x9x18 15-11 *")]);
    assert_cleans(&format!("{fen} 2x18! 14-9"), &[&format!("{fen} 1. 2x11x18! 14-9 *")]);
    let refusal = "game 1, line 1: 2x18 is ambiguous: it could be 2x9x18 or 2x11x18";
    assert_cleans(&format!("{fen} 2x18"), &[refusal]);
    assert!(cleaned(&format!("{fen} 2x18 15-11\n1-5"))[0].contains("line 2: 1-5 is illegal"));
}

#[test]
fn play_may_go_on_after_a_draw_by_rule() {
    let text = format!("[FEN \"B:WK32:BK1\"] {}", "1-5 32-28 5-1 28-32 ".repeat(500));
    assert_eq!(Reader::new(text.as_bytes()).next().unwrap().unwrap().moves().count(), 2000);
}

#[test]
fn a_bad_game_is_named_and_the_others_load() {
    let many_tags: String = (0..300).map(|n| format!("[T{n} \"\"]")).collect();
    for (bad, cause) in [
        ("11-15 22-18 9-13 25-22", "9-13 is illegal: the capture 15x22 is compulsory"),
        ("11-15 (9-12)", "9-12 is illegal"),
        ("33-28", "'33-28' has a square outside 1-32"),
        ("1. c3-d4", "'c3-d4' has lettered squares"),
        ("1. 1115 2319", "'1115' is not a move"),
        ("11 15", "'11' is not a move"),
        ("[FEN \"B:W33:B1\"] [GameType \"22\"] 21-17", "Italian draughts (GameType 22)"),
        ("[FEN \"B:W20:B29\"]", "a Black man cannot stand on square 29"),
        ("11-15 /FEN \"B:W5:B5\"/", "square 5 is used twice"),
        ("[Site \"Leeds", "the tag Site has no ]"),
        ("11-15 {oops", "the { here is never closed"),
        ("11-15 (9-13 1-0", "the ( here is never closed"),
        ("11-15 (oops", "the ( here is never closed"),
        ("11-15 )", "the ) here closes nothing"),
        (&"11-15 (".repeat(5000), "limit of 100"),
        (&"{note} ".repeat(200_000), "limit of 1000000 characters"),
        (&format!("{{{}}}", "x".repeat(1_100_000)), "limit of 1000000 characters"),
        (&many_tags, "limit of 256 tags"),
    ] {
        let games = cleaned(&format!("9-14 *\n[Event \"a\"]\n{bad}\n[Event \"b\"] 9-13 {{ok}}"));
        assert_eq!(games.len(), 3, "{cause}");
        assert!(games[1].starts_with("game 2, line 3: ") && games[1].contains(cause), "{games:?}");
        assert_eq!(games[2], "[Event \"b\"] 1. 9-13 {ok} *");
    }
}

#[test]
fn text_cannot_break_out_of_a_tag_or_a_comment() {
    let mut record = Record::from(&Game::default());
    record.set_tag("Odd name]", "a\"]\n[Result \"1-0");
    record.main.items.push(Item::Comment("} 11-15 {".into()));
    let reread = Reader::new(record.to_string().as_bytes()).next().unwrap().unwrap();
    assert_eq!((reread.tags().count(), reread.moves().count()), (1, 0));
}

/// A line that `choices` steers: moves, with every kind of note between them.
fn steered_line(start: Position, choices: &mut impl Iterator<Item = (u8, String)>) -> Line {
    let (mut game, mut items) = (Game::new(start), Vec::new());
    while let Some((choice, text)) = choices.next() {
        let (before, legal) = (*game.position(), game.position().legal_moves());
        let Some(&mv) = legal.get(usize::from(choice) % legal.len().max(1)) else { break };
        game.push(mv);
        items.push(Item::Move(mv));
        match choice / 16 {
            0 => items.push(Item::Mark(["!", "?!", "(?)"][usize::from(choice) % 3].into())),
            1 => items.push(Item::Glyph(choice.into())),
            2 | 3 => items.push(Item::Comment(text.trim().into())),
            4 | 5 => {
                let variation = steered_line(before, choices);
                items.extend((!variation.items.is_empty()).then_some(Item::Variation(variation)));
            }
            6 => {
                game = Game::new(before.mirrored());
                items.push(Item::Setup(*game.start()));
            }
            7 => break,
            _ => {}
        }
    }
    Line { start, items }
}

const FRAGMENTS: [&str; 28] = [
    "11-15",
    "9-14",
    "22-18",
    "23-19",
    "15x22",
    "1.",
    "2...",
    "7",
    " ",
    " ",
    " ",
    "\n",
    "(",
    ")",
    "{",
    "}",
    "*",
    "1-0",
    "1/2",
    "!",
    "$1",
    "word",
    "%",
    "[",
    "\"]",
    "[Event \"",
    "-",
    "\\",
];

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_record_survives_a_round_trip(
        start in any_position(),
        name in "[ -~é高“”]{0,20}",
        choices in prop::collection::vec((any::<u8>(), "[ -z{é\n]{0,20}"), 0..80),
    ) {
        let mut record = Record::from(&Game::new(start));
        record.set_tag("Black", name);
        record.main = steered_line(start, &mut choices.into_iter());
        let twice = format!("{record}\n{record}");
        let reread: Vec<_> = Reader::new(twice.as_bytes()).collect();
        prop_assert_eq!(reread, [Ok(record.clone()), Ok(record)]);
    }

    #[test]
    fn whatever_loads_is_written_so_that_it_loads_the_same(
        fragments in prop::collection::vec(prop::sample::select(&FRAGMENTS[..]), 0..24),
    ) {
        let text = format!("[Site \"x\"] {}", fragments.concat());
        for record in Reader::new(text.as_bytes()).flatten() {
            let reread: Vec<_> = Reader::new(record.to_string().as_bytes()).collect();
            prop_assert_eq!(reread, [Ok(record)]);
        }
    }
}
