//! Plays from the tables, with the game's history.
//!
//! An entry is a value with no history, and no strategy: a move that keeps it may circle into a
//! repetition that loses it. So each move is proven, up to a capture or until the history can no
//! longer matter. Following proofs is what makes progress.

mod choice;
mod meter;
mod region;
mod root;

use choice::{Candidate, Chooser};
use meter::Meter;
pub(crate) use root::Root;

use super::Tables;
use crate::game::{Game, Lead, Move, PitSet, ROW_PITS, Source, Value, ValuedMove};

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
    let value = tables.probe(root.board)?;
    let meter = &mut Meter::new(tables, &mut should_stop);
    let pits = root.moves().filter(|&pit| question.moves.contains(pit));
    let mut moves: Vec<_> = pits.map(|pit| Candidate::new(root, pit, meter)).collect();
    if root.earlier.is_empty() {
        moves.iter_mut().for_each(|candidate| candidate.cap(value));
    }
    let mut chooser = Chooser::new(root);
    let mut pvs: [Option<Vec<Move>>; ROW_PITS] = Default::default();
    for place in 0..question.multi_pv.max(1).min(moves.len()) {
        chooser.choose(&mut moves[place..], meter);
        if place < question.multi_pv && moves[place].proven.is_exact() {
            pvs[moves[place].pit.index()] = Some(principal_variation(root, moves[place], meter));
        }
    }
    if meter.has_failed {
        return None;
    }
    moves.sort_by_key(Candidate::rank);
    let stores = Lead::in_stores(root.board);
    let solved = moves.iter().map(|candidate| {
        let value = Value::likely(candidate.likely + stores).within(candidate.proven + stores);
        let alone = || vec![Move::new(root.board.mover(), candidate.pit)];
        ValuedMove::new(
            value.with_source(Source::Tables),
            pvs[candidate.pit.index()].take().unwrap_or_else(alone),
        )
    });
    Some(SolvedRoot { moves: solved.collect(), nodes: meter.nodes, probes: meter.probes })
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

/// Goes on from an exact move while each reply is proven to keep the lead.
fn principal_variation(root: &Root, first: Candidate, meter: &mut Meter) -> Vec<Move> {
    let (mut root, mut pv) = (root.clone(), Vec::new());
    let mut next = Some(first);
    while let Some(chosen) = next {
        pv.push(Move::new(root.board.mover(), chosen.pit));
        if meter.spend(1) {
            break;
        }
        let before = root.board;
        root.play(chosen.pit);
        let lead = Lead::of(root.board.captured_since(before)) - chosen.likely;
        let mut moves: Vec<_> = root.moves().map(|pit| Candidate::new(&root, pit, meter)).collect();
        Chooser::new(&root).keep(lead, &mut moves, meter);
        next = moves.into_iter().find(|candidate| candidate.proven.low == lead);
    }
    pv
}
