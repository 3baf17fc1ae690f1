//! Holds the event queue to the behaviour of one plain binary heap.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::engine::heap::SPARE_SLOTS;
use crate::engine::queue::{Due, Queue};
use crate::protocol::{
    Actor, Envelope, Incarnation, MasterTimer, Message, Payload, Timer, ToMaster,
};
use crate::scenario::tests::seeded;
use crate::units::{AgentId, Duration, OfferId, Time};

/// Waits that can claim a lane. There are more of them than there are lanes.
const ROUND_WAITS_MS: &[u64] = &[0, 100, 200, 300, 400, 500, 700, 1000, 2000];
/// Delays that are few, and add up to each other and to the round waits, so that many entries tie.
const DELAYS_MS: &[u64] = &[0, 0, 1, 50, 99, 100, 250];

/// One thing done to the queue. Durations count from the time of the last entry popped.
#[derive(Clone, Debug)]
enum Operation {
    PushMessage {
        delay: Duration,
    },
    PushAlarm {
        delay: Duration,
    },
    /// A timer that counts from the end of its handler. Handlers of different costs set timers with
    /// one wait out of order.
    PushTimer {
        cost: Duration,
        wait: Duration,
    },
    /// Pops one entry, if one is due within this time.
    Pop {
        within: Duration,
    },
    /// Calls off every timer whose number is a multiple of this, and sweeps the queue.
    DropSpent {
        every: u64,
    },
}

fn millis(choices: &'static [u64]) -> impl Strategy<Value = Duration> {
    select(choices).prop_map(Duration::from_millis)
}

fn operation() -> impl Strategy<Value = Operation> {
    let wait = prop_oneof![3 => millis(ROUND_WAITS_MS), 1 => millis(DELAYS_MS)];
    let timer = (millis(DELAYS_MS), wait);
    let within = prop_oneof![millis(DELAYS_MS), millis(ROUND_WAITS_MS)];
    prop_oneof![
        2 => millis(DELAYS_MS).prop_map(|delay| Operation::PushMessage { delay }),
        2 => millis(DELAYS_MS).prop_map(|delay| Operation::PushAlarm { delay }),
        6 => timer.prop_map(|(cost, wait)| Operation::PushTimer { cost, wait }),
        9 => within.prop_map(|within| Operation::Pop { within }),
        1 => (1..5u64).prop_map(|every| Operation::DropSpent { every }),
    ]
}

/// An entry as the plain heap has it. Entries compare by time, and then by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct PlainEntry {
    due: Time,
    number: u64,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Message,
    Alarm,
    Timer,
}

/// A queue and a plain heap that are given the same entries.
///
/// An alarm carries its number as an agent's id, and a timer as an offer's.
#[derive(Default)]
struct Pair {
    queue: Queue,
    plain: BinaryHeap<Reverse<PlainEntry>>,
    now: Time,
    /// The numbers of the timers that have been called off. The queue may drop any of these, and no
    /// other entry.
    spent: BTreeSet<u64>,
}

impl Pair {
    fn apply(&mut self, operation: &Operation) {
        match *operation {
            Operation::PushMessage { delay } => self.push(Kind::Message, self.now, delay),
            Operation::PushAlarm { delay } => self.push(Kind::Alarm, self.now, delay),
            Operation::PushTimer { cost, wait } => self.push(Kind::Timer, self.now + cost, wait),
            Operation::Pop { within } => self.pop_both(self.now + within),
            Operation::DropSpent { every } => self.drop_spent(every),
        }
    }

    fn push(&mut self, kind: Kind, sent: Time, wait: Duration) {
        let number = self.queue.next_number();
        let due = sent + wait;
        self.plain.push(Reverse(PlainEntry { due, number, kind }));
        let agent = AgentId::at(number as usize);
        let payload = match kind {
            Kind::Alarm => {
                self.queue.push_alarm(due, Actor::Agent(agent));
                return;
            }
            Kind::Message => Payload::Message(Message::Master(ToMaster::AgentSocketClosed(agent))),
            Kind::Timer => {
                let timer = Timer::Master(MasterTimer::OfferTimeout(OfferId(number)));
                self.queue
                    .push_timer(timer, Incarnation::default(), sent, due);
                return;
            }
        };
        self.queue.push(Envelope {
            number,
            sender: Actor::Master,
            receiver: Actor::Master,
            payload,
            sent,
            arrives: due,
            is_scheduled: false,
            incarnation: Incarnation::default(),
        });
    }

