//! Who got offers when, what became of them, and who was waiting meanwhile.

use super::pen::{ACCENT, ALARM, INK, MUTED, Pen, WAITING, colour, tint};
use super::{Chart, Drawn, Reading};
use crate::analysis::plots::{COLUMNS, FrameworkRow, OfferMark, PlotData, value_at};
use crate::scenario::{Path, Plot};
use crate::units::text::{counted, grouped, listed};
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

/// The part of the right-hand margin that a total's bar leaves for its figure.
const ROOM_FOR_TOTAL: i32 = 58;

fn name(row: &FrameworkRow) -> String {
    if row.folded.is_empty() || !row.offers.is_empty() {
        row.label()
    } else {
        counted(row.folded.len() as u64, "framework")
    }
}

pub fn rows(plot: Plot, data: &PlotData) -> &[FrameworkRow] {
    if plot == Plot::Observed {
        &data.observed
    } else {
        &data.frameworks
    }
}

pub fn total(row: &FrameworkRow) -> u64 {
    row.offers.iter().map(|mark| mark.sent).sum()
}

pub fn draw<Backend: DrawingBackend>(pen: &Pen<Backend>, chart: &Chart) -> Drawn<Backend> {
    let (layout, rows) = (chart.layout, rows(chart.plot, chart.data));
    if chart.plot == Plot::Observed && rows.is_empty() {
        return pen.text(
            "Import a master's log to see its offers here.",
            (layout.left + 8, chart.height / 2),
            HPos::Left,
            MUTED,
        );
    }
    let most = chart
        .both()
        .flat_map(|data| self::rows(chart.plot, data))
        .map(total)
        .max()
        .unwrap_or(0)
        .max(1);
    let highlighted = rows
        .iter()
        .position(|row| Some(&*row.name) == chart.highlight);
    let labelled = chart.labelled_rows(highlighted.into_iter().chain(
        (0..rows.len()).filter(|&row| !rows[row].folded.is_empty() && rows[row].offers.is_empty()),
    ));
    for (index, row) in rows.iter().enumerate() {
        let (span, y) = (chart.row_span(index), chart.label_y(index));
        if highlighted == Some(index) {
            pen.block((layout.left - 4, layout.right), span, tint(ACCENT, 0.1))?;
        }
        draw_marks(pen, chart, row, span)?;
        draw_waiting(pen, chart, row, span)?;
        let length = (total(row) * (layout.width - layout.right - ROOM_FOR_TOTAL).max(0) as u64)
            .div_ceil(most) as i32;
        if length > 0 {
            pen.block(
                (layout.right + 8, layout.right + 8 + length),
                span,
                colour(row.colour),
            )?;
        }
        if labelled.contains(&index) {
            let ink = if highlighted == Some(index) {
                ACCENT
            } else {
                MUTED
            };
            pen.label(&name(row), (layout.left - 8, y), ink)?;
            pen.text(
                &grouped(total(row)),
                (layout.width - 2, y),
                HPos::Right,
                if ink == MUTED { INK } else { ink },
            )?;
        }
    }
    Ok(())
}

fn draw_waiting<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: &FrameworkRow,
    (top, bottom): (i32, i32),
) -> Drawn<Backend> {
    let thickness = ((bottom - top) / 3).clamp(1, 3);
    let y = top.midpoint(bottom) - thickness / 2;
    let ends = row
        .waiting
        .iter()
        .skip(1)
        .map(|(column, _)| *column)
        .chain([chart.data.filled]);
    let spells = row
        .waiting
        .iter()
        .zip(ends)
        .filter(|((_, waiting), _)| *waiting > 0);
    pen.runs(
        spells.map(|((from, _), to)| {
            (
                chart.layout.x_of_column(*from),
                chart.layout.x_of_column(to),
            )
        }),
        (y, y + thickness),
        WAITING,
    )
}

/// The commonest fate is drawn first and palest, so that the rarer ones stay on top.
fn draw_marks<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
    row: &FrameworkRow,
    span: (i32, i32),
) -> Drawn<Backend> {
    let own = colour(row.colour);
    let thin = if row.offers.len() > 100 { 2 } else { 3 };
    type Count = fn(&OfferMark) -> u64;
    let layers: [(Count, _, _); 3] = [
        (
            |mark| mark.declined + mark.outstanding(),
            tint(own, 0.6),
            thin,
        ),
        (|mark| mark.rescinded, ALARM, thin),
        (|mark| mark.accepted, own, 4),
    ];
    for (count, fill, least_width) in layers {
        let marks = row
            .offers
            .iter()
            .filter(|mark| count(mark) > 0)
            .map(|mark| {
                let (left, until) = (
                    chart.layout.x_of_column(mark.column),
                    if mark.outstanding() > 0 {
                        chart.data.filled
                    } else {
                        mark.held_until
                    },
                );
                (
                    left,
                    chart.layout.x_of_column(until).max(left + least_width),
                )
            });
        pen.runs(marks, span, fill)?;
    }
    Ok(())
}

pub fn read(chart: &Chart, row: usize, column: u32) -> Option<Reading> {
    let row = rows(chart.plot, chart.data).get(row)?;
    let reach = 4 * COLUMNS / (chart.layout.right - chart.layout.left) as u32;
    let held = |mark: &OfferMark| {
        mark.column..=if mark.outstanding() > 0 {
            COLUMNS
        } else {
            mark.held_until
        }
    };
    let near = row
        .offers
        .iter()
        .filter(|mark| mark.column.abs_diff(column) <= reach || held(mark).contains(&column));
    let mut lines = Vec::from_iter((!row.folded.is_empty()).then(|| listed(&row.folded, 3)));
    if let Some(mark) = near.min_by_key(|mark| mark.column.abs_diff(column)) {
        lines.push(format!(
            "{} at {}",
            counted(mark.sent, "offer"),
            chart.data.start_of(mark.column).clock(1)
        ));
        let fates = [
            ("accepted", mark.accepted),
            ("declined", mark.declined),
            ("rescinded", mark.rescinded),
            ("unanswered", mark.outstanding()),
        ];
        lines.extend(
            fates
                .iter()
                .filter(|(_, count)| *count > 0 && chart.plot == Plot::Offers)
                .map(|(fate, count)| format!("{} {fate}", grouped(count))),
        );
    }
    lines.extend(
        value_at(&row.waiting, column)
            .filter(|waiting| *waiting > 0)
            .map(|waiting| format!("{} of work waiting", counted(waiting, "piece"))),
    );
    lines.push(format!("{} in this window", counted(total(row), "offer")));
    let lines = lines.into_iter().map(|line| (None, line)).collect();
    Some(Reading {
        title: name(row),
        lines,
        selects: Some(Path::new(&["frameworks", &row.name])),
        selects_at: None,
    })
}
