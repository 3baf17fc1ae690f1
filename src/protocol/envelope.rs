//! Everything that can wait in the event queue or in a mailbox.

use super::{Actor, AgentTimer, Message, OperatorCall, Signal, Timer, ToDriver, ToMaster};
use crate::units::Time;

#[derive(Clone, Debug)]
pub struct Envelope {
    /// Unique within a run.
    pub number: u64,
    pub sender: Actor,
    pub payload: Payload,
    pub sent: Time,
    pub arrives: Time,
    /// Whether it was set for a time, as timers and the scenario's events are, and never travels.
    pub is_scheduled: bool,
    /// Which of the receiver's processes it is meant for.
    pub incarnation: u32,
}

#[derive(Clone, Debug)]
pub enum Payload {
    Message(Message),
    Timer(Timer),
    /// Acts on a process at once, past its mailbox.
    Signal(Actor, Signal),
    /// The scenario's event with this index is due, for the time with this number.
    ScriptedEvent {
        event: usize,
        occurrence: u64,
    },
}

impl Payload {
    pub fn receiver(&self) -> Actor {
        match self {
            Self::Message(message) => message.receiver(),
            Self::Timer(timer) => timer.owner(),
            Self::Signal(actor, _) => *actor,
            Self::ScriptedEvent { .. } => Actor::Script,
        }
    }

    pub fn as_message(&self) -> Option<&Message> {
        match self {
            Self::Message(message) => Some(message),
            Self::Timer(_) | Self::Signal(..) | Self::ScriptedEvent { .. } => None,
        }
    }

    /// Whether it stands for something outside the receiver's process, and so survives its crash.
    pub fn outlives_process(&self) -> bool {
        use AgentTimer::*;
        match self {
            // An operator tries again, but a dashboard does not.
            Self::Message(Message::Master(ToMaster::Operate(call))) => {
                !matches!(call, OperatorCall::Request(_))
            }
            Self::Timer(Timer::Agent(_, timer)) => matches!(
                timer,
                Start
                    | ExecutorRegistered(_)
                    | ExecutorFailed { .. }
                    | ExecutorIdle { .. }
                    | TaskExited { .. }
                    | TaskConnects(_)
                    | HostedReady(_)
            ),
            Self::Message(Message::Driver(_, message)) => matches!(
                message,
                ToDriver::Start { .. } | ToDriver::Stop | ToDriver::HostEnded(_)
            ),
            Self::Signal(_, signal) => matches!(signal, Signal::Crash { .. }),
            _ => false,
        }
    }
}
