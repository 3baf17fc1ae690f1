//! A Jenkins master with the Mesos plugin. Each Mesos task is a build agent with a few build slots.

mod profile;

use super::revive_throttle::ReviveThrottle;
use super::slots::SlotPool;
use super::{Job, Request, Scheduler, SchedulerContext, Timers, belief};
use crate::model::JenkinsSpec;
use crate::protocol::{Call, DeclineReason, KillReason, Offer, StatusUpdate, TaskInfo};
use crate::units::{AgentId, Duration, IdMap, ResourceRequest, TaskId, Time};
use std::collections::VecDeque;
use std::rc::Rc;

const LAUNCH_FILTER: Duration = Duration::from_secs(1);
const CHECK_PERIOD: Duration = Duration::from_secs(60);
const REVIVE_PERIOD: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct Jenkins {
    spec: Rc<JenkinsSpec>,
    builds: SlotPool,
    /// Build agents asked for and not yet launched, as runs of equal ones.
    requests: VecDeque<Requests>,
    /// Launched and not known to have ended.
    launched: IdMap<TaskId, BuildAgent>,
    next_task: u64,
    link: Link,
    tap: ReviveThrottle,
    is_provisioning: bool,
    timers: Timers<Timer>,
}

#[derive(Clone, Debug)]
struct BuildAgent {
    host: AgentId,
    /// Zero once it has gone offline.
    slots: u64,
    is_being_killed: bool,
}

#[derive(Clone, Debug)]
struct Requests {
    count: u64,
    slots: u64,
    need: ResourceRequest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Link {
    Down,
    Subscribing,
    Up { since: Time },
}

#[derive(Clone, Debug)]
enum Timer {
    Provision,
    BuildEnds(TaskId),
    Check,
    Revive,
}

impl Jenkins {
    pub fn new(spec: Rc<JenkinsSpec>) -> Self {
        Self {
            spec,
            builds: SlotPool::default(),
            requests: VecDeque::new(),
            launched: IdMap::default(),
            next_task: 0,
            link: Link::Down,
            tap: ReviveThrottle::default(),
            is_provisioning: false,
            timers: Timers::default(),
        }
    }

    /// Builds that no free, starting or requested slot will take.
    fn uncovered_builds(&self) -> u64 {
        let starting = self
            .launched
            .unordered()
            .filter(|(task, _)| !self.builds.workers().contains_key(task))
            .map(|(_, own)| own.slots);
        let requested: u64 = self
            .requests
            .iter()
            .map(|requests| requests.count * requests.slots)
            .sum();
        self.waiting()
            .saturating_sub(self.builds.free_slots() + starting.sum::<u64>() + requested)
    }

    fn run_builds(&mut self, cx: &mut SchedulerContext) {
        self.builds.dispatch(Timer::BuildEnds, &mut self.timers, cx);
        if !self.is_provisioning && self.uncovered_builds() > 0 {
            self.is_provisioning = true;
            self.timers
                .set(self.spec.provision_delay, Timer::Provision, cx);
        }
    }

    fn provision(&mut self, cx: &mut SchedulerContext) {
        self.is_provisioning = false;
        let (builds, spec) = (self.uncovered_builds(), &self.spec);
        for (count, slots) in [
            (builds / spec.max_executors, spec.max_executors),
            (1, builds % spec.max_executors),
        ] {
            let need = spec.build_agent(slots);
            match self.requests.back_mut() {
                _ if count * slots == 0 => {}
                Some(last) if last.slots == slots => last.count += count,
                _ => self.requests.push_back(Requests { count, slots, need }),
            }
        }
        match self.link {
            _ if builds == 0 => {}
            Link::Down => self.subscribe(cx),
            Link::Subscribing => {}
            Link::Up { .. } if self.spec.revive_on_request || self.spec.suppress_when_idle => {
                self.revive(Duration::ZERO, cx)
            }
            Link::Up { .. } => {}
        }
    }

    fn revive(&mut self, not_within: Duration, cx: &mut SchedulerContext) {
        self.tap
            .owe(1)
            .pay(not_within, Timer::Revive, &mut self.timers, cx);
        if self.spec.suppress_when_idle {
            self.tap
                .owe(1)
                .pay(REVIVE_PERIOD, Timer::Revive, &mut self.timers, cx);
        }
    }

    fn subscribe(&mut self, cx: &mut SchedulerContext) {
        (self.link, self.tap.suppressed) = (Link::Subscribing, false);
        cx.request(Request::Subscribe);
    }

    /// Launches the first request that fits.
    fn launch_on(&mut self, offer: &Offer, cx: &mut SchedulerContext) -> Result<(), DeclineReason> {
        let first = self.requests.front().ok_or(DeclineReason::NothingToRun)?;
        if !self
            .spec
            .admits(&cx.config.agent(offer.agent).spec.attributes)
        {
            return Err(DeclineReason::Constraints);
        }
        let index = self
            .requests
            .iter()
            .position(|requests| offer.resources.fits(&requests.need).is_ok());
        let need = index.map_or(&first.need, |index| &self.requests[index].need);
        let resources = offer
            .resources
            .clone()
            .take(need)
            .map_err(DeclineReason::TooSmall)?;
        let index = index.expect("it fitted");
        let task = TaskInfo {
            connects_after: Some(self.spec.agent_boot),
            ..TaskInfo::on(offer, self.next_task, "build-agent".into(), resources)
        };
        self.next_task += 1;
        self.launched.insert(
            task.id,
            BuildAgent {
                host: offer.agent,
                slots: self.requests[index].slots,
                is_being_killed: false,
            },
        );
        self.requests[index].count -= 1;
        self.requests.retain(|requests| requests.count > 0);
        cx.accept(vec![offer.id], vec![task], Some(LAUNCH_FILTER));
        Ok(())
    }

