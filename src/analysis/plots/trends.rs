//! Every measure, the mailboxes, outstanding offers and message rates, column by column.

use crate::units::Order;
use serde::{Deserialize, Serialize};

use crate::analysis::observe::ledger::{Backlog, Ledger};
use crate::analysis::observe::measures::{Subjects, is_costly, is_of_cluster, rise, samples};
use crate::analysis::plots::{COLOURS, MAX_FRAMEWORKS, colour_of};
use crate::protocol::{Actor, Envelope, Fact, Message, MessageKind, ToDriver};
use crate::scenario::{Measure, MeasureKind, Plot, Scenario};
use crate::units::{Duration, SchedulerId, Time};

/// How many lines a panel of mailboxes or of offers keeps: those that rise highest.
const MAX_LINES: usize = 6;
/// Among many executors, a level that takes a pass over them all is found only every so many columns.
const MANY_EXECUTORS: usize = 200;
const COLUMNS_BETWEEN_PASSES: usize = 40;

/// Lines on one scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Panel {
    pub title: String,
    pub unit: Unit,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unit {
    Plain,
    Seconds,
    PerSecond,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub name: String,
    /// A framework's place in the palette. Others are drawn in greys.
    pub colour: Option<usize>,
    /// By column. Below zero where there was no sample.
    pub values: Vec<f32>,
}

impl Line {
    pub fn peak(&self) -> f32 {
        self.values.iter().copied().fold(0.0, f32::max)
    }
}

/// The finished columns, and what the open one has so far.
#[derive(Clone, Default)]
struct Track {
    values: Vec<f32>,
    sum: f64,
    samples: u64,
    opening: Vec<u64>,
}

impl Track {
    fn sample(&mut self, value: f64) {
        (self.sum, self.samples) = (self.sum + value, self.samples + 1);
    }

    fn raise(&mut self, value: f64) {
        self.sum = self.sum.max(value);
    }

    fn close(&mut self, value: f64) {
        self.values.push(value as f32);
        (self.sum, self.samples) = (0.0, 0);
    }

    /// Closes with the peak, of which `level` is the last reading and the next column's first.
    fn close_peak(&mut self, level: f64) {
        self.close(self.sum.max(level));
        self.sum = level;
    }
}

/// An amount, and the age of its oldest item in seconds.
#[derive(Clone, Default)]
struct Queue {
    length: Track,
    age: Track,
}

pub struct Trends {
    /// Everyone, and then each framework if they are few.
    subjects: Vec<Subjects>,
    /// By subject and measure.
    measures: Vec<Vec<Track>>,
    /// The master, the allocator, the agents together, and then the frameworks.
    mailboxes: Vec<Queue>,
    offers: Vec<Queue>,
    messages: Vec<Track>,
    revision: Option<u64>,
}

impl Trends {
    pub fn new(scenario: &Scenario) -> Self {
        let each = scenario
            .scheduler_ids()
            .filter(|_| (2..=COLOURS).contains(&scenario.frameworks.len()));
        let subjects: Vec<_> = std::iter::once(Subjects::all(scenario))
            .chain(each.map(|id| Subjects(vec![Actor::Scheduler(id)])))
            .collect();
        let frameworks = scenario.frameworks.len().min(MAX_FRAMEWORKS);
        Self {
            measures: vec![vec![Track::default(); Measure::ALL.len()]; subjects.len()],
            subjects,
            mailboxes: vec![Queue::default(); 3 + frameworks],
            offers: vec![Queue::default(); frameworks],
            messages: vec![Track::default(); MessageKind::ALL.len()],
            revision: None,
        }
    }

    /// Counts start from where the ledger stands.
    pub fn open(&mut self, ledger: &Ledger) {
        for (subjects, tracks) in self.subjects.iter().zip(&mut self.measures) {
            for (&measure, track) in Measure::ALL
                .iter()
                .zip(tracks)
                .filter(|(measure, _)| measure.nature() == MeasureKind::Count)
            {
                track.opening = subjects.counters(measure, ledger);
            }
        }
    }

