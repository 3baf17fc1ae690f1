//! What each measure means, in terms of the ledger and the facts.
//!
//! To add a measure, give it a row in the table of [`Measure`]s. The compiler then asks for its arm
//! in [`Definition::new`]. Checks, sweeps, plots and stories all work from that definition.

use crate::analysis::observe::ledger::{
    Executor, FrameworkTotals, Ledger, WorkTotals, WorkloadTotals,
};
use crate::analysis::observe::sampler::{FinishedJob, Sample};
use crate::analysis::observe::subjects::Subjects;
use crate::protocol::Offer;
use crate::scenario::{Measure, Path};
use crate::units::text::{decimal, grouped, percent};
use crate::units::{Duration, ResourceKind, Scalar, Time};

/// How the value of a measure is found.
#[derive(Clone, Copy)]
pub enum Definition {
    /// It is counted within a window.
    Count(Count),
    /// It has a value at every moment.
    Level(Level),
    /// It has a value each time something happens.
    Sample(Sample),
}

/// A count, which is how far some of the ledger's counters rise within a window.
#[derive(Clone, Copy)]
pub enum Count {
    /// The rise of one counter of the whole cluster, whoever the subjects are.
    Cluster(fn(&Ledger) -> u64),
    /// The sum of the rises of each framework's counter.
    Total(fn(&FrameworkTotals) -> u64),
    /// The same, for a counter that services and jobs have too.
    Work(fn(&WorkTotals) -> u64),
    /// The number of frameworks whose counter rises at all.
    Frameworks(fn(&FrameworkTotals) -> u64),
}

/// A level, which is read from the ledger as it stands.
#[derive(Clone, Copy)]
pub enum Level {
    /// One figure of the whole cluster, whoever the subjects are.
    Cluster(fn(&Ledger) -> u64),
    /// The sum of a figure of each framework.
    Sum(fn(&FrameworkTotals) -> u64),
    /// The same, for a figure that services and jobs have too.
    Work(fn(&WorkTotals) -> u64),
    /// The sum of a figure of each service.
    Services(fn(&WorkloadTotals) -> u64),
    /// How much of a resource the frameworks use between them.
    Used(ResourceKind),
    /// How much of a resource the whole cluster has reserved.
    Reserved(ResourceKind),
    /// The dominant share of what the frameworks use between them.
    DominantShare,
    /// A figure that takes a pass over every executor, and so is slow in a large cluster.
    Executors(fn(&Subjects, &Ledger) -> f64),
    /// The depth of the fullest of the subjects' mailboxes.
    DeepestMailbox,
}

