//! One player's summary and missed puzzles, from the games and a name.

use super::{Career, Digest, Puzzle, game_title, side_of};
use crate::{control::Control, engine::Engine, notation::Record, search::Limits};

impl Engine {
    /// Reviews those of `records` that `player` played in, and sums them up. A game's number is its
    /// index. If `control` is stopped, the games that are not done count only for their results.
    pub fn career(
        &mut self,
        player: &str,
        records: &[Record],
        limits: &Limits,
        control: &Control,
    ) -> Career {
        let own: Vec<_> =
            records.iter().enumerate().filter(|(_, it)| side_of(player, it).is_some()).collect();
        let parts = control.parts(own.iter().map(|(_, it)| it.game().moves().len() as u64));
        let mut digest = |record: &Record, part: &Control| {
            part.check().ok()?;
            let review = self.review(record.clone(), limits, part);
            Some(Digest::of(&review, self, part)).filter(|_| !part.is_stopped())
        };
        let digests: Vec<_> =
            own.iter().zip(&parts).map(|((_, it), part)| digest(it, part)).collect();
        let games = own.iter().zip(&digests);
        Career::new(
            player,
            games.map(|(&(index, record), digest)| (index, record, digest.as_ref())),
        )
    }

    /// The [`missed_puzzles`](Self::missed_puzzles) of the side that `player` had in a game, if any.
    /// Each names the game by its players and its date.
    pub fn puzzles_missed_by(
        &mut self,
        player: &str,
        record: &Record,
        limits: &Limits,
        control: &Control,
    ) -> Vec<Puzzle> {
        let missed = |side| self.missed_puzzles(record, side, limits, control);
        let puzzles = side_of(player, record).map(missed).unwrap_or_default();
        puzzles.into_iter().map(|puzzle| puzzle.with_game(game_title(record))).collect()
    }
}
