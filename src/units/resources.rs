//! What an agent has, an offer holds or a task uses: scalars and ports, kept apart by reservation.

use std::iter;
use std::ops::{AddAssign, SubAssign};

use thin_vec::ThinVec;

use super::{Ports, Quantities, ResourceKind, RoleId, Scalar};

/// The scalars and ports that are under one reservation, or under none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResourceSet {
    pub scalars: Quantities,
    pub ports: Ports,
}

impl ResourceSet {
    pub fn is_empty(&self) -> bool {
        self.scalars.is_empty() && self.ports.is_empty()
    }

    fn contains(&self, other: &Self) -> bool {
        self.scalars.contains(&other.scalars) && self.ports.contains(&other.ports)
    }

    fn add(&mut self, other: &Self) {
        self.scalars += &other.scalars;
        self.ports += &other.ports;
    }

    fn remove_saturating(&mut self, other: &Self) {
        self.scalars.remove_saturating(&other.scalars);
        self.ports -= &other.ports;
    }
}

/// Resources on one agent, with the role that each part is reserved for, like Mesos's `Resources`.
///
/// An agent's total, an offer and a task's booking are all of this type. Parts under different
/// reservations never mix: two CPUs reserved for `ads` do not contain one unreserved CPU. Use
/// [`Self::quantities`] to count across reservations.
///
/// `-=` is exact, and asserts in a debug build that nothing is missing, so that a double free is
/// caught where it happens. [`Self::remove_saturating`] takes away only what is there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    pub unreserved: ResourceSet,
    /// These are sorted by role, and none is empty, so that equal resources compare equal.
    reserved: ThinVec<(RoleId, ResourceSet)>,
}

/// What a task asks for. It will take resources under any reservation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceRequest {
    pub scalars: Quantities,
    /// How many ports it needs, the fixed ones included.
    pub ports: u64,
    /// The particular ports that it must have. Any will do for the rest.
    pub fixed_ports: Ports,
}

/// The first resource of which an offer has less than a request needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortfall {
    /// The scalar that is short, or `None` if it is ports.
    pub kind: Option<ResourceKind>,
    pub needs: Scalar,
    pub offered: Scalar,
}

impl ResourceRequest {
    pub fn cpus_and_mem(cpus: Scalar, mem: Scalar) -> Self {
        let mut scalars = Quantities::default();
        scalars.set(ResourceKind::CPUS, cpus);
        scalars.set(ResourceKind::MEM, mem);
        Self::from(scalars)
    }
}

/// A request for no ports.
impl From<Quantities> for ResourceRequest {
    fn from(scalars: Quantities) -> Self {
        Self {
            scalars,
            ..Self::default()
        }
    }
}

impl Resources {
    pub fn is_empty(&self) -> bool {
        self.reserved.is_empty() && self.unreserved.is_empty()
    }

    /// What is reserved for each role, in order of role.
    pub fn reserved(&self) -> &[(RoleId, ResourceSet)] {
        &self.reserved
    }

    /// Every set with the role that it is reserved for. The unreserved one comes first, under `*`.
    pub fn by_reservation(&self) -> impl Iterator<Item = (RoleId, &ResourceSet)> {
        iter::once((RoleId::ANY, &self.unreserved)).chain(self.reserved_sets())
    }

    /// Adds resources that are reserved for `role`, or unreserved if that is `*`.
    pub fn add_set(&mut self, role: RoleId, set: &ResourceSet) {
        if role == RoleId::ANY {
            self.unreserved.add(set);
            return;
        }
        if set.is_empty() {
            return;
        }
        match self.position(role) {
            Ok(index) => self.reserved_at(index).add(set),
            Err(index) => self.reserved.insert(index, (role, set.clone())),
        }
    }

