//! The names of what can be measured, found and plotted.
//!
//! A scenario file refers to these in its expectations, sweeps and story. What each one means in
//! terms of a run is for the `analysis` folder to work out.

use serde::{Deserialize, Serialize};

use crate::model::choices;
use crate::units::text::suggest;

/// How a measure's value over a window is found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeasureKind {
    /// It is counted within the window.
    Count,
    /// It has a value at every moment.
    Level,
    /// It has a value each time that something happens.
    Sample,
}

/// The finest thing that a measure can be taken of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Frameworks,
    /// A service, or a job whose tasks are Mesos tasks. Spark's and Jenkins's are not.
    TaskWorkloads,
    /// Any service or job.
    Workloads,
}

/// What a measure's row says of it, besides its name and its help.
struct Properties {
    kind: MeasureKind,
    is_in_seconds: bool,
    is_of_any_actor: bool,
    scope: Scope,
}

const COUNT: Properties = Properties::new(MeasureKind::Count);
const LEVEL: Properties = Properties::new(MeasureKind::Level);
const SAMPLE: Properties = Properties::new(MeasureKind::Sample);

impl Properties {
    const fn new(kind: MeasureKind) -> Self {
        Self {
            kind,
            is_in_seconds: false,
            is_of_any_actor: false,
            scope: Scope::Frameworks,
        }
    }

    const fn in_seconds(mut self) -> Self {
        self.is_in_seconds = true;
        self
    }

    const fn of_tasks(mut self) -> Self {
        self.scope = Scope::TaskWorkloads;
        self
    }

    const fn of_work(mut self) -> Self {
        self.scope = Scope::Workloads;
        self
    }

    const fn of_any_actor(mut self) -> Self {
        self.is_of_any_actor = true;
        self
    }
}

