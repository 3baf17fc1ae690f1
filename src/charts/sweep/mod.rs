//! The chart of a sweep.
//!
//! A sweep of one setting is a [`line`](mod@line) of its points' means, with their spread across
//! seeds. A sweep of two is a [`heat_map`]. In both, the values of the first setting are evenly
//! spaced categories along the bottom, since they need not be numbers.
//!
//! Points whose runs have a finding are marked with a triangle, and a red line shows where a
//! finding sets in. A sweep is drawn while it is still running, so any point may have no runs yet.
//!
//! [`SweepChart`] has the layout that the two share, and finds the point under the pointer.

mod heat_map;
mod line;

use plotters::coord::ReverseCoordTranslate;
use plotters::coord::cartesian::Cartesian2d;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::graph::{Frame, Graph, Scale};
use super::labels::elide_start;
use super::palette::{ALARM, MUTED};
use super::pen::{DrawResult, Pen, Pixel};
use crate::analysis::experiment::sweep::{Point, Spread, SweepResults};

const LEFT_MARGIN: i32 = 84;
const RIGHT_MARGIN: i32 = 8;
const TOP_MARGIN: i32 = 26;
const BOTTOM_MARGIN: i32 = 40;
/// A setting's value is shortened to this width.
const MAX_LABEL_WIDTH: i32 = 76;
/// The labels along the bottom are at least this far apart. Some are left out if need be.
const MIN_LABEL_SPACING: usize = 56;

/// The title of the y axis starts here, above the axis.
const Y_TITLE_AT: Pixel = (2, 8);
/// The key stands level with that title, or below it in a chart that is narrow.
const KEY_Y: i32 = 10;
const NARROW_KEY_Y: i32 = 20;
const NARROW_BELOW: i32 = 640;

/// A scale of values goes up to one of these times a power of ten. All have round quarters.
const ROUND_TOPS: [f64; 5] = [1.0, 2.0, 4.0, 6.0, 8.0];

/// The [`SweepResults`] of a sweep, at one size.
pub struct SweepChart<'a> {
    pub results: &'a SweepResults,
    pub width: i32,
    pub height: i32,
}

impl SweepChart<'_> {
    /// Draws the chart with its axes and key. A sweep that varies no setting has nothing to draw.
    pub fn draw<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> DrawResult<Backend> {
        let finding = self.results.finding_name();
        match &self.results.sweep.axes[..] {
            [] => Ok(()),
            [_] => {
                let key = format!("▲ has {finding}");
                self.draw_heading(pen, &self.results.subject(), &key)?;
                line::draw(pen, self)
            }
            [_, (second_setting, values), ..] => {
                let key = format!("▲ has {finding}; the bar marks where it tips");
                self.draw_heading(pen, &second_setting.as_typed(), &key)?;
                heat_map::draw(pen, self, values)
            }
        }
    }

    /// Returns the index of the point whose cell, or whose column of a line, is at a position.
    pub fn point_at(&self, x: f64, y: f64) -> Option<usize> {
        let frame = self.frame();
        let columns = self.results.columns();
        let rows = self.results.rows();
        let cells = Cartesian2d::<RangedCoordf64, RangedCoordf64>::new(
            0.0..columns as f64,
            0.0..rows as f64,
            (frame.left..frame.right, frame.bottom..frame.top),
        );
        let (column, row) = cells.reverse_translate((x as i32, y as i32))?;
        // The far edges of the frame belong to the last column and the last row.
        let column = (column as usize).min(columns - 1);
        let row = (row as usize).min(rows - 1);
        Some(self.results.index_of(column, row))
    }

    fn frame(&self) -> Frame {
        Frame {
            left: LEFT_MARGIN,
            right: self.width - RIGHT_MARGIN,
            top: TOP_MARGIN,
            bottom: self.height - BOTTOM_MARGIN,
        }
    }

    /// Sets up a graph that has the first setting along the bottom.
    fn graph<'a, Backend: DrawingBackend>(
        &self,
        pen: &'a Pen<Backend>,
        frame: Frame,
        y: Scale,
    ) -> DrawResult<Backend, Graph<'a, Backend>> {
        let (setting, values) = &self.results.sweep.axes[0];
        let room = (self.width - LEFT_MARGIN).max(1) as usize;
        let label_step = (values.len() * MIN_LABEL_SPACING).div_ceil(room);
        let x = category_scale(values, label_step);
        Graph::new(pen, frame, x, y, &setting.as_typed())
    }

    fn draw_heading<Backend: DrawingBackend>(
        &self,
        pen: &Pen<Backend>,
        y_title: &str,
        key: &str,
    ) -> DrawResult<Backend> {
        let key_y = if self.width < NARROW_BELOW {
            NARROW_KEY_Y
        } else {
            KEY_Y
        };
        pen.text(y_title, Y_TITLE_AT, HPos::Left, MUTED)?;
        pen.text(key, (self.frame().right, key_y), HPos::Right, ALARM)
    }

    /// Returns a round value that is at least the given statistic of every point.
    fn scale_top(&self, statistic: fn(Spread) -> f64) -> f64 {
        let spreads = self.results.points.iter().filter_map(Point::statistics);
        let highest = spreads.map(statistic).fold(0.0, f64::max);
        // With no measure, the values are shares of the seeds, which are shown out of 100 %.
        if self.results.sweep.measurement.is_none() || highest == 0.0 {
            return 1.0;
        }
        let power = libm::pow(10.0, libm::floor(libm::log10(highest)));
        let tops = ROUND_TOPS.map(|digit| digit * power);
        let covering = tops.into_iter().find(|top| *top >= highest);
        covering.unwrap_or(10.0 * power)
    }
}

/// Returns an axis for the values of a setting, with one in every `label_step` of them labelled.
fn category_scale(values: &[String], label_step: usize) -> Scale {
    let labels = values
        .iter()
        .map(|value| elide_start(value, MAX_LABEL_WIDTH));
    Scale::categories(labels.collect(), label_step.max(1))
}
