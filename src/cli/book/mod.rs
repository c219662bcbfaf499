//! `bonduc book`

mod flag;
mod grow;
mod merge;
mod openings;
mod prove;
mod show;

/// Grow, join, prove and browse opening books
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Grow(grow::Arguments),
    Merge(merge::Arguments),
    Prove(prove::Arguments),
    Show(show::Arguments),
    Openings(openings::Arguments),
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Command::Grow(arguments) => grow::run(arguments),
        Command::Merge(arguments) => merge::run(arguments),
        Command::Prove(arguments) => prove::run(arguments),
        Command::Show(arguments) => show::run(arguments),
        Command::Openings(arguments) => openings::run(arguments),
    }
}
