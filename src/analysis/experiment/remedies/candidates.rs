//! What is worth trying for each kind of finding. Plausible remedies that seldom work are here too,
//! so that the simulation can rule them out.

use super::Remedy;
use crate::analysis::diagnose::findings::Finding;
use crate::model::{FrameworkKind, FrameworkSpec, Member, TieBreak};
use crate::scenario::{FindingKind, Path, Scenario};
use crate::units::{Duration, Quantities, ResourceKind, Scalar, Version};

type Framework = Member<FrameworkSpec>;

struct Candidates<'a> {
    scenario: &'a Scenario,
    subjects: Vec<&'a Framework>,
    remedies: Vec<Remedy>,
}

pub fn remedies_for(finding: &Finding, scenario: &Scenario) -> Vec<Remedy> {
    let subjects = scenario
        .frameworks
        .iter()
        .filter(|member| finding.subjects.contains(&member.name))
        .collect();
    let mut list = Candidates {
        scenario,
        subjects,
        remedies: Vec::new(),
    };
    match finding.kind {
        FindingKind::Starvation => list.for_starvation(),
        FindingKind::Hoarding | FindingKind::Deadlock => list.for_holding(),
        FindingKind::BelowFairShare | FindingKind::Fragmentation => list.for_squeezing(),
        FindingKind::IdleHeadroom => list.for_headroom(),
        FindingKind::NeverFits => list.for_misfits(),
        FindingKind::UnevenExecutors => list.for_uneven_executors(),
        FindingKind::GhostExecutors | FindingKind::BarredAgents => list.for_lost_executors(),
        FindingKind::SubscribeStorm => list.for_storm(),
        FindingKind::OfferBacklog => list.for_backlog(),
    }
    list.remedies
}

/// Sets the keys that `settings` gives for each framework, on its entry in the file.
fn on_each<'a>(
    members: impl IntoIterator<Item = &'a Framework>,
    settings: impl Fn(&FrameworkSpec) -> Vec<String>,
) -> Vec<String> {
    let mut assignments = Vec::new();
    for member in members {
        let own = settings(&member.spec)
            .into_iter()
            .map(|setting| format!("{}.{setting}", Path::new(&["frameworks", &member.group])));
        assignments.extend(
            own.filter(|assignment| !assignments.contains(assignment))
                .collect::<Vec<_>>(),
        );
    }
    assignments
}

fn keys(settings: &[&str]) -> Vec<String> {
    settings.iter().map(|setting| (*setting).into()).collect()
}

/// The settings, for frameworks of this kind only.
fn of_kind(
    kind: &'static str,
    settings: &[&str],
) -> impl Fn(&FrameworkSpec) -> Vec<String> + use<> {
    let settings = keys(settings);
    move |spec| {
        if spec.kind.name() == kind {
            settings.clone()
        } else {
            Vec::new()
        }
    }
}