    /// Takes away as much of `other` as there is. Each amount stops at zero.
    pub fn remove_saturating(&mut self, other: &Self) {
        self.unreserved.remove_saturating(&other.unreserved);
        for (role, set) in &other.reserved {
            let Ok(index) = self.position(*role) else {
                continue;
            };
            let own = self.reserved_at(index);
            own.remove_saturating(set);
            if own.is_empty() {
                self.reserved.remove(index);
            }
        }
    }

    /// The parts whose role passes the test. The unreserved part is tested as `*`.
    pub fn filter_by_role(&self, keep: impl Fn(RoleId) -> bool) -> Self {
        let unreserved = if keep(RoleId::ANY) {
            self.unreserved.clone()
        } else {
            ResourceSet::default()
        };
        let reserved = self.reserved.iter().filter(|(role, _)| keep(*role));
        Self {
            unreserved,
            reserved: reserved.cloned().collect(),
        }
    }

    /// The scalars, with reserved and unreserved added up.
    #[inline]
    pub fn quantities(&self) -> Quantities {
        let mut sum = self.unreserved.scalars.clone();
        for (_, set) in &self.reserved {
            sum += &set.scalars;
        }
        sum
    }

    /// How much there is of one scalar, reserved or not.
    pub fn amount(&self, kind: ResourceKind) -> Scalar {
        let mut sum = self.unreserved.scalars.get(kind);
        for (_, set) in &self.reserved {
            sum = sum + set.scalars.get(kind);
        }
        sum
    }

    /// How many ports there are, reserved or not.
    pub fn port_count(&self) -> u64 {
        let reserved: u64 = self.reserved_sets().map(|(_, set)| set.ports.count()).sum();
        self.unreserved.ports.count() + reserved
    }

    /// Whether this is a superset of `other` under each reservation.
    pub fn contains(&self, other: &Self) -> bool {
        self.unreserved.contains(&other.unreserved)
            && other
                .reserved_sets()
                .all(|(role, set)| self.has_reserved(role, set))
    }

    /// Whether there is enough for the request, counting across reservations.
    pub fn fits(&self, request: &ResourceRequest) -> Result<(), Shortfall> {
        if request.ports == 0 && self.unreserved.scalars.contains(&request.scalars) {
            return Ok(());
        }
        for (kind, needs) in request.scalars.iter() {
            let offered = self.amount(kind);
            if offered < needs {
                return Err(Shortfall {
                    kind: Some(kind),
                    needs,
                    offered,
                });
            }
        }
        if request.ports == 0 {
            return Ok(());
        }
        let lacking = self.lacking_ports(&request.fixed_ports).count();
        let usable = self.port_count().min(request.ports - lacking);
        if usable < request.ports {
            return Err(Shortfall {
                kind: None,
                needs: Scalar::whole(request.ports),
                offered: Scalar::whole(usable),
            });
        }
        Ok(())
    }

    /// Those of the `wanted` ports that are not here under any reservation.
    pub fn lacking_ports(&self, wanted: &Ports) -> Ports {
        let mut lacking = wanted.clone();
        for (_, set) in self.by_reservation() {
            lacking -= &set.ports;
        }
        lacking
    }

    /// Removes what a task needs and returns it, or changes nothing if there is too little.
    ///
    /// It draws on reservations first, as schedulers do, and takes the lowest ports.
    pub fn take(&mut self, request: &ResourceRequest) -> Result<Self, Shortfall> {
        self.fits(request)?;
        if self.reserved.is_empty() && request.ports == 0 {
            self.unreserved.scalars -= &request.scalars;
            return Ok(Self::from(request.scalars.clone()));
        }
        let mut missing = request.clone();
        missing.ports -= request.fixed_ports.count();
        let mut taken = Self::default();
        let unreserved = iter::once((RoleId::ANY, &self.unreserved));
        for (role, available) in self.reserved_sets().chain(unreserved) {
            let mut other_ports = available.ports.clone();
            other_ports -= &request.fixed_ports;
            let mut part = ResourceSet {
                scalars: missing.scalars.clone(),
                ports: other_ports.lowest(missing.ports),
            };
            part.scalars.chop(&available.scalars);
            missing.scalars -= &part.scalars;
            missing.ports -= part.ports.count();

            let mut fixed_ports_here = available.ports.clone();
            fixed_ports_here -= &other_ports;
            part.ports += &fixed_ports_here;
            taken.add_set(role, &part);
        }
        *self -= &taken;
        Ok(taken)
    }

