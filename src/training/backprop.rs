//! The network's arithmetic in floating point, forwards and back.
//!
//! The loss is the cross-entropy of each of a board's shares, summed, plus some of that of its moves.

use std::{array, ops::Range};

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, linalg::general_mat_mul, s};
use wide::f32x8;

use super::{example::Example, first_layer::FirstLayer, model::Model};
use crate::{
    eval::{Forecast, HIDDEN, MAX_ACTIVATION, Part, output_rows, stage_of},
    game::{Board, Pit, ROW_PITS},
};

/// An output that is nearer its label than this has nothing to teach. Most are.
const NEGLIGIBLE_ERROR: f32 = 2e-4;
/// The weight of the moves' loss beside that of the shares.
const MOVES_WEIGHT: f32 = 0.4;
/// Boards in one pass: enough for matrix products to pay, and few enough for the cache.
const MAX_PASS: usize = 128;

/// Adds each example's gradient to `gradient`.
pub(super) fn add_gradients(model: &Model, examples: &[Example], gradient: &mut Model) {
    let mut sorted: Vec<_> =
        examples.iter().map(|example| (example.board.seeds(), example)).collect();
    sorted.sort_by_key(|&(seeds, _)| seeds);
    for alike in sorted.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| alike.chunks(MAX_PASS)) {
        let (boards, examples): (Vec<_>, Vec<_>) =
            alike.iter().map(|&(_, example)| (example.board, example)).unzip();
        Pass::forward(model, &boards).backward(model, &examples, gradient);
    }
}

/// What a network says of a board.
pub(super) struct Prediction {
    pub share: Forecast,
    /// By pit, the chance that the move is best.
    pub moves: [f32; ROW_PITS],
}

impl Prediction {
    pub fn of(model: &Model, board: Board) -> Self {
        let chances = Pass::forward(model, &[board]).chances;
        let share = |target| chances[(0, ROW_PITS + usize::from(target) - 1)];
        Self {
            share: Forecast::new(board.seeds(), share),
            moves: array::from_fn(|i| chances[(0, i)]),
        }
    }

    /// The loss on the moves.
    pub fn moves_entropy(&self, Example { best, .. }: &Example) -> f64 {
        let surprise = |pit: Pit| -f64::from(self.moves[pit.index()]).max(1e-6).ln();
        best.map(surprise).sum::<f64>() / best.len().max(1) as f64
    }
}

/// A layer whose every unit sees every input.
struct Dense {
    weights: Part,
    biases: Part,
    /// Numbered through all the stages.
    units: Range<usize>,
}

impl Dense {
    /// The second, third and output layers for boards with so many seeds.
    fn all(seeds: u8) -> [Self; 3] {
        let hidden = stage_of(seeds) * HIDDEN..(stage_of(seeds) + 1) * HIDDEN;
        let outputs = output_rows(seeds);
        [
            Self { weights: Part::Second, biases: Part::SecondBias, units: hidden.clone() },
            Self { weights: Part::Third, biases: Part::ThirdBias, units: hidden },
            Self { weights: Part::Output, biases: Part::OutputBias, units: outputs },
        ]
    }

    fn apply(
        &self,
        model: &Model,
        inputs: ArrayView2<f32>,
        activation: impl Fn(f32) -> f32,
    ) -> Array2<f32> {
        let mut sums = inputs.dot(&model.rows(self.weights, &self.units, inputs.ncols()).t());
        let biases = &model.part(self.biases)[self.units.clone()];
        for mut row in sums.rows_mut() {
            row.zip_mut_with(&ndarray::aview1(biases), |sum, bias| *sum = activation(*sum + bias));
        }
        sums
    }

    /// Passes the `errors` of the sums on to the parameters, and returns those of the inputs.
    fn backward(
        &self,
        model: &Model,
        inputs: ArrayView2<f32>,
        errors: ArrayView2<f32>,
        gradient: &mut Model,
    ) -> Array2<f32> {
        let mut slopes = gradient.rows_mut(self.weights, &self.units, inputs.ncols());
        general_mat_mul(1.0, &errors.t(), &inputs, 1.0, &mut slopes);
        let biases = &mut gradient.part_mut(self.biases)[self.units.clone()];
        biases.iter_mut().zip(errors.sum_axis(Axis(0))).for_each(|(bias, error)| *bias += error);
        errors.dot(&model.rows(self.weights, &self.units, inputs.ncols()))
    }
}

