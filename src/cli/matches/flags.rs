//! The flags of `bonduc match`, and the settings that they make.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{
    ArgAction, ArgMatches, Args, Command, FromArgMatches,
    builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser},
    value_parser,
};
use strum::VariantNames;

use crate::{
    arena::{
        Adjudication, EngineConfig, EngineOption, Format, Limit, MAX_MILLISECONDS, Openings,
        Settings, Sprt, TimeControl,
    },
    cli::flags::{NumberingFlag, RulesFlag},
    protocol::Dialect,
};

const EXAMPLES: &str = "\
Examples:
  bonduc match --engine bonduc --engine ./other --games 100 --movetime 50 --out results
  bonduc match --engine ./new --name new --engine ./old --name old --clock 1+0.01 --sprt 0 5 --out test
  bonduc match --engine bonduc --limit movetime=5 --engine ./other --limit movetime=500 --games 20 --out odds";

/// Play engines against each other, with a referee, Elo and SPRT
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Arguments {
    /// Where the games are saved; the same command resumes the match
    #[arg(long, value_name = "DIR")]
    pub(super) out: PathBuf,
    /// Games to play side by side
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    pub(super) concurrency: u16,
    /// A file of games, or a line for each opening: moves, a position, or both [default: the built-in suite]
    #[arg(long, value_name = "FILE")]
    pub(super) openings: Option<PathBuf>,
    #[command(flatten)]
    pub(super) numbering: NumberingFlag,
    /// Shuffles the openings and draws the lots
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    pub(super) rules: RulesFlag,
    /// Append every line exchanged with the engines to a file
    #[arg(long, value_name = "FILE")]
    pub(super) log: Option<PathBuf>,
    /// Give the report as JSON
    #[arg(long)]
    pub(super) json: bool,
    #[command(flatten)]
    engines: EngineFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    adjudication: AdjudicationFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Limits, for engines without a --limit")]
struct LimitFlags {
    /// Milliseconds a move
    #[arg(long, value_name = "MS", value_parser = milliseconds(1), conflicts_with = "clock")]
    movetime: Option<u64>,
    /// Seconds a game and seconds gained a move: 1+0.01, 1:30+1, or 40/60+1 for every 40 moves
    #[arg(long, visible_alias = "tc", value_name = "[MOVES/]BASE+INC")]
    clock: Option<TimeControl>,
    /// Nodes a move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Plies to search
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    depth: Option<u8>,
}

#[derive(Args)]
#[command(next_help_heading = "Format (a round robin by default)")]
struct FormatFlags {
    /// Games for each pairing; a cap with --sprt (100000) or --best-of N (10 N)
    #[arg(long, value_name = "N", required_unless_present_any = ["sprt", "best_of"])]
    games: Option<u64>,
    /// Pair only the first engine with each of the others
    #[arg(long, conflicts_with = "best_of")]
    gauntlet: bool,
    /// Play until an engine has more than N/2 wins; lots decide who starts
    #[arg(long, value_name = "N", conflicts_with = "sprt")]
    best_of: Option<u16>,
    /// Stop when it is decided whether the first engine leads by ELO0 or by ELO1
    #[arg(long, num_args = 2, value_names = ["ELO0", "ELO1"], allow_negative_numbers = true, action = ArgAction::Set)]
    sprt: Vec<f64>,
    /// The test's chance of a false pass
    #[arg(long, value_name = "P", requires = "sprt", default_value_t = 0.05)]
    alpha: f64,
    /// The test's chance of a false failure
    #[arg(long, value_name = "P", requires = "sprt", default_value_t = 0.05)]
    beta: f64,
}

#[derive(Args)]
#[command(next_help_heading = "Forfeits and adjudication")]
struct AdjudicationFlags {
    /// Milliseconds by which an engine may overstep [default: 100 on a clock, 1000 on --movetime]
    #[arg(long, value_name = "MS", value_parser = milliseconds(0))]
    margin: Option<u64>,
    /// Milliseconds to wait for an answer that has no time limit [default: 60000 for a move, 10000
    /// for readyok]
    #[arg(long, value_name = "MS", value_parser = milliseconds(1))]
    timeout: Option<u64>,
    /// End a game when both engines have seen this lead for three moves each
    #[arg(long, value_name = "SEEDS", value_parser = value_parser!(u8).range(1..=48))]
    resign: Option<u8>,
    /// End a game after so many plies, sharing out the board as on repetition
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_plies: Option<u32>,
}

fn milliseconds(least: u64) -> RangedU64ValueParser {
    value_parser!(u64).range(least..=MAX_MILLISECONDS)
}

impl Arguments {
    pub(super) fn settings(&self, openings: &Openings) -> Result<Settings> {
        let LimitFlags { movetime, clock, nodes, depth } = self.limits;
        let AdjudicationFlags { margin, timeout, resign, max_plies } = self.adjudication;
        let FormatFlags { games, gauntlet, best_of, ref sprt, alpha, beta } = self.format;
        let plain = if gauntlet { Format::Gauntlet } else { Format::RoundRobin };
        // Draws don't count in a best-of, so it may take many more games than its number says.
        let cap = best_of.map_or(100_000, |games| 10 * u64::from(games.max(1)));
        let settings = Settings {
            engines: self.engines.configs(Limit { clock, movetime_ms: movetime, nodes, depth })?,
            rules: self.rules.rules,
            format: best_of.map_or(plain, Format::BestOf),
            games: games.unwrap_or(cap),
            seed: self.seed,
            openings: openings.identity(),
            margin_ms: margin,
            timeout_ms: timeout,
            sprt: sprt.first_chunk().map(|&[elo0, elo1]| Sprt { elo0, elo1, alpha, beta }),
            adjudication: Adjudication { resign_seeds: resign, max_plies },
        };
        settings.check()?;
        Ok(settings)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Engines")]
struct EngineValues {
    /// An engine's program and arguments, quoted as for a shell; give two or more
    #[arg(long, value_name = "CMD", required = true, value_parser = split_command)]
    engine: Vec<Words>,
    /// The name of the --engine before it [default: the name that the engine gives]
    #[arg(long, value_parser = check_name)]
    name: Vec<String>,
    /// An option for the --engine before it; before the first, for all
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<EngineOption>,
    /// The limit of the --engine before it, in place of the shared one: clock=1+0.01, movetime=5,
    /// nodes=1000, depth=8, or several joined by commas
    #[arg(long)]
    limit: Vec<Limit>,
    /// The protocol of the --engine before it; before the first, of all [default: found out]
    #[arg(long, ignore_case = true, value_parser = dialect_parser())]
    dialect: Vec<Dialect>,
}

#[derive(Clone)]
struct Words(Vec<String>);

fn dialect_parser() -> impl TypedValueParser<Value = Dialect> {
    PossibleValuesParser::new(Dialect::VARIANTS).try_map(|name| name.parse::<Dialect>())
}

fn split_command(text: &str) -> Result<Words> {
    let words = shell_words::split(text)?;
    ensure!(words.first().is_some_and(|program| !program.is_empty()), "the command is empty");
    Ok(Words(words))
}

/// The name without the space around it, if it fits in a report and a game's tags.
fn check_name(text: &str) -> Result<String> {
    let fits = (1..=100).contains(&text.trim().chars().count()) && !text.contains(char::is_control);
    ensure!(fits, "a name is 1 to 100 characters on one line");
    Ok(text.trim().to_owned())
}

/// `--engine`, and the flags that belong to the engine that they follow. clap keeps no such order
/// between flags, so it is worked out from their places on the command line.
struct EngineFlags {
    values: EngineValues,
    places: ArgMatches,
}

impl EngineFlags {
    fn configs(&self, shared_limit: Limit) -> Result<Vec<EngineConfig>> {
        let EngineValues { engine, name, option, limit, dialect } = &self.values;
        ensure!(self.after(0, "name", name).is_empty(), "--name must follow its --engine");
        ensure!(self.after(0, "limit", limit).is_empty(), "--limit must follow its --engine");
        let shared_dialect = self.once_after(0, "dialect", dialect)?;
        let config = |(number, Words(command)): (usize, &Words)| {
            Ok(EngineConfig {
                command: command.clone(),
                name: self.once_after(number, "name", name)?,
                dialect: self.once_after(number, "dialect", dialect)?.or(shared_dialect),
                options: [0, number].map(|number| self.after(number, "option", option)).concat(),
                limit: self.once_after(number, "limit", limit)?.unwrap_or(shared_limit),
            })
        };
        (1..).zip(engine).map(config).collect()
    }

    /// The values of a flag that have so many `engines` before them.
    fn after<T: Clone>(&self, engines: usize, flag: &str, values: &[T]) -> Vec<T> {
        let places = |flag| self.places.indices_of(flag).into_iter().flatten();
        let is_there = |place| places("engine").filter(|&engine| engine < place).count() == engines;
        let found = places(flag).zip(values).filter(|&(place, _)| is_there(place));
        found.map(|(_, value)| value.clone()).collect()
    }

    /// A second value most likely means that the user meant another engine.
    fn once_after<T: Clone>(&self, engines: usize, flag: &str, values: &[T]) -> Result<Option<T>> {
        let mut found = self.after(engines, flag, values);
        ensure!(
            found.len() < 2,
            "--{flag} is given twice in a row; put each after its own --engine"
        );
        Ok(found.pop())
    }
}

impl FromArgMatches for EngineFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self { values: EngineValues::from_arg_matches(matches)?, places: matches.clone() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl Args for EngineFlags {
    fn augment_args(command: Command) -> Command {
        EngineValues::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        EngineValues::augment_args_for_update(command)
    }
}
