//! For each resource, how much of the cluster is used and how much is out on offer.

use super::palette::*;
use super::pen::{DrawResult, Pen};
use super::{Chart, Tooltip, TooltipLine};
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

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let layout = chart.layout;
    for (index, series) in chart.data.resources.iter().enumerate() {
        let super::chart::Band { top, bottom } = chart.band(index);
        let most = chart
            .data_on_scale()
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
            (&series.total, GRID.tint(0.7)),
            (&held, colour(0).tint(0.4)),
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
            pen.polygon(outline, fill)?;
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

pub fn tooltip(data: &PlotData, column: u32) -> Option<Tooltip> {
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
    Some(Tooltip {
        title: "Cluster resources".into(),
        lines: data
            .resources
            .iter()
            .map(line)
            .map(|line| line.map(|(colour, text)| TooltipLine { colour, text }))
            .collect::<Option<_>>()?,
        selects: None,
        selects_at: None,
    })
}
