//! Settles what a table's columns and their values mean: from the file where it tells, and
//! otherwise by a question.

use std::collections::BTreeMap;
use std::ops::Range;

use strum::VariantArray;

use super::HistoryError;
use super::columns::{Column, counts_whole_job};
use super::dates::{DateOrder, is_date};
use super::questions::{Interview, Topic};
use super::rows::{MAX_HEADERS_LISTED, Reader};
use super::sheet::Sheet;
use super::values::{DecimalMark, Unit};
use crate::units::text::listed;

/// The choice that leaves a column out.
const NO_COLUMN: &str = "none";

/// A length of time is in the unit that comes within this factor of the moments around it.
const MAX_FACTOR_ERROR: f64 = 2.0;
const ROWS_COMPARED: usize = 101;

/// Memory that is outside this range of MB in every row is probably in another unit.
const LIKELY_MEGABYTES: Range<f64> = 32.0..16_777_216.0;
/// A spreadsheet counts dates in days since 1900. These are the years 2000 to 2050.
const SPREADSHEET_DAYS: Range<f64> = 36_526.0..54_789.0;
/// A time since 1970 that is at least this large is not in seconds, but in this unit.
const EPOCH_UNITS: [(f64, &str); 3] = [
    (1e17, "nanoseconds"),
    (1e14, "microseconds"),
    (1e11, "milliseconds"),
];

pub fn choose_columns(
    sheet: &Sheet,
    interview: &mut Interview,
) -> Result<BTreeMap<Column, usize>, HistoryError> {
    let mut choices: Vec<&str> = sheet.headers.iter().map(String::as_str).collect();
    choices.push(NO_COLUMN);
    let mut positions = BTreeMap::new();
    for &column in Column::VARIANTS {
        let headers = sheet.headers.iter().enumerate();
        let ranked =
            headers.filter_map(|(position, header)| Some((column.matches(header)?.rank, position)));
        let usual = ranked
            .min()
            .map_or(sheet.headers.len(), |(_, position)| position);
        let chosen = interview.ask(Topic::Column(column), &choices, Some(usual))?;
        let Some(position) = chosen.filter(|position| *position < sheet.headers.len()) else {
            continue;
        };
        let header = &sheet.headers[position];
        if sheet
            .headers
            .iter()
            .filter(|other| other.eq_ignore_ascii_case(header))
            .count()
            > 1
        {
            return Err(HistoryError::Unusable(format!(
                "Two columns are headed `{header}`. Rename one."
            )));
        }
        positions.insert(column, position);
    }
    Ok(positions)
}

/// Settles which of two ways to read some cells is right. `read` gives a cell's value in each.
///
/// Returns the way that the first telling cell needs. Failing that, it returns any cell whose value
/// depends on the way.
fn settle_reading<'a>(
    cells: impl Iterator<Item = &'a str>,
    read: impl Fn(&str) -> [Option<f64>; 2],
) -> Result<usize, Option<&'a str>> {
    let mut ambiguous = None;
    for cell in cells {
        match read(cell) {
            [Some(_), None] => return Ok(0),
            [None, Some(_)] => return Ok(1),
            [first, second] if first != second => ambiguous = ambiguous.or(Some(cell)),
            _ => {}
        }
    }
    Err(ambiguous)
}

