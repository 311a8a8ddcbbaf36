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
    tablebase::{DriverOptions, Maker, Tablebases, Wdl},
};

use super::{SIX_KINGS, play::random_positions, six_pieces};
use crate::{matches::mocks, whilter};

const CAKE: i32 = 2;
const KINGSROW: i32 = 9;
const KINGSROW_12: i32 = 13;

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

fn driver() -> DriverOptions {
    DriverOptions { library: Some(DRIVER.clone()), ..DriverOptions::default() }
}

fn with_driver(folder: &TempDir, script: &str) -> String {
    answer(&format!(
        "setoption name TablebaseDriver value {}\nsetoption name TablebasePath value {}\n{script}",
        DRIVER.display(),
        folder.path().display(),
    ))
}

fn open(folder: &TempDir) -> Result<Tablebases, String> {
    Tablebases::open_all(&[folder.path().to_owned()], &driver()).map_err(|it| it.to_string())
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
    let tables = Tablebases::open_all(&folders, &driver()).unwrap();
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
fn a_loss_in_the_large_tables_is_shown_as_proven_on_the_clock_too() {
    let position: Position = "B:W17,18,31,32:B1,2,3,14".parse().unwrap();
    let folder = database(CAKE, successors(position).map(|next| (next, 1)));
    for clock in ["", "btime 600000 wtime 600000"] {
        let said = with_driver(&folder, &format!("position fen {position}\ngo depth 8 {clock}\n"));
        let (_, last) = said.rsplit_once("score cp ").expect(&said);
        assert!(last.split(' ').next().unwrap().parse::<i32>().unwrap() < -5000, "{said}");
    }
}

#[test]
fn a_side_to_move_that_kingsrow_leaves_out_is_searched_and_one_that_cake_lacks_is_not() {
    let position: Position = "B:W28,29,30,31,32:B1,2,3,4,5".parse().unwrap();
    let values = || successors(position).map(|next| (next, 3)).chain([(position, 0)]);
    let value = |kind| open(&database(kind, values())).unwrap().wdl(&position);
    assert_eq!([value(KINGSROW), value(CAKE)], [Some(Wdl::Draw), None]);
}

#[test]
fn kingsrows_twelve_pieces_are_read_and_a_minor_probe_does_not_wait() {
    let position: Position = "B:W27,28,29,30,31,32:B1,2,3,4,5,6".parse().unwrap();
    let folder = database(KINGSROW_12, [(position, 3)]);
    fs::rename(folder.path().join("db.idx"), folder.path().join("db.bidx2")).unwrap();
    let tables = open(&folder).unwrap();
    assert_eq!(tables.foreign_set(), Some((Maker::Kingsrow, 12)));
    assert_eq!([tables.wdl(&position), tables.cached_wdl(&position)], [Some(Wdl::Draw), None]);
}

#[test]
fn the_driver_opens_only_the_pieces_wanted_and_its_complaints_are_passed_on() {
    let folder = database(KINGSROW, [("B:W28,29,30,31,32:B1,2,3,4,5".parse().unwrap(), 3)]);
    fs::write(folder.path().join("missing.txt"), "db9-5040.cpr1").unwrap();
    let said = with_driver(
        &folder,
        "setoption name TablebasePieces value 6\nsetoption name TablebaseCache value 100\ngo depth 1\n",
    );
    assert!(said.contains("db9-5040.cpr1 not present") && !said.contains("opening"), "{said}");
    let log = fs::read_to_string(folder.path().join("log.txt")).unwrap();
    assert!(log.ends_with("6 pieces, 64 MiB\n6 pieces, 100 MiB\n"), "{log}");
}
