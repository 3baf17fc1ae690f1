//! Reads what single messages of a master's log say, in the wording of any release.

use super::glog::{Clock, Line};
use super::resources::parse_resources;
use crate::import::Account;
use crate::import::protobuf::Resource;
use crate::protocol::TaskState;
use crate::units::ResourceSpec;

const AGENT_ADDED: [&str; 6] = [
    "Added agent ",
    "Added slave ",
    "Registered agent ",
    "Registered slave ",
    "Re-registered agent ",
    "Re-registered slave ",
];
const FRAMEWORK_ADDED: [&str; 2] = ["Added framework ", "Registering framework "];
const FRAMEWORK_GONE: [&str; 3] = [
    "Removed framework ",
    "Removing framework ",
    "Deactivated framework ",
];

/// How a message that lists its offers by id begins. Older releases give only their number.
const LIST_OF_OFFERS: &str = "Sending offers [";

/// The messages that are only counted, each with what the account calls it.
const COUNTED: [(&str, &str); 3] = [
    ("Processing DECLINE", "decline"),
    ("Processing ACCEPT", "accept"),
    ("Processing REVIVE", "revive"),
];

/// A line that says something about offers, agents or frameworks.
pub struct Entry<'a> {
    /// Its time on the log's [`Clock`].
    pub seconds: f64,
    pub event: LogEvent<'a>,
    pub framework: Option<Mention<'a>>,
}

pub enum LogEvent<'a> {
    OffersSent {
        count: u64,
    },
    AgentAdded {
        id: &'a str,
        resources: ResourceSpec,
    },
    /// The id of a group of tasks is that of its first.
    TaskLaunched {
        id: &'a str,
        resources: Option<ResourceSpec>,
    },
    /// Several messages tell of the same end.
    TaskEnded {
        id: &'a str,
    },
    /// The master has started, and says which release it is.
    Version(&'a str),
    /// The master's flags, as `--name="value"` with spaces between them.
    Flags(&'a str),
    Suppressed,
    /// It shows that the framework is there, and is counted under this noun.
    Counted(&'static str),
    FrameworkAdded,
    FrameworkGone,
}

/// The framework that a message names.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
    /// A release of Mesos that could have written the message. These sort as their releases do.
    pub release: &'static str,
}

/// The lines of a log.
pub struct Entries<'a> {
    /// The lines that were understood, in order of time.
    pub understood: Vec<Entry<'a>>,
    /// The number of the lines that are neither understood nor blank.
    pub other_lines: u64,
}

pub fn read<'a>(text: &'a str, account: &mut Account) -> Entries<'a> {
    let mut clock = Clock::new(text);
    let mut understood = Vec::new();
    let mut other_lines = 0;
    for (index, raw) in text.split_inclusive('\n').enumerate() {
        if let Some(line) = Line::parse(raw)
            && let Some(event) = LogEvent::parse(line.message)
        {
            let framework = Mention::find(line.message);
            let is_unfinished = !raw.ends_with('\n');
            if is_unfinished && ends_in_part_of_an_id(line.message, framework, &understood) {
                account.skip(format!("Line {}, which is cut short.", index + 1));
                continue;
            }
            understood.push(Entry {
                seconds: clock.seconds(line.stamp),
                event,
                framework,
            });
        } else if !raw.trim().is_empty() {
            other_lines += 1;
        }
    }
    understood.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
    Entries {
        understood,
        other_lines,
    }
}

/// Whether a message ends in the start of an earlier id, which would pass for another framework.
fn ends_in_part_of_an_id(message: &str, framework: Option<Mention>, earlier: &[Entry]) -> bool {
    let Some(Mention { id, .. }) = framework else {
        return false;
    };
    let mut mentions = earlier.iter().filter_map(|entry| entry.framework);
    message.ends_with(id) && mentions.any(|other| other.id != id && other.id.starts_with(id))
}

impl<'a> LogEvent<'a> {
    fn parse(message: &'a str) -> Option<Self> {
        if message.starts_with("Sending ") {
            let count = offer_count(message)?;
            return Some(Self::OffersSent { count });
        }
        if let Some(rest) = strip_any_prefix(message, &AGENT_ADDED) {
            return Self::parse_agent(rest);
        }
        if let Some(rest) = message.strip_prefix("Launching task ") {
            let id = before(rest.trim_start_matches("group { "), " ").trim_end_matches(',');
            let resources = resources_of_task(rest);
            return Some(Self::TaskLaunched { id, resources });
        }
        if let Some(id) = ended_task(message) {
            return Some(Self::TaskEnded { id });
        }
        if let Some(version) = message.strip_prefix("Version: ") {
            return Some(Self::Version(version));
        }
        if let Some(flags) = message.strip_prefix("Flags at startup: ") {
            return Some(Self::Flags(flags));
        }
        if message.starts_with("Processing SUPPRESS") {
            return Some(Self::Suppressed);
        }
        if strip_any_prefix(message, &FRAMEWORK_ADDED).is_some() {
            return Some(Self::FrameworkAdded);
        }
        if strip_any_prefix(message, &FRAMEWORK_GONE).is_some() {
            return Some(Self::FrameworkGone);
        }
        let (_, noun) = COUNTED
            .iter()
            .find(|(prefix, _)| message.starts_with(prefix))?;
        Some(Self::Counted(noun))
    }

