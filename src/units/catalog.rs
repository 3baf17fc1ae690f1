//! The names behind resource kinds and roles.

use super::text::{decimal, grouped, join};
use super::{Quantities, ResourceKind, ResourceSet, ResourceSpec, Resources, RoleId, Scalar};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Catalog {
    kinds: Vec<String>,
    /// Each role with its parent, which comes earlier.
    roles: Vec<(String, Option<RoleId>)>,
    role_ids: BTreeMap<String, RoleId>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self {
            kinds: ResourceKind::BUILT_IN.map(Into::into).into(),
            roles: vec![("*".into(), None)],
            role_ids: [("*".into(), RoleId::ANY)].into(),
        }
    }
}

/// Mesos's rules for a role's name.
pub fn check_role_name(name: &str) -> Result<(), String> {
    let bad_part = |part: &str| {
        matches!(part, "" | "." | ".." | "*")
            || part.starts_with('-')
            || part.contains(|c: char| c.is_whitespace() || c.is_control() || "\\();:,".contains(c))
    };
    if name != "*" && (name.split('/').any(bad_part) || name.split('/').count() > 32) {
        return Err(format!(
            "`{name}` is not a role name. Use words without spaces, nested with slashes: eng/web."
        ));
    }
    Ok(())
}

impl Catalog {
    pub fn kind(&mut self, name: &str) -> ResourceKind {
        self.find_kind(name).unwrap_or_else(|| {
            self.kinds.push(name.into());
            ResourceKind(self.kinds.len() - 1)
        })
    }

    pub fn find_kind(&self, name: &str) -> Option<ResourceKind> {
        self.kinds
            .iter()
            .position(|kind| kind == name)
            .map(ResourceKind)
    }

    pub fn kind_name(&self, kind: ResourceKind) -> &str {
        &self.kinds[kind.0]
    }

    pub fn kinds(&self) -> impl ExactSizeIterator<Item = ResourceKind> + use<> {
        (0..self.kinds.len()).map(ResourceKind)
    }

    /// Adds the role and its ancestors if they are new.
    pub fn role(&mut self, name: &str) -> RoleId {
        self.find_role(name).unwrap_or_else(|| {
            let parent = name.rsplit_once('/').map(|(parent, _)| self.role(parent));
            let role = RoleId::at(self.roles.len());
            self.roles.push((name.into(), parent));
            self.role_ids.insert(name.into(), role);
            role
        })
    }

    pub fn find_role(&self, name: &str) -> Option<RoleId> {
        self.role_ids.get(name).copied()
    }

    pub fn role_name(&self, role: RoleId) -> &str {
        &self.roles[role.index()].0
    }

    pub fn roles(&self) -> impl ExactSizeIterator<Item = RoleId> + use<> {
        (0..self.roles.len()).map(RoleId::at)
    }

    /// The role, then its parent, and so on up.
    pub fn lineage(&self, role: RoleId) -> impl Iterator<Item = RoleId> {
        std::iter::successors(Some(role), |role| self.roles[role.index()].1)
    }

    pub fn resources(&mut self, spec: &ResourceSpec) -> Resources {
        let mut resources = Resources::default();
        for item in &spec.0 {
            let mut portion = ResourceSet {
                ports: item.ports.clone(),
                ..ResourceSet::default()
            };
            if item.name != "ports" {
                portion.scalars.set(self.kind(&item.name), item.amount);
            }
            resources.add_portion(
                item.role
                    .as_deref()
                    .map_or(RoleId::ANY, |role| self.role(role)),
                &portion,
            );
        }
        resources
    }

    pub fn quantities(&mut self, spec: &ResourceSpec) -> Quantities {
        self.resources(spec).quantities()
    }

    /// As Mesos writes them: `cpus:8; mem(ads):4096`.
    pub fn spell(&self, resources: &Resources) -> String {
        self.spell_with(resources, |role| {
            if role == RoleId::ANY {
                String::new()
            } else {
                format!("({})", self.role_name(role))
            }
        })
    }

    /// `marker` gives what stands between a name and its colon.
    pub fn spell_with(&self, resources: &Resources, marker: impl Fn(RoleId) -> String) -> String {
        let mut items = Vec::new();
        for (role, portion) in resources.portions() {
            let marker = marker(role);
            items.extend(
                portion
                    .scalars
                    .iter()
                    .map(|(kind, amount)| format!("{}{marker}:{amount}", self.kind_name(kind))),
            );
            if !portion.ports.is_empty() {
                items.push(format!("ports{marker}:{}", portion.ports));
            }
        }
        items.join("; ")
    }

    /// For a sentence: `8 CPUs, 16 GB`.
    pub fn in_words(&self, quantities: &Quantities) -> String {
        if quantities.is_empty() {
            return "nothing".into();
        }
        join(
            quantities
                .iter()
                .map(|(kind, amount)| self.amount_in_words(kind, amount)),
            ", ",
        )
    }

    /// As a scenario writes them: `cpus:1;mem:128`.
    pub fn spell_amounts(&self, amounts: &Quantities) -> String {
        join(
            amounts
                .iter()
                .map(|(kind, amount)| format!("{}:{amount}", self.kind_name(kind))),
            ";",
        )
    }

    /// Whether a framework in `role` may use what is reserved for `owner`.
    pub fn may_use(&self, role: RoleId, owner: RoleId) -> bool {
        owner == RoleId::ANY || self.lineage(role).any(|own| own == owner)
    }

    pub fn amount_in_words(&self, kind: ResourceKind, amount: Scalar) -> String {
        let plural = if amount == Scalar::whole(1) { "" } else { "s" };
        let size = || match amount.as_f64() {
            megabytes if megabytes < 1024.0 => format!("{amount} MB"),
            megabytes => format!("{} GB", grouped(decimal(megabytes / 1024.0, 1))),
        };
        match kind {
            ResourceKind::CPUS => format!("{} CPU{plural}", grouped(amount)),
            ResourceKind::GPUS => format!("{} GPU{plural}", grouped(amount)),
            ResourceKind::MEM => size(),
            ResourceKind::DISK => format!("{} disk", size()),
            _ => format!("{} {}", grouped(amount), self.kind_name(kind)),
        }
    }
}
