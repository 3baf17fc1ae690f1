//! Numbers, lengths of time and sizes, as people and their spreadsheets write them.

/// A unit, by how many seconds, megabytes or CPUs it is.
#[derive(Debug, PartialEq)]
pub struct Unit {
    pub name: &'static str,
    /// All its spellings, in lower case.
    spellings: &'static str,
    pub factor: f64,
}

pub static TIME_UNITS: [Unit; 7] = [
    Unit::new("seconds", "seconds second secs sec s", 1.0),
    Unit::new("minutes", "minutes minute mins min m", 60.0),
    Unit::new("hours", "hours hour hrs hr h", 3600.0),
    Unit::new("days", "days day d", 86_400.0),
    Unit::new("milliseconds", "milliseconds millis msec ms", 1e-3),
    Unit::new("microseconds", "microseconds micros usec us µs", 1e-6),
    Unit::new("nanoseconds", "nanoseconds nanos ns", 1e-9),
];

pub static SIZE_UNITS: [Unit; 5] = [
    Unit::new("MB", "megabytes mib mb mo mi m", 1.0),
    Unit::new("GB", "gigabytes gib gb go gi g", 1024.0),
    Unit::new("TB", "terabytes tib tb ti t", 1024.0 * 1024.0),
    Unit::new("kB", "kilobytes kib kb ki k", 1.0 / 1024.0),
    Unit::new("bytes", "bytes b", 1.0 / 1024.0 / 1024.0),
];

pub static CPU_UNITS: [Unit; 2] = [
    Unit::new("cores", "cores core cpus cpu", 1.0),
    Unit::new("millicores", "millicores m", 1e-3),
];

/// What a cell holds where the value is not known.
const BLANKS: [&str; 9] = ["", "-", "-1", "na", "n/a", "nan", "null", "none", "unknown"];

impl Unit {
    const fn new(name: &'static str, spellings: &'static str, factor: f64) -> Self {
        Self {
            name,
            spellings,
            factor,
        }
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'static str> {
        self.spellings.split(' ')
    }

    pub fn find(units: &'static [Self], word: &str) -> Option<&'static Self> {
        let word = word.to_lowercase();
        units
            .iter()
            .find(|unit| unit.spellings().any(|spelling| spelling == word))
    }
}

pub fn is_blank(cell: &str) -> bool {
    BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// What separates a number's fraction from its whole part. The other mark groups thousands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    pub const ALL: [Self; 2] = [Self::Point, Self::Comma];
    pub const NAMES: [&str; 2] = ["point", "comma"];

    /// Reads a number of 0 or more. Thousands may be grouped, but only in threes.
    pub fn number(self, text: &str) -> Option<f64> {
        let (mark, grouping) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
        let groups: Vec<&str> = whole
            .split([grouping, ' ', '\u{A0}', '\u{202F}', '\''])
            .collect();
        if let [first, rest @ ..] = &groups[..]
            && !rest.is_empty()
        {
            let is_grouped = (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && rest.iter().all(|group| group.len() == 3);
            if !is_grouped {
                return None;
            }
        }
        let mut plain = groups.concat();
        if !fraction.is_empty() {
            plain = format!("{plain}.{fraction}");
        }
        plain
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite() && *number >= 0.0)
    }

    /// Reads a bare number in the unit `bare`, or amounts with units, such as `2 GB` or `1h 30m`.
    pub fn amount(self, text: &str, units: &'static [Unit], bare: f64) -> Option<f64> {
        if let Some(number) = self.number(text) {
            return Some(number * bare);
        }
        let mut total = 0.0;
        let mut rest = text;
        while !rest.is_empty() {
            let (digits, after) = rest.split_at(rest.find(char::is_alphabetic)?);
            let unit_length = after
                .find(|letter: char| !letter.is_alphabetic())
                .unwrap_or(after.len());
            let (unit, after) = after.split_at(unit_length);
            total += self.number(digits.trim())? * Unit::find(units, unit)?.factor;
            rest = after.trim_start();
        }
        Some(total)
    }

    /// Reads `H:MM:SS` or `DAYS-HH:MM:SS` as seconds. In `A:B`, `A` is in the unit `first`.
    pub fn clock(self, text: &str, first: f64) -> Option<f64> {
        let (days, clock) = text.split_once('-').unwrap_or(("0", text));
        let fields: Option<Vec<f64>> = clock.split(':').map(|field| self.number(field)).collect();
        let fields = fields?;
        let seconds = match fields[..] {
            [hours, minutes, seconds] => hours * 3600.0 + minutes * 60.0 + seconds,
            [major, minor] => (major + minor / 60.0) * first,
            _ => return None,
        };
        let is_valid = fields[1..].iter().all(|field| *field < 60.0);
        is_valid.then_some(self.number(days)? * 86_400.0 + seconds)
    }
}
