//! Whom a measure is taken of: some actors, or some services and jobs.

use crate::analysis::observe::ledger::{
    Executor, FrameworkTotals, Ledger, WorkTotals, WorkloadTotals,
};
use crate::frameworks::profile;
use crate::protocol::Actor;
use crate::scenario::questions::Measurement;
use crate::scenario::{Measure, Path, Scenario, Scope};
use crate::units::{Owner, Quantities, WorkloadId};

/// The actors or the workloads that a measure is taken of. At most one of the lists has items.
#[derive(Clone, Debug, Default)]
pub struct Subjects {
    /// Both lists are sorted, so that they can be searched.
    actors: Vec<Actor>,
    workloads: Vec<WorkloadId>,
}

impl Subjects {
    /// Returns the master, its allocator and every framework.
    pub fn all(scenario: &Scenario) -> Self {
        let mut actors = vec![Actor::Master, Actor::Allocator];
        actors.extend(scenario.scheduler_ids().map(Actor::Scheduler));
        Self {
            actors,
            ..Self::default()
        }
    }

    /// Returns one actor alone.
    pub fn only(actor: Actor) -> Self {
        Self {
            actors: vec![actor],
            ..Self::default()
        }
    }

    /// Returns what `of` names, or everyone for `None`. The error is a message for the user, if it
    /// names nothing or names something that the measure cannot be taken of.
    pub fn new(measure: Measure, of: Option<&Path>, scenario: &Scenario) -> Result<Self, String> {
        let Some(path) = of else {
            return Ok(Self::all(scenario));
        };
        let measurement = Measurement {
            measure,
            of: Some(path.clone()),
            ..Measurement::default()
        };
        measurement.check_subject()?;

        let subjects = Self {
            actors: scenario.actors_at(path),
            workloads: scenario.workloads_at(path),
        };
        if subjects.actors.is_empty() && subjects.workloads.is_empty() {
            return Err(scenario.unknown_actor_message(path));
        }
        if let Some(workload) = subjects.workloads.first()
            && measure.scope() == Scope::TaskWorkloads
            && let Some(noun) = profile(&scenario.framework(workload.scheduler).spec)
                .capabilities()
                .worker_noun
        {
            return Err(format!(
                "`{measure}` counts Mesos tasks, and each {noun} of this framework serves all its \
                 jobs: write {}.",
                path.prefix(2)
            ));
        }
        Ok(subjects)
    }

    /// Returns whether `actor` is one of the subjects.
    pub fn contains(&self, actor: Actor) -> bool {
        self.actors.binary_search(&actor).is_ok()
    }

    /// Returns whether the owner is one of the subjects, or belongs to a framework that is.
    pub fn includes(&self, owner: Owner) -> bool {
        let is_listed = |id: WorkloadId| self.workloads.binary_search(&id).is_ok();
        self.contains(Actor::Scheduler(owner.scheduler))
            || owner.workload_id().is_some_and(is_listed)
    }

    pub(super) fn frameworks<'a>(
        &self,
        ledger: &'a Ledger,
    ) -> impl Iterator<Item = &'a FrameworkTotals> {
        self.actors
            .iter()
            .filter_map(|actor| actor.scheduler())
            .map(|scheduler| ledger.framework(scheduler))
    }

    /// The totals of each framework or each workload among the subjects.
    pub(super) fn work<'a>(&self, ledger: &'a Ledger) -> impl Iterator<Item = &'a WorkTotals> {
        let of_frameworks = self.frameworks(ledger).map(|totals| &totals.work);
        let of_workloads = self.workloads.iter().map(|&id| &ledger.workload(id).work);
        of_frameworks.chain(of_workloads)
    }

    /// The workloads among the subjects, and those of the frameworks among them.
    pub fn workloads<'a>(&self, ledger: &'a Ledger) -> impl Iterator<Item = &'a WorkloadTotals> {
        let of_frameworks = self.frameworks(ledger).flat_map(|totals| &totals.workloads);
        of_frameworks.chain(self.workloads.iter().map(|&id| ledger.workload(id)))
    }

    pub(super) fn used(&self, ledger: &Ledger) -> Quantities {
        let mut used = Quantities::default();
        for totals in self.work(ledger) {
            used += &totals.used;
        }
        used
    }

    pub(super) fn deepest_mailbox(&self, ledger: &Ledger) -> usize {
        let depths = self.actors.iter().map(|actor| ledger.backlog(*actor).depth);
        depths.max().unwrap_or(0)
    }

    /// Returns the subjects' live executors, in no particular order.
    pub(super) fn executors<'a>(&self, ledger: &'a Ledger) -> impl Iterator<Item = &'a Executor> {
        ledger
            .executors
            .unordered()
            .filter(|(id, _)| self.contains(Actor::Scheduler(id.framework.scheduler)))
            .map(|(_, executor)| executor)
    }
}
