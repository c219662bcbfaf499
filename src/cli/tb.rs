//! `bonduc tb`

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow, ensure};
use indicatif::{DecimalBytes, HumanCount, HumanDuration};

use super::{
    flags::{TableFlags, ThreadsFlag},
    progress::{Progress, catch_ctrl_c_patiently, note},
};
use crate::{
    control::Control,
    endgame::{Tables, contents::PLAIN_SEEDS, index::board_count},
    game::{ALL_SEEDS, Lead},
    retrograde::{Build, BuildError, Estimate, Folder, Resources, Team, histogram, verify},
};

/// Build, check, count and upgrade endgame tables
#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(BuildFlags),
    Verify(VerifyFlags),
    Stats(StatsFlags),
    Upgrade(UpgradeFlags),
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    match &arguments.command {
        Command::Build(arguments) => Team::join(|team| run_build(arguments, team)),
        Command::Verify(arguments) => run_verify(arguments),
        Command::Stats(arguments) => run_stats(arguments),
        Command::Upgrade(arguments) => run_upgrade(arguments),
    }
}

/// The tables to work on, and what that work may use.
#[derive(clap::Args)]
struct WorkFlags {
    /// The most memory for the process, in millions of bytes [default: what is free]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    /// The folder for work files, best on a fast disk [default: that of the tables]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    tables: TableFlags,
}

impl WorkFlags {
    fn resources(&self, team: Team) -> anyhow::Result<(Resources, rayon::ThreadPool)> {
        let scratch = self.scratch.clone().map_or_else(|| self.tables.directory(), Ok)?;
        let (memory, pool) =
            (self.memory.map(|it| u64::from(it) * 1_000_000), self.threads.pool()?);
        Ok((Resources::new(memory, pool.current_num_threads(), &scratch, team), pool))
    }

    /// Opens the tables, reads every file through, and tells whether all were sound.
    fn open_checked(&self, resources: &Resources) -> anyhow::Result<(Tables, bool)> {
        let (tables, bad_files) = self.tables.open();
        resources.check_for_reading(tables.max_seeds())?;
        tables.check_all(&Progress::new("checking the tables").follow(Control::new()))?;
        let is_sound = bad_files == 0 && !tables.has_damaged_layer();
        Ok((tables, is_sound))
    }
}

#[derive(clap::Args)]
struct PlainFlag {
    /// Pack only the layers with more seeds. Plain ones are two or three times as large, and quicker to probe
    #[arg(long, value_name = "N", default_value_t = PLAIN_SEEDS)]
    plain: u8,
}

/// Build the tables for up to N seeds, going on from those already there
#[derive(clap::Args)]
struct BuildFlags {
    /// The most seeds left on the board
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(ALL_SEEDS)))]
    seeds: u8,
    /// Build the layers that are built into the program too, instead of using them
    #[arg(long)]
    no_built_in: bool,
    /// Save the layer in hand this often, unless saving would take over a tenth of the time
    #[arg(long, value_name = "SECONDS", default_value_t = 180)]
    save_every: u32,
    #[command(flatten)]
    form: PlainFlag,
    #[command(flatten)]
    work: WorkFlags,
}

/// Every rank runs this, and the leader speaks for all.
fn run_build(flags: &BuildFlags, team: Team) -> anyhow::Result<()> {
    let BuildFlags { seeds, no_built_in, save_every, ref form, ref work } = *flags;
    let (directory, rules) = (work.tables.directory()?, work.tables.rules.rules);
    let base = if no_built_in { Tables::empty(rules) } else { Tables::built_in(rules) };
    let (resources, pool) = work.resources(team)?;
    let progress = |label| if team.is_leader() { Progress::new(label) } else { Progress::hidden() };
    let mut build = Build::begin(&directory, base, form.plain, &resources)?;
    let checking = progress("checking the tables");
    let layers = build.missing(seeds, &checking.follow(Control::new()), |error| {
        checking.suspend(|| note(format_args!("{error}; building it again")));
    })?;
    drop(checking);
    if team.is_leader() && layers.is_empty() {
        note("Nothing to build: every layer is built in or in the folder.");
    } else if team.is_leader() {
        let estimate = build.estimate(&layers);
        resources.check_memory(estimate.memory)?;
        note(estimate_report(&estimate, &directory, &resources));
        build.check_disks(&estimate).map_err(|error| anyhow!("{error}; try fewer --seeds"))?;
    }
    // No rank starts on what the leader refuses.
    team.barrier();
    let (progress, save_every) = (progress("building"), Duration::from_secs(save_every.into()));
    for (seeds, control) in layer_by_layer(layers, &progress)? {
        let started = Instant::now();
        let loop_boards = pool
            .install(|| build.add(seeds, save_every, &control))
            .with_context(|| stopped_at(seeds))?;
        if team.is_leader() {
            progress.suspend(|| note(layer_report(seeds, loop_boards, started)));
        }
    }
    if team.is_leader() {
        let directory = directory.display();
        writeln!(io::stdout(), "The {rules} tables to {seeds} seeds are ready in {directory}")?;
    }
    Ok(())
}

fn estimate_report(estimate: &Estimate, directory: &Path, resources: &Resources) -> String {
    let ranks = resources.team.size;
    let [disk, memory, scratch] =
        [estimate.disk, estimate.memory, estimate.scratch].map(DecimalBytes);
    let each = if ranks > 1 { format!(" in each of {ranks} ranks") } else { String::new() };
    let streaming = estimate.streams_from.map_or(String::new(), |seeds| {
        format!(" From {seeds} seeds on, a layer doesn't fit in memory, and streams from there.")
    });
    format!(
        "This needs {disk} of disk in {} and {memory} of memory{each}, and roughly {}.\n\
         Work files may take {scratch} in {}.{streaming}",
        directory.display(),
        HumanDuration(estimate.time),
        resources.scratch.display(),
    )
}

