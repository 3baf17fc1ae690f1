//! Takes the measures that have a value each time something happens.

use crate::analysis::observe::ledger::{FrameworkTotals, Ledger};
use crate::analysis::observe::measures::Definition;
use crate::protocol::{Fact, Offer, WorkFact};
use crate::scenario::Measure;
use crate::units::{Duration, Owner, Time};

/// Is given a message's offers, the totals of their framework before it, and the time.
type OfferMessageValue = fn(&[Offer], &FrameworkTotals, Time) -> Option<f64>;
type OfferValue = fn(&Offer) -> f64;
/// Is given an offer and the time at which it ended.
type EndedOfferValue = fn(&Offer, Time) -> f64;
type FinishedJobValue = fn(FinishedJob) -> Option<f64>;

/// How long a job took, and how long it would have taken with no waiting.
#[derive(Clone, Copy)]
pub struct FinishedJob {
    pub time: Duration,
    pub shortest_time: Duration,
}

/// When a measure is sampled, and how its value is then found.
#[derive(Clone, Copy)]
pub enum Sample {
    /// At most once for each message of offers that the master sends.
    PerOfferMessage(OfferMessageValue),
    /// Once for each offer, when it is made.
    PerOffer(OfferValue),
    /// Once for each offer, when it is answered or taken back.
    PerEndedOffer(EndedOfferValue),
    /// The time that a piece of work waited, taken when it leaves its framework's queue.
    WaitInQueue,
    /// Whether a task runs beside its data, taken when it is launched.
    Locality,
    /// At most once for each job, when it finishes.
    PerFinishedJob(FinishedJobValue),
    /// The time from one message of offers to the next. Which message came before depends on the
    /// subjects, so each listener takes this sample itself.
    OfferGap,
    /// The time that a message waited in a mailbox. No fact reports it, so each listener takes this
    /// sample itself when the message is handled.
    MailboxWait,
}

/// Finds the samples of some chosen measures in each fact.
///
/// The measures are sorted by occasion in advance, because this is asked about every fact of a run.
#[derive(Default)]
pub struct Sampler {
    per_offer_message: Vec<(Measure, OfferMessageValue)>,
    per_offer: Vec<(Measure, OfferValue)>,
    per_ended_offer: Vec<(Measure, EndedOfferValue)>,
    waits_in_queue: Vec<Measure>,
    localities: Vec<Measure>,
    per_finished_job: Vec<(Measure, FinishedJobValue)>,
}

impl Sampler {
    /// Returns a sampler for those of `measures` that are sampled from a single fact.
    pub fn new(measures: &[Measure]) -> Self {
        let mut sampler = Self::default();
        for &measure in measures {
            let Definition::Sample(sample) = Definition::new(measure) else {
                continue;
            };
            match sample {
                Sample::PerOfferMessage(value) => sampler.per_offer_message.push((measure, value)),
                Sample::PerOffer(value) => sampler.per_offer.push((measure, value)),
                Sample::PerEndedOffer(value) => sampler.per_ended_offer.push((measure, value)),
                Sample::WaitInQueue => sampler.waits_in_queue.push(measure),
                Sample::Locality => sampler.localities.push(measure),
                Sample::PerFinishedJob(value) => sampler.per_finished_job.push((measure, value)),
                Sample::OfferGap | Sample::MailboxWait => {}
            }
        }
        sampler
    }

    /// Calls `take` with each sample in `fact`, and whose it is.
    ///
    /// The ledger must not yet include the fact.
    #[inline]
    pub fn sample(
        &self,
        fact: &Fact<'_>,
        ledger: &Ledger,
        mut take: impl FnMut(Measure, Owner, f64),
    ) {
        match *fact {
            Fact::OffersSent { framework, offers } => {
                let scheduler = framework.scheduler;
                for &(measure, value) in &self.per_offer_message {
                    if let Some(value) = value(offers, ledger.framework(scheduler), ledger.now) {
                        take(measure, scheduler.into(), value);
                    }
                }
                for &(measure, value) in &self.per_offer {
                    for offer in offers {
                        take(measure, scheduler.into(), value(offer));
                    }
                }
            }
            Fact::OfferEnded { offer, .. } => {
                for &(measure, value) in &self.per_ended_offer {
                    take(
                        measure,
                        offer.framework.scheduler.into(),
                        value(offer, ledger.now),
                    );
                }
            }
            Fact::Work(WorkFact::Started {
                workload,
                queued_at,
                was_in_place: false,
                ..
            }) => {
                for &measure in &self.waits_in_queue {
                    take(
                        measure,
                        workload.into(),
                        (ledger.now - queued_at).secs_f64(),
                    );
                }
            }
            Fact::Work(WorkFact::Placed { workload, is_local }) => {
                for &measure in &self.localities {
                    take(measure, workload.into(), f64::from(is_local));
                }
            }
            Fact::Work(WorkFact::JobEnded {
                job,
                arrived_at,
                shortest_time,
                has_failed: false,
            }) => {
                let finished = FinishedJob {
                    time: ledger.now - arrived_at,
                    shortest_time,
                };
                for &(measure, value) in &self.per_finished_job {
                    if let Some(value) = value(finished) {
                        take(measure, job.workload.into(), value);
                    }
                }
            }
            _ => {}
        }
    }
}
