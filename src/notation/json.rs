//! Things that JSON gives in their written form.

use std::fmt::Display;

use serde::Serializer;

/// For serde's `serialize_with`.
pub(crate) fn as_text<S: Serializer>(thing: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(thing)
}
