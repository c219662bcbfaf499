//! Trains the prover's estimate of a proof's size, by value iteration along random lines of proofs.

use std::{array, collections::VecDeque, f32::consts::LN_2};

use arrayvec::ArrayVec;
use rand::{
    Rng, SeedableRng,
    seq::{IndexedRandom, IteratorRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

use crate::{
    control::{Control, Stopped},
    endgame::Tables,
    eval::Network,
    game::{Board, Lead, Position, ROW_PITS, Rules, Side},
    proof::{FIRST_UNITS, Features, Goal, INPUTS, ROWS, SECOND_UNITS, SizeNetwork, WEIGHT_SCALE},
};

/// Samples between two updates of the estimate that labels them.
const BATCH: usize = 1 << 14;
/// Each sample is learnt from so many more times, while it is among the recent ones.
const REPLAYS: usize = 3;
const RECENT_SAMPLES: usize = 1 << 19;
const RATE: f32 = 0.002;
/// The estimate aims at the mean of this power of the size, so that the heavy tail counts for more
/// than in a mean of logarithms.
const TAIL_WEIGHT: f32 = 0.3;
/// The share of the boards above the tables that lines start from.
const GUESSED_SHARE: f64 = 0.3;
/// How often the claimant tries a move other than the cheapest.
const TRIAL_SHARE: f64 = 0.1;
/// The inputs' weights are multiples of this, which halves the file once it is compressed.
const INPUT_GRAIN: f32 = 16.0;
const LEAST_TABLE_SEEDS: u8 = 8;
/// Lines start from boards with at least so many seeds.
const LEAST_START_SEEDS: u8 = LEAST_TABLE_SEEDS + 5;
const MAX_PLIES: usize = 200;

/// A goal's features, and the binary logarithm of its proof's size.
type Sample = (Features, f32);

/// Trains on so many samples. `tables` say which goals hold, and above them `network` does.
pub(crate) fn train_sizes(
    tables: &Tables,
    network: &Network,
    samples: u64,
    seed: u64,
    control: &Control,
) -> Result<SizeNetwork, Stopped> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut model = Model::new(&mut random);
    let mut recent = VecDeque::new();
    let batches = samples.div_ceil(BATCH as u64);
    for batch in 0..batches {
        control.check()?;
        let done = batch as f32 / batches as f32;
        control.report(done.into());
        let mut walker = Walker { tables, network, sizes: model.rounded(), random: &mut random };
        let mut examples = walker.batch();
        recent.extend(examples.iter().copied());
        recent.drain(..recent.len().saturating_sub(RECENT_SAMPLES));
        examples.extend((0..REPLAYS * BATCH).map(|_| recent[random.random_range(0..recent.len())]));
        examples.shuffle(&mut random);
        examples
            .iter()
            .for_each(|(features, size)| model.learn(features, *size, RATE * (1.02 - done)));
    }
    Ok(model.rounded())
}

/// A move that keeps a goal true and open.
#[derive(Clone, Copy)]
struct Branch {
    goal: Goal,
    features: Features,
    size: f32,
}

struct Walker<'a> {
    tables: &'a Tables,
    network: &'a Network,
    sizes: SizeNetwork,
    random: &'a mut ChaCha8Rng,
}

