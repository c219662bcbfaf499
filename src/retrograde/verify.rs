//! Checks a layer's values, given those below it.

use std::{
    io::{self, Write},
    process,
    sync::atomic::{AtomicU64, Ordering},
};

use rayon::prelude::*;

use super::{
    Alone, BuildError, Room,
    job::Job,
    look_ahead::{GROUP_ROWS, LookAhead},
    plan::Plan,
    solve::solve_layer,
    strips::Strips,
};
use crate::{
    control::Control,
    endgame::{
        TableError, Tables,
        index::{bare_board, matrix_rows, row_count, rows},
        layer::Layer,
    },
    format::FileErrorKind,
    game::{Board, Lead, Row},
};

/// Checks each value of a layer against its successors. Values in a loop could agree with each
/// other and still be wrong, so a layer with loops is solved again. Returns the boards in loops.
///
/// Runs on rayon's current pool. The layers up to it must have passed a check of the whole.
pub(crate) fn verify(
    tables: &Tables,
    seeds: u8,
    room: &Room,
    control: &Control,
) -> Result<u64, BuildError> {
    let layer = tables.layer(seeds);
    check_successors(tables, layer, control)?;
    if layer.loop_boards() > 0 {
        // A build may be at work beside this, or another check.
        let scratch = room
            .work_folder(tables.rules(), seeds)
            .with_extension(format!("verify-{}", process::id()));
        let job = Job { lower: tables, seeds, team: &Alone, scratch, save_every: None };
        let is_same = solves_alike(&job, room, layer.contents(), &control.silent());
        job.clear_scratch();
        if !is_same? {
            let damage = FileErrorKind::Damaged("its loops are wrongly solved");
            return Err(layer.file().error(damage).into());
        }
    }
    Ok(layer.loop_boards())
}

fn solves_alike(
    job: &Job<'_>,
    room: &Room,
    contents: &[u8],
    control: &Control,
) -> Result<bool, BuildError> {
    let strips = Strips::new(job.seeds);
    let plan = Plan::new(&strips, room.means);
    room.check_memory(plan.memory)?;
    let mut expected = Expected(contents);
    let written = solve_layer(job, &plan, control)?.write(&mut expected, control);
    control.check()?;
    Ok(written.is_ok() && expected.0.is_empty())
}

/// Takes only the bytes that it holds.
struct Expected<'a>(&'a [u8]);

impl Write for Expected<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.strip_prefix(bytes).ok_or(io::ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn check_successors(tables: &Tables, layer: &Layer, control: &Control) -> Result<(), BuildError> {
    let (layout, done) = (layer.layout(), AtomicU64::new(0));
    (0..=layout.seeds()).try_for_each(|other_seeds| {
        let own_seeds = layout.seeds() - other_seeds;
        let others: Vec<_> = matrix_rows(other_seeds).collect();
        others.par_chunks(GROUP_ROWS).with_max_len(1).try_for_each(|others| {
            control.check()?;
            check_group(tables, layer, others)?;
            let boards = (others.len() * row_count(own_seeds)) as u64;
            let done = done.fetch_add(boards, Ordering::Relaxed) + boards;
            control.report(done as f64 / layout.entries() as f64);
            Ok(())
        })
    })
}

fn check_group(tables: &Tables, layer: &Layer, others: &[Row]) -> Result<(), TableError> {
    let (seeds, entries) = (layer.layout().seeds(), layer.entries());
    let (own_seeds, start) =
        (seeds - others[0].seeds(), layer.layout().matrix_row_start(others[0]));
    let (mut look_ahead, width) = (LookAhead::new(tables, seeds, others), row_count(own_seeds));
    for (column, own) in rows(own_seeds).enumerate() {
        let board = |place: usize| bare_board(own, others[place], tables.rules());
        for (place, &best) in look_ahead.halves_taken(own).iter().enumerate() {
            if entries.get(start + (place * width + column) as u64) != best {
                check_board(tables, layer, board(place))?;
            }
        }
        // A sample goes the long way too, which doesn't take a move apart into its two rows.
        check_board(tables, layer, board(column % others.len()))?;
    }
    Ok(())
}

fn check_board(tables: &Tables, layer: &Layer, board: Board) -> Result<(), TableError> {
    let (stored, best) =
        tables.probe(board).zip(tables.look_ahead(board)).expect("the layers have passed");
    // A tangled board is in its successors' history, so their entries don't apply.
    if stored != best && layer.tangle(board).is_none() {
        return Err(layer.file().error(mismatch(board, stored, best)));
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
