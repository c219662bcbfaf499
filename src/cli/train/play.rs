//! `bonduc train play`

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;

use super::Common;
use crate::{
    cli::{interruption, progress::Progress},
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

    let progress = Progress::new("self-play");
    let control = progress.follow(interruption::catch()?);
    let stride = GAMES_PER_LOOK * rayon::current_num_threads() as u64;
    let (mut first, mut played, mut written) = (0, 0, 0);
    let saved = saved_games(out, common.seed).with_context(|| out.display().to_string())?;
    while first < games {
        if let Some(&end) = saved.get(&first) {
            first = end;
            continue;
        }
        let (end, mut samples) = (games.min(first + GAMES_PER_FILE), Vec::new());
        for start in (first..end).step_by(stride as usize) {
            control.check().context("the same command goes on from here")?;
            control.report(start as f64 / games as f64);
            samples.extend(self_play.play(start..end.min(start + stride))?);
        }
        write_samples(
            &out.join(format!("seed-{}-{first:09}-{end:09}.data", common.seed)),
            &samples,
        )?;
        (first, played, written) = (end, played + end - first, written + samples.len());
    }
    drop(progress);
    let kept = games - played;
    Ok(writeln!(io::stdout(), "{played} games played, {written} samples; {kept} games were there")?)
}

/// The games of this seed that the folder holds, by the files' names: each range's start and end.
fn saved_games(folder: &Path, seed: u64) -> io::Result<BTreeMap<u64, u64>> {
    let range = |name: &str| {
        let games = name.strip_prefix(&format!("seed-{seed}-"))?.strip_suffix(".data")?;
        let (first, end) = games.split_once('-')?;
        Some((first.parse().ok()?, end.parse().ok()?)).filter(|(first, end)| first < end)
    };
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    let names = names.collect::<io::Result<Vec<_>>>()?;
    Ok(names.iter().filter_map(|name| range(name.to_str()?)).collect())
}
