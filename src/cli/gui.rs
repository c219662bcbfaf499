//! `bonduc gui`

use std::{
    io::{self, Write},
    net::{Ipv4Addr, TcpListener},
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::{
    flags::{NumberingFlag, TableFlags, ThreadsFlag},
    games::Input,
    progress::note,
};
use crate::{
    engine::Setting,
    game::Rules,
    gui::{Lanes, serve},
    notation::ReadOptions,
};

/// A browser keeps a page's storage by its port, so this must never change.
pub(super) const DEFAULT_PORT: u16 = 4825;

/// Open the board in your browser, to play, analyse, review and train
///
/// The first line on stdout is the board's address. Only this machine can reach it.
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc gui game.ogn")]
pub(super) struct Arguments {
    /// A file of games in any notation, - for stdin, or the moves themselves
    game: Option<PathBuf>,
    /// The port, or 0 for any free one. The browser keeps your games apart for each port
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Don't start the browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    numbering: NumberingFlag,
    #[command(flatten)]
    tables: TableFlags,
    #[command(flatten)]
    threads: ThreadsFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let Arguments { game, port, no_open, numbering, tables, threads } = arguments;
    let options = numbering.options(tables.rules.rules);
    let given = game.as_deref().map(|game| as_ogn(game, options)).transpose()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).with_context(|| {
        format!(
            "can't listen on port {port}. If the board is running already, it is at \
             http://127.0.0.1:{port}/; if not, choose another port with --port"
        )
    })?;
    let mut engine = tables.engine(&tables.open().0)?;
    engine.apply(Setting::Threads(threads.count_or(None)))?;
    for rules in Rules::ALL {
        // Now, since each of the server's engines would open them for itself.
        engine.tables(rules);
    }
    let lanes = Lanes::new(engine)?;

    let screen = if given.is_some() { "#/analyse?given" } else { "" };
    let address = format!("http://{}/{screen}", listener.local_addr()?);
    writeln!(io::stdout(), "{address}")?;
    note("The board is at that address. Ctrl-C stops it.");
    if !no_open && let Err(error) = open::that_detached(&address) {
        note(format_args!("note: no browser could be started, so open it yourself: {error}"));
    }
    Ok(serve(listener, lanes, given)?)
}

/// The games that can be read. The others are named on stderr.
fn as_ogn(source: &Path, options: ReadOptions) -> anyhow::Result<String> {
    let input = Input::new(source, options);
    let mut games = input.games(None)?;
    let texts: Vec<_> = games.by_ref().map(|(_, game)| game.record.to_ogn()).collect();
    match games.finish() {
        Err(error) if texts.is_empty() => return Err(error),
        Err(error) => note(format_args!("error: {error:#}")),
        Ok(()) => {}
    }
    Ok(texts.join("\n"))
}
