//! The zones, racks or hosts that fail one at a time, and which of them are alike.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use toml_edit::InlineTable;

use super::premise::Premise;
use crate::analysis::observe::placement::AgentLoad;
use crate::frameworks::admits_first_task;
use crate::model::{Constraint, EventKind, Operator};
use crate::protocol::Actor;
use crate::scenario::settings::{EventSettings, tables};
use crate::scenario::{Path, Scenario};
use crate::units::text::{listed, natural_order};
use crate::units::{AgentId, Order, Quantities, WorkloadId, distinct};

/// With one seed, no more than this many domains are lost. Those with the most instances go first.
pub const MAX_TRIED: usize = 60;

const MAX_ATTRIBUTES_NAMED: usize = 8;

/// The agents that fail together.
pub struct Domain {
    /// The host's name, or the attribute's value.
    pub name: String,
    pub agents: Vec<AgentId>,
}

/// All that makes losing one domain differ from losing another.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    /// A description of each of its agents, in order.
    agents: Vec<String>,
    /// How many instances of each service are on them.
    instances: BTreeMap<WorkloadId, u64>,
    /// What is in use on them, whoever uses it.
    used: String,
}

/// Lists the domains in natural order of name. An agent that lacks the attribute is in none.
pub fn domains(premise: &Premise) -> Result<Vec<Domain>, String> {
    let scenario = &premise.scenario;
    let attribute = premise.question.domain_noun();
    let mut by_name: BTreeMap<String, Vec<AgentId>> = BTreeMap::new();
    for id in scenario.agent_ids() {
        let agent = scenario.agent(id);
        let name = if premise.question.is_by_host() {
            Some(agent.name.clone())
        } else {
            agent
                .spec
                .attributes
                .get(attribute)
                .map(ToString::to_string)
        };
        if let Some(name) = name {
            by_name.entry(name).or_default().push(id);
        }
    }
    if by_name.is_empty() {
        let all = scenario
            .agents
            .iter()
            .flat_map(|agent| &agent.spec.attributes.0);
        let known = distinct(all.map(|(name, _)| name.as_str()).chain(["host"]));
        let known = listed(&known, MAX_ATTRIBUTES_NAMED);
        return Err(format!(
            "No agent has the attribute `{attribute}`. Agents can be failed by {known}."
        ));
    }
    let mut domains: Vec<Domain> = by_name
        .into_iter()
        .map(|(name, agents)| Domain { name, agents })
        .collect();
    domains.order_by(|left, right| natural_order(&left.name, &right.name));
    Ok(domains)
}

impl Domain {
    /// The assignment that cuts its power for good.
    pub fn outage(&self, premise: &Premise) -> String {
        let mut target = Path::new(&[tables::AGENTS.name]);
        let mut settings = InlineTable::new();
        if premise.question.is_by_host() {
            target = target.child(&self.name);
        } else {
            let attribute: InlineTable = [(premise.question.domain_noun(), &self.name)]
                .into_iter()
                .collect();
            settings.insert(EventSettings::ATTRIBUTES.name(), attribute.into());
        }
        premise.event(EventKind::PowerOff, &target, settings)
    }
}

/// For each domain, the one whose run stands for it, which may be itself. It is `None` for those
/// past [`MAX_TRIED`]. `loads` is what is on each agent just before the failure.
pub fn stand_ins(domains: &[Domain], loads: &[AgentLoad], premise: &Premise) -> Vec<Option<usize>> {
    let describer = AgentDescriber::new(premise);
    let mut alike: BTreeMap<Likeness, Vec<usize>> = BTreeMap::new();
    for (index, domain) in domains.iter().enumerate() {
        alike
            .entry(likeness(domain, loads, &describer))
            .or_default()
            .push(index);
    }
    let mut groups: Vec<_> = alike.into_iter().collect();
    groups.order_by_key(|(likeness, members)| {
        (
            Reverse(likeness.instances.values().sum::<u64>()),
            members[0],
        )
    });
    let mut stand_ins = vec![None; domains.len()];
    for (_, members) in groups.iter().take(MAX_TRIED) {
        for &member in members {
            stand_ins[member] = Some(members[0]);
        }
    }
    stand_ins
}

fn likeness(domain: &Domain, loads: &[AgentLoad], describer: &AgentDescriber) -> Likeness {
    let scenario = describer.scenario;
    let mut likeness = Likeness::default();
    let mut used = Quantities::default();
    for &agent in &domain.agents {
        let load = &loads[agent.index()];
        likeness.agents.push(describer.describe(agent, load));
        for tenant in &load.tenants {
            used += &tenant.resources;
            let workload = tenant.owner.workload_id();
            if let Some(service) = workload.filter(|&id| scenario.workload(id).is_service()) {
                *likeness.instances.entry(service).or_default() += tenant.executors;
            }
        }
    }
    likeness.agents.order();
    likeness.used = scenario.catalog.format_quantities(&used);
    likeness
}

/// Describes agents by all that can matter to a service, and by nothing else.
struct AgentDescriber<'a> {
    scenario: &'a Scenario,
    /// The fields whose values set agents apart.
    fields: Vec<&'a str>,
    /// The constraints that admit an agent or not, wherever other instances are.
    tests: Vec<&'a Constraint>,
}

impl<'a> AgentDescriber<'a> {
    fn new(premise: &'a Premise) -> Self {
        let scenario = &*premise.scenario;
        let apps = scenario
            .frameworks
            .iter()
            .flat_map(|framework| framework.spec.services());
        let mut fields = Vec::new();
        let mut tests = Vec::new();
        for constraint in apps.flat_map(|app| &app.constraints) {
            // A constraint that only counts treats every value in the same way.
            let only_counts = matches!(
                constraint.operator,
                Operator::Unique
                    | Operator::GroupBy(_)
                    | Operator::MaxPer(_)
                    | Operator::Cluster(None)
            );
            let is_own_field = constraint.field.ends_with("hostname")
                || constraint.field == premise.question.domain_noun();
            if !only_counts {
                tests.push(constraint);
            } else if !is_own_field {
                fields.push(constraint.field.as_str());
            }
        }
        Self {
            scenario,
            fields: distinct(fields),
            tests,
        }
    }

    fn describe(&self, id: AgentId, load: &AgentLoad) -> String {
        let agent = self.scenario.agent(id);
        let resources = self
            .scenario
            .catalog
            .format_resources(&agent.spec.resources);
        let fields: Vec<_> = self.fields.iter().map(|field| agent.field(field)).collect();
        let events = self.scenario.events.iter();
        let is_targeted =
            events.map(|event| event.targets.binary_search(&Actor::Agent(id)).is_ok());
        let is_targeted: Vec<bool> = is_targeted.collect();
        let info = agent.info();
        let passes = |test: &&Constraint| admits_first_task(std::slice::from_ref(test), &info);
        let passed: Vec<bool> = self.tests.iter().map(passes).collect();
        let state = (load.is_up, agent.spec.is_inactive, passed);
        format!("{resources} {fields:?} {is_targeted:?} {state:?}")
    }
}
