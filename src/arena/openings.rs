//! The suite of openings that games start from.

use std::{
    fs::File,
    io::{self, BufRead, Read},
    ops::Range,
    path::Path,
};

use rand::{RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    game::{Game, Move, Position, Rules},
    notation::{
        LineError, Numbering, ReadError, ReadOptions, decoded, is_game_file, joined, play_line,
        read_game, read_games,
    },
};

const BUILT_IN: &str = include_str!("../../books/openings.txt");
const MAX_OPENINGS: usize = 1_000_000;
/// So much of a file is looked at, to tell a file of games from one with an opening on each line.
const HEAD_BYTES: u64 = 1 << 16;

#[derive(Debug, thiserror::Error)]
pub(crate) enum OpeningsError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("a suite holds at most {MAX_OPENINGS} openings")]
    TooLarge,
    #[error("there is no opening in it")]
    Empty,
    #[error("line {0}: {1}")]
    Line(usize, BadOpening),
}

impl OpeningsError {
    /// The numberings of the pits to choose from, if that would mend it.
    pub fn numberings(&self) -> &[Numbering] {
        match self {
            Self::Unreadable(error) | Self::Line(_, BadOpening::Unreadable(error)) => {
                error.numberings()
            }
            _ => &[],
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum BadOpening {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("under the match's rules, {0}")]
    OtherRules(#[from] LineError),
    #[error("the game is already over")]
    Over,
}

/// At least one opening, each a game that is still running. Only their starts and moves are kept,
/// since a `Game` with its positions is many times as large.
#[derive(Clone, Debug, Default)]
pub(crate) struct Openings {
    /// Each start, and where its moves are in `moves`.
    openings: Vec<(Position, Range<usize>)>,
    moves: Vec<Move>,
}

impl Openings {
    /// The built-in openings that the rules allow.
    pub fn built_in(rules: Rules) -> Self {
        let options = ReadOptions::default().with_rules(rules);
        let mut suite = Self::default();
        let games = entries(BUILT_IN).filter_map(|line| Game::read(line, options).ok());
        games.filter(is_running).for_each(|game| suite.push(&game));
        suite
    }

    /// Reads a file of games, or one with an opening on each line. `note` is told of whatever had
    /// to be guessed, and of each game that is left out, with any numberings to choose from.
    pub fn read(
        path: &Path,
        options: ReadOptions,
        note: impl FnMut(String, &[Numbering]),
    ) -> Result<Self, OpeningsError> {
        Self::parse(File::open(path)?, options, note)
    }

    fn parse(
        mut source: impl Read,
        options: ReadOptions,
        note: impl FnMut(String, &[Numbering]),
    ) -> Result<Self, OpeningsError> {
        let mut head = Vec::new();
        let is_cut = source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)? as u64 == HEAD_BYTES;
        let text = io::read_to_string(decoded(&head[..]))?;
        let whole_lines = text.rsplit_once('\n').filter(|_| is_cut).map_or(&*text, |parts| parts.0);
        let (mut suite, source) = (Self::default(), head.chain(source));
        if is_game_file(entries(whole_lines)) {
            suite.add_games(source, options, note)?;
        } else {
            suite.add_lines(source, options, note)?;
        }
        if suite.openings.is_empty() { Err(OpeningsError::Empty) } else { Ok(suite) }
    }

    fn add_lines(
        &mut self,
        source: impl Read,
        options: ReadOptions,
        mut note: impl FnMut(String, &[Numbering]),
    ) -> Result<(), OpeningsError> {
        for (number, line) in (1..).zip(decoded(source).lines()) {
            let line = line?;
            let Some(entry) = entries(&line).next() else { continue };
            let bad = |why: BadOpening| OpeningsError::Line(number, why);
            let read = read_game(entry, options).map_err(|error| bad(error.into()))?;
            read.notes
                .iter()
                .for_each(|remark| note(format!("line {number}: {}", remark.text()), &[]));
            self.add(&as_opening(read.record.game(), options.rules).map_err(bad)?)?;
        }
        Ok(())
    }

    fn add_games(
        &mut self,
        source: impl Read,
        options: ReadOptions,
        mut note: impl FnMut(String, &[Numbering]),
    ) -> Result<(), OpeningsError> {
        for (number, read) in (1_u64..).zip(read_games(source, options)) {
            let opening = read.map_err(OpeningsError::from).and_then(|read| {
                read.notes.iter().for_each(|remark| note(remark.to_string(), &[]));
                let opening = as_opening(read.record.game(), options.rules);
                opening.map_err(|why| OpeningsError::Line(read.line, why))
            });
            match opening {
                Ok(game) => self.add(&game)?,
                Err(OpeningsError::Unreadable(error)) if error.is_fatal() => {
                    return Err(error.into());
                }
                Err(error) => {
                    note(format!("game {number} is left out: {error}"), error.numberings())
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, game: &Game) -> Result<(), OpeningsError> {
        let has_room = self.openings.len() < MAX_OPENINGS;
        has_room.then(|| self.push(game)).ok_or(OpeningsError::TooLarge)
    }

    fn push(&mut self, game: &Game) {
        let first = self.moves.len();
        self.moves.extend(game.moves());
        self.openings.push((game.start(), first..self.moves.len()));
    }

    fn iter(&self) -> impl Iterator<Item = (Position, &[Move])> {
        self.openings.iter().map(|(start, moves)| (*start, &self.moves[moves.clone()]))
    }

    pub fn count(&self) -> u64 {
        self.openings.len() as u64
    }

    /// Names the suite by its content, so that a file may move or gain comments.
    pub fn identity(&self) -> String {
        let mut checksum = crc32fast::Hasher::new();
        for (start, moves) in self.iter() {
            checksum.update(format!("{start} {}\n", joined(moves)).as_bytes());
        }
        format!("{} with checksum {:08x}", self.count(), checksum.finalize())
    }

    /// Sorts by raw random numbers: `rand`'s own shuffle may change between its versions, and a
    /// resumed match must get the same order.
    pub fn shuffled(self, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut order: Vec<_> = (0..self.openings.len()).map(|i| (random.next_u64(), i)).collect();
        order.sort_unstable();
        let openings = order.into_iter().map(|(_, index)| self.openings[index].clone()).collect();
        Self { openings, ..self }
    }

    /// The suite starts over when it runs out.
    pub fn of_round(&self, round: u64) -> Game {
        let (start, moves) = self.openings[(round % self.count()) as usize].clone();
        let mut game = Game::new(start);
        play_line(&mut game, &self.moves[moves]).expect("it was played when it was read");
        game
    }
}

/// The lines that hold more than a `#` comment, without it.
fn entries(text: &str) -> impl Iterator<Item = &str> + Clone {
    let bare = text.lines().map(|line| line.split_once('#').map_or(line, |parts| parts.0).trim());
    bare.filter(|line| !line.is_empty())
}

fn is_running(game: &Game) -> bool {
    game.first_end().is_none()
}

/// The same moves under the match's rules, whichever the game's file names.
fn as_opening(game: &Game, rules: Rules) -> Result<Game, BadOpening> {
    let mut opening = Game::new(game.start().with_rules(rules));
    play_line(&mut opening, game.moves())?;
    Some(opening).filter(is_running).ok_or(BadOpening::Over)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn moves(openings: &Openings) -> Vec<String> {
        openings.iter().map(|(_, moves)| joined(moves)).collect()
    }

    fn parse(text: &str, rules: Rules) -> Result<Openings, OpeningsError> {
        let options = ReadOptions::default().with_rules(rules);
        Openings::parse(text.as_bytes(), options, |note, _| panic!("{note}"))
    }

    #[test]
    fn the_built_in_suite_has_a_thousand_distinct_positions() {
        assert_eq!(Openings::built_in(Rules::Abapa).openings.len(), entries(BUILT_IN).count());
        for rules in Rules::ALL {
            let suite = Openings::built_in(rules);
            let positions = (0..suite.count()).map(|round| suite.of_round(round).position());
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
        let suite = Openings::parse(text.as_bytes(), ReadOptions::default(), |n, _| notes.push(n));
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
        assert_eq!(parse(&line.repeat(MAX_OPENINGS), Rules::Abapa).unwrap().count(), 1_000_000);
        let error = parse(&"A\n".repeat(MAX_OPENINGS + 1), Rules::Abapa).unwrap_err();
        assert!(matches!(error, OpeningsError::TooLarge));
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
        assert!(suite.iter().all(|(start, _)| start.rules() == Rules::Awari));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        let error = |text: &str| parse(text, Rules::Abapa).unwrap_err().to_string();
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
