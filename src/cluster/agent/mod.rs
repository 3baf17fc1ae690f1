//! An agent, with its executors, their tasks, and a queue of status updates for each task.
//!
//! [`Agent`] is the state. Its handlers are methods of [`AgentContext`], and each names the
//! function of Mesos's `src/slave/slave.cpp` that it follows. Start in [`dispatch`], which leads to
//! the rest:
//!
//! | File | Handles |
//! |---|---|
//! | [`registration`] | Finding the master, losing it, and crashing |
//! | [`tasks`] | Tasks being received, started, killed and ended |
//! | [`executors`] | Executors being launched, registering, idling and ending |
//! | [`checks`] | Health checks, and schedulers' probes |
//! | [`updates`] | Status updates, which are sent until they are acknowledged |
//!
//! Executors and tasks are not actors. What one will do is known when it starts, so the agent sets
//! a timer for it. Those timers survive a crash of the agent, as the processes would.

mod checks;
mod dispatch;
mod executors;
mod registration;
mod tasks;
mod updates;

use std::rc::Rc;

use dispatch::AgentContext;
use executors::Executor;
use registration::MasterLink;
use tasks::Task;
use updates::UpdateStream;

use crate::model::SimConfig;
use crate::protocol::{Actor, AgentInfo, RegistrationRound, TaskInfo, TaskState};
use crate::units::{AgentId, ExecutorId, IdMap, Resources, Rng, TaskId};

/// One agent: Mesos's `Slave`, together with the processes that it has started.
///
/// It holds the *truth* about its resources and tasks. The master has only what the agent reports
/// when it registers and in status updates, and the schedulers have only what the master passes on.
///
/// It does nothing until its `Start` timer fires. From then on it is given messages, timers and
/// signals. A crash clears only what Mesos would not recover from its checkpoints.
///
/// # Invariants
///
/// - Every task is live, and is listed by exactly one executor. A task ends once, and is then
///   removed.
/// - A command executor has exactly one task, and ends with it. Only a shared executor can be idle.
/// - An executor ends only after all of its tasks have.
/// - A task's updates are sent in order, one at a time, and none follows a terminal one.
///
/// It does not check that its tasks fit its total. That is the master's job, and a launch that
/// arrives after the master has given it up can overfill the agent.
#[derive(Clone, Debug)]
pub struct Agent {
    id: AgentId,
    /// How it describes itself to the master.
    info: Rc<AgentInfo>,
    /// All of its resources. They are shared with the master's record and between snapshots.
    total: Rc<Resources>,
    link: MasterLink,
    /// Whether a reboot has cost it its id, and no master has answered it since.
    has_lost_id: bool,
    /// Rises each time that it starts looking for a master.
    round: RegistrationRound,
    /// Whether its pings are simulated. See [`Master::pings`](super::Master::pings).
    is_pinged: bool,
    /// How many times it has heard from a master, by a ping or an answer to its registration.
    pings_heard: u64,
    executors: IdMap<ExecutorId, Executor>,
    /// The tasks that have arrived and have not ended.
    tasks: IdMap<TaskId, Task>,
    /// The updates of each task, from its first update until its terminal one is acknowledged.
    update_streams: IdMap<TaskId, UpdateStream>,
    backoff_rng: Rng,
}

impl Agent {
    /// The agent before its process has started.
    pub fn new(config: &SimConfig, id: AgentId, is_pinged: bool) -> Self {
        let member = config.agent(id);
        Self {
            id,
            info: Rc::new(member.info()),
            total: Rc::new(member.spec.resources.clone()),
            link: MasterLink::NotStarted,
            has_lost_id: false,
            round: RegistrationRound::default(),
            is_pinged,
            pings_heard: 0,
            executors: IdMap::default(),
            tasks: IdMap::default(),
            update_streams: IdMap::default(),
            backoff_rng: config.rng(Actor::Agent(id), "registration backoff"),
        }
    }

    /// How it describes itself, which is what an offer of it would say.
    pub fn info(&self) -> &AgentInfo {
        &self.info
    }

    /// How many status updates it holds, whether in flight or waiting their turn.
    pub fn unacknowledged_updates(&self) -> usize {
        let streams = self.update_streams.unordered();
        streams.map(|(_, stream)| stream.updates.len()).sum()
    }

    /// The tasks that really are on it, in order of id, whatever the master has in its books.
    pub fn tasks(&self) -> impl Iterator<Item = (&TaskInfo, TaskState)> {
        self.tasks.values().map(|task| (&task.info, task.state))
    }

    /// Its shared executors, each with what it uses besides the resources of its tasks.
    pub fn shared_executors(&self) -> impl Iterator<Item = (ExecutorId, &Resources)> {
        let executors = self.executors.iter();
        executors
            .filter_map(|(id, executor)| Some((*id, &executor.shared.as_ref()?.booking.resources)))
    }

    /// The tasks that really are running on it, in order of id.
    pub fn running_tasks(&self) -> impl Iterator<Item = TaskId> {
        self.tasks
            .iter()
            .filter(|(_, task)| task.state == TaskState::Running)
            .map(|(id, _)| *id)
    }
}
