//! The one style of the tables that commands print.

use comfy_table::{CellAlignment, Row, Table, presets::NOTHING};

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
