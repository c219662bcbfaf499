//! A network laid out for the kernels, and the questions that it answers.

use std::{
    hint::select_unpredictable,
    sync::{Arc, LazyLock},
};

use bytemuck::cast;
use wide::{i16x8, i32x4};

use super::{
    Features, Forecast, HIDDEN, InverseTemperature, Parameters, Part, Policy,
    chance::{LogOdds, advantage, median_share, with_margin},
    features::Plan,
    kernel::{Aligned, Expert, Hidden, Kernel, Pairs, first_layer},
    output_rows,
    outputs::{Evaluation, lead_with},
    shape::OUTPUT_SHIFT,
    share_row,
};
use crate::{
    format::{FileError, NamedBytes},
    game::{Board, HALF_SEEDS, Pit, Position, ROW_PITS},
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
    outputs: Vec<Aligned<[i16; 2 * HIDDEN]>>,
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

    /// The search's score and the policy. The score is the [`advantage`], with the likely lead added
    /// once the result is hardly in doubt. It is within 2047 of zero.
    #[inline]
    pub(crate) fn evaluate_result(&self, board: Board) -> (i32, Policy) {
        let (hidden, seeds) = (&self.hidden(board), board.seeds());
        let reaching =
            |total: u8| self.share(hidden, seeds, total.saturating_sub(board.own().store()));
        let odds = advantage(reaching(HALF_SEEDS + 1), reaching(HALF_SEEDS));
        let lead = || lead_with(board, median_share(seeds, |t| self.share(hidden, seeds, t)));
        (with_margin(odds, lead), self.policy(hidden, board))
    }

    /// The mover's expected final lead in seeds, and the policy.
    pub(crate) fn evaluate_lead(&self, board: Board) -> (f32, Policy) {
        let hidden = &self.hidden(board);
        let forecast = self.forecast_from(hidden, board.seeds(), InverseTemperature::SEARCHED);
        (forecast.expected_lead(board), self.policy(hidden, board))
    }

    /// The log-odds, in 64ths, that the mover takes at least `target` of the board's seeds, and the policy.
    pub(crate) fn evaluate_share(&self, board: Board, target: u8) -> (i32, Policy) {
        let hidden = &self.hidden(board);
        (self.share(hidden, board.seeds(), target).0, self.policy(hidden, board))
    }

    /// The forecast, and for each pit the chance that it is the best move.
    pub(crate) fn forecast_with_moves(&self, board: Board) -> (Forecast, [f32; ROW_PITS]) {
        let hidden = &self.hidden(board);
        let (logits, mut chances) = (self.logits(hidden, board), [0.0; ROW_PITS]);
        let best = logits.into_iter().fold(logits[0], LogOdds::max);
        for pit in board.moves() {
            chances[pit.index()] = LogOdds(logits[pit.index()].0 - best.0).odds();
        }
        // The best move has odds of 1, so the sum is less only if there is no move.
        let sum = chances.iter().sum::<f32>().max(1.0);
        let forecast = self.forecast_from(hidden, board.seeds(), InverseTemperature::ONE);
        (forecast, chances.map(|odds| odds / sum))
    }

    #[inline]
    fn policy(&self, hidden: &Hidden, board: Board) -> Policy {
        Policy::new(self.logits(hidden, board))
    }

    #[inline]
    fn logits(&self, hidden: &Hidden, board: Board) -> [LogOdds; ROW_PITS] {
        // Working out all six is faster than a mispredicted loop over the legal ones.
        let (first_row, legal) = (output_rows(board.seeds().max(1)).start, board.moves());
        let mut logits = [LogOdds(i16::MIN.into()); ROW_PITS];
        for (pit, logit) in Pit::ALL.into_iter().zip(&mut logits) {
            *logit = select_unpredictable(
                legal.contains(pit),
                self.output(hidden, first_row + pit.index()),
                *logit,
            );
        }
        logits
    }

    /// The log-odds, in 64ths, that the mover takes at least each of `targets` of the board's seeds.
    #[inline]
    pub(crate) fn odds<const N: usize>(&self, board: Board, targets: [u8; N]) -> [i32; N] {
        let (hidden, seeds) = (&self.hidden(board), board.seeds());
        targets.map(|target| self.share(hidden, seeds, target).0)
    }

    pub(crate) fn forecast(&self, board: Board, sharpening: InverseTemperature) -> Forecast {
        self.forecast_from(&self.hidden(board), board.seeds(), sharpening)
    }

    fn forecast_from(
        &self,
        hidden: &Hidden,
        seeds: u8,
        sharpening: InverseTemperature,
    ) -> Forecast {
        Forecast::new(seeds, |t| self.share(hidden, seeds, t).scaled(sharpening).chance())
    }

    #[inline]
    pub(super) fn hidden(&self, board: Board) -> Hidden {
        let expert = &self.experts[self.plan.expert(board)];
        self.kernel.run(&self.first, expert, &Features::of(board, self.plan))
    }

    /// The odds that the mover takes at least `target` of the `seeds`.
    #[inline(always)]
    fn share(&self, hidden: &Hidden, seeds: u8, target: u8) -> LogOdds {
        if target == 0 {
            return LogOdds::SURE;
        }
        if target > seeds {
            return LogOdds::HOPELESS;
        }
        self.output(hidden, share_row(seeds, target))
    }

    #[inline(always)]
    fn output(&self, hidden: &Hidden, row: usize) -> LogOdds {
        let [weights, units]: [[i16x8; HIDDEN / 4]; 2] = [cast(self.outputs[row].0), cast(*hidden)];
        let products = weights.into_iter().zip(units).map(|(weights, units)| weights.dot(units));
        let sum = products.fold(i32x4::ZERO, |sum, products| sum + products).reduce_add();
        LogOdds((sum + self.output_biases[row]) >> OUTPUT_SHIFT)
    }
}
