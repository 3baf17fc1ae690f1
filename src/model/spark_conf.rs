//! Spark's own conf: its keys, and its spellings of sizes, times and constraints.

use std::fmt;

use super::settings::format::{
    POSITIVE, ROLE, SPARK_DURATION, SPARK_MILLISECONDS, SPARK_SIZE, integer, number,
};
use super::settings::{SettingContext, Values, choices, settings, v};
use crate::units::text::{number_and_unit, parse_number};
use crate::units::{AttributeValue, Attributes, Duration, Scalar, parse_megabytes};

/// The largest of Java's `int`s, which is what people write for no limit.
const LARGEST_INT: u64 = i32::MAX as u64;

const BYTES_PER_MEGABYTE: f64 = 1024.0 * 1024.0;

choices! {
    /// Where Spark's driver runs.
    DeployMode {
        /// In the process that submits the application.
        Client = "client",
        /// On the cluster, launched by a dispatcher that gives it its framework id.
        Cluster = "cluster",
    }
}

settings! {
    /// The keys of Spark's conf that matter to the model, as they are written.
    ///
    /// [`SparkSpec`](super::SparkSpec) works out what the chosen release makes of them.
    #[derive(Clone, Debug)]
    pub struct SparkConf in "conf" {
        /// The most cores it holds. Unset means all it is offered.
        pub cores_max: Option<u64> => CORES_MAX
            .named("spark.cores.max")
            .format(integer(0, LARGEST_INT));

        /// Cores for each executor. Unset, an executor takes all it can of one offer.
        pub executor_cores: Option<u64> => EXECUTOR_CORES
            .named("spark.executor.cores")
            .format(POSITIVE)
            .only_since(v(2, 0));

        /// Each executor's heap, such as 8g.
        pub executor_memory: Scalar => EXECUTOR_MEMORY
            .named("spark.executor.memory")
            .format(SPARK_SIZE)
            .or("1g");

        /// MB added to the heap. Unset means a tenth of it, and at least 384.
        pub memory_overhead: Option<u64> => MESOS_EXECUTOR_MEMORY_OVERHEAD
            .named("spark.mesos.executor.memoryOverhead")
            .advanced();

        /// The fraction used in place of that tenth.
        pub memory_overhead_factor: f64 => EXECUTOR_MEMORY_OVERHEAD_FACTOR
            .named("spark.executor.memoryOverheadFactor")
            .format(number(0.0, 100.0))
            .or("0.1")
            .only_since(v(3, 3))
            .advanced();

        /// Ignored by the Mesos backend, except as dynamic allocation's opening target.
        pub executor_instances: Option<u64> => EXECUTOR_INSTANCES
            .named("spark.executor.instances")
            .advanced();

        /// Cores that one Spark task takes.
        pub task_cpus: u64 => TASK_CPUS
            .named("spark.task.cpus")
            .format(POSITIVE)
            .or("1")
            .advanced();

        /// Cores an executor is told it has beyond those it holds.
        pub extra_cores: u64 => MESOS_EXTRA_CORES
            .named("spark.mesos.extra.cores")
            .or("0")
            .advanced();

        /// The most GPUs it holds. Above 0 declares the GPU capability.
        pub gpus_max: u64 => MESOS_GPUS_MAX.named("spark.mesos.gpus.max").or("0").advanced();

        /// Its role, if `role` is unset.
        pub role: Option<String> => MESOS_ROLE.named("spark.mesos.role").format(ROLE).advanced();

        /// Attributes an agent must have, such as rack:a,b;ssd:
        pub constraints: SparkConstraints => MESOS_CONSTRAINTS
            .named("spark.mesos.constraints")
            .advanced();

        /// The default for the filters on unmet constraints and at spark.cores.max.
        pub reject_offer_duration: Duration => MESOS_REJECT_OFFER_DURATION
            .named("spark.mesos.rejectOfferDuration")
            .format(SPARK_DURATION)
            .or("120s")
            .only_since(v(2, 2))
            .advanced();

        /// The filter on offers that miss the constraints.
        pub reject_for_unmet_constraints: Option<Duration>
            => MESOS_REJECT_OFFER_DURATION_FOR_UNMET_CONSTRAINTS
            .named("spark.mesos.rejectOfferDurationForUnmetConstraints")
            .format(SPARK_DURATION)
            .advanced();

        /// The filter on offers once it holds spark.cores.max.
        pub reject_for_reached_max_cores: Option<Duration>
            => MESOS_REJECT_OFFER_DURATION_FOR_REACHED_MAX_CORES
            .named("spark.mesos.rejectOfferDurationForReachedMaxCores")
            .format(SPARK_DURATION)
            .only_since(v(2, 0))
            .advanced();

        /// How long the master keeps its executors after the driver dies.
        pub failover_timeout: Duration => MESOS_DRIVER_FAILOVER_TIMEOUT
            .named("spark.mesos.driver.failoverTimeout")
            .or("0")
            .only_since(v(2, 3))
            .advanced();

        /// In cluster mode, the dispatcher gives the driver its framework id in advance.
        pub deploy_mode: DeployMode => SUBMIT_DEPLOY_MODE
            .named("spark.submit.deployMode")
            .or("client")
            .advanced();

        /// How long it holds out for agents that its tasks prefer.
        pub locality_wait: Duration => LOCALITY_WAIT
            .named("spark.locality.wait")
            .format(SPARK_MILLISECONDS)
            .or("3s")
            .advanced();

        /// Asks for executors as tasks back up, and kills idle ones.
        pub dynamic_allocation_enabled: bool => DYNAMIC_ALLOCATION_ENABLED
            .named("spark.dynamicAllocation.enabled")
            .or("false");

        /// The fewest executors it keeps.
        pub min_executors: u64 => DYNAMIC_ALLOCATION_MIN_EXECUTORS
            .named("spark.dynamicAllocation.minExecutors")
            .or("0")
            .advanced();

        /// The most executors it asks for.
        pub max_executors: Option<u64> => DYNAMIC_ALLOCATION_MAX_EXECUTORS
            .named("spark.dynamicAllocation.maxExecutors")
            .format(integer(1, LARGEST_INT))
            .advanced();

        /// The opening target. Unset means the minimum.
        pub initial_executors: Option<u64> => DYNAMIC_ALLOCATION_INITIAL_EXECUTORS
            .named("spark.dynamicAllocation.initialExecutors")
            .advanced();

        /// How long tasks wait before it first asks for more.
        pub backlog_timeout: Duration => DYNAMIC_ALLOCATION_SCHEDULER_BACKLOG_TIMEOUT
            .named("spark.dynamicAllocation.schedulerBacklogTimeout")
            .format(SPARK_DURATION)
            .or("1s")
            .advanced();

        /// The wait between later requests. Unset means the same.
        pub sustained_backlog_timeout: Option<Duration>
            => DYNAMIC_ALLOCATION_SUSTAINED_SCHEDULER_BACKLOG_TIMEOUT
            .named("spark.dynamicAllocation.sustainedSchedulerBacklogTimeout")
            .format(SPARK_DURATION)
            .advanced();

        /// An executor without tasks for this long is killed.
        pub executor_idle_timeout: Duration => DYNAMIC_ALLOCATION_EXECUTOR_IDLE_TIMEOUT
            .named("spark.dynamicAllocation.executorIdleTimeout")
            .format(SPARK_DURATION)
            .or("60s")
            .advanced();
    }
}

