//! The logging statements of Mesos: the level of each, and its place in each release.
//!
//! People search a real log for `master.cpp:7662`, so the simulated log gives the same places. They
//! are those of the tags 0.17.0, 1.4.0 and 1.11.0. The functions named here are the latest's.

use super::glog::{Severity, glog_line};
use super::spelling::Release;
use crate::units::Time;

/// Stands in a table of lines for a release that did not have the statement.
const ABSENT: u32 = u32::MAX;

/// One `LOG(...)` statement.
#[derive(Clone, Copy)]
pub struct Statement {
    severity: Severity,
    /// Its file in 0.17, 1.4 and 1.11.
    files: [&'static str; 3],
    /// Its line in the same releases.
    lines: [u32; 3],
}

impl Statement {
    /// The whole line of the log, or `None` if the release does not log this.
    pub fn format(self, release: Release, now: Time, text: &str) -> Option<String> {
        let column = match release {
            Release::V0_17 => 0,
            Release::V1_4 => 1,
            Release::V1_11 => 2,
        };
        let line = self.lines[column];
        if line == ABSENT {
            return None;
        }
        let source = format!("{}:{line}", self.files[column]);
        Some(glog_line(self.severity, now, &source, text))
    }

    const fn warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }
}

const fn in_files(files: [&'static str; 3], lines: [u32; 3]) -> Statement {
    let severity = Severity::Info;
    Statement {
        severity,
        files,
        lines,
    }
}

const fn master(lines: [u32; 3]) -> Statement {
    in_files(["master.cpp"; 3], lines)
}

const fn agent(lines: [u32; 3]) -> Statement {
    in_files(["slave.cpp"; 3], lines)
}

const fn driver(lines: [u32; 3]) -> Statement {
    in_files(["sched.cpp"; 3], lines)
}

const UPDATE_MANAGER: [&str; 3] = [
    "status_update_manager.cpp",
    "status_update_manager.cpp",
    "task_status_update_manager.cpp",
];

// `Master::detected`.
pub const ELECTED: Statement = master([742, 2163, 2176]);

// `Master::subscribe` and `Master::_subscribe`.
pub const SUBSCRIBE_RECEIVED: Statement = master([790, 2894, 2962]);
pub const SUBSCRIBING: Statement = master([808, 2974, 3048]);
pub const ALREADY_SUBSCRIBED: Statement = master([795, 2984, 3058]);
pub const FAILED_OVER: Statement = master([904, 3083, 3185]);
pub const REFUSING_SUBSCRIPTION: Statement = master([ABSENT, 2884, 2952]);

// `Master::exceededCapacity`.
pub const DROPPING_MESSAGE: Statement = master([ABSENT, 1664, 1634]).warning();

// `Master::_exited`, `Master::teardown` and `Master::removeFramework`.
pub const FAILOVER_TIMEOUT_STARTED: Statement = master([591, 1447, 1433]);
pub const PROCESSING_TEARDOWN: Statement = master([996, 8343, 10362]);
pub const REMOVING_FRAMEWORK: Statement = master([2654, 8355, 10374]);

// `Master::__registerSlave`, `Master::deactivate` and `Master::markUnreachable`.
pub const AGENT_REGISTERED: Statement = master([2782, 5945, 6535]);
pub const AGENT_REREGISTERED: Statement = master([2782, 6466, 7174]);
pub const DEACTIVATING_AGENT: Statement = master([ABSENT, 3320, 3481]);
pub const MARKING_UNREACHABLE: Statement = master([2895, 7062, 8644]);

// `Master::offer` and `Master::_removeOffer`.
pub const SENDING_OFFERS: Statement = master([2250, 7662, 9579]);
pub const REMOVING_OFFER: Statement = master([ABSENT, 9159, 11878]);

// `Master::accept` and `Master::_accept`.
pub const PROCESSING_ACCEPT: Statement = master([1546, 4153, 4356]);
pub const ACCEPT_OF_STALE_OFFER: Statement = master([1521, 3937, 3964]).warning();
pub const LAUNCHING_TASK: Statement = master([2419, 4816, 5035]);
pub const APPLYING_RESERVE: Statement = master([ABSENT, 4456, 4582]);
pub const APPLYING_UNRESERVE: Statement = master([ABSENT, 4511, 4627]);
pub const APPLYING_CREATE: Statement = master([ABSENT, 4576, 4681]);
pub const APPLYING_DESTROY: Statement = master([ABSENT, 4657, 4746]);

// `Master::decline`. Mesos 0.17 logs a decline with the statements of an accept.
pub const PROCESSING_DECLINE: Statement = master([1546, 5120, 5434]);
pub const DECLINE_OF_STALE_OFFER: Statement = master([1521, 5141, 5452]).warning();

// `Master::revive`, `Master::suppress`, `Master::kill` and `Master::reconcile`.
pub const PROCESSING_REVIVE: Statement = master([1641, 5225, 5622]);
pub const PROCESSING_SUPPRESS: Statement = master([ABSENT, 3404, 3560]);
pub const PROCESSING_KILL: Statement = master([1651, 5297, 5696]);
pub const IMPLICIT_RECONCILIATION: Statement = master([2119, 7275, 8949]);
pub const EXPLICIT_RECONCILIATION: Statement = master([2119, 7341, 8992]);

// `Master::statusUpdate` and `Master::forward`.
pub const UPDATE_RECEIVED: Statement = master([1998, 6841, 8160]);
pub const FORWARDING_UPDATE: Statement = master([ABSENT, 6903, 8217]);
pub const SENDING_UPDATE: Statement = master([ABSENT, 6898, 8212]);

// An agent and its master.
pub const AGENT_STARTED: Statement = agent([111, 250, 281]);
pub const AGENT_DETECTS_MASTER: Statement = agent([500, 971, 1473]);
pub const AGENT_LOSES_MASTER: Statement = agent([521, 964, 1466]);
pub const REGISTERED_WITH_MASTER: Statement = agent([543, 1174, 1698]);
pub const NO_PINGS: Statement = agent([ABSENT, 5002, 6697]);
pub const ASKED_TO_SHUT_DOWN: Statement = agent([438, 885, 1039]);
pub const INITIATING_DRAIN: Statement = agent([ABSENT, ABSENT, 1116]);

// An agent's frameworks, executors and tasks.
pub const UPDATING_FRAMEWORK: Statement = agent([1304, 3366, 4456]);
pub const SHUTTING_DOWN_FRAMEWORK: Statement = agent([1159, 3220, 4310]);
pub const ASSIGNED_TASK: Statement = agent([728, 1736, 2300]);
pub const ASKED_TO_KILL: Statement = agent([1005, 2931, 3979]);
pub const LAUNCHING_EXECUTOR: Statement = in_files(
    ["process_isolator.cpp", "slave.cpp", "slave.cpp"],
    [100, 7256, 10380],
);
pub const EXECUTOR_REGISTERED: Statement = agent([1423, 3935, 5488]);
pub const TERMINATING_EXECUTOR: Statement = agent([2554, 5868, 7605]);
pub const EXECUTOR_EXITED: Statement = agent([2146, 5412, 7107]);

// An agent's status updates.
pub const AGENT_FORWARDS_UPDATE: Statement = in_files(
    [UPDATE_MANAGER[0], "slave.cpp", "slave.cpp"],
    [367, 4880, 6527],
);
pub const RESENDING_UPDATE: Statement = in_files(UPDATE_MANAGER, [471, 478, 484]).warning();
pub const UPDATE_ACKNOWLEDGED: Statement = in_files(UPDATE_MANAGER, [392, 395, 401]);

// `SchedulerProcess`. Some of these are printed only at a verbosity of 1.
pub const DRIVER_DETECTS_MASTER: Statement = driver([210, 336, 345]);
pub const DRIVER_LOSES_MASTER: Statement = driver([226, 373, 377]);
pub const SENDING_SUBSCRIBE: Statement = driver([ABSENT, 836, 837]);
pub const DRIVER_REGISTERED: Statement = driver([384, 759, 753]);
pub const OFFER_RESCINDED: Statement = driver([544, 959, 963]);
pub const DRIVER_GOT_ERROR: Statement = driver([704, 1187, 1191]);
