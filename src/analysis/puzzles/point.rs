//! Where a line has made its point.

use std::cmp::Reverse;

use crate::game::{Game, Side};

/// The longest line that a puzzle shows, in plies, and one more to see what the reply takes back.
pub(super) const HORIZON: usize = 14;

/// The plies of `play` that show what `side` gets: all, if the game ends, and otherwise those up to
/// its greatest net gain of seeds. `None` if it gains nothing.
pub(super) fn point(play: &Game, side: Side) -> Option<usize> {
    if play.outcome().is_some() {
        return Some(play.moves().len());
    }
    let lead = |plies: usize| {
        let position = play.positions()[plies];
        i32::from(position.store(side)) - i32::from(position.store(!side))
    };
    let after_own_moves =
        (1..play.moves().len()).filter(|plies| play.moves()[plies - 1].side() == side);
    let gains = after_own_moves.map(|plies| (lead(plies + 1) - lead(0), Reverse(plies)));
    gains.max().filter(|&(gain, _)| gain > 0).map(|(_, Reverse(plies))| plies)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::{Position, Rules},
        notation::read_moves,
    };

    #[test]
    fn a_line_ends_with_the_capture_that_gains_most() {
        // South takes three seeds with its third move.
        let play = read_moves(Position::start(Rules::Abapa), "DdFbEaB").unwrap();
        assert_eq!(play.position().store(Side::North), 0);
        assert_eq!((point(&play, Side::South), point(&play, Side::North)), (Some(5), None));
    }
}
