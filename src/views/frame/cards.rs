//! The messages that are on the stage, as labelled cards.

use serde::{Deserialize, Serialize};

use super::agents::telling_name;
use crate::analysis::Cursor;
use crate::analysis::plots::{framework_colour, workload_colour};
use crate::analysis::timeline::traffic::{Burst, Contents, Heading, Leg, Topic};
use crate::analysis::wording::filter_words;
use crate::engine::Moment;
use crate::protocol::Actor;
use crate::scenario::Scenario;
use crate::units::text::{counted, grouped};
use crate::units::{Duration, WorkloadId};
use crate::views::selection::Selection;

/// More cards than this at once cannot be read.
const MAX_CARDS: usize = 4;

/// One message on the stage, or several like ones that were sent together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MessageCard {
    /// What it is, in a word that stays the same, such as `offer`.
    pub topic: String,
    /// This is the same for cards that carry the same thing the same way, and for no others.
    pub route: String,
    /// Such as `OFFER of node-1`.
    pub title: String,
    /// Such as `5 CPUs, 13 GB`.
    pub detail: String,
    /// The index in the palette of the framework or the workload that it concerns.
    pub colour: Option<usize>,
    pub far_end: FarEnd,
    pub is_to_master: bool,
    pub is_lost: bool,
    /// When it was sent. This tells it from an earlier card that reads the same.
    pub sent: Moment,
    /// The message itself while it is on its way, and otherwise who sent or received it.
    pub selects: Selection,
}

/// Who is at the other end from the master.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FarEnd {
    Framework(String),
    Agent(String),
    SeveralAgents,
}

/// The burst that the cursor stands at the end of, if any.
pub(super) fn current_burst(cursor: &Cursor) -> Option<&Burst> {
    let mut bursts = cursor.traffic.newest_first();
    let newest = bursts.clone().next()?;
    let exact = bursts.find(|burst| burst.end == cursor.moment);
    let is_same_instant = cursor.moment == Moment::after(newest.end.time);
    exact.or(is_same_instant.then_some(newest))
}

/// The latest burst of which some message is still on its way.
pub(super) fn burst_in_flight(cursor: &Cursor) -> Option<&Burst> {
    let in_flight = messages_in_flight(cursor);
    let mut bursts = cursor.traffic.newest_first();
    bursts.find(|burst| {
        in_flight
            .iter()
            .any(|(heading, _)| *heading == burst.heading)
    })
}

/// The messages that matter and that are crossing the network, each with its envelope's number.
fn messages_in_flight(cursor: &Cursor) -> Vec<(Heading, u64)> {
    let mut in_flight = Vec::new();
    for envelope in cursor.simulation.in_flight() {
        let is_on_a_wire = envelope.sender.process() != envelope.receiver.process();
        if is_on_a_wire
            && let Some(heading) = envelope.payload.as_message().and_then(Heading::of_message)
        {
            in_flight.push((heading, envelope.number));
        }
    }
    in_flight
}

/// The cards for the current burst and for those still on their way, or else for a `trail`.
pub(super) fn message_cards(cursor: &Cursor, trail: Option<Duration>) -> Vec<MessageCard> {
    let now = cursor.moment.time;
    let in_flight = messages_in_flight(cursor);
    let latest_in_flight = |burst: &Burst| {
        let alike = in_flight
            .iter()
            .filter(|(heading, _)| *heading == burst.heading);
        alike.map(|(_, number)| *number).max()
    };
    let is_on_stage = |burst: &&Burst| match trail {
        Some(trail) => now - burst.end.time <= trail,
        None => latest_in_flight(burst).is_some(),
    };

    let mut headings = Vec::new();
    let mut cards = Vec::new();
    let others = cursor.traffic.newest_first().filter(is_on_stage);
    for burst in current_burst(cursor).into_iter().chain(others) {
        if cards.len() < MAX_CARDS && !headings.contains(&burst.heading) {
            headings.push(burst.heading);
            cards.extend(MessageCard::new(
                burst,
                latest_in_flight(burst),
                &cursor.ledger.scenario,
            ));
        }
    }
    cards
}

