//! The logging statements of Mesos's `master.cpp`: the level of each, and its line in each release.
//!
//! People search a real log for `master.cpp:7662`, so the simulated log gives the same lines. The
//! functions named here are those of the latest Mesos.

use crate::logs::glog::Severity;
use crate::logs::spelling::Release;

/// Stands in a table of lines for a release that did not have the statement.
const ABSENT: u32 = u32::MAX;

/// One `LOG(...)` statement.
#[derive(Clone, Copy)]
pub struct Statement {
    pub severity: Severity,
    /// Its line in 0.17, 1.4 and 1.11.
    lines: [u32; 3],
}

impl Statement {
    /// Its line in a release, or `None` if that release does not log it.
    pub fn line_in(self, release: Release) -> Option<u32> {
        let line = match release {
            Release::V0_17 => self.lines[0],
            Release::V1_4 => self.lines[1],
            Release::V1_11 => self.lines[2],
        };
        if line == ABSENT { None } else { Some(line) }
    }
}

const fn info(lines: [u32; 3]) -> Statement {
    let severity = Severity::Info;
    Statement { severity, lines }
}

const fn warning(lines: [u32; 3]) -> Statement {
    let severity = Severity::Warning;
    Statement { severity, lines }
}

// These two serve every statement whose line was not looked up, which the log shows as line 0.
pub const UNPLACED_INFO: Statement = info([0, 0, 0]);
pub const UNPLACED_WARNING: Statement = warning([0, 0, 0]);

// `Master::subscribe` and `Master::_subscribe`.
pub const SUBSCRIBE_RECEIVED: Statement = info([790, 2894, 2962]);
pub const SUBSCRIBING: Statement = info([808, 2974, 3048]);
pub const ALREADY_SUBSCRIBED: Statement = info([795, 2984, 3058]);
pub const FAILED_OVER: Statement = info([904, 3083, 3185]);

// `Master::_exited`.
pub const FAILOVER_TIMEOUT_STARTED: Statement = info([591, 1447, 1433]);

// `Master::offer` and `Master::_removeOffer`.
pub const SENDING_OFFERS: Statement = info([2250, 7662, 9579]);
pub const REMOVING_OFFER: Statement = info([ABSENT, 9159, 11878]);

// `Master::accept` and `Master::_accept`.
pub const PROCESSING_ACCEPT: Statement = info([1546, 4153, 4356]);
pub const ACCEPT_OF_STALE_OFFER: Statement = warning([1521, 3937, 3964]);
pub const LAUNCHING_TASK: Statement = info([2419, 4816, 5035]);

// `Master::decline`. Mesos 0.17 logs a decline with the statements of an accept.
pub const PROCESSING_DECLINE: Statement = info([1546, 5120, 5434]);
pub const DECLINE_OF_STALE_OFFER: Statement = warning([1521, 5141, 5452]);

// `Master::revive`.
pub const PROCESSING_REVIVE: Statement = info([1641, 5225, 5622]);

// `Master::statusUpdate` and `Master::forward`.
pub const UPDATE_RECEIVED: Statement = info([1998, 6841, 8160]);
pub const FORWARDING_UPDATE: Statement = info([ABSENT, 6903, 8217]);
pub const SENDING_UPDATE: Statement = info([ABSENT, 6898, 8212]);
