//! The executors that a custom scheduler believes it has, when its tasks share one on each agent.

use crate::protocol::{ExecutorInfo, StatusUpdate, TaskState};
use crate::units::{AgentId, Duration, ExecutorId, FrameworkId, IdMap, Resources, Time};

/// At most one executor for each agent.
///
/// The scheduler is not told when an executor exits. It infers that from the idle timeout and from
/// the way in which the last task ended, so that it knows when to leave room for a new one.
#[derive(Clone, Debug)]
pub struct SharedExecutors {
    by_agent: IdMap<AgentId, SharedExecutor>,
    /// How long an executor stays without a task before it exits.
    idle_timeout: Duration,
}

#[derive(Clone, Debug)]
struct SharedExecutor {
    id: ExecutorId,
    /// These are sent again with each task, in case the executor has exited meanwhile.
    resources: Resources,
    tasks: u64,
    /// When it started or last had a task end.
    last_active: Time,
}

impl SharedExecutor {
    fn has_timed_out(&self, idle_timeout: Duration, now: Time) -> bool {
        self.tasks == 0 && now - self.last_active >= idle_timeout
    }
}

impl SharedExecutors {
    pub fn new(idle_timeout: Duration) -> Self {
        Self {
            by_agent: IdMap::default(),
            idle_timeout,
        }
    }

    pub fn has_one_on(&self, agent: AgentId) -> bool {
        self.by_agent.contains_key(&agent)
    }

    /// Whether the agent has an executor that has not timed out by `now`.
    pub fn is_alive_on(&self, agent: AgentId, now: Time) -> bool {
        let executor = self.by_agent.get(&agent);
        executor.is_some_and(|executor| !executor.has_timed_out(self.idle_timeout, now))
    }

    /// Forgets the executors that have timed out, and those of an earlier registration than
    /// `framework`, which were shut down with it.
    pub fn forget_exited(&mut self, framework: FrameworkId, now: Time) {
        self.by_agent.retain(|_, executor| {
            executor.id.framework == framework && !executor.has_timed_out(self.idle_timeout, now)
        });
    }

    /// Records a new executor, which has no task yet.
    pub fn start(&mut self, agent: AgentId, id: ExecutorId, resources: Resources, now: Time) {
        let executor = SharedExecutor {
            id,
            resources,
            tasks: 0,
            last_active: now,
        };
        self.by_agent.insert(agent, executor);
    }

    /// Counts a new task on the agent's executor, if it has one, and describes that executor.
    pub fn add_task(&mut self, agent: AgentId) -> Option<ExecutorInfo> {
        let executor = self.by_agent.get_mut(&agent)?;
        executor.tasks += 1;
        Some(ExecutorInfo {
            id: executor.id,
            resources: executor.resources.clone(),
            idle_timeout: self.idle_timeout,
        })
    }

    /// Stops counting a task on the agent's executor, given the update that ended it.
    pub fn task_ended(&mut self, agent: AgentId, update: StatusUpdate, now: Time) {
        let Some(executor) = self.by_agent.get_mut(&agent) else {
            return;
        };
        executor.tasks = executor.tasks.saturating_sub(1);
        executor.last_active = now;
        // After a loss, the executor may be gone, or may never have been started.
        let was_lost = !update.from_agent || update.state == TaskState::Lost;
        if executor.tasks == 0 && was_lost {
            self.by_agent.remove(&agent);
        }
    }
}
