//! `whilter serve`.

use std::{
    fs,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, anyhow};

use super::{
    common::{print, warn},
    engine_args::{EngineArgs, start_engine},
};
use crate::web::Server;
use whilter_engine::Options;
use whilter_study::board::Board;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A collection of games or problems to open. It is only read
    file: Option<PathBuf>,
    /// A book to show, drill and play from, such as one that `analyse --keep` has grown
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes a free one. The browser keeps its games for each port
    #[arg(long, value_name = "N", default_value_t = 2132)]
    port: u16,
    /// Do not open a browser, which is otherwise done when stdout is a terminal
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(
    Args { file, book, port, no_open, mut engine }: Args,
) -> anyhow::Result<ExitCode> {
    // Unlike the other commands, this one also plays. Its analysis never comes from the book.
    engine.options.insert(0, "OwnBook=true".to_owned());
    let options = engine.options()?;
    let engine = start_engine(&Options { book_file: book.or(options.book_file), ..options })?;
    let mut board = Board::new(engine);
    let named =
        file.map(|path| offer(&mut board, &path).with_context(|| path.display().to_string()));
    let named = named.transpose()?.unwrap_or_default();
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
    server.run(board, named.into()).context("cannot serve the board")?;
    Ok(ExitCode::SUCCESS)
}

fn offer(board: &mut Board, path: &Path) -> anyhow::Result<Vec<u8>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let bytes = fs::read(path)?;
    board.offer(name, &bytes).map_err(|refusal| anyhow!(refusal.cause))?;
    Ok(bytes)
}
