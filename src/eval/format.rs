//! Network files: the first layer's width, then each part's integers, all little-endian.
//!
//! The versions differ only in the [`Plan`] that their weights are for. Weights can't be converted
//! from one plan to another, so a file's version becomes its network's plan here, and back again.

use super::{
    Part, Shape,
    features::{Bands, PLAN, Plan},
};
use crate::format::{FileError, FileErrorKind, Format, NamedBytes, Stored};

static BUILT_IN: &[u8] = include_bytes!("../../assets/bonduc.net");

pub(super) static VERSION_1: Plan = Plan {
    phases: Bands::starting_at(&[18, 23, 30]),
    stages: Bands::starting_at(&[16, 18, 20, 23, 26, 30, 37]),
    styles: 1,
    grain: 1,
};

impl Shape {
    /// The shape of the network that training checkpoints of version 1 may have started from.
    pub const FIRST_BUILT_IN: Self = Self { width: 512, plan: &VERSION_1 };
}

/// A network's integers in the order of [`Part::ALL`], each within its part's limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parameters {
    pub shape: Shape,
    pub values: Vec<i32>,
}

impl Parameters {
    pub const FORMAT: Format = Format { kind: *b"NETW", version: 2, name: "network" };

    /// The format in which this network is saved.
    pub fn format(&self) -> Format {
        let version = if *self.shape.plan == VERSION_1 { 1 } else { Self::FORMAT.version };
        Format { version, ..Self::FORMAT }
    }

    pub fn built_in() -> Self {
        let file = NamedBytes::new("built-in network", BUILT_IN);
        Self::decode(file).expect("the tests load the built-in network")
    }

    pub fn part(&self, part: Part) -> &[i32] {
        &self.values[self.shape.range(part)]
    }

    /// What its file has after the header.
    pub fn body(&self) -> Vec<u8> {
        let mut body = (self.shape.width() as u32).to_le_bytes().to_vec();
        for part in Part::ALL {
            body.extend(
                self.part(part).iter().flat_map(|v| v.to_le_bytes().into_iter().take(part.bytes())),
            );
        }
        body
    }

    pub fn decode(file: NamedBytes) -> Result<Self, FileError> {
        let file = Stored::new(file, Self::FORMAT)?;
        let damaged = |what| file.error(FileErrorKind::Damaged(what));
        let (width, mut rest) = file.body().split_first_chunk().unwrap_or((&[0; 4], &[]));
        let shape = Shape::new(u32::from_le_bytes(*width) as usize);
        let mut shape = shape.ok_or_else(|| damaged("no network has its width"))?;
        shape.plan = match file.version() {
            1 => &VERSION_1,
            2 => &PLAN,
            _ => return Err(damaged("it names no format")),
        };
        let bytes_of = |part: Part| shape.range(part).len() * part.bytes();
        if rest.len() != Part::ALL.map(bytes_of).iter().sum::<usize>() {
            return Err(damaged("its length doesn't fit its width"));
        }
        file.check()?;

        let mut values = Vec::with_capacity(shape.parameters());
        for part in Part::ALL {
            let bytes = rest.split_off(..bytes_of(part)).expect("the length was checked");
            match part.bytes() {
                1 => values.extend(bytes.iter().map(|&b| i32::from(b.cast_signed()))),
                2 => values
                    .extend(bytes.as_chunks().0.iter().map(|&b| i32::from(i16::from_le_bytes(b)))),
                _ => values.extend(bytes.as_chunks().0.iter().map(|&b| i32::from_le_bytes(b))),
            }
            let allowed = -part.limit()..=part.limit();
            if !values[shape.range(part)].iter().all(|value| allowed.contains(value)) {
                return Err(damaged("a weight is out of range"));
            }
        }
        Ok(Self { shape, values })
    }
}
