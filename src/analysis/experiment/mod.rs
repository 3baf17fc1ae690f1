//! Questions that are answered by running variants of a scenario.
//!
//! The unit of work is the [`Trial`](trial::Trial): it runs one [`Variant`](trial::Variant) and
//! keeps only a small [`RunSummary`](trial::RunSummary). Read [`trial`] first.
//!
//! - [`expectations`] checks a scenario's `expect` entries, and [`verdict`] judges what it has measured.
//! - [`sweep`] varies one or two settings over a grid, and finds where a finding sets in.
//! - [`review`] answers a design review's questions, from the trials that it asks of [`runs`].
//! - [`loose_ends`] says what a run leaves waiting or undone, besides its findings.
//! - [`remedies`] proposes changes that might cure a finding or a wait, and grades them by their
//!   trials.
//! - [`divergence`] finds the first moment at which two runs differ.
//! - [`table`] lays results out as rows of text.
//!
//! Each of these only says which variants to run, and what the summaries mean. The caller runs
//! them: the command line on every core with [`parallel`], and the page on its pool of workers.
//! So variants and summaries are plain serialisable data, and no result may depend on the order in
//! which the trials finish.

pub mod divergence;
pub mod expectations;
pub mod loose_ends;
pub mod parallel;
pub mod remedies;
pub mod review;
pub mod runs;
pub mod sweep;
pub mod table;
pub mod trial;
pub mod verdict;
