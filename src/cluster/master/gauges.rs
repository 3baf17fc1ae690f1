//! The master's gauges in `/metrics/snapshot`, under Mesos's own keys.

use super::frameworks::FrameworkState;
use super::{AgentState, Master};
use crate::cluster::Metrics;
use crate::model::SimConfig;
use crate::protocol::TaskState;
use crate::units::{Quantities, ResourceKind, Time};

impl Master {
    /// Its gauges, other than those of its mailbox.
    pub fn gauges(&self, config: &SimConfig, now: Time) -> Metrics {
        let mut gauges = Metrics::new();
        self.add_counts(&mut gauges, config);
        self.add_resources(&mut gauges);
        let uptime = now - self.elected.unwrap_or(now);
        gauges.insert("master/uptime_secs".into(), uptime.secs_f64());
        gauges
    }

    /// Adds how many tasks, frameworks, agents and offers there are in each state.
    fn add_counts(&self, gauges: &mut Metrics, config: &SimConfig) {
        let staging_tasks = self.tasks_in(TaskState::Staging) + self.pending_tasks.len();
        let connected_frameworks = self.frameworks_in(FrameworkState::Connected);
        let absent_frameworks = self.frameworks_in(FrameworkState::Disconnected)
            + self.frameworks_in(FrameworkState::Recovered);
        let active_agents = config.agent_ids().filter(|id| self.is_active(*id)).count();
        let disconnected_agents = self.agents_in(AgentState::Disconnected);
        let unreachable_agents = self.agents_in(AgentState::Unreachable);
        let counts = [
            ("elected", usize::from(self.elected.is_some())),
            ("tasks_staging", staging_tasks),
            ("tasks_starting", self.tasks_in(TaskState::Starting)),
            ("tasks_running", self.tasks_in(TaskState::Running)),
            ("tasks_unreachable", self.unreachable_tasks()),
            ("frameworks_active", connected_frameworks),
            ("frameworks_disconnected", absent_frameworks),
            ("slaves_active", active_agents),
            ("slaves_inactive", self.registered_agents - active_agents),
            ("slaves_disconnected", disconnected_agents),
            ("slaves_unreachable", unreachable_agents),
            ("outstanding_offers", self.offers.len()),
        ];
        for (key, count) in counts {
            gauges.insert(format!("master/{key}"), count as f64);
        }
    }

    /// Adds the total and the use of each built-in resource. What is on offer is not in use.
    fn add_resources(&self, gauges: &mut Metrics) {
        let mut all_totals = Quantities::default();
        for total in self.registered_totals() {
            all_totals += &total.quantities();
        }
        let mut all_used = Quantities::default();
        for booking in self.bookings() {
            all_used += &booking.resources.quantities();
        }
        for (index, name) in ResourceKind::BUILT_IN.iter().enumerate() {
            let total = all_totals.get(ResourceKind(index)).as_f64();
            let used = all_used.get(ResourceKind(index)).as_f64();
            // Mesos's "percent" is a fraction of 1.
            let fraction = if total > 0.0 { used / total } else { 0.0 };
            gauges.insert(format!("master/{name}_total"), total);
            gauges.insert(format!("master/{name}_used"), used);
            gauges.insert(format!("master/{name}_percent"), fraction);
        }
    }

    fn tasks_in(&self, state: TaskState) -> usize {
        let tasks = self.tasks.unordered();
        tasks.filter(|(_, task)| task.state == state).count()
    }

    fn frameworks_in(&self, state: FrameworkState) -> usize {
        let frameworks = self.frameworks.unordered();
        frameworks
            .filter(|(_, record)| record.state == state)
            .count()
    }

    fn unreachable_tasks(&self) -> usize {
        let owners = self
            .agents
            .iter()
            .flat_map(|agent| &agent.unreachable_tasks);
        let kept =
            owners.filter(|&&owner| self.framework_state(owner) != Some(FrameworkState::Removed));
        kept.count()
    }

    pub(super) fn agents_in(&self, state: AgentState) -> usize {
        self.agent_states
            .iter()
            .filter(|own| **own == state)
            .count()
    }
}
