//! What the page shows and does, in plain Rust with no browser types.
//!
//! The code here runs on two sides of a message channel:
//!
//! - [`Page`] runs on the browser's main thread, beside the components in `ui`. It turns each
//!   [`Action`] of the user's into edits of the scenario's text and [`WorkerRequest`]s for the
//!   workers.
//! - [`WorkerSession`] runs in each worker. It owns the simulator, works in short slices, and
//!   answers with [`WorkerReply`]s, which come back to the page as further actions.
//!
//! Read `messages.rs` first, since it is all that the two sides share. Then read [`Page`] or
//! [`WorkerSession`]. The largest reply is a [`Frame`](frame::Frame): the cluster, the inspector
//! and the log at one moment, already put into words. [`stage`] lays a frame out, and [`gestures`]
//! turns what is done to it into edits. [`forms`] and [`completion`] describe the Build and Code
//! tabs. None of these needs a worker.
//!
//! Two rules hold throughout. Nothing here touches the DOM, a timer or the wall clock, so the
//! tests join a page to its sessions directly and run natively. And a reply's size depends on what
//! fits on a screen, not on the length of the run.

pub mod allocation;
pub mod completion;
pub mod details;
mod editor;
pub mod excerpt;
pub mod form_rows;
pub mod forms;
pub mod frame;
pub mod gestures;
pub mod glossary;
pub mod hand;
pub mod highlighting;
mod interventions;
mod jobs;
mod messages;
mod narration;
pub mod operator;
mod page;
pub mod scripting;
pub mod selection;
mod session;
pub mod stage;
pub mod studies;

pub use details::Details;
pub use editor::Typing;
pub use interventions::Intervention;
pub use messages::{
    Pane, PlayheadMove, RunProgress, ViewOptions, WorkerId, WorkerReply, WorkerRequest,
};
pub use narration::NarrationEntry;
pub use page::{
    Action, AddressFragment, AdviceAction, AdviceTable, Check, Checks, CodeView, Comparison,
    Destination, Dialog, Direction, FirstDifference, ImportAction, Importing, LayoutAction,
    LeftTab, Marker, Module, ModulePolicy, NoticeOffer, OpenScenario, OpenSweep, Outline, Pace,
    Page, PageLayout, Panel, Playback, PlaybackAction, Prediction, Reveal, ReviewAction, Reviewing,
    RightTab, RunClient, SECONDS_PER_MESSAGE, SPEEDS, ScenarioAction, Story, StoryAction,
    SweepAction, Topic, ViewAction,
};
pub use session::WorkerSession;

#[cfg(test)]
mod tests;
