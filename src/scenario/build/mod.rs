//! Checked records to a typed scenario, with the checks that span more than one setting.

mod events;
mod frameworks;
mod master;
mod questions;
mod running;
mod spark;

pub use master::allocator_defaults;
pub use spark::spark_from_conf;

use super::check::Record;
use super::{Path, Problems, Scenario};
use crate::model::{AgentSpec, ExecutorFaults, Member, Quota, RoleSpec, SimConfig};
use crate::protocol::Actor;
use crate::units::Order;
use crate::units::text::{grouped, natural_order};
use crate::units::{Catalog, Duration, Ports, ResourceSpec, Rng, Time, check_role_name, distinct};
use std::rc::Rc;

const MAX_AGENTS: u64 = 200_000;
const MAX_FRAMEWORKS: u64 = 20_000;

pub fn scenario(file: &Record, what_if: Option<&str>, problems: &mut Problems) -> Scenario {
    let mut catalog = Catalog::default();
    let mut agents = members(file, "agents", MAX_AGENTS, problems, |entry, _| {
        agent(entry, &mut catalog)
    });
    events::add_agents(file, &mut agents, &mut catalog, problems);
    let frameworks = frameworks::all(file, &mut catalog, problems);
    let roles = file
        .records("roles")
        .iter()
        .filter_map(|entry| role(entry, &mut catalog, problems))
        .collect();
    let config = SimConfig {
        end: time(file, "duration").unwrap_or_default(),
        seed: file.get("seed"),
        max_events: file.get("max_events"),
        master: master::rules(file.table("master")),
        allocator: master::allocator(file.table("master"), &mut catalog, problems),
        costs: master::costs(file.table("costs")),
        catalog: Rc::default(),
        pinged: Vec::new(),
        agents,
        frameworks,
        roles,
        events: Vec::new(),
        running: Vec::new(),
    };
    let mut scenario = Scenario {
        config: Rc::new(config),
        title: file.get("title"),
        description: file.get("description"),
        baseline: file.get("baseline"),
        what_if: what_if.map(Into::into),
        story: file
            .records("story")
            .iter()
            .map(|entry| questions::story_step(entry, problems))
            .collect(),
        expectations: file
            .records("expect")
            .iter()
            .map(|entry| questions::expectation(entry, problems))
            .collect(),
        sweeps: file
            .records("sweep")
            .iter()
            .map(|entry| questions::sweep(entry, problems))
            .collect(),
        observed: file
            .records("observed")
            .iter()
            .map(|entry| questions::observed(entry, problems))
            .collect(),
        notes: Vec::new(),
    };
    Rc::make_mut(&mut scenario.config).events = file
        .records("events")
        .iter()
        .map(|entry| events::event(entry, &scenario, &mut catalog, problems))
        .collect();
    Rc::make_mut(&mut scenario.config).catalog = Rc::new(catalog);
    Rc::make_mut(&mut scenario.config).running = running::tasks(file, &scenario, problems);
    let is_pinged = |agent| {
        scenario
            .events
            .iter()
            .any(|event| event.can_disturb_pings_of(Actor::Agent(agent)))
    };
    Rc::make_mut(&mut scenario.config).pinged = scenario.agent_ids().map(is_pinged).collect();
    if !scenario.allocator.nested_roles
        && scenario
            .catalog
            .roles()
            .any(|role| scenario.catalog.role_name(role).contains('/'))
    {
        let message = "Nested roles arrived in Mesos 1.4. Here a name with a slash is just another flat role.";
        file.table("master")
            .note("version", message.into(), problems);
    }
    // A dangling `select` or `of` must not stop someone from editing the cluster.
    for (list, key) in [("story", "select"), ("expect", "of")] {
        for entry in file
            .records(list)
            .iter()
            .filter(|entry| entry.get::<Option<String>>("what_if").as_deref() == what_if)
        {
            if let Some(path) = entry
                .get::<Option<Path>>(key)
                .filter(|path| path.0[0] != "roles" && scenario.actors_at(path).is_empty())
            {
                entry.note(key, scenario.nobody_at(&path), problems);
            }
        }
    }
    scenario
}

fn time(record: &Record, name: &str) -> Option<Time> {
    record
        .get::<Option<Duration>>(name)
        .map(|since_start| Time::ZERO + since_start)
}

