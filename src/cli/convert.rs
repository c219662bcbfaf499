//! `bonduc convert`

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::ensure;

use super::{
    games::Input,
    outputs::{Outputs, numbered, save, save_with},
    shared::{NumberingFlag, RulesFlag},
};
use crate::{
    notation::{ReadGame, ReadOptions, Record, SiteFen, read_games},
    system::FileId,
};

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
    #[command(flatten)]
    numbering: NumberingFlag,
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

    fn write_all(
        self,
        records: impl Iterator<Item = Record>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut records = records.enumerate().peekable();
        while let Some((index, record)) = records.next() {
            let gap = if index > 0 && matches!(self, Self::Ogn | Self::Pgn) { "\n" } else { "" };
            write!(out, "{gap}{}", self.write(&record, index == 0 && records.peek().is_none()))?;
        }
        out.flush()
    }

    /// Whether all that a game's text says can be read back from this notation.
    fn keeps(self, game: &ReadGame, options: ReadOptions) -> bool {
        let text = self.write(&game.record, true);
        let again = read_games(text.as_bytes(), options).next().and_then(Result::ok);
        !game.drops_text && again.is_some_and(|again| again.record.covers(&game.record))
    }
}

pub(super) fn run(
    Arguments { input, to, out, rules, numbering }: &Arguments,
) -> anyhow::Result<()> {
    let options = numbering.options(rules.rules);
    let mut input = Input::new(input, options);
    let numbers = match out {
        Some(path) => check_outputs(&mut input, *to, path, options)?,
        None => {
            ensure!(!input.is(FileId::of_stdout().as_ref()), "stdout is the input; use --out");
            Vec::new()
        }
    };
    let mut games = input.games(None)?;
    // With no game to write, a file that is there is left alone.
    if let Some(first) = games.next() {
        let all = [first].into_iter().chain(&mut games).map(|(number, game)| (number, game.record));
        match out {
            Some(path) if *to == Notation::Ogn => {
                for (number, record) in all {
                    save(&numbered(path, number, &numbers), &record.to_ogn())?;
                }
            }
            Some(path) => save_with(path, |file| to.write_all(all.map(|game| game.1), file))?,
            None => to.write_all(all.map(|game| game.1), &mut BufWriter::new(io::stdout()))?,
        }
    }
    games.finish()
}

/// Refuses to lose anything. If each game is to get a file, it returns the games' numbers.
fn check_outputs(
    input: &mut Input,
    to: Notation,
    path: &Path,
    options: ReadOptions,
) -> anyhow::Result<Vec<usize>> {
    let is_in_place = input.is(FileId::of(path).as_ref());
    let (mut numbers, mut loss) = (Vec::new(), None);
    if is_in_place || to == Notation::Ogn {
        for (number, game) in (1..).zip(input.survey()?) {
            numbers.extend((game.is_ok() && to == Notation::Ogn).then_some(number));
            loss = loss.or_else(|| match game {
                Ok(game) if !is_in_place || to.keeps(&game, options) => None,
                Ok(_) => Some(format!("a part of game {number}, such as its comments or tags")),
                Err(error) => Some(format!("game {number}, which can't be read ({error})")),
            });
        }
    }
    let mut outputs = Outputs::new(std::slice::from_ref(input));
    if numbers.len() < 2 {
        outputs.claim(path, loss.as_deref())?;
    } else {
        for &number in &numbers {
            outputs.claim(&numbered(path, number, &numbers), Some("its games"))?;
        }
    }
    Ok(numbers)
}
