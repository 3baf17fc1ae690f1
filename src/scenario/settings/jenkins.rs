//! The Jenkins Mesos plugin. Its default is the plugin of March 2014.

use super::cluster::EXECUTOR_FAULTS;
use super::cluster::GROUP;
use super::framework::RESILIENCE;
use super::framework::RUNNING_ON;
use super::framework::{FRAMEWORK, KIND, WORK};
use super::{AMOUNT, FIRST, Section, Setting, Type, section, setting, v};
use crate::units::Version;

pub static JENKINS: Section = Section {
    system: Some("the Jenkins plugin"),
    template: r#"{ kind = "jenkins", work.builds = { tasks = 2, every = "2mins", duration = "60secs" } }"#,
    ..section(
        "Jenkins",
        &[
            &KIND,
            &GROUP,
            &FRAMEWORK,
            &PLUGIN,
            &RESILIENCE,
            &EXECUTOR_FAULTS,
        ],
    )
};

static PLUGIN: [Setting; 18] = [
    setting(
        "version",
        Type::Version {
            oldest: v(0, 2),
            newest: Version(1, 0, u16::MAX),
        },
        "The plugin's release, which presets the switches.",
    )
    .or("0.2"),
    setting(
        "on_demand_registration",
        Type::Flag,
        "Subscribes only while it has builds or build agents.",
    )
    .by_version(&[(FIRST, "false"), (Version(0, 18, 1), "true")])
    .since(v(0, 3)),
    setting(
        "minimum_life",
        Type::Duration,
        "Once subscribed on demand, it stays at least this long.",
    )
    .by_version(&[(FIRST, "0secs"), (Version(0, 18, 1), "1mins")])
    .advanced(),
    setting(
        "idle_decline",
        Type::DurationOrForever,
        "The filter on offers it declines while no request waits. Unset means Mesos's 5 s.",
    )
    .by_version(&[
        (FIRST, "none"),
        (v(0, 10), "600000secs"),
        (v(1, 0), "600secs"),
    ])
    .since(v(0, 10)),
    setting(
        "idle_needs_empty_build_queue",
        Type::Flag,
        "Uses that filter only if no build waits either.",
    )
    .by_version(&[(FIRST, "false"), (v(0, 14), "true"), (v(1, 0), "false")])
    .advanced(),
    setting(
        "revive_on_request",
        Type::Flag,
        "Sends REVIVE for each new request for a build agent.",
    )
    .by_version(&[(FIRST, "false"), (v(0, 10), "true")])
    .since(v(0, 10)),
    setting(
        "suppress_when_idle",
        Type::Flag,
        "Sends SUPPRESS while no request waits, and revives every 30 s while one does.",
    )
    .by_version(&[(FIRST, "false"), (v(1, 0), "true")])
    .since(v(1, 0)),
    setting(
        "max_executors",
        Type::Integer {
            least: 1,
            most: 10_000,
        },
        "Build slots on one build agent.",
    )
    .or("2"),
    setting("agent_cpus", AMOUNT, "CPUs for a build agent itself.")
        .or("0.1")
        .advanced(),
    setting(
        "agent_mem",
        Type::Megabytes,
        "Memory for a build agent itself. The plugin adds a tenth to the total.",
    )
    .or("512")
    .advanced(),
    setting("executor_cpus", AMOUNT, "CPUs for each build slot.")
        .or("0.1")
        .advanced(),
    setting(
        "executor_mem",
        Type::Megabytes,
        "Memory for each build slot.",
    )
    .or("128")
    .advanced(),
    setting(
        "attributes",
        Type::Attributes,
        "Attributes that an agent must have.",
    )
    .advanced(),
    setting(
        "idle_termination",
        Type::DurationOrForever,
        "A check once a minute kills build agents idle for longer than this.",
    )
    .or("3mins"),
    setting(
        "provision_delay",
        Type::Duration,
        "An assumption: from builds queueing to Jenkins asking for build agents.",
    )
    .or("1secs")
    .advanced(),
    RUNNING_ON,
    setting(
        "agent_boot",
        Type::Duration,
        "An assumption: from a build agent's task running to its connecting.",
    )
    .or("5secs")
    .advanced(),
    setting("work", Type::Entries(&BUILDS), "The builds it is given."),
];

static BUILDS: Section = Section {
    template: r#"{ tasks = 2, duration = "60secs" }"#,
    ..section("work", &[&WORK])
};
