//! Reads a master's log: who was sent offers, and when.
//!
//! Start with [`read`], which gives a [`Log`]. Its offers become `observed` entries, which the page
//! plots beside the simulated ones. If there is no scenario to add them to, it also makes one.
//!
//! | File | Job |
//! |---|---|
//! | [`glog`] | The prefix of a line, and its time |
//! | [`entries`] | What each message says |
//! | [`resources`] | Resources, as each release prints them |
//! | [`rotation`] | Finds frameworks that take turns |
//! | [`summary`] | Tells the user what the log shows |
//! | [`scenario`] | Writes the `observed` entries and the starting scenario |
//! | [`work`] | Writes the tasks that were launched, with their times |
//!
//! A log is usually an excerpt, so nothing has to be introduced before it is mentioned. Lines may
//! come in any order, and any that is not understood is counted and skipped.

mod entries;
mod glog;
mod resources;
mod rotation;
mod scenario;
mod summary;
mod work;

use std::collections::{BTreeMap, BTreeSet};

use super::Account;
use super::names::{Names, Noun};
use crate::units::text::{counted, free_name};
use crate::units::{Catalog, Resources};
use entries::{Entry, LogEvent, Mention};
pub use glog::is_log_line;
pub use resources::parse_resources;
use rotation::Rotation;

#[derive(Debug, thiserror::Error)]
#[error(
    "This log has no `Sending … offers to framework` line, as a master's has, and no `Agent \
     resources` line, as an agent's has. Take the leading master's INFO log."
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
    /// How many launches give no resources that can be read.
    unreadable_launches: u64,
    /// The newest release that any message suggests. Every message of offers suggests one.
    release: &'static str,
    /// The release that the master has said it is.
    stated_release: Option<String>,
    flags: BTreeMap<String, serde_json::Value>,
    rotation: Option<Rotation>,
}

#[derive(Default)]
struct Framework {
    id: String,
    /// This is its real name while the log is being read, and its name in the scenario afterwards.
    name: String,
    is_marathon: bool,
    /// When the master first added it, if the log shows that.
    added_at: Option<f64>,
    /// Each time that it was seen to want offers, or to want no more, in order.
    sightings: Vec<Sighting>,
    launches: Vec<Launch>,
    /// The position in `launches` of each task that has not ended, by its id.
    running: BTreeMap<String, usize>,
}

struct Sighting {
    seconds: f64,
    wants_offers: bool,
}

struct Launch {
    seconds: f64,
    ended_at: Option<f64>,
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
        log.record(entry, names);
    }
    if log.messages.is_empty() {
        return Err(NoOffers);
    }
    log.rotation =
        Rotation::find_longest(&log.messages, |rotation| log.could_leave_one_out(rotation));
    log.name_frameworks(names);

    summary::describe(&log, account);
    if entries.other_lines > 0 {
        let lines = counted(entries.other_lines, "line");
        account.skip(format!("{lines} about other things."));
    }
    Ok(log)
}

/// What a line of a log says, after its prefix.
pub fn message_of(line: &str) -> Option<&str> {
    Some(glog::Line::parse(line)?.message)
}

pub fn has_offers(text: &str) -> bool {
    let mut messages = text.lines().filter_map(message_of);
    messages.any(|message| message.starts_with("Sending ") && message.contains("offers"))
}

impl Log {
    fn record(&mut self, entry: Entry, names: &mut Names) {
        match &entry.event {
            LogEvent::AgentAdded { id, resources } => {
                let resources = self.catalog.intern_resources(&names.resources(resources));
                self.agents.insert((*id).into(), resources);
            }
            LogEvent::Version(version) => self.stated_release = Some((*version).into()),
            LogEvent::Flags(flags) => {
                let pairs = flags
                    .split("\" ")
                    .filter_map(|flag| flag.strip_prefix("--")?.split_once("=\""));
                self.flags = pairs
                    .map(|(name, value)| (name.into(), value.trim_end_matches('"').into()))
                    .collect();
            }
            _ => {
                if let Some(mention) = entry.framework {
                    let position = self.note_mention(mention);
                    self.record_of_framework(position, entry, names);
                }
            }
        }
    }

    fn record_of_framework(&mut self, position: usize, entry: Entry, names: &mut Names) {
        let framework = &mut self.frameworks[position];
        let seconds = entry.seconds;
        let mut sight = |wants_offers| {
            framework.sightings.push(Sighting {
                seconds,
                wants_offers,
            })
        };
        match entry.event {
            LogEvent::OffersSent { count } => {
                sight(true);
                self.messages.push(OfferMessage {
                    seconds,
                    framework: position,
                    offers: count,
                });
            }
            LogEvent::TaskLaunched {
                id,
                resources: Some(spec),
            } => {
                let resources = self.catalog.intern_resources(&names.resources(&spec));
                framework
                    .running
                    .insert(id.into(), framework.launches.len());
                framework.launches.push(Launch {
                    seconds,
                    ended_at: None,
                    resources,
                });
                self.count("launched task");
            }
            LogEvent::TaskLaunched {
                resources: None, ..
            } => self.unreadable_launches += 1,
            LogEvent::TaskEnded { id } => {
                if let Some(launch) = framework.running.remove(id) {
                    framework.launches[launch].ended_at = Some(seconds);
                    self.count("ended task");
                }
            }
            LogEvent::Suppressed => {
                sight(false);
                self.count("suppress call");
            }
            LogEvent::Counted(noun) => {
                sight(true);
                self.count(noun);
            }
            LogEvent::FrameworkGone => sight(false),
            LogEvent::FrameworkAdded => {
                sight(true);
                framework.added_at.get_or_insert(seconds);
            }
            LogEvent::AgentAdded { .. } | LogEvent::Version(_) | LogEvent::Flags(_) => {}
        }
    }

    /// Takes in what a message tells of a framework, and returns the framework's position.
    fn note_mention(&mut self, mention: Mention) -> usize {
        self.release = self.release.max(mention.release);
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
