//! The master's part of `/metrics/snapshot`, under Mesos's own keys.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::frameworks::FrameworkState;
use super::{AgentState, Master};
use crate::model::SimConfig;
use crate::protocol::{Call, Reason, TaskState, ToMaster};
use crate::units::{IdMap, Quantities, ResourceKind, Time, Version};

const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

const MESSAGES: [&str; 13] = [
    "register_slave",
    "reregister_slave",
    "register_framework",
    "reregister_framework",
    "status_update",
    "unregister_framework",
    "launch_tasks",
    "decline_offers",
    "revive_offers",
    "suppress_offers",
    "kill_task",
    "status_update_acknowledgement",
    "reconcile_tasks",
];

#[derive(Clone, Debug, Default)]
pub struct Counters {
    /// In step with `MESSAGES`.
    messages: [u64; MESSAGES.len()],
    /// With the reason, if the master itself ended the task.
    endings: IdMap<(TaskState, Option<Reason>), u64>,
}

/// Of one framework.
#[derive(Clone, Debug, Default)]
pub struct FrameworkCounts {
    pub sent: u64,
    /// By fate.
    pub ended: [u64; 4],
    pub subscribes: u64,
    pub received: u64,
    pub processed: u64,
}

impl Counters {
    pub fn count_ending(&mut self, state: TaskState, reason: Option<Reason>) {
        *self.endings.get_or_default((state, reason)) += 1;
    }
}

fn plural(state: TaskState) -> String {
    state
        .name()
        .to_lowercase()
        .replace("task_", "master/tasks_")
}

impl Master {
    pub(super) fn count_message(&mut self, message: &ToMaster) {
        self.counters.messages[match message {
            ToMaster::RegisterAgent(agent, _) => {
                usize::from(self.standing_of(*agent) != AgentState::Unknown)
            }
            ToMaster::Subscribe(subscription) => 2 + usize::from(subscription.id.is_some()),
            ToMaster::Status { .. } => 4,
            ToMaster::Call(_, Call::Teardown) => 5,
            ToMaster::Call(_, Call::Accept { .. }) => 6,
            ToMaster::Call(_, Call::Decline { .. }) => 7,
            ToMaster::Call(_, Call::Revive) => 8,
            ToMaster::Call(_, Call::Suppress) => 9,
            ToMaster::Call(_, Call::Kill { .. }) => 10,
            ToMaster::Call(_, Call::Acknowledge(_)) => 11,
            ToMaster::Call(_, Call::Reconcile(_)) => 12,
            _ => return,
        }] += 1;
    }

    pub fn counters(&self, config: &SimConfig) -> BTreeMap<String, f64> {
        use TaskState::*;
        let mut counters = BTreeMap::new();
        let mut add = |key: String, count: u64| *counters.entry(key).or_default() += count as f64;
        MESSAGES
            .iter()
            .zip(self.counters.messages)
            .for_each(|(name, count)| add(format!("master/messages_{name}"), count));
        [Finished, Failed, Killed, Lost, Dropped, Error]
            .into_iter()
            .for_each(|state| add(plural(state), 0));
        for (&(state, reason), &count) in self.counters.endings.iter() {
            add(plural(state), count);
            if let Some(reason) = reason {
                add(
                    format!("master/{}/source_master/{}", state.name(), reason.name())
                        .to_lowercase(),
                    count,
                );
            }
        }
        for (id, record) in self
            .frameworks
            .iter()
            .filter(|(_, record)| record.standing != FrameworkState::Removed)
        {
            let (member, counts) = (config.framework(id.scheduler), &record.counts);
            if let Some(principal) = &member.spec.principal {
                add(
                    format!("frameworks/{principal}/messages_received"),
                    counts.received,
                );
                add(
                    format!("frameworks/{principal}/messages_processed"),
                    counts.processed,
                );
            }
            if config.master.version >= Version(1, 7, 0) {
                let prefix = format!(
                    "master/frameworks/{}/{:04}",
                    utf8_percent_encode(&member.name, UNRESERVED),
                    id.number
                );
                let keys = [
                    "offers/sent",
                    "calls/subscribe",
                    "offers/accepted",
                    "offers/declined",
                    "offers/rescinded",
                ];
                let values = [counts.sent, counts.subscribes]
                    .into_iter()
                    .chain(counts.ended);
                keys.iter()
                    .zip(values)
                    .for_each(|(key, count)| add(format!("{prefix}/{key}"), count));
            }
        }
        counters
    }

    pub fn gauges(&self, config: &SimConfig, now: Time) -> BTreeMap<String, f64> {
        let tasks = |state| {
            self.tasks
                .unordered()
                .filter(|(_, task)| task.state == state)
                .count()
        };
        let frameworks = |standings: &[FrameworkState]| {
            self.frameworks
                .values()
                .filter(|record| standings.contains(&record.standing))
                .count()
        };
        let agents = |standing| {
            self.agents
                .iter()
                .filter(|agent| agent.standing == standing)
                .count()
        };
        let counts = [
            ("elected", usize::from(self.elected.is_some())),
            (
                "tasks_staging",
                tasks(TaskState::Staging) + self.pending.len(),
            ),
            ("tasks_starting", tasks(TaskState::Starting)),
            ("tasks_running", tasks(TaskState::Running)),
            (
                "frameworks_active",
                frameworks(&[FrameworkState::Connected]),
            ),
            (
                "frameworks_disconnected",
                frameworks(&[FrameworkState::Disconnected, FrameworkState::Recovered]),
            ),
            (
                "slaves_active",
                config
                    .agent_ids()
                    .filter(|agent| self.is_active(*agent))
                    .count(),
            ),
            (
                "slaves_inactive",
                config
                    .agent_ids()
                    .filter(|agent| self.standing_of(*agent).is_held() && !self.is_active(*agent))
                    .count(),
            ),
            ("slaves_disconnected", agents(AgentState::Disconnected)),
            ("slaves_unreachable", agents(AgentState::Unreachable)),
            ("outstanding_offers", self.offers.len()),
        ];
        let mut gauges = BTreeMap::new();
        gauges.extend(
            counts
                .into_iter()
                .map(|(key, count)| (format!("master/{key}"), count as f64)),
        );
        gauges.insert(
            "master/uptime_secs".into(),
            (now - self.elected.unwrap_or(now)).secs_f64(),
        );
        let (mut total, mut used) = (Quantities::default(), Quantities::default());
        for agent in config
            .agent_ids()
            .filter(|agent| self.standing_of(*agent).is_held())
        {
            total += &config.agent(agent).spec.resources.quantities();
        }
        self.bookings()
            .for_each(|booking| used += &booking.resources.quantities());
        for (index, name) in ResourceKind::BUILT_IN.iter().enumerate() {
            let (total, used) = (
                total.get(ResourceKind(index)).as_f64(),
                used.get(ResourceKind(index)).as_f64(),
            );
            let values = [
                ("total", total),
                ("used", used),
                ("percent", if total > 0.0 { used / total } else { 0.0 }),
            ];
            gauges.extend(values.map(|(key, value)| (format!("master/{name}_{key}"), value)));
        }
        gauges
    }
}
