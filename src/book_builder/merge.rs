//! Joins books that were grown apart.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashSet;

use super::graph::Graph;
use crate::{
    book::{Book, BookError},
    game::Position,
    system::Lock,
};

/// Trimming keeps all of so many plies...
const EARLY_PLIES: usize = 6;
/// ...and after them, what is nearer level than this, in thousandths of a point.
const DECIDED: u32 = 450;

pub(crate) struct Merged {
    pub positions: usize,
    /// The fewest and the most nodes that the books gave a leaf.
    pub leaf_nodes: [u64; 2],
}

/// Joins `first` and `others` into `out`, and that too if it exists. The longest searches count.
pub(crate) fn merge(
    first: &Path,
    others: &[PathBuf],
    out: &Path,
    trim: bool,
) -> Result<Merged, BookError> {
    let _lock = Lock::beside(out)?;
    let paths = [first].into_iter().chain(others.iter().map(PathBuf::as_path));
    let paths = paths.chain(out.exists().then_some(out));
    let mut books = paths.map(Book::open).collect::<Result<Vec<_>, _>>()?;
    let mut graph = Graph::new(books[0].rules());
    books.sort_by_key(|book| Reverse(book.leaf_nodes()));
    books.iter().try_for_each(|book| graph.absorb(book))?;
    if trim {
        keep_undecided(&graph);
    }
    graph.write(out)?;
    Ok(Merged { positions: graph.len(), leaf_nodes: [graph.leaf_nodes, books[0].leaf_nodes()] })
}

/// Ends each line where the game is all but decided, since a search can finish it from there.
fn keep_undecided(graph: &Graph) {
    let (mut layer, mut plies) = (vec![Position::start(graph.rules)], 0);
    let mut kept: FxHashSet<_> = layer.iter().copied().collect();
    while !layer.is_empty() {
        plies += 1;
        let successors = layer.iter().flat_map(|position| position.successors());
        let entries = successors.filter_map(|(_, next)| graph.entry(next));
        let wanted =
            entries.filter(|it| plies <= EARLY_PLIES || it.value().chances().tilt() < DECIDED);
        layer = wanted.map(|entry| entry.position).filter(|&it| kept.insert(it)).collect();
    }
    graph.entries.retain(|position, _| kept.contains(position));
}
