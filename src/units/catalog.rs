//! The names behind resource kinds and roles, and the spelling of resources by those names.

use std::collections::BTreeMap;
use std::iter;

use super::text::{decimal, grouped, join};
use super::{Quantities, ResourceKind, ResourceSet, ResourceSpec, Resources, RoleId, Scalar};

/// Our own limit on the depth of nested roles, which keeps recursion over a role's parents short.
const MAX_ROLE_DEPTH: usize = 32;
const MEGABYTES_IN_A_GIGABYTE: f64 = 1024.0;

/// Every resource name and role name of one scenario.
///
/// The simulator works with [`ResourceKind`] and [`RoleId`], which are positions in here. The
/// catalog is filled while a scenario is built, by the methods that take `&mut self`. After that
/// it is shared and never changes, and serves to turn the numbers back into words.
#[derive(Clone, Debug)]
pub struct Catalog {
    kinds: Vec<String>,
    /// A role always comes after its parent.
    roles: Vec<Role>,
    role_ids: BTreeMap<String, RoleId>,
}

#[derive(Clone, Debug)]
struct Role {
    name: String,
    /// The role that is named by what stands before the last slash.
    parent: Option<RoleId>,
}

/// A new catalog holds Mesos's four scalar resources and the default role, `*`.
impl Default for Catalog {
    fn default() -> Self {
        let mut catalog = Self {
            kinds: ResourceKind::BUILT_IN.map(String::from).to_vec(),
            roles: Vec::new(),
            role_ids: BTreeMap::new(),
        };
        catalog.intern_role("*");
        catalog
    }
}

/// Applies Mesos's rules for a role's name, and refuses the punctuation of a resource list too.
pub fn check_role_name(name: &str) -> Result<(), String> {
    if name == "*" {
        return Ok(());
    }
    let is_too_deep = name.split('/').count() > MAX_ROLE_DEPTH;
    if is_too_deep || name.split('/').any(is_invalid_role_component) {
        return Err(format!(
            "`{name}` is not a role name. Use words without spaces, nested with slashes: eng/web."
        ));
    }
    Ok(())
}

fn is_invalid_role_component(component: &str) -> bool {
    let is_forbidden =
        |letter: char| letter.is_whitespace() || letter.is_control() || "\\();:,".contains(letter);
    matches!(component, "" | "." | ".." | "*")
        || component.starts_with('-')
        || component.contains(is_forbidden)
}

impl Catalog {
    /// The kind with this name, which is added if it is new.
    pub fn intern_kind(&mut self, name: &str) -> ResourceKind {
        if let Some(kind) = self.find_kind(name) {
            return kind;
        }
        self.kinds.push(name.into());
        ResourceKind(self.kinds.len() - 1)
    }

    pub fn find_kind(&self, name: &str) -> Option<ResourceKind> {
        let index = self.kinds.iter().position(|kind| kind == name)?;
        Some(ResourceKind(index))
    }

    pub fn kind_name(&self, kind: ResourceKind) -> &str {
        &self.kinds[kind.0]
    }

    pub fn kinds(&self) -> impl ExactSizeIterator<Item = ResourceKind> + use<> {
        (0..self.kinds.len()).map(ResourceKind)
    }

    /// The role with this name. It and its ancestors are added if they are new.
    pub fn intern_role(&mut self, name: &str) -> RoleId {
        if let Some(role) = self.find_role(name) {
            return role;
        }
        let parent = name
            .rsplit_once('/')
            .map(|(parent, _)| self.intern_role(parent));
        let role = RoleId::at(self.roles.len());
        self.roles.push(Role {
            name: name.into(),
            parent,
        });
        self.role_ids.insert(name.into(), role);
        role
    }

    pub fn find_role(&self, name: &str) -> Option<RoleId> {
        self.role_ids.get(name).copied()
    }

    pub fn role_name(&self, role: RoleId) -> &str {
        &self.roles[role.index()].name
    }

    pub fn roles(&self) -> impl ExactSizeIterator<Item = RoleId> + use<> {
        (0..self.roles.len()).map(RoleId::at)
    }

