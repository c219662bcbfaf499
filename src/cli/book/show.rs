//! `bonduc book show`

use std::io::{self, Write};

use super::BookFlag;
use crate::{
    book::BookMove,
    cli::values,
    game::Position,
    notation::{Diagram, joined, read_moves},
};

/// Draw a position, and list the book's moves there with their values and lines
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Moves from the start, such as FfB
    moves: Vec<String>,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    book: BookFlag,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let book = arguments.book.open()?;
    let game = read_moves(Position::start(book.rules()), &arguments.moves.join(" "))?;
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
