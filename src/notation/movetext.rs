//! What OGN and PGN files share: tags, then numbered moves with marks, comments and variations.

use super::{
    annotation::Mark,
    escape::{PLAYED_ON, escape},
    record::{NodeId, Record},
    tags::Tags,
};
use crate::game::{Move, Position, Side};

const PAGE_WIDTH: usize = 79;

/// How a format writes its moves.
#[derive(Clone, Copy)]
pub(super) struct Format {
    /// Gets a move with the position before it.
    pub spell: fn(Position, Move) -> String,
    /// Aualé takes no move after the game's end, and ends a variation at the first `)`.
    pub is_for_auale: bool,
}

/// A whole game: `tags`, the record's moves, and `result` to close them.
pub(super) fn write_game(record: &Record, format: Format, mut tags: Tags, result: &str) -> String {
    let game = record.game();
    let end = game.first_end().filter(|&(end, _)| format.is_for_auale && end < game.moves().len());
    let writer = Writer { record, format, end: end.map(|(plies, _)| plies), is_in_comment: false };

    // Aualé can't read a comment before the first move.
    let preface = writer.comment(record.root(), 0, 0);
    if !preface.is_empty() {
        tags.set("Comment", [tags.get("Comment").unwrap_or(""), &preface].join(" ").trim());
    }
    let mut text: String = tags.iter().map(|(name, value)| tag(name, value)).collect();
    let marks = record[record.root()].annotation().marks.iter().copied().map(glyph);
    let words = marks.chain(writer.words_after(0)).chain([result.to_owned()]);
    text.push('\n');
    wrap(words, &mut text);
    text
}

/// What remains to be written. A stack of these takes the place of recursion, for deep trees.
enum Task {
    /// The moves that follow a node, which is so many plies from the start.
    After {
        node: NodeId,
        plies: usize,
        depth: usize,
        needs_number: bool,
    },
    /// A variation, from its first node. `plies` come before that node's move.
    Variation {
        node: NodeId,
        plies: usize,
        depth: usize,
    },
    Close(&'static str),
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    record: &'a Record,
    format: Format,
    /// The plies of the main line after which the rest must go into a comment.
    end: Option<usize>,
    /// Whether that rest is being written. Its own comments then stand in `<` and `>`.
    is_in_comment: bool,
}

impl Writer<'_> {
    /// All that follows so many plies of the main line.
    fn words_after(self, plies: usize) -> Vec<String> {
        let node = self.record.main_line()[plies];
        let mut tasks = vec![Task::After { node, plies, depth: 0, needs_number: true }];
        let mut words = Vec::new();
        while let Some(task) = tasks.pop() {
            match task {
                Task::After { plies, depth: 0, .. } if self.end == Some(plies) => {}
                Task::After { node, plies, depth, needs_number } => {
                    let [next, others @ ..] = self.record[node].children() else { continue };
                    self.write_move(*next, plies, depth, needs_number, &mut words);
                    let needs_number = !others.is_empty();
                    tasks.push(Task::After { node: *next, plies: plies + 1, depth, needs_number });
                    let variation = |&node| Task::Variation { node, plies, depth: depth + 1 };
                    tasks.extend(others.iter().rev().map(variation));
                }
                Task::Variation { node, plies, depth } => {
                    let is_square = self.format.is_for_auale && depth > 1;
                    let (open, close) = if is_square { ("[", "]") } else { ("(", ")") };
                    words.push(open.to_owned());
                    self.write_move(node, plies, depth, true, &mut words);
                    tasks.push(Task::Close(close));
                    tasks.push(Task::After { node, plies: plies + 1, depth, needs_number: false });
                }
                Task::Close(bracket) => words.push(bracket.to_owned()),
            }
        }
        words
    }

    fn write_move(
        self,
        id: NodeId,
        ply: usize,
        depth: usize,
        needs_number: bool,
        words: &mut Vec<String>,
    ) {
        let node = &self.record[id];
        let Some((parent, chosen)) = node.parent().zip(node.last_move()) else { return };
        let number = self.record.game().move_number(ply);
        match chosen.side() {
            Side::South => words.push(format!("{number}.")),
            Side::North if needs_number => words.push(format!("{number}...")),
            Side::North => {}
        }
        let mut marks = node.annotation().marks.iter().copied().peekable();
        let mut spelt = (self.format.spell)(self.record[parent].position(), chosen);
        spelt.extend(marks.next_if(|mark| mark.judges_move()).map(|mark| mark.to_string()));
        words.push(spelt);
        words.extend(marks.map(glyph));

        let comment = match self.comment(id, ply + 1, depth) {
            text if text.is_empty() => return,
            text if self.is_in_comment => format!("< {text} >"),
            text => format!("{{ {text} }}"),
        };
        // A short comment is not broken across lines.
        if comment.len() <= PAGE_WIDTH / 2 {
            words.push(comment);
        } else {
            words.extend(comment.split(' ').map(str::to_owned));
        }
    }

    /// The comment of a node that is so many plies from the start. Aualé shows only one comment a
    /// move, so the moves past the game's end join it.
    fn comment(self, node: NodeId, plies: usize, depth: usize) -> String {
        let is_reserved = |letter| match letter {
            ')' => self.format.is_for_auale && depth > 0,
            '<' | '>' => self.is_in_comment,
            _ => false,
        };
        let comment = escape(&self.record[node].annotation().comment, is_reserved);
        if depth > 0 || self.end != Some(plies) {
            return comment;
        }
        let rest = Self { end: None, is_in_comment: true, ..self }.words_after(plies).join(" ");
        format!("{comment} {PLAYED_ON} {rest}]").trim_start().to_owned()
    }
}

fn glyph(Mark(number): Mark) -> String {
    format!("${number}")
}

fn tag(name: &str, value: &str) -> String {
    let name = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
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
    format!("[{name:_<1} \"{escaped}\"]\n")
}

/// Fills lines of text with words.
fn wrap(words: impl Iterator<Item = String>, text: &mut String) {
    let mut column = 0;
    for word in words {
        if column > 0 {
            let fits = column + 1 + word.len() <= PAGE_WIDTH;
            text.push(if fits { ' ' } else { '\n' });
            column = if fits { column + 1 } else { 0 };
        }
        column += word.len();
        text.push_str(&word);
    }
    text.push('\n');
}
