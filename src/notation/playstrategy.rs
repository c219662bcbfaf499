//! PlayStrategy's notation: squares, positions, and games as PGN.

use std::fmt;

use super::{
    movetext::{Format, write_game},
    record::Record,
    tags::Tags,
};
use crate::game::{Move, Outcome, Position, ROW_PITS, Rules, Side};

const PITS: usize = 2 * ROW_PITS;

/// A pit by file and rank. A to F are `a1` to `f1`, and a to f are `f2` to `a2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Square(pub Move);

impl Square {
    /// Where the last seed of a legal move falls.
    pub fn last_sown(before: Position, chosen: Move) -> Self {
        // Each lap skips the emptied pit.
        let steps = (usize::from(before.pits()[chosen.place()]) + PITS - 2) % (PITS - 1) + 1;
        Self(Move::from_place((chosen.place() + steps) % PITS).unwrap_or(chosen))
    }
}

/// The square that `text` begins with.
pub(super) fn read_square(text: &str) -> Option<Square> {
    let file = Move::from_letter(text.chars().next()?)?.pit().index();
    match text.as_bytes().get(1)? {
        b'1' => Move::from_place(file).map(Square),
        b'2' => Move::from_place(PITS - 1 - file).map(Square),
        _ => None,
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.0.place();
        let (file, rank) = if place < ROW_PITS { (place, 1) } else { (PITS - 1 - place, 2) };
        write!(f, "{}{rank}", char::from(b'a' + file as u8))
    }
}

/// Displays a position, and its move number, as PlayStrategy does.
pub(crate) struct SiteFen(pub Position, pub usize);

impl fmt::Display for SiteFen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self(position, number) = self;
        let [south, mut north] = [Side::South, Side::North].map(|side| position.row(side).pits());
        north.reverse();
        let [north, south] = [north, south].map(|pits| {
            let runs = pits.chunk_by(|a, b| *a == 0 && *b == 0).map(|run| match run[0] {
                0 => run.len().to_string(),
                seeds => format!("{seeds}S"),
            });
            runs.collect::<Vec<_>>().join(",")
        });
        let stores = [Side::South, Side::North].map(|side| position.store(side));
        let mover = position.mover().initial();
        write!(f, "{north}/{south} {} {} {mover} {number}", stores[0], stores[1])
    }
}

impl Record {
    /// The record as PlayStrategy's PGN.
    pub fn to_pgn(&self) -> String {
        let (start, mut tags) = (self.game().start(), Tags::default());
        for (name, value) in self.tags.iter().filter(|tag| !matches!(tag.0, "Winner" | "FEN")) {
            let renamed = [("South", "P1"), ("North", "P2")].into_iter().find(|n| n.0 == name);
            tags.set(renamed.map_or(name, |names| names.1), value);
        }
        let recorded = self.recorded_result().map(|recorded| recorded.winner);
        let result = match recorded.or_else(|| self.game().outcome().map(Outcome::winner)) {
            Some(Some(Side::South)) => "1-0",
            Some(Some(Side::North)) => "0-1",
            Some(None) => "1/2-1/2",
            None => "*",
        };
        tags.set("Result", result);
        if let Some(score) = self.tags.known("Result") {
            tags.set("Score", score);
        }
        tags.set("Variant", if start.rules() == Rules::Abapa { "Oware" } else { "Awari" });
        if start != Position::start(start.rules()) {
            tags.set("FEN", SiteFen(start, 1));
        }
        let spell =
            |before, chosen| format!("{}{}", Square(chosen), Square::last_sown(before, chosen));
        write_game(self, Format { spell, is_for_auale: false }, tags, result)
    }
}
