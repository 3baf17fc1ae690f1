//! What is due when: earliest first, and among equals the first pushed.
//!
//! Messages are due within moments and timers much later, so they are kept apart. Timers with one
//! fixed wait come in order, and need no heap at all.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::protocol::{Actor, Envelope, Payload, Timer};
use crate::units::{Duration, Time};

const LANES: usize = 6;
/// Waits that are drawn at random are seldom a multiple of this, and must not take a lane.
const ROUND_WAIT: Duration = Duration::from_millis(100);

pub enum Entry {
    Arrival(Envelope),
    /// The actor may be free to take from its mailbox.
    Alarm(Actor),
}

/// The time, and below it the order of pushing.
type Key = u128;
const NEVER: Key = Key::MAX;

fn key(time: Time, number: u64) -> Key {
    Key::from(time.nanos()) << 64 | Key::from(number)
}

#[derive(Clone, Debug)]
struct Heap<Item> {
    order: BinaryHeap<Reverse<(u64, u64, u32)>>,
    slots: Vec<Option<Item>>,
    vacant: Vec<u32>,
}

impl<Item> Default for Heap<Item> {
    fn default() -> Self {
        Self {
            order: BinaryHeap::new(),
            slots: Vec::new(),
            vacant: Vec::new(),
        }
    }
}

impl<Item> Heap<Item> {
    fn first(&self) -> Key {
        self.order
            .peek()
            .map_or(NEVER, |&Reverse((nanos, number, _))| {
                key(Time::from_nanos(nanos), number)
            })
    }

    fn push(&mut self, at: Time, number: u64, item: Item) {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some(item);
        self.order.push(Reverse((at.nanos(), number, slot)));
    }

    fn pop(&mut self) -> Option<Item> {
        let Reverse((.., slot)) = self.order.pop()?;
        let item = self.slots[slot as usize].take();
        self.vacant.push(slot);
        // Otherwise every later snapshot would copy the slots that one burst once needed.
        if self.order.is_empty() {
            self.slots.clear();
            self.vacant.clear();
        }
        item
    }
}

#[derive(Clone, Debug)]
pub struct Queue {
    messages: Heap<Envelope>,
    alarms: Heap<Actor>,
    timers: Heap<Envelope>,
    lanes: [(Duration, VecDeque<Envelope>); LANES],
    /// The earliest of the timers and the lanes, with its lane if it has one.
    next_timer: (Key, Option<usize>),
    pushed: u64,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            messages: Heap::default(),
            alarms: Heap::default(),
            timers: Heap::default(),
            lanes: Default::default(),
            next_timer: (NEVER, None),
            pushed: 0,
        }
    }
}

impl Queue {
    /// How many envelopes it has room for.
    pub fn size(&self) -> usize {
        self.messages.slots.len()
            + self.timers.slots.len()
            + self.lanes.iter().map(|(_, lane)| lane.len()).sum::<usize>()
    }

    /// For the next envelope to be pushed.
    pub fn next_number(&self) -> u64 {
        self.pushed
    }

    pub fn push_alarm(&mut self, at: Time, actor: Actor) {
        self.alarms.push(at, self.pushed, actor);
        self.pushed += 1;
    }

    #[inline]
    pub fn push(&mut self, envelope: Envelope) {
        let Envelope {
            arrives, number, ..
        } = envelope;
        self.pushed += 1;
        if !envelope.is_scheduled {
            return self.messages.push(arrives, number, envelope);
        }
        let wait = arrives - envelope.sent;
        let is_round = wait.nanos().is_multiple_of(ROUND_WAIT.nanos());
        let lane = self
            .lanes
            .iter()
            .position(|(own, _)| *own == wait)
            .or_else(|| {
                self.lanes
                    .iter()
                    .position(|(_, lane)| is_round && lane.is_empty())
            });
        let lane = lane.filter(|&lane| {
            self.lanes[lane]
                .1
                .back()
                .is_none_or(|last| last.arrives <= arrives)
        });
        self.next_timer = self.next_timer.min((key(arrives, number), lane));
        match lane.map(|lane| &mut self.lanes[lane]) {
            Some((own, lane)) => {
                *own = wait;
                lane.push_back(envelope);
            }
            None => self.timers.push(arrives, number, envelope),
        }
    }

    #[inline]
    pub fn pop_until(&mut self, limit: Time) -> Option<(Time, Entry)> {
        let (message, alarm) = (self.messages.first(), self.alarms.first());
        let first = Some(message.min(alarm).min(self.next_timer.0))
            .filter(|first| *first < key(limit, u64::MAX))?;
        let entry = if first == alarm {
            Entry::Alarm(self.alarms.pop()?)
        } else {
            Entry::Arrival(if first == message {
                self.messages.pop()
            } else {
                self.pop_timer()
            }?)
        };
        Some((Time::from_nanos((first >> 64) as u64), entry))
    }

    fn pop_timer(&mut self) -> Option<Envelope> {
        let timer = match self.next_timer.1 {
            Some(lane) => self.lanes[lane].1.pop_front(),
            None => self.timers.pop(),
        };
        self.find_next_timer();
        timer
    }

    /// Most timers are called off within moments. Dropped then, they are checked while their receiver is still in the
    /// processor's cache, and no snapshot copies them.
    pub fn drop_spent_timers(&mut self, is_spent: impl Fn(&Timer) -> bool) {
        for (_, lane) in &mut self.lanes {
            while lane
                .pop_front_if(|envelope| matches!(&envelope.payload, Payload::Timer(timer) if is_spent(timer)))
                .is_some()
            {}
        }
        self.find_next_timer();
    }

    fn find_next_timer(&mut self) {
        let fronts = self
            .lanes
            .iter()
            .enumerate()
            .filter_map(|(index, (_, lane))| {
                lane.front()
                    .map(|next| (key(next.arrives, next.number), Some(index)))
            });
        self.next_timer = fronts.fold((self.timers.first(), None), Ord::min);
    }

    /// Timers are left out.
    pub fn messages(&self) -> impl Iterator<Item = &Envelope> {
        self.messages.slots.iter().flatten()
    }
}
