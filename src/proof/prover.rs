//! Chooses which claim to work on, and keeps the bounds that are proven.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{
    doubt::Doubts,
    file::Claim,
    goal::{Cost, Goal, GoalKey, HOPELESS, PROVEN, settled},
    leaves::Leaves,
    search::search,
    table::ProofTable,
};
use crate::{
    endgame::{Root, Tables},
    eval::Network,
    game::{Board, GameResult, Lead, Pit, ROW_PITS, Span, Value, Wdl},
};

/// A step's budget is an eighth of the nodes already searched, within these bounds. The largest takes some
/// milliseconds, and only between steps does the prover change its claim or stop.
const STEP_NODES: [u64; 2] = [1 << 7, 1 << 14];
/// New threads take some milliseconds to find idle cores. So in a long run their steps grow to this, a
/// thirty-second of the nodes already searched.
const LONGEST_STEP_NODES: u64 = 1 << 18;
/// A shorter step is not worth starting threads for.
const SHARED_STEP_NODES: u64 = 1 << 9;
/// The searches that doubt goals get one part in so many of the memory, up to a limit.
const DOUBTS_MEMORY_SHARE: usize = 16;
const MOST_DOUBTS_MEGABYTES: usize = 64;
/// What a unit of cost mostly takes in a long run. Estimates of a proof's size fall well short.
const NODES_PER_COST: f64 = 200.0;
/// The chance of a result, in thousandths, from which a proof is worth a try.
const BELIEF: u32 = 970;

/// Whether an estimate all but says what the result is.
pub(crate) fn is_belief(value: Value) -> bool {
    let Wdl { win, draw, loss } = value.chances();
    value.result().is_none() && win.max(draw).max(loss) >= BELIEF
}

/// What a prover may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    pub megabytes: usize,
    pub threads: usize,
}

/// What a question is about. Either way, it asks for the final lead of the root's mover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Position,
    /// One of the root's legal moves.
    Move(Pit),
}

/// Proves bounds on a root and its moves, under the game's history. The networks only guide it.
///
/// Each `step` method works a little on a question, and returns false once that is answered or
/// hopeless. With one thread it is deterministic.
pub(crate) struct Prover<'a> {
    pub(super) leaves: Leaves<'a>,
    pub(super) table: ProofTable,
    doubts: Doubts,
    threads: usize,
    pub(super) nodes: u64,
    /// The cost of each goal at which a step has begun. Unlike the table, it loses none.
    costs: FxHashMap<GoalKey, Cost>,
    position: Span,
    /// The bounds of each move, by its pit.
    moves: [Span; ROW_PITS],
}

impl<'a> Prover<'a> {
    pub fn new(
        root: &'a Root,
        tables: &'a Tables,
        network: &'a Network,
        resources: Resources,
    ) -> Self {
        let for_doubts = (resources.megabytes / DOUBTS_MEMORY_SHARE).min(MOST_DOUBTS_MEGABYTES);
        let mut prover = Self {
            leaves: Leaves::new(root, tables, network),
            table: ProofTable::new(resources.megabytes - for_doubts),
            doubts: Doubts::new(for_doubts.max(1)),
            threads: resources.threads,
            nodes: 0,
            costs: FxHashMap::default(),
            position: Span::ANY,
            moves: [Span::ANY; ROW_PITS],
        };
        prover.forget_bounds();
        prover
    }

    /// The goals that it has expanded or estimated, and the nodes of its doubts, on all threads.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The proven bounds on the final lead.
    pub const fn bounds(&self, subject: Subject) -> Span {
        match subject {
            Subject::Position => self.position,
            Subject::Move(pit) => self.moves[pit.index()],
        }
    }

    /// Works on the result for up to `nodes`, unless those seem far too few or `should_stop`.
    pub fn try_for_result(&mut self, subject: Subject, nodes: u64, should_stop: impl Fn() -> bool) {
        let (rules, until) = (self.leaves.root.board.rules(), self.nodes + nodes);
        let results =
            [GameResult::Win, GameResult::Draw, GameResult::Loss].map(|result| result.leads(rules));
        while self.nodes < until
            && !should_stop()
            && self.step_within(subject, &results, (until - self.nodes) as Cost)
        {}
    }

