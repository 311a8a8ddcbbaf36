use rand::{RngExt, SeedableRng, seq::index};
use rand_pcg::Pcg64;

use super::*;
use whilter_engine::TablebasePath;
use whilter_game::{
    input::Claim,
    notation::pdn::Reader,
    rules::{Bitboard, Color},
};

fn prover(tablebase_pieces: usize, threads: usize, hash: usize) -> Prover {
    let tablebase_path = TablebasePath::BuiltIn;
    Prover::new(&Options { tablebase_path, tablebase_pieces, threads, hash, ..Options::default() })
        .unwrap()
}

/// Two pieces a side, most of them kings.
fn random_ending(random: &mut Pcg64) -> Position {
    let squares: Vec<u32> = index::sample(random, 32, 4).iter().map(|bit| 1 << bit).collect();
    let black = Bitboard(squares[0] | squares[1]);
    let white = Bitboard(squares[2] | squares[3]);
    let crowned = black & Color::Black.king_row() | white & Color::White.king_row();
    let kings = Bitboard(random.random::<u32>() | random.random::<u32>()) & (black | white);
    Position::new(black, white, kings | crowned, Color::ALL[random.random_range(0..2)]).unwrap()
}

#[test]
fn with_smaller_tables_it_never_contradicts_the_larger() {
    let tables = Tablebases::embedded();
    let value = |position: &Position| tables.probe(position).unwrap().value;
    let mut random = Pcg64::seed_from_u64(21);
    // A table so small that it overflows, and then threads.
    for mut prover in [prover(2, 1, 1), prover(3, 3, 4)] {
        let mut settled = 0;
        for _ in 0..60 {
            let position = random_ending(&mut random);
            let proof = prover.prove(&position, &Limits::nodes(60_000));
            assert!((proof.at_least..=proof.at_most).contains(&value(&position)), "{position}");
            let after = proof.best.map(|mv| -value(&position.play(mv)));
            assert!(after.unwrap_or(Wdl::Loss) >= proof.at_least, "{position}");
            settled += usize::from(proof.value().is_some());
        }
        assert!(settled >= 10, "{settled}");
    }
}

#[test]
fn a_draw_that_only_repetition_ends_is_proven() {
    let proof = prover(0, 1, 1).prove(&"B:WK32:BK1".parse().unwrap(), &Limits::nodes(2_000_000));
    assert_eq!(proof.value(), Some(Wdl::Draw));
}

#[test]
fn a_limit_or_a_stop_leaves_the_bounds_open() {
    let mut prover = prover(4, 2, 1);
    let proof = prover.prove(&Position::START, &Limits::nodes(20_000));
    assert_eq!((proof.at_least, proof.at_most, proof.best), (Wdl::Loss, Wdl::Win, None));
    assert!((20_000..30_000).contains(&proof.nodes), "{}", proof.nodes);
    let control = Control::new();
    let proof =
        prover.prove_with(&Position::START, &Limits::default(), &control, |_| control.stop());
    assert_eq!(proof.value(), None);
}

#[test]
fn a_side_with_no_move_has_lost_whatever_the_tables() {
    for pieces in [0, 4] {
        let proof = prover(pieces, 1, 1).prove(&"B:W32:B28".parse().unwrap(), &Limits::default());
        assert_eq!((proof.value(), proof.best), (Some(Wdl::Loss), None));
    }
}

fn audit(fen: &str, moves: &str, stated: Wdl) -> Audit {
    let pdn = format!("[FEN \"{fen}\"] {moves} *");
    let record = Reader::new(pdn.as_bytes()).next().unwrap().unwrap();
    let claim = Claim { value: Some(stated), ..Claim::from(&record) };
    prover(4, 1, 1).audit(record.start(), &claim, &Limits::nodes(100_000), &Control::new())
}

fn alternatives(audit: &Audit) -> Vec<String> {
    audit.alternatives.iter().map(|it| format!("{} {} {:?}", it.ply, it.mv, it.kind)).collect()
}

#[test]
fn an_audit_refutes_a_wrong_result_or_a_wrong_key() {
    assert_eq!(audit("B:WK29:BK22,K30", "", Wdl::Draw).verdict, Soundness::Refuted);
    let wrong_key = audit("B:WK32:BK1,K23", "23-27", Wdl::Win);
    assert_eq!(
        (wrong_key.verdict, wrong_key.slip.map(|slip| slip.ply)),
        (Soundness::Refuted, Some(0))
    );
    assert_eq!(audit("B:WK29:BK18", "18-22", Wdl::Win).verdict, Soundness::Sound);
}

#[test]
fn a_waiting_move_is_no_cook_but_a_second_way_is() {
    let first_position = audit("W:WK19,K23:B12,K28", "23-27", Wdl::Win);
    assert_eq!(first_position.verdict, Soundness::Sound);
    assert!(alternatives(&first_position).contains(&"0 19-15 Transposition".to_owned()));
    let corner = audit("B:WK29:BK18", "18-22", Wdl::Win);
    assert!(alternatives(&corner).contains(&"0 18-15 Waiting".to_owned()), "{corner:?}");
    assert_eq!(audit("B:WK29:BK22,K30", "30-25", Wdl::Win).verdict, Soundness::Cooked);
}

