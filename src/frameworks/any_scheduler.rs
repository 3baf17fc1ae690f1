//! A scheduler of any kind, as its driver holds it.

use std::fmt;

use dyn_clone::DynClone;

use super::JobQueue;
use super::context::{DriverLink, SchedulerContext};
use super::matcher::Matcher;
use super::scheduler::{InspectorRow, Scheduler, SchedulerEvent, SchedulerStatus};
use super::timers::{TimerId, Timers};
use crate::units::{Time, WorkloadIndex};

/// A [`Scheduler`] together with its pending timers, with the type of those timers hidden.
///
/// No kind implements this by hand: [`boxed`] makes one of any `Scheduler`.
pub trait AnyScheduler: DynClone {
    fn deliver(&mut self, event: SchedulerEvent, link: DriverLink);

    /// Carries on in a new process, for a scheduler that stores its state.
    fn restart(&mut self, link: DriverLink);

    /// Gives the scheduler its timer, unless it has cancelled it.
    fn fire_timer(&mut self, id: TimerId, link: DriverLink);

    /// Whether the timer is still wanted. One that is not need not count as an event.
    fn is_timer_pending(&self, id: TimerId) -> bool;

    /// See [`Scheduler::status`].
    fn status(&self) -> SchedulerStatus<'_>;

    /// See [`Scheduler::matcher`].
    fn matcher(&self, workload: WorkloadIndex, now: Time) -> Option<Box<dyn Matcher + '_>>;

    /// See [`Scheduler::are_services_whole`].
    fn are_services_whole(&self) -> bool;

    /// See [`Scheduler::jobs`].
    fn jobs(&self) -> Option<&JobQueue>;

    /// See [`Scheduler::inspect`].
    fn inspect(&self) -> Vec<InspectorRow>;
}

dyn_clone::clone_trait_object!(AnyScheduler);

/// Shows only the inspector's rows. Code to format the whole state of every kind would end up in
/// the page's download.
impl fmt::Debug for dyn AnyScheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inspect().fmt(f)
    }
}

/// Makes a new scheduler ready for its driver.
pub(super) fn boxed(scheduler: impl Scheduler) -> Box<dyn AnyScheduler> {
    Box::new(WithTimers {
        scheduler,
        timers: Timers::new(),
    })
}

#[derive(Clone)]
struct WithTimers<S: Scheduler> {
    scheduler: S,
    timers: Timers<S::Timer>,
}

impl<S: Scheduler> AnyScheduler for WithTimers<S> {
    fn deliver(&mut self, event: SchedulerEvent, link: DriverLink) {
        let mut cx = SchedulerContext::new(link, &mut self.timers);
        self.scheduler.on_event(event, &mut cx);
    }

    fn restart(&mut self, link: DriverLink) {
        let mut cx = SchedulerContext::new(link, &mut self.timers);
        // The connection died with the last process. The scheduler hears that first, so that the
        // timers it cancels in response are not set again.
        self.scheduler
            .on_event(SchedulerEvent::Disconnected, &mut cx);
        cx.set_pending_timers_again();
        self.scheduler.on_event(SchedulerEvent::Restarted, &mut cx);
    }

    fn fire_timer(&mut self, id: TimerId, link: DriverLink) {
        if let Some(timer) = self.timers.remove(id) {
            let mut cx = SchedulerContext::new(link, &mut self.timers);
            self.scheduler.on_timer(id, timer, &mut cx);
        }
    }

    fn is_timer_pending(&self, id: TimerId) -> bool {
        self.timers.is_pending(id)
    }

    fn status(&self) -> SchedulerStatus<'_> {
        self.scheduler.status()
    }

    fn matcher(&self, workload: WorkloadIndex, now: Time) -> Option<Box<dyn Matcher + '_>> {
        self.scheduler.matcher(workload, now)
    }

    fn are_services_whole(&self) -> bool {
        self.scheduler.are_services_whole()
    }

    fn jobs(&self) -> Option<&JobQueue> {
        self.scheduler.jobs()
    }

    fn inspect(&self) -> Vec<InspectorRow> {
        self.scheduler.inspect()
    }
}
