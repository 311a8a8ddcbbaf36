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
        "11 15, 22 18, 15 22, 25 18, 8 11",
        "1) 11-15 22-18 2) 15x22 25x18 3) 8-11",
        "1: 11-15 22-18 2: 15x22 25x18 3: 8-11",
        "1 11-15 22-18 2 15x22 25x18 3 8-11",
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
        ("* only move 2... 22-17 3. 9-13 *", "$7 {only move} 2... 22-17 3. 9-13 *"),
        ("* (the only move) 22-17", "$7 {(the only move)} 2... 22-17 *"),
        ("* ; forced\n22-17", "$7 {forced} 2... 22-17 *"),
        ("*\nonly move 2... 22-17 3. 9-13", "$7 {only move} 2... 22-17 3. 9-13 *"),
        ("* only move\n\n2... 22-17", "$7 {only move} 2... 22-17 *"),
        ("* and adjourned *", "$7 {and adjourned} *"),
        // These are remarks on a game that has ended.
        ("* The end", "*"),
        ("*\nBetter was 1... 22-18", "*"),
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
    assert!(cleaned("1. 11-15 * only move 23-19 2. 8-11 *")[0].contains("23-19 could be a move"));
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

/// The warnings of each game of `text`.
fn warnings(text: &str) -> Vec<String> {
    let mut reader = Reader::new(text.as_bytes());
    let mut found = Vec::new();
    while reader.next().is_some() {
        found.extend(reader.warnings().iter().map(ToString::to_string));
    }
    found
}

#[test]
fn prose_before_the_first_move_is_not_played() {
    let text = "[Event \"a\"]\nBlack avoids 11-15 here\n1. 9-13 22-18";
    let game = Reader::new(text.as_bytes()).next().unwrap().unwrap();
    assert_eq!(Vec::from_iter(game.moves().map(|mv| mv.to_string())), ["9-13", "22-18"]);
    assert!(warnings(text)[0].contains("is taken as prose"));
}

#[test]
fn a_move_named_in_prose_is_never_played_without_a_word() {
    let game = "1. 11-15 23-19 2. 8-11---A 22-17 Drawn.";
    let clean = "1. 11-15 23-19 2. 8-11 {A} 2... 22-17 {Drawn";
    for (prose, comment, warning) in [
        ("A---Here 9-14 is the other choice.", ".} {A---Here 9-14 is the other choice.}", None),
        ("A---Here\n9-14 is the other.", ".} {A---Here 9-14 is the other.}", None),
        (
            "Here 9-14 is best.",
            ". Here 9-14 is best.}",
            Some("line 2: 'Here 9-14 is best.' is taken as prose"),
        ),
    ] {
        let text = format!("{game}\n{prose}");
        assert_cleans(&text, &[&format!("{clean}{comment} *")]);
        assert_eq!(warnings(&text).first().and_then(|told| told.split(", so").next()), warning);
    }
    for prose in
        [" or 9-14 instead", "\n9-14 is best", "\n(a) 9-14 is best", "\nNote: 2. 9-14 is best"]
    {
        let text = format!("1. 11-15 23-19{prose}");
        assert_cleans(&text, &[&format!("1. 11-15 23-19 {{{}}} *", prose.trim())]);
        let told = warnings(&text);
        assert!(told.len() == 1 && told[0].contains("'9-14' is taken as prose"), "{prose}");
    }
    assert_cleans(
        "1. 11-15 23-19 2. 8-11 not 9-14 22-17 3. 4-8\n17-13 and wins",
        &["1. 11-15 23-19 2. 8-11 {not 9-14} 2... 22-17 3. 4-8 17-13 {and wins} *"],
    );
    let refusal = &cleaned("1. 11-15 better is 23-19 2. 8-11")[0];
    assert!(refusal.contains("23-19 could be a move or part of a remark"), "{refusal}");
    assert_cleans("11-15 *\n\nA---Or 9-14.\nB---No.\n\n9-13 *", &["1. 11-15 *", "1. 9-13 *"]);
    assert!(warnings("Cross: 11-15 23-18\n1. 9-14")[0].contains("its moves are not played"));
}

