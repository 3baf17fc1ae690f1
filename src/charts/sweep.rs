//! A sweep: a line with its spread across seeds, or a heat map.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::labels::elide_start;
use super::palette::*;
use super::pen::{DrawResult, Pen};
use crate::analysis::experiment::sweep::{Point, Results};

const LEFT: i32 = 84;
const TOP: i32 = 26;
const BOTTOM: i32 = 40;

pub struct SweepChart<'a> {
    pub results: &'a Results,
    pub width: i32,
    pub height: i32,
}

impl SweepChart<'_> {
    fn is_map(&self) -> bool {
        self.results.sweep.axes.len() > 1
    }

    fn x_of(&self, column: usize) -> i32 {
        LEFT + (self.width - LEFT - 8) * column as i32 / self.results.columns() as i32
    }

    /// The first row is at the bottom.
    fn y_of_row(&self, row: usize) -> i32 {
        self.height
            - BOTTOM
            - (self.height - BOTTOM - TOP) * row as i32 / self.results.rows() as i32
    }

    fn top(&self) -> f64 {
        let highest = self
            .results
            .points
            .iter()
            .filter_map(Point::spread)
            .map(|[_, mean, most]| if self.is_map() { mean } else { most })
            .fold(0.0, f64::max);
        if self.results.sweep.measured.is_none() || highest == 0.0 {
            return 1.0;
        }
        let power = libm::pow(10.0, libm::floor(libm::log10(highest)));
        [1.0, 2.0, 4.0, 6.0, 8.0]
            .into_iter()
            .map(|digit| digit * power)
            .find(|top| *top >= highest)
            .unwrap_or(10.0 * power)
    }

    pub fn point_at(&self, x: f64, y: f64) -> Option<usize> {
        let column = (0..self.results.columns())
            .find(|&column| (self.x_of(column)..self.x_of(column + 1)).contains(&(x as i32)))?;
        let row = (0..self.results.rows())
            .find(|&row| (self.y_of_row(row + 1)..=self.y_of_row(row)).contains(&(y as i32)))?;
        Some(self.results.index_of(column, row))
    }

    pub fn draw<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> DrawResult<Backend> {
        let (results, base) = (self.results, self.height - BOTTOM);
        let Some((path, values)) = results.sweep.axes.first() else {
            return Ok(());
        };
        let every = (values.len() * 56)
            .div_ceil((self.width - LEFT).max(1) as usize)
            .max(1);
        for (column, value) in values.iter().enumerate().step_by(every) {
            pen.text(
                &elide_start(value, LEFT - 8),
                (self.x_of(column).midpoint(self.x_of(column + 1)), base + 12),
                HPos::Center,
                INK,
            )?;
        }
        pen.text(
            &path.to_string(),
            (LEFT.midpoint(self.width), base + 30),
            HPos::Center,
            MUTED,
        )?;
        let key = format!("▲ has {}", results.finding_name());
        pen.text(
            &if self.is_map() {
                key + "; the bar marks where it tips"
            } else {
                key
            },
            (self.width - 8, if self.width < 640 { 20 } else { 10 }),
            HPos::Right,
            ALARM,
        )?;
        if self.is_map() {
            self.draw_map(pen)
        } else {
            self.draw_line(pen)
        }
    }

    fn draw_line<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> DrawResult<Backend> {
        let (results, top, base) = (self.results, self.top(), self.height - BOTTOM);
        let y_of = |value: f64| base - (value / top * f64::from(base - TOP - 14)).round() as i32;
        pen.text(&results.subject(), (2, 8), HPos::Left, MUTED)?;
        for value in [0.0, 0.25, 0.5, 0.75, 1.0].map(|part| part * top) {
            pen.rect(LEFT..self.width - 8, y_of(value)..y_of(value) + 1, GRID)?;
            pen.text(
                &results.format_tick(value),
                (LEFT - 8, y_of(value)),
                HPos::Right,
                MUTED,
            )?;
        }
        let known = results
            .points
            .iter()
            .enumerate()
            .filter_map(|(column, point)| {
                Some((
                    self.x_of(column).midpoint(self.x_of(column + 1)),
                    point.spread()?,
                    point,
                ))
            });
        let edge = |statistic: usize| {
            known
                .clone()
                .map(move |(x, spread, _)| (x, y_of(spread[statistic])))
        };
        // A share is already taken over the seeds.
        let has_spread = results.sweep.measured.is_some() && results.sweep.seeds > 1;
        if has_spread && known.clone().count() > 1 {
            pen.polygon(edge(0).chain(edge(2).rev()).collect(), colour(0).tint(0.18))?;
        }
        if let Some(x) = results.tipping_point(0).map(|column| self.x_of(column)) {
            (TOP..base)
                .step_by(8)
                .try_for_each(|y| pen.rect(x..x + 1, y..y + 4, ALARM))?;
            pen.text("tips here", (x + 4, TOP + 4), HPos::Left, ALARM)?;
        }
        pen.line(edge(1).collect(), colour(0), 2)?;
        for (x, [_, mean, _], point) in known {
            point
                .runs
                .iter()
                .filter_map(|run| run.value.filter(|_| has_spread))
                .map(y_of)
                .try_for_each(|y| pen.rect(x - 3..x + 3, y..y + 1, colour(0)))?;
            let y = y_of(mean);
            if point.found() > 0 {
                pen.polygon(vec![(x, y - 7), (x + 7, y + 5), (x - 7, y + 5)], ALARM)
            } else {
                pen.rect(x - 4..x + 4, y - 4..y + 4, colour(0))
            }?;
        }
        Ok(())
    }

    fn draw_map<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> DrawResult<Backend> {
        let (results, top) = (self.results, self.top());
        let (path, values) = &results.sweep.axes[1];
        pen.text(&path.to_string(), (2, 8), HPos::Left, MUTED)?;
        for (row, value) in values.iter().enumerate() {
            let span = (self.y_of_row(row + 1) + 1, self.y_of_row(row) - 1);
            let (y, has_room) = (span.0.midpoint(span.1), span.1 - span.0 >= 11);
            if has_room || row % 3 == 0 {
                pen.text(
                    &elide_start(value, LEFT - 8),
                    (LEFT - 8, y),
                    HPos::Right,
                    INK,
                )?;
            }
            for column in 0..results.columns() {
                let (point, (left, right)) = (
                    &results.points[results.index_of(column, row)],
                    (self.x_of(column) + 1, self.x_of(column + 1) - 1),
                );
                let mean = point.spread().map(|[_, mean, _]| mean);
                let strength = mean.map_or(0.0, |mean| 0.1 + 0.9 * mean / top);
                pen.rect(
                    left..right,
                    span.0..span.1,
                    if mean.is_some() {
                        colour(0).tint(strength)
                    } else {
                        GRID.tint(0.4)
                    },
                )?;
                let words = match mean {
                    _ if point.runs.is_empty() || right - left < 50 => String::new(),
                    Some(mean) => results.in_words(mean),
                    None => "no value".into(),
                };
                if has_room {
                    pen.text(
                        &format!("{}{words}", if point.found() > 0 { "▲ " } else { "" }),
                        (left.midpoint(right), y),
                        HPos::Center,
                        if strength > 0.7 { PAPER } else { INK },
                    )?;
                }
            }
            results
                .tipping_point(row)
                .map(|column| self.x_of(column))
                .into_iter()
                .try_for_each(|x| pen.rect(x - 2..x + 2, span.0..span.1, ALARM))?;
        }
        Ok(())
    }
}
