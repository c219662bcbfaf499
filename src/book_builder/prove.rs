//! Proves the results that a book is all but certain of.

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{graph::Graph, searcher::with_proofs};
use crate::{
    book::Book,
    control::{Control, INTERRUPTED},
    endgame::Tables,
    game::ALL_SEEDS,
    system::Lock,
};

/// Gives the prover up to `nodes` for each such move of the book at `path`, on rayon's current pool.
/// Returns how many moves are proven, before and after.
pub(crate) fn prove(
    path: &Path,
    tables: &Tables,
    nodes: u64,
    control: &Control,
) -> Result<[usize; 2]> {
    let graph = Graph::new(path, Lock::beside(path)?, tables.rules(), &[Book::open(path)?])?;
    let proven_moves = || {
        let moves = graph.entries().flat_map(|entry| entry.valued_moves());
        moves.filter(|(_, value)| value.result().is_some()).count()
    };
    let (before, count) = (proven_moves(), control.counter(graph.len()));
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
    Ok([before, proven_moves()])
}
