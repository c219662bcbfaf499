//! The flags that choose among puzzles.

use std::{cmp::Reverse, collections::BTreeMap};

use anyhow::ensure;
use clap::{ValueEnum, builder::PossibleValue};

use crate::analysis::{Grade, Puzzle, Theme};

/// A puzzle with its number among all, from 1.
pub(super) type Numbered = (usize, Puzzle);

#[derive(clap::Args)]
pub(super) struct Flags {
    /// Only puzzles with this theme
    #[arg(long, ignore_case = true)]
    theme: Option<Theme>,
    /// Only puzzles of this difficulty
    #[arg(long, ignore_case = true)]
    grade: Option<Grade>,
    /// At most so many, spread evenly over the themes and grades, easiest first
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Only the puzzle with this number, in full
    #[arg(long, value_name = "N", conflicts_with_all = ["theme", "grade", "count"])]
    number: Option<usize>,
    /// Leave out the puzzles before this number
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "number")]
    first: usize,
}

impl Flags {
    pub fn apply(&self, puzzles: Vec<Puzzle>) -> anyhow::Result<Vec<Numbered>> {
        let all = puzzles.len();
        let is_known = self.number.is_none_or(|number| (1..=all).contains(&number));
        ensure!(is_known, "--number: the puzzles are 1 to {all}");
        let chosen = (1..).zip(puzzles).filter(|(number, puzzle)| {
            self.number.map_or(*number >= self.first, |wanted| wanted == *number)
                && self.theme.is_none_or(|theme| theme == puzzle.theme())
                && self.grade.is_none_or(|grade| grade == puzzle.grade())
        });
        Ok(match self.count {
            Some(count) => spread(chosen.collect(), count as usize),
            None => chosen.collect(),
        })
    }
}

/// Takes one of each theme and grade in turn. Those that a guess solves half the time come last.
fn spread(mut puzzles: Vec<Numbered>, count: usize) -> Vec<Numbered> {
    puzzles.sort_by_key(|(_, puzzle)| Reverse(puzzle.wrong().len() > 1));
    let mut taken = BTreeMap::new();
    let mut round = |puzzle: &Puzzle| {
        *taken.entry((puzzle.theme(), puzzle.grade())).and_modify(|n| *n += 1).or_insert(0_usize)
    };
    let mut rounds: Vec<_> = puzzles.into_iter().map(|it| (round(&it.1), it)).collect();
    rounds.sort_by_key(|(round, _)| *round);
    let mut chosen: Vec<_> = rounds.into_iter().take(count).map(|(_, it)| it).collect();
    chosen.sort_by(|(m, a), (n, b)| a.difficulty().total_cmp(&b.difficulty()).then(m.cmp(n)));
    chosen
}

impl ValueEnum for Theme {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(<&str>::from(self)))
    }
}

impl ValueEnum for Grade {
    fn value_variants<'a>() -> &'a [Self] {
        strum::VariantArray::VARIANTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(<&str>::from(self)))
    }
}
