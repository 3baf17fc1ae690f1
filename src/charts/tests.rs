//! Draws and reads the plots of small scenarios, and keeps the gallery's pictures current.

use std::rc::Rc;

use plotters::prelude::SVGBackend;

use super::{Chart, Layout, Pen, Theme, fold_executors};
use crate::analysis::Timeline;
use crate::analysis::plots::PlotData;
use crate::scenario::{Document, Plot, Scenario, gallery};
use crate::units::Time;

/// A cluster of more agents than this is simulated only for its first few seconds.
const HUGE_CLUSTER: usize = 10_000;
const HUGE_CLUSTER_SECONDS: f64 = 36.0;

/// A gallery picture has no margins, and so no room for labels.
const PICTURE_LAYOUT: Layout = Layout {
    width: 240,
    left: 0,
    right: 240,
};
const PICTURE_HEIGHT: i32 = 90;

fn scenario(text: &str) -> Scenario {
    Document::parse(text).unwrap().scenario(None, &[]).unwrap()
}

/// Runs a scenario, and returns the data of all its plots.
fn plot_data(text: &str) -> PlotData {
    let mut scenario = scenario(text);
    if scenario.agents.len() > HUGE_CLUSTER {
        Rc::make_mut(&mut scenario.config).end = Time::from_secs_f64(HUGE_CLUSTER_SECONDS);
    }
    let mut timeline = Timeline::new(Rc::new(scenario));
    while !timeline.has_ended() {
        timeline.advance(u64::MAX);
    }
    let plots: Vec<Plot> = Plot::all().collect();
    timeline.overview(&plots)
}

fn chart(plot: Plot, data: &PlotData) -> Chart<'_> {
    Chart {
        plot,
        data,
        layout: Layout::new(800),
        height: 100,
        highlight: None,
        peer: None,
    }
}

fn svg(chart: Chart) -> String {
    let mut text = String::new();
    let size = (chart.layout.width as u32, chart.height as u32);
    let backend = SVGBackend::with_string(&mut text, size);
    chart.draw(&Pen::new(backend, Theme::Light)).unwrap();
    text
}

#[test]
fn hovering_reads_the_papers_figures() {
    let data = plot_data(gallery::find("drf").unwrap());
    let lines = |plot| -> Vec<String> {
        let tooltip = chart(plot, &data).tooltip(700.0, 10.0).unwrap();
        tooltip.lines.into_iter().map(|line| line.text).collect()
    };
    assert_eq!(
        lines(Plot::Shares),
        ["a: 66.7 % (ideal 66.7 %)", "b: 66.7 % (ideal 66.7 %)"]
    );
    assert_eq!(
        lines(Plot::Resources)[0],
        "cpus: 9 used and 0 offered, of 9"
    );
    assert_eq!(lines(Plot::Executors)[0], "1 CPU, 4 GB on machine");
}

#[test]
fn any_named_scalar_gets_a_row_and_names_stay_text() {
    let text = "agents.a.resources = 'cpus:1;licences:2'\nframeworks.'<b>&'.kind = 'custom'";
    let data = plot_data(text);
    assert!(svg(chart(Plot::Resources, &data)).contains("licences"));
    assert!(svg(chart(Plot::Offers, &data)).contains("&lt;b&gt;&amp;"));
}

#[test]
fn an_empty_cluster_draws_and_has_nothing_to_select() {
    let data = plot_data("title = 'Nothing'");
    for plot in Plot::all() {
        let chart = chart(plot, &data);
        assert!(svg(chart).contains("<rect"));
        let tooltip = chart.tooltip(400.0, 50.0);
        assert_eq!(tooltip.and_then(|tooltip| tooltip.selects), None);
    }
}

/// `UPDATE_DOCS=1 cargo test` rewrites the pictures.
#[test]
fn the_gallery_pictures_are_current() {
    for (name, text) in gallery::ENTRIES {
        let picture = gallery_picture(text);
        let path = format!("static/pictures/{name}.svg");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &picture).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).unwrap() == picture,
            "{path} is out of date: run UPDATE_DOCS=1 cargo test"
        );
    }
}

/// Draws a scenario's main plot small, and keeps only the shapes, on one line.
fn gallery_picture(text: &str) -> String {
    let mut data = plot_data(text);
    fold_executors(&mut data);
    let drawing = svg(Chart {
        layout: PICTURE_LAYOUT,
        height: PICTURE_HEIGHT,
        ..chart(main_plot(&scenario(text)), &data)
    });
    let mut shapes: Vec<String> = drawing
        .lines()
        .filter(|line| line.starts_with('<') && !line.contains("text"))
        .map(|line| line.replace(r#" opacity="1""#, ""))
        .collect();
    shapes.dedup();
    shapes.concat()
}

/// Returns the first plot over time in the last step of the story that shows the baseline in one.
fn main_plot(scenario: &Scenario) -> Plot {
    let steps = scenario.story.iter().rev();
    let baseline_steps = steps.filter(|step| step.what_if.is_none());
    let mut plots = baseline_steps.flat_map(|step| &step.plots);
    *plots.find(|plot| **plot != Plot::Sequence).unwrap()
}
