//! Draws and reads the plots of small scenarios, and keeps the gallery's pictures current.

use std::rc::Rc;

use super::chart::Band;
use super::graph::{Graph, Scale};
use super::{Chart, Figure, Layout, Pen, Subject, SweepChart, fold_executors};
use crate::analysis::Timeline;
use crate::analysis::experiment::sweep::SweepPlan;
use crate::analysis::plots::{COLUMNS, PlotData};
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
    let pen = Pen::for_svg(&mut text, chart.layout.width, chart.height);
    chart.draw(&pen).unwrap();
    drop(pen);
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

#[test]
fn a_graph_lines_up_with_the_time_axis_on_a_dense_screen() {
    let layout = Layout::new(800);
    let mut text = String::new();
    // Such a canvas reports twice the size that is drawn on.
    let surface = Pen::for_svg(&mut text, 1600, 400);
    let pen = surface.below(28);
    let band = Band {
        top: 10,
        bottom: 90,
    };
    let graph = Graph::over_time(&pen, layout, band, Scale::linear(0.0..4.0)).unwrap();

    assert_eq!(graph.pixel((0.0, 0.0)), (layout.left, 90));
    assert_eq!(graph.pixel((COLUMNS.into(), 4.0)), (layout.right, 10));
    assert_eq!(graph.pixel((500.0, 1.0)), (layout.x_of_column(500), 70));
}

#[test]
fn a_figures_text_is_eleven_pixels_high() {
    let data = plot_data("title = 'Nothing'");
    let figure = Figure::new(Subject::Plot {
        plot: Plot::Shares,
        data: &data,
        peer: None,
    });
    let svg = figure.svg();
    let texts = svg.matches("<text").count();
    assert!(texts > 0);
    assert_eq!(svg.matches(r#"font-size="11""#).count(), texts);
}

#[test]
fn a_heat_map_with_no_runs_yet_draws_and_finds_its_cells() {
    let text = r#"
        [sweep.grid]
        setting = "duration"
        values = "1, 2, 3"
        second_setting = "seed"
        second_values = "1, 2"
    "#;
    let sweep = scenario(text).sweeps[0].clone();
    let plan = SweepPlan::new(sweep, &Document::parse(text).unwrap()).unwrap();
    let results = plan.results(|_| None);
    assert!(
        Figure::new(Subject::Sweep(&results))
            .svg()
            .contains("duration")
    );

    // The cells are 100 pixels square, from x = 84 and from y = 226 upwards.
    let chart = SweepChart {
        results: &results,
        width: 392,
        height: 266,
    };
    assert_eq!(chart.point_at(90.0, 220.0), Some(results.index_of(0, 0)));
    assert_eq!(chart.point_at(290.0, 120.0), Some(results.index_of(2, 1)));
    assert_eq!(chart.point_at(80.0, 220.0), None);
    assert_eq!(chart.point_at(90.0, 230.0), None);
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
    *plots.find(|plot| plot.is_against_time()).unwrap()
}
