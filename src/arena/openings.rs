//! The suite of openings that games start from.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Error, Result, anyhow, ensure};
use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    game::{Game, Move, Position, Rules},
    notation::{ReadOptions, decoded, is_game_file, joined, play_line, read_game, read_games},
};

const BUILT_IN: &str = include_str!("../../books/openings.txt");
const MAX_OPENINGS: usize = 1_000_000;
/// So much of a file is looked at, to tell a file of games from one with an opening on each line.
const HEAD_BYTES: u64 = 1 << 16;

/// At least one opening, each a game that is still running. Only their starts and moves are kept,
/// since a `Game` with its positions is many times as large.
#[derive(Clone, Debug, Default)]
pub(crate) struct Openings(Vec<(Position, Vec<Move>)>);

impl Openings {
    /// The built-in openings that the rules allow.
    pub fn built_in(rules: Rules) -> Self {
        let options = ReadOptions::default().with_rules(rules);
        let games = entries(BUILT_IN).filter_map(|line| Game::read(line, options).ok());
        Self(games.filter_map(|game| as_opening(&game, rules).ok()).collect())
    }

    /// Reads a file of games, or one with an opening on each line. `note` is told of whatever had
    /// to be guessed, and of each game that is left out.
    pub fn read(
        mut source: impl Read,
        options: ReadOptions,
        mut note: impl FnMut(Error),
    ) -> Result<Self> {
        let mut head = Vec::new();
        let is_cut = source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)? as u64 == HEAD_BYTES;
        let text = io::read_to_string(decoded(&head[..]))?;
        let whole_lines = text.rsplit_once('\n').filter(|_| is_cut).map_or(&*text, |parts| parts.0);
        let (mut suite, source) = (Self::default(), head.chain(source));
        if is_game_file(entries(whole_lines)) {
            suite.add_games(source, options, &mut note)?;
        } else {
            for (number, line) in (1_u64..).zip(decoded(source).lines()) {
                let (line, place) = (line?, || format!("line {number}"));
                let Some(entry) = entries(&line).next() else { continue };
                let read = read_game(entry, options).with_context(place)?;
                read.notes
                    .iter()
                    .for_each(|remark| note(anyhow!("{}: {}", place(), remark.text())));
                suite.add(as_opening(read.record.game(), options.rules).with_context(place)?)?;
            }
        }
        ensure!(!suite.0.is_empty(), "there is no opening in it");
        Ok(suite)
    }

    fn add_games(
        &mut self,
        source: impl Read,
        options: ReadOptions,
        note: &mut impl FnMut(Error),
    ) -> Result<()> {
        for (number, read) in (1_u64..).zip(read_games(source, options)) {
            let opening = match read {
                Ok(read) => {
                    read.notes.iter().for_each(|remark| note(anyhow!("{remark}")));
                    as_opening(read.record.game(), options.rules)
                        .context(format!("line {}", read.line))
                }
                Err(error) if error.is_fatal() => return Err(error.into()),
                Err(error) => Err(error.into()),
            };
            match opening {
                Ok(opening) => self.add(opening)?,
                Err(error) => note(error.context(format!("game {number} is left out"))),
            }
        }
        Ok(())
    }

    fn add(&mut self, opening: (Position, Vec<Move>)) -> Result<()> {
        ensure!(self.0.len() < MAX_OPENINGS, "a suite holds at most {MAX_OPENINGS} openings");
        self.0.push(opening);
        Ok(())
    }

    /// Names the suite by its content, so that a file may move or gain comments.
    pub fn identity(&self) -> String {
        let mut checksum = crc32fast::Hasher::new();
        for (start, moves) in &self.0 {
            checksum.update(format!("{start} {}\n", joined(moves)).as_bytes());
        }
        format!("{} with checksum {:08x}", self.0.len(), checksum.finalize())
    }

    /// Sorts by raw random numbers: `rand`'s own shuffle may change between its versions, and a
    /// resumed match must get the same order.
    pub fn shuffled(self, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut keyed: Vec<_> = self.0.into_iter().map(|it| (random.next_u64(), it)).collect();
        keyed.sort_by_key(|&(key, _)| key);
        Self(keyed.into_iter().map(|(_, opening)| opening).collect())
    }

    /// The suite starts over when it runs out.
    pub fn of_round(&self, round: u64) -> Game {
        let (start, moves) = &self.0[round as usize % self.0.len()];
        let mut game = Game::new(*start);
        play_line(&mut game, moves).expect("it was played when it was read");
        game
    }
}

/// The lines that hold more than a `#` comment, without it.
fn entries(text: &str) -> impl Iterator<Item = &str> + Clone {
    let bare = text.lines().map(|line| line.split_once('#').map_or(line, |parts| parts.0).trim());
    bare.filter(|line| !line.is_empty())
}

