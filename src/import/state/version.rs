//! Chooses the release of Mesos that an imported cluster is simulated as.

use super::schema::State;
use crate::import::Account;
use crate::units::Version;

const OLDEST_MODELLED: Version = Version(0, 17, 0);
const NEWEST_MODELLED: Version = Version(1, 11, 0);

/// Takes the master's version, or else the newest agent's, and brings it into the modelled range.
pub fn choose(state: &State, account: &mut Account) -> Version {
    let of_master = state.version.as_deref().and_then(parse_release);
    let Some(seen) = of_master.or_else(|| newest_agent(state)) else {
        account.assume(format!(
            "The master is Mesos {NEWEST_MODELLED}: the file does not say."
        ));
        return NEWEST_MODELLED;
    };
    let version = nearest_modelled(seen);
    if version != seen {
        account.assume(format!(
            "Mesos {seen} is run as {version}, the nearest release that is modelled."
        ));
    } else if of_master.is_some() {
        account.understand(format!("Mesos {version}."));
    } else {
        account.assume(format!(
            "The master is Mesos {version}, like its newest agent."
        ));
    }
    version
}

pub fn nearest_modelled(seen: Version) -> Version {
    if seen.without_patch() > NEWEST_MODELLED {
        NEWEST_MODELLED
    } else {
        seen.max(OLDEST_MODELLED)
    }
}

fn newest_agent(state: &State) -> Option<Version> {
    let versions = state
        .slaves
        .iter()
        .filter_map(|slave| slave.version.as_deref());
    versions.filter_map(parse_release).max()
}

/// Reads `1.10.1-rc2` as 1.10.1.
pub fn parse_release(text: &str) -> Option<Version> {
    let number = text.trim().split(['-', '+', ' ']).next()?;
    number.parse().ok()
}
