//! Weaker play for people: a short search, and a choice that favours good moves without insisting
//! on the best. The mistakes are plausible, since a move's chance falls with what it costs.

use rand::{Rng, distr::weighted::WeightedIndex};

use crate::search::{Info, Limits};

/// From 0, little better than random, to 10, full strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SkillLevel(pub u8);

impl SkillLevel {
    pub const FULL: Self = Self(LEVELS.len() as u8);

    /// Every level below full strength.
    pub fn weakened() -> impl Iterator<Item = Self> {
        (0..Self::FULL.0).map(Self)
    }

    /// `None` at full strength, which depends on the machine.
    pub fn elo(self) -> Option<u16> {
        LEVELS.get(usize::from(self.0)).map(|&(elo, _)| elo)
    }

    pub(super) fn handicap(self) -> Option<Handicap> {
        LEVELS.get(usize::from(self.0)).map(|&(_, handicap)| handicap)
    }
}

/// The two ways to ask for weaker play. A limit on the Elo overrides the level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strength {
    pub level: SkillLevel,
    pub is_limited: bool,
    pub elo: u16,
}

impl Strength {
    pub const DEFAULT: Self = Self { level: SkillLevel::FULL, is_limited: false, elo: 1500 };
    /// The Elo of the weakest and the strongest weakened level.
    pub const ELO_RANGE: [usize; 2] = [LEVELS[0].0 as usize, LEVELS[LEVELS.len() - 1].0 as usize];

    /// `None` at full strength.
    pub fn handicap(self) -> Option<Handicap> {
        if self.is_limited { Some(Handicap::for_elo(self.elo)) } else { self.level.handicap() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Handicap {
    nodes: u64,
    /// A move that is worse by so many seeds is e times less likely.
    temperature: f64,
}

/// Each weakened level with its Elo, as measured in docs/strength.md.
const LEVELS: [(u16, Handicap); 10] = [
    (370, Handicap { nodes: 1, temperature: 20.0 }),
    (680, Handicap { nodes: 1, temperature: 7.0 }),
    (960, Handicap { nodes: 1, temperature: 3.8 }),
    (1240, Handicap { nodes: 1, temperature: 2.3 }),
    (1500, Handicap { nodes: 1, temperature: 1.5 }),
    (1680, Handicap { nodes: 1, temperature: 1.0 }),
    (1840, Handicap { nodes: 1, temperature: 0.6 }),
    (2050, Handicap { nodes: 50, temperature: 0.35 }),
    (2500, Handicap { nodes: 300, temperature: 0.18 }),
    (2800, Handicap { nodes: 2000, temperature: 0.08 }),
];

impl Handicap {
    /// Between two levels, each point of Elo changes the nodes and the temperature by one factor.
    fn for_elo(elo: u16) -> Self {
        let below = LEVELS.iter().rposition(|&(level_elo, _)| level_elo <= elo).unwrap_or(0);
        let (low_elo, low) = LEVELS[below];
        let Some(&(high_elo, high)) = LEVELS.get(below + 1) else { return low };
        let share = f64::from(elo.saturating_sub(low_elo)) / f64::from(high_elo - low_elo);
        let between = |low: f64, high: f64| low * (high / low).powf(share);
        Self {
            nodes: between(low.nodes as f64, high.nodes as f64).round() as u64,
            temperature: between(low.temperature, high.temperature),
        }
    }

    pub fn limit(self, limits: &Limits) -> Limits {
        let nodes = Some(limits.nodes.map_or(self.nodes, |nodes| nodes.min(self.nodes)));
        Limits { nodes, ..limits.clone() }
    }

    /// The chance that each of `lines`, which are best first, is played.
    pub fn chances(self, lines: &[Info]) -> Vec<f64> {
        let weight = |info: &Info| {
            (f64::from((info.value().hundredths() - lines[0].value().hundredths()).min(0))
                / (100.0 * self.temperature))
                .exp()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_elo_plays_as_its_level_and_a_higher_one_is_never_more_handicapped() {
        for (elo, handicap) in LEVELS {
            assert_eq!(Handicap::for_elo(elo), handicap);
        }
        let [least, most] = Strength::ELO_RANGE.map(|elo| elo as u16);
        for elo in least..most {
            let (weaker, stronger) = (Handicap::for_elo(elo), Handicap::for_elo(elo + 1));
            assert!(weaker.nodes <= stronger.nodes && weaker.temperature > stronger.temperature);
        }
    }
}
