//! The board in a browser: a server for one person on one machine. Its page is in `web/`.
//!
//! The server keeps no games. The page sends its game with each question, which is why a game
//! outlives the server and why tabs cannot disturb each other. The page knows no rules.
//!
//! `guard` decides which requests are heard, and `assets` holds the page's files. `call` carries a
//! question to `api`, which answers it with the help of `engines` and `shelf`.

mod api;
mod assets;
mod call;
mod engines;
mod guard;
mod refusal;
mod shelf;

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

use axum::{middleware, serve::ListenerExt};
use engines::Engines;
pub(crate) use shelf::NamedFile;
use shelf::Shelf;

use whilter_engine::{Engine, SEARCH_STACK_BYTES};

/// More requests than these wait their turn.
const MOST_AT_ONCE: usize = 32;

/// A port of the loopback address, taken and ready to be served.
pub(crate) struct Server(TcpListener);

/// What all requests share.
struct Shared {
    engines: Engines,
    shelf: Shelf,
    named: Option<NamedFile>,
}

impl Server {
    /// Port 0 takes any free one.
    pub(crate) fn bind(port: u16) -> io::Result<Self> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self)
    }

    pub(crate) fn url(&self) -> io::Result<String> {
        Ok(format!("http://{}/", self.0.local_addr()?))
    }

    /// Serves until the process ends. Every search is made by `engine` or by one like it.
    pub(crate) fn run(self, engine: Engine, mut named: Option<NamedFile>) -> io::Result<()> {
        let shelf = Shelf::holding(named.as_mut());
        let shared = Shared { engines: Engines::new(engine), shelf, named };
        let router = assets::router()
            .merge(api::router())
            .layer(middleware::from_fn(guard::watch))
            .with_state(Arc::new(shared));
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
