//! What each measure means, in terms of the ledger and the facts.

use crate::analysis::observe::ledger::{FrameworkTotals, Ledger};
use crate::protocol::{Actor, Fact};
use crate::scenario::{Measure, MeasureKind, Path, Scenario};
use crate::units::text::{decimal, grouped, percent};
use crate::units::{Quantities, ResourceKind, SchedulerId};

/// The actors that a measure is taken of. Sorted.
#[derive(Clone, Debug)]
pub struct Subjects(pub Vec<Actor>);

impl Subjects {
    /// The master, its allocator and every framework.
    pub fn all(scenario: &Scenario) -> Self {
        Self(
            [Actor::Master, Actor::Allocator]
                .into_iter()
                .chain(scenario.scheduler_ids().map(Actor::Scheduler))
                .collect(),
        )
    }

    pub fn contains(&self, actor: Actor) -> bool {
        self.0.binary_search(&actor).is_ok()
    }

    fn tallies<'a>(&self, ledger: &'a Ledger) -> impl Iterator<Item = &'a FrameworkTotals> {
        self.0
            .iter()
            .filter_map(|actor| actor.scheduler())
            .map(|scheduler| ledger.tally(scheduler))
    }

    /// A count's totals so far: one for each framework, or one for the cluster.
    pub fn counters(&self, measure: Measure, ledger: &Ledger) -> Vec<u64> {
        let counter: fn(&FrameworkTotals) -> u64 = match measure {
            Measure::Allocations => return vec![ledger.allocations],
            Measure::MessagesLost => return vec![ledger.messages_lost],
            Measure::MasterCrashes => return vec![ledger.master_crashes],
            Measure::Offers | Measure::FrameworksOffered => |tally| tally.offers,
            Measure::OffersAccepted => |tally| tally.accepted,
            Measure::OffersDeclined => |tally| tally.declined,
            Measure::OffersRescinded => |tally| tally.rescinded,
            Measure::OffersDiscarded => |tally| tally.discarded,
            Measure::TasksLaunched => |tally| tally.launched,
            Measure::TasksFinished => |tally| tally.finished,
            Measure::TasksFailed => |tally| tally.failed,
            Measure::TasksKilled => |tally| tally.killed,
            Measure::TasksLost => |tally| tally.lost,
            Measure::WorkFinished => |tally| tally.work_finished,
            Measure::Subscribes => |tally| tally.subscribes,
            Measure::UpdatesResent => |tally| tally.updates_resent,
            other => unreachable!("{other:?} is not a count"),
        };
        self.tallies(ledger).map(counter).collect()
    }

    pub fn level(&self, measure: Measure, ledger: &Ledger) -> f64 {
        let sum =
            |of: fn(&FrameworkTotals) -> u64| self.tallies(ledger).map(of).sum::<u64>() as f64;
        let used = || {
            let mut used = Quantities::default();
            self.tallies(ledger).for_each(|tally| used += &tally.used);
            used
        };
        let is_own = |scheduler: SchedulerId| self.contains(Actor::Scheduler(scheduler));
        let executors = || {
            ledger
                .executors
                .unordered()
                .filter(|(id, _)| is_own(id.framework.scheduler))
                .map(|(_, executor)| executor)
        };
        let cpus = || executors().map(|executor| executor.resources.get(ResourceKind::CPUS));
        match measure {
            Measure::TasksRunning => sum(|tally| tally.running),
            Measure::TasksWaiting => sum(|tally| tally.waiting),
            Measure::TasksBelieved => sum(|tally| tally.believed),
            Measure::GhostTasks => sum(|tally| tally.ghosts),
            Measure::StrayTasks => sum(|tally| tally.strays),
            Measure::BarredAgents => sum(|tally| tally.barred_agents),
            Measure::AgentsActive => ledger.agents_active as f64,
            Measure::Filters => sum(|tally| tally.filters),
            Measure::MailboxDepth => self
                .0
                .iter()
                .map(|actor| ledger.backlog(*actor).depth)
                .max()
                .unwrap_or(0) as f64,
            Measure::FrameworksWaiting => sum(|tally| tally.waiting.min(1)),
            Measure::OutstandingOffers => sum(|tally| tally.outstanding),
            Measure::DominantShare => ledger.share_in_use(&used()),
            Measure::CpusUsed => used().get(ResourceKind::CPUS).as_f64(),
            Measure::MemUsed => used().get(ResourceKind::MEM).as_f64(),
            Measure::DiskUsed => used().get(ResourceKind::DISK).as_f64(),
            Measure::GpusUsed => used().get(ResourceKind::GPUS).as_f64(),
            Measure::Executors => sum(|tally| tally.executors),
            Measure::AgentsUsed => {
                let mut is_used = vec![false; ledger.agents.len()];
                executors()
                    .filter(|executor| {
                        !std::mem::replace(&mut is_used[executor.agent.index()], true)
                    })
                    .count() as f64
            }
            Measure::LargestExecutorCpus => cpus().max().unwrap_or_default().as_f64(),
            Measure::SmallestExecutorCpus => cpus().min().unwrap_or_default().as_f64(),
            Measure::BusiestExecutor => {
                executors().map(|executor| executor.load).max().unwrap_or(0) as f64
            }
            other => unreachable!("{other:?} is not a level"),
        }
    }
}

