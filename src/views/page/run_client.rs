//! The page's end of the conversation with a worker that runs one scenario.

use std::mem;
use std::rc::Rc;

use super::{Outline, TimeWindow};
use crate::analysis::plots::PlotData;
use crate::engine::Moment;
use crate::scenario::Document;
use crate::units::Time;
use crate::views::frame::Frame;
use crate::views::hand::TurnView;
use crate::views::messages::Interruption;
use crate::views::scripting::ScriptError;
use crate::views::{PlayheadMove, RunProgress, ViewOptions, WorkerReply, WorkerRequest};

/// What to run: a valid scenario, under a what-if that it has or as its baseline.
#[derive(Clone)]
pub(super) struct RunSpec {
    pub document: Rc<Document>,
    pub what_if: Option<String>,
}

impl RunSpec {
    pub fn has_same_document(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.document, &other.document)
    }
}

/// Documents are compared by identity, because the editor replaces one only when its text changes.
impl PartialEq for RunSpec {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_document(other) && self.what_if == other.what_if
    }
}

/// What a reply means for the rest of the page.
pub(super) enum RunEvent {
    /// There is a new [`RunClient::status`].
    Progressed,
    /// The latest move has ended at this moment. Only the worker knows where a step will land.
    Arrived(Moment),
    /// A frame was dropped because it lay beyond the time limit.
    Overshot,
    /// The worker has died, for this reason.
    Failed(String),
}

/// The client of one worker's [`WorkerSession`](crate::views::WorkerSession). The main run has one,
/// and so does the run that it is compared with.
///
/// It remembers what the worker was last told, and holds the latest results.
///
/// 1. [`load`](Self::load) starts a run. [`move_playhead`](Self::move_playhead),
///    [`set_window`](Self::set_window) and [`set_view`](Self::set_view) say what to show of it.
/// 2. These only queue requests. [`take_requests`](Self::take_requests) hands them over for
///    sending.
/// 3. [`receive`](Self::receive) takes each reply.
///
/// Replies can arrive after the page has moved on. Each run has a number and each move a ticket,
/// which the worker echoes, so that a late reply is never mistaken for the current one.
#[derive(Default)]
pub struct RunClient {
    /// This is `None` before the first run, and after a cancellation or a failure.
    spec: Option<RunSpec>,
    outline: Rc<Outline>,
    run_number: u64,
    move_ticket: u64,
    /// A worker keeps its view options from one run to the next.
    view: Option<ViewOptions>,
    current: CurrentRun,
    /// The frame and the plots outlast their run until the next run replaces them, so that typing
    /// does not make the page flicker.
    frame: Option<Rc<Frame>>,
    plot_data: Option<Rc<PlotData>>,
    /// So does the last status, for the sake of a script's error or a turn.
    last_status: Option<Rc<RunProgress>>,
    outbox: Vec<WorkerRequest>,
}

/// The part of a client's state that starts afresh with each run.
#[derive(Default)]
struct CurrentRun {
    last_move: Option<PlayheadMove>,
    /// The steps that have been asked for since the last jump or arrival. The page does not yet
    /// know where they lead, so a worker that takes over has to make them again.
    steps_under_way: Vec<PlayheadMove>,
    window: Option<TimeWindow>,
    status: Option<Rc<RunProgress>>,
    /// The plots of the whole run, which come with each status.
    overview: Option<Rc<PlotData>>,
    replay_progress: Option<f64>,
    /// The digest that the run should end with, according to the link that it came from.
    expected_digest: Option<String>,
}

impl RunClient {
    /// Describes the scenario that was last loaded.
    pub fn outline(&self) -> &Rc<Outline> {
        &self.outline
    }

    /// Returns the what-if that is running, or `None` for the baseline.
    pub fn what_if(&self) -> Option<&str> {
        self.spec.as_ref()?.what_if.as_deref()
    }

    /// Whether the worker has no run, as after a failure. A run that reached its end still counts
    /// as loaded.
    pub fn has_stopped(&self) -> bool {
        self.spec.is_none()
    }

    /// Returns the worker's latest report on the current run, once it has made one.
    pub fn status(&self) -> Option<&RunProgress> {
        self.current.status.as_deref()
    }