    /// The role, then its parent, and so on up, going by their names alone.
    ///
    /// Whether a slash makes a tree depends on the version of Mesos, which the allocator knows.
    pub fn lineage(&self, role: RoleId) -> impl Iterator<Item = RoleId> {
        iter::successors(Some(role), |role| self.roles[role.index()].parent)
    }

    /// Turns resources as they were written into typed ones, and adds any new names.
    pub fn intern_resources(&mut self, spec: &ResourceSpec) -> Resources {
        let mut resources = Resources::default();
        for item in &spec.0 {
            let mut set = ResourceSet::default();
            if item.name == "ports" {
                set.ports = item.ports.clone();
            } else {
                set.scalars.set(self.intern_kind(&item.name), item.amount);
            }
            let role = match &item.role {
                Some(name) => self.intern_role(name),
                None => RoleId::ANY,
            };
            resources.add_set(role, &set);
        }
        resources
    }

    /// Like [`Self::intern_resources`], but keeps only the amounts of the scalars.
    pub fn intern_quantities(&mut self, spec: &ResourceSpec) -> Quantities {
        self.intern_resources(spec).quantities()
    }

    /// Writes resources as Mesos does: `cpus:8; mem(ads):4096`.
    pub fn format_resources(&self, resources: &Resources) -> String {
        self.format_resources_with(resources, |role| {
            if role == RoleId::ANY {
                String::new()
            } else {
                format!("({})", self.role_name(role))
            }
        })
    }

    /// Like [`Self::format_resources`], but `marker` gives what stands between each name and its
    /// colon. Versions of Mesos differ in that.
    pub fn format_resources_with(
        &self,
        resources: &Resources,
        marker: impl Fn(RoleId) -> String,
    ) -> String {
        let mut items = Vec::new();
        for (role, set) in resources.by_reservation() {
            let marker = marker(role);
            for (kind, amount) in set.scalars.iter() {
                items.push(format!("{}{marker}:{amount}", self.kind_name(kind)));
            }
            if !set.ports.is_empty() {
                items.push(format!("ports{marker}:{}", set.ports));
            }
        }
        items.join("; ")
    }

    /// Writes amounts as a scenario file does: `cpus:1;mem:128`.
    pub fn format_quantities(&self, amounts: &Quantities) -> String {
        let pairs = amounts
            .iter()
            .map(|(kind, amount)| format!("{}:{amount}", self.kind_name(kind)));
        join(pairs, ";")
    }

    /// Writes amounts for a sentence: `8 CPUs, 16 GB`.
    pub fn in_words(&self, quantities: &Quantities) -> String {
        if quantities.is_empty() {
            return "nothing".into();
        }
        let amounts = quantities
            .iter()
            .map(|(kind, amount)| self.amount_in_words(kind, amount));
        join(amounts, ", ")
    }

    /// Writes one amount for a sentence: `8 CPUs`, `16 GB` or `512 MB disk`.
    pub fn amount_in_words(&self, kind: ResourceKind, amount: Scalar) -> String {
        let plural = if amount == Scalar::whole(1) { "" } else { "s" };
        match kind {
            ResourceKind::CPUS => format!("{} CPU{plural}", grouped(amount)),
            ResourceKind::GPUS => format!("{} GPU{plural}", grouped(amount)),
            ResourceKind::MEM => size_in_words(amount),
            ResourceKind::DISK => format!("{} disk", size_in_words(amount)),
            _ => format!("{} {}", grouped(amount), self.kind_name(kind)),
        }
    }

    /// An amount of a resource, or else of ports. Memory and disk are given in megabytes, since
    /// rounding to gigabytes could make two amounts look the same.
    pub fn exact_amount(&self, kind: Option<ResourceKind>, amount: Scalar) -> String {
        match kind {
            Some(ResourceKind::MEM) => format!("{} MB", grouped(amount)),
            Some(ResourceKind::DISK) => format!("{} MB of disk", grouped(amount)),
            Some(kind) => self.amount_in_words(kind, amount),
            None => super::text::counted(amount.floor(), "port"),
        }
    }
}

fn size_in_words(megabytes: Scalar) -> String {
    let gigabytes = megabytes.as_f64() / MEGABYTES_IN_A_GIGABYTE;
    if gigabytes < 1.0 {
        format!("{megabytes} MB")
    } else {
        format!("{} GB", grouped(decimal(gigabytes, 1)))
    }
}
