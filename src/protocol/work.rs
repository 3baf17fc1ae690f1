//! What schedulers report about their users' work, as opposed to their Mesos tasks.

use crate::units::{Duration, JobId, Scalar, SchedulerId, Time, WorkloadId};

/// How a new release of an app differs from the last. What is unset stays as it was.
#[derive(Clone, Copy, Debug)]
pub struct AppUpdate {
    pub instances: Option<u64>,
    pub cpus: Option<Scalar>,
    pub mem: Option<Scalar>,
    /// Whether its instances ever pass their checks.
    pub is_healthy: bool,
}

/// A change in what users want to run, or in how far it has got.
///
/// A *piece* of work is one task of a job, one build, or one instance of a service. Every piece
/// that is [`Queued`](Self::Queued) is later [`Started`](Self::Started) or
/// [`Withdrawn`](Self::Withdrawn) with the same `queued_at`, or else is
/// [`Forgotten`](Self::Forgotten). An observer can so keep every queue exactly.
#[derive(Clone, Copy, Debug)]
pub enum WorkFact {
    /// A service is to have this many instances.
    ServiceScaled {
        workload: WorkloadId,
        instances: u64,
    },
    /// How many instances of a service that has checks, of any release, now pass them as far as its
    /// scheduler knows.
    HealthChanged { workload: WorkloadId, healthy: u64 },
    /// A deployment begins to replace a service's instances, in place of any that is under way.
    DeploymentStarted(WorkloadId),
    /// More of the new release's instances are ready than have been before.
    DeploymentProgressed { workload: WorkloadId, ready: u64 },
    /// Every instance of the new release is ready, and none of an old one is left.
    DeploymentFinished(WorkloadId),
    /// A scheduler has been given a job.
    JobSubmitted {
        job: JobId,
        /// When it arrived. This is in the past if the scheduler was down or busy then.
        arrived_at: Time,
        /// How many tasks it has, in all its stages.
        tasks: u64,
    },
    /// Pieces of work begin to wait.
    Queued {
        workload: WorkloadId,
        count: u64,
        queued_at: Time,
    },
    /// A piece of work leaves its queue in order to run.
    Started {
        workload: WorkloadId,
        /// The number of its job, unless it is an instance of a service.
        job: Option<u64>,
        queued_at: Time,
        /// Whether it was already running when the run began, and so never waited.
        was_in_place: bool,
    },
    /// Pieces of work leave their queue because they are no longer wanted.
    Withdrawn {
        workload: WorkloadId,
        count: u64,
        queued_at: Time,
    },
    /// A task whose data is on particular agents has been launched, on one of them or not.
    Placed {
        workload: WorkloadId,
        is_local: bool,
    },
    /// A piece of work has run to its end.
    Finished(WorkloadId),
    /// A job has nothing left to run.
    JobEnded {
        job: JobId,
        arrived_at: Time,
        /// How long it would have taken on an endless cluster: each stage's longest task, added up.
        shortest_time: Duration,
        /// Whether one of its tasks was given up.
        has_failed: bool,
    },
    /// A scheduler has left, or has died without storing its state. Its services are no longer
    /// wanted, and its unfinished jobs are lost.
    Forgotten(SchedulerId),
}
