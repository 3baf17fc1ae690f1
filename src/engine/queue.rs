//! The event queue: what is due when.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::protocol::{Actor, Envelope, Payload, Timer};
use crate::units::{Duration, Time};

/// How many different waits can have a [`Lane`] at once.
const LANES: usize = 6;

/// Only a multiple of this may claim a lane. Waits that come from settings usually are one, and
/// waits that are drawn at random, which would never be used again, seldom are.
const ROUND_WAIT: Duration = Duration::from_millis(100);

/// What comes out of the queue.
pub enum Entry {
    /// An envelope reaches its receiver.
    Arrival(Envelope),
    /// The actor may be free to take from its mailbox.
    Alarm(Actor),
}

/// A priority queue of envelopes and alarms: earliest first, and among equals the first pushed.
///
/// It behaves exactly as one binary heap would, and the tests hold it to that. It is split only for
/// speed:
///
/// - Messages and alarms are due within moments, so their heaps stay small. They are kept apart
///   from timers, which are many and due much later. Here a *timer* is any envelope that is
///   [scheduled](Envelope::is_scheduled).
/// - Timers with one fixed wait, such as the offer timeout, fall due in the order in which they are
///   set. They go in a [`Lane`], and need no heap at all.
#[derive(Clone, Debug, Default)]
pub struct Queue {
    messages: Heap<Envelope>,
    alarms: Heap<Actor>,
    /// The timers that are not in a lane.
    timers: Heap<Envelope>,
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
    timers: VecDeque<Envelope>,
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

    #[inline]
    pub fn push(&mut self, envelope: Envelope) {
        debug_assert_eq!(envelope.number, self.pushed);
        self.pushed += 1;
        if envelope.is_scheduled {
            self.push_timer(envelope);
        } else {
            self.messages
                .push(envelope.arrives, envelope.number, envelope);
        }
    }

    pub fn push_alarm(&mut self, due: Time, actor: Actor) {
        self.alarms.push(due, self.pushed, actor);
        self.pushed += 1;
    }

    /// Takes the earliest entry, with its time, unless that is later than `latest`.
    #[inline]
    pub fn pop_until(&mut self, latest: Time) -> Option<(Time, Entry)> {
        let message = self.messages.first_key();
        let alarm = self.alarms.first_key();
        let first = message.min(alarm).min(self.next_timer.key);
        if first >= Key::after(latest) {
            return None;
        }
        self.removed += 1;
        let entry = if first == alarm {
            Entry::Alarm(self.alarms.pop()?)
        } else if first == message {
            Entry::Arrival(self.messages.pop()?)
        } else {
            Entry::Arrival(self.pop_timer()?)
        };
        Some((first.time(), entry))
    }

    /// Drops the spent timers at the front of each lane. Others stay until they are due.
    ///
    /// Most timers are called off within moments of being set. If they are dropped then, they are
    /// checked while their owner is still in the processor's cache, and no snapshot copies them.
    pub fn drop_spent_timers(&mut self, is_spent: impl Fn(&Timer) -> bool) {
        for lane in &mut self.lanes {
            while let Some(front) = lane.timers.front()
                && let Payload::Timer(timer) = &front.payload
                && is_spent(timer)
            {
                lane.timers.pop_front();
                self.removed += 1;
            }
        }
        self.find_next_timer();
    }

    /// The envelopes that are not timers, in no particular order.
    pub fn messages(&self) -> impl Iterator<Item = &Envelope> {
        self.messages.slots.iter().flatten()
    }

    /// How many envelopes a clone would copy room for, which counts the heaps' vacant slots.
    pub fn envelope_slots(&self) -> usize {
        let in_lanes: usize = self.lanes.iter().map(|lane| lane.timers.len()).sum();
        self.messages.slots.len() + self.timers.slots.len() + in_lanes
    }

    #[inline]
    fn push_timer(&mut self, timer: Envelope) {
        let wait = timer.arrives - timer.sent;
        let lane = self.lane_for(wait, timer.arrives);
        let key = Key::new(timer.arrives, timer.number);
        if key < self.next_timer.key {
            self.next_timer = NextTimer { key, lane };
        }
        match lane {
            Some(index) => {
                self.lanes[index].wait = wait;
                self.lanes[index].timers.push_back(timer);
            }
            None => self.timers.push(timer.arrives, timer.number, timer),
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
        if last.is_some_and(|last| last.arrives > due) {
            return None;
        }
        Some(index)
    }

    fn pop_timer(&mut self) -> Option<Envelope> {
        let timer = match self.next_timer.lane {
            Some(index) => self.lanes[index].timers.pop_front(),
            None => self.timers.pop(),
        };
        self.find_next_timer();
        timer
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
            let key = Key::new(front.arrives, front.number);
            if key < next.key {
                next.key = key;
                next.lane = Some(index);
            }
        }
        self.next_timer = next;
    }
}

/// An entry's place in the order, as one integer: its time in the upper half, and its number in the
/// lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u128);

impl Key {
    /// Later than any entry.
    const NEVER: Self = Self(u128::MAX);

    fn new(time: Time, number: u64) -> Self {
        Self(u128::from(time.nanos()) << u64::BITS | u128::from(number))
    }

    /// Later than any entry at `time`, and earlier than any after it.
    fn after(time: Time) -> Self {
        Self::new(time, u64::MAX)
    }

    fn time(self) -> Time {
        Time::from_nanos((self.0 >> u64::BITS) as u64)
    }
}

/// A min-heap that leaves its items where they are. Only small handles move when it is sifted.
#[derive(Clone, Debug)]
struct Heap<Item> {
    order: BinaryHeap<Reverse<Handle>>,
    slots: Vec<Option<Item>>,
    /// The positions in `slots` that are `None`.
    vacant: Vec<u32>,
}

/// An item's place in the order, and where it is kept. Handles compare field by field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Handle {
    due: Time,
    number: u64,
    slot: u32,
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
    fn first_key(&self) -> Key {
        match self.order.peek() {
            Some(Reverse(first)) => Key::new(first.due, first.number),
            None => Key::NEVER,
        }
    }

    fn push(&mut self, due: Time, number: u64, item: Item) {
        let slot = self.vacant.pop().unwrap_or_else(|| self.add_slot());
        self.slots[slot as usize] = Some(item);
        self.order.push(Reverse(Handle { due, number, slot }));
    }

    fn add_slot(&mut self) -> u32 {
        self.slots.push(None);
        self.slots.len() as u32 - 1
    }

    fn pop(&mut self) -> Option<Item> {
        let Reverse(first) = self.order.pop()?;
        let item = self.slots[first.slot as usize].take();
        self.vacant.push(first.slot);
        // Without this, every later snapshot would copy the slots that one burst once needed.
        if self.order.is_empty() {
            self.slots.clear();
            self.vacant.clear();
        }
        item
    }
}
