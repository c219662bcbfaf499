//! The loss: how far what a network says of one board is from the label.
//!
//! It is the sum of the cross-entropies of the board's shares, plus the weighted cross-entropy
//! of its moves.

use super::{
    example::Example,
    matrix::{LANE, Lane},
    model::OUTPUT_LANES,
};
use crate::{
    eval::Forecast,
    game::{Board, Pit, ROW_PITS},
};

/// An output that is nearer its label than this has nothing to teach. Most are.
const NEGLIGIBLE_ERROR: f32 = 2e-4;
/// The weight of the moves' loss beside that of the shares.
pub(super) const MOVES_WEIGHT: f32 = 1.2;

/// For each pit the chance that its move is best, then the chance of each share, then padding.
#[derive(Clone, Copy)]
pub(super) struct Outputs([f32; OUTPUT_LANES * LANE]);

impl Outputs {
    /// A softmax over the legal moves, and a sigmoid for each share.
    #[inline(always)]
    pub fn new(log_odds: [Lane; OUTPUT_LANES], board: Board) -> Self {
        let mut odds: [f32; OUTPUT_LANES * LANE] = bytemuck::cast(log_odds);
        for odds in &mut odds {
            *odds = exp(*odds);
        }
        let mut chances = odds;
        for chance in &mut chances {
            *chance /= 1.0 + *chance;
        }
        let total: f32 = board.moves().map(|pit| odds[pit.index()]).sum();
        chances[..ROW_PITS].fill(0.0);
        board.moves().for_each(|pit| chances[pit.index()] = odds[pit.index()] / total);
        Self(chances)
    }

    pub fn of_move(&self, pit: Pit) -> f32 {
        self.0[pit.index()]
    }

    pub fn share(&self, seeds: u8) -> Forecast {
        Forecast::new(seeds, |target| self.0[ROW_PITS + usize::from(target) - 1])
    }

    /// The loss on the moves.
    pub fn moves_loss(&self, Example { best, .. }: &Example) -> f64 {
        let surprise = |pit: Pit| -f64::from(self.of_move(pit)).max(1e-6).ln();
        best.map(surprise).sum::<f64>() / best.len().max(1) as f64
    }

    /// The slope of the loss in each output's log-odds.
    #[inline(always)]
    pub fn errors(&self, Example { share, best, .. }: &Example) -> [Lane; OUTPUT_LANES] {
        let (mut labels, share) = (self.0, share.chances());
        labels[ROW_PITS..][..share.len()].copy_from_slice(share);
        if !best.is_empty() {
            labels[..ROW_PITS].fill(0.0);
            best.for_each(|pit| labels[pit.index()] = 1.0 / best.len() as f32);
        }
        let mut errors = self.0;
        for (index, (error, label)) in errors.iter_mut().zip(labels).enumerate() {
            let miss = (*error - label) * if index < ROW_PITS { MOVES_WEIGHT } else { 1.0 };
            *error = if miss.abs() > NEGLIGIBLE_ERROR { miss } else { 0.0 };
        }
        bytemuck::cast(errors)
    }
}

/// `f32::exp` has branches, which keep a loop from becoming vectors.
#[inline(always)]
fn exp(x: f32) -> f32 {
    const HALVINGS: i32 = 6;
    const MAX_LOG_ODDS: f32 = 30.0;
    let x = x.clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS) / (1 << HALVINGS) as f32;
    let root = 1.0 + x * (1.0 + x * (1.0 / 2.0 + x * (1.0 / 6.0 + x * (1.0 / 24.0))));
    (0..HALVINGS).fold(root, |power, _| power * power)
}

/// The loss of one forecast.
pub(super) fn cross_entropy(forecast: &Forecast, label: &Forecast) -> f64 {
    let surprise = |(&chance, &truth): (&f32, &f32)| {
        let (chance, truth) = (f64::from(chance).clamp(1e-6, 1.0 - 1e-6), f64::from(truth));
        -truth * chance.ln() - (1.0 - truth) * (1.0 - chance).ln()
    };
    forecast.chances().iter().zip(label.chances()).map(surprise).sum()
}
