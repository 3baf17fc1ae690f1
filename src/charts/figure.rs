//! A chart with its title, legend and axis, to stand alone in a report or a file.

use plotters::prelude::DrawingBackend;
use plotters::style::text_anchor::HPos;

use super::palette::{INK, MUTED, PAPER};
use super::pen::{DrawResult, Pen};
use super::{
    AXIS_HEIGHT, Chart, HeightRange, Layout, Legend, LegendEntry, SequenceChart, Swatch,
    SweepChart, draw_axis, plot_title,
};
use crate::analysis::experiment::sweep::SweepResults;
use crate::analysis::plots::PlotData;
use crate::analysis::timeline::sequence::Sequence;
use crate::scenario::Plot;
use crate::units::Time;
use crate::units::text::fit_for_markup;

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

/// The height of a line that has only a caption, a legend or the numbers of events.
const LINE_HEIGHT: i32 = 18;

/// Any chart, with all that is needed to read it.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    pub subject: Subject<'a>,
    pub width: i32,
    /// A line under the title, such as the name of the run. It may be empty.
    pub caption: &'a str,
    /// The times of events, which a plot over time numbers from 1.
    pub events: &'a [Time],
}

/// What a figure shows.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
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

impl<'a> Figure<'a> {
    pub const USUAL_WIDTH: i32 = 860;
    pub const PHONE_WIDTH: i32 = 350;

    /// Returns a figure of the usual width, with no caption and no events.
    pub fn new(subject: Subject<'a>) -> Self {
        Self {
            subject,
            width: Self::USUAL_WIDTH,
            caption: "",
            events: &[],
        }
    }

    /// Returns the title that the figure shows.
    pub fn title(&self) -> String {
        match self.subject {
            Subject::Plot { plot, .. } => plot_title(plot),
            Subject::Sequence(_) => plot_title(Plot::Sequence),
            Subject::Sweep(results) => format!("Sweep: {}", results.subject()),
        }
    }

    /// Returns the height of the whole figure.
    pub fn height(&self) -> i32 {
        self.chart_top() + self.chart_height() + AXIS_HEIGHT
    }

    fn caption_height(&self) -> i32 {
        if self.caption.is_empty() {
            0
        } else {
            LINE_HEIGHT
        }
    }

    /// A narrow figure has no room for the legend beside its title.
    fn legend_drop(&self) -> i32 {
        if self.width < Self::USUAL_WIDTH {
            LINE_HEIGHT
        } else {
            0
        }
    }

    fn chart_top(&self) -> i32 {
        let numbers = if self.events.is_empty() {
            0
        } else {
            LINE_HEIGHT
        };
        HEADING_HEIGHT + self.caption_height() + self.legend_drop() + numbers
    }

    /// Draws the figure, with its background.
    pub fn draw<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> DrawResult<Backend> {
        pen.rect(0..self.width, 0..self.height(), PAPER)?;
        pen.text(self.caption, (2, HEADING_Y), HPos::Left, INK)?;
        let heading = pen.below(self.caption_height());
        heading.text(&self.title(), (2, HEADING_Y), HPos::Left, INK)?;

        let layout = Layout::new(self.width);
        let height = self.chart_height();
        let body = pen.below(self.chart_top());
        match self.subject {
            Subject::Plot { plot, data, peer } => {
                let mut legend_layout = layout;
                let mut legend = Legend::new(plot, data);
                if self.legend_drop() > 0 {
                    legend_layout.right = self.width;
                    legend.margin_title = "";
                }
                draw_legend(&heading.below(self.legend_drop()), &legend, legend_layout)?;
                let chart = Chart {
                    plot,
                    data,
                    layout,
                    height,
                    highlight: None,
                    peer,
                };
                chart.draw(&body)?;
                self.draw_events(&pen.below(self.chart_top() - LINE_HEIGHT), &chart)?;
                draw_axis(&body.below(height), layout, data)
            }
            Subject::Sequence(sequence) => {
                let chart = SequenceChart {
                    sequence,
                    layout,
                    height,
                };
                chart.draw(&body)
            }
            Subject::Sweep(results) => {
                let chart = SweepChart {
                    results,
                    width: self.width,
                    height,
                };
                chart.draw(&body)
            }
        }
    }

    /// Draws a line at each event, under its number. A number that has no room is left out.
    fn draw_events<Backend: DrawingBackend>(
        &self,
        pen: &Pen<Backend>,
        chart: &Chart,
    ) -> DrawResult<Backend> {
        let mut free_from = 0;
        for (time, number) in self.events.iter().zip(1..) {
            let Some(x) = chart.layout.x_of(*time, chart.data).map(|x| x as i32) else {
                continue;
            };
            pen.vertical(x, LINE_HEIGHT - 4..LINE_HEIGHT + chart.height, INK)?;
            if x >= free_from {
                pen.text(
                    &format!("{number}"),
                    (x, LINE_HEIGHT / 3),
                    HPos::Center,
                    INK,
                )?;
                free_from = x + LINE_HEIGHT;
            }
        }
        Ok(())
    }

    /// Returns the figure as an SVG document, in the light theme.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        let pen = Pen::for_svg(&mut svg, self.width, self.height());
        self.draw(&pen).expect("a string takes any drawing");
        drop(pen);
        fit_for_markup(&svg)
    }

    fn chart_height(&self) -> i32 {
        match self.subject {
            Subject::Plot { plot, data, .. } => {
                let range = HeightRange::new(plot, data);
                let wanted = USUAL_PLOT_HEIGHT.clamp(range.readable, range.max);
                wanted.min(MAX_PLOT_HEIGHT)
            }
            Subject::Sequence(_) => SEQUENCE_HEIGHT,
            Subject::Sweep(_) => SWEEP_HEIGHT,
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
