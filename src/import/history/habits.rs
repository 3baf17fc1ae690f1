//! Mends the habits of particular exporters, so that a row is one job and a cell is one value.

use std::collections::BTreeSet;

use super::columns::squeezed;
use super::dates::is_date;
use super::sheet::Sheet;
use super::values::is_blank;

impl Sheet {
    /// Takes out the rows that Slurm's `sacct` has for each step of a job, such as `101.batch`, and
    /// returns their lines.
    pub fn remove_steps(&mut self) -> Vec<u64> {
        let is_id = |header: &String| matches!(squeezed(header).as_str(), "jobid" | "jobidraw");
        let Some(position) = self.headers.iter().position(is_id) else {
            return Vec::new();
        };
        let ids: BTreeSet<String> = self.column(position).map(str::to_owned).collect();
        let steps = self.rows.extract_if(.., |row| {
            row.cells[position]
                .split_once('.')
                .is_some_and(|(job, _)| ids.contains(job))
        });
        steps.map(|row| row.line).collect()
    }

    /// Whether a column has times of day with no dates.
    pub fn has_times_of_day(&self, position: usize) -> bool {
        self.first_value(position)
            .is_some_and(|cell| cell.contains(':') && !is_date(cell))
    }

    /// Puts each row's date before its time of day, if another column has the dates. It returns the
    /// position of that column.
    pub fn join_date_to(&mut self, position: usize) -> Option<usize> {
        let name = squeezed(&self.headers[position]);
        let own_name = format!("{}date", name.trim_end_matches("time"));
        let date_position = [&own_name, "date", "day"].into_iter().find_map(|wanted| {
            let found = self
                .headers
                .iter()
                .position(|header| squeezed(header) == wanted)?;
            self.first_value(found)
                .is_some_and(is_date)
                .then_some(found)
        })?;
        for row in self
            .rows
            .iter_mut()
            .filter(|row| !is_blank(&row.cells[position]))
        {
            let joined = format!("{} {}", &row.cells[date_position], &row.cells[position]);
            let cells = row.cells.iter().enumerate();
            row.cells = cells
                .map(|(index, cell)| if index == position { &joined } else { cell })
                .collect();
        }
        Some(date_position)
    }

    fn first_value(&self, position: usize) -> Option<&str> {
        self.column(position).find(|cell| !is_blank(cell))
    }
}

/// What Slurm says that a size is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Per {
    Cpu,
    Node,
}

/// A size that may end in Slurm's `c`, as in `4Gc`, or in its `n`.
pub struct SlurmSize<'a> {
    /// The size without that letter.
    pub amount: &'a str,
    pub per: Option<Per>,
}

impl<'a> SlurmSize<'a> {
    pub fn parse(size: &'a str) -> Self {
        for (letter, per) in [('c', Per::Cpu), ('n', Per::Node)] {
            if let Some(amount) = size.strip_suffix(letter)
                && amount.ends_with(['K', 'M', 'G', 'T', '0'])
            {
                return Self {
                    amount,
                    per: Some(per),
                };
            }
        }
        Self {
            amount: size,
            per: None,
        }
    }
}

/// Respells pandas's `1 days 02:00:00` and ISO's `P1DT2H` as the other lengths of time are spelled.
pub fn plain_length(cell: &str) -> String {
    match cell.strip_prefix('P') {
        // An `M` before the `T` is a month, and is left to be refused.
        Some(iso) if !iso.split('T').next().unwrap_or_default().contains('M') => {
            iso.replace('T', "")
        }
        _ if cell.contains(':') => cell
            .replace(" days ", "-")
            .replace(" days, ", "-")
            .replace(" day, ", "-"),
        _ => cell.into(),
    }
}
