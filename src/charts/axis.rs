//! The time axis that the plots share, and the margins on either side of it.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::palette::{GRID, MUTED};
use super::pen::{DrawResult, Pen};
use crate::analysis::plots::{COLUMNS, PlotData};
use crate::units::Time;

/// The height of what [`draw_axis`] draws.
pub const AXIS_HEIGHT: i32 = 22;
const TICK_LENGTH: i32 = 4;
const TICK_LABEL_Y: i32 = 13;
/// Ticks are at least this many pixels apart, which leaves room for their labels.
const MIN_TICK_SPACING: u64 = 72;

const MIN_WIDTH: i32 = 280;
/// A layout narrower than this has the narrow margins.
const NARROW_BELOW: i32 = 480;
const MARGINS: Margins = Margins {
    left: 122,
    right: 84,
};
const NARROW_MARGINS: Margins = Margins {
    left: 76,
    right: 60,
};

const MICROSECOND: u64 = 1000;
const SECOND: u64 = 1_000_000_000;
const DAY: u64 = 86_400 * SECOND;
/// The steps from a second to half a day that are round on a clock, in seconds.
const CLOCK_STEPS: [u64; 17] = [
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200,
];

struct Margins {
    left: i32,
    right: i32,
}

/// Where the window of time lies across the width of a plot.
///
/// Rows are labelled in the margin on its left, and their totals stand in the margin on its right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The width of the whole plot, with its margins.
    pub width: i32,
    /// The x of the start of the window.
    pub left: i32,
    /// The x of the end of the window.
    pub right: i32,
}

impl Layout {
    /// Lays out a plot of this width, or of the least width that can be read.
    pub fn new(width: i32) -> Self {
        let width = width.max(MIN_WIDTH);
        let margins = if width < NARROW_BELOW {
            NARROW_MARGINS
        } else {
            MARGINS
        };
        Self {
            width,
            left: margins.left,
            right: width - margins.right,
        }
    }

    /// Returns the x of a time, or `None` if it is outside the window.
    pub fn x_of(self, time: Time, data: &PlotData) -> Option<f64> {
        if time < data.from || time > data.to {
            return None;
        }
        let fraction = (time - data.from).secs_f64() / (data.to - data.from).secs_f64();
        Some(f64::from(self.left) + fraction * f64::from(self.window_width()))
    }

    /// Returns the time at an x. In the margins, that is the nearer end of the window.
    pub fn time_at(self, x: f64, data: &PlotData) -> Time {
        let fraction = (x - f64::from(self.left)) / f64::from(self.window_width());
        data.from + (data.to - data.from).scaled(fraction.clamp(0.0, 1.0))
    }

    /// Returns how many decimals of a second the labels of the axis have.
    pub fn axis_decimals(self, data: &PlotData) -> u32 {
        let step = self.tick_step(data);
        SECOND.ilog10().saturating_sub(step.ilog10())
    }

    /// Returns the x of the start of a column.
    pub(super) fn x_of_column(self, column: u32) -> i32 {
        let column = i64::from(column.min(COLUMNS));
        let offset = i64::from(self.window_width()) * column / i64::from(COLUMNS);
        self.left + offset as i32
    }

    /// Returns the column at an x, with the fraction of it that lies to the left.
    pub(super) fn column_at(self, x: i32) -> f64 {
        f64::from(x - self.left) * f64::from(COLUMNS) / f64::from(self.window_width())
    }

    /// Returns the width between the margins.
    pub(super) fn window_width(self) -> i32 {
        self.right - self.left
    }

    /// Returns the x at which text in the left margin ends.
    pub(super) fn label_end(self) -> i32 {
        self.left - 8
    }

    /// Returns the x at which text in the right margin ends.
    pub(super) fn total_end(self) -> i32 {
        self.width - 2
    }

    /// Returns the x at which the keys to lines start, in the right margin.
    pub(super) fn key_start(self) -> i32 {
        self.right + 4
    }

    /// Returns the round times in the window that are far enough apart for their labels.
    fn axis_ticks(self, data: &PlotData) -> Vec<Tick> {
        let step = self.tick_step(data);
        let decimals = self.axis_decimals(data);
        let mut ticks = Vec::new();
        for index in data.from.nanos().div_ceil(step)..=data.to.nanos() / step {
            let time = Time::from_nanos(index * step);
            if let Some(x) = self.x_of(time, data) {
                ticks.push(Tick {
                    x: x as i32,
                    label: time.clock(decimals),
                });
            }
        }
        ticks
    }

    /// Returns the time from one tick to the next, in nanoseconds.
    fn tick_step(self, data: &PlotData) -> u64 {
        let max_ticks = (self.window_width() as u64 / MIN_TICK_SPACING).max(1);
        round_step((data.to - data.from).nanos() / max_ticks)
    }
}

struct Tick {
    x: i32,
    label: String,
}

/// Returns the shortest round step between ticks that is at least `min`. Both are in nanoseconds.
fn round_step(min: u64) -> u64 {
    let fractions = one_two_five(MICROSECOND).take_while(|step| *step < SECOND);
    let on_the_clock = CLOCK_STEPS.map(|seconds| seconds * SECOND);
    let mut steps = fractions.chain(on_the_clock).chain(one_two_five(DAY));
    steps.find(|step| *step >= min).unwrap_or(u64::MAX)
}

/// Returns 1, 2, 5, 10, 20, 50 and so on times `unit`, stopping short of overflow.
fn one_two_five(unit: u64) -> impl Iterator<Item = u64> {
    let decades = std::iter::successors(Some(unit), |decade| decade.checked_mul(10));
    decades.flat_map(|decade| [1, 2, 5].map(|digit| decade.saturating_mul(digit)))
}

/// Draws a vertical line for each tick of the axis, behind a plot of this height.
pub(super) fn draw_grid<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    layout: Layout,
    data: &PlotData,
    height: i32,
) -> DrawResult<Backend> {
    for tick in layout.axis_ticks(data) {
        pen.vertical(tick.x, 0..height, GRID)?;
    }
    Ok(())
}

/// Draws the axis that stands under a stack of plots.
pub fn draw_axis<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    layout: Layout,
    data: &PlotData,
) -> DrawResult<Backend> {
    pen.horizontal(layout.left..layout.right + 1, 0, GRID)?;
    for tick in layout.axis_ticks(data) {
        pen.vertical(tick.x, 0..TICK_LENGTH, MUTED)?;
        pen.text(&tick.label, (tick.x, TICK_LABEL_Y), HPos::Center, MUTED)?;
    }
    Ok(())
}
