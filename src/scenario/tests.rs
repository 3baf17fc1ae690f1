//! Tests that go through whole scenario files, and the helpers that other property tests share.

mod edits;
mod hostile;
mod overlays;
mod reference;

pub use hostile::{damaged, seeded};
