//! Checks a finished layer's values, and counts them.
//!
//! Both look one move ahead with code that the sweeps don't share, so that a fault in the sweeps can't
//! hide itself.

use std::{
    io::{self, Write},
    process,
    sync::atomic::{AtomicU64, Ordering},
};

use rayon::prelude::*;

use super::{
    error::BuildError,
    plan::{Job, Resources},
    solve::solve_layer,
    strips::Strips,
    work_files,
};
use crate::{
    control::{Control, Stopped},
    endgame::{
        Tables,
        index::{bare_board, has_matrix_row, matrix_rows, rank, row_count, rows},
        layer::Layer,
    },
    format::{FileError, FileErrorKind},
    game::{Board, Lead, Pit, ROW_PITS, Row},
};

/// Checks each value of a layer against its successors. Values in a loop could agree with each
/// other and still be wrong, so a layer with loops is solved again. Returns the boards in loops.
///
/// Runs on rayon's current pool, with a team of one. The layers up to it must have passed a check of
/// the whole.
pub(crate) fn verify(
    tables: &Tables,
    seeds: u8,
    resources: &Resources,
    control: &Control,
) -> Result<u64, BuildError> {
    let layer = tables.layer(seeds);
    check_successors(tables, layer, control)?;
    if layer.loop_boards() > 0 {
        let strips = Strips::new(seeds);
        let mut job = Job::new(tables, &strips, resources);
        resources.check_memory(job.plan.memory)?;
        // A build may be at work beside this, or another check.
        job.scratch.set_extension(format!("verify-{}", process::id()));
        let is_same = solves_to(&job, layer.contents(), &control.silent());
        work_files::remove(&job.scratch);
        if !is_same? {
            let damage = FileErrorKind::Damaged("its loops are wrongly solved");
            return Err(layer.file().error(damage).into());
        }
    }
    Ok(layer.loop_boards())
}

fn solves_to(job: &Job<'_>, contents: &[u8], control: &Control) -> Result<bool, BuildError> {
    let mut comparison = Comparison(Some(contents));
    let written = solve_layer(job, control)?.write(&mut comparison, control);
    control.check()?;
    // A fault of the work files says nothing about the table.
    written.map_err(|error| FileError::new(&job.scratch, error))?;
    Ok(comparison.0.is_some_and(<[u8]>::is_empty))
}

/// A writer that holds the bytes that it still expects, or `None` once it has been given others.
struct Comparison<'a>(Option<&'a [u8]>);

impl Write for Comparison<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.and_then(|expected| expected.strip_prefix(bytes));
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

fn check_group(tables: &Tables, layer: &Layer, others: &[Row]) -> Result<(), FileError> {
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
        // A sample is also checked by plain moves, which don't treat the two rows apart.
        check_board(tables, layer, board(column % others.len()))?;
    }
    Ok(())
}

fn check_board(tables: &Tables, layer: &Layer, board: Board) -> Result<(), FileError> {
    let (Lead(stored), Lead(best)) =
        tables.probe(board).zip(tables.look_ahead(board)).expect("the layers have passed");
    // A tangled board is in its successors' history, so their entries don't apply.
    if stored != best && layer.tangle(board).is_none() {
        let pits = board.pits().map(|seeds| seeds.to_string()).join("-");
        let message = format!("{pits} has the value {stored}, but its best move gives {best}");
        return Err(layer.file().error(FileErrorKind::Unsuitable(message)));
    }
    Ok(())
}

/// Entries counted in one go.
const BATCH: u64 = 1 << 20;

/// By the half seeds that the mover takes, with room for any byte.
type Counts = Vec<u64>;

/// The leads that occur among all boards of `seeds` seeds, lowest first, each with its count.
/// Runs on rayon's current pool. The layers up to it must have passed a check of the whole.
pub(crate) fn histogram(
    tables: &Tables,
    seeds: u8,
    control: &Control,
) -> Result<Vec<(Lead, u64)>, Stopped> {
    let layer = tables.layer(seeds);
    let (len, entries) = (layer.layout().entries(), layer.entries());
    let stored = (0..len.div_ceil(BATCH)).into_par_iter().map(|batch| {
        let batch = batch * BATCH..len.min((batch + 1) * BATCH);
        control.check().map(|()| count(batch.map(|entry| entries.get(entry))))
    });
    let mut counts = stored.try_reduce(|| count([]), sum)?;
    control.report(0.3);
    // A board whose opponent has no empty pit is not stored, so its value comes from its moves.
    for other_seeds in 0..=seeds {
        let full_rows: Vec<_> = rows(other_seeds).filter(|&row| !has_matrix_row(row)).collect();
        let unstored = full_rows.par_chunks(GROUP_ROWS).map(|others| {
            control.check()?;
            let (mut look_ahead, mut counts) = (LookAhead::new(tables, seeds, others), count([]));
            for own in rows(seeds - other_seeds) {
                look_ahead.halves_taken(own).iter().for_each(|&it| counts[usize::from(it)] += 1);
            }
            Ok(counts)
        });
        counts = sum(counts, unstored.try_reduce(|| count([]), sum)?)?;
    }
    let leads = (0..=2 * seeds).map(|halves| Lead::from_halves_taken(halves, seeds));
    Ok(leads.zip(counts).filter(|&(_, count)| count > 0).collect())
}

