//! Proofs on disk, and the journal that lets a long proof go on after an interruption.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{Lock, default_directory, map, outputs::write_in_version, write_stored};
use crate::{
    analysis::Problem,
    endgame::Tables,
    format::FileError,
    notation::joined,
    proof::{Checkpoint, Proof, Prover},
};

const LEAST_SAVE_INTERVAL: Duration = Duration::from_secs(5);
const MOST_SAVE_INTERVAL: Duration = Duration::from_secs(180);
/// Within those, saving takes one part in so many of the time.
const WORK_PER_SAVE: u32 = 50;

impl Proof {
    /// Reads a proof file. That finds damage, but doesn't [`check`](Self::check) the proof.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Self::decode(map(path)?)
    }

    /// Writes its file, whole or not at all. It may replace another proof, but no other kind of file.
    pub fn save(&self, path: &Path) -> Result<(), FileError> {
        write_in_version(path, Self::FORMAT, self.format(), |file| self.write_body(file))
    }
}

/// Keeps a checkpoint of the prover's work on one problem.
pub(crate) struct Journal<'a> {
    problem: &'a Problem,
    pub tables: &'a Tables,
    /// `None` with no home directory, or once saving has failed.
    path: Option<PathBuf>,
    /// Whether the file stays after the run: if the user has named it, or interrupts.
    is_kept: bool,
    /// On a file that the user has named, so that two runs don't write over each other's work.
    _lock: Option<Lock>,
    next_save: Instant,
}

impl<'a> Journal<'a> {
    /// Unless it is `named`, the checkpoint is that of one game and one `question`. So a quick look at the
    /// same position leaves that of a long run alone.
    pub fn new(
        problem: &'a Problem,
        tables: &'a Tables,
        named: Option<PathBuf>,
        question: &str,
    ) -> Result<Self, FileError> {
        let game = problem.game();
        let run =
            format!("{} {} {} {question}", tables.rules(), game.start(), joined(game.moves()));
        let name = format!("{problem}-{:08x}.checkpoint", crc32fast::hash(run.as_bytes()));
        let usual = || Some(default_directory()?.with_file_name("checkpoints").join(name));
        Ok(Self {
            problem,
            tables,
            is_kept: named.is_some(),
            _lock: named.as_deref().map(Lock::beside).transpose()?,
            path: named.or_else(usual),
            next_save: Instant::now() + LEAST_SAVE_INTERVAL,
        })
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What an earlier run left.
    pub fn checkpoint(&self) -> Result<Option<Checkpoint>, FileError> {
        let path = self.path().filter(|path| path.exists());
        path.map(|path| Checkpoint::decode(map(path)?, self.problem.game())).transpose()
    }

    /// Saves if it is time to. After an error it saves no more.
    pub fn step(&mut self, prover: &Prover<'_>) -> Result<(), FileError> {
        let now = Instant::now();
        if now >= self.next_save {
            self.save(prover)?;
            self.next_save = Instant::now()
                + (WORK_PER_SAVE * now.elapsed()).clamp(LEAST_SAVE_INTERVAL, MOST_SAVE_INTERVAL);
        }
        Ok(())
    }

    /// Saves the prover's last state, if the checkpoint is to stay.
    pub fn finish(&mut self, prover: &Prover<'_>, was_interrupted: bool) -> Result<(), FileError> {
        self.is_kept |= was_interrupted;
        if self.is_kept { self.save(prover) } else { Ok(()) }
    }

    /// Removes a checkpoint that is not to stay, once nothing can be lost any more.
    pub fn close(self) {
        let is_checkpoint =
            |path: &Path| map(path).is_ok_and(|file| Checkpoint::FORMAT.is_that_of(&file.bytes));
        if let Some(path) = self.path().filter(|path| !self.is_kept && is_checkpoint(path)) {
            // If it stays, it does no harm.
            let _ = fs::remove_file(path);
        }
    }

    fn save(&mut self, prover: &Prover<'_>) -> Result<(), FileError> {
        // A table that was written to may have given wrong values.
        let Some(path) = self.path().filter(|_| !self.tables.notice_changes()) else {
            return Ok(());
        };
        path.parent().inspect(|folder| drop(fs::create_dir_all(folder)));
        let game = self.problem.game();
        write_stored(path, Checkpoint::FORMAT, |file| prover.write_checkpoint(game, file))
            .inspect_err(|_| self.path = None)
    }
}
