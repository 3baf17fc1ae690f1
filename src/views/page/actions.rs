//! Everything that can happen to the page.

use super::{
    AdviceAction, ImportAction, LayoutAction, PlaybackAction, ScenarioAction, StoryAction,
    SweepAction, ViewAction,
};
use crate::import::File;
use crate::scenario::link::Side;
use crate::views::gestures::{Gesture, NewCluster};
use crate::views::hand::{Move, Seat};
use crate::views::selection::Selection;
use crate::views::{Intervention, ReviewAction, WorkerId, WorkerReply};

/// Something that the user, the browser or a worker has done.
///
/// Most actions belong to one part of the page, and are declared beside it. Each of those enums
/// converts into an `Action`. The remaining variants have no single owner.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Scenario(ScenarioAction),
    Playback(PlaybackAction),
    View(ViewAction),
    Layout(LayoutAction),
    Story(StoryAction),
    Advice(AdviceAction),
    Sweep(SweepAction),
    Review(ReviewAction),
    Import(ImportAction),

    /// The browser has arrived at an address.
    Visit {
        address: String,
        /// Unfinished text that was kept beside the address in the browser's history.
        draft: Option<String>,
    },
    /// Opens a scenario in place of the current one, which stays one Undo away.
    OpenText(String),
    /// Opens a new scenario with the cluster that the user has asked for.
    NewCluster(NewCluster),
    /// Opens a single scenario file. Anything else goes to the importer.
    OpenFiles(Vec<File>),
    /// Shows something in the inspector, or clears the selection.
    Select(Option<Selection>),
    /// Shows a second run beside the main one, or stops doing so.
    Compare(Option<Side>),
    /// Adds a scripted event at the playhead.
    Intervene(Intervention),
    /// Makes a move for a framework that is played by hand.
    Play(Seat, Move),
    /// An arrow key, which steps through the story when presenting and through time otherwise.
    Arrow(Direction),
    /// The Escape key, which ends a presentation or else clears the selection.
    Escape,

    /// Restarts the work of any worker that has failed or fallen silent.
    RunAgain,
    /// The workers have been replaced by new ones, so all unfinished work must be sent again.
    WorkersReplaced,
    Reply(WorkerId, Box<WorkerReply>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Back,
    Forward,
}

impl Action {
    /// Whether this may replace the open scenario, and so add an entry to the browser's history.
    pub fn may_open_scenario(&self) -> bool {
        matches!(
            self,
            Self::OpenText(_)
                | Self::NewCluster(_)
                | Self::OpenFiles(_)
                | Self::Import(ImportAction::Accept)
        )
    }

    /// Whether its effect depends on the edits before it. The Code tab's does not, since it gives
    /// the whole text.
    pub(super) fn follows_earlier_edits(&self) -> bool {
        let is_editing = matches!(
            self,
            Self::Scenario(
                ScenarioAction::Edit(_)
                    | ScenarioAction::StopTyping
                    | ScenarioAction::ChooseWhatIf(_)
                    | ScenarioAction::Undo
                    | ScenarioAction::Redo
            )
        );
        is_editing || self.needs_checked_text()
    }

    /// Whether it takes the run on screen to be that of the text, which it is not during a check.
    pub(super) fn needs_checked_text(&self) -> bool {
        matches!(
            self,
            Self::Scenario(
                ScenarioAction::Gesture(_)
                    | ScenarioAction::AddWhatIf
                    | ScenarioAction::SetShared(true)
            ) | Self::Story(_)
                | Self::Advice(_)
                | Self::Sweep(_)
                | Self::Review(_)
                | Self::Compare(_)
                | Self::Intervene(_)
                | Self::Play(..)
        )
    }
}

impl From<Gesture> for Action {
    fn from(gesture: Gesture) -> Self {
        ScenarioAction::Gesture(gesture).into()
    }
}

macro_rules! impl_from_part_actions {
    ($($part_action:ident => $variant:ident,)*) => {$(
        impl From<$part_action> for Action {
            fn from(action: $part_action) -> Self {
                Self::$variant(action)
            }
        }
    )*};
}

impl_from_part_actions! {
    ScenarioAction => Scenario,
    PlaybackAction => Playback,
    ViewAction => View,
    LayoutAction => Layout,
    StoryAction => Story,
    AdviceAction => Advice,
    SweepAction => Sweep,
    ReviewAction => Review,
    ImportAction => Import,
}
