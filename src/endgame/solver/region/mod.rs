//! The boards around a root on which its history can matter, for one target.
//!
//! The tables' strategy for a lead never leaves the boards that are worth that lead. So a board
//! worth more than every board that the attacker must not repeat is won, whatever the history, and
//! likewise for the defender. That leaves a narrow band of values to explore: mostly the best moves.
//!
//! The tables are seldom overturned, so most work goes to proving the win of their *favourite*.
//!
//! Beyond the tables there is no such band, and the region is every board that play can reach.

mod dive;

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::{
    meter::Meter,
    root::{Root, ancestors},
};
use crate::{
    endgame::{
        Tables,
        loops::{Graph, Node, PathSearch, Player},
    },
    game::{Board, Ending, Lead, Pit, ROW_PITS, Side, Span},
};

/// The first step of work, in nodes. Each later one adds half of the work so far.
const FIRST_STEP: u64 = 64;
/// In play, so many nodes of the work on a target go to the nearest boards alone, and otherwise only
/// the first step. That finds the shortest proof, and the traps that matter most if time runs out.
const BREADTH_FIRST_IN_PLAY: u64 = 4096;
/// After a dive, so many times fewer nodes go to the nearest boards, where a trap may overturn the tables.
const DIVE_NODES_PER_NEAR_NODE: u64 = 4;
/// Up to this size, a pass over all of a region's boards is cheap enough for each step.
const SMALL_BOARDS: usize = 1 << 13;
/// Keeps a path search within a small thread's stack.
const MAX_DEPTH: usize = 2000;
/// A path search passes over this many nodes in the time that expanding one takes.
const VISITS_PER_NODE: usize = 8;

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

