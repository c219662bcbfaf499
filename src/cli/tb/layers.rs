//! Shows work on layers as it goes.

use crate::{
    cli::{interruption, progress::Progress},
    control::Control,
    endgame::{Tables, index::board_count},
};

/// Each layer with its part of the work, by its boards. The bar names a layer as it is taken.
pub(super) fn layer_by_layer(
    layers: Vec<u8>,
    progress: &Progress,
) -> anyhow::Result<impl Iterator<Item = (u8, Control)>> {
    let controls = progress
        .follow(interruption::catch_patiently()?)
        .parts(layers.iter().copied().map(board_count));
    Ok(layers.into_iter().zip(controls).inspect(|(seeds, control)| {
        progress.set_label(format_args!("{seeds} seeds"));
        control.report(0.0);
    }))
}

/// Reads every file through.
pub(super) fn check_all(tables: &Tables) -> anyhow::Result<()> {
    let progress = Progress::new("checking the tables");
    Ok(tables.check_all(&progress.follow(Control::new()))?)
}
