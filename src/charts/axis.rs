//! The time axis that the plots share.

use super::pen::{GRID, MUTED, Pen};
use super::{Chart, Drawn};
use crate::analysis::plots::{COLUMNS, PlotData};
use crate::units::Time;
use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

pub const AXIS_HEIGHT: i32 = 22;
const SECOND: u64 = 1_000_000_000;

/// Labels stand left of `left`, and totals right of `right`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub width: i32,
    pub left: i32,
    pub right: i32,
}

impl Layout {
    pub fn new(width: i32) -> Self {
        let width = width.max(280);
        let (left, right_margin) = if width < 480 { (76, 60) } else { (122, 84) };
        Self {
            width,
            left,
            right: width - right_margin,
        }
    }

    pub fn x_of_column(self, column: u32) -> i32 {
        self.left
            + (i64::from(self.right - self.left) * i64::from(column.min(COLUMNS))
                / i64::from(COLUMNS)) as i32
    }

    /// Nothing, outside the window.
    pub fn x_of(self, time: Time, data: &PlotData) -> Option<f64> {
        let fraction = (time - data.from).secs_f64() / (data.to - data.from).secs_f64();
        (data.from..=data.to)
            .contains(&time)
            .then(|| f64::from(self.left) + fraction * f64::from(self.right - self.left))
    }

    pub fn time_at(self, x: f64, data: &PlotData) -> Time {
        let fraction = (x - f64::from(self.left)) / f64::from(self.right - self.left);
        data.from + (data.to - data.from).scaled(fraction.clamp(0.0, 1.0))
    }

    /// Round times, far enough apart for their labels, with the decimals that those need.
    pub fn ticks(self, data: &PlotData) -> (Vec<Time>, u32) {
        let least = (data.to - data.from).nanos() / ((self.right - self.left) as u64 / 72).max(1);
        let decimal = |from: u32| {
            (from..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)))
        };
        let on_the_clock = [
            1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200,
        ];
        let days = decimal(0).map(|days| days.saturating_mul(86_400 * SECOND));
        let mut steps = decimal(3)
            .take_while(|step| *step < SECOND)
            .chain(on_the_clock.map(|seconds| seconds * SECOND))
            .chain(days);
        let step = steps.find(|step| *step >= least).unwrap_or(u64::MAX);
        let ticks = (data.from.nanos().div_ceil(step)..=data.to.nanos() / step)
            .map(|index| Time::from_nanos(index * step));
        (ticks.collect(), 9u32.saturating_sub(step.ilog10()))
    }
}

pub(super) fn draw_grid<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    chart: &Chart,
) -> Drawn<Backend> {
    let ticks = chart
        .layout
        .ticks(chart.data)
        .0
        .into_iter()
        .filter_map(|tick| chart.layout.x_of(tick, chart.data));
    ticks
        .map(|x| x as i32)
        .try_for_each(|x| pen.block((x, x + 1), (0, chart.height), GRID))
}

pub fn draw_axis<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    layout: Layout,
    data: &PlotData,
) -> Drawn<Backend> {
    pen.block((layout.left, layout.right + 1), (0, 1), GRID)?;
    let (ticks, decimals) = layout.ticks(data);
    for (tick, x) in ticks
        .into_iter()
        .filter_map(|tick| Some((tick, layout.x_of(tick, data)? as i32)))
    {
        pen.block((x, x + 1), (0, 4), MUTED)?;
        pen.text(&tick.clock(decimals), (x, 13), HPos::Center, MUTED)?;
    }
    Ok(())
}
