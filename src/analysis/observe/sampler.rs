//! Takes the measures that have a value each time something happens.

use crate::analysis::observe::ledger::{FrameworkTotals, Ledger};
use crate::analysis::observe::measures::Definition;
use crate::protocol::{Fact, Offer};
use crate::scenario::Measure;
use crate::units::{Duration, SchedulerId, Time};

/// Is given a message's offers, the totals of their framework before it, and the time.
type OfferMessageValue = fn(&[Offer], &FrameworkTotals, Time) -> Option<f64>;
type OfferValue = fn(&Offer) -> f64;
/// Is given an offer and the time at which it ended.
type EndedOfferValue = fn(&Offer, Time) -> f64;
/// Is given how long a piece of work waited in its queue.
type StartedWorkValue = fn(Duration) -> f64;

/// When a measure is sampled, and how its value is then found.
#[derive(Clone, Copy)]
pub enum Sample {
    /// At most once for each message of offers that the master sends.
    PerOfferMessage(OfferMessageValue),
    /// Once for each offer, when it is made.
    PerOffer(OfferValue),
    /// Once for each offer, when it is answered or taken back.
    PerEndedOffer(EndedOfferValue),
    /// Once for each piece of work, when it leaves its framework's queue.
    PerStartedWork(StartedWorkValue),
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
    per_started_work: Vec<(Measure, StartedWorkValue)>,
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
                Sample::PerStartedWork(value) => sampler.per_started_work.push((measure, value)),
                Sample::OfferGap | Sample::MailboxWait => {}
            }
        }
        sampler
    }

    /// Calls `take` with each sample in `fact`, and the framework that it is of.
    ///
    /// The ledger must not yet include the fact.
    #[inline]
    pub fn sample(
        &self,
        fact: &Fact<'_>,
        ledger: &Ledger,
        mut take: impl FnMut(Measure, SchedulerId, f64),
    ) {
        match *fact {
            Fact::OffersSent { framework, offers } => {
                let scheduler = framework.scheduler;
                for &(measure, value) in &self.per_offer_message {
                    if let Some(value) = value(offers, ledger.framework(scheduler), ledger.now) {
                        take(measure, scheduler, value);
                    }
                }
                for &(measure, value) in &self.per_offer {
                    for offer in offers {
                        take(measure, scheduler, value(offer));
                    }
                }
            }
            Fact::OfferEnded { offer, .. } => {
                for &(measure, value) in &self.per_ended_offer {
                    take(measure, offer.framework.scheduler, value(offer, ledger.now));
                }
            }
            Fact::WorkStarted {
                scheduler, waited, ..
            } => {
                for &(measure, value) in &self.per_started_work {
                    take(measure, scheduler, value(waited));
                }
            }
            _ => {}
        }
    }
}
