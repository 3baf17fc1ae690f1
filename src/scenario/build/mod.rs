//! Turns checked records into a typed scenario, and makes the checks that span several settings.
//!
//! It works in two steps, because a file is checked far more often than it is run:
//!
//! 1. [`Blueprint::new`] reads the records and reports every problem. It keeps each group whole, in
//!    a [`Roster`], and refers to members by name.
//! 2. [`Blueprint::into_scenario`] makes each member, and turns names into ids. It cannot fail.
//!
//! Read [`Blueprint`] first, then [`roster`]. The other files each build one part of the file.
//!
//! What always holds:
//!
//! - The work of step 1 does not grow with a group's `count`. It refuses whatever would
//!   multiply out to too much in step 2: see [`totals`] and [`running`].
//! - Step 1 carries on after an error, with whatever it could read, so that all errors are found at
//!   once. Only a blueprint with no error goes on to step 2.
//! - Roles and kinds of resource get their ids in the order in which step 1 first meets them, and a
//!   run can depend on the order of ids. So the order of its calls must stay as it is.
//! - An ordinary setting is not mentioned here. Its struct in [`crate::model`] reads it.

mod agents;
mod apps;
mod deciders;
mod events;
mod frameworks;
mod hosts;
mod master;
mod questions;
mod roles;
mod roster;
mod running;
#[cfg(test)]
mod tests;
mod totals;

use std::rc::Rc;

use self::events::PlannedEvent;
use self::hosts::HostedFrameworks;
use self::roster::Roster;
use self::running::RunningTasks;
use super::check::Record;
use super::questions::{Expectation, Observed, StoryStep, Sweep};
use super::review::Question;
use super::settings::{FileSettings, RunSettings, tables};
use super::typed::{
    ActorPath, WorkloadPath, unknown_path_message, unknown_workload_message, workload_path,
};
use super::{Path, Problem, Problems, Scenario, ScenarioOutline};
use crate::model::{AgentSpec, Costs, FrameworkSpec, SimConfig};
use crate::units::{Catalog, Order, SchedulerId, Time, WorkloadIndex};

pub use frameworks::spark_from_conf;

/// One variant of a scenario, fully checked, but with its groups not yet expanded into members.
pub struct Blueprint {
    about: FileSettings,
    what_if: Option<String>,
    /// Complete but for its agents, frameworks, events and running tasks, which need members' ids.
    config: SimConfig,
    actors: Actors,
    hosted: Vec<HostedFrameworks>,
    events: Vec<PlannedEvent>,
    running: Vec<RunningTasks>,
    story: Vec<StoryStep>,
    expectations: Vec<Expectation>,
    sweeps: Vec<Sweep>,
    questions: Vec<Question>,
    observed: Vec<Observed>,
}

/// What a [`Blueprint`] is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only its problems or its outline will be read.
    Checking,
    Running,
}

impl Blueprint {
    /// Builds from the record of the whole file, to which `what_if` has been applied already.
    pub fn new(
        file: &Record,
        what_if: Option<&str>,
        purpose: Purpose,
        problems: &mut Problems,
    ) -> Self {
        let run = RunSettings::read(&file.values);
        let master_table = file.table(&tables::MASTER);

        let mut catalog = Catalog::default();
        let actors = Actors {
            agents: agents::roster(file, &run, &mut catalog, problems),
            frameworks: frameworks::roster(file, &run, &mut catalog, problems),
        };
        let hosted = hosts::hosted_frameworks(file, &actors.frameworks, problems);
        let roles = roles::roles(file, &mut catalog, problems);
        let allocator = master::allocator_config(master_table, &mut catalog, problems);
        let master = master::master_config(master_table);
        let events = events::plan(file, &run, &master, &actors, &mut catalog, problems);
        master::note_flat_roles(master_table, &allocator, &catalog, problems);

        let config = SimConfig {
            end: run.end(),
            seed: run.seed,
            max_events: run.max_events,
            max_script_operations: run.max_script_operations,
            catalog: Rc::new(catalog),
            master,
            allocator,
            costs: Costs::read(&file.table(&tables::COSTS).values),
            roles,
            agents: Vec::new(),
            frameworks: Vec::new(),
            hosted: Vec::new(),
            events: Vec::new(),
            running: Vec::new(),
            running_by_id: Vec::new(),
        };
        totals::check_frameworks(file, &actors, problems);
        totals::check_events(file, &events, &actors, problems);
        questions::note_dangling_paths(file, what_if, &actors, problems);
        Self {
            about: FileSettings::read(&file.values),
            what_if: what_if.map(Into::into),
            running: running::place(file, &config, &actors, &hosted, purpose, problems),
            story: questions::story(file, problems),
            expectations: questions::expectations(file, problems),
            sweeps: questions::sweeps(file, problems),
            questions: questions::review(file, problems),
            observed: questions::observed(file, problems),
            config,
            actors,
            hosted,
            events,
        }
    }

