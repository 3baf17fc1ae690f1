//! Reduces one measure, of some subjects, over one window, to a number.

use crate::analysis::observe::histogram::Histogram;
use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::analysis::observe::measures::{Count, Definition, Level};
use crate::analysis::observe::sampler::{Sample, Sampler};
use crate::analysis::observe::subjects::Subjects;
use crate::protocol::{Actor, Envelope, Fact};
use crate::scenario::Scenario;
use crate::scenario::questions::{Measurement, Statistic};
use crate::scenario::settings::MeasurementSettings;
use crate::units::{Duration, Time};

/// Why a [`Measurement`] cannot be taken of a scenario.
#[derive(Debug, thiserror::Error)]
pub enum ProbeError {
    /// `of` names nobody, or names actors that the measure does not apply to.
    #[error("{0}")]
    BadSubject(String),
    /// The window starts or ends after the run does.
    #[error("The window reaches past the end of the run, at {run_length}.")]
    PastTheEnd {
        /// The key that sets the offending end of the window.
        key: &'static str,
        run_length: Duration,
    },
}

impl ProbeError {
    /// Returns the key of the measurement that is at fault.
    pub fn key(&self) -> &'static str {
        match self {
            Self::BadSubject(_) => MeasurementSettings::OF.name(),
            Self::PastTheEnd { key, .. } => key,
        }
    }
}

/// Takes one [`Measurement`] of a run, for a check or a sweep.
///
/// A probe must listen from the start of the run. It has its [`value`](Self::value) once time has
/// gone strictly past the window, since more may yet happen at the window's last instant.
pub struct Probe {
    definition: Definition,
    statistic: Statistic,
    subjects: Subjects,
    /// The first instant inside the window.
    from: Time,
    /// The last instant inside the window.
    to: Time,
    values: Accumulator,
    result: Option<f64>,
    /// For a count, the counters just before the window.
    opening: Vec<u64>,
    /// For a level, its latest reading.
    last_reading: Option<LevelReading>,
    sampler: Sampler,
    /// For the gap between offers, when a subject was last sent some within the window.
    last_offer_message: Option<Time>,
}

#[derive(Clone, Copy)]
struct LevelReading {
    /// The revision of the ledger that it was read from.
    revision: u64,
    value: f64,
}

impl Probe {
    /// Checks the measurement against the scenario, and fills in its defaults.
    pub fn new(measurement: &Measurement, scenario: &Scenario) -> Result<Self, ProbeError> {
        let subjects = Subjects::new(measurement.measure, measurement.of.as_ref(), scenario)
            .map_err(ProbeError::BadSubject)?;

        let from = measurement.from;
        let to = measurement.to.unwrap_or(scenario.end);
        if to.max(from) > scenario.end {
            let key = match measurement.to {
                Some(_) => MeasurementSettings::TO.name(),
                None => MeasurementSettings::FROM.name(),
            };
            let run_length = scenario.end - Time::ZERO;
            return Err(ProbeError::PastTheEnd { key, run_length });
        }

        let definition = Definition::new(measurement.measure);
        let default_statistic = match definition {
            Definition::Count(_) | Definition::Level(_) => Statistic::Last,
            Definition::Sample(_) => Statistic::Mean,
        };
        let statistic = measurement.statistic.unwrap_or(default_statistic);
        Ok(Self {
            definition,
            statistic,
            subjects,
            from,
            to,
            values: Accumulator::new(statistic),
            result: None,
            opening: Vec::new(),
            last_reading: None,
            sampler: Sampler::new(&[measurement.measure]),
            last_offer_message: None,
        })
    }

    /// Returns the result, or `None` if the window has not closed or no sample fell inside it.
    pub fn value(&self) -> Option<f64> {
        self.result
    }

    fn is_in_window(&self, time: Time) -> bool {
        (self.from..=self.to).contains(&time)
    }

    /// Reads the counters if the stretch of time up to `until` crosses either end of the window.
    fn elapse_count(&mut self, count: Count, until: Time, ledger: &Ledger) {
        if ledger.now < self.from {
            self.opening = count.counters(&self.subjects, ledger);
        }
        if until > self.to {
            let closing = count.counters(&self.subjects, ledger);
            self.values.add(count.rise(&self.opening, &closing));
        }
    }

