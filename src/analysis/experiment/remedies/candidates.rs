//! What is worth trying for each kind of finding.
//!
//! Plausible remedies that seldom work are here too, so that the simulation can rule them out. A
//! remedy that would change no setting of the scenario is left out.

use super::Remedy;
use crate::analysis::diagnose::findings::Finding;
use crate::frameworks::{Tactic, profile};
use crate::model::{
    AgentSpec, AllocatorConfig, DriverSpec, FrameworkSpec, GroupSettings, MasterConfig, Member,
    Reconciliation, Recovery, RetryRule, RoleSettings, TieBreak,
};
use crate::scenario::settings::tables;
use crate::scenario::{FindingKind, Path, Scenario};
use crate::units::{Duration, Quantities, ResourceKind, Scalar};

/// The offer timeout to try where there is none.
const FIRST_OFFER_TIMEOUT: Duration = Duration::from_secs(10);

/// No remedy sets a timeout or an interval below this.
const MIN_PERIOD: Duration = Duration::from_millis(1);

/// The role that a remedy makes for the frameworks that suffer.
const PROTECTED_ROLE: &str = "protected";

/// That role is guaranteed at most this fraction of the cluster.
const MAX_GUARANTEED_FRACTION: f64 = 0.5;

/// The name of the agent that a remedy adds for work that fits no other.
const LARGE_AGENT: &str = "large-enough";

/// The remedies to try for a finding in this scenario.
pub fn remedies_for(finding: &Finding, scenario: &Scenario) -> Vec<Remedy> {
    let mut candidates = Candidates::new(finding, scenario);
    match finding.kind {
        FindingKind::Starvation => candidates.for_starvation(),
        FindingKind::Hoarding | FindingKind::Deadlock => candidates.for_held_offers(),
        FindingKind::BelowFairShare | FindingKind::Fragmentation => candidates.for_small_share(),
        FindingKind::IdleHeadroom => candidates.for_idle_headroom(),
        FindingKind::NeverFits => candidates.for_work_that_never_fits(),
        FindingKind::UnevenExecutors => candidates.for_uneven_executors(),
        FindingKind::GhostExecutors | FindingKind::BarredAgents => candidates.for_lost_executors(),
        FindingKind::SubscribeStorm => candidates.for_subscribe_storm(),
        FindingKind::OfferBacklog => candidates.for_offer_backlog(),
    }
    candidates.remedies
}

/// The list of remedies for one finding, while it is being made.
struct Candidates<'a> {
    scenario: &'a Scenario,
    /// The frameworks that the finding names.
    subjects: Vec<&'a Member<FrameworkSpec>>,
    remedies: Vec<Remedy>,
}

/// Which frameworks a remedy changes. A change to one member is a change to its whole group.
#[derive(Clone, Copy)]
enum Whom {
    Subjects,
    /// Those that are in no subject's group.
    Others,
    Everyone,
}

