//! Checks a layer's values, given those below it.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::{BuildError, solve::solve_layer};
use crate::{
    control::Control,
    endgame::{
        TableError, Tables,
        index::{bare_board, has_matrix_row, row_count, rows},
        layer::Layer,
    },
    format::FileErrorKind,
    game::{Board, Lead, Row},
};

/// Opponent's rows checked together. Their successors are neighbours, and their entries fit the cache.
const GROUP_ROWS: usize = 256;

/// Checks each value of a layer against its successors by plain move generation,
/// which shares nothing with the builder's sweeps. Values in a loop could agree with each other and
/// still be wrong, so a layer with loops is solved again. Returns the boards in loops.
///
/// Runs on rayon's current pool. The layers up to it must have passed a check of the whole.
pub(crate) fn verify(tables: &Tables, seeds: u8, control: &Control) -> Result<u64, BuildError> {
    let layer = tables.layer(seeds);
    check_successors(tables, layer, control)?;
    if layer.loop_boards() > 0 {
        let again = solve_layer(tables, seeds, control)?;
        let entries = layer.entries();
        let is_same =
            (0..).zip(again.halves_taken.as_ref()).all(|(at, &halves)| entries.get(at) == halves)
                && again.loop_boards == layer.loop_boards()
                && layer.tangles().eq(again.tangles);
        if !is_same {
            return Err(layer
                .file()
                .error(FileErrorKind::Damaged("its loops are wrongly solved"))
                .into());
        }
    }
    Ok(layer.loop_boards())
}

fn check_successors(tables: &Tables, layer: &Layer, control: &Control) -> Result<(), BuildError> {
    let (layout, done) = (layer.layout(), AtomicU64::new(0));
    (0..=layout.seeds()).try_for_each(|other_seeds| {
        let own_seeds = layout.seeds() - other_seeds;
        let others: Vec<_> = rows(other_seeds).filter(|&row| has_matrix_row(row)).collect();
        others.par_chunks(GROUP_ROWS).with_max_len(1).try_for_each(|others| {
            control.check()?;
            rows(own_seeds).try_for_each(|own| check_boards(tables, layer, own, others))?;
            let boards = (others.len() * row_count(own_seeds)) as u64;
            let done = done.fetch_add(boards, Ordering::Relaxed) + boards;
            control.report(done as f64 / layout.entries() as f64);
            Ok(())
        })
    })
}

fn check_boards(
    tables: &Tables,
    layer: &Layer,
    own: Row,
    others: &[Row],
) -> Result<(), TableError> {
    for &other in others {
        let board = bare_board(own, other, tables.rules());
        let (stored, best) =
            tables.probe(board).zip(tables.look_ahead(board)).expect("the layers have passed");
        // A tangled board is in its successors' history, so their entries don't apply.
        if stored != best && layer.tangle(board).is_none() {
            return Err(layer.file().error(mismatch(board, stored, best)));
        }
    }
    Ok(())
}

fn mismatch(board: Board, Lead(stored): Lead, Lead(best): Lead) -> FileErrorKind {
    let pits = [board.own(), board.other()].map(Row::pits);
    let pits = pits.as_flattened().iter().map(u8::to_string).collect::<Vec<_>>().join("-");
    FileErrorKind::Unsuitable(format!(
        "{pits} has the value {stored}, but its best move gives {best}"
    ))
}
