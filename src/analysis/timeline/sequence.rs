//! The messages just before and just after the playhead, for a sequence diagram.

use serde::{Deserialize, Serialize};

use crate::analysis::wording::message_name;
use crate::analysis::{Cursor, Timeline};
use crate::engine::{Moment, Step};
use crate::protocol::{Actor, Envelope, Fact, Message, Observer, ToMaster};
use crate::scenario::Scenario;
use crate::units::{Duration, Order, Time};

/// There are at most this many arrows on each side of the playhead.
const ARROWS_EACH_WAY: usize = 12;
/// The first look back replays this many events.
const FIRST_REACH: u64 = 200;
/// Each further look back goes this many times as far as the one before.
const REACH_GROWTH: u64 = 4;
/// No look goes further than this many events, either way.
const MAX_REACH: u64 = 15_000;
/// With more agents, or more frameworks, than this in view, they share one lane.
const MAX_LANES_OF_A_KIND: usize = 3;
/// A message may count as a repeat of any of this many arrows before it.
const REPEAT_LOOK_BACK: usize = 6;
/// A repeat comes less than this long after the first message of its arrow.
const REPEAT_WINDOW: Duration = Duration::from_millis(250);

/// The contents of a sequence diagram.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sequence {
    /// The names of the lanes, from left to right.
    pub lanes: Vec<String>,
    /// The arrows, in order of time.
    pub arrows: Vec<Arrow>,
    /// How many of the arrows are at or before the playhead.
    pub past: usize,
}

/// One message, or a burst of like messages, from one lane to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrow {
    /// When the first of the messages was handled, or lost.
    pub moment: Moment,
    /// The index of the sender's lane.
    pub from: usize,
    /// The index of the receiver's lane.
    pub to: usize,
    pub name: String,
    /// How many messages it stands for.
    pub repeats: u64,
    /// The longest that one of them waited in a mailbox, or `None` if they were lost.
    pub waited: Option<Duration>,
}

impl Sequence {
    /// Finds the messages around the cursor. With a `focus`, only those to or from it are kept.
    pub fn around(timeline: &Timeline, cursor: &Cursor, focus: Option<Actor>) -> Self {
        let mut bursts = bursts_before(timeline, cursor, focus);
        let past = bursts.len();
        bursts.extend(bursts_after(cursor, focus));

        let lanes = Lanes::new(&bursts, &cursor.ledger.scenario);
        let arrows = bursts.into_iter().map(|burst| lanes.arrow(burst)).collect();
        Self {
            lanes: lanes.names,
            arrows,
            past,
        }
    }
}

/// Replays further and further back, until there are enough bursts or it has gone too far.
fn bursts_before(timeline: &Timeline, cursor: &Cursor, focus: Option<Actor>) -> Vec<Burst> {
    let mut bursts = Vec::new();
    let mut reach = FIRST_REACH;
    while bursts.len() <= ARROWS_EACH_WAY && reach <= MAX_REACH {
        let mut collector = Collector::new(focus, Moment::default());
        timeline.replay_last(cursor, reach, &mut collector);
        bursts = collector.bursts;
        reach *= REACH_GROWTH;
    }
    let surplus = bursts.len().saturating_sub(ARROWS_EACH_WAY);
    bursts.split_off(surplus)
}

fn bursts_after(cursor: &Cursor, focus: Option<Actor>) -> Vec<Burst> {
    let mut simulation = cursor.simulation.clone();
    let mut collector = Collector::new(focus, simulation.position());
    for _ in 0..MAX_REACH {
        let step = simulation.step_towards(Moment::END, &mut collector);
        if step == Step::Finished || collector.bursts.len() > ARROWS_EACH_WAY {
            break;
        }
    }
    collector.bursts.truncate(ARROWS_EACH_WAY);
    collector.bursts
}

/// What becomes an [`Arrow`] once the lanes are known. Its actors are those of its first message.
struct Burst {
    sender: Actor,
    receiver: Actor,
    /// Whether it gathers the messages of several agents.
    spans_agents: bool,
    moment: Moment,
    name: String,
    count: u64,
    waited: Option<Duration>,
}

impl Burst {
    fn is_repeated_by(&self, later: &Self) -> bool {
        is_alike(self.sender, later.sender)
            && is_alike(self.receiver, later.receiver)
            && self.name == later.name
            && self.waited.is_some() == later.waited.is_some()
            && later.moment.time - self.moment.time < REPEAT_WINDOW
    }

    fn absorb(&mut self, later: &Self) {
        self.count += later.count;
        self.waited = self.waited.max(later.waited);
        self.spans_agents |= self.sender != later.sender || self.receiver != later.receiver;
    }
}

/// Any two agents are alike. Every other actor is like only itself.
fn is_alike(left: Actor, right: Actor) -> bool {
    left == right || (left.agent().is_some() && right.agent().is_some())
}

