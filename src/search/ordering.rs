//! The order in which a node's moves are tried: the table's move, then by the look of each child.

use super::{
    score::Score,
    table::SharedTable,
    units::Ply,
    visit::Node,
    worker::{Aborted, Worker},
};
use crate::game::{Board, Key, Pit, ROW_PITS};

/// Hands out a node's children, visiting as few as it can, since a visit may run the network.
pub(super) struct Picker {
    /// Taken from the end.
    unvisited: [(Pit, Board, Key); ROW_PITS],
    unvisited_len: usize,
    /// Whether the last of `unvisited` is the table's move.
    has_favourite: bool,
    /// Sorted with the best last.
    waiting: [(Pit, Node); ROW_PITS],
    waiting_len: usize,
}

impl Picker {
    #[inline]
    pub fn new(node: &Node, favourite: Option<Pit>, table: &SharedTable<'_>) -> Self {
        let mut picker = Self {
            unvisited: [(Pit::ALL[0], node.board, node.key); ROW_PITS],
            unvisited_len: 0,
            has_favourite: false,
            waiting: [(Pit::ALL[0], *node); ROW_PITS],
            waiting_len: 0,
        };
        let mut favourite_at = None;
        for pit in node.board.moves() {
            let child = node.board.play(pit);
            let key = child.key();
            table.prefetch(key);
            if favourite == Some(pit) {
                favourite_at = Some(picker.unvisited_len);
            }
            picker.unvisited[picker.unvisited_len] = (pit, child, key);
            picker.unvisited_len += 1;
        }
        if let Some(place) = favourite_at {
            picker.unvisited.swap(place, picker.unvisited_len - 1);
            picker.has_favourite = true;
        }
        picker
    }

    /// The next child, which is at `ply`. One that promises `enough` is handed out at once.
    #[inline]
    pub fn next(
        &mut self,
        worker: &mut Worker<'_>,
        enough: Score,
        ply: Ply,
    ) -> Result<Option<(Pit, Node)>, Aborted> {
        while self.unvisited_len > 0 {
            self.unvisited_len -= 1;
            let (pit, board, key) = self.unvisited[self.unvisited_len];
            let child = worker.visit(board, key, ply)?;
            if std::mem::take(&mut self.has_favourite) || -child.guess >= enough {
                return Ok(Some((pit, child)));
            }
            self.keep_waiting(pit, child);
        }
        Ok(self.waiting_len.checked_sub(1).map(|last| {
            self.waiting_len = last;
            self.waiting[last]
        }))
    }

    fn keep_waiting(&mut self, pit: Pit, child: Node) {
        let mut place = self.waiting_len;
        while place > 0 && self.waiting[place - 1].1.guess < child.guess {
            self.waiting[place] = self.waiting[place - 1];
            place -= 1;
        }
        self.waiting[place] = (pit, child);
        self.waiting_len += 1;
    }
}
