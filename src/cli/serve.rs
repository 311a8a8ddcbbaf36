//! `whilter serve`.

use std::{
    io::{self, IsTerminal},
    process::ExitCode,
};

use anyhow::{Context, anyhow};

use super::{
    common::{print, warn},
    engine_args::EngineArgs,
};
use crate::web::{Engines, Server};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The port on 127.0.0.1; 0 takes a free one. The browser keeps its games for each port
    #[arg(long, value_name = "N", default_value_t = 2132)]
    port: u16,
    /// Do not open a browser, which is otherwise done when stdout is a terminal
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(Args { port, no_open, engine }: Args) -> anyhow::Result<ExitCode> {
    let engines = Engines::new(move || engine.engine())?;
    let server = Server::bind(port).map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => anyhow!(
            "port {port} is in use, perhaps by a board that is already at \
             http://127.0.0.1:{port}/; choose another with --port, where 0 takes a free one"
        ),
        _ => anyhow!("cannot listen on port {port}: {error}"),
    })?;
    let url = server.url()?;
    print(&url)?;
    if io::stdout().is_terminal() {
        warn("The board is at that address until you press Ctrl-C.");
        if !no_open && let Err(error) = open::that_detached(&url) {
            warn(format_args!("warning: cannot open a browser: {error}"));
        }
    }
    server.run(engines).context("cannot serve the board")?;
    Ok(ExitCode::SUCCESS)
}
