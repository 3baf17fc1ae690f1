//! Finds the table in a CSV file: its delimiter, its header and its rows.

use std::cmp::Reverse;

use csv::{ReaderBuilder, StringRecord};

use super::HistoryError;
use super::columns::Column;
use crate::units::text::counted;

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header is looked for among this many rows, and so below any title.
const ROWS_SEARCHED: usize = 20;

pub struct Sheet {
    pub delimiter: u8,
    pub headers: Vec<String>,
    /// The rows below the header. None is empty, and each has a cell for every header.
    pub rows: Vec<Row>,
    /// How many rows that are not empty stand above the header.
    pub title_rows: usize,
}

pub struct Row {
    pub line: u64,
    pub cells: StringRecord,
}

/// How much a text looks like a table of jobs.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    None,
    /// It is a table, but few of its headers are known.
    Table,
    Jobs,
}

/// A row that could be the header. The best is the greatest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    known_headers: usize,
    headers: usize,
    /// Of equal rows, the first is taken.
    position: Reverse<usize>,
    delimiter: u8,
}

pub fn likeness(text: &str) -> Likeness {
    match find_header(text) {
        Some(header) if header.known_headers >= 2 => Likeness::Jobs,
        Some(_) => Likeness::Table,
        None => Likeness::None,
    }
}

fn rows_of(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    // A flexible reader of valid text has nothing to fail at.
    let records = builder
        .from_reader(text.as_bytes())
        .into_records()
        .flatten();
    let filled = records.filter(|cells| cells.iter().any(|cell| !cell.is_empty()));
    filled.map(|cells| {
        // A record's position is before any empty lines that lead up to it.
        let line = cells.position().map_or(0, |start| {
            let ahead = text.as_bytes()[start.byte() as usize..].iter();
            start.line() + ahead.take_while(|byte| **byte == b'\n').count() as u64
        });
        Row { line, cells }
    })
}

fn find_header(text: &str) -> Option<Candidate> {
    let starts_with_digit = |cell: &str| cell.starts_with(|letter: char| letter.is_ascii_digit());
    let mut candidates = Vec::new();
    for delimiter in DELIMITERS {
        let rows: Vec<Row> = rows_of(text, delimiter).take(ROWS_SEARCHED).collect();
        for (position, row) in rows.iter().enumerate() {
            let headers: Vec<&str> = row.cells.iter().filter(|cell| !cell.is_empty()).collect();
            let is_words = headers
                .iter()
                .all(|cell| !starts_with_digit(cell) && !cell.contains(['=', '{', '\n']));
            let has_data = rows[position + 1..].iter().any(|below| {
                below.cells.len() >= headers.len() && below.cells.iter().any(starts_with_digit)
            });
            let known_headers = headers
                .iter()
                .filter(|header| Column::is_known(header))
                .count();
            if is_words && (known_headers >= 2 || headers.len() >= 2 && has_data) {
                let position = Reverse(position);
                candidates.push(Candidate {
                    known_headers,
                    headers: headers.len(),
                    position,
                    delimiter,
                });
            }
        }
    }
    candidates.into_iter().max()
}

impl Sheet {
    pub fn parse(text: &str) -> Result<Self, HistoryError> {
        let no_header = || HistoryError::Unusable("It has no row of headers.".into());
        let found = find_header(text).ok_or_else(no_header)?;
        let title_rows = found.position.0;
        let mut all_rows = rows_of(text, found.delimiter).skip(title_rows);
        let header = all_rows.next().ok_or_else(no_header)?;
        let mut headers: Vec<String> = header
            .cells
            .iter()
            .map(|cell| cell.replace(char::is_control, " "))
            .collect();
        while headers.pop_if(|header| header.is_empty()).is_some() {}

        let mut rows = Vec::new();
        // Files that have been joined end to end repeat their header.
        for row in all_rows.filter(|row| row.cells != header.cells) {
            row.check_width(headers.len())?;
            rows.push(row);
        }
        Ok(Self {
            delimiter: found.delimiter,
            headers,
            rows,
            title_rows,
        })
    }

    pub fn column(&self, position: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| &row.cells[position])
    }
}

impl Row {
    fn check_width(&self, width: usize) -> Result<(), HistoryError> {
        let cause =
            if self.cells.iter().any(|cell| cell.contains('\n')) && self.cells.len() != width {
                "A quote may be left open."
            } else if self.cells.len() < width {
                "It may be cut short."
            } else if self.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
                "A value that holds the delimiter needs quotes around it."
            } else {
                return Ok(());
            };
        let cells = counted(self.cells.len() as u64, "cell");
        let why = format!("This row has {cells}, and the header has {width}. {cause}");
        Err(HistoryError::InLine {
            line: self.line,
            why,
        })
    }
}
