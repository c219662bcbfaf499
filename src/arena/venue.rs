//! Games side by side. Each table has a thread, and the calling thread takes the finished games,
//! so that no table waits for the disk.

use std::{
    panic::resume_unwind,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread::{self, Builder},
    time::Duration,
};

use super::{
    Fixture, Log, Openings, Settings,
    referee::Played,
    runner::MatchError,
    table::{StartError, Table},
};

const HEARTBEAT: Duration = Duration::from_millis(500);

type Finished = Result<(Fixture, Played), StartError>;

/// What all tables share.
pub(super) struct Venue<'a> {
    pub settings: &'a Settings,
    pub openings: &'a Openings,
    pub log: Option<Arc<Log>>,
    pub stop: Arc<AtomicBool>,
}

impl Venue<'_> {
    /// Starts every engine before any clock runs. The first table finds the dialects for the rest.
    pub fn open_tables(&self, count: usize) -> Result<Vec<Table<'_>>, MatchError> {
        let first =
            Table::open(self, 0, self.settings.engines.iter().map(|e| e.dialect).collect())?;
        let dialects: Vec<_> = first.greetings().iter().map(|said| Some(said.dialect)).collect();
        thread::scope(|scope| {
            let spawn = |index| {
                let dialects = dialects.clone();
                Builder::new().spawn_scoped(scope, move || Table::open(self, index, dialects))
            };
            let mut tables = vec![first];
            for opening in (1..count).map(spawn).collect::<Vec<_>>() {
                let joined = opening.map_err(MatchError::Thread)?.join();
                tables.push(joined.unwrap_or_else(|panic| resume_unwind(panic))?);
            }
            Ok(tables)
        })
    }

    /// Gives `take` each finished game, or `None` after a silence, until it says that it has enough.
    pub fn play(
        &self,
        tables: Vec<Table>,
        fixtures: impl Iterator<Item = Fixture> + Send,
        take: impl FnMut(Option<(Fixture, Played)>) -> Result<bool, MatchError>,
    ) -> Result<(), MatchError> {
        let fixtures = Mutex::new(fixtures);
        let next = &|| fixtures.lock().ok()?.next();
        // With no queue, a table is never more than one game ahead of the disk.
        let (sender, finished) = mpsc::sync_channel(0);
        thread::scope(|scope| {
            let started = tables.into_iter().try_for_each(move |table| {
                let sender = sender.clone();
                Builder::new().spawn_scoped(scope, move || serve(table, next, &sender)).map(drop)
            });
            let result = started.map_err(MatchError::Thread).and_then(|()| collect(finished, take));
            self.stop.store(true, Ordering::Relaxed);
            result
        })
    }
}

fn serve(mut table: Table, next: impl Fn() -> Option<Fixture>, sender: &SyncSender<Finished>) {
    while let Some(fixture) = next()
        && let Some(played) = table.play(fixture).transpose()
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
