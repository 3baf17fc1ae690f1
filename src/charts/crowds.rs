//! Executors too many for a bar each: a row for each framework, as tall as the number alive.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::pen::{INK, MUTED, Pen, colour};
use super::{Chart, Drawn, Reading};
use crate::analysis::plots::{FrameworkRow, PlotData, value_at};
use crate::scenario::Path;
use crate::units::text::{counted, grouped};

fn peak(row: &FrameworkRow) -> u64 {
    row.executors
        .iter()
        .map(|(_, alive)| *alive)
        .max()
        .unwrap_or(0)
}

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> Drawn<Backend> {
    let (layout, labelled) = (chart.layout, chart.labelled_rows(std::iter::empty()));
    let most = chart
        .both()
        .flat_map(|data| &data.frameworks)
        .map(peak)
        .max()
        .unwrap_or(0)
        .max(1);
    for (index, row) in chart.data.frameworks.iter().enumerate() {
        let (top, bottom) = chart.row_span(index);
        let ends = row
            .executors
            .iter()
            .skip(1)
            .map(|(column, _)| *column)
            .chain([chart.data.filled]);
        let steps = row
            .executors
            .iter()
            .zip(ends)
            .flat_map(|(&(from, alive), to)| {
                [from, to].map(|column| {
                    (
                        layout.x_of_column(column),
                        bottom - (alive * (bottom - top) as u64).div_ceil(most) as i32,
                    )
                })
            });
        pen.area(
            steps
                .chain([
                    (layout.x_of_column(chart.data.filled), bottom),
                    (layout.left, bottom),
                ])
                .collect(),
            colour(row.colour),
        )?;
        if labelled.contains(&index) {
            pen.label(&row.label(), (layout.left - 8, chart.label_y(index)), MUTED)?;
            pen.text(
                &grouped(peak(row)),
                (layout.width - 2, chart.label_y(index)),
                HPos::Right,
                INK,
            )?;
        }
    }
    Ok(())
}

pub fn read(data: &PlotData, row: usize, column: u32) -> Option<Reading> {
    let row = data.frameworks.get(row)?;
    let lines = vec![(
        None,
        format!(
            "{} alive",
            counted(value_at(&row.executors, column)?, "executor")
        ),
    )];
    Some(Reading {
        title: row.label(),
        lines,
        selects: Some(Path::new(&["frameworks", &row.name])),
        selects_at: None,
    })
}
