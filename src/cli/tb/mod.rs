//! `bonduc tb`

mod build;
mod flags;
mod layers;
mod stats;
mod upgrade;
mod verify;

pub(super) use flags::TableFlags;

/// Build, check, count and upgrade endgame tables
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Arguments),
    Verify(verify::Arguments),
    Stats(stats::Arguments),
    Upgrade(upgrade::Arguments),
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Command::Build(arguments) => build::run(arguments),
        Command::Verify(arguments) => verify::run(arguments),
        Command::Stats(arguments) => stats::run(arguments),
        Command::Upgrade(arguments) => upgrade::run(arguments),
    }
}
