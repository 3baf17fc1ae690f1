//! Marathon: keeps each app's number of instances running.

mod profile;

use super::constraint_counts::ConstraintCounts;
use super::revive_throttle::ReviveThrottle;
use super::{Request, Scheduler, SchedulerContext, Timers, belief};
use crate::model::SimConfig;
use crate::model::{Host, MarathonSpec, Matching};
use crate::protocol::{
    Actor, DeclineReason, KillReason, Offer, Reason, StatusUpdate, TaskInfo, TaskState,
};
use crate::units::{
    AgentId, Duration, IdMap, ResourceRequest, Resources, Rng, SchedulerId, TaskId, Time,
};
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Marathon {
    spec: Rc<MarathonSpec>,
    /// In step with the spec's apps.
    apps: Vec<AppState>,
    /// An entry for each missing instance, as runs of one app. Only head-of-queue matching reads it.
    queue: VecDeque<(usize, u64)>,
    instances: IdMap<TaskId, Instance>,
    next_task: u64,
    is_registered: bool,
    tap: ReviveThrottle,
    /// Launch tokens left, and the refresh period they are of.
    tokens: (u64, u64),
    rng: Rng,
    timers: Timers<Timer>,
}

#[derive(Clone, Debug)]
struct AppState {
    wanted: u64,
    /// Instances are numbered from 1. Those below `next_number` that are not running are vacant.
    next_number: u64,
    vacant: BTreeSet<u64>,
    launches: u64,
    placed: ConstraintCounts,
    short_since: Time,
    delay: Option<Duration>,
    held_until: Time,
    /// As of the last review.
    wanted_offers: bool,
    /// By instance number.
    hosted: IdMap<u64, SchedulerId>,
    rng: Rng,
}

#[derive(Clone, Debug)]
struct Instance {
    app: usize,
    number: u64,
    agent: AgentId,
    is_surplus: bool,
    has_run: bool,
}

#[derive(Clone, Debug)]
enum Timer {
    Resize { app: usize, instances: u64 },
    BackoffEnds,
    Revive,
}

impl AppState {
    fn missing(&self) -> u64 {
        self.wanted.saturating_sub(self.next_number - 1) + self.vacant.len() as u64
    }
}

impl Marathon {
    pub fn new(spec: Rc<MarathonSpec>, config: &SimConfig, id: SchedulerId) -> Self {
        let apps = spec.apps.iter().map(|app| {
            let host = Host {
                marathon: id,
                app: app.name.to_string(),
            };
            let hosted = config
                .scheduler_ids()
                .filter(|other| config.framework(*other).spec.launched_by.as_ref() == Some(&host));
            AppState {
                wanted: 0,
                next_number: 1,
                vacant: BTreeSet::new(),
                launches: 0,
                placed: ConstraintCounts::default(),
                short_since: Time::ZERO,
                delay: None,
                held_until: Time::ZERO,
                wanted_offers: false,
                hosted: hosted
                    .map(|other| (config.framework(other).position + 1, other))
                    .collect(),
                rng: config.rng(Actor::Scheduler(id), &format!("app {}", app.name)),
            }
        });
        Self {
            apps: apps.collect(),
            tokens: (spec.launch_tokens.unwrap_or(u64::MAX), 0),
            spec,
            queue: VecDeque::new(),
            instances: IdMap::default(),
            next_task: 0,
            is_registered: false,
            tap: ReviveThrottle::default(),
            rng: config.rng(Actor::Scheduler(id), "matching order"),
            timers: Timers::default(),
        }
    }

    fn resize(&mut self, index: usize, wanted: u64, cx: &mut SchedulerContext) {
        self.change_app(index, cx.now(), |app| {
            app.wanted = wanted;
            app.next_number = app.next_number.min(wanted + 1);
            app.vacant.retain(|number| *number <= wanted);
        });
        let surplus = self
            .instances
            .matching(|_, own| own.app == index && own.number > wanted && !own.is_surplus);
        for task in Vec::from_iter(surplus.map(|(task, _)| *task)) {
            let instance = self.instances.get_mut(&task).expect("just listed");
            instance.is_surplus = true;
            cx.kill(task, instance.agent, KillReason::ScaledDown);
        }
    }

