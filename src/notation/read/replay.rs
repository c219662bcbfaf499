//! Plays a draft's moves, and makes records of it.

use std::mem;

use super::{
    draft::{Draft, Remarks, Written},
    error::{Cause, ReadError},
    moves::{Reading, interpret},
    note::Note,
    options::ReadOptions,
    split::split,
    tags::{disagreement, finish, take_start},
    tree,
};
use crate::{
    game::{Game, Position},
    notation::{escape::one_line, record::Record, result::played_on, tags::Tags},
};

/// A game that was read from a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadGame {
    /// The game.
    pub record: Record,
    /// The line of the file on which it begins, counted from 1.
    pub line: usize,
    /// What was odd in it.
    pub notes: Vec<Note>,
    /// Whether its text says something that the record doesn't, such as a `#` remark.
    pub(crate) drops_text: bool,
}

/// One game, unless the draft turns out to be a list of them.
pub(super) fn replay(mut draft: Draft, options: ReadOptions) -> Vec<Result<ReadGame, ReadError>> {
    draft.drop_move_numbers();
    let is_bare = draft.is_bare();
    let start = match checked_start(&mut draft, options) {
        Ok(start) => start,
        Err(error) => return vec![Err(error)],
    };
    let moves = mem::take(&mut draft.moves);
    let (pieces, note) = if is_bare {
        split(start, &moves, options.numbering, draft.continues_list)
    } else {
        (vec![(&moves[..], interpret(start, &moves, options.numbering))], None)
    };
    draft.notes.extend(note);
    // In a list, a title goes with the first game and a result with the last.
    let (count, mut result) = (pieces.len(), draft.result.take());
    let games = pieces.into_iter().enumerate().map(|(index, (moves, reading))| {
        let mut own = mem::take(&mut draft);
        own.result = result.take_if(|_| index + 1 == count);
        if index > 0 {
            own.first_line = moves[0].line;
        }
        record(own, moves, reading.map_err(|misreading| misreading.error)?)
    });
    games.collect()
}

fn checked_start(draft: &mut Draft, options: ReadOptions) -> Result<Position, ReadError> {
    let start = take_start(&mut draft.tags, draft.start, options.rules);
    let start = match (start.map_err(|cause| cause.at(draft.first_line)), draft.error.take()) {
        // Whatever else is wrong with another game's record is not ours to judge.
        (Err(foreign), _) if foreign.is_foreign() => return Err(foreign),
        (_, Some(error)) | (Err(error), None) => return Err(error),
        (Ok(start), None) => start,
    };
    match draft.first_number {
        Some((number @ 2.., 0)) if start == Position::start(start.rules()) => {
            Err(Cause::LateStart(number).at(draft.first_line))
        }
        _ => Ok(start),
    }
}

fn record(draft: Draft, moves: &[Written], reading: Reading) -> Result<ReadGame, ReadError> {
    let Draft { first_line: line, mut tags, mut notes, mut result, title, preface, .. } = draft;
    let conflict = result.as_ref().and_then(|closing| disagreement(&tags, closing));
    result.take_if(|_| conflict.is_some());
    let drops_text = finish(&mut tags, &title, result.as_deref()) || conflict.is_some();
    let preface = with_comment_tag(preface, &mut tags);
    let mut record = tree::build(reading.game, preface, moves, reading.convention)
        .map_err(|cause| cause.at(line))?;
    record.tags = tags;

    notes.extend(conflict.map(|text| Note::new(line, text)));
    notes.extend(reading.note);
    notes.extend(miscounted_capture(record.game(), moves));
    let line_of = |ply: usize| moves.get(ply).or(moves.last()).map_or(line, |written| written.line);
    notes.extend(odd_ending(&record).map(|(ply, text)| Note::new(line_of(ply), text)));
    Ok(ReadGame { record, line, notes, drops_text: drops_text || draft.drops_text })
}

/// We write what stands before the first move as the tag `Comment`.
fn with_comment_tag(preface: Remarks, tags: &mut Tags) -> Remarks {
    let mut remarks = Remarks::default();
    remarks.annotation.comment = one_line(&tags.take("Comment").unwrap_or_default());
    remarks.absorb(preface);
    remarks
}

fn miscounted_capture(game: &Game, moves: &[Written]) -> Option<Note> {
    let is_miscounted = |&ply: &usize| {
        let Some(said) = moves[ply].captured else { return false };
        let captured = game.captured_at(ply);
        // On a game's last move, Aualé adds the seeds that are left in the mover's row.
        let share = game.positions()[ply + 1].row(game.moves()[ply].side()).seeds();
        let is_last = || game.after(ply + 1).outcome().is_some();
        said != u16::from(captured) && !(said == u16::from(captured + share) && is_last())
    };
    let ply = (0..moves.len()).find(is_miscounted)?;
    let text =
        format!("move {} captures {} seeds, not what it says", ply + 1, game.captured_at(ply));
    Some(Note::new(moves[ply].line, text))
}

/// A remark, with its ply, if play goes on past the end or our rules give another winner.
fn odd_ending(record: &Record) -> Option<(usize, String)> {
    let (plies, ours) = record.game().first_end()?;
    let is_other_winner = record.recorded_result().is_some_and(|said| said.winner != ours.winner());
    let dispute = record.dispute().filter(|_| is_other_winner);
    dispute.map(|text| (plies, text)).or_else(|| played_on(record.game()))
}
