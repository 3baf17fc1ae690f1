//! The remedies being tried for one finding, or for one wait.

use crate::analysis::diagnose::demand::Wait;
use crate::analysis::experiment::remedies::Complaint;
use crate::scenario::FindingKind;
use crate::scenario::edit::ProposedWhatIf;
use crate::units::WorkloadId;
use crate::views::studies::{AdviceRow, Study, StudyClient, StudyResult};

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

/// The study of the remedies that the user has asked for, if any.
#[derive(Default)]
pub struct Advice {
    study: Option<Study>,
}

/// The remedies for a complaint, with the best first and those still running last.
#[derive(Clone, Debug, PartialEq)]
pub struct AdviceTable {
    /// The kind of finding that they are for, if they are for a finding.
    pub finding: Option<FindingKind>,
    /// The workload that they are for, if they are for its wait alone.
    pub workload: Option<WorkloadId>,
    /// The rows, or else words that say why there are none yet.
    pub rows: Result<Vec<AdviceRow>, String>,
}

impl Advice {
    /// Starts trying remedies for a complaint about the run of `what_if`.
    pub(super) fn start(&mut self, complaint: Complaint, what_if: Option<&str>) {
        self.study = Some(Study::Remedies {
            what_if: what_if.map(Into::into),
            complaint: Box::new(complaint),
        });
    }

    pub(super) fn reset(&mut self) {
        *self = Self::default();
    }

    pub(super) fn study(&self) -> Option<&Study> {
        self.study.as_ref()
    }

    pub(super) fn table(&self, studies: &StudyClient) -> Option<AdviceTable> {
        let study @ Study::Remedies { complaint, .. } = self.study.as_ref()? else {
            return None;
        };
        let rows = match studies.result(study) {
            Some(StudyResult::Remedies(rows)) => Ok(rows.clone()),
            Some(StudyResult::Refused(reason)) => Err(reason.clone()),
            _ => Err("Looking for remedies…".into()),
        };
        Some(AdviceTable {
            finding: complaint.kind(),
            workload: complaint.lone_workload(),
            rows,
        })
    }

    /// Describes the remedy at `index` as a what-if on top of `based_on`.
    pub(super) fn propose(
        &self,
        index: usize,
        based_on: Option<&str>,
        studies: &StudyClient,
    ) -> Option<ProposedWhatIf> {
        let rows = self.table(studies)?.rows.ok()?;
        let remedy = rows.into_iter().find(|row| row.index == index)?.remedy;
        Some(ProposedWhatIf {
            stem: "remedy".into(),
            title: Some(remedy.title),
            based_on: based_on.map(str::to_owned),
            assignments: remedy.assignments,
        })
    }
}
