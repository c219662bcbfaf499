//! Inside the tables all drawing moves are equal, but a fallible opponent finds some harder to meet.
//!
//! The network's policy stands for that opponent: it plays what looks right. The tables say which of
//! those moves hold the draw.

use std::time::Duration;

use web_time::Instant;

use crate::{
    control::Control,
    endgame::{Question, Tables, solve_game},
    eval::Network,
    game::{Board, Game, GameResult, Lead, Move, Pit, PitSet},
    search::Limits,
};

/// So many of the opponent's moves are looked at.
const FORESIGHT: u32 = 3;
/// A trap must add this to the chance of an error. Otherwise the quickest draw is played, so that a
/// dead game comes to an end.
const LEAST_GAIN: f32 = 0.02;

/// A look gets so many nodes at most.
const MOST_NODES: u64 = 20_000;
/// With fewer than this it is not begun, since the proof of the draw needs them more.
const LEAST_NODES: u64 = 1000;
/// It gets a limit on nodes or time, divided by this.
const LIMIT_DIVISOR: u32 = 4;
/// On a clock it gets the time left, divided by this.
const CLOCK_DIVISOR: u32 = 200;

/// What a look for a trap has found, and what it took.
#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    pub trap: Option<Move>,
    pub nodes: u64,
    pub time: Duration,
}

impl Look {
    /// Looks within a share of the move's `limits`.
    pub fn take(
        game: &Game,
        tables: &Tables,
        network: &Network,
        limits: &Limits,
        control: &Control,
    ) -> Self {
        let (board, started) = (game.position().board(), Instant::now());
        let most_nodes =
            limits.nodes.map_or(MOST_NODES, |it| MOST_NODES.min(it / u64::from(LIMIT_DIVISOR)));
        if most_nodes < LEAST_NODES || !tables.hold(board.seeds()) {
            return Self::default();
        }
        let on_clock = limits.clock(board.mover()).map(|it| it.time / CLOCK_DIVISOR);
        let most_time =
            on_clock.into_iter().chain(limits.move_time.map(|it| it / LIMIT_DIVISOR)).min();
        let should_stop = &|nodes| {
            let is_late = most_time.is_some_and(|time| started.elapsed() >= time);
            nodes >= most_nodes || is_late || control.is_stopped()
        };
        let (trap, nodes) = tables.with_sound_layers(|tables| {
            let mut trapper = Trapper { tables, network, should_stop, nodes: 0 };
            (trapper.find(game), trapper.nodes)
        });
        Self { trap, nodes, time: started.elapsed() }
    }
}

/// Looks for a trap until `should_stop`, which gets the nodes so far.
struct Trapper<'a> {
    tables: &'a Tables,
    network: &'a Network,
    should_stop: &'a dyn Fn(u64) -> bool,
    nodes: u64,
}

impl Trapper<'_> {
    /// A move that is harder to meet than the solver's own choice. Both it and the position are
    /// proven draws under the game's history.
    fn find(&mut self, game: &Game) -> Option<Move> {
        let board = game.position().board();
        if game.outcome().is_some() || !self.is_drawn(board) || self.draws(board).len() < 2 {
            return None;
        }
        let usual = self.proven_draw(game, board.moves())?;
        let (mut trap, mut least) = (None, self.chance_to_hold(board.play(usual), FORESIGHT)?);
        least -= LEAST_GAIN;
        for pit in self.draws(board).filter(|&pit| pit != usual) {
            let chance = self.chance_to_hold(board.play(pit), FORESIGHT)?;
            if chance < least && self.proven_draw(game, PitSet::from_iter([pit])).is_some() {
                (trap, least) = (Some(Move::new(board.mover(), pit)), chance);
            }
        }
        trap
    }

    /// The best of `moves`, if it is proven to draw and the others not to win. An entry of the tables
    /// is not enough, since a repetition may end the game unevenly.
    fn proven_draw(&mut self, game: &Game, moves: PitSet) -> Option<Pit> {
        let should_stop = |nodes| (self.should_stop)(self.nodes + nodes);
        let solved = solve_game(self.tables, game, Question { moves, multi_pv: 0 }, should_stop)?;
        self.nodes += solved.nodes;
        let best = solved.moves.first()?;
        let value = best.value().among(solved.moves.iter().map(|it| Some(it.value())));
        (value.result() == Some(GameResult::Draw)).then(|| best.first().pit())
    }

    /// The chance that the mover's next so many moves all keep the draw, against the hardest
    /// answers. `None` if it is time to stop.
    fn chance_to_hold(&mut self, board: Board, moves: u32) -> Option<f32> {
        if moves == 0 || board.moves().is_empty() {
            return Some(1.0);
        }
        if (self.should_stop)(self.nodes) {
            return None;
        }
        let (policy, mut sum) = (self.network.forecast_with_moves(board).1, 0.0);
        for pit in self.draws(board) {
            let (next, mut least) = (board.play(pit), 1.0);
            if moves > 1 {
                for answer in self.draws(next) {
                    least = self.chance_to_hold(next.play(answer), moves - 1)?.min(least);
                }
            }
            sum += policy[pit.index()] * least;
        }
        Some(sum)
    }

    /// The moves that keep a draw, by the tables' entries.
    fn draws(&mut self, board: Board) -> PitSet {
        self.nodes += 1;
        board.moves().filter(|&pit| self.is_drawn(board.play(pit))).collect()
    }

    fn is_drawn(&self, board: Board) -> bool {
        self.tables.probe(board).is_some_and(|lead| lead + Lead::in_stores(board) == Lead(0))
    }
}
