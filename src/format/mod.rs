//! What all of Bonduc's binary files share: a header with a version, and checksums. It works on
//! bytes, wherever they come from.

mod blocks;
mod error;
mod stored;

pub(crate) use blocks::{BAD_BLOCK, BLOCK_BYTES, Blocks, Cut, PAGE_BYTES};
pub use error::FileError;
pub(crate) use error::FileErrorKind;
pub(crate) use stored::{Format, HEADER_BYTES, NamedBytes, Stored, write_sealed};
