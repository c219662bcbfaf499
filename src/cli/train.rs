//! `bonduc train`: self-play data, and networks trained on it.

use std::{
    cell::RefCell,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;

use super::{
    flags::ThreadsFlag,
    progress::{Progress, catch_ctrl_c, catch_ctrl_c_patiently, note},
};
use crate::{
    control::Control,
    endgame::Tables,
    engine::TablePath,
    eval::{BLOCK, Network, Parameters, Shape},
    game::Rules,
    proof::SizeNetwork,
    system::{FileId, Kind, Outputs, open_tables, write_stored},
    training::{Dataset, Fit, Fitted, GameFolder, Recipe, SelfPlay, train_sizes, write_untrained},
};

/// Make self-play data and train networks on it
#[derive(clap::Subcommand)]
pub(super) enum Command {
    Recipe(RecipeFlags),
    New(NewFlags),
    Play(PlayFlags),
    Fit(FitFlags),
    Sizes(SizesFlags),
}

pub(super) fn run(command: &Command) -> anyhow::Result<()> {
    match command {
        Command::New(arguments) => new(arguments),
        Command::Sizes(arguments) => sizes(arguments),
        Command::Recipe(arguments) => {
            arguments.common.threads.pool()?.install(|| recipe(arguments))
        }
        Command::Play(arguments) => arguments.common.threads.pool()?.install(|| play(arguments)),
        Command::Fit(arguments) => arguments.common.threads.pool()?.install(|| fit(arguments)),
    }
}

/// Train a network from nothing, in rounds of play and fit
///
/// The folder keeps each round's games and network, so the same command resumes. Build tables
/// first: the larger they are, the better the network.
#[derive(clap::Args)]
pub(super) struct RecipeFlags {
    /// The folder to work in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A factor on each round's games and samples; 1 takes some two hours of one core, and 5 to 9 GB
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = parse_scale)]
    scale: f64,
    #[command(flatten)]
    width: Width,
    #[command(flatten)]
    common: Common,
}

fn parse_scale(text: &str) -> anyhow::Result<f64> {
    let scale = text.parse().ok().filter(|&scale| scale > 0.0 && scale <= 1000.0);
    scale.context("expected a number above 0, up to 1000")
}

fn recipe(arguments: &RecipeFlags) -> anyhow::Result<()> {
    let &RecipeFlags { ref out, scale, ref width, ref common } = arguments;
    let tables = &common.tables()?;
    note(format_args!(
        "tables to {} seeds; the built-in network was trained with 32 (bonduc tb build)",
        tables.max_seeds()
    ));
    let recipe = Recipe { folder: out, shape: width.width, scale, tables, seed: common.seed };
    let control = catch_ctrl_c_patiently()?;
    let shown = RefCell::new(None);
    let begin = |work| shown.borrow_mut().insert(Progress::new(work)).follow(control.clone());
    let last = recipe.run(begin, |round, losses| {
        drop(shown.take());
        note(format_args!("round {round}: {losses}"));
    })?;
    Ok(writeln!(io::stdout(), "{}", last.display())?)
}

/// Write an untrained network, to train from nothing
#[derive(clap::Args)]
pub(super) struct NewFlags {
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    width: Width,
    /// Fixes the random weights
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn new(arguments: &NewFlags) -> anyhow::Result<()> {
    write_untrained(&arguments.out, arguments.width.width, arguments.seed)
}

/// Play games against itself, and save their boards with labels
///
/// Games that are already there are kept, so the same command resumes, also with more games. Runs
/// with different seeds can share a folder.
#[derive(clap::Args)]
pub(super) struct PlayFlags {
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games to play; each takes 2 to 6 kB, less with larger tables
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 40))]
    games: u64,
    /// Nodes to search for each move
    #[arg(long, value_name = "N", default_value_t = 500)]
    nodes: u64,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    common: Common,
}

fn play(arguments: &PlayFlags) -> anyhow::Result<()> {
    let &PlayFlags { ref out, games, nodes, ref start, ref common } = arguments;
    let (parameters, tables) = (start.parameters()?, common.tables()?);
    let (self_play, control) =
        (SelfPlay::new(&parameters, &tables, nodes, common.seed), catch_ctrl_c_patiently()?);
    let folder = GameFolder::open(&self_play, out)?;
    if folder.unknown_games > 0 {
        note(format_args!(
            "note: keeping {} games of format 1, which don't say with what nodes, network or tables \
             they were played",
            folder.unknown_games
        ));
    }
    let played = folder.fill(games, &Progress::new("self-play").follow(control))?;
    let (new, samples, kept) = (played.games, played.samples, games - played.games);
    Ok(writeln!(io::stdout(), "{new} games played, {samples} samples; {kept} games were there")?)
}

