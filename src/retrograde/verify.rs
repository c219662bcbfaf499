//! Checks a finished layer's values, and counts them.
//!
//! Both look one move ahead with code that the sweeps don't share, so that a fault in the sweeps can't
//! hide itself.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    iter, process,
};

use rayon::prelude::*;

use super::{
    columns::{Columns, Room, Wanted},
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
        index::{
            bare_board, has_matrix_row, matrix_row, matrix_row_count, matrix_rows, rank, row_count,
            rows,
        },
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
        let mut job = Job::new(tables, &strips, layer.form(), resources);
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
    let written = solve_layer(job, None, control)?.write(&mut comparison, control);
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
    let layout = layer.layout();
    let count = control.counter(layout.entries() as usize);
    (0..=layout.seeds()).try_for_each(|other_seeds| {
        let others: Vec<_> = matrix_rows(other_seeds).collect();
        groups(&others).try_for_each(|others| check_group(tables, layer, others, control, &count))
    })
}

fn check_group(
    tables: &Tables,
    layer: &Layer,
    others: &[Row],
    control: &Control,
    count: impl Fn(usize),
) -> Result<(), BuildError> {
    /// The mover's rows whose stored values are read together.
    const COLUMNS: usize = 448;
    let (seeds, matrix, first_row) =
        (layer.layout().seeds(), others[0].seeds(), matrix_row(others[0]));
    let (mut look_ahead, owns) =
        (LookAhead::new(tables, seeds, others), Vec::from_iter(rows(seeds - matrix)));
    let (mut stored, mut room) = (vec![[0; COLUMNS]; others.len()], Room::default());
    for (first, owns) in iter::zip((0..).step_by(COLUMNS), owns.chunks(COLUMNS)) {
        control.check()?;
        let columns = Columns::of_range(layer, matrix, first..first + owns.len());
        for (place, stored) in stored.iter_mut().enumerate() {
            columns.prefetch(first_row + (place + 2).min(others.len() - 1));
            columns.read(first_row + place, stored, &mut room);
        }
        for (at, &own) in owns.iter().enumerate() {
            let board = |place: usize| bare_board(own, others[place], tables.rules());
            for (place, (&best, stored)) in
                iter::zip(look_ahead.halves_taken(own), &stored).enumerate()
            {
                if stored[at] != best {
                    check_board(tables, layer, board(place))?;
                }
            }
            // A sample is also checked by plain moves, which don't treat the two rows apart.
            check_board(tables, layer, board((first + at) % others.len()))?;
        }
        count(owns.len() * others.len());
    }
    Ok(())
}

fn check_board(tables: &Tables, layer: &Layer, board: Board) -> Result<(), FileError> {
    let Some((Lead(stored), Lead(best))) = tables.probe(board).zip(tables.look_ahead(board)) else {
        return tables.ensure_sound();
    };
    // A tangled board is in its successors' history, so their entries don't apply.
    if stored != best && layer.tangle(board).is_none() {
        let pits = board.pits().map(|seeds| seeds.to_string()).join("-");
        let message = format!("{pits} has the value {stored}, but its best move gives {best}");
        return Err(layer.file().error(FileErrorKind::Unsuitable(message)));
    }
    Ok(())
}

/// By the half seeds that the mover takes, with room for any byte. Each count is in parts that take
/// turns, since neighbours are often equal, and one addition would have to wait for the last.
type Counts = Vec<[u64; PARTS]>;
const PARTS: usize = 4;

/// The leads that occur among all boards of `seeds` seeds, lowest first, each with its count.
/// Runs on rayon's current pool. The layers up to it must have passed a check of the whole.
pub(crate) fn histogram(
    tables: &Tables,
    seeds: u8,
    control: &Control,
) -> Result<Vec<(Lead, u64)>, Stopped> {
    let layer = tables.layer(seeds);
    let mut counts = no_counts();
    for matrix in 0..=seeds {
        let width = row_count(seeds - matrix);
        let columns = Columns::of_range(layer, matrix, 0..width);
        let start = || (no_counts(), vec![0; width], Room::default());
        let rows = (0..matrix_row_count(matrix)).into_par_iter();
        let stored = rows.try_fold(start, |(mut counts, mut entries, mut room), row| {
            control.check()?;
            columns.read(row, &mut entries, &mut room);
            count(&mut counts, &entries);
            Ok((counts, entries, room))
        });
        counts = sum(counts, stored.map(|it| it.map(|it| it.0)).try_reduce(no_counts, sum)?)?;
    }
    control.report(0.3);
    // A board whose opponent has no empty pit is not stored, so its value comes from its moves.
    for other_seeds in 0..=seeds {
        let full_rows: Vec<_> = rows(other_seeds).filter(|&row| !has_matrix_row(row)).collect();
        let unstored = groups(&full_rows).map(|others| {
            control.check()?;
            let (mut look_ahead, mut counts) = (LookAhead::new(tables, seeds, others), no_counts());
            for own in rows(seeds - other_seeds) {
                count(&mut counts, look_ahead.halves_taken(own));
            }
            Ok(counts)
        });
        counts = sum(counts, unstored.try_reduce(no_counts, sum)?)?;
    }
    let leads = (0..=2 * seeds).map(|halves| Lead::from_halves_taken(halves, seeds));
    let counts = counts.iter().map(|parts| parts.iter().sum());
    Ok(leads.zip(counts).filter(|&(_, count)| count > 0).collect())
}

