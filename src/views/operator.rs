//! What an operator would see of the selected process: its own log, and its metrics.
//!
//! A run stores neither. The log is replayed up to the playhead, and the metrics are asked of a
//! copy of the run.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::analysis::{Cursor, Timeline};
use crate::engine::MetricsReply;
use crate::logs::log_of;
use crate::protocol::Actor;
use crate::units::text::{decimal, grouped};
use crate::units::{Duration, Time};

/// At most this many lines of a log are shown.
const MAX_LINES: usize = 80;

/// How many events back a log is replayed. The next is tried only if one gives too few lines.
const LOOK_BACK_EVENTS: [u64; 3] = [1000, 15_000, 150_000];

/// How much simulated time a request for metrics may take.
const METRICS_TIMEOUT: Duration = Duration::from_secs(10);

/// Metrics are shown with at most this many decimals.
const METRIC_DECIMALS: usize = 3;

/// The end of one process's log at the playhead, in the real system's words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProcessLog {
    /// The name of the process.
    pub process: String,
    /// The newest line comes first.
    pub entries: Vec<LogLine>,
    /// Whether there may be earlier lines.
    pub is_partial: bool,
}

/// One line of a process's log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    pub time: Time,
    pub text: String,
}

impl ProcessLog {
    /// The last lines up to the playhead that contain `filter`, in any letter case.
    pub fn new(actor: Actor, filter: &str, timeline: &Timeline, cursor: &Cursor) -> Self {
        let filter = filter.trim().to_lowercase();
        let mut entries = Vec::new();
        let mut is_partial = true;
        for events in LOOK_BACK_EVENTS {
            entries = replay_lines(actor, &filter, events, timeline, cursor);
            if entries.len() == MAX_LINES {
                break;
            }
            if events >= cursor.simulation.events() {
                is_partial = false;
                break;
            }
        }
        Self {
            process: cursor.ledger.scenario.name_of(actor.process()).into(),
            entries,
            is_partial,
        }
    }
}

/// The newest lines that the last `events` events wrote. `filter` must be in lower case.
fn replay_lines(
    actor: Actor,
    filter: &str,
    events: u64,
    timeline: &Timeline,
    cursor: &Cursor,
) -> Vec<LogLine> {
    let mut lines = VecDeque::new();
    let keep = |time, text: &str| {
        if filter.is_empty() || text.to_lowercase().contains(filter) {
            let text = text.to_owned();
            lines.truncate(MAX_LINES - 1);
            lines.push_front(LogLine { time, text });
        }
    };
    let scenario = &*cursor.ledger.scenario;
    timeline.replay_last(cursor, events, &mut *log_of(actor, scenario, keep));
    lines.into()
}

/// What `/metrics/snapshot` would answer at the playhead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MetricsSnapshot {
    /// The name of the process that was asked.
    pub process: String,
    /// A sentence on whether it answered, and how soon.
    pub verdict: String,
    /// Whether the process was down, or the request timed out.
    pub has_failed: bool,
    /// The name and value of each metric, in order of name.
    pub rows: Vec<(String, String)>,
}

impl MetricsSnapshot {
    /// A framework's driver answers for itself. For any other actor, the master is asked.
    pub fn new(actor: Actor, cursor: &Cursor) -> Self {
        let asked = actor.scheduler().map_or(Actor::Master, Actor::Scheduler);
        let now = cursor.moment.time;
        let reply = cursor.simulation.probe(asked, now, METRICS_TIMEOUT);
        let verdict = MetricsReply::verdict(reply.as_ref(), METRICS_TIMEOUT);

        let mut has_failed = true;
        let mut rows = Vec::new();
        if let Some(reply) = reply {
            has_failed = reply.took.is_none();
            for (name, value) in reply.metrics {
                rows.push((name, grouped(decimal(value, METRIC_DECIMALS))));
            }
        }
        Self {
            process: cursor.ledger.scenario.name_of(asked).into(),
            verdict,
            has_failed,
            rows,
        }
    }
}
