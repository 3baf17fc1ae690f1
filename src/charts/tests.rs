use std::rc::Rc;

use plotters::prelude::*;

use super::{Chart, Layout};
use crate::analysis::Timeline;
use crate::analysis::plots::PlotData;
use crate::scenario::{Document, Plot, gallery};

fn data_of(text: &str) -> PlotData {
    let mut scenario = Document::parse(text).unwrap().scenario(None, &[]).unwrap();
    if scenario.agents.len() > 10_000 {
        Rc::make_mut(&mut scenario.config).end = crate::units::Time::from_secs_f64(36.0);
    }
    let mut timeline = Timeline::new(Rc::new(scenario));
    while !timeline.has_ended() {
        timeline.advance(u64::MAX);
    }
    timeline.overview(&Plot::all().collect::<Vec<_>>())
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
    chart
        .draw(&super::Pen::new(
            SVGBackend::with_string(&mut text, (800, 100)),
            super::Theme::Light,
        ))
        .unwrap();
    text
}

#[test]
fn hovering_reads_the_papers_figures() {
    let data = data_of(gallery::find("drf").unwrap());
    let lines = |plot| {
        chart(plot, &data)
            .read(700.0, 10.0)
            .unwrap()
            .lines
            .into_iter()
            .map(|(_, line)| line)
            .collect::<Vec<_>>()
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
    let data =
        data_of("agents.a.resources = 'cpus:1;licences:2'\nframeworks.'<b>&'.kind = 'custom'");
    assert!(svg(chart(Plot::Resources, &data)).contains("licences"));
    assert!(svg(chart(Plot::Offers, &data)).contains("&lt;b&gt;&amp;"));
}

#[test]
fn an_empty_cluster_draws_and_has_nothing_to_select() {
    let data = data_of("title = 'Nothing'");
    for plot in Plot::all() {
        assert!(svg(chart(plot, &data)).contains("<rect"));
        assert_eq!(
            chart(plot, &data)
                .read(400.0, 50.0)
                .and_then(|reading| reading.selects),
            None
        );
    }
}

/// Each is the plot that its story shows most, drawn small and without labels. `UPDATE_DOCS=1 cargo test` rewrites them.
#[test]
fn the_gallery_pictures_are_current() {
    for (name, text) in gallery::ENTRIES {
        let story = Document::parse(text)
            .unwrap()
            .scenario(None, &[])
            .unwrap()
            .story;
        let plot = story
            .iter()
            .rev()
            .filter(|step| step.what_if.is_none())
            .flat_map(|step| &step.plots)
            .find(|plot| **plot != Plot::Sequence)
            .unwrap();
        let (mut data, mut picture) = (data_of(text), String::new());
        super::fold_executors(&mut data);
        let chart = Chart {
            layout: Layout {
                width: 240,
                left: 0,
                right: 240,
            },
            height: 90,
            ..chart(*plot, &data)
        };
        chart
            .draw(&super::Pen::new(
                SVGBackend::with_string(&mut picture, (240, 90)),
                super::Theme::Light,
            ))
            .unwrap();
        let mut shapes: Vec<_> = picture
            .lines()
            .filter(|line| line.starts_with('<') && !line.contains("text"))
            .map(|line| line.replace(r#" opacity="1""#, ""))
            .collect();
        shapes.dedup();
        let path = format!("static/pictures/{name}.svg");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, shapes.concat()).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).unwrap() == shapes.concat(),
            "{path} is out of date: run UPDATE_DOCS=1 cargo test"
        );
    }
}

#[test]
fn a_shortened_label_keeps_its_numbers() {
    let shortened = ["jenkins-29 #0", "jenkins-9 #0", "15 frameworks", "marathon"]
        .map(|name| super::pen::shortened(name, 10));
    assert_eq!(
        shortened,
        ["je…-29 #0", "jen…-9 #0", "15 frame…", "marathon"]
    );
}
