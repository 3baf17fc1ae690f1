//! What an operator would see of the selected process: its log, and its metrics.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::analysis::{Cursor, Timeline};
use crate::engine::MetricsReply;
use crate::logs::log_of;
use crate::protocol::Actor;
use crate::units::text::{decimal, grouped};
use crate::units::{Duration, Time};

const MAX_LINES: usize = 80;
/// How many events back a log is read: first a few, and then more while it is short.
const REACHES: [u64; 3] = [1000, 15_000, 150_000];
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnLog {
    pub of: String,
    /// Newest first.
    pub lines: Vec<(Time, String)>,
    /// Whether there may be earlier lines.
    pub is_partial: bool,
}

impl OwnLog {
    /// The lines up to the playhead that hold `filter`, in any letter case.
    pub fn of(actor: Actor, filter: &str, timeline: &Timeline, cursor: &Cursor) -> Self {
        let (scenario, filter) = (&*cursor.ledger.scenario, filter.trim().to_lowercase());
        let (mut lines, mut is_partial) = (VecDeque::new(), true);
        for reach in REACHES {
            lines.clear();
            let keep = |time, line: &str| {
                if filter.is_empty() || line.to_lowercase().contains(&filter) {
                    lines.truncate(MAX_LINES - 1);
                    lines.push_front((time, line.to_owned()));
                }
            };
            timeline.replay_last(cursor, reach, &mut *log_of(actor, scenario, keep));
            is_partial = lines.len() == MAX_LINES || reach < cursor.simulation.events();
            if lines.len() == MAX_LINES || !is_partial {
                break;
            }
        }
        Self {
            of: scenario.name_of(actor.process()).into(),
            lines: lines.into(),
            is_partial,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub of: String,
    pub verdict: String,
    pub has_failed: bool,
    pub rows: Vec<(String, String)>,
}

impl Snapshot {
    /// A framework's driver answers for itself. For anything else, the master is asked.
    pub fn of(actor: Actor, cursor: &Cursor) -> Self {
        let actor = actor.scheduler().map_or(Actor::Master, Actor::Scheduler);
        let answer = cursor
            .simulation
            .probe(actor, cursor.moment.time, PROBE_TIMEOUT);
        Self {
            of: cursor.ledger.scenario.name_of(actor).into(),
            verdict: MetricsReply::verdict(answer.as_ref(), PROBE_TIMEOUT),
            has_failed: answer.as_ref().is_none_or(|answer| answer.took.is_none()),
            rows: answer
                .into_iter()
                .flat_map(|answer| answer.metrics)
                .map(|(key, value)| (key, grouped(decimal(value, 3))))
                .collect(),
        }
    }
}
