//! Tunes the search's constants by SPSA, with `bonduc match`. docs/tuning.md has the method.

#[path = "support/client.rs"]
mod client;

use std::{
    collections::HashSet,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, ensure};
use atomic_write_file::AtomicWriteFile;
use clap::Parser;
use client::Client;
use indicatif::ProgressIterator;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

const STATE_VERSION: u32 = 1;

#[derive(Parser)]
struct Arguments {
    /// The folder to work in; the same command resumes
    #[arg(long)]
    out: PathBuf,
    /// Games to play side by side
    #[arg(long, default_value_t = 1)]
    concurrency: u32,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args, Clone, PartialEq, Serialize, Deserialize)]
struct Settings {
    /// Each constant to tune, and how far to shift it: enough to cost a few Elo
    #[arg(required = true, value_name = "NAME=STEP")]
    steps: Vec<String>,
    /// A build of bonduc with the feature `tune`
    #[arg(long)]
    engine: String,
    /// As for `bonduc match`
    #[arg(long, default_value = "nodes=1000")]
    limit: String,
    #[arg(long, default_value_t = 500)]
    rounds: u32,
    /// Games in a round
    #[arg(long, default_value_t = 32)]
    games: u32,
    /// The share of its step that one more win moves a constant by. It falls evenly to nothing
    #[arg(long, default_value_t = 0.02)]
    rate: f64,
    #[arg(long, default_value_t = 0)]
    seed: u32,
}

#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    settings: Settings,
    rounds_done: u32,
    constants: Vec<Constant>,
}

#[derive(Serialize, Deserialize)]
struct Constant {
    name: String,
    value: f64,
    step: f64,
    least: f64,
    most: f64,
}

fn main() -> anyhow::Result<()> {
    let Arguments { out, concurrency, settings } = Arguments::parse();
    ensure!(settings.rate > 0.0 && settings.rate <= 1.0, "--rate must be above 0, up to 1");
    let saved = out.join("state.json");
    let mut state = if saved.exists() { State::load(&saved)? } else { State::new(&settings)? };
    ensure!(state.settings == settings, "{} began with other settings", saved.display());
    fs::create_dir_all(&out)?;
    for round in (state.rounds_done..settings.rounds).progress() {
        let games = out.join(format!("round-{round}"));
        state.play_round(&games, concurrency)?;
        state.save(&saved)?;
        fs::remove_dir_all(games)?;
    }
    state.constants.iter().for_each(|it| println!("{} = {:.1}", it.name, it.value));
    Ok(())
}

impl State {
    fn new(settings: &Settings) -> anyhow::Result<Self> {
        let options = Client::start(&shell_words::quote(&settings.engine)).answers("uci", "uciok");
        let constant = |text: &String| Constant::new(text, &options).context(text.clone());
        let constants: Vec<_> = settings.steps.iter().map(constant).collect::<Result<_, _>>()?;
        let names: HashSet<_> = constants.iter().map(|it| &it.name).collect();
        ensure!(names.len() == constants.len(), "a constant is named twice");
        Ok(Self { version: STATE_VERSION, settings: settings.clone(), rounds_done: 0, constants })
    }

    fn load(path: &Path) -> anyhow::Result<Self> {
        let state: Self =
            serde_json::from_slice(&fs::read(path)?).with_context(|| path.display().to_string())?;
        ensure!(state.version == STATE_VERSION, "{} is of another version", path.display());
        Ok(state)
    }

    fn save(&self, path: &Path) -> anyhow::Result<()> {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(&serde_json::to_vec_pretty(self)?)?;
        Ok(file.commit()?)
    }

    /// Shifts every constant at random, plays that against the opposite shift, and moves them all
    /// towards the winner.
    fn play_round(&mut self, folder: &Path, concurrency: u32) -> anyhow::Result<()> {
        let Settings { ref engine, ref limit, rounds, games, rate, seed, .. } = self.settings;
        let seed = u64::from(seed) << 32 | u64::from(self.rounds_done);
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let shift = |it: &Constant| if random.random() { it.step } else { -it.step };
        let shifts: Vec<f64> = self.constants.iter().map(shift).collect();

        let mut runner = Command::new(engine);
        runner.args(["match", "--json", "--out"]).arg(folder);
        runner.args([format!("--games={games}"), format!("--seed={seed}")]);
        runner.arg(format!("--concurrency={concurrency}"));
        runner.args(["OwnBook=false", "TablePath=none"].map(|it| format!("--option={it}")));
        for sign in [1.0, -1.0] {
            runner.args(["--engine", &shell_words::quote(engine), "--limit", limit]);
            for (constant, shift) in self.constants.iter().zip(&shifts) {
                // Rounding at random keeps the mean of a constant with few values.
                let value = (constant.shifted(sign * shift) + random.random::<f64>()).floor();
                runner.arg(format!("--option={}={value}", constant.name));
            }
        }
        let pull = rate * (1.0 - f64::from(self.rounds_done) / f64::from(rounds));
        let lead = wins_ahead(&mut runner)?;
        for (constant, shift) in self.constants.iter_mut().zip(shifts) {
            constant.value = constant.shifted(pull * lead * shift);
        }
        self.rounds_done += 1;
        Ok(())
    }
}

impl Constant {
    /// `options` are the lines of the engine's greeting.
    fn new(text: &str, options: &[String]) -> anyhow::Result<Self> {
        let (name, step) = text.split_once('=').context("expected NAME=STEP")?;
        let step = step.parse().ok().filter(|step: &f64| step.is_normal() && *step > 0.0);
        let step = step.context("expected a step above 0")?;
        let declaration = format!("option name {name} type spin ");
        let bounds = options.iter().find_map(|line| line.strip_prefix(&declaration));
        let numbers = bounds.unwrap_or_default().split(' ').filter_map(|word| word.parse().ok());
        let [value, least, most] = numbers.collect::<Vec<_>>()[..] else {
            anyhow::bail!("the engine has no such option: was it built with --features tune?");
        };
        Ok(Self { name: name.to_owned(), value, step, least, most })
    }

    fn shifted(&self, shift: f64) -> f64 {
        (self.value + shift).clamp(self.least, self.most)
    }
}

/// Runs a match, and gives the first engine's wins less its losses.
fn wins_ahead(runner: &mut Command) -> anyhow::Result<f64> {
    let output = runner.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim_end());
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let count = |name| report["engines"][0][name].as_f64().context("the report has no score");
    Ok(count("wins")? - count("losses")?)
}
