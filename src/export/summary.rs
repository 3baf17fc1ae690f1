//! The summary that `offerlab run` prints for a terminal.

use crate::analysis::diagnose::findings::LongWait;
use crate::analysis::experiment::table::{NumberFormat, end_in_words};
use crate::analysis::experiment::trial::RunSummary;
use crate::analysis::observe::scores::Scores;
use crate::analysis::{Finding, Ledger, Outcome};
use crate::units::text::{counted, grouped, join, listed, percent};

const MAX_SUBJECTS_NAMED: usize = 4;
const MAX_WAITS_LISTED: usize = 10;

/// The layout of a table in columns of spaces.
struct TextTable {
    head: &'static [&'static str],
    /// This many columns hold words and are set to the left. The rest hold numbers.
    word_columns: usize,
    max_rows: usize,
}

const SERVICES: TextTable = TextTable {
    head: &["Service", "Wanted", "Running", "Lowest", "Short for"],
    word_columns: 1,
    max_rows: 40,
};

const JOBS: TextTable = TextTable {
    head: &[
        "Jobs",
        "Submitted",
        "Finished",
        "Mean time",
        "Tasks waiting",
        "Longest wait",
    ],
    word_columns: 1,
    max_rows: 40,
};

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

/// Describes the end of a run: the cluster, the services and jobs, each framework, the live
/// executors, the findings and any other waits.
pub fn summary(outcome: &Outcome) -> String {
    let ledger = &outcome.recorder.ledger;
    let run = outcome.recorder.summary();
    let mut text = heading(outcome);
    text += &services(&run.scores);
    let rollouts = run.scores.rollouts_in_words();
    if !rollouts.is_empty() {
        text += &format!("\n{}\n", rollouts.join("\n"));
    }
    text += &jobs(&run.scores);
    let replayed_waits = run.scores.replayed_waits_in_words();
    if !replayed_waits.is_empty() {
        text += &format!("\n{}\n", replayed_waits.join("\n"));
    }
    text += &frameworks(ledger);
    text += &executors(ledger);
    text += &troubles(&run);
    text
}

fn troubles(run: &RunSummary) -> String {
    if run.is_healthy() {
        return "\nNo findings.\n".into();
    }
    let mut text = String::new();
    if !run.findings.is_empty() {
        text += "\nFindings\n";
    }
    for finding in &run.findings {
        text += &format!("{}\n", finding_lines(finding));
    }
    let waits = run.other_waits();
    if !waits.is_empty() {
        text += "\nWork that waits\n";
    }
    for wait in waits.iter().take(MAX_WAITS_LISTED) {
        text += &format!("{}\n", wait_lines(wait));
    }
    if waits.len() > MAX_WAITS_LISTED {
        let left_out = grouped(waits.len() - MAX_WAITS_LISTED);
        text += &format!("and {left_out} more; --json lists them all\n");
    }
    if let Some(sentence) = run.undone_work() {
        text += &format!("\n{sentence}\n");
    }
    text
}

/// A wait in two lines: what waits and when, and then why.
pub fn wait_lines(long: &LongWait) -> String {
    let cause = long.wait.cause().name();
    let title = long.title();
    let from = long.from.clock(0);
    let to = end_in_words(long.to);
    let detail = long.wait.detail();
    format!("{cause}: {title}, from {from} to {to}\n  {detail}")
}

/// A line that says whom a finding concerns and when, and then a line for each piece of evidence.
pub fn finding_lines(finding: &Finding) -> String {
    let kind = finding.kind.name();
    let subjects = listed(&finding.subjects, MAX_SUBJECTS_NAMED);
    let from = finding.from.clock(0);
    let to = end_in_words(finding.to);
    format!(
        "{kind}: {subjects}, from {from} to {to}\n  {}",
        finding.evidence.join("\n  ")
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

fn services(scores: &Scores) -> String {
    let format = NumberFormat::InWords;
    let mut rows = Vec::new();
    for (score, service) in scores.services() {
        rows.push(vec![
            score.title(),
            grouped(service.wanted),
            grouped(service.running),
            service.lowest_running.map_or(format.blank(), grouped),
            format.seconds(Some(service.short_seconds)),
        ]);
    }
    SERVICES.render(rows.into_iter())
}

fn jobs(scores: &Scores) -> String {
    let format = NumberFormat::InWords;
    let mut rows = Vec::new();
    for (score, jobs) in scores.job_entries() {
        rows.push(vec![
            score.title(),
            grouped(jobs.submitted),
            grouped(jobs.finished),
            format.seconds(jobs.times.map(|times| times.mean)),
            grouped(score.waiting),
            format.seconds(score.waits.map(|waits| waits.worst)),
        ]);
    }
    JOBS.render(rows.into_iter())
}

fn frameworks(ledger: &Ledger) -> String {
    let frameworks = ledger.scenario.frameworks.iter().zip(&ledger.frameworks);
    let rows = frameworks.map(|(framework, totals)| {
        vec![
            framework.name.clone(),
            framework.spec.kind.name().into(),
            grouped(totals.offers),
            grouped(totals.work.launched),
            grouped(totals.work.running),
            grouped(totals.work.finished),
            grouped(totals.work.lost),
            grouped(totals.work.work_finished),
            grouped(totals.work.waiting),
            percent(ledger.share_in_use(&totals.work.used)),
        ]
    });
    FRAMEWORKS.render(rows)
}

fn executors(ledger: &Ledger) -> String {
    let scenario = &ledger.scenario;
    let alive: Vec<_> = ledger.executors.iter().collect();
    let rows = alive.into_iter().map(|(id, executor)| {
        vec![
            format!("{} #{}", executor.owner(id, scenario), id.number),
            scenario.agent(executor.agent).name.clone(),
            scenario.catalog.in_words(&executor.resources()),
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
