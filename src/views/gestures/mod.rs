//! What the user can do to the cluster on the stage, and the edit that each of these stands for.
//!
//! A [`Gesture`] says what is wanted in the stage's own terms, such as "one more zone". It is
//! turned into an [`Edit`] only when it is made, against the text as it is then. So two quick
//! clicks add two agents, however stale the picture that they were made on. Each gesture is one
//! edit, and so one undo step.
//!
//! | File | Its job |
//! |---|---|
//! | `agents` | Zones, and the agents in them |
//! | `work` | Services, jobs and teams |
//! | `menus` | What the stage offers for each thing on it |
//! | `new_cluster` | The scenario that "New cluster" starts from, and its templates |

mod agents;
mod menus;
mod new_cluster;
mod work;

pub use self::menus::{Command, QuickField, StageMenu, Subject};
pub use self::new_cluster::{NewCluster, TEMPLATES};
use super::frame::agents::ZoneId;
use crate::scenario::edit::Edit;
use crate::scenario::settings::tables;
use crate::scenario::{Node, Path};
use crate::units::split_pairs;
use crate::units::text::join;

/// A change to the cluster, as the stage offers it.
#[derive(Clone, Debug, PartialEq)]
pub enum Gesture {
    /// Adds a zone like the last. This is the attribute that the stage shows as zones, if any.
    AddZone(Option<String>),
    DuplicateZone(ZoneId),
    RemoveZone(ZoneId),
    /// Adds a group of agents of its own to a zone, or to none.
    AddAgents(Option<ZoneId>),
    /// Adds agents to the group with this name, or takes some away.
    ChangeCount(String, i64),
    /// Gives the group with this name the count that the user has typed.
    SetCount(String, String),
    /// Moves one member of a group.
    MoveAgent {
        agent: String,
        group: String,
        to: ZoneId,
    },
    /// Moves all of the group with this name.
    MoveGroup(String, ZoneId),
    AddService,
    /// Adds a framework with a recurring job, in this team if any.
    AddBatchJob(Option<String>),
    AddSpark(Option<String>),
    /// Adds a framework with a recurring job, and a script to schedule it.
    AddScript,
    AddTeam,
    /// Puts the framework with this name into a team, or into none.
    JoinTeam(String, Option<String>),
    /// Removes a team, and leaves its frameworks in none.
    RemoveTeam(String),
    /// Sets one item of a list such as `cpus:4;mem:8GB`. A blank value takes the item out.
    SetItem {
        list: Path,
        name: String,
        value: String,
    },
    /// Makes an edit that needs no working out.
    Edit(Edit),
}

impl Gesture {
    /// Works out the edit, for the scenario as the selected what-if has it.
    pub fn edit(&self, scenario: &Node, has_what_ifs: bool) -> Edit {
        let agents = agents::Agents::of(scenario);
        let work = work::Work::of(scenario);
        let edits = match self {
            Self::Edit(edit) => return edit.clone(),
            Self::AddZone(attribute) => agents.add_zone(attribute.as_deref()),
            Self::DuplicateZone(zone) => agents.duplicate_zone(zone),
            Self::RemoveZone(zone) => agents.remove_zone(zone),
            Self::AddAgents(zone) => vec![agents.add_group(zone.as_ref())],
            Self::ChangeCount(group, change) => vec![agents.change_count(group, *change)],
            Self::SetCount(group, count) => vec![agents::set_count(group, count)],
            Self::MoveAgent { agent, group, to } => {
                // An event may name an agent, and a what-if may have counts of its own.
                let keeps_name =
                    has_what_ifs || !scenario.entries_at(tables::EVENTS.name).is_empty();
                agents.move_agent(agent, group, to, keeps_name)
            }
            Self::MoveGroup(group, to) => vec![agents.move_group(group, to)],
            Self::AddService => vec![work.add_service()],
            Self::AddBatchJob(team) => vec![work.add_batch_job(team.as_deref())],
            Self::AddSpark(team) => vec![work.add_spark(team.as_deref())],
            Self::AddScript => vec![work.add_script()],
            Self::AddTeam => vec![work::add_team(scenario)],
            Self::JoinTeam(framework, team) => work.join_team(framework, team.as_deref()),
            Self::RemoveTeam(team) => work.remove_team(team),
            Self::SetItem { list, name, value } => {
                vec![set(list, with_item(&text_at(scenario, list), name, value))]
            }
        };
        Edit::Batch(edits)
    }
}

fn set(path: &Path, text: impl ToString) -> Edit {
    Edit::Set {
        path: path.clone(),
        text: text.to_string(),
    }
}

fn add(list: &Path, stem: &str, entry: &Node) -> Edit {
    Edit::Add {
        list: list.clone(),
        stem: stem.into(),
        template: entry.to_toml().to_string(),
    }
}

/// The value at `path` as a form would show it, which is blank if there is none.
fn text_at(scenario: &Node, path: &Path) -> String {
    scenario
        .find(&path.0)
        .map(Node::to_field_text)
        .unwrap_or_default()
}

/// The value of one item of a list such as `cpus:4;mem:8GB`.
fn item_of<'a>(list: &'a str, name: &str) -> Option<&'a str> {
    let item = split_pairs(list).find(|item| item.name.trim() == name)?;
    Some(item.value?.trim())
}

/// The list with one item changed, added at its end, or taken out if `value` is blank.
fn with_item(list: &str, name: &str, value: &str) -> String {
    let mut items: Vec<String> = split_pairs(list).map(|item| item.text.into()).collect();
    let position = split_pairs(list).position(|item| item.name.trim() == name);
    let position = position.unwrap_or_else(|| {
        items.push(String::new());
        items.len() - 1
    });
    items[position] = format!("{name}:{}", value.trim());
    if value.trim().is_empty() {
        items.remove(position);
    }
    join(items, ";")
}