fn count(taken: impl IntoIterator<Item = u8>) -> Counts {
    let mut counts = vec![0; 256];
    taken.into_iter().for_each(|halves| counts[usize::from(halves)] += 1);
    counts
}

fn sum(a: Counts, b: Counts) -> Result<Counts, Stopped> {
    Ok(a.into_iter().zip(b).map(|(a, b)| a + b).collect())
}

/// Opponent's rows that go together. Their successors are neighbours, which fit the cache.
const GROUP_ROWS: usize = 512;

/// Gives boards their values from their successors: a group of opponent's rows, against one mover's
/// row after another.
struct LookAhead<'a> {
    tables: &'a Tables,
    others: &'a [Row],
    seeds: u8,
    /// By the seeds that are sown, then by their pit.
    sowings: Vec<[Vec<SameCapture>; ROW_PITS]>,
    halves: Vec<u8>,
}

/// The opponent's rows from which one sowing takes the same number of seeds.
struct SameCapture {
    taken: u8,
    /// Each one's place in the group, and the rank of what is left of it.
    rows: Vec<(u32, u32)>,
}

impl<'a> LookAhead<'a> {
    /// For boards of `seeds` seeds. `others` must be of one size, and the layers must have passed a
    /// check of the whole.
    fn new(tables: &'a Tables, seeds: u8, others: &'a [Row]) -> Self {
        let sowings = (0..=seeds - others[0].seeds())
            .map(|sown| Pit::ALL.map(|pit| by_capture(tables, others, pit, sown)))
            .collect();
        Self { tables, others, seeds, sowings, halves: vec![0; others.len()] }
    }

    /// The half seeds that the mover takes with the best move, against each of the opponent's rows.
    fn halves_taken(&mut self, own: Row) -> &[u8] {
        let Self { tables, others, seeds, .. } = *self;
        let board = |other| bare_board(own, other, tables.rules());
        // First the fewest that the opponent takes.
        let halves = &mut self.halves[..];
        halves.fill(u8::MAX);
        for pit in own.occupied() {
            let own_after = board(others[0]).play(pit).other();
            for group in &self.sowings[usize::from(own.seeds_in(pit))][pit.index()] {
                let layer = tables.layer(seeds - group.taken);
                let (entries, start) =
                    (layer.entries(), layer.layout().matrix_row_start(own_after));
                for &(place, rank) in &group.rows {
                    let least = &mut halves[place as usize];
                    *least = entries.get(start + u64::from(rank)).min(*least);
                }
            }
        }
        if halves.iter().copied().max() <= Some(2 * seeds) {
            halves.iter_mut().for_each(|least| *least = 2 * seeds - *least);
            return halves;
        }
        for (least, &other) in halves.iter_mut().zip(others) {
            // Where no move leaves the opponent a seed, the rules of the ending decide.
            *least = (2 * seeds)
                .checked_sub(*least)
                .unwrap_or_else(|| by_plain_moves(tables, board(other)));
        }
        halves
    }
}

/// The half seeds that the mover takes on one board, by the game's own list of moves.
fn by_plain_moves(tables: &Tables, board: Board) -> u8 {
    tables.look_ahead(board).expect("the layers have passed").halves_taken(board.seeds())
}

/// What `sown` seeds from `pit` do to each of `others`. The mover's other pits make no difference.
fn by_capture(tables: &Tables, others: &[Row], pit: Pit, sown: u8) -> Vec<SameCapture> {
    let (mut pits, mut by_capture) = ([0; ROW_PITS], Vec::<SameCapture>::new());
    pits[pit.index()] = sown;
    for (place, &other) in (0..).zip(others).filter(|_| sown > 0) {
        let after = bare_board(Row::new(pits, 0), other, tables.rules()).play(pit);
        if after.own().is_empty() {
            continue;
        }
        let (taken, row) = (after.other().store(), (place, rank(after.own()) as u32));
        match by_capture.iter_mut().find(|group| group.taken == taken) {
            Some(group) => group.rows.push(row),
            None => by_capture.push(SameCapture { taken, rows: vec![row] }),
        }
    }
    by_capture
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    #[test]
    fn looking_ahead_agrees_with_the_list_of_moves_on_every_board() {
        for (rules, seeds) in [(Rules::Abapa, 13), (Rules::Abapa, 3), (Rules::Awari, 8)] {
            let tables = Tables::built_in(rules);
            tables.check_all(&Control::new()).unwrap();
            for other_seeds in 0..=seeds {
                let others: Vec<_> = rows(other_seeds).collect();
                let mut look_ahead = LookAhead::new(&tables, seeds, &others);
                for own in rows(seeds - other_seeds) {
                    let plain = others
                        .iter()
                        .map(|&it| by_plain_moves(&tables, bare_board(own, it, rules)));
                    assert!(plain.eq(look_ahead.halves_taken(own).iter().copied()));
                }
            }
        }
    }
}
