//! A game of the Play screen. The board stores it, and sends it here with each thing a player does.

use serde::{Deserialize, Serialize};

use super::{
    scene::End,
    tree::{Played, Refusal},
};
use crate::{
    engine::SkillLevel,
    game::{GameResult, Move, Side},
    notation::joined,
    play::{ClockTerms, Conclusion, GameClock, Series, Sitting, next_level},
};

/// The length of a match.
const BEST_OF: u32 = 5;
/// The engine thinks for less. It isn't charged for the time that its page was closed or asleep.
const LONGEST_ENGINE_TURN: u32 = 1000;

#[derive(Deserialize)]
pub(super) struct StoredSitting {
    terms: Terms,
    /// For the lots.
    seed: u32,
    /// Of the match's earlier games.
    winners: Vec<Option<usize>>,
    game: Played,
    tags: Vec<(String, String)>,
    #[serde(default)]
    clock: GameClock,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Terms {
    /// The engine's, if it plays.
    level: Option<u8>,
    /// Player 0's, unless it goes by lot.
    side: Option<u32>,
    is_best_of_five: bool,
    clock: Option<ClockTerms>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Act {
    Play(char),
    TakeBack,
    /// By this side.
    Resign(u8),
    Stop,
    Pause,
    /// Starts a paused clock. Like any act, it ends a game whose time has run out.
    Resume,
}

/// When something is done, in milliseconds since 1970.
#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Moment {
    now: u64,
    /// How long a move takes to sow. As on a real board, that is not on the opponent's time.
    #[serde(default)]
    sowing: u32,
}

/// Where a sitting stands.
#[derive(Serialize)]
pub(super) struct Standing {
    moves: String,
    tags: Vec<(String, String)>,
    /// Player 0's.
    side: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    end: Option<End>,
    is_engines_turn: bool,
    can_take_back: bool,
    /// These count this game too, if it is over.
    winners: Vec<Option<usize>>,
    wins: [usize; 2],
    champion: Option<usize>,
    /// Whether there is more to play, in this game or in its match.
    goes_on: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<GameClock>,
    /// South's and North's milliseconds, as the clock was last started or stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    time_left: Option<[u32; 2]>,
}

/// The level to suggest after these sittings, latest first.
pub(super) fn suggested_level(sittings: Vec<StoredSitting>) -> Option<u8> {
    let result = |stored: StoredSitting| {
        let level = SkillLevel(stored.terms.level?);
        let standing = Standing::after(stored, None, Moment::default()).ok()?;
        standing.end?;
        Some(match standing.winners.last()? {
            Some(0) => (level, GameResult::Win),
            Some(_) => (level, GameResult::Loss),
            None => (level, GameResult::Draw),
        })
    };
    next_level(&sittings.into_iter().filter_map(result).collect::<Vec<_>>()).map(|level| level.0)
}

impl Standing {
    pub fn after(stored: StoredSitting, act: Option<Act>, at: Moment) -> Result<Self, Refusal> {
        let StoredSitting { terms, seed, winners, game, tags, mut clock } = stored;
        let is_match = terms.is_best_of_five;
        let seat = terms.side.filter(|_| !is_match).unwrap_or(seed);
        let first_side = if seat.is_multiple_of(2) { Side::South } else { Side::North };
        let mut series = Series { best_of: BEST_OF, first_side, winners };
        let side = series.side();
        let mut sitting = Sitting::new(game.with_tags(&tags), terms.level.map(|_| !side));

        // A game that has counted for a match stands.
        let can_take_back = |sitting: &Sitting| match sitting.conclusion() {
            Some(_) if is_match => false,
            Some(Conclusion::PlayedOut(_)) | None => sitting.own_plies().next().is_some(),
            Some(_) => true,
        };
        if let Some(act) = act {
            if matches!(act, Act::TakeBack) && !can_take_back(&sitting) {
                return Err("there is nothing to take back".into());
            }
            act.apply(&mut sitting, &mut clock, terms.clock, at)?;
        }

        let (game, conclusion) = (sitting.game(), sitting.conclusion());
        let time_left = terms.clock.map(|terms| {
            let [mover, other] = clock.left(terms, 0);
            if game.position().mover() == Side::South { [mover, other] } else { [other, mover] }
        });
        if let Some(conclusion) = conclusion {
            series.add(conclusion.winner());
        }
        let tags = sitting.record().tags().iter();
        Ok(Self {
            moves: joined(game.moves()),
            tags: tags.map(|(name, value)| (name.into(), value.into())).collect(),
            side: side as u8,
            end: conclusion.map(|conclusion| End::new(game.position(), conclusion)),
            is_engines_turn: conclusion.is_none() && sitting.is_engines_turn(),
            can_take_back: can_take_back(&sitting),
            wins: series.wins(),
            champion: series.champion(),
            goes_on: conclusion.is_none() || (is_match && series.champion().is_none()),
            winners: series.winners,
            clock: terms.clock.map(|_| clock),
            time_left,
        })
    }
}

impl Act {
    fn apply(
        self,
        sitting: &mut Sitting,
        clock: &mut GameClock,
        terms: Option<ClockTerms>,
        Moment { now, sowing }: Moment,
    ) -> Result<(), Refusal> {
        let was_running = clock.is_running();
        clock.pause(now, if sitting.is_engines_turn() { LONGEST_ENGINE_TURN } else { u32::MAX });
        let is_flag_down = was_running && terms.is_some_and(|terms| clock.left(terms, now)[0] == 0);
        let mut restart = Some(now);
        match (self, sitting.conclusion()) {
            (_, None) if is_flag_down => sitting.run_out_of_time(),
            (Self::TakeBack, None | Some(Conclusion::PlayedOut(_))) => {
                clock.take_back(sitting.take_back(1).len());
            }
            (Self::TakeBack, Some(_)) => {
                sitting.reopen();
                clock.take_back(0);
            }
            (_, Some(_)) => return Err("the game is over".into()),
            (Self::Play(letter), None) => {
                sitting.play(Move::from_letter(letter).ok_or("there is no such pit")?)?;
                terms.into_iter().for_each(|terms| clock.press(terms));
                restart = Some(now.saturating_add(sowing.into()));
            }
            (Self::Resign(0), None) => sitting.resign(Side::South),
            (Self::Resign(_), None) => sitting.resign(Side::North),
            (Self::Stop, None) => _ = sitting.agree_to_stop(),
            (Self::Pause, None) => restart = None,
            (Self::Resume, None) => {}
        }
        if let Some(time) = restart.filter(|_| clock.has_begun() && sitting.conclusion().is_none())
        {
            clock.start(time);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::*;

    fn standing(terms: &Json, winners: Json, moves: &str, act: Json) -> Result<Json, Refusal> {
        let game = json!({ "rules": "abapa", "moves": moves });
        let stored =
            json!({ "terms": terms, "seed": 1, "winners": winners, "game": game, "tags": [] });
        after(&stored, act, 0)
    }

    fn after(stored: &Json, act: Json, now: u64) -> Result<Json, Refusal> {
        let (stored, act) = (serde_json::from_value(stored.clone())?, serde_json::from_value(act)?);
        Ok(serde_json::to_value(Standing::after(stored, act, Moment { now, sowing: 500 })?)?)
    }

    /// The standing after some acts, each at its second, in a game of 60 seconds and 2 a move.
    fn timed(level: Json, acts: &[(u64, &str)]) -> Json {
        let clock = json!({ "time": 60, "increment": 2 });
        let terms = json!({ "level": level, "side": 0, "isBestOfFive": false, "clock": clock });
        let game = json!({ "rules": "abapa", "moves": "" });
        let mut stored =
            json!({ "terms": terms, "seed": 1, "winners": [], "game": game, "tags": [] });
        let mut standing = Json::Null;
        for &(second, act) in acts {
            let act = if act.len() == 1 { json!({ "play": act }) } else { json!(act) };
            standing = after(&stored, act, 1000 * second).unwrap();
            stored["game"]["moves"] = standing["moves"].clone();
            (stored["tags"], stored["clock"]) =
                (standing["tags"].clone(), standing["clock"].clone());
        }
        standing
    }

    #[test]
    fn a_clock_charges_the_mover_but_not_for_the_sowing_or_a_pause() {
        let left = |acts| timed(Json::Null, acts)["time_left"].clone();
        assert_eq!(left(&[(100, "F"), (110, "f")]), json!([62_000, 52_500]));
        let paused = [(100, "F"), (105, "pause"), (900, "resume"), (905, "f")];
        assert_eq!(left(&paused), json!([62_000, 52_500]));
        assert_eq!(left(&[(100, "F"), (110, "f"), (120, "take_back")]), json!([62_000, 60_000]));
    }

    #[test]
    fn a_move_after_the_flag_loses_unless_it_is_the_engines() {
        let late = timed(Json::Null, &[(0, "F"), (61, "f")]);
        assert_eq!([&late["moves"], &late["end"]["reason"]], ["F", "North ran out of time."]);
        assert_eq!(
            [&late["time_left"], &late["clock"]["since"]],
            [&json!([62_000, 0]), &Json::Null]
        );
        assert_eq!(timed(Json::Null, &[(0, "F"), (60, "f")])["moves"], "Ff");
        assert_eq!(timed(json!(3), &[(0, "F"), (900, "f")])["time_left"], json!([62_000, 61_000]));
    }

    #[test]
    fn a_match_alternates_sides_and_goes_to_three_wins_whatever_the_draws() {
        let terms = json!({ "level": 3, "side": 0, "isBestOfFive": true });
        let resigned =
            |winners, by| standing(&terms, winners, "", json!({ "resign": by })).unwrap();
        let level = resigned(json!([0, 1, null, 0]), 1);
        assert_eq!([&level["side"], &level["wins"]], [&json!(1), &json!([2, 2])]);
        assert_eq!([&level["goes_on"], &level["can_take_back"]], [true, false]);
        let lost = resigned(json!([0, 1, null, 0, 1]), 0);
        assert_eq!([&lost["side"], &lost["champion"], &lost["end"]["winner"]], [0, 1, 1]);
        assert_eq!(lost["goes_on"], false);
    }

    #[test]
    fn taking_back_goes_to_the_last_move_of_a_person() {
        let back = |level: Json, moves| {
            let terms = json!({ "level": level, "side": 1, "isBestOfFive": false });
            standing(&terms, json!([]), moves, json!("take_back")).map(|it| it["moves"].clone())
        };
        assert_eq!(back(json!(3), "FfB").unwrap(), "F");
        assert_eq!(back(Json::Null, "FfB").unwrap(), "Ff");
        assert!(back(json!(3), "F").is_err());
    }
}
