//! The kinds of message that cross the network, by which they are counted, dropped and delayed.

use strum::{IntoStaticStr, VariantArray, VariantNames};

use super::{Call, Message, TaskState, ToAgent, ToDriver, ToMaster, ToPinger};

/// A kind of Mesos message, under the name that a scenario uses for it.
///
/// One kind covers every hop of an exchange. For example, `Update` is a status update both from an
/// agent to the master and from the master to a driver, and `Ping` includes the pong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum MessageKind {
    Subscribe,
    Registered,
    Error,
    Offers,
    Rescind,
    Accept,
    Decline,
    Revive,
    Suppress,
    Reconcile,
    Teardown,
    RunTask,
    Kill,
    Update,
    Acknowledge,
    ExecutorExited,
    RegisterAgent,
    AgentLost,
    UpdateFramework,
    Shutdown,
    Ping,
    /// A health or readiness check that Marathon makes of a task, and its answer.
    Probe,
    CheckpointResources,
}

impl MessageKind {
    /// Every kind, in order of declaration.
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;
    /// The names of [`Self::ALL`].
    pub const NAMES: &[&str] = <Self as VariantNames>::VARIANTS;

    /// Its name in a scenario, such as `run-task`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Message {
    /// The kind of Mesos message that this is.
    ///
    /// Dispatches within a process, closed sockets, operators' requests, ZooKeeper's news and a
    /// worker's own connection have no kind, and so no fault in the network can touch them.
    pub fn kind(&self) -> Option<MessageKind> {
        match self {
            Self::Master(message) => message.kind(),
            Self::Agent(_, message) => message.kind(),
            Self::Driver(_, message) => message.kind(),
            Self::Pinger(ToPinger::Pong(_)) => Some(MessageKind::Ping),
            Self::Pinger(ToPinger::Watch(_) | ToPinger::Forget(_)) | Self::Allocator(_) => None,
        }
    }

    /// The state that it reports, if it is a status update.
    pub fn task_state(&self) -> Option<TaskState> {
        let (Self::Master(ToMaster::StatusUpdate { update, .. })
        | Self::Driver(_, ToDriver::StatusUpdate(update))) = self
        else {
            return None;
        };
        Some(update.state)
    }
}

impl Call {
    fn kind(&self) -> MessageKind {
        match self {
            Self::Accept { .. } => MessageKind::Accept,
            Self::Decline { .. } => MessageKind::Decline,
            Self::Kill { .. } => MessageKind::Kill,
            Self::Acknowledge(_) => MessageKind::Acknowledge,
            Self::Reconcile(_) => MessageKind::Reconcile,
            Self::Revive => MessageKind::Revive,
            Self::Suppress => MessageKind::Suppress,
            Self::Teardown => MessageKind::Teardown,
        }
    }
}

impl ToMaster {
    fn kind(&self) -> Option<MessageKind> {
        match self {
            Self::Call(_, call) => Some(call.kind()),
            Self::Subscribe(_) => Some(MessageKind::Subscribe),
            Self::RegisterAgent(..) => Some(MessageKind::RegisterAgent),
            Self::ExecutorExited(_) => Some(MessageKind::ExecutorExited),
            Self::StatusUpdate { .. } => Some(MessageKind::Update),
            Self::AgentSocketClosed(_)
            | Self::AgentUnresponsive(_)
            | Self::FinishSubscribe(_)
            | Self::FinishAccept { .. }
            | Self::Allocated { .. }
            | Self::DriverSocketClosed { .. }
            | Self::Operator(_) => None,
        }
    }
}

impl ToAgent {
    fn kind(&self) -> Option<MessageKind> {
        match self {
            Self::Registered { .. } => Some(MessageKind::Registered),
            Self::Ping => Some(MessageKind::Ping),
            Self::RunTask { .. } => Some(MessageKind::RunTask),
            Self::KillTask(_) | Self::Drain => Some(MessageKind::Kill),
            Self::Acknowledged(_) => Some(MessageKind::Acknowledge),
            Self::UpdateFramework(_) => Some(MessageKind::UpdateFramework),
            Self::ShutdownFramework(_) | Self::Shutdown => Some(MessageKind::Shutdown),
            Self::CheckpointResources { .. } => Some(MessageKind::CheckpointResources),
            Self::Probe(..) => Some(MessageKind::Probe),
            Self::Leader(_) | Self::HostedSchedulerExited(_) => None,
        }
    }
}

impl ToDriver {
    fn kind(&self) -> Option<MessageKind> {
        match self {
            Self::Registered { .. } => Some(MessageKind::Registered),
            Self::Error { .. } => Some(MessageKind::Error),
            Self::Offers(..) => Some(MessageKind::Offers),
            Self::Rescind(..) => Some(MessageKind::Rescind),
            Self::StatusUpdate(_) => Some(MessageKind::Update),
            Self::AgentLost(..) => Some(MessageKind::AgentLost),
            Self::ProbeAnswered { .. } => Some(MessageKind::Probe),
            Self::Start { .. }
            | Self::Deploy { .. }
            | Self::Stop
            | Self::HostEnded(_)
            | Self::Leader(_)
            | Self::SendCall { .. }
            | Self::WorkerConnected(_)
            | Self::WorkerGone(_)
            | Self::ServiceDue { .. }
            | Self::Scale { .. } => None,
        }
    }
}