/// The remedies of each kind of finding.
impl Candidates<'_> {
    fn for_starvation(&mut self) {
        if self.scenario.allocator.tie_break == TieBreak::Name {
            self.add(
                "Break ties by past allocations, as Mesos 0.18 does",
                vec![AllocatorConfig::TIE_BREAK.assign(TieBreak::Count)],
            );
        }
        if self.scenario.master.supports_suppress {
            self.add_tactic(
                "Idle frameworks suppress offers",
                Whom::Everyone,
                Tactic::SuppressWhenIdle,
            );
        }
        self.add_tactic(
            "Idle frameworks decline for long, and revive for new work",
            Whom::Everyone,
            Tactic::RefuseLongWhenIdle,
        );
        self.add_tactic(
            "Other frameworks give unused offers straight back",
            Whom::Others,
            Tactic::HoldNoOffers,
        );
        self.add_scaled_allocation_interval(0.5);
        self.add_shorter_offer_timeout();
        self.add_more_agents();
    }

    fn for_held_offers(&mut self) {
        self.add_tactic(
            "Give unused offers straight back",
            Whom::Subjects,
            Tactic::HoldNoOffers,
        );
        self.add_tactic(
            "Hold offers for only 5 s, then refuse them for 30 s",
            Whom::Subjects,
            Tactic::HoldOffersBriefly,
        );
        self.add_shorter_offer_timeout();
        self.add_more_agents();
    }

    fn for_small_share(&mut self) {
        let guarantee = self
            .scenario
            .catalog
            .format_quantities(&self.fair_guarantee());
        self.add_own_role(
            "A role of its own, with a quota guarantee",
            RoleSettings::GUARANTEE.assign(guarantee),
        );
        self.add_own_weighted_role();
        self.add_tactic(
            "Other frameworks launch one task an offer",
            Whom::Others,
            Tactic::OneTaskPerOffer,
        );
        self.add_tactic(
            "Other frameworks pack their tasks tightly",
            Whom::Others,
            Tactic::PackTightly,
        );
        self.add_tactic(
            "Hold small offers and merge them",
            Whom::Subjects,
            Tactic::HoldAndMergeOffers,
        );
        self.add_more_agents();
    }

    fn for_idle_headroom(&mut self) {
        self.add_scaled_guarantees("Remove the guarantees", 0.0);
        self.add_scaled_guarantees("Halve the guarantees", 0.5);
        self.add_own_weighted_role();
        self.add_more_agents();
    }

    fn for_work_that_never_fits(&mut self) {
        let largest = self.largest_need();
        if !largest.is_empty() {
            let agent = Path::new(&[tables::AGENTS.name, LARGE_AGENT]);
            let resources = self.scenario.catalog.format_quantities(&largest);
            self.add(
                "Add an agent large enough",
                vec![AgentSpec::RESOURCES.assign_in(agent, resources)],
            );
        }
        if self
            .agent_amounts(ResourceKind::GPUS)
            .any(|gpus| !gpus.is_zero())
        {
            self.add(
                "Offer agents with GPUs to everyone",
                vec![AllocatorConfig::FILTER_GPU_RESOURCES.assign(false)],
            );
        }
        self.add_more_agents();
    }

    fn for_uneven_executors(&mut self) {
        let agent_cores = self
            .agent_amounts(ResourceKind::CPUS)
            .map(Scalar::floor)
            .max()
            .unwrap_or(1);
        self.add_tactic(
            "Set spark.executor.cores",
            Whom::Subjects,
            Tactic::SizeExecutors { agent_cores },
        );
        self.add_tactic(
            "Spark 2.0, with spark.executor.cores",
            Whom::Subjects,
            Tactic::UpgradeAndSizeExecutors { agent_cores },
        );
        self.add_more_agents();
    }

    fn for_lost_executors(&mut self) {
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

        self.add_to_subjects(
            "Reconcile explicitly every minute, and repeat kills",
            &explicit,
        );
        let explicit_and_forgetting = self.assignments_for(Whom::Subjects, |framework| {
            let forgetting = profile(framework).settings_for(Tactic::ForgetAgentFailures);
            if forgetting.is_empty() {
                return Vec::new();
            }
            [&explicit[..], &forgetting].concat()
        });
        self.add(
            "Reconcile explicitly, and forget an agent's failures after 30 s",
            explicit_and_forgetting,
        );
        self.add_to_subjects("Reconcile implicitly every minute", &implicit);
        self.add_tactic(
            "Forget an agent's failures after 30 s",
            Whom::Subjects,
            Tactic::ForgetAgentFailures,
        );
        self.add_tactic(
            "No maximum number of executors",
            Whom::Subjects,
            Tactic::UnlimitedExecutors,
        );
        self.add_shorter_offer_timeout();
    }

    fn for_subscribe_storm(&mut self) {
        self.add_to_subjects(
            "Load the driver library of Mesos 1.4.2 or later",
            &[DriverSpec::RETRY_RULE.assign(RetryRule::TenthIfPositive)],
        );
        self.add_tactic(
            "A failover timeout of 20 s",
            Whom::Subjects,
            Tactic::ShortFailoverTimeout,
        );
        self.add_to_subjects(
            "A longer registration backoff",
            &[DriverSpec::REGISTRATION_BACKOFF_FACTOR.assign("1mins")],
        );
        self.add_to_subjects(
            "Start the members of a group 10 s apart",
            &[GroupSettings::STAGGER.assign("10secs")],
        );
        self.add(
            "Limit frameworks to 100 messages a second",
            vec![MasterConfig::AGGREGATE_DEFAULT_QPS.assign(100)],
        );
    }

    fn for_offer_backlog(&mut self) {
        self.add_to_subjects(
            "Consider offers on another thread, and drop rescinded ones",
            &[FrameworkSpec::OFFER_THREAD.assign(true)],
        );
        let faster = self.assignments_for(Whom::Subjects, |framework| {
            vec![FrameworkSpec::TIME_PER_OFFER.assign(framework.time_per_offer.scaled(0.1))]
        });
        self.add("A callback ten times as fast", faster);
        if self.scenario.master.offer_timeout.is_some() {
            self.add(
                "No offer timeout",
                vec![MasterConfig::OFFER_TIMEOUT.assign("none")],
            );
        }
        self.add_scaled_allocation_interval(2.0);
        self.add_shorter_offer_timeout();
    }
}

