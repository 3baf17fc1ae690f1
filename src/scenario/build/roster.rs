//! The members of a list of agents or frameworks, described without making each one.
//!
//! A group of 200,000 agents is one [`MemberRange`], so questions such as "is there an agent named
//! `worker-7`?" are answered by arithmetic on names.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use crate::model::{FrameworkSpec, GroupSettings, Member, Schedule};
use crate::scenario::Problems;
use crate::scenario::check::Record;
use crate::scenario::members::MemberName;
use crate::scenario::settings::{RunSettings, Setting};
use crate::units::text::{grouped, natural_order};
use crate::units::{Duration, Order, Rng, Time, distinct};

/// All the members of one list, as ranges. No range is empty, and no two members share a name.
pub struct Roster<Spec> {
    /// The name of the list in the file: `agents` or `frameworks`.
    list: &'static str,
    /// The most members that the list may have.
    limit: u64,
    member_count: u64,
    ranges: Vec<MemberRange<Spec>>,
    /// The positions in `ranges` under the name of each entry and of each group.
    index: BTreeMap<Rc<str>, Vec<usize>>,
}

/// Members that share an entry's settings, and have consecutive positions in their group.
pub struct MemberRange<Spec> {
    /// The name of the entry that they come from.
    pub entry: Rc<str>,
    /// The name of their group. It differs from `entry` if the entry overrides one member.
    pub group: Rc<str>,
    pub spec: Rc<Spec>,
    /// Whether the members are named `ENTRY-1` and so on. If not, the only one is named `ENTRY`.
    is_numbered: bool,
    positions: Range<u64>,
    /// The positions that are left out because other entries have their names, in order.
    gaps: Vec<u64>,
    starts: Starts,
}

/// When the members of a range start.
pub enum Starts {
    /// Each starts `stagger` after the one before, and later still by a random part of `jitter`.
    Staggered {
        first: Time,
        stagger: Duration,
        jitter: Duration,
        seed: u64,
    },
    /// Each occurrence of an event starts the next few.
    ByEvent {
        schedule: Schedule,
        per_occurrence: u64,
    },
}

impl<Spec> Roster<Spec> {
    /// Reads the entries under `row`. An entry that would take the list past `limit` is reported
    /// and left out. `build_spec` is called for each other entry, in natural order of name.
    pub fn new(
        file: &Record,
        row: &Setting,
        limit: u64,
        run: &RunSettings,
        problems: &mut Problems,
        build_spec: &mut dyn FnMut(&Record, &mut Problems) -> Spec,
    ) -> Self {
        let mut roster = Self {
            list: row.name,
            limit,
            member_count: 0,
            ranges: Vec::new(),
            index: BTreeMap::new(),
        };
        let entries = file.entries(row);
        let overridden = overridden_members(entries);
        for entry in entries {
            let group = GroupSettings::read(&entry.values);
            if group.count.unwrap_or(1) > roster.room() {
                entry.error(GroupSettings::COUNT, &roster.limit_message(), problems);
                continue;
            }
            let spec = build_spec(entry, problems);
            note_if_it_never_runs(entry, group.start, run.end(), problems);
            let own = overridden
                .get(entry.name())
                .map(Vec::as_slice)
                .unwrap_or_default();
            let range = MemberRange::new(entry.name(), &group, spec, own, run.seed);
            roster.push(range);
        }
        roster
    }

    /// How many more members the list may have.
    pub fn room(&self) -> u64 {
        self.limit - self.member_count
    }

    /// The error for a `count` that there is no room for.
    pub fn limit_message(&self) -> String {
        let limit = grouped(self.limit);
        format!(
            "This makes more than {limit} {}, which is the limit.",
            self.list
        )
    }

    pub fn is_empty(&self) -> bool {
        self.member_count == 0
    }

    /// How many members a name stands for at most. With no name, it counts all of them.
    pub fn count_named(&self, name: Option<&str>) -> u64 {
        let Some(name) = name else {
            return self.member_count;
        };
        let in_group = self
            .listed_under(name)
            .filter(|range| *range.group == *name);
        in_group.map(MemberRange::member_count).sum::<u64>().max(1)
    }

