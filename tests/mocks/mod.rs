//! Builds the mocks beside this file. They stay out of Cargo's targets, so nobody installs them.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

/// Compiles `source` as a `bin` or a `cdylib`, and returns the file that it made.
pub fn compile(source: &str, crate_type: &str, file_name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (scratch, target) = (tempfile::tempdir_in(folder).unwrap(), folder.join(file_name));
    let status = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition=2024", "-Copt-level=1", "--crate-type", crate_type, "-o"])
        .arg(scratch.path().join(file_name))
        .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mocks").join(source))
        .status();
    assert!(status.unwrap().success(), "cannot compile {source}");
    // Renamed into place, since another test process may be running the last copy.
    std::fs::rename(scratch.path().join(file_name), &target).unwrap();
    target
}
