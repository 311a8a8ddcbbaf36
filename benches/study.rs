//! Whether proofs, traps, reviews and puzzles tell the truth:
//!
//! ```sh
//! cargo bench --bench study -- proofs 10000        # needs the six-piece tables
//! cargo bench --bench study -- pressure 2000
//! cargo bench --bench study -- review 100          # needs the six-piece tables
//! cargo bench --bench study -- puzzles 100 [GAMES.pdn] > puzzles.pdn
//! cargo bench --bench study -- solutions 20000000 puzzles.pdn
//! ```
//!
//! `SEED` chooses other games and positions.

use std::{env, fs::File, iter, time::Instant};

use rand::{
    RngExt, SeedableRng,
    seq::{IndexedRandom, index},
};
use rand_pcg::Pcg64;
use whilter::{
    analysis::{Effort, Puzzle, Review, Verdict},
    ballots::Deck,
    engine::{Engine, EvalFile, Limits, Options, TablebasePath},
    input::Claim,
    notation::pdn::{Reader, Record},
    prove::Prover,
    rules::{Bitboard, Color, Game, Move, Position},
    score::{Score, Wdl},
    tablebase::Tablebases,
};

fn main() {
    let args = Vec::from_iter(env::args().skip(1).filter(|arg| arg != "--bench"));
    let number =
        |index: usize, usual| args.get(index).map_or(usual, |it| it.parse().expect("a number"));
    let random =
        &mut Pcg64::seed_from_u64(env::var("SEED").map_or(36, |it| it.parse().expect("a number")));
    match args.first().map(String::as_str) {
        Some("proofs") => proofs(number(1, 10_000), random),
        Some("pressure") => pressure(number(1, 2000), random),
        Some("review") => review(number(1, 100), random),
        Some("puzzles") => puzzles(number(1, 100), args.get(2), random),
        Some("solutions") => solutions(number(1, 0) as u64, args.get(2).expect("a file")),
        _ => eprintln!("name a part: proofs, pressure, review, puzzles or solutions"),
    }
}

/// With only the tables that are part of the program.
fn engine(options: Options) -> Engine {
    Engine::with_options(&Options { tablebase_path: TablebasePath::BuiltIn, seed: 1, ..options })
        .unwrap()
}

/// A game from a random ballot, between two players of one level.
fn play(player: &mut Engine, random: &mut Pcg64) -> Game {
    let mut game = Deck::ThreeMoveAll.ballots().choose(random).unwrap().clone();
    player.set_option("Seed", &random.random_range(1..1_000_000).to_string()).unwrap();
    player.new_game();
    while game.outcome().is_none() && game.moves().len() < 60 {
        game.push(player.search(&game, &Limits::nodes(5000)).best_move().unwrap());
    }
    game
}

/// Black is to move. `kings` draws the squares on which a piece is a king.
fn ending(
    pieces: [usize; 2],
    random: &mut Pcg64,
    kings: fn(&mut Pcg64) -> u32,
) -> Option<Position> {
    let squares = index::sample(random, 32, pieces[0] + pieces[1]).into_vec();
    let [black, white] = <[_; 2]>::from(squares.split_at(pieces[0]))
        .map(|squares| Bitboard(squares.iter().map(|bit| 1 << bit).sum()));
    Position::new(black, white, Bitboard(kings(random)) & (black | white), Color::Black).ok()
}

/// A prover that may see four pieces is given five or six. Every other proof has two threads.
fn proofs(count: usize, random: &mut Pcg64) {
    let tables = Tablebases::open_default().unwrap();
    let value = |position: &Position| tables.result(position).expect("build the six-piece tables");
    let mut provers = [1, 2].map(|threads| {
        Prover::new(&Options { threads, tablebase_pieces: 4, ..Options::default() }).unwrap()
    });
    let endings = iter::repeat_with(|| {
        ending(*[[3, 3], [3, 3], [3, 2], [2, 3]].choose(random)?, random, |it| it.random())
    });
    let (mut settled, mut draws, mut wrong) = (0, 0, 0);
    for (index, position) in endings.flatten().take(count).enumerate() {
        let proof = provers[index % 2].prove(&position, &Limits::nodes(100_000));
        let kept = proof.best.map_or(Wdl::Loss, |mv| -value(&position.play(mv)));
        if !(proof.at_least..=proof.at_most).contains(&value(&position)) || kept < proof.at_least {
            println!("{position}  {proof}");
            wrong += 1;
        }
        settled += u32::from(proof.value().is_some());
        draws += u32::from(proof.value() == Some(Wdl::Draw));
    }
    println!("of {count} endings, {settled} are settled, {draws} as draws; {wrong} are wrong");
}

