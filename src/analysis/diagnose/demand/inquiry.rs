//! One workload's question, from what it lacks to the finished [`Wait`].

use super::answers::{self, Answer};
use super::funnel::Funnel;
use super::survey::{Launched, Survey};
use super::{FunnelStep, Reason, Search, Wait};
use crate::allocator::eligibility::QuotaBook;
use crate::analysis::diagnose::explain::Sentence;
use crate::analysis::observe::ledger::Deployment;
use crate::cluster::DriverState;
use crate::frameworks::{Matcher, profile};
use crate::model::Workload;
use crate::protocol::{Actor, FrameworkInfo};
use crate::scenario::Scenario;
use crate::units::{
    AgentId, Duration, FrameworkId, Owner, Quantities, ResourceRequest, Resources, RoleId,
    SchedulerId, Time, WorkloadId,
};

/// A job that arrived less than this long ago may only be on its way into a healthy scheduler.
const SUBMISSION_TIME: Duration = Duration::from_secs(1);

/// At most this many of one framework's overdue jobs are counted.
const MAX_OVERDUE_JOBS: usize = 100_000;

/// How much of the cluster an account must look at.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only as much as decides the cause.
    Cause,
    /// Every agent, so that the funnel adds up to the whole cluster.
    EveryAgent,
}

/// The search for an agent for one workload's next Mesos task.
pub struct Inquiry<'a> {
    pub survey: &'a Survey<'a>,
    pub id: WorkloadId,
    pub matcher: &'a dyn Matcher,
    pub depth: Depth,
    /// The roles that the task could be launched in.
    pub roles: &'a [RoleId],
    needs_ports: bool,
    /// Whether the scheduler or the master would launch nothing, whatever were offered.
    pub is_not_launching: bool,
    /// Whether the allocator would offer the framework nothing, whatever were free.
    pub is_not_allocating: bool,
    /// Whether the quota of each of its roles keeps the task, or the whole gang, from it.
    pub is_capped: bool,
    /// These two are in the order of `roles`, each narrowed to its role.
    pub quota_books: Vec<QuotaBook>,
    pub quota_books_with_held_offers: Vec<QuotaBook>,
}

/// The tasks of jobs that have arrived, and that their scheduler has not been given.
#[derive(Clone, Copy, Default)]
struct Overdue {
    tasks: u64,
    since: Option<Time>,
}

/// A task that has been starting for this long is not merely on its way.
const SLOW_START: Duration = Duration::from_secs(60);

/// A service that is short of healthy instances for this long is waiting, however slowly it starts.
const MAX_UNHEALTHY: Duration = Duration::from_secs(600);

impl<'a> Survey<'a> {
    /// Since when the workload has waited without a break, if it is waiting. This is cheap.
    pub fn waiting_since(&self, id: WorkloadId) -> Option<Time> {
        let known = self.ledger.workload(id).waiting_since;
        let driver = self.cluster().driver(id.scheduler);
        let overdue = || driver.first_overdue(id.index, self.now - SUBMISSION_TIME);
        let since = known.or_else(overdue).or_else(|| self.slow_start(id));
        let of_deployment = self.stalled_deployment(id).map(|own| own.last_progress);
        let all = [since, of_deployment, self.unhealthy_since(id)];
        all.into_iter().flatten().min()
    }

    /// The service's deployment, if it has gone without progress for longer than a sound instance
    /// takes to launch and to be seen to be ready.
    pub fn stalled_deployment(&self, id: WorkloadId) -> Option<Deployment> {
        let totals = self.ledger.workload(id);
        let deployment = totals.open_deployment()?;
        let has_launched = totals.work.last_launch >= deployment.started;
        let usual_step = if has_launched {
            self.usual_start(id)
        } else {
            SLOW_START
        };
        (self.now - deployment.last_progress >= usual_step).then_some(deployment)
    }

    /// Since when the service has had too few healthy instances with no more becoming so, if that
    /// is longer than a sound instance takes.
    pub fn unhealthy_since(&self, id: WorkloadId) -> Option<Time> {
        let since = self.ledger.workload(id).health?.stalled_since()?;
        let patience = self.usual_start(id).min(MAX_UNHEALTHY);
        (self.now - since >= patience).then_some(since)
    }

    /// The time within which a sound instance is launched, and is seen to be ready.
    fn usual_start(&self, id: WorkloadId) -> Duration {
        match self.scenario().workload(id) {
            Workload::Service(app) => SLOW_START + app.checks.time_to_ready(),
            Workload::Jobs(_) => SLOW_START,
        }
    }

