//! Keeps the launch queue, and the reports of waiting work, in step with the missing instances.

use super::app::AppState;
use super::{AppIndex, Context, Marathon};
use crate::frameworks::common::jobs::Start;
use crate::model::OfferMatching;
use crate::protocol::WorkFact;
use crate::units::Time;

/// Instances that went missing at one time.
#[derive(Clone, Copy, Debug)]
pub struct Missing {
    since: Time,
    count: u64,
}

impl Marathon {
    /// Makes a change that may alter how many of the app's instances are missing. Those that go
    /// missing begin to wait, and those that no longer are, are withdrawn.
    pub(super) fn change_missing<T>(
        &mut self,
        app: AppIndex,
        cx: Context,
        change: impl FnOnce(&mut AppState) -> T,
    ) -> T {
        let before = self.apps[app].missing();
        let result = self.apps.change(app, change);
        let after = self.apps[app].missing();
        if after > before {
            self.begin_waits(app, after - before, cx);
        } else if after < before {
            self.withdraw(app, before - after, cx);
        }
        result
    }

    /// Counts a new instance in place of the one that has been missing longest, and gives its number.
    pub(super) fn fill_missing(&mut self, app: AppIndex, start: Start, cx: Context) -> u64 {
        self.launch_queue.remove(app, 1);
        let state = &mut self.apps[app];
        if let Some(oldest) = state.shortfalls.front_mut() {
            cx.report_work(WorkFact::Started {
                workload: cx.workload(app),
                job: None,
                queued_at: oldest.since,
                was_in_place: start == Start::InPlace,
            });
            oldest.count -= 1;
            if oldest.count == 0 {
                state.shortfalls.pop_front();
            }
        }
        self.apps.change(app, AppState::count)
    }

    fn begin_waits(&mut self, app: AppIndex, count: u64, cx: Context) {
        let since = cx.now();
        self.apps[app]
            .shortfalls
            .push_back(Missing { since, count });
        cx.report_work(WorkFact::Queued {
            workload: cx.workload(app),
            count,
            queued_at: since,
        });
        if self.spec.matching == OfferMatching::HeadOfQueue {
            self.launch_queue.push(app, count);
        }
    }

    /// Stops waiting for this many of the app's missing instances, the newest first.
    fn withdraw(&mut self, app: AppIndex, mut left: u64, cx: Context) {
        self.launch_queue.remove(app, left);
        let shortfalls = &mut self.apps[app].shortfalls;
        while left > 0
            && let Some(newest) = shortfalls.back_mut()
        {
            let count = left.min(newest.count);
            cx.report_work(WorkFact::Withdrawn {
                workload: cx.workload(app),
                count,
                queued_at: newest.since,
            });
            left -= count;
            newest.count -= count;
            if newest.count == 0 {
                shortfalls.pop_back();
            }
        }
    }
}
