//! The sentence, the tables and the figures of a question about losing a domain.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::{Value, json};

use super::{Fate, Loss, Survival};
use crate::analysis::experiment::review::answer::{
    Answer, Cell, Verdict, counts_in_words, times_in_words, with_seeds,
};
use crate::analysis::experiment::review::cure::{self, Patient};
use crate::analysis::experiment::review::domains::{Domain, MAX_TRIED};
use crate::analysis::experiment::runs::{Runs, Unanswered};
use crate::analysis::experiment::trial::Variant;
use crate::units::text::{capitalised, counted, grouped, json_number, listed};
use crate::units::{Duration, Order, Time, distinct};

const MAX_NAMES: usize = 4;

/// With more pairs of a domain and a service than this, each service has only its worst row.
const MAX_PAIRS: usize = 18;

/// Cures are looked for for this many of the services that stay short.
const MAX_PATIENTS: usize = 4;

/// Each domain's services are in the JSON only up to this many pairs.
const MAX_PAIRS_IN_JSON: usize = 100_000;

impl Survival<'_> {
    pub(super) fn answer(&self, runs: &mut Runs) -> Result<Answer, Unanswered> {
        let failing: Vec<usize> = (0..self.domains.len())
            .filter(|&domain| self.failures(domain) > 0)
            .collect();
        let seeds = self.premise.seed_count();
        let untried = self
            .losses
            .iter()
            .filter(|losses| losses.len() < seeds)
            .count();
        let mut answer = if !failing.is_empty() {
            self.premise
                .answer(Verdict::Bad, self.failure_in_words(&failing))
        } else if untried > 0 {
            let sentence = format!(
                "Not known for all. Of those that were tried: {}",
                self.recovery_in_words()
            );
            self.premise.answer(Verdict::Unknown, sentence)
        } else {
            self.premise
                .answer(Verdict::Good, format!("Yes. {}", self.recovery_in_words()))
        };
        self.add_caveats(&mut answer, &failing, untried);
        answer.method = self.method();
        answer
            .exhibits
            .push(worst(self.all_losses()).opening.clone());

        let noun = capitalised(self.noun());
        let mut order: Vec<usize> = (0..self.domains.len()).collect();
        order.order_by_key(|&domain| {
            (
                Reverse(self.failures(domain)),
                self.losses[domain].is_empty(),
            )
        });
        let rows = order
            .into_iter()
            .map(|domain| self.domain_row(domain))
            .collect();
        answer.add_table(
            &format!("Each {}", self.noun()),
            &[&noun, "Agents", "Can we lose it?", "What happens"],
            rows,
        );
        let headings = [
            "Service",
            &format!("{noun} lost"),
            "Lowest",
            "At the end",
            "Whole again after",
        ];
        answer.add_table("Each service", &headings, self.service_rows());

        let mut rows = Vec::new();
        let mut diagnoses = Vec::new();
        for service in self
            .staying_short(self.all_losses())
            .into_iter()
            .take(MAX_PATIENTS)
        {
            let patient = self.patient(service);
            let diagnosis = patient.diagnose(runs)?;
            rows.extend(patient.rows(&diagnosis, &self.services[service].path()));
            diagnoses.push(diagnosis.figures(&self.services[service].name));
        }
        answer.add_table("What stays short", &cure::HEADINGS, rows);
        let domains = (0..self.domains.len()).map(|domain| self.domain_figures(domain));
        answer.figures = json!({
            "by": self.noun(),
            "at": json_number(self.premise.start().secs_f64()),
            "domains": domains.collect::<Value>(),
            "services": diagnoses,
        });
        Ok(answer)
    }

    fn noun(&self) -> &str {
        self.premise.question.domain_noun()
    }

    fn name_of(&self, service: usize) -> String {
        self.premise.service_name(&self.services[service])
    }

    fn names_of(&self, services: impl IntoIterator<Item = usize>) -> String {
        let names: Vec<String> = services
            .into_iter()
            .map(|service| self.name_of(service))
            .collect();
        listed(&names, MAX_NAMES)
    }

    /// The runs that were made, each once.
    fn all_losses(&self) -> impl Iterator<Item = &Rc<Loss>> + Clone {
        let by_domain = self.losses.iter().enumerate();
        by_domain
            .flat_map(|(domain, losses)| losses.iter().filter(move |loss| loss.domain == domain))
    }

    /// With how many seeds the domain cannot be lost.
    fn failures(&self, domain: usize) -> usize {
        self.losses[domain]
            .iter()
            .filter(|loss| loss.has_failed())
            .count()
    }

    fn services_that<'l>(
        &self,
        losses: impl Iterator<Item = &'l Rc<Loss>> + Clone,
        test: impl Fn(&Fate) -> bool,
    ) -> Vec<usize> {
        let services = 0..self.services.len();
        services
            .filter(|&service| losses.clone().any(|loss| test(&loss.fates[service])))
            .collect()
    }

    fn staying_short<'l>(&self, losses: impl Iterator<Item = &'l Rc<Loss>> + Clone) -> Vec<usize> {
        self.services_that(losses, |fate| fate.recovery.is_none())
    }

    /// Such as `web and cache stay short`.
    fn trouble_in_words<'l>(&self, losses: impl Iterator<Item = &'l Rc<Loss>> + Clone) -> String {
        let short = self.staying_short(losses.clone());
        if !short.is_empty() {
            let verb = if short.len() == 1 { "stays" } else { "stay" };
            return format!("{} {verb} short", self.names_of(short));
        }
        let slowest = losses
            .clone()
            .filter_map(|loss| loss.recovery())
            .max()
            .unwrap_or_default();
        let slow = self.names_of(self.services_that(losses, |fate| fate.has_failed));
        let allowed = self.premise.question.within.unwrap_or_default().in_words();
        format!(
            "recovery takes up to {} for {slow}, where {allowed} is allowed",
            slowest.roughly()
        )
    }

    fn failure_in_words(&self, failing: &[usize]) -> String {
        let noun = self.noun();
        let names: Vec<&str> = failing
            .iter()
            .map(|&domain| &*self.domains[domain].name)
            .collect();
        let which = match failing.len() {
            1 => format!("If {noun} {} is lost", names[0]),
            all if all == self.domains.len() => format!("Whichever {noun} is lost"),
            some => format!(
                "For {some} of the {} ({})",
                counted(self.domains.len() as u64, noun),
                listed(&names, MAX_NAMES)
            ),
        };
        let trouble_of = |domain: usize| self.trouble_in_words(self.losses[domain].iter());
        if failing
            .iter()
            .all(|&domain| trouble_of(domain) == trouble_of(failing[0]))
        {
            return format!("No. {which}, {}.", trouble_of(failing[0]));
        }
        let worst = worst(self.all_losses()).domain;
        let name = &self.domains[worst].name;
        format!(
            "No. {which}, some service fails. After losing {name}, {}.",
            trouble_of(worst)
        )
    }

    fn recovery_in_words(&self) -> String {
        let noun = self.noun();
        match self.all_losses().filter_map(|loss| loss.recovery()).max() {
            Some(Duration::ZERO) | None => {
                format!("No service loses an instance with any one {noun}.")
            }
            Some(slowest) => format!(
                "Whichever {noun} is lost, every service is whole again within {}.",
                slowest.roughly()
            ),
        }
    }

    fn add_caveats(&self, answer: &mut Answer, failing: &[usize], untried: usize) {
        let is_disputed = |domain: &&usize| self.failures(**domain) < self.losses[**domain].len();
        for &domain in failing.iter().filter(is_disputed).take(MAX_NAMES) {
            let what = format!("losing {} fails", self.domains[domain].name);
            answer.note_disagreement(&what, self.failures(domain), self.losses[domain].len());
        }
        let short_before =
            self.services_that(self.all_losses(), |fate| fate.watch.was_short_before());
        if !short_before.is_empty() {
            answer.caveats.push(format!(
                "Even before the failure, there were too few of {}.",
                self.names_of(short_before)
            ));
        }
        let is_wiped_out = |fate: &Fate| fate.watch.was_hit() && fate.watch.lowest == 0;
        let wiped_out = self.services_that(self.all_losses(), is_wiped_out);
        if !wiped_out.is_empty() {
            answer.caveats.push(format!(
                "For a time, no instance at all is left of {}.",
                self.names_of(wiped_out)
            ));
        }
        if untried > 0 {
            answer.caveats.push(format!(
                "Only the {MAX_TRIED} busiest kinds of {} were tried with each seed, which leaves out {}.",
                self.noun(),
                grouped(untried)
            ));
        }
        let in_domains: usize = self.domains.iter().map(|domain| domain.agents.len()).sum();
        let outside = (self.premise.scenario.agents.len() - in_domains) as u64;
        if outside > 0 {
            let never_fail = match outside {
                1 => "it never fails",
                _ => "those never fail",
            };
            answer.caveats.push(format!(
                "No {} is given for {}, and {never_fail}.",
                self.noun(),
                counted(outside, "agent")
            ));
        }
    }

    fn method(&self) -> String {
        let start = self.premise.start();
        let watch = self.premise.end_of_watch(start) - start;
        let mut method = format!(
            "Each {} loses its power for good at {}, and is watched for at least {}, with {}. The master and the schedulers stay up.",
            self.noun(),
            start.clock(0),
            watch.in_words(),
            self.premise.seeds_in_words()
        );
        let made = self.all_losses().count();
        let covered = self.losses.iter().flatten().count();
        if made < covered {
            let stand = if made == 1 { "stands" } else { "stand" };
            method += &format!(
                " Those with the same agents, instances and load are tried once, so {} {stand} for {}.",
                counted(made as u64, "run"),
                grouped(covered)
            );
        }
        method
    }

    fn domain_row(&self, domain: usize) -> Vec<Cell> {
        let Domain { name, agents } = &self.domains[domain];
        let losses = &self.losses[domain];
        if losses.is_empty() {
            let texts = [name, &grouped(agents.len()), "Not tried", ""];
            return texts.map(Cell::plain).into();
        }
        let failures = self.failures(domain);
        let worst = worst(losses.iter());
        let (verdict, mut happening) = match worst.recovery() {
            _ if failures > 0 => {
                let verdict = format!("No{}", with_seeds(failures, losses.len()));
                (
                    verdict,
                    format!("{}.", self.trouble_in_words(losses.iter())),
                )
            }
            Some(Duration::ZERO) | None => ("Yes".into(), "No instance is lost.".into()),
            Some(slowest) => (
                "Yes".into(),
                format!("All are whole again after {}.", slowest.roughly()),
            ),
        };
        if worst.domain != domain {
            let seed = self.premise.seed_number(worst.seed);
            happening += &format!(
                " With seed {seed}, {} stands for it.",
                self.domains[worst.domain].name
            );
        }
        let outcome_at = worst
            .recovery()
            .map_or(Time::NEVER, |time| worst.opening.at + time);
        let outcome = worst.opening.at(outcome_at);
        vec![
            worst.opening.cell(name),
            worst.opening.cell(grouped(agents.len())),
            outcome.cell(verdict).bad_if(failures > 0),
            outcome.cell(happening),
        ]
    }

    fn service_rows(&self) -> Vec<Vec<Cell>> {
        let worst_fate = |domain: usize, service: usize| {
            let fates = self.losses[domain]
                .iter()
                .map(|loss| loss.fates[service].badness());
            fates.max()
        };
        let tried = distinct(self.all_losses().map(|loss| loss.domain));
        let lists_all = tried.len() * self.services.len() <= MAX_PAIRS;
        let mut pairs = Vec::new();
        for service in 0..self.services.len() {
            let mut domains = tried.clone();
            if !lists_all {
                domains.order_by_key(|&domain| Reverse(worst_fate(domain, service)));
                domains.truncate(1);
            }
            pairs.extend(domains.into_iter().map(|domain| (service, domain)));
        }
        if !lists_all {
            pairs.order_by_key(|&(service, domain)| Reverse(worst_fate(domain, service)));
        }
        pairs
            .into_iter()
            .map(|(service, domain)| self.service_row(service, domain))
            .collect()
    }

    fn service_row(&self, service: usize, domain: usize) -> Vec<Cell> {
        let losses = &self.losses[domain];
        let fates = losses.iter().map(|loss| loss.fates[service]);
        let worst = losses
            .iter()
            .rev()
            .max_by_key(|loss| loss.fates[service].badness());
        let worst = worst.expect("the domain was tried");
        let Fate {
            watch,
            recovery,
            has_failed,
        } = worst.fates[service];
        let opening = worst
            .opening
            .at(watch.lowest_at)
            .selecting(self.services[service].path());

        let of_wanted = |counts: String| format!("{counts} of {}", grouped(watch.wanted));
        let lowest = of_wanted(counts_in_words(fates.clone().map(|fate| fate.watch.lowest)));
        let at_end = of_wanted(counts_in_words(
            fates.clone().map(|fate| fate.watch.healthy),
        ));
        let never = fates.clone().filter(|fate| fate.recovery.is_none()).count();
        let times = fates
            .filter_map(|fate| fate.recovery)
            .filter(|time| *time > Duration::ZERO);
        let recovery_words = match times_in_words(times) {
            _ if never > 0 => format!("Never{}", with_seeds(never, losses.len())),
            words if words.is_empty() => "It loses nothing".into(),
            words => words,
        };
        let recovered_at = recovery.map_or(Time::NEVER, |time| watch.from + time);
        vec![
            opening.cell(self.name_of(service)),
            opening.cell(&self.domains[domain].name),
            opening.cell(lowest),
            opening.at(Time::NEVER).cell(at_end).bad_if(never > 0),
            opening
                .at(recovered_at)
                .cell(recovery_words)
                .bad_if(has_failed),
        ]
    }

    fn patient(&self, service: usize) -> Patient<'static> {
        // A cure may set apart domains that were alike, so each is a case of its own.
        let mut candidates: Vec<(usize, &Rc<Loss>)> = Vec::new();
        for (domain, losses) in self.losses.iter().enumerate() {
            let short = losses
                .iter()
                .filter(|loss| loss.fates[service].recovery.is_none());
            candidates.extend(short.map(|loss| (domain, loss)));
        }
        candidates.order_by_key(|(domain, loss)| {
            (loss.fates[service].watch.healthy, loss.domain != *domain)
        });

        // A few cases say most if each has another domain and another seed.
        let mut cases = Vec::new();
        let mut domains_seen = BTreeSet::new();
        let mut seeds_seen = BTreeSet::new();
        for must_differ_in_both in [true, false] {
            for &(domain, loss) in &candidates {
                let novelties = [
                    !domains_seen.contains(&domain),
                    !seeds_seen.contains(&loss.seed),
                ];
                if novelties == [true, true] || (!must_differ_in_both && novelties.contains(&true))
                {
                    domains_seen.insert(domain);
                    seeds_seen.insert(loss.seed);
                    cases.push((
                        loss.opening.title.clone(),
                        self.variant_losing(domain, loss),
                    ));
                }
            }
        }
        Patient {
            service: self.services[service].id,
            name: self.name_of(service),
            cases,
            is_well: &|service| service.watch.is_whole(),
        }
    }

    /// The variant of a loss, with this domain lost in place of the one that stood for it.
    fn variant_losing(&self, domain: usize, loss: &Loss) -> Variant {
        let outage = self.domains[loss.domain].outage(self.premise);
        let mut variant = loss.variant.clone();
        for assignment in variant.assignments.iter_mut().filter(|own| **own == outage) {
            *assignment = self.domains[domain].outage(self.premise);
        }
        variant
    }

    fn domain_figures(&self, domain: usize) -> Value {
        let losses = &self.losses[domain];
        let failures = self.failures(domain);
        let is_known = failures > 0 || losses.len() == self.premise.seed_count();
        let slowest = |times: Vec<Option<Duration>>| {
            let times: Option<Vec<Duration>> = times.into_iter().collect();
            Some(json_number(times?.into_iter().max()?.secs_f64()))
        };
        let short = self.staying_short(losses.iter()).into_iter();
        let has_room = self.domains.len() * self.services.len() <= MAX_PAIRS_IN_JSON;
        let services =
            self.services
                .iter()
                .enumerate()
                .filter(|_| has_room)
                .map(|(service, score)| {
                    let fates = losses.iter().map(|loss| loss.fates[service]);
                    json!({
                        "framework": score.framework,
                        "name": score.name,
                        "lowest": fates.clone().map(|fate| fate.watch.lowest).min(),
                        "at_end": fates.clone().map(|fate| fate.watch.healthy).min(),
                        "recovery_seconds": slowest(fates.map(|fate| fate.recovery).collect()),
                    })
                });
        let stand_in = losses.iter().find(|loss| loss.domain != domain);
        json!({
            "name": self.domains[domain].name,
            "agents": self.domains[domain].agents.len(),
            "survives": is_known.then_some(failures == 0),
            "recovery_seconds": slowest(losses.iter().map(|loss| loss.recovery()).collect()),
            "short": short.map(|service| self.services[service].name.as_str()).collect::<Value>(),
            "seeds_failed": failures,
            "like": stand_in.map(|loss| &self.domains[loss.domain].name),
            "services": services.collect::<Value>(),
        })
    }
}

/// The worst of some losses, and the first of those that are as bad.
fn worst<'a>(losses: impl Iterator<Item = &'a Rc<Loss>>) -> &'a Loss {
    losses
        .min_by_key(|loss| Reverse(loss.badness()))
        .expect("there is a loss")
}
