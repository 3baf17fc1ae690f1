//! What a master's or a driver's `/metrics/snapshot` contains, under Mesos's own keys.
//!
//! Mesos has two kinds of metric. A counter is read at once. A gauge is a question put to an actor,
//! which waits in its mailbox like any message. The engine works out when that answer comes.

use std::collections::{BTreeMap, VecDeque};

use super::Cluster;
use crate::model::SimConfig;
use crate::protocol::{Actor, Envelope, Message, OperatorCall, ToMaster};
use crate::units::Time;

/// Values by key, such as `master/outstanding_offers`.
pub type Metrics = BTreeMap<String, f64>;

/// What a process can say of its metrics without asking any actor.
pub struct MetricsEndpoint {
    pub counters: Metrics,
    /// The actors that have to be asked for their [gauges](Cluster::gauges).
    pub actors: Vec<Actor>,
}

impl Cluster {
    /// The endpoint of the process that `actor` lives in, if that is the master or a scheduler that
    /// is running.
    pub fn metrics_endpoint(&self, actor: Actor, config: &SimConfig) -> Option<MetricsEndpoint> {
        match actor {
            Actor::Master | Actor::Allocator | Actor::Pinger => Some(self.master_endpoint(config)),
            Actor::Scheduler(scheduler) => {
                if !self.driver(scheduler).state().is_running() {
                    return None;
                }
                Some(MetricsEndpoint {
                    counters: Metrics::new(),
                    actors: vec![actor],
                })
            }
            Actor::Agent(_) | Actor::Script => None,
        }
    }

    /// The endpoint of the master's process, which includes the allocator.
    pub fn master_endpoint(&self, config: &SimConfig) -> MetricsEndpoint {
        let mut counters = self.master.counters(config);
        let runs = self.allocator.runs as f64;
        counters.insert("allocator/mesos/allocation_runs".into(), runs);
        MetricsEndpoint {
            counters,
            actors: vec![Actor::Master, Actor::Allocator],
        }
    }

    /// What the actor answers if it is asked for its gauges while `waiting` is in its mailbox.
    pub fn gauges(
        &self,
        actor: Actor,
        waiting: &VecDeque<Envelope>,
        config: &SimConfig,
        now: Time,
    ) -> Metrics {
        let queue = EventQueueCounts::new(waiting);
        let (mut gauges, depths): (Metrics, &[(&str, usize)]) = match actor {
            Actor::Master => (
                self.master.gauges(config, now),
                &[
                    ("master/event_queue_dispatches", queue.dispatches),
                    ("master/event_queue_messages", queue.messages),
                    ("master/event_queue_http_requests", queue.http_requests),
                ],
            ),
            Actor::Allocator => (
                self.allocator.gauges(config, now),
                &[("allocator/mesos/event_queue_dispatches", queue.dispatches)],
            ),
            Actor::Scheduler(_) => (
                Metrics::new(),
                &[
                    ("scheduler/event_queue_dispatches", queue.dispatches),
                    ("scheduler/event_queue_messages", queue.messages),
                ],
            ),
            Actor::Pinger | Actor::Script | Actor::Agent(_) => return Metrics::new(),
        };
        for &(key, depth) in depths {
            gauges.insert(key.into(), depth as f64);
        }
        gauges
    }
}

/// The contents of a mailbox, by libprocess's kinds of event.
#[derive(Default)]
struct EventQueueCounts {
    /// Mesos messages from other processes.
    messages: usize,
    http_requests: usize,
    /// Everything else, such as timers and calls within the process.
    dispatches: usize,
}

impl EventQueueCounts {
    fn new(waiting: &VecDeque<Envelope>) -> Self {
        let mut counts = Self::default();
        for envelope in waiting {
            let Some(message) = envelope.payload.as_message() else {
                counts.dispatches += 1;
                continue;
            };
            if let Message::Master(ToMaster::Operator(OperatorCall::Request(_))) = message {
                counts.http_requests += 1;
            } else if message.kind().is_some() && !envelope.is_scheduled {
                counts.messages += 1;
            } else {
                counts.dispatches += 1;
            }
        }
        counts
    }
}
