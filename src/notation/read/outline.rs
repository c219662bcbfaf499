//! A game's tags and main line alone, for those who read thousands of files that we wrote.

use std::io::Read;

use super::{ReadError, ReadOptions, read_games, token::split_tag};
use crate::{
    game::{Game, Move, Position, Rules},
    notation::{
        annotation::PLAYED_ON,
        record::Record,
        tags::{Tags, named_rules, scores},
    },
};

pub(crate) struct Outline {
    pub tags: Tags,
    pub game: Game,
}

impl Outline {
    pub fn of(record: &Record) -> Self {
        Self { tags: record.tags.clone(), game: record.game().clone() }
    }

    /// That of a file's first game, in any notation.
    pub fn read(mut file: impl Read) -> Result<Self, ReadError> {
        const SKIMMED_BYTES: usize = 32 << 10;
        let mut start = Vec::with_capacity(SKIMMED_BYTES);
        let read = file.by_ref().take(SKIMMED_BYTES as u64).read_to_end(&mut start);
        let is_whole = read.map_err(ReadError::new)? < SKIMMED_BYTES;
        let text = str::from_utf8(&start).ok().filter(|_| is_whole);
        text.and_then(Self::skim).map(Ok).unwrap_or_else(|| {
            let game = read_games(start.chain(file), ReadOptions::default()).next();
            Ok(Self::of(&game.expect("there is a game or an error")?.record))
        })
    }

    /// Takes only OGN as we write it, without marks or variations. It is several times as quick.
    fn skim(text: &str) -> Option<Self> {
        let (head, body) = text.split_once("\n\n").filter(|_| !text.contains(PLAYED_ON))?;
        let mut tags = Tags::default();
        for line in head.lines() {
            let (name, value, _) = split_tag(line).filter(|(.., rest)| rest.is_empty())?;
            tags.set(name, value);
        }
        let rules = named_rules(&tags.take("Variant")?, Rules::default())?;
        let start = tags.take("FEN").map_or(Some(Position::start(rules)), |it| it.parse().ok())?;
        let mut game = Game::new(start.with_rules(rules));

        let (mut rest, result) = body.trim_end().rsplit_once([' ', '\n'])?;
        while let Some(first) = rest.bytes().next() {
            rest = match first {
                b' ' | b'\n' | b'.' => &rest[1..],
                b'{' => rest.split_once('}')?.1,
                b'+' => rest[1..].trim_start_matches(|c: char| c.is_ascii_digit()),
                b'0'..=b'9' => {
                    let (number, rest) = rest.split_once('.')?;
                    (number.parse() == Ok(game.move_number(game.moves().len()))).then_some(rest)?
                }
                letter => {
                    game.play_on(Move::from_letter(letter.into())?).ok()?;
                    &rest[1..]
                }
            };
        }
        (result == "*" || scores(result).is_some()).then_some(Self { tags, game })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const GAME: &str = "[Variant \"Oware Abapa\"]\n[Round \"3\"]\n\n\
        1. D d { +0.5/3 e } 2. F\nb 3. E+3 { a\nbé } 3... e+2 4. B c+6 *\n";

    fn by_the_reader(text: &str) -> Option<Game> {
        let game = read_games(text.as_bytes(), ReadOptions::default()).next()?.ok()?;
        Some(game.record.into_game())
    }

    #[test]
    fn our_own_form_is_skimmed_and_any_other_is_read() {
        let other = GAME.replace("4. B", "(3... f) 4. B!").replace('\n', "\r\n");
        for (text, is_skimmed) in [(GAME, true), (&other, false)] {
            let Outline { tags, game } = Outline::read(text.as_bytes()).unwrap();
            assert_eq!(Outline::skim(text).is_some(), is_skimmed);
            assert_eq!((tags.get("Round"), game.moves().len()), (Some("3"), 8));
            assert_eq!(Some(game), by_the_reader(GAME));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(5000))]

        #[test]
        fn skimming_a_damaged_game_finds_no_other_moves_than_the_reader(
            at in 0..GAME.len(),
            lost in 0..6_usize,
            new in "[ \nA-Fa-f0-9.+*{}()\\[\"é-]{0,3}",
        ) {
            if let Some((before, after)) = GAME.get(..at).zip(GAME.get(at + lost..))
                && let text = [before, &new, after].concat()
                && let Some((skimmed, read)) = Outline::skim(&text).zip(by_the_reader(&text))
            {
                prop_assert_eq!(skimmed.game, read, "{}", text);
            }
        }
    }
}
