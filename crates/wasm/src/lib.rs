//! Whilter as a WebAssembly module. `web/engine` has the JavaScript around it.
//!
//! `exports` takes a question by name, and sends lines of JSON back, as the board's server does.
//! The board answers the static site's questions, and `rules` and `searches` the npm package's.

#![cfg(any(target_family = "wasm", test))]
#![cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only the types are tested"))]

#[cfg(target_family = "wasm")]
mod exports;
mod rules;
mod searches;

use serde::{Serialize, de::DeserializeOwned};
use whilter_engine::{Control, Engine};
use whilter_study::board::{Answer, Refusal};

/// What the package's questions are answered with.
struct Context<'a> {
    /// `configure` makes it.
    engine: &'a mut Option<Engine>,
    control: &'a Control,
    /// Hears every line but the last.
    listener: fn(String),
}

macro_rules! questions {
    ($($name:literal => $handler:path,)*) => {
        fn answer(context: Context, name: &str, body: &[u8]) -> Answer<String> {
            match name {
                "readPdn" => rules::read_pdn(body).map(line),
                $($name => $handler(context, read(body)?).map(line),)*
                _ => Err(Refusal::bad(format!("there is no question '{name}'"))),
            }
        }

        #[test]
        fn the_packages_types_are_those_of_the_module() {
            let mut types = whilter_study::typescript::Declarations::default();
            types.upload::<Vec<rules::Reading>>("readPdn");
            $(types.question($name, $handler);)*
            types.compare(concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/engine/types.d.ts"));
        }
    };
}

questions! {
    "describe" => rules::describe,
    "writePdn" => rules::write_pdn,
    "diagram" => rules::diagram,
    "configure" => searches::configure,
    "newGame" => searches::new_game,
    "analyse" => searches::analyse,
    "play" => searches::play,
    "review" => searches::review,
}

/// A fault is told without its place in the JSON, which the package's user never sees.
fn read<Q: DeserializeOwned>(body: &[u8]) -> Answer<Q> {
    Ok(serde_json::from_value(serde_json::from_slice(body)?)?)
}

fn line(answer: impl Serialize) -> String {
    serde_json::json!({ "answer": answer }).to_string()
}
