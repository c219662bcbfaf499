//! `bonduc book show`

use std::io::{self, Write};

use serde::Serialize;

use super::BookFlag;
use crate::{
    analysis::Worth,
    book::{Book, Value},
    game::{Game, Move, Position},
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

#[derive(Serialize)]
struct Page {
    position: String,
    rules: String,
    book_positions: usize,
    leaf_nodes: u64,
    moves: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    r#move: char,
    #[serde(flatten)]
    worth: Worth,
    positions: usize,
    line: String,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let book = arguments.book.open()?;
    let game = read_moves(Position::start(book.rules()), &arguments.moves.join(" "))?;
    let page = Page {
        position: game.position().to_string(),
        rules: book.rules().to_string(),
        book_positions: book.len(),
        leaf_nodes: book.leaf_nodes(),
        moves: rows(&book, &game),
    };
    let mut out = io::stdout().lock();
    if arguments.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&page)?)?);
    }
    writeln!(out, "{}\n\nPosition: {}", Diagram(game.position()), page.position)?;
    if game.outcome().is_some() {
        return Ok(writeln!(out, "The game is over.")?);
    }
    if page.moves.is_empty() {
        return Ok(writeln!(out, "It is not among the book's {} positions.", book.len())?);
    }
    let is_partial = page.moves.len() < game.position().legal_moves().count();
    writeln!(out, "\nMove {}  Positions  Line", Worth::HEADINGS)?;
    for Row { r#move, worth, positions, line } in page.moves {
        writeln!(out, "{move:>4} {worth}  {positions:>9}  {line}")?;
    }
    if is_partial {
        writeln!(out, "The book has no value for the other moves.")?;
    }
    Ok(())
}

fn rows(book: &Book, game: &Game) -> Vec<Row> {
    let Some(entry) = book.entry(game.position()) else { return Vec::new() };
    let row = |(chosen, value): (Move, Value)| {
        let next = game.position().play(chosen).ok()?;
        Some(Row {
            r#move: chosen.letter(),
            worth: Worth { lead: value.lead(), wdl: value.wdl() },
            positions: book.positions_from(next),
            line: joined(&book.main_line(game, chosen)),
        })
    };
    entry.ranked_moves().into_iter().filter_map(row).collect()
}
