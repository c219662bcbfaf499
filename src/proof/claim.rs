//! What a proof proves.

use crate::game::{Lead, Side, Span};

/// "The claimant ends at least so far ahead, whatever its opponent does." The lead counts the stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub claimant: Side,
    pub lead: Lead,
}

impl Claim {
    /// The two claims that together put the final lead of `mover` within `span`.
    pub fn both_ends(span: Span, mover: Side) -> [Self; 2] {
        [Self { claimant: mover, lead: span.low }, Self { claimant: !mover, lead: -span.high }]
    }

    /// The final leads of `mover` that it allows.
    pub fn span(self, mover: Side) -> Span {
        let span = Span { low: self.lead, ..Span::ANY };
        if self.claimant == mover { span } else { -span }
    }
}
