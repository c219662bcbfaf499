//! One side's openings as a tree: its best move against each reply worth knowing.

use std::collections::{VecDeque, hash_map};

use rustc_hash::FxHashMap;

use super::file::Book;
use crate::{
    game::{Game, Side, Value, ValuedMove},
    notation::{NodeId, Record, joined},
};

/// What to take from a book.
#[derive(Clone, Copy)]
pub(crate) struct Repertoire {
    pub side: Side,
    /// The most of that side's moves in a line.
    pub length: usize,
    /// The thousandths of a point that a reply may give up.
    pub margin: u32,
}

impl Repertoire {
    /// `game` and the lines that follow it, best first. `None` if the book has no move there.
    pub fn record(self, book: &Book, game: &Game) -> Option<Record> {
        book.moves(game).first()?;
        let mut record = Record::new(game.clone());
        record.tags_mut().set("Event", format_args!("A repertoire for {}", self.side));
        record.tags_mut().set("Annotator", "Bonduc");

        // Breadth first, so that a position is continued in the shortest and best line to it.
        let mut open = VecDeque::from([(record.last_node(), self.length)]);
        let mut continued = FxHashMap::<_, NodeId>::default();
        while let Some((node, moves_left)) = open.pop_front() {
            let line = record.game_to(node);
            match continued.entry(line.position()) {
                hash_map::Entry::Vacant(place) => place.insert(node),
                hash_map::Entry::Occupied(first) => {
                    let other = joined(record.game_to(*first.get()).moves());
                    record.annotation_mut(node).add_comment(&format!("Transposes to {other}."));
                    continue;
                }
            };
            let is_ours = line.position().mover() == self.side;
            for valued in self.taken(book.moves(&line), is_ours) {
                let child = record.play(node, valued.first()).expect("the book's moves are legal");
                if is_ours {
                    record.annotation_mut(child).add_comment(&remark(valued.value()));
                }
                let moves_left = moves_left - usize::from(is_ours);
                open.extend((moves_left > 0).then_some((child, moves_left)));
            }
        }
        Some(record)
    }

    fn taken(self, mut ranked: Vec<ValuedMove>, is_ours: bool) -> Vec<ValuedMove> {
        let points = |valued: &ValuedMove| valued.value().chances().points();
        let most = ranked.iter().map(points).max().unwrap_or(0);
        ranked.retain(|valued| is_ours || points(valued) + self.margin >= most);
        ranked.truncate(if is_ours { 1 } else { usize::MAX });
        ranked
    }
}

/// Such as `+1.9 seeds, 74%.`
fn remark(value: Value) -> String {
    match value.result() {
        Some(result) => format!("A proven {result}."),
        None => format!("{:+.1} seeds, {:.0}%.", value.lead(), 100.0 * value.score()),
    }
}
