//! Fills a folder with one seed's games of self-play, and goes on from those that it holds.

use std::{
    fs,
    ops::Range,
    path::{Path, PathBuf},
};

use super::{
    data_file::{DataFile, EXTENSION, Origin, Setup, files_in},
    error::TrainError,
    selfplay::SelfPlay,
};
use crate::{
    control::Control,
    format::{FileError, FileErrorKind},
    system::Lock,
};

const GAMES_PER_FILE: u64 = 2000;

pub(crate) struct Generation<'a> {
    self_play: &'a SelfPlay<'a>,
    folder: &'a Path,
    /// The numbers of the games that the folder held at the start, in order of their first.
    saved: Vec<Range<u64>>,
    /// How many of those are in files of format 1, which don't say how they were made.
    pub unlabelled_games: u64,
    /// On the seed alone, so that other seeds can share the folder.
    _lock: Lock,
}

/// What a run added.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Played {
    pub games: u64,
    pub samples: usize,
}

impl<'a> Generation<'a> {
    /// Fails if the folder has games of this seed that were made in another way.
    pub fn open(self_play: &'a SelfPlay<'a>, folder: &'a Path) -> Result<Self, FileError> {
        let (setup, in_folder) = (self_play.setup(), |error| FileError::new(folder, error));
        fs::create_dir_all(folder).map_err(in_folder)?;
        let _lock = Lock::beside(&folder.join(format!("seed-{}", setup.seed)))?;
        let (mut saved, mut unlabelled_games) = (Vec::new(), 0);
        for path in files_in(folder).map_err(in_folder)? {
            let (file, by_name) = (DataFile::open(&path)?, games_by_name(&path, setup.seed));
            let by_content = file.origin().filter(|origin| origin.setup.seed == setup.seed);
            if by_content.is_some() || by_name.is_some() {
                file.check()?;
            }
            if let Some(origin) = by_content {
                compare(origin.setup, setup).map_err(|kind| FileError::new(&path, kind))?;
                saved.push(origin.games.clone());
            } else if let Some(games) = by_name.filter(|_| file.origin().is_none()) {
                unlabelled_games = (games.end - games.start).saturating_add(unlabelled_games);
                saved.push(games);
            }
        }
        saved.sort_by_key(|games| games.start);
        Ok(Self { self_play, folder, saved, unlabelled_games, _lock })
    }

    /// Plays those of the first `games` games that are missing, on rayon's current pool. When it is
    /// stopped, it saves every game that is finished.
    pub fn fill(self, games: u64, control: &Control) -> Result<Played, TrainError> {
        let (gaps, mut played) = (self.gaps(games), Played::default());
        let wanted: u64 = gaps.iter().map(|gap| gap.end - gap.start).sum();
        for batch in gaps.into_iter().flat_map(batches) {
            let sizes = [played.games, batch.end - batch.start];
            let parts = control.parts(sizes.into_iter().chain([wanted - sizes[0] - sizes[1]]));
            let finished = self.self_play.play(batch, &parts[1])?;
            for run in finished.chunk_by(|game, next| game.number + 1 == next.number) {
                let games = run[0].number..run[0].number + run.len() as u64;
                let origin = Origin { setup: self.self_play.setup(), games };
                let samples: Vec<_> = run.iter().flat_map(|game| &game.samples).copied().collect();
                DataFile::write(&self.free_path(&origin), &origin, &samples)?;
                played.games += run.len() as u64;
                played.samples += samples.len();
            }
            control.check()?;
        }
        Ok(played)
    }

    fn gaps(&self, games: u64) -> Vec<Range<u64>> {
        let (mut gaps, mut next) = (Vec::new(), 0);
        for saved in self.saved.iter().chain([&(games..games)]) {
            gaps.push(next..saved.start.min(games));
            next = next.max(saved.end);
        }
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    /// A user may have given the usual name to other games.
    fn free_path(&self, Origin { setup, games }: &Origin) -> PathBuf {
        let mut stem = format!("seed-{}-{:09}-{:09}", setup.seed, games.start, games.end);
        loop {
            let path = self.folder.join(format!("{stem}.{EXTENSION}"));
            if path.symlink_metadata().is_err() {
                return path;
            }
            stem.push('+');
        }
    }
}

fn batches(games: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    let starts = games.clone().step_by(GAMES_PER_FILE as usize);
    starts.map(move |start| start..games.end.min(start + GAMES_PER_FILE))
}

/// Only its name tells which games a file of format 1 holds.
fn games_by_name(path: &Path, seed: u64) -> Option<Range<u64>> {
    let stem = path.file_stem()?.to_str()?;
    let (start, end) = stem.strip_prefix(&format!("seed-{seed}-"))?.split_once('-')?;
    Some(start.parse().ok()?..end.parse().ok()?).filter(|games| !games.is_empty())
}

fn compare(then: Setup, now: Setup) -> Result<(), FileErrorKind> {
    let difference = if then.nodes != now.nodes {
        format!("--nodes {}, not {}", then.nodes, now.nodes)
    } else if then.network_checksum != now.network_checksum {
        "another network".to_owned()
    } else if then.table_seeds != now.table_seeds {
        format!("tables to {} seeds, not {}", then.table_seeds, now.table_seeds)
    } else {
        return Ok(());
    };
    let advice = "repeat that, or choose another --seed or --out";
    Err(FileErrorKind::Unsuitable(format!("this seed was played with {difference}: {advice}")))
}
