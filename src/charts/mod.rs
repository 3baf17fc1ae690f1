//! Draws the plots, with plotters, on any of its back ends.
//!
//! The same code draws on the page's canvases and into the SVG of a report. It is given finished
//! data by `analysis`, uses no browser types, and keeps nothing between one drawing and the next.
//!
//! Read [`Chart`] first. It is one plot over time, and hands its drawing and its [`Tooltip`] to the
//! module for its kind. [`SequenceChart`] and [`SweepChart`] are the two charts that have no time
//! axis. A [`Figure`] adds a title, a legend and an axis to any of the three, to stand alone in a
//! file, and [`plot_table`] gives a plot's figures as text.
//!
//! The line charts, the areas and the heat map are drawn on a [`Graph`](graph::Graph), which is a
//! plotters chart with its own coordinates, mesh and series. The timelines of offers and executors
//! and the sequence diagram have no scale of values, and are drawn in pixels with the [`Pen`].
//!
//! Two things must always hold:
//!
//! - The plots over time are stacked above one axis, so all of them take their horizontal positions
//!   from one [`Layout`].
//! - Every colour is a [`Paint`](palette::Paint), which has a value for each [`Theme`]. Only the
//!   [`Pen`] knows which theme is in use.
//!
//! Positions are in CSS pixels, from the top left corner.

mod axis;
mod chart;
mod executor_bars;
mod executor_counts;
mod figure;
mod folding;
mod graph;
mod heights;
mod jobs;
mod labels;
mod legend;
mod offers;
mod palette;
mod pen;
mod resources;
mod sequence;
mod services;
mod shares;
mod sweep;
mod tables;
#[cfg(test)]
mod tests;
mod tooltip;
mod trends;

pub use axis::{AXIS_HEIGHT, Layout, draw_axis};
pub use chart::{Chart, plot_title};
pub use figure::{Figure, Subject};
pub use folding::{fold_executors, fold_frameworks};
pub use heights::{HeightRange, share_heights};
pub use legend::{Legend, LegendEntry, Swatch};
pub use palette::{Theme, palette_colour};
pub use pen::Pen;
pub use sequence::SequenceChart;
pub use sweep::SweepChart;
pub use tables::{plot_table, sequence_table};
pub use tooltip::Tooltip;
