//! The boards around a root on which its history can matter, for one target.
//!
//! The tables' strategy for a lead never leaves the boards that are worth that lead. So a board
//! worth more than every board that the attacker must not repeat is won, whatever the history, and
//! likewise for the defender. That leaves a narrow band of values to explore: mostly the best moves.
//!
//! Beyond the tables there is no such band, and the region is every board that play can reach.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::root::{Root, ancestors};
use crate::{
    endgame::tables::UNREACHED_SEEDS,
    endgame::{
        Tables,
        loops::{Graph, Node, PathSearch, Player},
    },
    game::{Board, Ending, Lead, Pit, ROW_PITS, Side, Span},
};

/// The first step of work, in nodes. Each later one adds half of the work so far.
const FIRST_STEP: u64 = 64;
/// Up to this size, a pass over all of a region's boards is cheap enough for each step.
const SMALL_BOARDS: usize = 1 << 13;
/// Keeps a path search within a small thread's stack.
const MAX_DEPTH: usize = 2000;
/// A path search passes over this many nodes in the time that expanding one takes.
const VISITS_PER_NODE: usize = 8;

/// Nodes between two looks at the stop signal: some tens of microseconds.
const POLL_NODES: u64 = 64;
/// Nodes before the first look, so that even a move made in no time avoids the nearby traps.
const LEAST_NODES: u64 = 1024;

/// How large a region may grow, and how many nodes it may take.
#[derive(Clone, Copy)]
pub(super) struct RegionLimits {
    pub boards: usize,
    pub nodes: u64,
}

impl RegionLimits {
    pub const BYTES_PER_BOARD: usize = 100;
    /// About 100 MB, and enough nodes for the largest loop.
    pub const USUAL: Self = Self { boards: 1 << 20, nodes: 1 << 26 };
}

/// Whether a move reaches the target.
#[derive(Clone, Copy, Debug)]
pub(super) enum Finding {
    /// With the plies until the tables alone suffice.
    Proven { winner: Player, distance: u16 },
    /// As far as the region is explored, taking the tables' word at its edge.
    Likely(Player),
}

pub(super) struct Region {
    /// The mover at the first root.
    attacker: Side,
    /// The final lead that the attacker wants. Like every lead here, it counts the stores.
    target: Lead,
    /// Boards with a value outside it are decided by that value. It may be empty, and is `None`
    /// beyond the tables.
    band: Option<Span>,
    graph: Graph,
    /// By node: the board, and inside the tables its value to the attacker.
    boards: Vec<(Board, Lead)>,
    nodes: FxHashMap<Board, Node>,
    /// One node for all the boards that the attacker has won, and one for the defender's.
    sinks: [Node; 2],
    history: Vec<Node>,
    search: PathSearch,
    /// Winners that hold only for a first move, unlike the graph's.
    searched: FxHashMap<Node, Player>,
    work: u64,
}

impl Region {
    pub fn new(root: &Root, target: Lead, meter: &mut Meter) -> Self {
        let empty = Span { low: target, high: target - Lead::step(root.board.rules()) };
        Self::with_band(root, target, meter.has_entry(root.board).then_some(empty), meter)
    }

    fn with_band(root: &Root, target: Lead, band: Option<Span>, meter: &mut Meter) -> Self {
        let mut graph = Graph::default();
        let sinks = [Player::Attacker, Player::Defender].map(|player| graph.add(player, player));
        graph.decide(sinks.into_iter().zip([Player::Attacker, Player::Defender]));
        let mut region = Self {
            attacker: root.board.mover(),
            target,
            band,
            graph,
            boards: vec![(root.board, target); sinks.len()],
            nodes: FxHashMap::default(),
            sinks,
            history: Vec::new(),
            search: PathSearch::new(),
            searched: FxHashMap::default(),
            work: 0,
        };
        for &board in root.earlier.iter().chain([&root.board]) {
            let node = region.add(board, region.value(board, meter).unwrap_or(target));
            region.add_to_history(node);
            region.band = region.band_with(node, meter.tables);
        }
        region
    }

    fn add_to_history(&mut self, node: Node) {
        self.graph.decide([(node, self.graph.winner_on_repeat(node))]);
        self.history.push(node);
    }

    /// Whether the board's winner can play on from it by [`proven_move`](Self::proven_move).
    pub fn has_proof_from(&self, board: Board) -> bool {
        self.nodes.get(&board).is_some_and(|&node| self.graph.is_derived(node))
    }

