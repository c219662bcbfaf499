//! Solves a root with its history, from the tables.
//!
//! An entry is a value with no history, and no strategy: a move that keeps it may circle into a
//! repetition that loses it. So each move is proven, up to a capture or until the history can no
//! longer matter. Following proofs is what makes progress.

mod meter;
mod region;
mod root;

use std::{cmp::Reverse, collections::BTreeMap};

pub(crate) use meter::Meter;
use region::{Finding, Region, RegionLimits};
pub(crate) use root::Root;

use super::{Tables, loops::Player};
use crate::game::{Game, Lead, Move, Pit, PitSet, Source, Span, Value, ValuedMove};

/// Few players follow a line further, and each ply needs a proof.
const BRIEF_PLIES: usize = 20;

/// What to find out about a root.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question {
    /// The moves to choose from. Illegal ones are ignored.
    pub moves: PitSet,
    /// How many of the best moves to prove exact and give a principal variation. The rest are only ranked.
    pub multi_pv: usize,
}

/// How far a line goes, if the game doesn't end first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineLength {
    /// Until the meter stops it.
    Whole,
    /// For a caller that waits for the move. Past the reply, it takes no node beyond the limit.
    Brief,
}

impl LineLength {
    fn is_reached(self, plies: usize, meter: &mut Meter) -> bool {
        self == Self::Brief && (plies >= BRIEF_PLIES || plies >= 2 && meter.is_past_limit())
    }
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
    should_stop: impl FnMut(u64) -> bool,
) -> Option<SolvedRoot> {
    solve_with_lines(LineLength::Whole, tables, root, question, should_stop)
}

fn solve_with_lines(
    length: LineLength,
    tables: &Tables,
    root: &Root,
    question: Question,
    mut should_stop: impl FnMut(u64) -> bool,
) -> Option<SolvedRoot> {
    let meter = &mut Meter::new(tables, &mut should_stop);
    meter.is_for_play = true;
    if !meter.has_entry(root.board) {
        return None;
    }
    let (mut solver, mut pvs) = (RootSolver::new(root, question.moves, meter), Vec::new());
    for place in 0..question.multi_pv.max(1).min(solver.moves.len()) {
        solver.choose(place, u64::MAX, meter);
        let best = solver.moves[place];
        if place < question.multi_pv && best.proven.is_exact() {
            pvs.push(solver.line(best.pit, best.likely, length, meter));
        }
    }
    let mut moves = solver.valued_moves();
    for valued in &mut moves {
        if let Some(pv) = pvs.iter().find(|pv| pv[0] == valued.first()) {
            *valued = ValuedMove::new(valued.value, pv.clone());
        }
    }
    (!meter.has_failed).then_some(SolvedRoot { moves, nodes: meter.nodes, probes: meter.probes })
}

/// [`solve`] for the last position of a game, with brief variations that end where the game would.
pub(crate) fn solve_game(
    tables: &Tables,
    game: &Game,
    question: Question,
    should_stop: impl FnMut(u64) -> bool,
) -> Option<SolvedRoot> {
    let mut solution =
        solve_with_lines(LineLength::Brief, tables, &Root::of(game), question, should_stop)?;
    solution.moves.retain_mut(|ValuedMove { pv, depth, .. }| {
        let mut game = game.clone();
        pv.truncate(pv.iter().take_while(|&&chosen| game.play(chosen).is_ok()).count());
        *depth = pv.len() as u32;
        !pv.is_empty()
    });
    Some(solution)
}

/// Narrows down the values of a root's moves, one target lead at a time.
///
/// It follows every repetition, so with enough memory it settles any root. Beyond the tables nothing
/// guides it, and it is only of use near them.
pub(crate) struct RootSolver<'a> {
    root: &'a Root,
    moves: Vec<Candidate>,
    /// The work on each target, kept for the next move and for lines.
    regions: BTreeMap<Lead, Region>,
    limits: RegionLimits,
    /// The targets whose regions have reached those limits.
    given_up: Vec<Lead>,
}

impl<'a> RootSolver<'a> {
    /// For the legal ones among `moves`.
    pub fn new(root: &'a Root, moves: PitSet, meter: &mut Meter) -> Self {
        let pits = root.moves().filter(|&pit| moves.contains(pit));
        let mut moves: Vec<_> = pits.map(|pit| Candidate::new(root, pit, meter)).collect();
        if let Some(high) = meter.probe(root.board).filter(|_| root.earlier.is_empty()) {
            moves.iter_mut().for_each(|candidate| candidate.narrow(Span { high, ..Span::ANY }));
        }
        let (regions, given_up) = Default::default();
        Self { root, moves, regions, limits: RegionLimits::USUAL, given_up }
    }

