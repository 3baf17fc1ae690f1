//! Everything that can wait in the event queue or in a mailbox.

use std::rc::Rc;

use super::{
    Actor, AgentTimer, Incarnation, Message, OperatorCall, Signal, Timer, ToAgent, ToDriver,
    ToMaster,
};
use crate::units::Time;

/// A [`Payload`] on its way to an actor, with what the engine needs to deliver it.
#[derive(Clone, Debug)]
pub struct Envelope {
    /// Unique within a run. Of two envelopes that arrive together, the lower number goes first.
    pub number: u64,
    pub sender: Actor,
    /// The payload's [receiver](Payload::receiver).
    pub receiver: Actor,
    pub payload: Payload,
    /// When the handler that sent it finished.
    pub sent: Time,
    /// When it reaches the mailbox. It is handled later if the receiver is busy.
    pub arrives: Time,
    /// Whether it was set for a time, as timers and the scenario's events are, and never travels.
    pub is_scheduled: bool,
    /// Which run of the receiver's process it is meant for.
    pub incarnation: Incarnation,
}

// The queue and the mailboxes move envelopes by value, so their size is paid for at every event.
// Box the contents of a new message or timer rather than raise this.
const _: () = assert!(size_of::<Envelope>() <= 128);

impl Envelope {
    /// Whether it survives a crash or a boot of its receiver.
    pub fn outlives_process(&self) -> bool {
        // The script's order to shut down stands for the operator's work on the machine, which is
        // done whatever has become of the agent since the maintenance was announced.
        let is_shutdown = matches!(
            self.payload,
            Payload::Message(Message::Agent(_, ToAgent::Shutdown))
        );
        self.payload.outlives_process() || (is_shutdown && self.sender == Actor::Script)
    }
}

/// Anything that an actor can be given to handle. Handling one is an *event* of the run.
#[derive(Clone, Debug)]
pub enum Payload {
    Message(Message),
    Timer(Timer),
    /// A signal for the process that this actor stands for. It does not wait in the mailbox.
    Signal(Actor, Signal),
    /// One of the scenario's events is due.
    ScriptedEvent {
        /// Its position among the scenario's events.
        event: usize,
        /// How many times it has happened before.
        occurrence: u64,
    },
    /// The operator who is rolling through agents takes a look at the present batch.
    Roll(RollStep),
}

/// How far one occurrence of a `roll` event has got.
#[derive(Clone, Debug)]
pub struct RollStep {
    /// The event's position among the scenario's events.
    pub event: usize,
    /// Every agent that it takes, in order.
    pub agents: Rc<[Actor]>,
    /// How many of them come before the present batch.
    pub done: usize,
    pub stage: RollStage,
}

/// What a roll is waiting for.
#[derive(Clone, Copy, Debug)]
pub enum RollStage {
    /// The batch has been out for long enough, and is to be reactivated.
    Returning,
    /// The batch is back, and the services are to become whole.
    Recovering,
}

impl Payload {
    /// The actor that handles it.
    pub fn receiver(&self) -> Actor {
        match self {
            Self::Message(message) => message.receiver(),
            Self::Timer(timer) => timer.owner(),
            Self::Signal(actor, _) => *actor,
            Self::ScriptedEvent { .. } | Self::Roll(_) => Actor::Script,
        }
    }

    /// The message, if it is one.
    pub fn as_message(&self) -> Option<&Message> {
        match self {
            Self::Message(message) => Some(message),
            Self::Timer(_) | Self::Signal(..) | Self::ScriptedEvent { .. } | Self::Roll(_) => None,
        }
    }

    /// Whether handling it takes no time at all, which is true of the health checks only.
    ///
    /// Pings come round at a fixed period and are free, so simulating them moves nothing else. That
    /// is what allows a run to leave out the pings that no event could disturb.
    pub fn is_free(&self) -> bool {
        matches!(
            self,
            Self::Message(Message::Pinger(_) | Message::Agent(_, ToAgent::Ping))
                | Self::Timer(Timer::Pinger(_) | Timer::Agent(_, AgentTimer::PingTimeout(_)))
        )
    }

    /// Whether it stands for something outside the receiver's process, and so survives its crash.
    pub fn outlives_process(&self) -> bool {
        match self {
            Self::Message(Message::Master(message)) => message.outlives_process(),
            Self::Message(Message::Driver(_, message)) => message.outlives_process(),
            Self::Timer(Timer::Agent(_, timer)) => timer.outlives_process(),
            Self::Signal(_, Signal::Crash { .. })
            | Self::Message(Message::Agent(
                _,
                ToAgent::Probe(..) | ToAgent::HostedSchedulerExited(_),
            )) => true,
            Self::Message(Message::Allocator(_) | Message::Pinger(_) | Message::Agent(..))
            | Self::Timer(
                Timer::Master(_) | Timer::Allocator(_) | Timer::Pinger(_) | Timer::Driver(..),
            )
            | Self::Signal(_, Signal::Expire | Signal::Boot)
            | Self::ScriptedEvent { .. }
            | Self::Roll(_) => false,
        }
    }
}

impl ToMaster {
    /// An operator repeats a change until some master takes it. A dashboard's request is not
    /// repeated.
    fn outlives_process(&self) -> bool {
        match self {
            Self::Operator(
                OperatorCall::Drain(_)
                | OperatorCall::Reactivate(_)
                | OperatorCall::ChangeRole(..)
                | OperatorCall::ScheduleMaintenance(..)
                | OperatorCall::MachineDown(_)
                | OperatorCall::MachineUp(_),
            ) => true,
            Self::Operator(OperatorCall::Request(_))
            | Self::RegisterAgent(..)
            | Self::AgentSocketClosed(_)
            | Self::AgentUnresponsive(_)
            | Self::Subscribe(_)
            | Self::FinishSubscribe(_)
            | Self::Call(..)
            | Self::FinishAccept { .. }
            | Self::Allocated { .. }
            | Self::StatusUpdate { .. }
            | Self::ExecutorExited(_)
            | Self::DriverSocketClosed { .. } => false,
        }
    }
}

impl ToDriver {
    /// What starts and ends a scheduler's process comes from outside that process. An operator
    /// repeats a change to an app until some process takes it.
    fn outlives_process(&self) -> bool {
        match self {
            Self::Start { .. }
            | Self::Stop
            | Self::HostEnded(_)
            | Self::ServiceDue { .. }
            | Self::Deploy { .. }
            | Self::Scale { .. } => true,
            Self::Leader(_)
            | Self::Registered { .. }
            | Self::Error { .. }
            | Self::Offers(..)
            | Self::Rescind(..)
            | Self::StatusUpdate(_)
            | Self::AgentLost(..)
            | Self::SendCall { .. }
            | Self::WorkerConnected(_)
            | Self::WorkerGone(_)
            | Self::ProbeAnswered { .. } => false,
        }
    }
}

impl AgentTimer {
    /// Executors and tasks are processes of their own, and carry on while their agent is down.
    fn outlives_process(&self) -> bool {
        match self {
            Self::Start
            | Self::ExecutorRegistered(_)
            | Self::ExecutorFailed { .. }
            | Self::ExecutorIdle { .. }
            | Self::TaskExited { .. }
            | Self::WorkerConnects(_)
            | Self::HealthCheck { .. }
            | Self::HostedSchedulerBooted(_) => true,
            Self::Register { .. } | Self::PingTimeout(_) | Self::ResendUpdate { .. } => false,
        }
    }
}
