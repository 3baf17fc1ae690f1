//! What went wrong in a run, and why.

pub mod explain;
pub mod findings;
