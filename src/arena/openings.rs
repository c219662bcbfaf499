//! The suite of openings that games start from.

use std::{fs::File, io, path::Path};

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    game::{Game, Rules},
    notation::{ReadError, joined, read_position, read_text},
};

const BUILT_IN: &str = include_str!("../../books/openings.txt");
const MAX_OPENINGS: usize = 1_000_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpeningsError {
    #[error(transparent)]
    Read(#[from] io::Error),
    #[error("a suite holds at most {MAX_OPENINGS} openings")]
    TooLarge,
    #[error("there is no opening in it")]
    Empty,
    #[error("line {0}: {1}")]
    Line(usize, BadOpening),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum BadOpening {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("the game is already over")]
    Over,
}

/// At least one opening, each a game that is still running.
#[derive(Clone, Debug)]
pub(crate) struct Openings(Vec<Game>);

impl Openings {
    /// The built-in lines that the rules allow.
    pub fn built_in(rules: Rules) -> Self {
        Self(lines(BUILT_IN).filter_map(|(_, line)| parse_opening(line, rules).ok()).collect())
    }

    pub fn read(path: &Path, rules: Rules) -> Result<Self, OpeningsError> {
        Self::parse(&read_text(File::open(path)?)?, rules)
    }

    fn parse(text: &str, rules: Rules) -> Result<Self, OpeningsError> {
        if lines(text).count() > MAX_OPENINGS {
            return Err(OpeningsError::TooLarge);
        }
        let parse = |(number, line)| {
            parse_opening(line, rules).map_err(|fault| OpeningsError::Line(number, fault))
        };
        let games = lines(text).map(parse).collect::<Result<Vec<_>, _>>()?;
        if games.is_empty() { Err(OpeningsError::Empty) } else { Ok(Self(games)) }
    }

    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    /// Names the suite by its content, so that a file may move or gain comments.
    pub fn identity(&self) -> String {
        let mut checksum = crc32fast::Hasher::new();
        for game in &self.0 {
            checksum.update(format!("{} {}\n", game.start(), joined(game.moves())).as_bytes());
        }
        format!("{} with checksum {:08x}", self.count(), checksum.finalize())
    }

    /// Sorts by raw random numbers: `rand`'s own shuffle may change between its versions, and a
    /// resumed match must get the same order.
    pub fn shuffled(mut self, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut keyed: Vec<_> = self.0.drain(..).map(|game| (random.next_u64(), game)).collect();
        keyed.sort_by_key(|&(key, _)| key);
        Self(keyed.into_iter().map(|(_, game)| game).collect())
    }

    /// The suite starts over when it runs out.
    pub fn of_round(&self, round: u64) -> &Game {
        &self.0[(round % self.count()) as usize]
    }
}

/// The numbered lines that hold more than a comment.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.trim_start_matches('\u{feff}').lines();
    let bare = lines.map(|line| line.split_once('#').map_or(line, |(before, _)| before).trim());
    (1..).zip(bare).filter(|(_, line)| !line.is_empty())
}

fn parse_opening(line: &str, rules: Rules) -> Result<Game, BadOpening> {
    let game = read_position(line, rules)?.1;
    if game.first_end().is_none() { Ok(game) } else { Err(BadOpening::Over) }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn moves(openings: &Openings) -> Vec<String> {
        openings.0.iter().map(|game| joined(game.moves())).collect()
    }

    #[test]
    fn the_built_in_suite_has_a_thousand_distinct_positions() {
        assert_eq!(Openings::built_in(Rules::Abapa).0.len(), lines(BUILT_IN).count());
        for rules in Rules::ALL {
            let suite = Openings::built_in(rules);
            assert!(suite.0.iter().map(Game::position).collect::<HashSet<_>>().len() >= 1000);
        }
    }

    #[test]
    fn a_line_is_moves_or_a_position_or_both() {
        let position = "1-0-0-0-0-1-1-0-0-0-0-0-22-23-S";
        let text = format!(
            "\u{feff}# suite\r\nF f B\r\n\nstartpos\n{position} A # why\nfen {position} moves Aa"
        );
        let suite = Openings::parse(&text, Rules::Awari).unwrap();
        assert_eq!(moves(&suite), ["FfB", "", "A", "Aa"]);
        assert_eq!(suite.0[2].start().to_string(), position);
        assert!(suite.0.iter().all(|game| game.start().rules() == Rules::Awari));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let error = |text: &str| Openings::parse(text, Rules::Abapa).unwrap_err().to_string();
        assert_eq!(error("Ff\n\nFAa"), "line 3: illegal move A (move 2): it is North's turn");
        assert_eq!(error("0-0-0-0-0-1-1-0-0-0-0-1-23-22-S F"), "line 1: the game is already over");
        assert!(error("4-4-S").starts_with("line 1: bad position"));
        assert_eq!(error("# nothing"), "there is no opening in it");
        assert!(error(&"A\n".repeat(MAX_OPENINGS + 1)).starts_with("a suite holds at most"));
    }

    #[test]
    fn a_seed_keeps_its_order_in_every_release() {
        let suite = Openings::parse("A\nB\nC\nD\nE\nF", Rules::Abapa).unwrap();
        let order = |seed| moves(&suite.clone().shuffled(seed)).concat();
        assert_eq!([order(1), order(2)], ["BDEACF", "EBFCDA"]);
    }
}
