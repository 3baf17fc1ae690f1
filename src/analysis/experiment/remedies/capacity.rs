//! Remedies that add agents, or make them larger.

use super::Remedy;
use super::candidates::Candidates;
use crate::analysis::diagnose::demand::{Reason, Search, Wait};
use crate::frameworks::WorkloadTactic;
use crate::model::{AgentSpec, GroupSettings, Member, Operator};
use crate::scenario::Path;
use crate::scenario::settings::tables;
use crate::units::text::{counted, free_name, join, listed};
use crate::units::{Order, Ports, Quantities, Resources, distinct};

/// No remedy makes the cluster more than this many times as large.
const MAX_GROWTH: u64 = 10;

/// A small cluster may still grow by this many agents.
const MIN_GROWTH_ALLOWED: u64 = 100;

/// A title names this many groups, and counts the rest.
const MAX_GROUPS_NAMED: usize = 3;

/// Mesos's default range of ports starts here.
const FIRST_PORT: u32 = 31_000;
const LAST_PORT: u32 = 65_535;

fn group_entry(group: &str) -> Path {
    Path::new(&[tables::AGENTS.name, group])
}

impl<'a> Candidates<'a> {
    pub fn for_too_large(&mut self, wait: &Wait) {
        if let Some(search) = &wait.search
            && let Some(nearest) = self.nearest_agent(&search.need)
        {
            let total = &nearest.spec.resources;
            let lacking = search.need.saturating_sub(&total.quantities());
            let catalog = &self.scenario.catalog;
            if let [(kind, by)] = lacking.iter().collect::<Vec<_>>()[..] {
                let less = catalog.amount_in_words(kind, by);
                let title = format!("Have {} ask for {less} less", wait.name);
                self.add_workload_tactic(&title, wait, &WorkloadTactic::AskForLess { kind, by });
            }
            let mut larger = total.clone();
            larger.unreserved.scalars += &lacking;
            let more = catalog.in_words(&lacking);
            let title = format!("Give each agent of {} another {more}", nearest.group);
            self.add(&title, vec![self.resources_of(&nearest.group, &larger)]);
        }
        self.add_agents_that_fit(wait);
    }