/// Declares [`Measure`]. A row is a doc comment, which is the help that users read, then the
/// variant, its name in the file, and its [`Properties`].
macro_rules! measures {
    ($($(#[doc = $help:literal])+ $variant:ident = $name:literal => $properties:expr;)+) => {
        choices! {
            /// Something that can be measured in a run.
            Measure {
                $($(#[doc = $help])+ $variant = $name,)+
            }
        }

        /// The properties and the help of each measure, in the order of [`Measure::ALL`].
        static PROPERTIES: &[Properties] = &[$($properties),+];
        static HELP: &[&str] = &[$(concat!($($help),+).trim_ascii_start()),+];
    };
}

measures! {
    /// Offers sent.
    Offers = "offers" => COUNT;
    /// Offers used to launch a task.
    OffersAccepted = "offers_accepted" => COUNT;
    /// Offers declined.
    OffersDeclined = "offers_declined" => COUNT;
    /// Offers that the master took back with a Rescind message.
    OffersRescinded = "offers_rescinded" => COUNT;
    /// Offers that the master took back without telling the framework.
    OffersDiscarded = "offers_discarded" => COUNT;
    /// Frameworks that were sent at least one offer.
    FrameworksOffered = "frameworks_offered" => COUNT;
    /// Allocation runs, periodic and triggered. Always of the whole cluster.
    Allocations = "allocations" => COUNT;
    /// Mesos tasks that frameworks launched, including any that the master turned down.
    TasksLaunched = "tasks_launched" => COUNT.of_tasks();
    /// Mesos tasks that ended as TASK_FINISHED.
    TasksFinished = "tasks_finished" => COUNT.of_tasks();
    /// Mesos tasks that ended as TASK_FAILED or TASK_ERROR.
    TasksFailed = "tasks_failed" => COUNT.of_tasks();
    /// Mesos tasks that ended as TASK_KILLED.
    TasksKilled = "tasks_killed" => COUNT.of_tasks();
    /// Mesos tasks that were lost or dropped, or that Mesos declared to be.
    TasksLost = "tasks_lost" => COUNT.of_tasks();
    /// Pieces of work completed: builds, Spark tasks, custom tasks.
    WorkFinished = "work_finished" => COUNT.of_work();
    /// Jobs completed, with no task given up.
    JobsFinished = "jobs_finished" => COUNT.of_work();
    /// SUBSCRIBE calls that drivers sent.
    Subscribes = "subscribes" => COUNT;
    /// Status updates that agents sent again.
    UpdatesResent = "updates_resent" => COUNT;
    /// Messages that were dropped, or whose receiver was down. Always of the whole cluster.
    MessagesLost = "messages_lost" => COUNT;
    /// Deaths of the master.
    MasterCrashes = "master_crashes" => COUNT;
    /// Mesos tasks running.
    TasksRunning = "tasks_running" => LEVEL.of_tasks();
    /// Pieces of work in the frameworks' queues.
    TasksWaiting = "tasks_waiting" => LEVEL.of_work();
    /// Instances that services are to have.
    InstancesWanted = "instances_wanted" => LEVEL.of_work();
    /// Instances of services that are truly running.
    InstancesRunning = "instances_running" => LEVEL.of_work();
    /// Instances that are running and pass any health and readiness checks that they have.
    InstancesHealthy = "instances_healthy" => LEVEL.of_work();
    /// Instances that are wanted and are not running, whatever their scheduler believes.
    InstancesMissing = "instances_missing" => LEVEL.of_work();
    /// Services with a deployment under way.
    Deployments = "deployments" => LEVEL.of_work();
    /// Agents that the rolls so far have yet to finish with. Always of the whole cluster.
    AgentsToRoll = "agents_to_roll" => LEVEL;
    /// Mesos tasks that their frameworks count as live.
    TasksBelieved = "tasks_believed" => LEVEL.of_tasks();
    /// Tasks that have ended, and that their frameworks still count.
    GhostTasks = "ghost_tasks" => LEVEL.of_tasks();
    /// Tasks that are alive, and that their frameworks no longer count.
    StrayTasks = "stray_tasks" => LEVEL.of_tasks();
    /// Agents that Spark will not use, after failures there.
    BarredAgents = "barred_agents" => LEVEL;
    /// Agents that the master offers. Always of the whole cluster.
    AgentsActive = "agents_active" => LEVEL;
    /// Filters in force at the last periodic allocation.
    Filters = "filters" => LEVEL;
    /// Messages waiting in the fullest mailbox.
    MailboxDepth = "mailbox_depth" => LEVEL.of_any_actor();
    /// Frameworks with work in their queue.
    FrameworksWaiting = "frameworks_waiting" => LEVEL;
    /// Offers not yet answered.
    OutstandingOffers = "outstanding_offers" => LEVEL;
    /// The largest fraction of any resource of the cluster that is in use, from 0 to 1. Offers do
    /// not count.
    DominantShare = "dominant_share" => LEVEL.of_tasks();
    /// CPUs booked to tasks and executors.
    CpusUsed = "cpus_used" => LEVEL.of_tasks();
    /// Memory booked to tasks and executors, in MB.
    MemUsed = "mem_used" => LEVEL.of_tasks();
    /// Disk booked to tasks and executors, in MB.
    DiskUsed = "disk_used" => LEVEL.of_tasks();
    /// GPUs booked to tasks and executors.
    GpusUsed = "gpus_used" => LEVEL.of_tasks();
    /// CPUs reserved for roles, statically or by frameworks. Always of the whole cluster.
    CpusReserved = "cpus_reserved" => LEVEL;
    /// Executors alive.
    Executors = "executors" => LEVEL;
    /// Agents with an executor alive.
    AgentsUsed = "agents_used" => LEVEL;
    /// The CPUs of the largest live executor.
    LargestExecutorCpus = "largest_executor_cpus" => LEVEL;
    /// The CPUs of the smallest live executor.
    SmallestExecutorCpus = "smallest_executor_cpus" => LEVEL;
    /// The most pieces of work on one executor.
    BusiestExecutor = "busiest_executor" => LEVEL;
    /// Offers in each message to a framework.
    OffersPerMessage = "offers_per_message" => SAMPLE;
    /// Seconds from one message of offers to the next.
    OfferGap = "offer_gap" => SAMPLE.in_seconds();
    /// The CPUs in each offer.
    OfferCpus = "offer_cpus" => SAMPLE;
    /// The memory in each offer, in MB.
    OfferMem = "offer_mem" => SAMPLE;
    /// Seconds that each offer was outstanding.
    OfferAge = "offer_age" => SAMPLE.in_seconds();
    /// Seconds that each message waited in a mailbox.
    MailboxWait = "mailbox_wait" => SAMPLE.in_seconds().of_any_actor();
    /// Seconds that a framework with work waiting went without an offer, each time it got one.
    WaitForOffer = "wait_for_offer" => SAMPLE.in_seconds();
    /// Seconds that each piece of work spent in the queue. One that is still there at the end of
    /// the window counts for its wait so far.
    WaitToStart = "wait_to_start" => SAMPLE.in_seconds().of_work();
    /// Seconds from each finished job's arrival to its end.
    JobTime = "job_time" => SAMPLE.in_seconds().of_work();
    /// Each finished job's time, divided by what it would take with no waiting.
    Slowdown = "slowdown" => SAMPLE.of_work();
    /// Each launch of a task that has data somewhere counts 1 beside that data, and 0 away from it.
    /// The mean is the share of launches that are local.
    Locality = "locality" => SAMPLE.of_tasks();
}

impl Measure {
    pub fn kind(self) -> MeasureKind {
        self.properties().kind
    }

    /// Whether its values are lengths of time.
    pub fn is_in_seconds(self) -> bool {
        self.properties().is_in_seconds
    }

    /// Whether `of` may name the master, the allocator or agents, as well as frameworks.
    pub fn is_of_any_actor(self) -> bool {
        self.properties().is_of_any_actor
    }

    pub fn scope(self) -> Scope {
        self.properties().scope
    }

    /// What it measures, in a sentence or two.
    #[cfg_attr(
        not(target_arch = "wasm32"),
        allow(dead_code, reason = "only the page and the reference page show it")
    )]
    pub fn help(self) -> &'static str {
        HELP[self as usize]
    }

    fn properties(self) -> &'static Properties {
        &PROPERTIES[self as usize]
    }
}

