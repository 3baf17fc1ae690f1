//! The master's flags, and the switches that a Mesos version presets.

use super::{COUNT, FIRST, POSITIVE, Section, Setting, Type, section, setting, v};
use crate::model::{
    AgentOrder, AllocationLoop, CountReset, CountRises, Headroom, QuotaRoleInStageTwo, QuotaStage,
    ReturningAgents, ShareBase, SorterKind, TieBreak,
};
use crate::units::Version;

pub static MASTER: Section = Section {
    system: Some("Mesos"),
    ..section("master", &[&FLAGS, &HEALTH, &SWITCHES])
};

static FLAGS: [Setting; 10] = [
    setting("version", Type::Version { oldest: v(0, 17), newest: Version(1, 11, u16::MAX) }, "The Mesos release, which presets the switches.").or("1.11"),
    setting("allocation_interval", Type::Period, "The wait between the end of one periodic allocation and the next.").or("1secs"),
    setting("offer_timeout", Type::Period, "An offer left unanswered this long is rescinded.").since(v(0, 21)),
    setting("role_sorter", Type::Choice(SorterKind::NAMES), "How roles are ordered. Mesos has drf and, from 1.7, random. It never had asset or single-resource: they are for teaching.").or("drf"),
    setting("framework_sorter", Type::Choice(SorterKind::NAMES), "How a role's frameworks are ordered, with the same choices.").or("drf"),
    setting("fairness_resource", Type::Text, "The resource that the single-resource sorter shares out.").or("cpus").advanced(),
    setting("agent_order", Type::Choice(AgentOrder::NAMES), "The order in which an allocation visits agents. Mesos shuffles; by name is easier to follow.")
        .by_version(&[(FIRST, "name"), (v(0, 20), "shuffled")]),
    setting("min_allocatable_resources", Type::Minimums, "The smallest offer worth making. Alternatives are joined by a vertical bar.")
        .by_version(&[(FIRST, "cpus:0.1;mem:32.001"), (v(0, 28), "cpus:0.01|mem:32")])
        .since(v(1, 7))
        .advanced(),
    setting("filter_gpu_resources", Type::Flag, "Offer agents with GPUs only to frameworks that can use GPUs.")
        .by_version(&[(FIRST, "false"), (v(1, 1), "true")])
        .since(v(1, 4))
        .advanced(),
    setting("fair_sharing_excluded_resource_names", Type::Names, "Resources that do not count towards a share.").since(v(1, 1)).advanced(),
];

static HEALTH: [Setting; 10] = [
    setting(
        "agent_ping_timeout",
        Type::Period,
        "How often each agent is pinged.",
    )
    .or("15secs")
    .since(v(0, 23))
    .advanced(),
    setting(
        "max_agent_ping_timeouts",
        POSITIVE,
        "After this many unanswered pings in a row, the agent is marked unreachable.",
    )
    .or("5")
    .since(v(0, 23))
    .advanced(),
    setting(
        "agent_removal_rate_limit",
        Type::Duration,
        "At most one agent is marked unreachable in this time. A pong while it waits spares it.",
    )
    .advanced(),
    setting(
        "agent_reregister_timeout",
        Type::Duration,
        "How long a new master waits for the agents in its registry.",
    )
    .or("10mins")
    .advanced(),
    setting(
        "zk_session_timeout",
        Type::Duration,
        "How long after the master's death agents and drivers learn that there is none.",
    )
    .or("10secs")
    .advanced(),
    setting(
        "failover_time",
        Type::DurationOrForever,
        "An assumption: from the master's death to a new one being elected and ready.",
    )
    .or("12secs")
    .advanced(),
    setting(
        "mailbox_limit",
        POSITIVE,
        "An assumption that stands in for memory: the master dies with this many messages waiting.",
    )
    .advanced(),
    setting(
        "aggregate_default_qps",
        QPS,
        "One rate limit, shared by all frameworks whose principal has none.",
    )
    .since(v(0, 20))
    .advanced(),
    setting(
        "aggregate_default_capacity",
        COUNT,
        "How many messages may wait for it.",
    )
    .since(v(0, 20))
    .advanced(),
    setting(
        "rate_limits",
        Type::Entries(&RATE_LIMIT),
        "Limits on registered frameworks' messages, each named for a principal.",
    )
    .advanced(),
];

const QPS: Type = Type::Number {
    least: 1e-6,
    most: 1e9,
};

static RATE_LIMIT: Section = Section {
    template: "{ qps = 10 }",
    ..section(
        "rate limit",
        &[&[
            setting("qps", QPS, "Messages a second. Unset means no limit.").since(v(0, 20)),
            setting(
                "capacity",
                COUNT,
                "With this many waiting, the next is dropped and its driver is aborted. Unset means no bound.",
            ),
        ]],
    )
};

