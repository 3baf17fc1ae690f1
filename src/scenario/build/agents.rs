//! The agents: those that the file lists, and those that events add.

use std::collections::BTreeMap;

use super::events::schedule;
use super::roster::{Roster, Starts};
use crate::model::{AgentSpec, EventKind, GroupSettings, MAX_AGENTS};
use crate::scenario::Problems;
use crate::scenario::check::Record;
use crate::scenario::members::MemberName;
use crate::scenario::settings::{EventSettings, RunSettings, tables};
use crate::scenario::typed::ActorPath;
use crate::units::Catalog;

/// Every agent that will ever start.
pub fn roster(
    file: &Record,
    run: &RunSettings,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> Roster<AgentSpec> {
    let mut hostnames: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for entry in file.entries(&tables::AGENTS) {
        if entry.is_written(AgentSpec::HOSTNAMES) {
            hostnames.insert(entry.name(), entry.get(AgentSpec::HOSTNAMES));
        }
    }
    let build_spec = &mut |entry: &Record, problems: &mut Problems| {
        let mut spec = AgentSpec::new(&entry.values, catalog);
        spec.hostname_in_group = hostname_in_group(entry, &hostnames);
        if !spec.resources.contains(&spec.dynamic_reservations) {
            let message = "Each of these must be in `resources` too, with the same role.";
            entry.error(AgentSpec::DYNAMIC_RESERVATIONS, message, problems);
        }
        spec
    };
    let mut agents = Roster::new(file, &tables::AGENTS, MAX_AGENTS, run, problems, build_spec);
    for event in file.entries(&tables::EVENTS) {
        if event.get(EventSettings::DO) == Some(EventKind::AddAgents) {
            add_agents(event, file, run, &mut agents, catalog, problems);
        }
    }
    agents
}

/// The agents that an event adds are further members of their group, which start when it occurs.
fn add_agents(
    event: &Record,
    file: &Record,
    run: &RunSettings,
    agents: &mut Roster<AgentSpec>,
    catalog: &mut Catalog,
    problems: &mut Problems,
) {
    let settings = EventSettings::read(&event.values);
    let Some(group) = target_entry(&settings, file) else {
        let message = "Name the group that the new agents are like: agents.NAME.";
        event.error(EventSettings::TARGET, message, problems);
        return;
    };

    let schedule = schedule(event.name(), &settings, run.seed);
    let per_occurrence = settings.count.unwrap_or(1);
    let mut count = 0;
    for _ in schedule.times_until(run.end()) {
        count += per_occurrence;
        if count > agents.room() {
            event.error(EventSettings::COUNT, &agents.limit_message(), problems);
            count = agents.room();
            break;
        }
    }

    let first_position = group.get(GroupSettings::COUNT).unwrap_or(1);
    let spec = AgentSpec::new(&group.values, catalog);
    let starts = Starts::ByEvent {
        schedule,
        per_occurrence,
    };
    agents.grow(group.name(), first_position, count, spec, starts);
}

/// The entry of `agents` that an event's target names.
fn target_entry<'a>(event: &EventSettings, file: &'a Record) -> Option<&'a Record> {
    let ActorPath::Agents(Some(name)) = ActorPath::parse(event.target.as_ref()?)? else {
        return None;
    };
    let mut entries = file.entries(&tables::AGENTS).iter();
    entries.find(|entry| entry.name() == name)
}

/// What the `hostnames` of its group call the member that this entry overrides.
fn hostname_in_group(entry: &Record, hostnames: &BTreeMap<&str, Vec<String>>) -> Option<String> {
    if !entry.is_written(GroupSettings::MEMBER_OF) || entry.is_written(AgentSpec::HOSTNAMES) {
        return None;
    }
    let member = MemberName::parse(entry.name())?;
    hostnames
        .get(member.group)?
        .get(member.number as usize - 1)
        .cloned()
}
