//! A scheduler described by its policies.

mod matching;
mod profile;

use super::constraint_counts::ConstraintCounts;
use super::jobs::{JobQueue, WorkItem};
use super::revive_throttle::ReviveThrottle;
use super::{Job, Scheduler, SchedulerContext, Timers, belief};
use crate::model::SimConfig;
use crate::model::{CustomSpec, RevivePolicy, Work};
use crate::protocol::{
    Actor, Call, DeclineReason, ExecutorInfo, Offer, StatusUpdate, TaskInfo, TaskState,
};
use crate::units::{
    AgentId, Duration, ExecutorId, IdMap, OfferId, ResourceRequest, Resources, Rng, SchedulerId,
    TaskId, Time,
};
use matching::{Matcher, Placing};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Custom {
    spec: Rc<CustomSpec>,
    queue: JobQueue,
    /// Offers it has neither used nor declined, each with the timer that ends its hold.
    held: IdMap<OfferId, (Offer, Option<u64>)>,
    tasks: IdMap<TaskId, Launched>,
    /// By the name of the work.
    placed: BTreeMap<Rc<str>, ConstraintCounts>,
    executors: IdMap<AgentId, SharedExecutor>,
    next_task: u64,
    given_up: u64,
    is_registered: bool,
    more_work_comes: bool,
    tap: ReviveThrottle,
    hold_dice: Rng,
    timers: Timers<Timer>,
}

#[derive(Clone, Debug)]
struct Launched {
    piece: WorkItem,
    work: Rc<Work>,
    agent: AgentId,
}

#[derive(Clone, Debug)]
struct SharedExecutor {
    id: ExecutorId,
    /// Sent again with each task, in case the executor has exited meanwhile.
    resources: Resources,
    tasks: u64,
    idle_since: Time,
}

#[derive(Clone, Debug)]
enum Timer {
    HoldEnds(OfferId),
    LocalityWaitEnds,
    Revive,
}

impl Custom {
    pub fn new(spec: Rc<CustomSpec>, config: &SimConfig, id: SchedulerId) -> Self {
        Self {
            spec,
            queue: JobQueue::default(),
            held: IdMap::default(),
            tasks: IdMap::default(),
            placed: BTreeMap::new(),
            executors: IdMap::default(),
            next_task: 0,
            given_up: 0,
            is_registered: false,
            more_work_comes: !config.framework(id).spec.work.is_empty(),
            tap: ReviveThrottle::default(),
            hold_dice: config.rng(Actor::Scheduler(id), "hold jitter"),
            timers: Timers::default(),
        }
    }

    /// Matches waiting work against the offers in hand, then holds or declines those it did not use.
    fn use_offers(&mut self, cx: &mut SchedulerContext) {
        let (now, idle_timeout) = (cx.now(), self.spec.executor_idle_timeout);
        if let Some((_, (offer, _))) = self.held.unordered().next() {
            // Those of an earlier registration were shut down with it.
            self.executors.retain(|_, executor| {
                executor.id.framework == offer.framework
                    && (executor.tasks > 0 || now - executor.idle_since < idle_timeout)
            });
        }
        let spec = self.spec.clone();
        let mut matcher =
            Matcher::new(&spec, self.held.values().map(|(offer, _)| offer), |agent| {
                self.executors.contains_key(&agent)
            });
        let mut tasks: Vec<Vec<TaskInfo>> = vec![Vec::new(); matcher.pools.len()];
        let mut next_job = 0;
        while let Some((job, progress)) = self
            .queue
            .runnable_from(next_job)
            .filter(|_| matcher.has_room() && self.tasks.len() < crate::protocol::MAX_TASKS)
        {
            next_job = job + 1;
            let work = progress.work().clone();
            let placed = self.placed.entry(work.name.clone()).or_default();
            for placing in matcher.place_job(progress, placed, cx.config, now) {
                let offer = self.held[&matcher.pools[placing.pool].offers[0]].0.clone();
                tasks[placing.pool].push(self.launch(job, &work, &offer, placing, cx));
            }
        }
        for (pool, tasks) in matcher.pools.into_iter().zip(tasks) {
            if tasks.is_empty() {
                pool.offers
                    .iter()
                    .for_each(|offer| self.hold_or_decline(*offer, pool.why_unused, cx));
            } else {
                pool.offers.iter().for_each(|offer| self.let_go(*offer));
                cx.accept(pool.offers.to_vec(), tasks, Some(self.spec.accept_refuse));
            }
        }
    }

