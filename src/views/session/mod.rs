//! The worker's side of the page: it answers requests, and simulates in the time between them.
//!
//! A web worker hears no message while it computes, so [`WorkerSession`] never works for long. Each
//! call of [`WorkerSession::work`] does one slice of about 25 ms and returns, and every long task
//! is a value that can be resumed. Read [`WorkerSession`] first, and then its parts:
//!
//! - [`LoadedRun`] is one scenario being computed and looked at. It decides what a slice is spent
//!   on and which replies are due.
//! - [`Playhead`](playhead::Playhead) is the moment on screen, and the moves still to be made.
//! - [`Zoom`](zoom::Zoom) is the replay of a window of time, for plots with more detail.
//! - [`Slice`] says when the time is up.
//!
//! The wall clock decides only when work pauses and how often progress is reported. It never
//! changes a result. It is passed in, so that tests can run a session without a browser.

mod playhead;
mod run;
mod slice;
mod story;
mod zoom;

use std::mem;
use std::rc::Rc;

use self::run::LoadedRun;
use self::slice::{EVENTS_BETWEEN_CLOCK_READS, Slice};
use super::jobs::{BackgroundJob, JobInProgress};
use super::studies::Analyse;
use super::{ViewOptions, WorkerReply, WorkerRequest};
use crate::import::{File, ImportError, Imported, Options};
use crate::scenario::edit::{EditError, Edited};
use crate::scenario::{Document, Draft};

/// The function that turns real files into a scenario.
pub type Importer = fn(&[File], &Options) -> Result<Imported, ImportError>;

/// Everything that one worker holds: at most one run, one background job and one text to check.
///
/// The caller repeats three calls:
///
/// 1. [`receive`](Self::receive) for each request that has arrived. It records what is wanted, and
///    simulates nothing.
/// 2. [`has_work`](Self::has_work), to learn whether to go on or to wait for a request.
/// 3. [`work`](Self::work), whose replies go to the page in the order given.
///
/// Requests may arrive between any two slices, and a later one overrides an earlier one of its
/// kind. Only steps of the playhead queue up.
#[derive(Default)]
pub struct WorkerSession {
    /// This is set from outside, so that the module of a first visit need not hold the importer.
    pub importer: Option<Importer>,
    /// So is this.
    pub analyst: Option<Box<dyn Analyse>>,
    run: Option<LoadedRun>,
    /// The text of the last job, which the next is likely to share.
    last_document: Option<Rc<Document>>,
    job: Option<NumberedJob>,
    validation: Option<Validation>,
    /// These outlast the run, so that the page need not send them again after each edit.
    view: ViewOptions,
    /// Replies that need no further work. The next slice sends them first.
    ready_replies: Vec<WorkerReply>,
}

/// A background job, with the number that its result is to carry.
struct NumberedJob {
    number: u64,
    progress: JobInProgress,
}

/// A text whose what-ifs are being checked.
struct Validation {
    /// The number that the result is to carry.
    number: u64,
    draft: Draft,
    /// The edit that gave the text, if this worker made it.
    edited: Option<Edited>,
}

impl WorkerSession {
    /// Takes one request from the page. Any reply comes from a later [`work`](Self::work).
    pub fn receive(&mut self, request: WorkerRequest) {
        match request {
            WorkerRequest::Load { run, text, what_if } => self.load(run, &text, what_if.as_deref()),
            WorkerRequest::Move { ticket, to } => {
                if let Some(run) = &mut self.run {
                    run.request_move(ticket, to);
                }
            }
            WorkerRequest::SetView(view) => {
                if let Some(run) = &mut self.run {
                    run.view_changed(&self.view, &view);
                }
                self.view = view;
            }
            WorkerRequest::Zoom(window) => {
                if let Some(run) = &mut self.run {
                    run.request_zoom(window);
                }
            }
            WorkerRequest::StartJob { number, text, job } => {
                self.job = None;
                let progress = self
                    .start_job(&text, job)
                    .unwrap_or_else(JobInProgress::Failed);
                self.job = Some(NumberedJob { number, progress });
            }
            WorkerRequest::Validate { number, text } => {
                self.validation = Some(Validation {
                    number,
                    draft: Draft::quick(&text),
                    edited: None,
                });
            }
            WorkerRequest::Edit {
                number,
                text,
                what_if,
                edit,
            } => self.start_edit(number, edit.apply(&text, what_if.as_deref())),
            WorkerRequest::Import {
                number,
                files,
                options,
            } => {
                let (questions, result) = match self.importer.map(|import| import(&files, &options))
                {
                    Some(Ok(imported)) => (imported.questions.clone(), Ok(imported)),
                    Some(Err(error)) => (error.questions().to_vec(), Err(error.to_string())),
                    None => (Vec::new(), Err("The importer is not loaded.".into())),
                };
                self.ready_replies.push(WorkerReply::Imported {
                    number,
                    result,
                    questions,
                });
            }
            WorkerRequest::Analyse(request) => match &mut self.analyst {
                Some(analyst) => analyst.receive(request),
                None => self
                    .ready_replies
                    .push(WorkerReply::Failed("it is not loaded.".into())),
            },
            WorkerRequest::Cancel => {
                self.run = None;
                self.job = None;
                self.validation = None;
            }
        }
    }

