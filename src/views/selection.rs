//! What is selected on the page, and how links and stories spell it.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::protocol::Actor;
use crate::scenario::{Path, Scenario, WorkloadPath};
use crate::units::{ExecutorId, OfferId, WorkloadId};

/// The thing that the inspector describes and that the cluster view and the plots highlight.
///
/// A selection outlives the run in which it was made: it stays in place across edits, what-ifs
/// and seeks, and travels in a link as `select=`. So it holds names and not positions in a
/// scenario, and it may name something that does not exist at the playhead, or at all.
/// [`Selection::actors`] resolves it against one scenario.
///
/// Links, stories and the sentences of `analysis` hold a selection as a [`Path`]. Each variant
/// gives its spelling. Every path converts to a selection, because a path that is not understood
/// is kept as [`Selection::Unknown`]. The spellings are part of the link format, and so are frozen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Path", into = "Path")]
pub enum Selection {
    /// `master`.
    Master,
    /// `allocator`.
    Allocator,
    /// `allocator.NAME`: the allocator, with its last decisions about the named agent unfolded.
    AllocatorOnAgent(String),
    /// `agents`: every agent, as one group.
    AllAgents,
    /// `agents.NAME`: one agent, or a group of them. Only the scenario can say which.
    Agent(String),
    /// `frameworks`: every framework, as one group.
    AllFrameworks,
    /// `frameworks.NAME`: one framework, or a group of them. Only the scenario can say which.
    Framework(String),
    /// `frameworks.NAME.apps.NAME` or `frameworks.NAME.work.NAME`: a service, or an entry's jobs.
    Workload(Path),
    /// `roles.NAME`.
    Role(String),
    /// `offers.NUMBER`.
    Offer(OfferId),
    /// `executors.REGISTRATION.NUMBER`.
    Executor(ExecutorKey),
    /// `messages.NUMBER`: a message on its way or in a mailbox, by the number of its envelope.
    Message(u64),
    /// Any other path. It selects nothing, and is written back to a link as it came.
    Unknown(Path),
}

/// The part of an [`ExecutorId`] that a link holds, which is enough to find it within a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExecutorKey {
    /// The number that the master gave the executor's framework when it registered.
    pub registration: u32,
    /// The executor's number within that framework.
    pub number: u64,
}

impl From<ExecutorId> for ExecutorKey {
    fn from(id: ExecutorId) -> Self {
        Self {
            registration: id.framework.number,
            number: id.number,
        }
    }
}

impl Selection {
    /// Selects an actor. The pinger and the scenario's script have no place of their own on the
    /// page, so the master stands for them.
    pub fn from_actor(actor: Actor, scenario: &Scenario) -> Self {
        scenario.path_of(actor).into()
    }

    /// The actors that are selected: one, the members of a group, or none.
    pub fn actors(&self, scenario: &Scenario) -> Vec<Actor> {
        scenario.actors_at(&self.to_path())
    }

    /// The selected actor, if there is exactly one.
    pub fn single_actor(&self, scenario: &Scenario) -> Option<Actor> {
        match self.actors(scenario)[..] {
            [actor] => Some(actor),
            _ => None,
        }
    }

    /// The selected service or entry of `work`, if there is exactly one.
    pub fn single_workload(&self, scenario: &Scenario) -> Option<WorkloadId> {
        match scenario.workloads_at(&self.to_path())[..] {
            [workload] => Some(workload),
            _ => None,
        }
    }

    /// The name of the selected framework or group, or of the one that has the selected workload.
    pub fn framework_name(&self) -> Option<&str> {
        match self {
            Self::Framework(name) => Some(name),
            Self::Workload(path) => Some(WorkloadPath::parse(path)?.framework),
            _ => None,
        }
    }

    /// The path that a link or a story holds for this selection.
    pub fn to_path(&self) -> Path {
        match self {
            Self::Master => Path::new(&["master"]),
            Self::Allocator => Path::new(&["allocator"]),
            Self::AllocatorOnAgent(agent) => Path::new(&["allocator", agent]),
            Self::AllAgents => Path::new(&["agents"]),
            Self::Agent(name) => Path::new(&["agents", name]),
            Self::AllFrameworks => Path::new(&["frameworks"]),
            Self::Framework(name) => Path::new(&["frameworks", name]),
            Self::Role(name) => Path::new(&["roles", name]),
            Self::Offer(id) => Path::new(&["offers", &id.0.to_string()]),
            Self::Executor(key) => Path::new(&[
                "executors",
                &key.registration.to_string(),
                &key.number.to_string(),
            ]),
            Self::Message(number) => Path::new(&["messages", &number.to_string()]),
            Self::Workload(path) | Self::Unknown(path) => path.clone(),
        }
    }

    /// The inspector's title when the selected thing cannot be found.
    pub fn title_when_absent(&self) -> String {
        match self {
            Self::Offer(id) => format!("Offer {}", id.0),
            Self::Executor(key) => format!("Executor #{}", key.number),
            Self::Message(_) => "Message".into(),
            _ => self.to_path().last().into(),
        }
    }

