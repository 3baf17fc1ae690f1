//! Which instances Marathon launches on an offer.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};

use thin_vec::ThinVec;

use super::app::AppState;
use super::health::executor_check;
use super::{AppIndex, Context, Marathon};
use crate::frameworks::common::jobs::Start;
use crate::frameworks::matcher::{Matcher, Objection, Restraint};
use crate::model::{App, GpuScheduling, OfferMatching, Prober};
use crate::protocol::{
    AgentInfo, DeclineReason, MAX_TASKS, Offer, Operation, ReservationId, TaskInfo, TaskShape,
};
use crate::units::{
    AgentId, Duration, ResourceKind, ResourceRequest, Resources, RoleId, Time, WorkloadIndex,
};

/// The answer to one offer, while it is being put together.
pub(super) struct Reply {
    /// What of the offer any app may still use.
    pub remaining: Resources,
    pub operations: ThinVec<Operation>,
    pub tasks: Vec<TaskInfo>,
}

impl Marathon {
    /// Answers each offer by itself, at once. Follows `OfferProcessorImpl.processOffer`.
    pub(super) fn resource_offers(&mut self, offers: &[Offer], cx: Context) {
        self.launch_tokens.refresh(cx.now());
        for offer in offers {
            match self.match_offer(offer, cx) {
                Ok(reply) => {
                    let refuse = Some(self.spec.accept_refuse_seconds);
                    cx.accept_with_operations(&[offer.id], reply.operations, reply.tasks, refuse);
                }
                // With no tokens left, matching was cut short, so the offer is wanted back soon.
                Err(reason) if self.launch_tokens.is_empty() => cx.decline(offer.id, None, reason),
                Err(reason) => cx.decline(offer.id, Some(self.spec.decline_offer_duration), reason),
            }
        }
        self.update_offer_demand(cx);
    }

    /// Gives what to do with the offer, or else the reason of the last app to turn it down.
    ///
    /// The apps take turns at what remains of the offer, one instance to a turn, and an app that
    /// does not fit drops out. Follows `OfferMatcherManagerActor.scheduleNextMatcherOrFinish`.
    fn match_offer(&mut self, offer: &Offer, cx: Context) -> Result<Reply, DeclineReason> {
        let mut reply = Reply {
            remaining: offer.resources.clone(),
            operations: ThinVec::new(),
            tasks: Vec::new(),
        };
        self.use_volumes(offer, &mut reply, cx);

        let mut turns = self.first_turns();
        let mut matched = reply.tasks.len() as u64;
        let mut reason = DeclineReason::NothingToRun;
        while matched < self.spec.max_instances_per_offer && self.instances.len() < MAX_TASKS {
            // With no token left, every app turns the offer down, and only the last one's reason
            // counts.
            if self.launch_tokens.is_empty() {
                turns.drain(..turns.len().saturating_sub(1));
            }
            let Some(app) = turns.pop_front() else {
                break;
            };
            match self.match_resources(app, offer, &reply.remaining, cx.now()) {
                Ok(resources) => {
                    reply.remaining -= &resources;
                    if self.spec.apps[app].is_resident() {
                        self.reserve(app, offer, resources.unreserved, &mut reply, cx);
                    } else {
                        reply.tasks.push(self.launch(app, offer, resources, cx));
                    }
                    matched += 1;
                    turns.extend(self.next_turn(app));
                }
                Err(mismatch) => reason = mismatch,
            }
        }
        if reply.tasks.is_empty() && reply.operations.is_empty() {
            // In 0.4, an entry that does not fit goes to the tail, so that it blocks no other.
            self.launch_queue.rotate();
            return Err(reason);
        }
        Ok(reply)
    }

    /// The apps that see a new offer, in the order in which they see it.
    fn first_turns(&mut self) -> VecDeque<AppIndex> {
        match self.spec.matching {
            OfferMatching::HeadOfQueue => match self.launch_queue.head() {
                Some(app) => VecDeque::from([app]),
                None => VecDeque::new(),
            },
            OfferMatching::AllApps => {
                let mut short = self.apps.short().to_vec();
                self.matching_rng.shuffle(&mut short);
                short.into()
            }
        }
    }

    /// The app that gets a further turn, after `app` has had an instance matched.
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
        if !instance.runs_in(offer.role) {
            return Err(DeclineReason::OtherRole);
        }
        if instance.is_tied_to_volume() {
            return Err(DeclineReason::NotItsVolume);
        }
        let mut usable = remaining.filter_by_role(|role| instance.accepts_role(role));
        let resources = usable
            .take(&instance.need())
            .map_err(DeclineReason::TooSmall)?;
        if let Some(objection) = instance.objection(offer.agent, &offer.agent_info) {
            return Err(objection.into());
        }
        if instance.avoids_gpus() && !remaining.amount(ResourceKind::GPUS).is_zero() {
            return Err(DeclineReason::ScarceGpus);
        }
        Ok(resources)
    }

    /// Whether the app has an instance missing, and nothing holds its launch back.
    pub(super) fn may_launch(&self, app: AppIndex, now: Time) -> bool {
        self.apps[app].missing() > 0 && self.next_instance(app, now).restraint().is_none()
    }

    pub(super) fn next_instance(&self, app: AppIndex, now: Time) -> NextInstance<'_> {
        NextInstance {
            marathon: self,
            app: &self.spec.apps[app],
            state: &self.apps[app],
            now,
        }
    }

    /// Counts a new instance of the app, and describes its task for an ACCEPT of this offer.
    pub(super) fn launch(
        &mut self,
        app: AppIndex,
        offer: &Offer,
        resources: Resources,
        cx: Context,
    ) -> TaskInfo {
        let name = self.spec.apps[app].name.clone();
        self.launch_tokens.take();
        let mut shape = TaskShape::from_offer(offer, name, resources);
        shape.workload = Some(WorkloadIndex::at(app));
        shape.health_check = executor_check(&self.spec.apps[app].checks);
        let mut task = TaskInfo::from_offer(offer, self.next_task_number, self.shapes.share(shape));
        let number = self.add_instance(app, &task, &offer.agent_info, Start::Launched, cx);

        let state = &mut self.apps[app];
        let app = &self.spec.apps[app];
        let mut rng = state.next_launch_rng();
        task.run_for = app.duration.draw(&mut rng);
        task.fails = rng.fraction() < app.failure_rate;
        task.hosts = state.hosted_scheduler(number);
        task.startup_time = if state.release.is_healthy {
            app.checks.startup_time.draw(&mut rng)
        } else {
            Duration::FOREVER
        };
        task
    }
}

