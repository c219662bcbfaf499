//! The numbers that make the game Oware.

/// Pits in one player's row.
pub(crate) const ROW_PITS: usize = 6;
/// Seeds in a game.
pub(crate) const ALL_SEEDS: u8 = 48;
/// A store that passes this has won.
pub(crate) const HALF_SEEDS: u8 = ALL_SEEDS / 2;
