//! The value of one measure, for some frameworks, over one window.

use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::analysis::observe::measures::{Subjects, rise, samples};
use crate::protocol::{Actor, Envelope, Fact};
use crate::scenario::questions::Statistic;
use crate::scenario::{Measure, MeasureKind};
use crate::units::Time;

use crate::scenario::{Scenario, questions::Measurement};

pub struct Probe {
    measure: Measure,
    statistic: Statistic,
    subjects: Subjects,
    /// Both ends are inside the window.
    from: Time,
    to: Time,
    /// The tallies just before the window.
    opening: Vec<u64>,
    result: Option<f64>,
    fold: Fold,
    last_message: Option<Time>,
    /// A level, and the revision of the ledger it was read at.
    cached: Option<(u64, f64)>,
}

#[derive(Default)]
struct Fold {
    last: Option<f64>,
    min: f64,
    max: f64,
    sum: f64,
    weight: f64,
}

impl Fold {
    fn add(&mut self, value: f64, weight: f64) {
        let first = self.last.replace(value).is_none();
        (self.min, self.max) = if first {
            (value, value)
        } else {
            (self.min.min(value), self.max.max(value))
        };
        (self.sum, self.weight) = (self.sum + value * weight, self.weight + weight);
    }

    fn get(&self, statistic: Statistic) -> Option<f64> {
        self.last.map(|last| match statistic {
            Statistic::Min => self.min,
            Statistic::Max => self.max,
            Statistic::Mean if self.weight > 0.0 => self.sum / self.weight,
            Statistic::Mean | Statistic::Last => last,
        })
    }
}

impl Probe {
    /// An error comes with the key that is at fault.
    pub fn new(
        measured: &Measurement,
        scenario: &Scenario,
    ) -> Result<Self, (&'static str, String)> {
        let Measurement { measure, from, .. } = *measured;
        measured.check_subject().map_err(|why| ("of", why))?;
        let subjects = measured.of.as_ref().map_or_else(
            || Subjects::all(scenario),
            |path| Subjects(scenario.actors_at(path)),
        );
        if let Some(path) = measured.of.as_ref().filter(|_| subjects.0.is_empty()) {
            return Err(("of", scenario.nobody_at(path)));
        }
        let to = measured.to.unwrap_or(scenario.end);
        if to.max(from) > scenario.end {
            return Err((
                if measured.to.is_some() { "to" } else { "from" },
                format!(
                    "The window reaches past the end of the run, at {}.",
                    scenario.end - Time::ZERO
                ),
            ));
        }
        let statistic = measured
            .statistic
            .unwrap_or(if measure.nature() == MeasureKind::Sample {
                Statistic::Mean
            } else {
                Statistic::Last
            });
        Ok(Self {
            measure,
            statistic,
            subjects,
            from,
            to,
            opening: Vec::new(),
            result: None,
            fold: Fold::default(),
            last_message: None,
            cached: None,
        })
    }

    /// Once the ledger has passed the window. Nothing, if no sample fell inside it.
    pub fn value(&self) -> Option<f64> {
        self.result
    }

    fn is_within(&self, time: Time) -> bool {
        (self.from..=self.to).contains(&time)
    }
}

impl LedgerListener for Probe {
    fn elapse(&mut self, until: Time, ledger: &Ledger) {
        if ledger.now > self.to || until < self.from {
            return;
        }
        let closes = until > self.to;
        match self.measure.nature() {
            MeasureKind::Count => {
                if ledger.now < self.from {
                    self.opening = self.subjects.counters(self.measure, ledger);
                }
                if closes {
                    self.fold.add(
                        rise(
                            self.measure,
                            &self.opening,
                            &self.subjects.counters(self.measure, ledger),
                        ),
                        1.0,
                    );
                }
            }
            MeasureKind::Level
                if until > self.from && (closes || self.statistic != Statistic::Last) =>
            {
                let level = self
                    .cached
                    .filter(|(revision, _)| {
                        *revision == ledger.revision && self.measure != Measure::MailboxDepth
                    })
                    .map_or_else(
                        || self.subjects.level(self.measure, ledger),
                        |(_, level)| level,
                    );
                self.cached = Some((ledger.revision, level));
                self.fold.add(
                    level,
                    (until.min(self.to) - ledger.now.max(self.from)).secs_f64(),
                );
            }
            _ => {}
        }
        if closes {
            self.result = self.fold.get(self.statistic);
        }
    }

    fn handling(&mut self, envelope: &Envelope, ledger: &Ledger) {
        if self.measure == Measure::MailboxWait
            && self.is_within(ledger.now)
            && self.subjects.contains(envelope.payload.receiver())
        {
            self.fold
                .add((ledger.now - envelope.arrives).secs_f64(), 1.0);
        }
    }

    fn read(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        if self.measure.nature() != MeasureKind::Sample || !self.is_within(ledger.now) {
            return;
        }
        samples(fact, ledger, |measure, scheduler, value| {
            match (self.measure, measure) {
                _ if !self.subjects.contains(Actor::Scheduler(scheduler)) => {}
                (Measure::OfferGap, Measure::OffersPerMessage) => {
                    self.last_message
                        .replace(ledger.now)
                        .into_iter()
                        .for_each(|last| self.fold.add((ledger.now - last).secs_f64(), 1.0));
                }
                (wanted, _) if wanted == measure => self.fold.add(value, 1.0),
                _ => {}
            }
        });
    }
}
