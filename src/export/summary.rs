//! The summary that `offerlab run` prints for a terminal.

use crate::analysis::{Finding, Ledger, Outcome};
use crate::units::text::{counted, grouped, join, listed, percent};

const MAX_SUBJECTS_NAMED: usize = 4;

/// The layout of a table in columns of spaces.
struct TextTable {
    head: &'static [&'static str],
    /// This many columns hold words and are set to the left. The rest hold numbers.
    word_columns: usize,
    max_rows: usize,
}

const FRAMEWORKS: TextTable = TextTable {
    head: &[
        "Framework",
        "Kind",
        "Offers",
        "Launched",
        "Running",
        "Finished",
        "Lost",
        "Work done",
        "Waiting",
        "Share",
    ],
    word_columns: 2,
    max_rows: 60,
};

const EXECUTORS: TextTable = TextTable {
    head: &["Live executor", "Agent", "Size", "Started", "Load"],
    word_columns: 3,
    max_rows: 20,
};

/// Describes the end of a run: the cluster, each framework, the live executors and the findings.
pub fn summary(outcome: &Outcome) -> String {
    let run = &outcome.recorder;
    let mut text = heading(outcome);
    text += &frameworks(&run.ledger);
    text += &executors(&run.ledger);

    let findings = run.findings();
    if findings.is_empty() {
        text += "\nNo findings.\n";
        if let Some(sentence) = run.summary().still_waiting() {
            text += &format!("{sentence}\n");
        }
    } else {
        text += "\nFindings\n";
        for finding in &findings {
            text += &format!("{}\n", finding_lines(finding));
        }
    }
    text
}

/// A finding in two lines: whom it concerns and when, and then the evidence.
pub fn finding_lines(finding: &Finding) -> String {
    let kind = finding.kind.name();
    let subjects = listed(&finding.subjects, MAX_SUBJECTS_NAMED);
    let from = finding.from.clock(0);
    let to = match finding.to {
        Some(time) => time.clock(0),
        None => "the end".into(),
    };
    format!(
        "{kind}: {subjects}, from {from} to {to}\n  {}",
        finding.evidence
    )
}

fn heading(outcome: &Outcome) -> String {
    let run = &outcome.recorder;
    let scenario = &run.ledger.scenario;
    let mut title = scenario.title.clone();
    if let Some(name) = &scenario.what_if {
        title += &format!(" (what-if {name})");
    }
    let version = scenario.master.version;
    let agents = counted(scenario.agents.len() as u64, "agent");
    let resources = scenario.catalog.in_words(&run.ledger.total);
    let events = counted(run.simulation.events(), "event");
    let time = run.ledger.now.clock(0);
    let digest = run.digest();
    format!(
        "{title}\n\
         Mesos {version}, {agents} with {resources}\n\
         {events} in {time} of simulated time, digest {digest}\n"
    )
}

fn frameworks(ledger: &Ledger) -> String {
    let frameworks = ledger.scenario.frameworks.iter().zip(&ledger.frameworks);
    let rows = frameworks.map(|(framework, totals)| {
        vec![
            framework.name.clone(),
            framework.spec.kind.name().into(),
            grouped(totals.offers),
            grouped(totals.launched),
            grouped(totals.running),
            grouped(totals.finished),
            grouped(totals.lost),
            grouped(totals.work_finished),
            grouped(totals.waiting),
            percent(ledger.share_in_use(&totals.used)),
        ]
    });
    FRAMEWORKS.render(rows)
}

fn executors(ledger: &Ledger) -> String {
    let scenario = &ledger.scenario;
    let rows = ledger.executors.iter().map(|(id, executor)| {
        let framework = &scenario.framework(id.framework.scheduler).name;
        vec![
            format!("{framework} #{}", id.number),
            scenario.agent(executor.agent).name.clone(),
            scenario.catalog.in_words(&executor.resources),
            executor.started.clock(1),
            grouped(executor.load),
        ]
    });
    EXECUTORS.render(rows)
}

impl TextTable {
    /// The table after a blank line, or nothing if there are no rows.
    fn render(&self, rows: impl ExactSizeIterator<Item = Vec<String>>) -> String {
        let row_count = rows.len();
        if row_count == 0 {
            return String::new();
        }
        let head = self.head.iter().map(ToString::to_string).collect();
        let mut lines: Vec<Vec<String>> = vec![head];
        lines.extend(rows.take(self.max_rows));

        let mut widths = vec![0; self.head.len()];
        for line in &lines {
            for (width, cell) in widths.iter_mut().zip(line) {
                *width = cell.chars().count().max(*width);
            }
        }

        let mut text = String::from("\n");
        for line in &lines {
            let cells = line
                .iter()
                .enumerate()
                .map(|(column, cell)| self.pad(cell, column, widths[column]));
            text += &format!("{}\n", join(cells, "  "));
        }
        if row_count > self.max_rows {
            let left_out = grouped(row_count - self.max_rows);
            text += &format!("and {left_out} more; --json lists them all\n");
        }
        text
    }

    fn pad(&self, cell: &str, column: usize, width: usize) -> String {
        if column < self.word_columns {
            format!("{cell:<width$}")
        } else {
            format!("{cell:>width$}")
        }
    }
}
