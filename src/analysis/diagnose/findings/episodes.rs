//! The history of one symptom in one subject.

use std::mem::{Discriminant, discriminant};
use std::rc::Rc;

use crate::analysis::diagnose::demand::{Reason, Wait};
use crate::units::{Duration, Time};

/// The episodes of one symptom, in one framework or one workload.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The episode that was still going on at the last sample.
    current: Option<Episode>,
    /// The earlier episodes that lasted long enough, merged into one.
    past: Option<Episode>,
}

/// A time during which a symptom held, or several such times merged.
#[derive(Clone, Debug)]
pub struct Episode {
    pub from: Time,
    pub last_seen: Time,
    /// Whether it was still going on at the last sample.
    pub is_open: bool,
    /// How long the symptom held. In a merged episode this leaves out the gaps.
    pub seconds: f64,
    /// The latest sighting with each kind of reason, of which there is at least one.
    sightings: Vec<Sighting>,
}

/// What was seen at one sample.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub at: Time,
    pub evidence: Evidence,
    /// The account of the workload, if the symptom is of one.
    pub wait: Option<Rc<Wait>>,
    /// At how many samples of its episode the reason was the same as at this one.
    samples: u64,
}

/// What a finding says of a sighting.
#[derive(Clone, Debug)]
pub enum Evidence {
    /// Only these sentences.
    Words(String),
    /// These sentences, which may be none, and then the account of the wait.
    BeforeAccount(String),
}

impl Sighting {
    pub fn new(at: Time, evidence: Evidence, wait: Option<Rc<Wait>>) -> Self {
        Self {
            at,
            evidence,
            wait,
            samples: 1,
        }
    }

    fn kind_of_reason(&self) -> Option<Discriminant<Reason>> {
        self.wait.as_ref().map(|wait| discriminant(&wait.reason))
    }

    pub fn in_words(&self) -> String {
        match (&self.evidence, &self.wait) {
            (Evidence::BeforeAccount(words), Some(wait)) => {
                format!("{words} {}", wait.detail()).trim_start().into()
            }
            (Evidence::Words(words) | Evidence::BeforeAccount(words), _) => words.clone(),
        }
    }
}

impl Episode {
    /// The latest sighting of the reason that was seen most often.
    pub fn typical_sighting(&self) -> &Sighting {
        let all = self.sightings.iter();
        let typical = all.max_by_key(|sighting| (sighting.samples, sighting.at));
        typical.expect("an episode begins with a sighting")
    }

    fn add(&mut self, mut sighting: Sighting) {
        let mut known = self.sightings.iter_mut();
        match known.find(|known| known.kind_of_reason() == sighting.kind_of_reason()) {
            Some(known) => {
                sighting.samples += known.samples;
                *known = sighting;
            }
            None => self.sightings.push(sighting),
        }
    }

    fn extend_to(&mut self, time: Time) {
        self.last_seen = time;
        self.seconds = (time - self.from).secs_f64();
    }
}

impl History {
    /// When the current episode began, if there is one.
    pub fn open_since(&self) -> Option<Time> {
        self.current.as_ref().map(|current| current.from)
    }

    /// The past episodes, merged with the current one if that has lasted for `min_duration`.
    pub fn merged(&self, min_duration: Duration) -> Option<Episode> {
        let current = match &self.current {
            Some(current) if current.last_seen - current.from >= min_duration => current,
            _ => return self.past.clone(),
        };
        let Some(mut merged) = self.past.clone() else {
            return Some(current.clone());
        };
        merged.last_seen = current.last_seen;
        merged.is_open = current.is_open;
        merged.seconds += current.seconds;
        for sighting in &current.sightings {
            merged.add(sighting.clone());
        }
        Some(merged)
    }

    /// Starts an episode at `from`, unless one is going on, and extends it to the sighting.
    pub fn record(&mut self, from: Time, sighting: Sighting) {
        let episode = self.current.get_or_insert(Episode {
            from,
            last_seen: from,
            is_open: true,
            seconds: 0.0,
            sightings: Vec::new(),
        });
        episode.extend_to(sighting.at);
        episode.add(sighting);
    }

    /// Ends the current episode, which is forgotten unless it has lasted for `min_duration`.
    /// `ended` is when it did so, if that is known and is after it was last seen.
    pub fn close(&mut self, ended: Time, min_duration: Duration) {
        let Some(current) = &mut self.current else {
            return;
        };
        current.is_open = false;
        current.extend_to(current.last_seen.max(ended));
        self.past = self.merged(min_duration);
        self.current = None;
    }
}