    /// The agent that lacks the smallest part of `need`.
    fn nearest_agent(&self, need: &Quantities) -> Option<&'a Member<AgentSpec>> {
        let part_lacking = |agent: &&Member<AgentSpec>| {
            let lacking = need.saturating_sub(&agent.spec.resources.quantities());
            lacking.shares(need).map(|(_, part)| part).sum::<f64>()
        };
        let agents = self.one_agent_of_each_group();
        agents
            .into_iter()
            .min_by(|left, right| part_lacking(left).total_cmp(&part_lacking(right)))
    }

    fn one_agent_of_each_group(&self) -> Vec<&'a Member<AgentSpec>> {
        let mut agents: Vec<_> = self.scenario.agents.iter().collect();
        agents.dedup_by_key(|agent| &agent.group);
        agents.order_by_key(|agent| &agent.group);
        agents.dedup_by_key(|agent| &agent.group);
        agents
    }

    fn resources_of(&self, group: &str, resources: &Resources) -> String {
        let written = self.scenario.catalog.format_resources(resources);
        AgentSpec::RESOURCES.assign_in(group_entry(group), written)
    }

    /// Puts a setting in the entry of each group of agents that passes `test`.
    pub fn in_agent_groups(&self, test: impl Fn(&AgentSpec) -> bool, setting: &str) -> Vec<String> {
        let mut assignments = Vec::new();
        for agent in self.one_agent_of_each_group() {
            if test(&agent.spec) {
                assignments.push(format!("{}.{setting}", group_entry(&agent.group)));
            }
        }
        assignments
    }

    pub fn add_more_ports(&mut self, wait: &Wait) {
        let Some(search) = &wait.search else {
            return;
        };
        let wanted = search.ports.saturating_mul(search.tasks).max(1_000);
        let mut assignments = Vec::new();
        for agent in self.one_agent_of_each_group() {
            let mut resources = agent.spec.resources.clone();
            let ranges = resources
                .by_reservation()
                .flat_map(|(_, set)| set.ports.ranges());
            let first = ranges.map(|&(_, last)| last + 1).fold(FIRST_PORT, u32::max);
            let last = (u64::from(first) + wanted - 1).min(LAST_PORT.into()) as u32;
            if first <= last && resources.quantities().contains(&search.need) {
                resources.unreserved.ports += &Ports::range(first, last);
                assignments.push(self.resources_of(&agent.group, &resources));
            }
        }
        self.add("Widen the agents' range of ports", assignments);
    }

    /// Has every agent offer these ports too.
    pub fn add_ports(&mut self, ports: &Ports) {
        let mut assignments = Vec::new();
        for agent in self.one_agent_of_each_group() {
            let mut resources = agent.spec.resources.clone();
            resources.unreserved.ports += &agent.spec.resources.lacking_ports(ports);
            if resources != agent.spec.resources {
                assignments.push(self.resources_of(&agent.group, &resources));
            }
        }
        let numbers = join(ports.numbers(), ", ");
        self.add(&format!("Add {numbers} to the agents' ports"), assignments);
    }

    /// Adds a new group, with an agent of just the right size for each task.
    pub fn add_agents_that_fit(&mut self, wait: &Wait) {
        let Some(search) = &wait.search else {
            return;
        };
        let resources = Resources::from(search.need.clone());
        let count = search.tasks.clamp(1, self.max_new_agents());
        let size = self.scenario.catalog.in_words(&search.need);
        let title = format!("Add {} of {size}", counted(count, "agent"));
        let nearest = self.nearest_agent(&search.need);
        let assignments = self.new_group("large-enough", count, &resources, nearest);
        self.add(&title, assignments);
    }

    /// Adds a new group that is like the agents that suit the work and are out of service.
    pub fn add_stand_ins(&mut self, wait: &Wait) {
        let Some(search) = &wait.search else {
            return;
        };
        let activate = AgentSpec::ACTIVE.assign(true);
        let assignments = self.in_agent_groups(|agent| agent.is_inactive, &activate);
        self.add("Activate the inactive agents", assignments);

        let Some(like) = self.nearest_agent(&search.need) else {
            return;
        };
        let total = &like.spec.resources;
        let part_taken = search.need.dominant_share(&total.quantities());
        let per_agent = part_taken.map_or(1, |(_, part)| (1.0 / part) as u64).max(1);
        let count = search
            .tasks
            .div_ceil(per_agent)
            .clamp(1, self.max_new_agents());
        let title = format!("Keep {} like {}", counted(count, "spare agent"), like.name);
        let assignments = self.new_group("spare", count, total, Some(like));
        self.add(&title, assignments);
    }

    /// The entry of a new group, which has the attributes of the agent that it is `like`.
    fn new_group(
        &self,
        stem: &str,
        count: u64,
        resources: &Resources,
        like: Option<&Member<AgentSpec>>,
    ) -> Vec<String> {
        let agents = &self.scenario.agents;
        let group = free_name(stem, |name| {
            agents.iter().any(|agent| *agent.group == *name)
        });
        let mut assignments = vec![
            self.resources_of(&group, resources),
            GroupSettings::COUNT.assign_in(group_entry(&group), count),
        ];
        if let Some(like) = like
            && !like.spec.attributes.0.is_empty()
        {
            let attributes = &like.spec.attributes;
            assignments.push(AgentSpec::ATTRIBUTES.assign_in(group_entry(&group), attributes));
        }
        assignments
    }

    /// Adds as many agents as the complaint's work is missing, and as many as all work is.
    pub fn add_missing_agents(&mut self) {
        let own = self.agents_for(self.complaint.waits.iter());
        for remedy in [own, self.agents_for_all_waiting_work()]
            .into_iter()
            .flatten()
        {
            self.add(&remedy.title, remedy.assignments);
        }
    }

    /// Adds the agents for one more task, which is all that a deployment needs to get going.
    pub fn add_room_for_one(&mut self, wait: &Wait) {
        let mut for_one = wait.clone();
        if let Some(search) = &mut for_one.search {
            search.tasks = 1;
        }
        if let Some(remedy) = self.agents_for([&for_one].into_iter()) {
            self.add(&remedy.title, remedy.assignments);
        }
    }

    pub fn agents_for_all_waiting_work(&self) -> Option<Remedy> {
        let all_waits = self
            .complaint
            .waits
            .iter()
            .chain(&self.complaint.other_waits);
        let mut remedy = self.agents_for(all_waits)?;
        if !self.complaint.other_waits.is_empty() {
            remedy.title += ", for all the work that waits";
        }
        Some(remedy)
    }

    /// Spreads the agents that these waits are missing evenly over the groups that suit them.
    fn agents_for<'w>(&self, waits: impl Iterator<Item = &'w Wait>) -> Option<Remedy> {
        let mut for_room = 0.0;
        let mut for_hosts = 0.0;
        let mut groups = Vec::new();
        for wait in waits {
            let Some(search) = &wait.search else {
                continue;
            };
            let Some(agents) = agents_missing(search) else {
                continue;
            };
            match self.what_agents_would_give(wait) {
                Some(Gain::Room) => for_room += agents,
                // Workloads that each need hosts of their own can share the new ones.
                Some(Gain::Hosts) => for_hosts = agents.max(for_hosts),
                None => continue,
            }
            groups.extend(
                search
                    .suitable_groups
                    .iter()
                    .map(|group| group.name.as_str()),
            );
        }
        let missing = (f64::max(for_room, for_hosts).ceil() as u64).min(self.max_new_agents());
        let mut groups = distinct(groups);
        groups.truncate(missing as usize);
        let each = missing.div_ceil(groups.len().max(1) as u64);
        let names = listed(&groups, MAX_GROUPS_NAMED);
        let title = match groups.len() {
            0 => return None,
            1 => format!("Add {} to {names}", counted(each, "agent")),
            _ => format!("Add {} to each of {names}", counted(each, "agent")),
        };
        let assignments = groups
            .iter()
            .map(|group| self.resize(group, |count| count + each));
        Some(Remedy {
            title,
            assignments: assignments.collect(),
        })
    }

    fn what_agents_would_give(&self, wait: &Wait) -> Option<Gain> {
        match wait.reason {
            Reason::ClusterFull { .. }
            | Reason::Fragmented { .. }
            | Reason::GangTooLarge
            | Reason::PortsTaken
            | Reason::Headroom { .. } => Some(Gain::Room),
            Reason::Constraint(position) => {
                let constraint = &self.scenario.workload(wait.workload).constraints()[position];
                let is_by_host = constraint.field.ends_with("hostname");
                match constraint.operator {
                    Operator::Unique | Operator::MaxPer(_) if is_by_host => Some(Gain::Hosts),
                    Operator::Like(_)
                    | Operator::Unlike(_)
                    | Operator::Is(_)
                    | Operator::Cluster(_)
                        if !is_by_host =>
                    {
                        Some(Gain::Room)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub fn add_twice_the_agents(&mut self) {
        let agents = self.one_agent_of_each_group();
        let doubled = agents
            .iter()
            .map(|agent| self.resize(&agent.group, |count| count * 2));
        self.add("Twice as many agents", doubled.collect());
    }

    fn max_new_agents(&self) -> u64 {
        (self.scenario.agents.len() as u64 * (MAX_GROWTH - 1)).max(MIN_GROWTH_ALLOWED)
    }

    /// Changes a group's `count`, which leaves out the members that events add to it.
    fn resize(&self, group: &str, change: impl Fn(u64) -> u64) -> String {
        let agents = self.scenario.agents.iter();
        let members = agents.filter(|agent| *agent.group == *group && !agent.is_added_by_event);
        let count = members.count() as u64;
        GroupSettings::COUNT.assign_in(group_entry(group), change(count))
    }
}

/// What more agents would do for a wait.
enum Gain {
    Room,
    /// More places, for work that allows only so many tasks on a host.
    Hosts,
}

/// How many of the smallest suitable agents the waiting tasks would fill.
fn agents_missing(search: &Search) -> Option<f64> {
    let groups = search.suitable_groups.iter();
    let per_agent = groups.map(|group| group.tasks_per_agent).min()?;
    Some(search.tasks as f64 / per_agent.max(1) as f64)
}
