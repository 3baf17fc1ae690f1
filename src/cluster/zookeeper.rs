//! What outlives every process of the cluster.

use crate::model::SimConfig;
use crate::protocol::Term;
use crate::units::{FrameworkId, SchedulerId};

/// The state that every actor shares. It is not an actor itself: asking it takes no time, and no
/// fault can cut anyone off from it.
#[derive(Clone, Debug)]
pub struct ZooKeeper {
    /// The master that ZooKeeper names as leader. It may be dead, until its session expires.
    pub leader: Option<Term>,
    /// The number of the next framework. It is kept here so that ids stay unique across masters.
    next_framework_number: u32,
}

impl ZooKeeper {
    /// ZooKeeper at time 0. The first master leads, and the frameworks whose tasks are already
    /// running have their ids.
    pub fn new(config: &SimConfig) -> Self {
        let numbers_in_use = config.running.iter().map(|task| task.id.framework.number);
        Self {
            leader: Some(Term::default()),
            next_framework_number: numbers_in_use.max().map_or(0, |last| last + 1),
        }
    }

    /// An id that no framework has had, as from `Master::newFrameworkId`.
    pub fn new_framework_id(&mut self, scheduler: SchedulerId) -> FrameworkId {
        let number = self.next_framework_number;
        self.next_framework_number += 1;
        FrameworkId { number, scheduler }
    }
}
