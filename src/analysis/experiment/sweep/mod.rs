//! Sweeps, which run a scenario for every combination of the values of one or two settings.
//!
//! A [`SweepPlan`] lists the runs. The caller carries them out, in any order, and may ask the plan
//! for the [`SweepResults`] at any time. Those take whichever summaries there are so far, which
//! lets the page draw a sweep as it fills in.
//!
//! One combination of values is a [`Point`], and has a run for each seed. Points are numbered with
//! the last setting changing fastest, and the runs of a point are consecutive, so run `r` belongs
//! to point `r / seeds`. In a chart, the first setting gives the columns and the second the rows.

mod plan;
mod results;

use crate::scenario::questions::Sweep;
use crate::units::text::join;

pub use plan::{MAX_RUNS, SweepPlan};
pub use results::{Point, Spread, SweepResults};

/// Returns the value of each varied setting at a point, in the order of the sweep's axes.
fn values_at(sweep: &Sweep, point: usize) -> Vec<&str> {
    let mut values = Vec::new();
    let mut remainder = point;
    for (_, choices) in sweep.axes.iter().rev() {
        values.push(choices[remainder % choices.len()].as_str());
        remainder /= choices.len();
    }
    values.reverse();
    values
}

/// Returns a name such as `count = 20, offer_timeout = 30secs`.
fn point_name(sweep: &Sweep, point: usize) -> String {
    let settings = sweep.axes.iter().zip(values_at(sweep, point));
    let parts = settings.map(|((path, _), value)| format!("{} = {value}", path.last()));
    join(parts, ", ")
}
