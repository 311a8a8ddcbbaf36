use std::convert::Infallible;

use super::{
    audit::{Audit, Mistake, Weight},
    stats::Survey,
    *,
};
use whilter_engine::book::{Entry, Key, Link, Variety, playable, testing::book_of};
use whilter_game::{ballots::Deck, notation::parse_move, score::Score};

const NODES: u64 = 2_000;

fn engines(count: usize) -> Pool<Engine> {
    let mut engine = Engine::new().unwrap();
    engine.set_option("Hash", "1").unwrap();
    engine.set_option("TablebasePieces", "0").unwrap();
    engine.into_pool(count, &Default::default()).unwrap()
}

fn rooted(roots: &[Position]) -> Draft {
    let mut draft = Draft::default();
    draft.add_roots(roots.iter().copied());
    draft
}

fn goal(positions: usize) -> Goal {
    Goal::new(positions, NODES)
}

fn ignore(_: &Book) -> Result<(), Infallible> {
    Ok(())
}

fn grown(draft: Draft, goal: &Goal, jobs: usize) -> Book {
    let mut builder = Builder::new(draft, engines(jobs));
    assert_eq!(builder.build(goal, ignore), Ok(Completion::Finished));
    builder.draft.to_book()
}

fn after(moves: &str) -> Position {
    let play = |position: Position, text| position.play(parse_move(&position, text).unwrap());
    moves.split_whitespace().fold(Position::START, play)
}

/// Every expanded position has the score of its best move, and a move to play.
fn assert_finished(book: &Book) {
    let graph = graph::Graph::new(&Draft::from(book), &book.roots);
    assert_eq!(graph.nodes.len(), book.entries().len());
    for node in graph.nodes.iter().filter(|node| !node.edges.is_empty()) {
        let moves = book.moves(&node.position);
        assert_eq!(moves[0].score, node.entry.unwrap().score, "{}", node.position);
        assert_ne!(playable(&moves, Variety::Best).count(), 0, "{}", node.position);
    }
    let totals = Survey::new(book).totals();
    assert!(totals.fewest_leaf_nodes >= Some(NODES / 10));
    assert!(totals.fewest_lead_nodes.is_none_or(|nodes| nodes >= NODES));
}

#[test]
fn a_build_reaches_its_size_and_is_the_same_on_any_number_of_cores() {
    let [one, three] = [1, 3].map(|jobs| grown(rooted(&[Position::START]), &goal(400), jobs));
    assert!((400..550).contains(&one.entries().len()));
    assert!(one.entries().eq(three.entries()));
    assert_finished(&one);
}

#[test]
fn a_build_goes_on_from_any_save() {
    let mut saves = Vec::new();
    let save = |book: &Book| {
        saves.push(Draft::from(book));
        Ok::<_, Infallible>(())
    };
    Builder::new(rooted(&[Position::START]), engines(1)).build(&goal(60), save).unwrap();
    assert!(saves.len() > 3);
    for saved in saves {
        assert_finished(&grown(saved, &goal(60), 1));
    }
}

#[test]
fn a_timed_build_leaves_the_time_that_a_large_book_takes_to_hand_over() {
    let [time, handover] = [3, 1].map(Duration::from_secs);
    let goal = Goal { time: Some(time), ..Goal::new(usize::MAX, 10_000_000_000) };
    let mut builder = Builder::new(rooted(&[Position::START]), engines(1));
    let slowly = |book: &Book| {
        thread::sleep(handover);
        ignore(book)
    };
    assert_eq!(builder.build(&goal, slowly), Ok(Completion::Stopped));
    assert!((time / 2..time).contains(&goal.start.elapsed()), "{:?}", goal.start.elapsed());
}

#[test]
fn a_book_sketched_with_short_searches_plays_only_what_long_ones_confirm() {
    let sketch = grown(rooted(&[Position::START]), &Goal::new(400, NODES / 10), 1);
    assert_finished(&grown(Draft::from(&sketch), &goal(0), 1));
}

