//! Spark's conf, read as the chosen version reads it.

use crate::model::spark_conf::whole_seconds;
use crate::model::{DynamicAllocation, SparkSpec};
use crate::protocol::FrameworkInfo;
use crate::scenario::check::{Record, check};
use crate::scenario::settings::{Context, SPARK};
use crate::scenario::{Node, Path, Problems, Span};
use crate::units::{Catalog, Duration, Scalar};

const MIN_OVERHEAD: u64 = 384;

pub fn spec(entry: &Record, problems: &mut Problems) -> SparkSpec {
    let conf = entry.table("conf");
    let switch = |name| entry.get::<bool>(name);
    let executor_cores = conf
        .get::<Option<u64>>("spark.executor.cores")
        .filter(|_| switch("reads_executor_cores"));
    let mut cores_max = conf
        .get::<Option<u64>>("spark.cores.max")
        .unwrap_or(u64::MAX);
    if let Some(size) = executor_cores.filter(|_| switch("rounds_cores_max_down")) {
        cores_max -= cores_max % size;
    }
    if executor_cores.is_some_and(|size| size < conf.get("spark.task.cpus")) {
        conf.note(
            "spark.task.cpus",
            "This is more than an executor has, so no task can run.".into(),
            problems,
        );
    }
    if cores_max == 0 {
        conf.note(
            "spark.cores.max",
            "This leaves no room for one executor, so none will start.".into(),
            problems,
        );
    }
    let heap = conf.get::<Scalar>("spark.executor.memory").floor();
    let factor = if switch("reads_overhead_factor") {
        conf.get("spark.executor.memoryOverheadFactor")
    } else {
        0.1
    };
    let overhead = conf.get::<Option<u64>>("spark.mesos.executor.memoryOverhead");
    let fallback = if switch("reads_reject_offer_duration") {
        conf.get("spark.mesos.rejectOfferDuration")
    } else {
        Duration::from_secs(120)
    };
    let refusal = |name| whole_seconds(conf.get::<Option<Duration>>(name).unwrap_or(fallback));
    let dynamic = conf
        .get::<bool>("spark.dynamicAllocation.enabled")
        .then(|| dynamic_allocation(entry, problems));
    SparkSpec {
        cores_max,
        executor_cores,
        executor_mem: Scalar::whole(
            heap + overhead.unwrap_or(MIN_OVERHEAD.max((factor * heap as f64) as u64)),
        ),
        extra_cores: conf.get("spark.mesos.extra.cores"),
        task_cpus: conf.get("spark.task.cpus"),
        gpus_max: conf.get("spark.mesos.gpus.max"),
        constraints: conf.get("spark.mesos.constraints"),
        refuse_unmet_constraints: refusal("spark.mesos.rejectOfferDurationForUnmetConstraints"),
        refuse_at_cores_max: switch("long_decline_at_cores_max")
            .then(|| refusal("spark.mesos.rejectOfferDurationForReachedMaxCores")),
        one_executor_per_agent: switch("one_executor_per_agent"),
        declines_batch_at_limit: switch("declines_batch_at_limit"),
        limit_starts_at_zero: switch("limit_starts_at_zero"),
        knows_partition_states: switch("knows_partition_states"),
        max_agent_failures: entry.get("max_agent_failures"),
        agent_failure_expiry: entry.get("agent_failure_expiry"),
        locality_wait: (dynamic.is_some() && switch("waits_for_locality"))
            .then(|| conf.get("spark.locality.wait")),
        executor_boot: entry.get("executor_boot"),
        leave_when_done: switch("leave_when_done"),
        dynamic,
    }
}

fn dynamic_allocation(entry: &Record, problems: &mut Problems) -> DynamicAllocation {
    let conf = entry.table("conf");
    let number = |name: &str| conf.get::<Option<u64>>(name);
    let timeout = |name: &str| conf.get::<Option<Duration>>(name).map(whole_seconds);
    let min = conf.get("spark.dynamicAllocation.minExecutors");
    let max = number("spark.dynamicAllocation.maxExecutors").unwrap_or(u64::MAX);
    if min > max {
        conf.error(
            "spark.dynamicAllocation.minExecutors",
            "Spark refuses to start with a minimum above its maximum.".into(),
            problems,
        );
    }
    let opening = [
        number("spark.dynamicAllocation.initialExecutors"),
        number("spark.executor.instances"),
    ];
    let backlog_timeout =
        timeout("spark.dynamicAllocation.schedulerBacklogTimeout").unwrap_or_default();
    DynamicAllocation {
        min,
        max,
        initial: opening.into_iter().flatten().fold(min, u64::max),
        slots: (number("spark.executor.cores").unwrap_or(1) / conf.get::<u64>("spark.task.cpus"))
            .max(1),
        backlog_timeout,
        sustained_backlog_timeout: timeout(
            "spark.dynamicAllocation.sustainedSchedulerBacklogTimeout",
        )
        .unwrap_or(backlog_timeout),
        idle_timeout: timeout("spark.dynamicAllocation.executorIdleTimeout").unwrap_or_default(),
        idle_kills_lower_limit: entry.get("idle_kills_lower_limit"),
        keeps_initial_executors: entry.get("keeps_initial_executors"),
    }
}

pub fn info(entry: &Record, catalog: &mut Catalog, problems: &mut Problems) -> FrameworkInfo {
    let conf = entry.table("conf");
    FrameworkInfo {
        roles: super::frameworks::roles(entry, conf.get("spark.mesos.role"), catalog, problems),
        gpu_resources: conf.get::<u64>("spark.mesos.gpus.max") > 0,
        checkpoint: entry.get("checkpoint"),
        partition_aware: entry.get("partition_aware"),
        failover_timeout: entry
            .get::<bool>("sends_failover_timeout")
            .then(|| conf.get("spark.mesos.driver.failoverTimeout")),
    }
}

/// What a scenario with this version and conf would give its Spark framework.
pub fn spark_from_conf<'a>(
    version: &str,
    conf: impl IntoIterator<Item = (&'a str, &'a str)>,
    catalog: &mut Catalog,
) -> Result<(SparkSpec, FrameworkInfo), Problems> {
    let (mut entry, mut table) = (Node::table(Span::Nowhere), Node::table(Span::Nowhere));
    for (key, value) in conf {
        table.put(key, Node::text(value));
    }
    entry.put("kind", Node::text("spark"));
    entry.put("version", Node::text(version));
    entry.put("conf", table);
    let mut problems = Problems::default();
    let record = check(
        &SPARK,
        &entry,
        Path::default(),
        Context::of_file(&entry),
        &mut problems,
    );
    let built = (
        spec(&record, &mut problems),
        info(&record, catalog, &mut problems),
    );
    if problems.has_errors() {
        Err(problems)
    } else {
        Ok(built)
    }
}
