//! The master's table, which holds the allocator's settings too.

use crate::model::{AllocatorConfig, Key, MasterConfig, RateLimit};
use crate::scenario::Problems;
use crate::scenario::check::Record;
use crate::scenario::settings::tables;
use crate::units::Catalog;
use crate::units::text::suggest;

pub fn master_config(master: &Record) -> MasterConfig {
    let mut rate_limits = Vec::new();
    for entry in master.entries(&tables::RATE_LIMITS) {
        let principal = entry.name().into();
        rate_limits.push(RateLimit::read(&entry.values, Some(principal)));
    }
    MasterConfig::new(&master.values, rate_limits)
}

/// The catalog must already hold the agents' resources.
pub fn allocator_config(
    master: &Record,
    catalog: &mut Catalog,
    problems: &mut Problems,
) -> AllocatorConfig {
    let fairness = AllocatorConfig::FAIRNESS_RESOURCE;
    check_resource_name(master, fairness, &master.get(fairness), catalog, problems);
    let excluded = AllocatorConfig::FAIR_SHARING_EXCLUDED_RESOURCE_NAMES;
    for name in master.get(excluded) {
        check_resource_name(master, excluded, &name, catalog, problems);
    }
    AllocatorConfig::new(&master.values, catalog)
}

fn check_resource_name<T>(
    master: &Record,
    key: Key<T>,
    name: &str,
    catalog: &Catalog,
    problems: &mut Problems,
) {
    if catalog.find_kind(name).is_some() {
        return;
    }
    let suggestion = suggest(name, catalog.kinds().map(|kind| catalog.kind_name(kind)));
    let message = format!("No agent has a scalar resource named `{name}`.{suggestion}");
    master.error(key, &message, problems);
}

/// Notes that a role's name has a slash, if the allocator makes no tree of such names. The catalog
/// must already hold every role.
pub fn note_flat_roles(
    master: &Record,
    allocator: &AllocatorConfig,
    catalog: &Catalog,
    problems: &mut Problems,
) {
    let mut names = catalog.roles().map(|role| catalog.role_name(role));
    if !allocator.nested_roles && names.any(|name| name.contains('/')) {
        let message = "Nested roles arrived in Mesos 1.4. \
                       Here a name with a slash is just another flat role.";
        master.note(MasterConfig::VERSION, message, problems);
    }
}
