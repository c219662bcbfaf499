//! A review as the board shows it.

use serde::Serialize;

use super::values::Valued;
use crate::{
    analysis::{Digest, PlayerSummary, Review, ReviewedMove},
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
/// For the moves from the last position, which a review doesn't value since none was played.
const LAST_POSITION_NODES: u64 = 100_000;

#[derive(Serialize)]
pub(super) struct ShownReview {
    line: String,
    pub plies: Vec<Option<ShownPly>>,
    /// The moves from the last position, if the game could go on.
    pub next: Vec<Valued>,
    players: [PlayerSummary; 2],
    ending: String,
    turn: Option<usize>,
    proof: Option<Proof>,
    digest: Digest,
}

#[derive(Serialize)]
pub(super) struct ShownPly {
    played: Valued,
    pub best: Valued,
    pub moves: Vec<Valued>,
    /// South's expected score before the move, and after it.
    south: [f64; 2],
    /// Whether a match's opening prescribed the move, so that it says nothing of its player.
    imposed: bool,
}

#[derive(Serialize)]
struct Proof {
    ply: usize,
    words: &'static str,
}

impl ShownReview {
    pub fn new(engine: &mut Engine, review: &Review, control: &Control) -> Self {
        let game = review.record().game();
        let ply = |(ply, reviewed): (usize, &Option<ReviewedMove>)| {
            ShownPly::new(engine, &game.after(ply), game.moves()[ply], reviewed.as_ref()?, control)
        };
        let plies = review.moves().iter().enumerate().map(ply).collect();
        let limits = Limits::nodes(LAST_POSITION_NODES);
        let last = engine.analyse(game, &limits, &control.silent(), |_| {});
        let proof = review.proven_from().map(|(ply, south)| Proof {
            ply,
            words: match south.result() {
                Some(GameResult::Win) => "A proven win for South",
                Some(GameResult::Loss) => "A proven win for North",
                _ => "A proven draw",
            },
        });
        Self {
            line: joined(game.moves()),
            plies,
            next: Valued::all(game, last.moves()),
            players: [Side::South, Side::North].map(|side| review.summary(side)),
            ending: review.ending(),
            turn: review.turning_point(),
            proof,
            digest: Digest::of(review, engine, control),
        }
    }
}

impl ShownPly {
    fn new(
        engine: &mut Engine,
        game: &Game,
        chosen: Move,
        reviewed: &ReviewedMove,
        control: &Control,
    ) -> Option<Self> {
        let mut all = reviewed.moves().to_vec();
        let index = |wanted| all.iter().position(|valued| valued.first() == wanted);
        let (played, best) = (index(chosen)?, index(reviewed.best().first())?);
        if best != played {
            all[best].pv = play_out(engine, game, reviewed.best(), control);
        }
        let (mut moves, imposed) = (Valued::all(game, &all), reviewed.is_imposed());
        if imposed {
            moves.iter_mut().for_each(|valued| (valued.judgement, valued.mark) = (None, None));
        }
        let for_south = |value: Value| if chosen.side() == Side::South { value } else { -value };
        let south = [reviewed.best().value(), reviewed.played()].map(|v| for_south(v).score());
        Some(Self {
            played: moves[played].clone(),
            best: moves[best].clone(),
            moves,
            south,
            imposed,
        })
    }
}

/// A move's line, lengthened by further searches if it is short.
fn play_out(engine: &mut Engine, game: &Game, valued: &ValuedMove, control: &Control) -> Vec<Move> {
    let (mut end, mut line) = (game.clone(), Vec::new());
    let mut next = valued.pv().to_vec();
    engine.new_game();
    while !next.is_empty() {
        line.extend(next.drain(..).take_while(|&chosen| end.play(chosen).is_ok()));
        if line.len() < LEAST_PLIES {
            let found = engine.search(&end, &Limits::nodes(FOLLOW_UP_NODES), control, |_| {});
            next.extend(found.lines.into_iter().take(1).flat_map(|best| best.line));
        }
    }
    // A record may go on after the game's end, where no move can be played.
    if line.is_empty() { valued.pv().to_vec() } else { line }
}
