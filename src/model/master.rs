//! The master's flags, and the switches of its behaviour that a Mesos version presets.

use super::settings::format::{FRACTION, Format, OR_FOREVER, PERIOD, POSITIVE, number, releases};
use super::settings::{FIRST, SettingContext, Values, choices, settings, v};
use crate::units::{Duration, Version};

/// The releases of Mesos that are modelled, for the master and for a scheduler's driver.
pub(super) const MESOS_RELEASES: Format<Version> = releases(v(0, 17), v(1, 11));

/// A rate limit, in messages a second.
const QPS: Format<f64> = number(1e-6, 1e9);

choices! {
    /// What becomes of an agent that comes back after it was marked unreachable.
    ReturningAgents {
        /// It is admitted with all of its tasks.
        KeepAll = "keep-all-tasks",
        /// It is admitted, but keeps only the tasks of partition-aware frameworks.
        KeepAware = "keep-partition-aware",
        /// It is told to shut down, if it runs anything.
        ShutDown = "shut-down",
    }
}

settings! {
    /// The settings that the master reads. In the file, they share a table with those of
    /// [`AllocatorConfig`](super::AllocatorConfig).
    #[derive(Clone, Debug)]
    pub struct MasterConfig in "master" {
        /// The Mesos release, which presets the switches.
        // The simulator reads it only to name the release, and to word the master's log and
        // metrics. Behaviour comes from the switches.
        pub version: Version => VERSION.format(MESOS_RELEASES).or("1.11");

        /// An offer left unanswered this long is rescinded.
        pub offer_timeout: Option<Duration> => OFFER_TIMEOUT.format(PERIOD).since(v(0, 21));

        /// How often each agent is pinged.
        pub agent_ping_timeout: Duration => AGENT_PING_TIMEOUT
            .format(PERIOD)
            .or("15secs")
            .since(v(0, 23))
            .advanced();

        /// After this many unanswered pings in a row, the agent is marked unreachable.
        pub max_agent_ping_timeouts: u64 => MAX_AGENT_PING_TIMEOUTS
            .format(POSITIVE)
            .or("5")
            .since(v(0, 23))
            .advanced();

        /// At most one agent is marked unreachable in this time. A pong while it waits spares it.
        pub agent_removal_rate_limit: Duration => AGENT_REMOVAL_RATE_LIMIT.advanced();

        /// How long a new master waits for the agents in its registry.
        pub agent_reregister_timeout: Duration => AGENT_REREGISTER_TIMEOUT.or("10mins").advanced();

        /// If any role has quota, a new master offers nothing until this part of the agents in its
        /// registry are back.
        pub allocator_agent_recovery_factor: f64 => ALLOCATOR_AGENT_RECOVERY_FACTOR
            .format(FRACTION)
            .or("0.8")
            .since(v(1, 11))
            .advanced();

        /// The longest that a new master offers nothing while it waits for agents to come back.
        pub allocator_recovery_timeout: Duration => ALLOCATOR_RECOVERY_TIMEOUT
            .or("10mins")
            .since(v(1, 11))
            .advanced();

        /// How long after the master's death agents and drivers learn that there is none.
        pub zk_session_timeout: Duration => ZK_SESSION_TIMEOUT.or("10secs").advanced();

        /// An assumption: from the master's death to a new one being elected and ready.
        pub failover_time: Duration => FAILOVER_TIME.format(OR_FOREVER).or("12secs").advanced();

        /// An assumption that stands in for memory: the master dies with this many messages
        /// waiting.
        pub mailbox_limit: Option<u64> => MAILBOX_LIMIT.format(POSITIVE).advanced();

        /// One rate limit, shared by all frameworks whose principal has none.
        aggregate_default_qps: Option<f64> => AGGREGATE_DEFAULT_QPS
            .format(QPS)
            .since(v(0, 20))
            .advanced();

        /// How many messages may wait for the shared rate limit.
        aggregate_default_capacity: Option<u64> => AGGREGATE_DEFAULT_CAPACITY
            .since(v(0, 20))
            .advanced();

        /// Whether the master acts on SUPPRESS.
        pub supports_suppress: bool => SUPPORTS_SUPPRESS
            .by_version(&[(FIRST, "false"), (v(0, 25), "true")])
            .advanced();

        /// Queue a triggered allocation, so that later triggers merge into it.
        pub merge_triggered_runs: bool => MERGE_TRIGGERED_RUNS
            .by_version(&[(FIRST, "false"), (v(1, 2), "true")])
            .advanced();

        /// Free a task's resources even while its terminal update waits behind an unacknowledged
        /// one.
        pub updates_carry_latest_state: bool => UPDATES_CARRY_LATEST_STATE
            .by_version(&[(FIRST, "false"), (v(0, 21), "true")])
            .advanced();

        /// An invalid task gets TASK_ERROR instead of TASK_LOST.
        pub sends_task_error: bool => SENDS_TASK_ERROR
            .by_version(&[(FIRST, "false"), (v(0, 22), "true")])
            .advanced();

        /// A kill of an unknown task is answered as its reconciliation would be.
        pub kill_reconciles: bool => KILL_RECONCILES
            .by_version(&[(FIRST, "false"), (v(0, 22), "true")])
            .advanced();

        /// A reconciliation that names no task is answered for all that the master knows.
        pub implicit_reconciliation: bool => IMPLICIT_RECONCILIATION
            .by_version(&[(FIRST, "false"), (v(0, 20), "true")])
            .advanced();

        /// An unknown task on a registered agent is TASK_GONE instead of TASK_UNKNOWN.
        pub reconciles_to_gone: bool => RECONCILES_TO_GONE
            .by_version(&[(FIRST, "false"), (v(1, 5), "true")])
            .advanced();

        /// What becomes of the tasks of an agent that comes back after being marked unreachable.
        pub returning_agents: ReturningAgents => RETURNING_AGENTS
            .by_version(&[
                (FIRST, "shut-down"),
                (v(1, 1), "keep-partition-aware"),
                (v(1, 5), "keep-all-tasks"),
            ])
            .advanced();

        /// A killed task that exits with status 0 is reported as TASK_FINISHED.
        pub killed_tasks_may_finish: bool => KILLED_TASKS_MAY_FINISH
            .by_version(&[
                (FIRST, "true"),
                (Version(1, 2, 3), "false"),
                (v(1, 3), "true"),
                (Version(1, 3, 2), "false"),
                (v(1, 4), "true"),
                (Version(1, 4, 2), "false"),
            ])
            .advanced();

        /// A change of weight or quota triggers an allocation.
        pub role_change_starts_run: bool => ROLE_CHANGE_STARTS_RUN
            .by_version(&[(FIRST, "true"), (v(1, 3), "false")])
            .advanced();

        /// A new quota rescinds offers one by one, as far as it needs. Otherwise a guarantee
        /// rescinds all the offers of whole agents, whoever has them.
        pub rescinds_only_what_quota_needs: bool => RESCINDS_ONLY_WHAT_QUOTA_NEEDS
            .by_version(&[(FIRST, "false"), (v(1, 9), "true")])
            .advanced();

        /// An agent keeps its id when its machine reboots. Otherwise a new master goes on waiting
        /// for the old id, and until it gives up it says nothing of the tasks that were there.
        pub agents_keep_id_after_reboot: bool => AGENTS_KEEP_ID_AFTER_REBOOT
            .by_version(&[(FIRST, "false"), (v(1, 4), "true")])
            .advanced();

        /// Executors send TASK_STARTING before TASK_RUNNING.
        pub sends_task_starting: bool => SENDS_TASK_STARTING
            .by_version(&[(FIRST, "false"), (v(1, 5), "true")])
            .advanced();
    }
    given {
        /// The principals' own limits, and then any that all other frameworks share.
        pub rate_limits: Vec<RateLimit>,
    }
}

