//! Flags that several subcommands take.

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::{
    game::Rules,
    notation::{Numbering, ReadOptions},
};

#[derive(clap::Args)]
pub(super) struct RulesFlag {
    /// The rule set
    #[arg(long, default_value_t, ignore_case = true, value_parser = rules_parser())]
    pub rules: Rules,
}

fn rules_parser() -> impl TypedValueParser<Value = Rules> {
    PossibleValuesParser::new(Rules::ALL.map(Rules::name)).try_map(|name| name.parse::<Rules>())
}

#[derive(clap::Args)]
pub(super) struct NumberingFlag {
    /// How pits are numbered: 1-6 or 0-5 on each side, 1-12 or 0-11 [default: the only one that is legal]
    #[arg(long, value_name = "RANGE")]
    numbering: Option<Numbering>,
}

impl NumberingFlag {
    pub fn options(&self, rules: Rules) -> ReadOptions {
        ReadOptions::default().with_rules(rules).with_numbering(self.numbering)
    }
}

#[derive(clap::Args)]
pub(super) struct ThreadsFlag {
    /// Threads to work on [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsFlag {
    /// The threads asked for, else `default`, else one a core.
    pub fn count_or(&self, default: Option<usize>) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map(usize::from).or(default).unwrap_or_else(cores)
    }

    pub fn pool(&self) -> anyhow::Result<rayon::ThreadPool> {
        let builder = rayon::ThreadPoolBuilder::new();
        builder.num_threads(self.threads.map_or(0, usize::from)).build().context("starting threads")
    }
}