/// Two weak players answer the level move with the most pressure, and the one with the least.
fn pressure(count: usize, random: &mut Pcg64) {
    const TRAP_NODES: u64 = 30_000;
    const JUDGE_NODES: u64 = 100_000;
    let mut strong = engine(Options::default());
    let mut source = engine(Options { skill: 14, ..Options::default() });
    let mut weak = [
        ("Skill 6", engine(Options { skill: 6, ..Options::default() })),
        (
            "depth 4 with no network",
            engine(Options { eval_file: EvalFile::Simple, ..Options::default() }),
        ),
    ];
    let (mut errors, mut positions) = ([[0; 2]; 2], 0);
    while positions < count {
        let played = play(&mut source, random);
        let game = Game::new(*played.positions()[4..].choose(random).unwrap());
        let report = strong.search(&game, &Limits { lines: Some(20), ..Limits::nodes(TRAP_NODES) });
        // A move that forces its reply would be too easy a "least".
        let leaves_choice = |mv: &Move| {
            let after = game.position().play(*mv);
            !after.has_capture() && after.legal_moves().len() > 1
        };
        let level =
            report.lines.iter().filter(|line| line.score.0.abs() <= 25).map(|line| line.pv[0]);
        let level = Vec::from_iter(level.filter(leaves_choice));
        if report.score() > Score(25) || level.len() < 2 {
            continue;
        }
        let measure = |&mv| (strong.traps(&game, mv, &Limits::nodes(TRAP_NODES)).pressure, mv);
        let mut measured = Vec::from_iter(level.iter().map(measure));
        measured.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (rank, (_, mv)) in [measured[0], measured[level.len() - 1]].into_iter().enumerate() {
            let after = Game::new(game.position().play(mv));
            let mut worth = |search_moves| {
                strong.new_game();
                strong.search(&after, &Limits { search_moves, ..Limits::nodes(JUDGE_NODES) })
            };
            let best = worth(Vec::new());
            for ((_, player), errors) in weak.iter_mut().zip(&mut errors) {
                player.new_game();
                let reply = player.search(&after, &Limits::depth(4)).best_move();
                let is_wrong = reply != best.best_move()
                    && worth(Vec::from_iter(reply)).score().likely_result()
                        < best.score().likely_result();
                errors[rank] += u32::from(is_wrong);
            }
        }
        positions += 1;
    }
    for ((name, _), [most, least]) in weak.iter().zip(errors) {
        let ratio = f64::from(most) / f64::from(least);
        println!(
            "{name}, {count} positions: wrong {most} times after the most pressure, {least} after the least; ratio {ratio:.1}"
        );
    }
}

