//! The run that a worker has loaded: what each slice is spent on, and which replies it sends.

use std::mem;
use std::rc::Rc;

use super::playhead::Playhead;
use super::slice::{EVENTS_BETWEEN_CLOCK_READS, Slice};
use super::story::fill_in_passed_steps;
use super::zoom::Zoom;
use crate::analysis::Timeline;
use crate::engine::Limit;
use crate::protocol::Halt;
use crate::scenario::Scenario;
use crate::units::Time;
use crate::views::frame::Frame;
use crate::views::hand::TurnView;
use crate::views::messages::{Interruption, StoryText};
use crate::views::scripting::ScriptError;
use crate::views::{PlayheadMove, RunProgress, ViewOptions, WorkerReply};

/// The time between two reports of progress. A run that ends sooner is shown only whole, so that
/// typing does not make the plots flicker.
const REPORT_INTERVAL_MILLIS: f64 = 300.0;

/// One scenario, computed to its end in the background while the page looks at any part of it.
pub(super) struct LoadedRun {
    /// The page's number for this run, which every reply carries.
    number: u64,
    timeline: Timeline,
    playhead: Playhead,
    zoom: Zoom,
    /// The playhead or the view has changed since the last frame was sent.
    needs_frame: bool,
    /// Other plots have been chosen since they were last sent.
    needs_plots: bool,
    /// The clock at the last report of progress, or else at the start of the first slice.
    reported_at: Option<f64>,
    story_texts: Vec<StoryText>,
}

impl LoadedRun {
    pub fn new(number: u64, scenario: Rc<Scenario>) -> Self {
        Self {
            number,
            timeline: Timeline::new(scenario),
            playhead: Playhead::default(),
            zoom: Zoom::Off,
            needs_frame: false,
            needs_plots: false,
            reported_at: None,
            story_texts: Vec::new(),
        }
    }

    pub fn request_move(&mut self, ticket: u64, to: PlayheadMove) {
        self.playhead.request(ticket, to);
    }

    pub fn request_zoom(&mut self, window: Option<(Time, Time)>) {
        self.zoom = match window {
            Some((from, to)) => Zoom::Waiting { from, to },
            None => Zoom::Off,
        };
    }

    pub fn view_changed(&mut self, old: &ViewOptions, new: &ViewOptions) {
        self.needs_frame = true;
        if new.plots != old.plots {
            self.needs_plots = true;
        }
    }

    pub fn has_work(&self) -> bool {
        !self.timeline.has_ended()
            || self.playhead.has_pending_moves()
            || self.needs_frame
            || self.zoom.has_work()
    }

    /// Spends a slice on the zoomed window, the run itself and the playhead, in that order, and
    /// adds the replies that are due.
    pub fn work(&mut self, slice: Slice<'_>, view: &ViewOptions, replies: &mut Vec<WorkerReply>) {
        let run = self.number;
        let needs_plots = mem::take(&mut self.needs_plots);

        let is_window_new = self.zoom.advance(&self.timeline, &view.search, slice);
        if let Zoom::Complete(window) = &self.zoom
            && (is_window_new || needs_plots)
        {
            let plots = window.data(&view.plots);
            replies.push(WorkerReply::Window { run, plots });
        }

        let was_running = !self.timeline.has_ended();
        self.compute_ahead(slice);
        let is_report_due = was_running && self.is_report_due(slice);

        // The run may have used the whole slice, and the user is waiting for the playhead.
        if self.playhead.make_moves(&self.timeline, slice.doubled()) {
            self.needs_frame = true;
        }
        if let Some(fraction_done) = self.playhead.fraction_done().or(self.zoom.fraction_done()) {
            replies.push(WorkerReply::Replaying { run, fraction_done });
        }

        if self.needs_frame && !self.playhead.has_pending_moves() {
            self.needs_frame = false;
            replies.push(self.frame_reply(Some(self.playhead.ticket()), view));
        } else if is_report_due && self.can_send_preview() {
            replies.push(self.frame_reply(None, view));
        }

        // While the run goes on, newly chosen plots wait for the next report.
        if is_report_due || (needs_plots && !was_running) {
            fill_in_passed_steps(&self.timeline, &mut self.story_texts);
            self.reported_at = Some(slice.now());
            replies.push(self.progress_reply(view));
        }
    }

    /// Computes more of the run, unless a seek is under way and needs the time.
    fn compute_ahead(&mut self, slice: Slice<'_>) {
        if self.playhead.is_seeking() {
            return;
        }
        while !self.timeline.has_ended() {
            self.timeline.advance(EVENTS_BETWEEN_CLOCK_READS);
            if !slice.has_time() {
                break;
            }
        }
    }

    fn is_report_due(&mut self, slice: Slice<'_>) -> bool {
        let reported_at = *self.reported_at.get_or_insert(slice.started_at());
        self.timeline.has_ended() || slice.now() - reported_at >= REPORT_INTERVAL_MILLIS
    }

    /// Until the playhead has a place, the latest snapshot is shown if it is cheap to copy.
    fn can_send_preview(&self) -> bool {
        self.playhead.cursor().is_none() && !self.timeline.is_large()
    }

    fn frame_reply(&self, ticket: Option<u64>, view: &ViewOptions) -> WorkerReply {
        let frame = match self.playhead.cursor() {
            Some(cursor) => Frame::new(&self.timeline, cursor, view),
            None => Frame::new(&self.timeline, &self.timeline.latest_snapshot(), view),
        };
        WorkerReply::Frame {
            run: self.number,
            ticket,
            frame: Box::new(frame),
        }
    }

    fn interruption(&self) -> Option<Interruption> {
        let recorder = &self.timeline.recorder;
        let scenario = &recorder.ledger.scenario;
        match recorder.simulation.stopped_by()? {
            Limit::Halt(Halt::ScriptFailed(failure)) => Some(Interruption::ScriptError(
                ScriptError::new(failure, scenario),
            )),
            Limit::Halt(Halt::OpenTurn(turn)) => Some(Interruption::Turn(TurnView::new(
                turn,
                self.timeline.reached(),
                scenario,
            ))),
            Limit::Events | Limit::Mailbox(_) | Limit::Pending | Limit::Halt(Halt::TooMany(_)) => {
                None
            }
        }
    }

    fn progress_reply(&self, view: &ViewOptions) -> WorkerReply {
        let status = RunProgress {
            reached: self.timeline.reached(),
            has_ended: self.timeline.has_ended(),
            summary: self.timeline.recorder.summary(),
            filled_texts: self.story_texts.clone(),
            interruption: self.interruption(),
        };
        WorkerReply::Progress {
            run: self.number,
            status: Box::new(status),
            plots: self.timeline.overview(&view.plots),
        }
    }
}
