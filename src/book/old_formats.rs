//! Turns the records of earlier formats into the present one. It goes record by record, so that the
//! built-in book is ready at once whatever its format.

use std::mem::offset_of;

use bytemuck::Zeroable;

use super::{
    entry::Entry,
    record::{Effort, Outlook, Record},
};
use crate::game::{ROW_PITS, Rules};

/// Each format's record is the start of the next one's.
pub(super) const fn record_bytes(version: u32) -> usize {
    match version {
        ..=2 => offset_of!(Record, outlook),
        3 => offset_of!(Record, efforts),
        _ => size_of::<Record>(),
    }
}

/// Reads a record of any format, in a book whose leaves had at least `leaf_nodes`.
pub(super) fn entry(bytes: &[u8], version: u32, rules: Rules, leaf_nodes: u64) -> Option<Entry> {
    // Up to format 3, `leaf_nodes` is all that is known of a move's effort.
    let efforts = [Effort::of(leaf_nodes); ROW_PITS];
    let mut record = Record { outlook: Outlook::NONE, efforts, ..Record::zeroed() };
    bytemuck::bytes_of_mut(&mut record)[..bytes.len()].copy_from_slice(bytes);
    let entry = Entry::decode(record, rules)?;
    // What format 1 calls proven came of the playing search, which proves nothing.
    Some(if version == 1 { entry.without_proofs(|_| true) } else { entry })
}
