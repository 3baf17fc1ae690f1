//! What the page itself needs to know about a scenario, without asking a worker.

use crate::scenario::questions::{Expectation, StoryStep, Sweep};
use crate::scenario::review::Question;
use crate::scenario::{Document, EventOutline, WhatIf};
use crate::units::Time;

/// An event that happens more often than this has only its first occurrence marked.
const MAX_MARKERS_PER_EVENT: usize = 30;
/// The slider has no room for more than this.
const MAX_MARKERS: usize = 500;

/// A scenario's titles, questions and length, under one what-if.
#[derive(Debug, Default)]
pub struct Outline {
    pub title: String,
    pub description: String,
    /// The title of the scenario with no what-if applied.
    pub baseline: String,
    pub what_ifs: Vec<WhatIf>,
    pub story: Vec<StoryStep>,
    pub end: Time,
    pub expectations: Vec<Expectation>,
    pub sweeps: Vec<Sweep>,
    pub questions: Vec<Question>,
    pub markers: Vec<Marker>,
}

impl Outline {
    /// Outlines `document` under `what_if`, which must be one of its own.
    pub(super) fn new(document: &Document, what_if: Option<&str>) -> Self {
        let scenario = document
            .outline(what_if)
            .expect("a document is valid under each of its what-ifs");
        let markers = scenario
            .events
            .iter()
            .flat_map(|event| Marker::for_event(event, scenario.end))
            .take(MAX_MARKERS)
            .collect();
        Self {
            title: scenario.title,
            description: scenario.description,
            baseline: scenario.baseline,
            what_ifs: document.draft().what_ifs(),
            story: scenario.story,
            end: scenario.end,
            expectations: scenario.expectations,
            sweeps: scenario.sweeps,
            questions: scenario.questions,
            markers,
        }
    }

    pub fn what_if(&self, name: &str) -> Option<&WhatIf> {
        self.what_ifs.iter().find(|what_if| what_if.name == name)
    }

    /// Returns the title of a what-if, or of the baseline.
    pub fn title_of(&self, what_if: Option<&str>) -> &str {
        match what_if.and_then(|name| self.what_if(name)) {
            Some(what_if) => &what_if.title,
            None => &self.baseline,
        }
    }
}

/// A mark on the time slider where a scripted event happens.
#[derive(Debug, PartialEq)]
pub struct Marker {
    pub at: Time,
    pub label: String,
}

impl Marker {
    fn for_event(event: &EventOutline, end: Time) -> Vec<Self> {
        let mut times: Vec<Time> = event
            .schedule
            .times_until(end)
            .take(MAX_MARKERS_PER_EVENT + 1)
            .collect();
        let mut label = format!("{} ({})", event.name, event.kind.name());
        if times.len() > MAX_MARKERS_PER_EVENT
            && let Some(interval) = event.schedule.every
        {
            times.truncate(1);
            label += &format!(", every {} from", interval.in_words());
        }
        let marker_at = |at: Time| Self {
            at,
            label: format!("{label} {}", at.clock(1)),
        };
        times.into_iter().map(marker_at).collect()
    }
}