    fn launch(
        &mut self,
        job: u64,
        work: &Rc<Work>,
        offer: &Offer,
        placing: Placing,
        cx: &mut SchedulerContext,
    ) -> TaskInfo {
        let piece = self.queue.start(job);
        cx.work_started(&piece.label, piece.queued);
        let mut task = TaskInfo {
            run_for: piece.run_for,
            fails: piece.fails,
            ..TaskInfo::on(offer, self.next_task, piece.label.clone(), placing.task)
        };
        self.next_task += 1;
        if let Some(resources) = placing.new_executor {
            self.executors.insert(
                offer.agent,
                SharedExecutor {
                    id: crate::units::ExecutorId::for_task(task.id),
                    resources,
                    tasks: 0,
                    idle_since: cx.now(),
                },
            );
        }
        if let Some(executor) = self.executors.get_mut(&offer.agent) {
            executor.tasks += 1;
            let idle_timeout = self.spec.executor_idle_timeout;
            task.executor = Some(Box::new(ExecutorInfo {
                id: executor.id,
                resources: executor.resources.clone(),
                idle_timeout,
            }));
        }
        self.tasks.insert(
            task.id,
            Launched {
                piece,
                work: work.clone(),
                agent: offer.agent,
            },
        );
        task
    }

    fn hold_or_decline(&mut self, offer: OfferId, why: DeclineReason, cx: &mut SchedulerContext) {
        let hold = self.spec.hold
            + self
                .hold_dice
                .for_item(offer.0)
                .up_to(self.spec.hold_jitter);
        match self.held.get_mut(&offer) {
            _ if self.spec.hold == Duration::ZERO => self.decline(offer, why, cx),
            Some((_, timer @ None)) => {
                cx.refuse(why);
                *timer = Some(self.timers.set(hold, Timer::HoldEnds(offer), cx));
            }
            _ => {}
        }
    }

    fn decline(&mut self, offer: OfferId, why: DeclineReason, cx: &mut SchedulerContext) {
        self.let_go(offer);
        cx.decline(
            offer,
            Some(if self.waiting() == 0 {
                self.spec.idle_refuse
            } else {
                self.spec.decline_refuse
            }),
            why,
        );
    }

    fn let_go(&mut self, offer: OfferId) {
        self.held
            .remove(&offer)
            .and_then(|(_, timer)| self.timers.take(timer?));
    }

    /// `before` is how much was waiting before whatever has just happened.
    fn queue_changed(&mut self, before: u64, cx: &mut SchedulerContext) {
        let has_grown = self.waiting() > before;
        if has_grown && !self.held.is_empty() {
            self.use_offers(cx);
        }
        if !self.is_registered {
            return;
        }
        let revives = match self.spec.revive {
            RevivePolicy::AfterSuppress => self.tap.suppressed,
            RevivePolicy::OnNewWork => true,
            RevivePolicy::Never => false,
        };
        if self.spec.leave_when_done && !self.more_work_comes && self.queue.is_empty() {
            self.disconnected(cx);
            cx.call(Call::Teardown);
        } else if self.waiting() == 0 && self.spec.suppress_when_idle {
            self.tap.suppress(&mut self.timers, cx);
        } else if self.waiting() > 0 && has_grown && revives {
            self.tap.owe(1).pay(
                self.spec.min_revive_interval,
                Timer::Revive,
                &mut self.timers,
                cx,
            );
        }
    }

    /// A job that holds out for preferred agents must look again when its wait is over.
    fn watch_locality(&mut self, work: &Work, cx: &mut SchedulerContext) {
        if !work.prefer.is_empty() && work.locality_wait != Duration::FOREVER {
            self.timers
                .set(work.locality_wait, Timer::LocalityWaitEnds, cx);
        }
    }
}

impl Scheduler for Custom {
    fn adopt(&mut self, task: &TaskInfo, cx: &mut SchedulerContext) {
        self.next_task = task.id.number + 1;
        let mut jobs = std::iter::successors(self.queue.runnable_from(0), |(job, _)| {
            self.queue.runnable_from(job + 1)
        });
        let Some((job, work)) = jobs
            .find(|(_, job)| job.work().name == task.label)
            .map(|(job, progress)| (job, progress.work().clone()))
        else {
            return;
        };
        self.placed
            .entry(work.name.clone())
            .or_default()
            .add(&work.constraints, cx.config.agent(task.agent));
        self.tasks.insert(
            task.id,
            Launched {
                piece: self.queue.start(job),
                work,
                agent: task.agent,
            },
        );
    }

