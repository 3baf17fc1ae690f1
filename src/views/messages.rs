//! What crosses between the page and the worker.

use super::frame::Frame;
use super::jobs::{Done, Job};
use crate::analysis::StepUnit;
use crate::analysis::experiment::trial::Summary;
use crate::analysis::plots::PlotData;
use crate::engine::Moment;
use crate::scenario::{Path, Plot};
use crate::units::Time;
use serde::{Deserialize, Serialize};

use crate::import::{File, Imported, Options};

/// Which worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WorkerId {
    Main,
    /// The run that it is being compared with.
    Other,
    Helper(usize),
    Importer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Drops the run in progress. Replies carry `run`, so the page can tell late ones apart.
    Load {
        run: u64,
        text: String,
        what_if: Option<String>,
    },
    /// The frame that follows carries the ticket.
    Move {
        ticket: u64,
        to: Move,
    },
    SetView(ViewOptions),
    Zoom(Option<(Time, Time)>),
    /// Replaces any job in progress.
    Work {
        number: u64,
        text: String,
        job: Job,
    },
    Import {
        number: u64,
        files: Vec<File>,
        options: Options,
    },
    /// Drops whatever it has.
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Move {
    To(Moment),
    Forward(StepUnit),
    Back(StepUnit),
}

/// What a frame should hold besides the cluster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ViewOptions {
    pub selection: Option<Path>,
    /// An attribute. Unset leaves the choice to the frame.
    pub group_by: Option<String>,
    pub pane: Pane,
    pub plots: Vec<Plot>,
    /// Only agents, frameworks and executors whose names hold this are listed.
    pub search: String,
    /// The part of those agents that has been drilled into.
    pub block: Option<(usize, usize)>,
}

/// What the right-hand panel needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    #[default]
    Details,
    Narration,
    /// With the text that its lines must hold.
    OwnLog(String),
    Metrics,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Progress {
        run: u64,
        status: Status,
        plots: PlotData,
    },
    /// It has no ticket while the run has yet to reach the moment asked for.
    Frame {
        run: u64,
        ticket: Option<u64>,
        frame: Box<Frame>,
    },
    Window {
        run: u64,
        plots: PlotData,
    },
    Done {
        number: u64,
        done: Done,
    },
    Imported {
        number: u64,
        result: Result<Imported, String>,
    },
    /// How far a long replay towards the playhead or a window has come, from 0 to 1.
    Replaying {
        run: u64,
        part: f64,
    },
    Failed(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub reached: Time,
    pub has_ended: bool,
    /// So far, until it has.
    pub summary: Summary,
    /// The texts of the story's steps on this what-if, by index, with their figures filled in.
    pub story_texts: Vec<(usize, String)>,
}