/// The pinger is a part of the master, and has no lane of its own.
fn shown_as(actor: Actor) -> Actor {
    if actor == Actor::Pinger {
        Actor::Master
    } else {
        actor
    }
}

/// Gathers the messages of a replay into bursts.
struct Collector {
    /// If this is set, only messages to or from it are kept.
    focus: Option<Actor>,
    /// The moment just after the event that is being handled.
    position: Moment,
    bursts: Vec<Burst>,
}

impl Collector {
    fn new(focus: Option<Actor>, position: Moment) -> Self {
        Self {
            focus,
            position,
            bursts: Vec::new(),
        }
    }

    /// `waited` is `None` for a message that was lost.
    fn add(&mut self, sender: Actor, message: &Message, waited: Option<Duration>) {
        let sender = shown_as(sender);
        let receiver = shown_as(message.receiver());
        if !self.is_shown(sender, receiver, message) {
            return;
        }
        let burst = Burst {
            sender,
            receiver,
            spans_agents: false,
            moment: self.position,
            name: message_name(message),
            count: 1,
            waited,
        };
        let mut latest = self.bursts.iter_mut().rev().take(REPEAT_LOOK_BACK);
        match latest.find(|earlier| earlier.is_repeated_by(&burst)) {
            Some(earlier) => earlier.absorb(&burst),
            None => self.bursts.push(burst),
        }
    }

    fn is_shown(&self, sender: Actor, receiver: Actor, message: &Message) -> bool {
        if sender == receiver {
            return false;
        }
        // Of what the scenario's script sends, only an operator's requests are shown.
        if sender == Actor::Script && !matches!(message, Message::Master(ToMaster::Operator(_))) {
            return false;
        }
        self.focus
            .is_none_or(|focus| focus == sender || focus == receiver)
    }
}

impl Observer for Collector {
    fn handling(&mut self, now: Time, envelope: &Envelope) {
        self.position = self.position.after_next_event(now);
        if let Some(message) = envelope.payload.as_message() {
            self.add(envelope.sender, message, Some(now - envelope.arrives));
        }
    }

    fn fact(&mut self, _: Time, fact: &Fact<'_>) {
        if let Fact::MessageLost {
            sender, message, ..
        } = *fact
        {
            self.add(sender, message, None);
        }
    }
}

/// The lanes that some bursts need, and which actors share one.
struct Lanes<'a> {
    scenario: &'a Scenario,
    names: Vec<String>,
    agents_share: bool,
    frameworks_share: bool,
}

impl<'a> Lanes<'a> {
    fn new(bursts: &[Burst], scenario: &'a Scenario) -> Self {
        let mut actors = Vec::new();
        for burst in bursts {
            actors.extend([burst.sender, burst.receiver]);
        }
        actors.order_by_key(|&actor| (lane_rank(actor), actor));
        actors.dedup();

        let agents = actors.iter().filter_map(|actor| actor.agent());
        let frameworks = actors.iter().filter_map(|actor| actor.scheduler());
        let spans_agents = bursts.iter().any(|burst| burst.spans_agents);
        let mut lanes = Self {
            scenario,
            names: Vec::new(),
            agents_share: spans_agents || agents.count() > MAX_LANES_OF_A_KIND,
            frameworks_share: frameworks.count() > MAX_LANES_OF_A_KIND,
        };
        for actor in actors {
            lanes.names.push(lanes.name_for(actor).into());
        }
        lanes.names.dedup();
        lanes
    }

    fn name_for(&self, actor: Actor) -> &'a str {
        match actor {
            Actor::Agent(_) if self.agents_share => "agents",
            Actor::Scheduler(_) if self.frameworks_share => "frameworks",
            Actor::Script => "operator",
            _ => self.scenario.name_of(actor),
        }
    }

    fn index_for(&self, actor: Actor) -> usize {
        let name = self.name_for(actor);
        self.names.iter().position(|lane| lane == name).unwrap_or(0)
    }

    /// Where the frameworks share a lane, the arrow's name says which of them it concerns.
    fn arrow(&self, burst: Burst) -> Arrow {
        let mut name = burst.name;
        let framework = burst.sender.scheduler().or(burst.receiver.scheduler());
        if self.frameworks_share
            && let Some(id) = framework
        {
            name = format!("{}: {name}", self.scenario.framework(id).name);
        }
        Arrow {
            moment: burst.moment,
            from: self.index_for(burst.sender),
            to: self.index_for(burst.receiver),
            name,
            repeats: burst.count,
            waited: burst.waited,
        }
    }
}

/// Returns where an actor's lane stands, counting from the left.
fn lane_rank(actor: Actor) -> u8 {
    match actor {
        Actor::Scheduler(_) => 0,
        Actor::Allocator => 1,
        Actor::Master | Actor::Pinger | Actor::Script => 2,
        Actor::Agent(_) => 3,
    }
}
