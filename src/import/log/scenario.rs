//! Writes what a log shows: its offers as `observed` entries, and a scenario to start from.

use std::collections::BTreeMap;

use super::Log;
use super::rotation::Rotation;
use super::summary::rotation_in_words;
use crate::import::Account;
use crate::import::names::Names;
use crate::import::state::{flags, version};
use crate::import::table::{Change, Table, spelled};
use crate::model::{
    AgentSpec, AllocatorConfig, CustomSpec, GroupSettings, KindName, KindSettings, MasterConfig,
    Work,
};
use crate::scenario::questions::StoryStep;
use crate::scenario::settings::{ObservedSettings, RunSettings, tables};
use crate::scenario::{Path, Plot};
use crate::units::Duration;
use crate::units::text::{counted, decimal, free_name, join};

/// The first real offers are plotted at this second, when the simulated cluster has settled.
const FIRST_OFFER: f64 = 10.0;

/// Messages to one framework that are closer than this part of the log's length are plotted as one.
const RESOLUTION: f64 = 1.0 / 2000.0;

/// The story's plots show this many seconds before the first offers and after the last.
const PLOT_MARGIN: f64 = 0.5;

const MIN_RUN_SECONDS: u64 = 180;

/// The resources of an agent that the log does not describe.
const UNSEEN_AGENT: &str = "cpus:8;mem:16384";

/// The offers that are plotted at one moment.
struct Mark {
    seconds: f64,
    offers: u64,
}

impl Log {
    /// One `observed` entry for each framework.
    pub fn observed(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (framework, marks) in self.frameworks.iter().zip(self.marks_by_framework()) {
            let marks = marks
                .iter()
                .map(|mark| format!("{}:{}", decimal(mark.seconds, 3), mark.offers));
            let mut entry = Table::default();
            entry.set(ObservedSettings::OFFERS, join(marks, ", "));
            let path = Path::new(&[tables::OBSERVED.name, &framework.name]);
            changes.push(Change::new(path, entry));
        }
        changes
    }

    /// Guesses the cluster that wrote the log, for the user to correct.
    pub fn starting_file(&self, names: &mut Names, account: &mut Account) -> Table {
        let agents = self.agent_groups(account);
        account.assume(
            "Frameworks have default policies and no roles, and nothing is reserved. Each task is \
             wanted from the time of its real launch, and runs for good unless the log shows its end.",
        );
        let master = self.master(names, account);
        let frameworks = self.framework_entries(account);

        let end = self.length() + FIRST_OFFER + PLOT_MARGIN;
        let last = end.max(self.end_of_tasks() + FIRST_OFFER);
        let duration = Duration::from_secs((last as u64 + 1).max(MIN_RUN_SECONDS));
        let mut file = Table::new_file(
            "Offers in a master's log",
            "A starting point, made from a master's log. Correct its agents and frameworks until \
             the two plots agree.",
        );
        file.set(RunSettings::DURATION, spelled(duration));
        file.nest(&tables::MASTER, master);
        file.nest(&tables::AGENTS, agents);
        file.nest(&tables::FRAMEWORKS, frameworks);
        file.insert(tables::STORY.name, vec![self.story_step(end)]);
        file
    }

    /// Converts a time of the log to one of the simulation.
    pub(super) fn simulated_time(&self, seconds: f64) -> f64 {
        (seconds - self.messages[0].seconds + FIRST_OFFER).max(0.0)
    }

    fn marks_by_framework(&self) -> Vec<Vec<Mark>> {
        let min_distance = self.length() * RESOLUTION;
        let mut by_framework: Vec<Vec<Mark>> = self.frameworks.iter().map(|_| Vec::new()).collect();
        for message in &self.messages {
            let seconds = self.simulated_time(message.seconds);
            let offers = message.offers;
            let marks = &mut by_framework[message.framework];
            match marks.last_mut() {
                Some(last) if seconds - last.seconds <= min_distance => last.offers += offers,
                _ => marks.push(Mark { seconds, offers }),
            }
        }
        by_framework
    }

    /// The rotation, if its messages are spaced evenly enough to tell the cluster's timing.
    fn even_rotation(&self) -> Option<&Rotation> {
        self.rotation.as_ref().filter(|rotation| rotation.is_even)
    }

