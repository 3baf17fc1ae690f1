//! How few agents will do? How large a quota can this team have?
//!
//! Both search one setting for the edge at which the checks stop holding.

use std::rc::Rc;

use serde_json::{Value, json};

use super::answer::{Answer, Cell, Opening, Verdict, with_seeds};
use super::premise::Premise;
use super::search::Edge;
use crate::analysis::experiment::runs::{Runs, Unanswered, gather};
use crate::analysis::experiment::trial::{Checking, RunSummary, Variant};
use crate::scenario::review::ValueRange;
use crate::scenario::settings::{RunningSettings, tables};
use crate::scenario::{Node, Path, Plot, wildcard};
use crate::units::text::{counted, grouped, join, json_number, listed};
use crate::units::{Time, distinct};

const MAX_NAMES: usize = 3;

/// The table has this many values on each side of the edge, and any that fail further on.
const VALUES_SHOWN: u64 = 3;

/// A search of one setting. Position 0 is the value that its asker would like best.
struct Search<'a> {
    premise: &'a Premise<'a>,
    setting: Path,
    range: ValueRange,
    has_checks: bool,
    /// The assignments that take tasks off the agents that they are on at time 0.
    unplacing: Vec<String>,
}

/// One value, under one seed.
struct Attempt {
    /// Why it is not good enough, unless it is.
    failure: Option<Failure>,
    summary: Option<Rc<RunSummary>>,
}

struct Failure {
    words: String,
    /// The service that ends short, if that is why.
    service: Option<Path>,
}

pub fn answer(premise: &Premise, runs: &mut Runs) -> Result<Answer, Unanswered> {
    let search = Search::new(premise, runs)?;
    let edge = Edge::find(search.range.count, |position| search.holds(position, runs))?;
    search.refuse_if_nothing_ran(&edge, runs)?;

    let found = edge.first_holding();
    let shown = search.positions_to_show(&edge);
    let tries = gather(
        shown
            .iter()
            .map(|&position| search.try_each_seed(position, runs)),
    )?;
    let tries_at = |position: u64| &tries[shown.partition_point(|own| *own < position)];
    let last_failing = found.unwrap_or(search.range.count).checked_sub(1);

    let mut sentence = match found {
        Some(position) => search.found_in_words(position, &tries_at(position)[0]),
        None => format!(
            "No value that was tried from {} will do.",
            search.range_in_words()
        ),
    };
    match last_failing.map(|position| (position, first_failure(tries_at(position)))) {
        Some((position, Some((_, failure)))) => {
            sentence += &format!(
                " With {}, {}",
                search.value_in_words(position),
                failure.words
            );
        }
        _ if search.value(0) == "0" => {}
        _ => {
            sentence += " That is the end of the range. Either the edge lies beyond it, or \
                nothing in the run puts this setting to the test.";
        }
    }
    let mut answer = premise.answer(Verdict::good_if(found.is_some()), sentence);
    search.add_caveats(&mut answer, &edge);
    if let Some(position) = found.filter(|_| !search.has_checks) {
        answer.caveats.extend(waiting_jobs(&tries_at(position)[0]));
    }
    if let Some(position) = last_failing {
        let holding = tries_at(position)
            .iter()
            .filter(|own| own.failure.is_none());
        let what = format!("{} will do", search.value(position));
        answer.note_disagreement(&what, holding.count(), premise.seed_count());
    }
    answer.method = search.method(&edge);

    let rows = shown
        .iter()
        .zip(&tries)
        .map(|(&position, tries)| search.row(position, tries));
    let mut rows: Vec<_> = rows.collect();
    if premise.question.largest {
        rows.reverse();
    }
    answer.add_table("Around the edge", &["Value", "Will it do?", "Why"], rows);
    for position in found.into_iter().chain(last_failing) {
        answer
            .exhibits
            .extend(search.opening(position, tries_at(position)));
    }
    answer.figures = search.figures(&edge);
    Ok(answer)
}

/// Without checks only services count, so a reader must be told if jobs suffer.
fn waiting_jobs(tried: &Attempt) -> Option<String> {
    let entries = tried.summary.as_ref()?.scores.job_entries();
    let waiting: u64 = entries.map(|(score, _)| score.waiting).sum();
    let tasks = counted(waiting, "task");
    (waiting > 0).then(|| {
        format!(
            "Jobs do not count, and that run ends with {tasks} waiting. Add a check if they matter."
        )
    })
}

fn first_failure(tries: &[Attempt]) -> Option<(usize, &Failure)> {
    let mut by_seed = tries.iter().enumerate();
    by_seed.find_map(|(seed, own)| Some((seed, own.failure.as_ref()?)))
}

