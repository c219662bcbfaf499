//! Weaker play for people: a short search, and a choice that favours good moves without insisting
//! on the best. The mistakes are plausible, since a move's chance falls with what it costs.

use rand::{Rng, distr::weighted::WeightedIndex};

use crate::search::{Info, Limits};

/// From 0, little better than random, to 10, full strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SkillLevel(pub u8);

impl SkillLevel {
    pub const FULL: Self = Self(HANDICAPS.len() as u8);

    /// Every level below full strength.
    pub fn weakened() -> impl Iterator<Item = Self> {
        (0..Self::FULL.0).map(Self)
    }

    pub(super) fn handicap(self) -> Option<Handicap> {
        HANDICAPS.get(usize::from(self.0)).copied()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Handicap {
    nodes: u64,
    /// A move that is worse by so many seeds is e times less likely.
    temperature: f64,
}

const HANDICAPS: [Handicap; 10] = [
    Handicap { nodes: 1, temperature: 20.0 },
    Handicap { nodes: 1, temperature: 7.0 },
    Handicap { nodes: 1, temperature: 3.8 },
    Handicap { nodes: 1, temperature: 2.3 },
    Handicap { nodes: 1, temperature: 1.5 },
    Handicap { nodes: 1, temperature: 1.0 },
    Handicap { nodes: 1, temperature: 0.6 },
    Handicap { nodes: 50, temperature: 0.35 },
    Handicap { nodes: 300, temperature: 0.18 },
    Handicap { nodes: 2000, temperature: 0.08 },
];

impl Handicap {
    pub fn limit(self, limits: &Limits) -> Limits {
        let nodes = Some(limits.nodes.map_or(self.nodes, |nodes| nodes.min(self.nodes)));
        Limits { nodes, ..limits.clone() }
    }

    /// The chance that each of `lines`, which are best first, is played.
    pub fn chances(self, lines: &[Info]) -> Vec<f64> {
        let weight = |info: &Info| {
            (f64::from((info.lead - lines[0].lead).min(0)) / (100.0 * self.temperature)).exp()
        };
        let total: f64 = lines.iter().map(weight).sum();
        lines.iter().map(|info| weight(info) / total).collect()
    }

    /// Brings the line to play to the front of `lines`, which are best first.
    pub fn choose(self, lines: &mut [Info], random: &mut impl Rng) {
        let Ok(places) = WeightedIndex::new(self.chances(lines)) else { return };
        lines[..=random.sample(places)].rotate_right(1);
        (1..).zip(lines).for_each(|(rank, info)| info.rank = rank);
    }
}
