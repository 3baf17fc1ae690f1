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
use crate::scenario::settings::RunSettings;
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

/// Returns a name such as `agents.node.count = 20, master.offer_timeout = 30secs`.
fn point_name(sweep: &Sweep, point: usize) -> String {
    let settings = sweep.axes.iter().zip(values_at(sweep, point));
    let parts = settings.map(|((path, _), value)| format!("{} = {value}", path.as_typed()));
    join(parts, ", ")
}

/// Returns the seed of a run.
fn seed_of(sweep: &Sweep, first_seed: u64, run: usize) -> u64 {
    first_seed.wrapping_add(run as u64 % sweep.seeds)
}

/// Returns a title for a run, such as `agents.node.count = 20, seed 2`.
fn title_of(sweep: &Sweep, first_seed: u64, run: usize) -> String {
    let name = point_name(sweep, run / sweep.seeds as usize);
    if sweep.seeds > 1 {
        format!("{name}, seed {}", seed_of(sweep, first_seed, run))
    } else {
        name
    }
}

/// Returns the changes that make a run, as `--set` takes them.
fn assignments_of(sweep: &Sweep, first_seed: u64, run: usize) -> Vec<String> {
    let values = values_at(sweep, run / sweep.seeds as usize);
    let varied = sweep.axes.iter().map(|(path, _)| path).zip(&values);
    let following = values
        .first()
        .into_iter()
        .flat_map(|value| sweep.together_with.iter().map(move |path| (path, value)));
    let mut assignments = sweep.assignments.clone();
    assignments.extend(
        varied
            .chain(following)
            .map(|(path, value)| format!("{}={value}", path.as_typed())),
    );
    if sweep.seeds > 1 {
        assignments.push(RunSettings::SEED.assign(seed_of(sweep, first_seed, run)));
    }
    assignments
}
