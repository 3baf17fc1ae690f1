//! Makes up tasks for `/state-summary` and `/slaves`, which say what is in use but list no tasks.
//!
//! Each agent's use is split among the frameworks on it, and each framework's shares are then cut
//! into about as many tasks as it reports. Every agent's use comes out exactly. Every framework's
//! is only an estimate.

use std::collections::BTreeMap;

use super::schema::State;
use crate::import::Account;
use crate::import::cluster::{Agent, Framework, Task};
use crate::units::{Catalog, Quantities, ResourceKind, ResourceRequest, RoleId, Scalar};

/// The framework that gets whatever is used on an agent that names no framework.
const UNKNOWN_FRAMEWORK: &str = "existing";

/// A framework gets at most this many tasks on one agent, whatever number it reports.
const MAX_TASKS_PER_AGENT: usize = 1000;

/// What a state reports as in use.
pub struct Usage<'a> {
    pub state: &'a State,
    /// These are in the order of the state's agents.
    pub by_agent: Vec<Quantities>,
    /// These are in the order of the state's frameworks.
    pub by_framework: Vec<Quantities>,
}

/// What one framework is taken to use on one agent.
struct Share {
    /// The agent's position in the list.
    agent: usize,
    used: Quantities,
}

impl Usage<'_> {
    /// Adds tasks to `frameworks`, which are in the state's order, and any roles that they need.
    pub fn make_up_tasks(
        &self,
        agents: &[Agent],
        frameworks: &mut Vec<Framework>,
        catalog: &Catalog,
        account: &mut Account,
    ) {
        let shares_by_framework = self.shares_by_framework();
        if shares_by_framework.is_empty() {
            return;
        }
        account.assume(
            "The file lists no tasks, so what each agent uses is shared out among equal tasks \
             that need no ports.",
        );
        // A framework that has a reservation named after it is taken to live in that.
        let mut use_of_others = vec![Quantities::default(); agents.len()];
        for (&position, shares) in &shares_by_framework {
            let name = frameworks
                .get(position)
                .map_or("", |framework| &framework.name);
            for share in shares {
                if namesakes(name, &agents[share.agent], catalog).is_empty() {
                    use_of_others[share.agent] += &share.used;
                }
            }
        }
        for (position, shares) in shares_by_framework {
            let task_count = match self.state.registrations().get(position) {
                Some(registration) => registration.running.0 as usize,
                None => {
                    frameworks.push(Framework {
                        name: UNKNOWN_FRAMEWORK.into(),
                        is_active: true,
                        ..Framework::default()
                    });
                    0
                }
            };
            let framework = &mut frameworks[position];
            framework.tasks = cut_into_tasks(&shares, task_count);
            for share in &shares {
                let used = &use_of_others[share.agent];
                let roles = likely_roles(&framework.name, used, &agents[share.agent], catalog);
                add_roles(framework, roles, catalog, account);
            }
        }
    }

    /// Splits each agent's use among its frameworks, by what each uses on an average agent of its.
    ///
    /// The keys are positions in the state's frameworks. The position after the last one stands for
    /// [`UNKNOWN_FRAMEWORK`].
    fn shares_by_framework(&self) -> BTreeMap<usize, Vec<Share>> {
        let unknown_framework = self.by_framework.len();
        let frameworks_by_agent = self.frameworks_by_agent();
        let mut agent_counts = vec![0u64; self.by_framework.len()];
        for &framework in frameworks_by_agent.iter().flatten() {
            agent_counts[framework] += 1;
        }

        let mut shares: BTreeMap<usize, Vec<Share>> = BTreeMap::new();
        for (agent, total) in self.by_agent.iter().enumerate() {
            if total.is_empty() {
                continue;
            }
            let mut add = |framework, used| {
                let share = Share { agent, used };
                shares.entry(framework).or_default().push(share);
            };
            let frameworks = &frameworks_by_agent[agent];
            if frameworks.is_empty() {
                add(unknown_framework, total.clone());
                continue;
            }
            let average_use = |part: usize, kind| {
                let framework = frameworks[part];
                self.by_framework[framework].get(kind).as_f64() / agent_counts[framework] as f64
            };
            let parts = divide(total, frameworks.len(), average_use);
            for (&framework, part) in frameworks.iter().zip(parts) {
                add(framework, part);
            }
        }
        shares
    }

    /// For each agent, the positions of the listed frameworks that run on it.
    fn frameworks_by_agent(&self) -> Vec<Vec<usize>> {
        let mut positions = BTreeMap::new();
        for (position, registration) in self.state.registrations().iter().enumerate() {
            positions.insert(&registration.id, position);
        }
        let mut by_agent = Vec::new();
        for slave in &self.state.slaves {
            let ids = slave.framework_ids.iter();
            by_agent.push(ids.filter_map(|id| positions.get(id).copied()).collect());
        }
        by_agent
    }
}

