//! `bonduc` with no subcommand: the engine protocol on stdin and stdout.

use std::io::{self, BufReader, IsTerminal, Write};

use anyhow::Context;

use super::flags::RulesFlag;
use crate::{
    engine::{Engine, Setting},
    protocol::{error_line, serve},
};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Set an engine option, such as Threads=4 or Hash=256; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_setting)]
    settings: Vec<Setting>,
    #[command(flatten)]
    rules: RulesFlag,
}

fn parse_setting(text: &str) -> anyhow::Result<Setting> {
    let (name, value) = text.split_once('=').context("expected NAME=VALUE")?;
    Ok(Setting::parse(name.trim(), value.trim())?)
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let mut engine = Engine::new()?;
    engine.apply(Setting::Rules(arguments.rules.rules))?;
    let mut complaints = Vec::new();
    for setting in arguments.settings {
        match setting {
            // They are opened at `isready`, so that the greeting doesn't wait for them.
            Setting::TablePath(path) => engine.set_table_path(path),
            // A GUI hides a failure to start, and the engine can do without these files.
            Setting::BookFile(_) | Setting::EvalFile(_) => {
                complaints.extend(engine.apply(setting).err());
            }
            _ => engine.apply(setting)?,
        }
    }
    for complaint in complaints {
        writeln!(io::stdout(), "{}", error_line(&complaint))?;
    }
    if io::stdin().is_terminal() {
        writeln!(io::stderr(), "Bonduc {}. Type help for commands.", env!("CARGO_PKG_VERSION"))?;
    }
    Ok(serve(engine, BufReader::new(io::stdin()), io::stdout())?)
}
