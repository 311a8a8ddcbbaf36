//! The text commands of `enginecommand`.

use std::thread;

use whilter::{engine, tablebase::Tablebases};

use crate::{options::Setting, session::Session};

const NAME: &str = concat!("Whilter ", env!("CARGO_PKG_VERSION"));
const ABOUT: &str = "An English checkers engine: a parallel search with a neural network, an \
                     opening book and endgame tables.\n\nFree software, under MIT or Apache-2.0.";
/// CheckerBoard looks for it in its `engines` folder.
const HELP_FILE: &str = "whilter.html";
const ENGLISH_CHECKERS: &str = "21";
const PROTOCOL_VERSION: &str = "2";

/// The reply, or `None` to a command that Whilter does not have.
pub(crate) fn answer(session: &Session, command: &str) -> anyhow::Result<Option<String>> {
    let (verb, rest) = first_word(command);
    let (subject, value) = first_word(rest);
    let [verb, subject] = [verb, subject].map(str::to_ascii_lowercase);
    Ok(Some(match (verb.as_str(), subject.as_str(), Setting::named(&subject)) {
        ("name", ..) => NAME.into(),
        ("about", ..) => format!("{NAME}\n\n{ABOUT}"),
        ("help", ..) => HELP_FILE.into(),
        ("clearhash", ..) => {
            session.clear_hash()?;
            "hash table cleared".into()
        }
        ("get", "gametype", _) => ENGLISH_CHECKERS.into(),
        ("get", "protocolversion", _) => PROTOCOL_VERSION.into(),
        ("get", "cpus", _) => thread::available_parallelism()?.to_string(),
        ("get", _, Some(setting)) => shown(session.options().get(setting), setting),
        ("set", _, Some(setting)) => session.set(setting, value)?,
        ("set", "gamehist", _) => {
            session.with_history(|history| history.tell(value))?;
            "gamehist set".into()
        }
        ("set", "check_wld_dir", _) => describe_tables(session, value)?,
        _ => return Ok(None),
    }))
}

/// The first word of `text`, and the rest without the spaces around it.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The default folder of tables is shown by its name, so that the user knows where they belong.
fn shown(value: String, setting: Setting) -> String {
    let is_default_folder = setting == Setting::TableFolder && value.is_empty();
    let folder = is_default_folder.then(Tablebases::default_dir).flatten();
    folder.map_or(value, |folder| folder.display().to_string())
}

/// The answer to the button that checks a folder of tables.
fn describe_tables(session: &Session, folders: &str) -> anyhow::Result<String> {
    let mut options = session.options();
    options.set(Setting::TableFolder, folders)?;
    // With no pieces wanted, another program's databases are identified and not opened again.
    let tables =
        engine::Options { tablebase_pieces: 0, ..options.for_engine()? }.open_tablebases()?;
    let found = tables.max_pieces();
    let built_in = Tablebases::embedded().max_pieces();
    let own = format!("Whilter's tables for up to {found} pieces");
    let foreign = tables
        .foreign_set()
        .map(|(maker, pieces)| format!("{maker:?}'s databases for up to {pieces} pieces"));
    Ok(match (tables.take_errors().first(), foreign) {
        (Some(gap), _) if found > built_in => {
            format!("The tables for up to {found} pieces are not complete: {gap}")
        }
        (Some(fault), _) => fault.to_string(),
        (None, Some(foreign)) if found > built_in => format!("Found {own}, and {foreign}."),
        (None, Some(foreign)) => format!("Found {foreign}."),
        (None, None) if found > built_in => format!("Found {own}."),
        (None, None) => format!(
            "Found none of Whilter's tables. Those for up to {built_in} pieces are built in, \
             and 'whilter tb build' makes larger ones."
        ),
    })
}
