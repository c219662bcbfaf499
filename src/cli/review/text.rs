//! A review for the terminal.

use std::fmt;

use crate::{
    analysis::{Judgement, Review, Summary, Worth},
    game::Side,
    notation::joined,
};

const SHOWN_PLIES: usize = 12;

pub(super) struct Text<'a>(pub &'a Review);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (review, players) = (self.0, [Side::South, Side::North].map(|s| self.0.summary(s)));
        writeln!(
            f,
            "{} v {}. Values are for the side that moved.\n",
            players[0].name, players[1].name
        )?;
        writeln!(f, "    Move   {}   Cost  Better", Worth::HEADINGS)?;
        for (ply, reviewed) in review.moves.iter().enumerate() {
            let mut row = format!("{:>8}", review.label(ply));
            match reviewed {
                None => row += "    not reviewed",
                Some(reviewed) => {
                    let mark = reviewed.judgement().map_or("", Judgement::mark);
                    row += &format!("{mark:<2} {}", reviewed.played);
                    if !reviewed.was_best() {
                        let (cost, line) = (reviewed.lost_seeds(), joined(&reviewed.best_line));
                        row += &format!(" {cost:>6.2}  {line:.SHOWN_PLIES$}");
                    }
                }
            }
            writeln!(f, "{}", row.trim_end())?;
        }
        writeln!(f, "\n       Best moves  Inaccuracies  Mistakes  Blunders  Seeds lost")?;
        for (side, summary) in [Side::South, Side::North].into_iter().zip(players) {
            let Summary { moves, best_moves, inaccuracies, mistakes, blunders, lost_seeds, .. } =
                summary;
            let best = format!("{best_moves} of {moves}");
            writeln!(
                f,
                "{side} {best:>11} {inaccuracies:>13} {mistakes:>9} {blunders:>9} {lost_seeds:>11.1}"
            )?;
        }
        write!(f, "\n{}", review.story().join("\n"))
    }
}
