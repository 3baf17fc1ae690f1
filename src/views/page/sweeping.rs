//! The sweep that the user has opened, and the background runs that fill it in.

use std::rc::Rc;

use super::Outline;
use super::open_scenario::ProposedWhatIf;
use crate::analysis::experiment::sweep::{SweepPlan, SweepResults};
use crate::analysis::experiment::table::Table;
use crate::analysis::experiment::trial::RunSummary;
use crate::scenario::Document;
use crate::views::jobs::{BackgroundJob, JobPool};

#[derive(Clone, Debug, PartialEq)]
pub enum SweepAction {
    /// Shows the sweep that was last shown, or else the scenario's first, or else a new one.
    Open,
    /// Shows the sweep with this name.
    Show(String),
    /// Adds a sweep to the scenario, and shows it.
    Add,
    SetRunning(bool),
    /// Makes a what-if of the point with this index, so that it can be compared and shared.
    OpenPoint(usize),
    Close,
}

/// The sweep that is on screen, or that last was. A closed sweep can still be exported.
#[derive(Default)]
pub struct Sweeping {
    sweep: Option<OpenSweep>,
}

/// One of the scenario's sweeps, with its plan. The results of its runs are in the [`JobPool`].
pub struct OpenSweep {
    name: String,
    is_shown: bool,
    is_running: bool,
    /// This is `None` only until the end of the action that opened the sweep.
    planned: Option<Planned>,
}

struct Planned {
    document: Rc<Document>,
    plan: Result<SweepPlan, String>,
    /// There is one job for each of the plan's runs, in the same order.
    jobs: Vec<BackgroundJob>,
}

#[derive(Debug, Default, PartialEq)]
pub struct SweepProgress {
    pub finished_runs: usize,
    pub total_runs: usize,
    /// Why the sweep cannot be run, or what went wrong with the first run that failed or was cut
    /// short.
    pub problem: Option<String>,
}

impl Sweeping {
    /// Returns the sweep that was last opened, whether or not it is still on screen.
    pub fn latest(&self) -> Option<&OpenSweep> {
        self.sweep.as_ref()
    }

    pub fn shown(&self) -> Option<&OpenSweep> {
        self.latest().filter(|sweep| sweep.is_shown)
    }

    /// Returns the jobs that the pool should be working on.
    pub(super) fn jobs(&self) -> &[BackgroundJob] {
        if let Some(sweep) = &self.sweep
            && sweep.is_running
            && let Some(planned) = &sweep.planned
        {
            return &planned.jobs;
        }
        &[]
    }

    /// Shows the sweep called `name`, and starts its runs.
    pub(super) fn show(&mut self, name: String) {
        self.sweep = Some(OpenSweep {
            name,
            is_shown: true,
            is_running: true,
            planned: None,
        });
    }

    pub(super) fn set_running(&mut self, is_running: bool) {
        if let Some(sweep) = &mut self.sweep {
            sweep.is_running = is_running;
        }
    }

    pub(super) fn close(&mut self) {
        if let Some(sweep) = &mut self.sweep {
            sweep.is_shown = false;
            sweep.is_running = false;
        }
    }

    pub(super) fn reset(&mut self) {
        *self = Self::default();
    }

    /// Plans the sweep if it is new or the document has changed, and drops it if it has left the
    /// document.
    pub(super) fn replan(&mut self, document: &Rc<Document>, outline: &Outline) {
        let Some(sweep) = &mut self.sweep else {
            return;
        };
        if let Some(planned) = &sweep.planned
            && Rc::ptr_eq(&planned.document, document)
        {
            return;
        }
        let Some(definition) = outline.sweeps.iter().find(|other| other.name == sweep.name) else {
            self.reset();
            return;
        };

        let plan = SweepPlan::new(definition.clone(), document);
        let jobs = match &plan {
            Ok(plan) => plan
                .runs
                .iter()
                .cloned()
                .map(BackgroundJob::Trial)
                .collect(),
            Err(_) => Vec::new(),
        };
        sweep.planned = Some(Planned {
            document: document.clone(),
            plan,
            jobs,
        });
        sweep.is_running &= sweep.is_shown;
    }
}

impl OpenSweep {
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether its remaining runs are wanted, as opposed to cancelled.
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// Returns the results of the runs that have finished, unless the sweep has no valid plan.
    pub fn results(&self, jobs: &JobPool) -> Option<SweepResults> {
        Some(self.plan()?.results(|run| self.summary(run, jobs)))
    }

    /// Returns the same runs as [`results`](Self::results), as a table for export.
    pub fn table(&self, jobs: &JobPool) -> Option<Table> {
        Some(self.plan()?.table(|run| self.summary(run, jobs)))
    }

    pub fn progress(&self, jobs: &JobPool) -> SweepProgress {
        let mut progress = SweepProgress::default();
        let Some(planned) = &self.planned else {
            return progress;
        };
        let plan = match &planned.plan {
            Ok(plan) => plan,
            Err(reason) => {
                progress.problem = Some(reason.clone());
                return progress;
            }
        };

        progress.total_runs = plan.runs.len();
        for (run, job) in planned.jobs.iter().enumerate() {
            let problem = match jobs.summary(job) {
                None => continue,
                Some(Ok(summary)) => summary.stop_notice.as_ref(),
                Some(Err(reason)) => Some(reason),
            };
            progress.finished_runs += 1;
            if progress.problem.is_none()
                && let Some(problem) = problem
            {
                progress.problem = Some(format!("With {}: {problem}", plan.title_of(run)));
            }
        }
        progress
    }

    /// Describes the run that stands for a point as a what-if.
    pub(super) fn propose(&self, point: usize, jobs: &JobPool) -> Option<ProposedWhatIf> {
        let run = self.results(jobs)?.points.get(point)?.run_to_show()?;
        let plan = self.plan()?;
        let variant = &plan.runs[run];
        Some(ProposedWhatIf {
            stem: "point",
            title: plan.title_of(run),
            based_on: variant.what_if.clone(),
            assignments: variant.assignments.clone(),
        })
    }

    fn plan(&self) -> Option<&SweepPlan> {
        self.planned.as_ref()?.plan.as_ref().ok()
    }

    /// Returns the summary of a run, if it has finished without an error.
    fn summary<'a>(&self, run: usize, jobs: &'a JobPool) -> Option<&'a RunSummary> {
        let job = self.planned.as_ref()?.jobs.get(run)?;
        jobs.summary(job)?.as_ref().ok()
    }
}
