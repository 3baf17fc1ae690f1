//! Will this deploy fit, and how long will it take?

use std::rc::Rc;

use serde_json::{Value, json};
use toml_edit::InlineTable;

use super::answer::{Answer, Cell, Opening, Verdict, counts_in_words, times_in_words, with_seeds};
use super::cure::{self, Patient};
use super::premise::Premise;
use crate::analysis::diagnose::demand::LONG_WAIT;
use crate::analysis::experiment::runs::{Runs, Unanswered, gather};
use crate::analysis::experiment::trial::{RunSummary, Variant};
use crate::analysis::observe::ledger::Deployment;
use crate::analysis::observe::scores::{ServiceScore, WorkloadScore};
use crate::model::EventKind;
use crate::scenario::settings::EventSettings;
use crate::units::text::{counted, grouped, join, json_number};
use crate::units::{Duration, Time};

/// A deployment that is still getting on when its run ends is watched for this many times as long,
/// up to [`MAX_EXTENSIONS`] times.
const EXTENSION: u64 = 4;
const MAX_EXTENSIONS: usize = 3;

/// A deployment is stuck once no further instance has been ready for this many times [`LONG_WAIT`].
const PATIENCE: u64 = 3;

/// The runs of one deploy, by seed.
struct Rehearsal<'a> {
    premise: &'a Premise<'a>,
    start: Time,
    end: Time,
    variants: Vec<Variant>,
    summaries: Vec<Rc<RunSummary>>,
}

/// One service's deployment, by seed.
struct Rollout<'a> {
    score: &'a WorkloadScore,
    by_seed: Vec<(ServiceScore, Deployment)>,
}

pub fn answer(premise: &Premise, runs: &mut Runs) -> Result<Answer, Unanswered> {
    let (start, last_start, event) = deploy_event(premise)?;
    let mut rehearsal = Rehearsal::new(
        premise,
        start,
        premise.end_of_watch(last_start),
        &event,
        runs,
    )?;
    for _ in 0..MAX_EXTENSIONS {
        if !rehearsal.is_getting_on() {
            break;
        }
        let end = start + (rehearsal.end - start) * EXTENSION;
        rehearsal = Rehearsal::new(premise, start, end, &event, runs)?;
    }
    rehearsal.answer(runs)
}

/// When the first and the last deploy begin, and the assignment that adds the question's own.
fn deploy_event(premise: &Premise) -> Result<(Time, Time, Option<String>), String> {
    let question = premise.question;
    let Some(app) = &question.target else {
        let deploys = premise
            .scenario
            .events
            .iter()
            .filter(|event| event.kind == EventKind::Deploy);
        let times = deploys.map(|event| event.schedule.at);
        let times = times.clone().min().zip(times.max());
        let (first, last) =
            times.ok_or("The scenario has no `deploy` event, so name the app to deploy.")?;
        return Ok((first, last, None));
    };
    let mut settings = InlineTable::new();
    let sizes = [
        (
            EventSettings::INSTANCES.name(),
            question.instances.map(|count| count.to_string()),
        ),
        (
            EventSettings::CPUS.name(),
            question.cpus.map(|cpus| cpus.to_string()),
        ),
        (
            EventSettings::MEM.name(),
            question.mem.map(|mem| mem.to_string()),
        ),
    ];
    for (key, size) in sizes {
        settings.extend(size.map(|size| (key, size)));
    }
    let event = premise.event(EventKind::Deploy, app, settings);
    Ok((premise.start(), premise.start(), Some(event)))
}

impl<'a> Rehearsal<'a> {
    fn new(
        premise: &'a Premise,
        start: Time,
        end: Time,
        event: &Option<String>,
        runs: &mut Runs,
    ) -> Result<Self, Unanswered> {
        let variant_of = |seed| premise.watched_variant(event.clone(), start, end, seed);
        let variants: Vec<Variant> = premise.seeds().map(variant_of).collect();
        Ok(Self {
            premise,
            start,
            end,
            summaries: gather(variants.iter().map(|variant| runs.summary(variant)))?,
            variants,
        })
    }

