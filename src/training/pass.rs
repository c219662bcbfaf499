//! Groups examples that use the same weights, so that those are read once for all of them.

use super::example::Example;
use crate::eval::Shape;

/// Enough for matrix products to pay, and few enough for the cache.
const MAX_PASS: usize = 256;

/// The examples of a pass have one expert, and are in order of their seeds.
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
