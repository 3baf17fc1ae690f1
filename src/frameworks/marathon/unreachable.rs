//! An app's `unreachableStrategy`: when an instance that is out of touch is replaced, and forgotten.

use super::clocks::{EXPUNGE, TOP_UP};
use super::instances::Standing;
use super::{Context, Marathon, Timer};
use crate::frameworks::context::Regard;
use crate::units::TaskId;

impl Marathon {
    /// Handles a TASK_UNREACHABLE, the first for this instance or a later one.
    ///
    /// No timer makes an instance inactive: `Instance.InstanceState` works that out only when an
    /// update arrives. So any wait but 0 lasts until a reconciliation.
    pub(super) fn instance_unreachable(&mut self, task: TaskId, cx: Context) {
        let instance = self.instance_mut(task);
        let since = *instance.unreachable_since.get_or_insert(cx.now());
        let app = instance.app;
        match instance.standing {
            Standing::Inactive => return,
            Standing::Counted(_) if instance.kill_reason.is_none() => {}
            // It was on its way out, and this is as good as its end.
            Standing::Counted(_) | Standing::Old | Standing::Surplus => {
                self.forget(task, cx);
                self.update_offer_demand(cx);
                return;
            }
        }

        let spec = &self.spec.apps[app];
        let inactive_at = since + spec.inactive_after_seconds;
        let expunge_at = since + spec.expunge_after_seconds;
        if cx.now() < inactive_at {
            cx.regard(task, Regard::AwaitUntil(inactive_at));
            self.recount(task, cx);
            return;
        }
        cx.regard(task, Regard::SetAside);
        self.set_standing(task, Standing::Inactive, cx);
        self.instance_mut(task).cancel_timer(cx);
        let timer = self.at_tick(EXPUNGE, expunge_at, Timer::Expunge(task), cx);
        self.instance_mut(task).timer = Some(timer);
        self.update_offer_demand(cx);
    }

    /// An unreachable instance is back. If it has been replaced, the app is over its size until the
    /// next top-up.
    pub(super) fn instance_returned(&mut self, task: TaskId, cx: Context) {
        let instance = self.instance_mut(task);
        instance.unreachable_since = None;
        let app = instance.app;
        if instance.standing == Standing::Inactive {
            instance.cancel_timer(cx);
            let number = self.change_missing(app, cx, |state| state.count());
            self.instance_mut(task).standing = Standing::Counted(number);
            if self.apps[app].counted() > self.apps[app].wanted {
                self.at_tick(TOP_UP, cx.now(), Timer::TopUp(app), cx);
            }
        }
        self.recount(task, cx);
        self.update_offer_demand(cx);
    }
}
