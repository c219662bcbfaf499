//! The hidden subcommand that `bonduc match` runs each engine under.

use std::ffi::OsString;

use crate::{arena::keeper, cli::progress::note};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    program: OsString,
    arguments: Vec<OsString>,
}

pub(in crate::cli) fn run(Arguments { program, arguments }: &Arguments) -> ! {
    let code = keeper::keep(program, arguments, rustix::stdio::stdin()).unwrap_or_else(|error| {
        note(error);
        keeper::NOT_STARTED
    });
    std::process::exit(code)
}
