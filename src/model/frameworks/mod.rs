//! The settings of frameworks.
//!
//! [`FrameworkSpec`] holds what every framework has, and its [`FrameworkKind`] holds the rest: a
//! [`CustomSpec`], [`JenkinsSpec`], [`MarathonSpec`] or [`SparkSpec`], each in a file of its own.
//! [`driver`] has the settings of the Mesos library and of recovery from faults, and [`work`] has
//! the jobs that a framework is given.
//!
//! In the file, one entry holds the settings of several of these structs side by side, and each
//! struct reads its own from the entry's [`Values`]. A real scheduler's defaults follow its
//! `version`. The defaults of the shared settings follow the entry's `preset` or `kind`, by the
//! names in [`presets`].

pub mod app;
pub mod checks;
pub mod custom;
pub mod driver;
pub mod hand;
pub mod jenkins;
pub mod job_list;
pub mod marathon;
pub mod script;
pub mod spark;
pub mod work;

use std::rc::Rc;

use self::custom::CustomSpec;
use self::driver::{DriverSpec, Recovery};
use self::jenkins::JenkinsSpec;
use self::marathon::MarathonSpec;
use self::presets::{MARATHON, PLAIN, WELL_BEHAVED};
use self::spark::SparkSpec;
use self::work::Work;
use super::settings::format::{ROLE, ROLES};
use super::settings::{Values, choices, settings, v};
use super::spark_conf::DeployMode;
use super::{App, ExecutorFaults, Workload};
use crate::protocol::FrameworkInfo;
use crate::units::{Catalog, Duration, RoleId, SchedulerId, Time, Version, distinct};

/// The names by which `by_preset` chooses a default: a custom framework's preset, or another kind.
mod presets {
    use super::KindName;
    use super::custom::CustomPreset;

    pub const PLAIN: &str = CustomPreset::Plain.name();
    pub const AURORA: &str = CustomPreset::Aurora.name();
    pub const CHRONOS: &str = CustomPreset::Chronos.name();
    pub const WELL_BEHAVED: &str = CustomPreset::WellBehaved.name();
    pub const TEXTBOOK: &str = CustomPreset::Textbook.name();
    pub const MARATHON: &str = KindName::Marathon.name();
    pub const SPARK: &str = KindName::Spark.name();
}

choices! {
    /// A framework's `kind`, as the file writes it.
    KindName {
        Custom = "custom",
        Jenkins = "jenkins",
        Marathon = "marathon",
        Script = "script",
        Spark = "spark",
    }
}

settings! {
    /// The setting that decides which others a framework's entry has.
    #[derive(Clone, Debug)]
    pub struct KindSettings {
        /// Which scheduler it is.
        pub kind: KindName => KIND.required();
    }
}

/// Which scheduler a framework runs, with the settings that only that kind has.
#[derive(Clone, Debug)]
pub enum FrameworkKind {
    /// This stands for "script" too, which is a custom scheduler whose decisions a script makes.
    Custom(Rc<CustomSpec>),
    Jenkins(Rc<JenkinsSpec>),
    Marathon(Rc<MarathonSpec>),
    Spark(Rc<SparkSpec>),
}

