//! Connections, requests and responses.

use std::{
    convert::Infallible,
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use http_body_util::{BodyExt, Either, Full, LengthLimitError, Limited};
use hyper::{
    Method, Request, StatusCode,
    body::{Body, Bytes, Frame, Incoming},
    header::{self, HeaderValue},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{net::TcpListener, sync::mpsc, task, time};

use super::{
    Engines,
    api::{self, Call, Handler},
    assets, guard,
    refusal::Refusal,
};
use crate::{engine::Control, notation::excerpt};

const BODY_MEBIBYTES: usize = 8;
/// How long a request's body may take to arrive.
const PATIENCE: Duration = Duration::from_secs(30);
/// The page runs only its own files, talks only to this server, and cannot be framed.
const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

type Response = hyper::Response<Either<Full<Bytes>, Answers>>;

pub(super) async fn serve(port: std::net::TcpListener, engines: Arc<Engines>) -> io::Result<()> {
    port.set_nonblocking(true)?;
    let listener = TcpListener::from_std(port)?;
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // Such as a lack of file descriptors, which passes as connections close.
            time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        // Without this, a short line of analysis may be held back for 40 ms.
        let _ = stream.set_nodelay(true);
        let engines = Arc::clone(&engines);
        let service = service_fn(move |request| {
            let response = route(request, Arc::clone(&engines));
            async { Ok::<_, Infallible>(response.await.unwrap_or_else(refuse)) }
        });
        let mut http = http1::Builder::new();
        task::spawn(http.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service));
    }
}

async fn route(request: Request<Incoming>, engines: Arc<Engines>) -> Result<Response, Refusal> {
    guard::admit(request.headers())?;
    let (method, path) = (request.method(), request.uri().path());
    let (allowed, cause) = match (assets::find(path), api::find(path)) {
        (Some((media_type, text)), _) if matches!(*method, Method::GET | Method::HEAD) => {
            return Ok(respond(media_type, Either::Left(text.into())));
        }
        (_, Some(handler)) if method == Method::POST => {
            return answer(handler, read_body(request.into_body()).await?, engines).await;
        }
        (Some(_), _) => ("GET, HEAD", format!("{path} takes only GET")),
        (_, Some(_)) => ("POST", format!("{path} takes only POST")),
        (None, None) => {
            let cause = format!("there is nothing at {}", excerpt(path));
            return Err(Refusal::new(StatusCode::NOT_FOUND, cause));
        }
    };
    let mut response = refuse(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, cause));
    response.headers_mut().insert(header::ALLOW, HeaderValue::from_static(allowed));
    Ok(response)
}

async fn read_body(mut body: Incoming) -> Result<Bytes, Refusal> {
    let limit = BODY_MEBIBYTES << 20;
    if body.size_hint().lower() <= limit as u64 {
        match time::timeout(PATIENCE, Limited::new(&mut body, limit).collect()).await {
            Ok(Ok(whole)) => return Ok(whole.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => {}
            Ok(Err(error)) => return Err(Refusal::bad(error)),
            Err(_) => return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body never came")),
        }
    }
    // A browser that is cut off while it sends reports a broken network, not the refusal.
    let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
    task::spawn(time::timeout(PATIENCE, discard));
    let cause = format!("the request is larger than the limit of {BODY_MEBIBYTES} MiB");
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause))
}

/// Runs `handler` on a thread of its own. Its first answer, or its refusal, sets the status.
async fn answer(handler: Handler, body: Bytes, engines: Arc<Engines>) -> Result<Response, Refusal> {
    let (sender, rest) = mpsc::unbounded_channel();
    let call = Call { body, engines, control: Control::new(), answers: sender };
    let mut answers = Answers { first: None, rest, control: call.control.clone() };
    let work = task::spawn_blocking(move || handler(&call));
    answers.first = answers.rest.recv().await;
    if answers.first.is_none() {
        work.await.map_err(Refusal::internal)??;
    }
    Ok(respond("application/x-ndjson", Either::Right(answers)))
}

/// Lines of JSON, sent as they are found.
struct Answers {
    first: Option<Bytes>,
    rest: mpsc::UnboundedReceiver<Bytes>,
    control: Control,
}

impl Body for Answers {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let next = match self.first.take() {
            None => self.rest.poll_recv(context),
            first => Poll::Ready(first),
        };
        next.map(|line| line.map(Frame::data).map(Ok))
    }
}

impl Drop for Answers {
    /// A closed connection drops its response, and that is how a closed tab stops its search.
    fn drop(&mut self) {
        self.control.stop();
    }
}

fn respond(media_type: &'static str, body: Either<Full<Bytes>, Answers>) -> Response {
    let mut response = Response::new(body);
    for (name, value) in [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refuse(Refusal { status, cause }: Refusal) -> Response {
    let mut response = respond("text/plain; charset=utf-8", Either::Left((cause + "\n").into()));
    *response.status_mut() = status;
    response
}
