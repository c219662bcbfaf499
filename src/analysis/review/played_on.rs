//! Values for the moves of a record that goes on past the game's end, where a search has none.

use std::cmp::Reverse;

use crate::{
    control::Control,
    engine::Engine,
    game::{Game, Lead, Span, Value, ValuedMove},
    notation::Setup,
    search::Limits,
};

/// The game after so many plies, begun afresh wherever it ended, since its players went on.
pub(super) fn resumed(game: &Game, plies: usize) -> Game {
    let mut resumed = Game::new(game.start());
    for &chosen in &game.moves()[..plies] {
        resumed.play_on(chosen).expect("it was played from there");
        if resumed.outcome().is_some() {
            resumed = Game::new(resumed.position());
        }
    }
    resumed
}

impl Engine {
    /// Every move that the pits allow, best first. After a majority only seeds are at stake, so the
    /// pits are searched with level stores, and the true stores are added to each value.
    pub(super) fn value_moves(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> Vec<ValuedMove> {
        let (position, board) = (game.position(), game.position().board());
        if !board.is_decided() {
            return self.analyse(game, limits, control, |_| {}).moves().to_vec();
        }
        let level = Setup::level(position.pits(), position.mover(), position.rules()).position;
        let shift = Lead::in_stores(board) - Lead::in_stores(level.board());
        let possible = Span::any(board.seeds()) + Lead::in_stores(board);
        let mut moves = self.value_moves(&Game::new(level), limits, control);
        for ValuedMove { value, .. } in &mut moves {
            let Span { low, high } = value.proven() + shift;
            let proven = Span { low: low.max(possible.low), high: high.min(possible.high) };
            let hundredths = value.hundredths() + 100 * i32::from(shift.0);
            *value = Value::estimate(hundredths, value.chances()).within(proven);
        }
        moves.sort_by_key(|valued| Reverse(valued.value.rank()));
        moves
    }
}
