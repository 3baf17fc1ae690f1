//! What an operator asks of the master. Each change is kept in the registry, and so outlasts it.

use std::mem;

use super::MasterContext;
use crate::protocol::{OperatorCall, RoleChange, ToAgent, ToAllocator};
use crate::units::{AgentId, RoleId};

impl MasterContext<'_, '_> {
    pub(super) fn operator_call(&mut self, call: OperatorCall) {
        match call {
            OperatorCall::Request(duration) => self.effects.spend(duration),
            OperatorCall::Drain(agent) => self.drain_agent(agent),
            OperatorCall::Reactivate(agent) => self.reactivate_agent(agent),
            OperatorCall::ChangeRole(role, change) => self.change_role(role, change),
            OperatorCall::ScheduleMaintenance(agents, window) => {
                self.schedule_maintenance(&agents, window)
            }
            OperatorCall::MachineDown(agent) => self.machine_down(agent),
            OperatorCall::MachineUp(agent) => self.machine_up(agent),
        }
    }

    /// Follows `Master::Http::_drainAgent`. An agent in the maintenance schedule is refused.
    fn drain_agent(&mut self, agent: AgentId) {
        if self.master.unavailability(agent).is_some() {
            return;
        }
        self.master.registry.drained_agents.insert(agent, ());
        self.update_agent_activity(agent);
        self.send_to_agent(agent, ToAgent::Drain);
    }

    /// Follows `Master::Http::_reactivateAgent`, which refuses while the agent is still draining.
    /// That lasts until the end of its last task has been acknowledged.
    fn reactivate_agent(&mut self, agent: AgentId) {
        if self.master.is_draining(agent) {
            return;
        }
        self.master.registry.drained_agents.remove(&agent);
        self.update_agent_activity(agent);
    }

    /// Sets a weight or a quota, as `Master::WeightsHandler` and `Master::QuotaHandler` do. Quota
    /// is set as with `force`, so none is refused.
    fn change_role(&mut self, role: RoleId, change: RoleChange) {
        let changes = &mut self.master.registry.role_changes;
        changes.retain(|(earlier_role, earlier)| {
            let is_same_kind = mem::discriminant(earlier) == mem::discriminant(&change);
            !(*earlier_role == role && is_same_kind)
        });
        changes.push((role, change.clone()));
        self.send_to_allocator(ToAllocator::ChangeRole(role, change.clone()));
        match change {
            RoleChange::Weight(_) => self.rescind_for_weight(role),
            RoleChange::Quota(quota) => self.rescind_for_quota(role, &quota),
        }
    }
}
