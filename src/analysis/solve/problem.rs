//! A position to solve, with the moves that led to it.

use std::fmt;

use crate::{
    endgame::{Lead, Root, Span},
    game::{Game, Position, Rules, Side, Total},
    notation::{ReadError, Setup, play_line, played_on, read_moves, read_position},
};

/// Where pits are given without stores, only their seeds are counted.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    game: Game,
    /// South's and North's seeds that were put in the stores only to make up 48.
    made_up: [u8; 2],
}

impl Problem {
    /// `text` is a position, moves or both, and `more_moves` follow.
    pub fn read(text: &str, more_moves: &str, rules: Rules) -> Result<Self, ReadError> {
        let (Setup { made_up, .. }, mut game) = read_position(text, rules)?;
        let more = read_moves(game.position(), more_moves)?;
        play_line(&mut game, more.moves()).expect("they have been played from there");
        Ok(Self { game, made_up })
    }

    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// What to tell the user if the moves go on past the game's end.
    pub fn remark(&self) -> Option<String> {
        Some(format!("note: {}", played_on(&self.game)?.1))
    }

    pub fn position(&self) -> Position {
        self.game.position()
    }

    pub fn seeds(&self) -> u8 {
        self.position().board().seeds()
    }

    pub(super) fn root(&self) -> Root {
        Root::of(&self.game)
    }

    /// South's and North's final totals, when the mover gains `lead` from the pits.
    pub fn totals(&self, lead: Lead) -> [Total; 2] {
        let south_lead = if self.position().mover() == Side::South { lead } else { -lead };
        let total = |store: u8, Lead(lead): Lead| {
            Total::from_halves((2 * store + self.seeds()).wrapping_add_signed(lead))
        };
        let [south, north] = self.stores();
        [total(south, south_lead), total(north, -south_lead)]
    }

    /// The totals that South and North are sure of, when the mover's lead lies in `span`.
    pub fn least_totals(&self, span: Span) -> [Total; 2] {
        let (a, b) = (self.totals(span.low), self.totals(span.high));
        [a[0].min(b[0]), a[1].min(b[1])]
    }

    /// The winner, or `None` for a draw, if that is the same throughout `span`.
    pub fn proven_result(&self, span: Span) -> Option<Option<Side>> {
        let [worst, best] = [span.low, span.high].map(|lead| {
            let [south, north] = self.totals(lead);
            (south != north).then_some(if south > north { Side::South } else { Side::North })
        });
        (worst == best).then_some(worst)
    }

    fn stores(&self) -> [u8; 2] {
        let store = |side| self.position().store(side);
        [store(Side::South) - self.made_up[0], store(Side::North) - self.made_up[1]]
    }

    /// The game for the engine, which stops at a majority: after one, the stores are levelled.
    pub(super) fn running_game(&self) -> Game {
        if !self.position().board().is_decided() {
            return self.game.clone();
        }
        let mut before = self.game.clone();
        let mut moves: Vec<_> = self.root().earlier.iter().filter_map(|_| before.undo()).collect();
        moves.reverse();
        let start = before.position();
        let mut game = Game::new(Setup::level(start.pits(), start.mover(), start.rules()).position);
        play_line(&mut game, &moves).expect("the stores have no say in which moves are legal");
        game
    }
}

/// The position after the moves, without the stores that were made up.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.made_up == [0; 2] {
            return self.position().fmt(f);
        }
        f.write_str(&self.position().pits().map(|seeds| seeds.to_string()).join("-"))?;
        if self.game.moves().is_empty() && self.position().mover() == Side::South {
            return Ok(());
        }
        let [south, north] = self.stores();
        write!(f, "-{south}-{north}-{}", self.position().mover().initial())
    }
}
