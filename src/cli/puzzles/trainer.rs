//! Asks for the solutions on the terminal.

use std::io;

use super::{selection::Numbered, text};
use crate::{
    analysis::Puzzle,
    cli::console::Console,
    game::{Game, Move, Side},
    notation::{quoted, spaced},
};

const HELP: &str = "Type a pit's letter, hint, skip or quit.";

enum Attempt {
    Solved,
    Failed,
    Quit,
}

pub(super) fn run(puzzles: &[Numbered]) -> anyhow::Result<()> {
    let console = Console::new()?;
    let (mut solved, mut tried) = (0, 0);
    console.say(HELP)?;
    for (number, puzzle) in puzzles {
        console.say(format_args!("\n{}", text::task(*number, puzzle)))?;
        match attempt(&console, puzzle)? {
            Attempt::Solved => (solved, tried) = (solved + 1, tried + 1),
            Attempt::Failed => tried += 1,
            Attempt::Quit => break,
        }
        console.say(text::answer(puzzle))?;
    }
    Ok(console.say(format_args!("\nYou solved {solved} of {tried}."))?)
}

/// Asks for each move that is the only right one among several, and plays the others.
fn attempt(console: &Console, puzzle: &Puzzle) -> io::Result<Attempt> {
    let mut game = Game::new(puzzle.position());
    let mut shown = 0;
    for (ply, (right, is_only)) in puzzle.steps().enumerate() {
        if is_only {
            if ply > 0 {
                console.say(format_args!("Right. Then: {}", spaced(&game.moves()[shown..])))?;
            }
            match ask(console, puzzle, &game, right)? {
                Attempt::Solved => shown = ply + 1,
                ended => return Ok(ended),
            }
        }
        game.play(right).map_err(io::Error::other)?;
    }
    console.say("Solved.")?;
    Ok(Attempt::Solved)
}

fn ask(console: &Console, puzzle: &Puzzle, game: &Game, right: Move) -> io::Result<Attempt> {
    console.draw(game)?;
    let mover = game.position().mover();
    while let Some(answer) = console.ask(format_args!("{mover}>"))? {
        let answer = answer.trim().to_lowercase();
        match (answer.as_str(), pit_of(mover, &answer)) {
            ("quit" | "q", _) => break,
            ("skip", _) => return Ok(Attempt::Failed),
            ("hint", _) => console.say(format_args!("The theme is {}.", puzzle.theme()))?,
            (_, None) => console.say(format_args!("{} is no move. {HELP}", quoted(&answer)))?,
            (_, Some(chosen)) if chosen == right => return Ok(Attempt::Solved),
            (_, Some(chosen)) => match game.position().play(chosen) {
                Err(reason) => console.say(format_args!("{chosen} can't be played: {reason}."))?,
                Ok(_) => {
                    console.say(format_args!("No: the only move is {right}."))?;
                    return Ok(Attempt::Failed);
                }
            },
        }
    }
    Ok(Attempt::Quit)
}

/// A letter in either case means the solver's own pit.
fn pit_of(mover: Side, answer: &str) -> Option<Move> {
    Some(Move::new(mover, Move::from_letter(answer.parse().ok()?)?.pit()))
}
