//! `run`, for a terminal.

use crate::analysis::{Ledger, Outcome};
use crate::units::text::{counted, grouped, join, listed, percent};
use std::fmt::Write;

const MAX_FRAMEWORKS: usize = 60;
const MAX_EXECUTORS: usize = 20;

pub fn summary(outcome: &Outcome) -> String {
    let (run, ledger) = (&outcome.run, &outcome.run.ledger);
    let scenario = &*ledger.scenario;
    let what_if = scenario
        .what_if
        .as_ref()
        .map_or_else(String::new, |name| format!(" (what-if {name})"));
    let mut text = format!(
        "{}{what_if}\nMesos {}, {} with {}\n{} in {} of simulated time, digest {}\n",
        scenario.title,
        scenario.master.version,
        counted(scenario.agents.len() as u64, "agent"),
        scenario.catalog.in_words(&ledger.total),
        counted(run.simulation.events(), "event"),
        ledger.now.clock(0),
        run.digest(),
    );
    text += &frameworks(ledger);
    text += &executors(ledger);
    let findings = run.findings();
    text += if findings.is_empty() {
        "\nNo findings.\n"
    } else {
        "\nFindings\n"
    };
    text.extend(
        run.summary()
            .still_waiting()
            .filter(|_| findings.is_empty())
            .map(|words| words + "\n"),
    );
    findings
        .iter()
        .for_each(|finding| text += &(finding_lines(finding) + "\n"));
    text
}

pub fn finding_lines(finding: &crate::analysis::Finding) -> String {
    let to = finding
        .to
        .map_or_else(|| "the end".into(), |to| to.clock(0));
    format!(
        "{}: {}, from {} to {to}\n  {}",
        finding.kind.name(),
        listed(&finding.subjects, 4),
        finding.from.clock(0),
        finding.evidence
    )
}

fn frameworks(ledger: &Ledger) -> String {
    let rows = ledger
        .scenario
        .frameworks
        .iter()
        .zip(&ledger.frameworks)
        .map(|(framework, tally)| {
            let counts = [
                tally.offers,
                tally.launched,
                tally.running,
                tally.finished,
                tally.lost,
                tally.work_finished,
                tally.waiting,
            ];
            let mut row = vec![framework.name.clone(), framework.spec.kind.name().into()];
            row.extend(counts.map(grouped));
            row.push(percent(ledger.share_in_use(&tally.used)));
            row
        });
    let head = [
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
    ];
    table(&head, 2, rows, MAX_FRAMEWORKS)
}

fn executors(ledger: &Ledger) -> String {
    let scenario = &ledger.scenario;
    let rows = ledger.executors.iter().map(|(id, executor)| {
        vec![
            format!(
                "{} #{}",
                scenario.framework(id.framework.scheduler).name,
                id.number
            ),
            scenario.agent(executor.agent).name.clone(),
            scenario.catalog.in_words(&executor.resources),
            executor.started.clock(1),
            grouped(executor.load),
        ]
    });
    table(
        &["Live executor", "Agent", "Size", "Started", "Load"],
        3,
        rows,
        MAX_EXECUTORS,
    )
}

/// The first `words` columns are set left and the rest right.
fn table(
    head: &[&str],
    words: usize,
    rows: impl ExactSizeIterator<Item = Vec<String>>,
    most: usize,
) -> String {
    let count = rows.len();
    if count == 0 {
        return String::new();
    }
    let head: Vec<String> = head.iter().map(|title| (*title).into()).collect();
    let rows: Vec<_> = std::iter::once(head).chain(rows.take(most)).collect();
    let mut text = String::from("\n");
    for row in &rows {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let width = rows
                .iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0);
            if column < words {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            }
        });
        text += &(join(cells, "  ") + "\n");
    }
    if count > most {
        let _ = writeln!(
            text,
            "and {} more; --json lists them all",
            grouped(count - most)
        );
    }
    text
}
