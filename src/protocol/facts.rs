//! What actors report to the [`Observer`](super::Observer).

use std::rc::Rc;

use super::{
    Actor, AllocationTrigger, Call, Decision, DeclineReason, DriverError, DriverPid,
    ExecutorEndReason, ExecutorState, KillReason, LossReason, Message, Offer, OfferFate, Operation,
    Reason, Reservation, RoleChange, StatusUpdate, SubscribeOutcome, Subscription, TaskInfo,
    TaskShape, TaskState, Unavailability, WorkFact,
};
use crate::units::{
    AgentId, Duration, ExecutorId, FrameworkId, OfferId, ResourceRequest, Resources, RoleId,
    SchedulerId, TaskId, Time, WorkloadIndex,
};

/// One thing that has happened in a run.
///
/// A fact borrows from the actor that reports it, so reporting allocates nothing. A fact about a
/// change of state carries the new state, so that no observer needs to look it up in the scenario.
///
/// Three parties have a view of each task, and they can disagree. The truth is in
/// [`TaskChanged`](Self::TaskChanged). The master's books are in
/// [`ResourcesUsed`](Self::ResourcesUsed) and [`ResourcesFreed`](Self::ResourcesFreed). The
/// scheduler's belief is in [`TaskRequested`](Self::TaskRequested) and
/// [`TaskReleased`](Self::TaskReleased).
#[derive(Clone, Copy, Debug)]
// Several observers look at the case of every fact, which is quickest with a tag of its own.
#[repr(u8)]
pub enum Fact<'a> {
    // Reported by the engine.
    /// A mailbox has grown or shrunk.
    Backlog {
        actor: Actor,
        /// How many envelopes wait in it.
        depth: usize,
        /// When the envelope at its head arrived, or the present if it is empty.
        oldest: Time,
    },
    /// A message leaves one process for another. It may yet be lost.
    MessageSent(&'a Message),
    /// A Mesos message will never be handled.
    MessageLost {
        sender: Actor,
        message: &'a Message,
        why: LossReason,
    },
    /// One of the scenario's events acts on `targets`.
    Scripted {
        /// Its position among the scenario's events.
        event: usize,
        targets: &'a [Actor],
    },
    /// A roll begins, or has brought another batch of agents back and found every service whole.
    RollProgressed {
        /// Its position among the scenario's events.
        event: usize,
        agents_done: usize,
        /// How many agents it has to do in all.
        agents: usize,
    },

    // Reported by the allocator.
    /// One step of an allocation. It is reported only to an observer that asks for it.
    Decided(Decision<'a>),
    /// An allocation has ended.
    AllocationRan {
        cause: AllocationTrigger,
        /// How many agents it covered.
        agents: usize,
        /// How many grants it made.
        grants: usize,
        /// Whether it covered every agent, rather than only those just added.
        covers_all_agents: bool,
    },
    /// How many filters each scheduler has in force after a periodic allocation, indexed by
    /// [`SchedulerId`].
    FiltersCounted(&'a [u64]),
    /// The allocator has applied a new weight or quota.
    RoleChanged {
        role: RoleId,
        change: &'a RoleChange,
    },

    // Reported by the master.
    /// The master's process has died. Facts that end its offers, bookings and agents follow.
    MasterCrashed,
    /// A new master leads.
    MasterElected,
    /// The master has admitted the agent, with these resources.
    AgentAdded {
        agent: AgentId,
        total: &'a Resources,
        /// Whether this master or an earlier one knew it before.
        is_returning: bool,
    },
    /// Whether the agent may be offered from now on. It may not while it is disconnected or
    /// drained.
    AgentActive(AgentId, bool),
    /// The master has applied an operation of an ACCEPT.
    OperationApplied {
        framework: FrameworkId,
        agent: AgentId,
        operation: &'a Operation,
        /// The reservation that it concerns, with any volume that it makes or destroys.
        reservation: &'a Reservation,
        /// What the agent has now.
        total: &'a Resources,
    },
    /// The agents' offers carry this window of maintenance from now on.
    MaintenanceScheduled {
        agents: &'a [AgentId],
        window: Unavailability,
    },
    /// An operator takes the agent's machine down. Facts that end its tasks and remove it follow.
    MachineDown(AgentId),
    /// The agent's resources no longer count as the cluster's.
    AgentRemoved {
        agent: AgentId,
        /// Whether it was marked unreachable. If not, its machine has been taken down, or the master
        /// that knew it has died.
        is_unreachable: bool,
    },
    /// The master has begun the first step of a SUBSCRIBE.
    SubscribeReceived(Subscription),
    /// The master has granted a SUBSCRIBE.
    Subscribed {
        framework: FrameworkId,
        pid: DriverPid,
        outcome: SubscribeOutcome,
    },
    /// The master has sent a driver an error, which aborts it.
    ErrorSent {
        scheduler: SchedulerId,
        pid: DriverPid,
        error: DriverError,
    },
    /// The socket of the framework's driver has closed, and its failover timeout begins.
    FrameworkDisconnected {
        framework: FrameworkId,
        failover_timeout: Duration,
    },
    /// The framework has been torn down, or its failover timeout has passed.
    FrameworkRemoved(FrameworkId),
    /// The master acts on a call.
    CallProcessed {
        framework: FrameworkId,
        call: &'a Call,
        /// For an ACCEPT or a DECLINE, the agent of its offers.
        agent: Option<AgentId>,
    },
    /// The call named an offer that is no longer outstanding, or that it may not use.
    StaleOffer { call: &'a Call, offer: OfferId },
    /// The master has sent these offers in one message.
    OffersSent {
        framework: FrameworkId,
        offers: &'a [Offer],
    },
    /// An offer is no longer outstanding. This is reported at most once for each offer.
    OfferEnded { offer: &'a Offer, fate: OfferFate },
    /// The master has accepted a task, and sends it to its agent.
    TaskLaunched {
        task: &'a TaskInfo,
        /// Whether an executor has to be started for it.
        new_executor: bool,
    },
    /// The master books resources to a task or a shared executor.
    ResourcesUsed {
        framework: FrameworkId,
        /// This is unset for a shared executor and for a worker process.
        workload: Option<WorkloadIndex>,
        agent: AgentId,
        role: RoleId,
        resources: &'a Resources,
    },
    /// The master releases what an earlier [`ResourcesUsed`](Self::ResourcesUsed) booked.
    ResourcesFreed {
        framework: FrameworkId,
        workload: Option<WorkloadIndex>,
        agent: AgentId,
        role: RoleId,
        resources: &'a Resources,
    },
    /// The master has an update from an agent.
    UpdateReceived(StatusUpdate),
    /// The master sends a driver an update, either an agent's or one of its own.
    UpdateForwarded(StatusUpdate),

    // Reported by the master and by agents.
    /// The truth about a task, whether or not its framework ever hears of it.
    TaskChanged {
        task: TaskId,
        agent: AgentId,
        /// `None` if this is the task's first state.
        from: Option<TaskState>,
        to: TaskState,
        reason: Option<Reason>,
    },
    /// Mesos declares the task over without having seen it end. It may well be running.
    TaskMarkedLost(StatusUpdate),

    // Reported by agents.
    /// An agent has received the task.
    TaskArrived {
        task: TaskId,
        agent: AgentId,
        workload: Option<WorkloadIndex>,
    },
    /// An agent sends an update to the master.
    UpdateSent {
        update: StatusUpdate,
        /// Whether a timeout, a registration or a framework's return prompted it.
        is_retry: bool,
    },
    /// An agent has launched an executor, which has yet to register.
    ExecutorStarted {
        executor: ExecutorId,
        agent: AgentId,
        /// The shape of its first task. A shared executor's has its own resources instead.
        shape: &'a Rc<TaskShape>,
        /// Whether it runs several tasks, rather than being one task's command executor.
        is_shared: bool,
    },
    /// An executor has entered a new state.
    ExecutorChanged {
        executor: ExecutorId,
        state: ExecutorState,
    },
    /// Why an executor ends. This comes just before it changes to [`ExecutorState::Terminated`].
    ExecutorEnded {
        executor: ExecutorId,
        why: ExecutorEndReason,
    },
    /// How many pieces of work an executor is running. For a worker process, its scheduler reports
    /// this instead of the agent.
    ExecutorLoad { executor: ExecutorId, load: u64 },

    // Reported by schedulers and their drivers.
    /// A driver has sent a SUBSCRIBE, for the first time or again.
    SubscribeSent(SchedulerId),
    /// A driver has had the answer to its SUBSCRIBE.
    DriverRegistered(FrameworkId),
    /// A scheduler has decided to launch the task, and counts it from now on.
    TaskRequested {
        task: TaskId,
        agent: AgentId,
        workload: Option<WorkloadIndex>,
    },
    /// A scheduler counts again a task that it had released as unreachable.
    TaskRecounted(TaskId),
    /// A scheduler, its driver or a health check has decided to kill the task.
    KillRequested { task: TaskId, reason: KillReason },
    /// A scheduler stops counting the task: it has been told of its end, or has lost its memory.
    TaskReleased(TaskId),
    /// A scheduler's callback is given the update.
    UpdateDelivered(StatusUpdate),
    /// The work of a scheduler's users has changed.
    Work(WorkFact),
    /// What a scheduler wants has changed.
    Demand {
        scheduler: SchedulerId,
        /// How many pieces of work are in its queue.
        waiting: u64,
        /// What it would ask of Mesos next.
        next: Option<&'a ResourceRequest>,
        /// How many of those it would ask for.
        wanted: u64,
        /// How many agents it refuses to use.
        barred_agents: u64,
        /// Whether its process has died. It may have stored its queue, but can take no offer.
        is_down: bool,
    },
    /// A scheduler's callback is given this many offers.
    OffersConsidered {
        scheduler: SchedulerId,
        count: usize,
    },
    /// A framework's script has printed a line, which has no control characters.
    Printed {
        scheduler: SchedulerId,
        text: &'a str,
    },
    /// A framework has carried out more of the decisions that were made for it by hand.
    HandPlayed {
        scheduler: SchedulerId,
        decisions_made: usize,
        /// Whether the player is in control from now on.
        is_playing: bool,
    },
    /// A scheduler gives its own reason for not using an offer.
    OfferRefused {
        scheduler: SchedulerId,
        why: DeclineReason,
    },
}
