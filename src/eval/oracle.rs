//! The network in plain arithmetic, and the check that holds every kernel to it.
//!
//! The check is a public method, so that it also runs in WebAssembly, which has no test harness.

use std::array;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{
    chance::{InverseTemperature, LogOdds, median_share, searched_advantage, with_margin},
    features::{Features, PLAN, Plan},
    format::{Parameters, VERSION_1},
    kernel::{Hidden, Kernel},
    network::Network,
    outputs::{Advice, Forecast, Policy, lead_with},
    shape::{
        BLOCK, HIDDEN, HIDDEN_CAP, INPUT_ONE, OUTPUT_SHIFT, PRODUCT_SHIFT, Part, SECOND_SHIFT,
        Shape, THIRD_SHIFT, output_rows, share_row,
    },
};
use crate::game::{ALL_SEEDS, Board, HALF_SEEDS, ROW_PITS, Row, Rules, Side};

const BOARDS: usize = 1000;

/// All that a network tells the search about a board, and the units that it is read from.
#[derive(Debug, PartialEq)]
struct Answers {
    hidden: Hidden,
    score: i32,
    policy: Policy,
    forecast: Forecast,
}

impl Network {
    /// A self-test for a new platform. It compares each set of vector instructions that this processor
    /// has with plain arithmetic, on random boards and networks. It returns the names of the sets, or
    /// describes the first difference.
    pub fn check_kernels() -> Result<Vec<&'static str>, String> {
        let random = &mut ChaCha8Rng::seed_from_u64(1);
        let all_parameters = [
            Parameters::built_in(),
            random_parameters(384, &PLAN, random, |limit, random| any(limit, random) / 16),
            random_parameters(256, &VERSION_1, random, any),
            // The largest sums, where an instruction that saturates or wraps would show.
            random_parameters(128, &PLAN, random, |limit, _| limit),
            random_parameters(128, &VERSION_1, random, either_extreme),
        ];
        for parameters in &all_parameters {
            let networks: Vec<_> = Self::new(parameters).on_each_kernel().collect();
            for board in (0..BOARDS).map(|_| random_board(random)) {
                let expected = Answers::plain(parameters, board);
                for (name, network) in &networks {
                    let found = Answers::by(network, board);
                    if found != expected {
                        return Err(format!(
                            "on {board:?}, {name} gives {found:?}, not {expected:?}"
                        ));
                    }
                }
            }
        }
        Ok(Kernel::available().map(|kernel| kernel.name).collect())
    }
}

impl Answers {
    fn by(network: &Network, board: Board) -> Self {
        let (score, Advice { policy, .. }) = network.evaluate_result(board, true);
        let forecast = network.forecast(board, InverseTemperature::ONE);
        Self { hidden: network.hidden(board).0, score, policy, forecast }
    }

    /// Reads the weights in the file's order, one at a time, and adds in 64 bits.
    fn plain(parameters: &Parameters, board: Board) -> Self {
        let shape = parameters.shape;
        let (seeds, features) = (board.seeds(), Features::of(board, shape.plan));
        let first = |block: usize, unit: usize| {
            let weights = &parameters.part(Part::First)[block * shape.features() * BLOCK..];
            let sum: i32 = features.indices().map(|feature| weights[feature * BLOCK + unit]).sum();
            i64::from(sum).clamp(0, INPUT_ONE.into())
        };
        let products: Vec<i64> = (0..shape.blocks())
            .flat_map(|block| (0..BLOCK / 2).map(move |unit| (block, unit)))
            .map(|(block, unit)| first(block, unit) * first(block, unit + BLOCK / 2))
            .map(|product| (product + (1 << PRODUCT_SHIFT) / 2) >> PRODUCT_SHIFT)
            .collect();

        let sum = |weights: Part, biases: Part, row: usize, inputs: &[i64]| {
            let terms = inputs.iter().zip(&parameters.part(weights)[row * inputs.len()..]);
            let dot: i64 = terms.map(|(input, &weight)| input * i64::from(weight)).sum();
            dot + i64::from(parameters.part(biases)[row])
        };
        let layer = |weights, biases, inputs: &[i64], shift: u32| -> [i64; HIDDEN] {
            let row = |unit| shape.plan.expert(board) * HIDDEN + unit;
            let unit = |unit| sum(weights, biases, row(unit), inputs) >> shift;
            array::from_fn(unit).map(|unit| unit.clamp(0, HIDDEN_CAP.into()))
        };
        let second = layer(Part::Second, Part::SecondBias, &products, SECOND_SHIFT);
        let units = [second, layer(Part::Third, Part::ThirdBias, &second, THIRD_SHIFT)];
        let output = |row| {
            let sum = sum(Part::Output, Part::OutputBias, row, units.as_flattened());
            LogOdds((sum >> OUTPUT_SHIFT) as i32)
        };

        let share = |target: u8| match target {
            0 => LogOdds::SURE,
            target if target > seeds => LogOdds::HOPELESS,
            target => output(share_row(seeds, target)),
        };
        let reaching = |total: u8| share(total.saturating_sub(board.own().store()));
        let forecast = Forecast::new(seeds, |target| share(target).chance());
        let odds = searched_advantage(reaching(HALF_SEEDS + 1), reaching(HALF_SEEDS));
        let lead = || lead_with(board, median_share(seeds, |targets| targets.map(share)));
        let mut logits = [LogOdds(i16::MIN.into()); ROW_PITS];
        for pit in board.moves() {
            logits[pit.index()] = output(output_rows(seeds).start + pit.index());
        }
        Self {
            hidden: units.map(|layer| layer.map(|unit| unit as i16)),
            score: with_margin(odds, Some(lead)),
            policy: Policy::new(logits),
            forecast,
        }
    }
}

