//! Joins books that were grown apart.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

use super::graph::Graph;
use crate::{
    book::{Book, BookError},
    system::Lock,
};

pub(crate) struct Merged {
    pub positions: usize,
    /// The fewest and the most nodes that the books gave a leaf.
    pub leaf_nodes: [u64; 2],
}

/// Joins `first` and `others` into `out`, and that too if it exists. The longest searches count.
pub(crate) fn merge(first: &Path, others: &[PathBuf], out: &Path) -> Result<Merged, BookError> {
    let _lock = Lock::beside(out)?;
    let paths = [first].into_iter().chain(others.iter().map(PathBuf::as_path));
    let paths = paths.chain(out.exists().then_some(out));
    let mut books = paths.map(Book::open).collect::<Result<Vec<_>, _>>()?;
    let mut graph = Graph::new(books[0].rules());
    books.sort_by_key(|book| Reverse(book.leaf_nodes()));
    books.iter().try_for_each(|book| graph.absorb(book))?;
    graph.write(out)?;
    Ok(Merged { positions: graph.len(), leaf_nodes: [graph.leaf_nodes, books[0].leaf_nodes()] })
}
