//! The settings of the checks by which Marathon tells whether an instance is healthy and ready.

use crate::model::settings::format::PERIOD;
use crate::model::settings::{choices, settings, v};
use crate::units::{Distribution, Duration};

choices! {
    /// A health check's `protocol`. Only its [`Prober`] makes a difference here.
    HealthProtocol {
        Http = "http",
        Https = "https",
        Tcp = "tcp",
        MesosHttp = "mesos-http",
        MesosHttps = "mesos-https",
        MesosTcp = "mesos-tcp",
        Command = "command",
    }
}

/// Who runs a health check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prober {
    /// Marathon does, across the network.
    Marathon,
    /// The task's executor does, on the task's own host.
    Executor,
}

settings! {
    /// An app's health check and readiness check, and how soon its instances pass them.
    #[derive(Clone, Debug)]
    pub struct Checks {
        /// The protocol of its health check. Marathon runs http, https and tcp across the network,
        /// and the executor runs the others. Unset means no check.
        health_check: Option<HealthProtocol> => HEALTH_CHECK.advanced();

        /// From an instance's TASK_RUNNING until it passes its checks.
        pub startup_time: Distribution => STARTUP_TIME.or("0secs").advanced();

        /// Failed health checks do not count for this long, unless one has passed.
        pub grace_period_seconds: Duration => GRACE_PERIOD_SECONDS.or("300secs").advanced();

        /// The time between two health checks.
        pub interval_seconds: Duration => INTERVAL_SECONDS.format(PERIOD).or("60secs").advanced();

        /// A health check that has had no answer for this long has failed.
        pub timeout_seconds: Duration => TIMEOUT_SECONDS.format(PERIOD).or("20secs").advanced();

        /// An executor kills its task at this many failed health checks in a row, and Marathon at
        /// one more. With 0 neither kills.
        pub max_consecutive_failures: u64 => MAX_CONSECUTIVE_FAILURES.or("3").advanced();

        /// How long an executor waits before its first health check.
        pub delay_seconds: Duration => DELAY_SECONDS.or("15secs").advanced();

        /// A deployment also waits for each new instance to pass a readiness check.
        pub readiness_check: bool => READINESS_CHECK.or("false").since(v(1, 1)).advanced();

        /// The time between two readiness checks.
        pub readiness_interval_seconds: Duration => READINESS_INTERVAL_SECONDS
            .format(PERIOD)
            .or("30secs")
            .advanced();
    }
}

impl Checks {
    /// Who runs the health check, if there is one.
    pub fn prober(&self) -> Option<Prober> {
        self.health_check.map(|protocol| match protocol {
            HealthProtocol::Http | HealthProtocol::Https | HealthProtocol::Tcp => Prober::Marathon,
            HealthProtocol::MesosHttp
            | HealthProtocol::MesosHttps
            | HealthProtocol::MesosTcp
            | HealthProtocol::Command => Prober::Executor,
        })
    }

    /// Whether an instance has to pass anything before a deployment counts it.
    pub fn has_any(&self) -> bool {
        self.health_check.is_some() || self.readiness_check
    }

    /// The time within which nearly every sound instance that is running is seen to be ready.
    pub fn time_to_ready(&self) -> Duration {
        if !self.has_any() {
            return Duration::ZERO;
        }
        let mut wait_for_check = match self.prober() {
            None => Duration::ZERO,
            Some(Prober::Marathon) => self.interval_seconds,
            Some(Prober::Executor) => self.interval_seconds.max(self.delay_seconds),
        };
        if self.readiness_check {
            wait_for_check = wait_for_check.max(self.readiness_interval_seconds);
        }
        self.startup_time.rarely_exceeded() + wait_for_check
    }
}
