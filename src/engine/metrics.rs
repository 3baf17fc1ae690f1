//! `/metrics/snapshot`. Counters are read at once, but each gauge is a question put to its actor.

use std::collections::BTreeMap;

use super::{Moment, Simulation};
use crate::protocol::{Actor, Envelope, Message, OperatorCall, ToMaster};
use crate::units::{Duration, SchedulerId, Time};

pub type Metrics = BTreeMap<String, f64>;

pub struct MetricsReply {
    /// Unset if the request timed out, in which case the gauges that did not answer are left out.
    pub took: Option<Duration>,
    pub metrics: Metrics,
}

impl MetricsReply {
    pub fn verdict(answer: Option<&Self>, timeout: Duration) -> String {
        match answer.map(|answer| answer.took) {
            None => "Connection refused: the process is down.".into(),
            Some(None) => format!(
                "Timed out after {}, behind the messages in its mailbox. Its gauges are missing.",
                timeout.in_words()
            ),
            Some(Some(Duration::ZERO)) => "Answered at once.".into(),
            Some(Some(took)) => format!("Answered after {} in the mailbox.", took.in_words()),
        }
    }
}

impl Simulation {
    /// The master's, as if no actor were ever busy.
    pub fn metrics(&self, now: Time) -> Metrics {
        let mut metrics = self.cluster.counters(&self.config);
        metrics.extend(
            [Actor::Master, Actor::Allocator]
                .into_iter()
                .flat_map(|actor| self.gauges(actor, now)),
        );
        metrics
    }

    pub fn driver_metrics(&self, scheduler: SchedulerId) -> Metrics {
        self.gauges(Actor::Scheduler(scheduler), Time::ZERO)
    }

    /// Asks a master or a driver, on a copy of the run so that asking changes nothing. A dead master has no answer.
    pub fn probe(&self, of: Actor, now: Time, timeout: Duration) -> Option<MetricsReply> {
        let (actors, counters) = match of {
            Actor::Scheduler(scheduler) => (
                vec![of],
                self.cluster
                    .driver(scheduler)
                    .scheduler()
                    .map(|_| Metrics::new())?,
            ),
            _ if self.mailbox(Actor::Master).is_down => return None,
            _ => (
                vec![Actor::Master, Actor::Allocator],
                self.cluster.counters(&self.config),
            ),
        };
        let mut answer = MetricsReply {
            took: Some(Duration::ZERO),
            metrics: counters,
        };
        for actor in actors {
            let reply = self.ask(actor, now, now + timeout);
            answer.took = answer
                .took
                .zip(reply.as_ref())
                .map(|(so_far, (at, _))| so_far.max(*at - now));
            answer
                .metrics
                .extend(reply.into_iter().flat_map(|(_, gauges)| gauges));
        }
        Some(answer)
    }

    /// The question waits behind everything that is in the mailbox now.
    fn ask(&self, actor: Actor, now: Time, deadline: Time) -> Option<(Time, Metrics)> {
        let mailbox = self.mailbox(actor);
        if mailbox.waiting.is_empty() && mailbox.free_at() <= now {
            return Some((now, self.gauges(actor, now)));
        }
        let (turn, incarnation) = (
            mailbox.handled + mailbox.waiting.len() as u64,
            mailbox.incarnation,
        );
        let mut copy = Self {
            end: Time::NEVER,
            ..self.clone()
        };
        while copy.mailbox(actor).handled < turn {
            copy.step(Moment::after(deadline), &mut ()).then_some(())?;
        }
        let at = Some(copy.mailbox(actor).free_at().max(now)).filter(|at| *at <= deadline)?;
        copy.run_to(Moment::before(at), u64::MAX, &mut ());
        (copy.mailbox(actor).incarnation == incarnation).then(|| (at, copy.gauges(actor, at)))
    }

    fn gauges(&self, actor: Actor, now: Time) -> Metrics {
        let waiting = &self.mailbox(actor).waiting;
        let count = |test: fn(&Envelope) -> bool| {
            waiting.iter().filter(|envelope| test(envelope)).count() as f64
        };
        let messages = count(|envelope| {
            envelope
                .payload
                .as_message()
                .and_then(Message::kind)
                .is_some()
                && !envelope.is_scheduled
        });
        let requests = count(|envelope| {
            matches!(
                envelope.payload.as_message(),
                Some(Message::Master(ToMaster::Operate(OperatorCall::Request(_))))
            )
        });
        let (prefix, mut gauges) = match actor {
            Actor::Master => ("master", self.cluster.master.gauges(&self.config, now)),
            Actor::Allocator => (
                "allocator/mesos",
                self.cluster.allocator.gauges(&self.config, now),
            ),
            _ => ("scheduler", Metrics::new()),
        };
        gauges.insert(
            format!("{prefix}/event_queue_dispatches"),
            waiting.len() as f64 - messages - requests,
        );
        gauges.extend(
            (actor != Actor::Allocator)
                .then(|| (format!("{prefix}/event_queue_messages"), messages)),
        );
        gauges.extend(
            (actor == Actor::Master).then(|| ("master/event_queue_http_requests".into(), requests)),
        );
        gauges
    }
}
