//! How many boards have each value.

use rayon::prelude::*;

use super::{
    BuildError, Lead, Tables, Watcher,
    index::{bare_board, has_line, rows},
};

/// Entries counted in one go.
const BATCH: u64 = 1 << 20;

/// By level, with room for any byte.
type Counts = Vec<u64>;

/// The leads that occur among all boards of `seeds` seeds, lowest first, each with its count.
/// Runs on rayon's current pool.
pub(crate) fn histogram(
    tables: &Tables,
    seeds: u8,
    watcher: &dyn Watcher,
) -> Result<Vec<(Lead, u64)>, BuildError> {
    tables.layer(seeds).file().check()?;
    let counts = count_layer(tables, seeds, watcher).ok_or(BuildError::Stopped)?;
    let leads = (0..=2 * seeds).map(|level| Lead::from_level(level, seeds));
    Ok(leads.zip(counts).filter(|&(_, count)| count > 0).collect())
}

fn count_layer(tables: &Tables, seeds: u8, watcher: &dyn Watcher) -> Option<Counts> {
    let layer = tables.layer(seeds);
    let (entries, levels) = (layer.layout().entries(), layer.levels());
    let stored = (0..entries.div_ceil(BATCH)).into_par_iter().map(|batch| {
        let batch = batch * BATCH..entries.min((batch + 1) * BATCH);
        (!watcher.should_stop()).then(|| count(batch.map(|entry| levels.get(entry))))
    });
    let stored = stored.try_reduce(|| count([]), sum)?;
    watcher.reach(0.3);
    let full_rows: Vec<_> = (0..=seeds).flat_map(rows).filter(|&row| !has_line(row)).collect();
    let unstored = full_rows.par_chunks(256).map(|others| {
        let boards = others.chunk_by(|a, b| a.seeds() == b.seeds()).flat_map(|others| {
            // Opponent's rows change fastest, so that successors are neighbours.
            rows(seeds - others[0].seeds()).flat_map(move |own| {
                others.iter().map(move |&other| bare_board(own, other, tables.rules()))
            })
        });
        let levels = boards.map(|board| tables.look_ahead(board).level(seeds));
        (!watcher.should_stop()).then(|| count(levels))
    });
    sum(stored, unstored.try_reduce(|| count([]), sum)?)
}

fn count(levels: impl IntoIterator<Item = u8>) -> Counts {
    let mut counts = vec![0; 256];
    levels.into_iter().for_each(|level| counts[usize::from(level)] += 1);
    counts
}

fn sum(a: Counts, b: Counts) -> Option<Counts> {
    Some(a.into_iter().zip(b).map(|(a, b)| a + b).collect())
}
