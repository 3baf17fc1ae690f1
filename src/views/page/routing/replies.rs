//! Replies from the workers, and what happens when workers die or are replaced.

use crate::views::jobs::JobResult;
use crate::views::page::run_client::RunEvent;
use crate::views::page::{Page, PlaybackAction};
use crate::views::{WorkerId, WorkerReply};

impl Page {
    pub(super) fn route_reply(&mut self, worker: WorkerId, reply: WorkerReply) {
        match worker {
            WorkerId::Main => self.receive_from_main_run(reply),
            WorkerId::Comparison => {
                if let Err(reason) = self.comparison.receive(reply) {
                    self.notify(format!("The comparison has stopped: {reason}"));
                }
            }
            WorkerId::Helper(helper) => self.receive_from_helper(helper, reply),
            WorkerId::Validator => self.receive_from_validator(reply),
            WorkerId::Importer => self.importing.receive(reply),
            WorkerId::Analyst => match reply {
                WorkerReply::Analysed(reply) => self.studies.receive(reply),
                WorkerReply::Failed(reason) => self.studies.fail(&reason),
                _ => {}
            },
        }
    }

    fn receive_from_main_run(&mut self, reply: WorkerReply) {
        let Some(event) = self.main_run.receive(reply, self.story.question_time()) else {
            return;
        };
        match event {
            RunEvent::Progressed => self.follow_progress(),
            RunEvent::Arrived(moment) => self.route_playback(PlaybackAction::Arrive(moment)),
            RunEvent::Overshot => self.route_playback(PlaybackAction::TurnBack),
            RunEvent::Failed(reason) => {
                self.playback.pause();
                self.notify(format!(
                    "The simulator has stopped: {reason} Your scenario is safe."
                ));
            }
        }
    }

    fn receive_from_validator(&mut self, reply: WorkerReply) {
        match reply {
            WorkerReply::Validated { number, problems }
                if self.validation.is_current(number, self.scenario.editor()) =>
            {
                self.scenario.finish_check(problems);
                // Showing an opened scenario resets the layout, and a notice may be about its file.
                let notice = self.layout.notice().cloned();
                self.restart_run_if_changed();
                if let Some(notice) = notice
                    && self.layout.notice().is_none()
                {
                    self.layout.show_notice(notice);
                }
            }
            WorkerReply::Edited { number, result }
                if self.validation.is_current(number, self.scenario.editor()) =>
            {
                self.finish_pending_edit(result);
            }
            WorkerReply::Failed(reason) => self.validation.failure = Some(reason),
            _ => {}
        }
    }

    fn follow_progress(&mut self) {
        if let Some(status) = self.main_run.status() {
            self.story.add_filled_texts(status);
        }
        self.warn_if_digest_differs();
        // The overview stands in for a window that has yet to be replayed.
        if self.main_run.plot_data().is_none() && !self.story.is_asking() {
            self.main_run.show_overview();
        }
    }

    fn receive_from_helper(&mut self, helper: usize, reply: WorkerReply) {
        let finished = match reply {
            WorkerReply::JobFinished { number, done } => {
                self.jobs.finish(helper, Some(number), done)
            }
            WorkerReply::Failed(reason) => {
                let reason = format!("The simulator has stopped: {reason}");
                self.jobs.finish(helper, None, JobResult::Failed(reason))
            }
            _ => None,
        };
        if let Some((batch, done)) = finished {
            self.studies.deliver(&batch, done);
        }
    }

    /// Sends all unfinished work again, since new workers know nothing of it.
    pub(super) fn resend_to_new_workers(&mut self) {
        self.jobs.forget_assignments();
        self.validation.forget_request();
        self.comparison.restart();
        if !self.main_run.has_stopped() {
            let steps = self.main_run.steps_under_way().to_vec();
            self.main_run.reload();
            self.restore_position();
            for step in steps {
                self.main_run.move_playhead(step);
            }
        }
    }
}
