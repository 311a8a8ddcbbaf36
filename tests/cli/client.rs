//! A running engine, driven a line at a time as a GUI drives it.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

/// Long enough for the busiest machine: it only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
}

/// The engine with all three streams piped.
pub fn spawn() -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whilter"));
    command.env("WHILTER_TABLEBASES", env!("CARGO_TARGET_TMPDIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

impl Client {
    pub fn start() -> Self {
        let mut child = spawn();
        let (input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        Self { child, input, lines }
    }

    pub fn send(&mut self, lines: &str) {
        self.input.write_all(format!("{lines}\n").as_bytes()).unwrap();
    }

    /// The lines up to and including the first that starts with `prefix`.
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut seen = Vec::new();
        while !seen.last().is_some_and(|line: &String| line.starts_with(prefix)) {
            let line = self.lines.recv_timeout(PATIENCE);
            seen.push(line.unwrap_or_else(|_| panic!("no '{prefix}' after {seen:#?}")));
        }
        seen
    }

    /// Sends `lines` and gives the first reply that starts with `prefix`.
    pub fn ask(&mut self, lines: &str, prefix: &str) -> String {
        self.send(lines);
        self.until(prefix).pop().unwrap()
    }

    /// Checks that the engine is alive and has given no move.
    pub fn assert_still_thinking(&mut self) {
        thread::sleep(Duration::from_millis(50));
        self.send("isready");
        let lines = self.until("readyok");
        assert!(!lines.iter().any(|line| line.starts_with("bestmove")), "{lines:#?}");
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