/// Games in which the first move throws away a six-piece win that a default `analyse` sees.
fn review(count: usize, random: &mut Pcg64) {
    let tables = Tablebases::open_default().unwrap();
    let value = |position: &Position| tables.result(position).expect("build the six-piece tables");
    let drawing = |position: &Position| {
        let moves = position.legal_moves().into_iter();
        Vec::from_iter(moves.filter(|&mv| value(&position.play(mv)) == Wdl::Draw))
    };
    let mut engine = engine(Options::default());
    let (mut games, mut marked, mut named, mut most_nodes) = (0, 0, 0, 0);
    while games < count {
        let few_kings = |random: &mut Pcg64| random.random::<u32>() & random.random::<u32>();
        let Some(start) = ending([3, 3], random, few_kings) else { continue };
        let mut game = Game::new(start);
        let mut sees_win = |nodes| {
            engine.new_game();
            engine.search(&game, &Limits::nodes(nodes)).score().likely_result() == Wdl::Win
        };
        // A win that a glance finds would test nothing.
        if value(&start) != Wdl::Win
            || drawing(&start).is_empty()
            || sees_win(20_000)
            || !sees_win(3_000_000)
        {
            continue;
        }
        for _ in 0..random.random_range(2..30) {
            let Some(&mv) = drawing(game.position()).choose(random) else { break };
            game.push(mv);
        }
        let review =
            Review::new(&mut engine, Record::from(&game), &Effort::default(), &|_| true).unwrap();
        games += 1;
        if review.judgements[0].verdict() >= Verdict::Inaccuracy {
            marked += 1;
        } else {
            println!("{}", review.record);
        }
        named += u32::from(review.judgements[0].misses == Some(Wdl::Win));
        most_nodes = most_nodes.max(review.summary().nodes);
    }
    println!(
        "of {count} thrown wins, {marked} are marked and {named} called a missed win; at most {most_nodes} nodes"
    );
}

/// Prints the puzzles of a file's games or of weak players', and times the search for them.
fn puzzles(count: usize, file: Option<&String>, random: &mut Pcg64) {
    let mut players = [6, 10, 14].map(|skill| engine(Options { skill, ..Options::default() }));
    let games: Box<dyn Iterator<Item = Record>> = match file {
        Some(path) => Box::new(Reader::new(File::open(path).unwrap()).flatten()),
        None => Box::new(iter::repeat_with(|| {
            Record::from(&play(&mut players[random.random_range(0..3)], random))
        })),
    };
    let mut finder = engine(Options::default());
    let (mut found, mut grades, mut seconds) = (0, [0; 5], Vec::new());
    for game in games {
        let start = Instant::now();
        let puzzles = Puzzle::find(&mut finder, game.clone(), None).unwrap();
        seconds.push(start.elapsed().as_secs_f64());
        for puzzle in puzzles.iter().take(count - found) {
            println!("{}", puzzle.to_record(&game));
            found += 1;
            grades[usize::from(puzzle.difficulty) - 1] += 1;
        }
        if found == count {
            break;
        }
    }
    let mean = |part: &[f64]| part.iter().sum::<f64>() / part.len() as f64;
    let (first, second) = seconds.split_at(seconds.len() / 2);
    eprintln!("{found} puzzles from {} games; by difficulty {grades:?}", seconds.len());
    eprintln!(
        "seconds a game: {:.1} in the first half, {:.1} in the second, {:.1} at most",
        mean(first),
        mean(second),
        seconds.iter().copied().fold(0.0, f64::max)
    );
}

/// Checks each of the solver's moves with `nodes`, and with all the tables that there are.
fn solutions(nodes: u64, file: &str) {
    let mut judge = Engine::with_options(&Options { hash: 256, ..Options::default() }).unwrap();
    let (mut count, mut sound) = (0, 0);
    for record in Reader::new(File::open(file).unwrap()).flatten() {
        let goal = Claim::from(&record).value.expect("a result");
        let flaw = record.positions().zip(record.moves()).step_by(2).find_map(|(position, mv)| {
            let search_moves = position.distinct_moves().to_vec();
            (search_moves.len() > 1).then_some(())?;
            let limits = Limits { lines: Some(2), search_moves, ..Limits::nodes(nodes) };
            let lines = judge.search(&Game::new(position), &limits).lines;
            let [best, next] = [0, 1].map(|rank| (lines[rank].pv[0], lines[rank].score));
            let stands = best.0.is_same(mv)
                && best.1.likely_result() == goal
                && next.1.likely_result() < goal;
            (!stands).then(|| {
                format!(
                    "{position}: {mv} to {goal}, but {} has {} and {} {}",
                    best.0, best.1, next.0, next.1
                )
            })
        });
        (count, sound) = (count + 1, sound + u32::from(flaw.is_none()));
        println!("{sound} of {count} stand  {}", flaw.unwrap_or_default());
    }
}
