//! Proves what it can of a book: by the tables, by proof files, and by the prover.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{graph::Graph, searcher::with_proofs, settle::settle};
use crate::{
    book::Book,
    control::{Control, INTERRUPTED},
    endgame::Tables,
    game::{ALL_SEEDS, GameResult},
    system::Lock,
};

/// Counts of a book's moves.
#[derive(Default)]
pub(crate) struct Proved {
    /// Those whose result is proven.
    pub proven: usize,
    /// Those of them that were not proven before.
    pub new: usize,
    /// Those whose likeliest result has been ruled out.
    pub corrected: usize,
}

/// Marks in the book at `path` what the tables and the `proofs` settle. Then it gives the prover up
/// to `nodes` for each move that is all but certain. It works on rayon's current pool.
pub(crate) fn prove(
    path: &Path,
    proofs: &[PathBuf],
    tables: &Tables,
    nodes: u64,
    control: &Control,
) -> Result<Proved> {
    let (lock, before) = (Lock::beside(path)?, Book::open(path)?);
    let graph = Graph::new(path, lock, tables.rules(), std::slice::from_ref(&before))?;
    let parts = control.parts([1 + 8 * proofs.len() as u64, 8 * u64::from(nodes > 0)]);
    settle(&graph, proofs, tables, &parts[0])?;
    graph.save()?;
    if nodes > 0 {
        prove_beliefs(&graph, tables, nodes, &parts[1])?;
    }
    Ok(compare(&before, &graph))
}

fn prove_beliefs(graph: &Graph<'_>, tables: &Tables, nodes: u64, control: &Control) -> Result<()> {
    let count = control.counter(graph.len());
    // The fewest seeds go first, since their proofs may spare those of the positions above.
    for seeds in 0..=ALL_SEEDS {
        let layer =
            Vec::from_iter(graph.entries().filter(|it| it.position.board().seeds() == seeds));
        if layer.is_empty() {
            continue;
        }
        layer.into_par_iter().filter(|_| !control.is_stopped()).for_each(|entry| {
            graph.insert(with_proofs(entry, tables, nodes, control));
            count(1);
        });
        tables.ensure_sound()?;
        graph.back_up();
        graph.save()?;
        ensure!(!control.is_stopped(), INTERRUPTED);
    }
    Ok(())
}

fn compare(before: &Book, after: &Graph<'_>) -> Proved {
    let mut counts = Proved::default();
    for entry in after.entries() {
        let old = before.entry(entry.position);
        for (chosen, value) in entry.valued_moves() {
            let old = old.and_then(|old| old.value_of(chosen));
            let possible = GameResult::of(value.proven().low)..=GameResult::of(value.proven().high);
            let is_proven = value.result().is_some();
            counts.proven += usize::from(is_proven);
            counts.new += usize::from(is_proven && old.is_none_or(|old| old.result().is_none()));
            counts.corrected +=
                usize::from(old.is_some_and(|old| !possible.contains(&old.chances().likeliest())));
        }
    }
    counts
}
