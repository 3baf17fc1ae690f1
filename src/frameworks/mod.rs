//! The schedulers: Spark, Jenkins, Marathon, and a custom one that is described by its policies.
//!
//! A scheduler takes events and makes calls. It knows only its own spec and what those events have
//! told it, so it can be wrong about the cluster in the same ways as a real one. Subscribing,
//! acknowledging and reconciling are the same for every kind, and belong to the driver in
//! `cluster::driver`.
//!
//! Read these first:
//!
//! - [`Scheduler`](scheduler::Scheduler) is what each kind implements, and [`SchedulerEvent`] is
//!   what it is told.
//! - [`SchedulerContext`](context::SchedulerContext) is all that it can do in return.
//! - [`Matcher`] puts a running scheduler's rules for placing work to the account of why it waits.
//! - [`Profile`] answers what the rest of the program asks about a kind: its capabilities, its
//!   remedies and the wording of its log.
//!
//! A scripted framework is a custom one whose decisions come from [`script`], the interpreter.
//!
//! Everything about one kind is in that kind's folder, and [`common`] has the parts that several
//! kinds share. The simulator and the analysis tell kinds apart only through [`profile()`].
//!
//! To add a kind, give it a spec and a variant of [`FrameworkKind`]. Then make a folder that
//! implements `Scheduler` for its state and `Profile` for its spec, and add an arm to `profile()`.
//! The tests in each folder show how to feed a scheduler events through `tests::harness::Harness`.

mod any_scheduler;
mod common;
mod context;
mod custom;
mod jenkins;
mod log_wording;
mod marathon;
mod matcher;
mod profile;
mod scheduler;
mod script;
pub mod spark;
mod tactics;
#[cfg(test)]
mod tests;
mod timers;

pub use any_scheduler::AnyScheduler;
pub use common::constraint_counts::admits_first_task;
pub use common::jobs::{Job, JobQueue};
pub use context::{DriverLink, Regard, Request};
#[cfg(target_arch = "wasm32")]
pub use custom::scripted::enable_scripts;
pub use log_wording::LogEvent;
pub use matcher::{Matcher, Objection, Restraint};
pub use profile::{Capabilities, Profile};
pub use scheduler::{InspectorRow, SchedulerEvent, SchedulerStatus};
pub use tactics::{Change, Tactic, WorkloadTactic};
pub use timers::TimerId;

use crate::model::{FrameworkKind, FrameworkSpec, SimConfig};
use crate::units::SchedulerId;
use context::SchedulerSetup;

/// What is known about the framework's kind.
pub fn profile(framework: &FrameworkSpec) -> &dyn Profile {
    match &framework.kind {
        FrameworkKind::Custom(spec) => spec,
        FrameworkKind::Jenkins(spec) => spec,
        FrameworkKind::Marathon(spec) => spec,
        FrameworkKind::Spark(spec) => spec,
    }
}

/// Makes the scheduler of one of the scenario's frameworks, as it is before its first event.
pub fn new_scheduler(config: &SimConfig, id: SchedulerId) -> Box<dyn AnyScheduler> {
    let setup = SchedulerSetup::new(config, id);
    profile(&config.framework(id).spec).new_scheduler(&setup)
}
