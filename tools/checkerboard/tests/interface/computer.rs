//! The files under test, and a clean place to run them.

use std::{
    env::{self, consts},
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::TempDir;

use crate::gui::Gui;

/// A computer with no settings or tables, and its own copy of the library.
pub struct Computer {
    pub folder: TempDir,
    /// The environment, the threads and the memory are the whole process's.
    _alone: MutexGuard<'static, ()>,
}

/// Where Cargo puts the tests and the library.
fn build_folder() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().into()
}

/// The file in the unpacked archive that `WHILTER_ARCHIVE` names, or else the one just `built`.
fn under_test(built: PathBuf) -> PathBuf {
    let archive = env::var_os("WHILTER_ARCHIVE").map(PathBuf::from);
    archive.map(|folder| folder.join(built.file_name().unwrap())).unwrap_or(built)
}

fn library_name() -> String {
    format!("{}whilter_checkerboard{}", consts::DLL_PREFIX, consts::DLL_SUFFIX)
}

impl Computer {
    pub fn new() -> Self {
        static ALONE: Mutex<()> = Mutex::new(());
        let _alone = ALONE.lock().unwrap_or_else(PoisonError::into_inner);
        // The system's temporary folder may be mounted so that no code loads from it.
        let folder = tempfile::tempdir_in(build_folder()).unwrap();
        let computer = Self { folder, _alone };
        fs::copy(under_test(build_folder().join(library_name())), computer.library()).unwrap();
        // SAFETY: only the library reads the environment past Rust's lock, and none is loaded.
        unsafe {
            env::set_var("WHILTER_CHECKERBOARD_OPTIONS", computer.options_file());
            env::set_var("WHILTER_TABLEBASES", computer.folder.path());
        }
        computer
    }

    pub fn library(&self) -> PathBuf {
        self.folder.path().join(library_name())
    }

    pub fn options_file(&self) -> PathBuf {
        self.folder.path().join("options.txt")
    }

    pub fn load(&self) -> Gui {
        if cfg!(target_os = "macos") {
            // It never unloads a library that has thread-locals, so only a copy starts afresh.
            let copy = tempfile::tempdir_in(&self.folder).unwrap().keep().join(library_name());
            fs::copy(self.library(), &copy).unwrap();
            return Gui::load(&copy);
        }
        Gui::load(&self.library())
    }

    /// What the `whilter` program prints for `script`. A plain `cargo test` builds it too.
    pub fn run_program(&self, arguments: &[&str], script: &str) -> String {
        let built = build_folder().with_file_name(format!("whilter{}", consts::EXE_SUFFIX));
        let mut command = Command::new(under_test(built));
        command.args(arguments);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.expect("the program is not built: run `cargo build` first");
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
    }
}

/// The word after the last `key`.
pub fn last<'a>(key: &str, text: &'a str) -> &'a str {
    text.rsplit_once(key).and_then(|(_, rest)| rest.split_whitespace().next()).expect(text)
}