static SWITCHES: [Setting; 23] = [
    setting("allocation_loop", Type::Choice(AllocationLoop::NAMES), "Sort once and let each framework take every agent it can, or sort again for each agent.")
        .by_version(&[(FIRST, "framework-first"), (v(0, 20), "agent-first")])
        .advanced(),
    setting("tie_break", Type::Choice(TieBreak::NAMES), "Equal shares go by id alone, or first by the count of past allocations.")
        .by_version(&[(FIRST, "name"), (v(0, 18), "count")])
        .advanced(),
    setting("count_rises", Type::Choice(CountRises::NAMES), "Whether that count rises once a run or with each agent granted.")
        .by_version(&[(FIRST, "per-run"), (v(0, 20), "per-grant")])
        .advanced(),
    setting("count_reset", Type::Choice(CountReset::NAMES), "What sets that count back to zero, besides removal.")
        .by_version(&[(FIRST, "reactivation"), (v(1, 1), "reactivation-or-revive"), (v(1, 3), "never")])
        .advanced(),
    setting("framework_share_of", Type::Choice(ShareBase::NAMES), "What a framework's share is a fraction of: what its role holds, or the cluster.")
        .by_version(&[(FIRST, "role"), (Version(1, 7, 1), "cluster")])
        .advanced(),
    setting("reservations_in_shares", Type::Flag, "Whether reserved resources count towards a share.")
        .by_version(&[(FIRST, "false"), (v(0, 28), "true")])
        .advanced(),
    setting("filter_lasts_an_interval", Type::Flag, "Lengthen a filter that is shorter than the allocation interval.")
        .by_version(&[(FIRST, "false"), (v(0, 27), "true")])
        .advanced(),
    setting("longest_filter", Type::DurationOrForever, "The cap on a filter's length.")
        .by_version(&[(FIRST, "forever"), (v(1, 5), "365days")])
        .advanced(),
    setting("supports_suppress", Type::Flag, "Whether the master acts on SUPPRESS.")
        .by_version(&[(FIRST, "false"), (v(0, 25), "true")])
        .advanced(),
    setting("nested_roles", Type::Flag, "Whether a slash in a role's name makes a tree.")
        .by_version(&[(FIRST, "false"), (v(1, 4), "true")])
        .advanced(),
    setting("quota_stage", Type::Choice(QuotaStage::NAMES), "How the first stage serves guarantees: not at all; whole agents until every, or any, guarantee is met; chopped to the guarantee; or up to the limits.")
        .by_version(&[(FIRST, "off"), (v(0, 27), "until-all-met"), (v(1, 4), "until-any-met"), (v(1, 7), "to-guarantee"), (v(1, 9), "to-limits")])
        .advanced(),
    setting("quota_role_in_stage_two", Type::Choice(QuotaRoleInStageTwo::NAMES), "What a role with quota gets in the second stage. Only to-limits enforces `limit`.")
        .by_version(&[(FIRST, "reservations"), (v(1, 7), "nothing"), (v(1, 9), "to-limits")])
        .advanced(),
    setting("headroom", Type::Choice(Headroom::NAMES), "What becomes of an offer that would eat into unmet guarantees.")
        .by_version(&[(FIRST, "skip"), (v(1, 7), "reservations-only"), (v(1, 9), "chop")])
        .advanced(),
    setting("merge_triggered_runs", Type::Flag, "Queue a triggered allocation, so that later triggers merge into it.")
        .by_version(&[(FIRST, "false"), (v(1, 2), "true")])
        .advanced(),
    setting("updates_carry_latest_state", Type::Flag, "Free a task's resources even while its terminal update waits behind an unacknowledged one.")
        .by_version(&[(FIRST, "false"), (v(0, 21), "true")])
        .advanced(),
    setting("sends_task_error", Type::Flag, "An invalid task gets TASK_ERROR instead of TASK_LOST.")
        .by_version(&[(FIRST, "false"), (v(0, 22), "true")])
        .advanced(),
    setting("kill_reconciles", Type::Flag, "A kill of an unknown task is answered as its reconciliation would be.")
        .by_version(&[(FIRST, "false"), (v(0, 22), "true")])
        .advanced(),
    setting("implicit_reconciliation", Type::Flag, "A reconciliation that names no task is answered for all that the master knows.").by_version(&[(FIRST, "false"), (v(0, 20), "true")]).advanced(),
    setting("reconciles_to_gone", Type::Flag, "An unknown task on a registered agent is TASK_GONE instead of TASK_UNKNOWN.").by_version(&[(FIRST, "false"), (v(1, 11), "true")]).advanced(),
    setting("returning_agents", Type::Choice(ReturningAgents::NAMES), "What becomes of the tasks of an agent that comes back after being marked unreachable.")
        .by_version(&[(FIRST, "shut-down"), (v(1, 1), "keep-partition-aware"), (v(1, 5), "keep-all-tasks")]).advanced(),
    setting("killed_tasks_may_finish", Type::Flag, "A killed task that exits with status 0 is reported as TASK_FINISHED.")
        .by_version(&[(FIRST, "true"), (Version(1, 2, 3), "false"), (v(1, 3), "true"), (Version(1, 4, 2), "false")]).advanced(),
    setting("role_change_starts_run", Type::Flag, "A change of weight or quota triggers an allocation.").by_version(&[(FIRST, "true"), (v(1, 4), "false")]).advanced(),
    setting("sends_task_starting", Type::Flag, "Executors send TASK_STARTING before TASK_RUNNING.")
        .by_version(&[(FIRST, "false"), (v(1, 5), "true")])
        .advanced(),
];
