//! The reservations and persistent volumes of resident apps.
//!
//! An instance's first launch takes two offers. On the first, Marathon reserves all that it needs
//! and creates its volume. It launches when those are offered back, and from then on only there.
//! This follows `InstanceOpFactoryImpl.inferForResidents`.

use std::rc::Rc;

use super::app::AppState;
use super::clocks::OVERDUE;
use super::matching::Reply;
use super::{AppIndex, Context, Marathon, Timer};
use crate::protocol::{AgentInfo, Offer, Operation, Reservation, ReservationId};
use crate::units::{AgentId, Duration, ResourceSet, Resources, TaskId};

/// The default of `--task_reservation_timeout`.
const RESERVATION_TIMEOUT: Duration = Duration::from_secs(20);

/// A reservation with a volume, which Marathon has asked for on behalf of one instance.
#[derive(Clone, Debug)]
pub struct Volume {
    pub id: ReservationId,
    pub agent: AgentId,
    agent_info: Rc<AgentInfo>,
    /// Whether an instance has ever been launched on it, which shows that it exists.
    pub is_confirmed: bool,
    /// The instance that uses it.
    task: Option<TaskId>,
}

impl AppState {
    pub fn idle_volumes(&self) -> impl Iterator<Item = &Volume> {
        self.volumes.iter().filter(|volume| volume.task.is_none())
    }

    /// Whether one of its missing instances has no volume to wait for.
    pub fn needs_new_volume(&self) -> bool {
        (self.volumes.len() as u64) < self.wanted
            && (self.idle_volumes().count() as u64) < self.missing()
    }

    /// Keeps the volume of an instance that has ended, for the one that replaces it.
    pub fn release_volume_of(&mut self, task: TaskId) {
        for volume in &mut self.volumes {
            volume.task.take_if(|user| *user == task);
        }
    }
}

impl Marathon {
    /// The volume that has this reservation, with its app, if Marathon knows it.
    fn find_volume(&self, id: ReservationId) -> Option<(AppIndex, usize)> {
        self.apps.iter().enumerate().find_map(|(app, state)| {
            let position = state.volumes.iter().position(|volume| volume.id == id)?;
            Some((app, position))
        })
    }

    /// Takes every labelled reservation out of `resources`, and returns those reservations. No app
    /// may use them but the one that they are labelled for.
    pub(super) fn take_labelled<'o>(
        &self,
        info: &'o AgentInfo,
        resources: &mut Resources,
    ) -> Vec<&'o Reservation> {
        let mut taken = Vec::new();
        for reservation in &info.reservations {
            let own = self.find_volume(reservation.id);
            let is_in_use =
                own.is_some_and(|(app, position)| self.apps[app].volumes[position].task.is_some());
            if !is_in_use && resources.contains(&reservation.reserved()) {
                *resources -= &reservation.reserved();
                taken.push(reservation);
            }
        }
        taken
    }

    /// Launches the instances whose volumes are on offer, ahead of any other app. A reservation of
    /// Marathon's that no instance has is given back, as `OfferMatcherReconciler` does.
    pub(super) fn use_volumes(&mut self, offer: &Offer, reply: &mut Reply, cx: Context) {
        for reservation in self.take_labelled(&offer.agent_info, &mut reply.remaining) {
            let id = reservation.id;
            match self.find_volume(id) {
                Some((app, position)) if self.may_launch(app, cx.now()) => {
                    let task = self.launch(app, offer, reservation.reserved(), cx);
                    let volume = &mut self.apps[app].volumes[position];
                    volume.is_confirmed = true;
                    volume.task = Some(task.id);
                    reply.tasks.push(task);
                }
                None if id == cx.reservation_id(id.number) => {
                    if reservation.volume.is_some() {
                        reply.operations.push(Operation::Destroy(id));
                    }
                    reply.operations.push(Operation::Unreserve(id));
                }
                Some(_) | None => {}
            }
        }
    }

    /// Reserves unreserved resources of the offer for a new instance, and creates its volume.
    pub(super) fn reserve(
        &mut self,
        app: AppIndex,
        offer: &Offer,
        set: ResourceSet,
        reply: &mut Reply,
        cx: Context,
    ) {
        let id = cx.reservation_id(self.next_reservation_number);
        self.next_reservation_number += 1;
        let spec = &self.spec.apps[app];
        let size = spec.volume.expect("the app is resident");
        reply.operations.push(Operation::Reserve(id, set));
        reply.operations.push(Operation::Create(id, size));

        let state = &mut self.apps[app];
        state.placed.add(&spec.constraints, &offer.agent_info);
        state.volumes.push(Volume {
            id,
            agent: offer.agent,
            agent_info: offer.agent_info.clone(),
            is_confirmed: false,
            task: None,
        });
        let due = cx.now() + RESERVATION_TIMEOUT;
        self.at_tick(OVERDUE, due, Timer::ReservationOverdue(app, id), cx);
    }

    /// Gives up on a reservation that has never been offered back, so that another is tried.
    pub(super) fn drop_volume_unless_confirmed(&mut self, app: AppIndex, id: ReservationId) {
        let state = &mut self.apps[app];
        let is_overdue = |volume: &Volume| volume.id == id && !volume.is_confirmed;
        if let Some(position) = state.volumes.iter().position(is_overdue) {
            let volume = state.volumes.remove(position);
            state
                .placed
                .remove(&self.spec.apps[app].constraints, &volume.agent_info);
            state.wanted_offers = false;
        }
    }
}
