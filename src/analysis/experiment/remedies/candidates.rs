//! The list of remedies for one complaint, while it is being made.
//!
//! Plausible remedies that seldom work are listed too, so that the simulation can rule them out.

use std::cmp::Reverse;

use super::{Complaint, Remedy};
use crate::analysis::diagnose::demand::Wait;
use crate::frameworks::{Change, Tactic, WorkloadTactic, profile};
use crate::model::settings::SettingValue;
use crate::model::{Event, FrameworkSpec, Key, Member};
use crate::scenario::settings::tables;
use crate::scenario::{Assignment, Path, Scenario};
use crate::units::text::{counted, join, listed};
use crate::units::{Order, SchedulerId, WorkloadId, distinct};

/// Of a complaint's workloads, only this many get remedies of their own. Each remedy is a run.
const MAX_WORKLOADS_ALONE: usize = 3;

/// The remedies to try for a complaint about this scenario.
pub fn remedies_for(complaint: &Complaint, scenario: &Scenario) -> Vec<Remedy> {
    let mut candidates = Candidates::new(scenario, complaint);
    if let Some(finding) = &complaint.finding {
        let ids = scenario.scheduler_ids();
        let named = ids.filter(|&id| finding.subjects.contains(&scenario.framework(id).name));
        candidates.subjects = named.collect();
        candidates.for_finding(finding.kind);
    }
    if complaint.can_keep_work_waiting() {
        candidates.for_waits();
    }
    candidates.remedies
}

pub(super) struct Candidates<'a> {
    pub scenario: &'a Scenario,
    pub complaint: &'a Complaint,
    /// The frameworks that the remedies now being added are for.
    pub subjects: Vec<SchedulerId>,
    remedies: Vec<Remedy>,
}

/// Which frameworks a remedy changes. A change to one member is a change to its whole group.
#[derive(Clone, Copy)]
pub(super) enum Whom {
    Subjects,
    /// Every group that has a member that is not a subject.
    Rivals,
    Everyone,
    Only(SchedulerId),
}

impl<'a> Candidates<'a> {
    fn new(scenario: &'a Scenario, complaint: &'a Complaint) -> Self {
        Self {
            scenario,
            complaint,
            subjects: Vec::new(),
            remedies: Vec::new(),
        }
    }

    /// Adds the remedies of the largest waits. If the waits need different remedies, it also adds
    /// the first choice of each of them together.
    fn for_waits(&mut self) {
        let mut first_choices: Vec<Remedy> = Vec::new();
        for (position, wait) in self.distinct_waits().into_iter().enumerate() {
            let mut own = Self::new(self.scenario, self.complaint);
            own.subjects = vec![wait.workload.scheduler];
            own.for_wait(wait);
            if let Some(first) = own.remedies.first()
                && !first_choices.contains(first)
            {
                first_choices.push(first.clone());
            }
            if position < MAX_WORKLOADS_ALONE {
                for remedy in own.remedies {
                    self.add(&remedy.title, remedy.assignments);
                }
            }
        }
        if first_choices.len() > 1 {
            let together = combine(&first_choices);
            self.add(&together.title, together.assignments);
            if let Some(room) = self.agents_for_all_waiting_work() {
                first_choices.push(room);
                let with_room = combine(&first_choices);
                self.add(&with_room.title, with_room.assignments);
            }
        }
    }

