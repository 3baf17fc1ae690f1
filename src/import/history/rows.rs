//! Makes a job of each row of a table, once it is settled what the columns mean.

use std::collections::BTreeMap;

use super::columns::Column;
use super::dates::DateOrder;
use super::habits::{Per, SlurmSize, plain_length};
use super::questions::Interview;
use super::settling::choose_columns;
use super::sheet::{Row, Sheet};
use super::values::{DecimalMark, Unit, is_blank};
use super::{History, HistoryError, Job};
use crate::import::Account;
use crate::units::text::{counted, join, listed};

pub const MAX_HEADERS_LISTED: usize = 20;
const MAX_QUOTED_LENGTH: usize = 40;

/// How the cells of a sheet are read.
pub struct Reader<'a> {
    pub sheet: &'a Sheet,
    positions: BTreeMap<Column, usize>,
    /// The units of the columns that have bare numbers.
    pub units: BTreeMap<Column, &'static Unit>,
    pub decimal_mark: DecimalMark,
    pub date_order: DateOrder,
    pub are_sizes_per_job: bool,
    /// The columns whose dates have been joined to another's times of day.
    date_positions: Vec<usize>,
}

pub fn read(
    mut sheet: Sheet,
    interview: &mut Interview,
    account: &mut Account,
) -> Result<History, HistoryError> {
    let mut history = History::default();
    for line in sheet.remove_steps() {
        history.leave_out(line, "for a step of a job that has a row of its own");
    }
    let positions = choose_columns(&sheet, interview)?;
    let mut date_positions = Vec::new();
    for (column, &position) in &positions {
        if column.is_moment() && sheet.has_times_of_day(position) {
            let date_position = sheet.join_date_to(position);
            let header = &sheet.headers[position];
            match date_position {
                Some(date) => account.understand(format!(
                    "The dates for `{header}` are in `{}`.",
                    sheet.headers[date]
                )),
                None => account.assume(format!(
                    "The times in `{header}` have no dates, so they are all on one day."
                )),
            }
            date_positions.extend(date_position);
        }
    }
    let mut reader = Reader {
        sheet: &sheet,
        positions,
        date_positions,
        units: BTreeMap::new(),
        decimal_mark: DecimalMark::Point,
        date_order: DateOrder::DayFirst,
        are_sizes_per_job: false,
    };
    reader.settle(interview)?;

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

impl<'a> Reader<'a> {
    pub fn has(&self, column: Column) -> bool {
        self.positions.contains_key(&column)
    }

    pub fn header(&self, column: Column) -> &'a str {
        self.positions
            .get(&column)
            .map_or("", |position| &self.sheet.headers[*position])
    }

    /// The cells that are not blank, in the columns that pass the test.
    pub fn cells(&self, is_wanted: impl Fn(Column) -> bool) -> impl Iterator<Item = &'a str> {
        let sheet = self.sheet;
        let wanted = self
            .positions
            .iter()
            .filter(move |(column, _)| is_wanted(**column));
        wanted
            .flat_map(move |(_, position)| sheet.column(*position))
            .filter(|cell| !is_blank(cell))
    }

    pub fn text(&self, row: &'a Row, column: Column) -> Option<&'a str> {
        let cell = &row.cells[*self.positions.get(&column)?];
        (!is_blank(cell)).then_some(cell)
    }

    /// The value of a cell in seconds, MB or CPUs, unless the cell is blank or has no column.
    pub fn value(&self, row: &'a Row, column: Column) -> Result<Option<f64>, String> {
        let Some(cell) = self.text(row, column) else {
            return Ok(None);
        };
        let bare = self.units.get(&column).map_or(1.0, |unit| unit.factor);
        let plain = match column {
            Column::Mem => SlurmSize::parse(cell).amount.into(),
            Column::Duration | Column::Wait => plain_length(cell),
            _ => cell.into(),
        };
        let mut value = self
            .decimal_mark
            .amount(&plain, column.units(), bare)
            .filter(|_| !plain.is_empty());
        if column.is_moment() {
            value = value.or_else(|| self.date_order.seconds(cell));
        }
        if column.is_moment() || matches!(column, Column::Duration | Column::Wait) {
            value = value.or_else(|| self.decimal_mark.clock(&plain, bare));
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
            or_if_no_column(Column::Cpus, 1.0)?,
            or_if_no_column(Column::Mem, 0.0)?,
        );
        let (Some(cpus), Some(mut megabytes)) = sizes else {
            return Ok(Err("with no value for CPUs or memory"));
        };
        let tasks = value(Column::Tasks)?.unwrap_or(1.0);
        if self
            .text(row, Column::Mem)
            .is_some_and(|size| SlurmSize::parse(size).per == Some(Per::Cpu))
        {
            megabytes *= cpus;
        }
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
        if self.has(Column::Tasks)
            && self.cells(|column| column == Column::Tasks).count() < self.sheet.rows.len()
        {
            account.assume("A job with no number of tasks has one.");
        }
        if self
            .cells(|column| column == Column::Mem)
            .any(|size| SlurmSize::parse(size).per == Some(Per::Node))
        {
            account.assume("A job whose memory is given for each node ran on one node.");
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
            if !header.is_empty()
                && !self
                    .positions
                    .values()
                    .chain(&self.date_positions)
                    .any(|used| *used == position)
            {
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
