//! Missing, cut and damaged files.

use std::{fs, path::Path};

use whilter::tablebase::Tablebases;

use super::{
    KINGS_FILE, SIX_KINGS, SIX_PIECES, copy_of, five_pieces, play::random_positions, probe,
    six_pieces, stderr, tb,
};
use crate::whilter;

type Harm = fn(&Path);

/// Ways to spoil a file, each with the cause that should be given.
const HARMS: [(Harm, &str); 7] = [
    (|path| fs::remove_file(path).unwrap(), "missing"),
    (|path| edit(path, Vec::clear), "not a Whilter"),
    (|path| edit(path, |bytes| bytes.truncate(bytes.len() - 1)), "cut short"),
    (|path| edit(path, |bytes| bytes[30] ^= 1), "checksum"),
    (|path| edit(path, |bytes| bytes[8] += 100), "newer Whilter"),
    (|path| edit(path, |bytes| bytes[7000..].iter_mut().for_each(|byte| *byte ^= 4)), "checksum"),
    (
        |path| fs::write(path, fs::read(six_pieces().join("5-2k0m-3k0m-00.wdl")).unwrap()).unwrap(),
        "another ending",
    ),
];

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_spoilt_file_is_named_and_played_around_and_built_again() {
    let dir = copy_of(six_pieces(), |_| true);
    let path = dir.path().join(KINGS_FILE);
    let sound = fs::read(&path).unwrap();
    for (harm, cause) in HARMS {
        harm(&path);
        let error = probe(dir.path(), SIX_KINGS)["error"].to_string();
        assert!(error.contains(KINGS_FILE) && error.contains(cause), "{error}");

        let script = format!("position fen {SIX_KINGS}\ngo depth 6\n");
        let engine =
            whilter().env("WHILTER_TABLEBASES", dir.path()).write_stdin(script).output().unwrap();
        let said = String::from_utf8(engine.stdout).unwrap();
        let names_it = |line: &str| line.starts_with("info string") && line.contains(KINGS_FILE);
        assert!(
            said.lines().any(names_it) && said.contains("bestmove ") && !said.contains("(none)"),
            "{said}"
        );

        assert!(tb("build", dir.path(), &SIX_PIECES).status.success());
        assert!(fs::read(&path).unwrap() == sound);
    }
}

#[test]
fn verify_names_each_spoilt_file_once() {
    let dir = copy_of(five_pieces(), |name| name < "5");
    assert!(tb("verify", dir.path(), &[]).status.success());
    let spoilt = ["3-2k0m-1k0m-00.dtw", "4-1k1m-1k1m-00.wdl", "4-2k0m-2k0m-00.dtw"];
    fs::remove_file(dir.path().join(spoilt[0])).unwrap();
    edit(&dir.path().join(spoilt[1]), |bytes| *bytes.last_mut().unwrap() ^= 1);
    edit(&dir.path().join(spoilt[2]), |bytes| bytes.truncate(100));
    let output = tb("verify", dir.path(), &[]);
    assert_eq!((output.status.code(), stderr(&output).matches("error: ").count()), (Some(1), 3));
    assert!(spoilt.iter().all(|name| stderr(&output).contains(name)), "{}", stderr(&output));
}

#[test]
fn scattered_damage_never_gives_a_wrong_value() {
    let folders =
        [copy_of(five_pieces(), |name| name.ends_with(".dtw")), copy_of(six_pieces(), |_| true)];
    for dir in &folders {
        for (nth, name) in
            super::table_files(dir.path()).iter().enumerate().filter(|(nth, _)| nth % 3 > 0)
        {
            edit(&dir.path().join(name), |bytes| {
                let place = nth * 7_919 % bytes.len();
                bytes[place] ^= 1 << (nth % 8);
            });
        }
    }
    let sound =
        Tablebases::open_all(&[five_pieces().into(), six_pieces().into()], &Default::default())
            .unwrap();
    let spoilt =
        Tablebases::open_all(&folders.each_ref().map(|it| it.path().into()), &Default::default())
            .unwrap();
    let mut answered = 0;
    for position in random_positions(5..=6)
        .filter(|it| it.piece_count() == 5 || it.ours().count() == 3)
        .take(3_000)
    {
        let truth = sound.probe(&position).unwrap();
        assert_eq!(sound.wdl(&position), (!position.has_capture()).then_some(truth.value));
        assert!(spoilt.wdl(&position).is_none_or(|value| value == truth.value));
        if let Some(probe) = spoilt.probe(&position) {
            assert!(
                probe.value == truth.value && probe.plies.is_none_or(|n| truth.plies == Some(n))
            );
            answered += 1;
        }
    }
    assert!(answered > 1_000 && spoilt.take_errors().len() > 20 && spoilt.take_errors().is_empty());
    assert!(sound.take_errors().is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_cut_while_it_is_open_ends_the_engine_with_the_cause() {
    use std::{
        io::{BufRead, BufReader, Write},
        process::Stdio,
    };
    let dir = copy_of(six_pieces(), |_| true);
    let mut command = crate::process("hub");
    command.env("WHILTER_TABLEBASES", dir.path());
    let mut engine = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    let go = format!("position fen {SIX_KINGS}\ngo depth 1\n");
    write!(input, "uci\n{go}").unwrap();
    assert!(lines.any(|line| line.starts_with("bestmove")));
    fs::File::create(dir.path().join(KINGS_FILE)).unwrap();
    write!(input, "{go}").unwrap();
    drop(input);
    let output = engine.wait_with_output().unwrap();
    assert!(output.status.code() == Some(1) && stderr(&output).contains("was cut short"));
}
