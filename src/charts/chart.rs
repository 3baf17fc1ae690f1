//! One plot over time: which module draws it, and how its height is divided into rows.

use std::ops::Range;

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::axis::{Layout, draw_grid};
use super::labels::elide_start;
use super::palette::{MUTED, Paint};
use super::pen::{DrawResult, Pen};
use super::tooltip::Tooltip;
use super::{executor_bars, executor_counts, jobs, offers, resources, services, shares, trends};
use crate::analysis::plots::PlotData;
use crate::scenario::Plot;

/// The height of a label, and so the least distance between the labels of two rows.
pub(super) const LABEL_HEIGHT: i32 = 12;
/// The gap between two rows is a row's height divided by this.
const ROW_TO_GAP_RATIO: f64 = 7.0;
const MAX_ROW_GAP: i32 = 3;
/// The size of the dab of colour beside a line's name.
const DAB_WIDTH: i32 = 3;
const DAB_HEIGHT: i32 = 8;

/// One plot of one window, at one size.
///
/// A chart only borrows its data, and is made afresh for each [`draw`](Self::draw) and each
/// [`tooltip`](Self::tooltip). Its height is divided evenly into rows. What a row is depends on the
/// plot: a framework, an executor, a resource or a panel of lines.
#[derive(Clone, Copy)]
pub struct Chart<'a> {
    pub plot: Plot,
    pub data: &'a PlotData,
    pub layout: Layout,
    pub height: i32,
    /// The name of a framework to set off from the others.
    pub highlight: Option<&'a str>,
    /// The data of a run that is drawn beside this one. The two share their scales.
    pub peer: Option<&'a PlotData>,
}

/// The ways to draw a plot. Each has a module of its own.
#[derive(Clone, Copy)]
enum ChartKind {
    Services,
    Jobs,
    Offers,
    ExecutorBars,
    ExecutorCounts,
    Shares,
    Resources,
    Trends,
}

impl ChartKind {
    fn new(plot: Plot, data: &PlotData) -> Self {
        match plot {
            Plot::Services => Self::Services,
            Plot::Jobs => Self::Jobs,
            Plot::Offers | Plot::Observed => Self::Offers,
            Plot::Executors if data.groups_executors() => Self::ExecutorCounts,
            Plot::Executors => Self::ExecutorBars,
            Plot::Shares => Self::Shares,
            Plot::Resources => Self::Resources,
            Plot::Mailboxes | Plot::Outstanding | Plot::Messages | Plot::Measure(_) => Self::Trends,
            // These are not plots over time, and have no panels, so they come out empty.
            Plot::Sequence | Plot::Grants => Self::Trends,
        }
    }
}

/// The vertical extent of one row.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub top: i32,
    pub bottom: i32,
}

impl Band {
    pub fn pixels(self) -> Range<i32> {
        self.top..self.bottom
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn middle(self) -> i32 {
        self.top.midpoint(self.bottom)
    }
}

impl Chart<'_> {
    /// Draws the plot and its labels, but neither a background nor the time axis.
    pub fn draw<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> DrawResult<Backend> {
        draw_grid(pen, self.layout, self.data, self.height)?;
        match ChartKind::new(self.plot, self.data) {
            ChartKind::Services => services::draw(pen, self),
            ChartKind::Jobs => jobs::draw(pen, self),
            ChartKind::Offers => offers::draw(pen, self),
            ChartKind::ExecutorBars => executor_bars::draw(pen, self),
            ChartKind::ExecutorCounts => executor_counts::draw(pen, self),
            ChartKind::Shares => shares::draw(pen, self),
            ChartKind::Resources => resources::draw(pen, self),
            ChartKind::Trends => trends::draw(pen, self),
        }
    }

    /// Describes what is drawn at a position, if anything is.
    pub fn tooltip(&self, x: f64, y: f64) -> Option<Tooltip> {
        if y < 0.0 {
            return None;
        }
        let row = (y / self.row_height()) as usize;
        let column = self.data.columns().at(self.layout.time_at(x, self.data));
        match ChartKind::new(self.plot, self.data) {
            ChartKind::Services => services::tooltip(self.data, row, column),
            ChartKind::Jobs => jobs::tooltip(self, column, y),
            ChartKind::Offers => offers::tooltip(self, row, column),
            ChartKind::ExecutorBars => executor_bars::tooltip(self.data, row, column),
            ChartKind::ExecutorCounts => executor_counts::tooltip(self.data, row, column),
            ChartKind::Shares => Some(shares::tooltip(self.data, column)),
            ChartKind::Resources => resources::tooltip(self.data, row, column),
            ChartKind::Trends => trends::tooltip(self, row, column),
        }
    }

    /// Returns all the data that a scale has to cover: this run's, and its peer's.
    pub(super) fn data_on_scale(&self) -> impl Iterator<Item = &PlotData> {
        std::iter::once(self.data).chain(self.peer)
    }