impl<'a> Search<'a> {
    fn new(premise: &'a Premise, runs: &Runs) -> Result<Self, String> {
        let question = premise.question;
        let mut checks = premise.scenario.expectations.iter();
        let has_checks = checks.any(|check| check.what_if == question.what_if);
        if !has_checks && !premise.has_services() {
            return Err(
                "There is no check and no service, so nothing says what is good enough. \
                        Add an `expect` entry."
                    .into(),
            );
        }
        let setting = question.vary.clone().unwrap_or_default();
        let mut unplacing = Vec::new();
        if setting.first() == tables::AGENTS.name {
            let file = runs.document().resolved(question.what_if.as_deref());
            find_placements(&file, &Path::default(), &mut unplacing);
        }
        Ok(Self {
            premise,
            setting,
            range: ValueRange::parse(&question.from, &question.to)?,
            has_checks,
            unplacing,
        })
    }

    /// The index of a position's value in the range, which runs the other way if the largest value
    /// is wanted.
    fn index_in_range(&self, position: u64) -> u64 {
        if self.premise.question.largest {
            self.range.count - 1 - position
        } else {
            position
        }
    }

    fn value(&self, position: u64) -> String {
        self.range.text_at(self.index_in_range(position))
    }

    fn range_in_words(&self) -> String {
        format!(
            "{} to {}",
            self.range.text_at(0),
            self.range.text_at(self.range.count - 1)
        )
    }

    fn assignment(&self, position: u64) -> String {
        format!("{}={}", self.setting.as_typed(), self.value(position))
    }

    fn variant(&self, position: u64, seed: usize) -> Variant {
        let mut changes = self.unplacing.clone();
        changes.push(self.assignment(position));
        let checking = if self.has_checks {
            Checking::UntilDecided
        } else {
            Checking::Off
        };
        Variant {
            checking,
            ..self.premise.variant(&changes, seed)
        }
    }

    /// The other seeds are tried only if the first holds.
    fn holds(&self, position: u64, runs: &mut Runs) -> Result<bool, Unanswered> {
        if self.try_one(position, 0, runs)?.failure.is_some() {
            return Ok(false);
        }
        Ok(first_failure(&self.try_each_seed(position, runs)?).is_none())
    }

    fn try_each_seed(&self, position: u64, runs: &mut Runs) -> Result<Vec<Attempt>, Unanswered> {
        gather(
            self.premise
                .seeds()
                .map(|seed| self.try_one(position, seed, runs)),
        )
    }

    fn try_one(&self, position: u64, seed: usize, runs: &mut Runs) -> Result<Attempt, Unanswered> {
        let failing = |words| {
            Some(Failure {
                words,
                service: None,
            })
        };
        let result = runs.result(&self.variant(position, seed))?;
        let failure = match &result {
            Err(error) => failing(format!("it cannot be run. {error}")),
            Ok(run) => match &run.stop_notice {
                Some(notice) => failing(format!("it is not known. {notice}")),
                None if self.has_checks => failed_checks_in_words(run).and_then(failing),
                None => self.failure_of_services(run),
            },
        };
        Ok(Attempt {
            failure,
            summary: result.ok(),
        })
    }

    /// Says which services end short, if any do.
    fn failure_of_services(&self, run: &RunSummary) -> Option<Failure> {
        let short: Vec<_> = run.scores.short_services().collect();
        let (first, _) = short.first()?;
        let each = short.iter().map(|(score, service)| {
            let name = self.premise.service_name(score);
            format!(
                "{name} ends with {} of {}",
                grouped(service.watch.healthy),
                grouped(service.watch.wanted)
            )
        });
        Some(Failure {
            words: format!("{}.", listed(&each.collect::<Vec<_>>(), MAX_NAMES)),
            service: Some(first.path()),
        })
    }

    /// A misspelt setting fails at every value, and that is no answer.
    fn refuse_if_nothing_ran(&self, edge: &Edge, runs: &mut Runs) -> Result<(), Unanswered> {
        let mut last_error = String::new();
        for &position in edge.tried.keys() {
            match runs.result(&self.variant(position, 0))? {
                Ok(_) => return Ok(()),
                Err(error) => last_error = error,
            }
        }
        Err(last_error.into())
    }

    fn positions_to_show(&self, edge: &Edge) -> Vec<u64> {
        let found = edge.first_holding().unwrap_or(self.range.count);
        let near = found.saturating_sub(VALUES_SHOWN)..found + VALUES_SHOWN;
        let relapses = edge.relapses().into_iter().take(VALUES_SHOWN as usize);
        distinct(
            edge.tried
                .range(near)
                .map(|(position, _)| *position)
                .chain(relapses),
        )
    }

    fn found_in_words(&self, position: u64, tried: &Attempt) -> String {
        let value = self.value(position);
        let largest = self.premise.question.largest;
        let (["agents", _, "count"], false) = (&self.setting.keys()[..], largest) else {
            let extreme = if largest { "largest" } else { "smallest" };
            return format!(
                "{value} is the {extreme} value of {} that will do.",
                self.setting.as_typed()
            );
        };
        let total = tried.summary.as_ref().map_or(0, |run| run.scores.agents);
        let mut whole = format!("{} will do", counted(total, "agent"));
        if !self.has_checks {
            whole += " for the services";
        }
        if value != total.to_string() {
            whole += &format!(", with {}", self.value_in_words(position));
        }
        let now = grouped(self.premise.scenario.agents.len());
        format!("{whole}. The cluster now has {now}.")
    }

