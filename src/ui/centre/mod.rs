//! The middle of the page, which shows one of four things.
//!
//! - Usually it has two cards for the main run: [`Stage`], the cluster at the playhead, and
//!   [`Plots`], the run over time. At a player's turn, a [`TurnPanel`] takes the place of the plots.
//! - A [`ComparisonView`] has both of those cards for each of two runs, with their differences.
//! - A [`sweep()`] has one chart of many runs.
//! - A [`ReviewView`] has a card for each of the scenario's questions.
//!
//! The cluster is made of elements, drawn from a [`Frame`](crate::views::frame::Frame). Plots and
//! charts are canvases, drawn by [`crate::charts`] in an effect that runs only when their data,
//! size or theme changes.

mod comparison;
mod plots;
mod review;
pub mod seats;
mod stage;
mod sweep;
mod turn;

pub use comparison::ComparisonView;
pub use plots::{Plots, PlotsProps};
pub use review::ReviewView;
pub use stage::{Building, Motion, Stage, Surroundings};
pub use sweep::sweep;
pub use turn::TurnPanel;
