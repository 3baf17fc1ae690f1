//! A chart with its title, legend and axis, to stand alone in a report or a file.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::palette::{INK, MUTED, PAPER, Theme};
use super::pen::{DrawResult, Pen};
use super::{
    AXIS_HEIGHT, Chart, HeightRange, Layout, Legend, LegendEntry, SequenceChart, Swatch,
    SweepChart, draw_axis, plot_title,
};
use crate::analysis::experiment::sweep::SweepResults;
use crate::analysis::plots::PlotData;
use crate::analysis::timeline::sequence::Sequence;
use crate::scenario::Plot;

/// The height of the line that holds the title and the legend.
const HEADING_HEIGHT: i32 = 28;
const HEADING_Y: i32 = HEADING_HEIGHT / 2;
/// A plot is this tall, unless it needs more to be read or has no use for so much.
const USUAL_PLOT_HEIGHT: i32 = 150;
const MAX_PLOT_HEIGHT: i32 = 900;
const SEQUENCE_HEIGHT: i32 = 510;
const SWEEP_HEIGHT: i32 = 340;

const SWATCH_WIDTH: i32 = 10;
/// An entry of a legend is this wide for each letter of its meaning.
const LEGEND_LETTER_WIDTH: i32 = 6;
/// It takes this much more for its swatch, and for the gap before the next entry.
const LEGEND_ENTRY_PADDING: i32 = 28;

/// Any chart, at a fixed width and with all that is needed to read it.
#[derive(Clone, Copy)]
pub enum Figure<'a> {
    /// A plot over time.
    Plot {
        plot: Plot,
        data: &'a PlotData,
        /// The data of a run that it is compared with. The two share their scales.
        peer: Option<&'a PlotData>,
    },
    Sequence(&'a Sequence),
    Sweep(&'a SweepResults),
}

impl Figure<'_> {
    /// The width of every figure.
    pub const WIDTH: i32 = 860;

    /// Returns the title that the figure shows.
    pub fn title(&self) -> String {
        match self {
            Self::Plot { plot, .. } => plot_title(*plot),
            Self::Sequence(_) => plot_title(Plot::Sequence),
            Self::Sweep(results) => format!("Sweep: {}", results.subject()),
        }
    }

    /// Returns the height of the whole figure.
    pub fn height(&self) -> i32 {
        HEADING_HEIGHT + self.chart_height() + AXIS_HEIGHT
    }

    /// Draws the figure, with its background.
    pub fn draw<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> DrawResult<Backend> {
        pen.rect(0..Self::WIDTH, 0..self.height(), PAPER)?;
        pen.text(&self.title(), (2, HEADING_Y), HPos::Left, INK)?;

        let layout = Layout::new(Self::WIDTH);
        let height = self.chart_height();
        let body = pen.below(HEADING_HEIGHT);
        match *self {
            Self::Plot { plot, data, peer } => {
                draw_legend(pen, &Legend::new(plot, data), layout)?;
                let chart = Chart {
                    plot,
                    data,
                    layout,
                    height,
                    highlight: None,
                    peer,
                };
                chart.draw(&body)?;
                draw_axis(&body.below(height), layout, data)
            }
            Self::Sequence(sequence) => {
                let chart = SequenceChart {
                    sequence,
                    layout,
                    height,
                };
                chart.draw(&body)
            }
            Self::Sweep(results) => {
                let chart = SweepChart {
                    results,
                    width: Self::WIDTH,
                    height,
                };
                chart.draw(&body)
            }
        }
    }

    /// Returns the figure as an SVG document, in the light theme.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        let pen = Pen::for_svg(&mut svg, Self::WIDTH, self.height(), Theme::Light);
        self.draw(&pen).expect("a string takes any drawing");
        drop(pen);
        svg
    }

    fn chart_height(&self) -> i32 {
        match self {
            Self::Plot { plot, data, .. } => {
                let range = HeightRange::new(*plot, data);
                let wanted = USUAL_PLOT_HEIGHT.clamp(range.readable, range.max);
                wanted.min(MAX_PLOT_HEIGHT)
            }
            Self::Sequence(_) => SEQUENCE_HEIGHT,
            Self::Sweep(_) => SWEEP_HEIGHT,
        }
    }
}

/// The entries are laid out from the right, so that they end where the window does.
fn draw_legend<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    legend: &Legend,
    layout: Layout,
) -> DrawResult<Backend> {
    let mut x = layout.right;
    for entry in legend.entries.iter().rev() {
        x -= LEGEND_ENTRY_PADDING + LEGEND_LETTER_WIDTH * entry.meaning.len() as i32;
        draw_legend_entry(pen, entry, x)?;
    }
    let at = (layout.total_end(), HEADING_Y);
    pen.text(legend.margin_title, at, HPos::Right, MUTED)
}

fn draw_legend_entry<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    entry: &LegendEntry,
    left: i32,
) -> DrawResult<Backend> {
    let right = left + SWATCH_WIDTH;
    let square = HEADING_Y - SWATCH_WIDTH / 2..HEADING_Y + SWATCH_WIDTH / 2;
    let stroke = HEADING_Y - 1..HEADING_Y + 1;
    match entry.swatch {
        Swatch::Block => {
            for (index, paint) in (0..).zip(&entry.paints) {
                let start = left + SWATCH_WIDTH * index / entry.paints.len() as i32;
                pen.rect(start..right, square.clone(), *paint)?;
            }
        }
        Swatch::Line => pen.rect(left..right, stroke, entry.paints[0])?,
        Swatch::Dashed => {
            pen.rect(left..left + 3, stroke.clone(), entry.paints[0])?;
            pen.rect(right - 3..right, stroke, entry.paints[0])?;
        }
    }
    pen.text(&entry.meaning, (right + 4, HEADING_Y), HPos::Left, MUTED)
}
