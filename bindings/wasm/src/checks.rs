//! What shows that this build plays as the native one does.

use bonduc::internals;
use wasm_bindgen::prelude::*;

use crate::Engine;

/// The nodes that `bonduc bench --depth DEPTH` searches in each of its positions, if `engine` has
/// been given all the tables that are built into that program.
#[wasm_bindgen]
pub fn bench(engine: &mut Engine, depth: u32) -> Vec<f64> {
    internals::bench_with(&mut engine.0, depth).map(|(_, best)| best.nodes as f64).collect()
}

/// Names the network's kernels in this build, and throws if one differs from plain arithmetic.
#[wasm_bindgen(js_name = checkKernels)]
pub fn check_kernels() -> Result<Vec<String>, JsError> {
    let names = internals::check_kernels().map_err(|difference| JsError::new(&difference))?;
    Ok(names.into_iter().map(String::from).collect())
}
