use super::cluster::EXECUTOR_FAULTS;
use super::cluster::GROUP;
use super::framework::RESILIENCE;
use super::framework::RUNNING_ON;
use super::framework::{FRAMEWORK, KIND};
use super::{AMOUNT, FIRST, FRACTION, POSITIVE, Section, Setting, Type, section, setting, v};
use crate::model::Matching;
use crate::units::Version;

const INSTANCES: Type = Type::Integer {
    least: 0,
    most: 1_000_000,
};

pub static MARATHON: Section = Section {
    system: Some("Marathon"),
    template: r#"{ kind = "marathon", apps.web = { instances = 3, cpus = 1, mem = 512 } }"#,
    ..section(
        "Marathon",
        &[
            &KIND,
            &GROUP,
            &FRAMEWORK,
            &FLAGS,
            &APPS,
            &RESILIENCE,
            &EXECUTOR_FAULTS,
        ],
    )
};

static FLAGS: [Setting; 14] = [
    setting(
        "version",
        Type::Version {
            oldest: v(0, 4),
            newest: Version(1, 11, u16::MAX),
        },
        "The Marathon release, which presets the switches.",
    )
    .or("1.5"),
    setting(
        "matching",
        Type::Choice(Matching::NAMES),
        "Shows an offer to the head of its queue only, or to every app in random order.",
    )
    .by_version(&[(FIRST, "head-of-queue"), (v(0, 11), "all-apps")])
    .advanced(),
    setting(
        "max_instances_per_offer",
        POSITIVE,
        "The most instances it launches on one offer.",
    )
    .by_version(&[(FIRST, "1"), (v(0, 11), "100"), (v(1, 1), "5")])
    .since(v(0, 11)),
    setting(
        "accept_refuse_seconds",
        Type::DurationOrForever,
        "The filter on the rest of an offer it uses.",
    )
    .by_version(&[(FIRST, "5secs"), (v(0, 11), "0secs")])
    .advanced(),
    setting(
        "decline_offer_duration",
        Type::DurationWithUnit,
        "The filter on offers it declines.",
    )
    .by_version(&[(FIRST, "5secs"), (v(0, 11), "120secs")])
    .since(v(0, 9)),
    setting(
        "revive_offers_for_new_apps",
        Type::Flag,
        "Sends REVIVE when it starts wanting offers.",
    )
    .by_version(&[(FIRST, "false"), (v(0, 11), "true")])
    .since(v(0, 10)),
    setting(
        "revive_offers_repetitions",
        Type::Integer {
            least: 1,
            most: 1000,
        },
        "How many revives it then sends.",
    )
    .by_version(&[(FIRST, "1"), (v(0, 11), "3"), (v(1, 9), "2")])
    .since(v(0, 11))
    .advanced(),
    setting(
        "min_revive_offers_interval",
        Type::DurationWithUnit,
        "The shortest gap between two revives.",
    )
    .by_version(&[(FIRST, "5secs"), (v(1, 8), "30secs"), (v(1, 9), "5secs")])
    .since(v(0, 10))
    .advanced(),
    setting(
        "suppress_offers",
        Type::Flag,
        "Sends SUPPRESS when it stops wanting offers.",
    )
    .by_version(&[
        (FIRST, "false"),
        (v(1, 3), "true"),
        (Version(1, 5, 1), "false"),
        (v(1, 8), "true"),
    ])
    .since(v(1, 3)),
    setting(
        "launch_tokens",
        POSITIVE,
        "Launches allowed per refresh. Each instance that starts running earns one more.",
    )
    .by_version(&[(FIRST, "none"), (v(0, 13), "1000"), (v(1, 1), "100")])
    .since(v(0, 13))
    .advanced(),
    setting(
        "launch_token_refresh_interval",
        Type::DurationWithUnit,
        "How often the tokens are refilled.",
    )
    .or("30secs")
    .since(v(0, 13))
    .advanced(),
    setting(
        "default_accepted_resource_roles",
        Type::Roles,
        "The reservations that apps may use, with `*` for unreserved. Unset means all.",
    )
    .advanced(),
    setting(
        "gpu_resources",
        Type::Flag,
        "Declares the GPU capability. Unset means only if an app needs GPUs.",
    )
    .advanced(),
    setting(
        "failover_timeout",
        Type::Duration,
        "How long the master keeps its tasks after its process dies.",
    )
    .or("1weeks")
    .advanced(),
];

pub static APPS: [Setting; 1] = [setting(
    "apps",
    Type::Entries(&APP),
    "The services it keeps running.",
)];

static APP: Section = Section {
    template: "{ instances = 3, cpus = 1, mem = 512 }",
    ..section(
        "app",
        &[&[
            setting("instances", INSTANCES, "How many to keep running.").or("1"),
            setting("cpus", AMOUNT, "CPUs for each instance.").or("1"),
            setting("mem", Type::Megabytes, "Memory for each instance.").or("128"),
            setting("disk", Type::Megabytes, "Disk for each instance.")
                .or("0")
                .advanced(),
            setting(
                "gpus",
                Type::Integer {
                    least: 0,
                    most: 1_000_000,
                },
                "GPUs for each instance. Any gives Marathon the GPU capability.",
            )
            .or("0")
            .advanced(),
            setting(
                "ports",
                Type::Integer {
                    least: 0,
                    most: 65_535,
                },
                "How many ports each instance needs.",
            )
            .or("0")
            .advanced(),
            setting(
                "resources",
                Type::Quantities,
                "Other scalars that each instance needs.",
            )
            .advanced(),
            setting(
                "constraints",
                Type::Constraints,
                "Where instances may run. The field is hostname or an attribute.",
            ),
            setting(
                "accepted_resource_roles",
                Type::Roles,
                "The reservations it may use, with `*` for unreserved.",
            )
            .advanced(),
            RUNNING_ON,
            setting("at", Type::Duration, "When it is deployed.")
                .or("0secs")
                .advanced(),
            setting(
                "duration",
                Type::Distribution,
                "How long an instance runs before it exits and is replaced.",
            )
            .or("forever")
            .advanced(),
            setting(
                "failure_rate",
                FRACTION,
                "The chance that an instance which exits has failed.",
            )
            .or("0")
            .advanced(),
            setting(
                "backoff_seconds",
                Type::Duration,
                "The first launch delay after an instance exits.",
            )
            .or("1secs")
            .advanced(),
            setting(
                "backoff_factor",
                Type::Number {
                    least: 1.0,
                    most: 1000.0,
                },
                "Each further delay is the last times this.",
            )
            .or("1.15")
            .advanced(),
            setting(
                "max_launch_delay_seconds",
                Type::Duration,
                "The longest launch delay.",
            )
            .by_version(&[(FIRST, "3600secs"), (v(1, 8), "300secs")])
            .advanced(),
            setting(
                "scale",
                Type::Entries(&SCALING),
                "Later changes to the number of instances.",
            )
            .advanced(),
        ]],
    )
};

static SCALING: Section = Section {
    template: r#"{ at = "2mins", instances = 6 }"#,
    ..section(
        "scaling",
        &[&[
            setting("at", Type::Duration, "When.").required(),
            setting(
                "instances",
                INSTANCES,
                "The new number. The highest-numbered instances are killed first.",
            )
            .required(),
        ]],
    )
};
