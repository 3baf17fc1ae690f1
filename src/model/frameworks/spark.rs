//! The settings of Spark's coarse-grained Mesos backend.

use crate::model::settings::format::{OR_FOREVER, POSITIVE, releases};
use crate::model::settings::{FIRST, SettingContext, Values, settings, v};
use crate::model::spark_conf::{SparkConf, SparkConstraints, whole_seconds};
use crate::units::{Duration, ResourceRequest, Scalar, Version};

/// The least memory that Spark adds to an executor's heap by itself, in megabytes.
const MIN_MEMORY_OVERHEAD: u64 = 384;

/// The fraction of the heap that a release adds if it does not read the factor from its conf.
const FIXED_OVERHEAD_FACTOR: f64 = 0.1;

/// The long filter of a release that does not read `spark.mesos.rejectOfferDuration`.
const FIXED_REJECT_OFFER_DURATION: Duration = Duration::from_secs(120);

settings! {
    /// The switches that Spark's release presets, and its conf as that release reads it.
    ///
    /// An older release ignores some keys of the conf and rounds others, so the scheduler must take
    /// those from the derived fields. A key that every release reads alike needs no derived field,
    /// and can be read from [`SparkSpec::conf`].
    #[derive(Clone, Debug)]
    pub struct SparkSpec {
        /// The Spark release, which presets the switches.
        pub version: Version => VERSION.format(releases(v(1, 6), v(3, 5))).or("3.5");

        /// The application ends once all its jobs have, and no more are coming.
        pub leave_when_done: bool => LEAVE_WHEN_DONE.or("false");

        /// An assumption: from an executor's task running to its registering with the driver.
        pub executor_boot: Duration => EXECUTOR_BOOT.or("3secs").advanced();

        /// Makes one pass over the offers, and starts at most one executor on an agent.
        pub one_executor_per_agent: bool => ONE_EXECUTOR_PER_AGENT
            .by_version(&[(FIRST, "true"), (v(2, 0), "false")])
            .advanced();

        /// Sizes executors by spark.executor.cores.
        reads_executor_cores: bool => READS_EXECUTOR_CORES
            .by_version(&[(FIRST, "false"), (v(2, 0), "true")])
            .advanced();

        /// Rounds spark.cores.max down to whole executors.
        rounds_cores_max_down: bool => ROUNDS_CORES_MAX_DOWN
            .by_version(&[(FIRST, "false"), (v(2, 2), "true")])
            .advanced();

        /// Declines for long once it holds spark.cores.max.
        long_decline_at_cores_max: bool => LONG_DECLINE_AT_CORES_MAX
            .by_version(&[(FIRST, "false"), (v(2, 0), "true")])
            .advanced();

        /// Falls back on spark.mesos.rejectOfferDuration.
        reads_reject_offer_duration: bool => READS_REJECT_OFFER_DURATION
            .by_version(&[(FIRST, "false"), (v(2, 2), "true")])
            .advanced();

        /// Reads spark.executor.memoryOverheadFactor.
        reads_overhead_factor: bool => READS_OVERHEAD_FACTOR
            .by_version(&[(FIRST, "false"), (v(3, 3), "true")])
            .advanced();

        /// At its executor limit, declines a whole batch briefly without looking at it.
        pub declines_batch_at_limit: bool => DECLINES_BATCH_AT_LIMIT
            .by_version(&[(FIRST, "false"), (v(2, 3), "true")])
            .advanced();

        /// With dynamic allocation, launches nothing until executors are requested.
        pub limit_starts_at_zero: bool => LIMIT_STARTS_AT_ZERO
            .by_version(&[(FIRST, "false"), (v(2, 0), "true")])
            .advanced();

        /// Treats DROPPED, GONE, UNREACHABLE and UNKNOWN as failures.
        pub knows_partition_states: bool => KNOWS_PARTITION_STATES
            .by_version(&[(FIRST, "false"), (v(2, 3), "true")])
            .advanced();

        /// Always sets failover_timeout when it subscribes, even to 0.
        sends_failover_timeout: bool => SENDS_FAILOVER_TIMEOUT
            .by_version(&[(FIRST, "false"), (v(2, 3), "true")])
            .advanced();

        /// With dynamic allocation, passes over agents that its tasks do not prefer, for
        /// spark.locality.wait.
        waits_for_locality: bool => WAITS_FOR_LOCALITY
            .by_version(&[(FIRST, "false"), (v(2, 3), "true")])
            .advanced();

        /// Kills idle executors whatever the target, and lowers the limit with each.
        idle_kills_lower_limit: bool => IDLE_KILLS_LOWER_LIMIT
            .by_version(&[(FIRST, "true"), (v(2, 3), "false")])
            .advanced();

        /// Leaves initial executors alive until a first stage is submitted.
        keeps_initial_executors: bool => KEEPS_INITIAL_EXECUTORS
            .by_version(&[(FIRST, "false"), (v(2, 3), "true"), (v(3, 0), "false")])
            .advanced();

        /// A proposal that no Spark has: an agent's failures are forgotten this long after the
        /// last.
        pub agent_failure_expiry: Duration => AGENT_FAILURE_EXPIRY
            .format(OR_FOREVER)
            .or("forever")
            .advanced();

        /// An agent with this many failed executors is never used again. Spark fixes it at 2.
        pub max_agent_failures: u64 => MAX_AGENT_FAILURES.format(POSITIVE).or("2").advanced();
    }
    given {
        /// The conf as it is written.
        pub conf: SparkConf,
    }
    derived {
        /// The most cores that it holds, or `u64::MAX` if there is no maximum.
        pub cores_max: u64,
        /// The cores of each executor. With `None`, an executor takes all that it can of one offer.
        pub executor_cores: Option<u64>,
        /// The memory of each executor: its heap and its overhead.
        pub executor_mem: Scalar,
        /// The cores that an executor is told it has beyond those it holds.
        pub extra_cores: u64,
        /// The cores that one Spark task takes.
        pub task_cpus: u64,
        /// The most GPUs that it holds.
        pub gpus_max: u64,
        pub constraints: SparkConstraints,
        /// The filter on an offer that misses the constraints.
        pub refuse_unmet_constraints: Duration,
        /// The filter on offers once it holds `cores_max`, if the release has a long one.
        pub refuse_at_cores_max: Option<Duration>,
        /// How long it holds out for the agents that its tasks prefer, if it does.
        pub locality_wait: Option<Duration>,
        /// Set if dynamic allocation is enabled.
        pub dynamic: Option<DynamicAllocation>,
    }
}

