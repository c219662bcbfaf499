//! Plays a draft's moves, and makes records of it.

use super::{
    Fault, Games, MAX_GAMES, MAX_PLIES, ReadError,
    draft::{Draft, Written},
    tags::{disagreement, finished_tags, take_start},
    words::Spelling,
};
use crate::{
    game::{Game, Move, Position, Rules, Side},
    notation::{Record, Tags, playstrategy::Square, quoted},
};

/// Unnumbered lines that are shorter than this are never taken for games of their own.
const LEAST_PLIES_ALONE: usize = 4;
/// Lines of this length are seldom all legal from the start by chance.
const TELLING_PLIES: usize = 12;

pub(super) fn moves_alone(mut draft: Draft<'_>, start: Position) -> Result<Game, ReadError> {
    if draft.tags != Tags::default() {
        return Err(Fault::NotMoves.into());
    }
    draft.drop_move_numbers()?;
    play(start, &draft.moves)
}

pub(super) fn add(mut draft: Draft<'_>, rules: Rules, games: &mut Games) -> Result<(), ReadError> {
    let is_untagged = draft.tags == Tags::default() && draft.start.is_none();
    for (line, title) in &draft.titles {
        games.notes.push(format!("line {line}: {} is taken for a title", quoted(title)));
    }
    if is_untagged && draft.moves.is_empty() && draft.result.is_none() {
        if let Some(record) = games.records.last_mut() {
            let last = record.game.moves().len().saturating_sub(1);
            let prose =
                draft.titles.iter().map(|(_, title)| *title).chain([&*draft.preface.comment]);
            prose
                .filter(|text| !text.is_empty())
                .for_each(|text| record.annotate(last).add_comment(text));
        }
        return Ok(());
    }
    draft.drop_move_numbers()?;
    let start = take_start(&mut draft, rules).map_err(|fault| fault.at(draft.first_line))?;
    if let Some((number @ 2.., 0)) =
        draft.first_number.filter(|_| start == Position::start(start.rules()))
    {
        return Err(Fault::LateStart(number).at(draft.first_line));
    }
    if let Some((line, number)) = draft.odd_number {
        games
            .notes
            .push(format!("line {line}: the number {number} doesn't fit the moves before it"));
    }
    games
        .notes
        .extend(disagreement(&draft).map(|remark| format!("line {}: {remark}", draft.first_line)));
    let may_split = is_untagged && draft.last_number == 0;
    let played = if may_split {
        split(start, &draft.moves, games)?
    } else {
        vec![play(start, &draft.moves)?]
    };

    let (tags, mut first) = (finished_tags(&mut draft), 0);
    for game in played {
        let moves = first..first + game.moves().len();
        remark_on(&game, &draft.moves[moves.clone()], &mut games.notes);
        let annotations = draft.annotations.range(moves.clone());
        let annotations = annotations.map(|(ply, note)| (ply - first, note.clone())).collect();
        // Lines that turn out to be games have at most a title, which goes with the first.
        let tags = if first == 0 { tags.clone() } else { Tags::default() };
        games.records.push(Record { tags, game, annotations });
        first = moves.end;
    }
    if games.records.len() > MAX_GAMES {
        return Err(Fault::TooMany("games", MAX_GAMES).at(draft.first_line));
    }
    Ok(())
}

/// Bare moves are one game if they can be, and otherwise a game for each paragraph or each line.
fn split(start: Position, moves: &[Written], games: &mut Games) -> Result<Vec<Game>, ReadError> {
    let lines: Vec<&[Written]> = moves.chunk_by(|a, b| a.line == b.line).collect();
    let paragraphs: Vec<&[Written]> = moves.chunk_by(|_, b| !b.opens_paragraph).collect();
    let apart = |pieces: &[&[Written]], least: usize| {
        let is_likely = pieces.len() > 1 && pieces.iter().all(|piece| piece.len() >= least);
        is_likely
            .then(|| pieces.iter().map(|piece| play(start, piece)).collect::<Result<Vec<_>, _>>())
    };
    let mut error = match play(start, moves) {
        Ok(game) => {
            if let Some(Ok(_)) = apart(&lines, TELLING_PLIES) {
                games.notes.push(format!(
                    "line {}: move {} could begin a new game too; if so, put * before it",
                    lines[1][0].line,
                    lines[0].len() + 1,
                ));
            }
            return Ok(vec![game]);
        }
        Err(error) => error,
    };
    for pieces in [paragraphs, lines] {
        match apart(&pieces, LEAST_PLIES_ALONE) {
            Some(Ok(played)) => {
                let (line, count) = (pieces[1][0].line, played.len());
                games.notes.push(format!("line {line}: the moves are read as {count} games"));
                return Ok(played);
            }
            // The reading that gets well further is the likelier one.
            Some(Err(later)) if later.line > error.line.map(|line| line + 1) => error = later,
            _ => {}
        }
    }
    Err(error)
}

fn play(start: Position, moves: &[Written]) -> Result<Game, ReadError> {
    let has_case = |side| {
        moves
            .iter()
            .any(|m| matches!(m.spelling, Spelling::Letter(letter) if letter.side() == side))
    };
    let is_cased = has_case(Side::South) && has_case(Side::North);
    let mut game = Game::new(start);
    for (number, written) in (1..).zip(moves) {
        let (before, fail) = (game.position(), |fault: Fault| fault.at(written.line));
        if number > MAX_PLIES {
            return Err(fail(Fault::TooMany("moves in a game", MAX_PLIES)));
        }
        let chosen = match written.spelling {
            Spelling::Letter(letter) if is_cased => letter,
            Spelling::Letter(letter) => Move::new(before.mover(), letter.pit()),
            Spelling::Squares(from, _) => from.0,
            Spelling::Number(pit) => Move::from_place(pit.into())
                .ok_or_else(|| fail(Fault::NotAMove(quoted(&pit.to_string()))))?,
        };
        game.play_on(chosen).map_err(|reason| fail(Fault::Illegal { number, chosen, reason }))?;
        let last = Square::last_sown(before, chosen);
        if let Spelling::Squares(from, to) = written.spelling
            && to != last
        {
            let (written, last) = (format!("{from}{to}"), last.to_string());
            return Err(fail(Fault::WrongLastPit { number, written, last }));
        }
    }
    Ok(game)
}

fn remark_on(game: &Game, moves: &[Written], notes: &mut Vec<String>) {
    let is_miscounted = |&ply: &usize| {
        moves[ply].captured.is_some_and(|seeds| seeds != u16::from(game.captured_at(ply)))
    };
    if let Some(ply) = (0..moves.len()).find(is_miscounted) {
        let (line, number, seeds) = (moves[ply].line, ply + 1, game.captured_at(ply));
        notes.push(format!("line {line}: move {number} captures {seeds} seeds, not what it says"));
    }
    if let Some((plies, remark)) = played_on(game) {
        notes.push(format!("line {}: {remark}", moves[plies].line));
    }
}

/// If moves follow the game's end: the index of the first, and a remark on it.
pub(crate) fn played_on(game: &Game) -> Option<(usize, String)> {
    let (plies, outcome) = game.first_end().filter(|&(plies, _)| plies < game.moves().len())?;
    let ending = outcome.ending().name();
    Some((
        plies,
        format!("play goes on, though the game ended {outcome} by {ending} after move {plies}"),
    ))
}
