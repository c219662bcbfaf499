//! Questions to a book: what to play, what lies behind a move, and which lines are level.

use rand::{Rng, seq::IndexedRandom};
use rustc_hash::FxHashSet;

use super::{Book, Value};
use crate::{
    game::{Game, Move, Position},
    search::Info,
};

const LEVEL: u16 = 500;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the book has at most {0} level positions at any one ply")]
pub(crate) struct TooFewOpenings(pub usize);

impl Book {
    /// A move that gives up at most `variety` thousandths of a point, and never a proven win.
    pub fn choose(&self, game: &Game, variety: u16, random: &mut impl Rng) -> Option<Info> {
        let entry = self.entry(game.position()).filter(|_| game.outcome().is_none())?;
        let (best, mut moves) = (entry.value(), entry.ranked_moves());
        moves.retain(|(_, value)| best.points.saturating_sub(value.points) <= variety);
        moves.retain(|(_, value)| best.is_proven || !value.is_proven_loss());
        let is_free = variety > 0 && !best.is_proven_win();
        let (chosen, mut value) = *if is_free { moves.choose(random) } else { moves.first() }?;

        // The book knows nothing of this game's history.
        let mut next = game.clone();
        next.play(chosen).ok()?;
        if next.repeatable_boards().any(|earlier| earlier == next.position().board()) {
            return None;
        }
        let line = self.main_line(game, chosen);
        value.is_proven &= best.is_proven;
        let (depth, lead, wdl) = (line.len() as u32, value.lead(), Some(value.wdl()));
        Some(Info { depth, selective_depth: depth, rank: 1, lead, wdl, line, ..Info::default() })
    }

    /// `first`, then the best moves for as long as the book and the game last.
    pub fn main_line(&self, game: &Game, first: Move) -> Vec<Move> {
        let (mut end, mut next) = (game.clone(), Some(first));
        while next.is_some_and(|chosen| end.play(chosen).is_ok()) {
            next = self.entry(end.position()).map(|entry| entry.ranked_moves()[0].0);
        }
        end.moves()[game.moves().len()..].to_vec()
    }

    /// The book's positions that can be reached from `start`, itself included.
    pub fn positions_from(&self, start: Position) -> usize {
        let (mut found, mut open) = (FxHashSet::default(), vec![start]);
        while let Some(position) = open.pop() {
            if self.entry(position).is_some() && found.insert(position) {
                open.extend(position.successors().map(|(_, next)| next));
            }
        }
        found.len()
    }

    /// Lines to different positions, each within `margin` thousandths of a point of level. They are
    /// the most level of the first ply that has enough, so that none is the start of another.
    pub fn openings(&self, count: usize, margin: u16) -> Result<Vec<Vec<Move>>, TooFewOpenings> {
        let tilt = |value: &Value| value.points.abs_diff(LEVEL);
        let (mut seen, mut most) = (FxHashSet::default(), 0);
        let mut ply = vec![(Position::start(self.rules()), Vec::new(), Value::default())];
        while !ply.is_empty() {
            let entries = ply.iter().filter_map(|(at, line, _)| Some((self.entry(*at)?, line)));
            let successors = entries.flat_map(|(entry, line)| {
                entry.position.successors().filter_map(move |(chosen, next)| {
                    Some((next, [line, &[chosen][..]].concat(), entry.value_of(chosen)?))
                })
            });
            ply = successors.filter(|(position, ..)| seen.insert(*position)).collect();

            let mut level: Vec<_> = ply
                .iter()
                .filter(|(.., value)| !value.is_proven && tilt(value) <= margin)
                .collect();
            if level.len() >= count {
                level.sort_by_key(|(.., value)| tilt(value));
                return Ok(level[..count].iter().map(|(_, line, _)| line.clone()).collect());
            }
            most = most.max(level.len());
        }
        Err(TooFewOpenings(most))
    }
}
