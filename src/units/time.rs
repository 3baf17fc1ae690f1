//! Simulated time, in whole nanoseconds.
//!
//! These are not the standard library's types, because they read and print Mesos's spellings,
//! have a value for "never", and saturate where those would panic.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Sub};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::text::{decimal, number_and_unit};

const MILLISECOND: u64 = 1_000_000;
const SECOND: u64 = 1000 * MILLISECOND;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;
/// The longest duration that a file may give, which is a hundred years.
const MAX_NANOS: u64 = 36_500 * DAY;

/// A unit of time as it is written in a file.
struct Unit {
    nanos: u64,
    /// Mesos's own spelling comes first. The empty one makes a bare number mean this unit.
    spellings: &'static [&'static str],
}

impl Unit {
    const fn new(nanos: u64, spellings: &'static [&'static str]) -> Self {
        Self { nanos, spellings }
    }
}

/// The units, from the shortest to the longest.
const UNITS: [Unit; 8] = [
    Unit::new(1, &["ns"]),
    Unit::new(1000, &["us", "µs", "μs"]),
    Unit::new(
        MILLISECOND,
        &[
            "ms",
            "msec",
            "msecs",
            "millis",
            "millisecond",
            "milliseconds",
        ],
    ),
    Unit::new(SECOND, &["secs", "", "s", "sec", "second", "seconds"]),
    Unit::new(MINUTE, &["mins", "m", "min", "minute", "minutes"]),
    Unit::new(HOUR, &["hrs", "h", "hr", "hour", "hours"]),
    Unit::new(DAY, &["days", "d", "day"]),
    Unit::new(7 * DAY, &["weeks", "w", "week"]),
];

/// A point in simulated time, counted from the start of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(u64);

/// A length of simulated time. Adding [`Duration::FOREVER`] to any time gives [`Time::NEVER`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Duration(u64);

impl Time {
    /// The first tick at or after this time, of a clock that ticks at `first` and then at `period`.
    pub fn round_up(self, first: Self, period: Duration) -> Self {
        if self <= first {
            return first;
        }
        if self == Self::NEVER {
            return self;
        }
        first + period * (self - first).nanos().div_ceil(period.nanos())
    }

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

    /// Writes the time as a clock shows it: `01:24.0`, with hours only when there are some.
    ///
    /// The fraction is cut and not rounded, so that the clock is never ahead of the run.
    pub fn clock(self, decimals: u32) -> String {
        let hours = self.0 / HOUR;
        let minutes = self.0 % HOUR / MINUTE;
        let seconds = self.0 % MINUTE / SECOND;
        let mut text = format!("{minutes:02}:{seconds:02}");
        if hours > 0 {
            text = format!("{hours}:{text}");
        }
        if decimals > 0 {
            let fraction = self.0 % SECOND / (SECOND / 10u64.pow(decimals));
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
        Self(millis.saturating_mul(MILLISECOND))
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

    /// Multiplies by `factor`, to the nearest nanosecond. Forever stays forever.
    pub fn scaled(self, factor: f64) -> Self {
        if self == Self::FOREVER {
            self
        } else {
            Self((self.0 as f64 * factor).round() as u64)
        }
    }

    /// Like [`Self::in_words`], but rounded up to a tenth of a second. This is for figures that
    /// change as time plays, whose last digits would only flicker.
    pub fn roughly(self) -> String {
        const TENTH: u64 = SECOND / 10;
        let rounded = Self(self.0.div_ceil(TENTH).saturating_mul(TENTH));
        rounded.in_words()
    }

    /// Writes the duration for a sentence: `4.2 s`, `6.8 ms` or `3 min`.
    ///
    /// [`Self::FOREVER`] is "ever", so that it reads well after "for".
    pub fn in_words(self) -> String {
        let seconds = self.secs_f64();
        if self == Self::FOREVER {
            "ever".into()
        } else if self == Self::ZERO {
            "0 s".into()
        } else if self.0 < SECOND {
            format!("{} ms", decimal(seconds * 1000.0, 2))
        } else if self.0 < 2 * MINUTE {
            format!("{} s", decimal(seconds, 1))
        } else if self.0 < 2 * HOUR {
            format!("{} min", decimal(seconds / 60.0, 1))
        } else if self.0 < 2 * DAY {
            format!("{} h", decimal(seconds / 3_600.0, 1))
        } else {
            format!("{} days", decimal(seconds / 86_400.0, 1))
        }
    }
}

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let unreadable =
            || format!("`{text}` is not a duration. Write it like 30secs, 500ms or 1.5mins.");
        let (value, spelling) = number_and_unit(text).ok_or_else(unreadable)?;
        let unit = UNITS
            .iter()
            .find(|unit| unit.spellings.contains(&spelling.as_str()))
            .ok_or_else(unreadable)?;
        if value < 0.0 {
            return Err(format!("`{text}` is negative; a duration cannot be."));
        }
        let nanos = (value * unit.nanos as f64).round();
        if nanos > MAX_NANOS as f64 {
            return Err(format!("`{text}` is longer than the limit of 100 years."));
        }
        Ok(Self(nanos as u64))
    }
}

/// Prints a duration as Mesos does: in the largest unit that fits, or in the next one down if only
/// that gives a whole number.
impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::FOREVER {
            return f.write_str("forever");
        }
        let is_whole_in = |index: usize| self.0.is_multiple_of(UNITS[index].nanos);
        let mut index = UNITS
            .iter()
            .rposition(|unit| unit.nanos <= self.0)
            .unwrap_or(0);
        if !is_whole_in(index) && is_whole_in(index - 1) {
            index -= 1;
        }
        let unit = &UNITS[index];
        write!(
            f,
            "{}{}",
            self.0 as f64 / unit.nanos as f64,
            unit.spellings[0]
        )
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

/// The time that has passed since `earlier`, or zero if that is in fact later.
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
