//! Shows how a long proof is going, and keeps a checkpoint of it.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use indicatif::HumanCount;

use crate::{
    analysis::Problem,
    cli::progress::note,
    endgame::Tables,
    game::Side,
    notation::joined,
    proof::{Checkpoint, Prover, Subject},
    system::{default_directory, map, write_stored},
};

const REPORT_INTERVAL: Duration = Duration::from_secs(3);
const LEAST_SAVE_INTERVAL: Duration = Duration::from_secs(5);
/// Saving takes at most one part in so many of the time.
const WORK_PER_SAVE: u32 = 50;

pub(super) struct Journal<'a> {
    problem: &'a Problem,
    tables: &'a Tables,
    /// `None` with no home directory, or once saving has failed.
    path: Option<PathBuf>,
    /// Whether the file stays after the run: if the user has named it, or interrupts.
    is_kept: bool,
    next_report: Instant,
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
    ) -> Self {
        let game = problem.game();
        let run =
            format!("{} {} {} {question}", tables.rules(), game.start(), joined(game.moves()));
        let name = format!("{problem}-{:08x}.checkpoint", crc32fast::hash(run.as_bytes()));
        let usual = || Some(default_directory()?.with_file_name("checkpoints").join(name));
        Self {
            problem,
            tables,
            is_kept: named.is_some(),
            path: named.or_else(usual),
            next_report: Instant::now() + REPORT_INTERVAL,
            next_save: Instant::now() + LEAST_SAVE_INTERVAL,
        }
    }

    /// What an earlier run left. A bad file is an error only if the user named it.
    pub fn checkpoint(&self) -> anyhow::Result<Option<Checkpoint>> {
        let Some(path) = self.path.as_ref().filter(|path| path.exists()) else { return Ok(None) };
        match map(path).and_then(|file| Checkpoint::decode(file, self.problem.game())) {
            Ok(checkpoint) => {
                let nodes = HumanCount(checkpoint.nodes());
                note(format_args!("going on from {nodes} nodes in {}", path.display()));
                Ok(Some(checkpoint))
            }
            Err(error) if self.is_kept => Err(error.into()),
            Err(error) => {
                note(format_args!("warning: {error}; starting afresh"));
                Ok(None)
            }
        }
    }

    pub fn step(&mut self, prover: &Prover<'_>) {
        let now = Instant::now();
        if now >= self.next_report {
            self.next_report = now + REPORT_INTERVAL;
            let bounds = prover.bounds(Subject::Position);
            let [south, north] =
                [Side::South, Side::North].map(|side| self.problem.least_total(bounds, side));
            let nodes = HumanCount(prover.nodes());
            note(format_args!("{nodes} nodes: South at least {south}, North at least {north}"));
        }
        if now >= self.next_save {
            self.save(prover);
            self.next_save =
                Instant::now() + LEAST_SAVE_INTERVAL.max(WORK_PER_SAVE * now.elapsed());
        }
    }

    /// When the prover has done all that it will.
    pub fn rest(&mut self, prover: &Prover<'_>, was_interrupted: bool) {
        self.is_kept |= was_interrupted;
        if self.is_kept {
            self.save(prover);
        }
        if let Some(path) = self.path.as_ref().filter(|_| was_interrupted) {
            note(format_args!("interrupted; the same command goes on from {}", path.display()));
        }
    }

    /// When nothing can be lost any more. Most runs never saved a checkpoint.
    pub fn close(self) {
        self.path.filter(|_| !self.is_kept).inspect(|path| drop(fs::remove_file(path)));
    }

    /// A failure costs only the checkpoint, so the work goes on.
    fn save(&mut self, prover: &Prover<'_>) {
        // A table that was written to may have given wrong values.
        let Some(path) = self.path.as_ref().filter(|_| !self.tables.notice_changes()) else {
            return;
        };
        path.parent().inspect(|folder| drop(fs::create_dir_all(folder)));
        let game = self.problem.game();
        if let Err(error) =
            write_stored(path, Checkpoint::FORMAT, |file| prover.write_checkpoint(game, file))
        {
            note(format_args!("warning: {error}; going on without a checkpoint"));
            self.path = None;
        }
    }
}
