//! Makes a Spark framework of a `spark-defaults.conf` or a command line.
//!
//! Both forms are first read into [`Properties`], which hold the text as it was typed. A command
//! line's properties lie [over](Properties::over) those of any conf that comes with it. Then
//! [`job`] makes the framework.
//!
//! | File | Job |
//! |---|---|
//! | [`properties`] | The properties, and the syntax of a conf |
//! | [`command`] | The syntax of a command line |
//! | [`conf`] | Which properties are kept, and how they are spelled |
//!
//! A conf often holds secrets, so a property is kept only if its key is on a list. Neither form
//! says what the application computes, so every job gets the same made-up work.

mod command;
mod conf;
mod properties;

use serde_json::Value;

use super::assembly::Addition;
use super::default_cluster::Demand;
use super::names::{Names, Noun};
use super::table::{Change, Table};
use super::{Account, free_framework_name, master_version};
use crate::model::{FrameworkSpec, KindName, KindSettings, SparkConf, SparkSpec, Work, spark_conf};
use crate::scenario::settings::tables;
use crate::scenario::{Node, Path};
use crate::units::text::grouped;
use crate::units::{ResourceKind, ResourceRequest, Scalar, Version, split_pairs};
pub use command::{is_command, read_command};
pub use properties::{Properties, is_property};

/// The value of `kind` for Spark, and the name of a job that has none.
const KIND: &str = KindName::Spark.name();

// The importer reads these properties, though they are not settings of the model.
const MASTER: &str = "spark.master";
const APP_NAME: &str = "spark.app.name";
const PRINCIPAL: &str = "spark.mesos.principal";
const COARSE: &str = "spark.mesos.coarse";
const DRIVER_MEMORY: &str = "spark.driver.memory";
const DRIVER_CORES: &str = "spark.driver.cores";

/// On a Mesos library older than this, Spark 2.3 and later would storm the master.
const FIRST_SAFE_LIBRARY: Version = Version(1, 4, 2);

/// The made-up work of every imported job.
const TASK_COUNT: u64 = 200;
const TASK_SECONDS: u64 = 20;

/// Spark's default for `spark.executor.memory`.
const DEFAULT_HEAP: &str = "1g";

/// An executor without a number of cores fills an agent, and a default agent has this many.
const CORES_OF_DEFAULT_AGENT: u64 = 16;

/// How many skipped keys or options an account lists.
const MAX_LISTED: usize = 12;

#[derive(Debug, thiserror::Error)]
pub enum SparkError {
    #[error("line {line}: It is cut short: this line promises another.")]
    CutShort { line: usize },
    #[error("It holds no Spark command.")]
    NoCommand,
    #[error("line {line}: This is a second Spark command. Import one at a time.")]
    SecondCommand { line: usize },
    #[error("line {line}: A quote in the command is never closed, so it may be cut short.")]
    UnclosedQuote { line: usize },
    #[error("line {line}: `{option}` has no value, so the command may be cut short.")]
    MissingValue { line: usize, option: String },
    #[error("line {line}: `{option}` needs KEY=VALUE.")]
    NotKeyValue { line: usize, option: String },
    #[error("line {line}: {key}: {why}")]
    InvalidValue {
        line: usize,
        key: &'static str,
        why: String,
    },
}

/// The release of Spark to simulate on a master of this version.
pub fn version_for(master: Option<Version>) -> &'static str {
    match master {
        Some(version) if version < FIRST_SAFE_LIBRARY => "2.2",
        _ => "3.5",
    }
}

/// Reads a conf that gives defaults to command lines, and is no job itself.
pub fn read_defaults(
    text: &str,
    names: &mut Names,
    account: &mut Account,
) -> Result<Properties, SparkError> {
    let defaults = Properties::from_conf(text)?;
    // This blames a bad value on the file that has it, and accounts for the good ones.
    conf::convert(&defaults, names, account)?;
    Ok(defaults)
}

/// Makes a framework of the properties, to be added to `scenario`.
pub fn job(
    properties: &Properties,
    scenario: &Node,
    names: &mut Names,
    account: &mut Account,
) -> Result<Addition, SparkError> {
    let name = name_job(properties, scenario, names);
    let path = Path::new(&[tables::FRAMEWORKS.name, &name]);
    account.understand(format!("A Spark job, which becomes `{path}`."));

    let conf = conf::convert(properties, names, account)?;
    account_for_mode(properties, account);
    account_for_unset_sizes(&conf, account);
    let version = version_for(master_version(scenario));
    account.assume(format!(
        "Spark {version}, with one job of {TASK_COUNT} tasks of {TASK_SECONDS} s at time 0. Its \
         driver's own resources are not modelled."
    ));

    let demand = demand(&conf);
    let mut entry = Table::default();
    entry.set(KindSettings::KIND, KIND);
    entry.set(SparkSpec::VERSION, version);
    let principal = properties
        .get(PRINCIPAL)
        .filter(|real| !real.is_empty() && !real.contains('$'));
    entry.set(
        FrameworkSpec::PRINCIPAL,
        principal.map(|real| names.name(Noun::Principal, real)),
    );
    entry.nest(&tables::CONF, conf);
    entry.nest(&tables::SPARK_WORK, made_up_work());
    Ok(Addition {
        changes: vec![Change::new(path, entry)],
        demands: vec![demand],
        ..Addition::default()
    })
}

