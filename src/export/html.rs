//! The report as one HTML page, with no script and nothing to fetch.

use super::report::{Report, ReportedRun};
use crate::analysis::experiment::table::{NumberFormat, Table};
use crate::analysis::plots::PlotData;
use crate::charts::{Figure, fold_executors, fold_frameworks};
use crate::scenario::Plot;

const STYLE: &str = include_str!("../../static/styles/report.css");
const MAX_PLOTTED_RUNS: usize = 6;
/// The style sheet's classes for a table that is mostly text, and for one that is mostly numbers.
const OF_WORDS: &str = "words";
const OF_FIGURES: &str = "figures";

/// A run whose plots are drawn.
struct PlottedRun<'a> {
    title: &'a str,
    data: &'a PlotData,
    /// The same data with alike rows folded together, so that a large cluster fits on a page.
    folded: PlotData,
}

impl<'a> PlottedRun<'a> {
    fn new(run: &'a ReportedRun) -> Option<Self> {
        let data = run.summary.plots.as_deref()?;
        let mut folded = data.clone();
        fold_frameworks(&mut folded, None);
        fold_executors(&mut folded);
        Some(Self {
            title: &run.title,
            data,
            folded,
        })
    }
}

impl Report<'_> {
    /// The whole report as an HTML document.
    pub fn html(&self) -> String {
        let title = escape(&self.scenario.title);
        let body = self.html_body();
        format!(
            "<!doctype html>\n\
             <html lang=\"en\"><head><meta charset=\"utf-8\">\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" \
             content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title><style>{STYLE}</style></head>\n\
             <body><main><h1>{title}</h1>\n\
             {body}</main></body></html>\n"
        )
    }

    fn html_body(&self) -> String {
        let link = escape(&self.link);
        let paragraphs = self.scenario.description.split("\n\n");
        let mut html = elements("p", paragraphs.filter(|paragraph| !paragraph.is_empty()));
        html += &format!("<p><a href=\"{link}\">Open this in Offerlab</a></p>\n");
        html += &elements("strong", self.warnings());
        let runs = self.titled_runs();
        html += &section("Services and jobs", OF_WORDS, &Table::from_work(&runs));
        html += &section("Outcome", OF_WORDS, &self.outcomes());
        html += &section("Settings that differ", OF_WORDS, &self.differences());

        if runs.iter().all(|(_, run)| run.is_healthy()) {
            html += "<h2>Findings</h2><p>None.</p>\n";
        }
        html += &section("Findings", OF_WORDS, &Table::from_findings(&runs));
        html += &section("Work that waits", OF_WORDS, &Table::from_other_waits(&runs));
        if let Some(results) = self.sweep {
            html += "<h2>Sweep</h2>";
            html += &elements("p", results.conclusions());
            html += &figure(&results.sweep.title, Figure::Sweep(results));
        }

        let format = NumberFormat::InWords;
        for (heading, table) in [
            ("By service", Table::from_services(&runs, format)),
            ("By job", Table::from_job_entries(&runs, format)),
            (
                "Real and simulated waits",
                Table::from_replayed_waits(&runs, format),
            ),
            (
                "Comparison, by framework",
                Table::from_scores(&runs, format),
            ),
        ] {
            html += &section(heading, OF_FIGURES, &table);
        }
        html += "<h2>Plots</h2>\n";
        html += &self.html_plots();
        html += &section("Checks", OF_WORDS, &self.checks());
        html += "<h2>The model's assumptions</h2>\n";
        html += &format!("<ul>{}</ul>\n", elements("li", self.assumptions()));
        html += "<h2>The link that reproduces it</h2>\n";
        html += &format!("<p class=\"link\"><a href=\"{link}\">{link}</a></p>\n");
        html
    }

    /// Each plot of every run in turn. Where there are just two runs, they share their scales.
    fn html_plots(&self) -> String {
        let first_runs = self.runs.iter().take(MAX_PLOTTED_RUNS);
        let runs: Vec<PlottedRun> = first_runs.filter_map(PlottedRun::new).collect();

        let mut html = String::new();
        for &plot in &self.runs[0].variant.plots {
            for (index, run) in runs.iter().enumerate() {
                // Shares are drawn as lines and not as rows, so there is nothing to fold.
                let data = if plot == Plot::Shares {
                    run.data
                } else {
                    &run.folded
                };
                let peer = if runs.len() == 2 {
                    Some(&runs[1 - index].folded)
                } else {
                    None
                };
                html += &figure(run.title, Figure::Plot { plot, data, peer });
            }
        }
        if self.runs.len() > runs.len() {
            html += &format!("<p>Only the first {MAX_PLOTTED_RUNS} runs are plotted.</p>");
        }
        html
    }
}

/// Makes text safe inside an element, or inside an attribute in double quotes.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Puts each text, escaped, into an element of its own.
fn elements(tag: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut html = String::new();
    for text in texts {
        html += &format!("<{tag}>{}</{tag}>", escape(text.as_ref()));
    }
    html
}

/// A table under its heading, or nothing if the table has no rows.
fn section(heading: &str, class: &str, table: &Table) -> String {
    if table.rows.is_empty() {
        return String::new();
    }
    let head = elements("th", &table.headings);
    let mut rows = String::new();
    for row in &table.rows {
        rows += &format!("<tr>{}</tr>\n", elements("td", row));
    }
    format!(
        "<h2>{heading}</h2>\n\
         <table class=\"{class}\"><thead><tr>{head}</tr></thead>\n\
         <tbody>{rows}</tbody></table>\n"
    )
}

fn figure(caption: &str, figure: Figure) -> String {
    let label = escape(&figure.title());
    let caption = elements("figcaption", [caption]);
    let svg = figure.svg();
    format!("<figure role=\"img\" aria-label=\"{label}\">{caption}{svg}</figure>\n")
}
