//! Tasks that are other frameworks' processes, as a Spark dispatcher's drivers are.

use std::collections::VecDeque;

use crate::frameworks::context::SchedulerSetup;
use crate::units::{SchedulerId, WorkloadIndex};

/// The frameworks that each entry of `work` has yet to launch, in order.
#[derive(Clone, Debug)]
pub struct HostedSchedulers(Vec<VecDeque<SchedulerId>>);

impl HostedSchedulers {
    pub fn new(setup: &SchedulerSetup) -> Self {
        let mut by_work = Vec::new();
        for work in setup.work() {
            let hosted = setup.schedulers_hosted_by(&work.name);
            by_work.push(hosted.values().copied().collect());
        }
        Self(by_work)
    }

    /// The framework that the work's next task is the process of, if any is left.
    pub fn take_next(&mut self, workload: WorkloadIndex) -> Option<SchedulerId> {
        self.0[workload.index()].pop_front()
    }

    /// Has the work's next task launch this framework again.
    pub fn put_back(&mut self, workload: WorkloadIndex, scheduler: SchedulerId) {
        self.0[workload.index()].push_front(scheduler);
    }
}
