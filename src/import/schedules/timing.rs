//! When a job runs, counted from midnight before Monday the 1st of January 2024.

use std::collections::BTreeSet;
use std::fmt;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use croner::{Cron, Direction};

use crate::units::text::{counted, grouped, parse_number};
use crate::units::{Duration, Time};

const DAY: u64 = 86_400;
/// Uneven times are listed for this long, or up to the first of them if that is later.
const LISTED_DAYS: u64 = 62;
const MAX_TIMES_LISTED: usize = 5000;
/// A schedule is periodic only if it keeps its period for this long, which is a cycle of leap years.
const CHECKED_DAYS: u64 = 4 * 365 + 1;

#[derive(Clone, Debug, PartialEq)]
pub enum Timing {
    Periodic {
        first: Duration,
        period: Duration,
        times: Option<u64>,
    },
    Listed {
        /// There is at least one time, and they are in order.
        times: Vec<Duration>,
        /// The next time of the schedule, if it goes on after the list has ended.
        first_unlisted: Option<Duration>,
    },
}

fn time_zero() -> NaiveDateTime {
    NaiveDate::from_ymd_opt(2024, 1, 1)
        .expect("it is a date")
        .and_time(NaiveTime::MIN)
}

fn seconds_from_zero(moment: NaiveDateTime) -> u64 {
    (moment - time_zero()).num_seconds() as u64
}

/// Whether the next time after each midnight is the one that the period gives.
///
/// A schedule that pauses for some months, such as `0 0 * 1-6 *`, looks periodic at first.
fn keeps_period(crons: &[Cron], first: u64, period: u64) -> bool {
    (0..=CHECKED_DAYS).all(|day| {
        let midnight = time_zero() + TimeDelta::days(day as i64);
        let next_times = crons
            .iter()
            .filter_map(|cron| cron.iter_from(midnight, Direction::Forward).next());
        let periods = (day * DAY).saturating_sub(first).div_ceil(period);
        next_times.map(seconds_from_zero).min() == Some(first + periods * period)
    })
}

impl Timing {
    pub fn once_at_start() -> Self {
        Self::Listed {
            times: vec![Duration::ZERO],
            first_unlisted: None,
        }
    }

    pub fn of_cron(lines: &[String]) -> Result<Self, String> {
        let mut seconds = BTreeSet::new();
        let mut crons = Vec::new();
        let mut horizon = LISTED_DAYS * DAY;
        for line in lines {
            let cron: Cron = line
                .parse()
                .map_err(|error| format!("`{line}` is not a cron schedule: {error}"))?;
            let mut moments = cron.iter_from(time_zero(), Direction::Forward).peekable();
            if moments.peek().is_some() {
                crons.push(cron);
            }
            // Two months of a job that runs every minute is the most that a schedule can give.
            for moment in moments.take((LISTED_DAYS * 24 * 60 + 1) as usize) {
                let offset = seconds_from_zero(moment);
                if seconds.is_empty() {
                    horizon = horizon.max(offset);
                }
                seconds.insert(offset);
                if offset > horizon {
                    break;
                }
            }
        }
        let times: Vec<u64> = seconds.into_iter().collect();
        let gaps: BTreeSet<u64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        match (&times[..], gaps.first()) {
            ([], _) => Err("Its schedule never comes round.".into()),
            ([first, _, _, ..], Some(&period))
                if gaps.len() == 1
                    && *first < period
                    && times[times.len() - 1] >= horizon
                    && keeps_period(&crons, *first, period) =>
            {
                Ok(Self::Periodic {
                    first: Duration::from_secs(*first),
                    period: Duration::from_secs(period),
                    times: None,
                })
            }
            _ => {
                let within_horizon = times.partition_point(|time| *time <= horizon);
                let (listed, unlisted) = times.split_at(within_horizon.min(MAX_TIMES_LISTED));
                Ok(Self::Listed {
                    times: listed.iter().copied().map(Duration::from_secs).collect(),
                    first_unlisted: unlisted.first().copied().map(Duration::from_secs),
                })
            }
        }
    }

