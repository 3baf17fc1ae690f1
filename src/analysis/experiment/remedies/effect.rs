//! Judges a remedy, by comparing the run that had it with the run that did not.

use serde::{Deserialize, Serialize};

use super::side_effects::{Cost, harms};
use super::{Complaint, is_same_workload};
use crate::analysis::Finding;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::experiment::trial::RunSummary;
use crate::analysis::observe::ledger::Deployment;
use crate::analysis::observe::scores::{ServiceScore, WorkloadScore};
use crate::scenario::FindingKind;
use crate::units::Duration;
use crate::units::text::{counted, grouped, percent};

/// A relative change smaller than this is taken for noise.
pub(super) const NOTICEABLE_CHANGE: f64 = 0.1;

/// A time counts as at least this many seconds, so that it can be divided by.
const MIN_SECONDS: f64 = 1e-9;

/// What a remedy does to the trouble that it was meant for. The best grade comes first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Grade {
    /// The trouble is gone, and the work that it kept waiting runs.
    Cures,
    Helps,
    NoEffect,
    Worse,
    /// The trial could not be run, or a limit stopped it early.
    Unknown,
}

impl Grade {
    /// Its name in the JSON output.
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::NoEffect => "no effect",
            _ => self.key(),
        }
    }
}

/// The verdict on one remedy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub grade: Grade,
    /// What becomes of the waiting work and of the finding, in a sentence or two.
    pub description: String,
    pub cost: Cost,
    /// A sentence for each other thing that gets worse.
    pub harms: Vec<String>,
    /// What is left of the waiting, or else of the finding, as a fraction of what there was.
    part_left: f64,
}

impl Effect {
    /// Judges the trial of a remedy, `after`, against the run that had the trouble, `before`.
    pub fn new(
        complaint: &Complaint,
        before: &RunSummary,
        after: Result<&RunSummary, &String>,
    ) -> Self {
        let after = match after {
            Ok(after) => after,
            Err(error) => return Self::unknown(error),
        };
        if let Some(notice) = &after.stop_notice {
            return Self::unknown(notice);
        }
        let judgement = Judgement {
            complaint,
            before,
            after,
            old: Waiting::new(complaint, before),
            new: Waiting::new(complaint, after),
        };
        let grade = judgement.grade();
        let part_left = judgement.waiting_left().or(judgement.finding_left());
        Self {
            grade,
            description: judgement.describe(grade),
            cost: Cost::new(before, after),
            harms: harms(complaint, before, after),
            part_left: part_left.unwrap_or(0.0),
        }
    }

    fn unknown(why: &str) -> Self {
        Self {
            grade: Grade::Unknown,
            description: format!("Could not be judged. {why}"),
            cost: Cost::default(),
            harms: Vec::new(),
            part_left: 1.0,
        }
    }

    /// A key that sorts the best remedy first.
    ///
    /// That is by grade, and then by how much waiting is left. Every cure is good enough, so among
    /// cures, and among others that leave about as much, the harmless and then the cheap come
    /// first. Those that are still level keep the order in which they were proposed.
    pub fn rank(&self) -> impl Ord + use<> {
        let tenths_left = (self.part_left / NOTICEABLE_CHANGE) as u64;
        let shortfall = match self.grade {
            Grade::Cures => 0,
            _ => tenths_left,
        };
        let cost = (self.cost.agents, !self.cost.resources.is_empty());
        (self.grade, shortfall, self.harms.len(), cost, tenths_left)
    }
}

/// How a complaint's workloads fared in one run, between them.
#[derive(Default)]
struct Waiting<'a> {
    scores: Vec<&'a WorkloadScore>,
    seconds: f64,
    at_end: u64,
    started: u64,
    finished: u64,
    jobs_lost: u64,
    longest: f64,
}

impl<'a> Waiting<'a> {
    fn new(complaint: &Complaint, run: &'a RunSummary) -> Self {
        let mut waiting = Self::default();
        for score in &run.scores.workloads {
            if complaint.includes(score) {
                waiting.scores.push(score);
                waiting.seconds += score.waited_seconds;
                waiting.at_end += score.waiting;
                waiting.started += score.started;
                waiting.finished += score.work_finished;
                waiting.jobs_lost += score.jobs().map_or(0, |jobs| jobs.lost);
                waiting.longest = waiting.longest.max(score.longest_wait);
            }
        }
        waiting
    }
}

/// One trial, set against the run without the remedy.
struct Judgement<'a> {
    complaint: &'a Complaint,
    before: &'a RunSummary,
    after: &'a RunSummary,
    old: Waiting<'a>,
    new: Waiting<'a>,
}

