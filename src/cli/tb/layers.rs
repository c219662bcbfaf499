//! Shows work on layers as it goes.

use std::sync::Once;

use crate::{
    cli::{
        interruption,
        progress::{Progress, note},
    },
    control::{Control, Stopped},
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

/// Waits until the layers of format 1 up to `seeds` are checked, and says once how to spare that.
pub(in crate::cli) fn wait_for(
    tables: &Tables,
    seeds: u8,
    control: &Control,
) -> Result<(), Stopped> {
    static ADVISE: Once = Once::new();
    if !tables.must_wait_for(seeds) {
        return Ok(());
    }
    ADVISE.call_once(|| {
        tables.upgrade_advice().iter().for_each(|it| note(format_args!("note: {it}")))
    });
    tables.wait_for(seeds, &Progress::new("checking the tables").follow(control.clone()))
}

/// Reads every file through.
pub(super) fn check_all(tables: &Tables) -> anyhow::Result<()> {
    let progress = Progress::new("checking the tables");
    Ok(tables.check_all(&progress.follow(Control::new()))?)
}

/// Names on stderr each file that has newly been found damaged, and counts those.
pub(in crate::cli) fn name_damage(tables: &Tables) -> usize {
    tables.new_damage().map(|error| note(format_args!("error: {error}"))).count()
}
