//! How many boards have each value.

use rayon::prelude::*;

use super::look_ahead::{GROUP_ROWS, LookAhead};
use crate::{
    control::{Control, Stopped},
    endgame::{
        Tables,
        index::{has_matrix_row, rows},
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
    (0..=seeds).try_fold(stored, |counts, other_seeds| {
        let full_rows: Vec<_> = rows(other_seeds).filter(|&row| !has_matrix_row(row)).collect();
        let unstored = full_rows.par_chunks(GROUP_ROWS).map(|others| {
            control.check()?;
            let (mut look_ahead, mut counts) = (LookAhead::new(tables, seeds, others), count([]));
            for own in rows(seeds - other_seeds) {
                look_ahead.halves_taken(own).iter().for_each(|&it| counts[usize::from(it)] += 1);
            }
            Ok(counts)
        });
        sum(counts, unstored.try_reduce(|| count([]), sum)?)
    })
}

fn count(taken: impl IntoIterator<Item = u8>) -> Counts {
    let mut counts = vec![0; 256];
    taken.into_iter().for_each(|halves| counts[usize::from(halves)] += 1);
    counts
}

fn sum(a: Counts, b: Counts) -> Result<Counts, Stopped> {
    Ok(a.into_iter().zip(b).map(|(a, b)| a + b).collect())
}
