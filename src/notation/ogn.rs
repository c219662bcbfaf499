//! OGN, the game file of the Aualé GUI, written so that Aualé's reader opens it.

use super::{
    movetext::{Format, write_game},
    record::Record,
    tags::Tags,
};
use crate::game::{Move, Position, Rules};

/// The tags that every file has after `Variant`, before `Result`.
const ROSTER: [&str; 6] = ["Event", "Site", "Date", "Round", "South", "North"];

impl Record {
    /// The record as an OGN file, which Aualé opens and [`read_games`](crate::read_games) reads back
    /// whole. `Result` is the game's outcome unless the tags give a result.
    pub fn to_ogn(&self) -> String {
        let tags = self.ogn_tags();
        // A letter here would be read as a move.
        let is_score = |result: &&str| {
            let is_number = |score: &str| score.trim_end_matches(".5").parse::<u8>().is_ok();
            result
                .split_once('-')
                .is_some_and(|(south, north)| is_number(south) && is_number(north))
        };
        let result = tags.get("Result").filter(is_score).unwrap_or("*").to_owned();
        write_game(self, Format { spell, is_for_auale: true }, tags, &result)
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
        tags.set("Variant", variant(rules));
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

const fn variant(rules: Rules) -> &'static str {
    match rules {
        Rules::Abapa => "Oware Abapa",
        Rules::Awari => "Awari",
    }
}

fn spell(before: Position, chosen: Move) -> String {
    let board = before.board();
    match board.play(chosen.pit()).captured_since(board) {
        0 => chosen.to_string(),
        seeds => format!("{chosen}+{seeds}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Game,
        notation::{parse_moves, play_line, read_tags},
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
        let text = record.to_ogn();
        assert_eq!(read_tags(&text).get("South"), record.tags.get("South"));
        assert_eq!(read_tags(&text).get("North"), Some("x' ] Face"));
        assert!(text.ends_with("]\n\n*\n"), "{text}");
    }
}
