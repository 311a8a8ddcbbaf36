use std::{env, path::Path};

use super::{verify::find_stray, *};
use crate::tablebase::{EMBEDDED_PIECES, index::Place};

fn build(dir: &Path, pieces: u32, detail: Detail) {
    Build::plan(dir, pieces, detail).run(Shard::default(), |_| {}).unwrap();
}

fn errors_of(dir: Option<&Path>) -> Vec<String> {
    let mut errors = Vec::new();
    Verification::plan(dir).unwrap().run(|_| {}, |error| errors.push(error.to_string()));
    errors
}

/// With `WHILTER_BLESS=1` it first writes the embedded tables anew, for the next compilation.
#[test]
fn the_embedded_tables_equal_a_fresh_build() {
    let dir = tempfile::tempdir().unwrap();
    build(dir.path(), EMBEDDED_PIECES, Detail::Distances);
    let fresh = Source::Folder(dir.path().to_owned());
    let files = || Slice::up_to(EMBEDDED_PIECES).flat_map(|slice| Detail::ALL.map(|d| (slice, d)));
    if env::var_os("WHILTER_BLESS").is_some() {
        let bytes: Vec<u8> =
            files().flat_map(|(s, d)| fs::read(fresh.path(s, d)).unwrap()).collect();
        return fs::write(
            concat!(env!("CARGO_MANIFEST_DIR"), "/src/tablebase/embedded.bin"),
            bytes,
        )
        .unwrap();
    }
    // By content rather than by bytes, which another release of the compressor may change.
    assert_eq!(errors_of(None), [""; 0]);
    assert_eq!(errors_of(Some(dir.path())), [""; 0]);
    for (slice, detail) in files() {
        let census = |source: &Source| source.open(slice, detail).unwrap().census();
        assert_eq!(census(&Source::Embedded), census(&fresh));
    }
}

#[test]
fn every_value_of_four_pieces_follows_from_the_legal_moves() {
    let mut store = Store::new(Source::Embedded, Detail::Distances, u64::MAX);
    for job in Job::up_to(4) {
        let known = store.solve(job).unwrap();
        for slice in job.slices() {
            assert_eq!(find_stray(&known, known.table(slice), 1), None);
        }
    }
}

#[test]
fn tables_read_back_from_files_give_the_same_results_as_those_in_memory() {
    for detail in Detail::ALL {
        let mut forgetful = Store::new(Source::Embedded, detail, 0);
        let mut retentive = Store::new(Source::Embedded, detail, u64::MAX);
        for job in Job::up_to(4) {
            let (loaded, kept) = (forgetful.solve(job).unwrap(), retentive.solve(job).unwrap());
            for slice in job.needs().into_iter().chain(job.slices()) {
                assert!(loaded.table(slice).cells() == kept.table(slice).cells(), "{slice}");
            }
        }
    }
}

#[test]
fn a_wrong_value_with_a_right_checksum_is_found() {
    let dir = tempfile::tempdir().unwrap();
    build(dir.path(), 3, Detail::Distances);
    let position = "B:WK32:BK1,K5".parse().unwrap();
    let place = Place::of(&position);
    let known =
        Store::new(Source::Embedded, Detail::Distances, 0).solve(Job::of(place.slice())).unwrap();
    let table = known.table(place.slice());
    let mut cells = table.cells().to_vec();
    cells[place.index(&table.shape)].0 += 1;
    let path = Source::Folder(dir.path().to_owned()).path(place.slice(), Detail::Distances);
    let encoded = encode(&table.shape, &cells, Detail::Distances).unwrap();
    write_atomically(&path, |out| encoded.write(Detail::Distances, out)).unwrap();
    let expected =
        format!("{}: the value of {position} does not follow from its successors", path.display());
    assert_eq!(errors_of(Some(dir.path())), [expected]);
}
