//! What all of Bonduc's binary files share: a header with a version, and checksums. It works on
//! bytes, wherever they come from.

mod blocks;
mod error;
mod stored;

pub(crate) use blocks::{Blocks, body_bytes, write_blocks};
pub use error::FileError;
pub(crate) use error::FileErrorKind;
pub(crate) use stored::{Format, HEADER_BYTES, NamedBytes, Stored, write_sealed};