/// What a region keeps of a node.
#[derive(Clone, Copy)]
struct Place {
    board: Board,
    /// Inside the tables, its value to the attacker.
    value: Lead,
    /// Its values to the attacker under any history, if it is *tangled*: if those differ.
    tangle: Option<Span>,
    /// An estimate of the boards that are left to expand, to prove the tables' winner from here.
    cost: f32,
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
    /// By node.
    places: Vec<Place>,
    nodes: FxHashMap<Board, Node>,
    /// One node for all the boards that the attacker has won, and one for the defender's.
    sinks: [Node; 2],
    history: Vec<Node>,
    search: PathSearch,
    /// Winners that hold only for a first move, unlike the graph's.
    searched: FxHashMap<Node, Player>,
    /// Whether the favourite was found to need more than the boards that [serve](Self::serves) it.
    is_favourite_in_doubt: bool,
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
            places: vec![
                Place { board: root.board, value: target, tangle: None, cost: 0.0 };
                sinks.len()
            ],
            nodes: FxHashMap::default(),
            sinks,
            history: Vec::new(),
            search: PathSearch::new(),
            searched: FxHashMap::default(),
            is_favourite_in_doubt: false,
            work: 0,
        };
        for &board in root.earlier.iter().chain([&root.board]) {
            let node = region.add(board, region.value(board, meter), meter.tables);
            region.add_to_history(node);
            region.band = region.band_with(node);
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
    /// must play only moves that this region has given, or forced ones.
    pub fn move_to(&mut self, board: Board) -> bool {
        self.searched.clear();
        self.work = 0;
        match self.nodes.get(&board) {
            Some(&node) if self.graph.is_open(node) => {
                self.add_to_history(node);
                self.band_with(node) == self.band
            }
            _ => self.has_proof_from(board),
        }
    }

    /// One of the attacker's `moves` is known to reach the target. Works until it is proven which.
    pub fn find_winning_move(
        &mut self,
        root: &Root,
        moves: &[Pit],
        limits: RegionLimits,
        meter: &mut Meter,
    ) -> Option<Pit> {
        while !self.has_reached(limits) && !meter.is_stopped() {
            let mut left = moves.iter().filter(|&&pit| {
                let start = self.node_after(root.board, pit, meter);
                self.winner(start) != Some(Player::Defender)
            });
            if let (Some(&only), None) = (left.next(), left.next()) {
                return Some(only);
            }
            let starts = self.explore(root, moves, true, meter);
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
        let breadth_first = if meter.is_for_play { BREADTH_FIRST_IN_PLAY } else { 1 };
        let starts = self.explore(root, moves, self.work >= breadth_first, meter);
        let has_entries = self.band.is_some();
        // What is proven backwards has no distance, by which play chooses.
        let may_look_back = has_entries && !(meter.is_for_play && self.is_small());
        if may_look_back && !self.is_answered(&starts) {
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

    /// Does one step of work, and returns the nodes after `moves`. Unless it `is_diving`, all of the
    /// work goes to the nearest boards.
    fn explore(
        &mut self,
        root: &Root,
        moves: &[Pit],
        is_diving: bool,
        meter: &mut Meter,
    ) -> Vec<Node> {
        let (began, step) = (meter.nodes, FIRST_STEP.max(self.work / 2));
        let starts = loop {
            let starts: Vec<_> =
                moves.iter().map(|&pit| self.node_after(root.board, pit, meter)).collect();
            match self.work_on(&starts, step, is_diving, meter) {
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
    fn work_on(
        &mut self,
        starts: &[Node],
        step: u64,
        is_diving: bool,
        meter: &mut Meter,
    ) -> Result<(), Span> {
        let mut until = meter.nodes + step;
        let favourite = self.favourite(starts).filter(|_| is_diving);
        if let Some(player) = favourite {
            self.dive(starts, player, until, meter)?;
            until = until.max(meter.nodes + step / DIVE_NODES_PER_NEAR_NODE);
        }
        let trusted = favourite.filter(|_| self.is_small() && !self.is_favourite_in_doubt);
        let is_explored = self.expand_nearest(starts, trusted, until, meter)?;
        if self.is_answered(starts) || meter.is_stopped() || !(is_explored || self.is_small()) {
            return Ok(());
        }
        self.settle(starts);
        if self.is_answered(starts) || !is_explored {
            return Ok(());
        }
        let mut left_out = self.graph.open_region(starts);
        left_out.retain(|&node| !self.graph.is_expanded(node));
        if left_out.is_empty() {
            if self.band.is_some() {
                self.trust_tables_beyond_history(starts);
            }
            let found = self.search_loops(starts, step, meter);
            self.searched.extend(found);
        } else if let Some(player) = trusted
            && !left_out.iter().any(|&node| self.serves(node, player))
        {
            self.search_loops_for(player, starts, &left_out, step, meter);
        }
        Ok(())
    }

    /// Who wins by the tables, if they hold the root and the answer is open.
    fn favourite(&self, starts: &[Node]) -> Option<Player> {
        let wins = |&start: &Node| self.is_open_win(start, Player::Attacker);
        self.band.filter(|_| !self.is_answered(starts))?;
        Some(Player::winner(starts.iter().any(wins)))
    }

    /// Whether the tables give a first move to `player`, and no proof has its winner yet.
    fn is_open_win(&self, start: Node, player: Player) -> bool {
        self.winner(start).is_none() && self.by_tables(start) == player
    }

    /// Whether the tables' strategy for `player` may pass through the node.
    fn serves(&self, node: Node, player: Player) -> bool {
        self.by_tables(node) == player || self.places[node.index()].tangle.is_some()
    }

    /// Expands breadth first, and says whether it came to an end. If a player is `trusted`, it leaves out
    /// the nodes that don't serve that one.
    fn expand_nearest(
        &mut self,
        starts: &[Node],
        trusted: Option<Player>,
        until: u64,
        meter: &mut Meter,
    ) -> Result<bool, Span> {
        if self.is_answered(starts) {
            return Ok(false);
        }
        let mut edge = VecDeque::from(self.graph.open_region(starts));
        edge.retain(|&node| !self.graph.is_expanded(node));
        while let Some(node) = edge.pop_front() {
            if self.is_answered(starts) || meter.nodes >= until || meter.is_stopped() {
                return Ok(false);
            }
            let matters = starts.contains(&node)
                || self.graph.predecessors(node).any(|node| self.graph.is_open(node));
            if matters && trusted.is_none_or(|player| self.serves(node, player)) {
                edge.extend(self.expand(node, meter)?);
            }
        }
        Ok(true)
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
        if let Some(wider) = self.band_with(node).filter(|&it| Some(it) != self.band) {
            return Err(wider);
        }
        let (board, known) = (self.places[node.index()].board, self.graph.len());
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
        meter.spend(1);
        Ok(added)
    }

    fn node_after(&mut self, board: Board, pit: Pit, meter: &mut Meter) -> Node {
        let next = board.play(pit);
        if let Some(&node) = self.nodes.get(&next) {
            return node;
        }
        let is_capture = next.captured_since(board) > 0;
        let value = self.value(next, meter);
        match value.filter(|&value| is_capture || !self.is_in_band(value)) {
            Some(value) => self.sink(value),
            None if next.moves().is_empty() => self.sink(self.lead_at(next, Ending::NoMove)),
            None => self.add(next, value, meter.tables),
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

    fn add(&mut self, board: Board, value: Option<Lead>, tables: &Tables) -> Node {
        let on_repeat = self.lead_at(board, Ending::Repetition);
        let node = self.graph.add(self.mover(board), Player::winner(on_repeat >= self.target));
        let tangle = value.and_then(|_| tables.tangle(board));
        let tangle = tangle.map(|span| self.mover(board).orient(span + Lead::in_stores(board)));
        let value = value.unwrap_or(self.target);
        let cost = first_cost(board, Player::winner(value >= self.target) == self.mover(board));
        self.places.push(Place { board, value, tangle, cost });
        self.nodes.insert(board, node);
        node
    }

    fn mover(&self, board: Board) -> Player {
        if board.mover() == self.attacker { Player::Attacker } else { Player::Defender }
    }

    /// The band that allows for this node having been visited. The strategy for any lead within
    /// a tangled board's span may pass through it.
    fn band_with(&self, node: Node) -> Option<Span> {
        let (band, Place { value, tangle, .. }) = (self.band?, self.places[node.index()]);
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
        Player::winner(self.places[node.index()].value >= self.target)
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
            !leads_back.contains(&region.places[node.index()].board)
        });
    }

    /// Gives the winners that it finds, up to the attacker's first.
    fn search_loops(
        &mut self,
        starts: &[Node],
        step: u64,
        meter: &mut Meter,
    ) -> Vec<(Node, Player)> {
        let (mut found, mut starts) = (Vec::new(), starts.to_vec());
        starts.sort_by_key(|&start| self.by_tables(start) == Player::Defender);
        for start in starts {
            // A shorter search would not be worth the passes over the graph that come before it.
            let until = meter.nodes + step.max(self.graph.len() as u64);
            let mut give_up = |nodes: usize, depth| {
                let cost = nodes.div_ceil(VISITS_PER_NODE) as u64;
                meter.spend(cost) || meter.nodes >= until || depth > MAX_DEPTH
            };
            let winner = self.search.winner(&mut self.graph, start, &mut give_up);
            found.extend(winner.map(|winner| (start, winner)));
            if winner == Some(Player::Attacker) {
                break;
            }
        }
        found
    }

    /// Looks for the wins that `player` has without the nodes that were `left_out`, of which none serves it.
    fn search_loops_for(
        &mut self,
        player: Player,
        starts: &[Node],
        left_out: &[Node],
        step: u64,
        meter: &mut Meter,
    ) {
        // Its strategy by the tables keeps to the graph, so it holds where no way leads to the history.
        let leads_back = self.graph.leading_to(&self.history);
        for &start in starts {
            if self.is_open_win(start, player) && !leads_back[start.index()] {
                self.searched.insert(start, player);
            }
        }
        if self.is_answered(starts) {
            return;
        }
        let open: Vec<_> = starts.iter().copied().filter(|&it| self.winner(it).is_none()).collect();
        let mark = self.graph.mark();
        self.graph.decide(left_out.iter().map(|&node| (node, !player)));
        let (won, lost): (Vec<_>, Vec<_>) =
            self.search_loops(&open, step, meter).into_iter().partition(|it| it.1 == player);
        self.graph.undo(mark);
        self.searched.extend(won);
        self.is_favourite_in_doubt = match player {
            Player::Attacker => lost.len() == open.len(),
            Player::Defender => !lost.is_empty(),
        };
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

/// The cost of an unexpanded board that its mover has won or lost. Each pit in which the loser has seeds
/// is one more way to wait, and about doubles the proof.
fn first_cost(board: Board, is_won: bool) -> f32 {
    let losers = if is_won { board.other() } else { board.own() };
    (board.moves().len() << losers.occupied().len()) as f32
}
