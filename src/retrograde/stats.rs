//! How many boards have each value.

use rayon::prelude::*;

use crate::{
    control::{Control, Stopped},
    endgame::{
        Tables,
        index::{bare_board, has_matrix_row, rows},
    },
    game::Lead,
};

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
    let counts = count_layer(tables, seeds, control)?;
    let leads = (0..=2 * seeds).map(|halves| Lead::from_halves_taken(halves, seeds));
    Ok(leads.zip(counts).filter(|&(_, count)| count > 0).collect())
}

fn count_layer(tables: &Tables, seeds: u8, control: &Control) -> Result<Counts, Stopped> {
    let layer = tables.layer(seeds);
    let (len, entries) = (layer.layout().entries(), layer.entries());
    let stored = (0..len.div_ceil(BATCH)).into_par_iter().map(|batch| {
        let batch = batch * BATCH..len.min((batch + 1) * BATCH);
        control.check().map(|()| count(batch.map(|entry| entries.get(entry))))
    });
    let stored = stored.try_reduce(|| count([]), sum)?;
    control.report(0.3);
    let full_rows: Vec<_> =
        (0..=seeds).flat_map(rows).filter(|&row| !has_matrix_row(row)).collect();
    let unstored = full_rows.par_chunks(256).map(|others| {
        let boards = others.chunk_by(|a, b| a.seeds() == b.seeds()).flat_map(|others| {
            // Opponent's rows change fastest, so that successors are neighbours.
            rows(seeds - others[0].seeds()).flat_map(move |own| {
                others.iter().map(move |&other| bare_board(own, other, tables.rules()))
            })
        });
        let taken = boards.map(|board| {
            tables.look_ahead(board).expect("the layers have passed").halves_taken(seeds)
        });
        control.check().map(|()| count(taken))
    });
    sum(stored, unstored.try_reduce(|| count([]), sum)?)
}

fn count(taken: impl IntoIterator<Item = u8>) -> Counts {
    let mut counts = vec![0; 256];
    taken.into_iter().for_each(|halves| counts[usize::from(halves)] += 1);
    counts
}

fn sum(a: Counts, b: Counts) -> Result<Counts, Stopped> {
    Ok(a.into_iter().zip(b).map(|(a, b)| a + b).collect())
}
