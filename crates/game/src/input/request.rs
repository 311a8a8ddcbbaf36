//! One line of JSON: a position, with an id and limits of its own.

use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use super::{Entry, Error, phrase};
use crate::notation::excerpt;

/// What a line of JSON asks for beside its position, in place of a command's own flags.
///
/// ```
/// use whilter_game::input::{Reader, Unit};
///
/// let line = r#"{"id": "q1", "moves": ["11-15"], "nodes": 50000}"#;
/// let entry = Reader::new(line.as_bytes(), Unit::Position).next().expect("one line")?;
/// assert_eq!(entry.request.and_then(|request| request.nodes), Some(50000));
/// assert_eq!(entry.place.id.as_deref(), Some(&"q1".into()));
/// # Ok::<(), whilter_game::input::Failure>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The plies to search.
    pub depth: Option<u32>,
    /// The nodes to search.
    pub nodes: Option<u64>,
    /// As it is written: milliseconds, or a time with its unit.
    pub movetime: Option<String>,
    /// The lines to give.
    pub multipv: Option<usize>,
    /// The moves to choose among, as they are written.
    pub searchmoves: Option<Vec<String>>,
}

/// The keys that mean something. Each takes any value, so that a wrong one is refused by its name,
/// and with the request's id.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Keys {
    id: Value,
    fen: Value,
    moves: Value,
    depth: Value,
    nodes: Value,
    movetime: Value,
    multipv: Value,
    searchmoves: Value,
    // These are in Whilter's own output.
    start: Value,
    r#final: Value,
    setups: Option<IgnoredAny>,
    lines: Value,
    note: Value,
    expected: Value,
}

/// The id of the request on `line`, if it has one, and its position.
pub(super) fn read(line: &str) -> (Option<Box<Value>>, Result<Entry, Error>) {
    let parsed = serde_json::from_str::<Keys>(line).map_err(|error| {
        // The place in the input is told beside the error, and serde's own would count from here.
        error.to_string().replace(" at line 1 column ", " at column ")
    });
    match parsed {
        _ if !line.starts_with('{') => {
            (None, Err(Error::Json(format!("'{}' is no object", excerpt(line)))))
        }
        Ok(mut keys) => (Some(Box::new(keys.id.take())).filter(|id| !id.is_null()), keys.entry()),
        Err(cause) => (None, Err(Error::Json(cause))),
    }
}

impl Keys {
    fn entry(mut self) -> Result<Entry, Error> {
        if self.setups.is_some() {
            (self.fen, self.moves) = (self.r#final.take(), Value::Null);
        }
        let fen = if self.fen.is_null() { &self.start } else { &self.fen };
        let fen = value(fen, "fen", "a position in quotes", Value::as_str)?;
        // The probes' answers list what could be played, as objects.
        let is_answer = fen.is_some() && self.moves[0].is_object();
        let moves = if is_answer { None } else { value(&self.moves, "moves", MOVES, words)? };
        if fen.is_none() && moves.is_none() {
            return Err(Error::Json("it needs the key fen or moves".to_owned()));
        }
        let mut entry = phrase::parse(fen.unwrap_or("startpos"))?;
        if let Some(moves) = moves.filter(|moves| !moves.is_empty()) {
            entry = phrase::with_moves("", &entry.record.game(), &moves.join(" "))?;
        }
        entry.note = self.note.as_str().map_or(entry.note, str::to_owned);
        entry.claims =
            self.expected.as_str().or(self.note.as_str()).map_or(entry.claims, str::to_owned);
        // An answer's depth and nodes say how far it got, and ask for nothing.
        entry.request = (!self.lines.is_array()).then(|| self.request()).transpose()?.map(Box::new);
        Ok(entry)
    }

    fn request(&self) -> Result<Request, Error> {
        let time = |it: &Value| {
            it.as_str().map(str::to_owned).or(count::<u64>(it).map(|ms| ms.to_string()))
        };
        Ok(Request {
            depth: value(&self.depth, "depth", COUNT, count)?,
            nodes: value(&self.nodes, "nodes", COUNT, count)?,
            movetime: value(
                &self.movetime,
                "movetime",
                "milliseconds, or a time such as \"2s\"",
                time,
            )?,
            multipv: value(&self.multipv, "multipv", COUNT, count)?,
            searchmoves: value(&self.searchmoves, "searchmoves", MOVES, words)?,
        })
    }
}

const COUNT: &str = "a whole number";
const MOVES: &str = "a list such as [\"11-15\"]";

/// What `read` makes of the value of a key, unless that is missing or null.
fn value<'a, T>(
    given: &'a Value,
    key: &str,
    wanted: &str,
    read: impl Fn(&'a Value) -> Option<T>,
) -> Result<Option<T>, Error> {
    let refusal =
        || Error::Json(format!("{key} must be {wanted}, not {}", excerpt(&given.to_string())));
    (!given.is_null()).then(|| read(given).ok_or_else(refusal)).transpose()
}

/// Many languages write a million as `1e6` or `1000000.0`.
fn count<T: TryFrom<u64>>(given: &Value) -> Option<T> {
    let whole = given.as_f64().filter(|it| *it >= 0.0 && it.fract() == 0.0).map(|it| it as u64);
    given.as_u64().or(whole)?.try_into().ok()
}

fn words(given: &Value) -> Option<Vec<String>> {
    match given {
        Value::String(text) => Some(text.split_whitespace().map(str::to_owned).collect()),
        _ => given.as_array()?.iter().map(|word| word.as_str().map(str::to_owned)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_list_of_lines_marks_an_answer_and_a_time_may_be_a_whole_float() {
        let request = |keys| read(&format!(r#"{{"moves": "11-15", {keys}}}"#)).1.unwrap().request;
        assert_eq!(request(r#""depth": 2, "lines": 3"#).unwrap().depth, Some(2));
        assert_eq!(request(r#""depth": 2, "lines": []"#), None);
        assert_eq!(request(r#""movetime": 20.0"#).unwrap().movetime.unwrap(), "20");
    }
}
