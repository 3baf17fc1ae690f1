//! A scheduler described by its policies.

use super::cluster::EXECUTOR_FAULTS;
use super::cluster::GROUP;
use super::framework::RESILIENCE;
use super::framework::RUNNING_ON;
use super::framework::{FRAMEWORK, KIND, STAGE, WORK};
use super::{COUNT, FRACTION, POSITIVE, Section, Setting, Type, section, setting, v};
use crate::model::{Placement, RevivePolicy};

pub static CUSTOM: Section = Section {
    template: r#"{ kind = "custom", work.job = { tasks = 20, resources = "cpus:1;mem:1024", duration = "60secs" } }"#,
    ..section(
        "custom framework",
        &[
            &KIND,
            &GROUP,
            &FRAMEWORK,
            &POLICIES,
            &RESILIENCE,
            &EXECUTOR_FAULTS,
        ],
    )
};

pub static POLICIES: [Setting; 21] = [
    setting(
        "preset",
        Type::Choice(&["plain", "aurora", "chronos", "well-behaved"]),
        "Sets the defaults of the policies: like Aurora, like Chronos, or as Mesos advises.",
    )
    .or("plain"),
    setting(
        "placement",
        Type::Choice(Placement::NAMES),
        "Which offer a task goes to: the first that fits, the one it fills best, or the one given the fewest so far.",
    )
    .or("first-fit"),
    setting("tasks_per_offer", POSITIVE, "The most tasks it launches on one offer. Unset means as many as fit.")
        .by_preset(&[("plain", "none"), ("aurora", "1")]),
    setting("refuse_seconds", Type::DurationOrForever, "The filter on offers it declines, and on the rest of offers it uses.")
        .or("5secs"),
    setting("accept_refuse_seconds", Type::DurationOrForever, "A different filter for the rest of an offer it uses.")
        .by_preset(&[("plain", "none"), ("well-behaved", "0secs")])
        .advanced(),
    setting("decline_refuse_seconds", Type::DurationOrForever, "A different filter for offers it declines.")
        .by_preset(&[("plain", "none"), ("well-behaved", "1hrs")])
        .advanced(),
    setting("idle_refuse_seconds", Type::DurationOrForever, "A different filter for offers it declines while no work waits.")
        .advanced(),
    setting("hold", Type::DurationOrForever, "Keeps offers it cannot use for this long. With forever it never answers them.")
        .by_preset(&[("plain", "0secs"), ("aurora", "5mins")]),
    setting("hold_jitter", Type::Duration, "Adds a random part of this to each hold.")
        .by_preset(&[("plain", "0secs"), ("aurora", "1mins")])
        .advanced(),
    setting("merge_offers", Type::Flag, "Adds up the offers it has from one agent, and accepts them together.")
        .by_preset(&[("plain", "false"), ("aurora", "true")])
        .advanced(),
    setting("suppress_when_idle", Type::Flag, "Sends SUPPRESS whenever no work waits.")
        .by_preset(&[("plain", "false"), ("well-behaved", "true")]),
    setting(
        "revive",
        Type::Choice(RevivePolicy::NAMES),
        "When it sends REVIVE: to end its own suppression, whenever work is queued, or never.",
    )
    .by_preset(&[("plain", "after-suppress"), ("chronos", "never"), ("well-behaved", "on-new-work")])
    .advanced(),
    setting("min_revive_interval", Type::Duration, "The shortest gap between two revives.")
        .by_preset(&[("plain", "0secs"), ("chronos", "5secs"), ("well-behaved", "5secs")])
        .advanced(),
    setting("retries", COUNT, "How often a failed or lost task is queued again. Unset means always.").advanced(),
    setting(
        "executor_resources",
        Type::Quantities,
        "Tasks on an agent share one executor, which needs this much itself. Unset gives each task its own.",
    )
    .advanced(),
    setting("executor_idle_timeout", Type::DurationOrForever, "A shared executor exits after this long without a task.")
        .or("60secs")
        .advanced(),
    setting("gpu_resources", Type::Flag, "Declares the GPU capability. Unset means only if its work needs GPUs.")
        .since(v(1, 1))
        .advanced(),
    setting("leave_when_done", Type::Flag, "Tears itself down once all its work has ended and no more is coming.")
        .or("false")
        .advanced(),
    setting(
        "failover_timeout",
        Type::Duration,
        "How long the master keeps its tasks after its process dies. Above 0, its stored state includes its id.",
    )
    .advanced(),
    setting("stores_state", Type::Flag, "Its queue and its record of tasks survive a restart of its process.")
        .or("true")
        .advanced(),
    setting("work", Type::Entries(&CUSTOM_WORK), "The jobs it is given."),
];

static CUSTOM_WORK: Section = Section {
    template: r#"{ tasks = 10, resources = "cpus:1;mem:1024", duration = "60secs" }"#,
    ..section("work", &[&NEEDS, &WORK, &PLACING])
};

static NEEDS: [Setting; 1] =
    [setting("resources", Type::Quantities, "What each task needs.").or("cpus:1;mem:128")];

static PLACING: [Setting; 8] = [
    RUNNING_ON,
    setting(
        "ports",
        Type::Integer {
            least: 0,
            most: 65_535,
        },
        "How many ports each task needs.",
    )
    .or("0")
    .advanced(),
    setting(
        "constraints",
        Type::Constraints,
        "Where its tasks may run, in Marathon's terms.",
    )
    .advanced(),
    setting(
        "prefer",
        Type::Constraints,
        "Where they would rather run, in the same terms.",
    )
    .advanced(),
    setting(
        "locality_wait",
        Type::DurationOrForever,
        "How long a job waits for a preferred agent before taking any.",
    )
    .or("3secs")
    .advanced(),
    setting(
        "gang",
        Type::Flag,
        "Launches all of a stage's tasks at once, or none.",
    )
    .or("false")
    .advanced(),
    setting(
        "failure_rate",
        FRACTION,
        "The chance that a task ends as failed.",
    )
    .or("0")
    .advanced(),
    setting(
        "stages",
        Type::Array(&CUSTOM_STAGE),
        "Stages that run one after another.",
    )
    .advanced(),
];

static CUSTOM_STAGE: Section = Section {
    template: "{ tasks = 10 }",
    ..section("stage", &[&STAGE, &STAGE_NEEDS])
};

static STAGE_NEEDS: [Setting; 1] = [setting(
    "resources",
    Type::Quantities,
    "What each task needs. Unset means the job's.",
)];