/// A count's rise since `opening`, which is empty at the start of the run.
pub fn rise(measure: Measure, opening: &[u64], counters: &[u64]) -> f64 {
    let rises = counters
        .iter()
        .zip(opening.iter().chain(std::iter::repeat(&0)))
        .map(|(now, before)| now - before);
    rises
        .map(|rise| {
            if measure == Measure::FrameworksOffered {
                rise.min(1)
            } else {
                rise
            }
        })
        .sum::<u64>() as f64
}

/// Whether finding the level takes a pass over every executor.
pub fn is_costly(measure: Measure) -> bool {
    matches!(
        measure,
        Measure::AgentsUsed
            | Measure::LargestExecutorCpus
            | Measure::SmallestExecutorCpus
            | Measure::BusiestExecutor
    )
}

pub fn is_of_cluster(measure: Measure) -> bool {
    matches!(
        measure,
        Measure::Allocations
            | Measure::MessagesLost
            | Measure::MasterCrashes
            | Measure::AgentsActive
    )
}

/// Gives `take` every sample in the fact. `offer_gap` and `mailbox_wait` are not of one fact, and are left to the caller.
#[inline]
pub fn samples(fact: &Fact<'_>, ledger: &Ledger, mut take: impl FnMut(Measure, SchedulerId, f64)) {
    match *fact {
        Fact::OffersSent { framework, offers } => {
            let (scheduler, tally) = (framework.scheduler, ledger.tally(framework.scheduler));
            take(Measure::OffersPerMessage, scheduler, offers.len() as f64);
            if tally.waiting > 0 {
                take(
                    Measure::WaitForOffer,
                    scheduler,
                    (ledger.now - tally.unserved_since()).secs_f64(),
                );
            }
            for offer in offers {
                take(
                    Measure::OfferCpus,
                    scheduler,
                    offer.resources.amount(ResourceKind::CPUS).as_f64(),
                );
                take(
                    Measure::OfferMem,
                    scheduler,
                    offer.resources.amount(ResourceKind::MEM).as_f64(),
                );
            }
        }
        Fact::OfferEnded { offer, .. } => take(
            Measure::OfferAge,
            offer.framework.scheduler,
            (ledger.now - offer.made).secs_f64(),
        ),
        Fact::WorkStarted {
            scheduler, waited, ..
        } => take(Measure::WaitToStart, scheduler, waited.secs_f64()),
        _ => {}
    }
}

/// A count so far, or a level now, as a story's text shows it.
pub fn figure(measure: Measure, of: Option<&Path>, ledger: &Ledger) -> String {
    let subjects = of.map_or_else(
        || Subjects::all(&ledger.scenario),
        |path| Subjects(ledger.scenario.actors_at(path)),
    );
    if let Some(path) = of.filter(|_| subjects.0.is_empty()) {
        return format!("[there is no {path}]");
    }
    match measure.nature() {
        _ if measure == Measure::DominantShare => {
            percent((subjects.level(measure, ledger) * 100.0).round() / 100.0)
        }
        MeasureKind::Count => grouped(rise(measure, &[], &subjects.counters(measure, ledger))),
        MeasureKind::Level => grouped(decimal(subjects.level(measure, ledger), 1)),
        MeasureKind::Sample => unreachable!("a story's text takes no samples"),
    }
}