    /// Reads `ID … (HOST) with RESOURCES (…`.
    fn parse_agent(text: &'a str) -> Option<Self> {
        let (_, after_host) = text.split_once(") with ")?;
        Some(Self::AgentAdded {
            id: before(text, " "),
            resources: unreserved(before(after_host, " ("))?,
        })
    }
}

/// Reads `Sending offers [ ID, ID ] to …` or `Sending 2 offers to framework …`.
fn offer_count(message: &str) -> Option<u64> {
    if let Some(rest) = message.strip_prefix(LIST_OF_OFFERS) {
        let (list, _) = rest.split_once(']')?;
        let ids = list.split(',').filter(|id| !id.trim().is_empty());
        return Some(ids.count() as u64);
    }
    let rest = message.strip_prefix("Sending ")?;
    let (count, _) = rest.split_once(" offers to framework ")?;
    count.parse::<u32>().ok().map(u64::from)
}

/// Reads `… with resources RESOURCES on …`.
fn resources_of_task(text: &str) -> Option<ResourceSpec> {
    let (_, rest) = text.split_once(" with resources ")?;
    unreserved(if rest.starts_with('[') {
        rest
    } else {
        before(rest, " on ")
    })
}

/// Reservations are dropped, since a log does not say which roles a framework has.
fn unreserved(printed: &str) -> Option<ResourceSpec> {
    let resources = parse_resources(printed)?;
    Some(ResourceSpec(
        resources.iter().filter_map(Resource::item).collect(),
    ))
}

/// The id of the task whose end the message tells of.
fn ended_task(message: &str) -> Option<&str> {
    if let Some(rest) = message.strip_prefix("Removing task ") {
        return Some(before(rest, " "));
    }
    if !message.starts_with("Status update ") && !message.starts_with("Updating the ") {
        return None;
    }
    let mut words = message.split([' ', ',', ')']);
    let state: TaskState = words.find(|word| word.starts_with("TASK_"))?.parse().ok()?;
    let (_, rest) = message.split_once(" task ")?;
    state.is_terminal().then(|| before(rest, " "))
}

impl<'a> Mention<'a> {
    /// Finds the first `framework ID`, which ` (NAME) at …` may follow.
    fn find(message: &'a str) -> Option<Self> {
        let (_, rest) = message.split_once("framework ")?;
        let (id, after_id) = rest.split_once(' ').unwrap_or((rest, ""));
        if id.is_empty() {
            return None;
        }
        Some(Self {
            id,
            name: name_in_brackets(after_id),
            release: likely_release(id, message),
        })
    }
}

fn name_in_brackets(text: &str) -> Option<&str> {
    // A task's states stand in the same place, in the message that updates them.
    let inside = text
        .strip_prefix('(')
        .filter(|inside| !inside.starts_with("latest state"))?;
    // The name may have brackets of its own.
    let end = inside.find(") at ").or_else(|| inside.find(')'))?;
    Some(&inside[..end])
}

/// Ids began with one long date up to Mesos 0.18, and with a date and a time up to 0.24.
fn likely_release(id: &str, message: &str) -> &'static str {
    let mut parts = id.split('-');
    let first = parts.next().unwrap_or_default();
    let second = parts.next().unwrap_or_default();
    if message.starts_with(LIST_OF_OFFERS) {
        "1.7"
    } else if is_digits_like(first, "YYYYMMDDhhmm") {
        "0.17"
    } else if is_digits_like(first, "YYYYMMDD") && is_digits_like(second, "hhmmss") {
        "0.22"
    } else if message.contains(" on slave ") {
        "0.28"
    } else if message.contains(" on agent ") {
        "1.4"
    } else {
        "0.25"
    }
}

/// Whether the text has one digit for each letter of the pattern.
fn is_digits_like(text: &str, pattern: &str) -> bool {
    text.len() == pattern.len() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn strip_any_prefix<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))
}

/// The text up to the first `end`, or all of it if there is none.
fn before<'a>(text: &'a str, end: &str) -> &'a str {
    text.split(end).next().unwrap_or_default()
}
