//! Endgames in which South can't spare one seed, played to the end.

use bonduc::{Control, Engine, Game, Limits, Position, Side, Tables};
use rand::{Rng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

use crate::boards::random_pits;

pub struct Duel {
    pub engine: Engine,
    pub tables: Tables,
    pub limits: Limits,
    pub random: ChaCha8Rng,
}

impl Duel {
    /// The games in which the engine didn't keep the tables' result. It plays South, and in every
    /// other game North too; in the rest North moves at random.
    pub fn spoilt_games(&mut self, seeds: u8, games: usize) -> Vec<Game> {
        let play = |number| {
            let is_self_play = number % 2 == 0;
            let (start, promised) = self.close_position(seeds, is_self_play);
            let game = self.play(start, is_self_play);
            let result = match game.outcome().unwrap().winner() {
                Some(Side::South) => 1,
                Some(Side::North) => -1,
                None => 0,
            };
            (result < promised || is_self_play && result > promised).then_some(game)
        };
        (0..games).filter_map(play).collect()
    }

    /// A position that ends 25-23, 24-24 or, if allowed, 23-25, with the sign of South's lead.
    fn close_position(&mut self, seeds: u8, may_lose: bool) -> (Position, i32) {
        loop {
            let pits = random_pits(seeds, &mut self.random);
            let result = self.random.random_range(-i32::from(may_lose)..=1);
            let with_store = |store: u8| {
                let stores = [store, (48 - seeds).checked_sub(store).filter(|&rest| rest <= 24)?];
                Position::new(pits, stores, Side::South, self.tables.rules()).ok()
            };
            let is_close = |&at: &Position| self.tables.final_lead(at).unwrap() == 2 * result;
            if let Some(position) = (0..=24).filter_map(with_store).find(is_close) {
                return (position, result);
            }
        }
    }

    fn play(&mut self, start: Position, is_self_play: bool) -> Game {
        let mut game = Game::new(start);
        while let Some(any) = game.legal_moves().choose(&mut self.random) {
            let chosen = if is_self_play || any.side() == Side::South {
                self.engine.search(&game, &self.limits, &Control::new(), |_| {}).best_move()
            } else {
                Some(any)
            };
            game.play(chosen.unwrap()).unwrap();
        }
        game
    }
}
