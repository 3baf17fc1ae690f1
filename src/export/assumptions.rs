//! What a reader must know before trusting a run.

use crate::scenario::Scenario;
use crate::units::text::{counted, listed};
use crate::units::{Quantities, Time};

pub fn assumptions(scenario: &Scenario) -> Vec<String> {
    let total: Quantities = scenario
        .agents
        .iter()
        .flat_map(|agent| Vec::from_iter(agent.spec.resources.quantities().iter()))
        .collect();
    let (costs, version) = (&scenario.costs, scenario.master.version);
    let mut thinking = Vec::from_iter(
        scenario
            .frameworks
            .iter()
            .map(|member| format!("{} {}", member.group, member.spec.time_per_offer.in_words())),
    );
    thinking.dedup();
    let allocator = if (version.0, version.1) == (1, 11) {
        "is checked against recordings of the real one"
    } else {
        "rests on reading its source; only that of 1.11 is checked against recordings"
    };
    let [network, master, run, per_agent] = [
        costs.network_delay,
        costs.master_message,
        costs.allocation_run,
        costs.allocation_per_agent,
    ]
    .map(|cost| cost.in_words());
    let mut lines = vec![
 format!("This is a simulation of {} on {} with {}. Its random draws come from seed {}; another seed may give other figures.", (scenario.end - Time::ZERO).in_words(), counted(scenario.agents.len() as u64, "agent"), scenario.catalog.in_words(&total), scenario.seed),
 format!("The allocator of Mesos {version} {allocator}. Spark's backend is checked against recordings of 2.2, 2.3 and 3.5. The master, agents, drivers, Marathon and Jenkins rest on reading source."),
 format!("Costs are assumed: {network} across the network, {master} for the master to handle a message, and {run} plus {per_agent} an agent for an allocation."),
 "Work takes the same time on any agent, and nothing fails unless the scenario says so.".into(),
 "Not modelled: dynamic reservations, volumes, revocable resources, maintenance, Marathon's deployments and health checks, and Spark's fine-grained mode, shuffles and caching.".into(),
];
    lines.splice(
        3..3,
        (!thinking.is_empty()).then(|| {
            format!(
                "Each scheduler's time for one offer is assumed: {}.",
                listed(&thinking, 6)
            )
        }),
    );
    lines.extend(scenario.notes.iter().take(10).map(|note| note.describe()));
    lines
}
