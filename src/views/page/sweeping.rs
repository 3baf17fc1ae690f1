//! The sweep on screen.

use std::rc::Rc;

use super::Page;
use crate::analysis::experiment::sweep::{Plan, Results};
use crate::analysis::experiment::table::Table;
use crate::analysis::experiment::trial::Summary;
use crate::scenario::edit::Edit;
use crate::scenario::settings::SWEEP;
use crate::scenario::{Document, Path, what_ifs};
use crate::views::jobs::Job;

#[derive(Clone, Debug, PartialEq)]
pub enum SweepAction {
    /// The one last shown, or else the first, or else a new one.
    Open,
    Show(String),
    Add,
    SetRunning(bool),
    OpenPoint(usize),
    Close,
}

pub struct Sweeping {
    pub name: String,
    pub is_shown: bool,
    pub is_running: bool,
    pub plan: Result<Plan, String>,
    jobs: Vec<Job>,
    planned_for: Option<Rc<Document>>,
}

impl Sweeping {
    pub(super) fn wanted(&self) -> &[Job] {
        if self.is_running { &self.jobs } else { &[] }
    }
}

impl Page {
    pub(super) fn sweep(&mut self, action: SweepAction) {
        match (action, &mut self.sweeping) {
            (SweepAction::Open, Some(sweeping)) => {
                (sweeping.is_shown, sweeping.is_running, self.comparison) = (true, true, None)
            }
            (SweepAction::Open, None) => self.sweep(
                self.outline
                    .sweeps
                    .first()
                    .map_or(SweepAction::Add, |first| {
                        SweepAction::Show(first.name.clone())
                    }),
            ),
            (SweepAction::Show(name), _) => {
                self.sweeping = Some(Sweeping {
                    name,
                    is_shown: true,
                    is_running: true,
                    plan: Err(String::new()),
                    jobs: Vec::new(),
                    planned_for: None,
                });
                self.comparison = None;
            }
            (SweepAction::Add, _) => {
                let what_if = self.what_if.as_ref().map_or_else(String::new, |name| {
                    format!(" what_if = {},", toml_edit::Value::from(name))
                });
                self.edit(&Edit::Add {
                    list: Path::new(&["sweep"]),
                    stem: "sweep".into(),
                    template: SWEEP.template.replacen('{', &format!("{{{what_if}"), 1),
                });
            }
            (SweepAction::SetRunning(is_running), Some(sweeping)) => {
                sweeping.is_running = is_running
            }
            (SweepAction::OpenPoint(point), Some(_)) => self.open_point(point),
            (SweepAction::Close, Some(sweeping)) => {
                (sweeping.is_shown, sweeping.is_running) = (false, false)
            }
            (_, None) => {}
        }
    }

    /// Plans it again after any edit.
    pub(super) fn review_sweep(&mut self) {
        let document = &self.editor.valid;
        let Some(sweeping) = self.sweeping.as_mut().filter(|own| {
            own.planned_for
                .as_ref()
                .is_none_or(|old| !Rc::ptr_eq(old, document))
        }) else {
            return;
        };
        let Some(sweep) = self
            .outline
            .sweeps
            .iter()
            .find(|sweep| sweep.name == sweeping.name)
        else {
            return self.sweeping = None;
        };
        (sweeping.plan, sweeping.planned_for) =
            (Plan::new(sweep.clone(), document), Some(document.clone()));
        sweeping.jobs = sweeping
            .plan
            .iter()
            .flat_map(|plan| &plan.runs)
            .cloned()
            .map(Job::Trial)
            .collect();
        sweeping.is_running &= sweeping.is_shown;
    }

    /// The run becomes a what-if, so that it can be compared and shared.
    fn open_point(&mut self, point: usize) {
        let run = self
            .sweep_results()
            .and_then(|results| results.points.get(point)?.run_to_show());
        let Some((plan, run)) = self.sweep_plan().zip(run) else {
            return;
        };
        let (title, variant) = (plan.title_of(run), &plan.runs[run]);
        match what_ifs::of_assignments(
            &self.editor.draft.text,
            "point",
            &title,
            variant.what_if.as_deref(),
            &variant.assignments,
        ) {
            Err(why) => return self.notify(why),
            Ok((text, name)) => self.adopt_what_if(&text, name),
        }
        self.pool.carry_over(&self.editor.valid);
        self.sweep(SweepAction::Close);
        self.story_step = None;
        self.set_zoom(None);
        self.seek(crate::engine::Moment::END);
    }

    fn swept(&self, run: usize) -> Option<&Result<Summary, String>> {
        self.pool.summary(self.sweeping.as_ref()?.jobs.get(run)?)
    }

    fn sweep_plan(&self) -> Option<&Plan> {
        self.sweeping.as_ref()?.plan.as_ref().ok()
    }

    pub fn sweep_results(&self) -> Option<Results> {
        Some(
            self.sweep_plan()?
                .results(|run| self.swept(run)?.as_ref().ok()),
        )
    }

    pub fn sweep_table(&self) -> Option<Table> {
        Some(
            self.sweep_plan()?
                .table(|run| self.swept(run)?.as_ref().ok()),
        )
    }

    /// How many runs are over, and what went wrong with the first that failed or was cut short.
    pub fn sweep_progress(&self) -> (usize, Option<String>) {
        let over = || {
            self.sweep_plan().into_iter().flat_map(|plan| {
                (0..plan.runs.len()).filter_map(move |run| Some((plan, run, self.swept(run)?)))
            })
        };
        let trouble = over().find_map(|(plan, run, result)| {
            Some(format!(
                "With {}: {}",
                plan.title_of(run),
                result
                    .as_ref()
                    .map_or_else(Some, |summary| summary.stop_notice.as_ref())?
            ))
        });
        (over().count(), trouble)
    }
}
