//! The allocator's flags, and the switches of its rules that a Mesos version presets.

use super::MasterConfig;
use super::settings::format::{OR_FOREVER, PERIOD};
use super::settings::{FIRST, SettingContext, Values, choices, settings, v};
use crate::units::{Catalog, Duration, Quantities, ResourceKind, ResourceSpec, Version};

choices! {
    /// How a sorter orders its clients, which are roles or frameworks.
    SorterKind {
        /// The lowest dominant share comes first.
        Drf = "drf",
        Random = "random",
        /// The lowest sum of shares comes first. Mesos never had it.
        Asset = "asset",
        /// The lowest share of [`AllocatorConfig::fairness_resource`] comes first. Mesos never had
        /// it.
        SingleResource = "single-resource",
    }

    /// The order in which an allocation visits agents.
    AgentOrder {
        Shuffled = "shuffled",
        Name = "name",
    }

    /// Which of an allocation's loops is the outer one.
    AllocationLoop {
        /// For each agent, the clients are sorted again.
        AgentFirst = "agent-first",
        /// The clients are sorted once, and each framework takes every agent that it can.
        FrameworkFirst = "framework-first",
    }

    /// How a sorter orders clients whose shares are equal.
    TieBreak {
        /// The one with fewer past allocations comes first, and then the one with the lower id.
        Count = "count",
        /// The one with the lower id comes first.
        Name = "name",
    }

    /// When a client's count of past allocations rises.
    CountRises {
        /// With each agent that it is granted.
        PerGrant = "per-grant",
        /// Once in an allocation.
        PerRun = "per-run",
    }

    /// What sets a client's count of past allocations back to zero, besides its removal.
    CountReset {
        Never = "never",
        Reactivation = "reactivation",
        ReactivationOrRevive = "reactivation-or-revive",
    }

    /// What a framework's share is a fraction of.
    ShareBase {
        /// All of the cluster's resources.
        Cluster = "cluster",
        /// What its role holds.
        Role = "role",
    }

    /// How the first stage of an allocation serves roles that have a guarantee.
    QuotaStage {
        /// A role is granted resources up to its limits.
        ToLimits = "to-limits",
        /// What a role is granted is chopped to its guarantee.
        ToGuarantee = "to-guarantee",
        /// A role is granted whole agents until any one of its guarantees is met.
        UntilAnyMet = "until-any-met",
        /// A role is granted whole agents until all of its guarantees are met.
        UntilAllMet = "until-all-met",
        /// There is no such stage.
        Off = "off",
    }

    /// What a role with quota is granted in the second stage of an allocation.
    QuotaRoleInStageTwo {
        /// Resources up to its limits. This alone enforces them.
        ToLimits = "to-limits",
        Nothing = "nothing",
        /// Only what is reserved for it.
        Reservations = "reservations",
    }

    /// What becomes of an offer that would eat into what is kept free for unmet guarantees.
    Headroom {
        /// It is cut down until it does not.
        Chop = "chop",
        /// It is cut down to the role's reservations.
        ReservationsOnly = "reservations-only",
        /// It is not made.
        Skip = "skip",
    }
}

