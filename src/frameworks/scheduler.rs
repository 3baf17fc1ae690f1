//! The trait that every scheduler implements, with what goes into it and what can be read of it.

use std::rc::Rc;

use super::JobQueue;
use super::common::jobs::Job;
use super::context::SchedulerContext;
use super::matcher::Matcher;
use super::timers::TimerId;
use crate::protocol::{AgentInfo, AppUpdate, Offer, Probe, StatusUpdate, TaskInfo};
use crate::units::{OfferId, ResourceRequest, TaskId, Time, WorkloadIndex};

/// The part of a framework that decides what to do with offers.
///
/// A scheduler owns its queue of work and what it believes about its tasks. It is cloned with
/// every snapshot of a run, so it may share only what never changes.
///
/// The first event is always [`SchedulerEvent::Started`], and nothing is offered until the
/// scheduler has called [`SchedulerContext::subscribe`] and been told
/// [`SchedulerEvent::Subscribed`]. It is dropped when its process dies, unless its
/// [`Capabilities`](super::Capabilities) say that it stores its state.
pub trait Scheduler: Clone + 'static {
    /// What the scheduler's timers are for. [`SchedulerContext::set_timer`] takes one of these,
    /// and [`Scheduler::on_timer`] gets it back.
    type Timer: Clone;

    fn on_event(&mut self, event: SchedulerEvent, cx: &mut SchedulerContext<Self::Timer>);

    /// Handles a timer that is due. One that has been cancelled never gets here.
    fn on_timer(&mut self, id: TimerId, timer: Self::Timer, cx: &mut SchedulerContext<Self::Timer>);

    /// What the scheduler wants of Mesos. The driver asks after every message that it handles, so
    /// this must be cheap and must not allocate.
    fn status(&self) -> SchedulerStatus<'_>;

    /// Its rules for the next Mesos task that this workload needs, if the workload has any waiting.
    fn matcher(&self, workload: WorkloadIndex, now: Time) -> Option<Box<dyn Matcher + '_>>;

    /// Whether it counts as many ready instances of each service as it wants.
    fn are_services_whole(&self) -> bool {
        true
    }

    /// Its unfinished jobs, if it is a kind that runs jobs.
    fn jobs(&self) -> Option<&JobQueue> {
        None
    }

    /// The scheduler's own view of things, for the inspector.
    fn inspect(&self) -> Vec<InspectorRow>;
}

/// Something that a scheduler is told, by Mesos, by its own workers or by the scenario.
#[derive(Debug)]
pub enum SchedulerEvent<'a> {
    /// The process has booted, with no memory of an earlier one.
    Started,
    /// A new process has booted with the stored state of the last. The scheduler has just been
    /// told [`Self::Disconnected`], and the timers that it did not cancel have been set again.
    Restarted,
    /// One of its tasks was already running when the run began. Such tasks come in order of
    /// number, after the first jobs have been submitted.
    TaskAdopted {
        task: &'a TaskInfo,
        agent: &'a Rc<AgentInfo>,
    },

    /// The master has accepted its subscription, for the first time or again. This stands for
    /// Mesos's `Scheduler::registered` and `Scheduler::reregistered`.
    Subscribed,
    /// The master is gone, and its offers with it.
    Disconnected,
    /// A batch of offers, as in `Scheduler::resourceOffers`.
    Offers(Vec<Offer>),
    OfferRescinded(OfferId),
    /// A task has changed state. The driver has already acknowledged the update.
    StatusUpdate(StatusUpdate),
    /// The driver has made its periodic check on the tasks. This is also the scheduler's chance to
    /// repeat a REVIVE that may have been lost.
    Reconciling,

    /// The worker process in this task has connected straight to the scheduler, past Mesos.
    WorkerConnected(TaskId),
    /// The connection to the worker process in this task has closed.
    WorkerGone(TaskId),
    /// The answer to a [`SchedulerContext::probe`].
    ProbeAnswered {
        task: TaskId,
        probe: Probe,
        has_passed: bool,
    },

    /// A job has arrived. `is_last` means that the scenario will bring no more.
    JobSubmitted {
        job: Job,
        is_last: bool,
    },
    /// The scenario's last job went to an earlier process, so this one will get none.
    NoMoreJobs,
    /// An operator sets how many instances a service should have. `app` is the service's position
    /// in [`FrameworkSpec::services`](crate::model::FrameworkSpec::services).
    Scale {
        app: usize,
        instances: u64,
    },
    /// An operator gives a service a new release.
    Deploy {
        app: usize,
        update: AppUpdate,
    },
}

/// What a scheduler wants of Mesos at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SchedulerStatus<'a> {
    /// The items of work in its queue: tasks, builds or missing instances.
    pub waiting: u64,
    /// How many more Mesos tasks it would launch if it had the offers.
    pub wanted: u64,
    /// How many agents it refuses to use because its tasks have failed there.
    pub barred_agents: u64,
    /// What it would ask of the next offer, if it wants one.
    pub next_need: Option<&'a ResourceRequest>,
}

/// One line of a scheduler's own view of things.
#[derive(Clone, Debug)]
pub struct InspectorRow {
    pub label: String,
    pub value: String,
}

impl InspectorRow {
    pub(super) fn new(label: &str, value: impl ToString) -> Self {
        Self {
            label: label.into(),
            value: value.to_string(),
        }
    }
}