fn layer_report(seeds: u8, loop_boards: u64, started: Instant) -> String {
    let (boards, seconds) = (board_count(seeds), started.elapsed().as_secs_f64());
    format!(
        "{seeds:>2} seeds: {} boards, {} in loops, {seconds:.1} s, {:.1} million a second",
        HumanCount(boards),
        HumanCount(loop_boards),
        boards as f64 / seconds / 1e6,
    )
}

/// Check each table's checksums, and each value against its successors; solve loops again
#[derive(clap::Args)]
struct VerifyFlags {
    /// Take the layers with fewer seeds on trust
    #[arg(long, value_name = "N", default_value_t = 0)]
    from: u8,
    #[command(flatten)]
    work: WorkFlags,
}

fn run_verify(arguments: &VerifyFlags) -> anyhow::Result<()> {
    let (resources, pool) = arguments.work.resources(Team::SINGLE)?;
    // Checksums first: they take a moment, and one damaged layer makes those above look wrong.
    let (tables, is_sound) = arguments.work.open_checked(&resources)?;
    ensure!(is_sound, "some tables can't be used");
    let layers = arguments.from..=tables.max_seeds();
    ensure!(!layers.is_empty(), "the tables end at {} seeds", tables.max_seeds());
    let mut out = io::stdout().lock();
    let progress = Progress::new("verifying");
    for (seeds, control) in
        layer_by_layer(layers.filter(|&it| tables.hold(it)).collect(), &progress)?
    {
        let in_loops = HumanCount(pool.install(|| verify(&tables, seeds, &resources, &control))?);
        tables.ensure_sound()?;
        let boards = HumanCount(board_count(seeds));
        let report = || writeln!(out, "{seeds:>2} seeds: ok, {boards} boards, {in_loops} in loops");
        progress.suspend(report)?;
    }
    Ok(())
}

/// Count the boards with each value: the mover's seeds minus the opponent's, from the pits alone
#[derive(clap::Args)]
struct StatsFlags {
    /// Separate the columns by commas instead of aligning them
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    work: WorkFlags,
}

fn run_stats(arguments: &StatsFlags) -> anyhow::Result<()> {
    let (resources, pool) = arguments.work.resources(Team::SINGLE)?;
    let (tables, is_sound) = arguments.work.open_checked(&resources)?;
    let mut csv = csv::Writer::from_writer(io::stdout());
    // Rows are printed as each layer is counted, so their widths are fixed beforehand.
    let mut row = |seeds: &str, value: &str, count: &str| {
        if !arguments.csv {
            return writeln!(io::stdout(), "{seeds:>5} {value:>5} {count:>12}");
        }
        csv.write_record([seeds, value, count])?;
        csv.flush()
    };
    row("seeds", "value", "count")?;
    let progress = Progress::new("counting");
    for (seeds, control) in
        layer_by_layer((0..=ALL_SEEDS).filter(|&it| tables.hold(it)).collect(), &progress)?
    {
        let counts = pool.install(|| histogram(&tables, seeds, &control))?;
        tables.notice_changes();
        ensure!(tables.max_seeds() >= seeds, "the counts stop before {seeds} seeds");
        progress.suspend(|| {
            counts.into_iter().try_for_each(|(Lead(value), count)| {
                row(&seeds.to_string(), &value.to_string(), &count.to_string())
            })
        })?;
    }
    ensure!(is_sound, "the counts stop at {} seeds", tables.max_seeds());
    Ok(())
}

/// Rewrite tables as a build would write them now: the large ones packed, the others plain
///
/// The values stay the same. Older releases can't open packed files.
#[derive(clap::Args)]
struct UpgradeFlags {
    #[command(flatten)]
    form: PlainFlag,
    #[command(flatten)]
    tables: TableFlags,
}

fn run_upgrade(UpgradeFlags { form, tables }: &UpgradeFlags) -> anyhow::Result<()> {
    let (directory, rules) = (tables.directory()?, tables.rules.rules);
    let folder = Folder::lock(&directory, rules, form.plain)?;
    let (progress, mut upgraded, mut bad_files) = (Progress::new("upgrading"), 0, 0);
    let mut complain = |error| {
        progress.suspend(|| note(format_args!("error: {error}")));
        bad_files += 1;
    };
    for (seeds, control) in layer_by_layer(folder.old_layers(&mut complain), &progress)? {
        match folder.upgrade(seeds, &control) {
            Ok(()) => upgraded += 1,
            Err(BuildError::File(error)) if error.kind().is_damage() => complain(error),
            Err(error) => Err(error).with_context(|| stopped_at(seeds))?,
        }
    }
    drop(progress);
    let directory = directory.display();
    match upgraded {
        0 => writeln!(io::stdout(), "No {rules} table was there to upgrade in {directory}")?,
        _ => writeln!(io::stdout(), "Upgraded {upgraded} of the {rules} tables in {directory}")?,
    }
    ensure!(bad_files == 0, "the files named above are left as they were");
    Ok(())
}

fn stopped_at(seeds: u8) -> String {
    format!("stopped at {seeds} seeds; the same command goes on from there")
}

/// Pairs each layer with a control for its share of the progress bar, and labels the bar as it comes.
fn layer_by_layer(
    layers: Vec<u8>,
    progress: &Progress,
) -> anyhow::Result<impl Iterator<Item = (u8, Control)>> {
    let controls =
        progress.follow(catch_ctrl_c_patiently()?).parts(layers.iter().copied().map(board_count));
    Ok(layers.into_iter().zip(controls).inspect(|(seeds, control)| {
        progress.set_label(format_args!("{seeds} seeds"));
        control.report(0.0);
    }))
}
