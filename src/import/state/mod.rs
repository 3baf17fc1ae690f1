//! Reads what masters and agents say of a cluster into a [`Cluster`].
//!
//! Each file is [parsed](parse) into the records of a master's `/state`, and then [`read`] takes
//! them together. It only gathers what the files say. [`cluster`](super::cluster) then decides how
//! that is written as a scenario.
//!
//! | File | Job |
//! |---|---|
//! | [`schema`] | The fields of `/state`, `/state-summary` and `/slaves` that are read |
//! | [`operator_api`] | The replies of the v1 API |
//! | [`of_agent`] | An agent's own state and log |
//! | [`merge`] | Several files of one cluster |
//! | [`reader`] | Agents, frameworks and their tasks |
//! | [`usage`] | Made-up tasks, for the endpoints that list none |
//! | [`version`] | The release of Mesos to simulate |
//! | [`flags`] | The master's flags and weights |
//!
//! A part that is missing from all the files is assumed, and the account says so. Every task of the
//! result is on one of its agents, and has some resources.

pub mod flags;
mod merge;
mod of_agent;
mod operator_api;
mod reader;
mod schema;
mod usage;
pub mod version;

use super::Account;
use super::cluster::Cluster;
use super::json::{self, JsonError};
use super::names::Names;
use super::recognise::StateKind;
pub use of_agent::is_agents_log;
use reader::Reader;
pub use schema::State;

#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error(
        "This lists no agents. Import it together with the master's /state or /slaves. If it is \
         one of those, that master is not the leader: ask the leading one."
    )]
    NoAgents,
    #[error("The agent {id} has more in `reserved_resources` than in `resources`.")]
    ReservedBeyondTotal { id: String },
    #[error(
        "This is an agent's log, but the line that gives its resources is cut short or damaged."
    )]
    UnreadableResources,
    /// Mesos would refuse the name of a role, for the reason given.
    #[error("{0}")]
    InvalidRoleName(String),
}

pub fn parse(kind: StateKind, text: &str) -> Result<State, StateError> {
    Ok(match kind {
        StateKind::Master => json::parse(text)?,
        StateKind::OperatorApi => operator_api::parse(text)?,
        StateKind::Agent => of_agent::parse_state(text)?,
        StateKind::AgentLog => of_agent::parse_log(text)?,
    })
}

pub fn read(state: State, names: &mut Names, account: &mut Account) -> Result<Cluster, StateError> {
    if state.slaves.is_empty() {
        return Err(StateError::NoAgents);
    }
    if state.is_from_agent {
        account.assume(
            "The cluster has only the agents that describe themselves here. For all of it, import \
             the leading master's /state.",
        );
    }
    let version = version::choose(&state, account);
    let mut reader = Reader::new(&state, names, account);
    let agents = reader.agents()?;
    let frameworks = reader.frameworks(&agents)?;
    let catalog = reader.finish(&frameworks);

    let flags = state.flags.unwrap_or_default();
    if flags.is_empty() {
        account.assume("The master's flags are that version's defaults: the file does not say.");
    }
    Ok(Cluster {
        version,
        master: flags::master_settings(&flags, &catalog, names, account),
        weights: flags::weights(&flags, account),
        catalog,
        agents,
        frameworks,
    })
}