impl Definition {
    /// Returns what `measure` means. Its kind must be the one that the measure's row declares.
    pub fn new(measure: Measure) -> Self {
        let total = |counter| Self::Count(Count::Total(counter));
        let cluster_count = |counter| Self::Count(Count::Cluster(counter));
        let sum = |figure| Self::Level(Level::Sum(figure));
        let work_count = |counter| Self::Count(Count::Work(counter));
        let work_level = |figure| Self::Level(Level::Work(figure));
        let services = |figure| Self::Level(Level::Services(figure));
        match measure {
            Measure::Offers => total(|totals| totals.offers),
            Measure::OffersAccepted => total(|totals| totals.accepted),
            Measure::OffersDeclined => total(|totals| totals.declined),
            Measure::OffersRescinded => total(|totals| totals.rescinded),
            Measure::OffersDiscarded => total(|totals| totals.discarded),
            Measure::FrameworksOffered => Self::Count(Count::Frameworks(|totals| totals.offers)),
            Measure::Allocations => cluster_count(|ledger| ledger.allocations),
            Measure::TasksLaunched => work_count(|totals| totals.launched),
            Measure::TasksFinished => work_count(|totals| totals.finished),
            Measure::TasksFailed => work_count(|totals| totals.failed),
            Measure::TasksKilled => work_count(|totals| totals.killed),
            Measure::TasksLost => work_count(|totals| totals.lost),
            Measure::WorkFinished => work_count(|totals| totals.work_finished),
            Measure::JobsFinished => work_count(|totals| totals.jobs_finished),
            Measure::Subscribes => total(|totals| totals.subscribes),
            Measure::UpdatesResent => total(|totals| totals.updates_resent),
            Measure::MessagesLost => cluster_count(|ledger| ledger.messages_lost),
            Measure::MasterCrashes => cluster_count(|ledger| ledger.master_crashes),

            Measure::TasksRunning => work_level(|totals| totals.running),
            Measure::TasksWaiting => work_level(|totals| totals.waiting),
            Measure::InstancesWanted => services(|service| service.wanted),
            Measure::InstancesRunning => services(|service| service.work.running),
            Measure::InstancesHealthy => services(WorkloadTotals::healthy),
            Measure::InstancesMissing => services(WorkloadTotals::unmet),
            Measure::Deployments => {
                services(|service| u64::from(service.open_deployment().is_some()))
            }
            Measure::AgentsToRoll => Self::Level(Level::Cluster(agents_to_roll)),
            Measure::CpusReserved => Self::Level(Level::Reserved(ResourceKind::CPUS)),
            Measure::TasksBelieved => work_level(|totals| totals.believed),
            Measure::GhostTasks => work_level(|totals| totals.ghosts),
            Measure::StrayTasks => work_level(|totals| totals.strays),
            Measure::BarredAgents => sum(|totals| totals.barred_agents),
            Measure::AgentsActive => Self::Level(Level::Cluster(|ledger| ledger.agents_active)),
            Measure::Filters => sum(|totals| totals.filters),
            Measure::MailboxDepth => Self::Level(Level::DeepestMailbox),
            Measure::FrameworksWaiting => sum(|totals| u64::from(totals.work.waiting > 0)),
            Measure::OutstandingOffers => sum(|totals| totals.outstanding),
            Measure::DominantShare => Self::Level(Level::DominantShare),
            Measure::CpusUsed => Self::Level(Level::Used(ResourceKind::CPUS)),
            Measure::MemUsed => Self::Level(Level::Used(ResourceKind::MEM)),
            Measure::DiskUsed => Self::Level(Level::Used(ResourceKind::DISK)),
            Measure::GpusUsed => Self::Level(Level::Used(ResourceKind::GPUS)),
            Measure::Executors => sum(|totals| totals.executors),
            Measure::AgentsUsed => Self::Level(Level::Executors(agents_used)),
            Measure::LargestExecutorCpus => Self::Level(Level::Executors(max_executor_cpus)),
            Measure::SmallestExecutorCpus => Self::Level(Level::Executors(min_executor_cpus)),
            Measure::BusiestExecutor => Self::Level(Level::Executors(max_executor_load)),

            Measure::OffersPerMessage => Self::Sample(Sample::PerOfferMessage(offers_in_message)),
            Measure::OfferGap => Self::Sample(Sample::OfferGap),
            Measure::OfferCpus => Self::Sample(Sample::PerOffer(offered_cpus)),
            Measure::OfferMem => Self::Sample(Sample::PerOffer(offered_mem)),
            Measure::OfferAge => Self::Sample(Sample::PerEndedOffer(offer_age)),
            Measure::MailboxWait => Self::Sample(Sample::MailboxWait),
            Measure::WaitForOffer => Self::Sample(Sample::PerOfferMessage(wait_for_offer)),
            Measure::WaitToStart => Self::Sample(Sample::WaitInQueue),
            Measure::JobTime => Self::Sample(Sample::PerFinishedJob(job_time)),
            Measure::Slowdown => Self::Sample(Sample::PerFinishedJob(slowdown)),
            Measure::Locality => Self::Sample(Sample::Locality),
        }
    }

