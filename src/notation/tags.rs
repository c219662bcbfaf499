//! The tags at the head of a game file, and what they mean under whichever names they come.

use std::{borrow::Cow, cmp::Ordering, fmt};

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::text::{is_dash, quoted};
use crate::game::{Outcome, Rules, Side};

/// The tag for the number of the first move, if that is not 1.
pub(super) const MOVE_NUMBER: &str = "MoveNumber";
/// The `Winner` tag of a draw.
const NO_WINNER: &str = "-";
/// Other formats' names for the players' tags, each with ours.
const PLAYER_TAGS: [(&str, &str); 4] =
    [("P1", "South"), ("P2", "North"), ("White", "South"), ("Black", "North")];
/// The names under which Abapa is played, without accents.
const ABAPA_NAMES: [&str; 10] =
    ["oware", "abapa", "awale", "awele", "auale", "wari", "warri", "owari", "ouril", "ayo"];

/// A game's tags, such as `Event`, `South` and `Result`, in the order of writing.
///
/// They go by OGN's names, whatever the file's format. The rules and the start position belong to
/// the game, so `Variant` and `FEN` are not among them. `MoveNumber` is the number of the first
/// move, if that is not 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    /// The value of a tag.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// Replaces the value in its place, or adds the tag at the end.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((name.to_owned(), value.to_string())),
        }
    }

    /// Removes a tag and returns its value.
    pub fn take(&mut self, name: &str) -> Option<String> {
        Some(self.0.remove(self.0.iter().position(|(known, _)| known == name)?).1)
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value, unless it is missing or a placeholder.
    pub(crate) fn known(&self, name: &str) -> Option<&str> {
        self.get(name).filter(|value| !is_placeholder(value))
    }

    /// What the `Winner` tag says. `Some(None)` is a draw.
    pub(crate) fn winner(&self) -> Option<Option<Side>> {
        match self.get("Winner")? {
            NO_WINNER => Some(None),
            name => Side::ALL.into_iter().find(|side| side.to_string() == name).map(Some),
        }
    }

    pub(crate) fn set_winner(&mut self, winner: Option<Side>) {
        self.set("Winner", winner.map_or(NO_WINNER.to_owned(), |side| side.to_string()));
    }

    /// Gives the tags of a game that was read our names, and fills in those that its text says
    /// outside them. It returns a remark on each thing that had to be left out.
    pub(super) fn normalise(&mut self, title: &str, closing_results: &[String]) -> Vec<String> {
        let mut left_out = Vec::new();
        let players = PLAYER_TAGS.map(|(theirs, ours)| (ours, self.take(theirs)));
        let event = ("Event", Some(title.to_owned()));
        for (name, value) in players.into_iter().chain([event]) {
            match (self.known(name), value.filter(|value| !is_placeholder(value))) {
                (None, Some(value)) => self.set(name, value),
                (Some(old), Some(value)) if old != value => {
                    left_out.push(format!("{} is left out for the {name} tag", quoted(&value)));
                }
                _ => {}
            }
        }
        // One name must be one text, however its accents were typed.
        for (_, value) in self.0.iter_mut().filter(|(_, value)| !value.is_ascii()) {
            *value = value.nfc().collect();
        }
        left_out.extend(self.normalise_result(closing_results));
        left_out
    }

    /// OGN's `Result` is a score in seeds, so a result in points becomes `Winner`.
    fn normalise_result(&mut self, closing_results: &[String]) -> Option<String> {
        // Among the moves these are marks, so only the tag can mean a forfeit by them.
        let tagged = self.known("Result").map(|text| match text.trim() {
            forfeit @ ("+/-" | "-/+" | "-/-") => forfeit.replace('/', ":"),
            _ => text.to_owned(),
        });
        let stated = tagged.iter().chain(closing_results);
        let stated: Vec<_> = stated.filter_map(|text| Some((text, scores(text)?))).collect();
        // A result in words is kept as it is.
        let mut score = tagged.clone().filter(|text| scores(text).is_none());
        let mut conflict = None;
        for &(text, said) in &stated {
            let (first_text, first) = stated[0];
            let are_seeds = !is_in_points(said) && !is_in_points(first);
            if winner(said) != winner(first) || are_seeds && said != first {
                let place = if tagged.as_ref() == Some(first_text) { "Result tag" } else { "text" };
                let first = quoted(first_text);
                conflict = Some(format!("the {place} says {first}, but the moves end with {text}"));
            } else if let Some(winner) = winner(said).filter(|_| is_in_points(said)) {
                self.set_winner(winner);
            } else {
                score.get_or_insert(format!("{}-{}", said[0], said[1]));
            }
        }
        // Our PGN has the seeds in `Score`.
        if score.is_none() && (self.get("Winner").is_some() || self.is_double_forfeit("Score")) {
            score = self.take("Score");
        }
        match score {
            Some(score) => self.set("Result", score),
            None => drop(self.take("Result")),
        }
        conflict
    }

    pub(super) fn is_double_forfeit(&self, tag: &str) -> bool {
        self.get(tag).and_then(scores) == Some([0.0; 2])
    }
}

