//! Divides the agents into the zones of the stage.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::model::{AgentSpec, Member};
use crate::scenario::Scenario;
use crate::units::text::{capitalised, matches_search, natural_order};
use crate::units::{AgentId, Order, distinct};

/// The value of [`ViewOptions::group_by`](crate::views::ViewOptions::group_by) that groups agents
/// by their entry in the file.
pub const BY_ENTRY: &str = "@entry";

/// Unless the user has chosen another, agents are grouped by the first of these that any has.
const PREFERRED_ATTRIBUTES: [&str; 2] = ["zone", "rack"];

/// More zones than this would each be too small to read, so they are drawn as one.
const MAX_ZONES: usize = 64;

/// The agents that have one value of an attribute.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ZoneId {
    pub attribute: String,
    pub value: String,
}

/// Which agents a zone of the stage holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ZoneKind {
    With(ZoneId),
    /// Those that lack this attribute.
    Without(String),
    /// The members of this entry.
    Entry(String),
    Everything,
}

impl ZoneKind {
    pub fn title(&self) -> String {
        match self {
            Self::With(zone) => format!("{} {}", capitalised(&zone.attribute), zone.value),
            Self::Without(attribute) => format!("In no {attribute}"),
            Self::Entry(name) => name.clone(),
            Self::Everything => "Agents".into(),
        }
    }

    fn of(agent: &Member<AgentSpec>, grouped_by: Option<&str>) -> Self {
        match grouped_by {
            None => Self::Everything,
            Some(BY_ENTRY) => Self::Entry(agent.group.to_string()),
            Some(attribute) => match agent.spec.attributes.get(attribute) {
                Some(value) => Self::With(ZoneId {
                    attribute: attribute.into(),
                    value: value.to_string(),
                }),
                None => Self::Without(attribute.into()),
            },
        }
    }
}

/// The agents that match a search, zone by zone.
pub(super) struct Grouping {
    pub attributes: Vec<String>,
    pub grouped_by: Option<String>,
    pub zones: Vec<(ZoneKind, Vec<AgentId>)>,
    pub matches_none: bool,
}

impl Grouping {
    pub fn new(scenario: &Scenario, chosen: Option<&str>, search: &str) -> Self {
        let specs = runs_by_spec(scenario).map(|run| &run[0].spec);
        let attributes = distinct(
            specs
                .flat_map(|spec| &spec.attributes.0)
                .map(|(name, _)| name.as_str()),
        );
        let matches_none = !scenario
            .agents
            .iter()
            .any(|agent| matches_search(&agent.name, search));
        let search = if matches_none { "" } else { search };

        // The user's choice comes first, if the scenario allows it.
        let mut candidates = Vec::new();
        candidates.extend(chosen.filter(|name| *name == BY_ENTRY));
        let named = chosen.into_iter().chain(PREFERRED_ATTRIBUTES);
        candidates.extend(named.filter(|name| attributes.contains(name)));
        candidates.extend(attributes.first());
        let divided = candidates
            .into_iter()
            .map(|name| (Some(name), divide(scenario, Some(name), search)));
        let mut readable = divided.filter(|(_, zones)| zones.len() <= MAX_ZONES);
        let (grouped_by, zones) = readable
            .next()
            .unwrap_or_else(|| (None, divide(scenario, None, search)));
        Self {
            grouped_by: grouped_by.map(String::from),
            attributes: attributes.into_iter().map(String::from).collect(),
            zones,
            matches_none,
        }
    }
}

/// Splits the agents into runs that share one spec, so that each spec is looked at only once.
fn runs_by_spec(scenario: &Scenario) -> impl Iterator<Item = &[Member<AgentSpec>]> {
    scenario
        .agents
        .chunk_by(|left, right| Rc::ptr_eq(&left.spec, &right.spec))
}

/// The zones come in the natural order of their titles, with any agents in no zone last.
fn divide(
    scenario: &Scenario,
    grouped_by: Option<&str>,
    search: &str,
) -> Vec<(ZoneKind, Vec<AgentId>)> {
    let mut by_zone: BTreeMap<ZoneKind, Vec<AgentId>> = BTreeMap::new();
    let mut ids = scenario.agent_ids();
    for run in runs_by_spec(scenario) {
        let members = by_zone
            .entry(ZoneKind::of(&run[0], grouped_by))
            .or_default();
        for (agent, id) in run.iter().zip(&mut ids) {
            if matches_search(&agent.name, search) {
                members.push(id);
            }
        }
    }
    let mut zones: Vec<_> = by_zone.into_iter().collect();
    zones.order_by(|(left, _), (right, _)| match (left, right) {
        (ZoneKind::Without(_), _) | (_, ZoneKind::Without(_)) => left.cmp(right),
        _ => natural_order(&left.title(), &right.title()),
    });
    zones
}
