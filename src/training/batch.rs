//! Draws the examples for one step of a fit.
//!
//! The tables label any board inside them at no cost, so a sample there only starts a *walk*: a few
//! plies of partly random play. Walks give more boards than could be stored, including the unusual
//! ones that a search meets.

use std::{cmp, iter};

use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom},
};
use rayon::prelude::*;

use super::{
    data::Dataset,
    example::{Example, SOLVED_SEEDS, Sample, Solved},
    random_for,
};
use crate::{
    endgame::Tables,
    game::{Board, Pit},
};

pub(super) const BATCH: usize = PIECES * PIECE;
/// A batch is made of pieces, which are shared out among the threads.
const PIECES: usize = 64;
const PIECE: usize = 512;
const WALK_PLIES: usize = 16;
/// The walks in a piece. The other half of it lies beyond the tables.
const WALKS: usize = 16;
/// A walk begins with up to so many random plies.
const MAX_RANDOM_START: usize = 2;
/// The share of a walk's moves that are random, since a search meets as many bad moves as good ones.
const RANDOM_MOVE_RATE: f64 = 0.25;
/// Otherwise a move's chance halves with each seed of lead that it costs, at most so many times.
const MAX_HALVINGS: u8 = 5;

pub(super) struct Batches<'a> {
    tables: &'a Tables,
    inside: Vec<&'a Sample>,
    beyond: Vec<&'a Sample>,
    seed: u64,
}

impl<'a> Batches<'a> {
    pub fn new(data: &'a Dataset, tables: &'a Tables, seed: u64) -> Self {
        let is_inside = |sample: &&Sample| sample.board().seeds() <= tables.max_seeds();
        let (inside, beyond) = data.for_training().partition(is_inside);
        Self { tables, inside, beyond, seed }
    }

    /// The pieces of a step's batch.
    pub fn draw(&self, step: u32) -> Vec<Vec<Example>> {
        let number = |piece: usize| u64::from(step) * PIECES as u64 + piece as u64;
        (0..PIECES)
            .into_par_iter()
            .map(|piece| self.piece(&mut random_for(self.seed, number(piece))))
            .collect()
    }

    /// Each stage is done for many boards at once, so that their cache misses overlap.
    fn piece(&self, random: &mut impl Rng) -> Vec<Example> {
        let mut examples = Vec::with_capacity(PIECE);
        let walks = if self.beyond.is_empty() { PIECE / WALK_PLIES } else { WALKS };
        let mut boards: Vec<Board> = (0..walks).filter_map(|_| self.start(random)).collect();
        for _ in 0..WALK_PLIES {
            for board in &boards {
                board.moves().for_each(|pit| self.tables.prefetch(board.play(pit)));
            }
            for board in &mut boards {
                let solved = Solved::new(*board, self.tables);
                examples.extend(solved.as_ref().map(Solved::example));
                let next = solved.and_then(|solved| walk_on(*board, &solved, random));
                *board = next.or_else(|| self.start(random)).unwrap_or(*board);
            }
        }
        let picked: Vec<&&Sample> =
            (examples.len()..PIECE).filter_map(|_| self.beyond.choose(random)).collect();
        let samples: Vec<Sample> = picked.into_iter().map(|sample| **sample).collect();
        examples.extend(samples.iter().map(Sample::example));
        examples
    }

    fn start(&self, random: &mut impl Rng) -> Option<Board> {
        // Of two samples, the one with more seeds, since a search soon sees through small boards.
        let [one, other] = [self.inside.choose(random)?, self.inside.choose(random)?];
        let mut board = cmp::max_by_key(one.board(), other.board(), |board| board.seeds());
        for _ in 0..random.random_range(0..=MAX_RANDOM_START) {
            board = board.moves().choose(random).map_or(board, |pit| board.play(pit));
        }
        Some(board)
    }
}

/// `None` where the walk ends.
fn walk_on(board: Board, solved: &Solved, random: &mut impl Rng) -> Option<Board> {
    let halvings = if random.random_bool(RANDOM_MOVE_RATE) { 0 } else { MAX_HALVINGS };
    let chances = |pit: Pit| iter::repeat_n(pit, 1 << halvings.saturating_sub(solved.cost(pit)));
    let total: usize = board.moves().map(|pit| chances(pit).len()).sum();
    let pit = board.moves().flat_map(chances).nth(random.random_range(0..total.max(1)))?;
    Some(board.play(pit)).filter(|next| next.seeds() > SOLVED_SEEDS)
}
