//! `bonduc convert`

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use super::{
    flags::{NumberingFlag, RulesFlag},
    games::Input,
};
use crate::{
    notation::{ReadGame, ReadOptions, Record, SiteFen, read_games},
    system::{Kind, Outputs},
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
                format!("{}\n", SiteFen(game.position(), record.move_number(game.moves().len())))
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

    /// Whether all of a game can be read back from this notation.
    fn keeps(self, game: &ReadGame, options: ReadOptions) -> bool {
        let text = self.write(&game.record, true);
        let again = read_games(text.as_bytes(), options).next().and_then(Result::ok);
        again.is_some_and(|again| again.record.covers(&game.record))
    }
}

pub(super) fn run(
    Arguments { input, to, out, rules, numbering }: &Arguments,
) -> anyhow::Result<()> {
    let options = numbering.options(rules.rules);
    let mut input = Input::new(input, options);
    let (to, mut outputs) = (*to, Outputs::beside(input.file()));
    let mut numbers = Vec::new();
    if out.is_some() && to == Notation::Ogn {
        numbers.extend((1..).zip(input.survey()?).filter_map(|(at, game)| game.ok().map(|_| at)));
    }
    let files = match out {
        Some(path) if numbers.len() > 1 => outputs.claim_numbered(path, &numbers)?,
        Some(path) => {
            let kind = Kind::games(options, move |game| to.keeps(game, options));
            vec![outputs.claim_to_update(path, kind)?]
        }
        None => outputs.with_stdout().map(|_| Vec::new())?,
    };

    let mut games = input.games(None)?;
    // With no game to write, a file that is there is left alone.
    if let Some(first) = games.next() {
        let records = [first].into_iter().chain(&mut games).map(|(_, game)| game.record);
        match &files[..] {
            [] => to.write_all(records, &mut BufWriter::new(io::stdout()))?,
            [file] => file.write(|file| to.write_all(records, file))?,
            files => records.zip(files).try_for_each(|(it, file)| file.write_text(&it.to_ogn()))?,
        }
    }
    games.finish()
}
