//! The engines behind the board. There are several, so that a click never waits for a search.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
};

use axum::body::Bytes;
use serde_json::json;
use tokio::sync::mpsc::UnboundedSender;

use crate::{
    api::answer_board,
    control::Control,
    engine::{Engine, OptionError, Setting},
};

const DEEP_HASH_MEGABYTES: usize = 128;

pub(crate) struct Lanes {
    quick: mpsc::Sender<Job>,
    deep: mpsc::Sender<Job>,
    /// Each piece of long work gets a copy.
    model: Mutex<Engine>,
}

#[derive(Clone, Copy)]
pub(super) enum Lane {
    /// The rules, and first values.
    Quick,
    /// Searches, in slices of under a second.
    Deep,
    /// Reviews and proofs, which can be stopped.
    Long,
}

/// A request, and where its answer goes.
pub(super) struct Job {
    pub request: Bytes,
    pub control: Control,
    pub reply: UnboundedSender<String>,
}

impl Lanes {
    /// All get the tables and the book of `engine`, and all but the quick lane its threads.
    pub fn new(mut engine: Engine) -> Result<Self, OptionError> {
        engine.apply(Setting::OwnBook(true))?;
        let mut deep = copy(&engine)?;
        deep.apply(Setting::Hash(DEEP_HASH_MEGABYTES))?;
        let mut quick = copy(&engine)?;
        quick.apply(Setting::Threads(1))?;
        Ok(Self { quick: start(quick), deep: start(deep), model: engine.into() })
    }

    /// Returns at once.
    pub(super) fn give(self: &Arc<Self>, lane: Lane, job: Job) {
        match lane {
            Lane::Quick => _ = self.quick.send(job),
            Lane::Deep => _ = self.deep.send(job),
            Lane::Long => {
                let lanes = Arc::clone(self);
                thread::spawn(move || {
                    let engine = copy(&lanes.model.lock().unwrap_or_else(PoisonError::into_inner));
                    match engine {
                        Ok(mut own) => job.run(&mut own),
                        Err(error) => job.refuse(&error.to_string()),
                    }
                });
            }
        }
    }
}

impl Job {
    fn run(&self, engine: &mut Engine) {
        // A fault in one answer must not end its lane.
        match catch_unwind(AssertUnwindSafe(|| answer_board(engine, &self.request, &self.control)))
        {
            Ok(answer) => _ = self.reply.send(answer),
            Err(_) => self.refuse("the engine failed"),
        }
    }

    fn refuse(&self, reason: &str) {
        _ = self.reply.send(json!({ "error": reason }).to_string());
    }
}

/// A lane keeps to one thread. With a pool, the allocator would hold on to a search's freed memory
/// once for each thread, and the program would grow for as long as new threads took a turn.
fn start(mut engine: Engine) -> mpsc::Sender<Job> {
    let (sender, jobs) = mpsc::channel::<Job>();
    thread::spawn(move || jobs.iter().for_each(|job| job.run(&mut engine)));
    sender
}

fn copy(engine: &Engine) -> Result<Engine, OptionError> {
    let mut copy = engine.fork()?;
    copy.new_game();
    copy.apply(Setting::Threads(engine.options().threads))?;
    Ok(copy)
}
