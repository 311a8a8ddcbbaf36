//! The board in a browser: a server for one person on one machine, and the page that it serves.
//!
//! The server keeps no games. The page sends its game with each question, which is why a game
//! outlives the server and why tabs cannot disturb each other. The page knows no rules.
//!
//! `http` carries requests, `guard` decides which are heard, `assets` holds the files in `page/`,
//! and `api` answers the page's questions with the help of `engines`.

mod api;
mod assets;
mod engines;
mod guard;
mod http;
mod refusal;

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
};

pub(crate) use engines::Engines;

use crate::engine::SEARCH_STACK_BYTES;

/// More requests than these wait their turn.
const MOST_AT_ONCE: usize = 32;

/// A port of the loopback address, taken and ready to be served.
pub(crate) struct Server(TcpListener);

impl Server {
    /// Port 0 takes any free one.
    pub(crate) fn bind(port: u16) -> io::Result<Self> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Self)
    }

    pub(crate) fn url(&self) -> io::Result<String> {
        Ok(format!("http://{}/", self.0.local_addr()?))
    }

    /// Serves until the process ends.
    pub(crate) fn run(self, engines: Engines) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(SEARCH_STACK_BYTES)
            .max_blocking_threads(MOST_AT_ONCE)
            .build()?;
        runtime.block_on(http::serve(self.0, Arc::new(engines)))
    }
}
