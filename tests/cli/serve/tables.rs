//! Building endgame tables from the page.

use serde_json::json;

use super::Server;

#[test]
fn tables_are_planned_and_then_built_in_the_usual_folder() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::with(&[], folder.path());
    let size = json!({ "pieces": 3 });
    let plan = server.ask("plan", size.clone());
    assert_eq!(plan["folder"], folder.path().to_str().unwrap());
    assert_eq!(plan["complete"], false);
    assert!(plan["time"].as_str().unwrap().contains("second"), "{plan}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    assert_eq!(server.ask("build", size.clone())["done"], 1.0);
    assert_eq!(server.ask("plan", size)["complete"], true);
    server.post("build", r#"{"pieces": 99}"#).assert_refused(400, "tables have from 2 to");
}

#[test]
fn no_tables_are_built_that_the_engine_would_not_use() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::with(&["--option=TablebasePath=<built-in>"], folder.path());
    server.post("build", r#"{"pieces": 3}"#).assert_refused(400, "TablebasePath is set");
}
