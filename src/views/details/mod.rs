//! The inspector: what there is to know about the selected thing, at the playhead.

mod actors;
mod passing;

use super::Intervention;
use super::allocation::AllocationView;
use crate::analysis::Timeline;
use crate::analysis::diagnose::explain::Sentence;
use crate::analysis::wording::{framework_name, payload_name};
use crate::analysis::{Cursor, Executor};
use crate::protocol::{Actor, Envelope, Offer};
use crate::scenario::{Path, Scenario};
use crate::units::text::{grouped, join};
use crate::units::{ExecutorId, OfferId, Quantities, RoleId, Time};
use serde::{Deserialize, Serialize};

const MAX_ROWS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub title: String,
    pub subtitle: String,
    pub colour: Option<usize>,
    /// The entry in the file that describes it.
    pub entry: Option<Path>,
    /// A question, and its answer.
    pub why: Option<(String, Vec<Sentence>)>,
    pub allocation: Option<AllocationView>,
    pub sections: Vec<Section>,
    pub interventions: Vec<Intervention>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub heading: String,
    pub rows: Vec<Row>,
    pub rows_left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub label: String,
    pub value: String,
    /// What a click on the label selects.
    pub link: Option<Path>,
}

fn row(label: &str, value: impl ToString) -> Row {
    Row {
        label: label.into(),
        value: value.to_string(),
        link: None,
    }
}

fn linked(label: &str, value: impl ToString, link: Path) -> Row {
    Row {
        link: Some(link),
        ..row(label, value)
    }
}

struct Inspector<'a> {
    cursor: &'a Cursor,
    timeline: &'a Timeline,
    scenario: &'a Scenario,
    now: Time,
}

impl Details {
    pub fn of(path: &Path, cursor: &Cursor, timeline: &Timeline) -> Self {
        let inspector = Inspector {
            cursor,
            timeline,
            scenario: &cursor.ledger.scenario,
            now: cursor.moment.time,
        };
        let found = match (&path.keys()[..], &inspector.scenario.actors_at(path)[..]) {
            (_, [Actor::Master]) => Some(inspector.master()),
            (_, [Actor::Allocator]) => Some(inspector.allocator(None)),
            (["allocator", agent], _) => Some(
                inspector.allocator(
                    inspector
                        .scenario
                        .actors_at(&Path::new(&["agents", agent]))
                        .first()
                        .and_then(|actor| actor.agent()),
                ),
            ),
            (_, [Actor::Agent(agent)]) => Some(inspector.agent(*agent)),
            (_, [Actor::Scheduler(scheduler)]) => Some(inspector.framework(*scheduler)),
            (_, members @ [_, _, ..]) => Some(inspector.group(path, members)),
            (["roles", name], _) => inspector
                .scenario
                .catalog
                .find_role(name)
                .map(|role| inspector.role(role)),
            (["offers", number], _) => number
                .parse()
                .ok()
                .and_then(|number| inspector.offer(OfferId(number))),
            (["executors", ..], _) => inspector.executor_at(path),
            (["messages", number], _) => {
                let number = number.parse().ok();
                cursor
                    .simulation
                    .undelivered()
                    .find(|envelope| Some(envelope.number) == number)
                    .map(|envelope| inspector.message(envelope))
            }
            _ => None,
        };
        let why = match path.keys()[0] {
            "offers" => "This offer is not outstanding at this moment.",
            "executors" => "This executor is not alive at this moment.",
            "messages" => "This message is not on its way at this moment.",
            _ => "This is not in the scenario.",
        };
        let mut details = found.unwrap_or_else(|| Self::new(&join(&path.0, " "), why));
        details.interventions.splice(
            0..0,
            inspector
                .scenario
                .actors_at(path)
                .first()
                .into_iter()
                .flat_map(|actor| Intervention::on(*actor, path)),
        );
        details
    }

    fn new(title: &str, subtitle: &str) -> Self {
        Self {
            title: title.into(),
            subtitle: subtitle.into(),
            ..Self::default()
        }
    }

    fn with(mut self, heading: &str, rows: impl IntoIterator<Item = Row>) -> Self {
        let mut rows = rows.into_iter();
        let shown: Vec<_> = rows.by_ref().take(MAX_ROWS).collect();
        if !shown.is_empty() {
            self.sections.push(Section {
                heading: heading.into(),
                rows: shown,
                rows_left_out: rows.count(),
            });
        }
        self
    }
}