    fn value_in_words(&self, position: u64) -> String {
        let value = self.value(position);
        match self.setting.keys()[..] {
            ["agents", wildcard::WILDCARD, "count"] => format!("{value} in each group"),
            ["agents", group, "count"] => format!("{value} in {group}"),
            _ => value,
        }
    }

    fn add_caveats(&self, answer: &mut Answer, edge: &Edge) {
        let relapses: Vec<String> = edge
            .relapses()
            .into_iter()
            .map(|own| self.value(own))
            .collect();
        if !relapses.is_empty() {
            let further = if self.premise.question.largest {
                "smaller"
            } else {
                "larger"
            };
            answer.caveats.push(format!(
                "The result is not monotonic: it fails again at {}, so a {further} value is not always safe.",
                listed(&relapses, MAX_NAMES + 2)
            ));
        }
        if !self.unplacing.is_empty() {
            let caveat = "Each run starts empty, since the agents that tasks are now on may be gone. \
                          A Spark or a Jenkins that has no work then takes no room.";
            answer.caveats.push(caveat.into());
        }
    }

    fn method(&self, edge: &Edge) -> String {
        let goal = if self.has_checks {
            "every check holds"
        } else {
            "every service ends whole"
        };
        let tried = match edge.tried.len() as u64 {
            all if all == self.range.count => "Every value".into(),
            some => format!("{some} of the {} values", grouped(self.range.count)),
        };
        let verb = if edge.tried.len() as u64 == self.range.count {
            "was"
        } else {
            "were"
        };
        format!(
            "{tried} of {} from {} {verb} tried. A value will do if {goal}, with {}.",
            self.setting.as_typed(),
            self.range_in_words(),
            self.premise.seeds_in_words()
        )
    }

    /// The run of the first seed that fails, or else of the first seed.
    fn opening(&self, position: u64, tries: &[Attempt]) -> Option<Opening> {
        let failure = first_failure(tries);
        let seed = failure.map_or(0, |(seed, _)| seed);
        tries[seed].summary.as_ref()?;
        let title = self
            .premise
            .title(&self.assignment(position).replacen('=', " = ", 1), seed);
        let mut opening = Opening::new(&title, &self.variant(position, seed), Time::NEVER);
        opening.selection = failure.and_then(|(_, failure)| failure.service.clone());
        if !self.premise.has_services() {
            opening.plot = Plot::Jobs;
        }
        Some(opening)
    }

    fn row(&self, position: u64, tries: &[Attempt]) -> Vec<Cell> {
        let failed = tries.iter().filter(|own| own.failure.is_some()).count();
        let (result, why) = match first_failure(tries) {
            Some((_, failure)) => (
                format!("No{}", with_seeds(failed, tries.len())),
                failure.words.clone(),
            ),
            None if self.has_checks => ("Yes".into(), "every check holds.".into()),
            None => ("Yes".into(), "every service ends whole.".into()),
        };
        let opens = self.opening(position, tries);
        let cell = |text: String| Cell {
            opens: opens.clone(),
            ..Cell::plain(text)
        };
        vec![
            cell(self.value(position)),
            cell(result).bad_if(failed > 0),
            cell(why),
        ]
    }

    fn figures(&self, edge: &Edge) -> Value {
        let number = |position| json_number(self.range.number_at(self.index_in_range(position)));
        let tried = edge.tried.iter();
        let tried =
            tried.map(|(&position, holds)| json!({ "value": number(position), "holds": holds }));
        json!({
            "value": edge.first_holding().map(number),
            "set": edge.first_holding().map(|position| self.assignment(position)),
            "monotonic": edge.relapses().is_empty(),
            "tried": tried.collect::<Value>(),
        })
    }
}

fn failed_checks_in_words(run: &RunSummary) -> Option<String> {
    let failed = run.failed_checks();
    let each = failed.map(|check| format!("the check “{}” fails: {}", check.title, check.evidence));
    let each: Vec<String> = each.take(MAX_NAMES).collect();
    (!each.is_empty()).then(|| format!("{}.", join(each, "; ")))
}

/// Adds an assignment that empties each `running_on` within a table.
fn find_placements(table: &Node, path: &Path, assignments: &mut Vec<String>) {
    for (key, node) in table.entries() {
        if key == RunningSettings::RUNNING_ON.name() && !node.is_table() {
            assignments.push(RunningSettings::RUNNING_ON.assign_in(path, "[]"));
        } else {
            find_placements(node, &path.child(key), assignments);
        }
    }
}
