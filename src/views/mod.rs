//! What the page shows and does, with no browser in sight.
//!
//! `Session` runs in the worker and answers `Request`s. `Page` runs beside the components and turns
//! what the user does into edits and requests.

pub mod agents;
pub mod allocation;
pub mod completion;
mod details;
mod editor;
pub mod form_rows;
pub mod forms;
pub mod frame;
pub mod glossary;
mod interventions;
mod jobs;
mod messages;
mod narration;
pub mod operator;
mod page;

pub mod selection;
mod session;

pub use details::Details;
pub use editor::{Editor, Typing};
pub use interventions::Intervention;
pub use messages::{Move, Pane, Reply, Request, Status, ViewOptions, WorkerId};

pub use page::{
    Action, AdviceRow, Check, Comparison, Destination, Dialog, ImportAction, LeftTab, Marker,
    Notice, Outline, Page, RightTab, SPEEDS, SweepAction,
};
pub use session::{Importer, Session};

#[cfg(test)]
mod tests;
