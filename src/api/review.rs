//! A review as the board shows it.

use serde::Serialize;

use super::values::{SHOWN_PLIES, Valued};
use crate::{
    analysis::{PlayerSummary, Review, ReviewedMove},
    control::Control,
    engine::Engine,
    game::{Game, GameResult, Move, Side, Value, ValuedMove},
    notation::joined,
    search::Limits,
};

/// A better line that is shorter than this is played out, so that it shows its point.
const LEAST_PLIES: usize = 12;
/// For each search that plays it out.
const FOLLOW_UP_NODES: u64 = 10_000;

#[derive(Serialize)]
pub(super) struct ShownReview {
    line: String,
    pub plies: Vec<Option<ShownPly>>,
    players: [PlayerSummary; 2],
    ending: String,
    turn: Option<usize>,
    proof: Option<Proof>,
}

#[derive(Serialize)]
pub(super) struct ShownPly {
    played: Valued,
    pub best: Valued,
    pub moves: Vec<Valued>,
    /// South's expected score before the move, and after it.
    south: [f64; 2],
}

#[derive(Serialize)]
struct Proof {
    ply: usize,
    words: &'static str,
}

impl Engine {
    pub(super) fn show_review(&mut self, review: &Review, control: &Control) -> ShownReview {
        let game = review.record().game();
        let ply = |(ply, reviewed): (usize, &Option<ReviewedMove>)| {
            self.show_ply(&game.after(ply), game.moves()[ply], reviewed.as_ref()?, control)
        };
        let proof = review.proven_from().map(|(ply, south)| Proof {
            ply,
            words: match south.result() {
                Some(GameResult::Win) => "A proven win for South",
                Some(GameResult::Loss) => "A proven win for North",
                _ => "A proven draw",
            },
        });
        ShownReview {
            line: joined(game.moves()),
            plies: review.moves().iter().enumerate().map(ply).collect(),
            players: [Side::South, Side::North].map(|side| review.summary(side)),
            ending: review.ending(),
            turn: review.turning_point(),
            proof,
        }
    }

    fn show_ply(
        &mut self,
        game: &Game,
        chosen: Move,
        reviewed: &ReviewedMove,
        control: &Control,
    ) -> Option<ShownPly> {
        let all = reviewed.moves();
        let index = |wanted| all.iter().position(|valued| valued.first() == wanted);
        let (played, best) = (index(chosen)?, index(reviewed.best().first())?);
        let mut moves = Valued::all(game, all);
        if best != played {
            moves[best].line = joined(&self.play_out(game, reviewed.best(), control));
        }
        let for_south = |value: Value| if chosen.side() == Side::South { value } else { -value };
        let south = [reviewed.best().value(), reviewed.played()].map(|v| for_south(v).score());
        Some(ShownPly { played: moves[played].clone(), best: moves[best].clone(), moves, south })
    }

    fn play_out(&mut self, game: &Game, valued: &ValuedMove, control: &Control) -> Vec<Move> {
        let (mut end, mut line) = (game.clone(), Vec::new());
        let mut next = valued.pv().to_vec();
        self.new_game();
        while !next.is_empty() {
            line.extend(next.drain(..).take_while(|&chosen| end.play(chosen).is_ok()));
            if line.len() < LEAST_PLIES {
                let found = self.search(&end, &Limits::nodes(FOLLOW_UP_NODES), control, |_| {});
                next.extend(found.lines.into_iter().take(1).flat_map(|best| best.line));
            }
        }
        line.truncate(SHOWN_PLIES);
        line
    }
}
