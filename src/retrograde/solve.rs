//! One layer, from those below it.

use super::{BuildError, bounds::Bounds, plane::Plane, repetition};
use crate::{
    control::Control,
    endgame::{Tables, contents::Contents},
};

/// Works out the layer of `seeds` seeds, on rayon's current pool. Those below it must have
/// passed a check of the whole.
pub(super) fn solve_layer(
    lower: &Tables,
    seeds: u8,
    control: &Control,
) -> Result<Contents<Plane>, BuildError> {
    let mut bounds =
        Bounds::from_exits(lower, seeds).map_err(|cause| BuildError::NoMemory { seeds, cause })?;
    for sweep in 1.. {
        bounds.lower_highs();
        if !bounds.raise_lows() {
            break;
        }
        control.check()?;
        // The number of sweeps isn't known beforehand, but each has less to do than the last.
        control.report(1.0 - 0.96_f64.powi(sweep));
    }
    Ok(repetition::resolve(bounds, lower.rules(), control)?)
}
