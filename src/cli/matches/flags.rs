//! The flags of `bonduc match`.

use std::path::PathBuf;

use clap::{ArgAction, builder::RangedU64ValueParser, value_parser};

use super::engines::EngineFlags;
use crate::{
    arena::{Adjudication, Format, Limit, MAX_MILLISECONDS, Openings, Settings, Sprt, TimeControl},
    cli::shared::{NumberingFlag, RulesFlag},
};

const EXAMPLES: &str = "\
Examples:
  bonduc match --engine bonduc --engine ./other --games 100 --movetime 50 --out results
  bonduc match --engine ./new --name new --engine ./old --name old --clock 1+0.01 --sprt 0 5 --out test
  bonduc match --engine bonduc --limit movetime=5 --engine ./other --limit movetime=500 --games 20 --out odds";

/// Play engines against each other, with a referee, Elo and SPRT
#[derive(clap::Args)]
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

#[derive(clap::Args)]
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

#[derive(clap::Args)]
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

#[derive(clap::Args)]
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
            engines: self.engines.entrants(Limit { clock, movetime_ms: movetime, nodes, depth })?,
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
