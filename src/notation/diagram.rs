//! The board drawn in text.

use std::fmt;

use crate::game::{Move, Pit, Position, Side};

const RULE: &str = "+----+----+----+----+----+----+";

/// Draws a position as South sees it. The text has no empty line, which Aualé would take for
/// the engine's exit.
pub(crate) struct Diagram(pub Position);

impl Diagram {
    /// `paint` gets each pit with the text of its cell, and may wrap that in colour.
    pub fn painted(&self, paint: impl Fn(Move, String) -> String) -> String {
        let row = |side: Side| {
            let mut cells = Pit::ALL.map(|pit| {
                let cell = format!(" {:>2} ", self.0.row(side).seeds_in(pit));
                format!("|{}", paint(Move::new(side, pit), cell))
            });
            if side == Side::North {
                cells.reverse();
            }
            let turn = if side == self.0.mover() { ", to move" } else { "" };
            format!("{}|  {side}: {}{turn}\n{RULE}", cells.concat(), self.0.store(side))
        };
        let (north, south) = (row(Side::North), row(Side::South));
        format!(
            "   f    e    d    c    b    a\n{RULE}\n{north}\n{south}\n   A    B    C    D    E    F"
        )
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.painted(|_, cell| cell))
    }
}

impl Position {
    /// The board drawn in text, as South sees it.
    pub fn diagram(self) -> String {
        Diagram(self).to_string()
    }
}
