//! What a custom scheduler does with the offers in hand: it launches on them, holds them or
//! declines them.

use std::rc::Rc;

use super::matching::{MatchingPass, TaskPlacement};
use super::{Custom, LaunchedTask, Timer};
use crate::frameworks::common::jobs::{JobNumber, Start};
use crate::frameworks::context::SchedulerContext;
use crate::frameworks::timers::TimerId;
use crate::model::Work;
use crate::protocol::{DeclineReason, MAX_TASKS, Offer, TaskInfo};
use crate::units::{Duration, ExecutorId, OfferId};

/// An offer that has been neither used nor declined.
#[derive(Clone, Debug)]
pub(super) struct HeldOffer {
    offer: Offer,
    /// The timer that ends the hold. It is set the first time that the offer goes unused.
    hold_timer: Option<TimerId>,
}

impl Custom {
    pub(super) fn receive_offers(&mut self, offers: Vec<Offer>, cx: &mut SchedulerContext<Timer>) {
        for offer in offers {
            let held = HeldOffer {
                offer,
                hold_timer: None,
            };
            self.held_offers.insert(held.offer.id, held);
        }
        self.use_offers(cx);
    }

    /// Matches waiting work against the offers in hand, and holds or declines the unused ones.
    pub(super) fn use_offers(&mut self, cx: &mut SchedulerContext<Timer>) {
        // Any offer in hand names the current registration.
        if let Some((_, held)) = self.held_offers.unordered().next() {
            self.executors.forget_exited(held.offer.framework, cx.now());
        }
        let spec = self.spec.clone();
        let offers = self.held_offers.values().map(|held| &held.offer);
        let mut pass = MatchingPass::new(&spec, offers, &self.executors);
        let tasks_by_pool = self.place_waiting_tasks(&mut pass, cx);

        for (pool, tasks) in pass.pools().iter().zip(tasks_by_pool) {
            if tasks.is_empty() {
                for &offer in &pool.offers {
                    self.hold_or_decline(offer, pool.why_unused, cx);
                }
            } else {
                for &offer in &pool.offers {
                    self.forget_offer(offer, cx);
                }
                cx.accept(pool.offers.to_vec(), tasks, Some(spec.accept_refuse));
            }
        }
    }

    /// Takes the jobs oldest first, and gives the tasks to launch on each of the pass's pools.
    fn place_waiting_tasks(
        &mut self,
        pass: &mut MatchingPass,
        cx: &mut SchedulerContext<Timer>,
    ) -> Vec<Vec<TaskInfo>> {
        let mut tasks_by_pool = vec![Vec::new(); pass.pools().len()];
        let mut next_job = 0;
        while pass.has_room() && self.tasks.len() < MAX_TASKS {
            let Some((job_number, job)) = self.queue.runnable_from(next_job) else {
                break;
            };
            next_job = job_number + 1;
            let work = job.work().clone();
            let placed = self.placed.entry(work.name.clone()).or_default();
            for placement in pass.place_job(job, placed, cx.now()) {
                let pool = placement.pool;
                let first_offer = pass.pools()[pool].offers[0];
                let task = self.start_task(job_number, &work, first_offer, placement, cx);
                tasks_by_pool[pool].push(task);
            }
        }
        tasks_by_pool
    }

    /// Takes the job's next task from the queue, and describes it for an ACCEPT of this offer.
    fn start_task(
        &mut self,
        job: JobNumber,
        work: &Rc<Work>,
        offer: OfferId,
        placement: TaskPlacement,
        cx: &mut SchedulerContext<Timer>,
    ) -> TaskInfo {
        let offer = &self.held_offers[&offer].offer;
        let item = self.queue.start(job, Start::Launched, cx);

        let mut task = TaskInfo::from_offer(
            offer,
            self.next_task_number,
            work.name.clone(),
            placement.resources,
        );
        self.next_task_number += 1;
        task.workload = Some(item.workload.index);
        task.hosts = self.hosted.take_next(item.workload.index);
        // A task that is a framework's process lasts until that framework leaves.
        if task.hosts.is_none() {
            task.run_for = item.run_for;
            task.fails = item.fails;
        }
        if let Some(resources) = placement.new_executor {
            let id = ExecutorId::for_task(task.id);
            self.executors.start(offer.agent, id, resources, cx.now());
        }
        task.executor = self.executors.add_task(offer.agent).map(Box::new);

        let launched = LaunchedTask {
            item,
            work: work.clone(),
            agent: offer.agent,
            agent_info: offer.agent_info.clone(),
            hosts: task.hosts,
        };
        self.tasks.insert(task.id, launched);
        task
    }

    fn hold_or_decline(
        &mut self,
        offer: OfferId,
        reason: DeclineReason,
        cx: &mut SchedulerContext<Timer>,
    ) {
        if self.spec.hold == Duration::ZERO {
            self.decline(offer, reason, cx);
            return;
        }
        if let Some(held) = self.held_offers.get_mut(&offer)
            && held.hold_timer.is_none()
        {
            cx.report_unused_offer(reason);
            let mut rng = cx.rng("hold jitter").for_item(offer.0);
            let hold = self.spec.hold + rng.up_to(self.spec.hold_jitter);
            held.hold_timer = Some(cx.set_timer(hold, Timer::HoldEnds(offer)));
        }
    }

    pub(super) fn decline(
        &mut self,
        offer: OfferId,
        reason: DeclineReason,
        cx: &mut SchedulerContext<Timer>,
    ) {
        self.forget_offer(offer, cx);
        let refuse = if self.queue.waiting() == 0 {
            self.spec.idle_refuse
        } else {
            self.spec.decline_refuse
        };
        cx.decline(offer, Some(refuse), reason);
    }

    /// Drops the offer from those in hand, and says nothing to the master.
    pub(super) fn forget_offer(&mut self, offer: OfferId, cx: &mut SchedulerContext<Timer>) {
        if let Some(held) = self.held_offers.remove(&offer)
            && let Some(timer) = held.hold_timer
        {
            cx.cancel_timer(timer);
        }
    }
}
