//! Each kind of framework's settings. The settings table says what each means.

use super::choices;
use crate::model::Constraint;
use crate::model::spark_conf::SparkConstraints;
use crate::protocol::FrameworkInfo;
use crate::units::{
    Attributes, Distribution, Duration, ResourceRequest, RoleId, Scalar, SchedulerId, Time, Version,
};
use std::rc::Rc;

choices! {
    Placement { FirstFit = "first-fit", BestFit = "best-fit", Spread = "spread", }
    RevivePolicy { AfterSuppress = "after-suppress", OnNewWork = "on-new-work", Never = "never", }
    Reconciling { Never = "never", Explicit = "explicit", Implicit = "implicit", Both = "both", }
    RetryRule { TenthIfPositive = "tenth-if-positive", TenthEvenOfZero = "tenth-even-of-zero", EverySecond = "every-second", }
    Matching { AllApps = "all-apps", HeadOfQueue = "head-of-queue", }
}

#[derive(Clone, Debug)]
pub struct FrameworkSpec {
    pub kind: FrameworkKind,
    pub version: Option<Version>,
    pub info: FrameworkInfo,
    pub stop: Option<Time>,
    pub launched_by: Option<Host>,
    pub boot: Duration,
    pub time_per_offer: Duration,
    pub time_per_task: Duration,
    pub time_per_update: Duration,
    pub time_per_call: Duration,
    pub work: Vec<Rc<Work>>,
    pub driver: DriverSpec,
    pub recovery: Recovery,
    pub principal: Option<String>,
    pub offer_thread: bool,
    pub executor_faults: super::ExecutorFaults,
    pub exits_zero_when_killed: bool,
}

/// The Mesos library that the scheduler has loaded.
#[derive(Clone, Debug)]
pub struct DriverSpec {
    pub retry_rule: RetryRule,
    pub backoff: Duration,
    pub loop_time: Duration,
    /// Whether it is given a framework id before it has ever subscribed.
    pub has_id_in_advance: bool,
}

/// What a scheduler does about lost messages and its own death.
#[derive(Clone, Debug)]
pub struct Recovery {
    pub reconcile: Reconciling,
    pub reconcile_delay: Duration,
    pub reconcile_interval: Duration,
    pub repeat_kills: bool,
    pub launch_timeout: Duration,
    pub unreachable_wait: Duration,
    pub restart_after: Duration,
}

/// A Marathon app whose instances are other frameworks' processes.
#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    pub marathon: SchedulerId,
    pub app: String,
}

#[derive(Clone, Debug)]
pub enum FrameworkKind {
    Custom(Rc<CustomSpec>),
    Jenkins(Rc<JenkinsSpec>),
    Marathon(Rc<MarathonSpec>),
    Spark(Rc<SparkSpec>),
}

impl FrameworkKind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Custom(_) => "custom",
            Self::Jenkins(_) => "jenkins",
            Self::Marathon(_) => "marathon",
            Self::Spark(_) => "spark",
        }
    }
}

/// A source of jobs.
#[derive(Clone, Debug)]
pub struct Work {
    pub name: Rc<str>,
    pub at: Time,
    pub stagger: Duration,
    pub every: Option<Duration>,
    pub rate: Option<f64>,
    pub times: u64,
    pub until: Time,
    /// At least one.
    pub stages: Vec<Stage>,
    pub constraints: Vec<Constraint>,
    pub prefer: Vec<Constraint>,
    pub locality_wait: Duration,
    pub gang: bool,
    pub failure_rate: f64,
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub tasks: u64,
    pub duration: Distribution,
    pub need: ResourceRequest,
}

#[derive(Clone, Debug)]
pub struct CustomSpec {
    pub placement: Placement,
    pub tasks_per_offer: u64,
    pub accept_refuse: Duration,
    pub decline_refuse: Duration,
    pub idle_refuse: Duration,
    pub hold: Duration,
    pub hold_jitter: Duration,
    pub merge_offers: bool,
    pub suppress_when_idle: bool,
    pub revive: RevivePolicy,
    pub min_revive_interval: Duration,
    pub retries: u64,
    pub shared_executor: Option<ResourceRequest>,
    pub executor_idle_timeout: Duration,
    pub leave_when_done: bool,
    pub stores_state: bool,
}

