//! `bonduc train play`

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;

use super::Common;
use crate::{
    cli::{interruption::Interruption, progress::Progress},
    eval::Network,
    training::{SelfPlay, write_samples},
};

const GAMES_PER_FILE: u64 = 2000;
/// Games between looks at Ctrl-C, for each thread.
const GAMES_PER_LOOK: u64 = 25;

/// Play games against itself, and save their boards with labels
///
/// Files that are already there are kept, so the same command resumes. Runs with different seeds
/// can share a folder.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games to play; each takes about 6 kB
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 40))]
    games: u64,
    /// Nodes to search for each move
    #[arg(long, value_name = "N", default_value_t = 500)]
    nodes: u64,
    #[command(flatten)]
    pub common: Common,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let &Arguments { ref out, games, nodes, ref common } = arguments;
    let (network, endgames) = (&Network::new(&common.parameters()?), &common.tables()?);
    let self_play = SelfPlay { network, endgames, nodes, seed: common.seed };
    fs::create_dir_all(out).with_context(|| format!("creating {}", out.display()))?;

    let (interruption, progress) = (Interruption::catch()?, Progress::new(games));
    progress.set_label("self-play");
    let stride = GAMES_PER_LOOK * rayon::current_num_threads() as u64;
    let (mut played, mut written) = (0, 0);
    for first in (0..games).step_by(GAMES_PER_FILE as usize) {
        let path = out.join(format!("seed-{}-{:06}.data", common.seed, first / GAMES_PER_FILE));
        if path.exists() {
            continue;
        }
        let (end, mut samples) = (games.min(first + GAMES_PER_FILE), Vec::new());
        for start in (first..end).step_by(stride as usize) {
            interruption.check()?;
            progress.set_done(start);
            samples.extend(self_play.play(start..end.min(start + stride))?);
        }
        write_samples(&path, &samples)?;
        (played, written) = (played + end - first, written + samples.len());
    }
    drop(progress);
    let kept = games - played;
    Ok(writeln!(io::stdout(), "{played} games played, {written} samples; {kept} games were there")?)
}
