//! The smallest change that makes a service whole, or lets its deployment finish.
//!
//! Two kinds are looked for, since they are not for a program to weigh against each other: a change
//! of settings alone, and the fewest agents. If neither is enough, a second change is tried on top
//! of the first that gets past the obstacle.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Value, json};

use super::answer::{Cell, Opening};
use super::search::bisect;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::experiment::remedies::{Complaint, Effect, Remedy, remedies_for};
use crate::analysis::experiment::runs::{Runs, Unanswered, gather};
use crate::analysis::experiment::trial::{RunSummary, Variant};
use crate::analysis::observe::scores::ServiceScore;
use crate::model::GroupSettings;
use crate::scenario::settings::tables;
use crate::scenario::{Assignment, Path, Scenario};
use crate::units::text::{counted, join, listed};
use crate::units::{Time, WorkloadId};

/// Adding to every group is too coarse a step for a cluster of more groups than this.
const MAX_GROUPS_GROWN: usize = 6;

/// No group is grown by more than its own size, or this many if it is smaller.
const MIN_GROWTH_TRIED: u64 = 8;

/// A change that cures one run is tried on this many of the other cases.
const MAX_CONFIRMATIONS: usize = 7;

/// The column headings of [`Patient::rows`].
pub const HEADINGS: [&str; 3] = ["Service", "Why", "The smallest change that cures it"];

/// A service that needs a cure.
pub struct Patient<'a> {
    pub service: WorkloadId,
    pub name: String,
    /// The runs in which it needs one, each with its title. The search uses the first.
    pub cases: Vec<(String, Variant)>,
    pub is_well: &'a dyn Fn(&ServiceScore) -> bool,
}

/// A change that has been seen to cure.
pub struct Cure {
    remedy: Remedy,
    agents_added: u64,
    /// The worst thing that it does to other work, if anything.
    harm: Option<String>,
}

/// Why a service is unwell, and what cures it.
pub struct Diagnosis {
    wait: Option<Wait>,
    /// This is `None` while they are still being looked for.
    cures: Option<Vec<Cure>>,
}

