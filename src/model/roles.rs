//! A role's weight and quota.

use super::settings::format::{Format, number};
use super::settings::{settings, v};
use crate::protocol::Quota;
use crate::units::{Catalog, ResourceSpec, RoleId, distinct};

/// The weights that a role can be given, in its entry or by an event.
pub const WEIGHT: Format<f64> = number(0.001, 1e6);

/// A role with its weight and quota.
#[derive(Clone, Debug)]
pub struct RoleSpec {
    pub role: RoleId,
    /// The role's share is divided by this before roles are compared.
    pub weight: f64,
    pub quota: Quota,
}

settings! {
    /// A role's entry, before the names of its resources are resolved.
    #[derive(Clone, Debug)]
    pub struct RoleSettings {
        /// The role's share is divided by this before roles are compared.
        pub weight: f64 => WEIGHT.format(WEIGHT).or("1");

        /// Quota that is served first, and kept free while the role does not use it.
        pub guarantee: ResourceSpec => GUARANTEE.only_since(v(0, 27));

        /// Quota that the role is never offered more than.
        pub limit: ResourceSpec => LIMIT.only_since(v(1, 9));
    }
}

/// Makes a quota from the amounts as written, and adds the resources that they name to the catalog.
pub fn resolve_quota(
    guarantee: &ResourceSpec,
    limit: &ResourceSpec,
    catalog: &mut Catalog,
) -> Quota {
    // A limit of zero forbids a resource, so the kinds come from the names and not the amounts.
    let amounts = catalog.intern_quantities(limit);
    let kinds = distinct(limit.0.iter().map(|item| catalog.intern_kind(&item.name)));
    let limits = kinds.into_iter().map(|kind| (kind, amounts.get(kind)));
    Quota {
        limits: limits.collect(),
        guarantees: catalog.intern_quantities(guarantee),
    }
}
