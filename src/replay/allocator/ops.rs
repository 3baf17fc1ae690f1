//! The calls in a recording of the allocator, and the reading of their names and amounts.
//!
//! Each function that takes the catalog adds any name that it has not seen.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::model::{AllocatorConfig, Quota};
use crate::replay::amount;
use crate::units::{
    Catalog, Duration, Quantities, ResourceSet, Resources, RoleId, check_role_name,
};

/// Amounts by the name of the resource.
pub type Amounts = BTreeMap<String, f64>;

/// Amounts by the role that they are reserved for.
pub type Reserved = BTreeMap<String, Amounts>;

/// The inputs on one line.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum Op {
    Init(Flags),
    AddAgent {
        agent: String,
        resources: Amounts,
        #[serde(default)]
        reserved: Reserved,
    },
    RemoveAgent {
        agent: String,
    },
    DeactivateAgent {
        agent: String,
    },
    ActivateAgent {
        agent: String,
    },
    AddFramework {
        framework: String,
        roles: BTreeSet<String>,
        #[serde(default)]
        gpu: bool,
        #[serde(default)]
        suppressed: BTreeSet<String>,
    },
    RemoveFramework {
        framework: String,
    },
    DeactivateFramework {
        framework: String,
    },
    ActivateFramework {
        framework: String,
    },
    Suppress {
        framework: String,
        #[serde(default)]
        roles: BTreeSet<String>,
    },
    Revive {
        framework: String,
        #[serde(default)]
        roles: BTreeSet<String>,
    },
    SetWeight {
        role: String,
        weight: f64,
    },
    SetQuota {
        role: String,
        #[serde(default)]
        guarantees: Amounts,
        #[serde(default)]
        limits: Amounts,
    },
    /// Offered resources become a task's. Our allocator holds both alike, so this is only checked.
    Use(Holding),
    Recover(Holding),
    /// The recording's clock, which is otherwise paused, moves on.
    Advance {
        seconds: f64,
    },
    /// A run over the named agents, or over all.
    Allocate {
        agents: Option<BTreeSet<String>>,
    },
}

/// The master's flags of the same names. One that is left out has its default.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flags {
    allocation_interval: Option<f64>,
    min_allocatable_resources: Option<Vec<Amounts>>,
    #[serde(default)]
    fair_sharing_excluded_resource_names: Vec<String>,
    filter_gpu_resources: Option<bool>,
}

/// Part of what a framework holds on an agent.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Holding {
    pub agent: String,
    pub framework: String,
    pub role: String,
    pub resources: Amounts,
    #[serde(default)]
    pub reserved: Reserved,
    /// Whether a task had the resources, rather than an offer. It makes no difference here.
    #[serde(default, rename = "used")]
    _used: bool,
    pub refuse_seconds: Option<f64>,
}

impl Flags {
    pub fn apply(&self, config: &mut AllocatorConfig, catalog: &mut Catalog) -> Result<(), String> {
        if let Some(seconds) = self.allocation_interval {
            config.allocation_interval = parse_duration(seconds)?;
        }
        if let Some(filter_gpu_resources) = self.filter_gpu_resources {
            config.filter_gpu_resources = filter_gpu_resources;
        }
        let excluded = self.fair_sharing_excluded_resource_names.iter();
        config.excluded_from_shares = excluded.map(|name| catalog.intern_kind(name)).collect();
        if let Some(minimums) = &self.min_allocatable_resources {
            config.minimum_offers = minimums
                .iter()
                .map(|amounts| parse_quantities(amounts, catalog))
                .collect::<Result<_, _>>()?;
        }
        Ok(())
    }
}

/// Goes through the parser of a scenario's durations, so as to have its checks and its messages.
pub fn parse_duration(seconds: f64) -> Result<Duration, String> {
    seconds.to_string().parse()
}

pub fn parse_role(name: &str, catalog: &mut Catalog) -> Result<RoleId, String> {
    // Mesos allows these marks in a role's name, but a scenario keeps them for writing resources.
    let without_marks = name.replace(['(', ')', ';', ':', ','], "_");
    check_role_name(&without_marks)?;
    Ok(catalog.intern_role(name))
}

pub fn parse_roles(names: &BTreeSet<String>, catalog: &mut Catalog) -> Result<Vec<RoleId>, String> {
    names.iter().map(|name| parse_role(name, catalog)).collect()
}

/// The roles of a suppress or a revive. As in Mesos, naming none means all of the framework's,
/// which the allocator takes as `None`.
pub fn parse_roles_or_all(
    names: &BTreeSet<String>,
    catalog: &mut Catalog,
) -> Result<Option<Vec<RoleId>>, String> {
    if names.is_empty() {
        return Ok(None);
    }
    parse_roles(names, catalog).map(Some)
}

fn parse_quantities(amounts: &Amounts, catalog: &mut Catalog) -> Result<Quantities, String> {
    let mut quantities = Quantities::default();
    for (name, &value) in amounts {
        quantities.set(catalog.intern_kind(name), amount(name, value)?);
    }
    Ok(quantities)
}

pub fn parse_quota(
    guarantees: &Amounts,
    limits: &Amounts,
    catalog: &mut Catalog,
) -> Result<Quota, String> {
    let mut quota = Quota {
        guarantees: parse_quantities(guarantees, catalog)?,
        limits: Vec::new(),
    };
    for (name, &value) in limits {
        quota
            .limits
            .push((catalog.intern_kind(name), amount(name, value)?));
    }
    Ok(quota)
}

pub fn parse_resources(
    unreserved: &Amounts,
    reserved: &Reserved,
    catalog: &mut Catalog,
) -> Result<Resources, String> {
    let mut resources = Resources::from(parse_quantities(unreserved, catalog)?);
    for (owner, amounts) in reserved {
        let reservation = ResourceSet {
            scalars: parse_quantities(amounts, catalog)?,
            ..ResourceSet::default()
        };
        resources.add_set(parse_role(owner, catalog)?, &reservation);
    }
    Ok(resources)
}
