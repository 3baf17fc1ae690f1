//! The answer to a review's question, for a terminal and as JSON. The keys are a promise.

use serde_json::{Value, json};

use crate::analysis::experiment::review::{Answer, AnswerTable};
use crate::units::text::{grouped, join};

/// A column of more letters than this holds sentences. A table that has several such columns is
/// written with a line for each cell.
const MAX_BRIEF_WIDTH: usize = 36;

pub fn answer_json(answer: &Answer) -> Value {
    let mut value = json!({
        "name": answer.name,
        "question": answer.question,
        "verdict": answer.verdict.name(),
        "answer": answer.sentence,
        "caveats": answer.caveats,
        "method": answer.method,
    });
    for (key, figure) in answer.figures.as_object().into_iter().flatten() {
        value[key] = figure.clone();
    }
    value
}

pub fn answer_text(answer: &Answer) -> String {
    let mut lines = vec![answer.heading(), answer.sentence.clone()];
    lines.extend(answer.caveats.iter().cloned());
    for table in &answer.tables {
        lines.push(format!("\n{}", table.title));
        lines.extend(table_lines(table));
    }
    lines.push(format!("\n{}", answer.method));
    lines.join("\n").trim_end().into()
}

fn table_lines(table: &AnswerTable) -> Vec<String> {
    let plain = table.plain();
    let mut rows = vec![plain.headings];
    rows.extend(plain.rows);
    let width_of = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..table.headings.len()).map(width_of).collect();

    // Sentences do not line up in columns, so a table that has several gives each a line.
    let long_columns = widths
        .iter()
        .filter(|width| **width > MAX_BRIEF_WIDTH)
        .count();
    let mut lines = Vec::new();
    if long_columns > 1 {
        for row in &rows[1..] {
            let cells = row.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
            lines.extend(cells.map(|(column, cell)| {
                format!("{}{cell}", if column == 0 { "  " } else { "    " })
            }));
        }
    } else {
        for row in &rows {
            let cells = row
                .iter()
                .zip(&widths)
                .map(|(cell, width)| format!("{cell:<width$}"));
            lines.push(format!("  {}", join(cells, "  ").trim_end()));
        }
    }
    if table.rows_left_out > 0 {
        lines.push(format!(
            "  and {} more; --json lists them all",
            grouped(table.rows_left_out)
        ));
    }
    lines
}