impl Candidates<'_> {
    fn add(&mut self, title: impl Into<String>, assignments: Vec<String>) {
        self.remedies
            .extend((!assignments.is_empty()).then(|| Remedy {
                title: title.into(),
                assignments,
            }));
    }

    fn on_subjects(
        &mut self,
        title: impl Into<String>,
        settings: impl Fn(&FrameworkSpec) -> Vec<String>,
    ) {
        self.add(title, on_each(self.subjects.iter().copied(), settings));
    }

    fn on_others(&mut self, title: &str, settings: impl Fn(&FrameworkSpec) -> Vec<String>) {
        let is_other = |member: &&Framework| {
            !self
                .subjects
                .iter()
                .any(|subject| subject.group == member.group)
        };
        self.add(
            title,
            on_each(self.scenario.frameworks.iter().filter(is_other), settings),
        );
    }

    fn offer_timeout(&mut self) {
        let timeout = self
            .scenario
            .master
            .offer_timeout
            .map_or(Duration::from_secs(10), |timeout| {
                timeout.scaled(0.5).max(Duration::from_millis(1))
            });
        self.add(
            format!("An offer timeout of {}", timeout.in_words()),
            vec![format!("master.offer_timeout={timeout}")],
        );
    }

    fn interval(&mut self, factor: f64) {
        let interval = self
            .scenario
            .allocator
            .interval
            .scaled(factor)
            .max(Duration::from_millis(1));
        self.add(
            format!("Allocate every {}", interval.in_words()),
            vec![format!("master.allocation_interval={interval}")],
        );
    }

    fn more_agents(&mut self) {
        let groups = self
            .scenario
            .agents
            .chunk_by(|left, right| left.group == right.group);
        let doubled = groups.map(|group| {
            format!(
                "{}.count={}",
                Path::new(&["agents", &group[0].group]),
                group.len() * 2
            )
        });
        self.add("Twice as many agents", doubled.collect());
    }

    fn own_role(&mut self, title: &str, setting: String) {
        let mut assignments = on_each(self.subjects.iter().copied(), |_| {
            keys(&["role=protected", "roles=none"])
        });
        assignments.push(format!("roles.protected.{setting}"));
        self.add(title, assignments);
    }

    fn for_starvation(&mut self) {
        if self.scenario.allocator.tie_break == TieBreak::Name {
            self.add(
                "Break ties by past allocations, as Mesos 0.18 does",
                keys(&["master.tie_break=count"]),
            );
        }
        let mut suppress = on_each(&self.scenario.frameworks, |spec| match spec.kind {
            FrameworkKind::Custom(_) => keys(&["suppress_when_idle=true", "revive=on-new-work"]),
            FrameworkKind::Jenkins(_) => keys(&["suppress_when_idle=true"]),
            FrameworkKind::Marathon(_) => keys(&["suppress_offers=true"]),
            FrameworkKind::Spark(_) => Vec::new(),
        });
        suppress.retain(|_| self.scenario.master.supports_suppress);
        self.add("Idle frameworks suppress offers", suppress);
        let decline = on_each(&self.scenario.frameworks, |spec| match spec.kind {
            FrameworkKind::Custom(_) => keys(&["idle_refuse_seconds=1hrs", "revive=on-new-work"]),
            FrameworkKind::Jenkins(_) => keys(&["idle_decline=1hrs", "revive_on_request=true"]),
            FrameworkKind::Marathon(_) => keys(&[
                "decline_offer_duration=2mins",
                "revive_offers_for_new_apps=true",
            ]),
            FrameworkKind::Spark(_) => Vec::new(),
        });
        self.add(
            "Idle frameworks decline for long, and revive for new work",
            decline,
        );
        self.on_others(
            "Other frameworks give unused offers straight back",
            of_kind("custom", &["hold=0secs"]),
        );
        self.interval(0.5);
        self.offer_timeout();
        self.more_agents();
    }

    fn for_holding(&mut self) {
        self.on_subjects(
            "Give unused offers straight back",
            of_kind("custom", &["hold=0secs"]),
        );
        self.on_subjects(
            "Hold offers for only 5 s, then refuse them for 30 s",
            of_kind(
                "custom",
                &[
                    "hold=5secs",
                    "hold_jitter=2secs",
                    "decline_refuse_seconds=30secs",
                ],
            ),
        );
        self.offer_timeout();
        self.more_agents();
    }

    fn for_squeezing(&mut self) {
        let total: Quantities = self
            .scenario
            .agents
            .iter()
            .flat_map(|agent| agent.spec.resources.quantities().iter().collect::<Vec<_>>())
            .collect();
        let part = (self.subjects.len() as f64 / self.scenario.frameworks.len() as f64).min(0.5);
        let guarantee = [ResourceKind::CPUS, ResourceKind::MEM].map(|kind| {
            (
                kind,
                Scalar::from_f64((total.get(kind).as_f64() * part).floor()),
            )
        });
        self.own_role(
            "A role of its own, with a quota guarantee",
            format!(
                "guarantee={}",
                self.scenario
                    .catalog
                    .spell_amounts(&guarantee.into_iter().collect())
            ),
        );
        self.own_role("A role of its own, with a weight of 3", "weight=3".into());
        self.on_others(
            "Other frameworks launch one task an offer",
            of_kind("custom", &["tasks_per_offer=1", "accept_refuse_seconds=0"]),
        );
        self.on_others(
            "Other frameworks pack their tasks tightly",
            of_kind("custom", &["placement=best-fit"]),
        );
        self.on_subjects(
            "Hold small offers and merge them",
            of_kind("custom", &["hold=forever", "merge_offers=true"]),
        );
        self.more_agents();
    }

    fn for_headroom(&mut self) {
        for (title, factor) in [
            ("Remove the guarantees", 0.0),
            ("Halve the guarantees", 0.5),
        ] {
            let assignments = self
                .scenario
                .roles
                .iter()
                .filter(|spec| !spec.quota.guarantees.is_empty())
                .map(|spec| {
                    let smaller = spec.quota.guarantees.iter().map(|(kind, amount)| {
                        (kind, Scalar::from_f64((amount.as_f64() * factor).floor()))
                    });
                    let value = Some(self.scenario.catalog.spell_amounts(&smaller.collect()))
                        .filter(|value| !value.is_empty())
                        .unwrap_or_else(|| "none".into());
                    format!(
                        "{}.guarantee={value}",
                        Path::new(&["roles", self.scenario.catalog.role_name(spec.role)])
                    )
                });
            self.add(title, assignments.collect());
        }
        self.own_role("A role of its own, with a weight of 3", "weight=3".into());
        self.more_agents();
    }

    fn for_misfits(&mut self) {
        let mut largest = Quantities::default();
        for spec in self.subjects.iter().map(|member| &member.spec) {
            let mut needs: Vec<Quantities> = spec
                .work
                .iter()
                .flat_map(|work| &work.stages)
                .map(|stage| stage.need.scalars.clone())
                .collect();
            match &spec.kind {
                FrameworkKind::Marathon(marathon) => {
                    needs.extend(marathon.apps.iter().map(|app| app.need.scalars.clone()))
                }
                FrameworkKind::Spark(spark) => {
                    needs.push(
                        [
                            (
                                ResourceKind::CPUS,
                                Scalar::whole(spark.executor_cores.unwrap_or(1)),
                            ),
                            (ResourceKind::MEM, spark.executor_mem),
                        ]
                        .into_iter()
                        .collect(),
                    );
                }
                _ => {}
            }
            needs
                .iter()
                .flat_map(Quantities::iter)
                .for_each(|(kind, amount)| largest.set(kind, largest.get(kind).max(amount)));
        }
        self.add(
            "Add an agent large enough",
            Vec::from_iter((!largest.is_empty()).then(|| {
                format!(
                    "agents.large-enough.resources={}",
                    self.scenario.catalog.spell_amounts(&largest)
                )
            })),
        );
        if self
            .scenario
            .agents
            .iter()
            .any(|agent| !agent.spec.resources.amount(ResourceKind::GPUS).is_zero())
        {
            self.add(
                "Offer agents with GPUs to everyone",
                keys(&["master.filter_gpu_resources=false"]),
            );
        }
        self.more_agents();
    }

    fn for_uneven_executors(&mut self) {
        let largest = self
            .scenario
            .agents
            .iter()
            .map(|agent| agent.spec.resources.amount(ResourceKind::CPUS).floor())
            .max()
            .unwrap_or(1);
        // The largest size that divides the cores it wants and fits twice on an agent.
        let size = move |spec: &FrameworkSpec| {
            let wanted = if let FrameworkKind::Spark(spark) = &spec.kind {
                Some(spark.cores_max).filter(|most| *most < u64::MAX)
            } else {
                None
            };
            let cores = (1..=largest / 2)
                .rev()
                .find(|cores| wanted.unwrap_or(largest).is_multiple_of(*cores))
                .unwrap_or(1);
            format!("conf.\"spark.executor.cores\"={cores}")
        };
        self.on_subjects("Set spark.executor.cores", |spec| vec![size(spec)]);
        let is_old = |spec: &FrameworkSpec| spec.version < Some(Version(2, 0, 0));
        self.on_subjects("Spark 2.0, with spark.executor.cores", |spec| {
            if is_old(spec) {
                vec!["version=2.0".into(), size(spec)]
            } else {
                Vec::new()
            }
        });
        self.more_agents();
    }

    fn for_lost_executors(&mut self) {
        self.on_subjects(
            "Reconcile explicitly every minute, and repeat kills",
            |_| {
                keys(&[
                    "reconcile=explicit",
                    "reconcile_interval=1mins",
                    "repeat_kills=true",
                ])
            },
        );
        let both = [
            "reconcile=explicit",
            "reconcile_interval=1mins",
            "repeat_kills=true",
            "agent_failure_expiry=30secs",
        ];
        self.on_subjects(
            "Reconcile explicitly, and forget an agent's failures after 30 s",
            of_kind("spark", &both),
        );
        self.on_subjects("Reconcile implicitly every minute", |_| {
            keys(&["reconcile=implicit", "reconcile_interval=1mins"])
        });
        self.on_subjects(
            "Forget an agent's failures after 30 s",
            of_kind("spark", &["agent_failure_expiry=30secs"]),
        );
        self.on_subjects(
            "No maximum number of executors",
            of_kind(
                "spark",
                &["conf.\"spark.dynamicAllocation.maxExecutors\"=none"],
            ),
        );
        self.offer_timeout();
    }

    fn for_storm(&mut self) {
        self.on_subjects("Load the driver library of Mesos 1.4.2 or later", |_| {
            keys(&["driver.retry_rule=tenth-if-positive"])
        });
        self.on_subjects("A failover timeout of 20 s", |spec| match spec.kind {
            FrameworkKind::Spark(_) => keys(&["conf.\"spark.mesos.driver.failoverTimeout\"=20"]),
            FrameworkKind::Jenkins(_) => Vec::new(),
            _ => keys(&["failover_timeout=20secs"]),
        });
        self.on_subjects("A longer registration backoff", |_| {
            keys(&["driver.registration_backoff_factor=1mins"])
        });
        self.on_subjects("Start the members of a group 10 s apart", |_| {
            keys(&["stagger=10secs"])
        });
        self.add(
            "Limit frameworks to 100 messages a second",
            keys(&["master.aggregate_default_qps=100"]),
        );
    }

    fn for_backlog(&mut self) {
        self.on_subjects(
            "Consider offers on another thread, and drop rescinded ones",
            |_| keys(&["offer_thread=true"]),
        );
        self.on_subjects("A callback ten times as fast", |spec| {
            vec![format!(
                "time_per_offer={}",
                spec.time_per_offer.scaled(0.1)
            )]
        });
        self.add(
            "No offer timeout",
            Vec::from_iter(
                self.scenario
                    .master
                    .offer_timeout
                    .map(|_| "master.offer_timeout=none".into()),
            ),
        );
        self.interval(2.0);
        self.offer_timeout();
    }
}
