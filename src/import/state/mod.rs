//! Reads a master's `/state`, `/state-summary` or `/slaves` into a [`Cluster`].
//!
//! Start with [`read`]. It only gathers what the file says. [`cluster`](super::cluster) then
//! decides how that is written as a scenario.
//!
//! | File | Job |
//! |---|---|
//! | [`schema`] | The fields of the JSON that are read |
//! | [`reader`] | Agents, frameworks and their tasks |
//! | [`usage`] | Made-up tasks, for the endpoints that list none |
//! | [`version`] | The release of Mesos to simulate |
//! | [`flags`] | The master's flags and weights |
//!
//! The three endpoints are not told apart. A part that is missing from the file is assumed, and the
//! account says so. Every task of the result is on one of its agents, and has some resources.

mod flags;
mod reader;
mod schema;
mod usage;
mod version;

use super::Account;
use super::cluster::Cluster;
use super::json::{self, JsonError};
use reader::Reader;
use schema::State;

#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error(
        "`slaves` is empty. A master that is not the leader lists no agents: ask the leading one."
    )]
    NoAgents,
    #[error("The agent {id} has more in `reserved_resources` than in `resources`.")]
    ReservedBeyondTotal { id: String },
    /// Mesos would refuse the name of a role, for the reason given.
    #[error("{0}")]
    InvalidRoleName(String),
}

pub fn read(text: &str, account: &mut Account) -> Result<Cluster, StateError> {
    let state: State = json::parse(text)?;
    if state.slaves.is_empty() {
        return Err(StateError::NoAgents);
    }
    let version = version::choose(&state, account);

    let mut reader = Reader::new(&state, account);
    let agents = reader.agents()?;
    let frameworks = reader.frameworks(&agents)?;
    let catalog = reader.finish(&frameworks);

    let flags = state.flags.unwrap_or_default();
    if flags.is_empty() {
        account.assume(
            "The master's flags are that version's defaults, and no role has a weight or quota: \
             the file does not say.",
        );
    } else {
        account.assume(
            "No role has quota, or a weight other than by --weights: the file does not say.",
        );
    }
    Ok(Cluster {
        version,
        master: flags::master_settings(&flags, &catalog, account),
        weights: flags::weights(&flags, account),
        catalog,
        agents,
        frameworks,
    })
}
