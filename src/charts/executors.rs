//! A bar for each executor, through its states.

use super::pen::{ACCENT, ALARM, INK, MUTED, PAPER, Pen, STAGING, WAITING, colour, tint};
use super::{Chart, Drawn, Reading};
use crate::analysis::plots::{ExecutorRow, Phase, PlotData, value_at};
use crate::scenario::Path;
use crate::units::text::counted;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

fn name(row: &ExecutorRow) -> String {
    if row.folded > 0 {
        format!("{} ×{}", row.framework, row.folded)
    } else {
        format!("{} #{}", row.framework, row.number)
    }
}

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> Drawn<Backend> {
    let (layout, rows) = (chart.layout, &chart.data.executors);
    if rows.is_empty() {
        return pen.text(
            "No executor ran in this window.",
            (layout.left + 8, chart.height / 2),
            HPos::Left,
            MUTED,
        );
    }
    let highlighted = rows
        .iter()
        .position(|row| Some(&*row.framework) == chart.highlight);
    let labelled = chart.labelled_rows(highlighted.into_iter());
    for (index, row) in rows.iter().enumerate() {
        let (span, y) = (chart.row_span(index), chart.label_y(index));
        let ends = row
            .phases
            .iter()
            .skip(1)
            .map(|(column, _)| *column)
            .chain([chart.data.filled]);
        for (&(from, phase), to) in row.phases.iter().zip(ends) {
            let fill = match phase {
                Phase::Staging => STAGING,
                Phase::Idle => tint(colour(row.colour), 0.3),
                Phase::Busy(_) => colour(row.colour),
                Phase::Stopping => INK,
                Phase::Stray => WAITING,
                Phase::Ghost => tint(ALARM, 0.15),
                Phase::Ended => continue,
            };
            let left = layout.x_of_column(from);
            let right = layout.x_of_column(to).max(left + 1);
            pen.block((left, right), span, fill)?;
            if phase == Phase::Ghost {
                pen.block(
                    (left, right),
                    (span.1 - ((span.1 - span.0) / 5).max(1), span.1),
                    ALARM,
                )?;
            }
            if span.1 - span.0 >= 13
                && right - left >= 150
                && matches!(phase, Phase::Ghost | Phase::Stray)
            {
                pen.text(state_words(phase), (left + 5, y - 1), HPos::Left, INK)?;
            }
            if let Phase::Busy(load) = phase
                && span.1 - span.0 >= 12
                && right - left >= 20
            {
                pen.block((left, left + 1), span, tint(fill, 0.5))?;
                pen.text(&load.to_string(), (left + 5, y + 1), HPos::Left, PAPER)?;
            }
        }
        if labelled.contains(&index) {
            let ink = if Some(&*row.framework) == chart.highlight {
                ACCENT
            } else {
                MUTED
            };
            pen.label(&name(row), (layout.left - 8, y), ink)?;
            let agent = super::pen::tail(&row.agent, layout.width - layout.right - 6);
            pen.text(
                if row.folded > 0 { "several" } else { &agent },
                (layout.width - 2, y),
                HPos::Right,
                MUTED,
            )?;
        }
    }
    Ok(())
}

pub fn read(data: &PlotData, row: usize, column: u32) -> Option<Reading> {
    let row = data.executors.get(row)?;
    let state = match value_at(&row.phases, column) {
        None => "not yet started".into(),
        Some(Phase::Busy(load)) => format!("busy with {} of work", counted(load, "piece")),
        Some(phase) => state_words(phase).into(),
    };
    let why = row
        .ending
        .iter()
        .map(|(at, why)| (None, format!("Ends at {}. {why}", at.clock(1))));
    Some(Reading {
        selects_at: row.ending.as_ref().map(|(at, _)| *at),
        title: name(row),
        lines: [
            (
                None,
                format!(
                    "{}{} on {}",
                    if row.folded > 0 { "The first: " } else { "" },
                    row.size,
                    row.agent
                ),
            ),
            (None, state),
        ]
        .into_iter()
        .chain(why)
        .collect(),
        selects: Some(Path::new(&[
            "executors",
            &row.registration.to_string(),
            &row.number.to_string(),
        ])),
    })
}

pub fn state_words(phase: Phase) -> &'static str {
    match phase {
        Phase::Staging => "staging",
        Phase::Idle => "idle",
        Phase::Busy(_) => "busy",
        Phase::Stopping => "stopping",
        Phase::Stray => "alive, but believed gone",
        Phase::Ghost => "gone, but believed alive",
        Phase::Ended => "ended",
    }
}
