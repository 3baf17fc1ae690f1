//! Reads the prefix that glog puts on each line, and makes one clock of its dates.
//!
//! A line looks like `I0312 14:05:09.123456  7 master.cpp:22] The message`. It seldom has the year.

const DAY: f64 = 86_400.0;
const DAYS_BEFORE_MONTH: [u32; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
const LEVELS: [char; 4] = ['I', 'W', 'E', 'F'];

/// What stands between the prefix and the message.
const END_OF_PREFIX: &str = "] ";

/// A prefix from journald or syslog may have brackets of its own, so this many are tried.
const MAX_PREFIX_ENDS: usize = 4;

/// A larger jump from one line to the next is taken to cross a New Year.
const MAX_JUMP: f64 = 180.0 * DAY;

/// Hours, minutes and seconds are all below this, leap seconds included.
const MAX_CLOCK_FIELD: f64 = 62.0;

/// A line that glog has written.
pub struct Line<'a> {
    pub stamp: Stamp,
    pub message: &'a str,
}

/// A moment in an unknown year.
#[derive(Clone, Copy)]
pub struct Stamp {
    /// January is 1.
    month: u32,
    day: u32,
    seconds_since_midnight: f64,
}

pub fn is_log_line(line: &str) -> bool {
    Line::parse(line).is_some()
}

impl<'a> Line<'a> {
    /// Whatever journald or syslog has put in front of glog's prefix is passed over.
    pub fn parse(line: &'a str) -> Option<Self> {
        for (offset, _) in line.match_indices(END_OF_PREFIX).take(MAX_PREFIX_ENDS) {
            if let Some(stamp) = Stamp::parse(&line[..offset]) {
                let message = line[offset + END_OF_PREFIX.len()..].trim_end();
                return Some(Self { stamp, message });
            }
        }
        None
    }
}

impl Stamp {
    /// Reads the last four words of a prefix: level and date, time, thread, and place in the
    /// source.
    fn parse(prefix: &str) -> Option<Self> {
        let mut words = prefix.split_whitespace().rev();
        let source = words.next()?;
        let _thread = words.next()?;
        let time = words.next()?;
        let level_and_date = words.next()?;

        let (_file, line_number) = source.rsplit_once(':')?;
        let level = level_and_date.trim_end_matches(|letter: char| letter.is_ascii_digit());
        if line_number.parse::<u32>().is_err() || !level.ends_with(LEVELS) {
            return None;
        }
        // The date is MMDD or YYYYMMDD.
        let date: u32 = level_and_date[level.len()..].parse().ok()?;
        let month = date / 100 % 100;
        if !(1..=12).contains(&month) {
            return None;
        }
        Some(Self {
            month,
            day: date % 100,
            seconds_since_midnight: parse_time(time)?,
        })
    }

    fn is_leap_day(self) -> bool {
        self.month == 2 && self.day == 29
    }
}

/// Reads `14:05:09.123456` as seconds.
fn parse_time(time: &str) -> Option<f64> {
    let mut seconds = 0.0;
    for field in time.split(':') {
        let value: f64 = field.parse().ok()?;
        if !(0.0..MAX_CLOCK_FIELD).contains(&value) {
            return None;
        }
        seconds = seconds * 60.0 + value;
    }
    Some(seconds)
}

/// Turns the stamps of one log into seconds on one scale, across a New Year in either direction.
pub struct Clock {
    /// A year counts as a leap year only if the log has a line from the 29th of February.
    is_leap_year: bool,
    /// The start of the year of the last stamp, on this clock's scale.
    start_of_year: f64,
    last_seconds: Option<f64>,
}

impl Clock {
    pub fn new(log: &str) -> Self {
        // Searching for the date first saves parsing every line twice.
        let is_leap_year = log
            .lines()
            .filter(|line| line.contains("0229 "))
            .filter_map(Line::parse)
            .any(|line| line.stamp.is_leap_day());
        Self {
            is_leap_year,
            start_of_year: 0.0,
            last_seconds: None,
        }
    }

    /// The seconds of the next stamp in the file. Only their differences mean anything.
    pub fn seconds(&mut self, stamp: Stamp) -> f64 {
        let within_year = self.seconds_within_year(stamp);
        if let Some(last) = self.last_seconds {
            let year = if self.is_leap_year { 366.0 } else { 365.0 } * DAY;
            let in_same_year = within_year + self.start_of_year;
            if in_same_year < last - MAX_JUMP {
                self.start_of_year += year;
            } else if in_same_year > last + MAX_JUMP {
                self.start_of_year -= year;
            }
        }
        let seconds = within_year + self.start_of_year;
        self.last_seconds = Some(seconds);
        seconds
    }

    fn seconds_within_year(&self, stamp: Stamp) -> f64 {
        let mut day = DAYS_BEFORE_MONTH[stamp.month as usize - 1] + stamp.day;
        if self.is_leap_year && stamp.month > 2 {
            day += 1;
        }
        f64::from(day) * DAY + stamp.seconds_since_midnight
    }
}
