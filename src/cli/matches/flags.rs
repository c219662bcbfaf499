//! The flags of `bonduc match`, and the settings that they make.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::{
    ArgAction, ArgMatches, Args, Command, FromArgMatches,
    builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser},
    value_parser,
};
use strum::VariantNames;

use crate::{
    arena::{
        Adjudication, EngineConfig, EngineOption, Format, Limit, MAX_MILLISECONDS, Openings,
        Settings, Sprt, TimeControl, check_name, split_command,
    },
    cli::shared::{NumberingFlag, RulesFlag},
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
    /// The test's chance of a false pass [default: 0.05]
    #[arg(long, value_name = "P", requires = "sprt")]
    alpha: Option<f64>,
    /// The test's chance of a false failure [default: 0.05]
    #[arg(long, value_name = "P", requires = "sprt")]
    beta: Option<f64>,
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
    pub(super) fn settings(&self, openings: &Openings) -> anyhow::Result<Settings> {
        let LimitFlags { movetime, clock, nodes, depth } = self.limits;
        let AdjudicationFlags { margin, timeout, resign, max_plies } = self.adjudication;
        let settings = Settings {
            engines: self.engines.configs(Limit { clock, movetime_ms: movetime, nodes, depth })?,
            rules: self.rules.rules,
            format: self.format.format(),
            games: self.format.games(),
            seed: self.seed,
            openings: openings.identity(),
            margin_ms: margin,
            timeout_ms: timeout,
            sprt: self.format.sprt(),
            adjudication: Adjudication { resign_seeds: resign, max_plies },
        };
        settings.check()?;
        Ok(settings)
    }
}

impl FormatFlags {
    fn format(&self) -> Format {
        let plain = if self.gauntlet { Format::Gauntlet } else { Format::RoundRobin };
        self.best_of.map_or(plain, Format::BestOf)
    }

    fn games(&self) -> u64 {
        self.games.unwrap_or(self.format().default_games())
    }

    fn sprt(&self) -> Option<Sprt> {
        let [elo0, elo1] = self.sprt[..] else { return None };
        Some(Sprt::new(elo0, elo1, self.alpha, self.beta))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Engines")]
struct EngineValues {
    /// An engine's program and arguments, quoted as for a shell; give two or more
    #[arg(long, value_name = "CMD", required = true, value_parser = |text: &str| split_command(text).map(Words))]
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

/// The values of one flag, each with the number of engines that came before it.
struct Scoped<T>(Vec<(usize, T)>);

impl<T: Clone> Scoped<T> {
    fn new(matches: &ArgMatches, id: &str, values: Vec<T>) -> Self {
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let engines_before = |place| places("engine").filter(|&engine| engine < place).count();
        Self(places(id).map(engines_before).zip(values).collect())
    }

    fn within(&self, scope: usize) -> impl Iterator<Item = T> {
        self.0.iter().filter(move |(own, _)| *own == scope).map(|(_, value)| value.clone())
    }

    /// A second value most likely means that the user meant another engine.
    fn only(&self, scope: usize, flag: &str) -> anyhow::Result<Option<T>> {
        if self.within(scope).count() > 1 {
            bail!("{flag} is given twice in a row; put each after its own --engine");
        }
        Ok(self.within(scope).next())
    }
}

/// The scope of flags that come before the first engine.
const SHARED: usize = 0;

/// `--engine`, and the flags that belong to the engine that they follow. clap keeps no such order
/// between flags, so it is worked out from their places.
struct EngineFlags {
    commands: Vec<Words>,
    names: Scoped<String>,
    options: Scoped<EngineOption>,
    limits: Scoped<Limit>,
    dialects: Scoped<Dialect>,
}

impl EngineFlags {
    fn configs(&self, shared_limit: Limit) -> anyhow::Result<Vec<EngineConfig>> {
        ensure!(self.names.within(SHARED).count() == 0, "--name must follow its --engine");
        ensure!(self.limits.within(SHARED).count() == 0, "--limit must follow its --engine");
        let shared_dialect = self.dialects.only(SHARED, "--dialect")?;
        let config = |number, Words(command): &Words| {
            anyhow::Ok(EngineConfig {
                command: command.clone(),
                name: self.names.only(number, "--name")?,
                dialect: self.dialects.only(number, "--dialect")?.or(shared_dialect),
                options: self.options.within(SHARED).chain(self.options.within(number)).collect(),
                limit: self.limits.only(number, "--limit")?.unwrap_or(shared_limit),
            })
        };
        (1..)
            .zip(&self.commands)
            .map(|(number, words)| {
                config(number, words).with_context(|| format!("engine {number}"))
            })
            .collect()
    }
}

impl FromArgMatches for EngineFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values = EngineValues::from_arg_matches(matches)?;
        Ok(Self {
            commands: values.engine,
            names: Scoped::new(matches, "name", values.name),
            options: Scoped::new(matches, "option", values.option),
            limits: Scoped::new(matches, "limit", values.limit),
            dialects: Scoped::new(matches, "dialect", values.dialect),
        })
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
