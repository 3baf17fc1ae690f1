//! A second run beside the main one, on the same playhead.

use super::run_client::{RunEvent, RunSpec};
use super::{Playback, RunClient, ViewState};
use crate::analysis::experiment::divergence::Divergence;
use crate::analysis::experiment::table::Table;
use crate::engine::Moment;
use crate::scenario::changes_in_words;
use crate::scenario::link::Side;
use crate::units::Time;
use crate::views::jobs::{BackgroundJob, JobPool, JobResult};
use crate::views::{PlayheadMove, ViewOptions, WorkerReply, WorkerRequest};

/// How far the search for the first difference between the two runs has come.
#[derive(Debug)]
pub enum FirstDifference<'a> {
    Searching,
    Identical,
    Found(&'a Divergence),
    /// The search has failed, for this reason.
    Unknown(&'a str),
}

/// The run that the main run is compared with, if there is one.
///
/// It has no playhead or zoom of its own. After every action, [`follow`](Self::follow) tells its
/// worker whatever has changed on the main side.
#[derive(Default)]
pub struct Comparison {
    /// This is `None` while nothing is being compared.
    side: Option<Side>,
    /// The client outlasts each comparison, because its worker does and may still send replies.
    run: RunClient,
    loaded: Option<LoadedPair>,
}

/// What was worked out when the other run was loaded.
struct LoadedPair {
    main: RunSpec,
    differences: Vec<Vec<String>>,
    changes: Changes,
}

/// How one of the two runs is made of the other.
#[derive(Default)]
pub struct Changes {
    /// Whether the main run is the one that is changed, since it is based on the other.
    pub lead_to_main: bool,
    pub sentences: Vec<String>,
}

impl Comparison {
    /// Returns what the main run is being compared with, if anything.
    pub fn side(&self) -> Option<&Side> {
        self.side.as_ref()
    }

    pub fn is_shown(&self) -> bool {
        self.side.is_some()
    }

    pub fn run(&self) -> &RunClient {
        &self.run
    }

    /// Returns a row for each setting that differs: its path, then its value on either side.
    pub fn differences(&self) -> &[Vec<String>] {
        match &self.loaded {
            Some(pair) => &pair.differences,
            None => &[],
        }
    }

    pub fn changes(&self) -> Option<&Changes> {
        Some(&self.loaded.as_ref()?.changes)
    }

    pub fn first_difference<'a>(&self, jobs: &'a JobPool) -> FirstDifference<'a> {
        match self.divergence_job().and_then(|job| jobs.result(&job)) {
            Some(JobResult::Divergence(Some(divergence))) => FirstDifference::Found(divergence),
            Some(JobResult::Divergence(None)) => FirstDifference::Identical,
            Some(JobResult::Failed(reason)) => FirstDifference::Unknown(reason),
            Some(JobResult::Trials(_)) | None => FirstDifference::Searching,
        }
    }

    /// Returns the background job that looks for the first difference.
    pub(super) fn divergence_job(&self) -> Option<BackgroundJob> {
        let main = self.loaded.as_ref()?.main.what_if.clone();
        let other = self.side()?.what_if().map(str::to_owned);
        Some(BackgroundJob::Divergence([main, other]))
    }

    pub(super) fn start(&mut self, side: Side) {
        self.side = Some(side);
        self.restart();
    }

    /// Makes the next call of [`follow`](Self::follow) load the run from scratch.
    pub(super) fn restart(&mut self) {
        self.run.cancel();
        self.run.reset();
        self.loaded = None;
    }

    pub(super) fn stop(&mut self) {
        self.side = None;
        self.restart();
    }

    /// Keeps the other run in step with the main run's scenario, playhead, zoom and plots.
    pub(super) fn follow(&mut self, main: &RunClient, playback: &Playback, view: &ViewState) {
        let Some(side) = &self.side else {
            return;
        };
        let what_if = side.what_if().map(str::to_owned);
        if let Some(name) = &what_if
            && main.outline().what_if(name).is_none()
        {
            self.stop();
            return;
        }
        let Some(main_spec) = main.spec() else {
            self.run.cancel();
            return;
        };

        let loaded_beside = self.loaded.as_ref().map(|pair| &pair.main);
        if self.run.has_stopped() || loaded_beside != Some(main_spec) {
            self.load(main_spec, what_if);
        }

        self.run.set_view(ViewOptions {
            plots: view.plots().to_vec(),
            group_by: view.group_by().map(str::to_owned),
            trail: playback.trail(),
            ..ViewOptions::default()
        });

        let to = PlayheadMove::To(Moment::after(playback.moment().time));
        if self.run.last_move() != Some(to) {
            self.run.move_playhead(to);
        }

        // Both runs are drawn on the main run's axis, however long the other one is.
        let main_end = main.outline().end;
        let mut window = playback.zoom();
        if window.is_none() && self.run.outline().end != main_end {
            window = Some((Time::ZERO, main_end));
        }
        if self.run.window() != window {
            self.run.set_window(window);
        }
    }

    fn load(&mut self, main: &RunSpec, what_if: Option<String>) {
        let untitled_sides = [("", main.what_if.as_deref()), ("", what_if.as_deref())];
        let lead_to_main = main
            .document
            .descends_from(main.what_if.as_deref(), what_if.as_deref());
        let mut sides = untitled_sides.map(|(_, what_if)| main.document.resolved(what_if));
        if lead_to_main {
            sides.reverse();
        }
        self.loaded = Some(LoadedPair {
            main: main.clone(),
            changes: Changes {
                lead_to_main,
                sentences: changes_in_words(&sides[0], &sides[1]),
            },
            differences: Table::from_differences(&main.document, untitled_sides).rows,
        });
        self.run.reset();
        self.run.load(RunSpec {
            document: main.document.clone(),
            what_if,
        });
    }

    pub(super) fn take_requests(&mut self) -> Vec<WorkerRequest> {
        self.run.take_requests()
    }

    /// Takes a reply from the other run's worker. If that has died, the comparison ends and the
    /// error gives the reason.
    pub(super) fn receive(&mut self, reply: WorkerReply) -> Result<(), String> {
        match self.run.receive(reply, None) {
            Some(RunEvent::Failed(reason)) if self.is_shown() => {
                self.stop();
                Err(reason)
            }
            _ => Ok(()),
        }
    }
}
