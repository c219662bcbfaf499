//! Where games part in a file of bare moves: no tags, no move numbers and no results.

use super::{
    draft::Written,
    moves::{Misreading, Reading, interpret},
    note::Note,
    numbering::Numbering,
};
use crate::game::Position;

/// Fewer plies than this are legal from the start too often to be a sign of a new game.
const LEAST_PLIES: usize = 4;
/// So many plies are seldom all legal from the start by chance.
const TELLING_PLIES: usize = 12;

/// The moves of one game, and what came of playing them.
pub(super) type Piece<'a> = (&'a [Written], Result<Reading, Misreading>);

/// The moves are one game if they can be, and otherwise a game for each paragraph or each line.
/// `is_list` if earlier moves have shown that they are several games.
pub(super) fn split(
    start: Position,
    moves: &[Written],
    numbering: Option<Numbering>,
    is_list: bool,
) -> (Vec<Piece<'_>>, Option<Note>) {
    let play = |piece| (piece, interpret(start, piece, numbering));
    let by_line = || moves.chunk_by(|a, b| a.line == b.line).map(play).collect::<Vec<_>>();
    let whole = play(moves);
    if moves.first().map(|first| first.line) == moves.last().map(|last| last.line) {
        return (vec![whole], None);
    }
    let reached = match &whole.1 {
        Err(misreading) if misreading.error.numberings().is_empty() => misreading.legal_plies,
        _ if is_list => 0,
        _ => return (vec![whole], could_be_games(&by_line())),
    };
    let by_paragraph = moves.chunk_by(|_, b| !b.opens_paragraph).map(play).collect::<Vec<_>>();
    let is_game = |(moves, read): &Piece<'_>| read.is_ok() && moves.len() >= LEAST_PLIES;
    let pieces = if by_paragraph.len() > 1 && by_paragraph.iter().all(is_game) {
        by_paragraph
    } else {
        let by_line = by_line();
        match [&by_paragraph, &by_line].map(|pieces| evidence(pieces, reached)) {
            [None, None] => return (vec![whole], None),
            [for_paragraphs, for_lines] if for_paragraphs >= for_lines => by_paragraph,
            _ => by_line,
        }
    };
    let text = "the moves are not one game, and are read as several".to_owned();
    let note = (!is_list).then(|| Note::new(pieces[1].0[0].line, text));
    (pieces, note)
}

/// How well the pieces pass for games of their own, or `None` if one game with a misprint is
/// likelier. Read as one game, the moves were legal for `reached` plies.
fn evidence(pieces: &[Piece<'_>], reached: usize) -> Option<usize> {
    let (mut pros, mut cons, mut offset) = (0, 0, 0);
    for (moves, read) in pieces {
        let legal = read.as_ref().map_or_else(|misreading| misreading.legal_plies, |_| moves.len());
        let gets_further = (offset..offset + legal).contains(&reached) && legal > 1;
        match legal {
            // A score sheet has two plies to a line.
            _ if moves.len() <= 2 => cons += 2,
            _ if moves.len() < LEAST_PLIES => cons += 1,
            // The first piece starts from the start in either reading.
            _ if offset == 0 => {}
            TELLING_PLIES.. => pros += 2,
            _ if legal == moves.len() || gets_further => pros += 1,
            _ => cons += 1,
        }
        offset += moves.len();
    }
    (pros > 0 && pros >= cons).then(|| pros - cons)
}

/// A warning, if lines that are one legal game would be legal games by themselves too.
fn could_be_games(lines: &[Piece<'_>]) -> Option<Note> {
    let is_game = |(moves, read): &Piece<'_>| read.is_ok() && moves.len() >= TELLING_PLIES;
    let [(first, _), (second, _), ..] = lines else { return None };
    let text =
        format!("move {} could begin a new game too; if so, put * before it", first.len() + 1);
    lines.iter().all(is_game).then(|| Note::new(second[0].line, text))
}
