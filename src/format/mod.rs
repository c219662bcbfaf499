//! What all of Bonduc's binary files share: a header with a version, and checksums. It works on
//! bytes, wherever they come from.

mod error;
mod header;
mod stored;

pub use error::FileError;
pub(crate) use error::FileErrorKind;
pub(crate) use header::{Format, HEADER_BYTES};
pub(crate) use stored::{NamedBytes, Stored, write_sealed};
