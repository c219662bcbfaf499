//! Writes a record as OGN, the game file of the Aualé GUI, or as PlayStrategy's PGN. Both have
//! tags, and then numbered moves with marks, comments and variations.

use super::{
    annotation::{Mark, PLAYED_ON, escape},
    moves::{Square, bare},
    position::SiteFen,
    record::{NodeId, Record, played_on},
    tags::{Tags, scores},
};
use crate::game::{Position, Rules, Side};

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
        write_game(self, Format::Ogn, tags, &result)
    }

    /// The record as PlayStrategy's PGN.
    pub fn to_pgn(&self) -> String {
        let (start, mut tags) = (self.game().start(), Tags::default());
        for (name, value) in self.tags.iter().filter(|tag| !matches!(tag.0, "Winner" | "FEN")) {
            let name = match name {
                "South" => "P1",
                "North" => "P2",
                other => other,
            };
            tags.set(name, value);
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
        write_game(self, Format::Pgn, tags, result)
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    /// Aualé takes no move after the game's end, and ends a variation at the first `)`.
    Ogn,
    Pgn,
}

/// A whole game: `tags`, the record's moves, and `result` to close them.
fn write_game(record: &Record, format: Format, mut tags: Tags, result: &str) -> String {
    let end = played_on(record.game()).filter(|_| format == Format::Ogn).map(|(plies, _)| plies);
    let writer = Writer { record, format, end, is_in_comment: false };

    // Aualé can't read a comment before the first move.
    let preface = writer.comment(Place { node: record.root(), plies: 0, depth: 0 });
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

/// Where a node stands: so many plies from the start, inside so many variations.
#[derive(Clone, Copy)]
struct Place {
    node: NodeId,
    plies: usize,
    depth: usize,
}

/// What remains to be written. A stack of these takes the place of recursion, for deep trees.
enum Task {
    /// The moves that follow a node. The first needs its number if something has interrupted them.
    After {
        place: Place,
        needs_number: bool,
    },
    /// A variation, from its first node.
    Variation(Place),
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
        let mut tasks =
            vec![Task::After { place: Place { node, plies, depth: 0 }, needs_number: true }];
        let mut words = Vec::new();
        while let Some(task) = tasks.pop() {
            match task {
                Task::After { place, .. } if self.is_at_end(place) => {}
                Task::After { place: Place { node, plies, depth }, needs_number } => {
                    let [next, others @ ..] = self.record[node].children() else { continue };
                    let place = Place { node: *next, plies: plies + 1, depth };
                    self.write_move(place, needs_number, &mut words);
                    tasks.push(Task::After { place, needs_number: !others.is_empty() });
                    let variation =
                        |&node| Task::Variation(Place { node, depth: depth + 1, ..place });
                    tasks.extend(others.iter().rev().map(variation));
                }
                Task::Variation(place) => {
                    let is_square = self.format == Format::Ogn && place.depth > 1;
                    words.push(if is_square { "[" } else { "(" }.to_owned());
                    self.write_move(place, true, &mut words);
                    tasks.push(Task::Close(if is_square { "]" } else { ")" }));
                    tasks.push(Task::After { place, needs_number: false });
                }
                Task::Close(bracket) => words.push(bracket.to_owned()),
            }
        }
        words
    }

    fn is_at_end(self, place: Place) -> bool {
        place.depth == 0 && self.end == Some(place.plies)
    }

    fn write_move(self, place: Place, needs_number: bool, words: &mut Vec<String>) {
        let node = &self.record[place.node];
        let Some((parent, chosen)) = node.parent().zip(node.last_move()) else { return };
        let number = self.record.move_number(place.plies - 1);
        match chosen.side() {
            Side::South => words.push(format!("{number}.")),
            Side::North if needs_number => words.push(format!("{number}...")),
            Side::North => {}
        }
        let mut marks = node.annotation().marks.iter().copied().peekable();
        let before = self.record[parent].position();
        let mut spelt = match (self.format, self.record.captured_by(place.node)) {
            (Format::Pgn, _) => format!("{}{}", Square(chosen), Square::last_sown(before, chosen)),
            (Format::Ogn, Some(captured @ 1..)) => format!("{chosen}+{captured}"),
            (Format::Ogn, _) => chosen.to_string(),
        };
        spelt.extend(marks.next_if(|mark| mark.judges_move()).map(|mark| mark.to_string()));
        words.push(spelt);
        words.extend(marks.map(glyph));

        let comment = match self.comment(place) {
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

    /// Aualé shows only one comment a move, so the moves past the game's end join the last.
    fn comment(self, place @ Place { node, plies, depth }: Place) -> String {
        let is_reserved = |letter| match letter {
            ')' => self.format == Format::Ogn && depth > 0,
            '<' | '>' => self.is_in_comment,
            _ => false,
        };
        let comment = escape(&self.record[node].annotation().comment, is_reserved);
        if !self.is_at_end(place) {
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
