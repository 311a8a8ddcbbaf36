//! An engine that knows no rules: it recites a game, and misbehaves on request.
//!
//! Arguments: a behaviour, then the moves of the game. The tests compile it with `rustc`.

use std::{
    env,
    fs::File,
    io::{self, BufRead, Write},
    process::{self, Command},
    thread,
    time::Duration,
};

const OPTIONS: &str = "option name Hash type spin default 16 min 1 max 64\n\
                       option name OwnBook type check default true";

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let behaviour = arguments[0].as_str();
    let game = arguments[1..].join(" ");
    let game: Vec<&str> = game.split(' ').collect();
    // The tests know that every mock has ended when they can lock this file.
    let alive = env::var_os("MOCK_ALIVE").map(|path| File::open(path).unwrap());
    alive.iter().for_each(|file| file.lock_shared().unwrap());
    match behaviour {
        "mute" => hang(),
        "stubborn" => drop(Command::new(env::current_exe().unwrap()).arg("mute").spawn()),
        _ => {}
    }

    let mut ply = 0;
    let mut level = String::new();
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match line.split(' ').next() {
            Some("uci") => println!("id name Mock\n{OPTIONS}\nuciok"),
            Some("ugi") => println!("id name Mock\nugiok"),
            Some("hub") => println!("id name=Mock\nparam name=hash value=1\nwait"),
            Some("init") => println!("loading \"nothing\nready"),
            Some("ping") => println!("pong"),
            Some("pos") => ply = line.matches('-').count(),
            Some("level") => level = line,
            Some("go") if line == "go think" => go(behaviour, game[ply], &level),
            Some("isready") => println!("readyok"),
            Some("setoption") if line.contains("Bad") => println!("info string error: bad option"),
            Some("position") => ply = line.split(' ').skip_while(|&w| w != "moves").skip(1).count(),
            Some("go") => go(behaviour, game.get(ply).unwrap_or(&"(none)"), &line),
            Some("quit") if behaviour != "stubborn" => return,
            _ => {}
        }
    }
    if behaviour == "stubborn" {
        hang();
    }
}

fn go(behaviour: &str, mv: &str, command: &str) {
    let mut out = io::stdout();
    let is_hub = command.starts_with("level");
    let plays = if is_hub { "done move=" } else { "bestmove " };
    match behaviour {
        "crash" => {
            eprintln!("out of cheese");
            process::exit(3);
        }
        "hang" => hang(),
        "flood" => while out.write_all(b"info depth 1 nodes 1\n").is_ok() {},
        "endless-line" => while out.write_all(&[0xFF; 4096]).is_ok() {},
        "chatty" => {
            let noise = [b"info string \xFF\n".repeat(20_000), vec![b'x'; 1 << 20], vec![b'\n']];
            out.write_all(&noise.concat()).unwrap();
            io::stderr().write_all(&noise.concat()).unwrap();
        }
        "once" if mv == "32-28" => return println!("{plays}1-32"),
        "illegal" => return println!("{plays}1-32"),
        "slow" => thread::sleep(Duration::from_millis(20)),
        "tell" => return println!("{plays}{}", command.replace(' ', "_")),
        _ => {}
    }
    let answer = format!("info depth 7 score cp 12 nodes 99 pv {mv}\r\n{plays}{mv}\r\n");
    let answer = match behaviour {
        "bounded" => answer.replace('\r', "\ninfo depth 8 currmove 1-5\ninfo score cp 900 lowerbound"),
        _ => answer,
    };
    out.write_all(answer.as_bytes()).unwrap();
}

/// Longer than any test, but not for ever, in case a test fails to end it.
fn hang() -> ! {
    thread::sleep(Duration::from_secs(150));
    process::exit(1)
}
