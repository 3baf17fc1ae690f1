//! The settings of what surrounds a scheduler: the Mesos library that it has loaded, and how it
//! recovers when things go wrong.

use super::presets::{CHRONOS, MARATHON, PLAIN, SPARK, WELL_BEHAVED};
use crate::model::MasterConfig;
use crate::model::master::MESOS_RELEASES;
use crate::model::settings::format::{OR_FOREVER, PERIOD};
use crate::model::settings::{FIRST, SettingContext, Values, choices, settings, v};
use crate::units::{Duration, Version};

choices! {
    /// How the library spaces its repeats of SUBSCRIBE.
    RetryRule {
        /// A doubling random wait, held to a tenth of the failover timeout if that is above zero.
        TenthIfPositive = "tenth-if-positive",
        /// The same, but a failover timeout of zero leaves no wait at all.
        TenthEvenOfZero = "tenth-even-of-zero",
        EverySecond = "every-second",
    }

    /// Which tasks a scheduler asks the master about.
    Reconciliation {
        Never = "never",
        /// The tasks that the scheduler counts as live.
        Explicit = "explicit",
        /// All that the master knows.
        Implicit = "implicit",
        Both = "both",
    }
}

settings! {
    /// The Mesos library that the scheduler has loaded.
    #[derive(Clone, Debug)]
    pub struct DriverSpec in "driver" {
        /// The library's release. Unset means the master's.
        #[expect(dead_code, reason = "it only selects the defaults of the others")]
        version: Option<Version> => VERSION.format(MESOS_RELEASES);

        /// How it repeats SUBSCRIBE: every second, or after a doubling random wait that is held to
        /// a tenth of `failover_timeout`. A tenth of 0 is no wait at all.
        pub retry_rule: RetryRule => RETRY_RULE
            .by_version(&[
                (FIRST, "every-second"),
                (v(0, 22), "tenth-even-of-zero"),
                (Version(1, 4, 2), "tenth-if-positive"),
            ]);

        /// The longest first wait.
        pub registration_backoff_factor: Duration => REGISTRATION_BACKOFF_FACTOR
            .or("2secs");

        /// An assumption: the least time from one SUBSCRIBE to the next.
        pub loop_time: Duration => LOOP_TIME.or("200us");
    }
    derived {
        /// Whether it is given a framework id before it has ever subscribed. This depends on the
        /// kind of framework, so [`FrameworkSpec::new`](super::FrameworkSpec::new) sets it.
        pub has_id_in_advance: bool,
    }
}

/// The library of the master's default release.
impl Default for DriverSpec {
    fn default() -> Self {
        let context = SettingContext::for_version(MasterConfig::VERSION.default_value());
        Self::read(&Values::defaults(Self::SETTINGS, context))
    }
}

settings! {
    /// What a scheduler does about lost messages, and about its own death.
    #[derive(Clone, Debug)]
    pub struct Recovery {
        /// Asks the master about the tasks it counts (explicit), or for all that the master knows
        /// (implicit). One that reconciles also kills tasks it does not know.
        pub reconcile: Reconciliation => RECONCILE
            .by_preset(&[
                (PLAIN, "never"),
                (MARATHON, "both"),
                (CHRONOS, "both"),
                (WELL_BEHAVED, "both"),
            ])
            .advanced();

        /// From each registration to its first reconciliation.
        pub reconcile_delay: Duration => RECONCILE_DELAY
            .by_preset(&[(PLAIN, "0secs"), (MARATHON, "15secs")])
            .advanced();

        /// The period of the later ones.
        pub reconcile_interval: Duration => RECONCILE_INTERVAL
            .format(PERIOD)
            .by_preset(&[(PLAIN, "10mins"), (WELL_BEHAVED, "15mins")])
            .advanced();

        /// Sends again every kill that has had no effect. Marathon looks every 30 s, and the others
        /// at each reconciliation.
        pub repeat_kills: bool => REPEAT_KILLS
            .by_preset(&[(PLAIN, "false"), (MARATHON, "true"), (WELL_BEHAVED, "true")])
            .advanced();

        /// Kills tasks that have been staging for longer than this. Marathon looks every 5 s, and
        /// the others at each reconciliation.
        pub launch_timeout: Duration => LAUNCH_TIMEOUT
            .format(OR_FOREVER)
            .by_preset(&[(PLAIN, "forever"), (MARATHON, "5mins"), (WELL_BEHAVED, "5mins")])
            .advanced();

        /// Is told TASK_UNREACHABLE, DROPPED, GONE or UNKNOWN instead of TASK_LOST. It needs Mesos
        /// 1.1. Unset means no, except for Marathon from 1.4.
        pub partition_aware: Option<bool> => PARTITION_AWARE.advanced();

        /// If it is partition-aware, how long it waits for an unreachable task before it counts it
        /// as lost. Marathon goes by each app's `inactive_after_seconds`, unless this is written.
        pub unreachable_wait: Duration => UNREACHABLE_WAIT
            .format(OR_FOREVER)
            .by_preset(&[(PLAIN, "5mins"), (SPARK, "0secs")])
            .advanced();

        /// A supervisor starts it again this long after an error has aborted its driver.
        pub restart_after: Duration => RESTART_AFTER.format(OR_FOREVER).or("forever").advanced();
    }
}
