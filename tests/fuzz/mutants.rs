//! Odd input made from good input by proptest, which also shrinks whatever fails.

use std::cell::{Cell, RefCell};

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed, TestRunner},
};

/// What means most to our parsers of text.
const SIGNS: &str = "\n|\n\n| |\t|{|}|(|)|[|]|\"|\\|-|–|:|/|,|;|#|*|0.|1.|1...|S|255|\
    99999999999999999999|”|…|\u{feff}|\0";

fn setting(name: &str) -> u32 {
    std::env::var(name).map_or(1, |value| value.parse().unwrap())
}

/// Gives `check` so many mutants of the samples, times `FUZZ_EFFORT` and chosen by `FUZZ_SEED`.
/// It returns how many of them `check` has called accepted.
pub fn fuzz(samples: &[&[u8]], count: u32, check: impl FnMut(Vec<u8>) -> bool) -> u32 {
    let mut runner = TestRunner::new(Config {
        cases: count * setting("FUZZ_EFFORT"),
        rng_seed: RngSeed::Fixed(setting("FUZZ_SEED").into()),
        failure_persistence: None,
        ..Config::default()
    });
    let (check, accepted) = (RefCell::new(check), Cell::new(0));
    let inputs = (0..samples.len(), vec(edits(samples.concat()), 1..=4));
    let outcome = runner.run(&inputs, |(sample, edits)| {
        let is_accepted = check.borrow_mut()(mutant(samples[sample], &edits));
        accepted.set(accepted.get() + u32::from(is_accepted));
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(why, (sample, edits))) = &outcome {
        panic!("{why}\non b\"{}\"", mutant(samples[*sample], edits).escape_ascii());
    }
    outcome.unwrap();
    accepted.get()
}

#[derive(Clone, Debug)]
enum Edit {
    /// Puts bytes in the place of so many.
    Splice(usize, Vec<u8>),
    FlipBit(u8),
}

/// A share of the way through the input, or an offset from either end, where a binary file has its
/// fields.
#[derive(Clone, Debug)]
enum Place {
    Anywhere(Index),
    FromStart(usize),
    FromEnd(usize),
}

fn edits(donor: Vec<u8>) -> impl Strategy<Value = (Place, Edit)> {
    let place = prop_oneof![
        2 => any::<Index>().prop_map(Place::Anywhere),
        1 => (0..96_usize).prop_map(Place::FromStart),
        1 => (0..96_usize).prop_map(Place::FromEnd),
    ];
    let signs = select(Vec::from_iter(SIGNS.split('|')));
    let pieces =
        (0..donor.len()).prop_map(move |at| Vec::from_iter(donor[at..].iter().copied().take(24)));
    let extremes = select(&[0, 0x7F, 0x80, 0xFF][..]);
    let edit = prop_oneof![
        1 => (1..=8_usize).prop_map(|count| Edit::Splice(count, Vec::new())),
        1 => Just(Edit::Splice(usize::MAX, Vec::new())),
        2 => signs.prop_map(|sign| Edit::Splice(0, sign.into())),
        1 => (1..=8_usize, pieces).prop_map(|(count, piece)| Edit::Splice(count, piece)),
        1 => (1..=8_usize, extremes).prop_map(|(count, byte)| Edit::Splice(count, vec![byte; count])),
        2 => (0..8_u8).prop_map(Edit::FlipBit),
    ];
    (place, edit)
}

fn mutant(sample: &[u8], edits: &[(Place, Edit)]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for (place, edit) in edits {
        let length = bytes.len();
        let at = match place {
            Place::Anywhere(index) => index.index(length + 1),
            Place::FromStart(offset) => offset % (length + 1),
            Place::FromEnd(offset) => length - offset % (length + 1),
        };
        match edit {
            Edit::Splice(count, new) => {
                bytes.splice(at..length.min(at.saturating_add(*count)), new.iter().copied());
            }
            Edit::FlipBit(bit) => bytes.get_mut(at).into_iter().for_each(|byte| *byte ^= 1 << bit),
        }
    }
    bytes
}