/// Train a network on self-play data, and write it in integers
///
/// Until it ends it keeps FILE.checkpoint, from which the same command resumes.
#[derive(clap::Args)]
pub(super) struct FitFlags {
    /// Data files, or folders of them; all are pooled
    #[arg(value_name = "DATA", required = true)]
    data: Vec<PathBuf>,
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Samples to train on, drawn at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 44))]
    samples: u64,
    /// The learning rate at its peak
    #[arg(long, default_value_t = 0.003, value_parser = parse_rate)]
    rate: f32,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    common: Common,
}

fn parse_rate(text: &str) -> anyhow::Result<f32> {
    let rate = text.parse().ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.context("expected a number from 0 to 1")
}

fn fit(arguments: &FitFlags) -> anyhow::Result<()> {
    let &FitFlags { ref data, ref out, samples, rate, ref start, ref common } = arguments;
    start.outputs()?.claim(out, Kind::stored(Parameters::FORMAT))?;
    let (start, tables) = (&start.parameters()?, &common.tables()?);
    let data = &Dataset::open(data, &Progress::new("checking the data").follow(Control::new()))?;
    note(format_args!("{} samples, tables to {} seeds", data.len(), tables.max_seeds()));

    let progress = Progress::new("training");
    let control = progress.follow(catch_ctrl_c_patiently()?);
    let fit = Fit { start, data, tables, samples, rate, seed: common.seed, out };
    let Fitted { in_floats, in_integers, on_moves } =
        fit.run(&control, |losses| progress.suspend(|| note(losses)))?;
    drop(progress);
    let report =
        format!("in floats: {in_floats}\nin integers: {in_integers}\non the moves: {on_moves}");
    Ok(writeln!(io::stdout(), "{report}")?)
}

/// Train the prover's estimate of a proof's size, on one thread
#[derive(clap::Args)]
pub(super) struct SizesFlags {
    /// The file to write. The program is built with assets/proof-sizes.net
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Boards to learn from
    #[arg(long, value_name = "N", default_value_t = 2_000_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    samples: u64,
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    common: Common,
}

fn sizes(SizesFlags { out, samples, start, common }: &SizesFlags) -> anyhow::Result<()> {
    start.outputs()?.claim(out, Kind::stored(SizeNetwork::FORMAT))?;
    let (network, tables) = (Network::new(&start.parameters()?), common.tables()?);
    let progress = Progress::new("training");
    let control = progress.follow(catch_ctrl_c()?);
    let sizes = train_sizes(&tables, &network, *samples, common.seed, &control)?;
    tables.ensure_sound()?;
    Ok(write_stored(out, SizeNetwork::FORMAT, |file| sizes.write_body(file))?)
}

#[derive(clap::Args)]
struct Width {
    /// Units in the first layer, a multiple of 128
    #[arg(long, value_name = "N", default_value = "512", value_parser = parse_shape)]
    width: Shape,
}

fn parse_shape(width: &str) -> anyhow::Result<Shape> {
    let shape = width.parse().ok().and_then(Shape::new);
    shape.with_context(|| format!("expected a multiple of {BLOCK} up to {}", Shape::MAX_WIDTH))
}

#[derive(clap::Args)]
struct Start {
    /// The network to begin with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl Start {
    /// No output may replace the network that the run begins with.
    fn outputs(&self) -> anyhow::Result<Outputs> {
        Ok(Outputs::beside(self.network.as_deref().and_then(FileId::of)).with_stdout()?)
    }

    fn parameters(&self) -> anyhow::Result<Parameters> {
        Ok(self.network.as_deref().map_or_else(|| Ok(Parameters::built_in()), Parameters::open)?)
    }
}

#[derive(clap::Args)]
struct Common {
    /// The folder of Abapa tables, which give exact labels [default: as for tb]
    #[arg(long, value_name = "D")]
    dir: Option<PathBuf>,
    /// Fixes every random choice
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
}

impl Common {
    /// A bad table ends the run here, since hours of worse labels would go unnoticed.
    fn tables(&self) -> anyhow::Result<Tables> {
        let (tables, errors) = open_tables(&TablePath::of(self.dir.clone()), Rules::Abapa);
        errors.into_iter().next().map_or(Ok(()), Err)?;
        Ok(tables)
    }
}
