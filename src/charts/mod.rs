//! The plots, drawn by plotters on any of its back ends. All share one time axis.

mod axis;
mod crowds;
mod executors;
mod figure;
mod folding;
mod offers;
mod pen;
mod resources;
mod sequence;
mod shares;
mod sweep;
mod tables;
mod trends;

pub use axis::{AXIS_HEIGHT, Layout, draw_axis};
pub use figure::{Figure, Swatch, legend};
pub use folding::{fold_executors, fold_frameworks};
pub use pen::{Pen, Theme, colour};
pub use sequence::SequenceChart;
pub use sweep::SweepChart;
pub use tables::{sequence_table, table};

use crate::analysis::plots::PlotData;
use crate::scenario::{Path, Plot};
use crate::units::Order;

use plotters::prelude::{DrawingAreaErrorKind, DrawingBackend};

pub type Drawn<Backend> = Result<(), DrawingAreaErrorKind<<Backend as DrawingBackend>::ErrorType>>;

/// The height at which a row's label and figures can be read.
const READABLE_ROW: i32 = 15;
const ROOMY_ROW: i32 = 26;

/// One plot of one window, at one size.
#[derive(Clone, Copy)]
pub struct Chart<'a> {
    pub plot: Plot,
    pub data: &'a PlotData,
    pub layout: Layout,
    pub height: i32,
    /// The name of a framework to set off from the others.
    pub highlight: Option<&'a str>,
    /// A run drawn beside this one, whose scales it shares.
    pub peer: Option<&'a PlotData>,
}

/// What is under the pointer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub title: String,
    /// Each with the palette colour it speaks of, if any.
    pub lines: Vec<(Option<usize>, String)>,
    pub selects: Option<Path>,
    /// When that is best looked at, if not now.
    pub selects_at: Option<crate::units::Time>,
}

impl Chart<'_> {
    pub fn draw<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> Drawn<Backend> {
        axis::draw_grid(pen, self)?;
        match self.plot {
            Plot::Offers | Plot::Observed => offers::draw(pen, self),
            Plot::Executors if self.data.groups_executors() => crowds::draw(pen, self),
            Plot::Executors => executors::draw(pen, self),
            Plot::Shares => shares::draw(pen, self),
            Plot::Resources => resources::draw(pen, self),
            _ => trends::draw(pen, self),
        }
    }

    pub fn read(&self, x: f64, y: f64) -> Option<Reading> {
        let column = self.data.column_of(self.layout.time_at(x, self.data));
        let row = (y >= 0.0).then(|| (y / self.row_height()) as usize)?;
        match self.plot {
            Plot::Offers | Plot::Observed => offers::read(self, row, column),
            Plot::Executors if self.data.groups_executors() => crowds::read(self.data, row, column),
            Plot::Executors => executors::read(self.data, row, column),
            Plot::Shares => Some(shares::read(self.data, column)),
            Plot::Resources => resources::read(self.data, column),
            _ => trends::read(self, row, column),
        }
    }

    fn both(&self) -> impl Iterator<Item = &PlotData> {
        std::iter::once(self.data).chain(self.peer)
    }

    fn row_height(&self) -> f64 {
        f64::from(self.height) / rows(self.plot, self.data).max(1) as f64
    }

    /// The top and bottom of a row, with a gap between rows where there is room for one.
    fn row_span(&self, row: usize) -> (i32, i32) {
        let edge = |row: usize| (row as f64 * self.row_height()).round() as i32;
        let gap = (self.row_height() / 7.0).round().clamp(0.0, 3.0) as i32;
        (
            edge(row) + gap / 2,
            (edge(row + 1) - gap.div_euclid(2) - gap % 2).max(edge(row) + 1),
        )
    }

    /// When rows are too thin for a label each, only some get one, starting with `first`.
    fn labelled_rows(&self, first: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut labelled: Vec<usize> = Vec::new();
        for row in first.chain(0..rows(self.plot, self.data)) {
            if labelled
                .iter()
                .all(|&other| (self.label_y(row) - self.label_y(other)).abs() >= 12)
            {
                labelled.push(row);
            }
        }
        labelled
    }

    /// Where a row's label is centred, kept inside the plot.
    fn label_y(&self, row: usize) -> i32 {
        let (top, bottom) = self.row_span(row);
        top.midpoint(bottom).min(self.height - 6).max(6)
    }
}

pub fn title(plot: Plot) -> String {
    let title = match plot {
        Plot::Offers => "Offers received",
        Plot::Observed => "Offers in the real log",
        Plot::Executors => "Executor lifecycles",
        Plot::Shares => "Dominant share in use",
        Plot::Resources => "Cluster resources",
        Plot::Mailboxes => "Mailboxes",
        Plot::Outstanding => "Outstanding offers",
        Plot::Messages => "Messages sent",
        Plot::Sequence => "Messages around the playhead",
        Plot::Measure(measure) => measure.name(),
    };
    title.into()
}

fn rows(plot: Plot, data: &PlotData) -> usize {
    match plot {
        Plot::Offers | Plot::Observed => offers::rows(plot, data).len(),
        Plot::Executors if data.groups_executors() => data.frameworks.len(),
        Plot::Executors => data.executors.len(),
        Plot::Shares => 1,
        Plot::Resources => data.resources.len(),
        _ => data.panels(plot).len(),
    }
}

/// The least height at which everything is labelled, and the most that is of any use.
pub fn height_range(plot: Plot, data: &PlotData) -> (i32, i32) {
    let rows = rows(plot, data).max(1) as i32;
    match plot {
        Plot::Offers | Plot::Observed | Plot::Executors => (rows * READABLE_ROW, rows * ROOMY_ROW),
        Plot::Shares | Plot::Measure(_) => (64, 320),
        Plot::Resources => (rows * 22, rows * 90),
        Plot::Mailboxes | Plot::Outstanding => (rows * 42, rows * 150),
        Plot::Messages => (rows * 12, rows * 40),
        Plot::Sequence => (140, 500),
    }
}

/// Shares `room` out evenly, with what one plot cannot use going to the others.
pub fn heights(plots: &[Plot], data: &PlotData, mut room: i32) -> Vec<i32> {
    let mut order: Vec<usize> = (0..plots.len()).collect();
    order.order_by_key(|&index| height_range(plots[index], data).1);
    let mut heights = vec![0; plots.len()];
    for (done, index) in order.into_iter().enumerate() {
        let (readable, most) = height_range(plots[index], data);
        let least = match plots[index] {
            Plot::Offers | Plot::Observed | Plot::Executors => {
                readable.min(70).max(readable / READABLE_ROW).min(most)
            }
            _ => readable,
        };
        heights[index] = (room / (plots.len() - done) as i32).clamp(least, most);
        room -= heights[index];
    }
    heights
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