#[test]
fn one_repeated_tag_is_a_slip_and_a_repeated_block_is_a_game() {
    let slip = "[Event \"a\"] [Black \"Ann\"] [Event \"b\"] [White \"Bo\"] 11-15";
    assert_cleans(
        slip,
        &["[Event \"a\"] [Black \"Ann\"] [Event2 \"b\"] [White \"Bo\"] 1. 11-15 *"],
    );
    assert!(warnings(slip)[0].contains("the tag Event is given twice"));
    assert_eq!(
        cleaned("[Event \"a\"] [Black \"Ann\"] [Event \"b\"] [Black \"Bo\"] 11-15").len(),
        2
    );
}

#[test]
fn an_english_game_may_have_lettered_squares() {
    let moves = "1. c3-d4 f6-e5 2. d4xf6 g7xe5";
    let clean = "[Black \"Ann\"] [White \"Bo\"] 1. 11-15 22-18 2. 15x22 25x18 *";
    let variant = "[Variant \"American/English\"]";
    assert_cleans(
        &format!("{variant} [P1 \"Ann\"] [P2 \"Bo\"] {moves}"),
        &[&format!("{variant} {clean}")],
    );
    let text = format!("[GameType \"21,W,8,8,A0,0\"] [White \"Ann\"] [Black \"Bo\"] {moves}");
    assert_cleans(&text, &[&format!("[GameType \"21\"] {clean}")]);
}

#[test]
fn the_hops_of_a_capture_are_one_move() {
    for hops in ["1. 2x9 9x18 2. 32-27", "1. 2x9 2. 9x18 32-27"] {
        let fen = "[FEN \"B:W6,14,32:B2\"]";
        assert_cleans(&format!("{fen} {hops}"), &[&format!("{fen} 1. 2x9x18 32-27 *")]);
    }
}

#[test]
fn a_fen_on_a_line_of_its_own_begins_a_game() {
    assert_cleans("9-14\nB:W32:B1\n1. 1-5", &["1. 9-14 *", "[FEN \"B:W32:B1\"] 1. 1-5 *"]);
}

#[test]
fn comments_keep_their_places_among_variations() {
    let text =
        "1. 11-15 23-19 {If instead} ({first} 1... 22-18) {but after} (1... 24-20) {he loses} *";
    assert_cleans(text, &[text]);
}

#[test]
fn an_empty_game_and_the_longest_are_read_back() {
    assert_eq!(cleaned(&Record::from(&Game::default()).to_string()), ["[Result \"*\"] *"]);
    let long = format!("[FEN \"B:WK32:BK1\"] {}", "1-5 32-28 5-1 28-32 ".repeat(39_000));
    let record = Reader::new(long.as_bytes()).next().unwrap().unwrap();
    assert!(Reader::new(record.to_string().as_bytes()).eq([Ok(record)]));
}

