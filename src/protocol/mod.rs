//! The vocabulary of a run: what the actors say to each other, and what they report.
//!
//! This folder holds only data. The actors are in `cluster`, and `engine` delivers to them. An
//! [`Actor`] is handed one [`Payload`] at a time, and answers through [`Effects`] with four kinds
//! of thing:
//!
//! | Type | Goes to | Example |
//! |---|---|---|
//! | [`Message`] | Another actor, or the tail of its own mailbox | An offer, an ACCEPT |
//! | [`Timer`] | Itself, later | An offer times out |
//! | [`Signal`] | A whole process, past its mailbox | A crash, a boot |
//! | [`Fact`] | The [`Observer`], outside the simulation | An offer was declined |
//!
//! Read [`Message`] first, then [`Call`], [`Timer`] and [`Fact`]. Each case names the Mesos
//! message or function that it stands for. Mesos's source calls an agent a `Slave`.
//!
//! # What must always hold
//!
//! - Facts flow one way. Nothing in a run may depend on who is listening.
//! - After time 0, state travels in messages and facts. The scenario gives only names, settings and
//!   costs. For example, the master learns an agent's resources from its [`AgentReport`].
//! - Messages and timers are matched without a wildcard arm, so that the compiler points to every
//!   place where a new one needs a decision.
//! - An [`Envelope`] is moved several times for each event, so large contents are boxed.

mod actors;
mod calls;
mod decisions;
mod effects;
mod envelope;
mod facts;
mod generations;
mod halts;
mod kinds;
mod messages;
mod observer;
mod reasons;
mod records;
mod reservations;
mod status;
mod tasks;
mod timers;
mod work;

pub use actors::{Actor, Crash, Signal};
pub use calls::{Call, DriverError, OperatorCall, RoleChange, Subscription};
pub use decisions::{Decision, DecisionInterest, SkipReason, SorterEntry, WithholdReason};
pub use effects::{Effects, MAX_TASKS, Outgoing, TooMany};
pub use envelope::{Envelope, Payload, RollStage, RollStep};
pub use facts::Fact;
pub use generations::{DriverPid, Generation, Incarnation, RegistrationRound, Term, WatchRound};
pub use halts::{Halt, OfferOnTable, OpenTurn, ScriptFailure, TaskOnTable, TaskPlace};
pub use kinds::MessageKind;
pub use messages::{Message, ToAgent, ToAllocator, ToDriver, ToMaster, ToPinger};
pub use observer::Observer;
pub use reasons::{
    AllocationTrigger, DeclineReason, ExecutorEndReason, KillReason, LossReason, OfferFate,
    SubscribeOutcome,
};
pub use records::{
    AgentInfo, AgentReport, FrameworkInfo, Grant, Offer, Quota, ReportedExecutor, ReportedTask,
    Unavailability,
};
pub use reservations::{Operation, Reservation, ReservationId};
pub use status::{ExecutorState, Reason, StatusUpdate, TaskState};
pub use tasks::{ExecutorInfo, HealthCheck, HostTask, Probe, TaskInfo, TaskShape, TaskShapes};
pub use timers::{
    AgentTimer, AllocatorTimer, DriverTimer, MasterTimer, PingerTimer, ProcessTimer, Timer,
};
pub use work::{AppUpdate, WorkFact};
