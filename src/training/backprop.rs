//! The network's arithmetic in floating point, forwards and back.
//!
//! It works on *passes*: groups of examples that use the same weights, so that those are read once for
//! all of them.

use std::{array, ops::Range};

use super::{
    example::Example,
    loss::Outputs,
    matrix::{LANE, Lane, Square, add_product, add_transposed_product, transposed},
    model::{Model, OUTPUT_LANES, STRIP, first_output_lane},
};
use crate::{
    eval::{Features, MAX_ACTIVATION, Part, Shape, output_rows},
    system::vectorised,
};

/// Enough for matrix products to pay, and few enough for the cache.
const MAX_PASS: usize = 256;

/// Splits examples into passes. Those of a pass have one expert, and are in order of their seeds.
pub(super) fn passes<'a>(
    shape: Shape,
    examples: impl Iterator<Item = &'a Example>,
) -> Vec<Vec<&'a Example>> {
    let mut by_expert = vec![Vec::new(); shape.plan.experts()];
    for example in examples {
        by_expert[shape.plan.expert(example.board)].push((example.board.seeds(), example));
    }
    by_expert.iter_mut().for_each(|alike| alike.sort_by_key(|&(seeds, _)| seeds));
    let passes = by_expert.iter().flat_map(|alike| alike.chunks(MAX_PASS));
    passes.map(|pass| pass.iter().map(|&(_, example)| example).collect()).collect()
}

pub(super) fn predict(model: &Model, pass: &[&Example]) -> Vec<Outputs> {
    Activations::new(model, pass).outputs
}

pub(super) fn add_gradient(model: &Model, pass: &[&Example], gradient: &mut Model) {
    Activations::new(model, pass).backward(model, pass, gradient);
}

/// What each layer computed.
struct Activations {
    first: FirstLayer,
    products: Vec<Lane>,
    /// The second layer's panel, then the third's.
    hidden: Vec<Lane>,
    outputs: Vec<Outputs>,
}

impl Activations {
    fn new(model: &Model, pass: &[&Example]) -> Self {
        let features = pass.iter().map(|example| Features::of(example.board, model.shape.plan));
        let (first, products) = FirstLayer::new(model, features.collect());

        let ([second, third], mut hidden) = (Dense::hidden(model, pass), zeros(2 * pass.len()));
        let (seconds, thirds) = hidden.split_at_mut(pass.len());
        second.forward(model, &products, seconds);
        clamp(seconds);
        third.forward(model, seconds, thirds);
        clamp(thirds);

        let log_odds: [_; OUTPUT_LANES] = array::from_fn(|lane| {
            let mut sums = zeros(pass.len());
            Dense::outputs(pass, lane)
                .iter()
                .for_each(|run| run.forward(model, &hidden, &mut sums));
            sums
        });
        let mut outputs = Vec::with_capacity(pass.len());
        vectorised(
            #[inline(always)]
            || {
                for (at, example) in pass.iter().enumerate() {
                    outputs.push(Outputs::new(
                        array::from_fn(|lane| log_odds[lane][at]),
                        example.board,
                    ));
                }
            },
        );
        Self { first, products, hidden, outputs }
    }

    fn backward(&self, model: &Model, pass: &[&Example], gradient: &mut Model) {
        let Self { first, products, hidden, outputs } = self;
        let mut errors: [_; OUTPUT_LANES] = array::from_fn(|_| Vec::with_capacity(pass.len()));
        vectorised(
            #[inline(always)]
            || {
                for (outputs, example) in outputs.iter().zip(pass) {
                    errors
                        .iter_mut()
                        .zip(outputs.errors(example))
                        .for_each(|(all, own)| all.push(own));
                }
            },
        );
        let mut hidden_errors = zeros(hidden.len());
        for (lane, errors) in errors.iter().enumerate() {
            for run in Dense::outputs(pass, lane) {
                run.backward(model, (hidden, &mut hidden_errors), errors, gradient);
            }
        }

        let [second, third] = Dense::hidden(model, pass);
        let (seconds, thirds) = hidden.split_at(pass.len());
        let (second_errors, third_errors) = hidden_errors.split_at_mut(pass.len());
        zero_clamped(third_errors, thirds);
        third.backward(model, (seconds, second_errors), third_errors, gradient);
        zero_clamped(second_errors, seconds);
        let mut product_errors = zeros(products.len());
        second.backward(model, (products, &mut product_errors), second_errors, gradient);
        first.backward(&product_errors, gradient);
    }
}

fn zeros(lanes: usize) -> Vec<Lane> {
    bytemuck::zeroed_vec(lanes)
}

fn clamp(sums: &mut [Lane]) {
    sums.iter_mut().for_each(|sums| sums.update(|sum| sum.clamp(0.0, MAX_ACTIVATION)));
}

/// A unit at either of its limits passes no error back.
fn zero_clamped(errors: &mut [Lane], units: &[Lane]) {
    for (errors, units) in errors.iter_mut().zip(units) {
        errors.combine(
            units,
            |error, unit| if (unit > 0.0) & (unit < MAX_ACTIVATION) { error } else { 0.0 },
        );
    }
}