    /// Returns the run's digest, once it has ended.
    pub fn digest(&self) -> Option<&str> {
        let status = self.status().filter(|status| status.has_ended)?;
        Some(&status.summary.digest)
    }

    /// Explains why a limit cut the latest run short, if one did. A turn explains itself.
    pub fn stop_notice(&self) -> Option<&str> {
        let status = self
            .last_status
            .as_ref()
            .filter(|_| self.turn().is_none())?;
        status.summary.stop_notice.as_deref()
    }

    /// Returns the turn at which the latest run waits, which may still be the previous run.
    pub fn turn(&self) -> Option<&TurnView> {
        match &self.last_status.as_ref()?.interruption {
            Some(Interruption::Turn(turn)) => Some(turn),
            Some(Interruption::ScriptError(_)) | None => None,
        }
    }

    /// Returns the error at which the latest run has stopped, which may still be the previous run.
    pub fn script_error(&self) -> Option<&ScriptError> {
        match &self.last_status.as_ref()?.interruption {
            Some(Interruption::ScriptError(error)) => Some(error),
            Some(Interruption::Turn(_)) | None => None,
        }
    }

    /// Returns the time at which the run ends, or at which a limit cut it short.
    pub fn last_time(&self) -> Time {
        match self.status() {
            Some(status) if status.summary.stop_notice.is_some() => status.reached,
            _ => self.outline.end,
        }
    }

    /// Returns the latest frame, which may still be of the previous run.
    pub fn frame(&self) -> Option<&Rc<Frame>> {
        self.frame.as_ref()
    }

    /// Returns the latest plots, which may still be of the previous run or window.
    pub fn plot_data(&self) -> Option<&Rc<PlotData>> {
        self.plot_data.as_ref()
    }

    /// Says how far the worker has come with a long replay, from 0 to 1.
    pub fn replay_progress(&self) -> Option<f64> {
        self.current.replay_progress
    }

    pub(super) fn spec(&self) -> Option<&RunSpec> {
        self.spec.as_ref()
    }

    pub(super) fn last_move(&self) -> Option<PlayheadMove> {
        self.current.last_move
    }

    pub(super) fn steps_under_way(&self) -> &[PlayheadMove] {
        &self.current.steps_under_way
    }

    pub(super) fn window(&self) -> Option<TimeWindow> {
        self.current.window
    }

    /// Starts a new run, in place of any other.
    pub(super) fn load(&mut self, spec: RunSpec) {
        self.outline = Rc::new(Outline::new(&spec.document, spec.what_if.as_deref()));
        self.spec = Some(spec);
        self.run_number += 1;
        self.current = CurrentRun::default();
        self.send_load();
    }

    /// Starts the same run again on a new worker. The results so far stay on screen.
    pub(super) fn reload(&mut self) {
        self.view = None;
        self.send_load();
    }

    fn send_load(&mut self) {
        let Some(spec) = &self.spec else {
            return;
        };
        // Moves and windows that are still queued were meant for the previous run.
        self.outbox
            .retain(|request| matches!(request, WorkerRequest::SetView(_)));
        self.outbox.push(WorkerRequest::Load {
            run: self.run_number,
            text: spec.document.text().to_owned(),
            what_if: spec.what_if.clone(),
        });
    }

    /// Tells the worker to drop its run, if it has one.
    pub(super) fn cancel(&mut self) {
        if self.spec.take().is_some() {
            self.outbox.push(WorkerRequest::Cancel);
        }
    }

    /// Forgets the results and what the worker was told. Its replies are ignored until the next
    /// [`load`](Self::load).
    pub(super) fn reset(&mut self) {
        *self = Self {
            run_number: self.run_number + 1,
            outbox: mem::take(&mut self.outbox),
            ..Self::default()
        };
    }

    pub(super) fn move_playhead(&mut self, to: PlayheadMove) {
        self.move_ticket += 1;
        self.current.last_move = Some(to);
        match to {
            PlayheadMove::To(_) => self.current.steps_under_way.clear(),
            PlayheadMove::Forward(_) | PlayheadMove::Back(_) => {
                self.current.steps_under_way.push(to);
            }
        }
        self.outbox.push(WorkerRequest::Move {
            ticket: self.move_ticket,
            to,
        });
    }

