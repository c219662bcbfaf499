//! Plays written moves, and works out how their pits are numbered.

use super::{
    draft::Written,
    error::{Cause, ReadError},
    limits::MAX_PLIES,
    note::Note,
    numbering::Numbering,
    words::Spelling,
};
use crate::{
    game::{Game, Move, Position, Side},
    notation::{line::joined, playstrategy::Square, text::quoted},
};

const SHOWN_PLIES: usize = 12;

/// How a game's moves are to be understood. Its variations are understood likewise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Convention {
    /// Whether all letters are in one case, so that only the turn tells whose pit is meant.
    ignores_case: bool,
    numbering: Option<Numbering>,
}

/// Moves that are legal.
pub(super) struct Reading {
    pub game: Game,
    pub convention: Convention,
    pub note: Option<Note>,
}

/// Moves that are not.
pub(super) struct Misreading {
    pub legal_plies: usize,
    pub error: ReadError,
}

/// Plays the moves in whichever way they are legal. `numbering` rules out the other numberings.
pub(super) fn interpret(
    start: Position,
    moves: &[Written],
    numbering: Option<Numbering>,
) -> Result<Reading, Misreading> {
    if numbering.is_none() && moves.first().is_some_and(|first| first.number().is_some()) {
        return find_numbering(start, moves);
    }
    let letters = moves.iter().filter_map(|written| match written.spelling {
        Ok(Spelling::Letter(letter)) => Some(letter.side()),
        _ => None,
    });
    let has_case = |side: Side| letters.clone().any(|case| case == side);
    let is_one_case = has_case(Side::South) != has_case(Side::North);
    // A lone letter in the right case says nothing about the case of the variations.
    let ignores_case = is_one_case && (moves.len() > 1 || !has_case(start.mover()));
    let convention = Convention { ignores_case, numbering };
    Ok(Reading { game: play(start, moves, convention)?, convention, note: None })
}

fn find_numbering(start: Position, moves: &[Written]) -> Result<Reading, Misreading> {
    let convention = |numbering| Convention { ignores_case: false, numbering: Some(numbering) };
    let mut legal: Vec<(Numbering, Game)> = Vec::new();
    let mut furthest: Option<(Numbering, Misreading)> = None;
    for numbering in Numbering::ALL {
        match play(start, moves, convention(numbering)) {
            Ok(game) if legal.iter().any(|(_, known)| *known == game) => {}
            Ok(game) => legal.push((numbering, game)),
            Err(new)
                if furthest.as_ref().is_some_and(|old| old.1.legal_plies >= new.legal_plies) => {}
            Err(new) => furthest = Some((numbering, new)),
        }
    }
    let line = moves[0].line;
    let note = match &legal[..] {
        [] => return Err(blame_numbering(furthest.expect("no numbering is legal"))),
        [(Numbering::ZeroToEleven, _)] => None,
        [(only, _)] => Some(Note::new(line, format!("the pits count {}", only.in_words()))),
        [preferred @ (Numbering::ZeroToEleven, _), others @ ..] => {
            let (chosen, (readings, numberings)) = (describe(preferred), list(others));
            let text = format!("the numbers are read as {chosen}, but could be {readings}");
            Some(Note::new(line, text).with_numberings(numberings))
        }
        all => {
            let (readings, numberings) = list(all);
            let error = Cause::Ambiguous { readings, numberings }.at(line);
            return Err(Misreading { legal_plies: moves.len(), error });
        }
    };
    let (numbering, game) = legal.swap_remove(0);
    Ok(Reading { game, convention: convention(numbering), note })
}

/// An illegal move is named by its letter, so the error must say how the number was read.
fn blame_numbering((numbering, mut misreading): (Numbering, Misreading)) -> Misreading {
    let cause = &mut misreading.error.cause;
    if matches!(cause, Cause::Illegal { .. }) {
        *cause = Cause::InNumbering(Box::new(cause.clone()), numbering);
    }
    misreading
}

fn describe((numbering, game): &(Numbering, Game)) -> String {
    let more = if game.moves().len() > SHOWN_PLIES { "..." } else { "" };
    format!("{:.SHOWN_PLIES$}{more} (pits {})", joined(game.moves()), numbering.in_words())
}

fn list(readings: &[(Numbering, Game)]) -> (String, Vec<Numbering>) {
    let described: Vec<String> = readings.iter().map(describe).collect();
    (described.join(" or "), readings.iter().map(|&(numbering, _)| numbering).collect())
}

/// Plays the moves for as long as the pits allow them, past the game's end too.
pub(super) fn play(
    start: Position,
    moves: &[Written],
    convention: Convention,
) -> Result<Game, Misreading> {
    let mut game = Game::new(start);
    for (legal_plies, written) in moves.iter().enumerate() {
        play_one(&mut game, written, convention)
            .map_err(|cause| Misreading { legal_plies, error: cause.at(written.line) })?;
    }
    Ok(game)
}

fn play_one(game: &mut Game, written: &Written, convention: Convention) -> Result<(), Cause> {
    let (before, number) = (game.position(), game.moves().len() + 1);
    if number > MAX_PLIES {
        return Err(Cause::TooMany("moves in a game", MAX_PLIES));
    }
    let spelling = written.spelling.clone()?;
    let chosen = match spelling {
        Spelling::Letter(any) if convention.ignores_case => Move::new(before.mover(), any.pit()),
        Spelling::Letter(chosen) | Spelling::Squares(Square(chosen), _) => chosen,
        Spelling::Number(pit) => convention
            .numbering
            .and_then(|numbering| numbering.pit(pit, before.mover()))
            .ok_or_else(|| Cause::NotAMove(quoted(&pit.to_string())))?,
    };
    game.play_on(chosen).map_err(|reason| Cause::Illegal { number, chosen, reason })?;
    let Spelling::Squares(from, to) = spelling else { return Ok(()) };
    match Square::last_sown(before, chosen) {
        last if last == to => Ok(()),
        last => {
            let (written, last) = (format!("{from}{to}"), last.to_string());
            Err(Cause::WrongLastPit { number, written, last })
        }
    }
}
