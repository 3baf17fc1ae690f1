//! Moving the playhead and the plots' window.

use super::Page;
use crate::engine::Moment;
use crate::units::{Duration, Time};
use crate::views::{Move, Request};

/// Simulated seconds to a real one.
pub const SPEEDS: [f64; 7] = [0.001, 0.01, 0.1, 1.0, 10.0, 60.0, 600.0];
const NARROWEST_WINDOW: Duration = Duration::from_millis(2);

impl Page {
    /// The end of the run, or where a limit stopped it, or where a question hides the rest.
    fn last_time(&self) -> Time {
        let stopped = self
            .status
            .as_ref()
            .filter(|status| status.summary.stop_notice.is_some());
        self.question_time()
            .unwrap_or(stopped.map_or(self.outline.end, |status| status.reached))
    }

    pub(super) fn request_move(&mut self, to: Move) {
        self.ticket += 1;
        self.outbox.push(Request::Move {
            ticket: self.ticket,
            to,
        });
    }

    pub(super) fn seek(&mut self, moment: Moment) {
        self.moment = moment.min(Moment::after(self.last_time()));
        self.request_move(Move::To(self.moment));
    }

    pub(super) fn step(&mut self, step: Move) {
        self.is_playing = false;
        self.request_move(step);
    }

    pub(super) fn toggle_play(&mut self) {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.moment.time >= self.last_time() {
            self.seek(Moment::default());
        }
    }

    pub(super) fn elapse(&mut self, seconds: f64) {
        if self.is_playing {
            self.seek(Moment::after(
                self.moment.time + Duration::from_secs_f64(seconds * self.speed),
            ));
            self.is_playing = self.moment.time < self.last_time();
        }
    }

    /// The fastest speed at which the whole run still takes half a minute.
    pub(super) fn fitting_speed(&self) -> f64 {
        SPEEDS
            .into_iter()
            .rfind(|speed| self.outline.end.secs_f64() / speed >= 30.0)
            .unwrap_or(0.0)
            .max(1.0)
    }

    pub(super) fn set_zoom(&mut self, window: Option<(Time, Time)>) {
        let end = self.outline.end;
        let window = self.question_time().map_or(window, |limit| {
            Some(
                window
                    .filter(|(_, to)| *to <= limit)
                    .unwrap_or((Time::ZERO, limit)),
            )
        });
        let within_run = window.map(|(from, to)| (from, to.max(from + NARROWEST_WINDOW).min(end)));
        self.zoom = within_run.filter(|(from, to)| from < to && (*from, *to) != (Time::ZERO, end));
        self.replayed = None;
        self.outbox.push(Request::Zoom(self.window()));
        if self.window().is_none() && self.overview.is_some() {
            self.plot_data = self.overview.clone();
        }
    }

    /// What the plots are replayed for. A search takes a replay even of the whole run.
    pub(super) fn window(&self) -> Option<(Time, Time)> {
        self.zoom
            .or((!self.search.is_empty()).then_some((Time::ZERO, self.outline.end)))
    }

    pub(super) fn zoom_by(&mut self, factor: f64) {
        let end = self.outline.end;
        let (from, to) = self.zoom.unwrap_or((Time::ZERO, end));
        let centre = if (from..=to).contains(&self.moment.time) {
            self.moment.time
        } else {
            from + (to - from).scaled(0.5)
        };
        let width = (to - from).scaled(factor).max(NARROWEST_WINDOW);
        let from = (centre - width.scaled(0.5)).min(end - width);
        self.set_zoom(Some((from, from + width)));
    }
}