/// `draw` is given a limit, and returns a parameter within it.
fn random_parameters(
    width: usize,
    plan: &'static Plan,
    random: &mut ChaCha8Rng,
    draw: fn(i32, &mut ChaCha8Rng) -> i32,
) -> Parameters {
    let shape = Shape { width, plan };
    // Larger biases would drown the inputs.
    let limits = Part::ALL.map(|part| shape.range(part).map(move |_| part.limit().min(1 << 16)));
    Parameters { shape, values: limits.into_iter().flatten().map(|l| draw(l, random)).collect() }
}

fn any(limit: i32, random: &mut ChaCha8Rng) -> i32 {
    random.random_range(-limit..=limit)
}

fn either_extreme(limit: i32, random: &mut ChaCha8Rng) -> i32 {
    if random.random() { limit } else { -limit }
}

fn random_board(random: &mut ChaCha8Rng) -> Board {
    // Few open pits make large heaps.
    let (mut rows, open) = ([[0; ROW_PITS]; 2], random.random_range(1..=ROW_PITS));
    let seeds = random.random_range(1..=ALL_SEEDS);
    for _ in 0..seeds {
        rows[random.random_range(0..2)][ROW_PITS - 1 - random.random_range(0..open)] += 1;
    }
    let taken = ALL_SEEDS - seeds;
    let store = random.random_range(taken.saturating_sub(HALF_SEEDS)..=taken.min(HALF_SEEDS));
    let (own, other) = (Row::new(rows[0], store), Row::new(rows[1], taken - store));
    Board::new(own, other, Side::South, Rules::Abapa)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asks the processor afresh, so that the test fails if a kernel drops out of the list.
    fn expected_kernels() -> Vec<&'static str> {
        let kernels = [
            ("portable", true),
            #[cfg(target_arch = "x86_64")]
            ("avx2", is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            ("avx512", is_x86_feature_detected!("avx512bw")),
            #[cfg(target_arch = "x86_64")]
            ("avx512vnni", is_x86_feature_detected!("avx512vnni")),
            #[cfg(target_arch = "aarch64")]
            ("neon", true),
            #[cfg(target_arch = "aarch64")]
            ("dotprod", std::arch::is_aarch64_feature_detected!("dotprod")),
        ];
        kernels.into_iter().filter_map(|(name, is_there)| is_there.then_some(name)).collect()
    }

    #[test]
    fn all_kernels_agree_bit_for_bit() {
        let checked = Network::check_kernels().unwrap();
        assert_eq!(checked, expected_kernels());
        println!("kernels checked: {}", checked.join(" "));
    }

    #[test]
    fn an_empty_board_has_no_move_and_no_share() {
        let row = Row::new([0; ROW_PITS], HALF_SEEDS);
        let board = Board::new(row, row, Side::South, Rules::Awari);
        let (forecast, moves) = Network::built_in().forecast_with_moves(board);
        assert_eq!((forecast.expected_share(), moves), (0.0, [0.0; ROW_PITS]));
    }

    #[test]
    fn any_network_scores_within_the_range_of_the_search() {
        let random = &mut ChaCha8Rng::seed_from_u64(2);
        let network = Network::new(&random_parameters(128, &PLAN, random, any));
        assert!(
            (0..BOARDS)
                .all(|_| network.evaluate_result(random_board(random), true).0.abs() <= 2047)
        );
    }
}
