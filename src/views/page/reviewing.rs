//! The answers to the scenario's questions, and the questions that the Review menu can add.

use toml_edit::InlineTable;

use crate::analysis::experiment::review::Opening;
use crate::model::{AgentSpec, GroupSettings, RoleSettings};
use crate::scenario::review::{Ask, Question};
use crate::scenario::settings::{EventSettings, tables};
use crate::scenario::{Node, Path};
use crate::units::split_pairs;
use crate::units::text::parse_number;

/// A search for the fewest agents goes up to twice the largest group, or else to this many.
const MIN_AGENTS_SEARCHED: u64 = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum ReviewAction {
    /// Adds a question to the scenario unless it is there already, and shows the answers.
    Ask(Topic),
    Show,
    SetRunning(bool),
    /// Shows the run behind a cell of an answer.
    Open(Box<Opening>),
    Close,
}

/// One of the questions in the Review menu.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
    Failure,
    Agents,
    Quota,
    Deploy,
    Patching,
    Starvation,
}

#[derive(Default)]
pub struct Reviewing {
    pub is_shown: bool,
    /// Whether the missing runs are wanted, as opposed to cancelled.
    pub is_running: bool,
    /// The name of the question that was last asked, which is scrolled into view.
    pub latest: Option<String>,
}

impl Topic {
    pub const ALL: [Self; 6] = [
        Self::Failure,
        Self::Agents,
        Self::Quota,
        Self::Deploy,
        Self::Patching,
        Self::Starvation,
    ];

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Failure => "Can we lose a zone, rack or host?",
            Self::Agents => "How few agents will do?",
            Self::Quota => "How large a quota can a team have?",
            Self::Deploy => "Will a deploy fit?",
            Self::Patching => "Can we patch every agent?",
            Self::Starvation => "Does anyone starve?",
        }
    }

    /// The name that its entry gets.
    pub(super) fn stem(self) -> &'static str {
        match self {
            Self::Failure => "failure",
            Self::Agents => "agents",
            Self::Quota => "quota",
            Self::Deploy => "deploy",
            Self::Patching => "patching",
            Self::Starvation => "starvation",
        }
    }

    /// The entry that asks it of `scenario`, which has `what_if` applied. The error says what the
    /// scenario lacks.
    pub(super) fn entry(
        self,
        scenario: &Node,
        what_if: Option<&str>,
    ) -> Result<InlineTable, &'static str> {
        let mut entry = InlineTable::new();
        let mut set = |key: &str, value: toml_edit::Value| {
            entry.insert(key, value);
        };
        match self {
            Self::Failure => {
                set(Question::ASK.name(), Ask::Survive.name().into());
                set(Question::BY.name(), widest_domain(scenario).into());
            }
            Self::Agents => {
                let largest = agent_groups(scenario)
                    .map(|(count, _)| count)
                    .max()
                    .ok_or("The scenario has no agents.")?;
                set(Question::ASK.name(), Ask::Size.name().into());
                set(Question::VARY.name(), "agents.*.count".into());
                set(Question::FROM.name(), 1.into());
                set(
                    Question::TO.name(),
                    ((2 * largest).max(MIN_AGENTS_SEARCHED) as i64).into(),
                );
            }
            Self::Quota => {
                let quota = first_quota(scenario)
                    .ok_or("No framework belongs to a team. Give one a role first.")?;
                set(Question::ASK.name(), Ask::Size.name().into());
                set(
                    Question::VARY.name(),
                    quota.child("cpus").to_string().into(),
                );
                set(Question::FROM.name(), 1.into());
                set(
                    Question::TO.name(),
                    (total_cpus(scenario).max(1.0) as i64).into(),
                );
                set(Question::LARGEST.name(), true.into());
            }
            Self::Deploy => {
                set(Question::ASK.name(), Ask::Deploy.name().into());
                let mut events = scenario.entries_at(tables::EVENTS.name).iter();
                if !events
                    .any(|(_, event)| event.scalar_at(EventSettings::DO.name()) == Some("deploy"))
                {
                    let app =
                        first_app(scenario).ok_or("The scenario has no service to deploy.")?;
                    set(Question::TARGET.name(), app.to_string().into());
                }
            }
            Self::Patching => set(Question::ASK.name(), Ask::Patch.name().into()),
            Self::Starvation => set(Question::ASK.name(), Ask::Starve.name().into()),
        }
        entry.extend(what_if.map(|name| (Question::WHAT_IF.name(), name)));
        Ok(entry)
    }
}

/// Each entry of agents with its number of members. The override of a member adds none.
fn agent_groups(scenario: &Node) -> impl Iterator<Item = (u64, &Node)> {
    let entries = scenario.entries_at(tables::AGENTS.name).iter();
    entries.map(|(_, entry)| {
        let count = entry
            .scalar_at(GroupSettings::COUNT.name())
            .and_then(parse_number);
        let is_override = entry.get(GroupSettings::MEMBER_OF.name()).is_some();
        (
            count.map_or(u64::from(!is_override), |count| count as u64),
            entry,
        )
    })
}

fn pairs_of(entry: &Node, key: &str) -> String {
    entry.get(key).map(Node::to_field_text).unwrap_or_default()
}

fn widest_domain(scenario: &Node) -> &'static str {
    let is_used = |attribute: &&str| {
        agent_groups(scenario).any(|(_, entry)| {
            split_pairs(&pairs_of(entry, AgentSpec::ATTRIBUTES.name()))
                .any(|pair| pair.name.trim() == *attribute)
        })
    };
    ["zone", "rack"].into_iter().find(is_used).unwrap_or("host")
}

fn total_cpus(scenario: &Node) -> f64 {
    let mut total = 0.0;
    for (count, entry) in agent_groups(scenario) {
        let resources = pairs_of(entry, AgentSpec::RESOURCES.name());
        let cpus = split_pairs(&resources).filter(|pair| pair.name.trim().starts_with("cpus"));
        total += count as f64
            * cpus
                .filter_map(|pair| parse_number(pair.value?))
                .sum::<f64>();
    }
    total
}

/// The quota that a team has, or else the guarantee of a team that runs jobs, or else of any team.
fn first_quota(scenario: &Node) -> Option<Path> {
    let quota_of = |team: &str, key: &str| Path::new(&[tables::ROLES.name, team, key]);
    for (team, entry) in scenario.entries_at(tables::ROLES.name) {
        let keys = [RoleSettings::LIMIT.name(), RoleSettings::GUARANTEE.name()];
        if let Some(key) = keys.into_iter().find(|key| entry.get(key).is_some()) {
            return Some(quota_of(team, key));
        }
    }
    let frameworks = scenario.entries_at(tables::FRAMEWORKS.name).iter();
    let teams = frameworks.filter_map(|(_, entry)| {
        Some((
            entry.get(tables::APPS.name).is_some(),
            entry.scalar_at("role")?,
        ))
    });
    let (_, team) = teams
        .filter(|(_, team)| *team != "*")
        .min_by_key(|(has_apps, _)| *has_apps)?;
    Some(quota_of(team, RoleSettings::GUARANTEE.name()))
}

fn first_app(scenario: &Node) -> Option<Path> {
    scenario
        .entries_at(tables::FRAMEWORKS.name)
        .iter()
        .find_map(|(framework, entry)| {
            let (app, _) = entry.entries_at(tables::APPS.name).first()?;
            Some(Path::new(&[
                tables::FRAMEWORKS.name,
                framework,
                tables::APPS.name,
                app,
            ]))
        })
}
