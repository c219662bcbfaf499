//! `bonduc train`

mod fit;
mod flags;
mod new;
mod play;
mod recipe;
mod sizes;

/// Make self-play data and train networks on it
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Recipe(recipe::Arguments),
    New(new::Arguments),
    Play(play::Arguments),
    Fit(fit::Arguments),
    Sizes(sizes::Arguments),
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Command::New(arguments) => new::run(arguments),
        Command::Sizes(arguments) => sizes::run(arguments),
        Command::Recipe(arguments) => {
            arguments.common.threads.pool()?.install(|| recipe::run(arguments))
        }
        Command::Play(arguments) => {
            arguments.common.threads.pool()?.install(|| play::run(arguments))
        }
        Command::Fit(arguments) => arguments.common.threads.pool()?.install(|| fit::run(arguments)),
    }
}