/// Remedies that change the master, the agents or the roles.
impl Candidates<'_> {
    /// Halves the offer timeout, or sets one if there is none.
    fn add_shorter_offer_timeout(&mut self) {
        let timeout = match self.scenario.master.offer_timeout {
            Some(timeout) => timeout.scaled(0.5).max(MIN_PERIOD),
            None => FIRST_OFFER_TIMEOUT,
        };
        self.add(
            &format!("An offer timeout of {}", timeout.in_words()),
            vec![MasterConfig::OFFER_TIMEOUT.assign(timeout)],
        );
    }

    fn add_scaled_allocation_interval(&mut self, factor: f64) {
        let interval = self
            .scenario
            .allocator
            .allocation_interval
            .scaled(factor)
            .max(MIN_PERIOD);
        self.add(
            &format!("Allocate every {}", interval.in_words()),
            vec![AllocatorConfig::ALLOCATION_INTERVAL.assign(interval)],
        );
    }

    fn add_more_agents(&mut self) {
        let agents = &self.scenario.agents;
        let mut assignments = Vec::new();
        for members in agents.chunk_by(|left, right| left.group == right.group) {
            let entry = Path::new(&[tables::AGENTS.name, &members[0].group]);
            assignments.push(GroupSettings::COUNT.assign_in(entry, members.len() * 2));
        }
        self.add("Twice as many agents", assignments);
    }

    /// Moves the subjects into a new role, which has this one setting.
    fn add_own_role(&mut self, title: &str, role_setting: String) {
        let mut assignments = self.assignments_for(Whom::Subjects, |_| {
            vec![
                FrameworkSpec::ROLE.assign(PROTECTED_ROLE),
                FrameworkSpec::ROLES.assign("none"),
            ]
        });
        let role = Path::new(&[tables::ROLES.name, PROTECTED_ROLE]);
        assignments.push(format!("{role}.{role_setting}"));
        self.add(title, assignments);
    }

    fn add_own_weighted_role(&mut self) {
        self.add_own_role(
            "A role of its own, with a weight of 3",
            RoleSettings::WEIGHT.assign(3),
        );
    }

    /// Multiplies every role's guarantee by `factor`.
    fn add_scaled_guarantees(&mut self, title: &str, factor: f64) {
        let catalog = &self.scenario.catalog;
        let mut assignments = Vec::new();
        for role in &self.scenario.roles {
            let guarantees = &role.quota.guarantees;
            if guarantees.is_empty() {
                continue;
            }
            let scaled: Quantities = guarantees
                .iter()
                .map(|(kind, amount)| (kind, whole_part(amount, factor)))
                .collect();
            let mut value = catalog.format_quantities(&scaled);
            if value.is_empty() {
                value = "none".into();
            }
            let entry = Path::new(&[tables::ROLES.name, catalog.role_name(role.role)]);
            assignments.push(RoleSettings::GUARANTEE.assign_in(entry, value));
        }
        self.add(title, assignments);
    }

    /// The subjects' part of the cluster's CPUs and memory, if every framework had an equal one.
    fn fair_guarantee(&self) -> Quantities {
        let by_count = self.subjects.len() as f64 / self.scenario.frameworks.len() as f64;
        let fraction = by_count.min(MAX_GUARANTEED_FRACTION);
        let mut guarantee = Quantities::default();
        for kind in [ResourceKind::CPUS, ResourceKind::MEM] {
            let total = self
                .agent_amounts(kind)
                .fold(Scalar::ZERO, |sum, amount| sum + amount);
            guarantee.set(kind, whole_part(total, fraction));
        }
        guarantee
    }

    /// The most of each resource that any one task of the subjects needs.
    fn largest_need(&self) -> Quantities {
        let mut needs = Vec::new();
        for subject in &self.subjects {
            let stages = subject.spec.work.iter().flat_map(|work| &work.stages);
            needs.extend(stages.map(|stage| stage.need.clone()));
            needs.extend(profile(&subject.spec).declared_needs());
        }
        let mut largest = Quantities::default();
        for (kind, amount) in needs.iter().flat_map(|need| need.scalars.iter()) {
            largest.set(kind, largest.get(kind).max(amount));
        }
        largest
    }

    /// How much of one resource the file gives each agent.
    fn agent_amounts(&self, kind: ResourceKind) -> impl Iterator<Item = Scalar> {
        self.scenario
            .agents
            .iter()
            .map(move |agent| agent.spec.resources.amount(kind))
    }
}

