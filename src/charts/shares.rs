//! Each framework's dominant share of what is in use.

use super::palette::*;
use super::pen::{DrawResult, Pen};
use super::{Chart, Tooltip, TooltipLine};
use crate::analysis::plots::{FrameworkRow, PlotData};
use crate::units::Order;
use crate::units::text::percent;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

const MARGIN: i32 = 8;
const LINE_OF_TEXT: i32 = 13;
const MAX_LISTED: usize = 8;

/// Largest first, with those at zero left out.
fn ranked(data: &PlotData, column: u32) -> Vec<(&FrameworkRow, f32)> {
    let shares = data
        .frameworks
        .iter()
        .filter_map(|row| Some((row, row.share.at(column)?)));
    let mut shares: Vec<_> = shares
        .filter(|(row, share)| *share > 0.0 || row.ideal_share.at(column) > Some(0.0))
        .collect();
    shares.order_by(|left, right| right.1.total_cmp(&left.1));
    shares
}

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> DrawResult<Backend> {
    let (layout, data) = (chart.layout, chart.data);
    let highest = chart
        .data_on_scale()
        .flat_map(|data| &data.frameworks)
        .flat_map(|row| row.share.values().chain(row.ideal_share.values()))
        .fold(0.0, f32::max);
    let top = [0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8]
        .into_iter()
        .find(|top| *top >= highest)
        .unwrap_or(1.0);
    let y_of = |share: f32| {
        chart.height - MARGIN - (share / top * (chart.height - 2 * MARGIN) as f32).round() as i32
    };
    let parts: &[f32] = if chart.height < 110 {
        &[0.0, 0.5, 1.0]
    } else {
        &[0.0, 0.25, 0.5, 0.75, 1.0]
    };
    for share in parts.iter().map(|part| part * top) {
        pen.rect(
            layout.left..layout.right,
            y_of(share)..y_of(share) + 1,
            GRID,
        )?;
        pen.text(
            &percent(share.into()),
            (layout.left - 8, y_of(share)),
            HPos::Right,
            MUTED,
        )?;
    }
    for (index, row) in data
        .frameworks
        .iter()
        .enumerate()
        .filter(|(_, row)| row.share.values().any(|share| share > 0.0))
    {
        // Equal shares are the point of DRF, so equal lines are set side by side instead of hiding each other.
        let nudge = [-1, 1][index % 2];
        let steps = row.share.stretches(data.filled).flat_map(|share| {
            [share.from, share.to]
                .map(|column| (layout.x_of_column(column), y_of(share.value) + nudge))
        });
        pen.line(steps.collect(), colour(row.colour), 2)?;
    }
    for (index, row) in data.frameworks.iter().enumerate() {
        for x in (layout.left + index as i32 % 2 * 4..layout.right - 3).step_by(8) {
            let column = data.columns().at(layout.time_at(x.into(), data));
            if let Some(y) = row
                .ideal_share
                .at(column)
                .filter(|ideal| *ideal > 0.0 && column < data.filled)
                .map(y_of)
            {
                pen.rect(x..x + 3, y - 1..y + 1, colour(row.colour))?;
            }
        }
    }
    let mut free_from = 6;
    for (row, share) in ranked(data, data.filled).into_iter().take(MAX_LISTED) {
        let y = y_of(share).max(free_from);
        if y < chart.height - 4 {
            pen.line_key(&row.label(), (layout.right + 4, y), colour(row.colour))?;
        }
        free_from = y + LINE_OF_TEXT;
    }
    Ok(())
}

pub fn tooltip(data: &PlotData, column: u32) -> Tooltip {
    let shares = ranked(data, column);
    let ideal = |row: &FrameworkRow| {
        row.ideal_share
            .at(column)
            .map_or_else(String::new, |ideal| {
                format!(" (ideal {})", percent(ideal.into()))
            })
    };
    let listed = shares.iter().take(MAX_LISTED).map(|(row, share)| {
        (
            Some(row.colour),
            format!(
                "{}: {}{}",
                row.label(),
                percent((*share).into()),
                ideal(row)
            ),
        )
    });
    let rest = match shares.len() {
        0 => Some("Nothing is in use.".into()),
        count => (count > MAX_LISTED).then(|| format!("and {} more", count - MAX_LISTED)),
    };
    Tooltip {
        title: "Dominant shares".into(),
        lines: listed
            .chain(rest.map(|line| (None, line)))
            .map(|(colour, text)| TooltipLine { colour, text })
            .collect(),
        selects: None,
        selects_at: None,
    }
}
