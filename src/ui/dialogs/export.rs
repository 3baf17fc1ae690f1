//! The Export dialog: the report, and every plot and table on its own.

use std::rc::Rc;

use yew::prelude::*;

use super::exported_figure::{ExportedFigure, Format};
use crate::analysis::experiment::sweep::SweepResults;
use crate::analysis::experiment::table::{NumberFormat, Table};
use crate::charts;
use crate::export::{Report, csv};
use crate::scenario::Plot;
use crate::scenario::link::Link;
use crate::ui::browser::{address, files};
use crate::ui::widgets::{button, muted, primary_button};
use crate::units::text::{grouped, join};
use crate::views::{Comparison, JobPool, OpenScenario, OpenSweep, ReportRuns, RunClient};

/// Everything that can be exported.
pub struct ExportSources<'a> {
    pub scenario: &'a OpenScenario,
    pub main_run: &'a RunClient,
    pub comparison: &'a Comparison,
    pub sweep: Option<&'a OpenSweep>,
    /// The plots on screen.
    pub plots: &'a [Plot],
    pub report_runs: ReportRuns,
    /// The link that the report leads back to.
    pub link: Link,
    pub jobs: &'a JobPool,
}

pub fn export(sources: &ExportSources) -> Html {
    let sweep_results = sources.sweep.and_then(|sweep| sweep.results(sources.jobs));
    let report = sources.report_runs.report(
        sources.scenario.editor().valid(),
        sources.jobs,
        sweep_results.as_ref(),
        sources.link.address(&address::current()),
    );
    let report_controls = match &report {
        None => html! { <p role="status">{ "Running them…" }</p> },
        Some(Err(reason)) => html! { <p class="error">{ *reason }</p> },
        Some(Ok(report)) => report_buttons(&sources.main_run.outline().title, report),
    };
    let finished_report = report.as_ref().and_then(|report| report.as_ref().ok());
    html! {
        <>
            <h3>{ "Report" }</h3>
            { muted(&report_description(sources)) }
            { report_controls }
            <h3>{ "Plots" }</h3>
            <ul>{ for figure_rows(sources, sweep_results.as_ref()) }</ul>
            <h3>{ "Tables" }</h3>
            <ul>{ for table_rows(finished_report, sources.main_run) }</ul>
        </>
    }
}

fn report_description(sources: &ExportSources) -> String {
    let outline = sources.main_run.outline();
    let titles = sources
        .report_runs
        .what_ifs()
        .map(|what_if| format!("“{}”", outline.title_of(what_if)));
    let runs = join(titles, " against ");
    format!("Of {runs}, with the plots on screen. Use Compare to choose other runs.")
}

fn report_buttons(title: &str, report: &Report) -> Html {
    let title = title.to_owned();
    let page = report.html();
    let download = Callback::from(move |_| files::download_text(&title, "html", &page));
    html! {
        <div class="report">
            { primary_button("Download report", download) }
            <CopyMarkdown text={report.markdown()} />
        </div>
    }
}

/// Lists each plot on screen, once for each run, and then the sweep.
fn figure_rows(sources: &ExportSources, sweep_results: Option<&SweepResults>) -> Vec<Html> {
    let outline = sources.main_run.outline();
    let mut rows = Vec::new();
    for &plot in sources.plots {
        let title = charts::plot_title(plot);
        let Some(side) = sources.comparison.side() else {
            rows.extend(plot_row(&title, plot, sources.main_run));
            continue;
        };
        let main_title = format!("{title}, {}", outline.title_of(sources.scenario.what_if()));
        let other_title = format!("{title}, {}", outline.title_of(side.what_if()));
        rows.extend(plot_row(&main_title, plot, sources.main_run));
        rows.extend(plot_row(&other_title, plot, sources.comparison.run()));
    }
    if let Some(results) = sweep_results
        && let Some(table) = sources.sweep.and_then(|sweep| sweep.table(sources.jobs))
    {
        let results = Box::new(results.clone());
        rows.push(figure_row(
            "Sweep",
            ExportedFigure::Sweep { results, table },
        ));
    }
    rows
}

