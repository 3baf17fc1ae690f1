use crate::model::Event;
use crate::scenario::WhatIf;
use crate::scenario::questions::{Expectation, StoryStep, Sweep};
use crate::units::Time;

const MAX_MARKERS: usize = 30;

/// What the page itself needs of the scenario that is running.
#[derive(Debug, Default)]
pub struct Outline {
    pub title: String,
    pub description: String,
    pub baseline: String,
    pub what_ifs: Vec<WhatIf>,
    pub story: Vec<StoryStep>,
    pub end: Time,
    pub expectations: Vec<Expectation>,
    pub sweeps: Vec<Sweep>,
    /// Scripted events, for the scrubber.
    pub markers: Vec<Marker>,
}

impl Outline {
    pub fn title_of(&self, what_if: Option<&str>) -> &str {
        self.what_ifs
            .iter()
            .find(|own| Some(&*own.name) == what_if)
            .map_or(&self.baseline, |own| &own.title)
    }
}

#[derive(Debug, PartialEq)]
pub struct Marker {
    pub at: Time,
    pub label: String,
}

impl Marker {
    /// An event that repeats too often to mark each time has only its first marked.
    pub(super) fn all_of(event: &Event, end: Time) -> Vec<Self> {
        let mut times: Vec<Time> = event
            .schedule
            .times_until(end)
            .take(MAX_MARKERS + 1)
            .collect();
        let mut label = format!("{} ({})", event.name, event.verb.name());
        if let Some(every) = event.schedule.every.filter(|_| times.len() > MAX_MARKERS) {
            times.truncate(1);
            label += &format!(", every {} from", every.in_words());
        }
        times
            .into_iter()
            .map(|at| Self {
                at,
                label: format!("{label} {}", at.clock(1)),
            })
            .collect()
    }
}
