//! Everything that is worked out about a run, from outside the simulation.
//!
//! The actors report [`Fact`](crate::protocol::Fact)s as they go. Nothing here can influence them:
//! a run is the same whoever is listening. The five folders are, from the bottom up:
//!
//! - [`observe`] folds the facts into state. The [`Ledger`] holds the running totals and what is
//!   alive now, and the digest, the measures and the scores are taken beside it.
//! - [`plots`] fills in the data behind the plots of one window of time, column by column.
//! - [`diagnose`] says what is wrong and why. It has the detectors behind each [`Finding`], and the
//!   explanations that the inspector shows.
//! - [`timeline`] drives one run. An [`Outcome`] is a run taken straight to its end, and a
//!   [`Timeline`] is a run that can be looked at anywhere, by replaying from snapshots.
//! - [`experiment`] answers the questions that take variants of a scenario: checks, sweeps,
//!   remedies, and where two runs part ways.
//!
//! [`wording`] has the phrases that several of them share. Read [`Ledger`] first, and then
//! [`Recorder`](timeline::outcome::Recorder), which joins a simulation to its observers.
//!
//! No observer's memory may grow with the number of events. Its size follows the size of the
//! cluster, or a stated limit. Detail that would break this rule is found again by a replay.

pub mod diagnose;
pub mod experiment;
pub mod observe;
pub mod plots;
pub mod timeline;
pub mod wording;

pub use diagnose::findings::Finding;
pub use experiment::expectations::verify_expectations;
pub use observe::digest::Digest;
pub use observe::ledger::{Executor, Ledger};
pub use observe::measures::story_figure;
pub use timeline::outcome::Outcome;
pub use timeline::{Cursor, StepUnit, Timeline, Window};