/// The first layer for a pass: sums of rows, multiplied in pairs.
/// The work goes a strip at a time, whose weights fit the cache.
struct FirstLayer {
    features: Vec<Features>,
    /// For each strip, for each board.
    sums: Vec<Lane>,
}

impl FirstLayer {
    /// Also gives the products: for each two strips, a lane for each board.
    fn new(model: &Model, features: Vec<Features>) -> (Self, Vec<Lane>) {
        let (strips, boards) =
            (model.part(Part::First).chunks(model.shape.features()), features.len());
        let mut sums = Vec::with_capacity(strips.len() * boards);
        let mut products = vec![Lane::default(); strips.len() / 2 * boards];
        vectorised(
            #[inline(always)]
            || {
                for (strip, weights) in strips.enumerate() {
                    for (features, products) in
                        features.iter().zip(&mut products[strip / 2 * boards..])
                    {
                        let mut sum = Lane::default();
                        for feature in features.indices() {
                            sum.add(&weights[feature]);
                        }
                        for (i, product) in
                            products.0.as_chunks_mut::<STRIP>().0[strip % 2].iter_mut().enumerate()
                        {
                            *product = clipped(sum.0[i]) * clipped(sum.0[i + STRIP]);
                        }
                        sums.push(sum);
                    }
                }
            },
        );
        (Self { features, sums }, products)
    }