    /// Keeps the queue in step with the number of missing instances.
    fn change_app(&mut self, index: usize, now: Time, change: impl FnOnce(&mut AppState)) {
        let app = &mut self.apps[index];
        let before = app.missing();
        change(app);
        let after = app.missing();
        if before == 0 {
            app.short_since = now;
        }
        if self.spec.matching == Matching::HeadOfQueue {
            let mut excess = before.saturating_sub(after);
            for (_, count) in self.queue.iter_mut().filter(|(app, _)| *app == index) {
                let dropped = excess.min(*count);
                (*count, excess) = (*count - dropped, excess - dropped);
            }
            self.queue.retain(|(_, count)| *count > 0);
            self.enqueue(index, after.saturating_sub(before));
        }
    }

    fn enqueue(&mut self, app: usize, count: u64) {
        match self.queue.back_mut() {
            Some((last, run)) if *last == app => *run += count,
            _ if count > 0 => self.queue.push_back((app, count)),
            _ => {}
        }
    }

    fn match_offer(
        &mut self,
        offer: &Offer,
        cx: &mut SchedulerContext,
    ) -> Result<Vec<TaskInfo>, DeclineReason> {
        let mut candidates: VecDeque<usize> = match self.spec.matching {
            Matching::HeadOfQueue => self
                .queue
                .front()
                .map(|(app, _)| *app)
                .into_iter()
                .collect(),
            Matching::AllApps => (0..self.apps.len())
                .filter(|&app| self.apps[app].missing() > 0)
                .collect(),
        };
        self.rng.shuffle(candidates.make_contiguous());
        let (mut left, mut tasks, mut why) = (
            offer.resources.clone(),
            Vec::new(),
            DeclineReason::NothingToRun,
        );
        while let Some(app) = candidates.pop_front().filter(|_| {
            (tasks.len() as u64) < self.spec.max_instances_per_offer
                && self.instances.len() < crate::protocol::MAX_TASKS
        }) {
            match self.launch(app, offer, &mut left, cx) {
                Ok(task) => {
                    tasks.push(task);
                    match self.spec.matching {
                        Matching::HeadOfQueue => {
                            candidates.extend(self.queue.front().map(|(app, _)| *app))
                        }
                        Matching::AllApps => {
                            candidates.extend(Some(app).filter(|&app| self.apps[app].missing() > 0))
                        }
                    }
                }
                Err(refusal) => why = refusal,
            }
        }
        if let Some((app, count)) = self.queue.front_mut().filter(|_| tasks.is_empty()) {
            let app = *app;
            *count -= 1;
            self.queue.retain(|(_, count)| *count > 0);
            self.enqueue(app, 1);
        }
        if tasks.is_empty() {
            Err(why)
        } else {
            Ok(tasks)
        }
    }

    fn launch(
        &mut self,
        index: usize,
        offer: &Offer,
        left: &mut Resources,
        cx: &mut SchedulerContext,
    ) -> Result<TaskInfo, DeclineReason> {
        let spec = self.spec.clone();
        let (app, agent) = (&spec.apps[index], cx.config.agent(offer.agent));
        if cx.now() < self.apps[index].held_until || self.tokens.0 == 0 {
            return Err(DeclineReason::BackingOff);
        }
        let mut usable = left.only(|role| {
            app.accepted_roles
                .as_ref()
                .is_none_or(|accepted| accepted.contains(&role))
        });
        let resources = usable.take(&app.need).map_err(DeclineReason::TooSmall)?;
        if !self.apps[index].placed.admits(&app.constraints, agent) {
            return Err(DeclineReason::Constraints);
        }
        *left -= &resources;
        cx.work_started(&app.name, self.apps[index].short_since);
        let number = self.add_instance(
            index,
            TaskId {
                framework: offer.framework,
                number: self.next_task,
            },
            offer.agent,
            cx,
        );
        let state = &self.apps[index];
        let mut rng = state.rng.for_item(state.launches);
        let task = TaskInfo {
            run_for: app.duration.draw(&mut rng),
            fails: rng.fraction() < app.failure_rate,
            hosts: state.hosted.get(&number).copied(),
            ..TaskInfo::on(offer, self.next_task, app.name.clone(), resources)
        };
        self.next_task += 1;
        self.tokens.0 -= 1;
        Ok(task)
    }