    /// What the inspector says when the selected thing cannot be found.
    pub fn why_absent(&self) -> &'static str {
        // This goes by the path so that a mistyped `offers.x` is still answered as an offer.
        match self.to_path().keys()[..] {
            ["offers", ..] => "This offer is not outstanding at this moment.",
            ["executors", ..] => "This executor is not alive at this moment.",
            ["messages", ..] => "This message is not on its way at this moment.",
            _ => "This is not in the scenario.",
        }
    }

    /// The inverse of [`Selection::to_path`], for every variant but [`Selection::Unknown`].
    fn recognise(path: &Path) -> Option<Self> {
        let selection = match path.keys()[..] {
            ["master"] => Self::Master,
            ["allocator"] => Self::Allocator,
            ["allocator", agent] => Self::AllocatorOnAgent(agent.into()),
            ["agents"] => Self::AllAgents,
            ["agents", name] => Self::Agent(name.into()),
            ["frameworks"] => Self::AllFrameworks,
            ["frameworks", name] => Self::Framework(name.into()),
            _ if WorkloadPath::parse(path).is_some() => Self::Workload(path.clone()),
            ["roles", name] => Self::Role(name.into()),
            ["offers", number] => Self::Offer(OfferId(number.parse().ok()?)),
            ["executors", registration, number] => {
                let executor = Self::Executor(ExecutorKey {
                    registration: registration.parse().ok()?,
                    number: number.parse().ok()?,
                });
                // An executor has one spelling only: `executors.00.1` names nothing.
                if executor.to_path() != *path {
                    return None;
                }
                executor
            }
            ["messages", number] => Self::Message(number.parse().ok()?),
            _ => return None,
        };
        Some(selection)
    }
}

impl From<Path> for Selection {
    fn from(path: Path) -> Self {
        Self::recognise(&path).unwrap_or(Self::Unknown(path))
    }
}

impl From<Selection> for Path {
    fn from(selection: Selection) -> Self {
        selection.to_path()
    }
}

impl FromStr for Selection {
    type Err = <Path as FromStr>::Err;

    /// Fails only if the text is not a path at all.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<Path>().map(Self::from)
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_path().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Document;
    use crate::units::AgentId;

    fn parse(text: &str) -> Selection {
        text.parse().unwrap()
    }

    #[test]
    fn each_kind_is_read_and_written_in_the_spelling_of_links() {
        let executor = ExecutorKey {
            registration: 2,
            number: 15,
        };
        let spellings = [
            ("master", Selection::Master),
            ("allocator", Selection::Allocator),
            ("allocator.a-1", Selection::AllocatorOnAgent("a-1".into())),
            ("agents", Selection::AllAgents),
            ("agents.node-2", Selection::Agent("node-2".into())),
            ("frameworks", Selection::AllFrameworks),
            ("frameworks.etl", Selection::Framework("etl".into())),
            ("frameworks.\"a.b\"", Selection::Framework("a.b".into())),
            ("roles.\"eng/web\"", Selection::Role("eng/web".into())),
            (
                "frameworks.m.apps.web",
                Selection::Workload(Path::new(&["frameworks", "m", "apps", "web"])),
            ),
            ("offers.7", Selection::Offer(OfferId(7))),
            ("executors.2.15", Selection::Executor(executor)),
            ("messages.40", Selection::Message(40)),
        ];
        for (text, selection) in spellings {
            assert_eq!(parse(text), selection);
            assert_eq!(selection.to_string(), text);
        }
    }

    #[test]
    fn a_path_that_is_not_understood_is_kept_as_it_came() {
        let texts = [
            "costs",
            "roles",
            "master.version",
            "frameworks.marathon.apps",
            "offers.x",
            "executors.1",
            "executors.00.1",
        ];
        for text in texts {
            assert_eq!(parse(text), Selection::Unknown(text.parse().unwrap()));
            assert_eq!(parse(text).to_string(), text);
        }
        assert!("agents..a".parse::<Selection>().is_err());
    }

    #[test]
    fn a_name_selects_one_member_or_its_whole_group() {
        let text = "agents.node = { count = 3, resources = 'cpus:1;mem:128' }";
        let scenario = Document::parse(text).unwrap().scenario(None, &[]).unwrap();
        let second = Actor::Agent(AgentId(1));

        assert_eq!(parse("agents.node-2").single_actor(&scenario), Some(second));
        assert_eq!(
            Selection::from_actor(second, &scenario),
            parse("agents.node-2")
        );
        assert_eq!(parse("agents.node").actors(&scenario).len(), 3);
        assert_eq!(parse("agents.node").single_actor(&scenario), None);
        assert_eq!(parse("agents").actors(&scenario).len(), 3);
        assert_eq!(parse("agents.other").actors(&scenario), []);
    }
}
