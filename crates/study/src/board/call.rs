//! One question, and its answers: lines of JSON, sent as they are found.
//!
//! A line is `{"answer": …}`, `{"refusal": "…", "kind": "…"}`, or empty.

use std::{error::Error, fmt::Display, sync::Arc};

use serde::{Serialize, de::DeserializeOwned};
use whilter_sys::job::Cancel;

use super::Board;

/// One question to a board.
#[derive(Clone)]
pub struct Call {
    /// Who is asked.
    pub board: Arc<Board>,
    /// Cancelled when nobody is listening any more.
    pub cancel: Cancel,
    /// Hears every line but the last. An empty one says that a search has begun.
    pub listener: Arc<dyn Fn(String) + Send + Sync>,
}

impl Call {
    /// Gives `handler` the question that `body` holds, and writes its answer as a line.
    pub fn run<Q: DeserializeOwned, A: Serialize>(
        &self,
        handler: impl FnOnce(&Self, Q) -> Answer<A>,
        body: &[u8],
    ) -> Answer<String> {
        let unfit = |error| Refusal::bad(format!("the body is not the JSON expected: {error}"));
        handler(self, serde_json::from_slice(body).map_err(unfit)?).map(line)
    }

    /// Sends an answer that a better one, of the same type, will follow.
    pub fn tell(&self, answer: impl Serialize) {
        (self.listener)(line(answer));
    }
}

pub(super) fn line(answer: impl Serialize) -> String {
    let json = serde_json::to_string(&answer).expect("an answer has only strings as keys");
    format!("{{\"answer\":{json}}}")
}

/// An answer, or why there is none.
pub type Answer<A> = Result<A, Refusal>;

/// Why a question is not answered. Any error converts to one that blames the question.
#[derive(Debug, Serialize)]
pub struct Refusal {
    /// In words for the person at the page.
    #[serde(rename = "refusal")]
    pub cause: String,
    /// For the page itself.
    pub kind: RefusalKind,
}

/// What a page can do about a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum RefusalKind {
    /// The question is at fault.
    Bad,
    /// It does not fit what has happened, as a move after the end of the game.
    Conflict,
    /// It names a file that must be sent again.
    Gone,
    /// The program or its machine is at fault.
    Failed,
}

impl RefusalKind {
    /// A refusal of this kind.
    pub fn because(self, cause: impl Display) -> Refusal {
        Refusal { cause: cause.to_string(), kind: self }
    }
}

impl Refusal {
    /// The question is at fault.
    pub fn bad(cause: impl Display) -> Self {
        RefusalKind::Bad.because(cause)
    }

    /// As the last line of an answer.
    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a refusal is two strings")
    }
}

impl<E: Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::bad(error)
    }
}