    /// The result, if it is proven.
    pub fn result(&self, subject: Subject) -> Option<GameResult> {
        let Span { low, high } = self.bounds(subject);
        Some(GameResult::of(low)).filter(|&worst| worst == GameResult::of(high))
    }

    /// The estimate of a move, made to agree with its result if that is proven.
    pub fn confirmed(&self, pit: Pit, estimate: Value) -> Value {
        let leads =
            self.result(Subject::Move(pit)).map(|it| it.leads(self.leaves.root.board.rules()));
        leads.and_then(|it| it.meet(estimate.proven())).map_or(estimate, |it| estimate.within(it))
    }

    /// Is the lead at least `target`?
    pub fn step_to_target(&mut self, subject: Subject, target: Lead) -> bool {
        let short = target - Lead::step(self.leaves.root.board.rules());
        let answers = [Span { low: target, ..Span::ANY }, Span { high: short, ..Span::ANY }];
        self.step_to_one_of(subject, &answers)
    }

    /// What is the lead? It moves whichever bound of the `subjects` seems the cheapest to move.
    pub fn step_to_lead(&mut self, subjects: &[Subject]) -> bool {
        let step = Lead::step(self.leaves.root.board.rules());
        let open = subjects.iter().filter(|&&subject| !self.bounds(subject).is_exact());
        let claims = open.flat_map(|&subject| {
            let Span { low, high } = self.bounds(subject);
            self.open_claims(subject, Span { low: low + step, high: high - step })
        });
        let cheapest = claims.min_by(by_cost).filter(|open| open.cost != HOPELESS);
        cheapest.map(|open| self.step(open)).is_some()
    }