impl Walker<'_> {
    fn batch(&mut self) -> Vec<Sample> {
        let mut samples = Vec::new();
        while samples.len() < BATCH {
            let mut boards = self.game();
            boards.retain(|board| board.seeds() >= LEAST_START_SEEDS);
            for _ in 0..boards.len() / 6 {
                let board = *boards.choose(self.random).expect("there are some");
                if self.tables.probe(board).is_none() && !self.random.random_bool(GUESSED_SHARE) {
                    continue;
                }
                let above = if self.random.random_bool(0.95) { 1..=10 } else { 1..=36 };
                let table_seeds = board.seeds().saturating_sub(self.random.random_range(above));
                let goal = self.narrow_goal(board);
                self.walk(goal, table_seeds.max(LEAST_TABLE_SEEDS), &mut samples);
            }
        }
        samples
    }

    /// The boards of a game that looks one move ahead, and sometimes plays at random.
    fn game(&mut self) -> Vec<Board> {
        let mut boards = vec![Position::start(Rules::Abapa).board()];
        while let Some(&board) = boards.last()
            && boards.len() < MAX_PLIES
            && board.seeds() >= LEAST_START_SEEDS
        {
            let next = board.moves().map(|pit| board.play(pit));
            boards.extend(match self.random.random_bool(0.1) {
                true => next.choose(self.random),
                false => {
                    next.min_by_key(|&next| (100.0 * self.network.evaluate_lead(next).0) as i32)
                }
            });
            if board.moves().is_empty() {
                boards.pop();
                break;
            }
        }
        boards
    }

    /// A goal that holds, mostly with nothing to spare.
    fn narrow_goal(&mut self, board: Board) -> Goal {
        let estimate = || Lead(self.network.evaluate_lead(board).0.round() as i8);
        let exact = self.tables.probe(board).map(|lead| lead + Lead::in_stores(board));
        let claimant = if self.random.random() { Side::South } else { Side::North };
        let lead = exact.unwrap_or_else(estimate);
        let lead = if claimant == board.mover() { lead } else { -lead };
        let spare = [0, 0, 0, 0, 2, 2, 4, 8].choose(self.random).expect("there are some");
        Goal::new(board, claimant, lead - Lead(*spare))
    }

    /// Follows one line of a proof, and labels each goal on it from its children.
    fn walk(&mut self, goal: Goal, table_seeds: u8, samples: &mut Vec<Sample>) {
        let mut next = self.branch(goal, table_seeds).ok();
        // Each goal, the size of the child that was followed if it counts, and that of the rest.
        let mut line = Vec::new();
        while let Some(Branch { goal, features, .. }) = next.filter(|_| line.len() < MAX_PLIES) {
            let (mut open, mut is_any_proven) = (ArrayVec::<_, ROW_PITS>::new(), false);
            for pit in goal.board.moves() {
                match self.branch(goal.after(pit), table_seeds) {
                    Ok(branch) => open.push(branch),
                    Err(holds) => is_any_proven |= holds,
                }
            }
            if !goal.is_claimants_turn() {
                let sum: f32 = open.iter().map(|branch| branch.size).sum();
                let weights = |branch: &Branch| branch.size + 0.1 * sum;
                next = open.choose_weighted(self.random, weights).ok().copied();
                let followed = next.map_or(0.0, |next| next.size);
                line.push((features, followed, (sum - followed).max(0.0)));
            } else if is_any_proven {
                next = None;
                line.push((features, 0.0, 0.0));
            } else {
                let cost = |branch: &&Branch| (branch.size * branch.features.risk()).to_bits();
                let Some(&best) = open.iter().min_by_key(cost) else { break };
                let is_trial = self.random.random_bool(TRIAL_SHARE);
                next = Some(*open.choose(self.random).filter(|_| is_trial).unwrap_or(&best));
                line.push(if is_trial {
                    (features, 0.0, best.size)
                } else {
                    (features, best.size, 0.0)
                });
            }
        }
        let mut later: Option<f32> = None;
        for (features, followed, rest) in line.into_iter().rev() {
            let blend = |later: f32| (followed * later).sqrt();
            let size = 1.0 + rest + later.filter(|_| followed > 0.0).map_or(followed, blend);
            samples.push((features, size.log2()));
            later = Some(size);
        }
    }

    /// A goal that is false, or that tables to `table_seeds` settle, is no branch. The error then
    /// says whether it holds.
    fn branch(&self, goal: Goal, table_seeds: u8) -> Result<Branch, bool> {
        if let Some(holds) = goal.by_stores().or_else(|| goal.by_ending(|| false)) {
            return Err(holds);
        }
        let exact = self.tables.probe(goal.board).map(|lead| goal.is_met_by(lead));
        if exact == Some(false) {
            return Err(false);
        }
        let features = Features::of(goal, self.network, table_seeds);
        let holds = exact.unwrap_or(features.is_likely());
        if !holds || goal.board.seeds() <= table_seeds {
            return Err(holds);
        }
        Ok(Branch { goal, features, size: self.sizes.log2_size(&features).exp2() })
    }
}

/// The rows of [`SizeNetwork`], as floats.
struct Model(Vec<[f32; FIRST_UNITS]>);

impl Model {
    fn new(random: &mut impl Rng) -> Self {
        let row = |row: usize| {
            let spread = match row % ROWS {
                ..INPUTS => 0.1,
                _ => 0.3,
            };
            array::from_fn(|_| random.random_range(-spread..spread))
        };
        Self((0..2 * ROWS).map(row).collect())
    }

    fn rounded(&self) -> SizeNetwork {
        let round = |(row, weights): (usize, &[f32; FIRST_UNITS])| {
            let grain = if row % ROWS < INPUTS { INPUT_GRAIN } else { 1.0 };
            weights.map(|weight| ((weight * WEIGHT_SCALE as f32 / grain).round() * grain) as i16)
        };
        SizeNetwork::new(self.0.iter().enumerate().flat_map(round))
    }

    /// One step of gradient descent.
    fn learn(&mut self, features: &Features, label: f32, rate: f32) {
        let (inputs, rest) = self.0[features.turn() * ROWS..][..ROWS].split_at_mut(INPUTS);
        let (last, units) = rest.split_last_mut().expect("there is a last row");
        let (biases, outputs) = last.split_at_mut(SECOND_UNITS);
        let mut first = [0.0; FIRST_UNITS];
        features.inputs().for_each(|input| add(&mut first, &inputs[input], 1.0));
        let first = first.map(|sum| sum.max(0.0));
        let second: [f32; SECOND_UNITS] =
            array::from_fn(|unit| (dot(&units[unit], &first) + biases[unit]).max(0.0));
        let output: f32 = second.iter().zip(&*outputs).map(|(unit, weight)| unit * weight).sum();

        let error = (((label - output) * TAIL_WEIGHT).exp2() - 1.0) / (TAIL_WEIGHT * LN_2);
        let step = rate * error.clamp(-4.0, 8.0) / (1.0 + output.abs() / 16.0);
        let mut first_steps = [0.0; FIRST_UNITS];
        for unit in (0..SECOND_UNITS).filter(|&unit| second[unit] > 0.0) {
            let unit_step = step * outputs[unit];
            add(&mut first_steps, &units[unit], unit_step);
            add(&mut units[unit], &first, 0.25 * unit_step);
            biases[unit] += unit_step;
            outputs[unit] += 0.1 * step * second[unit];
        }
        let first_steps = array::from_fn(|i| if first[i] > 0.0 { first_steps[i] } else { 0.0 });
        features.inputs().for_each(|input| add(&mut inputs[input], &first_steps, 1.0));
    }
}

fn add(sum: &mut [f32; FIRST_UNITS], row: &[f32; FIRST_UNITS], factor: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, weight)| *sum += factor * weight);
}

/// Sums in eight lanes, which the compiler may turn into vectors.
fn dot(a: &[f32; FIRST_UNITS], b: &[f32; FIRST_UNITS]) -> f32 {
    let lane = |lane: usize| (0..FIRST_UNITS / 8).map(|i| a[8 * i + lane] * b[8 * i + lane]).sum();
    array::from_fn::<f32, 8, _>(lane).iter().sum()
}