impl MessageCard {
    /// A scenario's event has no card. `envelope` is the number of a message still on its way.
    fn new(burst: &Burst, envelope: Option<u64>, scenario: &Scenario) -> Option<Self> {
        let Heading {
            topic,
            leg,
            framework,
            loss,
        } = burst.heading;
        let leg = leg?;
        let actor = match leg {
            Leg::ToFramework | Leg::FromFramework => Actor::Scheduler(framework?),
            Leg::ToAgent | Leg::FromAgent => Actor::Agent(burst.agent?),
        };
        let name = scenario.name_of(actor).to_owned();
        let far_end = match actor {
            Actor::Scheduler(_) => FarEnd::Framework(name),
            _ if burst.spans_agents => FarEnd::SeveralAgents,
            _ => FarEnd::Agent(name),
        };
        let colour = match workload_of(burst) {
            Some(workload) => Some(workload_colour(workload, scenario)),
            None => framework.map(|id| framework_colour(id, scenario)),
        };
        Some(Self {
            topic: topic_word(topic).into(),
            route: format!("{:?}", burst.heading),
            title: title(burst, scenario),
            detail: if loss.is_some() {
                "lost".into()
            } else {
                detail(burst, scenario)
            },
            colour,
            far_end,
            is_to_master: matches!(leg, Leg::FromFramework | Leg::FromAgent),
            is_lost: loss.is_some(),
            sent: burst.end,
            selects: envelope.map_or_else(
                || Selection::from_actor(actor, scenario),
                Selection::Message,
            ),
        })
    }
}

fn workload_of(burst: &Burst) -> Option<WorkloadId> {
    Some(WorkloadId {
        scheduler: burst.heading.framework?,
        index: burst.workload?,
    })
}

/// The name of the workload that a burst's tasks are for, if it says more than their framework's.
pub(super) fn workload_name<'a>(burst: &Burst, scenario: &'a Scenario) -> Option<&'a str> {
    telling_name(workload_of(burst)?, scenario)
}

fn topic_word(topic: Topic) -> &'static str {
    match topic {
        Topic::Offer => "offer",
        Topic::Rescind => "rescind",
        Topic::Accept => "accept",
        Topic::Decline => "decline",
        Topic::Launch => "launch",
        Topic::Kill => "kill",
        Topic::Update(_) => "update",
        Topic::Subscribe => "subscribe",
        Topic::Revive => "revive",
        Topic::Suppress => "suppress",
        Topic::Teardown => "teardown",
        Topic::Reconcile => "reconcile",
        Topic::AgentLost => "agent lost",
        Topic::RegisterAgent => "register",
        Topic::Other | Topic::Event(_) => "message",
    }
}

/// The name of a burst's messages, as Mesos spells it.
pub(super) fn message_name(burst: &Burst) -> String {
    match (burst.heading.topic, &burst.first) {
        (Topic::Update(state), _) => state.name().into(),
        (Topic::Other, Contents::Name(name)) => name.to_uppercase(),
        (topic, _) => topic_word(topic).to_uppercase(),
    }
}

fn title(burst: &Burst, scenario: &Scenario) -> String {
    let name = message_name(burst);
    match (burst.count, burst.heading.topic, burst.agent) {
        (1, Topic::Offer, Some(agent)) => format!("{name} of {}", scenario.agent(agent).name),
        (1, ..) => name,
        (count, ..) => format!("{name} × {}", grouped(count)),
    }
}

fn detail(burst: &Burst, scenario: &Scenario) -> String {
    let framework = burst
        .heading
        .framework
        .map_or("", |id| &scenario.framework(id).name);
    let purpose = workload_name(burst, scenario);
    match (burst.heading.topic, &burst.first) {
        (Topic::Offer, Contents::Resources(resources)) if burst.count == 1 => {
            scenario.catalog.in_words(resources)
        }
        (Topic::Offer | Topic::Rescind | Topic::AgentLost, _) => format!("for {framework}"),
        (Topic::Accept, _) if burst.tasks == 0 => "no task".into(),
        (Topic::Accept, _) => match purpose {
            Some(name) => format!("{} of {name}", counted(burst.tasks, "task")),
            None => counted(burst.tasks, "task"),
        },
        (Topic::Decline, Contents::Filter(length)) => filter_words(*length),
        (Topic::Launch, _) => format!("for {}", purpose.unwrap_or(framework)),
        (Topic::Update(_) | Topic::Kill, _) => format!("for {framework}"),
        (Topic::RegisterAgent, _) => match burst.agent.filter(|_| !burst.spans_agents) {
            Some(agent) => scenario.agent(agent).name.clone(),
            None => "agents".into(),
        },
        _ => format!("from {framework}"),
    }
}
