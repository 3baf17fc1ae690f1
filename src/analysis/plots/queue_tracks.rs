//! Follows the mailboxes and each framework's outstanding offers, column by column.
//!
//! Both are queues, with a length and an oldest item. Each column holds the peak of the two, so
//! that a burst that is shorter than a column is still seen.

use super::MAX_FRAMEWORKS;
use super::trends::{Line, Panel, Unit};
use crate::analysis::observe::ledger::{Backlog, Ledger};
use crate::protocol::{Actor, Fact};
use crate::scenario::Scenario;
use crate::units::{Order, Time};

/// A panel keeps only this many lines: those of the queues whose items grew oldest.
const MAX_LINES: usize = 6;

/// The queues of a window, while they are being filled in.
#[derive(Default)]
pub(super) struct QueueTracks {
    master: QueueTrack,
    allocator: QueueTrack,
    /// The agents' mailboxes share one track.
    agents: QueueTrack,
    /// The mailboxes of the first [`MAX_FRAMEWORKS`] frameworks, by scheduler id.
    schedulers: Vec<QueueTrack>,
    /// The outstanding offers of those same frameworks.
    offers: Vec<QueueTrack>,
}

#[derive(Clone, Default)]
struct QueueTrack {
    length: PeakTrack,
    /// The age of the oldest item, in seconds.
    age: PeakTrack,
}

/// The peak of a level in each closed column, and so far in the open one.
#[derive(Clone, Default)]
struct PeakTrack {
    values: Vec<f32>,
    peak: f64,
}

/// The two lines that show one queue.
struct QueueLines {
    length: Line,
    age: Line,
}

impl QueueTracks {
    pub fn new(scenario: &Scenario) -> Self {
        let frameworks = scenario.frameworks.len().min(MAX_FRAMEWORKS);
        Self {
            schedulers: vec![QueueTrack::default(); frameworks],
            offers: vec![QueueTrack::default(); frameworks],
            ..Self::default()
        }
    }

    pub fn record_mailbox_wait(&mut self, receiver: Actor, seconds: f64) {
        if let Some(mailbox) = self.mailbox_mut(receiver) {
            mailbox.age.raise(seconds);
        }
    }

    /// Adds a fact to the open column. The ledger does not yet include it.
    #[inline]
    pub fn record(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        match *fact {
            Fact::Backlog { actor, depth, .. } => {
                if let Some(mailbox) = self.mailbox_mut(actor) {
                    mailbox.length.raise(depth as f64);
                }
            }
            Fact::OffersSent { framework, offers } => {
                if let Some(queue) = self.offers.get_mut(framework.scheduler.index()) {
                    let held = ledger.framework(framework.scheduler).outstanding;
                    queue.length.raise(held as f64 + offers.len() as f64);
                }
            }
            Fact::OfferEnded { offer, .. } => {
                if let Some(queue) = self.offers.get_mut(offer.framework.scheduler.index()) {
                    queue.age.raise((ledger.now - offer.made_at).secs_f64());
                }
            }
            _ => {}
        }
    }

    pub fn close_column(&mut self, end: Time, ledger: &Ledger) {
        self.master.close_column(ledger.backlog(Actor::Master), end);
        self.allocator
            .close_column(ledger.backlog(Actor::Allocator), end);
        self.agents.close_column(deepest_agent_backlog(ledger), end);
        for (id, mailbox) in ledger.scenario.scheduler_ids().zip(&mut self.schedulers) {
            mailbox.close_column(ledger.backlog(Actor::Scheduler(id)), end);
        }
        for (totals, queue) in ledger.frameworks.iter().zip(&mut self.offers) {
            let outstanding = Backlog {
                depth: totals.outstanding as usize,
                oldest: totals.oldest_offer().unwrap_or(end),
            };
            queue.close_column(outstanding, end);
        }
    }

    /// Returns a panel of the mailboxes' depths, and one of the waits in them.
    pub fn mailbox_panels(&self, scenario: &Scenario) -> Vec<Panel> {
        let mut queues = vec![
            self.master.named_lines(Line::MASTER),
            self.allocator.named_lines(Line::ALLOCATOR),
            self.agents.named_lines(Line::AGENTS),
        ];
        queues.extend(framework_lines(&self.schedulers, scenario));
        panels(queues, "depth", "wait")
    }

    /// Returns a panel of the numbers of outstanding offers, and one of their ages.
    pub fn offer_panels(&self, scenario: &Scenario) -> Vec<Panel> {
        panels(framework_lines(&self.offers, scenario), "offers", "oldest")
    }

    fn mailbox_mut(&mut self, actor: Actor) -> Option<&mut QueueTrack> {
        match actor {
            Actor::Master => Some(&mut self.master),
            Actor::Allocator => Some(&mut self.allocator),
            Actor::Agent(_) => Some(&mut self.agents),
            Actor::Scheduler(id) => self.schedulers.get_mut(id.index()),
            Actor::Pinger | Actor::Script => None,
        }
    }
}

impl QueueTrack {
    fn close_column(&mut self, backlog: Backlog, end: Time) {
        let age = if backlog.depth > 0 {
            (end - backlog.oldest).secs_f64()
        } else {
            0.0
        };
        self.length.close_column(backlog.depth as f64);
        self.age.close_column(age);
    }

    fn named_lines(&self, name: &str) -> QueueLines {
        QueueLines {
            length: Line::named(name, &self.length.values),
            age: Line::named(name, &self.age.values),
        }
    }
}

impl PeakTrack {
    fn raise(&mut self, level: f64) {
        self.peak = self.peak.max(level);
    }

    /// `level` is both the last reading of this column and the first of the next.
    fn close_column(&mut self, level: f64) {
        self.values.push(self.peak.max(level) as f32);
        self.peak = level;
    }
}

/// Ties go by the agent's id, so that the order of the map cannot reach the plot.
fn deepest_agent_backlog(ledger: &Ledger) -> Backlog {
    let backlogs = ledger.agent_backlogs.unordered();
    match backlogs.max_by_key(|(agent, backlog)| (backlog.depth, **agent)) {
        Some((_, backlog)) => *backlog,
        None => Backlog::default(),
    }
}

fn framework_lines(queues: &[QueueTrack], scenario: &Scenario) -> Vec<QueueLines> {
    let mut lines = Vec::new();
    for (id, queue) in scenario.scheduler_ids().zip(queues) {
        lines.push(QueueLines {
            length: Line::for_framework(id, scenario, &queue.length.values),
            age: Line::for_framework(id, scenario, &queue.age.values),
        });
    }
    lines
}

/// Returns a panel of lengths and a panel of ages. Queues that stayed empty are left out.
fn panels(mut queues: Vec<QueueLines>, length_title: &str, age_title: &str) -> Vec<Panel> {
    queues.retain(|queue| queue.length.peak() > 0.0);
    queues.order_by(|left, right| right.age.peak().total_cmp(&left.age.peak()));
    queues.truncate(MAX_LINES);

    let mut lengths = Panel {
        title: length_title.into(),
        unit: Unit::Plain,
        lines: Vec::new(),
    };
    let mut ages = Panel {
        title: age_title.into(),
        unit: Unit::Seconds,
        lines: Vec::new(),
    };
    for queue in queues {
        lengths.lines.push(queue.length);
        ages.lines.push(queue.age);
    }
    vec![lengths, ages]
}
