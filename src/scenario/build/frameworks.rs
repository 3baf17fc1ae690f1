//! The entries of `frameworks`, with their work.

use std::rc::Rc;

use super::apps::marathon;
use super::deciders;
use super::roster::Roster;
use crate::frameworks::profile;
use crate::model::{
    CustomSpec, DriverSpec, FrameworkKind, FrameworkSpec, GroupSettings, JenkinsSpec, KindName,
    KindSettings, Reconciliation, Recovery, RevivePolicy, SparkConf, SparkSpec, SparkWorkSettings,
    StageSettings, Work,
};
use crate::protocol::FrameworkInfo;
use crate::scenario::check::{Record, check};
use crate::scenario::settings::{HostSettings, RunSettings, SPARK, SettingContext, tables};
use crate::scenario::{Node, Path, Problems, Span};
use crate::units::{Catalog, Duration};

/// The most frameworks that a scenario may have.
const MAX_FRAMEWORKS: u64 = 20_000;

pub(super) const NEEDS_NOTHING: &str = "A task must ask for some resource, or Mesos rejects it.";

/// Every framework. None has its `launched_by` yet: [`hosts`](super::hosts) sees to that.
pub fn roster(
    file: &Record,
    run: &RunSettings,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> Roster<FrameworkSpec> {
    let build_spec =
        &mut |entry: &Record, problems: &mut Problems| framework(entry, catalog, problems);
    Roster::new(
        file,
        &tables::FRAMEWORKS,
        MAX_FRAMEWORKS,
        run,
        problems,
        build_spec,
    )
}

/// What a scenario with this version and conf would give its Spark framework.
pub fn spark_from_conf<'a>(
    version: &str,
    conf: impl IntoIterator<Item = (&'a str, &'a str)>,
    catalog: &mut Catalog,
) -> Result<(SparkSpec, FrameworkInfo), Problems> {
    let mut table = Node::table(Span::Nowhere);
    for (key, value) in conf {
        table.put(key, Node::text(value));
    }
    let mut entry = Node::table(Span::Nowhere);
    entry.put(
        KindSettings::KIND.name(),
        Node::text(KindName::Spark.name()),
    );
    entry.put(SparkSpec::VERSION.name(), Node::text(version));
    entry.put(tables::CONF.name, table);

    let mut problems = Problems::default();
    let context = SettingContext::for_file(&entry);
    let record = check(&SPARK, &entry, Path::default(), context, &mut problems);
    let spec = spark(&record, &mut problems);
    let info = framework(&record, catalog, &mut problems).info;
    if problems.has_errors() {
        return Err(problems);
    }
    Ok((spec, info))
}

fn framework(entry: &Record, catalog: &mut Catalog, problems: &mut Problems) -> FrameworkSpec {
    let kind_name = KindSettings::read(&entry.values).kind;
    let mut all_work = Vec::new();
    for work_entry in work_entries(entry, kind_name) {
        all_work.push(Rc::new(work(work_entry, kind_name, catalog, problems)));
    }
    let kind = match kind_name {
        KindName::Custom | KindName::Script => {
            FrameworkKind::Custom(Rc::new(custom(entry, kind_name, catalog, problems)))
        }
        KindName::Jenkins => FrameworkKind::Jenkins(Rc::new(jenkins(entry, problems))),
        KindName::Marathon => FrameworkKind::Marathon(Rc::new(marathon(entry, catalog, problems))),
        KindName::Spark => FrameworkKind::Spark(Rc::new(spark(entry, problems))),
    };
    let driver = DriverSpec::read(&entry.table(&tables::DRIVER).values);
    let spec = FrameworkSpec::new(&entry.values, kind, all_work, driver, catalog);
    check_common_settings(entry, &spec, problems);
    spec
}

fn check_common_settings(entry: &Record, spec: &FrameworkSpec, problems: &mut Problems) {
    if entry.get(FrameworkSpec::ROLE).is_some() && !entry.get(FrameworkSpec::ROLES).is_empty() {
        let message = "Give `role` or `roles`, not both. A what-if can unset one with \"none\".";
        entry.error(FrameworkSpec::ROLES, message, problems);
    }

    let recovery = &spec.recovery;
    let never_reviews_tasks = recovery.reconcile == Reconciliation::Never && !recovery.repeat_kills;
    let has_own_clock = profile(spec).capabilities().times_launches_and_kills;
    if never_reviews_tasks && !has_own_clock && entry.is_written(Recovery::LAUNCH_TIMEOUT) {
        let message = "This has no effect without `reconcile` or `repeat_kills`.";
        entry.note(Recovery::LAUNCH_TIMEOUT, message, problems);
    }

    let is_hosted = entry.get(HostSettings::LAUNCHED_BY).is_some();
    if is_hosted && entry.is_written(GroupSettings::START) {
        let message =
            "With `launched_by`, it starts when its task does. This delays only its work.";
        entry.note(GroupSettings::START, message, problems);
    }
}

