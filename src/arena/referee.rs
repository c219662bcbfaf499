//! One game: the referee keeps the clocks, checks every move and says when it is over.

use std::{
    ops::{AddAssign, Index, IndexMut},
    time::Duration,
};

use super::{
    limit::{GameClock, Limit},
    player::{Cause, EngineError, Player, Score, TimedMove},
    settings::Settings,
};
use crate::{
    game::{Ending, Game, Outcome, Side},
    notation::Record,
    search::Limits,
};

/// Plies in a row, three of each engine's, that must agree before one resigns.
const AGREEING_PLIES: u32 = 6;
const CENTISEEDS: i64 = 100;

/// Who won a game, and why.
pub(super) struct GameEnd {
    pub winner: Option<Side>,
    pub cause: Cause,
    pub detail: Option<String>,
}

impl From<Outcome> for GameEnd {
    fn from(outcome: Outcome) -> Self {
        Self { winner: outcome.winner(), cause: outcome.ending().into(), detail: None }
    }
}

/// A finished game.
pub(super) struct FinishedGame {
    pub record: Record,
    pub opening_plies: usize,
    pub end: GameEnd,
    pub time_used: BySide<TimeUsed>,
}

pub(super) struct Referee<'a, 'p> {
    settings: &'a Settings,
    players: BySide<&'a mut Player<'p>>,
    limits: BySide<Limit>,
    clocks: BySide<Option<GameClock>>,
    record: Record,
    time_used: BySide<TimeUsed>,
    /// For how many plies in a row the engines' scores have put a side `resign_seeds` ahead.
    plies_ahead: BySide<u32>,
}

impl<'a, 'p> Referee<'a, 'p> {
    pub fn new(
        settings: &'a Settings,
        players: BySide<&'a mut Player<'p>>,
        limits: BySide<Limit>,
        opening: &Game,
    ) -> Self {
        let clocks = limits.0.map(|limit| limit.clock.map(GameClock::start));
        Self {
            settings,
            players,
            limits,
            clocks: BySide(clocks),
            record: Record::new(opening.clone()),
            time_used: BySide::default(),
            plies_ahead: BySide::default(),
        }
    }

    /// `None` if the match is stopped first.
    pub fn play(mut self) -> Option<FinishedGame> {
        let opening_plies = self.record.game().moves().len();
        let end = match self.play_out() {
            Ok(end) => end,
            Err((loser, EngineError::Forfeit(cause, detail))) => {
                self.players[loser].process.note(format_args!("lost by {cause}: {detail}"));
                GameEnd { winner: Some(!loser), cause, detail: Some(detail) }
            }
            Err(_) => return None,
        };
        Some(FinishedGame { record: self.record, opening_plies, end, time_used: self.time_used })
    }

    fn play_out(&mut self) -> Result<GameEnd, (Side, EngineError)> {
        for side in SIDES {
            let ready = self.players[side].new_game(side, self.settings.ready_timeout());
            ready.map_err(|error| (side, error))?;
        }
        loop {
            if let Some(end) = self.end() {
                return Ok(end);
            }
            let mover = self.record.game().position().mover();
            self.play_move(mover).map_err(|error| (mover, error))?;
        }
    }

    fn play_move(&mut self, mover: Side) -> Result<(), EngineError> {
        let answer = self.ask_for_move(mover)?;
        let TimedMove { chosen, time, .. } = answer;
        let node = self.record.push(chosen).map_err(|reason| {
            EngineError::Forfeit(Cause::IllegalMove, format!("{chosen}, but {reason}"))
        })?;
        if let Some(clock) = &mut self.clocks[mover] {
            clock.press(time);
        }
        self.time_used[mover] += TimeUsed { moves: 1, total: time, longest: time };
        self.record.annotation_mut(node).comment = comment(&answer);
        self.note_lead(mover, answer.score.map(|score| score.centiseeds.into()));
        Ok(())
    }

