//! `bonduc book show`

use std::io::{self, Write};

use anyhow::ensure;

use super::flag::BookFlag;
use crate::{
    book::BookMove,
    book_builder::Repertoire,
    cli::{games, progress::Progress, shared::NumberingFlag, values},
    control::Control,
    game::Side,
    notation::{Diagram, joined},
};

const EXAMPLES: &str = "\
Examples:
  bonduc book show FfB
  bonduc book show 4-4-4-4-4-0-5-5-5-5-4-4-0-0-N
  bonduc book show F --repertoire north > north.ogn";

/// List the book's moves in a position with their values and lines, or write a repertoire
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Moves from the start, such as FfB, or a position with or without moves [default: the start]
    position: Vec<String>,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    /// Write OGN with variations: this side's best move against each good reply
    #[arg(long, value_name = "SIDE", ignore_case = true, conflicts_with = "json")]
    repertoire: Option<Player>,
    /// How many of that side's moves a line of the repertoire has at most
    #[arg(long, value_name = "N", default_value_t = 5, requires = "repertoire")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=50))]
    length: u8,
    /// How much of its expected score a reply may give up, and still be answered
    #[arg(long, value_name = "PERCENT", default_value_t = 45, requires = "repertoire")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
    margin: u8,
    /// Nodes to search for an answer where the book has none
    #[arg(long, value_name = "N", default_value_t = 100_000, requires = "repertoire")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    numbering: NumberingFlag,
    #[command(flatten)]
    book: BookFlag,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Player {
    #[value(alias = "s")]
    South,
    #[value(alias = "n")]
    North,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let book = arguments.book.open()?;
    let game =
        games::line(&arguments.position.join(" "), arguments.numbering.options(book.rules()))?;
    if let Some(player) = arguments.repertoire {
        let side = match player {
            Player::South => Side::South,
            Player::North => Side::North,
        };
        let (length, margin) = (arguments.length.into(), 10 * u32::from(arguments.margin));
        ensure!(!book.moves(&game).is_empty(), "the book has no move in {}", game.position());
        let (repertoire, progress) = (
            Repertoire { side, length, margin, nodes: arguments.nodes },
            Progress::new("searching past the book"),
        );
        let record = repertoire.record(&book, &game, &progress.follow(Control::new()))?;
        drop(progress);
        return Ok(write!(io::stdout(), "{}", record.to_ogn())?);
    }
    let (page, position) = (book.look_up(&game), game.position());
    let mut out = io::stdout().lock();
    if arguments.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&page)?)?);
    }
    writeln!(out, "{}\n\nPosition: {position}", Diagram(position))?;
    if game.outcome().is_some() {
        return Ok(writeln!(out, "The game is over.")?);
    }
    if page.moves().is_empty() {
        return Ok(writeln!(out, "It is not among the book's {} positions.", book.len())?);
    }
    let row = |entry: &BookMove| {
        let valued = entry.valued();
        let more = [entry.positions().to_string(), joined(valued.pv())];
        (valued.first().to_string(), Some(valued.value()), more)
    };
    writeln!(out, "\n{}", values::table(["Positions", "Line"], page.moves().iter().map(row)))?;
    if page.moves().len() < position.legal_moves().count() {
        writeln!(out, "The book has no value for the other moves.")?;
    }
    Ok(())
}
