//! Legends, and a plot with its title, legend and axis, to stand alone in a file.

use plotters::prelude::{DrawingBackend, SVGBackend};
use plotters::style::text_anchor::HPos;

use super::pen::{
    ALARM, GRID, INK, MUTED, PAPER, Paint, Pen, STAGING, Theme, WAITING, colour, tint,
};
use super::{
    AXIS_HEIGHT, Chart, Drawn, Layout, SequenceChart, SweepChart, draw_axis, height_range, title,
};
use crate::analysis::experiment::sweep::Results;
use crate::analysis::plots::{COLOURS, Phase, PlotData};
use crate::analysis::timeline::sequence::Sequence;
use crate::scenario::Plot;

const HEADING: i32 = 28;
const TALLEST: i32 = 900;

#[derive(Clone, Copy, PartialEq)]
pub enum Swatch {
    Block,
    Line,
    Dashed,
}

/// Each swatch with its meaning, and the title of the right-hand margin.
pub fn legend(plot: Plot, data: &PlotData) -> (Vec<(Swatch, Paint, &'static str)>, &'static str) {
    use Swatch::{Block, Dashed, Line};
    let has = |phase| {
        data.executors
            .iter()
            .any(|row| row.phases.iter().any(|(_, own)| *own == phase))
    };
    // Each framework has a colour of its own, and the first stands for them all. A pale grey would pass for staging.
    let first = colour(match plot {
        Plot::Offers => data.frameworks.first().map_or(0, |row| row.colour),
        Plot::Executors => data
            .executors
            .iter()
            .map(|row| row.colour)
            .find(|own| *own != COLOURS - 1)
            .unwrap_or(0),
        _ => 0,
    });
    let (solid, pale) = (first, tint(first, 0.4));
    match plot {
        Plot::Offers => (
            vec![
                (Block, solid, "accepted"),
                (Block, pale, "declined or held"),
                (Block, ALARM, "taken back"),
                (Line, WAITING, "work waiting"),
            ],
            "total",
        ),
        Plot::Executors if data.groups_executors() => (
            vec![(Block, solid, "alive; zoom in or search for single bars")],
            "peak",
        ),
        Plot::Executors => {
            let states = [
                (Block, STAGING, "staging"),
                (Block, solid, "busy"),
                (Block, pale, "idle"),
                (Block, INK, "stopping"),
            ];
            let gaps = [
                has(Phase::Ghost).then_some((Line, ALARM, "still counted")),
                has(Phase::Stray).then_some((Block, WAITING, "not counted")),
            ];
            (
                states
                    .into_iter()
                    .chain(gaps.into_iter().flatten())
                    .collect(),
                "agent",
            )
        }
        Plot::Resources => (
            vec![
                (Block, solid, "used"),
                (Block, pale, "offered"),
                (Block, GRID, "free"),
            ],
            "total",
        ),
        Plot::Shares
            if data
                .frameworks
                .iter()
                .any(|row| !row.ideal_share.is_empty()) =>
        {
            (
                vec![
                    (Line, MUTED, "actual"),
                    (Dashed, MUTED, "ideal, given demand"),
                ],
                "",
            )
        }
        Plot::Observed => (Vec::new(), "total"),
        Plot::Messages => (Vec::new(), "peak"),
        Plot::Sequence => (Vec::new(), "waited"),
        _ => (Vec::new(), ""),
    }
}

#[derive(Clone, Copy)]
pub enum Figure<'a> {
    Plot {
        plot: Plot,
        data: &'a PlotData,
        peer: Option<&'a PlotData>,
    },
    Sequence(&'a Sequence),
    Sweep(&'a Results),
}

impl Figure<'_> {
    pub const WIDTH: i32 = 860;

    pub fn title(&self) -> String {
        match self {
            Self::Plot { plot, .. } => title(*plot),
            Self::Sequence(_) => title(Plot::Sequence),
            Self::Sweep(results) => format!("Sweep: {}", results.subject()),
        }
    }

    fn body_height(&self) -> i32 {
        match self {
            Self::Plot { plot, data, .. } => {
                let (readable, most) = height_range(*plot, data);
                most.min(150).max(readable).min(TALLEST)
            }
            Self::Sequence(_) => 510,
            Self::Sweep(_) => 340,
        }
    }

    pub fn height(&self) -> i32 {
        HEADING + self.body_height() + AXIS_HEIGHT
    }

    pub fn draw<Backend: DrawingBackend>(&self, pen: &Pen<Backend>) -> Drawn<Backend> {
        let (layout, height) = (Layout::new(Self::WIDTH), self.body_height());
        pen.block((0, Self::WIDTH), (0, self.height()), PAPER)?;
        pen.text(&self.title(), (2, HEADING / 2), HPos::Left, INK)?;
        let body = pen.below(HEADING);
        match *self {
            Self::Plot { plot, data, peer } => {
                draw_legend(pen, plot, data, layout)?;
                Chart {
                    plot,
                    data,
                    layout,
                    height,
                    highlight: None,
                    peer,
                }
                .draw(&body)?;
                draw_axis(&body.below(height), layout, data)
            }
            Self::Sequence(sequence) => SequenceChart {
                sequence,
                layout,
                height,
            }
            .draw(&body),
            Self::Sweep(results) => SweepChart {
                results,
                width: Self::WIDTH,
                height,
            }
            .draw(&body),
        }
    }

    pub fn svg(&self) -> String {
        let mut text = String::new();
        self.draw(&Pen::new(
            SVGBackend::with_string(&mut text, (Self::WIDTH as u32, self.height() as u32)),
            Theme::Light,
        ))
        .expect("a string takes any drawing");
        // That back end shrinks every font by a fifth.
        text.replace(" opacity=\"1\"", "").replace(
            &format!(" font-size=\"{}\"", 11.0 / 1.24),
            " font-size=\"11\"",
        )
    }
}

fn draw_legend<Backend: DrawingBackend>(
    pen: &Pen<Backend>,
    plot: Plot,
    data: &PlotData,
    layout: Layout,
) -> Drawn<Backend> {
    let ((swatches, margin_title), y, mut x) = (legend(plot, data), HEADING / 2, layout.right);
    for (swatch, paint, meaning) in swatches.into_iter().rev() {
        x -= 28 + 6 * meaning.len() as i32;
        match swatch {
            Swatch::Block => pen.block((x, x + 10), (y - 5, y + 5), paint),
            Swatch::Line => pen.block((x, x + 10), (y - 1, y + 1), paint),
            Swatch::Dashed => [x, x + 7]
                .into_iter()
                .try_for_each(|x| pen.block((x, x + 3), (y - 1, y + 1), paint)),
        }?;
        pen.text(meaning, (x + 14, y), HPos::Left, MUTED)?;
    }
    pen.text(margin_title, (layout.width - 2, y), HPos::Right, MUTED)
}