    pub fn ranges(&self) -> &[MemberRange<Spec>] {
        &self.ranges
    }

    /// Adds `count` members to the group of an entry, for which there must be room.
    ///
    /// They take the first free names from `first_position` on.
    pub fn grow(
        &mut self,
        entry: &str,
        first_position: u64,
        count: u64,
        spec: Spec,
        starts: Starts,
    ) {
        let mut first = first_position;
        let mut taken = Vec::new();
        for range in &self.ranges {
            if range.is_numbered && *range.entry == *entry {
                first = first.max(range.positions.end);
            } else if !range.is_numbered
                && let Some(position) = position_in(entry, &range.entry)
            {
                taken.push(position);
            }
        }
        let mut positions = first..first + count;
        let mut gaps = Vec::new();
        for position in distinct(taken) {
            if positions.contains(&position) {
                gaps.push(position);
                positions.end += 1;
            }
        }
        self.push(MemberRange {
            entry: entry.into(),
            group: entry.into(),
            spec: Rc::new(spec),
            is_numbered: true,
            positions,
            gaps,
            starts,
        });
    }

    /// The name of each range's group.
    pub fn group_names(&self) -> Vec<&str> {
        self.ranges.iter().map(|range| &*range.group).collect()
    }

    /// The range that an entry itself declares, unless the entry has no member.
    pub fn range_of_entry(&self, entry: &str) -> Option<&MemberRange<Spec>> {
        self.listed_under(entry)
            .find(|range| *range.entry == *entry)
    }

    pub fn has_member_or_group(&self, name: &str) -> bool {
        let is_group = self.listed_under(name).any(|range| *range.group == *name);
        is_group || self.member(name).is_some()
    }

    /// Makes the one member that has this name.
    pub fn member(&self, name: &str) -> Option<Member<Spec>> {
        let mut own = self.listed_under(name);
        if let Some(member) = own.find_map(|range| range.member(name)) {
            return Some(member);
        }
        let group = MemberName::parse(name)?.group;
        self.listed_under(group)
            .find_map(|range| range.member(name))
    }

    /// Makes the members that have this name or are in this group, in natural order of name.
    pub fn members_named(&self, name: &str) -> Vec<Member<Spec>> {
        let mut members = Vec::new();
        for range in self.listed_under(name) {
            if *range.group == *name {
                members.extend(range.members());
            }
        }
        if let Some(member) = self.member(name)
            && *member.group != *name
        {
            members.push(member);
        }
        sort_by_name(&mut members);
        members
    }

    /// Makes every member, in natural order of name.
    pub fn members(&self) -> Vec<Member<Spec>> {
        let mut members = Vec::with_capacity(self.member_count as usize);
        for range in &self.ranges {
            members.extend(range.members());
        }
        sort_by_name(&mut members);
        members
    }

    fn push(&mut self, range: MemberRange<Spec>) {
        if range.member_count() == 0 {
            return;
        }
        self.member_count += range.member_count();
        self.list_next_range_under(&range.entry);
        if range.group != range.entry {
            self.list_next_range_under(&range.group);
        }
        self.ranges.push(range);
    }

    fn list_next_range_under(&mut self, name: &Rc<str>) {
        self.index
            .entry(name.clone())
            .or_default()
            .push(self.ranges.len());
    }

    /// The ranges whose entry or whose group has this name, in the order in which they were added.
    fn listed_under(&self, name: &str) -> impl Iterator<Item = &MemberRange<Spec>> + use<'_, Spec> {
        let positions = self.index.get(name).into_iter().flatten();
        positions.map(|&position| &self.ranges[position])
    }
}

impl<Spec> MemberRange<Spec> {
    /// The members that an entry declares, without those whose numbers are `overridden`.
    fn new(
        entry: &str,
        settings: &GroupSettings,
        spec: Spec,
        overridden: &[u64],
        seed: u64,
    ) -> Self {
        let mut positions = 0..1;
        let mut gaps = Vec::new();
        if let Some(count) = settings.count {
            positions = 0..count;
            let own = overridden.iter().filter(|number| **number <= count);
            gaps = distinct(own.map(|number| number - 1));
        } else if settings.member_of.is_some()
            && let Some(name) = MemberName::parse(entry)
        {
            positions = name.number - 1..name.number;
        }
        Self {
            entry: entry.into(),
            group: settings.member_of.as_deref().unwrap_or(entry).into(),
            spec: Rc::new(spec),
            is_numbered: settings.count.is_some(),
            positions,
            gaps,
            starts: Starts::Staggered {
                first: settings.start,
                stagger: settings.stagger,
                jitter: settings.start_jitter,
                seed,
            },
        }
    }

