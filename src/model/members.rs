//! Groups and their members. One entry of the file can stand for many agents or frameworks.

use std::rc::Rc;

use super::settings::format::integer;
use super::settings::settings;
use crate::units::{Duration, Time};

/// The most agents that a scenario may have. No group of any kind may be larger.
pub const MAX_AGENTS: u64 = 200_000;

/// One agent or framework.
#[derive(Clone, Debug)]
pub struct Member<Spec> {
    pub name: String,
    /// The name of its group, which is its own name if its entry has no `count`.
    pub group: Rc<str>,
    /// Its position in the group, from 0.
    pub position: u64,
    /// When its process first starts.
    pub start: Time,
    /// Whether an event adds it to its group, so that the group's `count` leaves it out.
    pub is_added_by_event: bool,
    /// Its settings, which the members of a group share unless an entry overrides one of them.
    pub spec: Rc<Spec>,
}

#[cfg(test)]
impl<Spec> Member<Spec> {
    /// A member that is a group by itself, and starts at time 0.
    pub fn single(name: &str, spec: Spec) -> Self {
        Self {
            name: name.into(),
            group: name.into(),
            position: 0,
            start: Time::ZERO,
            is_added_by_event: false,
            spec: Rc::new(spec),
        }
    }
}

settings! {
    /// How many members an entry of agents or frameworks has, and when each starts.
    #[derive(Clone, Debug)]
    pub struct GroupSettings {
        /// How many, named NAME-1 and up. Unset gives one, named NAME.
        pub count: Option<u64> => COUNT.format(integer(0, MAX_AGENTS));

        /// When the first one starts.
        pub start: Time => START.or("0secs");

        /// The gap between one member's start and the next.
        pub stagger: Duration => STAGGER.or("0secs").advanced();

        /// Each member starts later by a random part of this.
        pub start_jitter: Duration => START_JITTER.or("0secs").advanced();

        /// Marks an entry named like worker-3 as an override of that member of this group.
        pub member_of: Option<String> => MEMBER_OF.advanced();
    }
}