    fn mailbox(&mut self, actor: Actor) -> Option<&mut Queue> {
        self.mailboxes.get_mut(match actor {
            Actor::Master => 0,
            Actor::Allocator => 1,
            Actor::Agent(_) => 2,
            Actor::Scheduler(scheduler) => 3 + scheduler.index(),
            Actor::Pinger | Actor::Script => return None,
        })
    }

    fn sample(&mut self, measure: Measure, scheduler: Option<SchedulerId>, value: f64) {
        self.measures[0][measure as usize].sample(value);
        if let Some(tracks) =
            scheduler.and_then(|scheduler| self.measures.get_mut(1 + scheduler.index()))
        {
            tracks[measure as usize].sample(value);
        }
    }

    pub fn handling(&mut self, envelope: &Envelope, ledger: &Ledger) {
        let (actor, wait) = (
            envelope.payload.receiver(),
            (ledger.now - envelope.arrives).secs_f64(),
        );
        self.mailbox(actor)
            .into_iter()
            .for_each(|queue| queue.age.raise(wait));
        if matches!(
            actor,
            Actor::Master | Actor::Allocator | Actor::Scheduler(_)
        ) {
            self.sample(Measure::MailboxWait, actor.scheduler(), wait);
        }
    }

    pub fn read(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        samples(fact, ledger, |measure, scheduler, value| {
            self.sample(measure, Some(scheduler), value)
        });
        match *fact {
            Fact::Backlog { actor, depth, .. } => self
                .mailbox(actor)
                .into_iter()
                .for_each(|queue| queue.length.raise(depth as f64)),
            Fact::MessageSent(Message::Driver(_, ToDriver::Offers(_, offers))) => {
                self.messages[MessageKind::Offers as usize].sum += offers.len() as f64
            }
            Fact::MessageSent(message) => message
                .kind()
                .into_iter()
                .for_each(|kind| self.messages[kind as usize].sum += 1.0),
            Fact::OffersSent { framework, offers } => {
                let (index, tally) = (
                    framework.scheduler.index(),
                    ledger.tally(framework.scheduler),
                );
                self.offers.get_mut(index).into_iter().for_each(|queue| {
                    queue
                        .length
                        .raise(tally.outstanding as f64 + offers.len() as f64)
                });
                for (line, last) in [(0, ledger.last_offer), (1 + index, tally.last_offer)] {
                    if let (Some(tracks), Some(last)) = (self.measures.get_mut(line), last) {
                        tracks[Measure::OfferGap as usize].sample((ledger.now - last).secs_f64());
                    }
                }
            }
            Fact::OfferEnded { offer, .. } => {
                self.offers
                    .get_mut(offer.framework.scheduler.index())
                    .into_iter()
                    .for_each(|queue| queue.age.raise((ledger.now - offer.made).secs_f64()));
            }
            _ => {}
        }
    }

    pub fn close_column(&mut self, end: Time, width: Duration, ledger: &Ledger) {
        let seconds = width.secs_f64().max(1e-9);
        let is_unchanged = self.revision.replace(ledger.revision) == Some(ledger.revision);
        for (subjects, tracks) in self.subjects.iter().zip(&mut self.measures) {
            for (&measure, track) in Measure::ALL.iter().zip(tracks) {
                let is_skipped = is_costly(measure)
                    && ledger.executors.len() > MANY_EXECUTORS
                    && track.values.len() % COLUMNS_BETWEEN_PASSES > 0;
                let is_current = is_unchanged
                    && measure != Measure::MailboxDepth
                    && !(is_costly(measure) && ledger.executors.len() > MANY_EXECUTORS);
                let value = match (measure.nature(), track.values.last()) {
                    (MeasureKind::Count, _) if is_unchanged => 0.0,
                    (MeasureKind::Count, _) => {
                        let opening = std::mem::replace(
                            &mut track.opening,
                            subjects.counters(measure, ledger),
                        );
                        rise(measure, &opening, &track.opening) / seconds
                    }
                    (MeasureKind::Level, Some(last)) if is_skipped || is_current => {
                        f64::from(*last)
                    }
                    (MeasureKind::Level, _) => subjects.level(measure, ledger),
                    (MeasureKind::Sample, _) if track.samples == 0 => -1.0,
                    (MeasureKind::Sample, _) => track.sum / track.samples as f64,
                };
                track.close(value);
            }
        }
        let agents = ledger
            .agent_backlogs
            .unordered()
            .max_by_key(|(agent, backlog)| (backlog.depth, **agent));
        let agents = agents.map(|(_, backlog)| *backlog).unwrap_or_default();
        let frameworks = ledger
            .scenario
            .scheduler_ids()
            .map(|id| ledger.backlog(Actor::Scheduler(id)));
        let backlogs = [
            ledger.backlog(Actor::Master),
            ledger.backlog(Actor::Allocator),
            agents,
        ]
        .into_iter()
        .chain(frameworks);
        let offers = ledger.frameworks.iter().map(|tally| Backlog {
            depth: tally.outstanding as usize,
            oldest: tally.oldest_offer().unwrap_or(end),
        });
        for (queue, backlog) in self
            .mailboxes
            .iter_mut()
            .zip(backlogs)
            .chain(self.offers.iter_mut().zip(offers))
        {
            queue.length.close_peak(backlog.depth as f64);
            queue.age.close_peak(if backlog.depth > 0 {
                (end - backlog.oldest).secs_f64()
            } else {
                0.0
            });
        }
        self.messages
            .iter_mut()
            .for_each(|track| track.close(track.sum / seconds));
    }