/// Adding to the list.
impl<'a> Candidates<'a> {
    fn new(finding: &Finding, scenario: &'a Scenario) -> Self {
        let subjects = scenario
            .frameworks
            .iter()
            .filter(|member| finding.subjects.contains(&member.name));
        Self {
            scenario,
            subjects: subjects.collect(),
            remedies: Vec::new(),
        }
    }

    /// Adds a remedy, unless it has no assignments.
    fn add(&mut self, title: &str, assignments: Vec<String>) {
        if !assignments.is_empty() {
            let title = title.into();
            self.remedies.push(Remedy { title, assignments });
        }
    }

    /// Adds a remedy that each kind of framework spells for itself.
    fn add_tactic(&mut self, title: &str, whom: Whom, tactic: Tactic) {
        let assignments =
            self.assignments_for(whom, |framework| profile(framework).settings_for(tactic));
        self.add(title, assignments);
    }

    /// Adds a remedy of settings that every kind of framework has.
    fn add_to_subjects(&mut self, title: &str, settings: &[String]) {
        let assignments = self.assignments_for(Whom::Subjects, |_| settings.to_vec());
        self.add(title, assignments);
    }

    /// Puts the path of each framework's entry before the settings that `settings_of` gives for it.
    fn assignments_for(
        &self,
        whom: Whom,
        settings_of: impl Fn(&FrameworkSpec) -> Vec<String>,
    ) -> Vec<String> {
        let mut assignments = Vec::new();
        for member in self.frameworks(whom) {
            let entry = Path::new(&[tables::FRAMEWORKS.name, &member.group]);
            for setting in settings_of(&member.spec) {
                let assignment = format!("{entry}.{setting}");
                // The members of a group share one entry.
                if !assignments.contains(&assignment) {
                    assignments.push(assignment);
                }
            }
        }
        assignments
    }

    fn frameworks(&self, whom: Whom) -> Vec<&'a Member<FrameworkSpec>> {
        let all = self.scenario.frameworks.iter();
        match whom {
            Whom::Subjects => self.subjects.clone(),
            Whom::Others => all
                .filter(|member| !self.has_subject_in(&member.group))
                .collect(),
            Whom::Everyone => all.collect(),
        }
    }

    fn has_subject_in(&self, group: &str) -> bool {
        self.subjects.iter().any(|subject| *subject.group == *group)
    }
}

/// This fraction of the amount, rounded down to whole units.
fn whole_part(amount: Scalar, fraction: f64) -> Scalar {
    Scalar::from_f64((amount.as_f64() * fraction).floor())
}
