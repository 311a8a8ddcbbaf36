use std::{env, path::Path};

use super::{verify::find_stray, *};
use crate::{BUILT_IN_DISTANCES, BUILT_IN_VALUES, MAX_PIECES, file::Encoded, index::Place};
use whilter_sys::storage::write_atomically;

fn build(dir: &Path, pieces: u32, detail: Detail) {
    Build::plan(dir, Scope { pieces, per_side: MAX_PIECES, detail }).run(&Job::default()).unwrap();
}

fn store(detail: Detail, limit: u64) -> Store {
    Store::new(Source::Embedded, detail, &[], limit)
}

fn errors_of(dir: Option<&Path>) -> Vec<String> {
    let mut errors = Vec::new();
    Verification::plan(dir)
        .unwrap()
        .run(&Job::default(), |error| errors.push(error.to_string()))
        .unwrap();
    errors
}

/// With `WHILTER_BLESS=1` it first writes the embedded tables anew, for the next compilation.
#[test]
fn the_embedded_tables_equal_a_fresh_build() {
    let dir = tempfile::tempdir().unwrap();
    build(dir.path(), BUILT_IN_DISTANCES, Detail::Distances);
    build(dir.path(), BUILT_IN_VALUES, Detail::Values);
    let fresh = Source::Folder(dir.path().to_owned());
    let files = Source::embedded_files;
    if env::var_os("WHILTER_BLESS").is_some() {
        let files = files().map(|(slice, detail)| fs::read(fresh.path(slice, detail)).unwrap());
        let bytes =
            files.flat_map(|file| (file.len() as u32).to_le_bytes().into_iter().chain(file));
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../endings/whilter.tables");
        return fs::write(path, bytes.collect::<Vec<_>>()).unwrap();
    }
    // By content rather than by bytes, which another release of the compressor may change.
    assert_eq!(errors_of(None), [""; 0]);
    for (slice, detail) in files() {
        let census = |source: &Source| source.open(slice, detail).unwrap().census();
        assert_eq!(census(&Source::Embedded), census(&fresh));
    }
}

#[test]
fn every_value_and_distance_of_four_pieces_follows_from_the_legal_moves() {
    for detail in Detail::ALL {
        let mut store = store(detail, u64::MAX);
        for pair in Pair::up_to(4) {
            let known = store.solve(pair).unwrap().known;
            for slice in pair.slices() {
                assert_eq!(find_stray(&known, known.table(slice), 1), None);
            }
        }
    }
}

#[test]
fn tables_read_back_from_files_are_the_same_as_those_in_memory() {
    for detail in Detail::ALL {
        let mut forgetful = store(detail, 0);
        let mut retentive = store(detail, u64::MAX);
        for pair in Pair::up_to(4) {
            let [loaded, kept] = [&mut forgetful, &mut retentive].map(|it| it.solve(pair).unwrap());
            for slice in pair.needs().into_iter().chain(pair.slices()) {
                let [loaded, kept] = [&loaded, &kept].map(|it| it.known.table(slice).cells());
                assert!(loaded == kept, "{slice}");
            }
        }
    }
}

#[test]
fn a_file_without_pages_is_derived_from_its_successors() {
    let dir = tempfile::tempdir().unwrap();
    build(dir.path(), 4, Detail::Values);
    let source = Source::Folder(dir.path().to_owned());
    let mut whole = store(Detail::Values, u64::MAX);
    let mut solved = Vec::new();
    for pair in Pair::up_to(4).into_iter().filter(|pair| !pair.is_symmetric()) {
        let known = whole.solve(pair).unwrap().known;
        let table = known.table(pair.0);
        let bare = Encoded::values(&table.shape, table.planes(), None);
        write_atomically(&source.path(pair.0, Detail::Values), |out| bare.write(out)).unwrap();
        solved.push((pair.0, known));
    }
    assert_eq!(errors_of(Some(dir.path())), [""; 0]);
    let mut halved = Store::new(source, Detail::Values, &[], u64::MAX);
    for (slice, known) in solved {
        assert!(halved.load(slice).unwrap().cells() == known.table(slice).cells(), "{slice}");
    }
}

#[test]
fn a_wrong_value_with_a_right_checksum_is_found() {
    let dir = tempfile::tempdir().unwrap();
    build(dir.path(), 3, Detail::Distances);
    let position = "B:WK32:BK1,K5".parse().unwrap();
    let place = Place::of(&position);
    let known = store(Detail::Distances, 0).solve(Pair::of(place.slice())).unwrap().known;
    let table = known.table(place.slice());
    let mut cells = table.cells().to_vec();
    cells[place.index(&table.shape)].0 += 1;
    let path = Source::Folder(dir.path().to_owned()).path(place.slice(), Detail::Distances);
    let encoded = Encoded::distances(&table.shape, &cells).unwrap();
    write_atomically(&path, |out| encoded.write(out)).unwrap();
    let expected =
        format!("{}: the value of {position} does not follow from its successors", path.display());
    assert_eq!(errors_of(Some(dir.path())), [expected]);
}

/// The counts are from the build log of AdminGodZ/Regicide, and leave out positions in which the
/// side to move has a capture.
#[test]
#[ignore = "needs four against four in VALUES, and --release"]
fn four_against_four_has_the_published_counts() {
    let source = Source::Folder(env::var_os("VALUES").expect("VALUES must name a folder").into());
    let mut store = Store::new(source, Detail::Values, &[], 6 << 30);
    for (men, published) in [
        (0, [16_162_435, 246_190_331, 15_448_410]),
        (1, [342_612_331, 3_090_058_565, 272_356_940]),
        (2, [865_361_395, 5_416_446_977, 634_462_083]),
        (4, [17_873_089, 96_696_704, 15_406_226]),
    ] {
        let is_counted = |slice: &Slice| {
            [slice.mover, slice.waiter].iter().all(|army| (army.men, army.kings) == (men, 4 - men))
        };
        let mut counts = [0u64; 3];
        for slice in Slice::with_pieces(8).filter(is_counted) {
            let table = store.load(slice).unwrap();
            let [lost, unwon] = table.planes();
            let mut quiet = vec![false; table.shape.block_cells()];
            for first in (0..table.shape.cells()).step_by(quiet.len()) {
                table.shape.mark_quiet(first, &mut quiet);
                for (cell, &is_quiet) in (first..).zip(&quiet) {
                    counts[usize::from(lost.get(cell)) + usize::from(unwon.get(cell))] +=
                        u64::from(is_quiet);
                }
            }
        }
        assert_eq!(counts, published, "{men} men a side");
    }
}
