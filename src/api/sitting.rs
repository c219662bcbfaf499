//! A game of the Play screen. The board stores it, and sends it here with each thing a player does.

use serde::{Deserialize, Serialize};

use super::{
    scene::End,
    tree::{Played, Refusal},
};
use crate::{
    game::{Move, Side},
    notation::joined,
    play::{Conclusion, Series, Sitting},
};

/// The length of a match.
const BEST_OF: u32 = 5;

#[derive(Deserialize)]
pub(super) struct StoredSitting {
    terms: Terms,
    /// For the lots.
    seed: u32,
    /// Of the match's earlier games.
    winners: Vec<Option<usize>>,
    game: Played,
    tags: Vec<(String, String)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Terms {
    /// The engine's, if it plays.
    level: Option<u8>,
    /// Player 0's, unless it goes by lot.
    side: Option<u32>,
    is_best_of_five: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Act {
    Play(char),
    TakeBack,
    Resign,
    Stop,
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
}

impl Standing {
    pub fn after(stored: StoredSitting, act: Option<Act>) -> Result<Self, Refusal> {
        let StoredSitting { terms, seed, winners, game, tags } = stored;
        let is_match = terms.is_best_of_five;
        let seat = terms.side.filter(|_| !is_match).unwrap_or(seed);
        let first_side = if seat.is_multiple_of(2) { Side::South } else { Side::North };
        let mut series = Series { best_of: BEST_OF, first_side, winners };
        let side = series.side();
        let mut sitting = Sitting::new(game.with_tags(&tags), terms.level.map(|_| !side));

        // A game that has counted for a match stands.
        let can_take_back = |sitting: &Sitting| match sitting.conclusion() {
            Some(_) if is_match => false,
            Some(Conclusion::Agreed(_) | Conclusion::Resigned(_)) => true,
            _ => sitting.own_plies().next().is_some(),
        };
        match (act, sitting.conclusion()) {
            (None, _) => {}
            (Some(Act::TakeBack), _) if !can_take_back(&sitting) => {
                return Err("there is nothing to take back".into());
            }
            (Some(Act::TakeBack), None | Some(Conclusion::PlayedOut(_))) => {
                sitting.take_back(1);
            }
            (Some(Act::TakeBack), Some(_)) => sitting.reopen(),
            (Some(_), Some(_)) => return Err("the game is over".into()),
            (Some(Act::Play(letter)), None) => {
                sitting.play(Move::from_letter(letter).ok_or("there is no such pit")?)?;
            }
            (Some(Act::Resign), None) => sitting.resign(),
            (Some(Act::Stop), None) => {
                sitting.agree_to_stop();
            }
        }

        let (game, conclusion) = (sitting.game(), sitting.conclusion());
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
        })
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
        let standing =
            Standing::after(serde_json::from_value(stored)?, serde_json::from_value(act)?)?;
        Ok(serde_json::to_value(standing)?)
    }

    #[test]
    fn a_match_alternates_sides_and_goes_to_three_wins_whatever_the_draws() {
        let terms = json!({ "level": 3, "side": 0, "isBestOfFive": true });
        let resigned = |winners| standing(&terms, winners, "", json!("resign")).unwrap();
        let level = resigned(json!([0, 1, null, 0]));
        assert_eq!([&level["side"], &level["wins"]], [&json!(1), &json!([2, 2])]);
        assert_eq!([&level["goes_on"], &level["can_take_back"]], [true, false]);
        let lost = resigned(json!([0, 1, null, 0, 1]));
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
