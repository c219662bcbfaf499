//! One game: the referee keeps the clocks, checks every move and says when it is over.

use std::{ops::AddAssign, time::Duration};

use serde::{Serialize, Serializer};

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
// What `--margin` and `--timeout` replace, in milliseconds.
const CLOCK_MARGIN: u64 = 100;
const MOVETIME_MARGIN: u64 = 1000;
const UNTIMED_MOVE_TIMEOUT: u64 = 60_000;

pub(super) struct FinishedGame {
    pub record: Record,
    pub opening_plies: usize,
    pub end: GameEnd,
    /// South's and North's.
    pub time_used: [TimeUsed; 2],
}

/// Who won a game, and why.
pub(super) struct GameEnd {
    pub winner: Option<Side>,
    pub cause: Cause,
    pub detail: Option<String>,
}

/// Plays a game between South's engine and North's. `None` if the match is stopped first.
pub(super) fn play_game(
    settings: &Settings,
    players: [(&mut Player, Limit); 2],
    opening: Game,
) -> Option<FinishedGame> {
    let seats = players.map(|(player, limit)| {
        let clock = limit.clock.map(GameClock::start);
        Seat { player, limit, clock, time_used: TimeUsed::default(), plies_ahead: 0 }
    });
    let opening_plies = opening.moves().len();
    let mut referee = Referee { settings, seats, record: Record::new(opening) };
    let end = match referee.play_out() {
        Ok(end) => end,
        Err((loser, EngineError::Forfeit(cause, detail))) => {
            referee.seats[loser as usize]
                .player
                .process
                .note(format_args!("lost by {cause}: {detail}"));
            GameEnd { winner: Some(!loser), cause, detail: Some(detail) }
        }
        Err(_) => return None,
    };
    let time_used = referee.seats.map(|seat| seat.time_used);
    Some(FinishedGame { record: referee.record, opening_plies, end, time_used })
}

struct Referee<'a, 'p> {
    settings: &'a Settings,
    seats: [Seat<'a, 'p>; 2],
    record: Record,
}

/// One side of the board.
struct Seat<'a, 'p> {
    player: &'a mut Player<'p>,
    limit: Limit,
    clock: Option<GameClock>,
    time_used: TimeUsed,
    /// For how many plies in a row the engines' scores have put it `resign_seeds` ahead.
    plies_ahead: u32,
}

impl Referee<'_, '_> {
    fn play_out(&mut self) -> Result<GameEnd, (Side, EngineError)> {
        for (side, seat) in Side::ALL.into_iter().zip(&mut self.seats) {
            seat.player.new_game(side).map_err(|error| (side, error))?;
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
        let TimedMove { chosen, time, score } = self.ask_for_move(mover)?;
        let node = self.record.push(chosen).map_err(|reason| {
            EngineError::Forfeit(Cause::IllegalMove, format!("{chosen}, but {reason}"))
        })?;
        self.record.annotation_mut(node).comment = comment(score, time);
        let seat = &mut self.seats[mover as usize];
        seat.clock.iter_mut().for_each(|clock| clock.press(time));
        seat.time_used += TimeUsed { moves: 1, total: time, longest: time };

        let Some(seeds) = self.settings.adjudication.resign_seeds else { return Ok(()) };
        for (side, sign) in [(mover, 1.0), (!mover, -1.0)] {
            let is_ahead = score.is_some_and(|score| sign * score.lead >= f64::from(seeds));
            let plies = &mut self.seats[side as usize].plies_ahead;
            *plies = if is_ahead { *plies + 1 } else { 0 };
        }
        Ok(())
    }

    fn ask_for_move(&mut self, mover: Side) -> Result<TimedMove, EngineError> {
        let limits = self.search_limits(mover);
        let Seat { player, clock, .. } = &mut self.seats[mover as usize];
        player.set_position(self.record.game())?;
        let (time, default_margin) = match (clock, limits.move_time) {
            (Some(clock), _) => (clock.left, CLOCK_MARGIN),
            (None, Some(time)) => (time, MOVETIME_MARGIN),
            (None, None) => {
                let timeout = self.settings.timeout_ms.unwrap_or(UNTIMED_MOVE_TIMEOUT);
                return player.think(&limits, Duration::from_millis(timeout));
            }
        };
        let margin = self.settings.margin_ms.unwrap_or(default_margin);
        let allowed = time + Duration::from_millis(margin);
        match player.think(&limits, allowed) {
            Err(EngineError::Forfeit(Cause::Hang, _)) => {}
            // A runner that was held up past the deadline may find a late move waiting.
            Ok(answer) if answer.time > allowed => {}
            answer => return answer,
        }
        let time = time.as_millis();
        let detail = format!("no move within its {time} ms and the margin of {margin} ms");
        Err(EngineError::Forfeit(Cause::Time, detail))
    }

    fn search_limits(&self, mover: Side) -> Limits {
        let Seat { limit, clock, .. } = self.seats[mover as usize];
        // Some engines need both clocks, so an opponent without one is given the mover's.
        let [south_clock, north_clock] =
            self.seats.each_ref().map(|seat| Some(seat.clock.unwrap_or(clock?).reading()));
        Limits {
            depth: limit.depth.map(u32::from),
            nodes: limit.nodes,
            move_time: limit.movetime_ms.map(Duration::from_millis),
            south_clock,
            north_clock,
            moves_to_go: clock.and_then(|clock| clock.moves_to_go),
            ..Limits::default()
        }
    }

    fn end(&self) -> Option<GameEnd> {
        let game = self.record.game();
        if let Some(outcome) = game.outcome() {
            let cause = match outcome.ending() {
                Ending::Majority => Cause::Majority,
                Ending::NoMove => Cause::NoMove,
                Ending::Repetition => Cause::Repetition,
            };
            return Some(GameEnd { winner: outcome.winner(), cause, detail: None });
        }
        let has_won = |&side: &Side| self.seats[side as usize].plies_ahead >= AGREEING_PLIES;
        if let Some(side) = Side::ALL.into_iter().find(has_won) {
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
fn comment(score: Option<Score>, time: Duration) -> String {
    let score = score.map(|Score { lead, depth }| format!("{lead:+.2}/{depth} "));
    format!("{}{:.1}ms", score.unwrap_or_default(), time.as_secs_f64() * 1000.0)
}

/// The time that an engine took over its moves.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct TimeUsed {
    pub moves: u64,
    #[serde(rename = "time_ms", serialize_with = "in_milliseconds")]
    pub total: Duration,
    #[serde(rename = "longest_move_ms", serialize_with = "in_milliseconds")]
    pub longest: Duration,
}

impl AddAssign for TimeUsed {
    fn add_assign(&mut self, more: Self) {
        self.moves = self.moves.saturating_add(more.moves);
        self.total = self.total.saturating_add(more.total);
        self.longest = self.longest.max(more.longest);
    }
}

fn in_milliseconds<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_f64(time.as_micros() as f64 / 1000.0)
}
