//! Writes networks: untrained ones, and a fit from its start or its checkpoint to its end.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{
    dataset::Dataset,
    error::TrainError,
    fit::{Fit, Schedule},
    losses::Losses,
    model::Model,
};
use crate::{
    control::Control,
    endgame::Tables,
    eval::{Parameters, Shape},
    format::{FileError, FileErrorKind},
    system::Lock,
};

const SAVE_INTERVAL: Duration = Duration::from_secs(30);

/// Never writes over a file.
pub(crate) fn write_untrained(out: &Path, shape: Shape, seed: u64) -> Result<(), FileError> {
    let _lock = Lock::beside(out)?;
    if out.exists() {
        return Err(unsuitable(out, "it exists: name a new file with --out"));
    }
    Model::untrained(shape, seed).quantised().write(out)
}

/// A fit, and where its network goes.
pub(crate) struct FitRun<'a> {
    pub start: &'a Parameters,
    pub data: &'a Dataset,
    pub endgames: &'a Tables,
    pub schedule: Schedule,
    pub out: &'a Path,
}

/// The held-out losses of a finished fit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fitted {
    pub in_floats: Losses,
    pub in_integers: Losses,
    pub on_moves: Losses,
}

impl FitRun<'_> {
    /// Runs on rayon's current pool. Until the end it keeps a checkpoint beside the output, from which
    /// the same run goes on. `on_save` hears the held-out losses now and then.
    pub fn run(&self, control: &Control, on_save: impl Fn(Losses)) -> Result<Fitted, TrainError> {
        let &Self { start, data, endgames, schedule, out } = self;
        let (_lock, checkpoint) = (Lock::beside(out)?, &checkpoint_path(out));
        let mut fit =
            Fit::new(Model::from_parameters(start), data, endgames, schedule, checkpoint)?;
        // At once, so that a place that can't be written shows before the work is done.
        fit.save(checkpoint)?;
        let (steps, mut last_save) = (fit.steps().saturating_sub(fit.steps_done()), Instant::now());
        let held_out = fit.held_out();
        for done in 1..=steps {
            fit.step();
            control.report(f64::from(done) / f64::from(steps));
            if control.is_stopped() || last_save.elapsed() >= SAVE_INTERVAL {
                fit.save(checkpoint)?;
                control.check()?;
                on_save(held_out.on_shares(fit.model()));
                last_save = Instant::now();
            }
        }
        endgames.ensure_sound()?;
        fit.model().quantised().write(out)?;
        fs::remove_file(checkpoint).map_err(|error| FileError::new(checkpoint, error))?;
        Ok(Fitted {
            in_floats: held_out.on_shares(fit.model()),
            in_integers: held_out.in_integers(fit.model()),
            on_moves: held_out.on_moves(fit.model()),
        })
    }
}

fn checkpoint_path(out: &Path) -> PathBuf {
    let mut path = out.as_os_str().to_owned();
    path.push(".checkpoint");
    path.into()
}

fn unsuitable(path: &Path, complaint: &str) -> FileError {
    FileError::new(path, FileErrorKind::Unsuitable(complaint.to_owned()))
}
