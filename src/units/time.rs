//! Simulated time, in whole nanoseconds.

use super::text::{decimal, number_and_unit};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Add, AddAssign, Mul, Sub};
use std::str::FromStr;

const SECOND: u64 = 1_000_000_000;
const DAY: u64 = 86_400 * SECOND;
const LONGEST: u64 = 36_500 * DAY;

/// Each unit's length and spellings, Mesos's own first.
const UNITS: [(u64, &[&str]); 8] = [
    (1, &["ns"]),
    (1_000, &["us", "µs", "μs"]),
    (
        1_000_000,
        &[
            "ms",
            "msec",
            "msecs",
            "millis",
            "millisecond",
            "milliseconds",
        ],
    ),
    (SECOND, &["secs", "", "s", "sec", "second", "seconds"]),
    (60 * SECOND, &["mins", "m", "min", "minute", "minutes"]),
    (3_600 * SECOND, &["hrs", "h", "hr", "hour", "hours"]),
    (DAY, &["days", "d", "day"]),
    (7 * DAY, &["weeks", "w", "week"]),
];

/// A moment, counted from the start of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Duration(u64);

impl Time {
    pub const ZERO: Self = Self(0);
    pub const NEVER: Self = Self(u64::MAX);

    pub const fn from_nanos(nanos: u64) -> Self {
        Self(nanos)
    }

    pub fn from_secs_f64(seconds: f64) -> Self {
        Self::ZERO + Duration::from_secs_f64(seconds)
    }

    pub const fn nanos(self) -> u64 {
        self.0
    }

    pub fn secs_f64(self) -> f64 {
        Duration(self.0).secs_f64()
    }

    /// `01:24.0`, with hours only when there are some. The fraction is cut, not rounded.
    pub fn clock(self, decimals: u32) -> String {
        let seconds = self.0 / SECOND;
        let mut text = format!("{:02}:{:02}", seconds / 60 % 60, seconds % 60);
        if seconds >= 3600 {
            text.insert_str(0, &format!("{}:", seconds / 3600));
        }
        if decimals > 0 {
            let fraction = self.0 % SECOND / 10u64.pow(9 - decimals);
            text += &format!(".{fraction:0width$}", width = decimals as usize);
        }
        text
    }
}

impl Duration {
    pub const ZERO: Self = Self(0);
    pub const FOREVER: Self = Self(u64::MAX);

    pub const fn from_nanos(nanos: u64) -> Self {
        Self(nanos)
    }

    pub const fn from_millis(millis: u64) -> Self {
        Self(millis.saturating_mul(1_000_000))
    }

    pub const fn from_secs(seconds: u64) -> Self {
        Self(seconds.saturating_mul(SECOND))
    }

    pub fn from_secs_f64(seconds: f64) -> Self {
        Self((seconds * SECOND as f64).round() as u64)
    }

    pub const fn nanos(self) -> u64 {
        self.0
    }

    pub fn secs_f64(self) -> f64 {
        self.0 as f64 / SECOND as f64
    }

    pub fn scaled(self, factor: f64) -> Self {
        if self == Self::FOREVER {
            self
        } else {
            Self((self.0 as f64 * factor).round() as u64)
        }
    }

    /// As `in_words`, but never finer than a tenth of a second, for figures that change as time plays.
    pub fn roughly(self) -> String {
        Self(self.0.div_ceil(SECOND / 10).saturating_mul(SECOND / 10)).in_words()
    }

    /// Rounded for a sentence: `4.2 s`, `6.8 ms`, `3 min`.
    pub fn in_words(self) -> String {
        let seconds = self.secs_f64();
        match self.0 {
            u64::MAX => "ever".into(),
            0 => "0 s".into(),
            1..SECOND => format!("{} ms", decimal(seconds * 1000.0, 2)),
            _ if seconds < 120.0 => format!("{} s", decimal(seconds, 1)),
            _ if seconds < 7_200.0 => format!("{} min", decimal(seconds / 60.0, 1)),
            _ if seconds < 172_800.0 => format!("{} h", decimal(seconds / 3_600.0, 1)),
            _ => format!("{} days", decimal(seconds / 86_400.0, 1)),
        }
    }
}

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let unreadable =
            || format!("`{text}` is not a duration. Write it like 30secs, 500ms or 1.5mins.");
        let (value, unit) = number_and_unit(text).ok_or_else(unreadable)?;
        let (length, _) = UNITS
            .iter()
            .find(|(_, names)| names.contains(&&*unit))
            .ok_or_else(unreadable)?;
        let nanos = (value * *length as f64).round();
        if value < 0.0 {
            Err(format!("`{text}` is negative; a duration cannot be."))
        } else if nanos > LONGEST as f64 {
            Err(format!("`{text}` is longer than the limit of 100 years."))
        } else {
            Ok(Self(nanos as u64))
        }
    }
}

/// As Mesos prints it: the largest unit that fits, or the next one down if only that is whole.
impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::FOREVER {
            return f.write_str("forever");
        }
        let mut unit = UNITS
            .iter()
            .rposition(|(length, _)| *length <= self.0)
            .unwrap_or(0);
        if !self.0.is_multiple_of(UNITS[unit].0) && self.0.is_multiple_of(UNITS[unit - 1].0) {
            unit -= 1;
        }
        let (length, names) = UNITS[unit];
        write!(f, "{}{}", self.0 as f64 / length as f64, names[0])
    }
}

impl Add<Duration> for Time {
    type Output = Self;
    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.0))
    }
}

impl Sub<Duration> for Time {
    type Output = Self;
    fn sub(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub(duration.0))
    }
}

/// Stops at zero.
impl Sub for Time {
    type Output = Duration;
    fn sub(self, earlier: Self) -> Duration {
        Duration(self.0.saturating_sub(earlier.0))
    }
}

impl Add for Duration {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Duration {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<u64> for Duration {
    type Output = Self;
    fn mul(self, times: u64) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_write_them() {
        for text in [
            "90secs",
            "90s",
            "1.5 min",
            "90",
            " 90 Seconds ",
            "90000ms",
            "0.025h",
            "9e1",
        ] {
            assert_eq!(text.parse(), Ok(Duration::from_secs(90)), "{text}");
        }
        for text in [
            "",
            "soon",
            "-1secs",
            "5 parsecs",
            "nan",
            "inf",
            "1e30",
            "1,5s",
        ] {
            assert!(text.parse::<Duration>().is_err(), "{text}");
        }
    }

    #[test]
    fn durations_print_as_mesos_prints_them() {
        for (text, printed) in [
            ("90s", "90secs"),
            ("1.5s", "1500ms"),
            ("6.8ms", "6800us"),
            ("0", "0ns"),
            ("7d", "1weeks"),
        ] {
            assert_eq!(text.parse::<Duration>().unwrap().to_string(), printed);
        }
    }

    #[test]
    fn the_clock_shows_hours_only_when_needed() {
        assert_eq!(Time::from_secs_f64(84.09).clock(1), "01:24.0");
        assert_eq!(Time::from_secs_f64(3725.0).clock(0), "1:02:05");
    }
}