    /// Passes the errors of the products on to the weights.
    fn backward(&self, errors: &[Lane], gradient: &mut Model) {
        let (inputs, boards) = (gradient.shape.features(), self.features.len());
        let strips =
            gradient.part_mut(Part::First).chunks_mut(inputs).zip(self.sums.chunks(boards));
        vectorised(
            #[inline(always)]
            || {
                for (strip, (slopes, sums)) in strips.enumerate() {
                    let errors = &errors[strip / 2 * boards..];
                    for ((features, sums), errors) in self.features.iter().zip(sums).zip(errors) {
                        let errors = errors_of_sums(sums, &errors.0.as_chunks().0[strip % 2]);
                        for feature in features.indices() {
                            slopes[feature].add(&errors);
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn errors_of_sums(Lane(sums): &Lane, errors_of_products: &[f32; STRIP]) -> Lane {
    let slope = |sum: f32, partner: f32| if sum == clipped(sum) { clipped(partner) } else { 0.0 };
    let mut errors = Lane::default();
    for (i, error) in errors_of_products.iter().enumerate() {
        errors.0[i] = error * slope(sums[i], sums[i + STRIP]);
        errors.0[i + STRIP] = error * slope(sums[i + STRIP], sums[i]);
    }
    errors
}

#[inline(always)]
fn clipped(sum: f32) -> f32 {
    sum.clamp(0.0, 1.0)
}

/// One lane of units that see every input, and the boards of the pass that it is for.
///
/// Its inputs and their errors come in *panels*, each with a lane for every board of the pass.
struct Dense {
    weights: Part,
    biases: Part,
    /// Which lane of the part it is.
    number: usize,
    boards: Range<usize>,
    pass_len: usize,
}

impl Dense {
    /// The second layer and the third.
    fn hidden(model: &Model, pass: &[&Example]) -> [Self; 2] {
        let (number, pass_len) = (model.shape.plan.expert(pass[0].board), pass.len());
        [(Part::Second, Part::SecondBias), (Part::Third, Part::ThirdBias)].map(
            |(weights, biases)| Self { weights, biases, number, boards: 0..pass_len, pass_len },
        )
    }

    /// The `lane`th of the outputs, for each run of boards that have the same seeds.
    fn outputs(pass: &[&Example], lane: usize) -> Vec<Self> {
        let (mut layers, mut start) = (Vec::new(), 0);
        for run in pass.chunk_by(|a, b| a.board.seeds() == b.board.seeds()) {
            let (seeds, boards) = (run[0].board.seeds(), start..start + run.len());
            start = boards.end;
            if lane * LANE < output_rows(seeds).len() {
                let (weights, biases) = (Part::Output, Part::OutputBias);
                let number = first_output_lane(seeds) + lane;
                layers.push(Self { weights, biases, number, boards, pass_len: pass.len() });
            }
        }
        layers
    }

    /// Where its weights lie among its part's squares: one for each panel.
    fn squares(&self, inputs: &[Lane]) -> Range<usize> {
        let panels = inputs.len() / self.pass_len;
        self.number * panels..(self.number + 1) * panels
    }

    fn forward(&self, model: &Model, inputs: &[Lane], sums: &mut [Lane]) {
        let weights: &[Square] = &model.part(self.weights).as_chunks().0[self.squares(inputs)];
        let sums = &mut sums[self.boards.clone()];
        vectorised(
            #[inline(always)]
            || {
                sums.fill(model.part(self.biases)[self.number]);
                for (panel, weights) in inputs.chunks(self.pass_len).zip(weights) {
                    add_product(sums, &panel[self.boards.clone()], weights);
                }
            },
        );
    }

    /// Passes the `errors` of its sums on to its parameters, and adds them to `input_errors`.
    fn backward(
        &self,
        model: &Model,
        (inputs, input_errors): (&[Lane], &mut [Lane]),
        errors: &[Lane],
        gradient: &mut Model,
    ) {
        let (squares, errors) = (self.squares(inputs), &errors[self.boards.clone()]);
        let weights: &[Square] = &model.part(self.weights).as_chunks().0[squares.clone()];
        let panels = inputs.chunks(self.pass_len).zip(input_errors.chunks_mut(self.pass_len));
        vectorised(
            #[inline(always)]
            || {
                let bias = &mut gradient.part_mut(self.biases)[self.number];
                for errors in errors {
                    bias.add(errors);
                }
                let slopes = &mut gradient.part_mut(self.weights).as_chunks_mut().0[squares];
                for (((inputs, input_errors), weights), slopes) in panels.zip(weights).zip(slopes) {
                    add_transposed_product(slopes, &inputs[self.boards.clone()], errors);
                    add_product(
                        &mut input_errors[self.boards.clone()],
                        errors,
                        &transposed(weights),
                    );
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        eval::{Forecast, InverseTemperature, Network, Parameters, Penalty, Shape},
        game::Position,
        training::{
            loss::{MOVES_WEIGHT, cross_entropy},
            model::lanes,
        },
    };

    /// All but the first have one expert, and two seed counts.
    fn examples() -> [Example; 6] {
        [
            "1-2-0-1-1-3-0-2-1-3-1-1-15-17-S",
            "3-1-7-2-0-1-0-4-1-2-2-3-10-12-N",
            "3-1-7-2-0-1-0-4-1-2-2-4-10-11-N",
            "2-1-8-2-0-1-0-4-1-2-3-3-10-11-N",
            "3-0-7-2-1-1-4-0-1-2-2-4-10-11-N",
            "3-1-7-0-2-1-0-4-2-1-2-3-10-12-N",
        ]
        .map(|text| text.parse::<Position>().unwrap().board())
        .map(|board| Example {
            board,
            share: Forecast::new(board.seeds(), |t| 0.8f32.powi(t.into())),
            best: board.moves().take(2).collect(),
        })
    }

    #[test]
    fn gradients_match_finite_differences() {
        let mut model = Model::untrained(Shape::new(256).unwrap(), 1);
        // Chances near certainty have too few digits for a difference.
        model.part_mut(Part::OutputBias).fill(Lane::default());
        let (examples, mut gradient) = (examples(), Model::zeros(model.shape));
        let passes = passes(model.shape, examples.iter());
        assert_eq!(passes.iter().map(Vec::len).collect::<Vec<_>>(), [1, 5]);
        passes.iter().for_each(|pass| add_gradient(&model, pass, &mut gradient));

        let mut loss_with = |index: usize, change: f32| {
            let before = model.values()[index];
            model.values_mut()[index] += change;
            let loss = |(answer, example): (Outputs, &&Example)| {
                cross_entropy(&answer.share(example.board.seeds()), &example.share)
                    + f64::from(MOVES_WEIGHT) * answer.moves_loss(example)
            };
            let answers =
                passes.iter().flat_map(|pass| predict(&model, pass).into_iter().zip(pass));
            let total: f64 = answers.map(loss).sum();
            model.values_mut()[index] = before;
            total
        };
        for part in Part::ALL {
            const STEP: f32 = 2e-3;
            let Range { start, end } = lanes(gradient.shape, part);
            let used: Vec<usize> =
                (start * LANE..end * LANE).filter(|&i| gradient.values()[i] != 0.0).collect();
            let checked = used.iter().step_by(used.len().div_ceil(60)).copied();
            let (mut miss, mut size) = (0.0, 0.0);
            for index in checked {
                let slope =
                    (loss_with(index, STEP) - loss_with(index, -STEP)) / f64::from(2.0 * STEP);
                miss += (slope - f64::from(gradient.values()[index])).abs();
                size += slope.abs();
            }
            assert!(miss < 0.03 * size, "{part:?}: off by {miss} in {size}");
        }
    }

    #[test]
    fn the_integer_network_computes_what_the_trainer_does() {
        let parameters = Parameters::built_in();
        let (model, network) = (Model::from_parameters(&parameters), Network::new(&parameters));
        assert!(model.quantised() == parameters);
        for example in examples() {
            let (board, outputs) = (example.board, predict(&model, &[&example])[0]);
            let played = network.forecast(board, InverseTemperature::ONE);
            for (trained, played) in
                outputs.share(board.seeds()).chances().iter().zip(played.chances())
            {
                assert!((trained - played).abs() < 0.03);
            }
            let likeliest = board.moves().map(|pit| outputs.of_move(pit)).fold(0.0, f32::max);
            for pit in board.moves() {
                let penalty =
                    (4.0 * (likeliest / outputs.of_move(pit)).ln()).min(Penalty::MAX.0 as f32);
                assert!((penalty - network.evaluate_lead(board).1.of(pit).0 as f32).abs() < 1.0);
            }
        }
    }
}