fn no_counts() -> Counts {
    vec![[0; PARTS]; 256]
}

fn count(counts: &mut Counts, entries: &[u8]) {
    let (counts, (turns, rest)) = (&mut counts[..256], entries.as_chunks::<PARTS>());
    for turn in turns {
        (0..PARTS).for_each(|part| counts[usize::from(turn[part])][part] += 1);
    }
    rest.iter().for_each(|&it| counts[usize::from(it)][0] += 1);
}

fn sum(mut a: Counts, b: Counts) -> Result<Counts, Stopped> {
    iter::zip(a.as_flattened_mut(), b.as_flattened()).for_each(|(a, b)| *a += b);
    Ok(a)
}

/// Shares opponent's rows out among the threads. A group's successors are neighbours, which are read
/// together.
fn groups(others: &[Row]) -> impl ParallelIterator<Item = &[Row]> {
    const MOST_ROWS: usize = 4096;
    let groups =
        others.len().div_ceil(MOST_ROWS).max(1).next_multiple_of(rayon::current_num_threads());
    others.par_chunks(others.len().div_ceil(groups).max(1)).with_max_len(1)
}

/// Gives boards their values from their successors: a group of opponent's rows, against one mover's
/// row after another.
struct LookAhead<'a> {
    tables: &'a Tables,
    others: &'a [Row],
    seeds: u8,
    /// By a move's seeds plus the number of its pit, which fix what it does to the opponent's row.
    /// Each has the rows that are left, apart by the seeds that were taken from them.
    sowings: Vec<Vec<Columns<'a>>>,
    halves: Vec<u8>,
    room: Room,
}

impl<'a> LookAhead<'a> {
    /// For boards of `seeds` seeds. `others` must be of one size, and the layers must have passed a
    /// check of the whole.
    fn new(tables: &'a Tables, seeds: u8, others: &'a [Row]) -> Self {
        let own_seeds = seeds - others[0].seeds();
        let sowings = (0..if own_seeds > 0 { own_seeds + ROW_PITS as u8 } else { 0 }).map(|sum| {
            let pit = sum.saturating_sub(1).min(ROW_PITS as u8 - 1);
            by_capture(tables, seeds, others, Pit::ALL[usize::from(pit)], sum - pit)
        });
        let (halves, room) = (vec![0; others.len()], Room::default());
        Self { tables, others, seeds, sowings: sowings.collect(), halves, room }
    }

    /// The half seeds that the mover takes with the best move, against each of the opponent's rows.
    fn halves_taken(&mut self, own: Row) -> &[u8] {
        let Self { tables, others, seeds, .. } = *self;
        let board = |other| bare_board(own, other, tables.rules());
        // First the fewest that the opponent takes.
        let halves = &mut self.halves[..];
        halves.fill(u8::MAX);
        let moves = own.occupied().flat_map(|pit| {
            let row = matrix_row(board(others[0]).play(pit).other());
            self.sowings[usize::from(own.seeds_in(pit)) + pit.index()]
                .iter()
                .map(move |it| (it, row))
        });
        moves.clone().for_each(|(columns, row)| columns.prefetch(row));
        moves.for_each(|(columns, row)| columns.lower(row, halves, &mut self.room));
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
    // Damage is on record, and ends the work.
    tables.look_ahead(board).unwrap_or_default().halves_taken(board.seeds())
}

/// What `sown` seeds from `pit` do to each of `others`. The mover's other pits make no difference.
fn by_capture<'a>(
    tables: &'a Tables,
    seeds: u8,
    others: &[Row],
    pit: Pit,
    sown: u8,
) -> Vec<Columns<'a>> {
    let (mut pits, mut by_matrix) = ([0; ROW_PITS], BTreeMap::<_, Vec<_>>::new());
    pits[pit.index()] = sown;
    for (place, &other) in (0..).zip(others).filter(|_| sown > 0) {
        let after = bare_board(Row::new(pits, 0), other, tables.rules()).play(pit);
        if !after.own().is_empty() {
            let layer = seeds - after.other().store();
            let wanted = Wanted { column: rank(after.own()) as u32, place };
            by_matrix.entry((layer, layer - after.own().seeds())).or_default().push(wanted);
        }
    }
    let columns = |((layer, matrix), wanted)| Columns::new(tables.layer(layer), matrix, wanted);
    by_matrix.into_iter().map(columns).collect()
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
