//! `--rate_limits`, which spaces out the calls of frameworks by their principal.
//!
//! Only frameworks that are already registered are limited. So a limit does nothing against a storm
//! of SUBSCRIBE calls from drivers that have not yet been answered.

use super::subscription::DriverSocket;
use super::{Master, MasterContext};
use crate::protocol::{DriverError, MasterTimer, Subscription, Timer, ToMaster};
use crate::units::{Duration, FrameworkId, Time};

/// The state of one rate limit: Mesos's `BoundedRateLimiter`. The messages that it holds back wait
/// in the event queue, each inside a timer.
#[derive(Clone, Debug, Default)]
pub struct RateLimiter {
    /// How many messages it is holding back.
    waiting: u64,
    /// The earliest time at which it can let out one more.
    next_turn: Time,
}

impl RateLimiter {
    /// Takes in one more message, and returns how long that has to wait.
    fn enqueue(&mut self, qps: f64, now: Time) -> Duration {
        let turn = self.next_turn.max(now);
        self.waiting += 1;
        self.next_turn = turn + Duration::from_secs_f64(1.0 / qps);
        turn - now
    }
}

/// A rate limit that applies to a framework.
struct Throttle {
    /// Its position among the scenario's rate limits.
    limiter: usize,
    qps: f64,
    capacity: Option<u64>,
}

impl Master {
    /// The connected framework that sent this message, or whose socket has closed, if there is one.
    fn connected_sender(&self, message: &ToMaster) -> Option<FrameworkId> {
        let framework = match message {
            ToMaster::Call(framework, _) => *framework,
            &ToMaster::Subscribe(Subscription { scheduler, pid, .. })
            | &ToMaster::DriverSocketClosed { scheduler, pid } => {
                match self.driver_socket(scheduler, pid)? {
                    DriverSocket::Subscribed(framework) => framework,
                    DriverSocket::Closed => return None,
                }
            }
            ToMaster::RegisterAgent(..)
            | ToMaster::AgentSocketClosed(_)
            | ToMaster::AgentUnresponsive(_)
            | ToMaster::FinishSubscribe(_)
            | ToMaster::FinishAccept { .. }
            | ToMaster::Allocated { .. }
            | ToMaster::StatusUpdate { .. }
            | ToMaster::ExecutorExited(_)
            | ToMaster::Operator(_) => return None,
        };
        if self.is_connected(framework) {
            Some(framework)
        } else {
            None
        }
    }
}

impl MasterContext<'_, '_> {
    /// Returns the message if it is to be acted on now. Otherwise it is held back, or dropped if
    /// its limiter is full. Follows `Master::consume` and `Master::exceededCapacity`.
    ///
    /// The closing of a socket waits its turn too, so that it cannot overtake the calls before it.
    /// It is no message, and so is neither counted nor dropped.
    pub(super) fn throttle(&mut self, message: ToMaster) -> Option<ToMaster> {
        let Some(framework) = self.master.connected_sender(&message) else {
            return Some(message);
        };
        let throttle = self.throttle_for(framework);
        let is_call = is_call(&message);
        let record = self.master.framework_mut(framework);
        record.counters.messages_received += u64::from(is_call);
        let Some(throttle) = throttle else {
            record.counters.messages_processed += u64::from(is_call);
            return Some(message);
        };

        let pid = record.pid;
        let limiter = &mut self.master.rate_limiters[throttle.limiter];
        if let Some(capacity) = throttle.capacity
            && is_call
            && limiter.waiting >= capacity
        {
            let error = DriverError::CapacityExceeded(capacity);
            self.send_error(framework.scheduler, pid, error);
            return None;
        }
        let wait = limiter.enqueue(throttle.qps, self.effects.now);
        let timer = MasterTimer::Throttled {
            limiter: throttle.limiter,
            message: Box::new(message),
        };
        self.effects.set_timer(wait, Timer::Master(timer));
        None
    }

    /// The first rate limit that covers the framework's principal, unless that one has no `qps` and
    /// so exempts it. A limit without a principal covers every framework.
    fn throttle_for(&self, framework: FrameworkId) -> Option<Throttle> {
        let principal = &self.config.framework(framework.scheduler).spec.principal;
        let limits = &self.config.master.rate_limits;
        let index = limits
            .iter()
            .position(|limit| limit.principal.is_none() || limit.principal == *principal)?;
        Some(Throttle {
            limiter: index,
            qps: limits[index].qps?,
            capacity: limits[index].capacity,
        })
    }

    /// Acts on a message that a rate limiter has let out. Follows `Master::throttled`.
    pub(super) fn throttled(&mut self, limiter: usize, message: ToMaster) {
        self.master.rate_limiters[limiter].waiting -= 1;
        if is_call(&message)
            && let Some(framework) = self.master.connected_sender(&message)
        {
            let record = self.master.framework_mut(framework);
            record.counters.messages_processed += 1;
        }
        self.dispatch(message);
    }
}

fn is_call(message: &ToMaster) -> bool {
    !matches!(message, ToMaster::DriverSocketClosed { .. })
}