fn is_placeholder(value: &str) -> bool {
    matches!(value, "" | "?" | "*")
}

/// A tag's name without spaces, and in our case of letters if it means something here.
pub(super) fn canonical_name(name: &str) -> Cow<'_, str> {
    const KNOWN: [&str; 5] = ["FEN", "Variant", "Result", "South", "North"];
    let mut known = KNOWN.into_iter().chain(PLAYER_TAGS.map(|(theirs, _)| theirs));
    match known.find(|known| known.eq_ignore_ascii_case(name)) {
        Some(known) => known.into(),
        None if name.contains(char::is_whitespace) => name.split_whitespace().collect(),
        None => name.into(),
    }
}

/// The rules that a `Variant` tag names, or `default` if it names none. `None` is another game.
pub(super) fn named_rules(variant: &str, default: Rules) -> Option<Rules> {
    let name: String = variant.to_lowercase().nfd().filter(|&c| !is_combining_mark(c)).collect();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>()[..] {
        [] | ["from", "position"] => Some(default),
        ["awari"] => Some(Rules::Awari),
        ref words => words.iter().all(|word| ABAPA_NAMES.contains(word)).then_some(Rules::Abapa),
    }
}

/// A result as the tags state it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RecordedResult {
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// South's and North's seeds.
    pub score: Option<[f64; 2]>,
}

impl RecordedResult {
    pub(super) fn of(tags: &Tags) -> Option<Self> {
        let score = tags.get("Result").and_then(scores);
        let winner = tags.winner().or_else(|| winner(score?))?;
        Some(Self { winner, score })
    }

    pub(super) fn agrees_with(self, outcome: Outcome) -> bool {
        let totals = Side::ALL.map(|side| f64::from(outcome.total(side)));
        self.winner == outcome.winner() && self.score.is_none_or(|score| score == totals)
    }
}

impl fmt::Display for RecordedResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "a win for {winner}")?,
            None => f.write_str("a draw")?,
        }
        self.score.map_or(Ok(()), |[south, north]| write!(f, " ({south}-{north})"))
    }
}

/// South's and North's share of a result, in seeds or in points: `25-23`, `1:0`, `1/2-1/2`, or
/// `+:-` for a forfeit.
pub(super) fn scores(result: &str) -> Option<[f64; 2]> {
    let is_minus = |text: &str| text.strip_prefix(is_dash) == Some("");
    let score = |text: &str| {
        if matches!(text, "1/2" | "½") {
            return Some(0.5);
        }
        let whole = [".5", ",5", "½"].into_iter().find_map(|half| text.strip_suffix(half));
        let seeds: u8 = whole.unwrap_or(text).parse().ok().filter(|_| !text.starts_with('+'))?;
        Some(f64::from(seeds) + if whole.is_some() { 0.5 } else { 0.0 })
    };
    let result = result.trim();
    let (at, sign) = result.char_indices().skip(1).find(|(_, c)| *c == ':' || is_dash(*c))?;
    match (result[..at].trim(), result[at + sign.len_utf8()..].trim()) {
        ("+", north) if is_minus(north) => Some([1.0, 0.0]),
        (south, "+") if is_minus(south) => Some([0.0, 1.0]),
        (south, north) if is_minus(south) && is_minus(north) && sign == ':' => Some([0.0, 0.0]),
        (south, north) => Some([score(south)?, score(north)?]),
    }
}

fn is_in_points([south, north]: [f64; 2]) -> bool {
    south + north == 1.0
}

/// `Some(None)` is a draw, and `None` a double forfeit, which is no result.
fn winner([south, north]: [f64; 2]) -> Option<Option<Side>> {
    match south.total_cmp(&north) {
        Ordering::Greater => Some(Some(Side::South)),
        Ordering::Less => Some(Some(Side::North)),
        Ordering::Equal => (south > 0.0).then_some(None),
    }
}