#[test]
fn only_a_leaf_where_a_side_leads_needs_a_whole_full_search() {
    let standard = Standard::new(NODES);
    let trusts = |score, nodes| {
        let effort = whilter_engine::book::Effort::of(nodes);
        standard.trusts(Entry { score: Score(score), effort, ..Entry::default() })
    };
    assert!(trusts(-10, NODES / 10) && trusts(30, NODES));
    assert!(!trusts(0, NODES / 20) && !trusts(30, NODES / 2) && !trusts(-30, NODES / 2));
}

#[test]
fn a_shorter_search_never_replaces_a_longer_one() {
    let old = grown(rooted(&[Position::START]), &goal(100), 1);
    let new = Draft::from(&grown(Draft::from(&old), &Goal::new(400, 5), 1));
    assert!(old.entries().all(|(key, entry)| new.get(key).unwrap().effort >= entry.effort));
}

#[test]
fn shards_merge_into_one_book() {
    let roots = ["9-13", "11-15"].map(after);
    let shards = ["1/2", "2/2"]
        .map(|shard| grown(rooted(&roots), &Goal { shard: shard.parse().unwrap(), ..goal(80) }, 1));
    assert!(shards[0].moves(&roots[1]).is_empty() && shards[1].moves(&roots[0]).is_empty());
    let mut merged = Draft::default();
    assert!(shards.iter().all(|shard| merged.merge(shard)));
    assert!(roots.iter().all(|root| !merged.to_book().moves(root).is_empty()));
    assert_finished(&grown(merged, &goal(0), 1));
}

#[test]
fn leaves_are_searched_again_once_for_a_new_engine() {
    let old = grown(rooted(&[Position::START]), &goal(50), 1);
    let due = |draft: &mut Draft| Plan::new(draft, &goal(0)).next_round(draft).len();
    let mut draft = Draft::from(&old);
    draft.outdate_leaves(Signature { network: 0, search: 2 });
    assert_eq!(due(&mut draft), old.entries().filter(|(_, entry)| entry.expanded).count());
    let mut draft = Draft::from(&grown(draft, &goal(0), 1));
    draft.outdate_leaves(Signature { network: 0, search: 2 });
    assert_eq!(due(&mut draft), 0);
}

#[test]
fn only_another_network_makes_scores_unlike() {
    let mut draft = rooted(&[Position::START]);
    assert!(draft.admit_scores_of(Signature { network: 1, search: 1 }));
    let mut draft = Draft::from(&grown(draft, &goal(50), 1));
    assert!(draft.admit_scores_of(Signature { network: 1, search: 2 }));
    assert_eq!(draft.to_book().signature, Signature { network: 1, search: 0 });
    assert!(!draft.admit_scores_of(Signature { network: 2, search: 2 }));
    assert_eq!(draft.to_book().signature, Signature::default());
}

#[test]
fn the_built_in_network_scored_the_built_in_book() {
    let signature = super::signature(Engine::new().unwrap()).unwrap();
    assert_eq!(Book::built_in().signature.network, signature.network);
}

#[test]
fn a_focus_is_deepened_and_the_rest_stays_playable() {
    let old = grown(rooted(&["9-13", "11-15"].map(after)), &goal(300), 1);
    let deepen = Goal { focus: vec![after("9-13")], ..Goal::new(600, 5 * NODES) };
    let new = grown(Draft::from(&old), &deepen, 1);
    let size = |book, moves| Survey::new(book).branch(after(moves)).positions;
    assert!(size(&new, "9-13") > size(&old, "9-13") + 200);
    assert!(size(&new, "11-15") < size(&old, "11-15") + 100);
    assert_finished(&new);
}

#[test]
fn a_shard_does_not_grow_from_the_roots_of_another() {
    let mut draft = rooted(&["", "11-15"].map(after));
    let goal = Goal { shard: "1/2".parse().unwrap(), ..goal(300) };
    draft = Draft::from(&grown(draft, &goal, 1));
    let graph = draft.back_up(&[Position::START]);
    let foreign_roots = [Key::of(&Position::START)].into();
    assert!(dropout::leaves_to_expand(&graph, &[Position::START], &foreign_roots, 9).is_empty());
    assert_eq!(dropout::leaves_to_expand(&graph, &[Position::START], &[].into(), 9).len(), 9);
}