    /// Makes every member. [`Blueprint::new`] must have reported no error.
    pub fn into_scenario(self, notes: Vec<Problem>) -> Scenario {
        let mut config = self.config;
        config.agents = self.actors.agents.members();
        config.frameworks = self.actors.frameworks.members();
        hosts::link(&self.hosted, &mut config.frameworks);
        let is_hosted = |&id: &SchedulerId| config.framework(id).spec.launched_by.is_some();
        config.hosted = config.scheduler_ids().filter(is_hosted).collect();
        let mut lists = events::ActorLists::default();
        for planned in self.events {
            let event = planned.resolve(&config, &mut lists);
            config.events.push(event);
        }
        config.running_by_id = running::resolve(self.running, &config);
        config.running = config.running_by_id.clone();
        config.running.order_by_key(|task| task.agent);
        Scenario {
            config: Rc::new(config),
            title: self.about.title,
            description: self.about.description,
            baseline: self.about.baseline,
            what_if: self.what_if,
            story: self.story,
            expectations: self.expectations,
            sweeps: self.sweeps,
            questions: self.questions,
            observed: self.observed,
            notes,
        }
    }

    pub fn into_outline(self) -> ScenarioOutline {
        ScenarioOutline {
            title: self.about.title,
            description: self.about.description,
            baseline: self.about.baseline,
            end: self.config.end,
            story: self.story,
            expectations: self.expectations,
            sweeps: self.sweeps,
            questions: self.questions,
            events: self.events.into_iter().map(PlannedEvent::outline).collect(),
        }
    }
}

/// The agents and the frameworks, by group.
struct Actors {
    agents: Roster<AgentSpec>,
    frameworks: Roster<FrameworkSpec>,
}

impl Actors {
    /// How many actors a path names at most.
    fn count_at(&self, path: &Path) -> u64 {
        match ActorPath::parse(path) {
            Some(ActorPath::Agents(name)) => self.agents.count_named(name),
            Some(ActorPath::Frameworks(name)) => self.frameworks.count_named(name),
            Some(ActorPath::Master | ActorPath::Allocator) | None => 1,
        }
    }

    /// Checks that [`Scenario::actors_at`] will find someone at the path. The error is the message
    /// for the user.
    fn check_path(&self, path: &Path) -> Result<(), String> {
        if let Some(named) = WorkloadPath::parse(path) {
            return self.check_workload_path(path, named);
        }
        let is_known = match ActorPath::parse(path) {
            Some(ActorPath::Master | ActorPath::Allocator) => true,
            Some(ActorPath::Agents(None)) => !self.agents.is_empty(),
            Some(ActorPath::Agents(Some(name))) => self.agents.has_member_or_group(name),
            Some(ActorPath::Frameworks(None)) => !self.frameworks.is_empty(),
            Some(ActorPath::Frameworks(Some(name))) => self.frameworks.has_member_or_group(name),
            None => false,
        };
        if is_known {
            return Ok(());
        }
        let agents = self.agents.group_names();
        let frameworks = self.frameworks.group_names();
        Err(unknown_path_message(path, agents, frameworks))
    }

    fn check_workload_path(&self, path: &Path, named: WorkloadPath) -> Result<(), String> {
        let member = self.frameworks.member(named.framework);
        let ranges = self.frameworks.ranges().iter();
        let of_group = ranges.filter(|range| *range.group == *named.framework);
        let mut specs = of_group.map(|range| &range.spec);
        let is_known = specs.any(|spec| named.find_in(spec).is_some())
            || member.is_some_and(|member| named.find_in(&member.spec).is_some());
        if is_known {
            return Ok(());
        }
        let mut known = Vec::new();
        for range in self.frameworks.ranges() {
            for index in (0..range.spec.workload_count()).map(WorkloadIndex::at) {
                known.push(workload_path(&range.entry, range.spec.workload(index)));
            }
        }
        Err(unknown_workload_message(path, known.into_iter()))
    }
}

impl RunSettings {
    fn end(&self) -> Time {
        Time::ZERO + self.duration
    }
}
