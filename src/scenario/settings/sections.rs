//! The settings of each kind of table in the file, in the order in which the forms and the
//! reference page show them.

use super::{
    BoundSettings, ComparisonSettings, EventSettings, ExpectationSettings, FileSettings,
    HostSettings, MeasurementSettings, ObservedSettings, RunSettings, RunningSettings, Section,
    Setting, SweepSettings, WhatIfSettings, tables,
};
use crate::model::{
    AgentSpec, AllocatorConfig, App, Checks, Costs, CustomSpec, DriverSpec, ExecutorFaults,
    FrameworkSpec, GroupSettings, HandDecision, JenkinsSpec, KindName, KindSettings, MarathonSpec,
    MasterConfig, RateLimit, Recovery, RoleSettings, Scaling, ScriptSettings, SparkConf, SparkSpec,
    SparkWorkSettings, StageSettings, Work,
};
use crate::scenario::questions::StoryStep;
use crate::scenario::review::Question;

/// The tables that describe what is simulated, which a what-if can change.
static SIMULATED: [&Setting; 6] = [
    &tables::MASTER,
    &tables::AGENTS,
    &tables::FRAMEWORKS,
    &tables::ROLES,
    &tables::EVENTS,
    &tables::COSTS,
];

/// The top of the file.
pub static FILE: Section = Section::new(
    "scenario",
    &[
        FileSettings::SETTINGS,
        RunSettings::SETTINGS,
        &SIMULATED,
        &[
            &tables::WHAT_IF,
            &tables::STORY,
            &tables::EXPECT,
            &tables::SWEEP,
            &tables::QUESTION,
            &tables::OBSERVED,
        ],
    ],
);

pub static WHAT_IF: Section = Section::new(
    "what-if",
    &[WhatIfSettings::SETTINGS, RunSettings::SETTINGS, &SIMULATED],
);

// The cluster.

pub static MASTER: Section = Section {
    system: Some("Mesos"),
    ..Section::new(
        "master",
        &[
            MasterConfig::SETTINGS,
            AllocatorConfig::SETTINGS,
            &[&tables::RATE_LIMITS],
        ],
    )
};

pub static RATE_LIMIT: Section = Section {
    template: "{ qps = 10 }",
    ..Section::new("rate limit", &[RateLimit::SETTINGS])
};

pub static AGENT_GROUP: Section = Section {
    template: r#"{ count = 4, resources = "cpus:8;mem:16384" }"#,
    ..Section::new(
        "agent group",
        &[
            GroupSettings::SETTINGS,
            AgentSpec::SETTINGS,
            ExecutorFaults::SETTINGS,
        ],
    )
};

pub static ROLE: Section = Section::new("role", &[RoleSettings::SETTINGS]);

pub static COSTS: Section = Section::new("costs", &[Costs::SETTINGS]);

pub static EVENT: Section = Section {
    template: r#"{ at = "1mins", do = "pause", target = "master", for = "10secs" }"#,
    ..Section::new("event", &[EventSettings::SETTINGS])
};

// Frameworks.

/// The section of a framework's entry, by its `kind`.
pub static FRAMEWORK_KINDS: [(&str, &Section); 5] = [
    (KindName::Custom.name(), &CUSTOM),
    (KindName::Jenkins.name(), &JENKINS),
    (KindName::Marathon.name(), &MARATHON),
    (KindName::Script.name(), &SCRIPT),
    (KindName::Spark.name(), &SPARK),
];

/// The section for an overlay on an entry that does not itself say its kind.
pub static ANY_FRAMEWORK: Section = Section::new(
    "framework",
    &[
        KindSettings::SETTINGS,
        GroupSettings::SETTINGS,
        FrameworkSpec::SETTINGS,
        HostSettings::SETTINGS,
        CustomSpec::SETTINGS,
        ScriptSettings::SETTINGS,
        &[
            &tables::CUSTOM_WORK,
            &tables::DECISIONS,
            &tables::APPS,
            &tables::CONF,
        ],
        Recovery::SETTINGS,
        &[&tables::DRIVER],
        ExecutorFaults::SETTINGS,
    ],
);

pub static DRIVER: Section = Section {
    system: Some("Mesos"),
    ..Section::new("driver", &[DriverSpec::SETTINGS])
};

pub static CUSTOM: Section = Section {
    template: concat!(
        r#"{ kind = "custom", "#,
        r#"work.job = { tasks = 20, resources = "cpus:1;mem:1024", duration = "60secs" } }"#,
    ),
    ..Section::new(
        "custom framework",
        &[
            KindSettings::SETTINGS,
            GroupSettings::SETTINGS,
            FrameworkSpec::SETTINGS,
            HostSettings::SETTINGS,
            CustomSpec::SETTINGS,
            &[&tables::CUSTOM_WORK, &tables::DECISIONS],
            Recovery::SETTINGS,
            &[&tables::DRIVER],
            ExecutorFaults::SETTINGS,
        ],
    )
};

pub static SCRIPT: Section = Section {
    template: concat!(
        r#"{ kind = "script", script = '''"#,
        "\n",
        include_str!("../../../static/scripts/first-fit.rhai"),
        r#"''', work.job = { tasks = 20, resources = "cpus:1;mem:1024", duration = "60secs" } }"#,
    ),
    ..Section::new(
        "scripted framework",
        &[
            KindSettings::SETTINGS,
            GroupSettings::SETTINGS,
            FrameworkSpec::SETTINGS,
            HostSettings::SETTINGS,
            ScriptSettings::SETTINGS,
            CustomSpec::SCRIPT_SETTINGS,
            &[&tables::CUSTOM_WORK, &tables::DECISIONS],
            Recovery::SETTINGS,
            &[&tables::DRIVER],
            ExecutorFaults::SETTINGS,
        ],
    )
};