impl Reader<'_> {
    pub fn settle(&mut self, interview: &mut Interview) -> Result<(), HistoryError> {
        self.check_required_columns()?;
        self.choose_decimal_mark(interview)?;
        self.choose_date_order(interview)?;
        self.choose_units(interview)?;
        self.choose_sizes(interview)
    }

    fn check_required_columns(&self) -> Result<(), HistoryError> {
        let has_start = self.has(Column::Started) || self.has(Column::Wait);
        let (column, what) = if !self.has(Column::Submitted) && !self.has(Column::Started) {
            (Column::Submitted, "when a job was submitted")
        } else if !(self.has(Column::Duration) || has_start && self.has(Column::Finished)) {
            (Column::Duration, "how long a job ran")
        } else {
            return Ok(());
        };
        let headers = listed(&self.sheet.headers, MAX_HEADERS_LISTED);
        Err(HistoryError::Unanswered {
            topic: Topic::Column(column),
            why: format!(
                "If this is a history of jobs, which column says {what}? Its headers are {headers}."
            ),
        })
    }

    fn choose_decimal_mark(&mut self, interview: &mut Interview) -> Result<(), HistoryError> {
        let cells = self.cells(|column| !matches!(column, Column::Framework | Column::Role));
        let settled = settle_reading(cells.filter(|cell| cell.contains(['.', ','])), |cell| {
            let last_field = cell.rsplit(':').next().unwrap_or_default();
            let digits = last_field.trim_end_matches(char::is_alphabetic).trim();
            if is_date(cell) {
                return [None, None];
            }
            DecimalMark::ALL.map(|mark| mark.number(digits))
        });
        let default = match settled {
            Ok(position) => Ok(position),
            Err(None) => return Ok(()),
            // A point groups thousands only where commas are decimal, and there files have semicolons.
            Err(Some(cell)) if cell.contains('.') && self.sheet.delimiter != b';' => Ok(0),
            Err(Some(cell)) => Err(format!(
                "Is the mark in `{cell}` decimal, or does it group thousands?"
            )),
        };
        self.decimal_mark =
            DecimalMark::ALL[interview.insist(Topic::DecimalMark, &DecimalMark::NAMES, default)?];
        Ok(())
    }

    fn choose_date_order(&mut self, interview: &mut Interview) -> Result<(), HistoryError> {
        let could_differ = |cell: &&str| cell.find(['/', '-']).is_some_and(|length| length <= 2);
        let cells = self.cells(Column::is_moment).filter(could_differ);
        let default = match settle_reading(cells, |cell| {
            DateOrder::ALL.map(|order| order.seconds(cell))
        }) {
            Ok(position) => Ok(position),
            Err(None) => return Ok(()),
            Err(Some(cell)) => Err(format!("Does the day or the month come first in `{cell}`?")),
        };
        self.date_order =
            DateOrder::ALL[interview.insist(Topic::DateOrder, &DateOrder::NAMES, default)?];
        Ok(())
    }

    fn choose_units(&mut self, interview: &mut Interview) -> Result<(), HistoryError> {
        // Moments come first, since they can tell the unit of a length of time.
        let mut columns = Column::VARIANTS.to_vec();
        columns.retain(|column| !column.units().is_empty());
        columns.sort_by_key(|column| !column.is_moment());
        for column in columns {
            let units = column.units();
            let cells = || self.cells(move |own| own == column);
            let numbers: Vec<f64> = cells()
                .filter_map(|cell| self.decimal_mark.number(cell))
                .collect();
            let short_clock = cells().find(|cell| {
                cell.matches(':').count() == 1 && self.decimal_mark.clock(cell, 1.0).is_some()
            });
            let stated = column.unit_in(self.header(column));
            let (names, default) = if let Some(cell) = short_clock {
                // Slurm leaves the hours out of short times, and has them in others.
                let has_long_clock = cells().any(|cell| cell.matches(':').count() == 2);
                let default = match stated {
                    Some(unit) if matches!(unit.name, "minutes" | "hours") => Ok(unit.name),
                    _ if has_long_clock && !column.is_moment() => Ok("minutes"),
                    _ => Err(format!(
                        "Does `{cell}` in `{}` start with minutes or with hours?",
                        self.header(column)
                    )),
                };
                (vec!["minutes", "hours"], default)
            } else if numbers.is_empty() {
                continue;
            } else {
                let default = match stated {
                    Some(unit) => Ok(unit.name),
                    None => self.likely_unit(column, &numbers),
                };
                (units.iter().map(|unit| unit.name).collect(), default)
            };
            let default =
                default.map(|name| names.iter().position(|own| *own == name).unwrap_or(0));
            let chosen = interview.insist(Topic::Unit(column), &names, default)?;
            self.units
                .extend(Unit::find(units, names[chosen]).map(|unit| (column, unit)));
        }
        Ok(())
    }

    /// The unit of a column whose header names none, or else the question to ask.
    fn likely_unit(&self, column: Column, numbers: &[f64]) -> Result<&'static str, String> {
        let largest = numbers.iter().copied().fold(0.0, f64::max);
        let header = self.header(column);
        if column == Column::Mem && largest > 0.0 && !LIKELY_MEGABYTES.contains(&largest) {
            return Err(format!(
                "The largest value in `{header}` is {largest}, which is unlikely in MB. What is its unit?"
            ));
        }
        if column.is_moment() {
            let are_days = numbers
                .iter()
                .all(|number| SPREADSHEET_DAYS.contains(number));
            if are_days && numbers.iter().any(|number| number.fract() != 0.0) {
                return Err(format!(
                    "`{header}` could hold seconds, or a spreadsheet's dates in days. What is its unit?"
                ));
            }
            if let Some((_, unit)) = EPOCH_UNITS.iter().find(|(least, _)| largest >= *least) {
                return Ok(unit);
            }
        }
        let (from, to) = match column {
            Column::Duration => (Column::Started, Column::Finished),
            Column::Wait => (Column::Submitted, Column::Started),
            _ => return Ok(column.units()[0].name),
        };
        if let Some(factor) = self.seconds_for_each(column, from, to) {
            let is_near = |unit: &&Unit| {
                (1.0 / MAX_FACTOR_ERROR..MAX_FACTOR_ERROR).contains(&(factor / unit.factor))
            };
            let unit = column.units().iter().find(is_near).map(|unit| unit.name);
            return unit.ok_or_else(|| {
                format!(
                    "`{header}` does not agree with `{}` and `{}`. What is its unit?",
                    self.header(from),
                    self.header(to)
                )
            });
        }
        let mut of_moments = self.units.iter().filter(|(own, _)| own.is_moment());
        match of_moments.find(|(_, unit)| unit.factor != 1.0) {
            Some((moment, unit)) => Err(format!(
                "`{}` is in {}. What is the unit of `{header}`?",
                self.header(*moment),
                unit.name
            )),
            None => Ok(column.units()[0].name),
        }
    }

    /// How many seconds pass between two moments for each 1 in `column`, in the median row.
    fn seconds_for_each(&self, column: Column, from: Column, to: Column) -> Option<f64> {
        let factor_in = |row| {
            let number = self.decimal_mark.number(self.text(row, column)?)?;
            let seconds = self.value(row, to).ok()?? - self.value(row, from).ok()??;
            (number > 0.0 && seconds > 0.0).then_some(seconds / number)
        };
        let mut factors: Vec<f64> = self
            .sheet
            .rows
            .iter()
            .filter_map(factor_in)
            .take(ROWS_COMPARED)
            .collect();
        factors.sort_by(f64::total_cmp);
        factors.get(factors.len() / 2).copied()
    }

    fn choose_sizes(&mut self, interview: &mut Interview) -> Result<(), HistoryError> {
        if self.has(Column::Tasks) {
            let default = usize::from(counts_whole_job(self.header(Column::Cpus)));
            self.are_sizes_per_job =
                interview.insist(Topic::Sizes, &["per-task", "per-job"], Ok(default))? == 1;
        }
        Ok(())
    }
}
