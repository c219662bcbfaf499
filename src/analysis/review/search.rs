//! The searches behind a review. They go from the game's end to its start, so that what later moves
//! revealed informs the values of earlier ones.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use super::{Review, ReviewedMove, annotate::forget_review, played_on::resumed};
use crate::{
    control::Control,
    engine::Engine,
    game::{Game, ValuedMove},
    notation::Record,
    search::Limits,
};

/// The positions that one thread searches in a row, each with what it remembers of the later ones.
/// Since that doesn't depend on the number of threads, neither does the review.
const STRETCH: usize = 8;

impl Engine {
    /// Goes through a game's main line, and gives each of its positions `limits`. `Threads`
    /// positions are searched side by side. If `control` is stopped, it returns the moves that are
    /// done, which are the later ones.
    ///
    /// ```
    /// use bonduc::{Control, Engine, Judgement, Limits, ReadOptions, Side, read_games};
    ///
    /// let text = "0-0-0-0-1-1-1-0-0-0-0-1-22-22-S E";
    /// let game = read_games(text.as_bytes(), ReadOptions::default()).next().unwrap()?;
    /// let review = Engine::new()?.review(game.record, &Limits::nodes(20_000), &Control::new());
    ///
    /// let first = review.moves()[0].as_ref().unwrap();
    /// assert_eq!(first.judgement(), Some(Judgement::Blunder));
    /// assert_eq!(first.best().first().letter(), 'F');
    /// assert_eq!(review.summary(Side::South).play.all.blunders, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self, mut record: Record, limits: &Limits, control: &Control) -> Review {
        forget_review(&mut record);
        let game = record.game();
        let searched = self.search_backwards(game, limits, control);
        let mut moves: Vec<Option<ReviewedMove>> = vec![None; searched.len()];
        for (ply, valued) in searched.into_iter().enumerate().rev() {
            let reply = moves.get(ply + 1).and_then(Option::as_ref);
            moves[ply] =
                valued.and_then(|valued| ReviewedMove::new(game.moves()[ply], valued, reply));
        }
        Review { moves, record }
    }

    /// The legal moves before each of the game's moves.
    fn search_backwards(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> Vec<Option<Vec<ValuedMove>>> {
        let found = vec![OnceLock::new(); game.moves().len()];
        let plies: Vec<usize> = (0..found.len()).rev().collect();
        let (begun, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |engine: &mut Self| {
            while let Some(stretch) = plies.chunks(STRETCH).nth(begun.fetch_add(1, Relaxed)) {
                engine.new_game();
                for &ply in stretch {
                    let valued = engine.value_moves(&resumed(game, ply), limits, control);
                    if control.is_stopped() {
                        return;
                    }
                    found[ply].get_or_init(|| valued);
                    control.report((done.fetch_add(1, Relaxed) + 1) as f64 / found.len() as f64);
                }
            }
        };
        self.tables(game.start().rules());
        let threads = self.options().threads;
        let wanted = if threads > 1 { threads.min(plies.len().div_ceil(STRETCH)) } else { 0 };
        let mut forks: Vec<_> = (0..wanted).map_while(|_| self.fork().ok()).collect();
        match &mut forks[..] {
            [] => work(self),
            forks => thread::scope(|scope| {
                forks.iter_mut().for_each(|fork| drop(scope.spawn(|| work(fork))));
            }),
        }
        found.into_iter().map(OnceLock::into_inner).collect()
    }
}