    fn reserved_sets(&self) -> impl Iterator<Item = (RoleId, &ResourceSet)> {
        self.reserved.iter().map(|(role, set)| (*role, set))
    }

    fn has_reserved(&self, role: RoleId, set: &ResourceSet) -> bool {
        let Ok(index) = self.position(role) else {
            return false;
        };
        let (_, own) = &self.reserved[index];
        own.contains(set)
    }

    fn reserved_at(&mut self, index: usize) -> &mut ResourceSet {
        let (_, set) = &mut self.reserved[index];
        set
    }

    /// Where the role's reservation is in the list, or where it would have to be inserted.
    fn position(&self, role: RoleId) -> Result<usize, usize> {
        self.reserved.binary_search_by_key(&role, |(role, _)| *role)
    }
}

/// The scalars are unreserved, and there are no ports.
impl From<Quantities> for Resources {
    fn from(scalars: Quantities) -> Self {
        let mut resources = Self::default();
        resources.unreserved.scalars = scalars;
        resources
    }
}

impl AddAssign<&Self> for Resources {
    fn add_assign(&mut self, other: &Self) {
        self.unreserved.add(&other.unreserved);
        for (role, set) in other.reserved_sets() {
            self.add_set(role, set);
        }
    }
}

/// Subtracts exactly. Taking more than is there is a bug, such as a double free.
impl SubAssign<&Self> for Resources {
    #[track_caller]
    fn sub_assign(&mut self, other: &Self) {
        debug_assert!(self.contains(other), "{self:?} lacks {other:?}");
        self.remove_saturating(other);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Catalog;

    #[test]
    fn a_task_draws_on_reservations_first() {
        let mut catalog = Catalog::default();
        let spec = "cpus:4;cpus(ads):1;mem:1024;ports:[1-10]".parse().unwrap();
        let mut offer = catalog.intern_resources(&spec);
        let request = ResourceRequest {
            ports: 2,
            ..ResourceRequest::cpus_and_mem(Scalar::whole(3), Scalar::whole(24))
        };

        let taken = offer.take(&request).unwrap();
        assert_eq!(
            catalog.format_resources(&taken),
            "cpus:2; mem:24; ports:[1-2]; cpus(ads):1"
        );
        assert_eq!(
            catalog.format_resources(&offer),
            "cpus:2; mem:1000; ports:[3-10]"
        );

        let shortfall = Shortfall {
            kind: Some(ResourceKind::CPUS),
            needs: Scalar::whole(3),
            offered: Scalar::whole(2),
        };
        assert_eq!(offer.take(&request), Err(shortfall));
    }

    #[test]
    fn a_fixed_port_is_taken_from_wherever_it_is_and_only_once() {
        let mut catalog = Catalog::default();
        let spec = "ports:[1-10];ports(ads):[80-80]".parse().unwrap();
        let mut offer = catalog.intern_resources(&spec);
        let request = ResourceRequest {
            ports: 3,
            fixed_ports: "[1-1,80-80]".parse().unwrap(),
            ..ResourceRequest::default()
        };

        let taken = offer.take(&request).unwrap();
        assert_eq!(
            catalog.format_resources(&taken),
            "ports:[1-2]; ports(ads):[80-80]"
        );
        assert!(offer.take(&request).is_err());
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic(expected = "lacks")]
    fn freeing_under_the_wrong_reservation_is_caught() {
        let mut catalog = Catalog::default();
        let mut used = catalog.intern_resources(&"cpus(ads):2".parse().unwrap());
        used -= &catalog.intern_resources(&"cpus:1".parse().unwrap());
    }
}
