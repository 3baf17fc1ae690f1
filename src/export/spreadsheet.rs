//! Tables as CSV that is safe to open in a spreadsheet.

use std::iter;

use crate::analysis::experiment::table::Table;
use crate::units::text::parse_number;

/// The table as CSV, with its headings on the first line.
pub fn csv(table: &Table) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in iter::once(&table.headings).chain(&table.rows) {
        let cells = row.iter().map(|cell| escape_formula(cell));
        writer
            .write_record(cells)
            .expect("a table's rows are equally long");
    }
    let bytes = writer
        .into_inner()
        .expect("writing to a vector cannot fail");
    String::from_utf8(bytes).expect("the cells were strings")
}

/// Puts an apostrophe before a cell that a spreadsheet would take for a formula.
fn escape_formula(cell: &str) -> String {
    let is_formula =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && parse_number(cell).is_none() {
        format!("'{cell}")
    } else {
        cell.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_and_separators_stay_text() {
        let table = Table::new(
            &["=1+1", "-2", "@a"],
            [vec!["a,\"b\"".into(), " +cmd|x".into(), "-1.5".into()]],
        );
        assert_eq!(csv(&table), "'=1+1,-2,'@a\n\"a,\"\"b\"\"\",' +cmd|x,-1.5\n");
    }
}
