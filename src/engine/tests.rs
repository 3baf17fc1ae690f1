//! What must hold of the event queue and of every run, tried on generated input.
//!
//! The scenarios of [`generated`] also exercise the debug assertions of the master and the agents.

mod generated;
mod invariants;
mod queue;
mod scripts;
