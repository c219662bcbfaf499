//! Hangs marks, comments and variations on a record's main line.

use super::{
    draft::{Draft, Remarks, Written},
    error::Cause,
    lexer::Content,
    limits::MAX_TREE_PLIES,
    moves::{Convention, play},
};
use crate::{
    game::Game,
    notation::{
        escape::{PLAYED_ON, one_line, unescape},
        record::{NodeId, Record},
    },
};

/// A variation that is still text. It could be played in place of `node`'s move, which is `ply`.
struct Unread {
    node: NodeId,
    ply: usize,
    text: String,
}

/// Makes a record of `game`, which was played from `moves`.
pub(super) fn build(
    mut game: Game,
    preface: Remarks,
    moves: &[Written],
    convention: Convention,
) -> Result<Record, Cause> {
    let mut remarks = vec![preface];
    remarks.extend(moves.iter().map(|written| written.remarks.clone()));
    play_on(&mut game, &mut remarks);
    let mut record = Record::new(game);
    // A stack in place of recursion, so that deep nesting holds no text twice.
    let mut unread = Vec::new();
    for (plies, remarks) in remarks.into_iter().enumerate().rev() {
        let node = record.main_line()[plies];
        attach(&mut record, node, plies.saturating_sub(1), remarks, &mut unread);
    }
    while let Some(variation) = unread.pop() {
        // Text in brackets that is no legal variation is a comment.
        if add_variation(&mut record, &variation, convention, &mut unread).is_none() {
            let text = unescape(&one_line(&variation.text));
            record.annotation_mut(variation.node).add_comment(&text);
        }
        if record.node_count() > MAX_TREE_PLIES + 1 {
            return Err(Cause::TooMany("moves in a game and its variations", MAX_TREE_PLIES));
        }
    }
    Ok(record)
}

/// Takes the moves past the game's end out of the last comment, where OGN keeps them.
fn play_on(game: &mut Game, remarks: &mut Vec<Remarks>) -> Option<()> {
    let last = &mut remarks.last_mut()?.annotation;
    let (before, rest) = last.comment.split_once(PLAYED_ON).filter(|_| game.outcome().is_some())?;
    let (text, after) = rest.rsplit_once(']')?;
    let draft =
        Draft::of_text(&text.replace('<', "{").replace('>', "}"), Content::Variation).ok()?;
    let more = play(game.position(), &draft.moves, Convention::default()).ok()?;
    if draft.moves.is_empty() || !draft.preface.annotation.is_empty() {
        return None;
    }
    last.comment = one_line(&format!("{before} {after}"));
    remarks.extend(draft.moves.into_iter().map(|written| written.remarks));
    more.moves().iter().try_for_each(|&chosen| game.play_on(chosen)).ok()
}

fn attach(
    record: &mut Record,
    node: NodeId,
    ply: usize,
    remarks: Remarks,
    unread: &mut Vec<Unread>,
) {
    let Remarks { mut annotation, variations } = remarks;
    annotation.comment = unescape(&annotation.comment);
    *record.annotation_mut(node) = annotation;
    unread.extend(variations.into_iter().rev().map(|text| Unread { node, ply, text }));
}

/// Changes nothing unless the whole variation is legal.
fn add_variation(
    record: &mut Record,
    &Unread { node, ply, ref text }: &Unread,
    convention: Convention,
    unread: &mut Vec<Unread>,
) -> Option<()> {
    let parent = record[node].parent()?;
    let mut draft = Draft::of_text(&text[1..text.len() - 1], Content::Variation).ok()?;
    let game = play(record[parent].position(), &draft.moves, convention).ok()?;
    let is_misplaced = draft.first_number.is_some_and(|(number, plies_before)| {
        usize::from(number) != record.game().move_number(ply + plies_before)
    });
    if is_misplaced {
        return None;
    }
    // What stands before the first move, or after the last, goes with that move.
    let first = &mut draft.moves.first_mut()?.remarks;
    draft.preface.absorb(std::mem::take(first));
    *first = draft.preface;
    let result = draft.result.filter(|result| result != "*").unwrap_or_default();
    draft.moves.last_mut()?.remarks.annotation.add_comment(&result);

    let mut nodes = vec![parent];
    for &chosen in game.moves() {
        nodes.push(record.add_child(*nodes.last()?, chosen).ok()?);
    }
    for (index, written) in draft.moves.into_iter().enumerate().rev() {
        attach(record, nodes[index + 1], ply + index, written.remarks, unread);
    }
    Some(())
}
