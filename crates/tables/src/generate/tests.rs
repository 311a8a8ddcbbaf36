use std::{cmp::Ordering, env, io::Write, path::Path};

use super::{room::Room, table::Part, verify::find_stray, *};
use crate::{
    BUILT_IN_DISTANCES, BUILT_IN_VALUES, Tablebases, Wdl,
    bits::Bits,
    file::{Coding, Encoded, PAGE_CELLS},
    index::{Place, SPAN, Shape, Slice},
};
use whilter_sys::storage::{Format, write_atomically};

/// Small endings get the files of large ones.
const AS_IF_LARGE: Sizes = Sizes { large: 3, ..Sizes::USUAL };

fn build_with(dir: &Path, pieces: u32, detail: Detail, sizes: Sizes) {
    Build::plan_with(dir, Scope::up_to(pieces, detail), sizes).run(&Job::default(), None).unwrap();
}

fn build(dir: &Path, pieces: u32, detail: Detail) {
    build_with(dir, pieces, detail, Sizes::USUAL);
}

fn store_of(source: &Source, detail: Detail, memory: u64) -> Store {
    Store::new(source.clone(), detail, MAX_PIECES, Room::new(memory, 1 << 30, env::temp_dir()))
}

fn store(detail: Detail) -> Store {
    store_of(&Source::Embedded, detail, u64::MAX / 2)
}

/// The bytes of every tile of a slice, which are loaded where they are not in memory.
fn tiles(store: &Store, slice: Slice) -> Vec<u8> {
    let table = store.table(slice);
    let tiles = (0..table.tiles()).flat_map(|nth| store.tile(table, Part::Whole, nth).unwrap().0);
    tiles.flat_map(|bits| bits.bytes()).copied().collect()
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
        let files = files().map(|(slice, content)| fs::read(fresh.path(slice, content)).unwrap());
        let bytes =
            files.flat_map(|file| (file.len() as u32).to_le_bytes().into_iter().chain(file));
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../endings/whilter.tables");
        return fs::write(path, bytes.collect::<Vec<_>>()).unwrap();
    }
    // By content rather than by bytes, which another release of the compressor may change.
    assert_eq!(errors_of(None), [""; 0]);
    for (slice, content) in files() {
        let census = |source: &Source| source.open(slice, content).unwrap().census();
        assert_eq!(census(&Source::Embedded), census(&fresh));
    }
}

#[test]
fn every_value_and_distance_of_four_pieces_follows_from_the_legal_moves() {
    for detail in Detail::ALL {
        let mut store = store(detail);
        for pair in Pair::up_to(4) {
            store.solve(&[pair], false).unwrap();
            assert!(
                pair.slices().all(|slice| find_stray(&mut store, &[pair], slice, 1) == Ok(None))
            );
        }
    }
}

#[test]
fn with_no_memory_the_tables_are_the_same_and_so_are_those_read_from_files() {
    let pairs = Pair::up_to(4);
    for detail in Detail::ALL {
        let [read, mut ample] = [store(detail), store(detail)];
        // The first can spill a few tiles. The second has no files, so it must spill all that it needs.
        let nowhere = Source::Folder(env::temp_dir().join("no tables here"));
        let mut cramped =
            [(Source::Embedded, 50_000), (nowhere, 1 << 30)].map(|(source, spill)| {
                let mut room = Room::new(0, spill, env::temp_dir());
                room.least_mapped = 10_000;
                Store::new(source, detail, 4, room)
            });
        for (nth, pair) in pairs.iter().enumerate() {
            for store in cramped.iter_mut().chain([&mut ample]) {
                store.solve(&pairs[nth..], false).unwrap();
            }
            for slice in pair.slices() {
                let due = tiles(&ample, slice);
                assert!(cramped.iter().chain([&read]).all(|it| tiles(it, slice) == due), "{slice}");
            }
        }
    }
}

/// Whether a folder gives the built-in values, to the generator and to probes.
fn assert_holds_four_pieces(dir: &Path) {
    assert_eq!(errors_of(Some(dir)), [""; 0]);
    let source = Source::Folder(dir.to_owned());
    let [own, built_in] = [store_of(&source, Detail::Values, u64::MAX / 2), store(Detail::Values)];
    let [probed, truth] = [Tablebases::of_source(source), Tablebases::embedded()];
    for slice in Slice::up_to(4) {
        assert!(tiles(&own, slice) == tiles(&built_in, slice), "{slice}");
        let shape = Shape::of(slice);
        for position in (0..shape.cells()).step_by(251).filter_map(|cell| shape.position(cell)) {
            assert_eq!(probed.result(&position).ok(), truth.result(&position).ok(), "{position}");
        }
    }
}

