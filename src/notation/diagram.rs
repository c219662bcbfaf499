//! The board drawn in text.

use std::fmt;

use anstyle::Style;

use crate::game::{Move, Pit, Position, Side};

const RULE: &str = "+----+----+----+----+----+----+";

/// Draws a position as South sees it. No line is empty, since Aualé takes one for an exit.
pub(crate) struct Diagram(pub Position);

impl Diagram {
    /// `style` is asked about each pit.
    pub fn styled(&self, style: impl Fn(Move) -> Style) -> String {
        let row = |side: Side| {
            let mut cells = Pit::ALL.map(|pit| {
                let (seeds, style) = (self.0.row(side).seeds_in(pit), style(Move::new(side, pit)));
                format!("|{style} {seeds:>2} {style:#}")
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
        f.write_str(&self.styled(|_| Style::new()))
    }
}
