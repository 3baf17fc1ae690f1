//! The report in brief, as Markdown for a pull request.

use super::report::Report;
use crate::analysis::experiment::table::{NumberFormat, Table};
use crate::units::text::{grouped, join};

const MAX_ROWS: usize = 24;
/// This invisible character after an `@` keeps a name from notifying somebody.
const WORD_JOINER: char = '\u{2060}';

impl Report<'_> {
    /// The report's tables and its link, without the plots.
    pub fn markdown(&self) -> String {
        let mut text = format!("### {}\n", escape(&self.scenario.title));
        let runs = self.titled_runs();
        let format = NumberFormat::InWords;
        text += &section("Services and jobs", &Table::from_work(&runs));
        text += &section("Outcome", &self.outcomes());
        text += &section("Settings that differ", &self.differences());
        text += &section("Findings", &Table::from_findings(&runs));
        text += &section("Work that waits", &Table::from_other_waits(&runs));
        text += &section("By service", &Table::from_services(&runs, format));
        text += &section("By job", &Table::from_job_entries(&runs, format));
        text += &section(
            "Real and simulated waits",
            &Table::from_replayed_waits(&runs, format),
        );
        text += &section("By framework", &Table::from_scores(&runs, format));

        let mut notes = self.warnings();
        if let Some(results) = self.sweep {
            notes.extend(results.conclusions());
        }
        for note in notes {
            text += &format!("\nNote: {}\n", escape(&note));
        }

        let link = self.link.replace(['<', '>', ' ', '\n'], "");
        text += &format!("\nSimulated, with assumed costs. [Open this in Offerlab](<{link}>)\n");
        text
    }
}

/// Puts text on one line, with nothing left that Markdown, HTML or a mention could act on.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '@' => escaped.extend(['@', WORD_JOINER]),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '!' => {
                escaped.extend(['\\', letter])
            }
            other => escaped.push(if other.is_control() { ' ' } else { other }),
        }
    }
    // A bare address would be turned into a link.
    escaped.replace("://", "\\://")
}

/// A table under its heading, or nothing if the table has no rows.
fn section(heading: &str, table: &Table) -> String {
    if table.rows.is_empty() {
        return String::new();
    }
    let mut text = format!("\n**{heading}**\n\n");
    text += &table_row(&table.headings);
    text += &"|---".repeat(table.headings.len());
    text += "|\n";
    for row in table.rows.iter().take(MAX_ROWS) {
        text += &table_row(row);
    }
    if table.rows.len() > MAX_ROWS {
        text += &format!("\nand {} more rows\n", grouped(table.rows.len() - MAX_ROWS));
    }
    text
}

fn table_row(cells: &[String]) -> String {
    let cells = cells.iter().map(|cell| escape(cell));
    format!("| {} |\n", join(cells, " | "))
}