#[test]
fn a_line_that_could_not_be_read_back_is_refused() {
    let mv = Position::START.legal_moves()[0];
    let elsewhere = Line { start: "B:W32:B1".parse().unwrap(), items: Vec::new() };
    for (items, cause) in [
        (vec![Item::Move(mv), Item::Move(mv)], "is illegal in"),
        (vec![Item::Move(mv), Item::Mark("9-14".into())], "is not a mark"),
        (vec![Item::Move(mv), Item::Variation(elsewhere)], "cannot start at"),
    ] {
        let refusal =
            Record::from(&Game::default()).set_main_line(Line { start: Position::START, items });
        assert!(refusal.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn checkerboard_gets_plain_tags_one_comment_a_move_and_no_set_up() {
    let text =
        "[Event \"“A” – \\\"B\\\"\"] {a} 11-15 {[b]} /FEN \"B:W32:B1\"/ 1-5 (1-6 32-28 (32-27))";
    let bytes = Reader::new(text.as_bytes()).next().unwrap().unwrap().to_checkerboard().0;
    assert!(!bytes.contains(&0x93) && !bytes.contains(&0x94));
    let games = Vec::from_iter(Reader::new(&bytes[..]).map(|game| game.unwrap().to_string()));
    let event = "[Event \"'A' – 'B'\"]";
    let second = format!("{event}\n[FEN \"B:W32:B1\"]\n1. 1-5 {{(1-6 32-28 (32-27))}} *\n");
    assert_eq!(games, [format!("{event}\n1. 11-15 {{a (b)}} *\n"), second]);
}

#[test]
fn notes_are_kept() {
    for (text, clean) in [
        ("{a}11-15{b}23-19{ c }", "{a} 1. 11-15 {b} 1... 23-19 {c} *"),
        ("11-15(?) 23-19 !? 8-11$4", "1. 11-15(?) 23-19!? 2. 8-11 $4 *"),
        ("1. 11-15* 23-19 * 2. 8-11 * 22-17 *", "1. 11-15 $7 23-19 $7 2. 8-11 $7 22-17 *"),
        (
            "11-15best 23-19 = 8-11 a 22-17",
            "1. 11-15 {best} 1... 23-19 {=} 2. 8-11 {a} 2... 22-17 *",
        ),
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
        ("[FEN \"B:W14:BK9,K10;\"]", "[FEN \"B:W14:BK9,K10\"] *"),
        ("[GameType \"21\"][FEN \"W:Wf6:Bc3\"]", "[GameType \"21\"] [FEN \"W:W22:B11\"] *"),
        (
            "[FEN \"W:Wc3:BKf6\"][GameType \"21,W,8,8,A0,0\"]",
            "[FEN \"B:WK22:B11\"] [GameType \"21\"] *",
        ),
        ("[FEN \"?:WK19,K23:B12,K28\"] 1... 23-27", "[FEN \"W:WK19,K23:B12,K28\"] 1... 23-27 *"),
        ("[FEN \"?:W32:B1\"] 1-5", "[FEN \"B:W32:B1\"] 1. 1-5 *"),
        ("[FEN \"W::.\"]", "[FEN \"W:W:B\"] *"),
        ("[FEN B:W32:B1] 1-5", "[FEN \"B:W32:B1\"] 1. 1-5 *"),
        ("[FEN \"startpos\"]", &format!("[FEN \"{}\"] *", Position::START)),
        ("[ Red  “Zoë” ]", "[Black \"Zoë\"] *"),
        ("[White \"Al \"Ace\" [jr]\"]", "[White \"Al \\\"Ace\\\" [jr]\"] *"),
        ("[Site \"C:\\games\\\"]", "[Site \"C:\\games\\\\\"] *"),
        ("[Site \"C:\\games\"]", "[Site \"C:\\games\"] *"),
        ("[Event \"Club\\\"] [Result \"0-1\"]", "[Event \"Club\\\\\"] [Result \"0-1\"] *"),
        ("[Event \"Club] [Result \"0-1\"]", "[Event \"Club\"] [Result \"0-1\"] *"),
        ("[Black: \"Ann\"]\n[Black Elo \"1500\"]", "[Black \"Ann\"] [BlackElo \"1500\"] *"),
        ("[GameType \"21,W,8,8,A0,0\"]", "[GameType \"21\"] *"),
        ("[ResultFormat \"Delfts\"] [Result \"2-0\"]", "[Result \"1-0\"] *"),
        ("[Event \"x\"] 11-15 0-0", "[Event \"x\"] [Result \"0-0\"] 1. 11-15 *"),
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
    assert_cleans("[Event \"a\"]11-15[Event \"b\"]\n\n[Event \"c\"]\n\n9-14", &tagged);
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
        ("11 31", "'11' is not a move"),
        ("[FEN \"B:W33:B1\"] [GameType \"22\"] 21-17", "Italian draughts (GameType 22)"),
        ("[FEN \"B:W20:B29\"] *", "a Black man cannot stand on square 29"),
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
    let mut game = Game::new(start);
    let mut items = Vec::new();
    while let Some((choice, text)) = choices.next() {
        let before = *game.position();
        let legal = game.position().legal_moves();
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
        record.set_main_line(steered_line(start, &mut choices.into_iter())).unwrap();
        let twice = format!("{record}\n{record}");
        let reread: Vec<_> = Reader::new(twice.as_bytes()).collect();
        prop_assert_eq!(reread, [Ok(record.clone()), Ok(record)]);
    }

    #[test]
    fn any_text_is_written_so_that_it_is_written_the_same_again(
        name in "[ -~é]{0,6}",
        texts in prop::collection::vec(prop::collection::vec(prop::sample::select(&FRAGMENTS[..]), 0..8), 2),
    ) {
        let mut record = Record::from(&Game::default());
        record.set_tag(&name, texts[0].concat());
        let items = vec![Item::Comment(texts[1].concat())];
        record.set_main_line(Line { start: Position::START, items }).unwrap();
        let written = record.to_string();
        let reread = Reader::new(written.as_bytes()).map(|game| game.unwrap().to_string());
        prop_assert_eq!(Vec::from_iter(reread), [written]);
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