fn work_entries(framework: &Record, kind: KindName) -> &[Record] {
    match kind {
        KindName::Custom | KindName::Script => framework.entries(&tables::CUSTOM_WORK),
        KindName::Jenkins => framework.entries(&tables::JENKINS_WORK),
        KindName::Spark => framework.entries(&tables::SPARK_WORK),
        KindName::Marathon => &[],
    }
}

fn work(entry: &Record, kind: KindName, catalog: &mut Catalog, problems: &mut Problems) -> Work {
    let stage_entries = match kind {
        KindName::Custom | KindName::Script => entry.entries(&tables::CUSTOM_STAGES),
        KindName::Spark => entry.entries(&tables::SPARK_STAGES),
        KindName::Jenkins | KindName::Marathon => &[],
    };
    let stages: Vec<StageSettings> = stage_entries
        .iter()
        .map(|stage| StageSettings::read(&stage.values))
        .collect();
    let mut work = Work::new(entry.name(), &entry.values, &stages, catalog);
    if kind == KindName::Spark {
        work.prefer = SparkWorkSettings::read(&entry.values).prefer;
    }

    if let Err(why) = work.read_job_list() {
        entry.error(Work::JOBS, &why, problems);
    }
    if work.listed.is_some() {
        let has_pattern = work.every.is_some() || work.rate.is_some() || !stages.is_empty();
        if has_pattern || entry.is_written(Work::TASKS) || entry.is_written(Work::DURATION) {
            let message = "A list gives each job's time and size. Take out `every`, `rate`, \
                           `stages`, `tasks` and `duration`.";
            entry.error(Work::JOBS, message, problems);
        }
    }
    if work.every.is_some() && work.rate.is_some() {
        entry.error(Work::RATE, "Give `every` or `rate`, not both.", problems);
    }
    let has_preference = work.replicas > 0 || !work.prefer.is_empty();
    if entry.is_written(Work::REMOTE_SLOWDOWN) && !has_preference {
        entry.note(
            Work::REMOTE_SLOWDOWN,
            "This has no effect without `replicas` or `prefer`.",
            problems,
        );
    }
    // The other kinds run their work inside worker processes, and not as Mesos tasks.
    if matches!(kind, KindName::Custom | KindName::Script) {
        check_stage_needs(entry, stage_entries, &work, problems);
    }
    work
}

/// Reports each stage that needs nothing, where its resources are written.
fn check_stage_needs(entry: &Record, stages: &[Record], work: &Work, problems: &mut Problems) {
    for (index, stage) in work.stages.iter().enumerate() {
        if !stage.need.scalars.is_empty() {
            continue;
        }
        match stages.get(index) {
            Some(own) if own.is_written(StageSettings::RESOURCES) => {
                own.error(StageSettings::RESOURCES, NEEDS_NOTHING, problems);
            }
            _ => entry.error(Work::RESOURCES, NEEDS_NOTHING, problems),
        }
    }
}

fn custom(
    entry: &Record,
    kind: KindName,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> CustomSpec {
    let mut spec = CustomSpec::new(&entry.values, catalog);
    spec.decisions = deciders::decisions(entry, problems);
    if kind == KindName::Script {
        spec.script = Some(deciders::script(entry, problems));
    }
    if spec.hold == Duration::ZERO && entry.is_written(CustomSpec::HOLD_JITTER) {
        let message = "This has no effect without a `hold`.";
        entry.note(CustomSpec::HOLD_JITTER, message, problems);
    }
    let stays_suppressed = spec.suppress_when_idle && spec.revive == RevivePolicy::Never;
    if stays_suppressed && entry.is_written(CustomSpec::SUPPRESS_WHEN_IDLE) {
        let message = "Its `revive` is `never`, so once idle it gets no more offers.";
        entry.note(CustomSpec::SUPPRESS_WHEN_IDLE, message, problems);
    }
    spec
}

fn jenkins(entry: &Record, problems: &mut Problems) -> JenkinsSpec {
    let spec = JenkinsSpec::read(&entry.values);
    if (spec.agent_cpus + spec.agent_mem + spec.executor_cpus + spec.executor_mem).is_zero() {
        entry.error(JenkinsSpec::AGENT_CPUS, NEEDS_NOTHING, problems);
    }
    spec
}

fn spark(entry: &Record, problems: &mut Problems) -> SparkSpec {
    let conf = entry.table(&tables::CONF);
    let spec = SparkSpec::new(&entry.values, &SparkConf::read(&conf.values));
    if spec
        .executor_cores
        .is_some_and(|cores| cores < spec.task_cpus)
    {
        let message = "This is more than an executor has, so no task can run.";
        conf.note(SparkConf::TASK_CPUS, message, problems);
    }
    if spec.cores_max == 0 {
        let message = "This leaves no room for one executor, so none will start.";
        conf.note(SparkConf::CORES_MAX, message, problems);
    }
    if let Some(dynamic) = &spec.dynamic
        && dynamic.min > dynamic.max
    {
        let message = "Spark refuses to start with a minimum above its maximum.";
        conf.error(
            SparkConf::DYNAMIC_ALLOCATION_MIN_EXECUTORS,
            message,
            problems,
        );
    }
    spec
}