/// The settings of the manager that asks for executors as tasks back up, and kills idle ones.
#[derive(Clone, Debug)]
pub struct DynamicAllocation {
    /// The fewest executors that it keeps.
    pub min: u64,
    /// The most executors that it asks for.
    pub max: u64,
    /// Its opening target.
    pub initial: u64,
    /// How many tasks it believes that an executor can run, however large the real ones are.
    pub slots: u64,
    /// How long tasks wait before it first asks for more executors.
    pub backlog_timeout: Duration,
    /// The wait between its later requests.
    pub sustained_backlog_timeout: Duration,
    /// How long an executor may go without tasks before it is killed.
    pub idle_timeout: Duration,
    /// Whether it kills idle executors whatever the target, and lowers the limit with each.
    pub idle_kills_lower_limit: bool,
    /// Whether it leaves the initial executors alive until a first stage is submitted.
    pub keeps_initial_executors: bool,
}

impl SparkSpec {
    /// Reads a Spark framework's entry, and works out what its release makes of the conf.
    pub fn new(values: &Values, conf: &SparkConf) -> Self {
        let mut spec = Self::read(values, conf.clone());
        spec.extra_cores = conf.extra_cores;
        spec.task_cpus = conf.task_cpus;
        spec.gpus_max = conf.gpus_max;
        spec.constraints = conf.constraints.clone();
        spec.executor_mem = spec.heap_with_overhead();

        if spec.reads_executor_cores {
            spec.executor_cores = conf.executor_cores;
        }
        spec.cores_max = conf.cores_max.unwrap_or(u64::MAX);
        if spec.rounds_cores_max_down
            && conf.cores_max.is_some()
            && let Some(executor_cores) = spec.executor_cores
        {
            spec.cores_max -= spec.cores_max % executor_cores;
        }

        spec.refuse_unmet_constraints = spec.long_filter(conf.reject_for_unmet_constraints);
        if spec.long_decline_at_cores_max {
            spec.refuse_at_cores_max = Some(spec.long_filter(conf.reject_for_reached_max_cores));
        }

        if conf.dynamic_allocation_enabled {
            spec.dynamic = Some(spec.dynamic_allocation());
            if spec.waits_for_locality {
                spec.locality_wait = Some(conf.locality_wait);
            }
        }
        spec
    }

