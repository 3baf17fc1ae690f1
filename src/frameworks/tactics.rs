//! The changes of behaviour that remedies ask of frameworks.
//!
//! Each kind of framework has its own settings for a tactic, or none: see
//! [`Profile`](super::Profile). The figures here are also in the remedies' titles.

use crate::model::Key;
use crate::model::settings::SettingValue;
use crate::units::{Duration, ResourceKind, Scalar, Version};

/// A change to how a whole framework behaves.
#[derive(Clone, Copy, Debug)]
pub enum Tactic {
    /// Suppress offers while no work waits, and revive when some does.
    SuppressWhenIdle,
    /// Decline for a long time while no more is wanted, and revive when some is.
    RefuseLongWhenIdle,
    /// Decline for only 5 s, whatever the reason.
    RefuseBriefly,
    /// Revive whenever new work arrives.
    ReviveForNewWork,
    /// Send each revive three times.
    RepeatRevives,
    /// Give an unused offer straight back.
    HoldNoOffers,
    /// Hold an unused offer for about 5 s, and then refuse it for 30 s.
    HoldOffersBriefly,
    /// Add up the offers that it holds on one agent.
    MergeOffers,
    /// Keep unused offers, and add up those of one agent.
    HoldAndMergeOffers,
    /// Launch one task on an offer, and let the rest be offered again at once.
    OneTaskPerOffer,
    /// Put each task where it leaves the least room.
    PackTightly,
    /// Give every executor the same size. The largest agent has `agent_cores`.
    SizeExecutors { agent_cores: u64 },
    /// Run as many executors on an agent as fit there.
    ShareAgentsAmongExecutors,
    /// Forget the failures on an agent after 30 s.
    ForgetAgentFailures,
    /// Go on using an agent however many executors fail there.
    NeverBarAgents,
    /// Have no maximum number of executors.
    UnlimitedExecutors,
    /// Take twice as many cores as its maximum now allows.
    DoubleCores,
    /// Take at most this many cores.
    CapCores(u64),
    /// Launch as fast as offers allow.
    UnlimitedLaunches,
    /// Declare the `GPU_RESOURCES` capability.
    DeclareGpus,
    /// Use agents whatever their attributes.
    AnyAttributes,
    /// Declare a failover timeout of 20 s.
    ShortFailoverTimeout,
    /// Refuse an agent from this long before its window of maintenance until that ends.
    AvoidMaintenance(Duration),
    /// Use agents whatever maintenance is scheduled.
    IgnoreMaintenance,
    /// Put work that needs no GPUs on agents that have some.
    ShareGpuAgents,
}

/// A change to one service, or to one entry of `work`.
#[derive(Clone, Debug)]
pub enum WorkloadTactic {
    /// Have these constraints, each as its field, its operator and any value.
    Constrain(Vec<Vec<String>>),
    /// Ask for this much less of a resource for each Mesos task.
    AskForLess { kind: ResourceKind, by: Scalar },
    /// Use any resources that its framework is offered.
    AcceptAnyRole,
    /// Take any agent at once.
    NoLocalityWait,
    /// Launch each task as soon as it fits.
    NoGang,
    /// Back off for at most 10 s.
    ShortBackoff,
    /// Have its tasks neither fail nor, if it is a service, end by themselves.
    StopFailing,
    /// Take any ports, in place of particular ones.
    AnyPorts,
    /// Replace an unreachable instance at once.
    ReplaceUnreachableAtOnce,
    /// Let a deployment keep only this part of the instances ready.
    KeepReady(f64),
    /// Ignore failed health checks for this long after an instance starts.
    GracePeriod(Duration),
}

/// A framework's release, for spelling the settings of a tactic in a way that respects it.
pub(super) struct Release {
    /// The framework's own `version` key.
    key: Key<Version>,
    current: Version,
    /// The earliest release that has all that has been asked for so far.
    needed: Version,
    settings: Vec<String>,
}

impl Release {
    pub fn new(key: Key<Version>, current: Version) -> Self {
        Self {
            key,
            current,
            needed: current,
            settings: Vec::new(),
        }
    }

    /// Adds a setting, and moves up to the release that introduced it if need be.
    pub fn set<T: SettingValue>(mut self, key: Key<T>, value: impl std::fmt::Display) -> Self {
        self.settings.push(key.assign(value));
        match key.setting().since {
            Some(since) => self.at_least(since),
            None => self,
        }
    }

    pub fn at_least(mut self, version: Version) -> Self {
        self.needed = self.needed.max(version);
        self
    }

    pub fn into_change(mut self) -> Change {
        let mut upgrade = None;
        if self.needed > self.current {
            self.settings.insert(0, self.key.assign(self.needed));
            upgrade = Some(self.needed);
        }
        Change {
            settings: self.settings,
            upgrade,
        }
    }
}

/// How one framework follows a tactic. It has no settings if its kind has no way to.
#[derive(Clone, Debug, Default)]
pub struct Change {
    /// Each is `KEY=VALUE`, within the framework's entry.
    pub settings: Vec<String>,
    /// The release that these move the framework up to, if its own lacks what the tactic needs.
    pub upgrade: Option<Version>,
}

impl From<Vec<String>> for Change {
    fn from(settings: Vec<String>) -> Self {
        Self {
            settings,
            upgrade: None,
        }
    }
}

/// Constraints as the value of a `constraints` setting.
pub(super) fn spell_constraints(constraints: &[Vec<String>]) -> String {
    serde_json::json!(constraints).to_string()
}