impl Patient<'_> {
    pub fn diagnose(&self, runs: &mut Runs) -> Result<Diagnosis, Unanswered> {
        let (_, variant) = &self.cases[0];
        let before = runs.summary(variant)?;
        let cures = match self.cures(runs) {
            Ok(cures) => Some(cures),
            Err(Unanswered::Pending) => None,
            Err(Unanswered::Refused(_)) => Some(Vec::new()),
        };
        Ok(Diagnosis {
            wait: self.wait_in(&before).cloned(),
            cures,
        })
    }

    /// The rows for a table with [`HEADINGS`], one for each cure.
    pub fn rows(&self, diagnosis: &Diagnosis, path: &Path) -> Vec<Vec<Cell>> {
        let (title, variant) = &self.cases[0];
        let unwell = Opening::new(title, variant, Time::NEVER).selecting(path.clone());
        let mut cells: Vec<Cell> = Vec::new();
        for cure in diagnosis.cures.iter().flatten() {
            let title = format!("{title}: {}", cure.remedy.title);
            let cured = Opening::new(&title, &with_remedy(variant, &cure.remedy), Time::NEVER);
            let lead = if cells.is_empty() { "" } else { "Or: " };
            let words = format!("{lead}{}", cure.in_words());
            cells.push(cured.selecting(path.clone()).cell(words));
        }
        if cells.is_empty() {
            cells.push(Cell::plain(match diagnosis.cures {
                Some(_) => "None of the changes that were tried cures it.",
                None => "Looking for one…",
            }));
        }
        let why = format!("{title}: {}", diagnosis.why());
        let mut rows: Vec<Vec<Cell>> = Vec::new();
        for cell in cells {
            // Only the first row names the service, and says why it is unwell.
            if rows.is_empty() {
                rows.push(vec![unwell.cell(&self.name), unwell.cell(&why), cell]);
            } else {
                rows.push(vec![Cell::plain(""), Cell::plain(""), cell]);
            }
        }
        rows
    }

    fn wait_in<'r>(&self, run: &'r RunSummary) -> Option<&'r Wait> {
        run.waiting
            .iter()
            .find(|wait| wait.workload == self.service)
    }

    fn cures(&self, runs: &mut Runs) -> Result<Vec<Cure>, Unanswered> {
        let nothing = Remedy {
            title: String::new(),
            assignments: Vec::new(),
        };
        let cures = self.cures_after(&nothing, runs)?;
        if !cures.is_empty() {
            return Ok(cures);
        }
        match self.first_step(&nothing, runs)? {
            Some(step) => self.cures_after(&step, runs),
            None => Ok(Vec::new()),
        }
    }

    /// The first remedy that adds no agent, and after which something else is in the way.
    fn first_step(&self, nothing: &Remedy, runs: &mut Runs) -> Result<Option<Remedy>, Unanswered> {
        let (_, variant) = &self.cases[0];
        let cause_in = |run: &RunSummary| self.wait_in(run).map(Wait::cause);
        let cause = cause_in(&*runs.summary(variant)?);
        for remedy in self.remedies_after(nothing, runs)? {
            if !adds_agents(&remedy)
                && let Ok(after) = runs.result(&with_remedy(variant, &remedy))?
                && cause_in(&after) != cause
            {
                return Ok(Some(remedy));
            }
        }
        Ok(None)
    }

    /// The remedies for the wait that is left after `step`. Each includes that step.
    fn remedies_after(&self, step: &Remedy, runs: &mut Runs) -> Result<Vec<Remedy>, Unanswered> {
        let variant = with_remedy(&self.cases[0].1, step);
        let run = runs.summary(&variant)?;
        let Some(wait) = self.wait_in(&run) else {
            return Ok(Vec::new());
        };
        let remedies = remedies_for(
            &Complaint::from_wait(wait, &run),
            &*runs.scenario(&variant)?,
        );
        Ok(remedies.iter().map(|remedy| step.then(remedy)).collect())
    }

    fn cures_after(&self, step: &Remedy, runs: &mut Runs) -> Result<Vec<Cure>, Unanswered> {
        let remedies = self.remedies_after(step, runs)?;
        let (hardware, settings): (Vec<_>, Vec<_>) = remedies.into_iter().partition(adds_agents);
        let of_settings = self.first_cure(&settings, runs);
        let of_hardware = self.fewest_agents(step, &hardware, runs);
        Ok(gather([of_settings, of_hardware])?
            .into_iter()
            .flatten()
            .collect())
    }

    /// Remedies are proposed with the likeliest first, so the rest need not be run.
    fn first_cure(&self, remedies: &[Remedy], runs: &mut Runs) -> Result<Option<Cure>, Unanswered> {
        for remedy in remedies {
            if let Some(cure) = self.confirm(remedy, runs)? {
                return Ok(Some(cure));
            }
        }
        Ok(None)
    }

    /// A remedy's number of agents is only an estimate, and it adds none to a zone that is down.
    /// So it is used only if a search of the groups finds nothing.
    fn fewest_agents(
        &self,
        step: &Remedy,
        proposed: &[Remedy],
        runs: &mut Runs,
    ) -> Result<Option<Cure>, Unanswered> {
        if proposed.is_empty() {
            return Ok(None);
        }
        let (_, variant) = &self.cases[0];
        let groups = group_sizes(&*runs.scenario(variant)?);
        match self.smallest_growth(step, &groups, runs)? {
            Some(cure) => Ok(Some(cure)),
            None => self.first_cure(proposed, runs),
        }
    }

    fn smallest_growth(
        &self,
        step: &Remedy,
        groups: &[(Rc<str>, u64)],
        runs: &mut Runs,
    ) -> Result<Option<Cure>, Unanswered> {
        if groups.len() > MAX_GROUPS_GROWN {
            return Ok(None);
        }
        let most = groups
            .iter()
            .map(|(_, size)| *size)
            .fold(MIN_GROWTH_TRIED, u64::max);
        let grown_by = |added: &[u64]| step.then(&growth(groups, added));
        let evenly = |each| vec![each; groups.len()];
        let mut each = bisect(1..most + 1, |each| {
            self.is_cured(0, &grown_by(&evenly(each)), runs)
        })?;
        while each <= most && !self.cures_all(&grown_by(&evenly(each)), runs)? {
            each += 1;
        }
        if each > most {
            return Ok(None);
        }

        let mut added = evenly(each);
        for group in 0..groups.len() {
            let mut will_do = |count| {
                let mut fewer = added.clone();
                fewer[group] = count;
                self.cures_all(&grown_by(&fewer), runs)
            };
            // Most groups can spare none, which one try shows.
            if will_do(each - 1)? {
                added[group] = bisect(0..each - 1, will_do)?;
            }
        }
        self.confirm(&grown_by(&added), runs)
    }

    /// Whether the service is well in one case, and no service is short that was not so before.
    fn is_cured(&self, case: usize, remedy: &Remedy, runs: &mut Runs) -> Result<bool, Unanswered> {
        let (_, variant) = &self.cases[case];
        let before = runs.summary(variant)?;
        let Ok(after) = runs.result(&with_remedy(variant, remedy))? else {
            return Ok(false);
        };
        let mut pairs = before.scores.services().zip(after.scores.services());
        let is_good = pairs.all(|((score, old), (_, new))| {
            if score.id == self.service {
                (self.is_well)(new)
            } else {
                new.watch.is_whole() || !old.watch.is_whole()
            }
        });
        Ok(is_good && after.stop_notice.is_none())
    }

    fn cures_all(&self, remedy: &Remedy, runs: &mut Runs) -> Result<bool, Unanswered> {
        if !self.is_cured(0, remedy, runs)? {
            return Ok(false);
        }
        let others = 1..self.cases.len().min(1 + MAX_CONFIRMATIONS);
        let cured = gather(others.map(|case| self.is_cured(case, remedy, runs)))?;
        Ok(!cured.contains(&false))
    }

    fn confirm(&self, remedy: &Remedy, runs: &mut Runs) -> Result<Option<Cure>, Unanswered> {
        if !self.cures_all(remedy, runs)? {
            return Ok(None);
        }
        let (_, variant) = &self.cases[0];
        let before = runs.summary(variant)?;
        let after = runs.summary(&with_remedy(variant, remedy))?;
        let wait = self
            .wait_in(&before)
            .expect("its remedies came from its wait");
        let effect = Effect::new(&Complaint::from_wait(wait, &before), &before, Ok(&after));
        Ok(Some(Cure {
            remedy: remedy.clone(),
            agents_added: effect.cost.agents,
            // More agents take nothing from anyone, though they shuffle where tasks happen to land.
            harm: effect
                .harms
                .into_iter()
                .next()
                .filter(|_| effect.cost.agents == 0),
        }))
    }
}