    /// Asks for the plots of a window, which takes a replay, or goes back to the overview.
    pub(super) fn set_window(&mut self, window: Option<TimeWindow>) {
        self.current.window = window;
        self.current.replay_progress = None;
        self.outbox.push(WorkerRequest::Zoom(window));
        if window.is_none() {
            self.show_overview();
        }
    }

    /// Tells the worker what its frames should hold, unless it already knows.
    pub(super) fn set_view(&mut self, view: ViewOptions) {
        if self.view.as_ref() != Some(&view) {
            self.view = Some(view.clone());
            self.outbox.push(WorkerRequest::SetView(view));
        }
    }

    /// Shows the plots of the whole run, if they have arrived.
    pub(super) fn show_overview(&mut self) {
        if let Some(overview) = &self.current.overview {
            self.plot_data = Some(overview.clone());
        }
    }

    /// Takes the plots off the screen until new ones arrive.
    pub(super) fn clear_plots(&mut self) {
        self.plot_data = None;
    }

    pub(super) fn expect_digest(&mut self, digest: Option<String>) {
        self.current.expected_digest = digest;
    }

    /// Returns true, once, if the run has ended with a digest other than the expected one.
    pub(super) fn take_digest_mismatch(&mut self) -> bool {
        if self.digest().is_none() {
            return false;
        }
        let expected = self.current.expected_digest.take();
        expected.is_some() && expected.as_deref() != self.digest()
    }

    pub(super) fn take_requests(&mut self) -> Vec<WorkerRequest> {
        mem::take(&mut self.outbox)
    }

    /// Takes a reply from the worker. If there is a `time_limit`, nothing after it is shown.
    pub(super) fn receive(
        &mut self,
        reply: WorkerReply,
        time_limit: Option<Time>,
    ) -> Option<RunEvent> {
        match reply {
            WorkerReply::Progress { run, status, plots } if run == self.run_number => {
                self.current.status = Some(Rc::from(status));
                self.last_status = self.current.status.clone();
                self.current.overview = Some(Rc::new(plots));
                if time_limit.is_none() && self.current.window.is_none() {
                    self.show_overview();
                }
                Some(RunEvent::Progressed)
            }
            WorkerReply::Frame { run, ticket, frame } => {
                if time_limit.is_some_and(|limit| frame.moment.time > limit) {
                    return Some(RunEvent::Overshot);
                }
                if run != self.run_number {
                    return None;
                }
                self.receive_frame(*frame, ticket)
            }
            WorkerReply::Replaying { run, fraction_done } if run == self.run_number => {
                self.current.replay_progress = Some(fraction_done);
                None
            }
            WorkerReply::Window { run, plots } if run == self.run_number => {
                if self.current.window == Some((plots.from, plots.to)) {
                    self.plot_data = Some(Rc::new(plots));
                    self.current.replay_progress = None;
                }
                None
            }
            WorkerReply::Failed(reason) => {
                // What is on screen is of an earlier run, and nothing will now replace it.
                if self.current.status.is_none() {
                    self.frame = None;
                    self.plot_data = None;
                    self.last_status = None;
                }
                self.spec = None;
                self.view = None;
                Some(RunEvent::Failed(reason))
            }
            // These are about an earlier run.
            WorkerReply::Progress { .. }
            | WorkerReply::Replaying { .. }
            | WorkerReply::Window { .. } => None,
            // Only the other workers send these.
            WorkerReply::Analysed(_)
            | WorkerReply::JobFinished { .. }
            | WorkerReply::Validated { .. }
            | WorkerReply::Edited { .. }
            | WorkerReply::Imported { .. } => None,
        }
    }

    fn receive_frame(&mut self, frame: Frame, ticket: Option<u64>) -> Option<RunEvent> {
        let moment = frame.moment;
        self.frame = Some(Rc::new(frame));
        self.current.replay_progress = None;
        if ticket == Some(self.move_ticket) {
            self.current.steps_under_way.clear();
            Some(RunEvent::Arrived(moment))
        } else {
            None
        }
    }
}
