//! Where report.rs still looks for this type.

pub(super) use super::deepening::RootMove;
