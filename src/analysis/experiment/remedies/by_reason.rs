//! What is worth trying for each reason that work waits. The first of each is the likeliest.

use super::candidates::{Candidates, Whom, event_entry};
use crate::analysis::diagnose::demand::{Holder, Outage, Reason, Wait};
use crate::frameworks::{Tactic, WorkloadTactic, profile};
use crate::model::{
    AllocatorConfig, Constraint, EventAction, EventKind, MasterConfig, Operator, Recovery, TieBreak,
};
use crate::protocol::Actor;
use crate::scenario::Path;
use crate::scenario::settings::{EventSettings, tables};
use crate::units::text::{counted, free_name};
use crate::units::{Duration, SchedulerId, Time};

/// How long an operator is taken to need to notice that a scheduler has stopped.
const REACTION_TIME: Duration = Duration::from_secs(30);

/// Mesos's own default.
const USUAL_ALLOCATION_INTERVAL: Duration = Duration::from_secs(1);

impl Candidates<'_> {
    /// Adds the remedies for one wait. Its framework must be the only subject.
    pub fn for_wait(&mut self, wait: &Wait) {
        if wait.is_deploying && !wait.never_fits() {
            self.for_stuck_deployment(wait);
        }
        match wait.reason {
            Reason::TooLarge => self.for_too_large(wait),
            Reason::GangTooLarge | Reason::GangScattered => self.for_gang(wait),
            Reason::TooFewPorts | Reason::PortsTaken => {
                if !self.for_fixed_ports(wait) {
                    self.add_more_ports(wait);
                }
                self.add_missing_agents();
            }
            Reason::Reserved(role) => {
                self.add_joining(wait, role);
                self.add_agents_that_fit(wait);
            }
            Reason::NotAccepted { joinable } => {
                if let Some(role) = joinable {
                    self.add_joining(wait, role);
                }
                let title = format!("Let {} use the resources of any role", wait.name);
                self.add_workload_tactic(&title, wait, &WorkloadTactic::AcceptAnyRole);
            }
            Reason::KeptForGpus => self.for_gpu_rule(wait),
            Reason::Constraint(position) => self.for_constraint(wait, position),

            Reason::QuotaLimit(role) => self.for_own_quota(wait, role),
            Reason::QuotaCut(role) => {
                self.add_minimum_offer("Offer only CPUs and memory together", "cpus:0.1;mem:32");
                self.for_own_quota(wait, role);
            }
            Reason::Headroom { .. } => self.for_headroom(wait),
            Reason::ClusterFull { holder } | Reason::Fragmented { holder } => {
                self.for_lack_of_room(wait, holder);
                match wait.search.as_ref().and_then(|search| search.withheld) {
                    Some(Reason::KeptForGpus) => self.add_gpu_capability(wait),
                    Some(Reason::Reserved(role)) => self.add_joining(wait, role),
                    _ => {}
                }
            }

            Reason::HeldOffers(holder) => self.for_held_offers(wait, holder),
            Reason::SplitOffers(_) => {
                let title = "Merge the offers that it holds on one agent";
                self.add_tactic(title, Whom::Subjects, Tactic::MergeOffers);
                self.for_holders(Whom::Subjects);
            }
            Reason::ServedLast => self.for_being_served_last(wait),
            Reason::BelowMinimumOffer => self.add_minimum_offer("Make offers of any size", "none"),
            Reason::InLine => self.for_slow_turns(),
            Reason::Outage(outage) => self.for_outage(wait, outage),
            Reason::Starting => self.for_slow_starts(),
            Reason::VolumeAway => self.add_return_of_agents(wait),
            Reason::VolumeGone => self.add_drains_for_maintenance(),
            Reason::NotReady | Reason::Unhealthy => self.for_failed_checks(),
            Reason::OldInstancesLinger => self.for_lost_updates(),

            Reason::Attributes
            | Reason::OwnFilter { .. }
            | Reason::Suppressed
            | Reason::Backoff
            | Reason::LaunchTokens
            | Reason::CoresMax
            | Reason::ExecutorLimit
            | Reason::NoWorkerRequested
            | Reason::BarredAgents
            | Reason::OneExecutorPerAgent
            | Reason::LocalityWait
            | Reason::PassedOver
            | Reason::AvoidsGpus
            | Reason::Maintenance
            | Reason::AwaitingUnreachable => self.for_own_policy(wait),
        }
    }

    /// For a wait that the workload's own scheduler has chosen.
    fn for_own_policy(&mut self, wait: &Wait) {
        let mut try_tactic = |title: &str, tactic| self.add_tactic(title, Whom::Subjects, tactic);
        match wait.reason {
            Reason::Attributes => try_tactic("Use agents of any attributes", Tactic::AnyAttributes),
            Reason::OwnFilter { .. } | Reason::Suppressed => {
                try_tactic("Send each revive three times", Tactic::RepeatRevives);
                try_tactic("Revive when new work arrives", Tactic::ReviveForNewWork);
                try_tactic("Decline offers for only 5 s", Tactic::RefuseBriefly);
            }
            Reason::LaunchTokens => {
                try_tactic("Lift the limit on launches", Tactic::UnlimitedLaunches);
            }
            Reason::AvoidsGpus => {
                try_tactic(
                    "Let apps without GPUs use agents that have some",
                    Tactic::ShareGpuAgents,
                );
            }
            Reason::Maintenance => {
                try_tactic(
                    "Launch on agents that are due for maintenance",
                    Tactic::IgnoreMaintenance,
                );
                self.add_missing_agents();
            }
            Reason::CoresMax => try_tactic("Raise spark.cores.max", Tactic::DoubleCores),
            Reason::ExecutorLimit => {
                try_tactic("No maximum number of executors", Tactic::UnlimitedExecutors);
            }
            Reason::BarredAgents => {
                try_tactic(
                    "Forget an agent's failures after 30 s",
                    Tactic::ForgetAgentFailures,
                );
                try_tactic("Never bar an agent", Tactic::NeverBarAgents);
            }
            Reason::OneExecutorPerAgent => {
                try_tactic(
                    "Run several executors on an agent",
                    Tactic::ShareAgentsAmongExecutors,
                );
                self.add_twice_the_agents();
            }
            Reason::Backoff => {
                self.add_mending(wait);
                let title = format!("Back off from {} for at most 10 s", wait.name);
                self.add_workload_tactic(&title, wait, &WorkloadTactic::ShortBackoff);
            }
            Reason::LocalityWait => {
                let title = format!("Let {} take any agent at once", wait.name);
                self.add_workload_tactic(&title, wait, &WorkloadTactic::NoLocalityWait);
            }
            Reason::AwaitingUnreachable => {
                let title = "Replace unreachable tasks at once";
                let spec = &self.framework(wait.workload.scheduler).spec;
                if profile(spec).capabilities().handles_unreachable_tasks {
                    self.add_workload_tactic(
                        title,
                        wait,
                        &WorkloadTactic::ReplaceUnreachableAtOnce,
                    );
                    self.add_return_of_agents(wait);
                } else {
                    let at_once = [Recovery::UNREACHABLE_WAIT.assign("0secs")];
                    self.add_settings(title, Whom::Subjects, &at_once);
                }
            }
            _ => {}
        }
    }

    pub fn add_mending(&mut self, wait: &Wait) {
        let title = format!("Mend {}, so that its tasks stop failing", wait.name);
        self.add_workload_tactic(&title, wait, &WorkloadTactic::StopFailing);
    }

    fn for_gang(&mut self, wait: &Wait) {
        if wait.reason == Reason::GangScattered {
            let title = "Hold offers until the whole gang fits";
            self.add_tactic(title, Whom::Subjects, Tactic::HoldAndMergeOffers);
        } else {
            self.add_missing_agents();
        }
        let title = format!("Launch the tasks of {} one by one", wait.name);
        self.add_workload_tactic(&title, wait, &WorkloadTactic::NoGang);
    }

    fn add_gpu_capability(&mut self, wait: &Wait) {
        let title = format!("Have {} declare the GPU capability", wait.framework);
        self.add_tactic(&title, Whom::Subjects, Tactic::DeclareGpus);
    }

    fn for_gpu_rule(&mut self, wait: &Wait) {
        self.add_gpu_capability(wait);
        if self.mesos_has(AllocatorConfig::FILTER_GPU_RESOURCES) {
            let off = AllocatorConfig::FILTER_GPU_RESOURCES.assign(false);
            self.add("Offer agents with GPUs to everyone", vec![off]);
        }
        self.add_agents_that_fit(wait);
    }

    fn for_constraint(&mut self, wait: &Wait, position: usize) {
        let constraints = self.scenario.workload(wait.workload).constraints();
        let constraint = &constraints[position];
        let mut written: Vec<Vec<String>> =
            constraints.iter().map(|one| one.written.clone()).collect();
        if let Some((title, looser)) = loosened(constraint, wait) {
            written[position] = looser;
            self.add_workload_tactic(&title, wait, &WorkloadTactic::Constrain(written.clone()));
        }
        written.remove(position);
        let title = format!("Drop the constraint {constraint} from {}", wait.name);
        self.add_workload_tactic(&title, wait, &WorkloadTactic::Constrain(written));
        self.add_missing_agents();
    }

    fn add_minimum_offer(&mut self, title: &str, minimum: &str) {
        let key = AllocatorConfig::MIN_ALLOCATABLE_RESOURCES;
        if self.mesos_has(key) {
            self.add(title, vec![key.assign(minimum)]);
        }
    }

    fn for_held_offers(&mut self, wait: &Wait, holder: Holder) {
        let only_holder = Whom::Only(holder.scheduler);
        if holder.is_stopped {
            let stopped_at = wait.at - holder.holds_for;
            let name = &self.framework(holder.scheduler).name;
            let title = format!("End the stopped process of {name}");
            self.add_event(
                &title,
                EventKind::Crash,
                Actor::Scheduler(holder.scheduler),
                stopped_at,
                wait,
            );
            self.add_shorter_offer_timeout();
        } else if holder.is_behind {
            self.for_offer_backlog(only_holder);
        } else {
            self.for_holders(only_holder);
        }
        self.add_twice_the_agents();
    }

    fn for_being_served_last(&mut self, wait: &Wait) {
        if self.scenario.allocator.tie_break == TieBreak::Name {
            self.add(
                "Break ties by past allocations, as Mesos 0.18 does",
                vec![AllocatorConfig::TIE_BREAK.assign(TieBreak::Count)],
            );
        }
        self.add_tactic(
            "Have frameworks that want nothing decline for long",
            Whom::Rivals,
            Tactic::RefuseLongWhenIdle,
        );
        if self.scenario.master.supports_suppress {
            self.add_tactic(
                "Have idle frameworks suppress offers",
                Whom::Rivals,
                Tactic::SuppressWhenIdle,
            );
        }
        self.add_own_role(wait);
        self.add_own_weighted_role(wait);
        self.add_scaled_allocation_interval(0.5);
        self.add_twice_the_agents();
    }

    /// For work that is being served, but more slowly than it arrives.
    fn for_slow_turns(&mut self) {
        if self.scenario.allocator.allocation_interval > USUAL_ALLOCATION_INTERVAL {
            self.add_allocation_interval(USUAL_ALLOCATION_INTERVAL);
        } else {
            self.add_scaled_allocation_interval(0.5);
        }
        self.add_twice_the_agents();
    }

    fn for_outage(&mut self, wait: &Wait, outage: Outage) {
        let scheduler = wait.workload.scheduler;
        match outage {
            Outage::Agents => self.add_stand_ins(wait),
            Outage::Undetected => {
                let master = &self.scenario.master;
                let sooner = master.agent_ping_timeout.scaled(0.2);
                let timeout = sooner * master.max_agent_ping_timeouts;
                if self.mesos_has(MasterConfig::AGENT_PING_TIMEOUT) {
                    let title = format!("Remove a silent agent after {}", timeout.in_words());
                    self.add(
                        &title,
                        vec![MasterConfig::AGENT_PING_TIMEOUT.assign(sooner)],
                    );
                }
            }
            Outage::Unheard => self.for_lost_updates(),
            Outage::Scheduler if self.framework(scheduler).spec.launched_by.is_none() => {
                let title = format!("Restart {}", wait.framework);
                self.add_event(
                    &title,
                    EventKind::Restart,
                    Actor::Scheduler(scheduler),
                    wait.since,
                    wait,
                );
            }
            Outage::Scheduler => self.for_host_of(scheduler),
            Outage::Master => self.add_sooner_master(),
            Outage::AllocatorRecovering => {
                let key = MasterConfig::ALLOCATOR_RECOVERY_TIMEOUT;
                if self.mesos_has(key) {
                    let title = "Wait only 30 s for agents after a failover";
                    self.add(title, vec![key.assign("30secs")]);
                }
            }
            Outage::SchedulerBehind => self.for_offer_backlog(Whom::Subjects),
            Outage::AllocatorBehind => self.add_scaled_allocation_interval(2.0),
            // Only the scenario's own events can end this, and taking one out is no remedy.
            Outage::AllocatorPaused => {}
        }
    }

    /// A scheduler that another framework launches is cured by whatever gets it launched.
    fn for_host_of(&mut self, scheduler: SchedulerId) {
        let Some(host) = &self.framework(scheduler).spec.launched_by else {
            return;
        };
        let mut others = self.complaint.other_waits.iter();
        let of_host = others.find(|other| {
            other.workload.scheduler == host.scheduler && other.name == host.workload
        });
        if let Some(wait) = of_host.filter(|wait| wait.reason != Reason::Outage(Outage::Scheduler))
        {
            self.subjects = vec![host.scheduler];
            self.for_wait(wait);
        }
    }

    /// Shortens each crash of the master to the time that a standby would take.
    fn add_sooner_master(&mut self) {
        let failover_time = self.scenario.master.failover_time;
        let mut assignments = Vec::new();
        for event in &self.scenario.events {
            let is_crash = matches!(event.action, EventAction::Crash(_));
            if is_crash && *event.targets == [Actor::Master] && event.duration > failover_time {
                let entry = event_entry(event);
                assignments.push(EventSettings::FOR.assign_in(entry, failover_time));
            }
        }
        let title = format!(
            "Have a standby master take over in {}",
            failover_time.in_words()
        );
        self.add(&title, assignments);
    }

    /// Adds an event that an operator would cause on a scheduler, once they had noticed the
    /// trouble.
    fn add_event(&mut self, title: &str, kind: EventKind, target: Actor, began: Time, wait: &Wait) {
        let events = &self.scenario.events;
        let name = free_name("remedy", |name| {
            events.iter().any(|event| event.name == name)
        });
        let entry = Path::new(&[tables::EVENTS.name, &name]);
        let at = (began + REACTION_TIME).min(wait.at);
        let target = self.scenario.path_of(target);
        let assignments = vec![
            EventSettings::AT.assign_in(&entry, at - Time::ZERO),
            EventSettings::DO.assign_in(&entry, kind),
            EventSettings::TARGET.assign_in(&entry, target),
        ];
        self.add(&format!("{title} at {}", at.clock(0)), assignments);
    }
}

/// A title, and the next looser form of the constraint, if it has one.
fn loosened(constraint: &Constraint, wait: &Wait) -> Option<(String, Vec<String>)> {
    let field = &constraint.field;
    let name = &wait.name;
    let written =
        |operator: &str, value: u64| vec![field.clone(), operator.into(), value.to_string()];
    let max_per = |max: u64| {
        let place = match field.as_str() {
            "hostname" | "@hostname" => "on a host".into(),
            field => format!("in a {field}"),
        };
        let title = format!("Allow {max} of {name} {place}");
        (title, written("MAX_PER", max))
    };
    match constraint.operator {
        Operator::Unique => Some(max_per(2)),
        Operator::MaxPer(max) => Some(max_per(max.max(1) * 2)),
        Operator::GroupBy(groups) if groups > 2 => {
            let fewer = groups as u64 - 1;
            let title = format!("Spread {name} over {}", counted(fewer, field));
            Some((title, written("GROUP_BY", fewer)))
        }
        _ => None,
    }
}
