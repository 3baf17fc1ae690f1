use crate::analysis::experiment::table::Table;
use crate::units::text::parse_number;

/// A cell that a spreadsheet would take for a formula gets an apostrophe in front.
pub fn csv(table: &Table) -> String {
    let as_text = |cell: &String| {
        let is_formula =
            cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']);
        if is_formula && parse_number(cell).is_none() {
            format!("'{cell}")
        } else {
            cell.clone()
        }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in std::iter::once(&table.head).chain(&table.rows) {
        writer
            .write_record(row.iter().map(as_text))
            .expect("a table's rows are equally long");
    }
    String::from_utf8(writer.into_inner().expect("a vector takes any text"))
        .expect("it was made of strings")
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
