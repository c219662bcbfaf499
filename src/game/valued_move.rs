//! A move with its value and its line.

use serde::{Serialize, Serializer};

use super::{Move, Value};

/// A move, what it is worth to the side that plays it, and the best play that follows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValuedMove {
    pub(crate) value: Value,
    /// Never empty.
    pub(crate) pv: Vec<Move>,
    pub(crate) depth: u32,
}

impl ValuedMove {
    /// One that was looked up or proven, so that its depth is just the length of its line.
    pub(crate) fn new(value: Value, pv: Vec<Move>) -> Self {
        Self { value, depth: pv.len() as u32, pv }
    }

    /// The move itself.
    pub fn first(&self) -> Move {
        self.pv[0]
    }

    /// Its value for the side that plays it.
    pub const fn value(&self) -> Value {
        self.value
    }

    /// The principal variation: the move, and best play by both sides as far as it is known.
    pub fn pv(&self) -> &[Move] {
        &self.pv
    }

    /// The plies searched. From the book or the tables, it is the length of the line.
    pub const fn depth(&self) -> u32 {
        self.depth
    }
}

/// `move`, the fields of its [`Value`], `depth`, and `line` as joined letters.
impl Serialize for ValuedMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields {
            r#move: char,
            #[serde(flatten)]
            value: Value,
            depth: u32,
            line: String,
        }
        let (r#move, line) = (self.first().letter(), self.pv.iter().map(|m| m.letter()).collect());
        Fields { r#move, value: self.value, depth: self.depth, line }.serialize(serializer)
    }
}
