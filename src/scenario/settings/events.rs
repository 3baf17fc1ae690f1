//! Things done to the cluster. Each verb reads only some of the keys.

use super::{COUNT, FRACTION, POSITIVE, Section, Setting, Type, section, setting};
use crate::model::EventKind;
use crate::protocol::{MessageKind, TaskState};

const ON_ACTORS: &[&str] = &[
    "pause",
    "slow",
    "crash",
    "restart",
    "power-off",
    "partition",
    "drain",
];
const ON_MESSAGES: &[&str] = &["drop", "delay"];

pub static EVENT: Section = Section {
    template: r#"{ at = "1mins", do = "pause", target = "master", for = "10secs" }"#,
    ..section("event", &[&WHAT, &MESSAGES, &VALUES, &WHEN])
};

static WHAT: [Setting; 6] = [
    setting("at", Type::Duration, "When it first happens.").required(),
    setting("do", Type::Choice(EventKind::NAMES), "What happens.").required(),
    setting(
        "target",
        Type::Path,
        "`master`, `allocator`, agents or frameworks (all, a group or one member, such as agents.worker-3), a role, or a Marathon app. Messages are hit if it sends or receives them.",
    ),
    setting(
        "for",
        Type::DurationOrForever,
        "How long it lasts. Unset means for good, except that a restart takes 1 s, or the master's `failover_time`.",
    )
    .only_for(&[
        "pause",
        "slow",
        "crash",
        "restart",
        "power-off",
        "partition",
        "drain",
        "drop",
        "delay",
        "request",
    ]),
    setting("pick", POSITIVE, "Acts on only this many of the target's members, drawn anew each time.")
        .only_for(ON_ACTORS)
        .advanced(),
    setting("hosting", Type::Path, "Acts only on agents that are running a task of this framework.")
        .only_for(ON_ACTORS)
        .advanced(),
];

static MESSAGES: [Setting; 6] = [
    setting(
        "message",
        Type::Choices(MessageKind::NAMES),
        "The kinds of message, joined by commas. Unset means all.",
    )
    .only_for(ON_MESSAGES),
    setting(
        "state",
        Type::Choice(TaskState::NAMES),
        "Only status updates with this state.",
    )
    .only_for(ON_MESSAGES),
    setting("sender", Type::Path, "Only messages from these.").only_for(ON_MESSAGES),
    setting("receiver", Type::Path, "Only messages to these.").only_for(ON_MESSAGES),
    setting(
        "probability",
        FRACTION,
        "The chance that a matching message is hit.",
    )
    .or("1")
    .only_for(ON_MESSAGES),
    setting(
        "by",
        Type::Duration,
        "How much later they arrive. Others may overtake them.",
    )
    .or("1secs")
    .only_for(&["delay"]),
];

static VALUES: [Setting; 7] = [
    setting(
        "count",
        POSITIVE,
        "How many messages, tasks or agents, each time. Unset means every message, or one task or agent.",
    )
    .only_for(&["drop", "delay", "fail-task", "add-agents"]),
    setting("task", COUNT, "The number of the task to fail. Unset draws from those running.")
        .only_for(&["fail-task"])
        .advanced(),
    setting(
        "factor",
        Type::Number { least: 0.001, most: 1e9 },
        "Every message takes this many times as long to handle.",
    )
    .or("10")
    .only_for(&["slow"]),
    setting("weight", Type::Number { least: 0.001, most: 1e6 }, "The role's new weight.")
        .or("1")
        .only_for(&["set-weight"]),
    setting("guarantee", Type::Quantities, "The role's new guarantee. Unset removes it.")
        .only_since(super::v(0, 27))
        .only_for(&["set-quota"]),
    setting("limit", Type::Quantities, "The role's new limit. Unset removes it.")
        .only_since(super::v(1, 9))
        .only_for(&["set-quota"]),
    setting("instances", Type::Integer { least: 0, most: 1_000_000 }, "The app's new size.").or("1").only_for(&["scale"]),
];

static WHEN: [Setting; 4] = [
    setting("every", Type::Period, "It happens again at this period."),
    setting("times", POSITIVE, "Stop after this many times.").advanced(),
    setting(
        "until",
        Type::Duration,
        "It does not happen after this time.",
    )
    .advanced(),
    setting(
        "jitter",
        Type::Duration,
        "Each time is later by a random part of this.",
    )
    .or("0secs")
    .advanced(),
];
