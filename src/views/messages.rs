//! The messages that pass between the page and its workers.
//!
//! The page sends a [`WorkerRequest`] and never waits for it. A worker's
//! [`WorkerSession`](super::WorkerSession) sends any number of [`WorkerReply`] values, whenever it
//! has something to tell. By then the page may have moved on, so it numbers each run, move, job,
//! check and import, and a reply repeats the number.
//!
//! Both ends are built from the same source and nothing here is stored, so these types may change
//! freely. They are encoded with `postcard`, which needs no attribute on them.

use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::frame::agents::AgentRange;
use super::hand::TurnView;
use super::jobs::{BackgroundJob, JobResult};
use super::scripting::ScriptError;
use super::selection::Selection;
use super::studies::{AnalystReply, AnalystRequest};
use crate::analysis::StepUnit;
use crate::analysis::experiment::trial::RunSummary;
use crate::analysis::plots::PlotData;
use crate::engine::Moment;
use crate::import::{File, Imported, Options, Question};
use crate::scenario::edit::{Edit, Edited};
use crate::scenario::{Plot, Problems};
use crate::units::{Duration, Time};

/// Names one of the page's workers by its duty. They all run the same code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WorkerId {
    /// The worker of the run on screen.
    Main,
    /// The worker of the run that the one on screen is compared with.
    Comparison,
    /// A member of the [`JobPool`](super::jobs::JobPool), by its index.
    Helper(usize),
    /// The worker that checks the what-ifs of a large scenario.
    Validator,
    /// The worker that turns real files into a scenario.
    Importer,
    /// The worker that plans [studies](super::studies).
    Analyst,
}

/// What the page asks of a worker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkerRequest {
    /// Drops the run in progress and starts to compute this scenario.
    Load {
        /// Replies about the run carry this number, so that the page can ignore late ones.
        run: u64,
        /// The scenario file.
        text: String,
        what_if: Option<String>,
    },
    /// Moves the playhead. It is ignored if no run is loaded.
    Move {
        /// The frame that shows the result carries this number.
        ticket: u64,
        to: PlayheadMove,
    },
    /// Chooses what frames and plots hold, for this run and those loaded later.
    SetView(ViewOptions),
    /// Asks for plots of the window between two times, or with `None` drops the window.
    Zoom(Option<(Time, Time)>),
    /// Starts a background job, in place of any that is in progress.
    StartJob {
        /// [`WorkerReply::JobFinished`] carries this number.
        number: u64,
        /// The scenario file.
        text: String,
        job: BackgroundJob,
    },
    /// Checks a text under each of its what-ifs, in place of any that is being checked.
    Validate {
        /// [`WorkerReply::Validated`] carries this number.
        number: u64,
        text: String,
    },
    /// Makes an edit, and checks the result as [`Validate`](Self::Validate) does.
    Edit {
        /// [`WorkerReply::Edited`] carries this number.
        number: u64,
        text: String,
        what_if: Option<String>,
        edit: Edit,
    },
    /// Turns real files into a scenario.
    Import {
        /// [`WorkerReply::Imported`] carries this number.
        number: u64,
        files: Vec<File>,
        options: Options,
    },
    Analyse(AnalystRequest),
    /// Drops the run, the job and the check, and frees their memory.
    Cancel,
}

/// Where the playhead is to go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PlayheadMove {
    /// To this moment. It replaces every move that has not been completed.
    To(Moment),
    /// One step on from wherever the moves before it lead.
    Forward(StepUnit),
    /// One step back from wherever the moves before it lead.
    Back(StepUnit),
}

/// What the page has on screen, so that the worker computes nothing else.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ViewOptions {
    /// What the inspector describes.
    pub selection: Option<Selection>,
    /// The attribute that agents are grouped by, or [`BY_ENTRY`](super::frame::agents::BY_ENTRY). With
    /// `None` the frame chooses.
    pub group_by: Option<String>,
    pub pane: Pane,
    pub plots: Vec<Plot>,
    /// Only the agents, frameworks and executors whose names contain this text are listed.
    pub search: String,
    /// The block of the agents' heat map that the user has opened.
    pub block: Option<AgentRange>,
    /// For how long a message stays on the stage after it was sent. With `None`, only those that
    /// have just been sent or are still on their way are shown.
    pub trail: Option<Duration>,
}

/// What the right-hand panel shows. Each may need a replay, so a frame holds only one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    /// The panel is folded away.
    Folded,
    /// The inspector.
    #[default]
    Details,
    /// A sentence for each recent event.
    Narration,
    /// The lines of the selected process's log that contain this text.
    ProcessLog(String),
    /// The selected process's `/metrics/snapshot`.
    Metrics,
}

/// What a worker tells the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkerReply {
    /// More of the run has been computed, or other plots have been chosen.
    Progress {
        run: u64,
        status: Box<RunProgress>,
        /// The plots of the whole run.
        plots: PlotData,
    },
    /// The cluster at the playhead.
    Frame {
        run: u64,
        /// The ticket of the last move completed. `None` marks a preview, which is sent while the
        /// run has yet to reach the first moment asked for.
        ticket: Option<u64>,
        frame: Box<Frame>,
    },
    /// The plots of the window that [`WorkerRequest::Zoom`] asked for.
    Window {
        run: u64,
        plots: PlotData,
    },
    /// A background job has ended.
    JobFinished {
        number: u64,
        done: JobResult,
    },
    /// All the problems of a text have been found.
    Validated {
        number: u64,
        problems: Problems,
    },
    /// An edit has given a text that has these problems, or it has failed with a message.
    Edited {
        number: u64,
        result: Result<(Edited, Problems), String>,
    },
    /// An import has ended, with a scenario or with a message for the user.
    Imported {
        number: u64,
        result: Result<Imported, String>,
        /// How a job history has been read, as far as reading got.
        questions: Vec<Question>,
    },
    Analysed(AnalystReply),
    /// A replay towards the playhead or through a window is taking more than one slice.
    Replaying {
        run: u64,
        /// How far it has come, from 0 to 1.
        fraction_done: f64,
    },
    /// The scenario could not be loaded, or the worker has panicked.
    Failed(String),
}

/// How far a run has been computed, and what has come of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunProgress {
    /// The playhead cannot pass this time.
    pub reached: Time,
    pub has_ended: bool,
    /// Until the run has ended, this covers only the part that has been computed.
    pub summary: RunSummary,
    /// The story's texts that quote figures of this what-if, as far as the run has come.
    pub filled_texts: Vec<StoryText>,
    /// What the user can do about it, if the run has stopped early.
    pub interruption: Option<Interruption>,
}

/// A stop that the user can act on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interruption {
    ScriptError(ScriptError),
    Turn(TurnView),
}

/// The text of one step of the story, with the figures that it quotes filled in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoryText {
    /// The step's index in the story.
    pub step: usize,
    pub text: String,
}
