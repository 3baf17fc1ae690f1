//! Makes a job of each row of a table, once it is settled what the columns mean.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::columns::{Column, counts_whole_job};
use super::dates::DateOrder;
use super::questions::{Interview, Topic};
use super::sheet::{Row, Sheet};
use super::values::{DecimalMark, Unit, is_blank};
use super::{History, HistoryError, Job};
use crate::import::Account;
use crate::units::text::{counted, join, listed};

/// The choice that leaves a column out.
const NO_COLUMN: &str = "none";
const MAX_HEADERS_LISTED: usize = 20;
const MAX_QUOTED_LENGTH: usize = 40;

/// Memory that is outside this range of MB in every row is probably in another unit.
const LIKELY_MEGABYTES: std::ops::Range<f64> = 32.0..16_777_216.0;
/// A spreadsheet counts dates in days since 1900. These are the years 2000 to 2050.
const SPREADSHEET_DAYS: std::ops::Range<f64> = 36_526.0..54_789.0;
/// A time since 1970 that is at least this large is not in seconds, but in this unit.
const EPOCH_UNITS: [(f64, &str); 3] = [
    (1e17, "nanoseconds"),
    (1e14, "microseconds"),
    (1e11, "milliseconds"),
];

/// How the cells of a sheet are read.
struct Reader<'a> {
    sheet: &'a Sheet,
    positions: BTreeMap<Column, usize>,
    /// The units of the columns that have bare numbers.
    units: BTreeMap<Column, &'static Unit>,
    decimal_mark: DecimalMark,
    date_order: DateOrder,
    are_sizes_per_job: bool,
}

pub fn read(
    sheet: &Sheet,
    interview: &mut Interview,
    account: &mut Account,
) -> Result<History, HistoryError> {
    let mut reader = Reader {
        sheet,
        positions: choose_columns(sheet, interview)?,
        units: BTreeMap::new(),
        decimal_mark: DecimalMark::Point,
        date_order: DateOrder::DayFirst,
        are_sizes_per_job: false,
    };
    reader.check_required_columns()?;
    reader.choose_decimal_mark(interview)?;
    reader.choose_date_order(interview)?;
    reader.choose_units(interview)?;
    reader.choose_sizes(interview)?;

    let mut history = History::default();
    for row in &sheet.rows {
        let job = reader.job(row).map_err(|why| HistoryError::InLine {
            line: row.line,
            why,
        })?;
        match job {
            Ok(job) => history.jobs.push(job),
            Err(reason) => history.leave_out(row.line, reason),
        }
    }
    reader.describe(account);
    Ok(history)
}