fn executor_path(id: ExecutorId) -> Path {
    Path::new(&[
        "executors",
        &id.framework.number.to_string(),
        &id.number.to_string(),
    ])
}

impl Inspector<'_> {
    fn words(&self, quantities: &Quantities) -> String {
        self.scenario.catalog.in_words(quantities)
    }

    fn actor_row(&self, actor: Actor, value: impl ToString) -> Row {
        linked(
            self.scenario.name_of(actor),
            value,
            self.scenario.path_of(actor),
        )
    }

    fn role_row(&self, role: RoleId, value: impl ToString) -> Row {
        let name = self.scenario.catalog.role_name(role);
        linked(&format!("Role {name}"), value, Path::new(&["roles", name]))
    }

    fn mailbox(&self, actor: Actor) -> impl Iterator<Item = Row> {
        let mailbox = self.cursor.simulation.mailbox(actor);
        let until = mailbox.free_at();
        let busy = (until > self.now && !mailbox.is_down).then(|| {
            row(
                if mailbox.is_paused(self.now) {
                    "Paused for"
                } else {
                    "Busy for"
                },
                if until == Time::NEVER {
                    "good".into()
                } else {
                    (until - self.now).in_words()
                },
            )
        });
        let depth = mailbox.waiting.front().map(|oldest| {
            row(
                "Waiting",
                format!(
                    "{}, up to {}",
                    grouped(mailbox.waiting.len()),
                    (self.now - oldest.arrives).in_words()
                ),
            )
        });
        let source = move |envelope: &Envelope| match envelope.sender {
            _ if envelope.is_scheduled => "its own timer".into(),
            sender if sender == actor => "its own next step".into(),
            sender => format!("from {}", self.scenario.name_of(sender)),
        };
        let waiting = mailbox
            .waiting
            .iter()
            .take(MAX_ROWS - 2)
            .map(move |envelope| Row {
                link: (!envelope.is_scheduled)
                    .then(|| Path::new(&["messages", &envelope.number.to_string()])),
                ..row(&payload_name(&envelope.payload), source(envelope))
            });
        busy.into_iter().chain(depth).chain(waiting)
    }

    fn offer_rows(&self, is_wanted: impl Fn(&Offer) -> bool) -> impl Iterator<Item = Row> {
        self.cursor
            .simulation
            .cluster()
            .master
            .offers()
            .values()
            .filter(move |offer| is_wanted(offer))
            .map(|offer| self.offer_row(offer))
    }

    fn offer_row(&self, offer: &Offer) -> Row {
        let label = format!(
            "{} to {}",
            self.scenario.agent(offer.agent).name,
            framework_name(offer.framework, self.scenario)
        );
        linked(
            &label,
            self.words(&offer.resources.quantities()),
            Path::new(&["offers", &offer.id.0.to_string()]),
        )
    }

    fn executor_rows(
        &self,
        is_wanted: impl Fn(ExecutorId, &Executor) -> bool,
    ) -> impl Iterator<Item = Row> {
        self.cursor
            .ledger
            .executors
            .iter()
            .filter(move |(id, executor)| is_wanted(**id, executor))
            .map(|(id, executor)| {
                let (framework, agent) = (
                    framework_name(id.framework, self.scenario),
                    &self.scenario.agent(executor.agent).name,
                );
                linked(
                    &format!("{framework} #{} on {agent}", id.number),
                    self.words(&executor.resources),
                    executor_path(*id),
                )
            })
    }

    fn filter_rows(&self, of: Actor) -> impl Iterator<Item = Row> {
        self.cursor
            .simulation
            .cluster()
            .allocator
            .core
            .filters(self.now)
            .filter_map(move |filter| {
                let (framework, agent) = (
                    Actor::Scheduler(filter.framework.scheduler),
                    Actor::Agent(filter.agent),
                );
                let other = [(framework, agent), (agent, framework)]
                    .into_iter()
                    .find(|(own, _)| *own == of)?
                    .1;
                let lasts = if filter.until == Time::NEVER {
                    "good".into()
                } else {
                    (filter.until - self.now).roughly()
                };
                Some(self.actor_row(
                    other,
                    format!("{}, for {lasts}", self.words(&filter.refused.quantities())),
                ))
            })
    }
}
