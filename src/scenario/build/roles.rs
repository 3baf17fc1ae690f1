//! The entries of `roles`, and the rules that any quota must keep.

use crate::model::{Key, Quota, RoleSettings, RoleSpec, resolve_quota};
use crate::scenario::Problems;
use crate::scenario::check::Record;
use crate::scenario::settings::tables;
use crate::units::{Catalog, ResourceSpec, check_role_name};

/// The roles whose names are valid.
pub fn roles(file: &Record, catalog: &mut Catalog, problems: &mut Problems) -> Vec<RoleSpec> {
    let mut roles = Vec::new();
    for entry in file.entries(&tables::ROLES) {
        let name = entry.name();
        if let Err(error) = check_role_name(name) {
            problems.error(entry.span, &entry.path, error.to_string());
            continue;
        }
        let settings = RoleSettings::read(&entry.values);
        let role = catalog.intern_role(name);
        let quota = resolve_quota(&settings.guarantee, &settings.limit, catalog);
        let keys = QuotaKeys {
            guarantee: RoleSettings::GUARANTEE,
            limit: RoleSettings::LIMIT,
        };
        check_quota(entry, keys, name, &quota, catalog, problems);
        roles.push(RoleSpec {
            role,
            weight: settings.weight,
            quota,
        });
    }
    roles
}

/// The two settings that give a quota, in a role's entry or in an event's.
#[derive(Clone, Copy)]
pub struct QuotaKeys {
    pub guarantee: Key<ResourceSpec>,
    pub limit: Key<ResourceSpec>,
}

/// Checks that Mesos would accept this quota for the role.
pub fn check_quota(
    entry: &Record,
    keys: QuotaKeys,
    role: &str,
    quota: &Quota,
    catalog: &Catalog,
    problems: &mut Problems,
) {
    let key = if entry.is_written(keys.guarantee) {
        keys.guarantee
    } else {
        keys.limit
    };
    if quota.is_set() && (role == "*" || role.contains('/')) {
        let message = "Mesos allows quota only on top-level roles other than `*`.";
        entry.error(key, message, problems);
    }
    let mut limits = quota.limits.iter();
    if let Some((kind, _)) = limits.find(|(kind, limit)| quota.guarantees.get(*kind) > *limit) {
        let resource = catalog.kind_name(*kind);
        let message = format!("The guarantee of {resource} is above its limit.");
        entry.error(key, &message, problems);
    }
}
