//! What single lines of a master's log say.

use crate::import::Account;
use crate::units::ResourceSpec;

pub struct Entry<'a> {
    /// Since the start of the log's first year.
    pub seconds: f64,
    pub happening: Happening<'a>,
    /// The id, and the name if the line has it.
    pub framework: Option<(&'a str, Option<&'a str>)>,
    /// A release that could have written it.
    pub version: Option<&'static str>,
}

pub enum Happening<'a> {
    Offers(u64),
    Agent(&'a str, ResourceSpec),
    Launch(Option<ResourceSpec>),
    Counted(&'static str),
    Added,
    Gone,
}

const DAY: f64 = 86_400.0;
const DAYS_BEFORE_MONTH: [u32; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
const CALLS: [(&str, &str); 5] = [
    ("Processing DECLINE", "decline"),
    ("Processing ACCEPT", "accept"),
    ("Processing REVIVE", "revive"),
    ("Processing SUPPRESS", "suppress call"),
    ("Status update TASK_FAILED", "failed task"),
];

pub fn is_log_line(line: &str) -> bool {
    split(line, false).is_some()
}

/// The seconds since New Year, and the message. Whatever journald or syslog has put in front is passed over.
fn split(line: &str, is_leap_year: bool) -> Option<(f64, &str)> {
    line.match_indices("] ").take(4).find_map(|(at, _)| {
        let mut words = line[..at].split_whitespace().rev();
        let (source, _thread, clock, date) =
            (words.next()?, words.next()?, words.next()?, words.next()?);
        source.rsplit_once(':')?.1.parse::<u32>().ok()?;
        let (level, digits) = date.split_at_checked(
            date.trim_end_matches(|letter: char| letter.is_ascii_digit())
                .len(),
        )?;
        let date: u32 = digits
            .parse()
            .ok()
            .filter(|_| level.ends_with(['I', 'W', 'E', 'F']))?;
        let day = DAYS_BEFORE_MONTH.get((date / 100 % 100).checked_sub(1)? as usize)?
            + date % 100
            + u32::from(is_leap_year && date % 10_000 > 300);
        let seconds = clock.split(':').try_fold(0.0, |sum, part| {
            Some(
                sum * 60.0
                    + part
                        .parse::<f64>()
                        .ok()
                        .filter(|part| (0.0..62.0).contains(part))?,
            )
        })?;
        Some((f64::from(day) * DAY + seconds, line[at + 2..].trim_end()))
    })
}

/// In order of time, with the number of lines that say nothing of offers.
pub fn entries<'a>(text: &'a str, account: &mut Account) -> (Vec<Entry<'a>>, u64) {
    let (mut entries, mut unread, mut year, mut last): (Vec<Entry>, _, _, _) =
        (Vec::new(), 0, 0.0, 0.0);
    // A line seldom has the year.
    let is_leap_year = text
        .lines()
        .filter(|line| line.contains("0229 "))
        .any(|line| {
            split(line, false).is_some_and(|(seconds, _)| {
                (seconds / DAY).floor() == f64::from(DAYS_BEFORE_MONTH[1] + 29)
            })
        });
    let year_length = (365.0 + f64::from(u8::from(is_leap_year))) * DAY;
    for (line, number) in text
        .split_inclusive('\n')
        .zip(1u64..)
        .filter(|(line, _)| !line.trim().is_empty())
    {
        let Some((seconds, message, happening)) = split(line, is_leap_year)
            .and_then(|(seconds, message)| Some((seconds, message, happening(message)?)))
        else {
            unread += 1;
            continue;
        };
        let framework = framework(message);
        // Half an id would pass for another framework.
        let is_cut = |(id, _): (&str, _)| {
            message.ends_with(id)
                && entries
                    .iter()
                    .filter_map(|entry| entry.framework)
                    .any(|(other, _)| other.len() > id.len() && other.starts_with(id))
        };
        if !line.ends_with('\n') && framework.is_some_and(is_cut) {
            account
                .skipped
                .push(format!("Line {number}, which is cut short."));
            continue;
        }
        if seconds + year < last - 180.0 * DAY {
            year += year_length;
        } else if !entries.is_empty() && seconds + year > last + 180.0 * DAY {
            year -= year_length;
        }
        last = seconds + year;
        entries.push(Entry {
            seconds: last,
            happening,
            framework,
            version: framework.map(|(id, _)| version(id, message)),
        });
    }
    entries.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
    (entries, unread)
}

fn happening(message: &str) -> Option<Happening<'_>> {
    let starts = |openings: &[&str]| {
        openings
            .iter()
            .find_map(|opening| message.strip_prefix(opening))
    };
    if let Some(list) = starts(&["Sending offers ["]) {
        Some(Happening::Offers(
            list.split_once(']')?
                .0
                .split(',')
                .filter(|id| !id.trim().is_empty())
                .count() as u64,
        ))
    } else if let Some((count, _)) =
        starts(&["Sending "]).and_then(|rest| rest.split_once(" offers to framework "))
    {
        count
            .parse::<u32>()
            .ok()
            .map(|count| Happening::Offers(count.into()))
    } else if let Some(rest) = starts(&[
        "Added agent ",
        "Added slave ",
        "Registered agent ",
        "Registered slave ",
        "Re-registered agent ",
        "Re-registered slave ",
    ]) {
        Some(Happening::Agent(
            rest.split(' ').next()?,
            resources(rest.split_once(") with ")?.1.split(" (").next()?)?,
        ))
    } else if let Some(rest) = starts(&["Launching task "]) {
        Some(Happening::Launch(
            rest.split_once(" with resources ")
                .and_then(|(_, rest)| resources(rest.split(" on ").next()?)),
        ))
    } else if starts(&["Added framework ", "Registering framework "]).is_some() {
        Some(Happening::Added)
    } else if starts(&[
        "Removed framework ",
        "Removing framework ",
        "Deactivated framework ",
    ])
    .is_some()
    {
        Some(Happening::Gone)
    } else {
        CALLS
            .iter()
            .find(|(opening, _)| message.starts_with(opening))
            .map(|(_, noun)| Happening::Counted(noun))
    }
}

/// Whatever stands in brackets after a name is dropped, reservations included.
fn resources(text: &str) -> Option<ResourceSpec> {
    let items = text.split(';').filter_map(|item| {
        let name = item.split(['(', ':', '[', '{']).next()?;
        crate::units::ResourceItem::parse(name, item.rsplit_once(':')?.1).ok()
    });
    Some(ResourceSpec(items.collect())).filter(|spec| !spec.0.is_empty())
}

fn framework(message: &str) -> Option<(&str, Option<&str>)> {
    let rest = message.split_once("framework ")?.1;
    let (id, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    let name = rest
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(") at ").or_else(|| rest.split_once(')')))
        .map(|(name, _)| name);
    (!id.is_empty()).then_some((id, name))
}

/// Ids began with one long date up to 0.18, and with a date and a time up to 0.24. The names sort as their releases do.
fn version(id: &str, message: &str) -> &'static str {
    let digits = |part: Option<&str>| {
        part.filter(|part| part.bytes().all(|byte| byte.is_ascii_digit()))
            .map(str::len)
    };
    let mut parts = id.split('-');
    match (digits(parts.next()), digits(parts.next())) {
        _ if message.starts_with("Sending offers [") => "1.7",
        (Some(12), _) => "0.17",
        (Some(8), Some(6)) => "0.22",
        _ if message.contains(" on slave ") => "0.28",
        _ if message.contains(" on agent ") => "1.4",
        _ => "0.25",
    }
}