    fn check_build_agents(&mut self, cx: &mut SchedulerContext) {
        let expired = |since: Time| cx.now() - since > self.spec.idle_termination;
        let is_idle = |task| {
            self.builds
                .workers()
                .get(task)
                .and_then(|worker| worker.idle_since())
                .is_some_and(expired)
        };
        let alive = self.launched.matching(|_, own| !own.is_being_killed);
        let unwanted = alive
            .filter(|(task, own)| own.slots == 0 || is_idle(task))
            .map(|(task, _)| *task);
        for task in Vec::from_iter(unwanted) {
            let own = self.launched.get_mut(&task).expect("just listed");
            own.is_being_killed = true;
            self.builds.stop(task);
            cx.kill(task, own.host, KillReason::Idle);
        }
        self.leave_if_unneeded(cx);
        self.timers.set(CHECK_PERIOD, Timer::Check, cx);
    }

    fn leave_if_unneeded(&mut self, cx: &mut SchedulerContext) {
        let has_lived =
            matches!(self.link, Link::Up { since } if cx.now() - since >= self.spec.minimum_life);
        if self.spec.on_demand_registration
            && has_lived
            && self.requests.is_empty()
            && self.launched.is_empty()
        {
            self.link = Link::Down;
            self.tap.cancel_revives(&mut self.timers);
            cx.call(Call::Teardown);
        }
    }
}

impl Scheduler for Jenkins {
    fn start(&mut self, cx: &mut SchedulerContext) {
        self.timers.set(CHECK_PERIOD, Timer::Check, cx);
        if !self.spec.on_demand_registration {
            self.subscribe(cx);
        }
    }

    fn adopt(&mut self, task: &TaskInfo, cx: &mut SchedulerContext) {
        self.next_task = task.id.number + 1;
        self.launched.insert(
            task.id,
            BuildAgent {
                host: task.agent,
                slots: self.spec.max_executors,
                is_being_killed: false,
            },
        );
        if self.link == Link::Down {
            self.subscribe(cx);
        }
    }

    fn disconnected(&mut self, _: &mut SchedulerContext) {
        self.link = Link::Subscribing;
        self.tap.reset(&mut self.timers);
    }

    fn registered(&mut self, cx: &mut SchedulerContext) {
        self.link = Link::Up { since: cx.now() };
        if self.spec.suppress_when_idle && self.requests.is_empty() {
            self.tap.suppress(&mut self.timers, cx);
        }
    }

    fn offers(&mut self, offers: Vec<Offer>, cx: &mut SchedulerContext) {
        for offer in &offers {
            if let Err(why) = self.launch_on(offer, cx) {
                let is_idle = self.requests.is_empty()
                    && !(self.spec.idle_needs_empty_build_queue && self.waiting() > 0);
                cx.decline(offer.id, self.spec.idle_decline.filter(|_| is_idle), why);
            }
        }
        if self.spec.suppress_when_idle && self.requests.is_empty() {
            self.tap.suppress(&mut self.timers, cx);
        }
    }

    fn status(&mut self, update: StatusUpdate, cx: &mut SchedulerContext) {
        if update.state.is_terminal() && self.launched.remove(&update.task).is_some() {
            self.builds
                .disconnect(update.task, &mut self.timers, cx.now());
            self.run_builds(cx);
            self.leave_if_unneeded(cx);
        }
    }

    fn submit(&mut self, job: Job, _: bool, cx: &mut SchedulerContext) {
        self.builds.queue.push(job, cx);
        self.run_builds(cx);
    }

    fn timer(&mut self, token: u64, cx: &mut SchedulerContext) {
        match self.timers.take(token) {
            Some(Timer::Provision) => self.provision(cx),
            Some(Timer::BuildEnds(task)) => {
                self.builds.finish(task, token, cx);
                self.run_builds(cx);
            }
            Some(Timer::Check) => self.check_build_agents(cx),
            Some(Timer::Revive) => self.revive(REVIVE_PERIOD, cx),
            None => {}
        }
    }

    fn is_cancelled(&self, token: u64) -> bool {
        self.timers.is_cancelled(token)
    }

    fn worker_connected(&mut self, task: TaskId, cx: &mut SchedulerContext) {
        if let Some(&BuildAgent { slots, .. }) = self.launched.get(&task) {
            self.builds.connect(task, slots, cx.now());
            self.run_builds(cx);
        }
    }

    fn worker_gone(&mut self, task: TaskId, cx: &mut SchedulerContext) {
        self.launched
            .get_mut(&task)
            .into_iter()
            .for_each(|own| own.slots = 0);
        self.builds.disconnect(task, &mut self.timers, cx.now());
        self.run_builds(cx);
    }

    fn waiting(&self) -> u64 {
        self.builds.queue.waiting()
    }

    fn wanted(&self) -> u64 {
        self.requests.iter().map(|requests| requests.count).sum()
    }

    fn next_need(&self) -> Option<&ResourceRequest> {
        self.requests.front().map(|requests| &requests.need)
    }

    fn beliefs(&self) -> Vec<(String, String)> {
        vec![
            belief("Builds running", self.builds.queue.running()),
            belief("Build agents wanted", self.wanted()),
            belief("Build agents launched", self.launched.len()),
            belief("Build agents connected", self.builds.workers().len()),
        ]
    }
}
