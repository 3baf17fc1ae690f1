//! Observers that fold the facts of a run into totals, measures and scores.

pub mod digest;
pub mod fair_share;
pub mod ledger;
pub mod measures;
pub mod probe;
pub mod scores;
