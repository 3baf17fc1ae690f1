//! A scenario once it is typed: the model that is simulated, and the questions asked of it.

use std::ops::Deref;
use std::rc::Rc;

use super::questions::{Expectation, Observed, StoryStep, Sweep};
use super::review::Question;
use super::settings::tables;
use super::{Path, Problem};
use crate::model::{EventKind, FrameworkSpec, Member, Schedule, SimConfig, Workload};
use crate::protocol::Actor;
use crate::units::text::suggest;
use crate::units::{AgentId, SchedulerId, Time, WorkloadId, WorkloadIndex, distinct};

/// One variant of a scenario file, with its what-if applied and every default filled in.
///
/// The simulator sees only [`Scenario::config`]. The rest is for people: the words, the story, and
/// what to check or sweep. Nearly every reader wants both, so a scenario dereferences to its
/// config.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub config: Rc<SimConfig>,
    pub title: String,
    pub description: String,
    /// What the file calls the variant with no what-if.
    pub baseline: String,
    /// The name of the what-if that is applied.
    pub what_if: Option<String>,
    pub story: Vec<StoryStep>,
    pub expectations: Vec<Expectation>,
    pub sweeps: Vec<Sweep>,
    pub questions: Vec<Question>,
    pub observed: Vec<Observed>,
    /// What is allowed in the file but may surprise its author.
    pub notes: Vec<Problem>,
}

/// What can be said of a variant without making its agents and frameworks one by one.
///
/// The fields are those of [`Scenario`].
#[derive(Clone, Debug)]
pub struct ScenarioOutline {
    pub title: String,
    pub description: String,
    pub baseline: String,
    pub end: Time,
    pub story: Vec<StoryStep>,
    pub expectations: Vec<Expectation>,
    pub sweeps: Vec<Sweep>,
    pub questions: Vec<Question>,
    pub events: Vec<EventOutline>,
}

/// A scripted event, without its targets.
#[derive(Clone, Debug)]
pub struct EventOutline {
    pub name: String,
    pub kind: EventKind,
    pub schedule: Schedule,
}

impl Deref for Scenario {
    type Target = SimConfig;

    fn deref(&self) -> &SimConfig {
        &self.config
    }
}

impl Scenario {
    /// The path that names an actor. The pinger and the script have none, and go by the master's.
    pub fn path_of(&self, actor: Actor) -> Path {
        let name = self.name_of(actor);
        match actor {
            Actor::Master | Actor::Allocator => Path::new(&[name]),
            Actor::Pinger | Actor::Script => Path::new(&[self.name_of(Actor::Master)]),
            Actor::Agent(_) => Path::new(&[tables::AGENTS.name, name]),
            Actor::Scheduler(_) => Path::new(&[tables::FRAMEWORKS.name, name]),
        }
    }

    /// The path that names a workload, such as `frameworks.marathon.apps.web`.
    pub fn path_of_workload(&self, id: WorkloadId) -> Path {
        workload_path(&self.framework(id.scheduler).name, self.workload(id))
    }

    /// The entry of the file that describes a workload. A group's members share it.
    pub fn entry_of_workload(&self, id: WorkloadId) -> Path {
        workload_path(&self.framework(id.scheduler).group, self.workload(id))
    }

    /// The workloads that a path names, in order. A path through a group names one in each member.
    pub fn workloads_at(&self, path: &Path) -> Vec<WorkloadId> {
        let Some(named) = WorkloadPath::parse(path) else {
            return Vec::new();
        };
        let mut workloads = Vec::new();
        for position in positions_named(&self.frameworks, Some(named.framework)) {
            if let Some(index) = named.find_in(&self.frameworks[position].spec) {
                let scheduler = SchedulerId::at(position);
                workloads.push(WorkloadId { scheduler, index });
            }
        }
        workloads
    }

    /// See [`workload_title`].
    pub fn title_of_workload(&self, id: WorkloadId) -> String {
        workload_title(self.workload(id).name(), &self.framework(id.scheduler).name)
    }

    /// The actors that a path names, sorted: one member, a group, or a whole list.
    pub fn actors_at(&self, path: &Path) -> Vec<Actor> {
        actors_at(&self.config, path)
    }

    /// The message for a path that names no actor and no workload.
    pub fn unknown_actor_message(&self, path: &Path) -> String {
        if WorkloadPath::parse(path).is_some() {
            let paths = self.workload_ids().map(|id| self.path_of_workload(id));
            return unknown_workload_message(path, paths);
        }
        let agents = self.agents.iter().map(|agent| &*agent.group);
        let frameworks = self.frameworks.iter().map(|framework| &*framework.group);
        unknown_path_message(path, agents.collect(), frameworks.collect())
    }
}