#[derive(Clone, Debug)]
pub struct JenkinsSpec {
    pub on_demand_registration: bool,
    pub minimum_life: Duration,
    pub idle_decline: Option<Duration>,
    pub idle_needs_empty_build_queue: bool,
    pub revive_on_request: bool,
    pub suppress_when_idle: bool,
    pub max_executors: u64,
    pub agent_cpus: Scalar,
    pub agent_mem: Scalar,
    pub executor_cpus: Scalar,
    pub executor_mem: Scalar,
    pub attributes: Attributes,
    pub idle_termination: Duration,
    pub provision_delay: Duration,
    pub agent_boot: Duration,
}

#[derive(Clone, Debug)]
pub struct MarathonSpec {
    pub matching: Matching,
    pub max_instances_per_offer: u64,
    pub accept_refuse: Duration,
    pub decline_refuse: Duration,
    pub revives: bool,
    pub revive_repetitions: u64,
    pub min_revive_interval: Duration,
    pub suppresses: bool,
    pub launch_tokens: Option<u64>,
    pub launch_token_refresh: Duration,
    pub apps: Vec<App>,
}

#[derive(Clone, Debug)]
pub struct App {
    pub name: Rc<str>,
    /// How many instances are wanted from each time on, in order of time.
    pub sizes: Vec<(Time, u64)>,
    pub need: ResourceRequest,
    pub constraints: Vec<Constraint>,
    pub accepted_roles: Option<Vec<RoleId>>,
    pub duration: Distribution,
    pub failure_rate: f64,
    pub backoff: Duration,
    pub backoff_factor: f64,
    pub max_launch_delay: Duration,
}

/// Spark's conf, as the chosen version reads it.
#[derive(Clone, Debug)]
pub struct SparkSpec {
    pub cores_max: u64,
    pub executor_cores: Option<u64>,
    /// Heap and overhead.
    pub executor_mem: Scalar,
    pub extra_cores: u64,
    pub task_cpus: u64,
    pub gpus_max: u64,
    pub constraints: SparkConstraints,
    pub refuse_unmet_constraints: Duration,
    pub refuse_at_cores_max: Option<Duration>,
    pub one_executor_per_agent: bool,
    pub declines_batch_at_limit: bool,
    pub limit_starts_at_zero: bool,
    pub knows_partition_states: bool,
    pub max_agent_failures: u64,
    pub agent_failure_expiry: Duration,
    pub locality_wait: Option<Duration>,
    pub executor_boot: Duration,
    pub leave_when_done: bool,
    pub dynamic: Option<DynamicAllocation>,
}

#[derive(Clone, Debug)]
pub struct DynamicAllocation {
    pub min: u64,
    pub max: u64,
    pub initial: u64,
    /// What the manager believes an executor can run, however large the real ones are.
    pub slots: u64,
    pub backlog_timeout: Duration,
    pub sustained_backlog_timeout: Duration,
    pub idle_timeout: Duration,
    pub idle_kills_lower_limit: bool,
    pub keeps_initial_executors: bool,
}

impl SparkSpec {
    pub fn smallest_executor(&self) -> ResourceRequest {
        ResourceRequest::cpus_and_mem(
            Scalar::whole(self.executor_cores.unwrap_or(1)),
            self.executor_mem,
        )
    }
}

impl JenkinsSpec {
    pub fn admits(&self, agent: &Attributes) -> bool {
        self.attributes
            .0
            .iter()
            .all(|(name, value)| agent.get(name) == Some(value))
    }

    /// What the plugin multiplies a build agent's memory by.
    pub const JVM_OVERHEAD: f64 = 1.1;

    pub fn build_agent(&self, slots: u64) -> ResourceRequest {
        let mem = Scalar::from_f64(
            Self::JVM_OVERHEAD * (self.agent_mem + self.executor_mem.times(slots)).as_f64(),
        );
        ResourceRequest::cpus_and_mem(self.agent_cpus + self.executor_cpus.times(slots), mem)
    }
}
