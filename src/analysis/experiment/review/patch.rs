//! Can we patch every agent, and how many at a time?
//!
//! A roll waits for services to be whole before each batch, so almost any roll ends. What counts is
//! what happens while a batch is out: whether its instances find room elsewhere, and how few are
//! left meanwhile.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use toml_edit::InlineTable;

use super::answer::{Answer, Cell, Opening, Verdict, times_in_words, with_seeds};
use super::premise::Premise;
use super::search::bisect;
use crate::analysis::experiment::runs::{Runs, Unanswered, gather};
use crate::analysis::experiment::trial::{RunSummary, Variant};
use crate::analysis::observe::ledger::{Roll, ServiceWatch};
use crate::model::EventKind;
use crate::scenario::Path;
use crate::scenario::settings::{EventSettings, tables};
use crate::units::text::{counted, grouped, json_number, listed, percent};
use crate::units::{Duration, Time};

/// The time first allowed for a batch to come back and for services to settle.
const TURNAROUND: Duration = Duration::from_secs(20);

/// A roll has stalled once a batch has taken this much longer than its time out.
const PATIENCE: Duration = Duration::from_secs(10 * 60);

/// A roll that is still getting on when its run ends is given twice the time, this many times.
const MAX_EXTENSIONS: u32 = 5;

const MAX_NAMES: usize = 4;

struct Patching<'a> {
    premise: &'a Premise<'a>,
    target: Path,
    agents: u64,
}

/// One roll, with one size of batch and one seed.
struct Attempt {
    /// The run, at the moment of its failure or else at its start.
    opening: Opening,
    /// How long it took, if it finished.
    length: Option<Duration>,
    /// Why it is not good enough, unless it is.
    failure: Option<String>,
    /// The services of one instance, which were down for a while.
    interrupted: Vec<String>,
}

pub fn answer(premise: &Premise, runs: &mut Runs) -> Result<Answer, Unanswered> {
    let patching = Patching::new(premise)?;
    let mut tried: BTreeMap<u64, Vec<Attempt>> = BTreeMap::new();
    let mut fails = |batch: u64| {
        let attempts = gather(
            premise
                .seeds()
                .map(|seed| patching.attempt(batch, seed, runs)),
        )?;
        let has_failed = first_failed(&attempts).is_some();
        tried.insert(batch, attempts);
        Ok::<_, Unanswered>(has_failed)
    };
    let best = match premise.question.batch {
        Some(batch) => (!fails(batch)?).then_some(batch),
        None => {
            let largest = bisect(1..patching.agents + 1, &mut fails)? - 1;
            // The one below shows whether that was only luck.
            if largest > 1 {
                fails(largest - 1)?;
            }
            (largest > 0).then_some(largest)
        }
    };
    Ok(patching.answer(best, &tried))
}

fn first_failed(attempts: &[Attempt]) -> Option<&Attempt> {
    attempts.iter().find(|attempt| attempt.failure.is_some())
}

fn count_failed(attempts: &[Attempt]) -> usize {
    attempts
        .iter()
        .filter(|attempt| attempt.failure.is_some())
        .count()
}

fn length_in_words(attempts: &[Attempt]) -> String {
    // A run that has failed is not followed to its end.
    if attempts.iter().any(|attempt| attempt.length.is_none()) {
        return "Not worked out".into();
    }
    times_in_words(attempts.iter().filter_map(|attempt| attempt.length))
}

impl<'a> Patching<'a> {
    fn new(premise: &'a Premise) -> Result<Self, String> {
        premise.need_services()?;
        let every_agent = || Path::new(&[tables::AGENTS.name]);
        let target = premise.question.target.clone().unwrap_or_else(every_agent);
        let actors = premise.scenario.actors_at(&target);
        let agents = actors.iter().filter_map(|actor| actor.agent()).count() as u64;
        if agents == 0 {
            return Err(format!("`{target}` names no agents."));
        }
        Ok(Self {
            premise,
            target,
            agents,
        })
    }

