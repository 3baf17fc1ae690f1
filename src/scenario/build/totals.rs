//! Limits on what a short file can multiply out to, such as members times tasks.
//!
//! Each is checked by arithmetic, before anything is made of the numbers.

use std::collections::BTreeSet;

use super::Actors;
use super::events::PlannedEvent;
use crate::model::GroupSettings;
use crate::scenario::Problems;
use crate::scenario::check::Record;
use crate::scenario::settings::{EventSettings, tables};
use crate::units::text::grouped;

/// The most services, entries of `work` and roles that all frameworks may have between them.
const MAX_WORKLOADS_AND_ROLES: u64 = 500_000;
/// The most actors that the events' lists may hold. Events that name the same ones share a list.
const MAX_EVENT_TARGETS: u64 = 10_000_000;

pub fn check_frameworks(file: &Record, actors: &Actors, problems: &mut Problems) {
    let mut total = 0;
    for entry in file.entries(&tables::FRAMEWORKS) {
        let Some(range) = actors.frameworks.range_of_entry(entry.name()) else {
            continue;
        };
        let each = range.spec.workload_count() + range.spec.info.roles.len();
        total += range.member_count() * each as u64;
        if total > MAX_WORKLOADS_AND_ROLES {
            let message = format!(
                "This gives the frameworks more than {} services, entries of `work` and roles \
                 between them, which is the limit.",
                grouped(MAX_WORKLOADS_AND_ROLES)
            );
            entry.error(GroupSettings::COUNT, &message, problems);
            return;
        }
    }
}

pub fn check_events(
    file: &Record,
    events: &[PlannedEvent],
    actors: &Actors,
    problems: &mut Problems,
) {
    let mut counted = BTreeSet::new();
    let mut total = 0;
    for event in events {
        for selector in event.selectors() {
            if counted.insert(selector.key()) {
                total += actors.count_at(&selector.path);
            }
        }
        if total > MAX_EVENT_TARGETS {
            let message = format!(
                "This gives the events more than {} targets between them, which is the limit.",
                grouped(MAX_EVENT_TARGETS)
            );
            let mut entries = file.entries(&tables::EVENTS).iter();
            let entry = entries.find(|entry| entry.name() == event.name());
            entry.expect("each event has an entry").error(
                EventSettings::TARGET,
                &message,
                problems,
            );
            return;
        }
    }
}