#[test]
fn phrases_and_files_without_pages_hold_the_same_values_as_runs() {
    let dir = tempfile::tempdir().unwrap();
    build_with(dir.path(), 4, Detail::Values, AS_IF_LARGE);
    assert_holds_four_pieces(dir.path());

    // An older build left out the other slice of some pairs. Its files stay, and decide.
    let source = Source::Folder(dir.path().to_owned());
    let slice = Slice::named("4-2k0m-1k1m-00").unwrap();
    let paths = [slice, slice.passed()].map(|slice| source.path(slice, Content::Values));
    let mut solved = store(Detail::Values);
    solved.solve(&[Pair::of(slice)], false).unwrap();
    let table = solved.table(slice);
    let bare = Encoded::values(&table.shape, Coding::Bare, |cells| table.planes(cells));
    write_atomically(&paths[0], |out| bare.write(out)).unwrap();
    let both_bare = Tablebases::of_source(source);
    let position = "B:WK32,28:BK1,K2".parse().unwrap();
    assert!(both_bare.result(&position).unwrap_err().to_string().contains("none either"));
    fs::remove_file(&paths[1]).unwrap();
    let before = fs::read(&paths[0]).unwrap();
    build_with(dir.path(), 4, Detail::Values, AS_IF_LARGE);
    assert_eq!(fs::read(&paths[0]).unwrap(), before);

    // Every third file is made again as runs, so that all the versions lie side by side.
    for slice in Slice::up_to(4).step_by(3).filter(|it| Pair::of(*it) != Pair::of(slice)) {
        fs::remove_file(Source::Folder(dir.path().into()).path(slice, Content::Values)).unwrap();
    }
    build(dir.path(), 4, Detail::Values);
    assert_holds_four_pieces(dir.path());
}

#[test]
fn a_wrong_value_with_a_right_checksum_is_found() {
    let dir = tempfile::tempdir().unwrap();
    build(dir.path(), 3, Detail::Distances);
    let position = "B:WK32:BK1,K5".parse().unwrap();
    let place = Place::of(&position);
    let mut store = store(Detail::Distances);
    store.solve(&[Pair::of(place.slice())], false).unwrap();
    let table = store.table(place.slice());
    let mut cells = table.distances(0..table.shape.cells());
    cells[place.index(&table.shape)].0 += 1;
    let path = Source::Folder(dir.path().to_owned()).path(place.slice(), Content::Distances);
    let encoded = Encoded::distances(&table.shape, |page| cells[page].to_vec()).unwrap();
    write_atomically(&path, |out| encoded.write(out)).unwrap();
    let expected =
        format!("{}: the value of {position} does not follow from its successors", path.display());
    assert_eq!(errors_of(Some(dir.path())), [expected]);
}

/// The wins, draws and losses of a slice that has just been solved, where the mover has no capture.
fn quiet_counts(store: &Store, slice: Slice) -> [u64; 3] {
    let (table, mut counts) = (store.table(slice), [0; 3]);
    for first in (0..table.shape.cells()).step_by(SPAN) {
        let cells = first..table.shape.cells().min(first + SPAN);
        let (quiet, planes) = (table.shape.quiet(cells.clone()), table.planes(cells));
        for (nth, quiet) in quiet.into_iter().enumerate() {
            let [lost, unwon] = planes.each_ref().map(|it| it.view().word(64 * nth));
            for (count, cells) in counts.iter_mut().zip([!unwon, unwon & !lost, lost]) {
                *count += u64::from((cells & quiet).count_ones());
            }
        }
    }
    counts
}

/// The counts are from the build log of AdminGodZ/Regicide, by the men of each side.
#[test]
#[ignore = "takes half an hour of one core; needs --release, and a new folder in VALUES"]
fn a_build_of_four_against_four_has_the_published_counts() {
    let dir = PathBuf::from(env::var_os("VALUES").expect("VALUES must name a folder"));
    fs::create_dir(&dir).unwrap();
    let build = Build::plan(&dir, Scope { per_side: 4, ..Scope::up_to(8, Detail::Values) });
    let pairs = Vec::from_iter(build.pending().map(|(pair, _)| pair));
    let mut store = Store::new(build.source.clone(), Detail::Values, 8, build.allowance.room(&dir));
    let mut counts = [[0; 3]; 5];
    for (nth, pair) in pairs.iter().enumerate() {
        build.make(&pairs[nth..], &mut store).unwrap();
        for slice in pair.slices().filter(|it| it.pieces() == 8 && it.mover.men == it.waiter.men) {
            let sums = counts[usize::from(slice.mover.men)].iter_mut();
            sums.zip(quiet_counts(&store, slice)).for_each(|(sum, count)| *sum += count);
        }
    }
    assert_eq!(counts[0], [16_162_435, 246_190_331, 15_448_410]);
    assert_eq!(counts[1], [342_612_331, 3_090_058_565, 272_356_940]);
    assert_eq!(counts[2], [865_361_395, 5_416_446_977, 634_462_083]);
    assert_eq!(counts[4], [17_873_089, 96_696_704, 15_406_226]);
}

