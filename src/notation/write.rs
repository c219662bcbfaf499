//! Writes a record as OGN, the game file of the Aualé GUI, or as PlayStrategy's PGN. Both have
//! tags, and then numbered moves with marks, comments and variations.

use super::{
    annotation::{Mark, PLAYED_ON, escape},
    moves::{Square, bare},
    position::SiteFen,
    record::{NodeId, Record},
    tags::{Tags, scores},
};
use crate::game::{Move, Position, Rules, Side};

const PAGE_WIDTH: usize = 79;
/// The tags that every OGN file has after `Variant`, before `Result`.
const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "South", "North"];

impl Record {
    /// The record as an OGN file, which Aualé opens and [`read_games`](crate::read_games) reads back
    /// whole. `Result` is the game's outcome unless the tags give a result.
    pub fn to_ogn(&self) -> String {
        let tags = self.ogn_tags();
        // A letter here would be read as a move.
        let is_score = |result: &&str| !result.contains(' ') && scores(result).is_some();
        let result = tags.get("Result").filter(is_score).unwrap_or("*").to_owned();
        write_game(self, Format { spell: as_letter, is_for_auale: true }, tags, &result)
    }

    /// The record as PlayStrategy's PGN.
    pub fn to_pgn(&self) -> String {
        let (start, mut tags) = (self.game().start(), Tags::default());
        for (name, value) in self.tags.iter().filter(|tag| !matches!(tag.0, "Winner" | "FEN")) {
            let renamed = [("South", "P1"), ("North", "P2")].into_iter().find(|n| n.0 == name);
            tags.set(renamed.map_or(name, |names| names.1), value);
        }
        let result = match self.winner() {
            Some(Some(Side::South)) => "1-0",
            Some(Some(Side::North)) => "0-1",
            Some(None) => "1/2-1/2",
            None => "*",
        };
        tags.set("Result", result);
        if let Some(score) = self.tags.known("Result") {
            tags.set("Score", score);
        }
        tags.set("Variant", if start.rules() == Rules::Abapa { "Oware" } else { "Awari" });
        if start != Position::start(start.rules()) {
            tags.set("FEN", SiteFen(start, self.move_number(0)));
        }
        write_game(self, Format { spell: as_squares, is_for_auale: false }, tags, result)
    }

    /// The main line as joined letters, after the start position unless that is the usual one.
    pub fn to_moves(&self) -> String {
        bare(self.game())
    }

    /// Whether this record says all that `other` does.
    pub(crate) fn covers(&self, other: &Self) -> bool {
        let own = self.ogn_tags();
        let is_kept =
            |(name, value)| other.tags.known(name).is_none() || own.get(name) == Some(value);
        self.has_same_tree(other) && other.tags.iter().all(is_kept)
    }

    fn ogn_tags(&self) -> Tags {
        let (game, mut tags) = (self.game(), Tags::default());
        let rules = game.start().rules();
        tags.set("Variant", if rules == Rules::Abapa { "Oware Abapa" } else { "Awari" });
        for name in ROSTER {
            tags.set(name, "?");
        }
        // Our score must not contradict a recorded winner.
        let outcome = game.outcome().filter(|outcome| {
            self.recorded_result().is_none_or(|recorded| recorded.winner == outcome.winner())
        });
        tags.set("Result", outcome.map_or("*".to_owned(), |outcome| outcome.to_string()));
        if game.start() != Position::start(rules) {
            tags.set("FEN", game.start());
        }
        for (name, value) in self.tags.iter().filter(|tag| !matches!(tag.0, "Variant" | "FEN")) {
            tags.set(name, value);
        }
        tags
    }
}

/// How a format writes its moves.
#[derive(Clone, Copy)]
struct Format {
    /// Gets a move with the position before it.
    spell: fn(Position, Move) -> String,
    /// Aualé takes no move after the game's end, and ends a variation at the first `)`.
    is_for_auale: bool,
}

fn as_letter(before: Position, chosen: Move) -> String {
    let board = before.board();
    match board.play(chosen.pit()).captured_since(board) {
        0 => chosen.to_string(),
        seeds => format!("{chosen}+{seeds}"),
    }
}

fn as_squares(before: Position, chosen: Move) -> String {
    format!("{}{}", Square(chosen), Square::last_sown(before, chosen))
}

/// A whole game: `tags`, the record's moves, and `result` to close them.
fn write_game(record: &Record, format: Format, mut tags: Tags, result: &str) -> String {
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
        let number = self.record.move_number(ply);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Game,
        notation::{ReadOptions, parse_moves, play_line, read_games},
    };

    fn record(start: Position, moves: &str) -> Record {
        let mut game = Game::new(start);
        play_line(&mut game, &parse_moves(moves).unwrap()).unwrap();
        Record::new(game)
    }

    fn read_tags(text: &str) -> Tags {
        read_games(text.as_bytes(), ReadOptions::default()).next().unwrap().unwrap().record.tags
    }

    #[test]
    fn writes_the_roster_captures_and_comments() {
        let mut record = record(Position::start(Rules::Abapa), "DdFbEeBcC");
        record.tags.set("Annotator", "Bonduc");
        record.tags.set("South", "Aualé");
        let comment = "a {brace} and enough words to pass the line's end";
        record.annotation_mut(record.main_line()[6]).add_comment(comment);
        let expected = r#"[Variant "Oware Abapa"]
[Event "?"]
[Site "?"]
[Date "?"]
[Round "?"]
[South "Aualé"]
[North "?"]
[Result "*"]
[Annotator "Bonduc"]

1. D d 2. F b 3. E+3 e+2 { a {brace&#125; and enough words to pass the line's
end } 4. B c+6 5. C+2 *
"#;
        assert_eq!(record.to_ogn(), expected);
    }

    #[test]
    fn another_start_gets_its_tag_and_an_ended_game_its_score() {
        let start = "0-0-0-0-0-1-1-0-0-0-0-1-23-22-S";
        let text = record(start.parse().unwrap(), "F").to_ogn();
        assert!(text.contains(&format!("[FEN \"{start}\"]")), "{text}");
        assert_eq!(read_tags(&text).get("Result"), Some("25-22"));
        assert!(text.ends_with("\n\n1. F+2 25-22\n"), "{text}");
    }

    #[test]
    fn tag_values_stay_text() {
        let mut record = record(Position::start(Rules::Abapa), "");
        record.tags.set("South", r#"a "b" \c\"#);
        record.tags.set("North", "x\" ]\nFace");
        record.tags.set("Result", "dead");
        let text = record.to_ogn();
        assert_eq!(read_tags(&text).get("South"), record.tags.get("South"));
        assert_eq!(read_tags(&text).get("North"), Some("x' ] Face"));
        assert!(text.ends_with("]\n\n*\n"), "{text}");
    }
}