pub static DECISION: Section = Section {
    template: r#"{ do = "take-over", at = "0secs" }"#,
    ..Section::new("decision", &[HandDecision::SETTINGS])
};

pub static CUSTOM_WORK: Section = Section {
    template: r#"{ tasks = 10, resources = "cpus:1;mem:1024", duration = "60secs" }"#,
    ..Section::new(
        "work",
        &[
            Work::SETTINGS,
            RunningSettings::SETTINGS,
            &[&tables::CUSTOM_STAGES],
        ],
    )
};

pub static CUSTOM_STAGE: Section = Section {
    template: "{ tasks = 10 }",
    ..Section::new("stage", &[StageSettings::SETTINGS])
};

pub static JENKINS: Section = Section {
    system: Some("the Jenkins plugin"),
    template: concat!(
        r#"{ kind = "jenkins", "#,
        r#"work.builds = { tasks = 2, every = "2mins", duration = "60secs" } }"#,
    ),
    ..Section::new(
        "Jenkins",
        &[
            KindSettings::SETTINGS,
            GroupSettings::SETTINGS,
            FrameworkSpec::SETTINGS,
            HostSettings::SETTINGS,
            JenkinsSpec::SETTINGS,
            RunningSettings::SETTINGS,
            &[&tables::JENKINS_WORK],
            Recovery::SETTINGS,
            &[&tables::DRIVER],
            ExecutorFaults::SETTINGS,
        ],
    )
};

pub static JENKINS_WORK: Section = Section {
    template: r#"{ tasks = 2, duration = "60secs" }"#,
    ..Section::new("work", &[Work::COMMON_SETTINGS])
};

pub static MARATHON: Section = Section {
    system: Some("Marathon"),
    template: r#"{ kind = "marathon", apps.web = { instances = 3, cpus = 1, mem = 512 } }"#,
    ..Section::new(
        "Marathon",
        &[
            KindSettings::SETTINGS,
            GroupSettings::SETTINGS,
            FrameworkSpec::SETTINGS,
            HostSettings::SETTINGS,
            MarathonSpec::SETTINGS,
            &[&tables::APPS],
            Recovery::SETTINGS,
            &[&tables::DRIVER],
            ExecutorFaults::SETTINGS,
        ],
    )
};

pub static APP: Section = Section {
    template: "{ instances = 3, cpus = 1, mem = 512 }",
    ..Section::new(
        "app",
        &[
            App::SETTINGS,
            Checks::SETTINGS,
            RunningSettings::SETTINGS,
            &[&tables::SCALE],
        ],
    )
};

pub static SCALING: Section = Section {
    template: r#"{ at = "2mins", instances = 6 }"#,
    ..Section::new("scaling", &[Scaling::SETTINGS])
};

pub static SPARK: Section = Section {
    system: Some("Spark"),
    template: concat!(
        r#"{ kind = "spark", conf = { "spark.cores.max" = 8, "spark.executor.cores" = 4 }, "#,
        r#"work.job = { tasks = 40, duration = "20secs" } }"#,
    ),
    ..Section::new(
        "Spark",
        &[
            KindSettings::SETTINGS,
            GroupSettings::SETTINGS,
            FrameworkSpec::SETTINGS,
            HostSettings::SETTINGS,
            SparkSpec::SETTINGS,
            RunningSettings::SETTINGS,
            &[&tables::CONF, &tables::SPARK_WORK],
            Recovery::SETTINGS,
            &[&tables::DRIVER],
            ExecutorFaults::SETTINGS,
        ],
    )
};

pub static SPARK_CONF: Section = Section {
    keeps_unknown_keys: true,
    ..Section::new("Spark conf", &[SparkConf::SETTINGS])
};

pub static SPARK_WORK: Section = Section {
    template: r#"{ tasks = 40, duration = "20secs" }"#,
    ..Section::new(
        "work",
        &[
            Work::COMMON_SETTINGS,
            SparkWorkSettings::SETTINGS,
            &[&tables::SPARK_STAGES],
        ],
    )
};

pub static SPARK_STAGE: Section = Section {
    template: "{ tasks = 10 }",
    ..Section::new("stage", &[StageSettings::SPARK_SETTINGS])
};

// What is asked of the runs.

pub static STORY_STEP: Section = Section {
    template: r#"{ title = "A step" }"#,
    ..Section::new("story step", &[StoryStep::SETTINGS])
};

pub static EXPECTATION: Section = Section {
    template: r#"{ measure = "tasks_lost", equals = 0 }"#,
    ..Section::new(
        "expectation",
        &[
            ExpectationSettings::SETTINGS,
            MeasurementSettings::SETTINGS,
            BoundSettings::SETTINGS,
            ComparisonSettings::SETTINGS,
        ],
    )
};

pub static SWEEP: Section = Section {
    template: concat!(
        r#"{ setting = "master.allocation_interval", "#,
        r#"values = "500ms, 1secs, 2secs, 5secs", measure = "wait_to_start" }"#,
    ),
    ..Section::new(
        "sweep",
        &[SweepSettings::SETTINGS, MeasurementSettings::SETTINGS],
    )
};

pub static QUESTION: Section = Section {
    template: r#"{ ask = "starve" }"#,
    ..Section::new("question", &[Question::SETTINGS])
};

pub static OBSERVED: Section = Section {
    template: r#"{ offers = "1:4, 6.1:4" }"#,
    ..Section::new("observed framework", &[ObservedSettings::SETTINGS])
};