    /// No service may be short for this long.
    fn longest_dip(&self) -> Duration {
        self.premise
            .question
            .within
            .unwrap_or(self.premise.question.time_out)
    }

    fn variant(&self, batch: u64, seed: usize, end: Time) -> Variant {
        let mut settings = InlineTable::new();
        settings.insert(EventSettings::BATCH.name(), (batch as i64).into());
        settings.insert(
            EventSettings::FOR.name(),
            self.premise.question.time_out.to_string().into(),
        );
        let roll = self.premise.event(EventKind::Roll, &self.target, settings);
        let start = self.premise.start();
        self.premise.watched_variant(Some(roll), start, end, seed)
    }

    fn attempt(&self, batch: u64, seed: usize, runs: &mut Runs) -> Result<Attempt, Unanswered> {
        let time_out = self.premise.question.time_out;
        let expected = (time_out + TURNAROUND) * self.agents.div_ceil(batch);
        let name = self.premise.event_name(EventKind::Roll);
        let title = self
            .premise
            .title(&format!("Patching {batch} at a time"), seed);
        for extensions in 0..=MAX_EXTENSIONS {
            let end = self.premise.start() + expected * (1 << extensions);
            let variant = self.variant(batch, seed, end);
            let run = runs.summary(&variant)?;
            let found = run.scores.rolls.iter().find(|(own, _)| *own == name);
            let (_, roll) = found.ok_or_else(|| "The roll never began.".to_owned())?;
            let attempt = self.judge(
                &run,
                *roll,
                end,
                Opening::new(&title, &variant, roll.started),
            );
            if attempt.length.is_some() || attempt.failure.is_some() {
                return Ok(attempt);
            }
        }
        Err(format!("Patching {batch} at a time goes on for too long to simulate.").into())
    }

    fn judge(&self, run: &RunSummary, roll: Roll, end: Time, opening: Opening) -> Attempt {
        let mut attempt = Attempt {
            opening,
            length: roll.length(),
            failure: None,
            interrupted: Vec::new(),
        };
        for (score, service) in run.scores.services() {
            let name = self.premise.service_name(score);
            if attempt.failure.is_none()
                && let Some((words, at)) = self.failure_of(&service.watch, end)
            {
                attempt.failure = Some(format!("{name} {words}."));
                attempt.opening = attempt.opening.at(at).selecting(score.path());
            }
            if service.watch.wanted == 1 && service.watch.was_hit() {
                attempt.interrupted.push(name);
            }
        }
        let has_stalled = roll.length().is_none()
            && end - roll.last_progress > self.premise.question.time_out + PATIENCE;
        if has_stalled && attempt.failure.is_none() {
            let done = grouped(roll.agents_done);
            attempt.failure = Some(format!(
                "it stalls with {done} of {} done.",
                counted(roll.agents, "agent")
            ));
            attempt.opening.at = end;
        }
        attempt
    }

    /// What is wrong with how a service fares, in words that follow its name, and when it shows.
    fn failure_of(&self, watch: &ServiceWatch, end: Time) -> Option<(String, Time)> {
        let of_wanted = |count: u64| {
            format!(
                "{} of {}",
                grouped(count),
                counted(watch.wanted, "instance")
            )
        };
        let (dip_from, dip) = watch.longest_dip(end);
        let floor = self.premise.question.keep * watch.wanted.min(watch.wanted_before) as f64;
        if dip >= self.longest_dip() && watch.was_short_before() {
            Some((
                format!(
                    "has only {} before any agent is touched",
                    of_wanted(watch.healthy_before)
                ),
                watch.from,
            ))
        } else if watch.wanted > 1 && watch.was_hit() && (watch.lowest as f64) < floor {
            Some((
                format!("falls to {}", of_wanted(watch.lowest)),
                watch.lowest_at,
            ))
        } else if dip >= self.longest_dip() {
            let at = dip_from + self.longest_dip().scaled(0.5);
            Some((format!("is short for {} on end", dip.roughly()), at))
        } else {
            None
        }
    }

