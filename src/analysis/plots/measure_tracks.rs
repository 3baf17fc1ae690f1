//! Follows every measure, column by column.
//!
//! A count is plotted as its rate within each column, a level as it stands at the column's end, and
//! a sample as the mean of those that fall within the column.

use super::PALETTE_SIZE;
use super::trends::{Line, NO_SAMPLE, Panel, Unit};
use crate::analysis::observe::ledger::Ledger;
use crate::analysis::observe::measures::{Count, Definition, Level};
use crate::analysis::observe::sampler::Sampler;
use crate::analysis::observe::subjects::Subjects;
use crate::protocol::{Actor, Fact};
use crate::scenario::{Measure, Scenario};
use crate::units::{SchedulerId, Time};

/// Among more executors than this, a level that takes a pass over them all is read only rarely.
const MANY_EXECUTORS: usize = 200;
/// Such a level is then read once in this many columns.
const COLUMNS_BETWEEN_PASSES: usize = 40;

/// The values of every measure over a window, while they are being filled in.
pub(super) struct MeasureTracks {
    sampler: Sampler,
    everyone: SubjectTracks,
    /// This is indexed by scheduler id. It is empty if there is only one framework, or if there are
    /// too many to have a colour each.
    frameworks: Vec<SubjectTracks>,
    /// The revision of the ledger when the last column closed.
    last_revision: Option<u64>,
}

/// Every measure of one set of subjects.
struct SubjectTracks {
    subjects: Subjects,
    /// This is indexed by [`Measure`].
    tracks: Vec<Track>,
}

/// One measure's closed columns, and what is known of the open one.
#[derive(Clone, Default)]
struct Track {
    values: Vec<f32>,
    /// For a count, the counters at the start of the open column.
    opening: Vec<u64>,
    sample_sum: f64,
    sample_count: u64,
}

/// A column that is being closed.
struct ClosingColumn<'a> {
    ledger: &'a Ledger,
    seconds: f64,
    /// Whether the ledger's revision has changed since the column before was closed.
    has_changes: bool,
}

impl MeasureTracks {
    pub fn new(scenario: &Scenario) -> Self {
        let mut frameworks = Vec::new();
        if (2..=PALETTE_SIZE).contains(&scenario.frameworks.len()) {
            for id in scenario.scheduler_ids() {
                frameworks.push(SubjectTracks::new(Subjects::only(Actor::Scheduler(id))));
            }
        }
        Self {
            sampler: Sampler::new(Measure::ALL),
            everyone: SubjectTracks::new(Subjects::all(scenario)),
            frameworks,
            last_revision: None,
        }
    }

    /// Makes the counts start from where the ledger stands.
    pub fn start(&mut self, ledger: &Ledger) {
        self.everyone.start(ledger);
        for framework in &mut self.frameworks {
            framework.start(ledger);
        }
    }

    /// Samples a message's wait, unless its receiver is outside [`Subjects::all`].
    pub fn record_mailbox_wait(&mut self, receiver: Actor, seconds: f64) {
        if let Actor::Master | Actor::Allocator | Actor::Scheduler(_) = receiver {
            self.everyone.add_sample(Measure::MailboxWait, seconds);
        }
        if let Actor::Scheduler(id) = receiver
            && let Some(framework) = self.frameworks.get_mut(id.index())
        {
            framework.add_sample(Measure::MailboxWait, seconds);
        }
    }

    /// Takes the samples in a fact. The ledger does not yet include it.
    #[inline]
    pub fn record(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        self.sampler.sample(fact, ledger, |measure, owner, value| {
            self.everyone.add_sample(measure, value);
            if let Some(framework) = self.frameworks.get_mut(owner.scheduler.index()) {
                framework.add_sample(measure, value);
            }
        });
        if let Fact::OffersSent { framework, .. } = *fact {
            self.record_offer_gap(framework.scheduler, ledger);
        }
    }