    /// Whether [`work`](Self::work) should be called again without waiting for a request.
    pub fn has_work(&self) -> bool {
        !self.ready_replies.is_empty()
            || self.job.is_some()
            || self.validation.is_some()
            || self
                .analyst
                .as_ref()
                .is_some_and(|analyst| analyst.has_work())
            || self.run.as_ref().is_some_and(LoadedRun::has_work)
    }

    /// Works for one slice and returns the replies that are due. `clock` counts milliseconds.
    pub fn work(&mut self, clock: &dyn Fn() -> f64) -> Vec<WorkerReply> {
        let mut replies = mem::take(&mut self.ready_replies);
        let slice = Slice::start(clock);
        if let Some(analyst) = &mut self.analyst {
            replies.extend(analyst.work().map(WorkerReply::Analysed));
        }
        replies.extend(self.advance_validation(slice));
        if let Some(reply) = self.advance_job(slice) {
            replies.push(reply);
        }
        if let Some(run) = &mut self.run {
            run.work(slice, &self.view, &mut replies);
        }
        replies
    }

    fn load(&mut self, number: u64, text: &str, what_if: Option<&str>) {
        // The old run goes first, so that two never take up memory at once.
        self.run = None;
        match Document::parse_unchecked(text).and_then(|document| document.scenario(what_if, &[])) {
            Ok(scenario) => self.run = Some(LoadedRun::new(number, Rc::new(scenario))),
            Err(problems) => self
                .ready_replies
                .push(WorkerReply::Failed(problems.to_string())),
        }
    }

    fn start_job(&mut self, text: &str, job: BackgroundJob) -> Result<JobInProgress, String> {
        let document = match self.last_document.take().filter(|last| last.text() == text) {
            Some(document) => document,
            None => {
                Rc::new(Document::parse_unchecked(text).map_err(|problems| problems.to_string())?)
            }
        };
        self.last_document = Some(document.clone());
        JobInProgress::new(document, job)
    }

    fn start_edit(&mut self, number: u64, result: Result<Edited, EditError>) {
        self.validation = None;
        match result {
            Ok(edited) => {
                self.validation = Some(Validation {
                    number,
                    draft: Draft::quick(&edited.text),
                    edited: Some(edited),
                });
            }
            Err(error) => self.ready_replies.push(WorkerReply::Edited {
                number,
                result: Err(error.to_string()),
            }),
        }
    }

    /// Returns the text's problems if the last of its what-ifs is checked within the slice.
    fn advance_validation(&mut self, slice: Slice<'_>) -> Option<WorkerReply> {
        let draft = &mut self.validation.as_mut()?.draft;
        while !draft.is_checked() {
            if !slice.has_time() {
                return None;
            }
            draft.check_next_what_if();
        }
        let finished = self.validation.take()?;
        let number = finished.number;
        let problems = finished.draft.problems;
        Some(match finished.edited {
            Some(edited) => WorkerReply::Edited {
                number,
                result: Ok((edited, problems)),
            },
            None => WorkerReply::Validated { number, problems },
        })
    }

    /// Returns the job's result if it ends within the slice.
    fn advance_job(&mut self, slice: Slice<'_>) -> Option<WorkerReply> {
        let job = self.job.as_mut()?;
        while slice.has_time() {
            if let Some(done) = job.progress.advance(EVENTS_BETWEEN_CLOCK_READS) {
                let number = job.number;
                self.job = None;
                return Some(WorkerReply::JobFinished { number, done });
            }
        }
        None
    }
}
