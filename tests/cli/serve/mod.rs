//! `whilter serve`, as its page talks to it. `tests/browser` drives the page itself.

mod analysis;
mod collection;
mod guards;
mod play;
mod tables;

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
    time::Duration,
};

use serde_json::Value;

const START: &str = "B:W21-32:B1-12";

/// A running server, which ends with the test.
struct Server {
    process: Child,
    /// Such as `127.0.0.1:2132`.
    address: String,
}

/// A response whose body has not been read yet.
struct Response {
    status: u16,
    headers: String,
    body: BufReader<TcpStream>,
}

impl Server {
    fn start() -> Self {
        Self::with(&[], env!("CARGO_TARGET_TMPDIR").as_ref())
    }

    /// With more arguments, and a usual folder of tables.
    fn with(args: &[&str], tables: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_whilter"));
        command.args(["serve", "--port=0", "--book=tests/data/version-1.book"]);
        command.args(args).env("WHILTER_TABLEBASES", tables);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let address = url.trim_start_matches("http://").trim_end_matches(['/', '\n']).to_owned();
        Self { process, address }
    }

    /// Sends a request line, without its version, and headers. HTTP/1.0 has no chunks to decode.
    fn send(&self, line: &str, headers: &str, body: &[u8]) -> Response {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let head = format!("{line} HTTP/1.0\r\n{headers}\r\n\r\n");
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut body = BufReader::new(stream);
        let mut headers = String::new();
        while body.read_line(&mut headers).unwrap() > "\r\n".len() {}
        Response { status: headers[9..12].parse().unwrap(), headers, body }
    }

    fn get(&self, path: &str) -> Response {
        self.send(&format!("GET {path}"), &format!("Host: {}", self.address), b"")
    }

    fn post(&self, route: &str, body: impl AsRef<[u8]>) -> Response {
        let host = &self.address;
        let body = body.as_ref();
        let headers =
            format!("Host: {host}\r\nOrigin: http://{host}\r\nContent-Length: {}", body.len());
        self.send(&format!("POST /api/{route}"), &headers, body)
    }

    fn ask(&self, route: &str, question: Value) -> Value {
        self.post(route, question.to_string()).answer()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Response {
    fn text(mut self) -> String {
        let mut text = String::new();
        self.body.read_to_string(&mut text).unwrap();
        text
    }

    /// The last line.
    fn answer(self) -> Value {
        let status = self.status;
        let text = self.text();
        assert_eq!(status, 200, "{text}");
        let mut last: Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
        last.get_mut("answer").unwrap_or_else(|| panic!("{text}")).take()
    }

    #[track_caller]
    fn assert_refused(self, expected: u16, cause: &str) {
        let status = self.status;
        let text = self.text();
        assert!(status == expected && text.contains(cause), "{status} {text}");
    }
}
