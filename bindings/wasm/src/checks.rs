//! What shows that this build plays as the native one does.

use bonduc::internals;
use wasm_bindgen::prelude::*;

/// The nodes that `bonduc bench --depth DEPTH` searches in each of its positions.
#[wasm_bindgen]
pub fn bench(depth: u32) -> Result<Vec<f64>, JsError> {
    Ok(internals::bench(depth, 1)?.map(|(_, best)| best.nodes as f64).collect())
}

/// Names the network's kernels in this build, and throws if one differs from plain arithmetic.
#[wasm_bindgen(js_name = checkKernels)]
pub fn check_kernels() -> Result<Vec<String>, JsError> {
    let names = internals::check_kernels().map_err(|difference| JsError::new(&difference))?;
    Ok(names.into_iter().map(String::from).collect())
}
