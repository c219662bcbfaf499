//! One side's openings as a tree: its best move against each reply worth knowing.

use std::collections::{VecDeque, hash_map};

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::searcher::Searcher;
use crate::{
    book::Book,
    control::Control,
    endgame::Tables,
    game::{Game, Move, Side, Value},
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
    /// For the search that answers a reply where the book has no move. With none, the line ends there.
    pub nodes: u64,
}

impl Repertoire {
    /// `game` and the lines that follow it, best first. Each ends with the side's own move, unless it
    /// joins another or ends the game.
    pub fn record(self, book: &Book, game: &Game, control: &Control) -> Result<Record> {
        ensure!(!book.values(game).is_empty(), "the book has no move in {}", game.position());
        let mut record = Record::new(game.clone());
        record.tags_mut().set("Event", format_args!("A repertoire for {}", self.side));
        record.tags_mut().set("Annotator", "Bonduc");
        let unanswered = self.add_book_lines(&mut record, book);
        if self.nodes == 0 {
            return Ok(record);
        }

        let (tables, count) = (Tables::built_in(book.rules()), control.counter(unanswered.len()));
        let answers =
            Searcher::run(&unanswered, self.nodes, &tables, control, |searcher, &node| {
                count(1);
                Ok(searcher.best_line(&record.game_to(node), Vec::new()).map(|best| (node, best)))
            })?;
        control.check()?;
        for (node, best) in answers.into_iter().flatten() {
            let child = record.play(node, best.line[0]).expect("a search's moves are legal");
            let comment = format!("{} By search, past the book.", remark(best.value()));
            record.annotation_mut(child).add_comment(&comment);
        }
        Ok(record)
    }

    /// Returns the replies that the book has no answer to.
    fn add_book_lines(self, record: &mut Record, book: &Book) -> Vec<NodeId> {
        let mut unanswered = Vec::new();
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
            let moves = self.wanted(book.values(&line), is_ours);
            if is_ours && line.outcome().is_some() {
                record.annotation_mut(node).add_comment("The game is over.");
            } else if is_ours && moves.is_empty() {
                unanswered.push(node);
            }
            for (chosen, value) in moves {
                let child = record.play(node, chosen).expect("the book's moves are legal");
                if is_ours {
                    record.annotation_mut(child).add_comment(&remark(value));
                }
                let moves_left = moves_left - usize::from(is_ours);
                open.extend((moves_left > 0).then_some((child, moves_left)));
            }
        }
        unanswered
    }

    /// Our best move, or each of the opponent's that is within the margin.
    fn wanted(self, mut ranked: Vec<(Move, Value)>, is_ours: bool) -> Vec<(Move, Value)> {
        let points = |(_, value): &(Move, Value)| value.chances().points();
        let most = ranked.iter().map(points).max().unwrap_or(0);
        ranked.retain(|valued| is_ours || points(valued) + self.margin >= most);
        ranked.truncate(if is_ours { 1 } else { usize::MAX });
        ranked
    }
}

/// Such as `+1.9 seeds, 74%.` Only a proof is shown as certain.
fn remark(value: Value) -> String {
    match value.result() {
        Some(result) => format!("A proven {result}."),
        None => {
            format!("{:+.1} seeds, {:.0}%.", value.lead(), (100.0 * value.score()).clamp(1.0, 99.0))
        }
    }
}