    /// Closes the open column, which is `seconds` wide.
    pub fn close_column(&mut self, seconds: f64, ledger: &Ledger) {
        let column = ClosingColumn {
            ledger,
            seconds,
            has_changes: self.last_revision != Some(ledger.revision),
        };
        self.last_revision = Some(ledger.revision);
        self.everyone.close_column(&column);
        for framework in &mut self.frameworks {
            framework.close_column(&column);
        }
    }

    /// Returns a measure's panel, with a line for everyone and one for each framework followed.
    pub fn panel(&self, measure: Measure, scenario: &Scenario) -> Panel {
        let definition = Definition::new(measure);
        let mut lines = vec![Line::named(Line::ALL, self.everyone.values(measure))];
        if !definition.is_of_cluster() {
            for (id, framework) in scenario.scheduler_ids().zip(&self.frameworks) {
                lines.push(Line::for_framework(id, scenario, framework.values(measure)));
            }
        }
        let unit = if matches!(definition, Definition::Count(_)) {
            Unit::PerSecond
        } else if measure.is_in_seconds() {
            Unit::Seconds
        } else {
            Unit::Plain
        };
        Panel {
            title: String::new(),
            unit,
            lines,
        }
    }

    fn record_offer_gap(&mut self, id: SchedulerId, ledger: &Ledger) {
        let seconds_since = |time: Time| (ledger.now - time).secs_f64();
        if let Some(last) = ledger.last_offer {
            let gap = seconds_since(last);
            self.everyone.add_sample(Measure::OfferGap, gap);
        }
        if let Some(last) = ledger.framework(id).last_offer
            && let Some(framework) = self.frameworks.get_mut(id.index())
        {
            framework.add_sample(Measure::OfferGap, seconds_since(last));
        }
    }
}

impl SubjectTracks {
    fn new(subjects: Subjects) -> Self {
        Self {
            subjects,
            tracks: vec![Track::default(); Measure::ALL.len()],
        }
    }

    fn values(&self, measure: Measure) -> &[f32] {
        &self.tracks[measure as usize].values
    }

    fn start(&mut self, ledger: &Ledger) {
        for (&measure, track) in Measure::ALL.iter().zip(&mut self.tracks) {
            if let Definition::Count(count) = Definition::new(measure) {
                track.opening = count.counters(&self.subjects, ledger);
            }
        }
    }

    fn add_sample(&mut self, measure: Measure, value: f64) {
        let track = &mut self.tracks[measure as usize];
        track.sample_sum += value;
        track.sample_count += 1;
    }

    fn close_column(&mut self, column: &ClosingColumn) {
        for (&measure, track) in Measure::ALL.iter().zip(&mut self.tracks) {
            let value = match Definition::new(measure) {
                Definition::Count(count) => track.take_rate(count, &self.subjects, column),
                Definition::Level(level) => track.read_level(level, &self.subjects, column),
                Definition::Sample(_) => track.take_mean(),
            };
            track.values.push(value);
        }
    }
}

impl Track {
    fn take_rate(&mut self, count: Count, subjects: &Subjects, column: &ClosingColumn) -> f32 {
        if !column.has_changes {
            return 0.0;
        }
        let closing = count.counters(subjects, column.ledger);
        let rate = count.rise(&self.opening, &closing) / column.seconds;
        self.opening = closing;
        rate as f32
    }

    /// Reads the level, or repeats the last reading if that is still true or is good enough.
    fn read_level(&self, level: Level, subjects: &Subjects, column: &ClosingColumn) -> f32 {
        let is_slow = level.is_costly() && column.ledger.executors.len() > MANY_EXECUTORS;
        let is_due = if is_slow {
            self.values.len().is_multiple_of(COLUMNS_BETWEEN_PASSES)
        } else {
            column.has_changes || !level.follows_revision()
        };
        match self.values.last() {
            Some(&last) if !is_due => last,
            _ => level.read(subjects, column.ledger) as f32,
        }
    }

    fn take_mean(&mut self) -> f32 {
        let sum = std::mem::take(&mut self.sample_sum);
        let count = std::mem::take(&mut self.sample_count);
        if count == 0 {
            return NO_SAMPLE;
        }
        (sum / count as f64) as f32
    }
}
