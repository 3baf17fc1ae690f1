//! What is simulated: the settings of the master, agents, frameworks and events, as typed values.
//!
//! Start with [`SimConfig`], which is the whole input of a run. It holds a [`MasterConfig`], an
//! [`AllocatorConfig`], the [`Costs`], a [`Member`] for each agent and each framework, and the
//! scripted [`Event`]s. Then read [`settings`](mod@settings), which explains how those structs
//! declare their fields.
//!
//! To add a setting, add one declaration to the struct that should hold it, and read the new field.
//! Validation, the forms and completion follow by themselves, and `UPDATE_DOCS=1 cargo test`
//! rewrites the reference page.
//!
//! What always holds:
//!
//! - This folder knows nothing of the scenario file's syntax. The `scenario` folder builds a config
//!   from a file. Tests can build one from `Default` and `for_version`.
//! - A config is complete: one what-if is applied, every default is filled in, groups are expanded
//!   into members, and the names of roles and resources are ids in its catalog.
//! - A config does not change during a run.

mod agents;
mod allocator;
mod config;
mod constraints;
mod costs;
mod events;
mod frameworks;
mod master;
mod members;
mod roles;
pub mod settings;
pub mod spark_conf;
mod workloads;

pub use agents::{AgentSpec, ExecutorFaults};
pub use allocator::{
    AgentOrder, AllocationLoop, AllocatorConfig, CountReset, CountRises, Headroom,
    QuotaRoleInStageTwo, QuotaStage, ShareBase, SorterKind, TieBreak,
};
pub use config::SimConfig;
pub use constraints::{Constraint, ConstraintError, Operator, is_hostname};
pub use costs::Costs;
pub use events::{Event, EventAction, EventKind, MessageFault, Schedule};
pub use frameworks::app::{App, INSTANCES, KillSelection, Scaling};
pub use frameworks::checks::{Checks, Prober};
pub use frameworks::custom::{CustomPreset, CustomSpec, Placement, RevivePolicy};
pub use frameworks::driver::{DriverSpec, Reconciliation, Recovery, RetryRule};
pub use frameworks::hand::{HandAction, HandDecision};
pub use frameworks::jenkins::JenkinsSpec;
pub use frameworks::job_list::ListedJob;
pub use frameworks::marathon::{BackoffMemory, GpuScheduling, MarathonSpec, OfferMatching};
pub use frameworks::script::{Script, ScriptSettings};
pub use frameworks::spark::{DynamicAllocation, SparkSpec};
pub use frameworks::work::{SparkWorkSettings, Stage, StageSettings, Work};
pub use frameworks::{FrameworkKind, FrameworkSpec, Host, KindName, KindSettings};
pub use master::{MasterConfig, RateLimit, ReturningAgents};
pub use members::{GroupSettings, MAX_AGENTS, Member};
pub use roles::{RoleSettings, RoleSpec, WEIGHT, resolve_quota};
pub use settings::Key;
pub(crate) use settings::choices;
pub use spark_conf::SparkConf;
pub use workloads::Workload;

pub use crate::protocol::Quota;
