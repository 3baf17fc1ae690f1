//! Comparisons, remedies and sweeps, which all run other versions of the open scenario.
//!
//! A comparison and a sweep each take the centre of the page, so showing one closes the other.

use toml_edit::{InlineTable, Value};

use crate::analysis::Finding;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::experiment::remedies::Complaint;
use crate::analysis::experiment::trial::RunSummary;
use crate::engine::Moment;
use crate::scenario::edit::Edit;
use crate::scenario::link::Side;
use crate::scenario::settings::{MeasurementSettings, SWEEP, tables};
use crate::scenario::{FindingKind, Path, Plot};
use crate::units::Time;
use crate::views::page::advice::{plots_showing, plots_showing_wait};
use crate::views::page::open_scenario::ProposedWhatIf;
use crate::views::page::{AdviceAction, LayoutAction, Page, RightTab, SweepAction};
use crate::views::selection::Selection;

impl Page {
    pub(super) fn compare(&mut self, side: Option<Side>) {
        match side {
            Some(side) => {
                self.sweeping.close();
                self.comparison.start(side);
            }
            None => self.comparison.stop(),
        }
    }

    pub(super) fn route_advice(&mut self, action: AdviceAction) {
        match action {
            AdviceAction::ShowFinding(kind) => self.show_finding(kind),
            AdviceAction::TryRemedies(kind) => {
                let finding = self.finding(kind);
                self.try_remedies(|run| Some(Complaint::from_finding(&finding?, run)));
            }
            AdviceAction::ShowWait(wait) => self.show_wait(&wait),
            AdviceAction::TryRemediesForWait(wait) => {
                self.view.select(Some(Selection::Workload(wait.path())));
                self.try_remedies(|run| Some(Complaint::from_wait(&wait, run)));
            }
            AdviceAction::HideRemedies => self.advice.reset(),
            AdviceAction::KeepRemedy(index) => {
                if let Some(proposal) = self.advice.propose(index, self.scenario.what_if()) {
                    self.keep_as_what_if(&proposal);
                }
            }
        }
    }

    fn finding(&self, kind: FindingKind) -> Option<Finding> {
        let mut findings = self.main_run.status()?.summary.findings.iter();
        findings.find(|finding| finding.kind == kind).cloned()
    }

    fn show_finding(&mut self, kind: FindingKind) {
        let Some(finding) = self.finding(kind) else {
            return;
        };
        let selection = match (kind, finding.waits.first()) {
            (
                FindingKind::ServiceShort
                | FindingKind::BlockedWork
                | FindingKind::NeverFits
                | FindingKind::StuckDeployment,
                Some(wait),
            ) => Selection::Workload(wait.path()),
            _ => Selection::Framework(finding.subjects[0].clone()),
        };
        self.show(selection, plots_showing(kind), finding.shown_at);
    }

    fn show_wait(&mut self, wait: &Wait) {
        self.show(
            Selection::Workload(wait.path()),
            plots_showing_wait(wait),
            wait.at,
        );
    }

    fn show(&mut self, selection: Selection, plots: [Plot; 2], time: Time) {
        self.view.select(Some(selection));
        self.view.show_plots(plots.to_vec());
        self.layout
            .apply(LayoutAction::ShowRight(RightTab::Inspect));
        self.playback.pause();
        self.zoom(None);
        self.seek(Moment::after(time));
    }

    fn try_remedies(&mut self, complaint_about: impl FnOnce(&RunSummary) -> Option<Complaint>) {
        let document = self.scenario.editor().valid();
        let status = self.main_run.status();
        match status.and_then(|status| complaint_about(&status.summary)) {
            Some(complaint) => self
                .advice
                .start(complaint, document, self.main_run.what_if()),
            None => self.advice.reset(),
        }
    }

    /// Returns whether the what-if was added. If it was not, a notice says why.
    fn keep_as_what_if(&mut self, proposal: &ProposedWhatIf) -> bool {
        if let Err(error) = self.scenario.keep_as_what_if(proposal) {
            self.notify(error.to_string());
            return false;
        }
        self.finish_edit();
        true
    }

    pub(super) fn route_sweep(&mut self, action: SweepAction) {
        match action {
            SweepAction::Open => self.open_sweep(),
            SweepAction::Show(name) => self.show_sweep(name),
            SweepAction::Add => self.add_sweep(),
            SweepAction::SetRunning(is_running) => self.sweeping.set_running(is_running),
            SweepAction::OpenPoint(point) => self.open_sweep_point(point),
            SweepAction::Close => self.sweeping.close(),
        }
    }

    pub(super) fn show_sweep(&mut self, name: String) {
        self.sweeping.show(name);
        self.comparison.stop();
    }

    fn open_sweep(&mut self) {
        if let Some(latest) = self.sweeping.latest() {
            self.show_sweep(latest.name().to_owned());
        } else if let Some(first) = self.main_run.outline().sweeps.first() {
            self.show_sweep(first.name.clone());
        } else {
            self.add_sweep();
        }
    }

    /// Adds a sweep of the selected what-if.
    fn add_sweep(&mut self) {
        let mut sweep = InlineTable::new();
        if let Some(name) = self.scenario.what_if() {
            sweep.insert(MeasurementSettings::WHAT_IF.name(), name.into());
        }
        if let Ok(Value::InlineTable(template)) = SWEEP.template.parse() {
            sweep.extend(template);
        }
        sweep.fmt();
        self.edit(&Edit::Add {
            list: Path::new(&[tables::SWEEP.name]),
            stem: "sweep".into(),
            template: sweep.to_string(),
        });
    }

    fn open_sweep_point(&mut self, point: usize) {
        let sweep = self.sweeping.latest();
        let Some(proposal) = sweep.and_then(|sweep| sweep.propose(point, &self.jobs)) else {
            return;
        };
        if !self.keep_as_what_if(&proposal) {
            return;
        }
        // One more what-if changes none of the sweep's runs, so they need not be made again.
        self.jobs.keep_results_for(self.scenario.editor().valid());
        self.sweeping.close();
        self.story.leave();
        self.zoom(None);
        self.seek(Moment::END);
    }
}
