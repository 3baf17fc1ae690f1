//! The master's counters in `/metrics/snapshot`, under Mesos's own keys. A failover resets them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::frameworks::FrameworkState;
use super::{AgentState, Master};
use crate::cluster::Metrics;
use crate::model::SimConfig;
use crate::protocol::{Call, OfferFate, Reason, TaskState, ToMaster};
use crate::units::{FrameworkId, IdMap, Version};

/// The characters of a framework's name that are percent-encoded in a key.
const ESCAPED_IN_KEYS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// The first version of Mesos with the keys under `master/frameworks/`.
const PER_FRAMEWORK_METRICS_SINCE: Version = Version(1, 7, 0);

/// The states whose `master/tasks_*` counter is listed even when it is zero.
const ALWAYS_LISTED_STATES: [TaskState; 6] = [
    TaskState::Finished,
    TaskState::Failed,
    TaskState::Killed,
    TaskState::Lost,
    TaskState::Dropped,
    TaskState::Error,
];

/// One of the `master/messages_*` counters. Its name in snake case ends the key.
#[derive(Clone, Copy, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
enum MessageCounter {
    RegisterSlave,
    ReregisterSlave,
    RegisterFramework,
    ReregisterFramework,
    StatusUpdate,
    UnregisterFramework,
    LaunchTasks,
    DeclineOffers,
    ReviveOffers,
    SuppressOffers,
    KillTask,
    StatusUpdateAcknowledgement,
    ReconcileTasks,
}

impl MessageCounter {
    fn for_call(call: &Call) -> Self {
        match call {
            Call::Accept { .. } => Self::LaunchTasks,
            Call::Decline { .. } => Self::DeclineOffers,
            Call::Kill { .. } => Self::KillTask,
            Call::Acknowledge(_) => Self::StatusUpdateAcknowledgement,
            Call::Reconcile(_) => Self::ReconcileTasks,
            Call::Revive => Self::ReviveOffers,
            Call::Suppress => Self::SuppressOffers,
            Call::Teardown => Self::UnregisterFramework,
        }
    }
}

/// The counters of the master as a whole.
#[derive(Clone, Debug, Default)]
pub struct Counters {
    /// Indexed by [`MessageCounter`].
    messages: [u64; MessageCounter::COUNT],
    /// How many tasks have ended in each state. The key has a reason if the master itself ended
    /// them.
    ended_tasks: IdMap<(TaskState, Option<Reason>), u64>,
}

impl Counters {
    pub fn count_ended_task(&mut self, state: TaskState, reason: Option<Reason>) {
        *self.ended_tasks.get_or_default((state, reason)) += 1;
    }

    /// Mesos answers the kill of an unknown task by making a RECONCILE call of its own.
    pub fn count_reconciliation_for_kill(&mut self) {
        self.messages[MessageCounter::ReconcileTasks as usize] += 1;
    }

    fn add_to(&self, metrics: &mut Metrics) {
        for &counter in MessageCounter::VARIANTS {
            let name: &str = counter.into();
            let count = self.messages[counter as usize];
            add(metrics, format!("master/messages_{name}"), count);
        }
        for state in ALWAYS_LISTED_STATES {
            add(metrics, tasks_key(state), 0);
        }
        for (&(state, reason), &count) in self.ended_tasks.iter() {
            // `master/tasks_unreachable` is a gauge.
            if state != TaskState::Unreachable {
                add(metrics, tasks_key(state), count);
            }
            if let Some(reason) = reason {
                let key = format!("master/{}/source_master/{}", state.name(), reason.name());
                add(metrics, key.to_lowercase(), count);
            }
        }
    }
}

/// The counters of one framework.
#[derive(Clone, Debug, Default)]
pub struct FrameworkCounters {
    pub offers_sent: u64,
    offers_accepted: u64,
    offers_declined: u64,
    offers_rescinded: u64,
    /// How many of its messages the master has taken from its mailbox.
    pub messages_received: u64,
    /// How many of those have got past the rate limiters.
    pub messages_processed: u64,
}

impl FrameworkCounters {
    pub fn count_ended_offer(&mut self, fate: OfferFate) {
        match fate {
            OfferFate::Accepted => self.offers_accepted += 1,
            OfferFate::Declined => self.offers_declined += 1,
            OfferFate::Rescinded => self.offers_rescinded += 1,
            OfferFate::Discarded => {}
        }
    }

    fn add_to(&self, metrics: &mut Metrics, id: FrameworkId, config: &SimConfig) {
        let framework = config.framework(id.scheduler);
        if let Some(principal) = &framework.spec.principal {
            let counts = [
                ("messages_received", self.messages_received),
                ("messages_processed", self.messages_processed),
            ];
            for (key, count) in counts {
                add(metrics, format!("frameworks/{principal}/{key}"), count);
            }
        }
        if config.master.version >= PER_FRAMEWORK_METRICS_SINCE {
            let name = utf8_percent_encode(&framework.name, ESCAPED_IN_KEYS);
            let prefix = format!("master/frameworks/{name}/{:04}", id.number);
            let counts = [
                // Mesos counts only the calls that come over HTTP, and a driver's do not.
                ("calls/subscribe", 0),
                ("offers/sent", self.offers_sent),
                ("offers/accepted", self.offers_accepted),
                ("offers/declined", self.offers_declined),
                ("offers/rescinded", self.offers_rescinded),
            ];
            for (key, count) in counts {
                add(metrics, format!("{prefix}/{key}"), count);
            }
        }
    }
}

impl Master {
    /// Counts a message that the master is about to act on.
    pub(super) fn count_message(&mut self, message: &ToMaster) {
        let counter = match message {
            ToMaster::RegisterAgent(agent, _) => {
                if self.agent_state(*agent) == AgentState::Unknown {
                    MessageCounter::RegisterSlave
                } else {
                    MessageCounter::ReregisterSlave
                }
            }
            ToMaster::Subscribe(subscription) => match subscription.id {
                None => MessageCounter::RegisterFramework,
                Some(_) => MessageCounter::ReregisterFramework,
            },
            ToMaster::StatusUpdate { .. } => MessageCounter::StatusUpdate,
            ToMaster::Call(_, call) => MessageCounter::for_call(call),
            ToMaster::AgentSocketClosed(_)
            | ToMaster::AgentUnresponsive(_)
            | ToMaster::FinishSubscribe(_)
            | ToMaster::FinishAccept { .. }
            | ToMaster::Allocated { .. }
            | ToMaster::ExecutorExited(_)
            | ToMaster::DriverSocketClosed { .. }
            | ToMaster::Operator(_) => return,
        };
        self.counters.messages[counter as usize] += 1;
    }

    /// Its own counters, and those of the frameworks that have not been removed.
    pub fn counters(&self, config: &SimConfig) -> Metrics {
        let mut metrics = Metrics::new();
        self.counters.add_to(&mut metrics);
        for (&id, record) in self.frameworks.iter() {
            if record.state != FrameworkState::Removed {
                record.counters.add_to(&mut metrics, id, config);
            }
        }
        metrics
    }
}

/// Adds to a key rather than setting it, because frameworks can share a principal, and tasks end in
/// one state for several reasons.
fn add(metrics: &mut Metrics, key: String, count: u64) {
    *metrics.entry(key).or_default() += count as f64;
}

/// The key that counts the tasks in a state, such as `master/tasks_lost` for TASK_LOST.
fn tasks_key(state: TaskState) -> String {
    let name = state.name().to_lowercase();
    name.replace("task_", "master/tasks_")
}
