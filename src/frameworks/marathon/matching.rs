//! Which instances Marathon launches on an offer.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};

use super::app::AppState;
use super::launch_tokens::LaunchTokens;
use super::{AppIndex, Marathon, Timer};
use crate::frameworks::common::jobs::Start;
use crate::frameworks::context::SchedulerContext;
use crate::frameworks::matcher::{Matcher, Objection, Restraint};
use crate::model::{App, OfferMatching};
use crate::protocol::{AgentInfo, DeclineReason, MAX_TASKS, Offer, TaskInfo};
use crate::units::{AgentId, ResourceRequest, Resources, RoleId, Time, WorkloadIndex};

impl Marathon {
    /// Answers each offer by itself, at once. Follows `OfferProcessorImpl.processOffer`.
    pub(super) fn resource_offers(&mut self, offers: &[Offer], cx: &mut SchedulerContext<Timer>) {
        self.launch_tokens.refresh(cx.now());
        for offer in offers {
            match self.match_offer(offer, cx) {
                Ok(tasks) => {
                    cx.accept(vec![offer.id], tasks, Some(self.spec.accept_refuse_seconds))
                }
                // With no tokens left, matching was cut short, so the offer is wanted back soon.
                Err(reason) if self.launch_tokens.is_empty() => cx.decline(offer.id, None, reason),
                Err(reason) => cx.decline(offer.id, Some(self.spec.decline_offer_duration), reason),
            }
        }
        self.update_offer_demand(cx);
    }

    /// Gives the tasks to launch on the offer, or else the reason of the last app to turn it down.
    ///
    /// The apps take turns at what remains of the offer, one instance to a turn, and an app that
    /// does not fit drops out. Follows `OfferMatcherManagerActor.scheduleNextMatcherOrFinish`.
    fn match_offer(
        &mut self,
        offer: &Offer,
        cx: &mut SchedulerContext<Timer>,
    ) -> Result<Vec<TaskInfo>, DeclineReason> {
        let mut turns = self.first_turns();
        let mut remaining = offer.resources.clone();
        let mut tasks = Vec::new();
        let mut reason = DeclineReason::NothingToRun;
        while (tasks.len() as u64) < self.spec.max_instances_per_offer
            && self.instances.len() < MAX_TASKS
        {
            let Some(app) = turns.pop_front() else {
                break;
            };
            match self.match_resources(app, offer, &remaining, cx.now()) {
                Ok(resources) => {
                    remaining -= &resources;
                    tasks.push(self.launch(app, offer, resources, cx));
                    if let Some(next) = self.next_turn(app) {
                        turns.push_back(next);
                    }
                }
                Err(mismatch) => reason = mismatch,
            }
        }
        if tasks.is_empty() {
            // In 0.4, an entry that does not fit goes to the tail, so that it blocks no other.
            self.launch_queue.rotate();
            return Err(reason);
        }
        Ok(tasks)
    }

    /// The apps that see a new offer, in the order in which they see it.
    fn first_turns(&mut self) -> VecDeque<AppIndex> {
        match self.spec.matching {
            OfferMatching::HeadOfQueue => match self.launch_queue.head() {
                Some(app) => VecDeque::from([app]),
                None => VecDeque::new(),
            },
            OfferMatching::AllApps => {
                let mut short: Vec<AppIndex> = (0..self.apps.len())
                    .filter(|&app| self.apps[app].missing() > 0)
                    .collect();
                self.matching_rng.shuffle(&mut short);
                short.into()
            }
        }
    }

    /// The app that gets a further turn, after `app` has launched an instance.
    fn next_turn(&self, app: AppIndex) -> Option<AppIndex> {
        match self.spec.matching {
            OfferMatching::HeadOfQueue => self.launch_queue.head(),
            OfferMatching::AllApps if self.apps[app].missing() > 0 => Some(app),
            OfferMatching::AllApps => None,
        }
    }

    /// The resources that one instance of the app would take from what remains of the offer, or why
    /// it cannot go there. This changes nothing. It stands for `ResourceMatcher.matchResources`.
    fn match_resources(
        &self,
        app: AppIndex,
        offer: &Offer,
        remaining: &Resources,
        now: Time,
    ) -> Result<Resources, DeclineReason> {
        let instance = self.next_instance(app, now);
        if let Some(restraint) = instance.restraint() {
            return Err(restraint.into());
        }
        let mut usable = remaining.filter_by_role(|role| instance.accepts_role(role));
        let resources = usable
            .take(&instance.need())
            .map_err(DeclineReason::TooSmall)?;
        if let Some(objection) = instance.objection(offer.agent, &offer.agent_info) {
            return Err(objection.into());
        }
        Ok(resources)
    }

    pub(super) fn next_instance(&self, app: AppIndex, now: Time) -> NextInstance<'_> {
        NextInstance {
            app: &self.spec.apps[app],
            state: &self.apps[app],
            launch_tokens: &self.launch_tokens,
            now,
        }
    }

    /// Counts a new instance of the app, and describes its task for an ACCEPT of this offer.
    fn launch(
        &mut self,
        app: AppIndex,
        offer: &Offer,
        resources: Resources,
        cx: &mut SchedulerContext<Timer>,
    ) -> TaskInfo {
        let name = self.spec.apps[app].name.clone();
        self.launch_tokens.take();
        let mut task = TaskInfo::from_offer(offer, self.next_task_number, name, resources);
        task.workload = Some(WorkloadIndex::at(app));
        let number = self.add_instance(app, &task, &offer.agent_info, Start::Launched, cx);

        let state = &self.apps[app];
        let app = &self.spec.apps[app];
        let mut rng = state.latest_launch_rng();
        task.run_for = app.duration.draw(&mut rng);
        task.fails = rng.fraction() < app.failure_rate;
        task.hosts = state.hosted_scheduler(number);
        task
    }
}

/// The rules for placing one more instance of an app.
pub(super) struct NextInstance<'a> {
    app: &'a App,
    state: &'a AppState,
    launch_tokens: &'a LaunchTokens,
    now: Time,
}

impl Matcher for NextInstance<'_> {
    fn need(&self) -> Cow<'_, ResourceRequest> {
        Cow::Borrowed(&self.app.need)
    }

    fn accepts_role(&self, owner: RoleId) -> bool {
        match &self.app.accepted_roles {
            Some(accepted) => accepted.contains(&owner),
            None => true,
        }
    }

    fn objection(&self, _agent: AgentId, info: &AgentInfo) -> Option<Objection> {
        let failed = self.state.placed.first_failed(&self.app.constraints, info);
        failed.map(Objection::Constraint)
    }

    fn placed(&self, constraint: usize) -> Option<&BTreeMap<String, u64>> {
        self.state.placed.by_value(constraint)
    }

    fn restraint(&self) -> Option<Restraint> {
        let backoff = self.state.backoff;
        if backoff.is_active(self.now) {
            let until = backoff.deadline();
            Some(Restraint::Backoff { until })
        } else if self.launch_tokens.is_empty_at(self.now) {
            Some(Restraint::LaunchTokens)
        } else {
            None
        }
    }
}
