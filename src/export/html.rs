//! The report as one page, with no script and nothing to fetch.

use super::report::{Report, Run};
use crate::analysis::experiment::table::{Figures, Table};
use crate::analysis::plots::PlotData;
use crate::charts::{Figure, fold_executors, fold_frameworks};
use crate::scenario::Plot;

const STYLE: &str = include_str!("../../static/styles/report.css");
const MAX_PLOTTED_RUNS: usize = 6;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

fn each<Text: AsRef<str>>(tag: &str, texts: impl IntoIterator<Item = Text>) -> String {
    texts
        .into_iter()
        .map(|text| format!("<{tag}>{}</{tag}>", escaped(text.as_ref())))
        .collect()
}

/// Nothing, if the table is empty.
fn section(heading: &str, class: &str, table: &Table) -> String {
    if table.rows.is_empty() {
        return String::new();
    }
    let rows: String = table
        .rows
        .iter()
        .map(|row| format!("<tr>{}</tr>\n", each("td", row)))
        .collect();
    format!(
        "<h2>{heading}</h2>\n<table class=\"{class}\"><thead><tr>{}</tr></thead>\n<tbody>{rows}</tbody></table>\n",
        each("th", &table.head)
    )
}

fn figure(caption: &str, figure: Figure) -> String {
    format!(
        "<figure role=\"img\" aria-label=\"{}\">{}{}</figure>\n",
        escaped(&figure.title()),
        each("figcaption", [caption]),
        figure.svg()
    )
}

impl Report<'_> {
    pub fn html(&self) -> String {
        let (title, link, findings) = (
            escaped(&self.scenario.title),
            escaped(&self.link),
            self.findings(),
        );
        let parts = [
            each(
                "p",
                self.scenario
                    .description
                    .split("\n\n")
                    .filter(|paragraph| !paragraph.is_empty()),
            ),
            format!("<p><a href=\"{link}\">Open this in Offerlab</a></p>\n"),
            each("strong", self.warnings()),
            section("Outcome", "words", &self.outcomes()),
            section("Settings that differ", "words", &self.differences()),
            if findings.rows.is_empty() {
                "<h2>Findings</h2><p>None.</p>\n".into()
            } else {
                section("Findings", "words", &findings)
            },
            self.sweep.map_or_else(String::new, |results| {
                format!(
                    "<h2>Sweep</h2>{}{}",
                    each("p", results.conclusions()),
                    figure(&results.sweep.title, Figure::Sweep(results))
                )
            }),
            section(
                "Comparison, by framework",
                "figures",
                &self.scores(Figures::InWords),
            ),
            format!("<h2>Plots</h2>\n{}", self.plots()),
            section("Checks", "words", &self.checks()),
            format!(
                "<h2>The model's assumptions</h2>\n<ul>{}</ul>\n",
                each("li", self.assumptions())
            ),
            format!(
                "<h2>The link that reproduces it</h2>\n<p class=\"link\"><a href=\"{link}\">{link}</a></p>\n"
            ),
        ];
        format!(
            "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>{title}</title><style>{STYLE}</style></head>\n<body><main><h1>{title}</h1>\n{}</main></body></html>\n",
            parts.concat()
        )
    }

    /// Each plot of every run in turn. Two runs share their scales.
    fn plots(&self) -> String {
        let folded = |run: &Run| {
            let mut data = PlotData::clone(run.summary.plots.as_ref()?);
            fold_frameworks(&mut data, None);
            fold_executors(&mut data);
            Some(data)
        };
        let runs = Vec::from_iter(
            self.runs
                .iter()
                .take(MAX_PLOTTED_RUNS)
                .filter_map(|run| Some((run, folded(run)?))),
        );
        let figures = self.runs[0]
            .variant
            .plots
            .iter()
            .flat_map(|&plot| runs.iter().enumerate().map(move |run| (plot, run)))
            .map(|(plot, (index, (run, folded)))| {
                let data = run
                    .summary
                    .plots
                    .as_deref()
                    .filter(|_| plot == Plot::Shares)
                    .unwrap_or(folded);
                figure(
                    &run.title,
                    Figure::Plot {
                        plot,
                        data,
                        peer: (runs.len() == 2).then(|| &runs[1 - index].1),
                    },
                )
            });
        figures
            .chain(
                (self.runs.len() > runs.len())
                    .then(|| format!("<p>Only the first {MAX_PLOTTED_RUNS} runs are plotted.</p>")),
            )
            .collect()
    }
}