impl FrameworkKind {
    /// The `kind` in the file.
    pub fn name(&self) -> &'static str {
        let kind = match self {
            Self::Custom(custom) if custom.script.is_some() => KindName::Script,
            Self::Custom(_) => KindName::Custom,
            Self::Jenkins(_) => KindName::Jenkins,
            Self::Marathon(_) => KindName::Marathon,
            Self::Spark(_) => KindName::Spark,
        };
        kind.name()
    }

    fn version(&self) -> Option<Version> {
        match self {
            Self::Custom(_) => None,
            Self::Jenkins(jenkins) => Some(jenkins.version),
            Self::Marathon(marathon) => Some(marathon.version),
            Self::Spark(spark) => Some(spark.version),
        }
    }

    /// Whether the framework declares the GPU capability.
    fn gpu_resources(&self, work: &[Rc<Work>]) -> bool {
        match self {
            Self::Custom(custom) => custom.declares_gpus(work),
            Self::Jenkins(_) => false,
            Self::Marathon(marathon) => marathon.declares_gpus(),
            Self::Spark(spark) => spark.gpus_max > 0,
        }
    }

    /// The failover timeout that the framework subscribes with, if it sets one.
    fn failover_timeout(&self) -> Option<Duration> {
        match self {
            Self::Custom(custom) => custom.failover_timeout,
            Self::Jenkins(_) => None,
            Self::Marathon(marathon) => Some(marathon.failover_timeout),
            Self::Spark(spark) => spark.failover_timeout(),
        }
    }

    /// The role that the scheduler's own configuration names.
    fn configured_role(&self) -> Option<&str> {
        match self {
            Self::Spark(spark) => spark.conf.role.as_deref(),
            Self::Custom(_) | Self::Jenkins(_) | Self::Marathon(_) => None,
        }
    }

    fn is_partition_aware_by_default(&self) -> bool {
        match self {
            Self::Marathon(marathon) => marathon.is_partition_aware_by_default(),
            Self::Custom(_) | Self::Jenkins(_) | Self::Spark(_) => false,
        }
    }

    /// Whether a dispatcher gives the framework its id before it has ever subscribed.
    fn has_id_in_advance(&self) -> bool {
        match self {
            Self::Spark(spark) => spark.conf.deploy_mode == DeployMode::Cluster,
            Self::Custom(_) | Self::Jenkins(_) | Self::Marathon(_) => false,
        }
    }
}

settings! {
    /// The settings that the frameworks of one group share.
    ///
    /// The settings declared here are those that every kind has. They are read by the driver, which
    /// is the actor that runs a scheduler.
    #[derive(Clone, Debug)]
    pub struct FrameworkSpec {
        /// The role it subscribes with. Unset means the default role, `*`.
        role: Option<String> => ROLE.format(ROLE);

        /// Several roles, in place of `role`.
        roles: Vec<String> => ROLES.format(ROLES).since_mesos(v(1, 3)).advanced();

        /// When it tears itself down, which kills its tasks.
        pub stop: Option<Time> => STOP.advanced();

        /// From its process starting to its first SUBSCRIBE.
        pub boot: Duration => BOOT.or("0secs").advanced();

        /// Its callback only queues offers for another thread, and rescinded ones are taken out.
        pub offer_thread: bool => OFFER_THREAD.or("false").advanced();

        /// An assumption: how long its callback spends on each offer.
        pub time_per_offer: Duration => TIME_PER_OFFER.or("100us").advanced();

        /// An assumption: added for each task it decides to launch.
        pub time_per_task: Duration => TIME_PER_TASK.or("100us").advanced();

        /// An assumption: how long a status update or a rescind takes.
        pub time_per_update: Duration => TIME_PER_UPDATE.or("100us").advanced();

        /// An assumption: how long its driver takes to send one call.
        pub time_per_call: Duration => TIME_PER_CALL.or("50us").advanced();

        /// Its tasks survive a crash of their agent's process.
        checkpoint: bool => CHECKPOINT
            .by_preset(&[(PLAIN, "false"), (MARATHON, "true"), (WELL_BEHAVED, "true")])
            .advanced();

        /// Its tasks exit with status 0 on a kill, which older executors report as TASK_FINISHED.
        pub exits_zero_when_killed: bool => EXITS_ZERO_WHEN_KILLED.or("false").advanced();

        /// The name that rate limits know it by.
        pub principal: Option<String> => PRINCIPAL.advanced();
    }
    given {
        pub kind: FrameworkKind,
        /// Its sources of jobs, in natural order of name. Marathon has apps instead.
        pub work: Vec<Rc<Work>>,
        pub driver: DriverSpec,
        pub recovery: Recovery,
    }
    derived {
        /// The release of its scheduler. A custom framework has none.
        pub version: Option<Version>,
        /// What it tells the master when it subscribes.
        pub info: FrameworkInfo,
        /// The roles of the work that has no role of its own. They are all among those of `info`.
        pub default_roles: Vec<RoleId>,
        /// The app or work whose tasks are the group's processes, if it does not start by itself.
        pub launched_by: Option<Host>,
        pub executor_faults: ExecutorFaults,
    }
}

