//! Everything that can happen to the page.

use super::{ImportAction, SweepAction};
use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::import::File;
use crate::scenario::edit::Edit;
use crate::scenario::link::Mode;
use crate::scenario::{FindingKind, Path, Plot};
use crate::units::Time;
use crate::views::{Intervention, Move, Reply, WorkerId};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// An address, with the unfinished text that was kept beside it, if any.
    Visit {
        address: String,
        draft: Option<String>,
    },
    OpenText(String),
    /// One scenario is opened, and anything else goes to the importer.
    OpenFiles(Vec<File>),
    Import(ImportAction),
    Sweep(SweepAction),
    ShowDialog(Option<Dialog>),
    /// Whether a link to the scenario is out in the world already.
    SetShared(bool),
    RunAgain,
    /// New workers know nothing, so all that is unfinished starts again.
    WorkersReplaced,
    Search(String),
    DrillInto(Option<(usize, usize)>),
    Edit(Edit),
    TypeText(String),
    StopTyping,
    Undo,
    Redo,
    ChooseWhatIf(Option<String>),
    AddWhatIf,
    ToggleFold(Path),
    /// Opens the Build tab at an entry or a field.
    Reveal(Path),
    Seek(Moment),
    Step(Move),
    TogglePlay,
    /// Real seconds that have passed while playing.
    Elapse(f64),
    SetSpeed(f64),
    SetUnit(StepUnit),
    StoryStep(usize),
    /// Answers the current step's question, by the index of a choice if it has any.
    Predict(Option<usize>),
    AddStoryStep,
    CheckAll,
    SetMode(Mode),
    /// An arrow key: the next step of a presentation, or else of time.
    Arrow {
        is_forward: bool,
    },
    Escape,
    ShowFinding(FindingKind),
    /// Simulates the remedies for a finding, or stops doing so.
    Advise(Option<FindingKind>),
    KeepRemedy(usize),
    /// Shows a variant beside the selected one, or stops doing so.
    Compare(Option<Option<String>>),
    Select(Option<Path>),
    GroupBy(String),
    TogglePlot(Plot),
    Zoom(Option<(Time, Time)>),
    /// Above 1 widens the window, around the playhead.
    ZoomBy(f64),
    ShowLeft(LeftTab),
    ShowRight(RightTab),
    /// The selected process's own log with this filter, or else the log in words.
    ReadLog(Option<String>),
    Intervene(Intervention),
    Notify(Option<Notice>),
    Reply(WorkerId, Box<Reply>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LeftTab {
    Story,
    Build,
    Toml,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RightTab {
    Inspect,
    Log,
    Metrics,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice(pub String);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Course,
    Import,
    Export,
    Saved,
    Help,
}