settings! {
    /// The settings that the allocator reads. In the file, they share a table with those of
    /// [`MasterConfig`], whose `version` presets them.
    #[derive(Clone, Debug)]
    pub struct AllocatorConfig in "master" {
        /// The wait between the end of one periodic allocation and the next.
        pub allocation_interval: Duration => ALLOCATION_INTERVAL
            .format(PERIOD)
            .or("1secs");

        /// How roles are ordered. Mesos has drf and, from 1.4.2, random. It never had asset or
        /// single-resource: they are for teaching.
        pub role_sorter: SorterKind => ROLE_SORTER.or("drf");

        /// How a role's frameworks are ordered, with the same choices.
        pub framework_sorter: SorterKind => FRAMEWORK_SORTER.or("drf");

        /// The resource that the single-resource sorter shares out.
        fairness_resource_name: String => FAIRNESS_RESOURCE
            .named("fairness_resource")
            .or("cpus")
            .advanced();

        /// The order in which an allocation visits agents. Mesos shuffles; by name is easier to
        /// follow.
        pub agent_order: AgentOrder => AGENT_ORDER
            .by_version(&[(FIRST, "name"), (v(0, 20), "shuffled")]);

        /// The smallest offer worth making. Alternatives are joined by a vertical bar.
        min_allocatable_resources: Vec<ResourceSpec> => MIN_ALLOCATABLE_RESOURCES
            .by_version(&[(FIRST, "cpus:0.1;mem:32.001"), (v(0, 21), "cpus:0.01|mem:32")])
            .since(Version(1, 4, 2))
            .advanced();

        /// Offer agents with GPUs only to frameworks that can use GPUs.
        pub filter_gpu_resources: bool => FILTER_GPU_RESOURCES
            .by_version(&[(FIRST, "false"), (v(1, 0), "true")])
            .since(v(1, 4))
            .advanced();

        /// Resources that do not count towards a share.
        fair_sharing_excluded_resource_names: Vec<String> => FAIR_SHARING_EXCLUDED_RESOURCE_NAMES
            .since(v(1, 0))
            .advanced();

        /// Sort once and let each framework take every agent it can, or sort again for each agent.
        pub allocation_loop: AllocationLoop => ALLOCATION_LOOP
            .by_version(&[(FIRST, "framework-first"), (v(0, 20), "agent-first")])
            .advanced();

        /// Equal shares go by id alone, or first by the count of past allocations.
        pub tie_break: TieBreak => TIE_BREAK
            .by_version(&[(FIRST, "name"), (v(0, 18), "count")])
            .advanced();

        /// Whether that count rises once a run or with each agent granted.
        pub count_rises: CountRises => COUNT_RISES
            .by_version(&[(FIRST, "per-run"), (v(0, 20), "per-grant")])
            .advanced();

        /// What sets that count back to zero, besides removal.
        pub count_reset: CountReset => COUNT_RESET
            .by_version(&[
                (FIRST, "reactivation"),
                (v(1, 1), "reactivation-or-revive"),
                (v(1, 3), "never"),
            ])
            .advanced();

        /// What a framework's share is a fraction of: what its role holds, or the cluster.
        pub framework_share_of: ShareBase => FRAMEWORK_SHARE_OF
            .by_version(&[(FIRST, "role"), (Version(1, 7, 1), "cluster")])
            .advanced();

        /// Whether reserved resources count towards a share.
        pub reservations_in_shares: bool => RESERVATIONS_IN_SHARES
            .by_version(&[(FIRST, "false"), (v(0, 27), "true")])
            .advanced();

        /// A filter lasts at least one allocation interval, and is ended by a message that waits
        /// behind any allocation that was asked for first. Otherwise it ends by the clock.
        pub filter_lasts_an_interval: bool => FILTER_LASTS_AN_INTERVAL
            .by_version(&[
                (FIRST, "false"),
                (Version(0, 24, 2), "true"),
                (v(0, 25), "false"),
                (Version(0, 25, 1), "true"),
                (v(0, 26), "false"),
                (Version(0, 26, 1), "true"),
            ])
            .advanced();

        /// The cap on a filter's length.
        pub longest_filter: Duration => LONGEST_FILTER
            .format(OR_FOREVER)
            .by_version(&[(FIRST, "forever"), (v(1, 5), "365days")])
            .advanced();

        /// Whether a slash in a role's name makes a tree.
        pub nested_roles: bool => NESTED_ROLES
            .by_version(&[(FIRST, "false"), (v(1, 4), "true")])
            .advanced();

        /// How the first stage serves guarantees: not at all; whole agents until every, or any,
        /// guarantee is met; chopped to the guarantee; or up to the limits.
        pub quota_stage: QuotaStage => QUOTA_STAGE
            .by_version(&[
                (FIRST, "off"),
                (v(0, 27), "until-all-met"),
                (v(1, 2), "until-any-met"),
                (Version(1, 4, 2), "to-guarantee"),
                (v(1, 9), "to-limits"),
            ])
            .advanced();

        /// What a role with quota gets in the second stage. Only to-limits enforces `limit`.
        pub quota_role_in_stage_two: QuotaRoleInStageTwo => QUOTA_ROLE_IN_STAGE_TWO
            .by_version(&[
                (FIRST, "reservations"),
                (Version(1, 4, 2), "nothing"),
                (v(1, 9), "to-limits"),
            ])
            .advanced();

        /// What becomes of an offer that would eat into unmet guarantees.
        pub headroom: Headroom => HEADROOM
            .by_version(&[
                (FIRST, "skip"),
                (Version(1, 4, 2), "reservations-only"),
                (v(1, 9), "chop"),
            ])
            .advanced();
    }
    given {
        /// The resource that [`SorterKind::SingleResource`] shares out.
        pub fairness_resource: ResourceKind,
    }
    derived {
        /// An offer is worth making if it holds any one of these.
        pub minimum_offers: Vec<Quantities>,
        /// The resources that do not count towards a share.
        pub excluded_from_shares: Vec<ResourceKind>,
    }
}

impl AllocatorConfig {
    /// Reads the master's table. The catalog must already hold the agents' resources, since a name
    /// of a resource that it lacks is passed over.
    pub fn new(values: &Values, catalog: &mut Catalog) -> Self {
        let mut config = Self::read(values, ResourceKind::CPUS);
        if let Some(kind) = catalog.find_kind(&config.fairness_resource_name) {
            config.fairness_resource = kind;
        }
        for name in &config.fair_sharing_excluded_resource_names {
            if let Some(kind) = catalog.find_kind(name) {
                config.excluded_from_shares.push(kind);
            }
        }
        for minimum in &config.min_allocatable_resources {
            config
                .minimum_offers
                .push(catalog.intern_quantities(minimum));
        }
        config
    }

    /// The rules of this release of Mesos, with no flag given. They name only built-in resources,
    /// so they suit any catalog.
    pub fn for_version(version: Version) -> Self {
        let values = Values::defaults(Self::SETTINGS, SettingContext::for_version(version));
        Self::new(&values, &mut Catalog::default())
    }
}

impl Default for AllocatorConfig {
    fn default() -> Self {
        Self::for_version(MasterConfig::VERSION.default_value())
    }
}
