//! What truly runs on each agent at one moment.

use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use crate::engine::Simulation;
use crate::protocol::Actor;
use crate::units::{Order, Owner, Quantities};

/// One agent, and what is on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentLoad {
    /// Whether it is running and registered.
    pub is_up: bool,
    /// In order of owner.
    pub tenants: Vec<Tenant>,
}

/// The executors that one workload, or one whole framework, has on an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tenant {
    pub owner: Owner,
    pub executors: u64,
    pub resources: Quantities,
}

/// Returns the load of each agent, by id.
pub fn placement(simulation: &Simulation, ledger: &Ledger) -> Vec<AgentLoad> {
    let mut loads = Vec::new();
    for agent in ledger.scenario.agent_ids() {
        let is_down = simulation.mailbox(Actor::Agent(agent)).is_down;
        loads.push(AgentLoad {
            is_up: ledger.agents[agent.index()].is_registered && !is_down,
            tenants: Vec::new(),
        });
    }
    for (id, executor) in ledger.executors.unordered() {
        let task = ledger
            .tasks
            .get(&id.first_task())
            .filter(|_| !executor.is_shared);
        let owner = Owner {
            scheduler: id.framework.scheduler,
            workload: task.and_then(|task| task.workload),
        };
        let tenants = &mut loads[executor.agent.index()].tenants;
        match tenants.iter_mut().find(|tenant| tenant.owner == owner) {
            Some(tenant) => {
                tenant.executors += 1;
                tenant.resources += &executor.resources();
            }
            None => tenants.push(Tenant {
                owner,
                executors: 1,
                resources: executor.resources(),
            }),
        }
    }
    for load in &mut loads {
        load.tenants.order_by_key(|tenant| tenant.owner);
    }
    loads
}
