//! Time management: how long a move may take.

use std::time::Duration;

use web_time::Instant;

use super::{Clock, Limits, SearchOptions, params};
use crate::{control::Control, game::Board};

/// A forced move is searched only for a score and a line to show.
const FORCED_MOVE_TIME: Duration = Duration::from_millis(1);
/// An iteration that is under way may run to this many times the move's share.
const OVERRUN: u32 = 4;
/// The clock keeps so many increments in reserve, so that a stall doesn't lose a long game.
const RESERVE: u32 = 8;
/// A clock with this many times its increment is played as sudden death.
const NEGLIGIBLE_INCREMENT: u32 = 200;
/// The speed of one thread on a fast machine.
const NODES_A_SECOND: f64 = 6e6;

/// The percentage of its usual time that a move on a clock deserves.
#[derive(Clone, Copy, Debug)]
pub(super) struct TimeScale(pub u32);

impl TimeScale {
    pub const USUAL: Self = Self(100);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Budget {
    /// At the usual time scale, no iteration starts after this.
    soft: Duration,
    /// The search ends at this.
    hard: Duration,
}

impl Budget {
    const UNLIMITED: Self = Self::exactly(Duration::MAX);

    const fn exactly(time: Duration) -> Self {
        Self { soft: time, hard: time }
    }

    fn new(limits: &Limits, board: Board, table_seeds: u8, options: &SearchOptions) -> Self {
        if limits.infinite {
            return Self::UNLIMITED;
        }
        if limits.ponder && !limits.has_bound() {
            // Nothing else would end the search after the ponder hit.
            return Self::exactly(Duration::ZERO);
        }
        let on_clock = limits.clock(board.mover()).map_or(Self::UNLIMITED, |clock| {
            let seeds_to_go = board.seeds().saturating_sub(table_seeds);
            Self::on_clock(clock, limits.moves_to_go, seeds_to_go, options)
        });
        let budget = on_clock.at_most(limits.move_time.unwrap_or(Duration::MAX));
        let is_forced = board.moves().len() == 1 && limits.search_moves.is_empty();
        if is_forced && budget != Self::UNLIMITED {
            return budget.at_most(FORCED_MOVE_TIME);
        }
        budget
    }

    /// `seeds_to_go` is how far the board is above the tables, where moves cost next to nothing.
    fn on_clock(
        clock: Clock,
        moves_to_go: Option<u32>,
        seeds_to_go: u8,
        options: &SearchOptions,
    ) -> Self {
        let usable = clock.time.saturating_sub(options.move_overhead);
        let is_sudden_death = clock.increment <= usable / NEGLIGIBLE_INCREMENT;
        let last_moves = params::clock_moves() * if is_sudden_death { 2 } else { 1 };
        let expected_moves =
            (last_moves + params::clock_seed_moves() * i32::from(seeds_to_go) / 16).cast_unsigned();
        let moves =
            moves_to_go.filter(|&n| n > 0).map_or(expected_moves, |n| n.min(expected_moves));
        let mut share = (usable / moves).saturating_add(clock.increment);
        if options.ponder {
            share = share.saturating_add(share / 4);
        }
        // The increment comes only after the move, so the cap is on what the clock shows now.
        let spare = usable.saturating_sub(clock.increment.saturating_mul(RESERVE));
        let cap =
            if moves == 1 { usable / 4 * 3 } else { (usable / moves.min(RESERVE)).max(spare / 2) };
        Self { soft: share / 4 * 3, hard: share.saturating_mul(OVERRUN) }.at_most(cap)
    }

    /// No iteration starts after this.
    fn last_start(self, time_scale: TimeScale) -> Duration {
        let Self { soft, hard } = self;
        // A fixed time for the move makes the two equal, and is not scaled.
        if soft < hard { (soft.saturating_mul(time_scale.0) / 100).min(hard) } else { hard }
    }

    fn at_most(self, cap: Duration) -> Self {
        Self { soft: self.soft.min(cap), hard: self.hard.min(cap) }
    }
}

/// Measures one search against its budget.
pub(super) struct Timer<'a> {
    started: Instant,
    budget: Budget,
    /// Set if the search began on the opponent's time.
    pondering: Option<&'a Control>,
}