    /// Returns whether the measure has the same value whoever its subjects are.
    pub fn is_of_cluster(self) -> bool {
        matches!(
            self,
            Self::Count(Count::Cluster(_)) | Self::Level(Level::Cluster(_) | Level::Reserved(_))
        )
    }

    /// Returns a count since the start of the run, or a level as it is now. A sample has neither.
    pub fn current_value(self, subjects: &Subjects, ledger: &Ledger) -> Option<f64> {
        match self {
            Self::Count(count) => Some(count.rise(&[], &count.counters(subjects, ledger))),
            Self::Level(level) => Some(level.read(subjects, ledger)),
            Self::Sample(_) => None,
        }
    }
}

impl Count {
    /// Reads the counters: one for each framework among the subjects, or one for the cluster.
    pub fn counters(self, subjects: &Subjects, ledger: &Ledger) -> Vec<u64> {
        match self {
            Self::Cluster(counter) => vec![counter(ledger)],
            Self::Total(counter) | Self::Frameworks(counter) => {
                subjects.frameworks(ledger).map(counter).collect()
            }
            Self::Work(counter) => subjects.work(ledger).map(counter).collect(),
        }
    }

    /// Returns the count between two readings of the [`counters`](Self::counters).
    ///
    /// An empty `opening` stands for the start of the run.
    pub fn rise(self, opening: &[u64], closing: &[u64]) -> f64 {
        let mut count = 0;
        for (index, counter) in closing.iter().enumerate() {
            let rise = counter - opening.get(index).unwrap_or(&0);
            count += match self {
                Self::Cluster(_) | Self::Total(_) | Self::Work(_) => rise,
                Self::Frameworks(_) => u64::from(rise > 0),
            };
        }
        count as f64
    }
}

impl Level {
    /// Returns the level of the subjects, as the ledger stands.
    pub fn read(self, subjects: &Subjects, ledger: &Ledger) -> f64 {
        match self {
            Self::Cluster(figure) => figure(ledger) as f64,
            Self::Sum(figure) => subjects.frameworks(ledger).map(figure).sum::<u64>() as f64,
            Self::Work(figure) => subjects.work(ledger).map(figure).sum::<u64>() as f64,
            Self::Services(figure) => {
                let services = subjects
                    .workloads(ledger)
                    .filter(|totals| totals.is_service);
                services.map(figure).sum::<u64>() as f64
            }
            Self::Used(kind) => subjects.used(ledger).get(kind).as_f64(),
            Self::Reserved(kind) => ledger.reserved(kind).as_f64(),
            Self::DominantShare => ledger.share_in_use(&subjects.used(ledger)),
            Self::Executors(figure) => figure(subjects, ledger),
            Self::DeepestMailbox => subjects.deepest_mailbox(ledger) as f64,
        }
    }

    /// Returns whether a reading stays true for as long as [`Ledger::revision`] stays the same.
    pub fn follows_revision(self) -> bool {
        !matches!(self, Self::DeepestMailbox)
    }

    /// Returns whether a reading takes a pass over every executor.
    pub fn is_costly(self) -> bool {
        matches!(self, Self::Executors(_))
    }
}

fn agents_to_roll(ledger: &Ledger) -> u64 {
    let rolls = ledger.rolls.values();
    rolls.map(|roll| roll.agents - roll.agents_done).sum()
}

fn agents_used(subjects: &Subjects, ledger: &Ledger) -> f64 {
    let mut is_used = vec![false; ledger.agents.len()];
    for executor in subjects.executors(ledger) {
        is_used[executor.agent.index()] = true;
    }
    is_used.iter().filter(|is_used| **is_used).count() as f64
}

fn executor_cpus(executor: &Executor) -> Scalar {
    executor.resources().get(ResourceKind::CPUS)
}

fn max_executor_cpus(subjects: &Subjects, ledger: &Ledger) -> f64 {
    let cpus = subjects.executors(ledger).map(executor_cpus);
    cpus.max().unwrap_or_default().as_f64()
}

