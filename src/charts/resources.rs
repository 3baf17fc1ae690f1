//! For each resource, how much of the cluster is used and how much is out on offer.

use super::pen::{GRID, MUTED, Pen, colour, tint};
use super::{Chart, Drawn, Reading};
use crate::analysis::plots::{PlotData, ResourceSeries};
use crate::units::text::{decimal, grouped};
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

fn amount(series: &ResourceSeries, value: f32) -> String {
    match &*series.name {
        "mem" | "disk" => format!("{} GB", grouped(decimal(f64::from(value) / 1024.0, 1))),
        _ => grouped(decimal(value.into(), 1)),
    }
}

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> Drawn<Backend> {
    let layout = chart.layout;
    for (index, series) in chart.data.resources.iter().enumerate() {
        let (top, bottom) = chart.row_span(index);
        let most = chart
            .both()
            .flat_map(|data| &data.resources)
            .filter(|own| own.name == series.name)
            .flat_map(|own| &own.total)
            .copied()
            .fold(0.0, f32::max);
        let held: Vec<f32> = series
            .used
            .iter()
            .zip(&series.offered)
            .map(|(used, offered)| used + offered)
            .collect();
        for (values, fill) in [
            (&series.total, tint(GRID, 0.7)),
            (&held, tint(colour(0), 0.4)),
            (&series.used, colour(0)),
        ] {
            let steps = (0..).zip(values).flat_map(|(column, value)| {
                let y = bottom - (value / most * (bottom - top - 2) as f32).round() as i32;
                [column, column + 1].map(|edge| (layout.x_of_column(edge), y))
            });
            let base = [
                (layout.x_of_column(values.len() as u32), bottom),
                (layout.left, bottom),
            ];
            let mut outline: Vec<_> = steps.chain(base).collect();
            outline.dedup();
            pen.area(outline, fill)?;
        }
        pen.label(&series.name, (layout.left - 8, chart.label_y(index)), MUTED)?;
        pen.text(
            &amount(series, most),
            (layout.width - 2, chart.label_y(index)),
            HPos::Right,
            MUTED,
        )?;
    }
    Ok(())
}

pub fn read(data: &PlotData, column: u32) -> Option<Reading> {
    let line = |series: &ResourceSeries| {
        let at = |values: &[f32]| {
            values
                .get(column as usize)
                .map(|value| amount(series, *value))
        };
        Some((
            None,
            format!(
                "{}: {} used and {} offered, of {}",
                series.name,
                at(&series.used)?,
                at(&series.offered)?,
                at(&series.total)?
            ),
        ))
    };
    Some(Reading {
        title: "Cluster resources".into(),
        lines: data.resources.iter().map(line).collect::<Option<_>>()?,
        selects: None,
        selects_at: None,
    })
}
