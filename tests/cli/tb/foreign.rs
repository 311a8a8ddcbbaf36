//! Other programs' databases, through a stand-in for their driver.

use std::{
    env::{self, consts::DLL_SUFFIX},
    fs,
    path::PathBuf,
    sync::LazyLock,
};

use tempfile::TempDir;
use whilter::{
    rules::{Color, Position},
    tablebase::{Tablebases, Wdl},
};

use super::{SIX_KINGS, play::random_positions, six_pieces};
use crate::{matches::mocks, whilter};

const CAKE: i32 = 2;

static DRIVER: LazyLock<PathBuf> =
    LazyLock::new(|| mocks::compile("egdb.rs", "cdylib", &format!("mock_egdb{DLL_SUFFIX}")));

fn database(kind: i32, values: impl IntoIterator<Item = (Position, i32)>) -> TempDir {
    let values: Vec<_> = values.into_iter().collect();
    let pieces = values.iter().map(|(position, _)| position.piece_count()).fold(6, u32::max);
    let line = |(position, value): (Position, i32)| {
        let [black, white] = Color::ALL.map(|color| position.pieces(color).0);
        let turn = u8::from(position.turn() == Color::White);
        format!("{black} {white} {} {turn} {value}\n", position.kings().0)
    };
    let folder = TempDir::new().unwrap();
    let lines: String = values.into_iter().map(line).collect();
    fs::write(folder.path().join("db.idx"), format!("{kind} {pieces}\n{lines}")).unwrap();
    folder
}

fn open(folder: &TempDir) -> Result<Tablebases, String> {
    Tablebases::open_all(&[folder.path().to_owned()], Some(&DRIVER)).map_err(|it| it.to_string())
}

fn successors(position: Position) -> impl Iterator<Item = Position> {
    position.legal_moves().into_iter().map(move |mv| position.play(mv))
}

fn answer(script: &str) -> String {
    String::from_utf8(whilter().write_stdin(script).output().unwrap().stdout).unwrap()
}

#[test]
fn a_capture_for_either_side_never_gives_a_wrong_value() {
    let truth = Tablebases::open(six_pieces()).unwrap();
    let even = random_positions(6..=6).filter(|position| position.ours().count() == 3);
    let sample: Vec<_> = even.take(600).collect();
    let near = sample.iter().flat_map(|&position| {
        successors(position).flat_map(|next| successors(next).chain([next])).chain([position])
    });
    let number = |value| [2, 3, 1][value as usize];
    let folder = database(CAKE, near.filter_map(|it| Some((it, number(truth.wdl(&it)?)))));
    let tables = open(&folder).unwrap();
    let known = sample.iter().filter_map(|it| Some((it, tables.probe(it)?.value)));
    let checked = known.inspect(|&(it, value)| assert_eq!(value, truth.probe(it).unwrap().value));
    assert!(checked.count() > 590 && tables.max_pieces() == 6);
}

#[test]
fn only_a_win_a_loss_or_a_draw_is_believed() {
    let position: Position = SIX_KINGS.parse().unwrap();
    for number in -2..=6 {
        let value = open(&database(CAKE, [(position, number)])).unwrap().wdl(&position);
        let meanings = [(1, Wdl::Win), (2, Wdl::Loss), (3, Wdl::Draw)];
        assert_eq!(value, meanings.iter().find(|it| it.0 == number).map(|it| it.1));
    }
}

#[test]
fn databases_of_another_game_or_kind_are_refused() {
    for (kind, cause) in [(6, "Italian"), (7, "Italian"), (10, "Italian"), (5, "does not hold")] {
        let error = open(&database(kind, [])).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn our_own_tables_come_first() {
    let position: Position = SIX_KINGS.parse().unwrap();
    let liar = database(CAKE, [(position, 2)]);
    let folders = [liar.path().to_owned(), six_pieces().to_owned()];
    let tables = Tablebases::open_all(&folders, Some(&DRIVER)).unwrap();
    assert_eq!(tables.wdl(&position), Some(Wdl::Draw));
}

#[test]
fn the_engine_takes_the_driver_before_or_after_the_folders() {
    let position: Position = SIX_KINGS.parse().unwrap();
    let folder = database(CAKE, successors(position).map(|next| (next, 3)));
    let empty = TempDir::new().unwrap();
    let folders = env::join_paths([empty.path(), folder.path()]).unwrap();
    let path = format!("setoption name TablebasePath value {}\n", folders.display());
    let driver = format!("setoption name TablebaseDriver value {}\n", DRIVER.display());
    let go = format!("position fen {SIX_KINGS}\ngo depth 5\n");
    for script in [format!("{path}{driver}{go}"), format!("{driver}{path}{go}")] {
        let said = answer(&script);
        let hits = format!("tbhits {} ", position.legal_moves().len());
        assert!(said.contains("score cp 0") && said.contains(&hits), "{said}");
        assert!(!said.contains("error"), "{said}");
    }
    let missing = "setoption name TablebaseDriver value no-such-driver\n";
    for script in [format!("{path}{go}"), format!("{missing}{go}")] {
        let said = answer(&script);
        assert!(said.contains("cannot be loaded") && said.contains("bestmove "), "{said}");
    }
}

#[test]
fn on_the_clock_a_large_tables_win_is_a_lead() {
    let position: Position = "B:W17,18,31,32:B1,2,3,14".parse().unwrap();
    // Black wins a man, so the lead that the tables give White is the least there is.
    let folder = database(CAKE, successors(position).map(|next| (next, 1)));
    let score = |limits: &str| -> i32 {
        let said = answer(&format!(
            "setoption name TablebaseDriver value {}\nsetoption name TablebasePath value {}\n\
             position fen {position}\ngo depth 8 {limits}\n",
            DRIVER.display(),
            folder.path().display(),
        ));
        let (_, last) = said.rsplit_once("score cp ").expect(&said);
        last.split(' ').next().unwrap().parse().unwrap()
    };
    assert!(score("") < -5000);
    assert_eq!(score("btime 600000 wtime 600000"), -100);
}
