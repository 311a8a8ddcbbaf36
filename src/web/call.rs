//! Carries a question to the board, and its lines of JSON back as they are found.

use std::{convert::Infallible, sync::Arc, task::Poll, time::Duration};

use axum::{
    body::{Body, HttpBody, to_bytes},
    extract::{Path, State},
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use futures_util::stream;
use tokio::{
    sync::{Semaphore, SemaphorePermit, mpsc::unbounded_channel},
    task,
    time::timeout,
};
use whilter_study::board::{Board, Call, MOST_FILE_MEBIBYTES, Refusal, RefusalKind, SEARCHES};
use whilter_sys::job::Cancel;

use super::Rejection;

const MOST_JSON_MEBIBYTES: usize = 64;
/// A browser opens six connections to a server, and two should stay free for quick questions.
const MOST_SEARCHES: u32 = 4;
/// A page stops one search just as it asks for the next, and that engine's table is worth a wait.
const HANDOVER: Duration = Duration::from_millis(20);
/// How long a request waits when every engine is busy.
const QUEUE: Duration = Duration::from_secs(1);

/// A closed connection drops its response, and that is how a closed tab stops its work.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Answers on a thread of its own. A refusal before the first line sets the status.
pub(super) async fn answer(
    State(board): State<Arc<Board>>,
    Path(name): Path<String>,
    body: Body,
) -> Result<Response, Rejection> {
    let mebibytes = if name == "collect" { MOST_FILE_MEBIBYTES } else { MOST_JSON_MEBIBYTES };
    if body.size_hint().lower() > (mebibytes as u64) << 20 {
        let cause = format!("the request is larger than the limit of {mebibytes} MiB");
        return Err((StatusCode::PAYLOAD_TOO_LARGE, cause));
    }
    let body = to_bytes(body, mebibytes << 20).await.map_err(|error| rejection(error.into()))?;
    let permit = if SEARCHES.contains(&&*name) { Some(permit_to_search().await?) } else { None };

    let (sender, mut lines) = unbounded_channel();
    let (connection, early) = (CancelOnDrop(Cancel::default()), sender.clone());
    // A send fails only if the page has gone, which `cancel` says too.
    let listener = Arc::new(move |line| drop(early.send(Ok(line))));
    let call = Call { board, cancel: connection.0.clone(), listener };
    task::spawn_blocking(move || (sender.send(call.answer(&name, &body)), drop(permit)));

    let lost = || Err(RefusalKind::Failed.because("the answer was lost"));
    let mut first = Some(Ok(lines.recv().await.unwrap_or_else(lost).map_err(rejection)?));
    let all = stream::poll_fn(move |context| {
        let _open = &connection;
        let next =
            if first.is_some() { Poll::Ready(first.take()) } else { lines.poll_recv(context) };
        let text = |line: Result<_, Refusal>| line.unwrap_or_else(|it| it.line()) + "\n";
        next.map(|line| line.map(text).map(Ok::<_, Infallible>))
    });
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(all)).into_response())
}

async fn permit_to_search() -> Result<SemaphorePermit<'static>, Rejection> {
    static PERMITS: Semaphore = Semaphore::const_new(MOST_SEARCHES as usize);
    drop(timeout(HANDOVER, PERMITS.acquire_many(MOST_SEARCHES)).await);
    let permit = timeout(QUEUE, PERMITS.acquire()).await.ok().and_then(Result::ok);
    let cause = format!("{MOST_SEARCHES} searches are running already, which is the limit");
    permit.ok_or((StatusCode::TOO_MANY_REQUESTS, cause))
}

fn rejection(Refusal { cause, kind }: Refusal) -> Rejection {
    let status = match kind {
        RefusalKind::Bad => StatusCode::BAD_REQUEST,
        RefusalKind::Conflict => StatusCode::CONFLICT,
        RefusalKind::Gone => StatusCode::GONE,
        RefusalKind::Failed => StatusCode::INTERNAL_SERVER_ERROR,
    };
    (status, cause)
}
