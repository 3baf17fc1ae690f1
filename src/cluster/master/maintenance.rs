//! The maintenance schedule, and machines that go down and come up.
//!
//! Nothing happens when a window starts or ends. Offers only carry it, and it is the operator who
//! takes a machine down. Inverse offers are not modelled.

use std::rc::Rc;

use super::{Master, MasterContext};
use crate::protocol::{Fact, ToAllocator, Unavailability};
use crate::units::AgentId;

/// What the registry holds of a machine that is in the schedule.
#[derive(Clone, Copy, Debug)]
pub struct ScheduledMachine {
    window: Unavailability,
    is_down: bool,
}

impl Master {
    /// The agent's window of maintenance, if it is in the schedule.
    pub fn unavailability(&self, agent: AgentId) -> Option<Unavailability> {
        let machine = self.registry.schedule.get(&agent)?;
        Some(machine.window)
    }

    /// Whether an operator has taken the agent's machine down, and has not brought it up.
    pub fn is_machine_down(&self, agent: AgentId) -> bool {
        let machine = self.registry.schedule.get(&agent);
        machine.is_some_and(|machine| machine.is_down)
    }
}

impl MasterContext<'_, '_> {
    /// Puts the agents in the schedule. The real master then calls `Master::updateUnavailability`
    /// for every machine, scheduled or not, and so rescinds every offer. Filters stay.
    pub(super) fn schedule_maintenance(&mut self, agents: &[AgentId], window: Unavailability) {
        for &agent in agents {
            let is_down = self.master.is_machine_down(agent);
            let machine = ScheduledMachine { window, is_down };
            self.master.registry.schedule.insert(agent, machine);
            self.update_unavailability(agent);
        }
        self.effects
            .report(Fact::MaintenanceScheduled { agents, window });
        for offer in self.master.offers.ids() {
            self.rescind_offer(offer);
        }
        self.send_to_allocator(ToAllocator::ChangeSchedule);
    }

    /// Removes the agent of a scheduled machine, and turns it away until the machine is up.
    pub(super) fn machine_down(&mut self, agent: AgentId) {
        let Some(machine) = self.master.registry.schedule.get_mut(&agent) else {
            return;
        };
        machine.is_down = true;
        self.effects.report(Fact::MachineDown(agent));
        self.remove_agent_for_maintenance(agent);
    }

    /// Takes the machine out of the schedule.
    pub(super) fn machine_up(&mut self, agent: AgentId) {
        self.master.registry.schedule.remove(&agent);
        self.update_unavailability(agent);
    }

    /// Has the agent's offers carry what the schedule says of it.
    pub(super) fn update_unavailability(&mut self, agent: AgentId) {
        let window = self.master.unavailability(agent);
        if let Some(description) = &mut self.master.agent_mut(agent).description
            && description.info.unavailability != window
        {
            Rc::make_mut(&mut description.info).unavailability = window;
        }
    }
}