    /// Gives the instance's number.
    fn add_instance(
        &mut self,
        index: usize,
        task: TaskId,
        agent: AgentId,
        cx: &SchedulerContext,
    ) -> u64 {
        let (spec, mut number) = (self.spec.clone(), 0);
        self.change_app(index, cx.now(), |state| {
            number = state.vacant.pop_first().unwrap_or(state.next_number);
            state.next_number = state.next_number.max(number + 1);
            state
                .placed
                .add(&spec.apps[index].constraints, cx.config.agent(agent));
            state.launches += 1;
        });
        self.instances.insert(
            task,
            Instance {
                app: index,
                number,
                agent,
                is_surplus: false,
                has_run: false,
            },
        );
        number
    }

    fn back_off(&mut self, index: usize, cx: &mut SchedulerContext) {
        let (app, state) = (&self.spec.apps[index], &mut self.apps[index]);
        let is_recent = cx.now() - state.held_until <= app.max_launch_delay;
        let delay = state
            .delay
            .filter(|_| is_recent)
            .map_or(app.backoff, |last| last.scaled(app.backoff_factor))
            .min(app.max_launch_delay);
        (state.delay, state.held_until) = (Some(delay), cx.now() + delay);
        self.timers.set(delay, Timer::BackoffEnds, cx);
    }

    fn refresh_tokens(&mut self, now: Time) {
        let period = now.nanos() / self.spec.launch_token_refresh.nanos();
        if period > self.tokens.1 {
            self.tokens = (self.spec.launch_tokens.unwrap_or(u64::MAX), period);
        }
    }

    /// Revives when an app starts wanting offers, and suppresses when none does.
    fn update_offer_demand(&mut self, cx: &mut SchedulerContext) {
        if !self.is_registered {
            return;
        }
        let (mut wants, mut has_begun) = (false, false);
        for app in &mut self.apps {
            let is_wanting = app.missing() > 0 && app.held_until <= cx.now();
            has_begun |= !std::mem::replace(&mut app.wanted_offers, is_wanting) && is_wanting;
            wants |= is_wanting;
        }
        if has_begun && (self.spec.revives || self.tap.suppressed) {
            self.tap.owe(self.spec.revive_repetitions).pay(
                self.spec.min_revive_interval,
                Timer::Revive,
                &mut self.timers,
                cx,
            );
        } else if !wants && self.spec.suppresses {
            self.tap.suppress(&mut self.timers, cx);
        } else if !wants {
            self.tap.cancel_revives(&mut self.timers);
        }
    }
}

impl Scheduler for Marathon {
    fn start(&mut self, cx: &mut SchedulerContext) {
        for (app, spec) in self.spec.clone().apps.iter().enumerate() {
            for &(at, instances) in &spec.sizes {
                if at <= cx.now() {
                    self.resize(app, instances, cx);
                } else {
                    self.timers
                        .set(at - cx.now(), Timer::Resize { app, instances }, cx);
                }
            }
        }
        cx.request(Request::Subscribe);
    }

    fn adopt(&mut self, task: &TaskInfo, cx: &mut SchedulerContext) {
        let index = self
            .spec
            .apps
            .binary_search_by(|app| crate::units::text::natural_order(&app.name, &task.label))
            .expect("the task is of an app");
        self.add_instance(index, task.id, task.agent, cx);
        self.instances
            .get_mut(&task.id)
            .expect("just added")
            .has_run = true;
        self.next_task = task.id.number + 1;
    }

    fn stores_state(&self) -> bool {
        true
    }

    fn restart(&mut self, cx: &mut SchedulerContext) {
        self.disconnected(cx);
        self.timers.set_again(cx);
        cx.request(Request::Subscribe);
    }

    fn disconnected(&mut self, _: &mut SchedulerContext) {
        self.is_registered = false;
        self.tap.reset(&mut self.timers);
    }

