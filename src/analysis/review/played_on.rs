//! Values for the moves of a record that goes on past the game's end, where a search has none.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::{
    control::Control,
    engine::Engine,
    game::{Game, Lead, Span, Value, ValuedMove},
    notation::{Setup, play_line},
    search::Limits,
};

/// The game in which the move with index `ply` is valued. It begins afresh wherever it has ended,
/// since its players went on. They stopped after the last move, so a repetition by that one counts.
pub(super) fn resumed(game: &Game, ply: usize) -> Game {
    let is_last_move = ply + 1 == game.moves().len();
    let (mut first, mut seen_at) = (0, FxHashMap::default());
    for (now, position) in game.positions()[..=ply].iter().enumerate() {
        if let Some(then) = seen_at.insert(position, now).filter(|&then| then >= first) {
            first = if is_last_move { then + 1 } else { now };
        }
    }
    let mut resumed = Game::new(game.positions()[first]);
    play_line(&mut resumed, &game.moves()[first..ply]).expect("they were played from there");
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
            return self.analyse_on(game, limits, control, &mut |_| {}).moves().to_vec();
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
