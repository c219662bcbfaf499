//! A network laid out for the kernels, and the questions that it answers.

use std::{
    array,
    hint::select_unpredictable,
    sync::{Arc, LazyLock},
};

use super::{
    Advice, Forecast, HIDDEN, InverseTemperature, Parameters, Part, Policy,
    chance::{LogOdds, median_share, searched_advantage, with_margin},
    features::Plan,
    kernel::{Aligned, Expert, Hidden, Kernel, OUTPUTS, OutputRow, Pairs, first_layer},
    output_rows,
    outputs::{Evaluation, lead_with},
    shape::OUTPUT_SHIFT,
    share_row,
};
use crate::{
    format::{FileError, NamedBytes},
    game::{ALL_SEEDS, Board, HALF_SEEDS, Pit, Position, ROW_PITS},
};

/// A network that judges boards, to give to [`Engine::set_network`](crate::Engine::set_network).
///
/// ```
/// use bonduc::{Network, Position, Rules};
///
/// let evaluation = Network::built_in().evaluate(Position::start(Rules::Abapa));
/// assert!(evaluation.lead.abs() < 5.0);
/// ```
#[derive(Clone)]
pub struct Network {
    /// For each feature, for each block.
    first: Vec<Aligned<Pairs>>,
    plan: &'static Plan,
    experts: Vec<Expert>,
    outputs: Vec<OutputRow>,
    output_biases: Vec<i32>,
    kernel: Kernel,
}

