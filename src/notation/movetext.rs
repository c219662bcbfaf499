//! What OGN and PGN files share: tags, then numbered moves with marks and comments.

use std::fmt;

use super::{Record, Tags};
use crate::game::{Move, Position, Side};

const LINE_WIDTH: usize = 79;

pub(super) fn write_tags(f: &mut fmt::Formatter<'_>, tags: &Tags) -> fmt::Result {
    tags.iter().try_for_each(|(name, value)| writeln!(f, "[{name} \"{}\"]", escape(value)))?;
    writeln!(f)
}

/// `spell` gets each move with the position before it.
pub(super) fn write_moves(
    f: &mut fmt::Formatter<'_>,
    Record { game, annotations, .. }: &Record,
    spell: impl Fn(Position, Move) -> String,
    result: &str,
) -> fmt::Result {
    let mut text = Wrapped { out: f, column: 0 };
    for (ply, (&before, &chosen)) in game.positions().iter().zip(game.moves()).enumerate() {
        match chosen.side() {
            Side::South => text.word(&format!("{}.", game.move_number(ply)))?,
            Side::North if ply == 0 => text.word("1...")?,
            Side::North => {}
        }
        let Some(annotation) = annotations.get(&ply) else {
            text.word(&spell(before, chosen))?;
            continue;
        };
        text.word(&(spell(before, chosen) + &annotation.mark))?;
        if !annotation.comment.is_empty() {
            text.phrase(&format!("{{ {} }}", annotation.comment.replace('}', ")")))?;
        }
        if !annotation.alternative.is_empty() {
            let words = annotation.alternative.iter().scan(before, |at, &chosen| {
                let next = at.play(chosen).ok()?;
                Some(spell(std::mem::replace(at, next), chosen))
            });
            text.phrase(&format!("( {} )", words.collect::<Vec<_>>().join(" ")))?;
        }
    }
    text.word(result)?;
    writeln!(f)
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