    /// Adds the level, weighted by how long it stood within the window.
    fn elapse_level(&mut self, level: Level, until: Time, ledger: &Ledger) {
        let is_superseded = self.statistic == Statistic::Last && until <= self.to;
        if until <= self.from || is_superseded {
            return;
        }
        let revision = ledger.revision;
        let value = match self.last_reading {
            Some(last) if last.revision == revision && level.follows_revision() => last.value,
            _ => level.read(&self.subjects, ledger),
        };
        self.last_reading = Some(LevelReading { revision, value });
        let stood_for = until.min(self.to) - ledger.now.max(self.from);
        self.values.add_weighted(value, stood_for.secs_f64());
    }

    /// Adds the wait so far of each piece of work that is in a queue as the window closes. Leaving
    /// them out would make a queue that never moves look like one that is always empty.
    fn add_open_waits(&mut self, ledger: &Ledger) {
        if self.statistic == Statistic::Last {
            return;
        }
        for workload in self.subjects.workloads(ledger) {
            for (since, count) in workload.queue() {
                let waited = (self.to - since).secs_f64();
                self.values.add_weighted(waited, count as f64);
            }
        }
    }

    fn sample_offer_gap(&mut self, fact: &Fact<'_>, now: Time) {
        let Fact::OffersSent { framework, .. } = *fact else {
            return;
        };
        let recipient = Actor::Scheduler(framework.scheduler);
        if !self.subjects.contains(recipient) {
            return;
        }
        if let Some(last) = self.last_offer_message {
            self.values.add((now - last).secs_f64());
        }
        self.last_offer_message = Some(now);
    }
}

impl LedgerListener for Probe {
    fn on_time_passed(&mut self, until: Time, ledger: &Ledger) {
        if ledger.now > self.to || until < self.from {
            return;
        }
        match self.definition {
            Definition::Count(count) => self.elapse_count(count, until, ledger),
            Definition::Level(level) => self.elapse_level(level, until, ledger),
            Definition::Sample(Sample::WaitInQueue) if until > self.to => {
                self.add_open_waits(ledger);
            }
            Definition::Sample(_) => {}
        }
        if until > self.to {
            self.result = self.values.statistic(self.statistic);
        }
    }

    fn on_message(&mut self, envelope: &Envelope, ledger: &Ledger) {
        if matches!(self.definition, Definition::Sample(Sample::MailboxWait))
            && self.is_in_window(ledger.now)
            && self.subjects.contains(envelope.receiver)
        {
            self.values.add((ledger.now - envelope.arrives).secs_f64());
        }
    }

    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        let Definition::Sample(sample) = self.definition else {
            return;
        };
        if !self.is_in_window(ledger.now) {
            return;
        }
        if matches!(sample, Sample::OfferGap) {
            self.sample_offer_gap(fact, ledger.now);
        }
        self.sampler.sample(fact, ledger, |_, owner, value| {
            if self.subjects.includes(owner) {
                self.values.add(value);
            }
        });
    }
}

/// Keeps just enough of a series of values to give any [`Statistic`] of it.
#[derive(Default)]
struct Accumulator {
    /// This is `None` until there is a value, and until then `min` and `max` mean nothing.
    last: Option<f64>,
    min: f64,
    max: f64,
    weighted_sum: f64,
    total_weight: f64,
    /// This is kept only if a percentile is wanted.
    histogram: Option<Histogram>,
}

impl Accumulator {
    fn new(statistic: Statistic) -> Self {
        let mut accumulator = Self::default();
        if matches!(statistic, Statistic::Median | Statistic::P95) {
            accumulator.histogram = Some(Histogram::default());
        }
        accumulator
    }

    fn add(&mut self, value: f64) {
        self.add_weighted(value, 1.0);
    }

    fn add_weighted(&mut self, value: f64, weight: f64) {
        if self.last.is_none() {
            self.min = value;
            self.max = value;
        }
        self.last = Some(value);
        self.min = self.min.min(value);
        self.max = self.max.max(value);
        self.weighted_sum += value * weight;
        self.total_weight += weight;
        if let Some(histogram) = &mut self.histogram {
            histogram.add(value, weight);
        }
    }

    fn statistic(&self, statistic: Statistic) -> Option<f64> {
        let last = self.last?;
        Some(match statistic {
            Statistic::Min => self.min,
            Statistic::Max => self.max,
            Statistic::Mean if self.total_weight > 0.0 => self.weighted_sum / self.total_weight,
            Statistic::Median => self.histogram.as_ref()?.quantile(0.5)?,
            Statistic::P95 => self.histogram.as_ref()?.quantile(0.95)?,
            // A window of no length gives its one level no weight.
            Statistic::Mean | Statistic::Last => last,
        })
    }
}
