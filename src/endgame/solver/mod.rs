//! Plays from the tables, with the game's history.
//!
//! An entry is a value with no history, and no strategy: a move that keeps it may circle into a
//! repetition that loses it. So each move is proven, up to a capture or until the history can no
//! longer matter. Following proofs is what makes progress.

mod ancestors;
mod choice;
mod line;
mod meter;
mod region;
mod root;
mod shortcut;

use choice::{Candidate, Chooser};
use line::best_line;
use meter::Meter;
pub(crate) use root::Root;

use super::Tables;
use crate::game::{Game, Lead, Move, Pit, PitSet, Source, Value, ValuedMove};

/// What to find out about a root.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    /// The moves to choose from. Illegal ones are ignored.
    pub moves: PitSet,
    /// How many of the best moves to prove exact and give a principal variation. The rest are only ranked.
    pub multi_pv: usize,
}

/// What was found out, and the work that it took.
#[derive(Clone, Debug)]
pub(crate) struct SolvedRoot {
    /// Best first. Each principal variation goes on as far as there was time, and past a majority.
    pub moves: Vec<ValuedMove>,
    pub nodes: u64,
    pub probes: u64,
}

/// Solves a root, or gives `None` if it is beyond the tables or meets damage in them.
///
/// `should_stop` gets the nodes so far. The best move is worked on first, then its variation,
/// then the next. The result is deterministic unless it stops. It ends by itself, if need be inexactly.
pub(crate) fn solve(
    tables: &Tables,
    root: &Root,
    question: Question,
    mut should_stop: impl FnMut(u64) -> bool,
) -> Option<SolvedRoot> {
    let mut solver = Solver::new(tables, root, question.moves, &mut should_stop)?;
    let mut pvs = Vec::new();
    for place in 0..question.multi_pv.max(1).min(solver.moves.len()) {
        let best = solver.choose(place);
        if place < question.multi_pv && best.proven.is_exact() {
            pvs.push(solver.line(best.pit));
        }
    }
    let mut moves = solver.valued_moves()?;
    for valued in &mut moves {
        if let Some(pv) = pvs.iter().find(|pv| pv[0] == valued.first()) {
            *valued = ValuedMove::new(valued.value, pv.clone());
        }
    }
    Some(SolvedRoot { moves, nodes: solver.meter.nodes, probes: solver.meter.probes })
}

/// The work on one root, for a caller that wants the values before any line.
pub(crate) struct Solver<'a> {
    root: &'a Root,
    chooser: Chooser<'a>,
    meter: Meter<'a>,
    moves: Vec<Candidate>,
}

impl<'a> Solver<'a> {
    /// For the legal ones among `moves`. `None` if the root is beyond the tables.
    pub fn new(
        tables: &'a Tables,
        root: &'a Root,
        moves: PitSet,
        should_stop: &'a mut dyn FnMut(u64) -> bool,
    ) -> Option<Self> {
        let (value, mut meter) = (tables.probe(root.board)?, Meter::new(tables, should_stop));
        let pits = root.moves().filter(|&pit| moves.contains(pit));
        let mut moves: Vec<_> = pits.map(|pit| Candidate::new(root, pit, &mut meter)).collect();
        if root.earlier.is_empty() {
            moves.iter_mut().for_each(|candidate| candidate.cap(value));
        }
        Some(Self { root, chooser: Chooser::new(root), meter, moves })
    }

    /// Proves the value of each move. They come best first, with no lines. `None` after damage.
    pub fn value_moves(&mut self) -> Option<Vec<ValuedMove>> {
        for place in 0..self.moves.len() {
            self.choose(place);
        }
        self.valued_moves()
    }

    /// Best play from one of the moves, as far as it gets before it is stopped. It is only the move
    /// itself if that has no exact value, or after damage.
    pub fn line(&mut self, pit: Pit) -> Vec<Move> {
        let exact = self.moves.iter().find(|known| known.pit == pit && known.proven.is_exact());
        let line = exact.map(|&Candidate { likely, .. }| {
            best_line(self.root, pit, likely, self.chooser.proofs_of(likely), &mut self.meter)
        });
        let alone = || vec![Move::new(self.root.board.mover(), pit)];
        line.filter(|_| !self.meter.has_failed).unwrap_or_else(alone)
    }

    /// Finds the best of the moves from `place` on, and puts it there.
    fn choose(&mut self, place: usize) -> Candidate {
        self.chooser.choose(&mut self.moves[place..], &mut self.meter);
        self.moves[place]
    }

    fn valued_moves(&mut self) -> Option<Vec<ValuedMove>> {
        self.moves.sort_by_key(Candidate::rank);
        let (stores, mover) = (Lead::in_stores(self.root.board), self.root.board.mover());
        let valued = self.moves.iter().map(|candidate| {
            let value = Value::likely(candidate.likely + stores).within(candidate.proven + stores);
            ValuedMove::new(
                value.with_source(Source::Tables),
                vec![Move::new(mover, candidate.pit)],
            )
        });
        (!self.meter.has_failed).then(|| valued.collect())
    }
}

/// [`solve`] for the last position of a game, with variations that end where the game would.
pub(crate) fn solve_game(
    tables: &Tables,
    game: &Game,
    question: Question,
    should_stop: impl FnMut(u64) -> bool,
) -> Option<SolvedRoot> {
    let mut solution = solve(tables, &Root::of(game), question, should_stop)?;
    solution.moves.retain_mut(|ValuedMove { pv, depth, .. }| {
        let mut game = game.clone();
        pv.truncate(pv.iter().take_while(|&&chosen| game.play(chosen).is_ok()).count());
        *depth = pv.len() as u32;
        !pv.is_empty()
    });
    Some(solution)
}
