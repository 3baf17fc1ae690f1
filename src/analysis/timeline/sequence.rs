//! The messages just before and just after the playhead.

use crate::units::Order;
use serde::{Deserialize, Serialize};

use crate::analysis::wording::message_name;
use crate::analysis::{Cursor, Timeline};
use crate::engine::Moment;
use crate::protocol::{Actor, Envelope, Fact, Message, Observer, ToMaster};
use crate::scenario::Scenario;
use crate::units::{Duration, Time};

const ROWS_EACH_WAY: usize = 12;
const FIRST_REACH: u64 = 200;
const LONGEST_REACH: u64 = 15_000;
/// With more agents or frameworks than this in view, they share one lane.
const MAX_LANES_OF_A_KIND: usize = 3;
const REPEATS_LOOK_BACK: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sequence {
    pub lanes: Vec<String>,
    pub arrows: Vec<Arrow>,
    /// How many of the arrows are at or before the playhead.
    pub past: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrow {
    /// When the first of them was handled, or lost.
    pub moment: Moment,
    pub from: usize,
    pub to: usize,
    pub name: String,
    pub repeats: u64,
    /// The longest that one of them waited in a mailbox. Unset if they were lost.
    pub waited: Option<Duration>,
}

struct Passage {
    ends: [Actor; 2],
    /// Whether it gathers the messages of several agents.
    is_mixed: bool,
    arrow: Arrow,
}

struct Collector {
    /// Only messages to or from it are kept.
    focus: Option<Actor>,
    position: Moment,
    passages: Vec<Passage>,
}

impl Collector {
    fn note(&mut self, sender: Actor, message: &Message, waited: Option<Duration>) {
        let ends = [sender, message.receiver()].map(|actor| {
            if actor == Actor::Pinger {
                Actor::Master
            } else {
                actor
            }
        });
        let is_request = matches!(message, Message::Master(ToMaster::Operate(_)));
        if ends[0] == ends[1]
            || (sender == Actor::Script && !is_request)
            || self.focus.is_some_and(|focus| !ends.contains(&focus))
        {
            return;
        }
        let (name, group) = (message_name(message), |actor: Actor| {
            actor.agent().map_or(Some(actor), |_| None)
        });
        let is_repeat = |earlier: &&mut Passage| {
            (
                earlier.ends.map(group),
                &earlier.arrow.name,
                earlier.arrow.waited.is_some(),
            ) == (ends.map(group), &name, waited.is_some())
                && self.position.time - earlier.arrow.moment.time < Duration::from_millis(250)
        };
        match self
            .passages
            .iter_mut()
            .rev()
            .take(REPEATS_LOOK_BACK)
            .find(is_repeat)
        {
            Some(Passage {
                arrow,
                ends: earlier,
                is_mixed,
            }) => {
                (arrow.repeats, arrow.waited) = (arrow.repeats + 1, arrow.waited.max(waited));
                *is_mixed |= *earlier != ends;
            }
            None => self.passages.push(Passage {
                ends,
                is_mixed: false,
                arrow: Arrow {
                    moment: self.position,
                    from: 0,
                    to: 0,
                    name,
                    repeats: 1,
                    waited,
                },
            }),
        }
    }
}

impl Observer for Collector {
    fn handling(&mut self, now: Time, envelope: &Envelope) {
        self.position = Moment {
            time: now,
            events: if now == self.position.time {
                self.position.events + 1
            } else {
                1
            },
        };
        if let Some(message) = envelope.payload.as_message() {
            self.note(envelope.sender, message, Some(now - envelope.arrives));
        }
    }

    fn fact(&mut self, _: Time, fact: &Fact<'_>) {
        if let Fact::MessageLost {
            sender, message, ..
        } = *fact
        {
            self.note(sender, message, None);
        }
    }
}

impl Sequence {
    pub fn around(timeline: &Timeline, cursor: &Cursor, focus: Option<Actor>) -> Self {
        let collector = || Collector {
            focus,
            position: Moment::default(),
            passages: Vec::new(),
        };
        let (mut before, mut reach) = (collector(), FIRST_REACH);
        while before.passages.len() <= ROWS_EACH_WAY && reach <= LONGEST_REACH {
            before = collector();
            timeline.replay_last(cursor, reach, &mut before);
            reach *= 4;
        }
        let (mut after, mut ahead) = (
            Collector {
                position: cursor.simulation.position(),
                ..collector()
            },
            cursor.simulation.clone(),
        );
        for _ in 0..LONGEST_REACH {
            if after.passages.len() > ROWS_EACH_WAY || !ahead.step(Moment::END, &mut after) {
                break;
            }
        }
        let mut passages = before
            .passages
            .split_off(before.passages.len().saturating_sub(ROWS_EACH_WAY));
        let past = passages.len();
        passages.extend(after.passages.into_iter().take(ROWS_EACH_WAY));
        Self::in_lanes(passages, past, &cursor.ledger.scenario)
    }

    fn in_lanes(passages: Vec<Passage>, past: usize, scenario: &Scenario) -> Self {
        let order = |actor: &Actor| {
            (
                actor.scheduler().is_none(),
                actor.agent().is_some(),
                *actor != Actor::Allocator,
                *actor,
            )
        };
        let mut actors: Vec<Actor> = passages.iter().flat_map(|passage| passage.ends).collect();
        actors.order_by_key(order);
        actors.dedup();
        let are_many = |of_kind: fn(&&Actor) -> bool| {
            actors.iter().filter(of_kind).count() > MAX_LANES_OF_A_KIND
        };
        let agents_share = are_many(|actor| actor.agent().is_some())
            || passages.iter().any(|passage| passage.is_mixed);
        let frameworks_share = are_many(|actor| actor.scheduler().is_some());
        let lane = |actor: Actor| match actor {
            Actor::Agent(_) if agents_share => "agents",
            Actor::Scheduler(_) if frameworks_share => "frameworks",
            Actor::Script => "operator",
            _ => scenario.name_of(actor),
        };
        let mut lanes: Vec<String> = actors.iter().map(|actor| lane(*actor).into()).collect();
        lanes.dedup();
        let arrow = |Passage { ends, arrow, .. }: Passage| {
            let [from, to] = ends.map(|actor| {
                lanes
                    .iter()
                    .position(|name| name == lane(actor))
                    .unwrap_or(0)
            });
            let name = match ends
                .iter()
                .find(|actor| actor.scheduler().is_some() && frameworks_share)
            {
                Some(framework) => format!("{}: {}", scenario.name_of(*framework), arrow.name),
                None => arrow.name,
            };
            Arrow {
                from,
                to,
                name,
                ..arrow
            }
        };
        Self {
            arrows: passages.into_iter().map(arrow).collect(),
            lanes,
            past,
        }
    }
}