#[test]
fn self_play_feeds_back_the_lines_that_the_book_side_could_not_hold() {
    let ballots = Deck::ThreeMoveAll.ballots();
    let openings = Vec::from_iter(ballots.iter().step_by(20).map(|it| *it.position()));
    let book = grown(rooted(&openings), &goal(0), 1);
    let mut engines = engines(1);
    let mut fed = 0;
    for number in 0..2 * openings.len() {
        let game = selfplay::SelfPlayGame::numbered(number, &openings).unwrap();
        let findings = Task::Play(game).run(&mut engines.workers()[0], &book, &goal(0));
        fed += usize::from(!findings.entries.is_empty());
        let mut draft = Draft::from(&book);
        findings.entries.into_iter().for_each(|(key, entry)| draft.learn(key, entry));
        assert_finished(&grown(draft, &goal(0), 1));
    }
    assert!(fed > 0);
}

#[test]
fn growth_stops_where_the_tables_settle_a_line() {
    let mut engine = Engine::new().unwrap();
    engine.set_option("TablebasePath", "<built-in>").unwrap();
    let draw = "B:WK32:BK1".parse().unwrap();
    let mut builder = Builder::new(Draft::default(), Pool::new(vec![engine], &Default::default()));
    builder.build(&Goal::analysis(&[draw], 1000), ignore).unwrap();
    let book = builder.draft.to_book();
    assert_eq!(book.entries().len(), 3);
    assert!(book.moves(&draw).iter().all(|it| it.trusted && book.is_settled(&draw, it.mv)));
}

#[test]
fn a_build_in_pieces_is_as_deep_as_an_unbroken_one() {
    let size_after = |pieces: u64| {
        let mut draft = rooted(&[Position::START]);
        let mut spent = 0;
        for piece in 1..=pieces {
            let mut builder = Builder::new(draft, engines(1));
            let goal = Goal { most_nodes: 600_000 * piece / pieces - spent, ..goal(usize::MAX) };
            assert_eq!(builder.build(&goal, ignore), Ok(Completion::Stopped));
            spent += builder.nodes;
            draft = Draft::from(&builder.draft.to_book());
        }
        draft.size()
    };
    let [whole, broken] = [1, 6].map(size_after);
    assert!(broken * 10 > whole * 8, "{broken} of {whole}");
}

/// Both kings can go back and forth. Every way out of that cycle has `exit` as its score.
fn cycle_score(black_exit: i32, white_exit: i32) -> Score {
    let mut game = Game::new("B:WK32,21:BK1,12".parse().unwrap());
    for mv in ["1-5", "32-28", "5-1"] {
        game.push(parse_move(game.position(), mv).unwrap());
    }
    let mut draft = rooted(&[*game.start()]);
    for (position, exit) in game.positions().iter().zip([black_exit, white_exit].repeat(2)) {
        for link in position.legal_moves().iter().map(|&mv| Link::after(position, mv)) {
            let leaf = Entry { score: link.plies.back_up(Score(exit)), ..Entry::default() };
            draft.learn(Key::of(&link.position), leaf);
        }
    }
    let stale = Entry { score: Score(77), expanded: true, ..Entry::default() };
    game.positions().iter().for_each(|position| draft.learn(Key::of(position), stale));
    draft.back_up(&[]).entry(0).score
}

#[test]
fn a_cycle_is_a_draw_unless_a_side_gains_by_leaving_it() {
    assert_eq!(cycle_score(-30, -50), Score::DRAW);
    assert_eq!(cycle_score(30, -50), Score(30));
    assert_eq!(cycle_score(-30, 20), Score(-20));
}

#[test]
fn a_root_with_little_or_no_play_ends_the_build() {
    let roots = ["B:W32:B28", "B:WK29:BK22,K30", "B:WK32:BK1"].map(|fen| fen.parse().unwrap());
    let book = grown(rooted(&roots), &goal(200), 1);
    assert!(book.moves(&roots[0]).is_empty());
    assert_eq!(book.moves(&roots[1])[0].score, Score::win_in(1));
}

fn audit(moves: usize, nodes: u64) -> Audit {
    Audit { moves, nodes, weight: Weight::Risk, seed: 1, shard: Default::default() }
}

