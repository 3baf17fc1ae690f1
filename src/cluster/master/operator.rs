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
        }
    }

    /// Follows `Master::Http::_drainAgent`.
    fn drain_agent(&mut self, agent: AgentId) {
        self.master.registry.drained_agents.insert(agent, ());
        self.update_agent_activity(agent);
        self.send_to_agent(agent, ToAgent::Drain);
    }

    /// Follows `Master::Http::_reactivateAgent`.
    fn reactivate_agent(&mut self, agent: AgentId) {
        self.master.registry.drained_agents.remove(&agent);
        self.update_agent_activity(agent);
    }

    /// Sets a weight or a quota, as `Master::WeightsHandler` and `Master::QuotaHandler` do. Every
    /// offer is rescinded, so that what was on offer is shared out anew.
    fn change_role(&mut self, role: RoleId, change: RoleChange) {
        let changes = &mut self.master.registry.role_changes;
        changes.retain(|(earlier_role, earlier)| {
            let is_same_kind = mem::discriminant(earlier) == mem::discriminant(&change);
            !(*earlier_role == role && is_same_kind)
        });
        changes.push((role, change.clone()));
        self.send_to_allocator(ToAllocator::ChangeRole(role, change));
        for offer in self.master.offers.ids(|_| true) {
            self.rescind_offer(offer);
        }
    }
}
