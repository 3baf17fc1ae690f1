//! What an agent has, an offer holds or a task uses: scalars and ports, kept apart by reservation.

use super::{Ports, Quantities, ResourceKind, RoleId, Scalar};
use std::ops::{AddAssign, SubAssign};

/// The resources under one reservation, or under none.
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

    fn subtract(&mut self, other: &Self) {
        self.scalars = self.scalars.saturating_sub(&other.scalars);
        self.ports -= &other.ports;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Resources {
    pub unreserved: ResourceSet,
    /// Sorted by role, with no empty portion.
    reserved: thin_vec::ThinVec<(RoleId, ResourceSet)>,
}

/// What a task asks for, under any reservation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceRequest {
    pub scalars: Quantities,
    pub ports: u64,
}

/// The first comparison by which a need does not fit. No kind means ports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shortfall {
    pub kind: Option<ResourceKind>,
    pub needs: Scalar,
    pub offered: Scalar,
}

impl ResourceRequest {
    pub fn cpus_and_mem(cpus: Scalar, mem: Scalar) -> Self {
        Self {
            scalars: [(ResourceKind::CPUS, cpus), (ResourceKind::MEM, mem)]
                .into_iter()
                .collect(),
            ports: 0,
        }
    }
}

impl Resources {
    pub fn is_empty(&self) -> bool {
        self.reserved.is_empty() && self.unreserved.is_empty()
    }

    pub fn reserved(&self) -> &[(RoleId, ResourceSet)] {
        &self.reserved
    }

    /// Every portion with its role, the unreserved one first under `*`.
    pub fn portions(&self) -> impl Iterator<Item = (RoleId, &ResourceSet)> {
        std::iter::once((RoleId::ANY, &self.unreserved))
            .chain(self.reserved.iter().map(|(role, portion)| (*role, portion)))
    }

    pub fn add_portion(&mut self, role: RoleId, portion: &ResourceSet) {
        if role == RoleId::ANY {
            return self.unreserved.add(portion);
        }
        match self.position(role) {
            Ok(index) => self.reserved[index].1.add(portion),
            Err(index) if !portion.is_empty() => {
                self.reserved.insert(index, (role, portion.clone()))
            }
            Err(_) => {}
        }
    }

    /// The portions whose role passes the test.
    pub fn only(&self, keep: impl Fn(RoleId) -> bool) -> Self {
        Self {
            unreserved: if keep(RoleId::ANY) {
                self.unreserved.clone()
            } else {
                ResourceSet::default()
            },
            reserved: self
                .reserved
                .iter()
                .filter(|(role, _)| keep(*role))
                .cloned()
                .collect(),
        }
    }

    /// Reserved and unreserved, added up by kind.
    pub fn quantities(&self) -> Quantities {
        let mut sum = self.unreserved.scalars.clone();
        for (_, portion) in &self.reserved {
            sum += &portion.scalars;
        }
        sum
    }

    pub fn amount(&self, kind: ResourceKind) -> Scalar {
        self.portions().fold(Scalar::ZERO, |sum, (_, portion)| {
            sum + portion.scalars.get(kind)
        })
    }

    pub fn port_count(&self) -> u64 {
        self.portions()
            .map(|(_, portion)| portion.ports.count())
            .sum()
    }

    /// Whether this is a superset of `other` under each reservation.
    pub fn contains(&self, other: &Self) -> bool {
        self.unreserved.contains(&other.unreserved)
            && other.reserved.iter().all(|(role, portion)| {
                self.position(*role)
                    .is_ok_and(|index| self.reserved[index].1.contains(portion))
            })
    }

    pub fn fits(&self, need: &ResourceRequest) -> Result<(), Shortfall> {
        for (kind, needs) in need.scalars.iter() {
            let offered = self.amount(kind);
            if offered < needs {
                return Err(Shortfall {
                    kind: Some(kind),
                    needs,
                    offered,
                });
            }
        }
        if need.ports > 0 && self.port_count() < need.ports {
            return Err(Shortfall {
                kind: None,
                needs: Scalar::whole(need.ports),
                offered: Scalar::whole(self.port_count()),
            });
        }
        Ok(())
    }

    /// Removes what a task needs, drawing on reservations first as schedulers do.
    pub fn take(&mut self, need: &ResourceRequest) -> Result<Self, Shortfall> {
        self.fits(need)?;
        let mut missing = need.clone();
        let mut taken = Self::default();
        for (role, portion) in self.portions().skip(1).chain(self.portions().take(1)) {
            let mut part = ResourceSet {
                scalars: missing.scalars.clone(),
                ports: portion.ports.lowest(missing.ports),
            };
            part.scalars.chop(&portion.scalars);
            missing.scalars -= &part.scalars;
            missing.ports -= part.ports.count();
            taken.add_portion(role, &part);
        }
        *self -= &taken;
        Ok(taken)
    }

    fn position(&self, role: RoleId) -> Result<usize, usize> {
        self.reserved.binary_search_by_key(&role, |(role, _)| *role)
    }
}

impl From<Quantities> for Resources {
    fn from(scalars: Quantities) -> Self {
        Self {
            unreserved: ResourceSet {
                scalars,
                ports: Ports::default(),
            },
            reserved: Default::default(),
        }
    }
}

impl AddAssign<&Self> for Resources {
    fn add_assign(&mut self, other: &Self) {
        for (role, portion) in other.portions() {
            self.add_portion(role, portion);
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

impl Resources {
    /// Takes away as much of `other` as there is. Each amount stops at zero.
    pub fn remove_saturating(&mut self, other: &Self) {
        self.unreserved.subtract(&other.unreserved);
        for (role, portion) in &other.reserved {
            if let Ok(index) = self.position(*role) {
                self.reserved[index].1.subtract(portion);
                if self.reserved[index].1.is_empty() {
                    self.reserved.remove(index);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Catalog;

    #[test]
    fn a_task_draws_on_reservations_first() {
        let mut catalog = Catalog::default();
        let mut offer =
            catalog.resources(&"cpus:4;cpus(ads):1;mem:1024;ports:[1-10]".parse().unwrap());
        let need = ResourceRequest {
            ports: 2,
            ..ResourceRequest::cpus_and_mem(Scalar::whole(3), Scalar::whole(24))
        };
        let taken = offer.take(&need).unwrap();
        assert_eq!(
            catalog.spell(&taken),
            "cpus:2; mem:24; ports:[1-2]; cpus(ads):1"
        );
        assert_eq!(catalog.spell(&offer), "cpus:2; mem:1000; ports:[3-10]");
        let shortfall = Shortfall {
            kind: Some(ResourceKind::CPUS),
            needs: Scalar::whole(3),
            offered: Scalar::whole(2),
        };
        assert_eq!(offer.take(&need), Err(shortfall));
    }
}
