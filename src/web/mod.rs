//! The board in a browser: a server for one person on one machine. Its page is in `web/`.
//!
//! `guard` decides which requests are heard, and `assets` holds the page's files. `call` carries a
//! question to [`Board`], which answers it.

mod assets;
mod call;
mod guard;

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use axum::{body::Bytes, http::StatusCode, middleware, routing::post, serve::ListenerExt};
use whilter_engine::SEARCH_STACK_BYTES;
use whilter_study::board::Board;

/// More requests than these wait their turn.
const MOST_AT_ONCE: usize = 32;

/// A port of the loopback address, taken and ready to be served.
pub(crate) struct Server(TcpListener);

/// A status, and its cause in words for the person at the page.
type Rejection = (StatusCode, String);

impl Server {
    /// Port 0 takes any free one.
    pub(crate) fn bind(port: u16) -> io::Result<Self> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self)
    }

    pub(crate) fn url(&self) -> io::Result<String> {
        Ok(format!("http://{}/", self.0.local_addr()?))
    }

    /// Serves until the process ends. `named` is the file that the board offers, if it does.
    pub(crate) fn run(self, board: Board, named: Bytes) -> io::Result<()> {
        let router = assets::router(named)
            .route("/api/{name}", post(call::answer))
            .layer(middleware::from_fn(guard::watch))
            .with_state(Arc::new(board));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(SEARCH_STACK_BYTES)
            .max_blocking_threads(MOST_AT_ONCE)
            .build()?;
        self.0.set_nonblocking(true)?;
        runtime.block_on(async {
            // Without this, a short line of analysis may be held back for 40 ms.
            let listener = tokio::net::TcpListener::from_std(self.0)?
                .tap_io(|stream| drop(stream.set_nodelay(true)));
            axum::serve(listener, router).await
        })
    }
}
