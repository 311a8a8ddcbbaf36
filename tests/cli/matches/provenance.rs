//! What a match records of its engines, and what that lets be resumed.

use std::env::consts::EXE_SUFFIX;

use serde_json::json;

use super::{DRAWN_GAME, ENGINE, Venue, mock, self_play::whilter};

const RESUME: &str = "--depth 1 --pdn games.pdn --resume";

#[test]
fn programs_are_known_by_their_content() {
    let venue = Venue::new();
    let install = |program: &std::path::Path, folder| {
        venue.install(program, &format!("{folder}/engine{EXE_SUFFIX}"))
    };
    install(&ENGINE, "old");
    install(env!("CARGO_BIN_EXE_whilter").as_ref(), "new");
    let new = "cmd=new/engine".to_owned();
    let old = |folder| format!("cmd={folder}/engine arg=illegal");
    venue.play(&[new.clone(), old("old")], RESUME);
    venue.refuses(&[old("old"), new.clone()], RESUME, 1, "another program");

    install(&ENGINE, "moved");
    assert_eq!(venue.play(&[new, old("moved")], &format!("{RESUME} --pairs 2")).numbers(), [3, 4]);
}

#[test]
fn a_program_that_is_replaced_in_a_match_stops_it() {
    let venue = Venue::new();
    let name = format!("engine{EXE_SUFFIX}");
    venue.install(&ENGINE, &name);
    // Each of its forfeits has it started again.
    let engines = [format!("cmd=./{name} arg=once arg={DRAWN_GAME}"), mock("slow")];
    let runner = venue.begin(&engines, "--tc 60 --pairs 5000");
    std::fs::rename(venue.path(&name), venue.path("gone")).unwrap();
    let output = runner.wait_with_output().unwrap();
    assert!(output.status.code() == Some(1) && !venue.read("games.pdn").contains("not be started"));
}

#[test]
fn the_files_that_options_and_arguments_name_must_stay_the_same() {
    for (key, file) in [
        ("option.EvalFile=my.net", "my.net"),
        ("arg=--net=my.net", "my.net"),
        ("option.Tables=db", "db/4.wdl"),
    ] {
        let venue = Venue::new();
        std::fs::create_dir(venue.path("db")).unwrap();
        let engines = [format!("{} {key} option.LogFile=my.log", mock("fine")), mock("fine")];
        for log in ["", "grown"] {
            venue.write(file, "one");
            venue.write("my.log", log);
            venue.play(&engines, RESUME);
        }
        venue.write(file, "other");
        venue.refuses(&engines, RESUME, 1, "another file for");
    }
}

#[test]
fn options_programs_and_the_machine_are_in_every_output() {
    let venue = Venue::new();
    let engines = [whilter("option.Skill=2"), mock("illegal")];
    let printed = venue.run(&engines, "--depth 1 --pdn games.pdn --html report.html").stdout;
    let summary = venue.play(&[], "merge games.pdn").summary;
    let engine = &summary["engines"][0];
    assert_eq!(
        json!([engine["options"]["Skill"], engine["options"]["OwnBook"]]),
        json!(["2", "true"])
    );
    let checksum = &engine["checksums"]["program"].as_str().unwrap()[..12];
    let machine = summary["machines"][0].as_str().unwrap();
    for output in
        [String::from_utf8(printed).unwrap(), venue.read("games.pdn"), venue.read("report.html")]
    {
        assert!(
            ["Hash=4, Skill=2", checksum, machine].iter().all(|it| output.contains(it)),
            "{output}"
        );
    }
}

#[cfg(windows)]
#[test]
fn a_program_beside_the_runner_has_its_checksum() {
    let played = Venue::new().play(&["cmd=whilter".into(), mock("fine")], "--depth 1");
    assert!(played.summary["engines"][0]["checksums"]["program"].is_string());
}

#[test]
fn a_switch_reaches_a_program_as_true_or_false() {
    let venue = Venue::new();
    venue.play(
        &[mock("fine") + " option.OwnBook=on option.Hash=1", mock("fine")],
        "--depth 1 --log log",
    );
    assert!(
        ["OwnBook value true", "Hash value 1"].iter().all(|line| venue.read("log").contains(line))
    );
}
