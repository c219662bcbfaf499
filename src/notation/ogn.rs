//! OGN, the game file of the Aualé GUI, written so that Aualé's reader opens it.

use std::fmt;

use super::{Record, Tags};
use crate::game::{Position, Rules, Side};

const LINE_WIDTH: usize = 79;
/// The tags that every file has after `Variant`, before `Result`.
const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "South", "North"];

/// Displays a record as an OGN file. `Result` is the game's outcome unless a tag gives it.
pub(crate) struct Ogn<'a>(pub &'a Record);

impl fmt::Display for Ogn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tags = self.complete_tags();
        for (name, value) in tags.iter() {
            writeln!(f, "[{name} \"{}\"]", escape(value))?;
        }
        writeln!(f)?;
        let mut text = Wrapped { out: f, column: 0 };
        self.write_moves(&mut text)?;
        // A letter here would be read as a move.
        let is_score = |result: &&str| result.chars().all(|c| "0123456789.-".contains(c));
        text.word(tags.get("Result").filter(is_score).unwrap_or("*"))?;
        writeln!(f)
    }
}

impl Ogn<'_> {
    fn complete_tags(&self) -> Tags {
        let (game, mut tags) = (&self.0.game, Tags::default());
        let rules = game.start().rules();
        tags.set("Variant", variant(rules));
        for name in ROSTER {
            tags.set(name, "?");
        }
        tags.set("Result", game.outcome().map_or("*".to_owned(), |outcome| outcome.to_string()));
        if game.start() != Position::start(rules) {
            tags.set("FEN", game.start());
        }
        for (name, value) in self.0.tags.iter() {
            tags.set(name, value);
        }
        tags
    }

    fn write_moves(&self, text: &mut Wrapped) -> fmt::Result {
        let mut before = self.0.game.start();
        for (ply, &chosen) in self.0.game.moves().iter().enumerate() {
            if ply % 2 == 0 {
                text.word(&format!("{}.", ply / 2 + 1))?;
            }
            let after = before.play(chosen).expect("a game holds only legal moves");
            text.word(&match captured(before, after, chosen.side()) {
                0 => chosen.to_string(),
                seeds => format!("{chosen}+{seeds}"),
            })?;
            if let Some(comment) = self.0.comments.get(&ply) {
                text.phrase(&format!("{{ {} }}", comment.replace('}', ")")))?;
            }
            before = after;
        }
        Ok(())
    }
}

const fn variant(rules: Rules) -> &'static str {
    match rules {
        Rules::Abapa => "Oware Abapa",
        Rules::Awari => "Awari",
    }
}

fn captured(before: Position, after: Position, mover: Side) -> u8 {
    after.store(mover) - before.store(mover)
}

fn escape(value: &str) -> String {
    let value = value.replace(char::is_control, " ");
    let mut escaped = String::with_capacity(value.len());
    for (index, letter) in value.char_indices() {
        match letter {
            // Aualé ends the tag here, escaped or not, and reads the rest as moves.
            '"' if value[index + 1..].trim_start().starts_with(']') => escaped.push('\''),
            '"' | '\\' => escaped.extend(['\\', letter]),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// Words that fill lines.
struct Wrapped<'a, 'b> {
    out: &'a mut fmt::Formatter<'b>,
    column: usize,
}

impl Wrapped<'_, '_> {
    /// Keeps a short phrase on one line.
    fn phrase(&mut self, phrase: &str) -> fmt::Result {
        if phrase.len() <= LINE_WIDTH / 2 && !phrase.contains(char::is_control) {
            return self.word(phrase);
        }
        phrase.split_whitespace().try_for_each(|word| self.word(word))
    }

    fn word(&mut self, word: &str) -> fmt::Result {
        if self.column > 0 {
            let fits = self.column + 1 + word.len() <= LINE_WIDTH;
            self.out.write_str(if fits { " " } else { "\n" })?;
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.column += word.len();
        self.out.write_str(word)
    }
}

/// The tags at the head of a file, one a line.
pub(crate) fn read_tags(text: &str) -> Tags {
    let mut tags = Tags::default();
    for (name, value) in text.lines().map_while(read_tag) {
        tags.set(name, value);
    }
    tags
}

fn read_tag(line: &str) -> Option<(&str, String)> {
    let (name, quoted) = line.trim().strip_prefix('[')?.strip_suffix("\"]")?.split_once(" \"")?;
    let (mut letters, mut value) = (quoted.chars(), String::new());
    while let Some(letter) = letters.next() {
        value.push(if letter == '\\' { letters.next()? } else { letter });
    }
    Some((name, value))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Game,
        notation::{parse_moves, play_line},
    };

    fn record(start: Position, moves: &str) -> Record {
        let mut game = Game::new(start);
        play_line(&mut game, &parse_moves(moves).unwrap()).unwrap();
        Record::new(game)
    }

    #[test]
    fn writes_the_roster_captures_and_comments() {
        let mut record = record(Position::start(Rules::Abapa), "DdFbEeBcC");
        record.tags.set("Annotator", "Bonduc");
        record.tags.set("South", "Aualé");
        record.comments.insert(5, "a {brace}\nand enough words to pass the line's end".to_owned());
        let expected = r#"[Variant "Oware Abapa"]
[Event "?"]
[Site "?"]
[Date "?"]
[Round "?"]
[South "Aualé"]
[North "?"]
[Result "*"]
[Annotator "Bonduc"]

1. D d 2. F b 3. E+3 e+2 { a {brace) and enough words to pass the line's end }
4. B c+6 5. C+2 *
"#;
        assert_eq!(Ogn(&record).to_string(), expected);
    }

    #[test]
    fn another_start_gets_its_tag_and_an_ended_game_its_score() {
        let start = "0-0-0-0-0-1-1-0-0-0-0-1-23-22-S";
        let text = Ogn(&record(start.parse().unwrap(), "F")).to_string();
        assert_eq!(read_tags(&text).get("FEN"), Some(start));
        assert_eq!(read_tags(&text).get("Result"), Some("25-22"));
        assert!(text.ends_with("\n\n1. F+2 25-22\n"), "{text}");
    }

    #[test]
    fn tag_values_stay_text() {
        let mut record = record(Position::start(Rules::Abapa), "");
        record.tags.set("South", r#"a "b" \c\"#);
        record.tags.set("North", "x\" ]\nFace");
        record.tags.set("Result", "dead");
        let text = Ogn(&record).to_string();
        assert_eq!(read_tags(&text).get("South"), record.tags.get("South"));
        assert_eq!(read_tags(&text).get("North"), Some("x' ] Face"));
        assert!(text.ends_with("]\n\n*\n"), "{text}");
    }
}
