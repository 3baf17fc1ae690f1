//! The master's and the allocator's rules. The settings table says what each means.

use super::choices;
use crate::units::{Duration, Quantities, ResourceKind, Version};

choices! {
    SorterKind { Drf = "drf", Random = "random", Asset = "asset", SingleResource = "single-resource", }
    ReturningAgents { KeepAll = "keep-all-tasks", KeepAware = "keep-partition-aware", ShutDown = "shut-down", }
    AgentOrder { Shuffled = "shuffled", Name = "name", }
    AllocationLoop { AgentFirst = "agent-first", FrameworkFirst = "framework-first", }
    TieBreak { Count = "count", Name = "name", }
    CountRises { PerGrant = "per-grant", PerRun = "per-run", }
    CountReset { Never = "never", Reactivation = "reactivation", ReactivationOrRevive = "reactivation-or-revive", }
    ShareBase { Cluster = "cluster", Role = "role", }
    QuotaStage {
        ToLimits = "to-limits",
        ToGuarantee = "to-guarantee",
        UntilAnyMet = "until-any-met",
        UntilAllMet = "until-all-met",
        Off = "off",
    }
    QuotaRoleInStageTwo { ToLimits = "to-limits", Nothing = "nothing", Reservations = "reservations", }
    Headroom { Chop = "chop", ReservationsOnly = "reservations-only", Skip = "skip", }
}

#[derive(Clone, Debug)]
pub struct MasterConfig {
    /// Read only to name the version, and to choose the wording of its log and metrics; behaviour comes from the switches.
    pub version: Version,
    pub offer_timeout: Option<Duration>,
    pub supports_suppress: bool,
    pub merge_triggered_runs: bool,
    pub updates_carry_latest_state: bool,
    pub sends_task_error: bool,
    pub kill_reconciles: bool,
    pub sends_task_starting: bool,
    pub implicit_reconciliation: bool,
    pub reconciles_to_gone: bool,
    pub killed_tasks_may_finish: bool,
    pub role_change_starts_run: bool,
    pub returning_agents: ReturningAgents,
    pub ping_timeout: Duration,
    pub max_ping_timeouts: u64,
    pub agent_removal_rate_limit: Duration,
    pub agent_reregister_timeout: Duration,
    pub zk_session_timeout: Duration,
    pub failover_time: Duration,
    pub mailbox_limit: Option<u64>,
    /// The last may be for every principal that has none of its own.
    pub rate_limits: Vec<RateLimit>,
}

#[derive(Clone, Debug)]
pub struct RateLimit {
    pub principal: Option<String>,
    pub qps: Option<f64>,
    pub capacity: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct AllocatorConfig {
    pub interval: Duration,
    pub role_sorter: SorterKind,
    pub framework_sorter: SorterKind,
    pub fairness_resource: ResourceKind,
    pub agent_order: AgentOrder,
    pub minimum_offers: Vec<Quantities>,
    pub filter_gpu_resources: bool,
    pub excluded_from_shares: Vec<ResourceKind>,
    pub allocation_loop: AllocationLoop,
    pub tie_break: TieBreak,
    pub count_rises: CountRises,
    pub count_reset: CountReset,
    pub framework_share_of: ShareBase,
    pub reservations_in_shares: bool,
    pub filter_lasts_an_interval: bool,
    pub longest_filter: Duration,
    pub nested_roles: bool,
    pub quota_stage: QuotaStage,
    pub quota_role_in_stage_two: QuotaRoleInStageTwo,
    pub headroom: Headroom,
}
