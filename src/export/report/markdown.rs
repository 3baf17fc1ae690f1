//! The report without its plots, as Markdown for a pull request.

use super::Report;
use super::blocks::{Block, VerdictLine};
use crate::analysis::experiment::review::Verdict;
use crate::analysis::experiment::table::Table;
use crate::units::text::{grouped, join};

/// GitHub takes 65,536 characters in a pull request's description, which leaves its author some.
const MAX_BYTES: usize = 60_000;

/// A link holds the whole scenario, and is left out if it is longer than this.
const MAX_LINK_BYTES: usize = 16_000;

const MAX_ROWS: usize = 24;

/// This invisible character after an `@` keeps a name from notifying somebody.
const WORD_JOINER: char = '\u{2060}';

const CUT_SHORT: &str = "\nThe rest is too long for a pull request, and is in the HTML report.\n";

impl Report {
    /// The report's words and tables, in the order of the HTML.
    pub fn markdown(&self) -> String {
        let mut text = format!("### {}\n", escape(self.title()));
        for own in self.blocks() {
            let next = block(&own);
            if text.len() + next.len() > MAX_BYTES {
                return text + CUT_SHORT;
            }
            text += &next;
        }
        text
    }
}

fn block(own: &Block) -> String {
    let text = match own {
        Block::Heading(text) => format!("#### {}", escape(text)),
        Block::Subheading(text) => format!("**{}**", escape(text)),
        Block::Paragraph(text) | Block::Note(text) => escape(text),
        Block::List(items) => list(items.iter().map(|item| escape(item)).collect()),
        Block::Verdicts(lines) => list(lines.iter().map(verdict).collect()),
        Block::Table(own) => table(own),
        Block::Cluster(picture) => {
            let zones = picture.zones.iter();
            list(
                zones
                    .map(|zone| escape(&format!("{}: {}.", zone.name, zone.summary)))
                    .collect(),
            )
        }
        Block::Plot(_) | Block::Sweep(_) => return String::new(),
        Block::Links(links) => format!(
            "Simulated, with assumed costs. {}",
            join(links.iter().map(link), " ")
        ),
        Block::Appendix(heading, inner) => {
            let inner: String = inner.iter().map(block).collect();
            format!("<details><summary>{heading}</summary>\n{inner}\n</details>")
        }
    };
    format!("\n{text}\n")
}

fn link((words, address): &(&str, String)) -> String {
    if address.len() > MAX_LINK_BYTES {
        return "The link is too long to give here, and is in the HTML report.".into();
    }
    format!(
        "[{words}](<{}>)",
        address.replace(['<', '>', ' ', '\n'], "")
    )
}

fn verdict(line: &VerdictLine) -> String {
    let mark = match line.verdict {
        Verdict::Good => '✅',
        Verdict::Bad => '❌',
        Verdict::Unknown | Verdict::Refused => '➖',
    };
    let badge = line
        .badge
        .map(|badge| format!("{badge}: "))
        .unwrap_or_default();
    let sentences = join([&line.sentence].into_iter().chain(&line.caveats), " ");
    format!(
        "{mark} {badge}**{}** {}",
        escape(line.title.trim()),
        escape(&sentences)
    )
}

/// The items are Markdown already.
fn list(items: Vec<String>) -> String {
    let lines = items.iter().take(MAX_ROWS).map(|item| format!("- {item}"));
    join(lines, "\n") + more(items.len()).as_str()
}

fn table(table: &Table) -> String {
    let mut lines = vec![
        table_row(&table.headings),
        "|---".repeat(table.headings.len()) + "|",
    ];
    lines.extend(table.rows.iter().take(MAX_ROWS).map(|row| table_row(row)));
    lines.join("\n") + more(table.rows.len()).as_str()
}

fn table_row(cells: &[String]) -> String {
    format!("| {} |", join(cells.iter().map(|cell| escape(cell)), " | "))
}

fn more(rows: usize) -> String {
    match rows.saturating_sub(MAX_ROWS) {
        0 => String::new(),
        left_out => format!("\n\nand {} more", grouped(left_out)),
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