    /// The move that keeps the mover's `lead`, at a board on a proof. It is proven again if the table has
    /// lost it, unless `should_stop`, which gets the nodes so far.
    pub fn keeping_move(
        &mut self,
        board: Board,
        lead: Lead,
        should_stop: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Pit> {
        let goal = Goal::new(board, board.mover(), lead);
        if let Some(holds) = goal.by_stores() {
            return board.moves().next().filter(|_| holds);
        }
        // Most that are lost are small, and not worth starting threads for.
        let mut nodes = STEP_NODES[0];
        loop {
            if let Some(pit) = self.proving_move(goal) {
                return Some(pit);
            }
            if should_stop(self.nodes) || self.search(goal, nodes) == HOPELESS {
                return None;
            }
            nodes = STEP_NODES[1].min(2 * nodes);
        }
    }

    /// The claimant's move at a goal, if the table has its proof.
    pub(super) fn proving_move(&self, goal: Goal) -> Option<Pit> {
        let entry = goal.by_stores().is_none().then(|| self.table.probe(goal.key()))??;
        entry.choice.filter(|&pit| entry.cost == PROVEN && goal.board.moves().contains(pit))
    }

    /// Within which of `answers` is the lead?
    pub fn step_to_one_of(&mut self, subject: Subject, answers: &[Span]) -> bool {
        self.step_within(subject, answers, Cost::MAX)
    }

    /// Works on the answer that seems the cheapest to prove, and of its two ends on the costlier, which is
    /// the likelier to be false. It gives up if that costs over `most`.
    fn step_within(&mut self, subject: Subject, answers: &[Span], most: Cost) -> bool {
        let costliest = self.cheapest_answer(subject, answers).into_iter().max_by(by_cost);
        costliest.filter(|open| open.cost <= most).map(|open| self.step(open)).is_some()
    }

    /// What is left to prove of the answer that seems the cheapest.
    fn cheapest_answer(&self, subject: Subject, answers: &[Span]) -> Vec<OpenClaim> {
        let possible = answers.iter().filter_map(|answer| answer.meet(self.bounds(subject)));
        let claims = possible.map(|answer| self.open_claims(subject, answer).collect::<Vec<_>>());
        claims.min_by(|a, b| total_cost(a).total_cmp(&total_cost(b))).unwrap_or_default()
    }

    /// An estimate of the share that is done, of finding within which of `answers` each subject's lead is.
    pub fn share_done(&self, subjects: &[Subject], answers: &[Span]) -> f64 {
        let cost = |&subject: &Subject| total_cost(&self.cheapest_answer(subject, answers));
        let left = NODES_PER_COST * f64::from(subjects.iter().map(cost).sum::<Cost>());
        1.0 / (1.0 + left / self.nodes.max(1) as f64)
    }

    /// What is left to prove, for the subject's lead to lie within `span`.
    fn open_claims(&self, subject: Subject, span: Span) -> impl Iterator<Item = OpenClaim> {
        let mover = self.leaves.root.board.mover();
        let (wanted, known) = (Claim::both_ends(span, mover), self.bounds(subject));
        let pairs = wanted.into_iter().zip(Claim::both_ends(known, mover));
        pairs.filter(|(wanted, known)| wanted.lead > known.lead).map(move |(claim, _)| {
            let (goal, holds) = self.goal(subject, claim);
            let remembered = || self.costs.get(&goal.key()).copied();
            let cost = holds.map(settled).or_else(remembered);
            OpenClaim { subject, claim, cost: cost.unwrap_or_else(|| self.leaves.estimate(goal)) }
        })
    }

    /// The goal that a claim comes to, and whether it holds, if that takes no search.
    pub(super) fn goal(&self, subject: Subject, claim: Claim) -> (Goal, Option<bool>) {
        let at_root = Goal::new(self.leaves.root.board, claim.claimant, claim.lead);
        match subject {
            Subject::Position => (at_root, self.leaves.settle_root(at_root)),
            Subject::Move(pit) => {
                (at_root.after(pit), self.leaves.settle(at_root.board, at_root.after(pit)))
            }
        }
    }

    fn step(&mut self, OpenClaim { subject, claim, mut cost }: OpenClaim) {
        let (goal, _) = self.goal(subject, claim);
        if cost != PROVEN {
            cost = self.search(goal, self.step_nodes());
            self.costs.insert(goal.key(), cost);
        }
        if cost == PROVEN {
            let proven = claim.span(self.leaves.root.board.mover());
            self.assume(subject, proven);
            if subject == Subject::Position && goal.is_claimants_turn() {
                self.proving_move(goal).inspect(|&pit| self.assume(Subject::Move(pit), proven));
            }
        }
    }

    fn step_nodes(&self) -> u64 {
        let long = if self.threads > 1 { self.nodes / (32 * self.threads as u64) } else { 0 };
        (self.nodes / 8).clamp(STEP_NODES[0], STEP_NODES[1]).max(long.min(LONGEST_STEP_NODES))
    }

    /// Searches an open goal for up to so many nodes on each thread, and gives what it still costs.
    fn search(&mut self, goal: Goal, nodes: u64) -> Cost {
        let threads = if nodes >= SHARED_STEP_NODES { self.threads } else { 1 };
        self.table.grow_to_hold(self.nodes + nodes * threads as u64);
        let doubter = self.doubts.doubter(&self.leaves, self.nodes);
        let (cost, nodes) = search(goal, &self.leaves, &self.table, doubter, nodes, threads);
        self.nodes += nodes;
        cost
    }

    /// Takes in bounds that are proven, perhaps elsewhere. A position is worth as much as its best
    /// move, so each bounds the other.
    pub fn assume(&mut self, subject: Subject, proven: Span) {
        let narrow = |span: &mut Span, by: Span| *span = span.narrowed(by);
        match subject {
            Subject::Position => narrow(&mut self.position, proven),
            Subject::Move(pit) => narrow(&mut self.moves[pit.index()], proven),
        }
        let best = self.leaves.root.moves().map(|pit| self.moves[pit.index()]).reduce(Span::best);
        narrow(&mut self.position, best.unwrap_or(Span::ANY));
        let ceiling = Span { high: self.position.high, ..Span::ANY };
        self.moves.iter_mut().for_each(|span| narrow(span, ceiling));
    }

    /// Goes back to the bounds that the rules give. What it has itself proven, it finds again at once.
    pub fn forget_bounds(&mut self) {
        let root = self.leaves.root;
        let stores = Lead::in_stores(root.board);
        let any = Span::any(root.board.seeds()) + stores;
        self.position = root.ending().map_or(any, |lead| Span::exactly(lead + stores));
        self.moves = [any; ROW_PITS];
    }
}

#[derive(Clone, Copy)]
struct OpenClaim {
    subject: Subject,
    claim: Claim,
    cost: Cost,
}

fn total_cost(claims: &[OpenClaim]) -> Cost {
    claims.iter().map(|open| open.cost).sum()
}

fn by_cost(a: &OpenClaim, b: &OpenClaim) -> Ordering {
    a.cost.total_cmp(&b.cost)
}