impl Judgement<'_> {
    fn grade(&self) -> Grade {
        // Work that is thrown away waits no longer, but it has not run.
        if self.new.jobs_lost > self.old.jobs_lost && self.new.finished <= self.old.finished {
            return Grade::Worse;
        }
        if self.is_trouble_gone() && self.does_the_work_run() {
            return Grade::Cures;
        }
        let left = match (self.waiting_left(), self.finding_left()) {
            // A finding of a scheduler's own trouble can get better while its queue stays as long.
            (Some(waiting), Some(finding)) if self.is_of_scheduler() && waiting <= 1.0 => {
                waiting.min(finding)
            }
            (waiting, finding) => waiting.or(finding).unwrap_or(1.0),
        };
        let is_well_under =
            |less: u64, more: u64| (less as f64) < more as f64 * (1.0 - NOTICEABLE_CHANGE);
        let has_got_further = is_well_under(self.new.at_end, self.old.at_end)
            || is_well_under(self.old.finished, self.new.finished);
        if left < 1.0 - NOTICEABLE_CHANGE || (left < 1.0 && has_got_further) {
            Grade::Helps
        } else if left > 1.0 + NOTICEABLE_CHANGE {
            Grade::Worse
        } else {
            Grade::NoEffect
        }
    }

    fn is_of_scheduler(&self) -> bool {
        let finding = self.complaint.finding.as_ref();
        finding.is_some_and(|finding| finding.waits.is_empty())
    }

    /// The same finding in the trial, if it still has one of that kind.
    fn remaining_finding(&self) -> Option<&Finding> {
        let kind = self.complaint.kind()?;
        self.after
            .findings
            .iter()
            .find(|finding| finding.kind == kind)
    }

    fn is_trouble_gone(&self) -> bool {
        match self.complaint.finding {
            Some(_) => self.remaining_finding().is_none(),
            None => {
                let is_own = |wait: &Wait| {
                    self.complaint
                        .waits
                        .iter()
                        .any(|own| own.path() == wait.path())
                };
                let waits_long =
                    |run: &RunSummary| run.long_waits.iter().any(|long| is_own(&long.wait));
                let waits_at_end = self.after.waiting.iter().any(is_own);
                !waits_long(self.after) && (waits_long(self.before) || !waits_at_end)
            }
        }
    }

    /// Whether the waiting work's framework launches in vain, which only looks like running.
    fn has_launch_loop(&self) -> bool {
        let mut findings = self.after.findings.iter();
        let Some(found) = findings.find(|finding| finding.kind == FindingKind::LaunchLoop) else {
            return false;
        };
        let mut waits = self.complaint.waits.iter();
        waits.any(|wait| found.subjects.contains(&wait.framework))
    }

    /// Whether each of the waiting workloads gets going, and is not merely stuck for another
    /// reason.
    fn does_the_work_run(&self) -> bool {
        let is_unfinished = |deployment: Deployment| deployment.finished.is_none();
        if self.has_launch_loop() || self.stuck_deployments().any(|(_, own)| is_unfinished(own)) {
            return false;
        }
        let Some(left) = self.waiting_left() else {
            return true;
        };
        if !self.complaint.can_keep_work_waiting() {
            return left <= 1.0 + NOTICEABLE_CHANGE;
        }
        let has_each_moved = self
            .old
            .scores
            .iter()
            .zip(&self.new.scores)
            .all(|(old, new)| {
                // A service that ends no nearer whole has not been helped by shorter waits.
                let has_waited_less =
                    new.jobs().is_some() && new.waited_seconds < old.waited_seconds;
                new.waiting == 0 || new.waiting < old.waiting || has_waited_less
            });
        let has_started_more = self.new.at_end == 0
            || self.new.started > self.old.started
            || self.new.at_end < self.old.at_end
            || left < 1.0 - NOTICEABLE_CHANGE;
        left < 1.0 && has_each_moved && has_started_more && self.new_obstacle().is_none()
    }

    /// How the trial's deployments go, for those of the complaint's services that had one stuck.
    fn stuck_deployments(&self) -> impl Iterator<Item = (&ServiceScore, Deployment)> {
        let findings = self.before.findings.iter();
        let stuck = findings.filter(|finding| finding.kind == FindingKind::StuckDeployment);
        let stuck_waits = stuck.flat_map(|finding| &finding.waits);
        stuck_waits.filter_map(|wait| {
            let score = self
                .new
                .scores
                .iter()
                .find(|score| is_same_workload(wait, score))?;
            let service = score.service()?;
            Some((service, service.deployment?))
        })
    }

    /// A wait of one of the complaint's workloads that the trial ends with a finding about.
    fn new_obstacle(&self) -> Option<&Wait> {
        // A framework that has been given its due is not owed the rest of a full cluster too.
        let was_about_its_due = matches!(
            self.complaint.kind(),
            Some(
                FindingKind::Starvation
                    | FindingKind::Hoarding
                    | FindingKind::Deadlock
                    | FindingKind::IdleHeadroom
                    | FindingKind::Fragmentation
                    | FindingKind::BelowFairShare
            )
        ) && self.new.at_end < self.old.at_end;
        let open = self.after.findings.iter().filter(|finding| {
            let is_excused = was_about_its_due && finding.kind == FindingKind::BlockedWork;
            finding.to.is_none() && !is_excused
        });
        let is_own = |wait: &&Wait| {
            let mut own = self.new.scores.iter();
            own.any(|score| is_same_workload(wait, score) && score.waiting > 0)
        };
        open.flat_map(|finding| &finding.waits).find(is_own)
    }

    /// The time that the work waits in the trial, as a fraction of what it was.
    ///
    /// The scores time queues and shortages. This is `None` for a wait that is neither, such as
    /// that of tasks that never finish starting.
    fn waiting_left(&self) -> Option<f64> {
        let ages = self.complaint.waits.iter().map(|wait| wait.at - wait.since);
        if self.old.longest < ages.max()?.secs_f64() / 2.0 {
            return None;
        }
        Some(self.new.seconds / self.old.seconds.max(MIN_SECONDS))
    }

    /// The same for the length of the finding.
    fn finding_left(&self) -> Option<f64> {
        let before = self.complaint.finding.as_ref()?.total_seconds;
        let left = match self.remaining_finding() {
            Some(remaining) => remaining.total_seconds.max(MIN_SECONDS),
            None => 0.0,
        };
        Some(left / before.max(MIN_SECONDS))
    }

    fn describe(&self, grade: Grade) -> String {
        let mut sentences = Vec::new();
        match self.finding_left() {
            Some(0.0) if grade > Grade::Helps => {
                sentences.push("The finding goes, but the work fares no better.".into());
            }
            Some(0.0) => sentences.push("It clears the finding.".into()),
            Some(left) if self.is_of_scheduler() => {
                sentences.push(format!("The finding's length {}.", change_in_words(left)));
            }
            Some(_) | None => {}
        }
        for (service, deployment) in self.stuck_deployments() {
            let outcome = deployment.in_words(service.wanted);
            sentences.push(format!("In this run the deployment {outcome}."));
            if let Some(lowest) = service
                .lowest_running
                .filter(|&lowest| lowest < service.wanted)
            {
                sentences.push(format!("The service falls to {} running.", grouped(lowest)));
            }
        }
        if let Some(left) = self.waiting_left() {
            sentences.push(self.describe_the_end());
            sentences.push(self.describe_the_waiting(left));
        }
        if self.new.finished != self.old.finished {
            sentences.push(format!(
                "Work finished goes from {} to {}.",
                grouped(self.old.finished),
                grouped(self.new.finished)
            ));
        }
        let is_different = |wait: &&Wait| {
            let mut own = self.complaint.waits.iter();
            own.all(|own| own.name != wait.name || own.cause() != wait.cause())
        };
        if let Some(wait) = self.new_obstacle().filter(is_different) {
            sentences.push(format!(
                "There is then another obstacle. {}",
                wait.sentences[0]
            ));
        }
        if sentences.is_empty() {
            let verb = if grade == Grade::Cures {
                "no longer"
            } else {
                "still"
            };
            sentences.push(format!("The work {verb} waits."));
        }
        sentences.join(" ")
    }

    fn describe_the_end(&self) -> String {
        let services = self.new.scores.iter().filter_map(|score| score.service());
        let (running, wanted) = services.fold((0, 0), |(running, wanted), service| {
            (
                running + service.running.min(service.wanted),
                wanted + service.wanted,
            )
        });
        let old = self.old.at_end;
        if self
            .new
            .scores
            .iter()
            .all(|score| score.service().is_some())
        {
            let of_wanted = format!("{} of {}", grouped(running), counted(wanted, "instance"));
            if old == self.new.at_end && old > 0 {
                return format!("It still ends with {of_wanted} running.");
            }
            return format!("It ends with {of_wanted} running.");
        }
        if self.new.at_end == 0 {
            return "It ends with none of that work waiting.".into();
        }
        let waiting = counted(self.new.at_end, "task");
        if old == self.new.at_end {
            format!("It still ends with {waiting} waiting.")
        } else {
            format!(
                "It ends with {waiting} waiting, in place of {}.",
                grouped(old)
            )
        }
    }

    fn describe_the_waiting(&self, left: f64) -> String {
        let in_words = |seconds| Duration::from_secs_f64(seconds).roughly();
        let old = in_words(self.old.longest);
        let new = in_words(self.new.longest);
        if old == new {
            format!("The time spent waiting {}.", change_in_words(left))
        } else {
            format!("The longest wait goes from {old} to {new}.")
        }
    }
}

/// What has become of something that is now this many times what it was.
fn change_in_words(times: f64) -> String {
    // Rounding towards zero keeps what is still there from having fallen by 100 %.
    let change = ((times - 1.0) * 100.0).trunc() / 100.0;
    if change < 0.0 {
        format!("falls by {}", percent(-change))
    } else if change > 0.0 {
        format!("rises by {}", percent(change))
    } else {
        "stays the same".into()
    }
}
