//! Spark's coarse-grained Mesos backend.

use super::cluster::EXECUTOR_FAULTS;
use super::cluster::GROUP;
use super::framework::RESILIENCE;
use super::framework::RUNNING_ON;
use super::framework::{FRAMEWORK, KIND, STAGE, WORK};
use super::{COUNT, FIRST, POSITIVE, Section, Setting, Type, section, setting, v};
use crate::units::Version;

/// What people write for no limit.
const LARGEST_INT: u64 = i32::MAX as u64;

pub static SPARK: Section = Section {
    system: Some("Spark"),
    template: r#"{ kind = "spark", conf = { "spark.cores.max" = 8, "spark.executor.cores" = 4 }, work.job = { tasks = 40, duration = "20secs" } }"#,
    ..section(
        "Spark",
        &[
            &KIND,
            &GROUP,
            &FRAMEWORK,
            &SWITCHES,
            &CONF,
            &RESILIENCE,
            &EXECUTOR_FAULTS,
        ],
    )
};

static SWITCHES: [Setting; 19] = [
    setting(
        "version",
        Type::Version { oldest: v(1, 6), newest: Version(3, 5, u16::MAX) },
        "The Spark release, which presets the switches.",
    )
    .or("3.5"),
    setting("leave_when_done", Type::Flag, "The application ends once all its jobs have, and no more are coming.")
        .or("false"),
    RUNNING_ON,
    setting(
        "executor_boot",
        Type::Duration,
        "An assumption: from an executor's task running to its registering with the driver.",
    )
    .or("3secs")
    .advanced(),
    setting(
        "one_executor_per_agent",
        Type::Flag,
        "Makes one pass over the offers, and starts at most one executor on an agent.",
    )
    .by_version(&[(FIRST, "true"), (v(2, 0), "false")])
    .advanced(),
    setting("reads_executor_cores", Type::Flag, "Sizes executors by spark.executor.cores.")
        .by_version(&[(FIRST, "false"), (v(2, 0), "true")])
        .advanced(),
    setting("rounds_cores_max_down", Type::Flag, "Rounds spark.cores.max down to whole executors.")
        .by_version(&[(FIRST, "false"), (v(2, 2), "true")])
        .advanced(),
    setting("long_decline_at_cores_max", Type::Flag, "Declines for long once it holds spark.cores.max.")
        .by_version(&[(FIRST, "false"), (v(2, 0), "true")])
        .advanced(),
    setting("reads_reject_offer_duration", Type::Flag, "Falls back on spark.mesos.rejectOfferDuration.")
        .by_version(&[(FIRST, "false"), (v(2, 2), "true")])
        .advanced(),
    setting("reads_overhead_factor", Type::Flag, "Reads spark.executor.memoryOverheadFactor.")
        .by_version(&[(FIRST, "false"), (v(3, 3), "true")])
        .advanced(),
    setting(
        "declines_batch_at_limit",
        Type::Flag,
        "At its executor limit, declines a whole batch briefly without looking at it.",
    )
    .by_version(&[(FIRST, "false"), (v(2, 3), "true")])
    .advanced(),
    setting(
        "limit_starts_at_zero",
        Type::Flag,
        "With dynamic allocation, launches nothing until executors are requested.",
    )
    .by_version(&[(FIRST, "false"), (v(2, 0), "true")])
    .advanced(),
    setting("knows_partition_states", Type::Flag, "Treats DROPPED, GONE, UNREACHABLE and UNKNOWN as failures.")
        .by_version(&[(FIRST, "false"), (v(2, 3), "true")])
        .advanced(),
    setting("sends_failover_timeout", Type::Flag, "Always sets failover_timeout when it subscribes, even to 0.")
        .by_version(&[(FIRST, "false"), (v(2, 3), "true")])
        .advanced(),
    setting(
        "waits_for_locality",
        Type::Flag,
        "With dynamic allocation, passes over agents that its tasks do not prefer, for spark.locality.wait.",
    )
    .by_version(&[(FIRST, "false"), (v(2, 3), "true")])
    .advanced(),
    setting(
        "idle_kills_lower_limit",
        Type::Flag,
        "Kills idle executors whatever the target, and lowers the limit with each.",
    )
    .by_version(&[(FIRST, "true"), (v(2, 3), "false")])
    .advanced(),
    setting("keeps_initial_executors", Type::Flag, "Leaves initial executors alive until a first stage is submitted.")
        .by_version(&[(FIRST, "false"), (v(2, 3), "true"), (v(3, 0), "false")])
        .advanced(),
    setting(
        "agent_failure_expiry",
        Type::DurationOrForever,
        "A proposal that no Spark has: an agent's failures are forgotten this long after the last.",
    )
    .or("forever")
    .advanced(),
    setting(
        "max_agent_failures",
        POSITIVE,
        "An agent with this many failed executors is never used again. Spark fixes it at 2.",
    )
    .or("2")
    .advanced(),
];

pub static CONF: [Setting; 2] = [
    setting("conf", Type::Table(&SPARK_CONF), "Spark's own keys."),
    setting(
        "work",
        Type::Entries(&JOBS),
        "The jobs it is given. A streaming receiver is a task that runs forever.",
    ),
];