    fn scale(&mut self, app: usize, instances: u64, cx: &mut SchedulerContext) {
        let state = &mut self.apps[app];
        (state.delay, state.held_until, state.wanted_offers) = (None, Time::ZERO, false);
        self.resize(app, instances, cx);
        self.update_offer_demand(cx);
    }

    fn registered(&mut self, cx: &mut SchedulerContext) {
        self.is_registered = true;
        self.apps
            .iter_mut()
            .for_each(|app| app.wanted_offers = false);
        self.update_offer_demand(cx);
    }

    fn offers(&mut self, offers: Vec<Offer>, cx: &mut SchedulerContext) {
        self.refresh_tokens(cx.now());
        for offer in &offers {
            match self.match_offer(offer, cx) {
                Ok(tasks) => cx.accept(vec![offer.id], tasks, Some(self.spec.accept_refuse)),
                // Out of tokens, matching is cut short, and the offer is wanted back soon.
                Err(why) => cx.decline(
                    offer.id,
                    (self.tokens.0 > 0).then_some(self.spec.decline_refuse),
                    why,
                ),
            }
        }
        self.update_offer_demand(cx);
    }

    fn status(&mut self, update: StatusUpdate, cx: &mut SchedulerContext) {
        // Reconciliation says so again, and must not earn the token twice.
        let running = self
            .instances
            .get_mut(&update.task)
            .filter(|_| update.state == TaskState::Running);
        if running.is_some_and(|instance| !std::mem::replace(&mut instance.has_run, true)) {
            self.refresh_tokens(cx.now());
            self.tokens.0 = self.tokens.0.saturating_add(1);
        }
        let Some(instance) = update
            .state
            .is_terminal()
            .then(|| self.instances.remove(&update.task))
            .flatten()
        else {
            return;
        };
        let spec = self.spec.clone();
        let app = &spec.apps[instance.app];
        self.change_app(instance.app, cx.now(), |state| {
            state
                .placed
                .remove(&app.constraints, cx.config.agent(instance.agent));
            state
                .vacant
                .extend(Some(instance.number).filter(|_| !instance.is_surplus));
        });
        if update.state == TaskState::Finished {
            cx.work_finished(&app.name);
        }
        // An agent that is out of touch says nothing about the app.
        let is_out_of_touch = update.state == TaskState::Lost
            && matches!(
                update.reason,
                Some(
                    Reason::AgentRemoved
                        | Reason::AgentDisconnected
                        | Reason::MasterDisconnected
                        | Reason::Reconciliation
                )
            );
        if update.state != TaskState::Killed && !is_out_of_touch {
            self.back_off(instance.app, cx);
        }
        self.update_offer_demand(cx);
    }

    fn timer(&mut self, token: u64, cx: &mut SchedulerContext) {
        match self.timers.take(token) {
            Some(Timer::Resize { app, instances }) => self.scale(app, instances, cx),
            Some(Timer::Revive) => self.tap.pay(
                self.spec.min_revive_interval,
                Timer::Revive,
                &mut self.timers,
                cx,
            ),
            Some(Timer::BackoffEnds) | None => {}
        }
        self.update_offer_demand(cx);
    }

    fn is_cancelled(&self, token: u64) -> bool {
        self.timers.is_cancelled(token)
    }

    fn waiting(&self) -> u64 {
        self.apps.iter().map(AppState::missing).sum()
    }

    fn next_need(&self) -> Option<&ResourceRequest> {
        self.apps
            .iter()
            .zip(&self.spec.apps)
            .find(|(state, _)| state.missing() > 0)
            .map(|(_, app)| &app.need)
    }

    fn beliefs(&self) -> Vec<(String, String)> {
        let describe = |(state, app): (&AppState, &crate::model::App)| {
            belief(
                &format!("App {}", app.name),
                format!(
                    "{} of {} launched",
                    state.wanted - state.missing(),
                    state.wanted
                ),
            )
        };
        self.apps
            .iter()
            .zip(&self.spec.apps)
            .map(describe)
            .collect()
    }
}