    /// Since when a job's tasks have been starting, if that is so long ago that they count as
    /// waiting again. A service's instances count from the first.
    fn slow_start(&self, id: WorkloadId) -> Option<Time> {
        let totals = self.ledger.workload(id);
        let since = totals.starting_since?;
        if totals.is_service || self.now - since < SLOW_START {
            return None;
        }
        Some(since)
    }

    /// Why the workload is waiting, if it is.
    pub fn wait_of(&self, id: WorkloadId, depth: Depth) -> Option<Wait> {
        let waiting_since = self.waiting_since(id)?;
        let totals = self.ledger.workload(id);
        let overdue = self.overdue(id);
        let slow_starters = self.slow_start(id).map_or(0, |_| totals.work.starting);
        let mut count = totals.unmet() + overdue.tasks + slow_starters;
        let is_unhealthy = self.unhealthy_since(id).is_some();
        if is_unhealthy {
            count = totals.wanted.saturating_sub(totals.healthy());
        }
        let deployment = self.stalled_deployment(id);
        if let Some(deployment) = deployment {
            count = totals
                .wanted
                .saturating_sub(deployment.ready)
                .max(count)
                .max(1);
        }
        if count == 0 {
            return None;
        }

        let queued = totals.work.waiting;
        let mut search = None;
        let mut answer = None;
        if queued > 0
            && let Some(matcher) = self.matcher(id)
        {
            let inquiry = Inquiry::new(self, id, matcher.as_ref(), depth);
            let funnel = self.funnels.get(&inquiry);
            let found = answers::for_funnel(&inquiry, &funnel);
            search = Some(inquiry.summarise(&funnel, found.reason));
            answer = Some(found);
        }
        let workload = self.scenario().workload(id);
        let answer = if let Workload::Service(app) = workload {
            let found = answers::for_service(self, id, queued, answer);
            match deployment {
                Some(deployment) => {
                    let mut answer =
                        found.unwrap_or_else(|| answers::for_deployment(self, id, app, deployment));
                    answer
                        .sentences
                        .extend(answers::capacity_rule(self, id, app, deployment));
                    answer
                }
                None if is_unhealthy => {
                    found.unwrap_or_else(|| answers::for_unhealthy(self, id, app))
                }
                None => found.unwrap_or_else(|| answers::for_unsubmitted_jobs(self, id)),
            }
        } else if let Some(answer) = answer {
            answer
        } else if overdue.tasks == 0 && slow_starters > 0 {
            answers::for_slow_tasks(self, id)
        } else {
            answers::for_unsubmitted_jobs(self, id)
        };

        let Answer { reason, sentences } = answer;
        Some(Wait {
            workload: id,
            framework: self.scenario().framework(id.scheduler).name.clone(),
            name: workload.name().to_string(),
            is_service: workload.is_service(),
            is_deploying: deployment.is_some(),
            at: self.now,
            count,
            since: totals
                .oldest_wait()
                .or(overdue.since)
                .unwrap_or(waiting_since),
            reason,
            sentences,
            search,
        })
    }

    fn matcher(&self, id: WorkloadId) -> Option<Box<dyn Matcher + 'a>> {
        let driver = self.cluster().driver(id.scheduler);
        driver.matcher(id.index, self.now)
    }

    fn overdue(&self, id: WorkloadId) -> Overdue {
        let driver = self.cluster().driver(id.scheduler);
        let jobs = driver.overdue_jobs(self.now - SUBMISSION_TIME);
        let mut overdue = Overdue::default();
        for job in jobs.take(MAX_OVERDUE_JOBS) {
            self.spend(1);
            if job.id.workload == id {
                overdue.tasks = overdue.tasks.saturating_add(job.opening_tasks());
                overdue.since.get_or_insert(job.arrived_at);
            }
        }
        overdue
    }

    /// A sentence that begins with the workload's name.
    pub(super) fn about(&self, id: WorkloadId) -> Sentence {
        Sentence::default().workload(id, self.scenario())
    }

    /// A sentence that begins with the framework's name.
    pub(super) fn about_framework(&self, id: SchedulerId) -> Sentence {
        Sentence::default().name(Actor::Scheduler(id), self.scenario())
    }
}

impl<'a> Inquiry<'a> {
    fn new(survey: &'a Survey<'a>, id: WorkloadId, matcher: &'a dyn Matcher, depth: Depth) -> Self {
        let scenario = survey.scenario();
        let roles = scenario
            .framework(id.scheduler)
            .spec
            .roles_of(scenario.workload(id));
        let narrowed =
            |book: &QuotaBook| roles.iter().map(|&role| book.narrowed_to(role)).collect();
        let mut inquiry = Self {
            survey,
            id,
            matcher,
            depth,
            roles,
            needs_ports: matcher.need().ports > 0,
            is_not_launching: false,
            is_not_allocating: false,
            is_capped: false,
            quota_books: narrowed(survey.quota_book()),
            quota_books_with_held_offers: narrowed(&survey.held_offers().quota_book),
        };
        inquiry.is_not_launching = answers::why_not_launching(&inquiry).is_some();
        inquiry.is_not_allocating = answers::why_not_allocating(&inquiry).is_some();
        inquiry.is_capped = inquiry.find_if_capped();
        // Its words cost about as much as a look at this many agents.
        survey.spend(100);
        inquiry
    }