impl MasterConfig {
    /// Reads the master's table. `rate_limits` are those that are named for a principal.
    pub fn new(values: &Values, rate_limits: Vec<RateLimit>) -> Self {
        let mut config = Self::read(values, rate_limits);
        if config.aggregate_default_qps.is_some() {
            config.rate_limits.push(RateLimit {
                principal: None,
                qps: config.aggregate_default_qps,
                capacity: config.aggregate_default_capacity,
            });
        }
        config
    }

    /// The settings of a master of this release, with no flag given.
    pub fn for_version(version: Version) -> Self {
        let values = Values::defaults(Self::SETTINGS, SettingContext::for_version(version));
        let mut config = Self::new(&values, Vec::new());
        config.version = version;
        config
    }
}

impl Default for MasterConfig {
    fn default() -> Self {
        Self::for_version(Self::VERSION.default_value())
    }
}

settings! {
    /// A limit on how fast the master takes the messages of registered frameworks.
    #[derive(Clone, Debug)]
    pub struct RateLimit {
        /// Messages a second. Unset means no limit.
        pub qps: Option<f64> => QPS.format(QPS).since(v(0, 20));

        /// With this many waiting, the next is dropped and its driver is aborted. Unset means no
        /// bound.
        pub capacity: Option<u64> => CAPACITY;
    }
    given {
        /// Whose frameworks share the limit. `None` stands for all that have no limit of their own.
        pub principal: Option<String>,
    }
}
