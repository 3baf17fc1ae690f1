//! The Export menu: the report, and every plot and table on its own.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::plot::pen_for;
use super::{address, files};
use crate::analysis::experiment::sweep::Results;
use crate::analysis::experiment::table::{Figures, Table};
use crate::analysis::plots::PlotData;
use crate::charts::{Figure, Theme, fold_executors, fold_frameworks, sequence_table, table};
use crate::export::{Report, csv};
use crate::scenario::Plot;
use crate::units::text::join;
use crate::views::Page;
use crate::views::frame::Frame;

/// Something on screen that can be saved. It is drawn only once its button is pressed.
#[derive(Clone)]
enum Shown {
    Plot(Plot, Rc<PlotData>),
    Sequence(Rc<Frame>),
    Sweep(Rc<(Results, Table)>),
}

impl Shown {
    fn with_figure<Output>(&self, take: impl FnOnce(Figure) -> Output) -> Output {
        match self {
            Self::Plot(plot, data) => {
                let mut data = PlotData::clone(data);
                if *plot == Plot::Offers {
                    fold_frameworks(&mut data, None);
                }
                fold_executors(&mut data);
                take(Figure::Plot {
                    plot: *plot,
                    data: &data,
                    peer: None,
                })
            }
            Self::Sequence(frame) => take(Figure::Sequence(
                &frame.sequence.clone().unwrap_or_default(),
            )),
            Self::Sweep(sweep) => take(Figure::Sweep(&sweep.0)),
        }
    }

    fn table(&self) -> Table {
        match self {
            Self::Plot(plot, data) => table(*plot, data, 1),
            Self::Sequence(frame) => sequence_table(&frame.sequence.clone().unwrap_or_default()),
            Self::Sweep(sweep) => sweep.1.clone(),
        }
    }

    fn save(&self, title: &str, format: &str) {
        match format {
            "svg" => files::save(title, format, &self.with_figure(|figure| figure.svg())),
            "png" => self
                .with_figure(png_url)
                .into_iter()
                .for_each(|url| files::download(title, format, &url)),
            _ => files::save(title, format, &csv(&self.table())),
        }
    }
}

fn png_url(figure: Figure) -> Option<String> {
    let canvas: HtmlCanvasElement = gloo::utils::document()
        .create_element("canvas")
        .ok()?
        .unchecked_into();
    figure
        .draw(&pen_for(
            canvas.clone(),
            (Figure::WIDTH, figure.height()),
            2.0,
            Theme::Light,
        )?)
        .ok()?;
    canvas.to_data_url().ok()
}

fn row(
    title: String,
    formats: &[&'static str],
    save: impl Fn(&str, &str) + Clone + 'static,
) -> Html {
    let buttons = formats.iter().map(|&format| {
        let (name, own, save) = (format.to_uppercase(), title.clone(), save.clone());
        html! { <button type="button" aria-label={format!("{title} as {name}")} onclick={move |_| save(&own, format)}>{ &name }</button> }
    });
    html! { <li class="row"><span>{ &title }</span>{ for buttons }</li> }
}

fn table_row((title, table): (&str, Table)) -> Option<Html> {
    let text: Rc<str> = (!table.rows.is_empty()).then(|| csv(&table))?.into();
    Some(row(title.into(), &["csv"], move |title, format| {
        files::save(title, format, &text)
    }))
}

fn shown(page: &Page, sweep: Option<&Results>) -> Vec<(String, Shown)> {
    let other = page
        .comparison
        .as_ref()
        .map(|other| (&other.what_if, &other.plot_data, &other.frame));
    let sides = std::iter::once((&page.what_if, &page.plot_data, &page.frame)).chain(other);
    let plots = page.plots.iter().flat_map(|&plot| {
        sides.clone().filter_map(move |(what_if, data, frame)| {
            let run = other.map_or_else(String::new, |_| {
                format!(", {}", page.outline.title_of(what_if.as_deref()))
            });
            Some((
                crate::charts::title(plot) + &run,
                if plot == Plot::Sequence {
                    Shown::Sequence(frame.clone()?)
                } else {
                    Shown::Plot(plot, data.clone()?)
                },
            ))
        })
    });
    plots
        .chain(
            sweep
                .cloned()
                .zip(page.sweep_table())
                .map(|sweep| ("Sweep".into(), Shown::Sweep(Rc::new(sweep)))),
        )
        .collect()
}

pub fn view(page: &Page) -> Html {
    let (variants, sweep) = (page.report_variants(), page.sweep_results());
    let report = page.report(&variants, sweep.as_ref(), &address::here());
    let ready = report.as_ref().and_then(|report| report.as_ref().ok());
    let metrics = page
        .frame
        .as_ref()
        .and_then(|frame| frame.snapshot.as_ref())
        .map(|snapshot| {
            (
                "Metrics",
                Table::new(
                    &["Key", "Value"],
                    snapshot
                        .rows
                        .iter()
                        .map(|(key, value)| vec![key.clone(), value.replace(',', "")]),
                ),
            )
        });
    let tables = ready.into_iter().flat_map(|report| {
        [
            ("Outcome", report.outcomes()),
            ("Settings that differ", report.differences()),
            ("Comparison, by framework", report.scores(Figures::Bare)),
            ("Findings", report.findings()),
            ("Checks", report.checks()),
        ]
    });
    html! {
        <>
            <h3>{ "Report" }</h3>
            <p class="muted">{ format!("Of {}, with the plots on screen. Use Compare to choose other runs.", join(variants.iter().map(|variant| format!("“{}”", page.outline.title_of(variant.what_if.as_deref()))), " against ")) }</p>
            { match &report {
                None => html! { <p role="status">{ "Running them…" }</p> },
                Some(Err(why)) => html! { <p class="error">{ why }</p> },
                Some(Ok(report)) => report_buttons(&page.outline.title, report),
            } }
            <h3>{ "Plots" }</h3>
            <ul>{ for shown(page, sweep.as_ref()).into_iter().map(|(title, own)| row(title, &["svg", "png", "csv"], move |title, format| own.save(title, format))) }</ul>
            <h3>{ "Tables" }</h3>
            <ul>{ for tables.chain(metrics).filter_map(table_row) }</ul>
        </>
    }
}

fn report_buttons(title: &str, report: &Report) -> Html {
    let (title, page) = (title.to_owned(), report.html());
    html! {
        <div class="report">
            <button type="button" class="primary" onclick={move |_| files::save(&title, "html", &page)}>{ "Download report" }</button>
            <Markdown text={report.markdown()} />
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct MarkdownProps {
    text: String,
}

/// The text is shown too, since a clipboard may be missing.
#[component]
fn Markdown(MarkdownProps { text }: &MarkdownProps) -> Html {
    let (is_shown, is_copied) = (use_state(|| false), use_state(|| false));
    let (show, copied, own) = (is_shown.setter(), is_copied.setter(), text.clone());
    let onclick = move |_| {
        show.set(true);
        files::copy(&own, copied.clone());
    };
    html! {
        <>
            <button type="button" {onclick}>{ "Copy Markdown" }</button>
            if *is_shown {
                <span role="status">{ if *is_copied { "Copied" } else { "Copy it from here" } }</span>
                <textarea readonly=true rows="5" aria-label="Markdown summary" value={text.clone()} />
            }
        </>
    }
}
