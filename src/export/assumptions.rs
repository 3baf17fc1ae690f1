//! What a reader of a report must know before trusting a run.

use crate::scenario::Scenario;
use crate::units::text::{counted, listed};
use crate::units::{Quantities, Time, Version};

/// The release of Mesos whose allocator has been recorded.
const RECORDED_VERSION: Version = Version(1, 11, 0);
const MAX_FRAMEWORKS_NAMED: usize = 6;
const MAX_NOTES: usize = 10;

const UNIFORM_WORK: &str =
    "Work takes the same time on any agent, and nothing fails unless the scenario says so.";
const NOT_MODELLED: &str = "Not modelled: dynamic reservations, volumes, revocable resources, \
    maintenance, Marathon's deployments and health checks, and Spark's fine-grained mode, \
    shuffles and caching.";

/// The assumptions as a list of short paragraphs, which ends with the scenario's own notes.
pub fn assumptions(scenario: &Scenario) -> Vec<String> {
    let mut paragraphs = vec![
        what_was_simulated(scenario),
        fidelity(scenario),
        costs(scenario),
    ];
    if !scenario.frameworks.is_empty() {
        paragraphs.push(times_per_offer(scenario));
    }
    paragraphs.push(UNIFORM_WORK.into());
    paragraphs.push(NOT_MODELLED.into());
    for note in scenario.notes.iter().take(MAX_NOTES) {
        paragraphs.push(note.describe());
    }
    paragraphs
}

fn what_was_simulated(scenario: &Scenario) -> String {
    let mut total = Quantities::default();
    for agent in &scenario.agents {
        total += &agent.spec.resources.quantities();
    }
    let duration = (scenario.end - Time::ZERO).in_words();
    let agents = counted(scenario.agents.len() as u64, "agent");
    let resources = scenario.catalog.in_words(&total);
    let seed = scenario.seed;
    format!(
        "This is a simulation of {duration} on {agents} with {resources}. \
         Its random draws come from seed {seed}; another seed may give other figures."
    )
}

fn fidelity(scenario: &Scenario) -> String {
    let version = scenario.master.version;
    let evidence = if version.without_patch() == RECORDED_VERSION {
        "is checked against recordings of the real one"
    } else {
        "rests on reading its source; only that of 1.11 is checked against recordings"
    };
    format!(
        "The allocator of Mesos {version} {evidence}. \
         Spark's backend is checked against recordings of 2.2, 2.3 and 3.5. \
         The master, agents, drivers, Marathon and Jenkins rest on reading source."
    )
}

fn costs(scenario: &Scenario) -> String {
    let network = scenario.costs.network_delay.in_words();
    let message = scenario.costs.master_message.in_words();
    let run = scenario.costs.allocation_run.in_words();
    let per_agent = scenario.costs.allocation_per_agent.in_words();
    format!(
        "Costs are assumed: {network} across the network, {message} for the master to handle \
         a message, and {run} plus {per_agent} an agent for an allocation."
    )
}

fn times_per_offer(scenario: &Scenario) -> String {
    let mut times = Vec::new();
    for framework in &scenario.frameworks {
        let time = framework.spec.time_per_offer.in_words();
        times.push(format!("{} {time}", framework.group));
    }
    // The members of a group follow each other, and are named once.
    times.dedup();
    let times = listed(&times, MAX_FRAMEWORKS_NAMED);
    format!("Each scheduler's time for one offer is assumed: {times}.")
}