/// What each layer computed for boards with the same number of seeds, a row for each board.
struct Pass {
    layers: [Dense; 3],
    first: FirstLayer,
    products: Array2<f32>,
    /// The second layer's units, then the third's.
    hidden: Array2<f32>,
    chances: Array2<f32>,
}

impl Pass {
    fn forward(model: &Model, boards: &[Board]) -> Self {
        let layers = Dense::all(boards[0].seeds());
        let [second, third, output] = &layers;
        let clamp = |sum: f32| sum.clamp(0.0, MAX_ACTIVATION);

        let (first, products) = FirstLayer::new(model, boards);
        let mut hidden = Array2::zeros((boards.len(), 2 * HIDDEN));
        let (mut seconds, mut thirds) = hidden.view_mut().split_at(Axis(1), HIDDEN);
        seconds.assign(&second.apply(model, products.view(), clamp));
        thirds.assign(&third.apply(model, seconds.view(), clamp));
        let mut chances = output.apply(model, hidden.view(), |sum| sum);
        turn_into_chances(&mut chances, boards);
        Self { layers, first, products, hidden, chances }
    }

    fn backward(self, model: &Model, examples: &[&Example], gradient: &mut Model) {
        let Self { layers: [second, third, output], first, products, hidden, chances } = self;
        let mut errors = chances;
        for (row, Example { share, best, .. }) in rows_of(&mut errors).zip(examples) {
            let (moves, shares) = row.split_at_mut(ROW_PITS);
            best.for_each(|pit| moves[pit.index()] -= 1.0 / best.len() as f32);
            let weight = if best.is_empty() { 0.0 } else { MOVES_WEIGHT };
            moves.iter_mut().for_each(|error| *error *= weight);
            (1..).zip(shares).for_each(|(target, chance)| *chance -= share.at_least(target));
        }
        errors.mapv_inplace(|error| if error.abs() > NEGLIGIBLE_ERROR { error } else { 0.0 });
        let mut errors = output.backward(model, hidden.view(), errors.view(), gradient);

        let (mut second_errors, mut third_errors) = errors.view_mut().split_at(Axis(1), HIDDEN);
        let (seconds, thirds) = (hidden.slice(s![.., ..HIDDEN]), hidden.slice(s![.., HIDDEN..]));
        zero_clamped(&mut third_errors, thirds);
        second_errors += &third.backward(model, seconds, third_errors.view(), gradient);
        zero_clamped(&mut second_errors, seconds);
        let errors = second.backward(model, products.view(), second_errors.view(), gradient);
        first.backward(errors.view(), gradient);
    }
}

fn rows_of(matrix: &mut Array2<f32>) -> impl Iterator<Item = &mut [f32]> {
    let len = matrix.ncols();
    matrix.as_slice_mut().expect("matrices lie row by row").chunks_exact_mut(len)
}

/// Takes the outputs from log-odds. A board's moves share one whole, and illegal ones get none.
fn turn_into_chances(outputs: &mut Array2<f32>, boards: &[Board]) {
    const MAX_LOG_ODDS: f32 = 40.0;
    let all = outputs.as_slice_mut().expect("matrices lie row by row");
    for chunk in all.chunks_mut(8) {
        let log_odds = f32x8::from(&*chunk).fast_min(MAX_LOG_ODDS.into());
        let odds = log_odds.fast_max((-MAX_LOG_ODDS).into()).exp().to_array();
        chunk.iter_mut().zip(odds).for_each(|(output, odds)| *output = odds);
    }
    for (row, board) in rows_of(outputs).zip(boards) {
        let (moves, shares) = row.split_at_mut(ROW_PITS);
        let total: f32 = board.moves().map(|pit| moves[pit.index()]).sum();
        let mut legal = [0.0; ROW_PITS];
        board.moves().for_each(|pit| legal[pit.index()] = moves[pit.index()] / total);
        moves.copy_from_slice(&legal);
        shares.iter_mut().for_each(|odds| *odds /= 1.0 + *odds);
    }
}