    fn stores_state(&self) -> bool {
        self.spec.stores_state
    }

    fn restart(&mut self, cx: &mut SchedulerContext) {
        self.disconnected(cx);
        self.timers.set_again(cx);
        cx.request(super::Request::Subscribe);
    }

    fn disconnected(&mut self, _: &mut SchedulerContext) {
        self.is_registered = false;
        self.tap.reset(&mut self.timers);
        self.held
            .ids(|_| true)
            .into_iter()
            .for_each(|offer| self.let_go(offer));
    }

    fn reconciling(&mut self, cx: &mut SchedulerContext) {
        // If its last REVIVE was lost, the master still has it suppressed.
        self.tap.suppressed |= self.spec.suppress_when_idle && self.waiting() > 0;
        self.queue_changed(0, cx);
    }

    fn registered(&mut self, cx: &mut SchedulerContext) {
        self.is_registered = true;
        self.queue_changed(self.waiting(), cx);
    }

    fn offers(&mut self, offers: Vec<Offer>, cx: &mut SchedulerContext) {
        self.held
            .extend(offers.into_iter().map(|offer| (offer.id, (offer, None))));
        self.use_offers(cx);
        self.queue_changed(self.waiting(), cx);
    }

    fn rescinded(&mut self, offer: OfferId, _: &mut SchedulerContext) {
        self.let_go(offer);
    }

    fn status(&mut self, update: StatusUpdate, cx: &mut SchedulerContext) {
        let Some(Launched { piece, work, agent }) = update
            .state
            .is_terminal()
            .then(|| self.tasks.remove(&update.task))
            .flatten()
        else {
            return;
        };
        self.placed
            .entry(work.name.clone())
            .or_default()
            .remove(&work.constraints, cx.config.agent(agent));
        if let Some(executor) = self.executors.get_mut(&agent) {
            (executor.tasks, executor.idle_since) = (executor.tasks.saturating_sub(1), cx.now());
            // After a loss, the executor may be gone, or may never have been started.
            if executor.tasks == 0 && (!update.from_agent || update.state == TaskState::Lost) {
                self.executors.remove(&agent);
            }
        }
        let before = self.waiting();
        if update.state == TaskState::Finished {
            cx.work_finished(&piece.label);
            self.queue.end(&piece, cx.now());
        } else if piece.attempt < self.spec.retries {
            self.queue.retry(piece, cx.now());
        } else {
            self.given_up += 1;
            self.queue.end(&piece, cx.now());
        }
        if self.waiting() > before {
            self.watch_locality(&work, cx);
        } else if !work.constraints.is_empty() && !self.held.is_empty() {
            self.use_offers(cx);
        }
        self.queue_changed(before, cx);
    }

    fn submit(&mut self, job: Job, is_last: bool, cx: &mut SchedulerContext) {
        let before = self.waiting();
        self.more_work_comes = !is_last;
        self.watch_locality(&job.work, cx);
        self.queue.push(job, cx);
        self.queue_changed(before, cx);
    }

    fn no_work_comes(&mut self, _: &mut SchedulerContext) {
        self.more_work_comes = false;
    }

    fn timer(&mut self, token: u64, cx: &mut SchedulerContext) {
        match self.timers.take(token) {
            Some(Timer::HoldEnds(offer)) => self.decline(offer, DeclineReason::HoldEnded, cx),
            Some(Timer::LocalityWaitEnds) => self.queue_changed(0, cx),
            Some(Timer::Revive) => self.tap.pay(
                self.spec.min_revive_interval,
                Timer::Revive,
                &mut self.timers,
                cx,
            ),
            None => {}
        }
    }

    fn is_cancelled(&self, token: u64) -> bool {
        self.timers.is_cancelled(token)
    }

    fn waiting(&self) -> u64 {
        self.queue.waiting()
    }

    fn next_need(&self) -> Option<&ResourceRequest> {
        self.queue
            .runnable_from(0)
            .map(|(_, progress)| &progress.stage().need)
    }

    fn beliefs(&self) -> Vec<(String, String)> {
        let mut beliefs = vec![
            belief("Tasks it believes live", self.tasks.len()),
            belief("Offers in hand", self.held.len()),
        ];
        beliefs.extend((self.given_up > 0).then(|| belief("Tasks given up", self.given_up)));
        beliefs
    }
}
