//! One question from the page, and its answers: lines of JSON, sent as they are found.
//!
//! A line is `{"answer": …}`, `{"refusal": "…"}` if the work fails after it has begun, or empty.

use std::{convert::Infallible, marker::PhantomData, sync::Arc, task::Poll};

use axum::{
    body::{Body, Bytes, HttpBody, to_bytes},
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use futures_util::stream;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    sync::mpsc::{UnboundedSender, unbounded_channel},
    task,
};

use super::{Shared, engines::Role, refusal::Refusal};
use whilter_engine::Engine;
use whilter_sys::job::Cancel;

/// What answers a question. It runs on a thread of its own.
pub(super) type Handler<Q, A> = fn(&Call<A>, Q) -> Result<A, Refusal>;

/// The body of a request.
pub(super) trait Question: Sized + 'static {
    const MOST_MEBIBYTES: usize;

    fn read(body: Bytes) -> Result<Self, Refusal>;
}

impl<Json: DeserializeOwned + 'static> Question for Json {
    const MOST_MEBIBYTES: usize = 64;

    fn read(body: Bytes) -> Result<Self, Refusal> {
        serde_json::from_slice(&body)
            .map_err(|error| Refusal::bad(format!("the body is not the JSON expected: {error}")))
    }
}

/// A file as it lies on the user's disk.
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "Blob"))]
pub(super) struct Upload(pub(super) Bytes);

impl Question for Upload {
    const MOST_MEBIBYTES: usize = 256;

    fn read(body: Bytes) -> Result<Self, Refusal> {
        Ok(Self(body))
    }
}

/// One request, which is answered with `A`.
#[derive(Clone)]
pub(super) struct Call<A> {
    pub(super) shared: Arc<Shared>,
    /// Cancelled when nobody is listening any more.
    pub(super) cancel: Cancel,
    lines: UnboundedSender<Result<String, Refusal>>,
    answers: PhantomData<fn(A)>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Line<A> {
    Answer(A),
    Refusal(String),
}

impl<A: Serialize> Line<A> {
    fn text(&self) -> String {
        serde_json::to_string(self).expect("an answer has only strings as keys") + "\n"
    }
}

impl<A: Serialize> Call<A> {
    /// Sends an answer that a better one will follow.
    pub(super) fn tell(&self, answer: A) {
        self.send(Ok(Line::Answer(answer).text()));
    }

    /// Lends an engine to `work`. The page hears at once that it is no longer waiting for one.
    pub(super) fn search<T>(
        &self,
        role: Role,
        work: impl FnOnce(&mut Engine) -> T,
    ) -> Result<T, Refusal> {
        self.shared.engines.lend(role, |engine| {
            self.send(Ok("\n".to_owned()));
            engine.obey(&self.cancel);
            work(engine)
        })
    }

    fn send(&self, line: Result<String, Refusal>) {
        // If the page has gone, `cancel` says so.
        let _ = self.lines.send(line);
    }
}

/// A closed connection drops its response, and that is how a closed tab stops its work.
struct Listener(Cancel);

impl Drop for Listener {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Runs `handler`. A refusal before its first line sets the status.
pub(super) async fn answer<Q: Question, A: Serialize + 'static>(
    handler: Handler<Q, A>,
    shared: Arc<Shared>,
    body: Body,
) -> Result<Response, Refusal> {
    let body = read_body(body, Q::MOST_MEBIBYTES).await?;
    let (sender, mut lines) = unbounded_channel();
    let listener = Listener(Cancel::default());
    let call = Call { shared, cancel: listener.0.clone(), lines: sender, answers: PhantomData };
    task::spawn_blocking(move || {
        let last = Q::read(body).and_then(|question| handler(&call, question));
        call.send(last.map(|answer| Line::Answer(answer).text()));
    });
    let first = lines.recv().await.ok_or_else(|| Refusal::internal("the answer was lost"))??;
    let mut first = Some(Ok(first));
    let all = stream::poll_fn(move |context| {
        let _listening = &listener;
        let next =
            if first.is_some() { Poll::Ready(first.take()) } else { lines.poll_recv(context) };
        let in_band = |refusal: Refusal| Line::<()>::Refusal(refusal.to_string()).text();
        next.map(|line| line.map(|line| Ok::<_, Infallible>(line.unwrap_or_else(in_band))))
    });
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(all)).into_response())
}

async fn read_body(body: Body, mebibytes: usize) -> Result<Bytes, Refusal> {
    let limit = mebibytes << 20;
    if body.size_hint().lower() > limit as u64 {
        let cause = format!("the request is larger than the limit of {mebibytes} MiB");
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause));
    }
    to_bytes(body, limit).await.map_err(Refusal::bad)
}
