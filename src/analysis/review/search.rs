//! The searches behind a review.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use super::{Review, ReviewedMove, annotate::forget_review, played_on::resumed};
use crate::{control::Control, engine::Engine, notation::Record, search::Limits};

impl Engine {
    /// Goes through a game, and gives each of its positions `limits`. `Threads` positions are
    /// searched side by side. If `control` is stopped, it returns the moves that are done.
    pub(crate) fn review(
        &mut self,
        mut record: Record,
        limits: &Limits,
        control: &Control,
    ) -> Review {
        forget_review(&mut record);
        let game = record.game();
        let moves = vec![OnceLock::new(); game.moves().len()];
        let (begun, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |engine: &mut Self| {
            while let ply = begun.fetch_add(1, Relaxed)
                && ply < moves.len()
            {
                let valued = engine.value_moves(&resumed(game, ply), limits, control);
                if control.is_stopped() {
                    break;
                }
                moves[ply].get_or_init(|| ReviewedMove::new(game.moves()[ply], &valued));
                control.report((done.fetch_add(1, Relaxed) + 1) as f64 / moves.len() as f64);
            }
        };
        self.open_tables(game.start().rules(), |_| {});
        let threads = self.options().threads.min(moves.len());
        let mut forks: Vec<_> = (0..threads).map_while(|_| self.fork().ok()).collect();
        match &mut forks[..] {
            [] | [_] => work(self),
            forks => thread::scope(|scope| {
                forks.iter_mut().for_each(|fork| drop(scope.spawn(|| work(fork))));
            }),
        }
        Review {
            moves: moves.into_iter().map(|found| found.into_inner().flatten()).collect(),
            record,
        }
    }
}
