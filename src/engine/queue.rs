//! The event queue: what is due when.

use std::collections::{BinaryHeap, VecDeque};

use super::heap::{EnvelopeHeap, Key, Keyed, first_key};
use crate::protocol::{Actor, Envelope, Incarnation, Payload, Timer};
use crate::units::{Duration, Time};

/// How many different waits can have a [`Lane`] at once.
const LANES: usize = 6;

/// Only a multiple of this may claim a lane. Waits that come from settings usually are one, and
/// waits that are drawn at random, which would never be used again, seldom are.
const ROUND_WAIT: Duration = Duration::from_millis(100);

/// What is first in the queue, and so which method takes it out.
#[derive(Clone, Copy, PartialEq)]
pub enum Due {
    /// A message reaches its receiver: [`Queue::pop_message`].
    Message,
    /// A timer, a signal or an event of the scenario falls due: [`Queue::pop_timer`].
    Timer,
    /// An actor may be free to take from its mailbox: [`Queue::pop_alarm`].
    Alarm,
}

/// A priority queue of envelopes and alarms: earliest first, and among equals the first pushed.
///
/// It behaves exactly as one binary heap would, and the tests hold it to that. It is split only for
/// speed:
///
/// - Messages and alarms are due within moments, so their heaps stay small. They are kept apart
///   from timers, which are many and due much later. Here a *timer* is any envelope that is
///   [scheduled](Envelope::is_scheduled).
/// - Actors' timers with one fixed wait, such as the offer timeout, fall due in the order in which
///   they are set. [`push_timer`](Self::push_timer) puts them in a [`Lane`], which needs no heap.
///
/// To take out the earliest entry, ask [`due_by`](Self::due_by) what it is, and then call the
/// method that its [`Due`] names.
#[derive(Clone, Debug, Default)]
pub struct Queue {
    messages: EnvelopeHeap,
    alarms: BinaryHeap<Keyed<Actor>>,
    /// The timers that are not in a lane.
    timers: EnvelopeHeap,
    lanes: [Lane; LANES],
    /// The earliest of `timers` and the fronts of `lanes`, which saves a search at every pop.
    next_timer: NextTimer,
    /// How many entries have ever been pushed, which is the number of the next.
    pushed: u64,
    /// How many of those have been taken out or dropped.
    removed: u64,
}

/// Where the earliest timer is.
#[derive(Clone, Copy, Debug)]
struct NextTimer {
    /// It is [`Key::NEVER`] if there is no timer.
    key: Key,
    /// Its lane, or `None` if it is in the heap.
    lane: Option<usize>,
}

impl Default for NextTimer {
    fn default() -> Self {
        Self {
            key: Key::NEVER,
            lane: None,
        }
    }
}

/// Timers that share one wait, in the order in which they are due. An empty lane can be claimed for
/// another wait.
#[derive(Clone, Debug, Default)]
struct Lane {
    wait: Duration,
    timers: VecDeque<LaneTimer>,
}

/// A timer in a lane. There is one for each running task, so it leaves out all that the rest of its
/// envelope can be worked out from.
#[derive(Clone, Debug)]
struct LaneTimer {
    due: Time,
    number: u64,
    incarnation: Incarnation,
    timer: Timer,
}

impl LaneTimer {
    fn key(&self) -> Key {
        Key::new(self.due, self.number)
    }

    fn into_envelope(self, wait: Duration) -> Envelope {
        let owner = self.timer.owner();
        Envelope {
            number: self.number,
            sender: owner,
            receiver: owner,
            payload: Payload::Timer(self.timer),
            sent: self.due - wait,
            arrives: self.due,
            is_scheduled: true,
            incarnation: self.incarnation,
        }
    }
}

impl Queue {
    /// The [number](Envelope::number) that the next envelope to be pushed must have.
    pub fn next_number(&self) -> u64 {
        self.pushed
    }

    /// How many envelopes and alarms it holds.
    pub fn len(&self) -> usize {
        (self.pushed - self.removed) as usize
    }

    /// Adds an envelope to one of the heaps. It never goes in a lane.
    #[inline]
    pub fn push(&mut self, envelope: Envelope) {
        debug_assert_eq!(envelope.number, self.pushed);
        self.pushed += 1;
        let key = Key::new(envelope.arrives, envelope.number);
        if envelope.is_scheduled {
            self.note_timer(key, None);
            self.timers.push(key, envelope);
        } else {
            self.messages.push(key, envelope);
        }
    }

