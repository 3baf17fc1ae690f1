//! Observers that fold the facts of a run into totals, measures and scores.
//!
//! Start with the [`Ledger`](ledger::Ledger), which keeps the running totals and what is alive now.
//! Most other observers are [`LedgerListener`](ledger::LedgerListener)s: they read the ledger's
//! totals instead of keeping their own, and they see each fact just before the ledger applies it.
//!
//! - [`measures`] defines each named measure in terms of the ledger, and [`sampler`] takes those
//!   that have a value each time something happens.
//! - [`placement`] says what runs on each agent at one moment.
//! - [`probe`] reduces one measure over one window to a number, for a check or a sweep.
//! - [`jobs`] lists when each job arrived, started and finished.
//! - [`scores`] sums up how the work fared, against the ideal that [`fair_share`] computes.
//! - [`digest`] fingerprints a run. It needs no ledger.
//!
//! Only the ledger is copied into snapshots, so only the ledger can be restored to an earlier
//! moment. The other observers each see their part of a run once, in order.

pub mod digest;
pub mod fair_share;
pub mod grants;
pub mod histogram;
pub mod jobs;
pub mod ledger;
pub mod measures;
pub mod placement;
pub mod probe;
pub mod sampler;
pub mod scores;
pub mod subjects;
