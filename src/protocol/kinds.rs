//! The kinds of message that cross the network, by which they are counted, dropped and delayed.

use super::{Call, Message, TaskState, ToAgent, ToDriver, ToMaster, ToPinger};

macro_rules! kinds {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum MessageKind { $($variant,)* }

        impl MessageKind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];
            pub const NAMES: &[&str] = &[$($name,)*];
        }
    };
}

kinds! {
    Subscribe = "subscribe",
    Registered = "registered",
    Error = "error",
    Offers = "offers",
    Rescind = "rescind",
    Accept = "accept",
    Decline = "decline",
    Revive = "revive",
    Suppress = "suppress",
    Reconcile = "reconcile",
    Teardown = "teardown",
    RunTask = "run-task",
    Kill = "kill",
    Update = "update",
    Acknowledge = "acknowledge",
    ExecutorExited = "executor-exited",
    RegisterAgent = "register-agent",
    AgentLost = "agent-lost",
    UpdateFramework = "update-framework",
    Shutdown = "shutdown",
    Ping = "ping",
}

impl MessageKind {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Message {
    /// Nothing for what is not a Mesos message: timers, calls within a process, ZooKeeper, a worker's own link.
    pub fn kind(&self) -> Option<MessageKind> {
        use MessageKind::*;
        Some(match self {
            Self::Master(ToMaster::Call(_, call)) => match call {
                Call::Accept { .. } => Accept,
                Call::Decline { .. } => Decline,
                Call::Kill { .. } => Kill,
                Call::Acknowledge(_) => Acknowledge,
                Call::Reconcile(_) => Reconcile,
                Call::Revive => Revive,
                Call::Suppress => Suppress,
                Call::Teardown => Teardown,
            },
            Self::Master(ToMaster::Subscribe(_)) => Subscribe,
            Self::Master(ToMaster::RegisterAgent(..)) => RegisterAgent,
            Self::Master(ToMaster::ExecutorExited(_)) => ExecutorExited,
            Self::Master(ToMaster::Status { .. }) | Self::Driver(_, ToDriver::Status(_)) => Update,
            Self::Agent(_, ToAgent::Registered { .. })
            | Self::Driver(_, ToDriver::Registered { .. }) => Registered,
            Self::Agent(_, ToAgent::Ping) | Self::Pinger(ToPinger::Pong(_)) => Ping,
            Self::Agent(_, ToAgent::RunTask { .. }) => RunTask,
            Self::Agent(_, ToAgent::Kill(_) | ToAgent::Drain) => Kill,
            Self::Agent(_, ToAgent::Acknowledged(_)) => Acknowledge,
            Self::Agent(_, ToAgent::UpdateFramework(_)) => UpdateFramework,
            Self::Agent(_, ToAgent::ShutdownFramework(_) | ToAgent::Shutdown) => Shutdown,
            Self::Driver(_, ToDriver::Error { .. }) => Error,
            Self::Driver(_, ToDriver::Offers(..)) => Offers,
            Self::Driver(_, ToDriver::Rescind(..)) => Rescind,
            Self::Driver(_, ToDriver::AgentLost(..)) => AgentLost,
            _ => return None,
        })
    }

    /// The state that a status update reports.
    pub fn task_state(&self) -> Option<TaskState> {
        match self {
            Self::Master(ToMaster::Status { update, .. })
            | Self::Driver(_, ToDriver::Status(update)) => Some(update.state),
            _ => None,
        }
    }
}
