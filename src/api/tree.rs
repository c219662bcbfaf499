//! Games as the board holds them: a line of moves, or a tree with variations.

use std::{fmt::Display, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de};

use super::scene::{Scene, Step};
use crate::{
    game::{Game, Move, Position, Rules},
    notation::{Mark, Record, parse_moves, play_line, quoted},
};

/// Why a request can't be met, in words for the user.
pub(super) type Refusal = Box<dyn std::error::Error>;

/// A browser can list and store this many with ease.
const MAX_MOVES: usize = 20_000;

/// A field that is written as its type's usual text.
pub(super) struct Parsed<T>(pub T);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(text: D) -> Result<Self, D::Error> {
        String::deserialize(text)?.parse().map(Self).map_err(de::Error::custom)
    }
}

/// A start and the moves from it.
#[derive(Deserialize)]
#[serde(try_from = "GameFields")]
pub(super) struct Played(pub Game);

impl Played {
    pub fn with_tags(self, tags: &[(String, String)]) -> Record {
        let mut record = Record::new(self.0);
        tags.iter().for_each(|(name, value)| record.tags_mut().set(name, value));
        record
    }
}

#[derive(Deserialize)]
struct GameFields {
    rules: Parsed<Rules>,
    start: Option<Parsed<Position>>,
    moves: String,
}

impl TryFrom<GameFields> for Played {
    type Error = Refusal;

    fn try_from(GameFields { rules, start, moves }: GameFields) -> Result<Self, Refusal> {
        let start = start.map_or(Position::start(rules.0), |start| start.0.with_rules(rules.0));
        let mut game = Game::new(start);
        Tree::check_size(moves.len())?;
        play_line(&mut game, &parse_moves(&moves)?)?;
        Ok(Self(game))
    }
}

/// A record as a flat list, depth first, so that no depth can exhaust a stack.
#[derive(Serialize, Deserialize)]
pub(super) struct Tree {
    rules: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    tags: Vec<(String, String)>,
    entries: Vec<Entry>,
}

/// A node. Its parent is the last entry before it with one ply fewer.
#[derive(Serialize, Deserialize)]
struct Entry {
    ply: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#move: Option<char>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    marks: Vec<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    comment: String,
}

/// A tree's start, and a step for each entry after the root.
#[derive(Serialize)]
pub(super) struct Grown {
    scene: Scene,
    steps: Vec<Step>,
}

impl Tree {
    pub fn check_size(moves: usize) -> Result<(), Refusal> {
        let complaint = || format!("the board holds {MAX_MOVES} moves, and this game has {moves}");
        if moves <= MAX_MOVES { Ok(()) } else { Err(complaint().into()) }
    }

    pub fn of(record: &Record) -> Self {
        let (mut entries, mut open) = (Vec::new(), vec![(record.root(), 0)]);
        while let Some((id, ply)) = open.pop() {
            let node = &record[id];
            entries.push(Entry {
                ply,
                r#move: node.last_move().map(Move::letter),
                marks: node.annotation().marks.iter().map(Mark::to_string).collect(),
                comment: node.annotation().comment.clone(),
            });
            open.extend(node.children().iter().rev().map(|&child| (child, ply + 1)));
        }
        let start = record.game().start();
        Self {
            rules: start.rules().to_string(),
            start: (start != Position::start(start.rules())).then(|| start.to_string()),
            tags: record.tags().iter().map(|(name, value)| (name.into(), value.into())).collect(),
            entries,
        }
    }

    pub const fn moves(&self) -> usize {
        self.entries.len().saturating_sub(1)
    }

    pub fn drop_variations(&mut self) {
        let main_line = (0..).zip(&self.entries).take_while(|&(ply, entry)| entry.ply == ply);
        self.entries.truncate(main_line.count());
    }

    pub fn record(&self) -> Result<Record, Refusal> {
        let mut record = Played(Game::new(self.start()?)).with_tags(&self.tags);
        let mut path = vec![record.root()];
        for (index, entry) in self.entries.iter().enumerate() {
            if index > 0 {
                let chosen = entry.move_after(path.len() - 1)?;
                path.truncate(entry.ply);
                path.push(record.add_child(path[entry.ply - 1], chosen)?);
            }
            let annotation = record.annotation_mut(path[path.len() - 1]);
            annotation.marks =
                entry.marks.iter().map(|text| mark(text)).collect::<Result<_, _>>()?;
            annotation.comment.clone_from(&entry.comment);
        }
        Ok(record)
    }

    pub fn grow(&self) -> Result<Grown, Refusal> {
        let mut game = Game::new(self.start()?);
        let scene = Scene::of(&game);
        let steps = self.entries.iter().skip(1).map(|entry| {
            let chosen = entry.move_after(game.moves().len())?;
            (entry.ply..=game.moves().len()).for_each(|_| _ = game.undo());
            Ok(Step::play(&mut game, chosen)?)
        });
        Ok(Grown { steps: steps.collect::<Result<_, Refusal>>()?, scene })
    }

    fn start(&self) -> Result<Position, Refusal> {
        Self::check_size(self.moves())?;
        let rules = self.rules.parse()?;
        let start = self.start.as_deref().map(str::parse::<Position>).transpose()?;
        Ok(start.map_or(Position::start(rules), |start| start.with_rules(rules)))
    }
}

impl Entry {
    /// Its move, if it can follow an entry at `last_ply`.
    fn move_after(&self, last_ply: usize) -> Result<Move, Refusal> {
        let has_parent = (1..=last_ply + 1).contains(&self.ply);
        let chosen = self.r#move.and_then(Move::from_letter).filter(|_| has_parent);
        Ok(chosen.ok_or("the tree of moves is damaged")?)
    }
}

fn mark(text: &str) -> Result<Mark, String> {
    Mark::from_symbol(text).ok_or_else(|| format!("{} is no mark", quoted(text)))
}
