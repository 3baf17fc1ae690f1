//! `--rate_limits`. Only frameworks that are already registered are limited.

use super::MasterContext;
use crate::protocol::{DriverError, MasterTimer, Timer, ToMaster};
use crate::units::{Duration, FrameworkId, Time};

#[derive(Clone, Debug, Default)]
pub struct Limiter {
    waiting: u64,
    next_turn: Time,
}

impl MasterContext<'_, '_> {
    /// Gives the message back if it is to be acted on now. Otherwise it is parked or dropped.
    pub(super) fn throttle(&mut self, message: ToMaster) -> Option<ToMaster> {
        let framework = self.registered_sender(&message);
        let Some(framework) = framework else {
            return Some(message);
        };
        let (principal, limits) = (
            &self.config.framework(framework.scheduler).spec.principal,
            &self.config.master.rate_limits,
        );
        let limit = limits
            .iter()
            .position(|limit| limit.principal.is_none() || limit.principal == *principal);
        let record = self.record_of(framework);
        record.counts.received += 1;
        let Some((index, qps)) = limit.and_then(|index| Some((index, limits[index].qps?))) else {
            record.counts.processed += 1;
            return Some(message);
        };
        let (address, now, limiter) = (
            record.address,
            self.effects.now,
            &mut self.master.limiters[index],
        );
        if let Some(capacity) = limits[index]
            .capacity
            .filter(|capacity| limiter.waiting >= *capacity)
        {
            self.send_error(
                framework.scheduler,
                address,
                DriverError::CapacityExceeded(capacity),
            );
            return None;
        }
        let turn = limiter.next_turn.max(now);
        (limiter.waiting, limiter.next_turn) = (
            limiter.waiting + 1,
            turn + Duration::from_secs_f64(1.0 / qps),
        );
        self.effects.set_timer(
            turn - now,
            Timer::Master(MasterTimer::Released {
                limiter: index,
                message: Box::new(message),
            }),
        );
        None
    }

    /// A rate limiter lets out a message that it had parked.
    pub(super) fn release(&mut self, limiter: usize, message: ToMaster) {
        self.master.limiters[limiter].waiting -= 1;
        if let Some(framework) = self.registered_sender(&message) {
            self.record_of(framework).counts.processed += 1;
        }
        self.dispatch(message);
    }

    fn registered_sender(&self, message: &ToMaster) -> Option<FrameworkId> {
        let framework = match message {
            ToMaster::Call(framework, _) => *framework,
            ToMaster::Subscribe(subscription) => {
                (*self
                    .master
                    .senders
                    .get(&(subscription.scheduler, subscription.address))?)?
            }
            _ => return None,
        };
        self.master.is_connected(framework).then_some(framework)
    }
}
