//! The report as one HTML page, with no script and nothing to fetch.

use super::Report;
use super::blocks::{Block, PlotBlock, VerdictLine};
use super::picture::{Bar, ClusterPicture};
use crate::analysis::experiment::table::Table;
use crate::charts::{Figure, Subject, Theme, palette_colour};
use crate::units::Time;
use crate::units::text::{decimal, fit_for_markup};

const STYLE: &str = include_str!("../../../static/styles/report.css");

impl Report {
    /// The whole report as an HTML document.
    pub fn html(&self) -> String {
        let title = escape(self.title());
        let body = blocks(&self.blocks());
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
}

fn blocks(all: &[Block]) -> String {
    all.iter().map(|own| block(own) + "\n").collect()
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => elements("h2", [text]),
        Block::Subheading(text) => elements("h3", [text]),
        Block::Paragraph(text) => elements("p", [text]),
        Block::Note(text) => format!("<p class=\"note\">{}</p>", escape(text)),
        Block::List(items) => format!("<ul>{}</ul>", elements("li", items)),
        Block::Verdicts(lines) => lines.iter().map(verdict).collect(),
        Block::Table(own) => table(own),
        Block::Cluster(picture) => cluster(picture),
        Block::Plot(own) => plot(own),
        Block::Sweep(results) => figure(Figure::new(Subject::Sweep(results)), "", ""),
        Block::Links(links) => {
            let anchor = |(words, address): &(&str, String)| {
                format!("<a href=\"{}\">{words}</a> ", escape(address))
            };
            format!(
                "<p class=\"links\">{}</p>",
                links.iter().map(anchor).collect::<String>()
            )
        }
        Block::Appendix(heading, inner) => {
            format!(
                "<section class=\"appendix\">{}{}</section>",
                elements("h2", [heading]),
                blocks(inner)
            )
        }
    }
}

/// Makes text safe inside an element, or inside an attribute in double quotes.
fn escape(text: &str) -> String {
    fit_for_markup(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Puts each text, escaped, into an element of its own.
fn elements(tag: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let element = |text: &str| format!("<{tag}>{}</{tag}>", escape(text));
    texts
        .into_iter()
        .map(|text| element(text.as_ref()))
        .collect()
}

fn verdict(line: &VerdictLine) -> String {
    let kind = if line.badge.is_some() {
        "check"
    } else {
        "answer"
    };
    format!(
        "<div class=\"verdict {kind} {}\"><p class=\"asked\">{}{}</p>{}{}</div>\n",
        line.verdict.name(),
        elements("b", line.badge),
        escape(&line.title),
        elements("p", [&line.sentence]),
        elements("small", &line.caveats)
    )
}

/// Each cell carries its heading, since a phone shows a row as a card.
fn table(table: &Table) -> String {
    let mut rows = String::new();
    for row in &table.rows {
        rows += "<tr>";
        for (cell, heading) in row.iter().zip(&table.headings) {
            let class = if Table::is_prose(cell) {
                " class=\"prose\""
            } else {
                ""
            };
            rows += &format!(
                "<td{class} data-heading=\"{}\">{}</td>",
                escape(heading),
                escape(cell)
            );
        }
        rows += "</tr>\n";
    }
    let head = elements("th", &table.headings);
    format!("<table><thead><tr>{head}</tr></thead>\n<tbody>{rows}</tbody></table>")
}

fn cluster(picture: &ClusterPicture) -> String {
    let mut zones = String::new();
    for zone in &picture.zones {
        zones += &format!(
            "<div class=\"zone\">{}{}<div class=\"bars\">{}</div></div>\n",
            elements("strong", [&zone.name]),
            elements("small", [&zone.summary]),
            zone.bars.iter().map(bar).collect::<String>()
        );
    }
    let key = |(name, colour): &(String, usize)| {
        format!(
            "<span><i style=\"{}\"></i>{}</span> ",
            background(*colour),
            escape(name)
        )
    };
    format!(
        "<figure><div class=\"zones\">{zones}</div><figcaption><p class=\"legend\">{}</p>{}</figcaption></figure>",
        picture.legend.iter().map(key).collect::<String>(),
        elements("small", [&picture.caption])
    )
}

fn bar(bar: &Bar) -> String {
    let part = |&(colour, fraction): &(usize, f64)| {
        format!(
            "<i style=\"{};width:{}%\"></i>",
            background(colour),
            decimal(fraction * 100.0, 1)
        )
    };
    let class = if bar.is_up { "bar" } else { "bar down" };
    format!(
        "<div class=\"{class}\">{}</div>",
        bar.parts.iter().map(part).collect::<String>()
    )
}

fn background(colour: usize) -> String {
    format!("background:{}", palette_colour(colour).hex(Theme::Light))
}

fn plot(block: &PlotBlock) -> String {
    let times: Vec<Time> = block.events.iter().map(|(time, _)| *time).collect();
    let subject = Subject::Plot {
        plot: block.plot,
        data: &block.data,
        peer: block.peer.as_ref(),
    };
    let mut key = elements("li", block.events.iter().map(|(_, words)| words));
    if !key.is_empty() {
        key = format!("<ol>{key}</ol>");
    }
    figure(
        Figure {
            events: &times,
            ..Figure::new(subject)
        },
        &block.run_title,
        &key,
    )
}

/// The figure is drawn twice, since the wide one cannot be read when it is shrunk to fit a phone.
fn figure(wide: Figure, caption: &str, key: &str) -> String {
    let narrow = Figure {
        width: Figure::PHONE_WIDTH,
        ..wide
    };
    let label = escape(&wide.title());
    format!(
        "<figure>{}<div class=\"wide\" role=\"img\" aria-label=\"{label}\">{}</div>\
         <div class=\"narrow\" role=\"img\" aria-label=\"{label}\">{}</div>{key}</figure>",
        elements("figcaption", [caption]),
        wide.svg(),
        narrow.svg()
    )
}
