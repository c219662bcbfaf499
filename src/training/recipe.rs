//! Trains a network from nothing. Each round plays games with the last network, and fits the next
//! to the latest games.

use std::{
    fs, iter,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    data::Dataset,
    fit::{Fit, Losses, write_untrained},
    selfplay::{GameFolder, SelfPlay},
};
use crate::{
    control::Control,
    endgame::Tables,
    eval::{Parameters, Shape},
    format::{Format, Stored},
    system::{Lock, map, write_stored},
};

const SETTINGS: Format = Format { kind: *b"RCPE", version: 1, name: "recipe settings" };

#[derive(Clone, Copy)]
struct Round {
    games: u64,
    nodes: u64,
    /// The fit sees the games of so many rounds.
    window: usize,
    samples: u64,
    rate: f32,
}

/// Each kind of round, and how often it comes. What the tables know reaches the opening only a few
/// plies a round, so many short ones come first. The long ones then learn the detail.
const ROUNDS: [(usize, Round); 7] = [
    (1, Round { games: 20_000, nodes: 20, window: 1, samples: 15_000_000, rate: 0.02 }),
    (1, Round { games: 50_000, nodes: 40, window: 2, samples: 30_000_000, rate: 0.02 }),
    (1, Round { games: 100_000, nodes: 60, window: 2, samples: 60_000_000, rate: 0.016 }),
    (7, Round { games: 60_000, nodes: 80, window: 2, samples: 25_000_000, rate: 0.01 }),
    (5, Round { games: 150_000, nodes: 100, window: 3, samples: 60_000_000, rate: 0.008 }),
    (1, Round { games: 150_000, nodes: 100, window: 5, samples: 200_000_000, rate: 0.007 }),
    (1, Round { games: 400_000, nodes: 80, window: 5, samples: 550_000_000, rate: 0.005 }),
];

fn rounds() -> impl Iterator<Item = (usize, Round)> {
    (1..).zip(ROUNDS.into_iter().flat_map(|(count, round)| iter::repeat_n(round, count)))
}

pub(crate) struct Recipe<'a> {
    pub folder: &'a Path,
    pub shape: Shape,
    /// A factor on every round's games and samples.
    pub scale: f64,
    pub tables: &'a Tables,
    pub seed: u64,
}

impl Recipe<'_> {
    /// Does what is missing in the folder, on rayon's current pool, and gives the last network's
    /// path. `begin` is told what work comes next, and gives the control for it. `on_end` hears of
    /// each round's network. Rounds count from 1.
    pub fn run(
        &self,
        mut begin: impl FnMut(String) -> Control,
        on_end: impl Fn(usize, Losses),
    ) -> Result<PathBuf> {
        let &Self { tables, scale, .. } = self;
        let (last_round, scaled) =
            (rounds().count(), |count: u64| (count as f64 * scale).ceil() as u64);
        fs::create_dir_all(self.folder).with_context(|| self.folder.display().to_string())?;
        let settings = self.folder.join("settings");
        let _lock = Lock::beside(&settings)?;
        let last_done = (0..=last_round).rfind(|&round| self.network(round).exists());
        self.check_settings(&settings, last_done)?;
        if last_done.is_none() {
            write_untrained(&self.network(0), self.shape, self.seed)?;
        }
        for (number, round) in rounds().skip(last_done.unwrap_or(0)) {
            let Round { games, nodes, window, samples, rate } = round;
            let seed = self.seed.wrapping_mul(100).wrapping_add(number as u64);
            let start = &Parameters::open(&self.network(number - 1))?;

            let control = begin(format!("round {number} of {last_round}, self-play"));
            let self_play = SelfPlay::new(start, tables, nodes, seed);
            GameFolder::open(&self_play, &self.games(number))?.fill(scaled(games), &control)?;

            let control = begin(format!("round {number} of {last_round}, training"));
            let folders = Vec::from_iter((1..=number).rev().take(window).map(|it| self.games(it)));
            let (data, out) = (&Dataset::open(&folders, &control.silent())?, &self.network(number));
            let fit = Fit { start, data, tables, samples: scaled(samples), rate, seed, out };
            on_end(number, fit.run(&control, |_| {})?.in_integers);
        }
        let last = self.network(last_round);
        // An earlier run may have left it, and it may have come to harm since.
        Parameters::open(&last)?;
        Ok(last)
    }

    fn network(&self, round: usize) -> PathBuf {
        self.folder.join(format!("round-{round}.net"))
    }

    fn games(&self, round: usize) -> PathBuf {
        self.folder.join(format!("round-{round}"))
    }

    /// Notes the settings in a new folder, and refuses one that was begun with others, or that has
    /// the network of round `last_done` from elsewhere.
    fn check_settings(&self, path: &Path, last_done: Option<usize>) -> Result<()> {
        let settings = format!(
            "--width {} --scale {} --seed {} and tables to {} seeds",
            self.shape.width(),
            self.scale,
            self.seed,
            self.tables.max_seeds()
        );
        if !path.exists() {
            if let Some(round) = last_done {
                let network = self.network(round);
                bail!(
                    "{}: no recipe in this folder made it: choose another --out",
                    network.display()
                );
            }
            return Ok(write_stored(path, SETTINGS, |file| file.write_all(settings.as_bytes()))?);
        }
        let file = Stored::new(map(path)?, SETTINGS)?;
        file.check()?;
        let (path, earlier) = (path.display(), file.body().escape_ascii());
        ensure!(
            file.body() == settings.as_bytes(),
            "{path}: this run began with {earlier}: repeat that, or choose another --out"
        );
        Ok(())
    }
}