    fn agent_groups(&self, account: &mut Account) -> Table {
        let mut counts_by_size: BTreeMap<String, u64> = BTreeMap::new();
        for resources in self.agents.values() {
            *counts_by_size
                .entry(self.catalog.format_resources(resources))
                .or_default() += 1;
        }
        // Each offer of a message is taken to be from another agent.
        let largest_message = self.messages.iter().map(|message| message.offers).max();
        let unseen = largest_message
            .unwrap_or(1)
            .saturating_sub(self.agents.len() as u64);
        if unseen > 0 {
            account.assume(format!(
                "{} of 8 CPUs and 16 GB, to make up the largest message of offers.",
                counted(unseen, "agent")
            ));
            *counts_by_size.entry(UNSEEN_AGENT.into()).or_default() += unseen;
        }

        let mut groups = Table::default();
        for (resources, count) in counts_by_size {
            let mut group = Table::default();
            group.set(GroupSettings::COUNT, count);
            group.set(AgentSpec::RESOURCES, resources);
            groups.insert(&free_name("node", |name| groups.contains(name)), group);
        }
        groups
    }

    fn master(&self, names: &mut Names, account: &mut Account) -> Table {
        let mut master = Table::default();
        if let Some(stated) = self
            .stated_release
            .as_deref()
            .and_then(version::parse_release)
        {
            let release = version::nearest_modelled(stated);
            account.understand(format!("Mesos {stated}."));
            if release != stated {
                account.assume(format!(
                    "It is run as {release}, the nearest release that is modelled."
                ));
            }
            master.set(MasterConfig::VERSION, release.to_string());
        } else {
            let release = self.release;
            account.assume(format!(
                "Mesos {release}, going by the log's wording and ids."
            ));
            master.set(MasterConfig::VERSION, release);
        }
        master.append(flags::master_settings(
            &self.flags,
            &self.catalog,
            names,
            account,
        ));
        let has_interval = master.get(AllocatorConfig::ALLOCATION_INTERVAL).is_some();
        if let Some(rotation) = self.even_rotation().filter(|_| !has_interval) {
            let interval = decimal(rotation.gap, 3);
            account.assume(format!(
                "Allocations are {interval} s apart, like the rotation's messages."
            ));
            master.set(
                AllocatorConfig::ALLOCATION_INTERVAL,
                format!("{interval}secs"),
            );
        }
        master
    }

    fn framework_entries(&self, account: &mut Account) -> Table {
        let mut refuse_seconds = None;
        if let Some(filter) = self.even_rotation().and_then(Rotation::unusual_filter) {
            let filter = decimal(filter, 3);
            account.assume(format!(
                "Filters last {filter} s, which gives a rotation of that length."
            ));
            refuse_seconds = Some(format!("{filter}secs"));
        }

        let mut entries = Table::default();
        for framework in &self.frameworks {
            let entry = if let Some(marathon) = self.marathon_entry(framework) {
                marathon
            } else {
                let mut entry = self.custom_entry(framework);
                entry.set(CustomSpec::REFUSE_SECONDS, refuse_seconds.clone());
                entry
            };
            entries.insert(&framework.name, entry);
        }

        if self.rotation.is_some() {
            let name = free_name("waiting", |name| entries.contains(name));
            account.assume(format!(
                "One more framework, `{name}`, with work, to show what one behind the rotation \
                 gets."
            ));
            entries.insert(&name, waiting_framework());
        }
        entries
    }

    /// The story's one step, which shows the real offers above the simulated ones.
    fn story_step(&self, end: f64) -> Table {
        let text = match &self.rotation {
            Some(rotation) => rotation_in_words(self, rotation),
            None => "The upper plot is the real log, and the lower is this scenario's run.".into(),
        };
        let mut step = Table::default();
        step.set(StoryStep::TITLE, "The real offers, and the simulated ones");
        step.set(StoryStep::TEXT, text);
        step.set(StoryStep::AT, decimal(end, 3));
        step.set(StoryStep::FROM, FIRST_OFFER - PLOT_MARGIN);
        step.set(StoryStep::TO, decimal(end, 3));
        let plots = vec![Plot::Observed.name(), Plot::Offers.name()];
        step.set(StoryStep::PLOTS, plots);
        step
    }
}

/// A framework that registers last, and wants one task from the time of the first real offers.
fn waiting_framework() -> Table {
    let mut job = Table::default();
    job.set(Work::AT, format!("{FIRST_OFFER}secs"));
    job.set(Work::TASKS, 1);
    let mut work = Table::default();
    work.insert("job", job);

    let mut entry = Table::default();
    entry.set(KindSettings::KIND, KindName::Custom.name());
    entry.set(GroupSettings::START, "1ms");
    entry.nest(&tables::CUSTOM_WORK, work);
    entry
}