    fn find_if_capped(&self) -> bool {
        let eligibility = self.survey.ledger.eligibility();
        let need = self.need_at_once();
        let mut roles = self.roles.iter().zip(&self.quota_books);
        roles.all(|(&role, book)| eligibility.is_capped(role, self.survey.unused(), book, &need))
    }

    /// What is unused on the agent, less what is labelled for another task's volume. Ports are left
    /// out unless they matter.
    pub fn within_limits(&self, agent: AgentId) -> Resources {
        let info = self.survey.agent_info(agent);
        let do_ports_matter = self.needs_ports || !info.reservations.is_empty();
        let mut unused = self.survey.unused_on(agent, do_ports_matter);
        unused -= &self.matcher.off_limits(info, &unused);
        unused
    }

    /// The scalars that must be had at one time: those of one task, or of a whole gang.
    pub fn need_at_once(&self) -> ResourceRequest {
        let one = self.matcher.need();
        let each = one.scalars.iter();
        let all: Quantities = each
            .map(|(kind, amount)| (kind, amount.times(self.gang_size())))
            .collect();
        ResourceRequest::from(all)
    }

    pub fn scenario(&self) -> &'a Scenario {
        self.survey.scenario()
    }

    pub fn workload(&self) -> Workload<'a> {
        self.scenario().workload(self.id)
    }

    /// The workload's scheduler.
    pub fn actor(&self) -> Actor {
        Actor::Scheduler(self.id.scheduler)
    }

    pub fn info(&self) -> &'a FrameworkInfo {
        &self.scenario().framework(self.id.scheduler).spec.info
    }

    /// The id under which the framework is subscribed, if it is.
    pub fn framework_id(&self) -> Option<FrameworkId> {
        match self.survey.cluster().driver(self.id.scheduler).state() {
            DriverState::Subscribed(id) => Some(id),
            _ => None,
        }
    }

    /// How many tasks must be launched together, which is 1 unless they are a gang.
    pub fn gang_size(&self) -> u64 {
        self.matcher.gang().map_or(1, |gang| gang.size)
    }

    /// What the framework calls its worker processes, if the workload runs inside such.
    pub fn worker_noun(&self) -> Option<&'static str> {
        let spec = &self.scenario().framework(self.id.scheduler).spec;
        profile(spec).capabilities().worker_noun
    }

    /// What one of the Mesos tasks that the workload needs is called.
    pub fn noun(&self) -> &'static str {
        let own = if self.workload().is_service() {
            "instance"
        } else {
            "task"
        };
        self.worker_noun().unwrap_or(own)
    }

    /// The framework's worker processes that it counts and that are not running.
    pub fn launched_workers(&self) -> Launched {
        self.survey.launched(Owner {
            scheduler: self.id.scheduler,
            workload: None,
        })
    }

    pub fn about(&self) -> Sentence {
        self.survey.about(self.id)
    }

    pub fn about_framework(&self) -> Sentence {
        self.survey.about_framework(self.id.scheduler)
    }

    fn summarise(&self, funnel: &Funnel, reason: Reason) -> Search {
        let mut steps: Vec<FunnelStep> = Vec::new();
        for stopped in &funnel.steps {
            steps.push(FunnelStep {
                label: answers::label(stopped.stop, self),
                agents: stopped.agents.len() as u64,
            });
        }
        let takers = funnel.takers.len() as u64;
        let ledger = self.survey.ledger;
        let queued = ledger.workload(self.id).work.waiting;
        let tasks = match self.worker_noun() {
            Some(_) => ledger.framework(self.id.scheduler).wanted.min(queued),
            None if reason == Reason::GangTooLarge => self.gang_size() - funnel.room.ever,
            None => queued.saturating_sub(funnel.room.unused).max(1),
        };
        let need = self.matcher.need();
        Search {
            need: need.scalars.clone(),
            framework_used: ledger.framework(self.id.scheduler).work.used.clone(),
            ports: need.ports,
            tasks,
            agents: takers + steps.iter().map(|step| step.agents).sum::<u64>(),
            steps,
            takers,
            never_fits: funnel.room.ever < self.gang_size(),
            withheld: funnel.withheld().map(|(reason, _)| reason),
            suitable_groups: funnel.suitable_groups.clone(),
        }
    }
}