/// Returns no row if the plot's data has yet to arrive.
fn plot_row(title: &str, plot: Plot, run: &RunClient) -> Option<Html> {
    let figure = if plot == Plot::Grants {
        // It is among the tables.
        return None;
    } else if plot == Plot::Sequence {
        ExportedFigure::Sequence(run.frame()?.clone())
    } else {
        ExportedFigure::Plot(plot, run.plot_data()?.clone())
    };
    Some(figure_row(title, figure))
}

fn figure_row(title: &str, figure: ExportedFigure) -> Html {
    let figure = Rc::new(figure);
    let buttons = Format::ALL.map(|format| {
        let figure = figure.clone();
        let file_title = title.to_owned();
        let download = Callback::from(move |_| figure.download(&file_title, format));
        format_button(title, format, download)
    });
    html! { <li class="row"><span>{ title }</span>{ for buttons }</li> }
}

/// Lists the report's tables and the metrics on screen, leaving out any that are empty.
fn table_rows(report: Option<&Report>, run: &RunClient) -> Vec<Html> {
    let mut tables = Vec::new();
    if let Some(report) = report {
        let runs = report.titled_runs();
        let format = NumberFormat::Bare;
        let of_all_runs = [
            ("Outcome", report.outcomes()),
            ("Settings that differ", report.differences()),
            (
                "Comparison, by service",
                Table::from_services(&runs, format),
            ),
            ("Comparison, by job", Table::from_job_entries(&runs, format)),
            (
                "Comparison, by framework",
                Table::from_scores(&runs, format),
            ),
            ("Findings", Table::from_findings(&runs)),
            ("Work that waits", Table::from_other_waits(&runs)),
            ("Checks", report.checks()),
        ];
        tables.extend(of_all_runs.map(|(title, table)| (title.to_owned(), table)));
        for (title, run) in runs {
            let which = match run.jobs.left_out {
                0 => "Every job".to_owned(),
                _ => format!("The first {} jobs", grouped(run.jobs.jobs.len())),
            };
            tables.push((format!("{which}, {title}"), Table::from_jobs(run)));
        }
    }
    if let Some(Ok(grants)) = run.frame().and_then(|frame| frame.grants.clone()) {
        tables.push(("Grants up to the playhead".to_owned(), grants));
    }
    if let Some(metrics) = metrics_table(run) {
        tables.push(("Metrics".to_owned(), metrics));
    }
    tables
        .iter()
        .filter(|(_, table)| !table.rows.is_empty())
        .map(|(title, table)| table_row(title, table))
        .collect()
}

/// Returns the Metrics tab's rows, without the commas that group their digits.
fn metrics_table(run: &RunClient) -> Option<Table> {
    let metrics = run.frame()?.metrics.as_ref()?;
    let rows = metrics
        .rows
        .iter()
        .map(|(key, value)| vec![key.clone(), value.replace(',', "")]);
    Some(Table::new(&["Key", "Value"], rows))
}

fn table_row(title: &str, table: &Table) -> Html {
    let text = csv(table);
    let file_title = title.to_owned();
    let download = Callback::from(move |_| files::download_text(&file_title, "csv", &text));
    html! {
        <li class="row"><span>{ title }</span>{ format_button(title, Format::Csv, download) }</li>
    }
}

fn format_button(title: &str, format: Format, onclick: Callback<MouseEvent>) -> Html {
    let name = format.extension().to_uppercase();
    let label = format!("{title} as {name}");
    html! { <button type="button" aria-label={label} {onclick}>{ name }</button> }
}

#[derive(Properties, PartialEq)]
struct CopyMarkdownProps {
    text: String,
}

/// A button that copies the text and also shows it, since a clipboard may be missing.
#[component]
fn CopyMarkdown(CopyMarkdownProps { text }: &CopyMarkdownProps) -> Html {
    let is_shown = use_state(|| false);
    let is_copied = use_state(|| false);
    let copy = {
        let text = text.clone();
        let is_shown = is_shown.setter();
        let is_copied = is_copied.setter();
        Callback::from(move |_| {
            is_shown.set(true);
            files::copy_to_clipboard(&text, is_copied.clone());
        })
    };
    let status = if *is_copied {
        "Copied"
    } else {
        "Copy it from here"
    };
    html! {
        <>
            { button("Copy Markdown", copy) }
            if *is_shown {
                <span role="status">{ status }</span>
                <textarea
                    readonly=true
                    rows="5"
                    aria-label="Markdown summary"
                    value={text.clone()}
                />
            }
        </>
    }
}