    /// The move that wins for the board's mover, if that has been found.
    pub fn proven_move(&self, board: Board) -> Option<Pit> {
        board.moves().nth(self.graph.winning_move(*self.nodes.get(&board)?)?)
    }

    /// Moves the root on by a ply, and says whether what has been found still holds. The attacker
    /// must play only moves that this region has proven, or forced ones.
    pub fn move_to(&mut self, board: Board, tables: &Tables) -> bool {
        self.searched.clear();
        self.work = 0;
        match self.nodes.get(&board) {
            Some(&node) if self.graph.is_open(node) => {
                self.add_to_history(node);
                self.band_with(node, tables) == self.band
            }
            _ => self.has_proof_from(board),
        }
    }

    /// Works until one of the attacker's `moves` is proven to reach the target, or this root has had
    /// `most_nodes`.
    pub fn find_winning_move(
        &mut self,
        root: &Root,
        moves: &[Pit],
        most_nodes: u64,
        meter: &mut Meter,
    ) -> Option<Pit> {
        let limits = RegionLimits::USUAL;
        while self.work < most_nodes && !self.has_reached(limits) && !meter.is_stopped() {
            let starts = self.explore(root, moves, meter);
            if self.is_answered(&starts) {
                let wins = starts.into_iter().zip(moves);
                let wins = wins.filter(|&(start, _)| self.winner(start) == Some(Player::Attacker));
                return wins
                    .min_by_key(|&(start, _)| self.graph.distance(start))
                    .map(|(_, &pit)| pit);
            }
        }
        None
    }

    pub fn boards(&self) -> usize {
        self.graph.len()
    }

    pub fn has_reached(&self, limits: RegionLimits) -> bool {
        self.boards() > limits.boards || self.work > limits.nodes
    }

    /// Takes a step towards proving that one of `moves` reaches the target, or that none does.
    /// Gives a finding on each, unless stopped without a proof.
    pub fn advance(
        &mut self,
        root: &Root,
        moves: &[Pit],
        meter: &mut Meter,
    ) -> Vec<(Pit, Finding)> {
        let starts = self.explore(root, moves, meter);
        let has_entries = self.band.is_some();
        if has_entries && !self.is_answered(&starts) && !self.is_small() {
            self.trust_tables_beyond_ancestors(root, &starts, meter);
        }
        let proof = |&start: &Node| {
            let distance = self.graph.distance(start);
            self.winner(start).map(|winner| Finding::Proven { winner, distance })
        };
        let mut findings: Vec<_> = starts.iter().map(proof).collect();
        if has_entries && !self.is_answered(&starts) && !meter.is_stopped() && self.is_small() {
            for (finding, guess) in findings.iter_mut().zip(self.guess(&starts)) {
                finding.get_or_insert(Finding::Likely(guess));
            }
        }
        moves.iter().zip(findings).filter_map(|(&pit, finding)| Some((pit, finding?))).collect()
    }

    /// Does one step of work, and returns the nodes after `moves`.
    fn explore(&mut self, root: &Root, moves: &[Pit], meter: &mut Meter) -> Vec<Node> {
        let (began, step) = (meter.nodes, FIRST_STEP.max(self.work / 2));
        let starts = loop {
            let starts: Vec<_> =
                moves.iter().map(|&pit| self.node_after(root.board, pit, meter)).collect();
            match self.work_on(&starts, step, meter) {
                Ok(()) => break starts,
                Err(wider) => *self = Self::with_band(root, self.target, Some(wider), meter),
            }
        };
        meter.spend(1);
        self.work += meter.nodes - began;
        starts
    }

    fn is_small(&self) -> bool {
        self.graph.len() <= SMALL_BOARDS
    }

    /// Fails with a wider band if this one turns out too narrow. A *tangled* board, whose value
    /// depends on the history, can show that.
    fn work_on(&mut self, starts: &[Node], step: u64, meter: &mut Meter) -> Result<(), Span> {
        let until = meter.nodes + step;
        let open = self.graph.open_region(starts);
        let mut edge: VecDeque<_> =
            open.into_iter().filter(|&node| !self.graph.is_expanded(node)).collect();
        while let Some(node) = edge.pop_front() {
            if self.is_answered(starts) || meter.nodes >= until || meter.is_stopped() {
                break;
            }
            if starts.contains(&node)
                || self.graph.predecessors(node).any(|node| self.graph.is_open(node))
            {
                edge.extend(self.expand(node, meter)?);
                meter.spend(1);
            }
        }
        if self.is_answered(starts) || meter.is_stopped() || !(edge.is_empty() || self.is_small()) {
            return Ok(());
        }
        self.settle(starts);
        let open = self.graph.open_region(starts);
        if !self.is_answered(starts) && open.iter().all(|&node| self.graph.is_expanded(node)) {
            if self.band.is_some() {
                self.trust_tables_beyond_history(starts);
            }
            self.search_loops(starts, step, meter);
        }
        Ok(())
    }

