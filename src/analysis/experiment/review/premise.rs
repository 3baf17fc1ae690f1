//! The scenario that a question is about, and the variants that are made of it.

use std::rc::Rc;

use toml_edit::InlineTable;

use super::answer::{Answer, Verdict};
use crate::analysis::experiment::runs::{Runs, Unanswered};
use crate::analysis::experiment::trial::Variant;
use crate::analysis::observe::scores::WorkloadScore;
use crate::model::EventKind;
use crate::scenario::review::Question;
use crate::scenario::settings::{EventSettings, RunSettings, tables};
use crate::scenario::{Path, Scenario};
use crate::units::text::{counted, free_name};
use crate::units::{Duration, Time};

/// Services need a while to start, and nothing is done to them sooner than this by default.
const EARLIEST_START: Duration = Duration::from_secs(60);

/// What follows an event is watched for at least this long. That covers the 75 s in which the
/// master notices a dead agent, and the 10 min for which Marathon may wait for its instances.
const MIN_WATCH: Duration = Duration::from_secs(15 * 60);

/// A question, with the scenario that it is asked of.
pub struct Premise<'a> {
    pub question: &'a Question,
    /// The scenario before the question has done anything to it.
    pub scenario: Rc<Scenario>,
    /// The variant that gives that scenario.
    base: Variant,
    what_if_title: Option<String>,
}

impl<'a> Premise<'a> {
    pub fn new(question: &'a Question, runs: &mut Runs) -> Result<Self, Unanswered> {
        let base = Variant {
            what_if: question.what_if.clone(),
            assignments: question.assignments.clone(),
            ..Variant::default()
        };
        let what_if = question.what_if.as_deref();
        Ok(Self {
            question,
            scenario: runs.scenario(&base)?,
            base,
            what_if_title: what_if.map(|name| runs.document().title_of(Some(name))),
        })
    }

    pub fn answer(&self, verdict: Verdict, sentence: String) -> Answer {
        Answer {
            what_if: self.what_if_title.clone(),
            ..Answer::new(self.question, verdict, sentence)
        }
    }

    /// Each is counted from the scenario's own seed.
    pub fn seeds(&self) -> std::ops::Range<usize> {
        0..self.question.seeds as usize
    }

    pub fn seed_count(&self) -> usize {
        self.seeds().len()
    }

    /// Such as `3 seeds`.
    pub fn seeds_in_words(&self) -> String {
        counted(self.question.seeds, "seed")
    }

    pub fn seed_number(&self, seed: usize) -> u64 {
        self.scenario.seed.wrapping_add(seed as u64)
    }

    /// A run's title, which gives its seed unless that is the scenario's own.
    pub fn title(&self, title: &str, seed: usize) -> String {
        match seed {
            0 => title.into(),
            _ => format!("{title}, seed {}", self.seed_number(seed)),
        }
    }

    /// The scenario with these changes, under one of the seeds.
    pub fn variant(&self, changes: &[String], seed: usize) -> Variant {
        let mut variant = self.base.clone();
        variant.assignments.extend_from_slice(changes);
        if seed > 0 {
            variant
                .assignments
                .push(RunSettings::SEED.assign(self.seed_number(seed)));
        }
        variant
    }

    /// The scenario with `event` added, if there is one. Its services are watched from `start`, and
    /// it ends at `end`.
    pub fn watched_variant(
        &self,
        event: Option<String>,
        start: Time,
        end: Time,
        seed: usize,
    ) -> Variant {
        let mut changes = Vec::new();
        changes.extend(self.lasting_until(end));
        changes.extend(event);
        Variant {
            watch_from: start,
            ..self.variant(&changes, seed)
        }
    }

    /// When the question's own event happens.
    pub fn start(&self) -> Time {
        let a_third = Duration::from_secs((self.scenario.end.secs_f64() / 3.0) as u64);
        self.question
            .at
            .unwrap_or(Time::ZERO + a_third.max(EARLIEST_START))
    }

    /// When a run ends that is to show what follows an event at `start`.
    pub fn end_of_watch(&self, start: Time) -> Time {
        let allowed = self.question.within.unwrap_or(Duration::ZERO);
        self.scenario
            .end
            .max(start + MIN_WATCH.max(allowed + EARLIEST_START))
    }

    /// The assignment that makes the run end at `end`, unless it does so already.
    pub fn lasting_until(&self, end: Time) -> Option<String> {
        (end != self.scenario.end).then(|| RunSettings::DURATION.assign(end - Time::ZERO))
    }

    /// The assignment that adds an event at [`start`](Self::start), with further `settings`.
    pub fn event(&self, kind: EventKind, target: &Path, settings: InlineTable) -> String {
        let mut event = InlineTable::new();
        event.insert(
            EventSettings::AT.name(),
            (self.start() - Time::ZERO).to_string().into(),
        );
        event.insert(EventSettings::DO.name(), kind.name().into());
        event.insert(EventSettings::TARGET.name(), target.to_string().into());
        event.extend(settings);
        let entry = Path::new(&[tables::EVENTS.name, &self.event_name(kind)]);
        format!("{entry}={event}")
    }

    /// The name of the event that [`event`](Self::event) adds.
    pub fn event_name(&self, kind: EventKind) -> String {
        let events = &self.scenario.events;
        free_name(kind.name(), |name| {
            events.iter().any(|event| event.name == name)
        })
    }

    pub fn has_services(&self) -> bool {
        let mut frameworks = self.scenario.frameworks.iter();
        frameworks.any(|framework| !framework.spec.services().is_empty())
    }

    /// Refuses a question that is about services, if there are none.
    pub fn need_services(&self) -> Result<(), String> {
        if self.has_services() {
            return Ok(());
        }
        Err("It is about keeping services running, and this scenario has none.".into())
    }

    /// A workload's name, with its framework's if several frameworks have services.
    pub fn service_name(&self, score: &WorkloadScore) -> String {
        let frameworks = self.scenario.frameworks.iter();
        let owners = frameworks.filter(|framework| !framework.spec.services().is_empty());
        if owners.count() > 1 {
            score.title()
        } else {
            score.name.clone()
        }
    }
}
