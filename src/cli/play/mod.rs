//! `bonduc play`

mod dialogue;
mod files;
mod request;

use std::{path::PathBuf, time::Duration};

use dialogue::{Dialogue, End};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{console::Console, shared::NumberingFlag, tb::TableFlags};
use crate::{
    engine::{SkillLevel, any_seed},
    game::{Game, GameResult, Position, Side},
    notation::Record,
    play::{Opponent, Series, Sitting},
};

/// Play a game, or a match, against the engine in the terminal
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Your side; South starts [default: south, or by lot in a match]
    #[arg(long, ignore_case = true)]
    side: Option<Seat>,
    /// From 0, little better than random, to 10, full strength
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(SkillLevel::FULL.0)))]
    level: u8,
    /// The most that the engine thinks, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 500)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    movetime: u32,
    /// Play a match: with 5, the first to three wins. Draws don't count, and the start alternates
    #[arg(long, value_name = "N", value_parser = parse_best_of)]
    best_of: Option<u32>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Which game of that file, counted from 1
    #[arg(long, value_name = "N", requires = "load")]
    number: Option<usize>,
    #[command(flatten)]
    numbering: NumberingFlag,
    /// Fixes the lots and the engine's choices [default: different each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    tables: TableFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Seat {
    #[value(alias = "s")]
    South,
    #[value(alias = "n")]
    North,
    Random,
}

fn parse_best_of(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|games| games % 2 == 1).ok_or("expected an odd number, such as 5")
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(arguments.seed.unwrap_or_else(any_seed));
    let by_lot = if random.random() { Side::South } else { Side::North };
    let side = match (arguments.side, arguments.best_of) {
        (Some(Seat::South), _) | (None, None) => Side::South,
        (Some(Seat::North), _) => Side::North,
        (Some(Seat::Random), _) | (None, Some(_)) => by_lot,
    };
    let rules = arguments.tables.rules.rules;
    let options = arguments.numbering.options(rules);
    let load = |path| files::load(path, arguments.number, options);
    let mut loaded = arguments.load.as_deref().map(load).transpose()?;
    let time = Duration::from_millis(arguments.movetime.into());
    let seed = random.random_range(1..=u64::MAX);
    let engine = arguments.tables.engine(&arguments.tables.open().0)?;
    let opponent = &mut Opponent::new(engine, SkillLevel(arguments.level), time, seed)?;
    let console = &Console::new()?;
    let mut play = |side| {
        let own_files = arguments.load.iter().filter(|_| loaded.is_some()).cloned().collect();
        let record =
            loaded.take().unwrap_or_else(|| Record::new(Game::new(Position::start(rules))));
        Dialogue { sitting: Sitting::new(record, side), opponent, console, options, own_files }
            .play()
    };

    let Some(best_of) = arguments.best_of else { return Ok(play(side).map(drop)?) };
    let mut series = Series::new(best_of, side);
    for number in 1.. {
        console.say(format_args!("\nGame {number}"))?;
        let End::Finished(winner) = play(series.side)? else { break };
        series.add(winner);
        console.say(format_args!("Match: you {}, Bonduc {}.", series.won, series.lost))?;
        if let Some(result) = series.result() {
            let winner = if result == GameResult::Win { "You win" } else { "Bonduc wins" };
            console.say(format_args!("{winner} the match."))?;
            break;
        }
    }
    Ok(())
}