fn mistake(book: &Book, position: Position, mv: &str, nodes: u64) -> Option<Mistake> {
    let drawn = (position, parse_move(&position, mv).unwrap());
    audit(1, nodes).check(&mut engines(1).workers()[0], book, drawn)
}

#[test]
fn an_audit_finds_the_move_that_gives_up_a_man() {
    let position: Position = "B:W18,26,27,30:B2,3,9,10".parse().unwrap();
    let book = book_of(position, &[("9-14", 90), ("10-15", 80), ("2-7", -90)]);
    assert!(mistake(&book, position, "3-7", 100_000).is_none());
    let mistake = mistake(&book, position, "9-14", 100_000).unwrap();
    assert!(mistake.loses() && mistake.played.line[0].to_string() == "9-14");
    // The book would turn to this move next, so it must learn what follows that one too.
    let rivals = mistake.rivals.iter().map(|rival| rival.line[0].to_string());
    assert_eq!(Vec::from_iter(rivals), ["10-15"]);
}

#[test]
fn an_audit_blames_a_move_only_if_another_is_better() {
    let position = "B:W17,19,21,22,25-27,30-32:B1,2,4-8,10,14,20".parse().unwrap();
    assert!(mistake(&Book::built_in(), position, "7-11", 30_000).is_none());
}

#[test]
fn an_audit_tells_of_a_move_that_only_endangers_the_game() {
    let found = mistake(&Book::built_in(), after("11-15 23-19 9-14 22-17"), "12-16", 100_000);
    assert!(found.is_some_and(|mistake| !mistake.loses()));
}

#[test]
fn an_audit_draws_moves_as_games_reach_them_or_by_their_risk_too() {
    let lines = [
        ("11-15", 0),
        ("11-15 23-19", 0),
        ("10-14", 0),
        ("10-14 22-17", -40),
        ("9-13", -30),
        ("9-13 22-18", 30),
    ];
    let book = book_of(Position::START, &lines);
    let share = |weight, mv: &str| {
        let first = |seed| Audit { weight, seed, ..audit(1, 1) }.sample(&book, &book.roots)[0].1;
        (0..400).filter(|&seed| first(seed).to_string() == mv).count() / 4
    };
    // Only a person plays 9-13, and seldom. The book is White in half of the games.
    assert!(share(Weight::Games, "9-13") == 0 && share(Weight::Games, "22-18") < 3);
    assert!((18..32).contains(&share(Weight::Games, "22-17")));
    assert!(share(Weight::Risk, "22-17") > 65);
}

#[test]
fn the_shards_of_an_audit_share_out_its_sample() {
    let book = grown(rooted(&[Position::START]), &goal(200), 1);
    let drawn = |shard: &str| {
        Audit { shard: shard.parse().unwrap(), ..audit(20, 1) }.sample(&book, &book.roots)
    };
    let [whole, first, second] = ["1/1", "1/2", "2/2"].map(drawn);
    assert!(whole.len() == 20 && first.len() + second.len() == 20 && first.len() % 20 > 0);
    assert!(whole.iter().all(|it| first.contains(it) != second.contains(it)));
}

#[test]
fn an_audit_mends_a_careless_book_and_does_no_search_twice() {
    // 12-16 gives up two men for one, though the book believes that it has an answer.
    let position = after("9-14 23-19");
    let lines = [("12-16", 9), ("12-16 19x12 11-15", 9), ("11-15", 0)];
    let careless = book_of(position, &lines);
    let searched = |(key, entry): (Key, Entry)| {
        (key, Entry { effort: whilter_engine::book::Effort::of(NODES), trusted: true, ..entry })
    };
    let careless = Book::new(Default::default(), vec![position], careless.entries().map(searched));
    let best = |book: &Book| book.moves(&position)[0].mv.to_string();
    assert_eq!(best(&grown(Draft::from(&careless), &goal(0), 1)), "12-16");

    let goal = Goal { audit: Some(audit(2, 20_000)), ..goal(0) };
    let mended = grown(Draft::from(&careless), &goal, 1);
    assert_eq!(best(&mended), "11-15");
    assert_finished(&mended);
    let mut again = Builder::new(Draft::from(&mended), engines(1));
    assert_eq!((again.build(&goal, ignore), again.nodes), (Ok(Completion::Finished), 0));
}

