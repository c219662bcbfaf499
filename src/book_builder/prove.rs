//! Proves the results that a book believes.

use std::{
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::prelude::*;

use super::{error::GrowthError, graph::Graph};
use crate::{
    book::{Book, Entry},
    control::Control,
    endgame::{Root, Tables},
    eval::Network,
    game::{ALL_SEEDS, Game},
    proof::{Prover, Resources, Subject, is_belief},
    system::Lock,
};

const RESOURCES: Resources = Resources { megabytes: 256, threads: 1 };

/// Gives each believed move of the book at `path` up to `nodes`, on rayon's current pool. Returns the
/// moves that are proven, before and after.
pub(crate) fn prove(
    path: &Path,
    tables: &Tables,
    nodes: u64,
    control: &Control,
) -> Result<[usize; 2], GrowthError> {
    let (_lock, mut graph) = (Lock::beside(path)?, Graph::new(tables.rules()));
    graph.absorb(&Book::open(path)?)?;
    let (before, done) = (proven_moves(&graph), AtomicUsize::new(0));
    // The fewest seeds go first, since their proofs may spare those of the positions above.
    for seeds in 0..=ALL_SEEDS {
        let layer = graph.entries_that(|entry| entry.position.board().seeds() == seeds);
        if layer.is_empty() {
            continue;
        }
        layer.into_par_iter().filter(|_| !control.is_stopped()).for_each(|entry| {
            graph.entries.insert(entry.position, with_proofs(entry, tables, nodes, control));
            control.report(done.fetch_add(1, Relaxed) as f64 / graph.len() as f64);
        });
        tables.ensure_sound()?;
        graph.back_up();
        graph.write(path)?;
        control.check()?;
    }
    Ok([before, proven_moves(&graph)])
}

/// The entry with those of its beliefs proven that `nodes` for each can prove.
pub(super) fn with_proofs(entry: Entry, tables: &Tables, nodes: u64, control: &Control) -> Entry {
    if !entry.ranked_moves().into_iter().any(|(_, value)| is_belief(value)) {
        return entry;
    }
    let (root, network) = (Root::of(&Game::new(entry.position)), Network::built_in());
    let mut prover = Prover::new(&root, tables, &network, RESOURCES);
    entry.revalued(|chosen, _| {
        let (pit, value) = (chosen.pit(), entry.value_of(chosen)?);
        if is_belief(value) {
            prover.try_for_result(Subject::Move(pit), nodes, || control.is_stopped());
        }
        Some(prover.confirmed(pit, value))
    })
}

fn proven_moves(graph: &Graph) -> usize {
    let count =
        |entry: &Entry| entry.position.legal_moves().filter(|&it| entry.is_proven(it)).count();
    graph.entries.iter().map(|entry| count(&entry)).sum()
}