    fn ask_for_move(&mut self, mover: Side) -> Result<TimedMove, EngineError> {
        let (limits, deadline) = (self.search_limits(mover), self.deadline(mover));
        let player = &mut self.players[mover];
        player.set_position(self.record.game(), self.settings.ready_timeout())?;
        let Some((time, margin)) = deadline else {
            return player.think(&limits, self.settings.search_timeout());
        };
        let loss_on_time = || {
            let [time, margin] = [time, margin].map(|time| time.as_millis());
            let detail = format!("no move within its {time} ms and the margin of {margin} ms");
            Err(EngineError::Forfeit(Cause::Time, detail))
        };
        match player.think(&limits, time + margin) {
            Err(EngineError::Forfeit(Cause::Hang, _)) => loss_on_time(),
            // A runner that was held up past the deadline may find a late move waiting.
            Ok(answer) if answer.time > time + margin => loss_on_time(),
            answer => answer,
        }
    }

    /// The mover's time and the margin on it, if its limit is one of time.
    fn deadline(&self, mover: Side) -> Option<(Duration, Duration)> {
        let by_clock = self.clocks[mover].map(|clock| (clock.left, self.settings.clock_margin()));
        let move_time = self.limits[mover].movetime_ms.map(Duration::from_millis);
        by_clock.or(move_time.map(|time| (time, self.settings.move_time_margin())))
    }

    fn search_limits(&self, mover: Side) -> Limits {
        let limit = self.limits[mover];
        // Some engines need both clocks, so an opponent without one is given the mover's.
        let clock = |side| self.clocks[mover].map(|own| self.clocks[side].unwrap_or(own).reading());
        Limits {
            depth: limit.depth.map(u32::from),
            nodes: limit.nodes,
            move_time: limit.movetime_ms.map(Duration::from_millis),
            south_clock: clock(Side::South),
            north_clock: clock(Side::North),
            moves_to_go: self.clocks[mover].and_then(|clock| clock.moves_to_go),
            ..Limits::default()
        }
    }

    fn note_lead(&mut self, mover: Side, lead: Option<i64>) {
        let Some(seeds) = self.settings.adjudication.resign_seeds else { return };
        for (side, sign) in [(mover, 1), (!mover, -1)] {
            let is_ahead = lead.is_some_and(|lead| sign * lead >= i64::from(seeds) * CENTISEEDS);
            self.plies_ahead[side] = if is_ahead { self.plies_ahead[side] + 1 } else { 0 };
        }
    }

    fn end(&self) -> Option<GameEnd> {
        let game = self.record.game();
        if let Some(outcome) = game.outcome() {
            return Some(outcome.into());
        }
        if let Some(side) = SIDES.into_iter().find(|&s| self.plies_ahead[s] >= AGREEING_PLIES) {
            return Some(GameEnd { winner: Some(side), cause: Cause::Resignation, detail: None });
        }
        let max_plies = self.settings.adjudication.max_plies?;
        (game.moves().len() >= max_plies as usize).then(|| {
            let outcome = Outcome::new(game.position().board(), Ending::Repetition);
            let detail = Some(format!("{outcome} with the board shared out"));
            GameEnd { winner: outcome.winner(), cause: Cause::MoveLimit, detail }
        })
    }
}

/// The mover's expected lead in seeds, its depth and its time: `+0.35/12 4.1ms`.
fn comment(TimedMove { time, score, .. }: &TimedMove) -> String {
    let milliseconds = time.as_secs_f64() * 1000.0;
    match score {
        Some(Score { centiseeds, depth }) => {
            let lead = f64::from(*centiseeds) / CENTISEEDS as f64;
            format!("{lead:+.2}/{depth} {milliseconds:.1}ms")
        }
        None => format!("{milliseconds:.1}ms"),
    }
}

/// The time that an engine took over its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TimeUsed {
    pub moves: u64,
    pub total: Duration,
    pub longest: Duration,
}

impl AddAssign for TimeUsed {
    fn add_assign(&mut self, more: Self) {
        self.moves = self.moves.saturating_add(more.moves);
        self.total = self.total.saturating_add(more.total);
        self.longest = self.longest.max(more.longest);
    }
}

/// A value for each side of the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BySide<T>(pub [T; 2]);

pub(super) const SIDES: [Side; 2] = [Side::South, Side::North];

impl<T> Index<Side> for BySide<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}
