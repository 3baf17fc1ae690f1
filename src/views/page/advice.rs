//! The remedies being tried for one finding, or for one wait.

use super::open_scenario::ProposedWhatIf;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::experiment::remedies::{Complaint, Effect, Remedy, remedies_for};
use crate::analysis::experiment::trial::RunSummary;
use crate::scenario::{Document, FindingKind, Plot};
use crate::units::{Order, WorkloadId};
use crate::views::jobs::{BackgroundJob, JobPool};

#[derive(Clone, Debug, PartialEq)]
pub enum AdviceAction {
    /// Goes to the moment, the framework and the plots that show a finding best.
    ShowFinding(FindingKind),
    /// Simulates each remedy for a finding.
    TryRemedies(FindingKind),
    /// Goes to the moment, the workload and the plot that show a wait.
    ShowWait(Box<Wait>),
    /// Simulates each remedy for a wait. They are listed in the details of its workload.
    TryRemediesForWait(Box<Wait>),
    HideRemedies,
    /// Adds the remedy with this [`AdviceRow::index`] to the scenario as a what-if.
    KeepRemedy(usize),
}

/// What the user wants remedies for, if anything, and a background run for each remedy.
#[derive(Default)]
pub struct Advice {
    complaint: Option<Complaint>,
    trials: Vec<RemedyTrial>,
}

struct RemedyTrial {
    remedy: Remedy,
    job: BackgroundJob,
}

/// The remedies for a complaint, with the best first and those still running last.
#[derive(Clone, Debug, PartialEq)]
pub struct AdviceTable {
    /// The kind of finding that they are for, if they are for a finding.
    pub finding: Option<FindingKind>,
    /// The workload that they are for, if they are for its wait alone.
    pub workload: Option<WorkloadId>,
    pub rows: Vec<AdviceRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct AdviceRow {
    /// This identifies the remedy, and stays the same as the rows change their order.
    pub index: usize,
    pub remedy: Remedy,
    /// This is `None` while the remedy is being simulated.
    pub effect: Option<Effect>,
}

impl Advice {
    /// Starts trying remedies for a complaint about the run of `document` under `what_if`.
    pub(super) fn start(
        &mut self,
        complaint: Complaint,
        document: &Document,
        what_if: Option<&str>,
    ) {
        let Ok(scenario) = document.scenario(what_if, &[]) else {
            self.reset();
            return;
        };
        let trial_of = |remedy: Remedy| RemedyTrial {
            job: BackgroundJob::Trial(remedy.variant(what_if)),
            remedy,
        };
        let remedies = remedies_for(&complaint, &scenario);
        self.trials = remedies.into_iter().map(trial_of).collect();
        self.complaint = Some(complaint);
    }

    pub(super) fn reset(&mut self) {
        *self = Self::default();
    }

    pub(super) fn jobs(&self) -> impl Iterator<Item = &BackgroundJob> {
        self.trials.iter().map(|trial| &trial.job)
    }

    /// Judges each remedy that has finished against `before`, the run without it.
    pub(super) fn table(&self, before: &RunSummary, jobs: &JobPool) -> Option<AdviceTable> {
        let complaint = self.complaint.as_ref()?;
        let mut rows = Vec::new();
        for (index, trial) in self.trials.iter().enumerate() {
            let after = jobs.summary(&trial.job);
            rows.push(AdviceRow {
                index,
                remedy: trial.remedy.clone(),
                effect: after.map(|after| Effect::new(complaint, before, after)),
            });
        }
        rows.order_by_key(|row| (row.effect.is_none(), row.effect.as_ref().map(Effect::rank)));
        Some(AdviceTable {
            finding: complaint.kind(),
            workload: complaint.lone_workload(),
            rows,
        })
    }

    /// Describes the remedy at `index` as a what-if on top of `based_on`.
    pub(super) fn propose(&self, index: usize, based_on: Option<&str>) -> Option<ProposedWhatIf> {
        let remedy = &self.trials.get(index)?.remedy;
        Some(ProposedWhatIf {
            stem: "remedy",
            title: remedy.title.clone(),
            based_on: based_on.map(str::to_owned),
            assignments: remedy.assignments.clone(),
        })
    }
}

/// Chooses the plots in which a wait is easiest to see.
pub(super) fn plots_showing_wait(wait: &Wait) -> [Plot; 2] {
    if wait.is_service {
        [Plot::Services, Plot::Resources]
    } else {
        [Plot::Jobs, Plot::Resources]
    }
}

/// Chooses the plots in which a kind of finding is easiest to see.
pub(super) fn plots_showing(kind: FindingKind) -> [Plot; 2] {
    match kind {
        FindingKind::ServiceShort => [Plot::Services, Plot::Resources],
        FindingKind::StuckDeployment | FindingKind::LaunchedIntoMaintenance => {
            [Plot::Services, Plot::Executors]
        }
        FindingKind::BlockedWork => [Plot::Jobs, Plot::Resources],
        FindingKind::SubscribeStorm => [Plot::Mailboxes, Plot::Messages],
        FindingKind::OfferBacklog => [Plot::Mailboxes, Plot::Outstanding],
        FindingKind::Hoarding | FindingKind::Deadlock => [Plot::Offers, Plot::Outstanding],
        FindingKind::GhostExecutors
        | FindingKind::LaunchLoop
        | FindingKind::BarredAgents
        | FindingKind::UnevenExecutors => [Plot::Offers, Plot::Executors],
        FindingKind::BelowFairShare => [Plot::Offers, Plot::Shares],
        FindingKind::NeverFits
        | FindingKind::IdleHeadroom
        | FindingKind::Starvation
        | FindingKind::Fragmentation => [Plot::Offers, Plot::Resources],
    }
}