    /// Asserts that both give the same entry that is not spent, or that neither has one by
    /// `latest`.
    fn pop_both(&mut self, latest: Time) {
        let expected = match self.plain.peek() {
            Some(&Reverse(first)) if first.due <= latest => Some(first),
            Some(_) | None => None,
        };
        assert_eq!(self.pop_unspent(latest), expected);
        if let Some(entry) = expected {
            self.plain.pop();
            self.now = entry.due;
        }
    }

    fn pop_unspent(&mut self, latest: Time) -> Option<PlainEntry> {
        loop {
            let (due, entry) = self.queue.due_by(latest)?;
            assert!(due <= latest);
            let (number, kind) = match entry {
                Due::Alarm => (
                    self.queue.pop_alarm().agent().unwrap().index() as u64,
                    Kind::Alarm,
                ),
                Due::Timer => (self.queue.pop_timer().number, Kind::Timer),
                Due::Message => (self.queue.pop_message().number, Kind::Message),
            };
            if !self.spent.contains(&number) {
                return Some(PlainEntry { due, number, kind });
            }
        }
    }

    fn drop_spent(&mut self, every: u64) {
        for Reverse(entry) in &self.plain {
            if entry.kind == Kind::Timer && entry.number.is_multiple_of(every) {
                self.spent.insert(entry.number);
            }
        }
        self.plain
            .retain(|Reverse(entry)| !self.spent.contains(&entry.number));
        self.queue.sweep(|timer| {
            let Timer::Master(MasterTimer::OfferTimeout(OfferId(number))) = timer else {
                unreachable!("no other timer is pushed");
            };
            self.spent.contains(number)
        });
    }

    fn assert_same_messages(&self) {
        let listed: BTreeSet<u64> = self.queue.messages().map(|own| own.number).collect();
        let entries = self.plain.iter().map(|Reverse(entry)| entry);
        let messages = entries.filter(|entry| entry.kind == Kind::Message);
        assert_eq!(listed, messages.map(|entry| entry.number).collect());
    }

    /// Pops everything from both, and asserts that the queue has then given up all but its spare
    /// room.
    fn drain(&mut self) {
        while !self.plain.is_empty() {
            self.pop_both(Time::NEVER);
        }
        assert_eq!(self.pop_unspent(Time::NEVER), None);
        self.queue.sweep(|_| false);
        assert_eq!(self.queue.len(), 0);
        assert!(self.queue.envelope_slots() <= 2 * SPARE_SLOTS);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_queue_pops_what_a_plain_heap_would(operations in vec(operation(), 0..400)) {
        let mut pair = Pair::default();
        for operation in &operations {
            pair.apply(operation);
            pair.assert_same_messages();
        }
        pair.drain();
    }
}

#[test]
fn a_sweep_drops_spent_timers_only_from_the_front_of_a_lane() {
    let mut pair = Pair::default();
    for _ in 0..4 {
        pair.push(Kind::Timer, Time::ZERO, Duration::from_secs(1));
    }
    // Timers 0 and 2 are spent, but timer 2 is behind timer 1.
    pair.drop_spent(2);
    assert_eq!(pair.queue.envelope_slots(), 3);
    pair.drop_spent(1);
    assert_eq!(pair.queue.envelope_slots(), 0);
    pair.drain();
}

#[test]
fn a_timer_with_an_odd_wait_takes_no_lane() {
    let mut pair = Pair::default();
    pair.push(Kind::Timer, Time::ZERO, Duration::from_millis(1001));
    // A sweep looks only at lanes, so the timer stays.
    pair.drop_spent(1);
    assert_eq!(pair.queue.envelope_slots(), 1);
    pair.drain();
}

#[test]
fn a_sweep_gives_up_the_room_of_a_burst_and_keeps_the_order_of_what_is_left() {
    let mut pair = Pair::default();
    for millis in (0..1000).rev() {
        pair.push(Kind::Message, Time::ZERO, Duration::from_millis(millis));
    }
    for _ in 0..990 {
        pair.pop_both(Time::NEVER);
    }
    pair.drop_spent(1);
    assert_eq!(pair.queue.envelope_slots(), 10);
    pair.drain();
}