    /// Makes the members one at a time, in order.
    pub fn members(&self) -> impl Iterator<Item = Member<Spec>> {
        let positions = self.positions.clone();
        positions.filter_map(|position| self.member_at(position))
    }

    /// Makes the member that has this name, if it is in the range.
    pub fn member(&self, name: &str) -> Option<Member<Spec>> {
        if self.is_numbered {
            self.member_at(position_in(&self.entry, name)?)
        } else if *self.entry == *name {
            self.member_at(self.positions.start)
        } else {
            None
        }
    }

    pub fn member_count(&self) -> u64 {
        self.positions.end - self.positions.start - self.gaps.len() as u64
    }

    fn member_at(&self, position: u64) -> Option<Member<Spec>> {
        if !self.positions.contains(&position) {
            return None;
        }
        let Err(gaps_before) = self.gaps.binary_search(&position) else {
            return None;
        };
        let name = if self.is_numbered {
            format!("{}-{}", self.entry, position + 1)
        } else {
            self.entry.to_string()
        };
        let start = match self.starts {
            Starts::Staggered {
                first,
                stagger,
                jitter,
                seed,
            } => first + stagger * position + Rng::new(seed, &name, "start").up_to(jitter),
            Starts::ByEvent {
                ref schedule,
                per_occurrence,
            } => {
                let members_before = position - self.positions.start - gaps_before as u64;
                schedule.time_of(members_before / per_occurrence)?
            }
        };
        #[cfg(test)]
        MEMBERS_MADE.set(MEMBERS_MADE.get() + 1);
        Some(Member {
            name,
            group: self.group.clone(),
            position,
            start,
            is_added_by_event: matches!(self.starts, Starts::ByEvent { .. }),
            spec: self.spec.clone(),
        })
    }
}

#[cfg(test)]
thread_local! {
    /// How many members this thread has made, by which a test measures work without a clock.
    pub static MEMBERS_MADE: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

/// Puts members in natural order of name, which is the order of their ids.
pub fn sort_by_name<Spec>(members: &mut [Member<Spec>]) {
    members.order_by(|left, right| natural_order(&left.name, &right.name));
}

/// The position of a member that is known to be among these, which are in natural order of name.
pub fn index_of<Spec>(members: &[Member<Spec>], name: &str) -> usize {
    let found = members.binary_search_by(|member| natural_order(&member.name, name));
    found.expect("the roster had this member")
}

/// The position that a member with this name would have in the group of this entry.
fn position_in(entry: &str, name: &str) -> Option<u64> {
    let member = MemberName::parse(name)?;
    if member.group != entry {
        return None;
    }
    Some(member.number - 1)
}

/// The numbers of the members that have entries of their own, by group.
fn overridden_members(entries: &[Record]) -> BTreeMap<&str, Vec<u64>> {
    let mut by_group: BTreeMap<&str, Vec<u64>> = BTreeMap::new();
    for entry in entries {
        if entry.is_written(GroupSettings::MEMBER_OF)
            && let Some(name) = MemberName::parse(entry.name())
        {
            by_group.entry(name.group).or_default().push(name.number);
        }
    }
    by_group
}

fn note_if_it_never_runs(entry: &Record, start: Time, end: Time, problems: &mut Problems) {
    // Only a framework has a `stop`.
    let stop = entry.get(FrameworkSpec::STOP);
    if start >= end {
        let message = "This is after the end of the run.";
        entry.note(GroupSettings::START, message, problems);
    } else if stop.is_some_and(|stop| stop <= start) {
        let message = "This is not after `start`, so it never runs.";
        entry.note(FrameworkSpec::STOP, message, problems);
    }
}
