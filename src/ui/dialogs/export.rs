//! The Export dialog: the report, and every plot and table on its own.

use std::rc::Rc;

use yew::prelude::*;

use super::exported_figure::{ExportedFigure, Format};
use crate::analysis::experiment::table::Table;
use crate::charts;
use crate::export::{ReportRequest, csv};
use crate::scenario::Plot;
use crate::ui::browser::files;
use crate::ui::widgets::{Dispatch, button, error, muted, primary_button};
use crate::units::text::{counted, grouped, join};
use crate::views::studies::{ReportFiles, Study, StudyClient, StudyResult};
use crate::views::{Comparison, OpenScenario, OpenSweep, RunClient, SweepAction};

/// Everything that can be exported.
pub struct ExportSources<'a> {
    pub scenario: &'a OpenScenario,
    pub main_run: &'a RunClient,
    pub comparison: &'a Comparison,
    pub sweep: Option<&'a OpenSweep>,
    /// The plots on screen.
    pub plots: &'a [Plot],
    pub report: ReportRequest,
    pub studies: &'a StudyClient,
    pub dispatch: &'a Dispatch,
}

pub fn export(sources: &ExportSources) -> Html {
    let study = Study::Report(sources.report.clone());
    let result = sources.studies.result(&study);
    let report_controls = match result {
        Some(StudyResult::Report(files)) => {
            report_buttons(&sources.main_run.outline().title, files)
        }
        Some(StudyResult::Refused(reason)) => error(reason),
        _ => {
            let done = sources.studies.tally(&study).unwrap_or_default().done;
            html! { <p role="status">{ format!("Making its runs: {} so far…", grouped(done)) }</p> }
        }
    };
    let tables = match result {
        Some(StudyResult::Report(files)) => &files.tables[..],
        _ => &[],
    };
    html! {
        <>
            <h3>{ "Report" }</h3>
            { muted(&report_description(sources)) }
            { sources.sweep.map(|sweep| sweep_switch(sweep, sources.dispatch)) }
            <div>{ report_controls }</div>
            <h3>{ "Plots" }</h3>
            <ul>{ for figure_rows(sources) }</ul>
            <h3>{ "Tables" }</h3>
            <ul>{ for table_rows(tables, sources.main_run) }</ul>
        </>
    }
}

fn report_description(sources: &ExportSources) -> String {
    let outline = sources.main_run.outline();
    let what_ifs = sources.report.what_ifs.iter();
    let runs = join(
        what_ifs.map(|what_if| format!("“{}”", outline.title_of(what_if.as_deref()))),
        " and ",
    );
    let answers = match outline.questions.len() as u64 {
        0 => String::new(),
        count => format!(
            "It opens with the answers to {}. ",
            counted(count, "question")
        ),
    };
    format!("{answers}It shows {runs}. Use Compare to choose other runs.")
}

fn sweep_switch(sweep: &OpenSweep, dispatch: &Dispatch) -> Html {
    let onchange = dispatch.on(SweepAction::SetRunning(!sweep.is_running));
    html! {
        <label>
            <input type="checkbox" checked={sweep.is_running} {onchange} />
            { format!(" Include the sweep {}, and make any runs that it lacks", sweep.name) }
        </label>
    }
}

fn report_buttons(title: &str, report: &Rc<ReportFiles>) -> Html {
    let (title, saved) = (title.to_owned(), report.clone());
    let download = Callback::from(move |_| files::download_text(&title, "html", &saved.html));
    html! {
        <div class="report">
            { primary_button("Download report", download) }
            <CopyMarkdown text={report.markdown.clone()} />
        </div>
    }
}

/// Lists each plot on screen, once for each run, and then the sweep.
fn figure_rows(sources: &ExportSources) -> Vec<Html> {
    let outline = sources.main_run.outline();
    let mut runs = vec![(
        outline.title_of(sources.scenario.what_if()),
        sources.main_run,
    )];
    if let Some(side) = sources.comparison.side() {
        runs.push((outline.title_of(side.what_if()), sources.comparison.run()));
    }
    let mut rows = Vec::new();
    for &plot in sources.plots {
        for (index, &(run_title, run)) in runs.iter().enumerate() {
            let peer = runs.get(1 - index).map(|(_, peer)| *peer);
            let title = match peer {
                Some(_) => format!("{}, {run_title}", charts::plot_title(plot)),
                None => charts::plot_title(plot),
            };
            rows.extend(
                plot_figure(plot, run_title, run, peer).map(|figure| figure_row(&title, figure)),
            );
        }
    }
    let sweep = sources
        .sweep
        .and_then(|sweep| sources.studies.result(&sweep.study()));
    if let Some(StudyResult::Sweep { results, csv, .. }) = sweep
        && results.points.iter().any(|point| !point.runs.is_empty())
        && !csv.is_empty()
    {
        let (results, csv) = (results.clone(), csv.clone());
        rows.push(figure_row("Sweep", ExportedFigure::Sweep { results, csv }));
    }
    rows
}

/// Returns no figure if the plot's data has yet to arrive.
fn plot_figure(
    plot: Plot,
    run_title: &str,
    run: &RunClient,
    peer: Option<&RunClient>,
) -> Option<ExportedFigure> {
    match plot {
        // It is among the tables.
        Plot::Grants => None,
        Plot::Sequence => Some(ExportedFigure::Sequence(run.frame()?.clone())),
        _ => Some(ExportedFigure::Plot {
            plot,
            run_title: run_title.into(),
            data: run.plot_data()?.clone(),
            peer: peer.and_then(RunClient::plot_data).cloned(),
        }),
    }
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
fn table_rows(of_report: &[(String, String)], run: &RunClient) -> Vec<Html> {
    let mut tables = Vec::new();
    if let Some(Ok(grants)) = run.frame().and_then(|frame| frame.grants.clone()) {
        tables.push(("Grants up to the playhead".to_owned(), grants));
    }
    if let Some(metrics) = metrics_table(run) {
        tables.push(("Metrics".to_owned(), metrics));
    }
    tables.retain(|(_, table)| !table.rows.is_empty());
    let of_frame = tables
        .iter()
        .map(|(title, table)| table_row(title, csv(table)));
    of_report
        .iter()
        .map(|(title, text)| table_row(title, text.clone()))
        .chain(of_frame)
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

fn table_row(title: &str, text: String) -> Html {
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