/// A unit at either of its limits passes no error back.
fn zero_clamped(errors: &mut ArrayViewMut2<f32>, units: ArrayView2<f32>) {
    errors.zip_mut_with(&units, |error, &unit| {
        *error *= f32::from(u8::from((unit > 0.0) & (unit < MAX_ACTIVATION)));
    });
}

/// The loss of one forecast.
pub(super) fn cross_entropy(forecast: &Forecast, label: &Forecast, seeds: u8) -> f64 {
    let surprise = |target: u8| {
        let chance = f64::from(forecast.at_least(target)).clamp(1e-6, 1.0 - 1e-6);
        let truth = f64::from(label.at_least(target));
        -truth * chance.ln() - (1.0 - truth) * (1.0 - chance).ln()
    };
    (1..=seeds).map(surprise).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        eval::{InverseTemperature, Network, Parameters, Penalty, Shape},
        game::Position,
    };

    fn boards() -> [Board; 2] {
        ["3-1-7-2-0-1-0-4-1-2-2-3-10-12-N", "1-2-0-1-1-3-0-2-1-3-1-1-15-17-S"]
            .map(|text| text.parse::<Position>().unwrap().board())
    }

    #[test]
    fn gradients_match_finite_differences() {
        let mut model = Model::untrained(Shape::new(256).unwrap(), 1);
        // Chances near certainty have too few digits for a difference.
        model.part_mut(Part::OutputBias).fill(0.0);
        let examples = boards().map(|board| Example {
            board,
            share: Forecast::new(board.seeds(), |t| 0.8f32.powi(t.into())),
            best: board.moves().take(2).collect(),
        });
        let mut gradient = Model::zeros(model.shape);
        add_gradients(&model, &examples, &mut gradient);

        let loss_with = |index: usize, change: f32| {
            let mut model = model.clone();
            model.values[index] += change;
            let loss = |example: &Example| {
                let answer = Prediction::of(&model, example.board);
                cross_entropy(&answer.share, &example.share, example.board.seeds())
                    + f64::from(MOVES_WEIGHT) * answer.moves_entropy(example)
            };
            examples.iter().map(loss).sum::<f64>()
        };
        for part in Part::ALL {
            const STEP: f32 = 2e-3;
            let used: Vec<usize> =
                model.shape.range(part).filter(|&i| gradient.values[i] != 0.0).collect();
            let checked = used.iter().step_by(used.len().div_ceil(60)).copied();
            let (mut miss, mut size) = (0.0, 0.0);
            for index in checked {
                let slope =
                    (loss_with(index, STEP) - loss_with(index, -STEP)) / f64::from(2.0 * STEP);
                miss += (slope - f64::from(gradient.values[index])).abs();
                size += slope.abs();
            }
            assert!(miss < 0.03 * size, "{part:?}: off by {miss} in {size}");
        }
    }

    #[test]
    fn the_integer_network_computes_what_the_trainer_does() {
        let parameters = Parameters::built_in();
        let (model, network) = (Model::from_parameters(&parameters), Network::new(&parameters));
        assert_eq!(model.quantised(), parameters);
        for board in boards() {
            let Prediction { share, moves } = Prediction::of(&model, board);
            let played = network.forecast(board, InverseTemperature::ONE);
            for target in 1..=board.seeds() {
                assert!((share.at_least(target) - played.at_least(target)).abs() < 0.03);
            }
            let (likeliest, policy) =
                (moves.into_iter().fold(0.0, f32::max), network.evaluate(board).1);
            for pit in board.moves() {
                let penalty =
                    (4.0 * (likeliest / moves[pit.index()]).ln()).min(Penalty::MAX.0 as f32);
                assert!((penalty - policy.of(pit).0 as f32).abs() < 1.0);
            }
        }
    }
}
