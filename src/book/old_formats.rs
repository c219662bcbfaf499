//! What differs in the files of earlier formats. All their records are of the shortest kind.

use super::{entry::Entry, record::Record};

/// The bytes from one record to the next, or `None` in the present format. Format 3 has two more
/// than a record needs, for a choice among equal moves that has been replaced.
pub(super) const fn stride(version: u32) -> Option<usize> {
    match version {
        ..=2 => Some(Record::LENGTHS[0]),
        3 => Some(Record::LENGTHS[0] + 2),
        _ => None,
    }
}

/// What format 1 calls proven came of the playing search, which proves nothing.
pub(super) fn upgraded(entry: Entry, version: u32) -> Entry {
    if version == 1 { entry.without_proofs(|_| true) } else { entry }
}