    fn answer(&self, best: Option<u64>, tried: &BTreeMap<u64, Vec<Attempt>>) -> Answer {
        let first_too_many = tried.range(best.map_or(0, |batch| batch + 1)..).next();
        let too_many =
            first_too_many.and_then(|(batch, attempts)| Some((batch, first_failed(attempts)?)));
        let agents_take = match self.agents {
            1 => "The one agent then takes".to_owned(),
            count => format!("The {} then take", counted(count, "agent")),
        };
        let mut sentence = match best {
            Some(batch) => format!(
                "Yes, {}{} at a time. {agents_take} {}.",
                if self.premise.question.batch.is_some() {
                    ""
                } else {
                    "up to "
                },
                grouped(batch),
                length_in_words(&tried[&batch])
            ),
            None => "No.".into(),
        };
        if let Some((batch, attempt)) = too_many {
            let failure = attempt.failure.as_deref().unwrap_or_default();
            sentence += &format!(" With {} at a time, {failure}", grouped(batch));
        }
        let mut answer = self
            .premise
            .answer(Verdict::good_if(best.is_some()), sentence);
        if let Some((batch, attempts)) = first_too_many {
            answer.note_disagreement(
                &format!("{batch} at a time fails"),
                count_failed(attempts),
                attempts.len(),
            );
        }
        if let Some(best) = best {
            let unlucky = tried
                .range(..best)
                .find(|(_, attempts)| count_failed(attempts) > 0);
            answer.caveats.extend(unlucky.map(|(batch, _)| {
                format!("The result is not monotonic: it fails with {batch} at a time, so fewer are not always safe.")
            }));
            let attempt = &tried[&best][0];
            if !attempt.interrupted.is_empty() {
                let names = listed(&attempt.interrupted, MAX_NAMES);
                answer.caveats.push(format!(
                    "A service of one instance is down while it moves: {names}."
                ));
            }
            answer.exhibits.push(attempt.opening.clone());
        }
        answer
            .exhibits
            .extend(too_many.map(|(_, attempt)| attempt.opening.clone()));
        answer.method = self.method();
        let rows = tried
            .iter()
            .map(|(&batch, attempts)| row(batch, attempts))
            .collect();
        answer.add_table(
            "Each size of batch that was tried",
            &["At a time", "Will it do?", "It takes", "Why"],
            rows,
        );
        answer.figures = figures(best, tried);
        answer
    }

    fn method(&self) -> String {
        let question = self.premise.question;
        format!(
            "From {}, agents are drained in order of name, and each batch is out for {}, with {}. \
             A batch will do if each service keeps {} of its instances, and none is short for {} on end.",
            self.premise.start().clock(0),
            question.time_out.in_words(),
            self.premise.seeds_in_words(),
            percent(question.keep),
            self.longest_dip().in_words()
        )
    }
}

fn row(batch: u64, attempts: &[Attempt]) -> Vec<Cell> {
    let failed = count_failed(attempts);
    let shown = first_failed(attempts).unwrap_or(&attempts[0]);
    let verdict = match failed {
        0 => "Yes".into(),
        _ => format!("No{}", with_seeds(failed, attempts.len())),
    };
    let length = length_in_words(attempts);
    let why = shown
        .failure
        .as_deref()
        .unwrap_or("every service finds room in time.");
    let opening = &shown.opening;
    vec![
        opening.cell(grouped(batch)),
        opening.cell(verdict).bad_if(failed > 0),
        opening.cell(length),
        opening.cell(why),
    ]
}

fn figures(best: Option<u64>, tried: &BTreeMap<u64, Vec<Attempt>>) -> Value {
    let longest = best.and_then(|batch| tried[&batch].iter().filter_map(|own| own.length).max());
    let tried = tried.iter().map(|(batch, attempts)| {
        let failure = first_failed(attempts).and_then(|attempt| attempt.failure.as_ref());
        json!({ "batch": batch, "holds": failure.is_none(), "why": failure })
    });
    json!({
        "batch": best,
        "seconds": longest.map(|length| json_number(length.secs_f64())),
        "tried": tried.collect::<Value>(),
    })
}
