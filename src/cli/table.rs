//! The tables that commands print.

use comfy_table::{CellAlignment, Row, Table, presets::NOTHING};

use crate::game::{Value, Wdl};

/// A table without borders or a last line break, with its columns two spaces apart. Those whose
/// indices are in `left` are aligned to the left, and the others to the right.
pub(super) fn plain_table(
    header: impl Into<Row>,
    left: &[usize],
    rows: impl IntoIterator<Item = impl Into<Row>>,
) -> String {
    let mut table = Table::new();
    table.load_style(NOTHING).set_header(header).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
        if !left.contains(&column.index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

const HEADINGS: [&str; 7] = ["Move", "Seeds", "Win", "Draw", "Loss", "Proven", "From"];

/// Each row is a move, its value if it has one, and cells under the `more` headings, of which the
/// last is a line of moves.
pub(super) fn value_table<const N: usize>(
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_on_a_terminal() {
        let rows = [vec!["播棋", "7", "Ff"], vec!["Ayò", "123456"]];
        let expected = "Name   Games  Line\n播棋       7  Ff\nAyò   123456";
        assert_eq!(plain_table(["Name", "Games", "Line"], &[0, 2], rows), expected);
    }
}
