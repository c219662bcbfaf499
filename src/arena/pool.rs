//! Games side by side. Each game slot has a thread, and the calling thread takes the finished
//! games, so that no slot waits for the disk.

use std::{
    panic::resume_unwind,
    sync::{
        Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread::{self, Builder},
    time::Duration,
};

use super::{
    error::MatchError,
    player::Greeting,
    referee::Played,
    schedule::Fixture,
    slot::{Shared, Slot},
};

/// The longest that the caller goes without a call, so that it can keep its display fresh.
const HEARTBEAT: Duration = Duration::from_millis(500);

type Finished = Result<(Fixture, Played), MatchError>;

/// One or more slots, with their engines running.
pub(super) struct Pool<'a> {
    shared: &'a Shared<'a>,
    slots: Vec<Slot<'a>>,
}

impl<'a> Pool<'a> {
    /// Starts every engine before any clock runs. The first slot finds the dialects for the rest.
    pub fn open(shared: &'a Shared<'a>, count: usize) -> Result<Self, MatchError> {
        let first = Slot::open(shared, 0, vec![None; shared.settings.engines.len()])?;
        let greetings: Vec<_> = first.greetings().into_iter().map(Some).collect();
        thread::scope(|scope| {
            let spawn = |index| {
                let greetings = greetings.clone();
                Builder::new().spawn_scoped(scope, move || Slot::open(shared, index, greetings))
            };
            let mut slots = vec![first];
            for starting in (1..count).map(spawn).collect::<Vec<_>>() {
                let joined = starting.map_err(MatchError::Thread)?.join();
                slots.push(joined.unwrap_or_else(|panic| resume_unwind(panic))?);
            }
            Ok(Self { shared, slots })
        })
    }

    /// What each engine said of itself.
    pub fn greetings(&self) -> Vec<Greeting> {
        self.slots[0].greetings()
    }

    /// Gives `take` each finished game, or `None` at a heartbeat, until it returns `true` or the
    /// fixtures run out. Games that are still running then are abandoned.
    pub fn play(
        self,
        fixtures: impl Iterator<Item = Fixture> + Send,
        take: impl FnMut(Option<(Fixture, Played)>) -> Result<bool, MatchError>,
    ) -> Result<(), MatchError> {
        let fixtures = Mutex::new(fixtures);
        let next = &|| fixtures.lock().ok()?.next();
        // With no queue, a slot is never more than one game ahead of the disk.
        let (sender, finished) = mpsc::sync_channel(0);
        thread::scope(|scope| {
            let started = self.slots.into_iter().try_for_each(move |slot| {
                let sender = sender.clone();
                Builder::new().spawn_scoped(scope, move || work(slot, next, &sender)).map(drop)
            });
            let result = started.map_err(MatchError::Thread).and_then(|()| collect(finished, take));
            self.shared.control.stop();
            result
        })
    }
}

fn work(mut slot: Slot, next: impl Fn() -> Option<Fixture>, sender: &SyncSender<Finished>) {
    while let Some(fixture) = next()
        && let Some(played) = slot.play(fixture).transpose()
        && sender.send(played.map(|played| (fixture, played))).is_ok()
    {}
}

fn collect(
    finished: Receiver<Finished>,
    mut take: impl FnMut(Option<(Fixture, Played)>) -> Result<bool, MatchError>,
) -> Result<(), MatchError> {
    loop {
        let game = match finished.recv_timeout(HEARTBEAT) {
            Ok(game) => Some(game?),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        if take(game)? {
            return Ok(());
        }
    }
}
