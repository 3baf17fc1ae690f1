//! Reads a master's log: who was sent offers, and when.
//!
//! Start with [`read`], which gives a [`Log`]. Its offers become `observed` entries, which the page
//! plots beside the simulated ones. If there is no scenario to add them to, it also makes one.
//!
//! | File | Job |
//! |---|---|
//! | [`glog`] | The prefix of a line, and its time |
//! | [`entries`] | What each message says |
//! | [`rotation`] | Finds frameworks that take turns |
//! | [`summary`] | Tells the user what the log shows |
//! | [`scenario`] | Writes the `observed` entries and the starting scenario |
//!
//! A log is usually an excerpt, so nothing has to be introduced before it is mentioned. Lines may
//! come in any order, and any that is not understood is counted and skipped.

mod entries;
mod glog;
mod rotation;
mod scenario;
mod summary;

use std::collections::{BTreeMap, BTreeSet};

use super::Account;
use super::names::{Names, Noun};
use crate::units::text::{counted, free_name};
use crate::units::{Catalog, Resources};
use entries::{Entry, LogEvent, Mention};
pub use glog::is_log_line;
use rotation::Rotation;

#[derive(Debug, thiserror::Error)]
#[error(
    "This log has no `Sending … offers to framework` line. Take the leading master's INFO log."
)]
pub struct NoOffers;

/// What a master's log shows. All its times are seconds on the log's own clock.
#[derive(Default)]
pub struct Log {
    /// These are in the order in which they are first mentioned.
    frameworks: Vec<Framework>,
    /// Each framework's position in `frameworks`, by its id.
    positions: BTreeMap<String, usize>,
    /// These are in order of time. Once [`read`] has returned, there is at least one.
    messages: Vec<OfferMessage>,
    /// The resources of the agents that were added, by id.
    agents: BTreeMap<String, Resources>,
    catalog: Catalog,
    /// How often each kind of call or update was seen, by what the account calls it.
    counts: BTreeMap<&'static str, u64>,
    /// The newest release that any message suggests.
    release: Option<&'static str>,
    rotation: Option<Rotation>,
}

#[derive(Default)]
struct Framework {
    id: String,
    /// This is its real name while the log is being read, and its name in the scenario afterwards.
    name: String,
    is_marathon: bool,
    /// Whether it was last seen asking for no more offers, or leaving.
    is_away: bool,
    launches: Vec<Launch>,
}

struct Launch {
    seconds: f64,
    resources: Resources,
}

/// One message of offers to a framework.
struct OfferMessage {
    seconds: f64,
    /// The framework's position in [`Log::frameworks`].
    framework: usize,
    offers: u64,
}

pub fn read(text: &str, names: &mut Names, account: &mut Account) -> Result<Log, NoOffers> {
    let entries = entries::read(text, account);
    let mut log = Log::default();
    for entry in entries.understood {
        log.record(entry);
    }
    if log.messages.is_empty() {
        return Err(NoOffers);
    }
    log.rotation = Rotation::find_longest(&log.messages);
    log.name_frameworks(names);

    summary::describe(&log, account);
    if entries.other_lines > 0 {
        let lines = counted(entries.other_lines, "line");
        account.skip(format!("{lines} about other things."));
    }
    Ok(log)
}

impl Log {
    fn record(&mut self, entry: Entry) {
        if let LogEvent::AgentAdded { id, resources } = &entry.event {
            let resources = self.catalog.intern_resources(resources);
            self.agents.insert((*id).into(), resources);
        }
        let Some(mention) = entry.framework else {
            return;
        };
        let position = self.note_mention(mention);
        let framework = &mut self.frameworks[position];
        let seconds = entry.seconds;
        match entry.event {
            LogEvent::OffersSent { count } => {
                framework.is_away = false;
                self.messages.push(OfferMessage {
                    seconds,
                    framework: position,
                    offers: count,
                });
            }
            LogEvent::TaskLaunched { resources } => {
                if let Some(spec) = resources {
                    let resources = self.catalog.intern_resources(&spec);
                    framework.launches.push(Launch { seconds, resources });
                }
                self.count("launched task");
            }
            LogEvent::Suppressed => {
                framework.is_away = true;
                self.count("suppress call");
            }
            LogEvent::Counted(noun) => {
                framework.is_away = false;
                self.count(noun);
            }
            LogEvent::FrameworkGone => framework.is_away = true,
            LogEvent::FrameworkAdded | LogEvent::AgentAdded { .. } => {}
        }
    }

    /// Takes in what a message tells of a framework, and returns the framework's position.
    fn note_mention(&mut self, mention: Mention) -> usize {
        self.release = self.release.max(Some(mention.release));
        if !self.positions.contains_key(mention.id) {
            self.positions
                .insert(mention.id.into(), self.frameworks.len());
            self.frameworks.push(Framework {
                id: mention.id.into(),
                ..Framework::default()
            });
        }
        let position = self.positions[mention.id];
        if let Some(name) = mention.name {
            self.frameworks[position].name = name.into();
        }
        position
    }

    fn count(&mut self, noun: &'static str) {
        *self.counts.entry(noun).or_default() += 1;
    }

    /// Gives each framework its name in the scenario. One without a name goes by its number.
    fn name_frameworks(&mut self, names: &mut Names) {
        let mut taken = BTreeSet::new();
        for framework in &mut self.frameworks {
            framework.is_marathon = framework.name.to_lowercase().contains("marathon");
            if framework.name.is_empty() {
                framework.name = format!("fw-{}", framework.number());
            }
            names.hide(&framework.name);
            let stem = names.name(Noun::Framework, &framework.name);
            framework.name = free_name(&stem, |name| taken.contains(name));
            taken.insert(framework.name.clone());
        }
    }

    /// The seconds from the first message of offers to the last.
    fn length(&self) -> f64 {
        self.messages[self.messages.len() - 1].seconds - self.messages[0].seconds
    }
}

impl Framework {
    /// The end of its id, such as `0009`. A master numbers frameworks in the order they register.
    fn number(&self) -> &str {
        self.id.rsplit('-').next().unwrap_or_default()
    }
}