pub static SPARK_CONF: Section = Section {
    open: true,
    ..section("Spark conf", &[&KEYS])
};

static KEYS: [Setting; 24] = [
    setting(
        "spark.cores.max",
        Type::Integer {
            least: 0,
            most: LARGEST_INT,
        },
        "The most cores it holds. Unset means all it is offered.",
    ),
    setting(
        "spark.executor.cores",
        POSITIVE,
        "Cores for each executor. Unset, an executor takes all it can of one offer.",
    )
    .only_since(v(2, 0)),
    setting(
        "spark.executor.memory",
        Type::SparkSize,
        "Each executor's heap, such as 8g.",
    )
    .or("1g"),
    setting(
        "spark.mesos.executor.memoryOverhead",
        COUNT,
        "MB added to the heap. Unset means a tenth of it, and at least 384.",
    )
    .advanced(),
    setting(
        "spark.executor.memoryOverheadFactor",
        Type::Number {
            least: 0.0,
            most: 100.0,
        },
        "The fraction used in place of that tenth.",
    )
    .or("0.1")
    .only_since(v(3, 3))
    .advanced(),
    setting(
        "spark.executor.instances",
        COUNT,
        "Ignored by the Mesos backend, except as dynamic allocation's opening target.",
    )
    .advanced(),
    setting(
        "spark.task.cpus",
        POSITIVE,
        "Cores that one Spark task takes.",
    )
    .or("1")
    .advanced(),
    setting(
        "spark.mesos.extra.cores",
        COUNT,
        "Cores an executor is told it has beyond those it holds.",
    )
    .or("0")
    .advanced(),
    setting(
        "spark.mesos.gpus.max",
        COUNT,
        "The most GPUs it holds. Above 0 declares the GPU capability.",
    )
    .or("0")
    .advanced(),
    setting(
        "spark.mesos.role",
        Type::Role,
        "Its role, if `role` is unset.",
    )
    .advanced(),
    setting(
        "spark.mesos.constraints",
        Type::SparkConstraints,
        "Attributes an agent must have, such as rack:a,b;ssd:",
    )
    .advanced(),
    setting(
        "spark.mesos.rejectOfferDuration",
        Type::SparkDuration,
        "The default for the next two.",
    )
    .or("120s")
    .only_since(v(2, 2))
    .advanced(),
    setting(
        "spark.mesos.rejectOfferDurationForUnmetConstraints",
        Type::SparkDuration,
        "The filter on offers that miss the constraints.",
    )
    .advanced(),
    setting(
        "spark.mesos.rejectOfferDurationForReachedMaxCores",
        Type::SparkDuration,
        "The filter on offers once it holds spark.cores.max.",
    )
    .only_since(v(2, 0))
    .advanced(),
    setting(
        "spark.mesos.driver.failoverTimeout",
        Type::Duration,
        "How long the master keeps its executors after the driver dies.",
    )
    .or("0")
    .only_since(v(2, 3))
    .advanced(),
    setting(
        "spark.submit.deployMode",
        Type::Choice(&["client", "cluster"]),
        "In cluster mode, the dispatcher gives the driver its framework id in advance.",
    )
    .or("client")
    .advanced(),
    setting(
        "spark.locality.wait",
        Type::SparkDuration,
        "How long it holds out for agents that its tasks prefer.",
    )
    .or("3s")
    .advanced(),
    setting(
        "spark.dynamicAllocation.enabled",
        Type::Flag,
        "Asks for executors as tasks back up, and kills idle ones.",
    )
    .or("false"),
    setting(
        "spark.dynamicAllocation.minExecutors",
        COUNT,
        "The fewest executors it keeps.",
    )
    .or("0")
    .advanced(),
    setting(
        "spark.dynamicAllocation.maxExecutors",
        Type::Integer {
            least: 1,
            most: LARGEST_INT,
        },
        "The most executors it asks for.",
    )
    .advanced(),
    setting(
        "spark.dynamicAllocation.initialExecutors",
        COUNT,
        "The opening target. Unset means the minimum.",
    )
    .advanced(),
    setting(
        "spark.dynamicAllocation.schedulerBacklogTimeout",
        Type::SparkDuration,
        "How long tasks wait before it first asks for more.",
    )
    .or("1s")
    .advanced(),
    setting(
        "spark.dynamicAllocation.sustainedSchedulerBacklogTimeout",
        Type::SparkDuration,
        "The wait between later requests. Unset means the same.",
    )
    .advanced(),
    setting(
        "spark.dynamicAllocation.executorIdleTimeout",
        Type::SparkDuration,
        "An executor without tasks for this long is killed.",
    )
    .or("60s")
    .advanced(),
];

static JOBS: Section = Section {
    template: r#"{ tasks = 40, duration = "20secs" }"#,
    ..section("work", &[&WORK, &JOB])
};

static JOB: [Setting; 2] = [
    setting(
        "prefer",
        Type::Constraints,
        "The agents that hold its data, in Marathon's terms. It affects where dynamic allocation starts executors.",
    )
    .advanced(),
    setting("stages", Type::Array(&SPARK_STAGE), "Stages that run one after another.").advanced(),
];

static SPARK_STAGE: Section = Section {
    template: "{ tasks = 10 }",
    ..section("stage", &[&STAGE])
};