    /// Lets it take any number of nodes, and so much memory if that is more than the usual.
    pub fn lift_limits(&mut self, megabytes: usize) {
        // Two regions are in use at once: for a lead and for the next higher.
        let boards = megabytes.saturating_mul(1 << 20) / (2 * RegionLimits::BYTES_PER_BOARD);
        self.limits = RegionLimits { boards: boards.max(self.limits.boards), nodes: u64::MAX };
    }

    /// Takes in what has been proven of a move elsewhere.
    pub fn assume(&mut self, pit: Pit, proven: Span) {
        self.moves.iter_mut().filter(|it| it.pit == pit).for_each(|it| it.narrow(proven));
    }

    /// Works on the moves, best first, and pauses at the first chance after `nodes`. Returns false if
    /// there was nothing that it could do.
    pub fn work(&mut self, nodes: u64, meter: &mut Meter) -> bool {
        let (began, until) = (meter.nodes, meter.nodes.saturating_add(nodes));
        (0..self.moves.len()).for_each(|place| self.choose(place, until, meter));
        meter.nodes > began
    }

    /// The moves, best first, with no lines.
    pub fn valued_moves(&mut self) -> Vec<ValuedMove> {
        self.moves.sort_by_key(Candidate::rank);
        let valued = |&Candidate { pit, proven, likely, .. }| {
            let value = Value::likely(likely).within(proven).with_source(Source::Tables);
            ValuedMove::new(value, vec![Move::new(self.root.board.mover(), pit)])
        };
        self.moves.iter().map(valued).collect()
    }

    /// Finds the best of the moves from `place` on, and puts it there. That takes two proofs: that it
    /// reaches its lead, and that no move reaches more.
    fn choose(&mut self, place: usize, until_nodes: u64, meter: &mut Meter) {
        let best = |moves: &[Candidate]| moves[place..].iter().map(|it| it.likely).max();
        while let Some(lead) = best(&self.moves).filter(|_| meter.nodes < until_nodes) {
            let above = lead + self.step();
            let worked_below = self.ask(lead, place, meter);
            let worked_above = best(&self.moves) == Some(lead) && self.ask(above, place, meter);
            if !worked_below && !worked_above {
                break;
            }
        }
        self.moves[place..].sort_by_key(Candidate::rank);
    }

    /// Takes a step on whether any move from `place` on reaches `target`. Returns false if that is
    /// known, or no more work is allowed.
    fn ask(&mut self, target: Lead, place: usize, meter: &mut Meter) -> bool {
        let (short_of_it, moves) = (target - self.step(), &self.moves[place..]);
        let reaches = |candidate: &Candidate| candidate.proven.reaches(target);
        let open = moves.iter().filter(|candidate| reaches(candidate).is_none());
        let open: Vec<_> = open.map(|candidate| candidate.pit).collect();
        let is_reached = moves.iter().any(|candidate| reaches(candidate) == Some(true));
        if is_reached || open.is_empty() || meter.is_stopped() || self.given_up.contains(&target) {
            return false;
        }
        self.make_room(target);
        let region =
            self.regions.entry(target).or_insert_with(|| Region::new(self.root, target, meter));
        if region.has_reached(self.limits) {
            self.given_up.push(target);
            return false;
        }
        for (pit, finding) in region.advance(self.root, &open, meter) {
            let asked = self.moves.iter_mut().filter(|candidate| candidate.pit == pit);
            asked.for_each(|candidate| candidate.learn(finding, target, short_of_it));
        }
        true
    }

    /// Once memory is short, drops the regions that are not in use together with that of `target`.
    fn make_room(&mut self, target: Lead) {
        if self.boards() > 2 * self.limits.boards {
            let near = target - self.step()..=target + self.step();
            self.regions.retain(|other, _| near.contains(other));
        }
    }

    /// The two sides of a line share the memory that the root's regions leave.
    fn limits_for_line(&self) -> RegionLimits {
        let boards = self.limits.boards.saturating_sub(self.boards() / 2);
        RegionLimits { boards: boards.max(RegionLimits::USUAL.boards), ..self.limits }
    }

    fn boards(&self) -> usize {
        self.regions.values().map(Region::boards).sum()
    }

    fn step(&self) -> Lead {
        Lead::step(self.root.board.rules())
    }

    /// Best play from a move that is worth exactly `lead`.
    ///
    /// Each side has a proof that it keeps the value, and follows it from move to move. It needs a new
    /// one only after a capture, or where the old one took the tables' word.
    pub fn line(&self, first: Pit, lead: Lead, length: LineLength, meter: &mut Meter) -> Vec<Move> {
        let (mut root, mut line, mut next) = (self.root.clone(), Vec::new(), Some(first));
        let limits = self.limits_for_line();
        let mut strategies = [lead, lead + self.step()].map(|target| Strategy {
            inherited: self.regions.get(&target),
            own: None,
            limits,
        });
        while let Some(pit) = next {
            line.push(Move::new(root.board.mover(), pit));
            root.play(pit);
            if meter.spend(1) || length.is_reached(line.len(), meter) {
                break;
            }
            strategies.iter_mut().for_each(|strategy| strategy.follow(&root));
            let turn = line.len() % 2;
            next = strategies[turn].keeping_move(&root, [lead, -lead][turn], meter);
        }
        line
    }
}