impl Network {
    /// Reads the bytes of a network file, and checks all of them.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, FileError> {
        Self::decode(NamedBytes::new("network", bytes))
    }

    pub(crate) fn decode(file: NamedBytes) -> Result<Self, FileError> {
        Ok(Self::new(&Parameters::decode(file)?))
    }

    /// The network that is part of the library.
    pub fn built_in() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<Network>> =
            LazyLock::new(|| Arc::new(Network::new(&Parameters::built_in())));
        Arc::clone(&NETWORK)
    }

    /// Judges a position without searching.
    pub fn evaluate(&self, position: Position) -> Evaluation {
        let board = position.board();
        let (forecast, policy) = self.forecast_with_moves(board);
        Evaluation { lead: forecast.expected_lead(board), chances: forecast.wdl(board), policy }
    }

    /// A copy for each set of vector instructions that this processor has, with the set's name, from
    /// the slowest to the fastest. All give the same answers, and a network starts on the fastest.
    pub fn on_each_kernel(&self) -> impl Iterator<Item = (&'static str, Self)> {
        Kernel::available().map(|kernel| (kernel.name, Self { kernel, ..self.clone() }))
    }

    pub(crate) fn new(parameters: &Parameters) -> Self {
        let row = |weights: &[i32; 2 * HIDDEN]| Aligned(weights.map(|weight| weight as i16));
        let plan = parameters.shape.plan;
        Self {
            first: first_layer(parameters),
            plan,
            experts: (0..plan.experts()).map(|expert| Expert::new(parameters, expert)).collect(),
            outputs: parameters.part(Part::Output).as_chunks().0.iter().map(row).collect(),
            output_biases: parameters.part(Part::OutputBias).to_vec(),
            kernel: Kernel::fastest(),
        }
    }

    /// The search's score, and advice. The score is the [`searched_advantage`]. If it `counts_seeds`, the
    /// likely lead is added once the result is hardly in doubt. It is within 2047 of zero.
    #[inline]
    pub(crate) fn evaluate_result(&self, board: Board, counts_seeds: bool) -> (i32, Advice) {
        let (Aligned(hidden), seeds) = (&self.hidden(board), board.seeds());
        let targets = [HALF_SEEDS + 1, HALF_SEEDS].map(|it| it.saturating_sub(board.own().store()));
        let (logits, [win, at_least_draw]) = self.moves_and_shares(hidden, board, targets);
        let lead = || lead_with(board, median_share(seeds, |it| self.shares(hidden, seeds, it)));
        let odds = searched_advantage(win, at_least_draw);
        let advice = Advice::new(Policy::new(logits), win, at_least_draw);
        (with_margin(odds, counts_seeds.then_some(lead)), advice)
    }

    /// The mover's expected final lead in seeds, and the policy.
    pub(crate) fn evaluate_lead(&self, board: Board) -> (f32, Policy) {
        let Aligned(hidden) = &self.hidden(board);
        let forecast = self.forecast_from(hidden, board.seeds(), InverseTemperature::SEARCHED);
        (forecast.expected_lead(board), Policy::new(self.moves_and_shares(hidden, board, [0; 2]).0))
    }

    /// The log-odds, in 64ths, that the mover takes at least `target` of the board's seeds, and the policy.
    pub(crate) fn evaluate_share(&self, board: Board, target: u8) -> (i32, Policy) {
        let (logits, [odds, _]) = self.moves_and_shares(&self.hidden(board).0, board, [target; 2]);
        (odds.0, Policy::new(logits))
    }

    /// The forecast, and for each pit the chance that it is the best move.
    pub(crate) fn forecast_with_moves(&self, board: Board) -> (Forecast, [f32; ROW_PITS]) {
        let Aligned(hidden) = &self.hidden(board);
        let ((logits, _), mut chances) =
            (self.moves_and_shares(hidden, board, [0; 2]), [0.0; ROW_PITS]);
        let best = logits.into_iter().fold(logits[0], LogOdds::max);
        for pit in board.moves() {
            chances[pit.index()] = LogOdds(logits[pit.index()].0 - best.0).odds();
        }
        // The best move has odds of 1, so the sum is less only if there is no move.
        let sum = chances.iter().sum::<f32>().max(1.0);
        let forecast = self.forecast_from(hidden, board.seeds(), InverseTemperature::ONE);
        (forecast, chances.map(|odds| odds / sum))
    }

    /// The log-odds, in 64ths, that the mover takes at least each of `targets` of the board's seeds.
    #[inline]
    pub(crate) fn odds<const N: usize>(&self, board: Board, targets: [u8; N]) -> [i32; N] {
        const { assert!(N <= OUTPUTS) };
        let targets = array::from_fn(|at| targets[at % N]);
        let odds = self.shares(&self.hidden(board).0, board.seeds(), targets);
        array::from_fn(|at| odds[at].0)
    }

    pub(crate) fn forecast(&self, board: Board, sharpening: InverseTemperature) -> Forecast {
        self.forecast_from(&self.hidden(board).0, board.seeds(), sharpening)
    }

    fn forecast_from(
        &self,
        hidden: &Hidden,
        seeds: u8,
        sharpening: InverseTemperature,
    ) -> Forecast {
        let mut odds = [[LogOdds::HOPELESS; OUTPUTS]; ALL_SEEDS as usize / OUTPUTS];
        for (first, odds) in (1..=seeds).step_by(OUTPUTS).zip(&mut odds) {
            *odds = self.shares(hidden, seeds, array::from_fn(|at| first + at as u8));
        }
        let odds = odds.as_flattened();
        Forecast::new(seeds, |target| odds[usize::from(target) - 1].scaled(sharpening).chance())
    }

    #[inline(always)]
    pub(super) fn hidden(&self, board: Board) -> Aligned<Hidden> {
        let expert = &self.experts[self.plan.expert(board)];
        self.kernel.hidden(&self.first, expert, self.plan, board)
    }

    /// Each move's logit, and the odds of two targets: all that the search asks of most boards.
    #[inline(always)]
    fn moves_and_shares(
        &self,
        hidden: &Hidden,
        board: Board,
        targets: [u8; 2],
    ) -> ([LogOdds; ROW_PITS], [LogOdds; 2]) {
        let (seeds, legal) = (board.seeds(), board.moves());
        let first = output_rows(seeds.max(1)).start;
        let mut rows = array::from_fn(|pit| first + pit);
        rows[ROW_PITS..].copy_from_slice(&targets.map(|target| nearest_row(seeds, target)));
        let outputs = self.outputs(hidden, rows);
        let mut logits = [LogOdds(i16::MIN.into()); ROW_PITS];
        for (pit, logit) in Pit::ALL.into_iter().zip(&mut logits) {
            *logit = select_unpredictable(legal.contains(pit), outputs[pit.index()], *logit);
        }
        (logits, array::from_fn(|at| unless_known(outputs[ROW_PITS + at], seeds, targets[at])))
    }

    /// The odds that the mover takes at least each of `targets` of the `seeds`.
    #[inline(always)]
    fn shares(&self, hidden: &Hidden, seeds: u8, targets: [u8; OUTPUTS]) -> [LogOdds; OUTPUTS] {
        let outputs = self.outputs(hidden, array::from_fn(|at| nearest_row(seeds, targets[at])));
        array::from_fn(|at| unless_known(outputs[at], seeds, targets[at]))
    }

    #[inline(always)]
    fn outputs(&self, hidden: &Hidden, rows: [usize; OUTPUTS]) -> [LogOdds; OUTPUTS] {
        let (mut weights, mut odds) = ([&self.outputs[0]; OUTPUTS], [LogOdds(0); OUTPUTS]);
        for at in 0..OUTPUTS {
            weights[at] = &self.outputs[rows[at]];
        }
        let sums = self.kernel.outputs(hidden, &weights);
        for at in 0..OUTPUTS {
            odds[at] = LogOdds((sums[at] + self.output_biases[rows[at]]) >> OUTPUT_SHIFT);
        }
        odds
    }
}

/// A target that is sure or hopeless has no output. Reading its neighbour's spares a branch.
#[inline(always)]
fn nearest_row(seeds: u8, target: u8) -> usize {
    share_row(seeds.max(1), target.min(seeds).max(1))
}

#[inline(always)]
fn unless_known(odds: LogOdds, seeds: u8, target: u8) -> LogOdds {
    let odds = select_unpredictable(target > seeds, LogOdds::HOPELESS, odds);
    select_unpredictable(target == 0, LogOdds::SURE, odds)
}