fn min_executor_cpus(subjects: &Subjects, ledger: &Ledger) -> f64 {
    let cpus = subjects.executors(ledger).map(executor_cpus);
    cpus.min().unwrap_or_default().as_f64()
}

fn max_executor_load(subjects: &Subjects, ledger: &Ledger) -> f64 {
    let loads = subjects.executors(ledger).map(|executor| executor.load);
    loads.max().unwrap_or(0) as f64
}

fn offers_in_message(offers: &[Offer], _: &FrameworkTotals, _: Time) -> Option<f64> {
    Some(offers.len() as f64)
}

/// A framework with no work waiting was not waiting for an offer, so it gives no sample.
fn wait_for_offer(_: &[Offer], totals: &FrameworkTotals, now: Time) -> Option<f64> {
    if totals.work.waiting == 0 {
        return None;
    }
    Some((now - totals.unserved_since()).secs_f64())
}

fn offered_cpus(offer: &Offer) -> f64 {
    offer.resources.amount(ResourceKind::CPUS).as_f64()
}

fn offered_mem(offer: &Offer) -> f64 {
    offer.resources.amount(ResourceKind::MEM).as_f64()
}

fn offer_age(offer: &Offer, now: Time) -> f64 {
    (now - offer.made_at).secs_f64()
}

fn job_time(job: FinishedJob) -> Option<f64> {
    Some(job.time.secs_f64())
}

/// A job whose tasks take no time has no slowdown.
fn slowdown(job: FinishedJob) -> Option<f64> {
    if job.shortest_time == Duration::ZERO {
        return None;
    }
    Some(job.time.secs_f64() / job.shortest_time.secs_f64())
}

/// Formats a count so far, or a level now, for the text of a story.
///
/// `of` names the subjects, and `None` stands for everyone. If there is no figure to give, the
/// result says why in square brackets.
pub fn story_figure(measure: Measure, of: Option<&Path>, ledger: &Ledger) -> String {
    let scenario = &ledger.scenario;
    if let Some(path) = of
        && scenario.actors_at(path).is_empty()
        && scenario.workloads_at(path).is_empty()
    {
        return format!("[there is no {path}]");
    }
    let subjects = match Subjects::new(measure, of, scenario) {
        Ok(subjects) => subjects,
        Err(why) => return format!("[{why}]"),
    };
    let definition = Definition::new(measure);
    let Some(value) = definition.current_value(&subjects, ledger) else {
        return format!("[{} has no value at one moment]", measure.name());
    };
    if matches!(definition, Definition::Level(Level::DominantShare)) {
        let to_whole_percent = (value * 100.0).round() / 100.0;
        percent(to_whole_percent)
    } else {
        grouped(decimal(value, 1))
    }
}

#[cfg(test)]
mod tests {
    use super::{Count, Definition};
    use crate::scenario::{Measure, MeasureKind};

    #[test]
    fn each_measure_is_defined_as_the_kind_that_its_row_declares() {
        for &measure in Measure::ALL {
            let kind = match Definition::new(measure) {
                Definition::Count(_) => MeasureKind::Count,
                Definition::Level(_) => MeasureKind::Level,
                Definition::Sample(_) => MeasureKind::Sample,
            };
            assert_eq!(kind, measure.kind(), "{}", measure.name());
        }
    }

    #[test]
    fn a_count_of_frameworks_counts_each_once() {
        let opening = [2, 5, 0];
        let closing = [6, 5, 1];
        let offers = Count::Total(|totals| totals.offers);
        let frameworks = Count::Frameworks(|totals| totals.offers);
        assert_eq!(offers.rise(&opening, &closing), 5.0);
        assert_eq!(frameworks.rise(&opening, &closing), 2.0);
        assert_eq!(offers.rise(&[], &closing), 12.0);
    }
}