    /// Reads `R[TIMES]/[START]/PERIOD`. The start only sets where in each period the job falls.
    pub fn of_interval(text: &str) -> Result<Self, String> {
        let invalid =
            || format!("`{text}` is not a schedule such as R/2024-03-08T02:00:00Z/PT24H.");
        let [repeats, start, period] = text.trim().split('/').collect::<Vec<_>>()[..] else {
            return Err(invalid());
        };
        let times = match repeats.strip_prefix('R').ok_or_else(invalid)? {
            "" | "-1" => None,
            count => Some(count.parse().map_err(|_| invalid())?),
        };
        let period = seconds_of_period(period)
            .filter(|seconds| *seconds >= 1.0)
            .ok_or_else(invalid)?;
        let start = match start {
            "" => time_zero(),
            _ => {
                NaiveDateTime::parse_and_remainder(start, "%Y-%m-%dT%H:%M:%S")
                    .map_err(|_| invalid())?
                    .0
            }
        };
        let first = ((start - time_zero()).num_seconds() as f64).rem_euclid(period);
        Ok(Self::Periodic {
            first: Duration::from_secs_f64(first),
            period: Duration::from_secs_f64(period),
            times,
        })
    }

    pub fn first(&self) -> Duration {
        match self {
            Self::Periodic { first, .. } => *first,
            Self::Listed { times, .. } => times[0],
        }
    }

    /// The first time at which the real job runs and the simulated one does not.
    pub fn first_unlisted(&self) -> Option<Duration> {
        match self {
            Self::Periodic { .. } => None,
            Self::Listed { first_unlisted, .. } => *first_unlisted,
        }
    }

    /// The time between its first two runs.
    pub fn period(&self) -> Duration {
        match self {
            Self::Periodic { period, .. } => *period,
            Self::Listed {
                times,
                first_unlisted,
            } => {
                let second = times.get(1).copied().or(*first_unlisted);
                second.map_or(Duration::FOREVER, |second| {
                    (Time::ZERO + second) - (Time::ZERO + times[0])
                })
            }
        }
    }

    pub fn later_by(&self, delay: Duration) -> Self {
        match *self {
            Self::Periodic {
                first,
                period,
                times,
            } => Self::Periodic {
                first: first + delay,
                period,
                times,
            },
            Self::Listed {
                ref times,
                first_unlisted,
            } => Self::Listed {
                times: times.iter().map(|time| *time + delay).collect(),
                first_unlisted: first_unlisted.map(|time| time + delay),
            },
        }
    }
}

/// Reads a period of ISO 8601, such as `P1DT12H`. A month is 30 days, and a year 365.
fn seconds_of_period(text: &str) -> Option<f64> {
    let text = text.strip_prefix('P')?;
    let (date, time) = text.split_once('T').unwrap_or((text, ""));
    let date_units = [
        ('Y', 365 * DAY),
        ('M', 30 * DAY),
        ('W', 7 * DAY),
        ('D', DAY),
    ];
    let time_units = [('H', 3600), ('M', 60), ('S', 1)];
    let mut seconds = 0.0;
    for (mut rest, units) in [(date, &date_units[..]), (time, &time_units[..])] {
        for &(letter, length) in units {
            if let Some((count, after)) = rest.split_once(letter) {
                seconds += parse_number(count)? * length as f64;
                rest = after;
            }
        }
        if !rest.is_empty() {
            return None;
        }
    }
    Some(seconds)
}

impl fmt::Display for Timing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let first = match self.first() {
            Duration::ZERO => "at the start".into(),
            first => format!("after {}", first.roughly()),
        };
        match self {
            Self::Periodic {
                period,
                times: None,
                ..
            } => write!(formatter, "every {}, first {first}", period.roughly()),
            Self::Periodic {
                period,
                times: Some(times),
                ..
            } => write!(
                formatter,
                "{}, {} apart, first {first}",
                counted(*times, "time"),
                period.roughly()
            ),
            Self::Listed {
                times,
                first_unlisted: None,
            } if times.len() == 1 => write!(formatter, "once, {first}"),
            Self::Listed { times, .. } => {
                let count = grouped(times.len());
                let verb = if times.len() == 1 { "is" } else { "are" };
                write!(
                    formatter,
                    "at uneven times, of which {count} {verb} listed, first {first}"
                )
            }
        }
    }
}