    /// The settings of this release of Spark, with this conf and no switch given.
    pub fn with_conf(version: Version, conf: &SparkConf) -> Self {
        let values = Values::defaults(Self::SETTINGS, SettingContext::for_version(version));
        let mut spec = Self::new(&values, conf);
        spec.version = version;
        spec
    }

    /// The settings of this release of Spark, with an empty conf.
    pub fn for_version(version: Version) -> Self {
        Self::with_conf(version, &SparkConf::default())
    }

    /// The least that an offer must hold for an executor to start on it.
    pub fn smallest_executor(&self) -> ResourceRequest {
        let cpus = Scalar::whole(self.executor_cores.unwrap_or(1));
        ResourceRequest::cpus_and_mem(cpus, self.executor_mem)
    }

    /// The heap, in megabytes, that leaves room for its overhead within `total`. It is 0 if the
    /// overhead alone takes all of that.
    pub fn heap_within(&self, total: Scalar) -> u64 {
        if let Some(overhead) = self.conf.memory_overhead {
            return total.floor().saturating_sub(overhead);
        }
        let by_minimum = total.floor().saturating_sub(MIN_MEMORY_OVERHEAD);
        let by_factor = total.as_f64() / (1.0 + self.overhead_factor());
        by_minimum.min(by_factor as u64)
    }

    pub(super) fn failover_timeout(&self) -> Option<Duration> {
        if self.sends_failover_timeout {
            Some(self.conf.failover_timeout)
        } else {
            None
        }
    }

    fn heap_with_overhead(&self) -> Scalar {
        let heap = self.conf.executor_memory.floor();
        let automatic = MIN_MEMORY_OVERHEAD.max((self.overhead_factor() * heap as f64) as u64);
        Scalar::whole(heap + self.conf.memory_overhead.unwrap_or(automatic))
    }

    fn overhead_factor(&self) -> f64 {
        if self.reads_overhead_factor {
            self.conf.memory_overhead_factor
        } else {
            FIXED_OVERHEAD_FACTOR
        }
    }

    /// The length of one of Spark's long filters, given what the conf says for that one.
    fn long_filter(&self, particular: Option<Duration>) -> Duration {
        let general = if self.reads_reject_offer_duration {
            self.conf.reject_offer_duration
        } else {
            FIXED_REJECT_OFFER_DURATION
        };
        whole_seconds(particular.unwrap_or(general))
    }

    fn dynamic_allocation(&self) -> DynamicAllocation {
        let conf = &self.conf;
        let requested = conf.initial_executors.max(conf.executor_instances);
        let slots = conf.executor_cores.unwrap_or(1) / conf.task_cpus;
        let sustained = conf
            .sustained_backlog_timeout
            .unwrap_or(conf.backlog_timeout);
        DynamicAllocation {
            min: conf.min_executors,
            max: conf.max_executors.unwrap_or(u64::MAX),
            initial: requested.unwrap_or(0).max(conf.min_executors),
            slots: slots.max(1),
            backlog_timeout: whole_seconds(conf.backlog_timeout),
            sustained_backlog_timeout: whole_seconds(sustained),
            idle_timeout: whole_seconds(conf.executor_idle_timeout),
            idle_kills_lower_limit: self.idle_kills_lower_limit,
            keeps_initial_executors: self.keeps_initial_executors,
        }
    }
}

impl Default for SparkSpec {
    fn default() -> Self {
        Self::for_version(Self::VERSION.default_value())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smaller_heap_leaves_room_for_the_overhead_that_is_configured() {
        let heap_within_8_gb = |conf: &SparkConf| {
            let spec = SparkSpec::with_conf(v(3, 5), conf);
            spec.heap_within(Scalar::whole(8192))
        };
        let mut conf = SparkConf::default();
        // 8,192 / 1.1 is 7,447.3.
        assert_eq!(heap_within_8_gb(&conf), 7447);
        conf.memory_overhead_factor = 1.0;
        assert_eq!(heap_within_8_gb(&conf), 8192 / 2);
        conf.memory_overhead = Some(2048);
        assert_eq!(heap_within_8_gb(&conf), 8192 - 2048);
    }
}