impl<'a> Timer<'a> {
    pub fn start(
        limits: &Limits,
        board: Board,
        table_seeds: u8,
        options: &SearchOptions,
        control: &'a Control,
    ) -> Self {
        Self {
            started: Instant::now(),
            budget: Budget::new(limits, board, table_seeds, options),
            pondering: limits.ponder.then_some(control),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether the search will be over before anyone could read its progress.
    pub fn is_brief(&self) -> bool {
        self.pondering.is_none() && self.budget.hard < Duration::from_millis(20)
    }

    /// Roughly the most nodes that a thread will search on a usual move.
    pub fn likely_nodes(&self) -> u64 {
        let Budget { soft, hard } = self.pondering.map_or(self.budget, |_| Budget::UNLIMITED);
        (hard.min(soft.saturating_mul(2)).as_secs_f64() * NODES_A_SECOND) as u64
    }

    pub fn is_out_of_time(&self) -> bool {
        self.own_time_since().is_some_and(|since| since.elapsed() >= self.budget.hard)
    }

    /// Time spent pondering counts here, since the search has gone that much deeper.
    pub fn is_too_late_to_deepen(&self, time_scale: TimeScale) -> bool {
        self.own_time_since().is_some() && self.elapsed() >= self.budget.last_start(time_scale)
    }

    /// When the mover's own time began to run, if it has.
    fn own_time_since(&self) -> Option<Instant> {
        match self.pondering {
            Some(control) => control.ponder_hit_at().map(|hit| hit.max(self.started)),
            None => Some(self.started),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Position, Rules};

    const START: Board = Position::start(Rules::Abapa).board();

    fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn on_clock(time: Duration, increment: Duration, moves_to_go: Option<u32>) -> Budget {
        let south_clock = Some(Clock { time, increment });
        let limits = Limits { south_clock, moves_to_go, ..Limits::default() };
        Budget::new(&limits, START, 13, &SearchOptions::DEFAULT)
    }

    #[test]
    fn an_increment_is_not_spent_before_it_comes() {
        assert!(on_clock(ms(100), ms(3000), None).hard <= ms(50));
        assert!(on_clock(ms(100), Duration::MAX, Some(1)).hard <= ms(75));
        assert_eq!(on_clock(ms(0), ms(3000), None).hard, ms(0));
    }

    #[test]
    fn a_long_game_keeps_several_increments_in_hand() {
        let mut time = ms(1000);
        for _ in 0..200 {
            time = time - on_clock(time, ms(10), None).hard + ms(10);
        }
        assert!(time >= ms(80));
    }

    #[test]
    fn a_hard_move_may_overrun_its_share_once_the_reserve_is_in_hand() {
        let Budget { soft, hard } = on_clock(ms(200), ms(10), None);
        assert!(hard > soft * 4 && hard <= ms(200 - 80));
    }

    #[test]
    fn a_tiny_increment_is_no_reason_to_hurry_through_the_clock() {
        for increment in [ms(0), ms(1)] {
            let clock = Clock { time: ms(60_000), increment };
            assert!(Budget::on_clock(clock, None, 1, &SearchOptions::DEFAULT).hard < ms(16_000));
        }
    }

    #[test]
    fn sudden_death_never_runs_out() {
        let mut time = ms(1000);
        for _ in 0..500 {
            time -= on_clock(time, ms(0), None).hard;
        }
        assert!(time >= SearchOptions::DEFAULT.move_overhead);
    }

    #[test]
    fn increments_and_a_near_refill_buy_time() {
        let plain = on_clock(ms(60_000), ms(0), None).soft;
        assert!(on_clock(ms(60_000), ms(1000), None).soft > plain);
        assert!(on_clock(ms(60_000), ms(0), Some(5)).soft > plain * 4);
    }

    #[test]
    fn the_time_scale_stretches_a_share_of_the_clock_but_not_a_fixed_time() {
        let budget = on_clock(ms(60_000), ms(0), None);
        assert_eq!(budget.last_start(TimeScale(50)), budget.soft / 2);
        assert_eq!(budget.last_start(TimeScale(10_000)), budget.hard);
        assert_eq!(Budget::exactly(ms(7)).last_start(TimeScale(50)), ms(7));
    }

    #[test]
    fn a_lone_clock_binds_either_side() {
        let north_clock = Some(Clock { time: ms(100), increment: ms(0) });
        let limits = Limits { north_clock, ..Limits::default() };
        assert!(Budget::new(&limits, START, 13, &SearchOptions::DEFAULT).hard <= ms(50));
    }

    #[test]
    fn move_time_is_used_in_full_unless_the_move_is_forced() {
        let budget =
            |board| Budget::new(&Limits::move_time(ms(7)), board, 13, &SearchOptions::DEFAULT);
        assert_eq!(budget(START), Budget::exactly(ms(7)));
        let forced: Position = "0-0-0-0-0-9-4-4-4-4-4-4-7-8-S".parse().unwrap();
        assert_eq!(budget(forced.board()), Budget::exactly(FORCED_MOVE_TIME));
    }
}
