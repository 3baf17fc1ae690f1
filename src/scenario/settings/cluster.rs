//! Agents, roles and costs.

use super::{FRACTION, Section, Setting, Type, section, setting, v};

/// What agents and frameworks have in common.
pub static GROUP: [Setting; 5] = [
    setting(
        "count",
        Type::Integer {
            least: 0,
            most: 200_000,
        },
        "How many, named NAME-1 and up. Unset gives one, named NAME.",
    ),
    setting("start", Type::Duration, "When the first one starts.").or("0secs"),
    setting(
        "stagger",
        Type::Duration,
        "The gap between one member's start and the next.",
    )
    .or("0secs")
    .advanced(),
    setting(
        "start_jitter",
        Type::Duration,
        "Each member starts later by a random part of this.",
    )
    .or("0secs")
    .advanced(),
    setting(
        "member_of",
        Type::Text,
        "Marks an entry named like worker-3 as an override of that member of this group.",
    )
    .advanced(),
];

pub static AGENT_GROUP: Section = Section {
    template: r#"{ count = 4, resources = "cpus:8;mem:16384" }"#,
    ..section("agent group", &[&GROUP, &AGENT, &EXECUTOR_FAULTS])
};

/// An agent's and a framework's chances add up.
pub static EXECUTOR_FAULTS: [Setting; 2] = [
    setting(
        "executor_failure_rate",
        FRACTION,
        "The chance that one of its executors exits as it starts, which fails its tasks.",
    )
    .or("0")
    .advanced(),
    setting(
        "executor_hang_rate",
        FRACTION,
        "The chance that one of its executors never registers with the agent.",
    )
    .or("0")
    .advanced(),
];

static AGENT: [Setting; 7] = [
    setting(
        "resources",
        Type::Resources,
        "What each agent has. Memory and disk are MB unless a unit is given. Name a role to reserve an amount for it.",
    )
    .required(),
    setting("attributes", Type::Attributes, "Labels that constraints can test, such as rack and a."),
    setting(
        "hostnames",
        Type::Names,
        "What constraints on `hostname` see, member by member. Unset means the members' own names.",
    )
    .advanced(),
    setting("active", Type::Flag, "An inactive agent counts in every total, and is never offered.")
        .or("true")
        .advanced(),
    setting(
        "registration_backoff_factor",
        Type::Duration,
        "An agent waits a random part of this before registering, except at time 0.",
    )
    .or("1secs")
    .advanced(),
    setting(
        "recovery_timeout",
        Type::Duration,
        "How long checkpointed executors wait for a crashed agent to come back.",
    )
    .or("15mins")
    .advanced(),
    setting(
        "executor_registration_timeout",
        Type::Period,
        "An executor that takes longer than this to register fails its tasks.",
    )
    .or("1mins")
    .advanced(),
];

pub static ROLE: Section = section(
    "role",
    &[&[
        setting(
            "weight",
            Type::Number {
                least: 0.001,
                most: 1e6,
            },
            "The role's share is divided by this before roles are compared.",
        )
        .or("1"),
        setting(
            "guarantee",
            Type::Quantities,
            "Quota that is served first, and kept free while the role does not use it.",
        )
        .only_since(v(0, 27)),
        setting(
            "limit",
            Type::Quantities,
            "Quota that the role is never offered more than.",
        )
        .only_since(v(1, 9)),
    ]],
);

pub static COSTS: Section = section(
    "costs",
    &[&[
        setting(
            "network_delay",
            Type::Duration,
            "One way, between any two machines.",
        )
        .or("250us"),
        setting(
            "master_message",
            Type::Duration,
            "The master handles one message.",
        )
        .or("50us"),
        setting(
            "master_per_item",
            Type::Duration,
            "Added for each offer it makes, task it launches or agent it writes to.",
        )
        .or("20us"),
        setting(
            "master_subscribe",
            Type::Duration,
            "Added for the second step of a SUBSCRIBE.",
        )
        .or("150us"),
        setting(
            "allocator_call",
            Type::Duration,
            "The allocator handles one call, such as a decline.",
        )
        .or("25us"),
        setting(
            "allocation_run",
            Type::Duration,
            "Added for one allocation. It lengthens the period between allocations.",
        )
        .or("100us"),
        setting(
            "allocation_per_agent",
            Type::Duration,
            "Added for each agent that an allocation covers.",
        )
        .or("40us"),
        setting(
            "agent_message",
            Type::Duration,
            "An agent handles one message.",
        )
        .or("50us"),
        setting(
            "executor_start",
            Type::Distribution,
            "From a launch reaching the agent to its executor registering.",
        )
        .or("500ms"),
        setting(
            "task_kill",
            Type::Duration,
            "From a kill reaching the agent to the task's exit. Mesos forces it after 3 s.",
        )
        .or("200ms"),
    ]],
);
