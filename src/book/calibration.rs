//! The chances that a book's estimate stands for.

use crate::game::Value;

/// A book's value rests on a line of searches, so it counts as that of one very deep search.
pub(crate) fn calibrated(value: Value) -> Value {
    value.calibrated(32, 24)
}
