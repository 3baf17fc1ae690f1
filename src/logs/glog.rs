//! The format of glog, the library that Mesos logs with.

use crate::units::Time;

/// Every line is given this one made-up thread id.
const THREAD_ID: u32 = 1000;

/// The calendar has no leap years, and starts again after 31 December.
const DAYS_IN_MONTH: [u64; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DAYS_PER_YEAR: u64 = 365;
const SECONDS_PER_DAY: u64 = 86_400;
const MICROS_PER_SECOND: u64 = 1_000_000;

/// glog's levels, as far as the simulated processes use them.
#[derive(Clone, Copy)]
pub enum Severity {
    Info,
    Warning,
}

/// Formats one line: `I0101 00:00:05.000250  1000 master.cpp:7662] text`.
///
/// `source` is the file and line of the statement.
pub fn glog_line(severity: Severity, time: Time, source: &str, text: &str) -> String {
    let letter = match severity {
        Severity::Info => 'I',
        Severity::Warning => 'W',
    };
    format!("{letter}{}  {THREAD_ID} {source}] {text}", timestamp(time))
}

/// The month, day and time of day. A run starts at midnight on 1 January.
fn timestamp(time: Time) -> String {
    let total_micros = time.nanos() / 1000;
    let total_seconds = total_micros / MICROS_PER_SECOND;

    let mut month = 1;
    let mut day = total_seconds / SECONDS_PER_DAY % DAYS_PER_YEAR + 1;
    for days in DAYS_IN_MONTH {
        if day <= days {
            break;
        }
        month += 1;
        day -= days;
    }

    let hour = total_seconds / 3600 % 24;
    let minute = total_seconds / 60 % 60;
    let second = total_seconds % 60;
    let micros = total_micros % MICROS_PER_SECOND;
    format!("{month:02}{day:02} {hour:02}:{minute:02}:{second:02}.{micros:06}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::Duration;

    #[test]
    fn a_line_has_the_prefix_of_glog() {
        // 3,723 s is 1 h, 2 min and 3 s.
        let time = Time::ZERO + Duration::from_millis(3_723_004);
        assert_eq!(
            glog_line(Severity::Warning, time, "master.cpp:12", "Hello"),
            "W0101 01:02:03.004000  1000 master.cpp:12] Hello"
        );
    }

    #[test]
    fn days_roll_over_into_months_and_years() {
        let dates = [
            (30, "0131"),
            (31, "0201"),
            (31 + 28, "0301"),
            (364, "1231"),
            (365, "0101"),
        ];
        for (days, date) in dates {
            let time = Time::ZERO + Duration::from_secs(days * SECONDS_PER_DAY);
            assert_eq!(timestamp(time), format!("{date} 00:00:00.000000"));
        }
    }
}
