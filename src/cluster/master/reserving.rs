//! The operations by which a framework makes and undoes reservations and persistent volumes.

use std::rc::Rc;

use super::MasterContext;
use crate::protocol::{Fact, Grant, Operation, Reservation, ReservationId, ToAgent, ToAllocator};
use crate::units::{AgentId, Resources, RoleId};

impl MasterContext<'_, '_> {
    /// Applies one operation to what has been `offered`, and returns whether it was valid. One that
    /// is not is skipped in silence. Follows `Master::_accept` and `Master::_apply`.
    pub(super) fn apply_operation(&mut self, operation: &Operation, offered: &mut Grant) -> bool {
        let Some(reservation) = self.validate_operation(operation, offered) else {
            return false;
        };
        let agent = offered.agent;
        let description = self.master.agent_mut(agent).description_mut();
        let reservations = &mut Rc::make_mut(&mut description.info).reservations;
        reservations.retain(|other| other.id != reservation.id);
        match operation {
            Operation::Reserve(..) => {
                reservations.push(reservation.clone());
                self.convert(offered, reservation.unreserved(), reservation.reserved());
            }
            Operation::Create(..) => reservations.push(reservation.clone()),
            Operation::Destroy(_) => reservations.push(Reservation {
                volume: None,
                ..reservation.clone()
            }),
            Operation::Unreserve(_) => {
                self.convert(offered, reservation.reserved(), reservation.unreserved());
            }
        }
        self.effects.report(Fact::OperationApplied {
            framework: offered.framework,
            agent,
            operation,
            reservation: &reservation,
            total: &self.master.agent(agent).description().total,
        });
        true
    }

    /// The reservation that the operation concerns, with any volume that it makes or destroys,
    /// unless the operation is invalid. Follows `validation::operation::validate`.
    fn validate_operation(&self, operation: &Operation, offered: &Grant) -> Option<Reservation> {
        let known = &self
            .master
            .agent(offered.agent)
            .description()
            .info
            .reservations;
        let find = |id: ReservationId| known.iter().find(|reservation| reservation.id == id);
        // One that is in use is not on offer, and so can be neither destroyed nor unreserved.
        let on_offer = |id| find(id).filter(|own| offered.resources.contains(&own.reserved()));
        match *operation {
            Operation::Reserve(id, ref set) => {
                let reservation = Reservation {
                    id,
                    role: offered.role,
                    set: set.clone(),
                    volume: None,
                };
                let is_valid = offered.role != RoleId::ANY
                    && !set.is_empty()
                    && find(id).is_none()
                    && offered.resources.contains(&reservation.unreserved());
                is_valid.then_some(reservation)
            }
            Operation::Create(id, size) => {
                let reservation = on_offer(id).filter(|own| own.has_room_for_volume(size))?;
                Some(Reservation {
                    volume: Some(size),
                    ..reservation.clone()
                })
            }
            Operation::Destroy(id) => on_offer(id).filter(|own| own.volume.is_some()).cloned(),
            Operation::Unreserve(id) => on_offer(id).filter(|own| own.volume.is_none()).cloned(),
        }
    }

    /// Changes the reservation of some offered resources, in the offer, in the agent's total and in
    /// the allocator.
    fn convert(&mut self, offered: &mut Grant, from: Resources, to: Resources) {
        let description = self.master.agent_mut(offered.agent).description_mut();
        for resources in [&mut offered.resources, Rc::make_mut(&mut description.total)] {
            *resources -= &from;
            *resources += &to;
        }
        let from = Grant {
            resources: from,
            ..*offered
        };
        self.send_to_allocator(ToAllocator::Convert {
            from: Box::new(from),
            to: Box::new(to),
        });
    }

    /// Tells an agent what it now has, so that it can report that to a later master.
    pub(super) fn checkpoint_resources(&mut self, agent: AgentId) {
        let description = self.master.agent(agent).description();
        let message = ToAgent::CheckpointResources {
            total: Rc::clone(&description.total),
            reservations: description.info.reservations.clone(),
        };
        self.send_to_agent(agent, message);
    }
}