/// What is known of a move: its mover's final lead.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    pit: Pit,
    proven: Span,
    /// The lead to try to prove. It is within `proven`.
    likely: Lead,
    /// The plies of the proof of the low bound.
    distance: u16,
    captured: u8,
}

impl Candidate {
    fn new(root: &Root, pit: Pit, meter: &mut Meter) -> Self {
        let mut next = root.clone();
        next.play(pit);
        let (captured, stores) =
            (next.board.captured_since(root.board), Lead::in_stores(next.board));
        let ending = next.ending().map(|from_pits| stores + from_pits);
        let likely = ending.or_else(|| meter.probe(next.board)).map(|reply| -reply);
        let exact = likely.filter(|_| captured > 0 || ending.is_some());
        let proven = exact.map_or(Span::any(next.board.seeds()) + -stores, Span::exactly);
        Self { pit, proven, likely: likely.unwrap_or(proven.low), distance: 0, captured }
    }

    /// The best move has the lowest rank. Among equals, a proof comes first, and then the quickest way on.
    fn rank(&self) -> impl Ord + use<> {
        let is_proven = self.proven.low == self.likely;
        let distance = if is_proven { self.distance } else { u16::MAX };
        (Reverse(self.likely), distance, Reverse(self.captured))
    }

    fn narrow(&mut self, proven: Span) {
        self.proven = self.proven.narrowed(proven);
        self.likely = self.likely.clamp(self.proven.low, self.proven.high);
    }

    fn learn(&mut self, finding: Finding, target: Lead, short_of_it: Lead) {
        match finding {
            Finding::Proven { winner: Player::Attacker, distance } => {
                self.distance = distance;
                self.narrow(Span { low: target, ..Span::ANY });
            }
            Finding::Proven { winner: Player::Defender, .. } => {
                self.narrow(Span { high: short_of_it, ..Span::ANY });
            }
            Finding::Likely(Player::Attacker) => self.likely = self.likely.max(target),
            Finding::Likely(Player::Defender) => self.likely = self.likely.min(short_of_it),
        }
    }
}

/// How one side of a line keeps the value.
struct Strategy<'a> {
    /// A region that proved the value at the root, for as long as play stays within that proof.
    inherited: Option<&'a Region>,
    own: Option<Region>,
    limits: RegionLimits,
}

impl Strategy<'_> {
    fn follow(&mut self, root: &Root) {
        self.inherited.take_if(|region| !region.has_proof_from(root.board));
        self.own.take_if(|region| !region.move_to(root.board));
    }

    fn keeping_move(&mut self, root: &Root, lead: Lead, meter: &mut Meter) -> Option<Pit> {
        let mut moves = root.moves();
        if moves.len() <= 1 {
            return moves.next();
        }
        let candidates: Vec<_> = moves.map(|pit| Candidate::new(root, pit, meter)).collect();
        let at_once = candidates.iter().filter(|candidate| candidate.proven.low == lead);
        let at_once = at_once.min_by_key(|candidate| candidate.rank()).map(|best| best.pit);
        let known = || self.inherited.or(self.own.as_ref())?.proven_move(root.board);
        at_once.or_else(known).or_else(|| {
            let open = candidates.iter().filter(|candidate| !candidate.proven.is_exact());
            let open: Vec<_> = open.map(|candidate| candidate.pit).collect();
            let region = self.own.get_or_insert_with(|| Region::new(root, lead, meter));
            region.find_winning_move(root, &open, self.limits, meter)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;

    #[test]
    fn a_line_that_outgrows_the_limits_goes_on_once_they_are_lifted() {
        let root = Root::of(&Game::new("1-1-1-1-0-1-0-2-1-4-1-0-17-18-S".parse().unwrap()));
        let (tables, never) = (Tables::built_in(Rules::Abapa), &mut |_| false);
        let meter = &mut Meter::new(&tables, never);
        let mut solver = RootSolver::new(&root, root.moves(), meter);
        solver.work(u64::MAX, meter);
        let mut is_whole = |solver: &RootSolver| {
            let (Candidate { pit, likely, .. }, mut end) = (solver.moves[0], root.clone());
            let line = solver.line(pit, likely, LineLength::Whole, meter);
            line.iter().for_each(|chosen| end.play(chosen.pit()));
            end.ending().is_some()
        };
        solver.limits.nodes = 0;
        assert!(!is_whole(&solver));
        solver.lift_limits(1000);
        assert!(is_whole(&solver));
        assert!(solver.limits_for_line().boards > 4 * RegionLimits::USUAL.boards);
    }
}
