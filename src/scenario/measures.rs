//! The names of what can be measured and plotted.

use crate::model::choices;

/// How a measure's value over a window is found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeasureKind {
    /// Counted within the window.
    Count,
    /// Has a value at every moment.
    Level,
    /// Has a value each time something happens.
    Sample,
}

macro_rules! measures {
    ($($variant:ident = $name:literal, $nature:ident, $help:literal;)*) => {
        choices! { Measure { $($variant = $name,)* } }

        impl Measure {
            pub fn nature(self) -> MeasureKind {
                match self { $(Self::$variant => MeasureKind::$nature,)* }
            }

            pub fn help(self) -> &'static str {
                match self { $(Self::$variant => $help,)* }
            }
        }
    };
}

measures! {
    Offers = "offers", Count, "Offers sent.";
    OffersAccepted = "offers_accepted", Count, "Offers used to launch a task.";
    OffersDeclined = "offers_declined", Count, "Offers declined.";
    OffersRescinded = "offers_rescinded", Count, "Offers that the master took back with a Rescind message.";
    OffersDiscarded = "offers_discarded", Count, "Offers that the master took back without telling the framework.";
    FrameworksOffered = "frameworks_offered", Count, "Frameworks that were sent at least one offer.";
    Allocations = "allocations", Count, "Allocation runs, periodic and triggered. Always of the whole cluster.";
    TasksLaunched = "tasks_launched", Count, "Mesos tasks that frameworks launched, including any that the master turned down.";
    TasksFinished = "tasks_finished", Count, "Mesos tasks that ended as TASK_FINISHED.";
    TasksFailed = "tasks_failed", Count, "Mesos tasks that ended as TASK_FAILED or TASK_ERROR.";
    TasksKilled = "tasks_killed", Count, "Mesos tasks that ended as TASK_KILLED.";
    TasksLost = "tasks_lost", Count, "Mesos tasks that were lost or dropped, or that Mesos declared to be.";
    WorkFinished = "work_finished", Count, "Pieces of work completed: builds, Spark tasks, custom tasks.";
    Subscribes = "subscribes", Count, "SUBSCRIBE calls that drivers sent.";
    UpdatesResent = "updates_resent", Count, "Status updates that agents sent again.";
    MessagesLost = "messages_lost", Count, "Messages that were dropped, or whose receiver was down. Always of the whole cluster.";
    MasterCrashes = "master_crashes", Count, "Deaths of the master.";
    TasksRunning = "tasks_running", Level, "Mesos tasks running.";
    TasksWaiting = "tasks_waiting", Level, "Pieces of work in the frameworks' queues.";
    TasksBelieved = "tasks_believed", Level, "Mesos tasks that their frameworks count as live.";
    GhostTasks = "ghost_tasks", Level, "Tasks that have ended, and that their frameworks still count.";
    StrayTasks = "stray_tasks", Level, "Tasks that are alive, and that their frameworks no longer count.";
    BarredAgents = "barred_agents", Level, "Agents that Spark will not use, after failures there.";
    AgentsActive = "agents_active", Level, "Agents that the master offers. Always of the whole cluster.";
    Filters = "filters", Level, "Filters in force at the last periodic allocation.";
    MailboxDepth = "mailbox_depth", Level, "Messages waiting in the fullest mailbox.";
    FrameworksWaiting = "frameworks_waiting", Level, "Frameworks with work in their queue.";
    OutstandingOffers = "outstanding_offers", Level, "Offers not yet answered.";
    DominantShare = "dominant_share", Level, "The largest fraction of any resource of the cluster that is in use, from 0 to 1. Offers do not count.";
    CpusUsed = "cpus_used", Level, "CPUs booked to tasks and executors.";
    MemUsed = "mem_used", Level, "Memory booked to tasks and executors, in MB.";
    DiskUsed = "disk_used", Level, "Disk booked to tasks and executors, in MB.";
    GpusUsed = "gpus_used", Level, "GPUs booked to tasks and executors.";
    Executors = "executors", Level, "Executors alive.";
    AgentsUsed = "agents_used", Level, "Agents with an executor alive.";
    LargestExecutorCpus = "largest_executor_cpus", Level, "The CPUs of the largest live executor.";
    SmallestExecutorCpus = "smallest_executor_cpus", Level, "The CPUs of the smallest live executor.";
    BusiestExecutor = "busiest_executor", Level, "The most pieces of work on one executor.";
    OffersPerMessage = "offers_per_message", Sample, "Offers in each message to a framework.";
    OfferGap = "offer_gap", Sample, "Seconds from one message of offers to the next.";
    OfferCpus = "offer_cpus", Sample, "The CPUs in each offer.";
    OfferMem = "offer_mem", Sample, "The memory in each offer, in MB.";
    OfferAge = "offer_age", Sample, "Seconds that each offer was outstanding.";
    MailboxWait = "mailbox_wait", Sample, "Seconds that each message waited in a mailbox.";
    WaitForOffer = "wait_for_offer", Sample, "Seconds that a framework with work waiting went without an offer, each time it got one.";
    WaitToStart = "wait_to_start", Sample, "Seconds that each piece of work spent in the queue.";
}

impl Measure {
    pub fn is_in_seconds(self) -> bool {
        matches!(
            self,
            Self::OfferGap
                | Self::OfferAge
                | Self::MailboxWait
                | Self::WaitForOffer
                | Self::WaitToStart
        )
    }

    /// Whether `of` may name the master, the allocator or agents, as well as frameworks.
    pub fn is_of_any_actor(self) -> bool {
        matches!(self, Self::MailboxDepth | Self::MailboxWait)
    }
}

choices! {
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
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Plot {
    Offers,
    Executors,
    Shares,
    Resources,
    Mailboxes,
    Outstanding,
    Messages,
    Sequence,
    Observed,
    Measure(Measure),
}

impl Plot {
    const NAMED: [(Self, &str); 9] = [
        (Self::Offers, "offers"),
        (Self::Executors, "executors"),
        (Self::Shares, "shares"),
        (Self::Resources, "resources"),
        (Self::Mailboxes, "mailboxes"),
        (Self::Outstanding, "outstanding"),
        (Self::Messages, "messages"),
        (Self::Sequence, "sequence"),
        (Self::Observed, "observed"),
    ];

    /// The list with this plot added in its usual place, or taken out.
    pub fn toggled_in(self, plots: &[Self]) -> Vec<Self> {
        Self::all()
            .filter(|other| plots.contains(other) != (*other == self))
            .collect()
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::NAMED
            .iter()
            .map(|(plot, _)| *plot)
            .chain(Measure::ALL.iter().copied().map(Self::Measure))
    }

    pub fn name(self) -> String {
        match self {
            Self::Measure(measure) => format!("measure-{}", measure.name()),
            _ => Self::NAMED
                .iter()
                .filter(|(plot, _)| *plot == self)
                .map(|(_, name)| *name)
                .collect(),
        }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        Self::all()
            .find(|plot| plot.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| {
                let names: Vec<String> = Self::all().map(Self::name).collect();
                format!(
                    "`{text}` is not a plot.{}",
                    crate::units::text::suggest(text, names.iter().map(String::as_str))
                )
            })
    }
}
