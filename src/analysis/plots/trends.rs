//! The plots that are lines over time: measures, mailboxes, outstanding offers and message rates.

use serde::{Deserialize, Serialize};

use super::framework_colour;
use super::measure_tracks::MeasureTracks;
use super::queue_tracks::QueueTracks;
use crate::analysis::observe::ledger::Ledger;
use crate::protocol::{Envelope, Fact, Message, MessageKind, ToDriver};
use crate::scenario::{Plot, Scenario};
use crate::units::{Duration, SchedulerId, Time};

/// The value of a [`Line`] in a column that had no sample. Real values are never negative.
pub const NO_SAMPLE: f32 = -1.0;
/// A rate is taken over at least a nanosecond, since a very short window has columns of no width.
const MIN_COLUMN_SECONDS: f64 = 1e-9;

/// Some lines that share one vertical scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    /// This is empty for a measure, whose plot has only the one panel.
    pub title: String,
    pub unit: Unit,
    pub lines: Vec<Line>,
}

/// What the values in a [`Panel`] are.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unit {
    Plain,
    Seconds,
    PerSecond,
}

/// One subject's values over a window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub name: String,
    /// A framework's index into the palette. Other lines are drawn in greys.
    pub colour: Option<usize>,
    /// A value for each computed column, or [`NO_SAMPLE`].
    pub values: Vec<f32>,
}

impl Line {
    /// The name of a measure's line for all of its subjects together.
    pub const ALL: &str = "all";
    /// The name of the line for the master's mailbox.
    pub const MASTER: &str = "master";
    /// The name of the line for the allocator's mailbox.
    pub const ALLOCATOR: &str = "allocator";
    /// The name of the line for the fullest of the agents' mailboxes.
    pub const AGENTS: &str = "agents";

    /// Returns a line that is not of a framework.
    pub(super) fn named(name: &str, values: &[f32]) -> Self {
        Self {
            name: name.into(),
            colour: None,
            values: values.to_vec(),
        }
    }

    /// Returns a line with a framework's name and colour.
    pub(super) fn for_framework(id: SchedulerId, scenario: &Scenario, values: &[f32]) -> Self {
        Self {
            colour: Some(framework_colour(id, scenario)),
            ..Self::named(&scenario.framework(id).name, values)
        }
    }

    /// Returns the highest value, or zero if there is none.
    pub fn peak(&self) -> f32 {
        self.values.iter().copied().fold(0.0, f32::max)
    }
}

/// Returns whether a value of a [`Line`] is a real one, and not [`NO_SAMPLE`].
pub fn is_sample(value: f32) -> bool {
    value >= 0.0
}

/// Follows every line of a window, so that any plot can be shown without another replay.
pub(super) struct Trends {
    measures: MeasureTracks,
    queues: QueueTracks,
    /// This is indexed by [`MessageKind`].
    messages: Vec<RateTrack>,
}

/// The rate of one kind of message in each closed column, and their number in the open one.
#[derive(Clone, Default)]
struct RateTrack {
    values: Vec<f32>,
    count: u64,
}

impl Trends {
    pub fn new(scenario: &Scenario) -> Self {
        Self {
            measures: MeasureTracks::new(scenario),
            queues: QueueTracks::new(scenario),
            messages: vec![RateTrack::default(); MessageKind::ALL.len()],
        }
    }

    /// Makes the counts start from where the ledger stands.
    pub fn start(&mut self, ledger: &Ledger) {
        self.measures.start(ledger);
    }

    /// Notes how long a message that is being handled has waited.
    pub fn record_mailbox_wait(&mut self, envelope: &Envelope, now: Time) {
        let receiver = envelope.receiver;
        let seconds = (now - envelope.arrives).secs_f64();
        self.queues.record_mailbox_wait(receiver, seconds);
        self.measures.record_mailbox_wait(receiver, seconds);
    }

    /// Adds a fact to the open column. The ledger does not yet include it.
    pub fn record(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        self.measures.record(fact, ledger);
        self.queues.record(fact, ledger);
        if let Fact::MessageSent(message) = *fact {
            self.count_message(message);
        }
    }

    pub fn close_column(&mut self, end: Time, width: Duration, ledger: &Ledger) {
        let seconds = width.secs_f64().max(MIN_COLUMN_SECONDS);
        self.measures.close_column(seconds, ledger);
        self.queues.close_column(end, ledger);
        for track in &mut self.messages {
            track.values.push((track.count as f64 / seconds) as f32);
            track.count = 0;
        }
    }

    /// Returns the panels of `plot`. A plot that is made of rows has none.
    pub fn panels(&self, plot: Plot, scenario: &Scenario) -> Vec<Panel> {
        match plot {
            Plot::Mailboxes => self.queues.mailbox_panels(scenario),
            Plot::Outstanding => self.queues.offer_panels(scenario),
            Plot::Messages => self.message_panels(),
            Plot::Measure(measure) => vec![self.measures.panel(measure, scenario)],
            Plot::Services
            | Plot::Jobs
            | Plot::Offers
            | Plot::Observed
            | Plot::Executors
            | Plot::Shares
            | Plot::Resources
            | Plot::Grants
            | Plot::Sequence => Vec::new(),
        }
    }

    /// A message of offers counts once for each offer in it.
    fn count_message(&mut self, message: &Message) {
        if let Message::Driver(_, ToDriver::Offers(_, offers)) = message {
            self.messages[MessageKind::Offers as usize].count += offers.len() as u64;
        } else if let Some(kind) = message.kind() {
            self.messages[kind as usize].count += 1;
        }
    }

    /// Returns a panel for each kind of message that was sent at all.
    fn message_panels(&self) -> Vec<Panel> {
        let mut panels = Vec::new();
        for (kind, track) in MessageKind::ALL.iter().zip(&self.messages) {
            let line = Line::named(kind.name(), &track.values);
            if line.peak() > 0.0 {
                panels.push(Panel {
                    title: line.name.clone(),
                    unit: Unit::PerSecond,
                    lines: vec![line],
                });
            }
        }
        panels
    }
}