impl FrameworkSpec {
    /// Reads a framework's entry, and adds its roles to the catalog.
    ///
    /// `launched_by` is left unset, because a [`Host`] needs the ids of all frameworks.
    pub fn new(
        values: &Values,
        kind: FrameworkKind,
        work: Vec<Rc<Work>>,
        driver: DriverSpec,
        catalog: &mut Catalog,
    ) -> Self {
        let mut spec = Self::read(values, kind, work, driver, Recovery::read(values));
        spec.version = spec.kind.version();
        spec.driver.has_id_in_advance = spec.kind.has_id_in_advance();
        spec.executor_faults = ExecutorFaults::read(values);
        spec.default_roles = spec.resolve_roles(catalog);
        let mut roles = spec.default_roles.clone();
        for role in spec.services().iter().filter_map(|app| app.own_role) {
            if !roles.contains(&role) {
                roles.push(role);
            }
        }
        let partition_aware = spec.recovery.partition_aware;
        spec.info = FrameworkInfo {
            roles,
            gpu_resources: spec.kind.gpu_resources(&spec.work),
            failover_timeout: spec.kind.failover_timeout(),
            checkpoint: spec.checkpoint,
            partition_aware: partition_aware.unwrap_or(spec.kind.is_partition_aware_by_default()),
        };
        spec
    }

    /// A framework in the default role, with the defaults that a file would give its kind.
    #[cfg(test)]
    pub fn with_defaults(kind: FrameworkKind, work: Vec<Rc<Work>>) -> Self {
        use super::settings::SettingContext;

        let preset = match &kind {
            FrameworkKind::Custom(custom) => custom.preset.name(),
            other => other.name(),
        };
        let settings = [Self::SETTINGS, Recovery::SETTINGS, ExecutorFaults::SETTINGS].concat();
        let values = Values::defaults(&settings, SettingContext::for_preset(preset));
        let driver = DriverSpec::default();
        Self::new(&values, kind, work, driver, &mut Catalog::default())
    }

    /// Its script, if it is of that kind.
    pub fn script(&self) -> Option<&script::Script> {
        match &self.kind {
            FrameworkKind::Custom(custom) => custom.script.as_ref(),
            FrameworkKind::Jenkins(_) | FrameworkKind::Marathon(_) | FrameworkKind::Spark(_) => {
                None
            }
        }
    }

    /// Whether a player can place its tasks. Its decisions are counted in its stored state.
    pub fn can_be_played(&self) -> bool {
        let stores_state =
            matches!(&self.kind, FrameworkKind::Custom(custom) if custom.stores_state);
        stores_state && !self.work.is_empty()
    }

    /// Whether its entry has `roles`, which take the place of any `role`.
    pub fn has_list_of_roles(&self) -> bool {
        !self.roles.is_empty()
    }

    /// The roles that one of its workloads may be launched in.
    pub fn roles_of<'a>(&'a self, workload: Workload<'a>) -> &'a [RoleId] {
        match workload {
            Workload::Service(App {
                own_role: Some(role),
                ..
            }) => std::slice::from_ref(role),
            Workload::Service(_) | Workload::Jobs(_) => &self.default_roles,
        }
    }

    /// The roles that its own entry names, in order of name.
    fn resolve_roles(&self, catalog: &mut Catalog) -> Vec<RoleId> {
        if self.roles.is_empty() {
            let role = self.role.as_deref().or(self.kind.configured_role());
            return vec![catalog.intern_role(role.unwrap_or("*"))];
        }
        let names = distinct(self.roles.clone());
        names.iter().map(|name| catalog.intern_role(name)).collect()
    }
}

/// A Marathon app, or a custom framework's work, whose tasks are other frameworks' processes.
#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    pub scheduler: SchedulerId,
    /// The name of the app or the work.
    pub workload: String,
}
