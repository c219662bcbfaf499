//! The board drawn in text.

use std::fmt;

use crate::game::{Position, Side};

/// Draws a position as South sees it. No line is empty, since Aualé takes one for an exit.
pub(crate) struct Diagram(pub Position);

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const RULE: &str = "+----+----+----+----+----+----+";
        let row = |f: &mut fmt::Formatter<'_>, side: Side| {
            let mut pits = self.0.row(side).pits();
            if side == Side::North {
                pits.reverse();
            }
            for seeds in pits {
                write!(f, "| {seeds:>2} ")?;
            }
            let turn = if side == self.0.mover() { ", to move" } else { "" };
            writeln!(f, "|  {side}: {}{turn}\n{RULE}", self.0.store(side))
        };
        writeln!(f, "   f    e    d    c    b    a\n{RULE}")?;
        row(f, Side::North)?;
        row(f, Side::South)?;
        write!(f, "   A    B    C    D    E    F")
    }
}
