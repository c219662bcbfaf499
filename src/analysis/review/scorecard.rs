//! Each player summed up over many reviewed games.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{PlayCounts, Review, name_key, player_name};
use crate::{
    game::{Game, GameResult, Position, Side},
    notation::{Record, joined},
};

/// An opening is named by so many of its first moves.
const OPENING_PLIES: usize = 2;

/// How each player did over many games. Its JSON is that of `bonduc review --summary`.
///
/// Players are told apart by name, in any case of letters. One with no name goes by its side.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scorecard {
    games: usize,
    #[serde(serialize_with = "as_list")]
    players: BTreeMap<String, PlayerScore>,
}

/// One player's part of a [`Scorecard`].
#[derive(Clone, Debug, Default, Serialize)]
pub struct PlayerScore {
    /// As the first of its games spells it.
    pub name: String,
    /// How its games ended.
    #[serde(flatten)]
    pub results: Results,
    /// How it played.
    #[serde(flatten)]
    pub play: PlayCounts,
    #[serde(serialize_with = "as_list")]
    openings: BTreeMap<(usize, String), OpeningScore>,
}

/// How a player did in one opening, from one side.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct OpeningScore {
    /// `South` or `North`.
    pub side: String,
    /// The first move of each side, or the position of a game that began elsewhere.
    pub opening: String,
    /// How those games ended.
    #[serde(flatten)]
    pub results: Results,
}

/// A player's results: as recorded, or else as the rules give them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// With those that have no result.
    pub games: usize,
    /// Those won.
    pub wins: usize,
    /// Those drawn.
    pub draws: usize,
    /// Those lost.
    pub losses: usize,
}

impl Scorecard {
    /// Counts one more game.
    pub fn add(&mut self, review: &Review) {
        self.games += 1;
        let opening = opening_of(review.record().game());
        for side in [Side::South, Side::North] {
            let name = player_name(review.record(), side);
            let key = name_key(&name);
            let new_player = || PlayerScore { name, ..PlayerScore::default() };
            let player = self.players.entry(key).or_insert_with(new_player);
            review.count_moves(side, &mut player.play);
            player.results.add(review.record(), side);

            let row = player.openings.entry((side as usize, opening.clone())).or_default();
            (row.side, row.opening) = (side.to_string(), opening.clone());
            row.results.add(review.record(), side);
        }
    }

    /// The games that have been added.
    pub const fn games(&self) -> usize {
        self.games
    }

    /// In the order of their names.
    pub fn players(&self) -> impl Iterator<Item = &PlayerScore> {
        self.players.values()
    }
}

impl PlayerScore {
    /// Those as South first.
    pub fn openings(&self) -> impl Iterator<Item = &OpeningScore> {
        self.openings.values()
    }
}

impl Results {
    /// Counts a game, and returns its result for that side.
    pub(super) fn add(&mut self, record: &Record, side: Side) -> Option<GameResult> {
        self.games += 1;
        let (count, result) = match record.winner()? {
            Some(winner) if winner == side => (&mut self.wins, GameResult::Win),
            Some(_) => (&mut self.losses, GameResult::Loss),
            None => (&mut self.draws, GameResult::Draw),
        };
        *count += 1;
        Some(result)
    }
}

fn opening_of(game: &Game) -> String {
    let start = game.start();
    if start.pits() != Position::start(start.rules()).pits() || game.moves().is_empty() {
        return start.to_string();
    }
    joined(&game.moves()[..OPENING_PLIES.min(game.moves().len())])
}

fn as_list<S: Serializer, K, V: Serialize>(
    map: &BTreeMap<K, V>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map.values())
}
