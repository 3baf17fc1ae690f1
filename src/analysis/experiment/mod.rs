//! Questions that take more than one run to answer.

pub mod divergence;
pub mod expectations;
pub mod parallel;
pub mod remedies;
pub mod sweep;
pub mod table;
pub mod trial;
