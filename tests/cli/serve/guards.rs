//! What the server refuses, and how.

use serde_json::json;

use super::{START, Server};
use crate::whilter;

#[test]
fn the_page_is_served_on_loopback_under_a_strict_policy() {
    let server = Server::start();
    assert!(server.address.starts_with("127.0.0.1:"));
    let page = server.get("/");
    assert!(page.headers.contains("content-security-policy: default-src 'self';"));
    assert!(page.text().contains(r#"data-square="32""#));
}

#[test]
fn the_pages_files_are_served_with_their_types() {
    let server = Server::start();
    for (path, media_type) in [
        ("/board/model/edits.js", "text/javascript"),
        ("/shared/shared.css", "text/css"),
        ("/board/icon.svg", "image/svg+xml"),
    ] {
        let file = server.get(path);
        assert!(file.headers.contains(media_type), "{path}");
        assert!(file.text() == std::fs::read_to_string(format!("web{path}")).unwrap(), "{path}");
    }
}

#[test]
fn a_port_in_use_is_named() {
    let server = Server::start();
    let (_, port) = server.address.split_once(':').unwrap();
    let refused = whilter().args(["serve", "--port", port]).assert().code(1).stdout("");
    let message = String::from_utf8_lossy(&refused.get_output().stderr).into_owned();
    assert!(message.contains(&format!("port {port} is in use")), "{message}");
}

#[test]
fn a_wrong_option_is_found_before_serving() {
    whilter().args(["serve", "--port=0", "--option=Colour=red"]).assert().code(2).stdout("");
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start();
    let with = |headers: &str| server.send("GET /", headers, b"");
    for host in ["example.com", "localhost.example.com", "127.0.0.1.example.com:80", "localhost:x"]
    {
        with(&format!("Host: {host}")).assert_refused(403, "Host");
    }
    for origin in ["http://example.com", "null", "http://localhost:2", "https://localhost:1"] {
        with(&format!("Host: localhost:1\r\nOrigin: {origin}")).assert_refused(403, "Origin");
    }
    with("Accept: */*").assert_refused(400, "one Host");
    with("Host: localhost\r\nHost: example.com").assert_refused(400, "one Host");
    assert_eq!(with("Host: localhost:1\r\nOrigin: http://localhost:1").status, 200);
}

#[test]
fn no_path_reaches_the_disk() {
    let server = Server::start();
    for path in [
        "/Cargo.toml",
        "/board/../../Cargo.toml",
        "/board/../report/report.js",
        "/named",
        "/%2e%2e/README.md",
    ] {
        server.get(path).assert_refused(404, "there is nothing at");
    }
}

#[test]
fn a_large_body_is_refused_before_it_is_read() {
    let server = Server::start();
    let headers = format!("Host: localhost\r\nContent-Length: {}", (256 << 20) + 1);
    server.send("POST /api/collect", &headers, b"").assert_refused(413, "limit of 256 MiB");
    server.send("POST /api/save", &headers, b"").assert_refused(413, "limit of 64 MiB");
}

#[test]
fn a_bad_request_is_told_its_fault() {
    let server = Server::start();
    assert_eq!(server.get("/api/position").status, 405);
    assert_eq!(server.send("PUT /", "Host: localhost", b"").status, 405);
    server.post("position", "[".repeat(10_000)).assert_refused(400, "not the JSON expected");
    server.post("collect", b"\xFF\x00").assert_refused(400, "not a text file");
    let study = |item| json!({ "tags": [], "start": START, "items": [item] });
    for (route, question, cause) in [
        ("position", json!({}), "missing field `start`"),
        ("position", json!({ "start": "B:W5:B5" }), "square 5 is used twice"),
        ("position", json!({ "start": START, "moves": ["11-14"] }), "11-14 is illegal"),
        ("analyse", json!({ "start": START, "lines": 0 }), "MultiPV must be"),
        ("ballots", json!({ "deck": "Cargo.toml" }), "no deck called"),
        (
            "save",
            study(json!({ "kind": "move", "move": "9-9", "fen": "", "mark": "" })),
            "9-9 is illegal",
        ),
        ("save", study(json!({ "kind": "open", "start": START })), "opened and closed"),
        ("save", study(json!({ "kind": "close" })), "opened and closed"),
    ] {
        server.post(route, question.to_string()).assert_refused(400, cause);
    }
}

#[test]
fn searches_are_limited_and_end_when_their_page_hangs_up() {
    let server = Server::start();
    // Each would run for many minutes.
    let question = json!({ "start": START, "lines": 1, "deeper": true }).to_string();
    let mut searches: Vec<_> = (0..4).map(|_| server.post("analyse", &question)).collect();
    assert!(searches.iter().all(|search| search.status == 200));
    server.post("analyse", &question).assert_refused(429, "4 searches are running");
    let about = server.ask("position", json!({ "start": START }));
    assert_eq!(about["moves"].as_array().unwrap().len(), 7);
    searches.pop();
    assert!((0..30).any(|_| server.post("analyse", &question).status == 200));
}
