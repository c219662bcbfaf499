//! The command line: one file a subcommand, and the only place that touches stdin and stdout.

mod analyse;
mod batch;
mod bench;
mod book;
mod check;
mod completions;
mod console;
mod convert;
mod flags;
mod games;
mod gui;
mod man;
mod matches;
mod perft;
mod play;
mod probe;
mod progress;
mod puzzles;
mod review;
mod serve;
mod solve;
mod table;
mod tb;
mod train;

use std::{
    env,
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, Parser, Subcommand};

/// An Oware engine
///
/// With no command, it speaks UCI (as the Aualé GUI does) or UGI on stdin and stdout. Type help
/// there for the protocol's commands.
#[derive(Parser)]
#[command(name = "bonduc", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    engine: serve::Arguments,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    Gui(gui::Arguments),
    Play(play::Arguments),
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
    Review(review::Arguments),
    Puzzles(puzzles::Arguments),
    Convert(convert::Arguments),
    Probe(probe::Arguments),
    Solve(solve::Arguments),
    Check(check::Arguments),
    Tb(tb::Arguments),
    Match(Box<matches::Arguments>),
    Tally(matches::TallyArguments),
    #[cfg(target_os = "linux")]
    #[command(name = crate::arena::keeper::SUBCOMMAND, hide = true)]
    Keep(matches::keep::Arguments),
    Book(Nested<book::Command>),
    Train(Nested<train::Command>),
    Perft(perft::Arguments),
    Bench(bench::Arguments),
    Completions(completions::Arguments),
    Man(man::Arguments),
}

#[derive(clap::Args)]
struct Nested<C: Subcommand> {
    #[command(subcommand)]
    command: C,
}

/// Only the command that is named is set up, since all would take a fifth of a quick one's time.
/// Help and errors speak of the others too, so they come from a second try with all.
fn parse(words: &[OsString]) -> Arguments {
    Arguments::try_parse_from(words).unwrap_or_else(|error| {
        let mut whole = Arguments::command();
        whole.build();
        whole.try_get_matches_from(words).err().unwrap_or(error).exit()
    })
}

/// Runs the program with the process's arguments.
pub fn main() -> ExitCode {
    exit_code(run(parse(&Vec::from_iter(env::args_os())))).into()
}

/// Runs the program in another's process, such as Python's, and gives the exit code. `launcher` has
/// the words that would start it again.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn main_as_guest(launcher: Vec<OsString>, arguments: Vec<OsString>) -> u8 {
    #[cfg(target_os = "linux")]
    crate::arena::keeper::LAUNCHER.get_or_init(|| launcher);
    let code = exit_code(run(parse(&[vec!["bonduc".into()], arguments].concat())));
    // Only a Rust program does this as it ends.
    let _ = io::stdout().flush();
    code
}

fn exit_code(result: anyhow::Result<()>) -> u8 {
    match result {
        Ok(()) => 0,
        Err(error) if is_closed_output(&error) => 0,
        Err(error) => {
            // With stderr closed too, the exit code is all that can be said.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            1
        }
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    let Some(command) = arguments.command else { return serve::run(arguments.engine) };
    match command {
        Command::Gui(arguments) => gui::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::Analyse(arguments) => analyse::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Puzzles(arguments) => puzzles::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Book(Nested { command }) => book::run(&command),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Probe(arguments) => probe::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Tb(arguments) => tb::run(&arguments),
        Command::Match(arguments) => matches::run(&arguments),
        Command::Tally(arguments) => matches::tally(&arguments),
        #[cfg(target_os = "linux")]
        Command::Keep(arguments) => matches::keep::run(&arguments),
        Command::Train(Nested { command }) => train::run(&command),
        Command::Perft(arguments) => perft::run(&arguments),
        Command::Completions(arguments) => completions::run(&arguments, Arguments::command()),
        Command::Man(arguments) => man::run(&arguments, Arguments::command()),
    }
}

/// A reader that has had enough, such as `head`, is no failure.
fn is_closed_output(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