/// What a path says of the actors that it names, whether or not the scenario has any such.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ActorPath<'a> {
    Master,
    Allocator,
    /// The member or the group with this name, or with `None`, every agent.
    Agents(Option<&'a str>),
    /// The member or the group with this name, or with `None`, every framework.
    Frameworks(Option<&'a str>),
}

impl<'a> ActorPath<'a> {
    pub fn parse(path: &'a Path) -> Option<Self> {
        match path.keys()[..] {
            ["master"] => Some(Self::Master),
            ["allocator"] => Some(Self::Allocator),
            ["agents"] => Some(Self::Agents(None)),
            ["agents", name] => Some(Self::Agents(Some(name))),
            ["frameworks"] => Some(Self::Frameworks(None)),
            ["frameworks", name] => Some(Self::Frameworks(Some(name))),
            _ => None,
        }
    }
}

/// A path to an app or to an entry of `work`, whether or not the scenario has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorkloadPath<'a> {
    /// The name of a member or of a group.
    pub framework: &'a str,
    pub is_service: bool,
    pub name: &'a str,
}

impl<'a> WorkloadPath<'a> {
    pub fn parse(path: &'a Path) -> Option<Self> {
        let (framework, is_service, name) = match path.keys()[..] {
            ["frameworks", framework, "apps", name] => (framework, true, name),
            ["frameworks", framework, "work", name] => (framework, false, name),
            _ => return None,
        };
        Some(Self {
            framework,
            is_service,
            name,
        })
    }

    pub fn to_path(self) -> Path {
        let list = if self.is_service {
            tables::APPS.name
        } else {
            tables::CUSTOM_WORK.name
        };
        Path::new(&[tables::FRAMEWORKS.name, self.framework, list, self.name])
    }

    pub(super) fn find_in(self, framework: &FrameworkSpec) -> Option<WorkloadIndex> {
        let index = framework.find_workload(self.name)?;
        if framework.workload(index).is_service() == self.is_service {
            Some(index)
        } else {
            None
        }
    }
}

/// The path of a workload of the framework with this name.
pub(super) fn workload_path(framework: &str, workload: Workload) -> Path {
    let named = WorkloadPath {
        framework,
        is_service: workload.is_service(),
        name: workload.name(),
    };
    named.to_path()
}

/// A workload's name, with its framework's unless they are the same: `web in marathon`.
pub fn workload_title(name: &str, framework: &str) -> String {
    if name == framework {
        name.into()
    } else {
        format!("{name} in {framework}")
    }
}

/// Says that a path names no workload, and suggests one of the `known` paths.
pub(super) fn unknown_workload_message(path: &Path, known: impl Iterator<Item = Path>) -> String {
    let known: Vec<String> = known.map(|path| path.to_string()).collect();
    let suggestion = suggest(&path.to_string(), known.iter().map(String::as_str));
    format!("`{path}` names no service or job in this scenario.{suggestion}")
}

/// See [`Scenario::actors_at`].
pub(super) fn actors_at(config: &SimConfig, path: &Path) -> Vec<Actor> {
    match ActorPath::parse(path) {
        Some(ActorPath::Master) => vec![Actor::Master],
        Some(ActorPath::Allocator) => vec![Actor::Allocator],
        Some(ActorPath::Agents(name)) => {
            let agents = positions_named(&config.agents, name).map(AgentId::at);
            agents.map(Actor::Agent).collect()
        }
        Some(ActorPath::Frameworks(name)) => {
            let schedulers = positions_named(&config.frameworks, name).map(SchedulerId::at);
            schedulers.map(Actor::Scheduler).collect()
        }
        None => Vec::new(),
    }
}

/// The positions of the members that have this name or are in this group, or of all of them.
fn positions_named<Spec>(
    members: &[Member<Spec>],
    name: Option<&str>,
) -> impl Iterator<Item = usize> {
    (0..members.len()).filter(move |&position| {
        let member = &members[position];
        name.is_none_or(|name| member.name == name || *member.group == *name)
    })
}

/// Says that a path names no actor, and suggests one of the groups, whose names may be repeated.
pub(super) fn unknown_path_message(
    path: &Path,
    agent_groups: Vec<&str>,
    framework_groups: Vec<&str>,
) -> String {
    let mut known = Vec::new();
    for group in distinct(agent_groups) {
        known.push(Path::new(&[tables::AGENTS.name, group]).to_string());
    }
    for group in distinct(framework_groups) {
        known.push(Path::new(&[tables::FRAMEWORKS.name, group]).to_string());
    }
    // Of two candidates that are equally near, the first is suggested.
    let known = distinct(known);
    let candidates = known.iter().map(String::as_str).chain(["master"]);
    let suggestion = suggest(&path.to_string(), candidates);
    format!("`{path}` names nothing in this scenario.{suggestion}")
}