#[test]
fn the_listed_depths_agree_with_the_solver_that_play_uses() {
    let dir = tempfile::tempdir().unwrap();
    let scope = Scope { per_side: 3, men: 0, ..Scope::up_to(5, Detail::Values) };
    let sizes = Sizes { with_depths: 5, ..Sizes::USUAL };
    Build::plan_with(dir.path(), scope, sizes).run(&Job::default(), None).unwrap();
    assert_eq!(errors_of(Some(dir.path())), [""; 0]);
    let [listed, solved] = [Tablebases::open(dir.path()).unwrap(), Tablebases::embedded()];
    let mut work = <[crate::Conversions; 2]>::default();
    let (shape, mut long) = (Shape::of(Slice::named("5-3k0m-2k0m-00").unwrap()), 0);
    for position in (0..shape.cells()).step_by(20_011).filter_map(|cell| shape.position(cell)) {
        let soonest = |tables: &Tablebases, work| {
            tables.rank_without_history(&position, work).unwrap().first()?.conversion()
        };
        let [first, second] = &mut work;
        let (Some(said), Some(exact)) = (soonest(&listed, first), soonest(&solved, second)) else {
            continue;
        };
        assert!(said == exact || said == exact + 1 && exact > 12, "{position}: {said}, {exact}");
        long += usize::from(exact > 12);
    }
    assert!(long > 3);
}

/// Writes a file in which every position without a capture has one value. Its pages are empty, so
/// its directory is zeros, which take no disk.
fn write_stand_in(source: &Source, slice: Slice, value: u8) {
    let small = Shape::of(Slice::named("2-1k0m-1k0m-00").unwrap());
    let plane =
        |is_set: bool| Bits::Heap(vec![u8::from(is_set).wrapping_neg(); Bits::size_for(SPAN)]);
    let mut model = Vec::new();
    let planes = |_| [plane(value < 1), plane(value < 2)];
    Encoded::values(&small, Coding::Phrases, planes).write(&mut model).unwrap();
    let label = [slice.mover, slice.waiter].map(|army| [army.men, army.kings, army.band]);
    let mut head = [label.as_flattened(), &[0; 42], &model[64..model.len() - 8]].concat();
    let written = Format::HEADER_BYTES + head.len();
    head.resize(head.len() + 8 * Shape::of(slice).cells().div_ceil(PAGE_CELLS), 0);
    let whole = Format { name: "", magic: *b"WHILTWDL", version: 3 }.seal(&head);
    let mut file = fs::File::create(source.path(slice, Content::Values)).unwrap();
    file.write_all(&whole[..written]).unwrap();
    file.set_len(whole.len() as u64).unwrap();
}

#[test]
#[ignore = "takes minutes and 8 GB; needs --release, and SLICE may name another"]
fn a_slice_of_ten_pieces_follows_from_stand_ins_for_its_successors() {
    let name = env::var("SLICE").unwrap_or("10-2k3m-2k3m-2019".into());
    let (pair, dir) = (Pair::of(Slice::named(&name).unwrap()), tempfile::tempdir().unwrap());
    let source = Source::Folder(dir.path().to_owned());
    let others =
        Slice::up_to(MAX_PIECES).filter(|&it| it.per_side() <= 5 && pair.may_need(Pair::of(it)));
    for slice in others {
        let value = match slice.mover.size().cmp(&slice.waiter.size()) {
            Ordering::Equal => [1, 1, 0, 1, 2][slice.key() % 5],
            lead => 1 + lead as i8,
        };
        write_stand_in(&source, slice, value as u8);
    }
    let room = Allowance::new([(pair, Detail::Values)].into_iter(), 0, Some(8_000_000_000), 0)
        .room(dir.path());
    let mut store = Store::new(source.clone(), Detail::Values, MAX_PIECES, room);
    store.solve(&[pair], false).unwrap();
    for slice in pair.slices() {
        folder::write(
            &source,
            (slice, Content::Values),
            Sizes::USUAL,
            &store,
            &mut Default::default(),
        )
        .unwrap();
    }
    drop(store);

    let (tables, mut counts) = (Tablebases::of_source(source), [0; 3]);
    for shape in pair.slices().map(Shape::of) {
        let cells = (0..shape.cells()).step_by((shape.cells() / 500_000) | 1);
        for position in cells.filter_map(|cell| shape.position(cell)) {
            let value = |position| tables.result(&position).unwrap();
            let best = position.legal_moves().into_iter().map(|mv| -value(position.play(mv))).max();
            assert_eq!(value(position), best.unwrap_or(Wdl::Loss), "{position}");
            counts[value(position) as usize] += 1;
        }
    }
    println!("losses, draws and wins: {counts:?}");
    assert!(counts.iter().all(|&count| count > 100));
}