/// The rules for placing one more instance of an app.
pub(super) struct NextInstance<'a> {
    marathon: &'a Marathon,
    app: &'a App,
    state: &'a AppState,
    now: Time,
}

impl NextInstance<'_> {
    /// Whether it may use an offer that is made to this role.
    fn runs_in(&self, role: RoleId) -> bool {
        let is_own = match self.app.own_role {
            Some(own) => role == own,
            None => self.marathon.default_roles.contains(&role),
        };
        // Nothing can be reserved for the default role.
        is_own && !(self.app.is_resident() && role == RoleId::ANY)
    }

    /// Whether every missing instance already has a volume that it must go back to.
    fn is_tied_to_volume(&self) -> bool {
        self.app.is_resident() && !self.state.needs_new_volume()
    }

    /// Follows `Availability.offerAvailable` at v1.9.109.
    fn is_kept_off_by_maintenance(&self, info: &AgentInfo) -> bool {
        let spec = &self.marathon.spec;
        let Some(window) = info.unavailability.filter(|_| spec.maintenance_mode) else {
            return false;
        };
        self.now + spec.draining_seconds >= window.start && self.now < window.end
    }
}

impl Matcher for NextInstance<'_> {
    fn need(&self) -> Cow<'_, ResourceRequest> {
        Cow::Borrowed(&self.state.release.need)
    }

    fn goes_by_need_alone(&self) -> bool {
        self.app.constraints.is_empty()
            && self.app.accepted_roles.is_none()
            && !self.app.is_resident()
    }

    fn accepts_role(&self, owner: RoleId) -> bool {
        if self.is_tied_to_volume() {
            return true;
        }
        // A new volume is made of unreserved resources alone.
        if self.app.is_resident() && owner != RoleId::ANY {
            return false;
        }
        match &self.app.accepted_roles {
            Some(accepted) => accepted.contains(&owner),
            None => true,
        }
    }

    fn off_limits(&self, info: &AgentInfo, unused: &Resources) -> Resources {
        let mut labelled = Resources::default();
        if !info.reservations.is_empty() && !self.is_tied_to_volume() {
            for reservation in self.marathon.take_labelled(info, &mut unused.clone()) {
                labelled += &reservation.reserved();
            }
        }
        labelled
    }

    /// See `ResourceMatcher.scala` at v1.9.109.
    fn avoids_gpus(&self) -> bool {
        self.marathon.spec.gpu_scheduling_behavior == GpuScheduling::Restricted
            && self
                .state
                .release
                .need
                .scalars
                .get(ResourceKind::GPUS)
                .is_zero()
            && !self.is_tied_to_volume()
    }

    fn awaited_volumes(&self) -> Vec<(AgentId, ReservationId)> {
        let idle = || self.state.idle_volumes();
        if !self.is_tied_to_volume() || idle().any(|volume| !volume.is_confirmed) {
            return Vec::new();
        }
        idle().map(|volume| (volume.agent, volume.id)).collect()
    }

    fn objection(&self, agent: AgentId, info: &AgentInfo) -> Option<Objection> {
        if self.is_tied_to_volume() {
            let has_volume = self
                .state
                .idle_volumes()
                .any(|volume| volume.agent == agent);
            return (!has_volume).then_some(Objection::NotItsVolume);
        }
        if let Some(position) = self.state.placed.first_failed(&self.app.constraints, info) {
            return Some(Objection::Constraint(position));
        }
        self.is_kept_off_by_maintenance(info)
            .then_some(Objection::Maintenance)
    }

    fn placed(&self, constraint: usize) -> Option<&BTreeMap<String, u64>> {
        self.state.placed.by_value(constraint)
    }

    fn restraint(&self) -> Option<Restraint> {
        let backoff = self.state.backoff;
        if backoff.is_active(self.now) {
            let runs_checks = self.app.checks.prober() == Some(Prober::Marathon);
            Some(Restraint::Backoff {
                until: backoff.deadline(),
                counts_health_kills: runs_checks && self.marathon.spec.health_kills_back_off,
            })
        } else if self.marathon.launch_tokens.is_empty_at(self.now) {
            Some(Restraint::LaunchTokens)
        } else {
            None
        }
    }
}
