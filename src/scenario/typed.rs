//! A scenario once it is typed: the model that is simulated, and the questions asked of it.

use std::ops::Deref;
use std::rc::Rc;

use super::questions::{Expectation, Observed, StoryStep, Sweep};
use super::{Path, Problem};
use crate::model::{Member, SimConfig};
use crate::protocol::Actor;
use crate::units::{AgentId, SchedulerId, distinct};

/// One variant of a scenario file, with its what-if applied and every default filled in.
///
/// The simulator sees only [`Scenario::config`]. The rest is for people: the words, the story, and
/// what to check or sweep. Nearly every reader wants both, so a scenario dereferences to its config.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub config: Rc<SimConfig>,
    pub title: String,
    pub description: String,
    /// What the file calls the variant with no what-if.
    pub baseline: String,
    pub what_if: Option<String>,
    pub story: Vec<StoryStep>,
    pub expectations: Vec<Expectation>,
    pub sweeps: Vec<Sweep>,
    pub observed: Vec<Observed>,
    /// What is allowed in the file but may surprise its author.
    pub notes: Vec<Problem>,
}

impl Deref for Scenario {
    type Target = SimConfig;

    fn deref(&self) -> &SimConfig {
        &self.config
    }
}

impl Scenario {
    pub fn path_of(&self, actor: Actor) -> Path {
        let name = self.name_of(actor);
        match actor {
            Actor::Master | Actor::Allocator => Path::new(&[name]),
            Actor::Pinger | Actor::Script => Path::new(&["master"]),
            Actor::Agent(_) => Path::new(&["agents", name]),
            Actor::Scheduler(_) => Path::new(&["frameworks", name]),
        }
    }

    /// The actors that a path names: one member, a group, or a whole list.
    pub fn actors_at(&self, path: &Path) -> Vec<Actor> {
        fn matching<Spec>(members: &[Member<Spec>], name: &[&str]) -> impl Iterator<Item = usize> {
            let named = move |member: &Member<Spec>| {
                name.is_empty() || name == [&*member.name] || name == [&*member.group]
            };
            members
                .iter()
                .enumerate()
                .filter(move |(_, member)| named(member))
                .map(|(index, _)| index)
        }
        match &path.keys()[..] {
            ["master"] => vec![Actor::Master],
            ["allocator"] => vec![Actor::Allocator],
            ["agents", name @ ..] => matching(&self.agents, name)
                .map(|index| Actor::Agent(AgentId::at(index)))
                .collect(),
            ["frameworks", name @ ..] => matching(&self.frameworks, name)
                .map(|index| Actor::Scheduler(SchedulerId::at(index)))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The error for a path that names no actor.
    pub fn nobody_at(&self, path: &Path) -> String {
        let agents = self
            .agents
            .iter()
            .map(|agent| Path::new(&["agents", &agent.group]));
        let frameworks = self
            .frameworks
            .iter()
            .map(|framework| Path::new(&["frameworks", &framework.group]));
        let known = distinct(agents.chain(frameworks).map(|path| path.to_string()));
        let suggestion = crate::units::text::suggest(
            &path.to_string(),
            known.iter().map(String::as_str).chain(["master"]),
        );
        format!("`{path}` names nothing in this scenario.{suggestion}")
    }
}