    /// Adds a timer that its owner sets at `now`, in a lane if there is one for its wait.
    #[inline]
    pub fn push_timer(&mut self, timer: Timer, incarnation: Incarnation, now: Time, due: Time) {
        let wait = due - now;
        let timer = LaneTimer {
            due,
            number: self.pushed,
            incarnation,
            timer,
        };
        let Some(index) = self.lane_for(wait, due) else {
            self.push(timer.into_envelope(wait));
            return;
        };
        self.pushed += 1;
        self.note_timer(timer.key(), Some(index));
        self.lanes[index].wait = wait;
        self.lanes[index].timers.push_back(timer);
    }

    pub fn push_alarm(&mut self, due: Time, actor: Actor) {
        self.alarms.push(Keyed {
            key: Key::new(due, self.pushed),
            item: actor,
        });
        self.pushed += 1;
    }

    /// What is due first, and when, unless that is later than `latest`.
    #[inline]
    pub fn due_by(&self, latest: Time) -> Option<(Time, Due)> {
        let message = self.messages.first_key();
        let alarm = first_key(&self.alarms);
        let first = message.min(alarm).min(self.next_timer.key);
        if first >= Key::after(latest) {
            return None;
        }
        let due = if first == alarm {
            Due::Alarm
        } else if first == message {
            Due::Message
        } else {
            Due::Timer
        };
        Some((first.time, due))
    }

    #[inline]
    pub fn pop_message(&mut self) -> Envelope {
        self.removed += 1;
        self.messages.pop()
    }

    pub fn pop_timer(&mut self) -> Envelope {
        self.removed += 1;
        let timer = match self.next_timer.lane {
            Some(index) => {
                let lane = &mut self.lanes[index];
                let timer = lane.timers.pop_front().expect("a timer is due");
                timer.into_envelope(lane.wait)
            }
            None => self.timers.pop(),
        };
        self.find_next_timer();
        timer
    }

    pub fn pop_alarm(&mut self) -> Actor {
        self.removed += 1;
        self.alarms.pop().expect("an alarm is due").item
    }

    /// Drops the spent timers at the front of each lane, and the room that the heaps no longer
    /// need. Other spent timers stay until they are due.
    ///
    /// Most timers are called off within moments of being set. If they are dropped then, they are
    /// checked while their owner is still in the processor's cache, and no snapshot copies them.
    pub fn sweep(&mut self, is_spent: impl Fn(&Timer) -> bool) {
        self.messages.compact();
        self.timers.compact();
        for lane in &mut self.lanes {
            while let Some(front) = lane.timers.front()
                && is_spent(&front.timer)
            {
                lane.timers.pop_front();
                self.removed += 1;
            }
        }
        self.find_next_timer();
    }

    /// The envelopes that are not timers, in no particular order.
    pub fn messages(&self) -> impl Iterator<Item = &Envelope> {
        self.messages.iter()
    }

    /// How many envelopes a clone would copy room for, which counts the heaps' vacant slots.
    pub fn envelope_slots(&self) -> usize {
        let in_lanes: usize = self.lanes.iter().map(|lane| lane.timers.len()).sum();
        self.messages.slot_count() + self.timers.slot_count() + in_lanes
    }

    fn note_timer(&mut self, key: Key, lane: Option<usize>) {
        if key < self.next_timer.key {
            self.next_timer = NextTimer { key, lane };
        }
    }

    /// The lane that a timer can join, if there is one.
    #[inline]
    fn lane_for(&self, wait: Duration, due: Time) -> Option<usize> {
        let Some(index) = self.lanes.iter().position(|lane| lane.wait == wait) else {
            if !wait.nanos().is_multiple_of(ROUND_WAIT.nanos()) {
                return None;
            }
            return self.lanes.iter().position(|lane| lane.timers.is_empty());
        };
        // A wait counts from the end of its handler, so a slow handler can have set a timer that is
        // due after this one.
        let last = self.lanes[index].timers.back();
        if last.is_some_and(|last| last.due > due) {
            return None;
        }
        Some(index)
    }

    fn find_next_timer(&mut self) {
        let mut next = NextTimer {
            key: self.timers.first_key(),
            lane: None,
        };
        for (index, lane) in self.lanes.iter().enumerate() {
            let Some(front) = lane.timers.front() else {
                continue;
            };
            let key = front.key();
            if key < next.key {
                next.key = key;
                next.lane = Some(index);
            }
        }
        self.next_timer = next;
    }
}
