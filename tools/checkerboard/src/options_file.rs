//! The saved options: a line that gives the version, and then a name and a value on each line.

use std::{env, fs, path::PathBuf};

use anyhow::{Context, bail, ensure};
use directories::ProjectDirs;
use whilter_sys::storage;

use crate::{
    command::first_word,
    options::{Options, Setting},
};

const VERSION: u32 = 1;
const VARIABLE: &str = "WHILTER_CHECKERBOARD_OPTIONS";

/// A match runner asks for this, so that its settings and the user's stay apart.
fn is_switched_off() -> bool {
    env::var_os(VARIABLE).is_some_and(|value| value == "<none>")
}

/// The file that [`VARIABLE`] names, or else one among the user's settings.
fn path() -> anyhow::Result<PathBuf> {
    let named = env::var_os(VARIABLE).filter(|path| !path.is_empty());
    let usual =
        || Some(ProjectDirs::from("", "", "whilter")?.config_dir().join("checkerboard.txt"));
    Ok(std::path::absolute(named.map(PathBuf::from).or_else(usual).context("no home folder")?)?)
}

pub(crate) fn load() -> anyhow::Result<Options> {
    if is_switched_off() {
        return Ok(Options::default());
    }
    let path = path()?;
    let read = || {
        if !path.try_exists()? {
            return Ok(Options::default());
        }
        // Reading a pipe could block for ever.
        ensure!(path.is_file(), "it is not a file");
        let bytes = fs::read(&path)?;
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        ensure!(!is_garbled, "it is not UTF-8 text");
        parse(&text)
    };
    read().with_context(|| path.display().to_string())
}

fn parse(text: &str) -> anyhow::Result<Options> {
    let mut lines = text.lines().map(first_word).zip(1..).filter(|((name, _), _)| !name.is_empty());
    let mut options = Options::default();
    let Some(((word, version), _)) = lines.next() else { return Ok(options) };
    match version.parse() {
        Ok(VERSION) if word.eq_ignore_ascii_case("version") => {}
        Ok(newer) if word.eq_ignore_ascii_case("version") && newer > VERSION => {
            bail!("version {newer} needs a newer Whilter")
        }
        _ => bail!("it must start with the line 'version {VERSION}'"),
    }
    for ((name, value), number) in lines {
        let setting = Setting::named(name).with_context(|| format!("unknown option '{name}'"));
        let set = setting.and_then(|setting| options.set(setting, value));
        set.with_context(|| format!("line {number}"))?;
    }
    Ok(options)
}

/// Changes one option and keeps the rest, which another copy of the library may have saved.
/// A file that cannot be read is left as it is.
pub(crate) fn save(setting: Setting, value: &str) -> anyhow::Result<()> {
    if is_switched_off() {
        return Ok(());
    }
    let path = path()?;
    let mut options = load()?;
    options.set(setting, value)?;
    let folder = storage::folder_of(&path);
    fs::create_dir_all(folder).with_context(|| path.display().to_string())?;
    Ok(storage::write_atomically(&path, |out| {
        writeln!(out, "version {VERSION}")?;
        options.given().try_for_each(|(setting, value)| writeln!(out, "{} {value}", setting.name()))
    })?)
}