/// Finds a free name for the framework.
fn name_job(properties: &Properties, scenario: &Node, names: &mut Names) -> String {
    let stem = match properties.get(APP_NAME) {
        // A name with a shell variable in it is not the real one.
        Some(real) if !real.contains('$') => names.name(Noun::Framework, real),
        _ => KIND.into(),
    };
    free_framework_name(&stem, scenario)
}

fn account_for_mode(properties: &Properties, account: &mut Account) {
    let master = properties.get(MASTER).unwrap_or_default();
    if master.to_lowercase().starts_with("mesos://") {
        account.understand("Its master is Mesos. The address is not kept.");
    } else {
        account.assume("It runs on this Mesos cluster, though it names no Mesos master.");
    }
    let coarse = properties.get(COARSE).unwrap_or_default();
    if coarse.eq_ignore_ascii_case("false") {
        account.assume("Coarse-grained mode, since fine-grained mode is not modelled.");
    }
}

fn account_for_unset_sizes(conf: &Table, account: &mut Account) {
    let mut unless_set = |key: &str, effect: &str| {
        if !conf.contains(key) {
            account.assume(format!("With no {key}, {effect}."));
        }
    };
    unless_set(SparkConf::CORES_MAX.name(), &effect_of_no_cores_max(conf));
    unless_set(
        SparkConf::EXECUTOR_CORES.name(),
        "each executor takes all it can of one offer",
    );
    unless_set(
        SparkConf::EXECUTOR_MEMORY.name(),
        &format!("executors have {DEFAULT_HEAP}"),
    );
}

/// Says how much a job takes if it has no `spark.cores.max`.
fn effect_of_no_cores_max(conf: &Table) -> String {
    let enabled = conf.get(SparkConf::DYNAMIC_ALLOCATION_ENABLED);
    if enabled.and_then(Value::as_bool) != Some(true) {
        return "it takes every core that it is offered".into();
    }
    let max_executors = conf.get(SparkConf::DYNAMIC_ALLOCATION_MAX_EXECUTORS);
    let limit = match max_executors.and_then(Value::as_u64) {
        Some(count) => format!("up to {}", grouped(count)),
        None => "with no upper limit".into(),
    };
    format!("dynamic allocation decides how many executors it takes, {limit}")
}

fn made_up_work() -> Table {
    let mut job = Table::default();
    job.set(Work::TASKS, TASK_COUNT);
    job.set(Work::DURATION, format!("{TASK_SECONDS}secs"));
    let mut work = Table::default();
    work.insert("job", job);
    work
}

/// The executors that a default cluster needs room for.
fn demand(conf: &Table) -> Demand {
    let whole = |value: Option<&Value>| value.and_then(Value::as_u64);
    let cores = whole(conf.get(SparkConf::EXECUTOR_CORES)).unwrap_or(CORES_OF_DEFAULT_AGENT);
    let max_cores = whole(conf.get(SparkConf::CORES_MAX)).unwrap_or(1);
    let overhead = whole(conf.get(SparkConf::MESOS_EXECUTOR_MEMORY_OVERHEAD)).unwrap_or(0);
    let max_gpus = whole(conf.get(SparkConf::MESOS_GPUS_MAX)).unwrap_or(0);

    let heap = conf.get(SparkConf::EXECUTOR_MEMORY).and_then(Value::as_str);
    let heap = spark_conf::parse_size(heap.unwrap_or(DEFAULT_HEAP)).expect("it has been checked");
    // Twice the heap leaves room for the overhead that Spark adds by itself.
    let mem = heap.times(2) + Scalar::whole(overhead);

    let mut need = ResourceRequest::cpus_and_mem(Scalar::whole(cores), mem);
    need.scalars
        .set(ResourceKind::GPUS, Scalar::whole(max_gpus.min(1)));
    let mut demand = Demand {
        need,
        count: max_cores.div_ceil(cores),
        ..Demand::default()
    };

    let constraints = conf
        .get(SparkConf::MESOS_CONSTRAINTS)
        .and_then(Value::as_str);
    for clause in split_pairs(constraints.unwrap_or_default()) {
        if let Some(values) = clause.value {
            demand.constrain(clause.name.trim(), "IS", values.split(',').next());
        }
    }
    demand
}
