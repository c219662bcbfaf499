//! A reviewed game, and what can be read from it.

use serde::Serialize;

use super::{PlayCounts, ReviewedMove};
use crate::{
    game::{Move, Side, Value},
    notation::Record,
};

/// One player of a [`Review`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayerSummary {
    /// As the record gives it, or else the side's.
    pub name: String,
    /// Its moves, counted.
    #[serde(flatten)]
    pub play: PlayCounts,
}

/// A game with a verdict on each move. Its JSON is that of `bonduc review`.
#[derive(Clone, Debug)]
pub struct Review {
    pub(super) record: Record,
    pub(super) moves: Vec<Option<ReviewedMove>>,
}

impl Review {
    /// The game, without the remarks of any earlier review.
    pub const fn record(&self) -> &Record {
        &self.record
    }

    /// One for each move of the game: `None` if the review was stopped before it.
    pub fn moves(&self) -> &[Option<ReviewedMove>] {
        &self.moves
    }

    /// The reviewed moves, each with its index.
    pub(super) fn reviewed(
        &self,
    ) -> impl DoubleEndedIterator<Item = (usize, Move, &ReviewedMove)> + Clone {
        let moves = self.record.game().moves().iter().zip(&self.moves).enumerate();
        moves.filter_map(|(ply, (&chosen, reviewed))| Some((ply, chosen, reviewed.as_ref()?)))
    }

    /// The symbols with which the record marks the move with this index.
    pub(crate) fn own_marks(&self, ply: usize) -> Vec<String> {
        self.record.annotation_at(ply).marks.iter().map(ToString::to_string).collect()
    }

    /// How `side` played.
    pub fn summary(&self, side: Side) -> PlayerSummary {
        let mut play = PlayCounts::default();
        self.count_moves(side, &mut play);
        PlayerSummary { name: self.name(side), play }
    }

    pub(super) fn name(&self, side: Side) -> String {
        let name = self.record.tags.get(&side.to_string()).map(str::trim);
        let name = name.filter(|name| !matches!(*name, "" | "?"));
        name.map_or_else(|| side.to_string(), |name| name.replace(char::is_control, " "))
    }

    pub(super) fn count_moves(&self, side: Side, counts: &mut PlayCounts) {
        for (ply, _, reviewed) in self.reviewed().filter(|(_, chosen, _)| chosen.side() == side) {
            counts.add(self.record.game().positions()[ply], reviewed);
        }
    }

    /// The index of the last marked move that changed the likeliest result, or else of the dearest.
    pub fn turning_point(&self) -> Option<usize> {
        let likeliest = |value: Value| value.chances().likeliest();
        let marked = self.reviewed().filter(|(.., reviewed)| reviewed.judgement().is_some());
        let decisive =
            marked.clone().rfind(|(.., r)| likeliest(r.best().value) != likeliest(r.played()));
        let dearest = || marked.max_by(|a, b| a.2.lost_score().total_cmp(&b.2.lost_score()));
        decisive.or_else(dearest).map(|(ply, ..)| ply)
    }

    /// The index of the first move after which the result is proven and stays the same, and what
    /// that move is worth to South.
    pub(crate) fn proven_from(&self) -> Option<(usize, Value)> {
        let for_south = self.reviewed().rev().map(|(ply, chosen, reviewed)| {
            (ply, if chosen.side() == Side::South { reviewed.played() } else { -reviewed.played() })
        });
        let result = for_south.clone().next()?.1.result()?;
        for_south.take_while(|(_, value)| value.result() == Some(result)).last()
    }
}
