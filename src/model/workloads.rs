//! Workloads: the services and jobs that users want to run, whichever framework runs them.

use std::rc::Rc;

use super::{App, Constraint, FrameworkKind, FrameworkSpec, SimConfig, Work};
use crate::units::{SchedulerId, WorkloadId, WorkloadIndex};

/// The settings of one workload.
#[derive(Clone, Copy)]
pub enum Workload<'a> {
    /// A number of instances that are to be kept running.
    Service(&'a App),
    /// Jobs that arrive once or again and again, and that each run to an end.
    Jobs(&'a Work),
}

impl<'a> Workload<'a> {
    /// The name of its entry.
    pub fn name(self) -> &'a Rc<str> {
        match self {
            Self::Service(app) => &app.name,
            Self::Jobs(work) => &work.name,
        }
    }

    pub fn is_service(self) -> bool {
        matches!(self, Self::Service(_))
    }

    pub fn constraints(self) -> &'a [Constraint] {
        match self {
            Self::Service(app) => &app.constraints,
            Self::Jobs(work) => &work.constraints,
        }
    }
}

impl FrameworkSpec {
    /// The services that it keeps running. A framework has either these or `work`, and never both.
    pub fn services(&self) -> &[App] {
        match &self.kind {
            FrameworkKind::Marathon(marathon) => &marathon.apps,
            FrameworkKind::Custom(_) | FrameworkKind::Jenkins(_) | FrameworkKind::Spark(_) => &[],
        }
    }

    pub fn workload_count(&self) -> usize {
        self.services().len() + self.work.len()
    }

    pub fn workload(&self, index: WorkloadIndex) -> Workload<'_> {
        match self.services().get(index.index()) {
            Some(app) => Workload::Service(app),
            None => Workload::Jobs(&self.work[index.index()]),
        }
    }

    pub fn find_workload(&self, name: &str) -> Option<WorkloadIndex> {
        let mut indices = (0..self.workload_count()).map(WorkloadIndex::at);
        indices.find(|&index| **self.workload(index).name() == *name)
    }
}

impl SimConfig {
    pub fn workload(&self, id: WorkloadId) -> Workload<'_> {
        self.framework(id.scheduler).spec.workload(id.index)
    }

    /// One framework's workloads, in natural order of name.
    pub fn workloads_of(&self, scheduler: SchedulerId) -> impl Iterator<Item = WorkloadId> + use<> {
        let count = self.framework(scheduler).spec.workload_count();
        (0..count).map(move |index| WorkloadId {
            scheduler,
            index: WorkloadIndex::at(index),
        })
    }

    /// Every workload, framework by framework.
    pub fn workload_ids(&self) -> impl Iterator<Item = WorkloadId> {
        self.scheduler_ids()
            .flat_map(|scheduler| self.workloads_of(scheduler))
    }
}
