//! The exact value of each move of many positions inside the tables.

use std::cmp::Reverse;

use super::Solver;
use crate::{
    control::Control,
    endgame::{Root, Tables},
    engine::Engine,
    format::FileError,
    game::{Game, Lead, Position, Rules, Source, Value, ValuedMove},
    search::Limits,
};

impl Engine {
    /// The moves of each position, best first, or `None` beyond the engine's tables for `rules`.
    /// Each position is the start of its game. It fails as [`Tables::final_leads`] does.
    ///
    /// The lead after a move is not always that move's value, since the game ends if play comes
    /// back to the position. Where it may, the values are proven as by [`solve`](Self::solve). One
    /// that is not, as after a stop, is no [`Certainty::Exact`](crate::Certainty::Exact).
    ///
    /// ```
    /// use bonduc::{Control, Engine, Position, Rules};
    ///
    /// let (mut engine, rules) = (Engine::new()?, Rules::Abapa);
    /// let position: Position = "0-1-1-1-3-0-1-0-0-0-0-1-20-20-S".parse()?;
    /// let moves = engine.solve_moves(&[position], rules, &Control::new())?.remove(0).unwrap();
    /// assert_eq!(moves[0].value().lead(), 4.0);
    /// assert_eq!(engine.tables(rules).final_lead(position.play(moves[0].first())?), Some(-2));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve_moves(
        &mut self,
        positions: &[Position],
        rules: Rules,
        control: &Control,
    ) -> Result<Vec<Option<Vec<ValuedMove>>>, FileError> {
        let (tables, limits) = (self.tables(rules), Limits { infinite: true, ..Limits::default() });
        let mut solve = |position| {
            by_entries(&tables, position).unwrap_or_else(|| {
                let mut solver = Solver::new(self);
                solver.lines = 0;
                solver.solve(&Game::new(position).into(), &limits, control).moves().to_vec()
            })
        };
        let inside = positions.iter().zip(tables.final_leads(positions)?);
        let solved = inside.map(|(&position, lead)| lead.map(|_| solve(position))).collect();
        // The moves have read more of the files, and may have met damage.
        tables.ensure_sound_for(positions).map(|()| solved)
    }
}

/// The moves with the entries after them, if no play can come back to the position.
fn by_entries(tables: &Tables, position: Position) -> Option<Vec<ValuedMove>> {
    let root = Root::of(&Game::new(position));
    if root.moves().any(|pit| root.may_repeat_after(pit)) {
        return None;
    }
    let valued = position.successors().map(|(chosen, next)| {
        let lead = -(tables.probe(next.board())? + Lead::in_stores(next.board()));
        Some(ValuedMove::new(Value::exact(lead).with_source(Source::Tables), vec![chosen]))
    });
    let mut moves = valued.collect::<Option<Vec<_>>>()?;
    moves.sort_by_key(|valued| Reverse(valued.value().rank()));
    Some(moves)
}