impl Cure {
    fn in_words(&self) -> String {
        match &self.harm {
            Some(harm) => format!("{}. That harms other work. {harm}", self.remedy.title),
            None => format!("{}.", self.remedy.title),
        }
    }
}

impl Diagnosis {
    pub fn why(&self) -> String {
        match &self.wait {
            Some(wait) => wait.sentences[0].to_string(),
            None => "Its cause was not worked out.".into(),
        }
    }

    pub fn figures(&self, name: &str) -> Value {
        let cures = self.cures.iter().flatten().map(|cure| {
            json!({
                "title": cure.remedy.title,
                "set": cure.remedy.assignments,
                "agents": cure.agents_added,
                "harm": cure.harm,
            })
        });
        json!({
            "name": name,
            "cause": self.wait.as_ref().map(|wait| wait.cause().name()),
            "detail": self.wait.as_ref().map(Wait::detail),
            "cures": cures.collect::<Value>(),
        })
    }
}

fn with_remedy(variant: &Variant, remedy: &Remedy) -> Variant {
    let mut changed = variant.clone();
    changed.assignments.extend_from_slice(&remedy.assignments);
    changed
}

fn adds_agents(remedy: &Remedy) -> bool {
    let mut changes = remedy
        .assignments
        .iter()
        .filter_map(|text| Assignment::parse(text).ok());
    changes.any(|change| matches!(change.path.keys()[..], ["agents", _, "count"]))
}

/// Each group of agents, with its `count`.
fn group_sizes(scenario: &Scenario) -> Vec<(Rc<str>, u64)> {
    let mut sizes: BTreeMap<Rc<str>, u64> = BTreeMap::new();
    for agent in scenario
        .agents
        .iter()
        .filter(|agent| !agent.is_added_by_event)
    {
        *sizes.entry(agent.group.clone()).or_default() += 1;
    }
    sizes.into_iter().collect()
}

/// The remedy that adds so many agents to each group.
fn growth(groups: &[(Rc<str>, u64)], added: &[u64]) -> Remedy {
    let mut assignments = Vec::new();
    let mut names_by_count: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
    for ((name, size), &count) in groups.iter().zip(added).filter(|(_, count)| **count > 0) {
        let entry = Path::new(&[tables::AGENTS.name, name]);
        assignments.push(GroupSettings::COUNT.assign_in(entry, size + count));
        names_by_count.entry(count).or_default().push(name);
    }
    let parts = names_by_count.into_iter().map(|(count, names)| {
        let whom = if names.len() == 1 { "" } else { "each of " };
        let names = listed(&names, MAX_GROUPS_GROWN);
        format!("{} to {whom}{names}", counted(count, "agent"))
    });
    Remedy {
        title: format!("Add {}", join(parts, ", and ")),
        assignments,
    }
}
