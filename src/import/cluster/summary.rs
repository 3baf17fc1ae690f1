//! Tells the user what an imported cluster holds, in figures that they can check against their own.

use std::collections::BTreeMap;

use super::kind::Kind;
use super::{Agent, Cluster, NOTHING_CHANGES, total_of_tasks};
use crate::import::account::{Account, cpus_and_memory};
use crate::units::text::{counted, grouped, listed};
use crate::units::{Quantities, Resources};

const MAX_LISTED_RESERVATIONS: usize = 6;
const MAX_LISTED_FRAMEWORKS: usize = 8;
const MAX_LISTED_INACTIVE: usize = 6;

pub fn describe(cluster: &Cluster, account: &mut Account) {
    describe_agents(cluster, account);
    describe_reservations(cluster, "Reserved", |agent| &agent.resources, account);
    describe_reservations(
        cluster,
        "Of that, reserved dynamically",
        |agent| &agent.dynamic_reservations,
        account,
    );
    describe_volumes(cluster, account);
    if !cluster.weights.is_empty() {
        let roles = counted(cluster.weights.len() as u64, "role");
        account.understand(format!("Weights of {roles}."));
    }
    account.assume(NOTHING_CHANGES);
    describe_frameworks(cluster, account);
    describe_tasks(cluster, account);
}

fn describe_agents(cluster: &Cluster, account: &mut Account) {
    let mut total = Quantities::default();
    let mut total_of_active = Quantities::default();
    let mut inactive = 0;
    for agent in &cluster.agents {
        let size = agent.resources.quantities();
        total += &size;
        if agent.is_active {
            total_of_active += &size;
        } else {
            inactive += 1;
        }
    }
    let agents = counted(cluster.agents.len() as u64, "agent");
    account.understand(format!("{agents} with {}.", cpus_and_memory(&total)));
    if inactive > 0 {
        account.understand(format!(
            "Inactive, and so never offered: {inactive}. The others have {}.",
            cpus_and_memory(&total_of_active)
        ));
    }
}

fn describe_volumes(cluster: &Cluster, account: &mut Account) {
    let volumes = cluster.agents.iter().flat_map(|agent| &agent.volumes);
    let count = volumes.clone().count() as u64;
    if count == 0 {
        return;
    }
    let megabytes: u64 = volumes.map(|volume| volume.megabytes.floor()).sum();
    account.understand(format!(
        "{} with {} MB in all.",
        counted(count, "persistent volume"),
        grouped(megabytes)
    ));
    let mut tied = 0;
    for framework in &cluster.frameworks {
        tied += framework
            .tasks
            .iter()
            .filter(|task| cluster.has_volume(framework, task))
            .count() as u64;
    }
    if tied > 0 {
        account.understand(format!(
            "Volumes keep {} from moving to other agents.",
            counted(tied, "task")
        ));
    }
    if tied < count {
        account.assume("A volume that no task is using counts as its role's reserved disk.");
    }
}

fn describe_reservations(
    cluster: &Cluster,
    heading: &str,
    resources_of: fn(&Agent) -> &Resources,
    account: &mut Account,
) {
    let mut totals: BTreeMap<&str, Quantities> = BTreeMap::new();
    for agent in &cluster.agents {
        for (role, reserved) in resources_of(agent).reserved() {
            *totals.entry(cluster.catalog.role_name(*role)).or_default() += &reserved.scalars;
        }
    }
    if totals.is_empty() {
        return;
    }
    let reservations: Vec<String> = totals
        .iter()
        .map(|(role, total)| format!("{} for {role}", cpus_and_memory(total)))
        .collect();
    let reservations = listed(&reservations, MAX_LISTED_RESERVATIONS);
    account.understand(format!("{heading}: {reservations}."));
}

fn describe_frameworks(cluster: &Cluster, account: &mut Account) {
    if cluster.frameworks.is_empty() {
        return;
    }
    let mut with_kinds = Vec::new();
    let mut inactive = Vec::new();
    for framework in &cluster.frameworks {
        let kind = Kind::guess(framework).name();
        with_kinds.push(format!("{} ({kind})", framework.name));
        if !framework.is_active {
            inactive.push(&framework.name);
        }
    }
    account.understand(format!(
        "{}: {}.",
        counted(with_kinds.len() as u64, "framework"),
        listed(&with_kinds, MAX_LISTED_FRAMEWORKS)
    ));
    account.assume(
        "Each framework's kind is told from its name, and it has that kind's default policies.",
    );
    if !inactive.is_empty() {
        account.assume(format!(
            "Inactive frameworks keep their tasks and suppress offers: {}.",
            listed(&inactive, MAX_LISTED_INACTIVE)
        ));
    }
}

fn describe_tasks(cluster: &Cluster, account: &mut Account) {
    let frameworks = &cluster.frameworks;
    let tasks = frameworks.iter().flat_map(|framework| &framework.tasks);
    let executors = tasks.clone().filter(|task| task.is_executor).count() as u64;
    let mut running = counted(tasks.count() as u64 - executors, "running task");
    if executors > 0 {
        running = format!("{running} and {}", counted(executors, "executor"));
        account.assume(
            "An executor's own resources are part of its instance in Marathon, and are a task of \
             their own in any other framework.",
        );
    }
    account.understand(format!(
        "{running} in place, with {}.",
        cpus_and_memory(&total_of_tasks(frameworks))
    ));
}
