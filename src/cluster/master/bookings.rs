//! The master's books on tasks and shared executors.
//!
//! A *booking* is the resources that one of them uses. Every booking is made and freed here, and
//! each is freed exactly once: a task's when it ends, and an executor's when it is removed.

use std::rc::Rc;

use super::{Master, MasterContext};
use crate::protocol::{Fact, Grant, Reason, TaskShape, TaskState};
use crate::units::{
    AgentId, Duration, ExecutorId, FrameworkId, Resources, RoleId, TaskId, WorkloadIndex,
};

/// The master's record of a task that it has launched, or that an agent has reported.
#[derive(Clone, Debug)]
pub struct TaskRecord {
    pub agent: AgentId,
    /// Its resources count as used until its state is terminal.
    pub shape: Rc<TaskShape>,
    /// The newest state that the master knows of.
    pub state: TaskState,
    /// The state in its last status update, which can be behind [`state`](Self::state).
    /// Reconciliation answers with this one.
    pub status_update_state: TaskState,
    /// Whether its framework has asked for it to be killed.
    pub is_being_killed: bool,
}

/// Whether a task in this state has had its resources freed.
fn frees_resources(state: TaskState) -> bool {
    state.is_terminal() || state == TaskState::Unreachable
}

/// The resources of a live task or of a shared executor, and whose they are.
#[derive(Clone, Copy, Debug)]
pub struct Booking<'a> {
    pub framework: FrameworkId,
    /// This is unset for a shared executor and for a worker process.
    pub workload: Option<WorkloadIndex>,
    pub agent: AgentId,
    pub role: RoleId,
    pub resources: &'a Resources,
}

impl<'a> Booking<'a> {
    pub(super) fn for_executor(grant: &'a Grant) -> Self {
        Self {
            framework: grant.framework,
            workload: None,
            agent: grant.agent,
            role: grant.role,
            resources: &grant.resources,
        }
    }

    pub(super) fn for_task(id: TaskId, agent: AgentId, shape: &'a TaskShape) -> Self {
        Self {
            framework: id.framework,
            workload: shape.workload,
            agent,
            role: shape.role,
            resources: &shape.resources,
        }
    }

    /// The same resources, as the allocator knows them.
    pub fn to_grant(self) -> Grant {
        Grant {
            framework: self.framework,
            agent: self.agent,
            role: self.role,
            resources: self.resources.clone(),
        }
    }

    /// The fact that the booking has ended.
    pub(super) fn freed(self) -> Fact<'a> {
        Fact::ResourcesFreed {
            framework: self.framework,
            workload: self.workload,
            agent: self.agent,
            role: self.role,
            resources: self.resources,
        }
    }
}

impl TaskRecord {
    /// What is booked to the task, unless it has ended.
    fn booking(&self, id: TaskId) -> Option<Booking<'_>> {
        if self.state.is_terminal() {
            return None;
        }
        Some(Booking::for_task(id, self.agent, &self.shape))
    }
}

impl Master {
    /// How many tasks it has on its books, including ended ones that await an acknowledgement.
    pub fn task_count(&self) -> usize {
        self.tasks.len()
    }

    /// What is booked to every live task and then to every shared executor, in order of id.
    pub fn bookings(&self) -> impl Iterator<Item = Booking<'_>> {
        let of_tasks = self.tasks.iter().filter_map(|(id, task)| task.booking(id));
        of_tasks.chain(self.executors.values().map(Booking::for_executor))
    }

    /// What is booked to the live tasks and the shared executors of one agent.
    pub fn bookings_on(&self, agent: AgentId) -> impl Iterator<Item = Booking<'_>> {
        let record = self.agent(agent);
        let tasks = record.tasks.iter();
        let of_tasks = tasks.filter_map(|id| self.tasks[id].booking(*id));
        let of_executors = record.executors.iter().map(|id| &self.executors[id]);
        of_tasks.chain(of_executors.map(Booking::for_executor))
    }

    /// Whether a new booking fits in what the other bookings leave of its agent's total.
    fn has_room_for(&self, booking: Booking) -> bool {
        let mut free = Resources::clone(&self.agent(booking.agent).description().total);
        for other in self.bookings_on(booking.agent) {
            free -= other.resources;
        }
        free.contains(booking.resources)
    }
}