    pub fn panels(&self, plot: Plot, scenario: &Scenario) -> Vec<Panel> {
        let frameworks = || {
            scenario
                .scheduler_ids()
                .map(|id| (&*scenario.framework(id).name, Some(colour_of(id, scenario))))
        };
        let line = |(name, colour): (&str, Option<usize>), track: &Track| Line {
            name: name.into(),
            colour,
            values: track.values.clone(),
        };
        let queues = |queues: &[Queue], names: Vec<(&str, Option<usize>)>, titles: [&str; 2]| {
            let mut shown: Vec<_> = names
                .into_iter()
                .zip(queues)
                .map(|(name, queue)| [line(name, &queue.length), line(name, &queue.age)])
                .collect();
            shown.retain(|[length, _]| length.peak() > 0.0);
            shown.order_by(|left, right| right[1].peak().total_cmp(&left[1].peak()));
            let (lengths, ages) = shown
                .into_iter()
                .take(MAX_LINES)
                .map(|[length, age]| (length, age))
                .unzip();
            vec![
                Panel {
                    title: titles[0].into(),
                    unit: Unit::Plain,
                    lines: lengths,
                },
                Panel {
                    title: titles[1].into(),
                    unit: Unit::Seconds,
                    lines: ages,
                },
            ]
        };
        match plot {
            Plot::Mailboxes => {
                let names = ["master", "allocator", "agents"]
                    .map(|name| (name, None))
                    .into_iter()
                    .chain(frameworks());
                queues(&self.mailboxes, names.collect(), ["depth", "wait"])
            }
            Plot::Outstanding => queues(&self.offers, frameworks().collect(), ["offers", "oldest"]),
            Plot::Messages => {
                let lines = MessageKind::ALL
                    .iter()
                    .zip(&self.messages)
                    .map(|(kind, track)| line((kind.name(), None), track));
                lines
                    .filter(|line| line.peak() > 0.0)
                    .map(|line| Panel {
                        title: line.name.clone(),
                        unit: Unit::PerSecond,
                        lines: vec![line],
                    })
                    .collect()
            }
            Plot::Measure(measure) => {
                let names = std::iter::once(("all", None)).chain(frameworks());
                let lines = names
                    .zip(&self.measures)
                    .map(|(name, tracks)| line(name, &tracks[measure as usize]));
                let unit = match measure {
                    _ if measure.nature() == MeasureKind::Count => Unit::PerSecond,
                    _ if measure.is_in_seconds() => Unit::Seconds,
                    _ => Unit::Plain,
                };
                vec![Panel {
                    title: String::new(),
                    unit,
                    lines: lines
                        .take(if is_of_cluster(measure) {
                            1
                        } else {
                            usize::MAX
                        })
                        .collect(),
                }]
            }
            _ => Vec::new(),
        }
    }
}
