use super::{MAX_FRAMEWORKS, members, spark, time};
use crate::model::{
    App, CustomSpec, DriverSpec, FrameworkKind, FrameworkSpec, Host, JenkinsSpec, MarathonSpec,
    Member, Reconciling, Recovery, RevivePolicy, Stage, Work,
};
use crate::protocol::FrameworkInfo;
use crate::scenario::check::Record;
use crate::scenario::{Path, Problems};
use crate::units::Order;
use crate::units::text::suggest;
use crate::units::{
    Catalog, Duration, ResourceKind, ResourceRequest, ResourceSpec, RoleId, Scalar, SchedulerId,
    Time,
};
use std::rc::Rc;

const NEEDS_NOTHING: &str = "A task must ask for some resource, or Mesos rejects it.";

pub fn all(
    file: &Record,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> Vec<Member<FrameworkSpec>> {
    let mut frameworks = members(
        file,
        "frameworks",
        MAX_FRAMEWORKS,
        problems,
        |entry, problems| framework(entry, catalog, problems),
    );
    for entry in file.records("frameworks") {
        let Some(path) = entry.get::<Option<Path>>("launched_by") else {
            continue;
        };
        let described = |member: &Member<FrameworkSpec>| {
            member.name == entry.name()
                || (*member.group == *entry.name()
                    && !file
                        .records("frameworks")
                        .iter()
                        .any(|other| other.name() == member.name))
        };
        match host(&path, &frameworks) {
            Err(why) => entry.error("launched_by", why, problems),
            Ok(host) if described(&frameworks[host.marathon.index()]) => entry.error(
                "launched_by",
                "A framework cannot launch itself.".into(),
                problems,
            ),
            Ok(host) => {
                let group = entry
                    .get::<Option<String>>("member_of")
                    .unwrap_or_else(|| entry.name().into());
                if let Some(other) = frameworks.iter().find(|other| {
                    other.spec.launched_by.as_ref() == Some(&host) && *other.group != *group
                }) {
                    entry.error(
                        "launched_by",
                        format!("That app already launches `{}`.", other.group),
                        problems,
                    );
                }
                let mut shared = None;
                for member in frameworks.iter_mut().filter(|member| described(member)) {
                    let hosted = || {
                        Rc::new(FrameworkSpec {
                            launched_by: Some(host.clone()),
                            ..(*member.spec).clone()
                        })
                    };
                    member.spec = shared.get_or_insert_with(hosted).clone();
                }
            }
        }
    }
    frameworks
}

pub fn host(path: &Path, frameworks: &[Member<FrameworkSpec>]) -> Result<Host, String> {
    let mut apps = Vec::new();
    for (index, member) in frameworks.iter().enumerate() {
        let FrameworkKind::Marathon(marathon) = &member.spec.kind else {
            continue;
        };
        for app in &marathon.apps {
            let own = Path::new(&["frameworks", &member.name, "apps", &app.name]);
            if own == *path {
                return Ok(Host {
                    marathon: SchedulerId::at(index),
                    app: app.name.to_string(),
                });
            }
            apps.push(own.to_string());
        }
    }
    Err(format!(
        "`{path}` is not a Marathon app.{}",
        suggest(&path.to_string(), apps.iter().map(String::as_str))
    ))
}

fn framework(entry: &Record, catalog: &mut Catalog, problems: &mut Problems) -> FrameworkSpec {
    let work: Vec<_> = entry
        .records("work")
        .iter()
        .map(|entry| Rc::new(work(entry, catalog, problems)))
        .collect();
    let needs_gpus = |need: &ResourceRequest| !need.scalars.get(ResourceKind::GPUS).is_zero();
    let (kind, gpu_resources) = match &*entry.get::<String>("kind") {
        "spark" => (
            FrameworkKind::Spark(Rc::new(spark::spec(entry, problems))),
            false,
        ),
        "jenkins" => (
            FrameworkKind::Jenkins(Rc::new(jenkins(entry, problems))),
            false,
        ),
        "marathon" => {
            let marathon = marathon(entry, catalog, problems);
            let gpus = marathon.apps.iter().any(|app| needs_gpus(&app.need));
            (FrameworkKind::Marathon(Rc::new(marathon)), gpus)
        }
        _ => {
            let gpus = work
                .iter()
                .flat_map(|work| &work.stages)
                .any(|stage| needs_gpus(&stage.need));
            (FrameworkKind::Custom(Rc::new(custom(entry, catalog))), gpus)
        }
    };
    let info = match kind {
        FrameworkKind::Spark(_) => spark::info(entry, catalog, problems),
        _ => FrameworkInfo {
            roles: roles(entry, None, catalog, problems),
            gpu_resources: entry
                .get_if_known::<Option<bool>>("gpu_resources")
                .unwrap_or(gpu_resources),
            failover_timeout: entry.get_if_known("failover_timeout"),
            checkpoint: entry.get("checkpoint"),
            partition_aware: entry.get("partition_aware"),
        },
    };
    note_idle_settings(entry, &kind, problems);
    let driver = entry.table("driver");
    let deploy_mode = entry
        .records("conf")
        .first()
        .map(|conf| conf.get::<String>("spark.submit.deployMode"));
    FrameworkSpec {
        driver: DriverSpec {
            retry_rule: driver.get("retry_rule"),
            backoff: driver.get("registration_backoff_factor"),
            loop_time: driver.get("loop_time"),
            has_id_in_advance: deploy_mode.is_some_and(|mode| mode == "cluster"),
        },
        recovery: Recovery {
            reconcile: entry.get("reconcile"),
            reconcile_delay: entry.get("reconcile_delay"),
            reconcile_interval: entry.get("reconcile_interval"),
            repeat_kills: entry.get("repeat_kills"),
            launch_timeout: entry.get("launch_timeout"),
            unreachable_wait: entry.get("unreachable_wait"),
            restart_after: entry.get("restart_after"),
        },
        principal: entry.get("principal"),
        offer_thread: entry.get("offer_thread"),
        executor_faults: super::executor_faults(entry),
        exits_zero_when_killed: entry.get("exits_zero_when_killed"),
        kind,
        version: entry.get_if_known("version"),
        info,
        stop: time(entry, "stop"),
        launched_by: None,
        boot: entry.get("boot"),
        time_per_offer: entry.get("time_per_offer"),
        time_per_task: entry.get("time_per_task"),
        time_per_update: entry.get("time_per_update"),
        time_per_call: entry.get("time_per_call"),
        work,
    }
}

/// Settings that others leave without the effect that their writer will expect.
fn note_idle_settings(entry: &Record, kind: &FrameworkKind, problems: &mut Problems) {
    let mut note = |key, applies: bool, words: &str| {
        if applies && entry.is_written(key) {
            entry.note(key, words.into(), problems);
        }
    };
    let never_looks = entry.get::<Reconciling>("reconcile") == Reconciling::Never
        && !entry.get::<bool>("repeat_kills");
    note(
        "launch_timeout",
        never_looks,
        "This has no effect without `reconcile` or `repeat_kills`.",
    );
    let is_hosted = entry.get::<Option<Path>>("launched_by").is_some();
    note(
        "start",
        is_hosted,
        "With `launched_by`, it starts when its task does. This delays only its work.",
    );
    if let FrameworkKind::Custom(custom) = kind {
        note(
            "hold_jitter",
            custom.hold == Duration::ZERO,
            "This has no effect without a `hold`.",
        );
        let stays_suppressed = custom.suppress_when_idle && custom.revive == RevivePolicy::Never;
        note(
            "suppress_when_idle",
            stays_suppressed,
            "Its `revive` is `never`, so once idle it gets no more offers.",
        );
    }
}

pub fn roles(
    entry: &Record,
    fallback: Option<String>,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> Vec<RoleId> {
    let role: Option<String> = entry.get("role");
    let mut names: Vec<String> = entry.get("roles");
    if role.is_some() && !names.is_empty() {
        entry.error(
            "roles",
            "Give `role` or `roles`, not both. A what-if can unset one with \"none\".".into(),
            problems,
        );
    }
    if names.is_empty() {
        names.push(role.or(fallback).unwrap_or_else(|| "*".into()));
    }
    names.order();
    names.dedup();
    names.iter().map(|name| catalog.role(name)).collect()
}

fn work(entry: &Record, catalog: &mut Catalog, problems: &mut Problems) -> Work {
    let (every, rate): (Option<Duration>, Option<f64>) = (entry.get("every"), entry.get("rate"));
    if every.is_some() && rate.is_some() {
        entry.error("rate", "Give `every` or `rate`, not both.".into(), problems);
    }
    let mut stage = |stage: &Record| {
        let resources = [stage, entry]
            .into_iter()
            .find_map(|record| record.get_if_known::<Option<ResourceSpec>>("resources"));
        let need = ResourceRequest {
            scalars: resources
                .as_ref()
                .map(|spec| catalog.quantities(spec))
                .unwrap_or_default(),
            ports: entry.get_if_known("ports"),
        };
        if resources.is_some() && need.scalars.is_empty() {
            (if stage.is_written("resources") {
                stage
            } else {
                entry
            })
            .error("resources", NEEDS_NOTHING.into(), problems);
        }
        Stage {
            tasks: stage
                .get::<Option<_>>("tasks")
                .unwrap_or_else(|| entry.get("tasks")),
            duration: stage
                .get::<Option<_>>("duration")
                .unwrap_or_else(|| entry.get("duration")),
            need,
        }
    };
    Work {
        name: entry.name().into(),
        at: time(entry, "at").unwrap_or_default(),
        stagger: entry.get("stagger"),
        every,
        rate,
        times: entry.get::<Option<_>>("times").unwrap_or(u64::MAX),
        until: time(entry, "until").unwrap_or(Time::NEVER),
        stages: match entry.records("stages") {
            [] => vec![stage(entry)],
            stages => stages.iter().map(stage).collect(),
        },
        constraints: entry.get_if_known("constraints"),
        prefer: entry.get_if_known("prefer"),
        locality_wait: entry.get_if_known("locality_wait"),
        gang: entry.get_if_known("gang"),
        failure_rate: entry.get_if_known("failure_rate"),
    }
}

fn custom(entry: &Record, catalog: &mut Catalog) -> CustomSpec {
    // A `refuse_seconds` in the file outranks a preset's more particular filters.
    let particular = |name| {
        entry
            .get::<Option<Duration>>(name)
            .filter(|_| entry.is_written(name) || !entry.is_written("refuse_seconds"))
    };
    let decline_refuse =
        particular("decline_refuse_seconds").unwrap_or_else(|| entry.get("refuse_seconds"));
    CustomSpec {
        placement: entry.get("placement"),
        tasks_per_offer: entry
            .get::<Option<_>>("tasks_per_offer")
            .unwrap_or(u64::MAX),
        accept_refuse: particular("accept_refuse_seconds")
            .unwrap_or_else(|| entry.get("refuse_seconds")),
        decline_refuse,
        idle_refuse: particular("idle_refuse_seconds").unwrap_or(decline_refuse),
        hold: entry.get("hold"),
        hold_jitter: entry.get("hold_jitter"),
        merge_offers: entry.get("merge_offers"),
        suppress_when_idle: entry.get("suppress_when_idle"),
        revive: entry.get("revive"),
        min_revive_interval: entry.get("min_revive_interval"),
        retries: entry.get::<Option<_>>("retries").unwrap_or(u64::MAX),
        shared_executor: entry
            .get::<Option<ResourceSpec>>("executor_resources")
            .map(|spec| ResourceRequest {
                scalars: catalog.quantities(&spec),
                ports: 0,
            }),
        executor_idle_timeout: entry.get("executor_idle_timeout"),
        leave_when_done: entry.get("leave_when_done"),
        stores_state: entry.get("stores_state"),
    }
}

fn jenkins(entry: &Record, problems: &mut Problems) -> JenkinsSpec {
    let spec = JenkinsSpec {
        on_demand_registration: entry.get("on_demand_registration"),
        minimum_life: entry.get("minimum_life"),
        idle_decline: entry.get("idle_decline"),
        idle_needs_empty_build_queue: entry.get("idle_needs_empty_build_queue"),
        revive_on_request: entry.get("revive_on_request"),
        suppress_when_idle: entry.get("suppress_when_idle"),
        max_executors: entry.get("max_executors"),
        agent_cpus: Scalar::from_f64(entry.get("agent_cpus")),
        agent_mem: entry.get("agent_mem"),
        executor_cpus: Scalar::from_f64(entry.get("executor_cpus")),
        executor_mem: entry.get("executor_mem"),
        attributes: entry.get("attributes"),
        idle_termination: entry.get("idle_termination"),
        provision_delay: entry.get("provision_delay"),
        agent_boot: entry.get("agent_boot"),
    };
    if (spec.agent_cpus + spec.agent_mem + spec.executor_cpus + spec.executor_mem).is_zero() {
        entry.error("agent_cpus", NEEDS_NOTHING.into(), problems);
    }
    spec
}

fn marathon(entry: &Record, catalog: &mut Catalog, problems: &mut Problems) -> MarathonSpec {
    let default_roles = entry.get("default_accepted_resource_roles");
    MarathonSpec {
        matching: entry.get("matching"),
        max_instances_per_offer: entry.get("max_instances_per_offer"),
        accept_refuse: entry.get("accept_refuse_seconds"),
        decline_refuse: entry.get("decline_offer_duration"),
        revives: entry.get("revive_offers_for_new_apps"),
        revive_repetitions: entry.get("revive_offers_repetitions"),
        min_revive_interval: entry.get("min_revive_offers_interval"),
        suppresses: entry.get("suppress_offers"),
        launch_tokens: entry.get("launch_tokens"),
        launch_token_refresh: entry
            .get::<Duration>("launch_token_refresh_interval")
            .max(Duration::from_millis(1)),
        apps: entry
            .records("apps")
            .iter()
            .map(|entry| app(entry, &default_roles, catalog, problems))
            .collect(),
    }
}

fn app(
    entry: &Record,
    default_roles: &Option<Vec<String>>,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> App {
    let mut scalars = catalog.quantities(&entry.get("resources"));
    let (cpus, gpus) = (
        Scalar::from_f64(entry.get("cpus")),
        Scalar::whole(entry.get("gpus")),
    );
    for (kind, amount) in [
        (ResourceKind::CPUS, cpus),
        (ResourceKind::MEM, entry.get("mem")),
        (ResourceKind::DISK, entry.get("disk")),
        (ResourceKind::GPUS, gpus),
    ] {
        if scalars.get(kind).is_zero() || entry.is_written(ResourceKind::BUILT_IN[kind.0]) {
            scalars.set(kind, amount);
        }
    }
    if scalars.is_empty() {
        entry.error("cpus", NEEDS_NOTHING.into(), problems);
    }
    let size = |record: &Record| {
        (
            time(record, "at").unwrap_or_default(),
            record.get("instances"),
        )
    };
    let mut sizes: Vec<_> = std::iter::once(entry)
        .chain(entry.records("scale"))
        .map(size)
        .collect();
    sizes.order_by_key(|(at, _)| *at);
    let accepted = entry
        .get::<Option<Vec<String>>>("accepted_resource_roles")
        .or_else(|| default_roles.clone());
    App {
        name: entry.name().into(),
        sizes,
        need: ResourceRequest {
            scalars,
            ports: entry.get("ports"),
        },
        constraints: entry.get("constraints"),
        accepted_roles: accepted.map(|names| names.iter().map(|name| catalog.role(name)).collect()),
        duration: entry.get("duration"),
        failure_rate: entry.get("failure_rate"),
        backoff: entry.get("backoff_seconds"),
        backoff_factor: entry.get("backoff_factor"),
        max_launch_delay: entry.get("max_launch_delay_seconds"),
    }
}