#[test]
fn a_trimmed_book_keeps_its_scores_and_its_best_play() {
    let whole = grown(rooted(&[Position::START]), &goal(600), 1);
    let trunk = |book: &Book| Vec::from_iter(book.best_play(Position::START));
    let scores = Draft::from(&whole);
    for size in [300, 0] {
        let trimmed = Draft::from(&whole).trim(size);
        assert!(size == 0 || (size - 10..=size).contains(&trimmed.entries().len()));
        assert!(trimmed.entries().all(|(key, it)| scores.get(key).unwrap().score == it.score));
        assert_eq!(trunk(&trimmed), trunk(&whole));
        assert_finished(&trimmed);
    }
    assert!(Draft::from(&whole).trim(usize::MAX).entries().eq(whole.entries()));
}

#[test]
fn trimming_drops_first_what_follows_a_poor_move() {
    let lines = [("11-15", 0), ("9-14", -5), ("9-14 22-18", 5), ("9-13", -30), ("9-13 22-18", 30)];
    let whole = book_of(Position::START, &lines);
    let trimmed = Draft::from(&whole).trim(whole.entries().len() - 1);
    assert!(trimmed.moves(&after("9-13")).is_empty() && !trimmed.moves(&after("9-14")).is_empty());
}

#[test]
fn a_broad_book_answers_more_first_moves_than_a_deep_one() {
    let answered = |is_broad| {
        let book = grown(rooted(&[Position::START]), &Goal { is_broad, ..goal(200) }, 1);
        assert_finished(&book);
        let firsts = Position::START.legal_moves().into_iter().map(|mv| Position::START.play(mv));
        let seconds = firsts.flat_map(|it| it.legal_moves().into_iter().map(move |mv| it.play(mv)));
        seconds.filter(|position| !book.moves(position).is_empty()).count()
    };
    assert!(answered(true) > answered(false));
}

#[test]
fn an_eleven_man_ballot_gets_four_plies_of_best_play() {
    let ballots = Deck::ElevenManPlayable.ballots();
    let ballots = Vec::from_iter(ballots.iter().step_by(300).map(|it| *it.position()));
    let book = grown(rooted(&ballots), &goal(0), 1);
    assert!(ballots.iter().all(|&ballot| book.best_play(ballot).count() >= 4));
    assert_finished(&book);
}

#[test]
fn an_eleven_man_ballot_is_known_beyond_its_forced_moves() {
    let ballots = Vec::from_iter(Deck::ElevenMan.ballots().iter().map(|it| *it.position()));
    assert!(ballots.iter().any(|ballot| ballot.legal_moves().len() == 1));
    assert!(rooted(&ballots).roots().iter().all(openings::is_eleven_man));
    assert!(!openings::is_eleven_man(&after("11-15 23-19 9-14")));
}

#[test]
fn a_line_where_both_sides_leave_the_best_play_is_grown_late() {
    let lines = [("11-15", 0), ("9-13", -20), ("9-14", -4), ("9-14 22-18", 4), ("9-14 22-17", 0)];
    let mut draft = Draft::from(&book_of(Position::START, &lines));
    let graph = draft.back_up(&[Position::START]);
    let leaves = dropout::leaves_to_expand(&graph, &[Position::START], &[].into(), 4);
    let expected = ["11-15", "9-14 22-18", "9-13", "9-14 22-17"];
    assert_eq!(leaves, expected.map(|moves| graph.id(&after(moves))));
}

#[test]
fn a_repertoire_marks_the_tries_that_probably_lose() {
    let lines =
        [("11-15", 0), ("9-14", -40), ("9-14 22-18", 40), ("9-13", -90), ("9-13 22-18", 90)];
    let book = book_of(Position::START, &lines);
    let tree = repertoire::Repertoire::new(&book, &Game::default(), None, 1).unwrap();
    let pdn = tree.to_record().to_string().replace('\n', " ");
    assert!(pdn.contains("9-13? {White +0.90, and Black probably loses}"), "{pdn}");
    assert!(pdn.contains("9-14 {White +0.40, and Black is in danger}"), "{pdn}");
}