    fn is_answered(&self, starts: &[Node]) -> bool {
        let mut winners = starts.iter().map(|&start| self.winner(start));
        winners.clone().any(|winner| winner == Some(Player::Attacker))
            || winners.all(|winner| winner.is_some())
    }

    fn winner(&self, start: Node) -> Option<Player> {
        self.graph.winner(start).or_else(|| self.searched.get(&start).copied())
    }

    fn settle(&mut self, starts: &[Node]) {
        let open = self.graph.open_region(starts);
        self.graph.settle(&open);
    }

    /// Gives a node its successors, and returns those that are new.
    fn expand(&mut self, node: Node, meter: &mut Meter) -> Result<ArrayVec<Node, ROW_PITS>, Span> {
        if let Some(wider) = self.band_with(node, meter.tables).filter(|&it| Some(it) != self.band)
        {
            return Err(wider);
        }
        let (board, known) = (self.boards[node.index()].0, self.graph.len());
        let mut successors = ArrayVec::new();
        for pit in board.moves() {
            let next = self.node_after(board, pit, meter);
            successors.push(next);
            if self.graph.winner(next) == Some(self.graph.mover(node)) {
                break;
            }
        }
        let added = successors.iter().copied().filter(|next| next.index() >= known).collect();
        self.graph.expand(node, successors);
        Ok(added)
    }

    fn node_after(&mut self, board: Board, pit: Pit, meter: &mut Meter) -> Node {
        let next = board.play(pit);
        let value = self.value(next, meter);
        let is_final = |&value: &Lead| next.captured_since(board) > 0 || !self.is_in_band(value);
        if let Some(value) = value.filter(is_final) {
            return self.sink(value);
        }
        match self.nodes.get(&next) {
            Some(&node) => node,
            None if next.moves().is_empty() => self.sink(self.lead_at(next, Ending::NoMove)),
            None => self.add(next, value.unwrap_or(self.target)),
        }
    }

    fn sink(&self, lead: Lead) -> Node {
        self.sinks[usize::from(lead < self.target)]
    }

    /// The attacker's lead by the tables, if they hold the board.
    fn value(&self, board: Board, meter: &mut Meter) -> Option<Lead> {
        meter.probe(board).map(|lead| self.mover(board).orient(lead))
    }

    /// The attacker's lead if the game ends so on `board`.
    fn lead_at(&self, board: Board, ending: Ending) -> Lead {
        self.mover(board).orient(Lead::in_stores(board) + ending.lead_from_pits(board))
    }

    fn is_in_band(&self, value: Lead) -> bool {
        self.band.is_some_and(|band| (band.low..=band.high).contains(&value))
    }

    fn add(&mut self, board: Board, value: Lead) -> Node {
        let on_repeat = self.lead_at(board, Ending::Repetition);
        let node = self.graph.add(self.mover(board), Player::winner(on_repeat >= self.target));
        self.boards.push((board, value));
        self.nodes.insert(board, node);
        node
    }

    fn mover(&self, board: Board) -> Player {
        if board.mover() == self.attacker { Player::Attacker } else { Player::Defender }
    }

    /// The band that allows for this node having been visited. The strategy for any lead within
    /// a tangled board's span may pass through it.
    fn band_with(&self, node: Node, tables: &Tables) -> Option<Span> {
        let (band, (board, value)) = (self.band?, self.boards[node.index()]);
        let tangle = tables.tangle(board).map(|span| span + Lead::in_stores(board));
        let tangle = tangle.map(|span| self.graph.mover(node).orient(span));
        let span = tangle.into_iter().fold(Span::exactly(value), Span::join);
        Some(match self.graph.winner_on_repeat(node) {
            Player::Attacker => Span { low: span.low.min(band.low), ..band },
            Player::Defender => Span { high: span.high.max(band.high), ..band },
        })
    }

    /// Takes the tables' word for the open nodes in reach of `starts` that are `is_trusted`.
    fn trust_tables(&mut self, starts: &[Node], is_trusted: impl Fn(&Self, Node) -> bool) {
        let open = self.graph.open_region(starts).into_iter().filter(|&it| is_trusted(self, it));
        self.graph.decide(open.map(|node| (node, self.by_tables(node))).collect::<Vec<_>>());
    }

