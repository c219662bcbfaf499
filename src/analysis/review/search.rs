//! The searches behind a review, and how their values are made to agree from one move to the next.

use std::{
    cmp::Reverse,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use rustc_hash::FxHashMap;

use super::judgement::ReviewedMove;
use crate::{
    analysis::analyse::analyse,
    control::Control,
    engine::Engine,
    game::{Game, Lead, Span, Value, ValuedMove},
    notation::{Setup, play_line},
    search::Limits,
};

/// The positions that one thread searches in a row, each with what it remembers of the later ones.
/// Since that doesn't depend on the number of threads, neither does the review.
const STRETCH: usize = 8;

/// Each move of `game`, or `None` where `control` was stopped before its search.
pub(super) fn review_moves(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    control: &Control,
) -> Vec<Option<ReviewedMove>> {
    let mut searched = search_backwards(engine, game, limits, control);
    carry_proofs_forward(game, &mut searched);
    let mut reviewed: Vec<Option<ReviewedMove>> = vec![None; searched.len()];
    for (ply, moves) in searched.into_iter().enumerate().rev() {
        let (Some(mut moves), chosen) = (moves, game.moves()[ply]) else { continue };
        let played = moves.iter_mut().find(|valued| valued.first() == chosen);
        if let (Some(played), Some(Some(reply))) = (played, reviewed.get(ply + 1)) {
            reply.carry_back(played);
        }
        reviewed[ply] = ReviewedMove::judge(&resumed(game, ply), chosen, moves);
    }
    carry_estimates_forward(game, &mut reviewed);
    reviewed
}

/// What a move is proven to keep, no reply can take from it. What it is proven to give up, some
/// reply takes: if only one can, that one.
fn carry_proofs_forward(game: &Game, searched: &mut [Option<Vec<ValuedMove>>]) {
    let plies = game.first_end().map_or(searched.len(), |(plies, _)| plies);
    for ply in 1..plies {
        let mut earlier = searched[ply - 1].iter().flatten();
        let played = earlier.find(|valued| valued.first() == game.moves()[ply - 1]);
        let Some(position) = played.map(|played| -played.value.proven()) else { continue };
        let Some(replies) = &mut searched[ply] else { continue };
        let can_reach = |reply: &ValuedMove| reply.value.proven().high >= position.low;
        let is_one = replies.iter().filter(|reply| can_reach(reply)).count() == 1;
        for reply in replies {
            let low = if is_one && can_reach(reply) { position.low } else { Span::ANY.low };
            reply.value = reply.value.narrowed(Span { low, ..position });
        }
    }
}

/// Where a proof has kept a move from taking its best reply's value, the reply takes the move's.
fn carry_estimates_forward(game: &Game, reviewed: &mut [Option<ReviewedMove>]) {
    for ply in 1..reviewed.len() {
        let [Some(earlier), Some(reply)] = &reviewed[ply - 1..=ply] else { continue };
        let Some(moves) = reply.moves_after(earlier.played()) else { continue };
        let now = resumed(game, ply);
        // After a repetition the game begins afresh, and the position is worth something else.
        if now.moves().len() > resumed(game, ply - 1).moves().len() {
            reviewed[ply] = ReviewedMove::judge(&now, game.moves()[ply], moves);
        }
    }
}

/// The legal moves before each of the game's moves. It goes from the end to the start, so that the
/// transposition table tells earlier positions what later ones revealed.
fn search_backwards(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    control: &Control,
) -> Vec<Option<Vec<ValuedMove>>> {
    let found = vec![OnceLock::new(); game.moves().len()];
    let plies: Vec<usize> = (0..found.len()).rev().collect();
    let (begun, count) = (AtomicUsize::new(0), control.counter(found.len()));
    let work = |engine: &mut Engine| {
        while let Some(stretch) = plies.chunks(STRETCH).nth(begun.fetch_add(1, Relaxed)) {
            engine.new_game();
            for &ply in stretch {
                let valued = value_moves(engine, &resumed(game, ply), limits, control);
                if control.is_stopped() {
                    return;
                }
                found[ply].get_or_init(|| valued);
                count(1);
            }
        }
    };
    // Opened now, so that the forks share them.
    engine.tables(game.start().rules());
    let threads = engine.options().threads;
    let wanted = if threads > 1 { threads.min(plies.len().div_ceil(STRETCH)) } else { 0 };
    let mut forks: Vec<_> = (0..wanted).map_while(|_| engine.fork().ok()).collect();
    match &mut forks[..] {
        [] => work(engine),
        forks => thread::scope(|scope| {
            forks.iter_mut().for_each(|fork| drop(scope.spawn(|| work(fork))));
        }),
    }
    found.into_iter().map(OnceLock::into_inner).collect()
}

/// The game in which the move with index `ply` is valued. It begins afresh wherever it has ended,
/// since its players went on. They stopped after the last move, so a repetition by that one counts.
fn resumed(game: &Game, ply: usize) -> Game {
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

/// Every move that the pits allow, best first. After a majority only seeds are at stake, so the
/// pits are searched with level stores, and the true stores are added to each value.
fn value_moves(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    control: &Control,
) -> Vec<ValuedMove> {
    let (position, board) = (game.position(), game.position().board());
    if !board.is_decided() {
        return analyse(engine, game, limits, control, &mut |_| {}).moves().to_vec();
    }
    let level = Setup::level(position.pits(), position.mover(), position.rules()).position;
    let shift = Lead::in_stores(board) - Lead::in_stores(level.board());
    let possible = Span::any(board.seeds()) + Lead::in_stores(board);
    let mut moves = value_moves(engine, &Game::new(level), limits, control);
    for ValuedMove { value, .. } in &mut moves {
        let Span { low, high } = value.proven() + shift;
        let proven = Span { low: low.max(possible.low), high: high.min(possible.high) };
        let hundredths = value.hundredths() + 100 * i32::from(shift.0);
        *value =
            Value::estimate(hundredths, value.chances()).within(proven).with_source(value.source());
    }
    moves.sort_by_key(|valued| Reverse(valued.value.rank()));
    moves
}
