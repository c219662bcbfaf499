//! The most that one game may hold. A file may hold any number of games.

/// For the text of a game, and for a line of text.
pub(super) const MAX_MIB: usize = 16;
pub(super) const MAX_BYTES: usize = MAX_MIB << 20;
/// In the main line, or in one variation.
pub(super) const MAX_PLIES: usize = 10_000;
/// With all the variations.
pub(super) const MAX_TREE_PLIES: usize = 1_000_000;
pub(super) const MAX_TAGS: usize = 200;
pub(super) const MAX_NESTING: usize = 200;
