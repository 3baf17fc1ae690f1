//! Reads what an operator has told a master, which its `/state` leaves out.
//!
//! [`roles`] reads weights and quota, and [`maintenance`] reads the maintenance schedule. Both add
//! to a cluster that is there already.

pub mod maintenance;
pub mod roles;

use super::json::JsonError;

#[derive(Debug, thiserror::Error)]
pub enum PolicyError {
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("The role `{role}`: {why}")]
    InRole { role: String, why: String },
    #[error(
        "This is a maintenance schedule, but none of its machines is an agent of the cluster. \
         Import it together with the same master's /state."
    )]
    NoMachines,
}
