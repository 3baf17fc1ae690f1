//! Can we lose any one zone, rack or host?
//!
//! One short run for each seed finds what is on each agent. Then each domain that is not like an
//! earlier one loses its power for good, and every service is watched until the end of the run.

mod words;

use std::rc::Rc;

use super::answer::{Answer, Opening};
use super::domains::{Domain, domains, stand_ins};
use super::premise::Premise;
use crate::analysis::diagnose::demand::{LONG_WAIT, Outage, Reason};
use crate::analysis::experiment::runs::{Runs, Unanswered, gather};
use crate::analysis::experiment::trial::{RunSummary, Variant};
use crate::analysis::observe::ledger::ServiceWatch;
use crate::analysis::observe::scores::WorkloadScore;
use crate::units::text::capitalised;
use crate::units::{Duration, Time};

/// A watch that proves too short is made this many times as long, up to [`MAX_EXTENSIONS`] times.
const EXTENSION: u64 = 4;
const MAX_EXTENSIONS: usize = 2;

/// What came of losing each domain, with each seed.
struct Survival<'a> {
    premise: &'a Premise<'a>,
    domains: Vec<Domain>,
    /// By domain. A seed is missing if neither the domain nor one like it was tried with it.
    losses: Vec<Vec<Rc<Loss>>>,
    /// The services, as any one of the runs lists them.
    services: Vec<WorkloadScore>,
}

/// One run in which a domain was lost.
struct Loss {
    domain: usize,
    seed: usize,
    variant: Variant,
    opening: Opening,
    /// By service.
    fates: Vec<Fate>,
}

/// How one service fared in one run.
#[derive(Clone, Copy)]
struct Fate {
    watch: ServiceWatch,
    /// How long it took to be whole again, which is no time if it lost nothing. This is `None` if
    /// it stays short.
    recovery: Option<Duration>,
    /// Whether it stays short, or took longer than the question allows.
    has_failed: bool,
}

pub fn answer(premise: &Premise, runs: &mut Runs) -> Result<Answer, Unanswered> {
    premise.need_services()?;
    let domains = domains(premise)?;
    let by_seed = gather(
        premise
            .seeds()
            .map(|seed| lose_each(&domains, seed, premise, runs)),
    )?;
    let losses_of = |domain: usize| {
        by_seed
            .iter()
            .filter_map(|losses| losses[domain].clone())
            .collect()
    };
    let losses: Vec<Vec<Rc<Loss>>> = (0..domains.len()).map(losses_of).collect();

    let any_loss = losses
        .iter()
        .flatten()
        .next()
        .expect("some domain is always tried");
    let any_run = runs.summary(&any_loss.variant)?;
    let survival = Survival {
        premise,
        domains,
        services: any_run
            .scores
            .services()
            .map(|(score, _)| score.clone())
            .collect(),
        losses,
    };
    survival.answer(runs)
}

/// Returns, for each domain, the loss that stands for it under one seed.
fn lose_each(
    domains: &[Domain],
    seed: usize,
    premise: &Premise,
    runs: &mut Runs,
) -> Result<Vec<Option<Rc<Loss>>>, Unanswered> {
    let start = premise.start();
    let end = premise.end_of_watch(start);
    let lasting: Vec<String> = premise.lasting_until(end).into_iter().collect();
    let scout = Variant {
        until: Some(start - Duration::from_nanos(1)),
        with_placement: true,
        ..premise.variant(&lasting, seed)
    };
    // A longer run may have more agents, which an event adds.
    if runs.scenario(&premise.variant(&lasting, 0))?.agents.len() != premise.scenario.agents.len() {
        return Err(format!(
            "An event adds agents after the run's end. Make `duration` {}.",
            end - Time::ZERO
        )
        .into());
    }
    let stand_ins = stand_ins(domains, &runs.summary(&scout)?.placement, premise);

    let losses = gather(domains.iter().enumerate().map(|(index, domain)| {
        if stand_ins[index] != Some(index) {
            return Ok(None);
        }
        let (variant, run, end) = watch_loss(domain, seed, premise, runs)?;
        let title = format!(
            "{} {} lost",
            capitalised(premise.question.domain_noun()),
            domain.name
        );
        Ok(Some(Rc::new(Loss {
            domain: index,
            seed,
            opening: Opening::new(&premise.title(&title, seed), &variant, start),
            variant,
            fates: fates(&run, end, premise.question.within),
        })))
    }))?;
    Ok(stand_ins
        .iter()
        .map(|stand_in| losses[(*stand_in)?].clone())
        .collect())
}

/// Runs the loss of one domain, and returns that run with its end. While instances are missing only
/// because a timeout has yet to pass, it is run again for longer.
fn watch_loss(
    domain: &Domain,
    seed: usize,
    premise: &Premise,
    runs: &mut Runs,
) -> Result<(Variant, Rc<RunSummary>, Time), Unanswered> {
    let start = premise.start();
    let mut end = premise.end_of_watch(start);
    let mut extensions = 0;
    loop {
        let outage = domain.outage(premise);
        let variant = premise.watched_variant(Some(outage), start, end, seed);
        let run = runs.summary(&variant)?;
        let awaits_timeout = run.waiting.iter().any(|wait| {
            let is_timed = matches!(
                wait.reason,
                Reason::AwaitingUnreachable | Reason::Outage(Outage::Undetected)
            );
            wait.is_service && is_timed
        });
        if !awaits_timeout || extensions == MAX_EXTENSIONS {
            return Ok((variant, run, end));
        }
        extensions += 1;
        end = start + (end - start) * EXTENSION;
    }
}

fn fates(run: &RunSummary, end: Time, within: Option<Duration>) -> Vec<Fate> {
    let services = run.scores.services();
    services
        .map(|(_, service)| Fate::new(service.watch, end, within))
        .collect()
}

impl Fate {
    fn new(watch: ServiceWatch, end: Time, within: Option<Duration>) -> Self {
        // An instance that happens to be restarting as the run ends is no lasting shortage.
        let stays_short = watch
            .short_since
            .is_some_and(|since| end - since >= LONG_WAIT);
        let recovery = match watch.first_dip {
            _ if stays_short => None,
            Some(dip) if watch.was_hit() => Some(dip),
            Some(_) | None => Some(Duration::ZERO),
        };
        Self {
            watch,
            recovery,
            has_failed: recovery.is_none_or(|time| within.is_some_and(|allowed| time > allowed)),
        }
    }

    /// A key by which the worst fate is the greatest.
    fn badness(&self) -> (bool, u64, Option<Duration>) {
        let lost = self.watch.wanted.saturating_sub(self.watch.lowest);
        (self.has_failed, lost, self.recovery)
    }
}

impl Loss {
    fn has_failed(&self) -> bool {
        self.fates.iter().any(|fate| fate.has_failed)
    }

    /// How long the slowest service took, unless one stays short.
    fn recovery(&self) -> Option<Duration> {
        let mut times = self.fates.iter().map(|fate| fate.recovery);
        times.try_fold(Duration::ZERO, |slowest, time| Some(slowest.max(time?)))
    }

    /// A key by which the worst loss is the greatest.
    fn badness(&self) -> (bool, u64, Option<Duration>) {
        let missing = self.fates.iter().filter(|fate| fate.recovery.is_none());
        let missing = missing
            .map(|fate| fate.watch.wanted - fate.watch.healthy)
            .sum();
        (self.has_failed(), missing, self.recovery())
    }
}
