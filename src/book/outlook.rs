//! How a position looks to a player who can't see to the end of the book.
//!
//! A deep book values most of its level lines as plain draws, whether we press in them or hang by
//! a thread. A short search tells those apart, so its view of each position on the line is kept.

/// A position's own first sight makes up one part in so many of its outlook.
const SIGHT_SHARE: u32 = 5;
/// A byte counts in steps of so many thousandths of a point.
const STEP: u32 = 4;
const WIN: u32 = 1000;

/// Two expected scores for the mover. Books of formats 1 and 2 have no outlooks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outlook {
    /// What a short search with only the built-in tables makes of the position.
    first_sight: u8,
    /// The mean of the first sights along the preferred line, with most weight on the nearest.
    along_line: u8,
}

impl Outlook {
    const NONE: [u8; 2] = [0xFF; 2];

    /// `points` are in thousandths, here and below.
    pub fn at_first_sight(points: u32) -> Self {
        Self { first_sight: steps(points), along_line: steps(points) }
    }

    /// The same position's, when its preferred move has an outlook of `points`.
    pub fn followed_by(self, points: u32) -> Self {
        let sum = STEP * u32::from(self.first_sight) + (SIGHT_SHARE - 1) * points;
        Self { along_line: steps(sum / SIGHT_SHARE), ..self }
    }

    /// For the player who has just moved.
    pub fn for_last_mover(self) -> u32 {
        WIN.saturating_sub(STEP * u32::from(self.along_line))
    }

    pub(super) fn encode(outlook: Option<Self>) -> [u8; 2] {
        outlook.map_or(Self::NONE, |it| [it.first_sight, it.along_line])
    }

    pub(super) fn decode(bytes @ [first_sight, along_line]: [u8; 2]) -> Option<Self> {
        (bytes != Self::NONE).then_some(Self { first_sight, along_line })
    }
}

fn steps(points: u32) -> u8 {
    ((points.min(WIN) + STEP / 2) / STEP) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_outweighs_the_first_sight_which_is_not_forgotten() {
        let outlook = Outlook::at_first_sight(400);
        assert_eq!(outlook.for_last_mover(), 600);
        assert_eq!(outlook.followed_by(900).for_last_mover(), 200);
        assert_eq!(outlook.followed_by(900).followed_by(400), outlook);
    }
}
