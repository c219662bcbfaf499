//! The network's arithmetic in floating point, forwards and back.
//!
//! The loss is the cross-entropy of each of a board's outputs, summed.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, ArrayViewMut2, Axis, linalg::general_mat_mul, s};

use super::{Model, first_layer::FirstLayer};
use crate::{
    eval::{Forecast, HIDDEN, MAX_ACTIVATION, Part, output_row, stage_of},
    game::Board,
};

/// An output that is nearer its label than this has nothing to teach. Most are.
const NEGLIGIBLE_ERROR: f32 = 2e-4;
/// Boards in one pass: enough for matrix products to pay, and few enough for the cache.
const MAX_PASS: usize = 96;

/// Adds each example's gradient to `gradient`.
pub(super) fn add_gradients(model: &Model, examples: &[(Board, Forecast)], gradient: &mut Model) {
    let mut sorted: Vec<_> = examples.iter().map(|example| (example.0.seeds(), example)).collect();
    sorted.sort_by_key(|&(seeds, _)| seeds);
    for alike in sorted.chunk_by(|a, b| a.0 == b.0).flat_map(|alike| alike.chunks(MAX_PASS)) {
        let (boards, labels): (Vec<_>, Vec<_>) =
            alike.iter().map(|(_, (board, label))| (*board, label)).unzip();
        Pass::forward(model, &boards).backward(model, &labels, gradient);
    }
}

pub(super) fn forecast(model: &Model, board: Board) -> Forecast {
    let chances = Pass::forward(model, &[board]).chances;
    Forecast::new(board.seeds(), |target| chances[(0, usize::from(target) - 1)])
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
        let outputs = output_row(seeds, 1)..output_row(seeds, seeds) + 1;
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
    fn blame(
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

        let first = FirstLayer::new(model, boards);
        let products = first.products();
        let mut hidden = Array2::zeros((boards.len(), 2 * HIDDEN));
        let (mut seconds, mut thirds) = hidden.view_mut().split_at(Axis(1), HIDDEN);
        seconds.assign(&second.apply(model, products.view(), clamp));
        thirds.assign(&third.apply(model, seconds.view(), clamp));
        let chances = output.apply(model, hidden.view(), |sum| 1.0 / (1.0 + (-sum).exp()));
        Self { layers, first, products, hidden, chances }
    }

    fn backward(self, model: &Model, labels: &[&Forecast], gradient: &mut Model) {
        let Self { layers: [second, third, output], first, products, hidden, chances } = self;
        let mut errors = chances;
        for (row, label) in errors.rows_mut().into_iter().zip(labels) {
            for (target, chance) in (1..).zip(row) {
                let error = *chance - label.at_least(target);
                *chance = if error.abs() > NEGLIGIBLE_ERROR { error } else { 0.0 };
            }
        }
        let mut errors = output.blame(model, hidden.view(), errors.view(), gradient);

        let (mut second_errors, mut third_errors) = errors.view_mut().split_at(Axis(1), HIDDEN);
        let (seconds, thirds) = (hidden.slice(s![.., ..HIDDEN]), hidden.slice(s![.., HIDDEN..]));
        forgive_clamped(&mut third_errors, thirds);
        second_errors += &third.blame(model, seconds, third_errors.view(), gradient);
        forgive_clamped(&mut second_errors, seconds);
        let errors = second.blame(model, products.view(), second_errors.view(), gradient);
        first.blame(errors.view(), gradient);
    }
}

/// A unit at either of its limits passes no error back.
fn forgive_clamped(errors: &mut ArrayViewMut2<f32>, units: ArrayView2<f32>) {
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
        eval::{Network, Parameters, Shape},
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
        let examples =
            boards().map(|board| (board, Forecast::new(board.seeds(), |t| 0.8f32.powi(t.into()))));
        let mut gradient = Model::zeros(model.shape);
        add_gradients(&model, &examples, &mut gradient);

        let loss_with = |index: usize, change: f32| {
            let mut model = model.clone();
            model.values[index] += change;
            let loss = |(board, label): &(Board, Forecast)| {
                cross_entropy(&forecast(&model, *board), label, board.seeds())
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
            let trained = forecast(&model, board);
            let played = network.forecast(board);
            for target in 1..=board.seeds() {
                assert!((trained.at_least(target) - played.at_least(target)).abs() < 0.03);
            }
        }
    }
}
