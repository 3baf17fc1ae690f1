//! Observers, which are bounded folds over the facts of a run, and what is worked out from them.

pub mod diagnose;
pub mod experiment;
pub mod observe;
pub mod plots;
pub mod timeline;
pub mod wording;

pub use diagnose::findings::Finding;
pub use experiment::expectations::verify;
#[cfg(test)]
pub use observe::digest::Digest;
pub use observe::ledger::{Executor, Ledger};
pub use observe::measures::figure;
pub use timeline::outcome::Outcome;
pub use timeline::{Cursor, StepUnit, Timeline, Window};
