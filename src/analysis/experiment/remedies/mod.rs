//! Remedies for a finding, each judged by simulating it.
//!
//! Advice takes three steps, which the command line and the page each drive for themselves:
//!
//! 1. [`remedies_for`] lists what is worth trying for one finding. A [`Remedy`] is only a title and
//!    some assignments, as `--set` takes them.
//! 2. The caller runs each [`Remedy::variant`] as a trial.
//! 3. [`Effect`] compares that trial with the run that had the finding, and grades the remedy.
//!
//! The list depends on the kind of finding and on the scenario's settings, and never on which
//! scenario it is. Nothing is claimed for a remedy that has not been run. How a remedy is spelled
//! for one kind of framework is that kind's own knowledge: see
//! [`Tactic`](crate::frameworks::Tactic).

mod candidates;
pub mod effect;

pub use candidates::remedies_for;
pub use effect::Effect;

use crate::analysis::experiment::trial::Variant;

/// A change to the scenario that might clear a finding.
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    pub title: String,
    /// Each is `PATH=VALUE`, as `--set` takes it.
    pub assignments: Vec<String>,
}

impl Remedy {
    /// The scenario with this remedy applied on top of the what-if.
    pub fn variant(&self, what_if: Option<&str>) -> Variant {
        Variant {
            what_if: what_if.map(Into::into),
            assignments: self.assignments.clone(),
            ..Variant::default()
        }
    }
}