/// Expands a list's groups into members, in natural order of name.
fn members<Spec>(
    file: &Record,
    list: &str,
    most: u64,
    problems: &mut Problems,
    mut spec: impl FnMut(&Record, &mut Problems) -> Spec,
) -> Vec<Member<Spec>> {
    let entries = file.records(list);
    let overridden = distinct(
        entries
            .iter()
            .filter(|entry| entry.is_written("member_of"))
            .map(Record::name),
    );
    let mut members = Vec::new();
    for entry in entries {
        let name = entry.name();
        let count: Option<u64> = entry.get("count");
        if members.len() as u64 + count.unwrap_or(1) > most {
            entry.error(
                "count",
                format!(
                    "This makes more than {} {list}, which is the limit.",
                    grouped(most)
                ),
                problems,
            );
            continue;
        }
        let spec = Rc::new(spec(entry, problems));
        let member_of: Option<String> = entry.get("member_of");
        let group: Rc<str> = member_of.as_deref().unwrap_or(name).into();
        let (start, stagger) = (
            time(entry, "start").unwrap_or_default(),
            entry.get::<Duration>("stagger"),
        );
        if Some(start) >= time(file, "duration") {
            entry.note(
                "start",
                "This is after the end of the run.".into(),
                problems,
            );
        } else if entry
            .get_if_known::<Option<Duration>>("stop")
            .is_some_and(|stop| Time::ZERO + stop <= start)
        {
            entry.note(
                "stop",
                "This is not after `start`, so it never runs.".into(),
                problems,
            );
        }
        let (seed, jitter) = (file.get("seed"), entry.get("start_jitter"));
        let member = |name: String, position| Member {
            start: start + stagger * position + Rng::new(seed, &name, "start").up_to(jitter),
            name,
            group: group.clone(),
            position,
            spec: spec.clone(),
        };
        match count {
            Some(count) => {
                let all =
                    (0..count).map(|position| member(format!("{name}-{}", position + 1), position));
                members
                    .extend(all.filter(|member| overridden.binary_search(&&*member.name).is_err()));
            }
            None => {
                let number = member_of.and_then(|_| name.rsplit_once('-')?.1.parse::<u64>().ok());
                members.push(member(name.into(), number.unwrap_or(1).saturating_sub(1)));
            }
        }
    }
    members.order_by(|a, b| natural_order(&a.name, &b.name));
    members
}

fn agent(entry: &Record, catalog: &mut Catalog) -> AgentSpec {
    let spec: ResourceSpec = entry.get("resources");
    let mut resources = catalog.resources(&spec);
    if !spec.names("ports") {
        resources.unreserved.ports = Ports::range(31_000, 32_000);
    }
    AgentSpec {
        resources,
        attributes: entry.get("attributes"),
        hostnames: entry.get("hostnames"),
        is_inactive: !entry.get::<bool>("active"),
        registration_backoff: entry.get("registration_backoff_factor"),
        executor_registration_timeout: entry.get("executor_registration_timeout"),
        recovery_timeout: entry.get("recovery_timeout"),
        executor_faults: executor_faults(entry),
    }
}

fn executor_faults(entry: &Record) -> ExecutorFaults {
    ExecutorFaults {
        failure_rate: entry.get("executor_failure_rate"),
        hang_rate: entry.get("executor_hang_rate"),
    }
}

fn role(entry: &Record, catalog: &mut Catalog, problems: &mut Problems) -> Option<RoleSpec> {
    let name = entry.name();
    check_role_name(name)
        .map_err(|why| problems.error(entry.place, &entry.path, why))
        .ok()?;
    Some(RoleSpec {
        role: catalog.role(name),
        weight: entry.get("weight"),
        quota: quota(entry, name, catalog, problems),
    })
}

fn quota(entry: &Record, name: &str, catalog: &mut Catalog, problems: &mut Problems) -> Quota {
    let limit: ResourceSpec = entry.get("limit");
    let amounts = catalog.quantities(&limit);
    let kinds = distinct(limit.0.iter().map(|item| catalog.kind(&item.name)));
    let quota = Quota {
        guarantees: catalog.quantities(&entry.get("guarantee")),
        limits: kinds
            .into_iter()
            .map(|kind| (kind, amounts.get(kind)))
            .collect(),
    };
    let key = if entry.is_written("guarantee") {
        "guarantee"
    } else {
        "limit"
    };
    if quota.is_set() && (name == "*" || name.contains('/')) {
        entry.error(
            key,
            "Mesos allows quota only on top-level roles other than `*`.".into(),
            problems,
        );
    }
    if let Some((kind, _)) = quota
        .limits
        .iter()
        .find(|(kind, limit)| quota.guarantees.get(*kind) > *limit)
    {
        entry.error(
            key,
            format!(
                "The guarantee of {} is above its limit.",
                catalog.kind_name(*kind)
            ),
            problems,
        );
    }
    quota
}
