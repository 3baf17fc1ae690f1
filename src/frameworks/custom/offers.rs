//! What a custom scheduler does with the offers in hand: it launches on them, holds them or
//! declines them.

use std::rc::Rc;

use super::data::is_holding_out;
use super::matching::MatchingPass;
use super::pool::TaskPlacement;
use super::{Custom, Decider, LaunchedTask, Timer};
use crate::frameworks::common::jobs::{JobNumber, Start};
use crate::frameworks::context::SchedulerContext;
use crate::model::Work;
use crate::protocol::{DeclineReason, MAX_TASKS, Offer, TaskInfo, TaskShape, WorkFact};
use crate::units::{Duration, ExecutorId, OfferId, Time};

impl Custom {
    pub(super) fn receive_offers(&mut self, offers: Vec<Offer>, cx: &mut SchedulerContext<Timer>) {
        self.held_offers.receive(offers);
        self.use_offers(cx);
    }

    /// Puts the offers in hand to whoever decides.
    pub(super) fn use_offers(&mut self, cx: &mut SchedulerContext<Timer>) {
        match self.decider() {
            Decider::Policies => self.follow_policies(cx),
            Decider::Script => self.offer_to_script(cx),
            Decider::Player => self.play_turn(cx),
        }
    }

    pub(super) fn forget_exited_executors(&mut self, now: Time) {
        // Any offer in hand names the current registration.
        if let Some(offer) = self.held_offers.any() {
            self.executors.forget_exited(offer.framework, now);
        }
    }

    /// Matches waiting work against the offers in hand, and holds or declines the unused ones.
    fn follow_policies(&mut self, cx: &mut SchedulerContext<Timer>) {
        self.forget_exited_executors(cx.now());
        let spec = self.spec.clone();
        let offers = self
            .held_offers
            .for_matching(&self.queue, &spec)
            .into_iter();
        let mut pass = MatchingPass::new(&spec, offers, &self.executors, self.data.clone());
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
                cx.accept(&pool.offers, tasks, Some(spec.accept_refuse));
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
        let mut next_jobs = self.queue.oldest_of_each_lane();
        while pass.has_room() && self.tasks.len() < MAX_TASKS {
            let Some(job_number) = next_jobs.pop_first() else {
                break;
            };
            let next_in_lane = self.queue.next_in_lane(job_number);
            let job = self.queue.job(job_number);
            let work = job.work().clone();
            let placed = self.placed.entry(work.name.clone()).or_default();
            for placement in pass.place_job(job, placed, cx.now()) {
                let pool = placement.pool;
                let first_offer = pass.pools()[pool].offers[0];
                let task = self.start_task(job_number, &work, first_offer, placement, cx);
                tasks_by_pool[pool].push(task);
            }
            if work.replicas > 0 {
                self.start_waiting_for_data(job_number, pass, cx);
            }
            // Leaving out the jobs that would fail in the same way keeps a long backlog cheap.
            if let Some(next) = next_in_lane
                && !pass.has_ruled_out_lane(self.queue.job(job_number), cx.now())
            {
                next_jobs.insert(next);
            }
        }
        tasks_by_pool
    }

    /// Starts the job's locality wait, if it has just passed up room for the first time.
    fn start_waiting_for_data(
        &mut self,
        number: JobNumber,
        pass: &MatchingPass,
        cx: &mut SchedulerContext<Timer>,
    ) {
        let job = self.queue.job_mut(number);
        let is_yet_to_wait =
            job.waiting() > 0 && job.passed_up_at.is_none() && is_holding_out(job, cx.now());
        if is_yet_to_wait && pass.has_room_for(job, &self.placed[&job.work().name]) {
            job.passed_up_at = Some(cx.now());
            cx.set_timer(job.work().locality_wait, Timer::LocalityWaitEnds);
        }
    }

    /// Takes a task from the queue, and describes it for an ACCEPT of this offer.
    pub(super) fn start_task(
        &mut self,
        job: JobNumber,
        work: &Rc<Work>,
        offer: OfferId,
        placement: TaskPlacement,
        cx: &mut SchedulerContext<Timer>,
    ) -> TaskInfo {
        let offer = &self.held_offers[&offer];
        let mut item = self
            .queue
            .start_task(job, placement.task, Start::Launched, cx);
        if !work.takes_any_agent()
            && let Some(is_local) =
                self.data
                    .is_local(&self.queue.task_of(&item), offer.agent, &offer.agent_info)
        {
            cx.report_work(WorkFact::Placed {
                workload: item.workload,
                is_local,
            });
            if is_local {
                self.queue.job_mut(job).passed_up_at = None;
            } else if work.remote_slowdown > 1.0 {
                item.run_for = item.run_for.scaled(work.remote_slowdown);
            }
        }

        let mut shape = TaskShape::from_offer(offer, work.name.clone(), placement.resources);
        shape.workload = Some(item.workload.index);
        let mut task = TaskInfo::from_offer(offer, self.next_task_number, self.shapes.share(shape));
        self.next_task_number += 1;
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

        let mut launched = LaunchedTask::new(item, work, offer.agent, &offer.agent_info);
        launched.hosts = task.hosts;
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
        if !self.held_offers.is_on_hold(offer) {
            cx.report_unused_offer(reason);
            let mut rng = cx.rng("hold jitter").for_item(offer.0);
            let hold = self.spec.hold + rng.up_to(self.spec.hold_jitter);
            let timer = cx.set_timer(hold, Timer::HoldEnds(offer));
            self.held_offers.start_hold(offer, timer);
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
        if let Some(timer) = self.held_offers.remove(offer) {
            cx.cancel_timer(timer);
        }
    }
}