choices! {
    /// A kind of trouble that is looked for in every run.
    FindingKind {
        SubscribeStorm = "subscribe-storm",
        OfferBacklog = "offer-backlog",
        GhostExecutors = "ghost-executors",
        BarredAgents = "barred-agents",
        NeverFits = "never-fits",
        Deadlock = "deadlock",
        Hoarding = "hoarding",
        IdleHeadroom = "idle-headroom",
        Starvation = "starvation",
        Fragmentation = "fragmentation",
        BelowFairShare = "below-fair-share",
        UnevenExecutors = "uneven-executors",
        LaunchLoop = "launch-loop",
        ServiceShort = "service-short",
        BlockedWork = "blocked-work",
        StuckDeployment = "stuck-deployment",
        LaunchedIntoMaintenance = "launched-into-maintenance",
    }
}

impl FindingKind {
    /// Whether it can be why a framework's work waits. The others do their harm to work that runs.
    pub fn can_keep_work_waiting(self) -> bool {
        !matches!(self, Self::UnevenExecutors | Self::LaunchedIntoMaintenance)
    }
}

/// One of the page's plots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Plot {
    /// How many instances of each service are running, against how many are wanted.
    Services,
    /// How long the jobs took, and how many are unfinished.
    Jobs,
    Offers,
    Executors,
    Shares,
    Resources,
    Mailboxes,
    Outstanding,
    Messages,
    Sequence,
    /// The DRF paper's table, with a row for each task that has been granted up to the playhead.
    Grants,
    /// The offers that a real master's log shows.
    Observed,
    /// One measure over time.
    Measure(Measure),
}

impl Plot {
    /// The plots that are not of one measure.
    const FIXED: [Self; 12] = [
        Self::Services,
        Self::Jobs,
        Self::Offers,
        Self::Executors,
        Self::Shares,
        Self::Resources,
        Self::Mailboxes,
        Self::Outstanding,
        Self::Messages,
        Self::Sequence,
        Self::Grants,
        Self::Observed,
    ];

    /// Every plot, in its usual place.
    pub fn all() -> impl Iterator<Item = Self> {
        let measures = Measure::ALL.iter().copied().map(Self::Measure);
        Self::FIXED.into_iter().chain(measures)
    }

    /// Whether it covers a stretch of time. The others show the run as it stands at the playhead.
    pub fn is_against_time(self) -> bool {
        !matches!(self, Self::Sequence | Self::Grants)
    }

    /// The plot's name in a story or a link.
    pub fn name(self) -> String {
        let name = match self {
            Self::Services => "services",
            Self::Jobs => "jobs",
            Self::Offers => "offers",
            Self::Executors => "executors",
            Self::Shares => "shares",
            Self::Resources => "resources",
            Self::Mailboxes => "mailboxes",
            Self::Outstanding => "outstanding",
            Self::Messages => "messages",
            Self::Sequence => "sequence",
            Self::Grants => "grants",
            Self::Observed => "observed",
            Self::Measure(measure) => return format!("measure-{measure}"),
        };
        name.into()
    }

    /// Finds a plot by its name, in any letter case.
    pub fn parse(text: &str) -> Result<Self, String> {
        let wanted = text.trim();
        if let Some(plot) = Self::all().find(|plot| plot.name().eq_ignore_ascii_case(wanted)) {
            return Ok(plot);
        }
        let names: Vec<String> = Self::all().map(Self::name).collect();
        let suggestion = suggest(text, names.iter().map(String::as_str));
        Err(format!("`{text}` is not a plot.{suggestion}"))
    }

    /// The list with this plot taken out if it is there, or else added in its usual place.
    pub fn toggled_in(self, plots: &[Self]) -> Vec<Self> {
        let is_shown = |plot: &Self| {
            let was_shown = plots.contains(plot);
            if *plot == self { !was_shown } else { was_shown }
        };
        Self::all().filter(is_shown).collect()
    }
}