fn choose_columns(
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
fn settle<'a>(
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

impl<'a> Reader<'a> {
    fn has(&self, column: Column) -> bool {
        self.positions.contains_key(&column)
    }

    fn header(&self, column: Column) -> &'a str {
        self.positions
            .get(&column)
            .map_or("", |position| &self.sheet.headers[*position])
    }

    /// The cells that are not blank, in the columns that pass the test.
    fn cells(&self, is_wanted: impl Fn(Column) -> bool) -> impl Iterator<Item = &'a str> {
        let sheet = self.sheet;
        let wanted = self
            .positions
            .iter()
            .filter(move |(column, _)| is_wanted(**column));
        wanted
            .flat_map(move |(_, position)| sheet.column(*position))
            .filter(|cell| !is_blank(cell))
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
        let settled = settle(cells.filter(|cell| cell.contains(['.', ','])), |cell| {
            let last_field = cell.rsplit(':').next().unwrap_or_default();
            let digits = last_field.trim_end_matches(char::is_alphabetic).trim();
            let is_date = DateOrder::ALL
                .iter()
                .any(|order| order.seconds(cell).is_some());
            DecimalMark::ALL.map(|mark| mark.number(digits).filter(|_| !is_date))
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
        let default = match settle(cells, |cell| {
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
        for &column in Column::VARIANTS
            .iter()
            .filter(|column| !column.units().is_empty())
        {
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
        if matches!(column, Column::Duration | Column::Wait)
            && let Some(unit) = self.units.get(&Column::Submitted)
            && unit.factor < 1.0
        {
            return Err(format!(
                "The times of submission are in {}. What is the unit of `{header}`?",
                unit.name
            ));
        }
        Ok(column.units()[0].name)
    }

    fn choose_sizes(&mut self, interview: &mut Interview) -> Result<(), HistoryError> {
        if self.has(Column::Tasks) {
            let default = usize::from(counts_whole_job(self.header(Column::Cpus)));
            self.are_sizes_per_job =
                interview.insist(Topic::Sizes, &["per-task", "per-job"], Ok(default))? == 1;
        }
        Ok(())
    }

    fn text(&self, row: &'a Row, column: Column) -> Option<&'a str> {
        let cell = &row.cells[*self.positions.get(&column)?];
        (!is_blank(cell)).then_some(cell)
    }

    /// The value of a cell in seconds, MB or CPUs, unless the cell is blank or has no column.
    fn value(&self, row: &'a Row, column: Column) -> Result<Option<f64>, String> {
        let Some(cell) = self.text(row, column) else {
            return Ok(None);
        };
        let bare = self.units.get(&column).map_or(1.0, |unit| unit.factor);
        let mut value = self.decimal_mark.amount(cell, column.units(), bare);
        if column.is_moment() {
            value = value.or_else(|| self.date_order.seconds(cell));
        }
        if column.is_moment() || matches!(column, Column::Duration | Column::Wait) {
            value = value.or_else(|| self.decimal_mark.clock(cell, bare));
        }
        let is_count = matches!(column, Column::Tasks | Column::Gpus);
        if let Some(value) = value.filter(|value| !is_count || value.fract() == 0.0) {
            return Ok(Some(value));
        }
        let expected = match column {
            _ if column.is_moment() => "a number or a date, such as 2024-03-05 14:30:00",
            _ if is_count => "a whole number of 0 or more",
            Column::Duration | Column::Wait => "a length of time, such as 90, 1.5h or 1:30:00",
            _ => "an amount of 0 or more",
        };
        let quoted: String = cell.chars().take(MAX_QUOTED_LENGTH).collect();
        let quoted = quoted.replace(char::is_control, " ");
        Err(format!(
            "`{quoted}` in the column `{}` is not {expected}.",
            self.header(column)
        ))
    }

    /// Gives a row's job, or the reason to leave the row out. It fails if a cell cannot be read.
    fn job(&self, row: &'a Row) -> Result<Result<Job, &'static str>, String> {
        let value = |column| self.value(row, column);
        let (started, wait) = (value(Column::Started)?, value(Column::Wait)?);
        let submitted = if self.has(Column::Submitted) {
            value(Column::Submitted)?
        } else {
            started.map(|started| started - wait.unwrap_or(0.0))
        };
        let Some(submitted) = submitted else {
            return Ok(Err("with no time of submission"));
        };
        let wait = wait.or(started
            .filter(|_| self.has(Column::Submitted))
            .map(|started| started - submitted));
        let started = started.or(wait.map(|wait| submitted + wait));
        let until_finish = value(Column::Finished)?
            .zip(started)
            .map(|(finished, started)| finished - started);
        let Some(duration) = value(Column::Duration)?.or(until_finish) else {
            return Ok(Err("with no length, as for a job that had not ended"));
        };
        if duration < 0.0 || wait.is_some_and(|wait| wait < 0.0) {
            return Err(
                "This job starts before it is submitted, or finishes before it starts.".into(),
            );
        }

        let or_if_no_column = |column, default| {
            Ok::<_, String>(if self.has(column) {
                value(column)?
            } else {
                Some(default)
            })
        };
        let sizes = (
            or_if_no_column(Column::Tasks, 1.0)?,
            or_if_no_column(Column::Cpus, 1.0)?,
            or_if_no_column(Column::Mem, 0.0)?,
        );
        let (Some(tasks), Some(cpus), Some(megabytes)) = sizes else {
            return Ok(Err("with no value for its tasks, CPUs or memory"));
        };
        if tasks == 0.0 || cpus + megabytes == 0.0 {
            return Ok(Err("that asked for nothing"));
        }
        let parts = if self.are_sizes_per_job { tasks } else { 1.0 };
        Ok(Ok(Job {
            line: row.line,
            submitted,
            duration,
            real_wait: wait,
            tasks: tasks as u64,
            cpus: cpus / parts,
            megabytes: megabytes / parts,
            gpus: (value(Column::Gpus)?.unwrap_or(0.0) / parts).ceil() as u64,
            framework: self.text(row, Column::Framework).unwrap_or_default().into(),
            role: self.text(row, Column::Role).unwrap_or_default().into(),
        }))
    }

    fn describe(&self, account: &mut Account) {
        let used = self.positions.keys().map(|&column| {
            let unit = self
                .units
                .get(&column)
                .map(|unit| format!(", in {}", unit.name));
            format!(
                "`{}` as {column}{}",
                self.header(column),
                unit.unwrap_or_default()
            )
        });
        account.understand(format!("Columns: {}.", join(used, "; ")));
        if self.sheet.title_rows > 0 {
            let rows = counted(self.sheet.title_rows as u64, "row");
            account.cleaned.push(format!(
                "The title was passed over, which is {rows} above the header."
            ));
        }
        if self.has(Column::Tasks) {
            account.assume(if self.are_sizes_per_job {
                "CPUs and memory are those of the whole job, and are divided among its tasks."
            } else {
                "CPUs and memory are those of each task."
            });
        }
        for (column, assumption) in [
            (
                Column::Submitted,
                "No column says when a job was submitted, so that is worked out from its start.",
            ),
            (
                Column::Tasks,
                "No column gives a number of tasks, so each job is one task.",
            ),
            (Column::Cpus, "No column gives CPUs, so each task has 1."),
            (Column::Mem, "No column gives memory, so tasks need none."),
        ] {
            if !self.has(column) {
                account.assume(assumption);
            }
        }
        let mut unused = Vec::new();
        for (position, header) in self.sheet.headers.iter().enumerate() {
            if !header.is_empty() && !self.positions.values().any(|used| *used == position) {
                unused.push(format!("`{header}`"));
            }
        }
        if !unused.is_empty() {
            account.skip(format!(
                "Columns that are not used: {}.",
                listed(&unused, MAX_HEADERS_LISTED)
            ));
        }
    }
}