    pub(super) fn is_highlighted(&self, framework: &str) -> bool {
        self.highlight == Some(framework)
    }

    /// Returns the extent of a row, less a gap between rows where there is room for one.
    pub(super) fn band(&self, row: usize) -> Band {
        let row_height = self.row_height();
        let upper_edge = (row as f64 * row_height).round() as i32;
        let lower_edge = ((row + 1) as f64 * row_height).round() as i32;
        let gap = ((row_height / ROW_TO_GAP_RATIO).round() as i32).clamp(0, MAX_ROW_GAP);
        let gap_above = gap / 2;
        let gap_below = gap - gap_above;
        Band {
            top: upper_edge + gap_above,
            bottom: (lower_edge - gap_below).max(upper_edge + 1),
        }
    }

    /// Chooses rows whose labels do not overlap, starting with the `preferred` ones.
    pub(super) fn labelled_rows(&self, preferred: &[usize]) -> Vec<usize> {
        let all_rows = 0..row_count(self.plot, self.data);
        let mut labelled = Vec::new();
        for row in preferred.iter().copied().chain(all_rows) {
            let y = self.label_y(row);
            let overlaps = |other: &usize| (y - self.label_y(*other)).abs() < LABEL_HEIGHT;
            if !labelled.iter().any(overlaps) {
                labelled.push(row);
            }
        }
        labelled
    }

    /// Writes a row's name in the left margin.
    pub(super) fn draw_row_name<Backend: DrawingBackend>(
        &self,
        pen: &Pen<Backend>,
        row: usize,
        name: &str,
        paint: Paint,
    ) -> DrawResult<Backend> {
        pen.label(name, (self.layout.label_end(), self.label_y(row)), paint)
    }

    /// Writes a row's total, or the like, in the right margin.
    pub(super) fn draw_row_total<Backend: DrawingBackend>(
        &self,
        pen: &Pen<Backend>,
        row: usize,
        text: &str,
        paint: Paint,
    ) -> DrawResult<Backend> {
        let at = (self.layout.total_end(), self.label_y(row));
        pen.text(text, at, HPos::Right, paint)
    }

    /// Writes a line's name in the right margin, after a dab of its colour.
    pub(super) fn draw_line_key<Backend: DrawingBackend>(
        &self,
        pen: &Pen<Backend>,
        name: &str,
        y: i32,
        paint: Paint,
    ) -> DrawResult<Backend> {
        let x = self.layout.key_start();
        pen.rect(
            x..x + DAB_WIDTH,
            y - DAB_HEIGHT / 2..y + DAB_HEIGHT / 2,
            paint,
        )?;
        let name = elide_start(name, self.layout.width - x - DAB_WIDTH - 1);
        pen.text(&name, (x + 2 * DAB_WIDTH, y), HPos::Left, MUTED)
    }

    /// Returns where a row's label is centred, which is kept inside the plot.
    pub(super) fn label_y(&self, row: usize) -> i32 {
        let half_label = LABEL_HEIGHT / 2;
        let middle = self.band(row).middle();
        middle.min(self.height - half_label).max(half_label)
    }

    fn row_height(&self) -> f64 {
        f64::from(self.height) / row_count(self.plot, self.data).max(1) as f64
    }
}

/// Writes a sentence in place of a plot of this height that has nothing to show.
pub(super) fn draw_placeholder<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    layout: Layout,
    height: i32,
    sentence: &str,
) -> DrawResult<Backend> {
    pen.text(sentence, (layout.left + 8, height / 2), HPos::Left, MUTED)
}

pub(super) fn row_count(plot: Plot, data: &PlotData) -> usize {
    match ChartKind::new(plot, data) {
        ChartKind::Offers => offers::rows(plot, data).len(),
        ChartKind::ExecutorBars => data.executors.len(),
        ChartKind::ExecutorCounts => data.frameworks.len(),
        ChartKind::Services => data.services.rows.len(),
        ChartKind::Jobs | ChartKind::Shares => 1,
        ChartKind::Resources => data.resources.len(),
        ChartKind::Trends => data.panels(plot).len(),
    }
}

/// Returns the heading of a plot.
pub fn plot_title(plot: Plot) -> String {
    let title = match plot {
        Plot::Services => "Service instances",
        Plot::Jobs => "Job times",
        Plot::Offers => "Offers received",
        Plot::Observed => "Offers in the real log",
        Plot::Executors => "Executor lifecycles",
        Plot::Shares => "Dominant share in use",
        Plot::Resources => "Cluster resources",
        Plot::Mailboxes => "Mailboxes",
        Plot::Outstanding => "Outstanding offers",
        Plot::Messages => "Messages sent",
        Plot::Grants => "Grants, as in the DRF paper",
        Plot::Sequence => "Messages around the playhead",
        Plot::Measure(measure) => measure.name(),
    };
    title.into()
}
