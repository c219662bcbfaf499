//! `--engine`, and the flags that belong to the engine that they follow.

use anyhow::{Context, bail, ensure};
use clap::{
    ArgMatches, Args, Command, FromArgMatches,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{
    arena::{EngineOption, Entrant, Limit, check_name, split_command},
    protocol::Dialect,
};

#[derive(Args)]
#[command(next_help_heading = "Engines")]
struct Values {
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
    PossibleValuesParser::new(Dialect::ALL.map(Dialect::name))
        .try_map(|name| Dialect::named(&name).context("no such dialect"))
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

pub(super) struct EngineFlags {
    commands: Vec<Words>,
    names: Scoped<String>,
    options: Scoped<EngineOption>,
    limits: Scoped<Limit>,
    dialects: Scoped<Dialect>,
}

impl EngineFlags {
    pub fn entrants(&self, shared_limit: Limit) -> anyhow::Result<Vec<Entrant>> {
        ensure!(self.names.within(SHARED).count() == 0, "--name must follow its --engine");
        ensure!(self.limits.within(SHARED).count() == 0, "--limit must follow its --engine");
        let shared_dialect = self.dialects.only(SHARED, "--dialect")?;
        let entrant = |number, Words(command): &Words| {
            anyhow::Ok(Entrant {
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
                entrant(number, words).with_context(|| format!("engine {number}"))
            })
            .collect()
    }
}

impl FromArgMatches for EngineFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values = Values::from_arg_matches(matches)?;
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
        Values::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Values::augment_args_for_update(command)
    }
}
