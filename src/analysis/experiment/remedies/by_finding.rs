//! Remedies for trouble that lies in a scheduler itself, whether or not any work waits on it.

use super::candidates::{Candidates, Whom};
use crate::frameworks::{Tactic, profile};
use crate::model::{
    AgentSpec, AllocatorConfig, DriverSpec, EventKind, FrameworkSpec, GroupSettings, MasterConfig,
    Reconciliation, Recovery, RetryRule,
};
use crate::scenario::FindingKind;
use crate::units::{Duration, ResourceKind};

/// The offer timeout to try where there is none.
const FIRST_OFFER_TIMEOUT: Duration = Duration::from_secs(10);

/// No remedy sets a timeout or an interval below this.
const MIN_PERIOD: Duration = Duration::from_millis(1);

impl Candidates<'_> {
    pub fn for_finding(&mut self, kind: FindingKind) {
        match kind {
            FindingKind::SubscribeStorm => self.for_subscribe_storm(),
            FindingKind::OfferBacklog => self.for_offer_backlog(Whom::Subjects),
            FindingKind::GhostExecutors => self.for_lost_updates(),
            FindingKind::UnevenExecutors => self.for_uneven_executors(),
            FindingKind::LaunchLoop => self.for_launch_loop(),
            FindingKind::LaunchedIntoMaintenance => self.for_launches_into_maintenance(),
            // Each holder must change, and no one of them is enough.
            FindingKind::Deadlock | FindingKind::Hoarding => self.for_holders(Whom::Subjects),
            // These follow from the accounts of the waits, and so do their remedies.
            FindingKind::BarredAgents
            | FindingKind::NeverFits
            | FindingKind::IdleHeadroom
            | FindingKind::Starvation
            | FindingKind::Fragmentation
            | FindingKind::BelowFairShare
            | FindingKind::StuckDeployment
            | FindingKind::ServiceShort
            | FindingKind::BlockedWork => {}
        }
    }

    pub fn for_holders(&mut self, holders: Whom) {
        self.add_tactic(
            "Give unused offers straight back",
            holders,
            Tactic::HoldNoOffers,
        );
        self.add_tactic(
            "Hold offers for only 5 s, then refuse them for 30 s",
            holders,
            Tactic::HoldOffersBriefly,
        );
        self.add_shorter_offer_timeout();
    }

    fn for_uneven_executors(&mut self) {
        let agents = self.scenario.agents.iter();
        let cores = agents.map(|agent| agent.spec.resources.amount(ResourceKind::CPUS).floor());
        let agent_cores = cores.max().unwrap_or(1);
        let tactic = Tactic::SizeExecutors { agent_cores };
        self.add_tactic("Set spark.executor.cores", Whom::Subjects, tactic);
        self.add_twice_the_agents();
    }

    /// For a scheduler that counts tasks that have ended.
    pub fn for_lost_updates(&mut self) {
        let mut events = self.scenario.events.iter();
        let has_reboots = events.any(|event| event.kind == EventKind::PowerOff);
        if has_reboots && !self.scenario.master.agents_keep_id_after_reboot {
            let title = "Upgrade Mesos to 1.4, whose agents keep their ids when they reboot";
            self.add(title, vec![MasterConfig::VERSION.assign("1.4")]);
        }
        let every_minute = Recovery::RECONCILE_INTERVAL.assign("1mins");
        let explicit = [
            Recovery::RECONCILE.assign(Reconciliation::Explicit),
            every_minute.clone(),
            Recovery::REPEAT_KILLS.assign(true),
        ];
        let implicit = [
            Recovery::RECONCILE.assign(Reconciliation::Implicit),
            every_minute,
        ];

        self.add_settings(
            "Reconcile explicitly every minute, and repeat kills",
            Whom::Subjects,
            &explicit,
        );
        self.add_change(
            "Reconcile explicitly, and forget an agent's failures after 30 s",
            Whom::Subjects,
            |framework| {
                let mut change = profile(framework).settings_for(Tactic::ForgetAgentFailures);
                if !change.settings.is_empty() {
                    change.settings.splice(..0, explicit.clone());
                }
                change
            },
        );
        self.add_settings(
            "Reconcile implicitly every minute",
            Whom::Subjects,
            &implicit,
        );
    }

    fn for_launch_loop(&mut self) {
        self.for_slow_starts();
        self.for_failed_checks();
        if !self.is_empty() {
            return;
        }
        for wait in &self.complaint.waits {
            self.add_mending(wait);
        }
    }

    /// For tasks that are given up before they have started.
    pub fn for_slow_starts(&mut self) {
        let start_time = self.scenario.costs.executor_start.rarely_exceeded();
        let ample = start_time * 2;
        self.add_change(
            &format!("Allow a launch {}", ample.in_words()),
            Whom::Subjects,
            |framework| {
                if framework.recovery.launch_timeout > start_time {
                    return Vec::new().into();
                }
                vec![Recovery::LAUNCH_TIMEOUT.assign(ample)].into()
            },
        );
        let is_impatient = |agent: &AgentSpec| agent.executor_registration_timeout <= start_time;
        let key = AgentSpec::EXECUTOR_REGISTRATION_TIMEOUT;
        let assignments = self.in_agent_groups(is_impatient, &key.assign(ample));
        let title = format!("Allow an executor {} to register", ample.in_words());
        self.add(&title, assignments);
    }

    fn for_subscribe_storm(&mut self) {
        self.add_settings(
            "Load the driver library of Mesos 1.4.2 or later",
            Whom::Subjects,
            &[DriverSpec::RETRY_RULE.assign(RetryRule::TenthIfPositive)],
        );
        self.add_tactic(
            "A failover timeout of 20 s",
            Whom::Subjects,
            Tactic::ShortFailoverTimeout,
        );
        self.add_settings(
            "A longer registration backoff",
            Whom::Subjects,
            &[DriverSpec::REGISTRATION_BACKOFF_FACTOR.assign("1mins")],
        );
        self.add_settings(
            "Start the members of a group 10 s apart",
            Whom::Subjects,
            &[GroupSettings::STAGGER.assign("10secs")],
        );
        if self.mesos_has(MasterConfig::AGGREGATE_DEFAULT_QPS) {
            self.add(
                "Limit frameworks to 100 messages a second",
                vec![MasterConfig::AGGREGATE_DEFAULT_QPS.assign(100)],
            );
        }
    }

    pub fn for_offer_backlog(&mut self, whom: Whom) {
        self.add_settings(
            "Consider offers on another thread, and drop rescinded ones",
            whom,
            &[FrameworkSpec::OFFER_THREAD.assign(true)],
        );
        self.add_change("A callback ten times as fast", whom, |framework| {
            let faster = framework.time_per_offer.scaled(0.1);
            vec![FrameworkSpec::TIME_PER_OFFER.assign(faster)].into()
        });
        if self.scenario.master.offer_timeout.is_some() {
            let none = MasterConfig::OFFER_TIMEOUT.assign("none");
            self.add("No offer timeout", vec![none]);
        }
        self.add_scaled_allocation_interval(2.0);
        self.add_shorter_offer_timeout();
    }

    /// Halves the offer timeout, or sets one if there is none.
    pub fn add_shorter_offer_timeout(&mut self) {
        if !self.mesos_has(MasterConfig::OFFER_TIMEOUT) {
            return;
        }
        let timeout = match self.scenario.master.offer_timeout {
            Some(timeout) => timeout.scaled(0.5).max(MIN_PERIOD),
            None => FIRST_OFFER_TIMEOUT,
        };
        self.add(
            &format!("An offer timeout of {}", timeout.in_words()),
            vec![MasterConfig::OFFER_TIMEOUT.assign(timeout)],
        );
    }

    pub fn add_scaled_allocation_interval(&mut self, factor: f64) {
        let current = self.scenario.allocator.allocation_interval;
        self.add_allocation_interval(current.scaled(factor).max(MIN_PERIOD));
    }

    pub fn add_allocation_interval(&mut self, interval: Duration) {
        self.add(
            &format!("Allocate every {}", interval.in_words()),
            vec![AllocatorConfig::ALLOCATION_INTERVAL.assign(interval)],
        );
    }
}
