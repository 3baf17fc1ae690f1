//! What every kind of framework, and every kind of work, has in common.

use super::FIRST;
use super::cluster::EXECUTOR_FAULTS;
use super::cluster::GROUP;
use super::{
    COUNT, POSITIVE, Section, Setting, Type, custom, jenkins, marathon, section, setting, spark, v,
};
use crate::model::{Reconciling, RetryRule};
use crate::units::Version;

pub static FRAMEWORK_KINDS: [(&str, &Section); 4] = [
    ("custom", &custom::CUSTOM),
    ("jenkins", &jenkins::JENKINS),
    ("marathon", &marathon::MARATHON),
    ("spark", &spark::SPARK),
];

/// For an overlay on an entry that does not itself say its kind.
pub static ANY_KIND: Section = section(
    "framework",
    &[
        &KIND,
        &GROUP,
        &FRAMEWORK,
        &custom::POLICIES,
        &marathon::APPS,
        &spark::CONF,
        &RESILIENCE,
        &EXECUTOR_FAULTS,
    ],
);

pub static KIND: [Setting; 1] = [setting(
    "kind",
    Type::Choice(&["custom", "jenkins", "marathon", "spark"]),
    "Which scheduler it is.",
)
.required()];

pub static FRAMEWORK: [Setting; 10] = [
    setting("role", Type::Role, "The role it subscribes with. Unset means the default role, `*`."),
    setting("roles", Type::Roles, "Several roles, in place of `role`.").since_mesos(v(1, 3)).advanced(),
    setting("stop", Type::Duration, "When it tears itself down, which kills its tasks.").advanced(),
    setting(
        "launched_by",
        Type::Path,
        "A Marathon app, such as frameworks.marathon.apps.jenkins. Member n lives as long as instance n runs.",
    )
    .advanced(),
    setting("boot", Type::Duration, "From its process starting to its first SUBSCRIBE.").or("0secs").advanced(),
    setting(
        "offer_thread",
        Type::Flag,
        "Its callback only queues offers for another thread, and rescinded ones are taken out.",
    )
    .or("false")
    .advanced(),
    setting("time_per_offer", Type::Duration, "An assumption: how long its callback spends on each offer.")
        .or("100us")
        .advanced(),
    setting("time_per_task", Type::Duration, "An assumption: added for each task it decides to launch.")
        .or("100us")
        .advanced(),
    setting("time_per_update", Type::Duration, "An assumption: how long a status update or a rescind takes.")
        .or("100us")
        .advanced(),
    setting("time_per_call", Type::Duration, "An assumption: how long its driver takes to send one call.")
        .or("50us")
        .advanced(),
];

/// How it fares when things go wrong.
pub static RESILIENCE: [Setting; 12] = [
    setting("checkpoint", Type::Flag, "Its tasks survive a crash of their agent's process.")
        .by_preset(&[("plain", "false"), ("marathon", "true"), ("well-behaved", "true")]).advanced(),
    setting("reconcile", Type::Choice(Reconciling::NAMES), "Asks the master about the tasks it counts (explicit), or for all that the master knows (implicit). One that reconciles also kills tasks it does not know.")
        .by_preset(&[("plain", "never"), ("marathon", "both"), ("chronos", "both"), ("well-behaved", "both")]).advanced(),
    setting("reconcile_delay", Type::Duration, "From each registration to its first reconciliation.").by_preset(&[("plain", "0secs"), ("marathon", "15secs")]).advanced(),
    setting("reconcile_interval", Type::Period, "The period of the later ones.").by_preset(&[("plain", "10mins"), ("well-behaved", "15mins")]).advanced(),
    setting("repeat_kills", Type::Flag, "With each reconciliation, sends again every kill that has had no effect.")
        .by_preset(&[("plain", "false"), ("marathon", "true"), ("well-behaved", "true")]).advanced(),
    setting("launch_timeout", Type::DurationOrForever, "With each reconciliation, kills tasks that have been staging for longer than this.")
        .by_preset(&[("plain", "forever"), ("marathon", "5mins"), ("well-behaved", "5mins")]).advanced(),
    setting("partition_aware", Type::Flag, "Is told TASK_UNREACHABLE, DROPPED, GONE or UNKNOWN instead of TASK_LOST. It needs Mesos 1.1.").or("false").advanced(),
    setting("unreachable_wait", Type::DurationOrForever, "If so, how long it waits for an unreachable task before it counts it as lost.")
        .by_preset(&[("plain", "5mins"), ("spark", "0secs")]).advanced(),
    setting("restart_after", Type::DurationOrForever, "A supervisor starts it again this long after an error has aborted its driver.").or("forever").advanced(),
    setting("exits_zero_when_killed", Type::Flag, "Its tasks exit with status 0 on a kill, which older executors report as TASK_FINISHED.").or("false").advanced(),
    setting("principal", Type::Text, "The name that rate limits know it by.").advanced(),
    setting("driver", Type::Table(&DRIVER), "The Mesos library that it has loaded, which need not match the master.").advanced(),
];

static DRIVER: Section = Section {
    system: Some("Mesos"),
    ..section("driver", &[&[
        setting("version", Type::Version { oldest: v(0, 17), newest: Version(1, 11, u16::MAX) }, "The library's release. Unset means the master's."),
        setting("retry_rule", Type::Choice(RetryRule::NAMES), "How it repeats SUBSCRIBE: every second, or after a doubling random wait that is held to a tenth of `failover_timeout`. A tenth of 0 is no wait at all.")
            .by_version(&[(FIRST, "every-second"), (v(0, 22), "tenth-even-of-zero"), (Version(1, 4, 2), "tenth-if-positive")]),
        setting("registration_backoff_factor", Type::Duration, "The longest first wait.").or("2secs"),
        setting("loop_time", Type::Duration, "An assumption: the least time from one SUBSCRIBE to the next.").or("200us"),
    ]])
};

pub const RUNNING_ON: Setting = setting("running_on", Type::Paths, "Where its Mesos tasks are already running at time 0: an agent for each, such as agents.worker-3, or a group for one on every member.").advanced();

pub static WORK: [Setting; 8] = [
    setting("tasks", COUNT, "How many pieces each job has.").or("1"),
    setting(
        "duration",
        Type::Distribution,
        "How long each runs: 60secs, forever, exponential(30secs), uniform(10secs, 50secs) or lognormal(30secs, 0.5).",
    )
    .or("60secs"),
    setting("at", Type::Duration, "When the first job arrives, or when the framework starts if that is later.")
        .or("0secs"),
    setting("every", Type::Period, "A job arrives again at this period."),
    setting("rate", Type::Number { least: 1e-9, most: 1e6 }, "Jobs a second, arriving at random, in place of `every`.")
        .advanced(),
    setting("times", POSITIVE, "Stop after this many jobs.").advanced(),
    setting("until", Type::Duration, "No job arrives after this time.").advanced(),
    setting("stagger", Type::Duration, "In a group, each member's work arrives this much after the last one's.")
        .or("0secs")
        .advanced(),
];

pub static STAGE: [Setting; 2] = [
    setting(
        "tasks",
        COUNT,
        "How many tasks the stage has. Unset means the job's.",
    ),
    setting(
        "duration",
        Type::Distribution,
        "How long each runs. Unset means the job's.",
    ),
];
