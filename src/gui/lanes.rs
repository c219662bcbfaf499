//! The engines behind the board. There are several, so that a click never waits for a search.

use std::sync::{Mutex, PoisonError};

use serde_json::json;

use crate::{
    api::answer_board,
    control::Control,
    engine::{Engine, OptionError, Setting},
};

const DEEP_HASH_MEGABYTES: usize = 128;

pub(crate) struct Lanes {
    quick: Mutex<Engine>,
    deep: Mutex<Engine>,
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

impl Lanes {
    /// All get the tables and the book of `engine`, and all but the quick lane its threads.
    pub fn new(mut engine: Engine) -> Result<Self, OptionError> {
        engine.apply(Setting::OwnBook(true))?;
        let mut deep = copy(&engine)?;
        deep.apply(Setting::Hash(DEEP_HASH_MEGABYTES))?;
        let mut quick = copy(&engine)?;
        quick.apply(Setting::Threads(1))?;
        Ok(Self { quick: quick.into(), deep: deep.into(), model: engine.into() })
    }

    pub(super) fn answer(&self, lane: Lane, request: &[u8], control: &Control) -> String {
        let shared = match lane {
            Lane::Quick => &self.quick,
            Lane::Deep => &self.deep,
            Lane::Long => {
                let engine = copy(&self.model.lock().unwrap_or_else(PoisonError::into_inner));
                return match engine {
                    Ok(mut own) => answer_board(&mut own, request, control),
                    Err(error) => json!({ "error": error.to_string() }).to_string(),
                };
            }
        };
        answer_board(&mut shared.lock().unwrap_or_else(PoisonError::into_inner), request, control)
    }
}

fn copy(engine: &Engine) -> Result<Engine, OptionError> {
    let mut copy = engine.fork()?;
    copy.new_game();
    copy.apply(Setting::Threads(engine.options().threads))?;
    Ok(copy)
}