    /// The services that the question is about, and that were deployed with every seed.
    fn rollouts(&self) -> Vec<Rollout<'_>> {
        let target = self.premise.question.target.as_ref();
        let named = target.map(|path| self.premise.scenario.workloads_at(path));
        let mut rollouts = Vec::new();
        for (score, _) in self.summaries[0].scores.services() {
            let by_seed = self.summaries.iter().map(|run| {
                let service = *run.scores.workload(score.id).service()?;
                Some((
                    service,
                    service.deployment.filter(|own| own.started >= self.start)?,
                ))
            });
            if named.as_ref().is_none_or(|ids| ids.contains(&score.id))
                && let Some(by_seed) = by_seed.collect()
            {
                rollouts.push(Rollout { score, by_seed });
            }
        }
        rollouts
    }

    fn is_stuck(&self, deployment: Deployment) -> bool {
        deployment.finished.is_none() && self.end - deployment.last_progress >= LONG_WAIT * PATIENCE
    }

    /// Whether a deployment has neither finished nor stuck.
    fn is_getting_on(&self) -> bool {
        let rollouts = self.rollouts();
        let mut deployments = rollouts.iter().flat_map(Rollout::deployments);
        deployments.any(|own| own.finished.is_none() && !self.is_stuck(own))
    }

    fn has_failed(&self, deployment: Deployment) -> bool {
        let so_far = deployment.length().unwrap_or(self.end - deployment.started);
        self.is_stuck(deployment)
            || self
                .premise
                .question
                .within
                .is_some_and(|allowed| so_far > allowed)
    }

    fn answer(&self, runs: &mut Runs) -> Result<Answer, Unanswered> {
        let rollouts = self.rollouts();
        if rollouts.is_empty() {
            return Err(format!(
                "No deployment began at {}. The app may not be running by then.",
                self.start.clock(0)
            )
            .into());
        }
        let failures = |rollout: &Rollout| {
            rollout
                .deployments()
                .filter(|own| self.has_failed(*own))
                .count()
        };
        let (verdict, word) = if rollouts.iter().any(|rollout| failures(rollout) > 0) {
            (Verdict::Bad, "No.")
        } else if self.is_getting_on() {
            (Verdict::Unknown, "Not known.")
        } else {
            (Verdict::Good, "Yes.")
        };
        let each = rollouts.iter().map(|rollout| self.in_words(rollout));
        let mut answer = self
            .premise
            .answer(verdict, format!("{word} {}", join(each, " ")));
        answer.method = self.method();

        let mut cure_rows = Vec::new();
        let mut figures = Vec::new();
        for rollout in &rollouts {
            let name = self.premise.service_name(rollout.score);
            answer.note_disagreement(
                &format!("the deploy of {name} fails"),
                failures(rollout),
                self.variants.len(),
            );
            let mut own_figures = rollout.figures();
            if let Some(patient) = self.patient(rollout) {
                let diagnosis = patient.diagnose(runs)?;
                cure_rows.extend(patient.rows(&diagnosis, &rollout.score.path()));
                own_figures["stuck"] = diagnosis.figures(&rollout.score.name);
            }
            figures.push(own_figures);
        }
        let rows = rollouts.iter().map(|rollout| self.row(rollout)).collect();
        answer.add_table(
            "Each deployment",
            &[
                "Service",
                "It takes",
                "Fewest healthy",
                "New instances ready",
            ],
            rows,
        );
        answer.add_table("What is stuck", &cure::HEADINGS, cure_rows);
        answer
            .exhibits
            .push(self.opening(&rollouts[0], rollouts[0].worst_seed()));
        answer.figures = json!({ "fits": self.fits(&rollouts), "deployments": figures });
        Ok(answer)
    }

    /// Whether every deployment finishes. That is not known if none is stuck and one is still going.
    fn fits(&self, rollouts: &[Rollout]) -> Option<bool> {
        let mut deployments = rollouts.iter().flat_map(Rollout::deployments);
        if deployments.any(|own| self.is_stuck(own)) {
            Some(false)
        } else if self.is_getting_on() {
            None
        } else {
            Some(true)
        }
    }

    fn in_words(&self, rollout: &Rollout) -> String {
        let name = self.premise.service_name(rollout.score);
        let (service, deployment) = rollout.by_seed[rollout.worst_seed()];
        let ready = format!(
            "{} of {} ready",
            grouped(deployment.ready),
            counted(service.wanted, "new instance")
        );
        let Some(length) = deployment.length() else {
            if self.is_stuck(deployment) {
                return format!("The deploy of {name} sticks, with {ready}.");
            }
            let watched = (self.end - deployment.started).in_words();
            return format!("The deploy of {name} is still going after {watched}, with {ready}.");
        };
        let allowed = match self.premise.question.within {
            Some(allowed) if length > allowed => {
                format!(", where {} is allowed", allowed.in_words())
            }
            _ => String::new(),
        };
        let takes = times_in_words(rollout.deployments().filter_map(Deployment::length));
        let fewest = counted(rollout.lowest().min().unwrap_or(0), "healthy instance");
        format!(
            "The deploy of {name} takes {takes}{allowed}, and it never has fewer than {fewest}."
        )
    }

    fn method(&self) -> String {
        let what = match self.premise.question.target {
            Some(_) => "A new release is deployed",
            None => "The scenario's own deploys begin",
        };
        format!(
            "{what} at {}, and the run goes on for {}, with {}. A deploy sticks if no more instances are ready for {}.",
            self.start.clock(0),
            (self.end - self.start).in_words(),
            self.premise.seeds_in_words(),
            (LONG_WAIT * PATIENCE).in_words()
        )
    }

    fn opening(&self, rollout: &Rollout, seed: usize) -> Opening {
        let name = self.premise.service_name(rollout.score);
        let title = self.premise.title(&format!("Deploying {name}"), seed);
        let (_, deployment) = rollout.by_seed[seed];
        Opening::new(&title, &self.variants[seed], deployment.started)
            .selecting(rollout.score.path())
    }

    fn row(&self, rollout: &Rollout) -> Vec<Cell> {
        let seed = rollout.worst_seed();
        let (service, deployment) = rollout.by_seed[seed];
        let opening = self.opening(rollout, seed);
        let ending = opening.at(deployment.finished.unwrap_or(Time::NEVER));
        let unfinished = rollout
            .deployments()
            .filter(|own| own.finished.is_none())
            .count();
        let takes = match unfinished {
            0 => times_in_words(rollout.deployments().filter_map(Deployment::length)),
            _ => format!(
                "It does not finish{}",
                with_seeds(unfinished, self.variants.len())
            ),
        };
        let ready = rollout.deployments().map(|own| {
            if own.finished.is_some() {
                service.wanted
            } else {
                own.ready
            }
        });
        let lowest = format!(
            "{}, from {}",
            counts_in_words(rollout.lowest()),
            grouped(service.watch.healthy_before)
        );
        vec![
            opening.cell(self.premise.service_name(rollout.score)),
            ending.cell(takes).bad_if(self.has_failed(deployment)),
            opening.at(service.watch.lowest_at).cell(lowest),
            ending.cell(format!(
                "{} of {}",
                counts_in_words(ready),
                grouped(service.wanted)
            )),
        ]
    }

    fn patient(&self, rollout: &Rollout) -> Option<Patient<'static>> {
        let stuck = self
            .premise
            .seeds()
            .filter(|&seed| self.is_stuck(rollout.by_seed[seed].1));
        let cases: Vec<_> = stuck
            .map(|seed| {
                (
                    self.opening(rollout, seed).title,
                    self.variants[seed].clone(),
                )
            })
            .collect();
        (!cases.is_empty()).then(|| Patient {
            service: rollout.score.id,
            name: self.premise.service_name(rollout.score),
            cases,
            is_well: &|service| service.deployment.is_some_and(|own| own.finished.is_some()),
        })
    }
}

impl Rollout<'_> {
    fn deployments(&self) -> impl Iterator<Item = Deployment> + Clone {
        self.by_seed.iter().map(|(_, deployment)| *deployment)
    }

    fn lowest(&self) -> impl Iterator<Item = u64> + Clone {
        self.by_seed.iter().map(|(service, _)| service.watch.lowest)
    }

    /// The first of the seeds with which it takes longest.
    fn worst_seed(&self) -> usize {
        let length_with =
            |seed: &usize| self.by_seed[*seed].1.length().unwrap_or(Duration::FOREVER);
        (0..self.by_seed.len())
            .rev()
            .max_by_key(length_with)
            .expect("there is a seed")
    }

    fn figures(&self) -> Value {
        let (service, deployment) = self.by_seed[self.worst_seed()];
        json!({
            "framework": self.score.framework,
            "name": self.score.name,
            "wanted": service.wanted,
            "seconds": deployment.length().map(|length| json_number(length.secs_f64())),
            "lowest": self.lowest().min(),
            "stuck": null,
        })
    }
}