/// The same moves under the match's rules, whichever the game's file names.
fn as_opening(game: &Game, rules: Rules) -> Result<(Position, Vec<Move>)> {
    let mut opening = Game::new(game.start().with_rules(rules));
    play_line(&mut opening, game.moves()).context("under the match's rules")?;
    ensure!(opening.first_end().is_none(), "the game is already over");
    Ok((opening.start(), game.moves().to_vec()))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn moves(openings: &Openings) -> Vec<String> {
        openings.0.iter().map(|(_, moves)| joined(moves)).collect()
    }

    fn parse(text: &str, rules: Rules) -> Result<Openings> {
        let options = ReadOptions::default().with_rules(rules);
        Openings::read(text.as_bytes(), options, |note| panic!("{note}"))
    }

    #[test]
    fn the_built_in_suite_has_a_thousand_distinct_positions() {
        assert_eq!(Openings::built_in(Rules::Abapa).0.len(), entries(BUILT_IN).count());
        for rules in Rules::ALL {
            let suite = Openings::built_in(rules);
            let positions = (0..suite.0.len() as u64).map(|round| suite.of_round(round).position());
            assert!(positions.collect::<HashSet<_>>().len() >= 1000);
        }
    }

    #[test]
    fn a_file_of_games_is_the_same_suite_as_their_moves() {
        let identity = |text| parse(text, Rules::Awari).unwrap().identity();
        for games in [
            "[Variant \"Oware\"]\n\n1. E c (1... a) 2. A d *\n\n[Event \"2\"]\n\n1. C f *\n",
            "1. E c\n2. A d\n1. C f",
            "EcAd {a long\ncomment} *\nCf *",
        ] {
            assert_eq!(identity(games), identity("EcAd\nCf"), "{games}");
        }
    }

    #[test]
    fn a_game_that_is_no_opening_is_left_out_with_a_note() {
        let text = "[Event \"1\"] E c E *\n[Variant \"Chess\"] 1. e4 *\n[Event \"3\"] Cf *\n\
            0-0-0-0-0-1-1-0-0-0-0-1-23-22-S F";
        let mut notes = Vec::new();
        let suite = Openings::read(text.as_bytes(), ReadOptions::default(), |note| {
            notes.push(format!("{note:#}"))
        });
        assert_eq!(moves(&suite.unwrap()), ["Cf"]);
        let expected = [
            "game 1 is left out: line 1: illegal move E (move 3): the pit is empty",
            "game 2 is left out: line 2: the variant is \"Chess\", not Oware Abapa or Awari",
            "game 4 is left out: line 4: the game is already over",
        ];
        assert_eq!(notes, expected);
    }

    #[test]
    fn a_million_long_lines_fit_and_no_more() {
        let line = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S F\n";
        assert_eq!(parse(&line.repeat(MAX_OPENINGS), Rules::Abapa).unwrap().0.len(), 1_000_000);
        let error = parse(&"A\n".repeat(MAX_OPENINGS + 1), Rules::Abapa).unwrap_err();
        assert_eq!(error.to_string(), "a suite holds at most 1000000 openings");
    }

    #[test]
    fn a_line_is_moves_or_a_position_or_both() {
        let position = "1-0-0-0-0-1-1-0-0-0-0-0-22-23-S";
        let text = format!(
            "\u{feff}# suite\r\nF f B\r\n\nstartpos\n{position} A # why\nfen {position} moves Aa"
        );
        let suite = parse(&text, Rules::Awari).unwrap();
        assert_eq!(moves(&suite), ["FfB", "", "A", "Aa"]);
        assert_eq!(suite.of_round(2).start().to_string(), position);
        assert!(suite.0.iter().all(|(start, _)| start.rules() == Rules::Awari));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let error = |text: &str| format!("{:#}", parse(text, Rules::Abapa).unwrap_err());
        assert_eq!(error("Ff\n\nFAa"), "line 3: illegal move A (move 2): it is North's turn");
        assert_eq!(error("0-0-0-0-0-1-1-0-0-0-0-1-23-22-S F"), "line 1: the game is already over");
        assert!(error("4-4-S").starts_with("line 1: bad position"));
        assert_eq!(error("# nothing"), "there is no opening in it");
    }

    #[test]
    fn a_seed_keeps_its_order_in_every_release() {
        let suite = parse("A\nB\nC\nD\nE\nF", Rules::Abapa).unwrap();
        let order = |seed| moves(&suite.clone().shuffled(seed)).concat();
        assert_eq!([order(1), order(2)], ["BDEACF", "EBFCDA"]);
    }
}