    fn by_tables(&self, node: Node) -> Player {
        Player::winner(self.boards[node.index()].1 >= self.target)
    }

    /// Once nothing is left to explore, a node that can't lead back to the history is entered
    /// with a fresh one, so its entry is exact. That spares searching the loops downstream.
    fn trust_tables_beyond_history(&mut self, starts: &[Node]) {
        let leads_back = self.graph.leading_to(&self.history);
        self.trust_tables(starts, |_, node| !leads_back[node.index()]);
        self.settle(starts);
    }

    /// Does the same before the region is explored, by searching backwards from the history. That
    /// needs the final band, which is known so early only in a layer without tangled boards.
    fn trust_tables_beyond_ancestors(&mut self, root: &Root, starts: &[Node], meter: &mut Meter) {
        if meter.tables.layer(root.board.seeds()).has_tangles() {
            return;
        }
        let is_in_band = |board| {
            !meter.spend(1) && self.value(board, meter).is_some_and(|value| self.is_in_band(value))
        };
        let found = ancestors(root, self.graph.len() / 4, is_in_band);
        let Some(leads_back) = found.filter(|_| !meter.is_stopped()) else { return };
        self.trust_tables(starts, |region, node| {
            !leads_back.contains(&region.boards[node.index()].0)
        });
    }

    fn search_loops(&mut self, starts: &[Node], step: u64, meter: &mut Meter) {
        for &start in starts {
            let until = meter.nodes + step;
            let mut give_up = |nodes: usize, depth| {
                let cost = nodes.div_ceil(VISITS_PER_NODE) as u64;
                meter.spend(cost) || meter.nodes >= until || depth > MAX_DEPTH
            };
            if let Some(winner) = self.search.winner(&mut self.graph, start, &mut give_up) {
                self.searched.insert(start, winner);
            }
            if self.is_answered(starts) {
                break;
            }
        }
    }

    /// The winners if the tables are right about every board that is still to be expanded.
    fn guess(&mut self, starts: &[Node]) -> Vec<Player> {
        let mark = self.graph.mark();
        self.trust_tables(starts, |region, node| !region.graph.is_expanded(node));
        self.settle(starts);
        let winner = |&start: &Node| self.graph.winner(start).unwrap_or(self.by_tables(start));
        let winners = starts.iter().map(winner).collect();
        self.graph.undo(mark);
        winners
    }
}

/// Counts the solver's work, and knows when it must stop.
pub(crate) struct Meter<'a> {
    pub(super) tables: &'a Tables,
    table_seeds: u8,
    pub nodes: u64,
    pub probes: u64,
    should_stop: &'a mut dyn FnMut(u64) -> bool,
    next_poll: u64,
    is_stopped: bool,
    /// Whether a probe met damage, which makes all findings since then worthless.
    pub has_failed: bool,
}

impl<'a> Meter<'a> {
    /// `should_stop` gets the nodes so far.
    pub fn new(tables: &'a Tables, should_stop: &'a mut dyn FnMut(u64) -> bool) -> Self {
        Self {
            tables,
            table_seeds: tables.max_seeds(),
            nodes: 0,
            probes: 0,
            should_stop,
            next_poll: LEAST_NODES,
            is_stopped: false,
            has_failed: false,
        }
    }

    pub(super) fn has_entry(&self, board: Board) -> bool {
        board.seeds() <= self.table_seeds && board.seeds() != UNREACHED_SEEDS
    }

    /// The mover's final lead by the tables, if they hold the board. If its bytes are damaged, it
    /// stops the work and gives a stand-in.
    pub(super) fn probe(&mut self, board: Board) -> Option<Lead> {
        if !self.has_entry(board) {
            return None;
        }
        self.probes += 1;
        let from_pits = self.tables.probe(board).unwrap_or_else(|| {
            (self.has_failed, self.is_stopped) = (true, true);
            Lead::of(board.seeds())
        });
        Some(Lead::in_stores(board) + from_pits)
    }

    /// Counts work, and says whether to stop.
    pub(super) fn spend(&mut self, nodes: u64) -> bool {
        self.nodes += nodes;
        if self.nodes >= self.next_poll && !self.is_stopped {
            self.next_poll = self.nodes + POLL_NODES;
            self.is_stopped = (self.should_stop)(self.nodes);
        }
        self.is_stopped
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.is_stopped
    }
}
