//! What a move or a position is worth, as people and scripts are shown it.

use std::{fmt, ops::Neg};

use serde::{Serialize, Serializer, ser::SerializeStruct};

use crate::{
    eval::Wdl,
    game::{Outcome, Side},
    search::Info,
};

/// It displays as columns under [`Worth::HEADINGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Worth {
    /// The expected final lead, in hundredths of a seed.
    pub lead: i32,
    pub wdl: Wdl,
}

impl Worth {
    pub const HEADINGS: &str = "  Seeds     Win    Draw    Loss  Proven";

    pub fn of(info: &Info) -> Self {
        Self { lead: info.lead, wdl: info.chances() }
    }

    /// The first line's worth. Short of a win, it is proven only if no other could be better.
    pub fn of_position(lines: &[Info]) -> Option<Self> {
        let best = Self::of(lines.first()?);
        let is_sure = best.wdl.win == 1000 || lines.iter().all(|info| info.chances().is_certain());
        Some(if is_sure { best } else { Self { wdl: best.wdl.short_of_certain(), ..best } })
    }

    pub fn of_outcome(outcome: Outcome, side: Side) -> Self {
        let lead = i32::from(outcome.lead(side));
        Self { lead: 100 * lead, wdl: Wdl::certain(lead.signum()) }
    }

    pub fn seeds(self) -> f64 {
        f64::from(self.lead) / 100.0
    }

    /// The expected score, from 0 to 1.
    pub fn score(self) -> f64 {
        f64::from(self.wdl.points()) / 1000.0
    }

    pub const fn proven_result(self) -> Option<&'static str> {
        match self.wdl {
            Wdl { win: 1000, .. } => Some("win"),
            Wdl { draw: 1000, .. } => Some("draw"),
            Wdl { loss: 1000, .. } => Some("loss"),
            _ => None,
        }
    }
}

/// The same for the other side.
impl Neg for Worth {
    type Output = Self;

    fn neg(self) -> Self {
        Self { lead: -self.lead, wdl: Wdl { win: self.wdl.loss, loss: self.wdl.win, ..self.wdl } }
    }
}

impl fmt::Display for Worth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>+7.2}", self.seeds())?;
        for chance in [self.wdl.win, self.wdl.draw, self.wdl.loss] {
            write!(f, " {:>6.1}%", f64::from(chance) / 10.0)?;
        }
        write!(f, "  {:<6}", self.proven_result().unwrap_or("no"))
    }
}

impl Serialize for Worth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Wdl { win, draw, loss } = self.wdl;
        let mut fields = serializer.serialize_struct("Worth", 5)?;
        fields.serialize_field("lead", &self.seeds())?;
        for (name, chance) in [("win", win), ("draw", draw), ("loss", loss)] {
            fields.serialize_field(name, &(f64::from(chance) / 1000.0))?;
        }
        fields.serialize_field("proven", &self.wdl.is_certain())?;
        fields.end()
    }
}
