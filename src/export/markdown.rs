//! The report in brief, for a pull request.

use super::report::Report;
use crate::analysis::experiment::table::{Figures, Table};
use crate::units::text::{grouped, join};

const MAX_ROWS: usize = 24;

/// On one line, with nothing left that Markdown, HTML or a mention could act on.
fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '@' => "@\u{2060}".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '!' => format!("\\{letter}"),
        _ if letter.is_control() => " ".into(),
        _ => letter.to_string(),
    };
    text.chars()
        .map(letter)
        .collect::<String>()
        .replace("://", "\\://")
}

fn section(heading: &str, table: &Table) -> String {
    if table.rows.is_empty() {
        return String::new();
    }
    let line = |row: &Vec<String>| {
        format!(
            "| {} |\n",
            join(row.iter().map(|cell| escaped(cell)), " | ")
        )
    };
    let rows: String = table.rows.iter().take(MAX_ROWS).map(line).collect();
    let rest = if table.rows.len() > MAX_ROWS {
        format!("\nand {} more rows\n", grouped(table.rows.len() - MAX_ROWS))
    } else {
        String::new()
    };
    format!(
        "\n**{heading}**\n\n{}{}|\n{rows}{rest}",
        line(&table.head),
        "|---".repeat(table.head.len())
    )
}

impl Report<'_> {
    pub fn markdown(&self) -> String {
        let remarks = self
            .warnings()
            .into_iter()
            .chain(self.sweep.iter().flat_map(|results| results.conclusions()));
        let link = self.link.replace(['<', '>', ' ', '\n'], "");
        [
            format!("### {}\n", escaped(&self.scenario.title)),
            section("Outcome", &self.outcomes()),
            section("Settings that differ", &self.differences()),
            section("Findings", &self.findings()),
            section("By framework", &self.scores(Figures::InWords)),
            remarks
                .map(|remark| format!("\nNote: {}\n", escaped(&remark)))
                .collect(),
            format!("\nSimulated, with assumed costs. [Open this in Offerlab](<{link}>)\n"),
        ]
        .concat()
    }
}