impl MasterContext<'_, '_> {
    /// Puts a task on the books. Follows `Master::addTask`.
    ///
    /// A task that an agent reports may have ended already, and then it uses nothing.
    pub(super) fn add_task(
        &mut self,
        id: TaskId,
        agent: AgentId,
        shape: Rc<TaskShape>,
        state: TaskState,
    ) {
        debug_assert!(
            !self.master.tasks.contains_key(&id),
            "{id:?} is added twice"
        );
        if !state.is_terminal() {
            self.book(Booking::for_task(id, agent, &shape));
        }
        self.master.agent_mut(agent).tasks.push(id);
        self.master.framework_mut(id.framework).has_had_tasks = true;
        let task = TaskRecord {
            agent,
            shape,
            state,
            status_update_state: state,
            is_being_killed: false,
        };
        self.master.tasks.insert(id, task);
    }

    /// Moves a task to a new state, and frees its resources if that ends it. A task that is unknown
    /// or has ended is left alone. Follows `Master::updateTask`.
    ///
    /// The other two arguments are for the metrics, which go by the state that was `reported` in the
    /// update. That can be behind `state`, and then the end is never counted. `reason` is given when
    /// the master has itself decided on the state.
    pub(super) fn update_task(
        &mut self,
        id: TaskId,
        state: TaskState,
        reported: TaskState,
        reason: Option<Reason>,
    ) {
        let Some(task) = self.master.tasks.get_mut(&id) else {
            return;
        };
        if task.state.is_terminal() {
            return;
        }
        debug_assert!(!frees_resources(task.state), "{id:?} is freed twice");
        task.state = state;
        if frees_resources(state) {
            let agent = task.agent;
            let shape = Rc::clone(&task.shape);
            if frees_resources(reported) {
                self.master.counters.count_ended_task(reported, reason);
            }
            self.free(Booking::for_task(id, agent, &shape));
        }
    }

    /// Forgets a task, if it is known. [`update_task`](Self::update_task) must have ended it first.
    /// Follows `Master::removeTask`.
    pub(super) fn remove_task(&mut self, id: TaskId) {
        let Some(task) = self.master.tasks.remove(&id) else {
            return;
        };
        debug_assert!(frees_resources(task.state), "{id:?} is never freed");
        let agent = self.master.agent_mut(task.agent);
        agent.tasks.retain(|other| *other != id);
    }

    /// Puts a shared executor on the books. Follows `Master::addExecutor`.
    pub(super) fn add_executor(&mut self, id: ExecutorId, booking: Grant) {
        debug_assert!(
            !self.master.executors.contains_key(&id),
            "{id:?} is added twice"
        );
        self.book(Booking::for_executor(&booking));
        self.master.agent_mut(booking.agent).executors.push(id);
        self.master.framework_mut(id.framework).has_had_tasks = true;
        self.master.executors.insert(id, booking);
    }

    /// Forgets a shared executor, if it is known, and frees its resources. Follows
    /// `Master::exitedExecutor` and `Master::removeExecutor`.
    pub(super) fn remove_executor(&mut self, id: ExecutorId) {
        let Some(booking) = self.master.executors.remove(&id) else {
            return;
        };
        let agent = self.master.agent_mut(booking.agent);
        agent.executors.retain(|other| *other != id);
        self.free(Booking::for_executor(&booking));
    }

    /// Reports a booking that is about to be recorded. The allocator need not be told: it has
    /// counted these resources since they were offered, or hears of them with their agent.
    fn book(&mut self, booking: Booking) {
        debug_assert!(
            self.master.has_room_for(booking),
            "more is booked than the agent has: {booking:?}"
        );
        self.effects.report(Fact::ResourcesUsed {
            framework: booking.framework,
            workload: booking.workload,
            agent: booking.agent,
            role: booking.role,
            resources: booking.resources,
        });
    }

    fn free(&mut self, booking: Booking) {
        self.effects.report(booking.freed());
        self.recover(booking.to_grant(), Duration::ZERO);
    }
}
