//! Dates with their times, as people and their spreadsheets write them.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};

const YEAR_FIRST: [&str; 2] = ["%Y-%m-%d", "%Y/%m/%d"];
const WITH_NAMES: [&str; 3] = ["%d %B %Y", "%d-%B-%Y", "%B %d, %Y"];
const TIMES: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// Which of the first two numbers of a date such as `03/04/2024` is the day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    pub const ALL: [Self; 2] = [Self::DayFirst, Self::MonthFirst];
    pub const NAMES: [&str; 2] = ["day-first", "month-first"];

    /// Reads a date as seconds since 1970. One with no offset is taken to be in UTC.
    pub fn seconds(self, text: &str) -> Option<f64> {
        let (date, rest) = self.date(text)?;
        let rest = rest
            .trim_start_matches([' ', ',', 'T', 't'])
            .replace(',', ".");
        let rest = rest.trim_end_matches("UTC").trim_end_matches("GMT").trim();
        let moment = time_on(date, rest)?.and_utc();
        Some(moment.timestamp() as f64 + f64::from(moment.timestamp_subsec_nanos()) / 1e9)
    }

    /// Reads the date at the start of a text, and returns what follows it too.
    fn date(self, text: &str) -> Option<(NaiveDate, &str)> {
        let first_length = text.find(|letter: char| !letter.is_ascii_digit())?;
        let parse = |format: &str| NaiveDate::parse_and_remainder(text, format).ok();
        if first_length == 4 {
            return YEAR_FIRST.into_iter().find_map(parse);
        }
        if let Some(found) = WITH_NAMES.into_iter().find_map(parse) {
            return Some(found);
        }
        let separator = text[first_length..]
            .chars()
            .next()
            .filter(|mark| "/-.".contains(*mark))?;
        let year_digits = text
            .splitn(3, separator)
            .nth(2)?
            .chars()
            .take_while(char::is_ascii_digit);
        let year = if year_digits.count() == 2 { "%y" } else { "%Y" };
        // Nobody who writes dates with dots puts the month first.
        if self == Self::DayFirst || separator == '.' {
            parse(&format!("%d{separator}%m{separator}{year}"))
        } else {
            parse(&format!("%m{separator}%d{separator}{year}"))
        }
    }
}

/// Whether a text is a date, with the day and the month in either order.
pub fn is_date(text: &str) -> bool {
    DateOrder::ALL
        .iter()
        .any(|order| order.seconds(text).is_some())
}

/// The moment in UTC at which it is this time, which may have an offset, on this date.
fn time_on(date: NaiveDate, time: &str) -> Option<NaiveDateTime> {
    if time.is_empty() {
        return Some(date.and_time(NaiveTime::MIN));
    }
    let plain = TIMES
        .iter()
        .find_map(|format| NaiveTime::parse_from_str(time, format).ok());
    if let Some(plain) = plain {
        return Some(date.and_time(plain));
    }
    let whole = format!("{date} {time}");
    let with_offset =
        |format: &&str| DateTime::parse_from_str(&whole, &format!("%Y-%m-%d {format} %#z")).ok();
    Some(TIMES.iter().find_map(with_offset)?.naive_utc())
}