    /// One wait for each entry in the file, the largest first. A group's members share their entry.
    fn distinct_waits(&self) -> Vec<&'a Wait> {
        let entry = |wait: &'a Wait| (&self.framework(wait.workload.scheduler).group, &wait.name);
        let mut waits: Vec<&Wait> = self.complaint.waits.iter().collect();
        waits.order_by_key(|wait| entry(wait));
        waits.dedup_by_key(|wait| entry(wait));
        waits.order_by_key(|wait| Reverse(wait.count));
        waits
    }

    pub fn framework(&self, id: SchedulerId) -> &'a Member<FrameworkSpec> {
        self.scenario.framework(id)
    }

    pub fn is_empty(&self) -> bool {
        self.remedies.is_empty()
    }

    /// Whether the scenario's release of Mesos has this setting.
    pub fn mesos_has<T: SettingValue>(&self, key: Key<T>) -> bool {
        let since = key.setting().since;
        since.is_none_or(|since| self.scenario.master.version >= since)
    }

    /// Adds a remedy, unless it has no assignments or is there already.
    pub fn add(&mut self, title: &str, assignments: Vec<String>) {
        let mut known = self.remedies.iter();
        if !assignments.is_empty() && known.all(|known| known.assignments != assignments) {
            let title = title.into();
            self.remedies.push(Remedy { title, assignments });
        }
    }

    /// Adds a remedy that each kind of framework spells for itself.
    pub fn add_tactic(&mut self, title: &str, whom: Whom, tactic: Tactic) {
        self.add_change(title, whom, |framework| {
            profile(framework).settings_for(tactic)
        });
    }

    /// Adds a remedy of settings that every kind of framework has.
    pub fn add_settings(&mut self, title: &str, whom: Whom, settings: &[String]) {
        self.add_change(title, whom, |_| settings.to_vec().into());
    }

    /// Adds a remedy that makes a change to each framework, and says which need an upgrade for it.
    pub fn add_change(
        &mut self,
        title: &str,
        whom: Whom,
        change_of: impl Fn(&FrameworkSpec) -> Change,
    ) {
        let mut assignments = Vec::new();
        let mut upgrades = Vec::new();
        for member in self.groups(whom) {
            let change = change_of(&member.spec);
            assignments.extend(in_entry(member, &change.settings));
            if let Some(version) = change.upgrade {
                upgrades.push(format!("{} to {version}", member.group));
            }
        }
        if upgrades.is_empty() {
            self.add(title, assignments);
        } else {
            let upgrades = listed(&upgrades, 2);
            self.add(
                &format!("{title}, after an upgrade of {upgrades}"),
                assignments,
            );
        }
    }

    /// Adds a remedy that changes one service or job.
    pub fn add_workload_tactic(&mut self, title: &str, wait: &Wait, tactic: &WorkloadTactic) {
        if let WorkloadTactic::AskForLess { kind, by } = *tactic
            && let Some(assignment) = self.smaller_release(wait, kind, by)
        {
            self.add(title, vec![assignment]);
            return;
        }
        self.add_tactic_for(title, wait.workload, tactic);
    }

    /// The same, for a service or job that may not be waiting.
    pub fn add_tactic_for(&mut self, title: &str, id: WorkloadId, tactic: &WorkloadTactic) {
        let member = self.framework(id.scheduler);
        let workload = self.scenario.workload(id);
        let catalog = &self.scenario.catalog;
        let settings = profile(&member.spec).settings_for_workload(workload, tactic, catalog);
        self.add(title, in_entry(member, &settings));
    }

    /// One member of each group that is to be changed.
    pub fn groups(&self, whom: Whom) -> Vec<&'a Member<FrameworkSpec>> {
        let subject_groups = distinct(self.subjects.iter().map(|&id| &self.framework(id).group));
        let is_subject =
            |member: &Member<FrameworkSpec>| subject_groups.binary_search(&&member.group).is_ok();
        let mut members: Vec<_> = self.scenario.frameworks.iter().collect();
        match whom {
            Whom::Subjects => members.retain(|member| is_subject(member)),
            Whom::Rivals => {
                let ids = self.scenario.scheduler_ids();
                let rivals = ids.filter(|id| !self.subjects.contains(id));
                members = rivals.map(|id| self.framework(id)).collect();
            }
            Whom::Everyone => {}
            Whom::Only(id) => members = vec![self.framework(id)],
        }
        members.order_by_key(|member| &member.group);
        members.dedup_by_key(|member| &member.group);
        members
    }
}

/// The path of the event's entry in the file.
pub(super) fn event_entry(event: &Event) -> Path {
    Path::new(&[tables::EVENTS.name, &event.name])
}

/// Puts the path of the framework's entry before each of the settings.
pub(super) fn in_entry(member: &Member<FrameworkSpec>, settings: &[String]) -> Vec<String> {
    let entry = Path::new(&[tables::FRAMEWORKS.name, &member.group]);
    let all = settings.iter();
    all.map(|setting| format!("{entry}.{setting}")).collect()
}

/// One remedy that does all that these do. Where they set the same thing, the last wins.
pub(super) fn combine(all: &[Remedy]) -> Remedy {
    let mut remedies: Vec<&Remedy> = Vec::new();
    for remedy in all {
        remedies.retain(|earlier| !overrides(remedy, earlier));
        remedies.push(remedy);
    }
    let (named, rest) = remedies.split_at(remedies.len().min(MAX_WORKLOADS_ALONE));
    let mut titles = vec![named[0].title.clone()];
    for remedy in &named[1..] {
        let mut title = remedy.title.clone();
        // A title starts with a word of ours, and never with a user's name.
        title[..1].make_ascii_lowercase();
        titles.push(title);
    }
    if !rest.is_empty() {
        titles.push(counted(rest.len() as u64, "more such change"));
    }
    let assignments = remedies.iter().flat_map(|remedy| &remedy.assignments);
    Remedy {
        title: join(titles, ", and "),
        assignments: assignments.cloned().collect(),
    }
}

/// Whether `later` sets everything that `earlier` does.
fn overrides(later: &Remedy, earlier: &Remedy) -> bool {
    let path_of = |assignment: &String| Some(Assignment::parse(assignment).ok()?.path);
    let later_paths: Vec<_> = later.assignments.iter().map(path_of).collect();
    let mut earlier_paths = earlier.assignments.iter().map(path_of);
    earlier_paths.all(|path| later_paths.contains(&path))
}