#[test]
fn following_the_best_moves_ends_a_win_whose_length_is_unknown() {
    let mut prover = prover(5, 1, 1);
    let mut seen = vec!["B:WK32,K28:BK1,K5,K6".parse::<Position>().unwrap()];
    while let Some(&any) = seen[seen.len() - 1].legal_moves().last() {
        let position = seen[seen.len() - 1];
        let best = prover.prove(&position, &Limits::nodes(1)).best;
        let next = position.play(best.unwrap_or(any));
        assert!(!seen.contains(&next), "{next} recurs");
        seen.push(next);
    }
    assert_eq!(seen[seen.len() - 1].turn(), Color::White);
}

/// Two kings a side wander for `plies`, and keep the draw.
fn long_draw(plies: usize) -> (Position, Claim) {
    let (tables, mut random) = (Tablebases::embedded(), Pcg64::seed_from_u64(7));
    let start: Position = "B:WK28,K32:BK1,K5".parse().unwrap();
    let steps = (0..plies).scan(start, |position, _| {
        let mut moves = position.legal_moves().to_vec();
        moves.retain(|&mv| tables.wdl(&position.play(mv)) == Some(Wdl::Draw));
        let mv = moves[random.random_range(..moves.len())];
        *position = position.play(mv);
        Some(mv)
    });
    (start, Claim { value: Some(Wdl::Draw), solution: steps.collect(), ..Claim::default() })
}

#[test]
fn the_audit_of_a_long_solution_finds_a_late_slip_and_keeps_to_its_limits() {
    let (start, mut claim) = long_draw(4000);
    let mut prover = prover(4, 1, 1);
    let time = std::time::Duration::from_millis(100);
    let (begun, control) = (Instant::now(), Control::new());
    let audit = prover.audit(&start, &claim, &Limits::move_time(time), &control);
    assert!(begun.elapsed() < 100 * time && audit.slip.is_none(), "{:?}", begun.elapsed());
    control.stop();
    let stopped = prover.audit(&start, &claim, &Limits::default(), &control);
    assert!(stopped.verdict != Soundness::Sound && stopped.duals().count() == 0);

    let tables = Tablebases::embedded();
    let slip = loop {
        claim.solution.truncate(claim.solution.len() - 2);
        let end = claim.solution.iter().fold(start, |position, &mv| position.play(mv));
        let loses = |&mv: &_| tables.result(&end.play(mv)).unwrap() == Wdl::Win;
        if let Some(mv) = end.legal_moves().into_iter().find(loses) {
            break Slip { ply: claim.solution.len(), mv };
        }
    };
    claim.solution.push(slip.mv);
    let audit = prover.audit(&start, &claim, &Limits::nodes(1000), &Control::new());
    assert_eq!((audit.verdict, audit.slip), (Soundness::Refuted, Some(slip)));
}

#[test]
fn a_proven_line_beyond_the_tables_says_nothing_that_the_larger_tables_deny() {
    let tables = Tablebases::embedded();
    let after = |position: &Position, mv| -tables.result(&position.play(mv)).unwrap();
    let (mut prover, limits) = (prover(3, 1, 4), Limits::nodes(80_000));
    let mut random = Pcg64::seed_from_u64(36);
    let (mut stars, mut tries) = (0, 0);
    let with_tries = ["B:WK15,K26:B18,25", "B:W9,18:BK6,14"].map(|fen| fen.parse().unwrap());
    for start in (0..25).map(|_| random_ending(&mut random)).chain(with_tries) {
        let proof = prover.prove(&start, &limits);
        let line = prover.best_play(&proof, &limits, &Control::new());
        assert_eq!([line.estimated, proof.estimate.is_some()], [proof.value().is_none(); 2]);
        let mut position = proof.position;
        for (&best, ply) in line.pv.iter().zip(1..).filter(|_| !line.estimated) {
            let value = tables.result(&position).unwrap();
            let moves = position.distinct_moves();
            let keepers = moves.iter().filter(|&&mv| after(&position, mv) == value).count();
            assert_eq!(after(&position, best), value, "{position}");
            assert!(!line.only.contains(&ply) || keepers == 1, "{position}");
            for it in line.tries.iter().filter(|it| it.ply == ply) {
                assert_eq!(after(&position, it.mv), it.value, "{position}");
                assert_eq!(after(&position.play(it.mv), it.refutation), -it.value, "{position}");
                tries += usize::from(position.piece_count() > 3);
            }
            stars += usize::from(position.piece_count() > 3 && line.only.contains(&ply));
            position = position.play(best);
        }
    }
    assert!(stars > 0 && tries > 0, "{stars} {tries}");
}
