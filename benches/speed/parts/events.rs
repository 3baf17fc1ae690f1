//! Events a second in `offer-backlog`, against the simcore library passing empty messages.

use std::cell::RefCell;
use std::rc::Rc;

use offerlab::hooks::bench::record;

use super::{ROUNDS, median, time};

const RING_SIZE: u32 = 200;
const RING_EVENTS: u32 = 3_000_000;

pub fn run() {
    let mut times = Vec::new();
    let mut our_rates = Vec::new();
    let mut simcore_rates = Vec::new();
    // The two take turns, since the machine's speed drifts.
    for _ in 0..ROUNDS {
        let mut events = 0;
        let seconds = time(|| events = record("offer-backlog", None, &[]));
        times.push(seconds);
        our_rates.push(events as f64 / seconds / 1e6);
        simcore_rates.push(simcore_rate() / 1e6);
    }
    let seconds = median(times);
    let ours = median(our_rates);
    let theirs = median(simcore_rates);
    println!(
        "offer-backlog: {seconds:.2} s, {ours:.2} million events a second; \
         simcore: {theirs:.2} million; ratio {:.2}",
        ours / theirs
    );
}

#[derive(Clone, serde::Serialize)]
struct Empty;

/// An actor that passes each message on to the next.
struct Relay {
    context: simcore::SimulationContext,
    next: simcore::Id,
}

impl simcore::EventHandler for Relay {
    fn on(&mut self, _: simcore::Event) {
        // The delays differ, so that the messages do not stay in step.
        let delay = 0.001 + f64::from(self.next % 7) * 1e-4;
        self.context.emit(Empty, self.next, delay);
    }
}

/// Events a second in a ring of actors, each with one message in flight.
fn simcore_rate() -> f64 {
    let mut simulation = simcore::Simulation::new(1);
    for index in 0..RING_SIZE {
        let name = format!("actor-{index}");
        let next = (index + 1) % RING_SIZE;
        let context = simulation.create_context(&name);
        context.emit_self(Empty, 0.0);
        simulation.add_handler(name, Rc::new(RefCell::new(Relay { context, next })));
    }
    let seconds = time(|| {
        simulation.steps(RING_EVENTS.into());
    });
    f64::from(RING_EVENTS) / seconds
}
