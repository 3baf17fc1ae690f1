//! Remedies for a finding or for a wait, each judged by simulating it.
//!
//! Advice takes three steps, which the command line and the page each drive for themselves:
//!
//! 1. [`remedies_for`] lists what is worth trying for one [`Complaint`]. A [`Remedy`] is only a
//!    title and some assignments, as `--set` takes them.
//! 2. The caller runs each [`Remedy::variant`] as a trial.
//! 3. [`Effect`] compares that trial with the run that had the trouble, and grades the remedy.
//!
//! | File | Its job |
//! |---|---|
//! | `by_reason` | The remedies for each reason that work waits |
//! | `capacity` | Those that add agents, or make them larger |
//! | `roles` | Those that change roles and quota |
//! | `services` | Those for deployments, checks, fixed ports, volumes and maintenance |
//! | `by_finding` | The remedies for trouble that lies in a scheduler itself |
//! | `candidates` | The list while it is being made |
//! | `effect`, `side_effects` | The verdict, and what a remedy costs and harms |
//!
//! The list depends on why the work waits and on the scenario's settings, and never on which
//! scenario it is. No remedy uses a setting that the scenario's release of Mesos lacks. One that
//! needs a later release of a framework moves up to it, and says so. Nothing is claimed for a
//! remedy that has not been run.

mod by_finding;
mod by_reason;
mod candidates;
mod capacity;
pub mod effect;
mod roles;
mod services;
mod side_effects;

pub use candidates::remedies_for;
pub use effect::Effect;

use serde::{Deserialize, Serialize};

use crate::analysis::Finding;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::diagnose::findings::LongWait;
use crate::analysis::experiment::trial::{RunSummary, Variant};
use crate::analysis::observe::scores::WorkloadScore;
use crate::scenario::{FindingKind, Scenario};
use crate::units::WorkloadId;

/// Of the waits that no finding speaks for, [`Complaint::all`] has only this many.
const MAX_WAITS_ADVISED: usize = 5;

/// Something that is wrong with a run, and that remedies are sought for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Complaint {
    /// This is unset for a wait that is asked about by itself.
    pub finding: Option<Finding>,
    /// The work that it keeps waiting.
    pub waits: Vec<Wait>,
    /// The run's other long waits, which would compete for any room that is added.
    other_waits: Vec<Wait>,
}

impl Complaint {
    /// All that is worth seeking remedies for: each finding, and then the largest other waits.
    pub fn all(run: &RunSummary, scenario: &Scenario) -> Vec<Self> {
        let findings = run.findings.iter();
        let mut all: Vec<Self> = findings
            .map(|finding| Self::from_finding(finding, run))
            .collect();
        // The members of a group share their entry, and so they share their remedies.
        let entry = |wait: &Wait| {
            let framework = scenario.framework(wait.workload.scheduler);
            (framework.group.clone(), wait.workload.index)
        };
        let mut seen = Vec::new();
        for LongWait { wait, .. } in run.other_waits() {
            if seen.len() < MAX_WAITS_ADVISED
                && wait.has_obstacle()
                && !seen.contains(&entry(&wait))
            {
                seen.push(entry(&wait));
                all.push(Self::from_wait(&wait, run));
            }
        }
        all
    }

    /// Trouble that lies in a scheduler itself is taken to be the cause of all its long waits.
    pub fn from_finding(finding: &Finding, run: &RunSummary) -> Self {
        let mut waits = finding.waits.clone();
        if waits.is_empty() {
            let long = run.long_waits.iter().map(|long| &long.wait);
            let own = long.filter(|wait| finding.subjects.contains(&wait.framework));
            waits.extend(own.cloned());
        }
        Self::new(Some(finding.clone()), waits, run)
    }

    pub fn from_wait(wait: &Wait, run: &RunSummary) -> Self {
        Self::new(None, vec![wait.clone()], run)
    }

    fn new(finding: Option<Finding>, waits: Vec<Wait>, run: &RunSummary) -> Self {
        let is_own = |other: &Wait| waits.iter().any(|own| own.workload == other.workload);
        let long = run.long_waits.iter().map(|long| &long.wait);
        let other_waits = long.filter(|wait| !is_own(wait)).cloned().collect();
        Self {
            finding,
            waits,
            other_waits,
        }
    }

    /// The workload that it is about, if it is about one wait and not about a finding.
    pub fn lone_workload(&self) -> Option<WorkloadId> {
        match self.finding {
            None => Some(self.waits[0].workload),
            Some(_) => None,
        }
    }

    pub fn is_about_only(&self, wait: &Wait) -> bool {
        self.lone_workload() == Some(wait.workload)
    }

    pub fn kind(&self) -> Option<FindingKind> {
        self.finding.as_ref().map(|finding| finding.kind)
    }

    /// Whether it is a wait, or a finding of a kind that can cause one.
    fn can_keep_work_waiting(&self) -> bool {
        self.kind().is_none_or(FindingKind::can_keep_work_waiting)
    }

    /// Whether the score is that of one of its waiting workloads.
    fn includes(&self, score: &WorkloadScore) -> bool {
        self.waits.iter().any(|wait| is_same_workload(wait, score))
    }
}

/// Whether the score is that of the waiting workload. A remedy can change the ids.
fn is_same_workload(wait: &Wait, score: &WorkloadScore) -> bool {
    wait.name == score.name && wait.framework == score.framework
}

/// A change to the scenario that might end some trouble.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    pub title: String,
    /// Each is `PATH=VALUE`, as `--set` takes it.
    pub assignments: Vec<String>,
}

impl Remedy {
    /// One remedy that does this and then `next`. This one may change nothing.
    pub fn then(&self, next: &Self) -> Self {
        if self.assignments.is_empty() {
            return next.clone();
        }
        candidates::combine(&[self.clone(), next.clone()])
    }

    /// The scenario with this remedy applied on top of the what-if.
    pub fn variant(&self, what_if: Option<&str>) -> Variant {
        Variant {
            what_if: what_if.map(Into::into),
            assignments: self.assignments.clone(),
            ..Variant::default()
        }
    }
}
