//! Tables of moves and their values.

use super::table::plain_table;
use crate::game::{Value, Wdl};

const HEADINGS: [&str; 7] = ["Move", "Seeds", "Win", "Draw", "Loss", "Proven", "From"];

/// Each row is a move, its value if it has one, and cells under the `more` headings, of which the
/// last is a line of moves.
pub(super) fn table<const N: usize>(
    more: [&str; N],
    rows: impl Iterator<Item = (String, Option<Value>, [String; N])>,
) -> String {
    let rows = rows.map(|(name, value, more)| {
        [name]
            .into_iter()
            .chain(value.map(cells).unwrap_or_default())
            .chain(more)
            .collect::<Vec<_>>()
    });
    plain_table(
        [&HEADINGS[..], &more].concat(),
        &[HEADINGS.len() - 2, HEADINGS.len() - 1, HEADINGS.len() + N - 1],
        rows,
    )
}

fn cells(value: Value) -> [String; 6] {
    let Wdl { win, draw, loss } = value.chances();
    let [win, draw, loss] =
        [win, draw, loss].map(|chance| format!("{:.1}%", f64::from(chance) / 10.0));
    let proven = value.result().map_or("no".to_owned(), |result| result.to_string());
    [format!("{:+.2}", value.lead()), win, draw, loss, proven, value.source().to_string()]
}
