//! The tables and the plots that bear on a report's answers.

use super::blocks::{Block, PlotBlock, titled_table};
use super::{Report, ShownRun};
use crate::analysis::experiment::table::Table;
use crate::analysis::plots::PlotData;
use crate::analysis::plots::choice::{plots_showing, plots_showing_wait};
use crate::analysis::wording::event_words;
use crate::charts::{fold_executors, fold_frameworks};
use crate::scenario::{Plot, Scenario};
use crate::units::text::grouped;
use crate::units::{Order, Time};

const MAX_PLOTTED_RUNS: usize = 4;
const MAX_PLOTS_OF_A_RUN: usize = 3;
const MAX_EVENTS_MARKED: usize = 9;

impl Report {
    pub(super) fn evidence(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (answer, exhibits) in self
            .answers
            .iter()
            .filter(|(answer, _)| !answer.tables.is_empty())
        {
            blocks.push(Block::Subheading(answer.heading()));
            blocks.push(Block::Note(answer.method.clone()));
            for table in &answer.tables {
                blocks.push(Block::Table(table.plain()));
                if table.rows_left_out > 0 {
                    let note = match table.rows_left_out {
                        1 => "1 more row is left out.".to_owned(),
                        count => format!("{} more rows are left out.", grouped(count)),
                    };
                    blocks.push(Block::Note(note));
                }
            }
            if let Some(plot) = exhibits.iter().rev().find_map(|run| run.plot) {
                blocks.extend(plot_of_each(plot, exhibits));
            }
        }
        if let Some(results) = &self.sweep {
            blocks.push(Block::Subheading(results.question()));
            blocks.push(Block::Note(results.scope.clone()));
            blocks.push(Block::List(results.conclusions()));
            let charts = [Some(results.clone()), results.of_second_measure()]
                .into_iter()
                .flatten();
            blocks.extend(charts.map(|results| Block::Sweep(Box::new(results))));
        }

        let runs = self.titled_runs();
        blocks.extend(titled_table("Findings", Table::from_findings(&runs)));
        blocks.extend(titled_table(
            "Work that waits",
            Table::from_other_waits(&runs),
        ));
        let plotted = &self.runs[..self.runs.len().min(MAX_PLOTTED_RUNS)];
        for plot in self.plots_of_the_runs() {
            blocks.extend(plot_of_each(plot, plotted));
        }
        blocks
    }

    /// The plots that show what is wrong in any of the runs. If nothing is, and no question has
    /// its own plots, it is those that show the work being done.
    fn plots_of_the_runs(&self) -> Vec<Plot> {
        let first = &self.runs[0];
        let mut plots = Vec::new();
        if !first.scenario.observed.is_empty() {
            plots.extend([Plot::Observed, Plot::Offers]);
        }
        let summaries = || self.runs.iter().map(|run| &run.summary);
        let findings = summaries().flat_map(|run| &run.findings);
        plots.extend(findings.map(|finding| plots_showing(finding.kind)[0]));
        let waits = summaries().flat_map(|run| run.other_waits());
        plots.extend(waits.map(|long| plots_showing_wait(&long.wait)[0]));
        if self.answers.is_empty() {
            if summaries().any(|run| run.scores.services().next().is_some()) {
                plots.push(Plot::Services);
            }
            plots.push(Plot::Resources);
        }
        let mut chosen = Vec::new();
        for plot in plots {
            if !chosen.contains(&plot) && chosen.len() < MAX_PLOTS_OF_A_RUN {
                chosen.push(plot);
            }
        }
        chosen
    }
}

/// One plot of each run. Where there are just two runs, they share their scales.
fn plot_of_each(plot: Plot, runs: &[ShownRun]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let peer = (runs.len() == 2).then(|| folded_data(&runs[1 - index]));
        blocks.push(Block::Plot(Box::new(PlotBlock {
            run_title: run.title.clone(),
            plot,
            data: folded_data(run),
            peer,
            events: events_to_mark(&run.scenario),
        })));
    }
    blocks
}

/// Alike rows are folded together, so that a large cluster fits on a page.
fn folded_data(run: &ShownRun) -> PlotData {
    let mut data = run.summary.plots.as_deref().cloned().unwrap_or_default();
    fold_frameworks(&mut data, None);
    fold_executors(&mut data);
    data
}

/// The first occurrence of each of the earliest events, with its words.
fn events_to_mark(scenario: &Scenario) -> Vec<(Time, String)> {
    let events = scenario.events.iter();
    let timed =
        events.filter_map(|event| Some((event.schedule.times_until(scenario.end).next()?, event)));
    let mut timed: Vec<_> = timed.collect();
    timed.order_by_key(|(time, _)| *time);
    timed.truncate(MAX_EVENTS_MARKED);
    let mut marks = Vec::new();
    for (time, event) in timed {
        let mut words = format!(
            "At {}, the scenario {}",
            time.clock(0),
            event_words(event, &event.targets, scenario)
        );
        if let Some(count) = event.pick {
            words += &format!(", but only {count} of them");
        }
        if let Some(period) = event.schedule.every {
            words += &format!(", and again every {}", period.in_words());
        }
        marks.push((time, words + "."));
    }
    marks
}
