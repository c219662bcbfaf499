//! `bonduc convert`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::{games, shared::RulesFlag};
use crate::notation::{Record, SiteFen};

/// Translate games and positions between notations
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc convert games.pgn --to ogn --out game.ogn")]
pub(super) struct Arguments {
    /// A file in any notation, - for stdin, or the moves or the position themselves
    #[arg(default_value = "-")]
    input: PathBuf,
    #[arg(long, value_name = "NOTATION", default_value = "ogn", ignore_case = true)]
    to: Notation,
    /// Write to a file. Several OGN games get a numbered file each, since Aualé reads only one
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesFlag,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Notation {
    /// Aualé's game file
    Ogn,
    /// PlayStrategy's game file
    Pgn,
    /// Joined letters, a game on each line
    Moves,
    /// Each game's last position
    Position,
    /// The same, as PlayStrategy writes it
    PsPosition,
}

impl Notation {
    /// `is_alone` if no other game follows or comes before.
    fn write(self, record: &Record, is_alone: bool) -> String {
        let game = record.game();
        match self {
            Self::Ogn => record.to_ogn(),
            Self::Pgn => record.to_pgn(),
            Self::Moves => record.to_moves() + if is_alone { "\n" } else { " *\n" },
            Self::Position => format!("{}\n", game.position()),
            Self::PsPosition => {
                format!("{}\n", SiteFen(game.position(), game.move_number(game.moves().len())))
            }
        }
    }
}

pub(super) fn run(Arguments { input, to, out, rules }: &Arguments) -> anyhow::Result<()> {
    let records = games::load(input, rules.rules)?;
    let texts: Vec<String> =
        records.iter().map(|game| to.write(game, records.len() == 1)).collect();
    let whole = || texts.join(if matches!(to, Notation::Ogn | Notation::Pgn) { "\n" } else { "" });
    match out {
        None => io::stdout().write_all(whole().as_bytes())?,
        Some(path) if *to != Notation::Ogn => games::save(path, &whole())?,
        Some(path) => {
            for (number, text) in (1..).zip(&texts) {
                games::save(&games::numbered(path, number, texts.len()), text)?;
            }
        }
    }
    Ok(())
}