impl Default for SparkConf {
    fn default() -> Self {
        Self::read(&Values::defaults(Self::SETTINGS, SettingContext::default()))
    }
}

/// Reads a size as whole megabytes. To Spark, a bare number is bytes.
pub fn parse_size(text: &str) -> Result<Scalar, String> {
    let megabytes = match number_and_unit(text) {
        Some((bytes, unit)) if matches!(unit.as_str(), "" | "b") => {
            (bytes / BYTES_PER_MEGABYTE).min(Scalar::MAX) as u64
        }
        _ => parse_megabytes(text)?.floor(),
    };
    if megabytes == 0 {
        return Err(format!(
            "`{text}` is less than 1 MB. Spark reads a bare number as bytes: write 512m or 8g."
        ));
    }
    Ok(Scalar::whole(megabytes))
}

/// Cuts a timeout to whole seconds, as Spark does.
pub fn whole_seconds(duration: Duration) -> Duration {
    Duration::from_secs(duration.secs_f64() as u64)
}

/// The attributes that Spark asks of an agent, written like `rack:a,b;ssd:`.
#[derive(Clone, Debug, Default)]
pub struct SparkConstraints(Vec<Clause>);

/// One attribute, and the values of which any will do. With none, it only has to exist.
#[derive(Clone, Debug)]
struct Clause {
    attribute: String,
    values: Vec<String>,
}

impl SparkConstraints {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut clauses = Vec::new();
        for clause in text.split(';').map(str::trim) {
            if !clause.is_empty() {
                clauses.push(Clause::parse(clause)?);
            }
        }
        Ok(Self(clauses))
    }

    /// Whether an agent meets every clause. Follows Spark's `matchesAttributeRequirements`.
    pub fn admits(&self, attributes: &Attributes) -> bool {
        self.0.iter().all(|clause| clause.holds(attributes))
    }
}

/// Prints as the conf is written.
impl fmt::Display for SparkConstraints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |clause: &Clause| format!("{}:{}", clause.attribute, clause.values.join(","));
        let clauses: Vec<String> = self.0.iter().map(spell).collect();
        f.write_str(&clauses.join(";"))
    }
}

impl Clause {
    fn parse(clause: &str) -> Result<Self, String> {
        let Some((attribute, values)) = clause.split_once(':') else {
            return Err(format!(
                "`{clause}` needs a colon. Write `{clause}:` to ask only that the attribute exists."
            ));
        };
        let values = values.split(',').filter(|value| !value.is_empty());
        Ok(Self {
            attribute: attribute.into(),
            values: values.map(Into::into).collect(),
        })
    }

    fn holds(&self, attributes: &Attributes) -> bool {
        let Some(actual) = attributes.get(&self.attribute) else {
            return false;
        };
        if self.values.is_empty() {
            return true;
        }
        match actual {
            AttributeValue::Text(text) => self.values.contains(text),
            AttributeValue::Scalar(number) => {
                let mut minimums = self.values.iter().filter_map(|value| parse_number(value));
                minimums.any(|minimum| *number >= minimum)
            }
            AttributeValue::Ranges(_) => false,
        }
    }
}