/// Spreads `count` tasks evenly over the shares, with at least one for each share.
fn cut_into_tasks(shares: &[Share], count: usize) -> Vec<Task> {
    let count = count.min(shares.len() * MAX_TASKS_PER_AGENT);
    let mut tasks = Vec::new();
    for (index, share) in shares.iter().enumerate() {
        let mut count_here = count / shares.len();
        if index < count % shares.len() {
            count_here += 1;
        }
        for scalars in divide(&share.used, count_here.max(1), |_, _| 1.0) {
            if !scalars.is_empty() {
                tasks.push(Task {
                    id: "tasks".into(),
                    name: "tasks".into(),
                    agent: share.agent,
                    need: ResourceRequest::from(scalars),
                    ..Task::default()
                });
            }
        }
    }
    tasks
}

/// Divides each resource into `count` parts, in proportion to `weight(part, kind)`.
///
/// The last part takes what rounding has left, so that the parts add up exactly.
fn divide(
    whole: &Quantities,
    count: usize,
    weight: impl Fn(usize, ResourceKind) -> f64,
) -> Vec<Quantities> {
    let mut parts = vec![Quantities::default(); count];
    let last = count - 1;
    for (kind, amount) in whole.iter() {
        let total_weight: f64 = (0..count).map(|index| weight(index, kind)).sum();
        let mut remaining = amount;
        for (index, part) in parts[..last].iter_mut().enumerate() {
            let fraction = if total_weight > 0.0 {
                weight(index, kind) / total_weight
            } else {
                1.0 / count as f64
            };
            let mut exact = amount.as_f64() * fraction;
            if kind == ResourceKind::GPUS {
                exact = exact.floor();
            }
            let share = Scalar::from_f64(exact).min(remaining);
            part.set(kind, share);
            remaining = remaining - share;
        }
        parts[last].set(kind, remaining);
    }
    parts
}

/// Guesses which of an agent's reservations a framework on it uses.
///
/// They are the ones that are named after the framework. If there are none, and what such
/// frameworks use there cannot fit in the agent's unreserved part, they are all of them.
fn likely_roles(
    framework: &str,
    use_of_others: &Quantities,
    agent: &Agent,
    catalog: &Catalog,
) -> Vec<RoleId> {
    let namesakes = namesakes(framework, agent, catalog);
    if namesakes.is_empty() && !agent.resources.unreserved.scalars.contains(use_of_others) {
        agent
            .resources
            .reserved()
            .iter()
            .map(|(role, _)| *role)
            .collect()
    } else {
        namesakes
    }
}

fn namesakes(framework: &str, agent: &Agent, catalog: &Catalog) -> Vec<RoleId> {
    let roles = agent.resources.reserved().iter().map(|(role, _)| *role);
    roles
        .filter(|role| !framework.is_empty() && catalog.role_name(*role).contains(framework))
        .collect()
}

fn add_roles(
    framework: &mut Framework,
    roles: Vec<RoleId>,
    catalog: &Catalog,
    account: &mut Account,
) {
    for role in roles {
        if !framework.roles.contains(&role) {
            framework.roles.push(role);
            account.assume(format!(
                "{} has the role {}, whose reservation it seems to use.",
                framework.name,
                catalog.role_name(role)
            ));
        }
    }
}
