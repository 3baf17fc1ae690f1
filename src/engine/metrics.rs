//! Asks a process for its `/metrics/snapshot`, and works out how long the answer takes.
//!
//! Counters are read at once, but each gauge is a question put to its actor, which waits behind
//! everything in that actor's mailbox. That is why a swamped master's metrics time out just when
//! they are most wanted. The cluster says what the metrics are.

use super::{Moment, Simulation, Step};
use crate::cluster::Metrics;
use crate::protocol::Actor;
use crate::units::{Duration, SchedulerId, Time};

/// The answer to a [probe](Simulation::probe).
pub struct MetricsReply {
    /// How long the slowest actor took to answer. It is `None` if the request timed out, and then
    /// the gauges of the actors that did not answer are left out.
    pub took: Option<Duration>,
    pub metrics: Metrics,
}

impl MetricsReply {
    /// Says how a probe with this timeout went, in a sentence or two for the user.
    pub fn verdict(reply: Option<&Self>, timeout: Duration) -> String {
        let Some(reply) = reply else {
            return "Connection refused: the process is down.".into();
        };
        match reply.took {
            None => format!(
                "Timed out after {}, behind the messages in its mailbox. Its gauges are missing.",
                timeout.in_words()
            ),
            Some(Duration::ZERO) => "Answered at once.".into(),
            Some(took) => format!("Answered after {} in the mailbox.", took.in_words()),
        }
    }
}

/// One actor's gauges, as they stand when it gets round to the question.
struct GaugeAnswer {
    time: Time,
    gauges: Metrics,
}

impl Simulation {
    /// The master's metrics, as if no actor were ever busy.
    pub fn master_metrics(&self, now: Time) -> Metrics {
        let endpoint = self.cluster.master_endpoint(&self.config);
        let mut metrics = endpoint.counters;
        for actor in endpoint.actors {
            metrics.extend(self.gauges(actor, now));
        }
        metrics
    }

    /// A driver's metrics, as if it were never busy. None of them depends on the time.
    pub fn driver_metrics(&self, scheduler: SchedulerId) -> Metrics {
        self.gauges(Actor::Scheduler(scheduler), Time::ZERO)
    }

    /// Asks the master or a driver for its metrics at `now`, as an operator would. It is `None` if
    /// the process is down.
    ///
    /// The wait is played out on a copy of the run, so asking changes nothing.
    pub fn probe(&self, actor: Actor, now: Time, timeout: Duration) -> Option<MetricsReply> {
        if self.mailbox(actor.process()).is_down {
            return None;
        }
        let endpoint = self.cluster.metrics_endpoint(actor, &self.config)?;
        let mut reply = MetricsReply {
            took: Some(Duration::ZERO),
            metrics: endpoint.counters,
        };
        for asked in endpoint.actors {
            let Some(answer) = self.ask_for_gauges(asked, now, now + timeout) else {
                reply.took = None;
                continue;
            };
            reply.took = reply.took.map(|took| took.max(answer.time - now));
            reply.metrics.extend(answer.gauges);
        }
        Some(reply)
    }

    /// Puts a question behind everything that is in the actor's mailbox at `now`. There is no
    /// answer if its turn has not come by `deadline`, or if the process dies first.
    fn ask_for_gauges(&self, actor: Actor, now: Time, deadline: Time) -> Option<GaugeAnswer> {
        let mailbox = self.mailbox(actor);
        if mailbox.is_idle(now) {
            let gauges = self.gauges(actor, now);
            return Some(GaugeAnswer { time: now, gauges });
        }

        // The answer may come after the scenario's end.
        let mut future = self.clone();
        future.end = Time::NEVER;
        let turn = mailbox.handled + mailbox.waiting.len() as u64;
        while future.mailbox(actor).handled < turn {
            if future.step_towards(Moment::after(deadline), &mut ()) == Step::Finished {
                return None;
            }
        }
        let time = future.mailbox(actor).free_at().max(now);
        if time > deadline {
            return None;
        }
        future.run_until(Moment::before(time), &mut ());
        if future.mailbox(actor).incarnation != mailbox.incarnation {
            return None;
        }
        let gauges = future.gauges(actor, time);
        Some(GaugeAnswer { time, gauges })
    }

    fn gauges(&self, actor: Actor, now: Time) -> Metrics {
        let waiting = &self.mailbox(actor).waiting;
        self.cluster.gauges(actor, waiting, &self.config, now)
    }
}
