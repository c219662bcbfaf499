//! A position: a board that is known to hold 48 seeds, and that refuses illegal moves.

use std::array;

use super::{ALL_SEEDS, Board, IllegalMove, Move, ROW_PITS, Row, Rules, Side, landing};

/// The pits, the stores, the side to move and the rules, without the history of a
/// [`Game`](crate::Game).
///
/// It is written as pits A to f, South's store, North's store and the mover:
///
/// ```
/// use bonduc::{Position, Side};
///
/// let position: Position = "1-0-0-0-0-1-1-0-0-0-0-0-22-23-S".parse()?;
/// assert_eq!(position.store(Side::North), 23);
/// assert_eq!(position.legal_moves().count(), 2);
/// # Ok::<(), bonduc::PositionError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position(Board);

/// Pits and stores that don't add up to 48.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("pits and stores hold {0} seeds, not 48")]
pub struct WrongSeedCount(u32);

impl Position {
    /// Four seeds in each pit, and South to move.
    pub const fn start(rules: Rules) -> Self {
        let row = Row::new([4; ROW_PITS], 0);
        Self(Board::new(row, row, Side::South, rules))
    }

    /// A position from pits A to f, and South's and North's stores.
    pub fn new(
        pits: [u8; 12],
        stores: [u8; 2],
        mover: Side,
        rules: Rules,
    ) -> Result<Self, WrongSeedCount> {
        let seeds = pits.into_iter().chain(stores).map(u32::from).sum();
        if seeds != u32::from(ALL_SEEDS) {
            return Err(WrongSeedCount(seeds));
        }
        let row = |side: Side| Row::new(pits.as_chunks().0[side as usize], stores[side as usize]);
        Ok(Self(Board::new(row(mover), row(!mover), mover, rules)))
    }

    /// The same position under other rules.
    #[must_use]
    pub const fn with_rules(self, rules: Rules) -> Self {
        Self(Board::new(self.0.own(), self.0.other(), self.mover(), rules))
    }

    /// The rules in force.
    pub const fn rules(self) -> Rules {
        self.0.rules()
    }

    /// The side to move.
    pub const fn mover(self) -> Side {
        self.0.mover()
    }

    /// The seeds in pits A to f.
    #[inline]
    pub fn pits(self) -> [u8; 12] {
        bytemuck::cast(Side::ALL.map(|side| self.row(side).pits()))
    }

    /// The seeds that `side` has captured.
    #[inline]
    pub fn store(self, side: Side) -> u8 {
        self.row(side).store()
    }

    /// The moves that the pits allow, whatever the stores hold.
    pub fn legal_moves(self) -> impl Iterator<Item = Move> + Clone {
        self.0.moves().map(move |pit| Move::new(self.mover(), pit))
    }

    /// The position after one of the [`legal_moves`](Self::legal_moves).
    pub fn play(self, chosen: Move) -> Result<Self, IllegalMove> {
        self.check(chosen).map(|()| Self(self.0.play(chosen.pit())))
    }

    /// Says why a move is not legal, if it is not.
    #[inline]
    pub(super) fn check(self, chosen: Move) -> Result<(), IllegalMove> {
        let (board, pit, opponent) = (self.0, chosen.pit(), !self.mover());
        if chosen.side() == opponent {
            Err(IllegalMove::WrongSide(self.mover()))
        } else if board.moves().contains(pit) {
            Ok(())
        } else if board.own().seeds_in(pit) == 0 {
            Err(IllegalMove::EmptyPit)
        } else if board.other().is_empty() {
            Err(IllegalMove::Starves(opponent))
        } else {
            Err(IllegalMove::GrandSlam(opponent))
        }
    }

    /// The [place](Move::place) that each seed of a move falls in, in order.
    pub(crate) fn sowing(self, chosen: Move) -> impl Iterator<Item = usize> {
        let from = chosen.place();
        (1..=self.pits()[from].into()).map(move |seed| landing(from, seed))
    }

    /// Whether a move would capture the opponent's whole row, were it allowed to.
    pub(crate) fn is_grand_slam(self, chosen: Move) -> bool {
        self.0.is_grand_slam(chosen.pit())
    }

    /// The seeds that a legal move captures from each of the pits A to f.
    pub(crate) fn captures(self, chosen: Move) -> [u8; 12] {
        let mut sown = self.pits();
        sown[chosen.place()] = 0;
        self.sowing(chosen).for_each(|pit| sown[pit] += 1);
        let left = Self(self.0.play(chosen.pit())).pits();
        array::from_fn(|pit| sown[pit] - left[pit])
    }

    /// Each legal move, with the position after it.
    pub(crate) fn successors(self) -> impl Iterator<Item = (Move, Self)> {
        self.legal_moves().map(move |chosen| (chosen, Self(self.0.play(chosen.pit()))))
    }

    /// The board must hold all 48 seeds.
    pub(crate) const fn from_board(board: Board) -> Self {
        debug_assert!(board.seeds() + board.own().store() + board.other().store() == ALL_SEEDS);
        Self(board)
    }

    pub(crate) const fn board(self) -> Board {
        self.0
    }

    #[inline]
    pub(crate) fn row(self, side: Side) -> Row {
        if side == self.mover() { self.0.own() } else { self.0.other() }
    }
}
