//! The listener that fills in the plots of one window.

use super::executor_rows::ExecutorRows;
use super::framework_rows::{FrameworkRows, observed_rows};
use super::job_times::JobTracker;
use super::resource_means::ResourceMeans;
use super::trends::Trends;
use super::{COLUMNS, Columns, FrameworkRow, JobTimes, PlotData, ServiceRows};
use crate::analysis::observe::ledger::{Ledger, LedgerListener};
use crate::protocol::{Envelope, Fact};
use crate::scenario::{Plot, Scenario};
use crate::units::Time;
use crate::units::text::matches_search;

/// Turns the part of a run that falls within one window into [`PlotData`].
///
/// The plotter may start to listen at any moment up to the start of its window, and ignores what
/// comes before that. One column is open at a time. Facts are added to the open column, and when
/// time passes its end, the levels are read from the ledger and the next column opens.
/// [`data`](Self::data) may be called at any point, and gives what there is so far.
pub struct Plotter {
    columns: Columns,
    /// Whether the run has reached the window.
    has_started: bool,
    /// How many columns are closed, which is also the index of the open one.
    filled: u32,
    /// When the open column ends.
    column_end: Time,
    services: ServiceRows,
    jobs: JobTracker,
    frameworks: FrameworkRows,
    observed: Vec<FrameworkRow>,
    executors: ExecutorRows,
    resources: ResourceMeans,
    trends: Trends,
}

/// Which frameworks and which agents have names that match a search, by id.
pub(super) struct SearchMatches {
    pub frameworks: Vec<bool>,
    pub agents: Vec<bool>,
}

impl SearchMatches {
    fn new(scenario: &Scenario, search: &str) -> Self {
        Self {
            frameworks: scenario
                .frameworks
                .iter()
                .map(|framework| matches_search(&framework.name, search))
                .collect(),
            agents: scenario
                .agents
                .iter()
                .map(|agent| matches_search(&agent.name, search))
                .collect(),
        }
    }
}

impl Plotter {
    /// Returns a plotter for a window. Only what matches `search` gets a row.
    pub fn new(scenario: &Scenario, from: Time, to: Time, search: &str) -> Self {
        let columns = Columns { from, to };
        let matches = SearchMatches::new(scenario, search);
        let frameworks = FrameworkRows::new(scenario, &matches);
        Self {
            columns,
            has_started: false,
            filled: 0,
            column_end: columns.start_of(1),
            services: ServiceRows::new(scenario, search),
            jobs: JobTracker::default(),
            observed: observed_rows(scenario, columns, frameworks.rows()),
            frameworks,
            executors: ExecutorRows::new(matches),
            resources: ResourceMeans::new(scenario, from),
            trends: Trends::new(scenario),
        }
    }

    /// Returns a plotter for the whole run, with no search.
    pub fn for_whole_run(scenario: &Scenario) -> Self {
        Self::new(scenario, Time::ZERO, scenario.end, "")
    }

    /// Returns how much of the window has been computed, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        f64::from(self.filled) / f64::from(COLUMNS)
    }

    /// Returns a copy of the data so far. It has all the rows, but only the panels of `plots`.
    pub fn data(&self, plots: &[Plot], scenario: &Scenario) -> PlotData {
        let panels = plots
            .iter()
            .map(|&plot| (plot, self.trends.panels(plot, scenario)))
            .collect();
        let jobs = if plots.contains(&Plot::Jobs) {
            self.jobs.times()
        } else {
            JobTimes::default()
        };
        PlotData {
            services: self.services.clone(),
            jobs,
            from: self.columns.from,
            to: self.columns.to,
            filled: self.filled,
            frameworks: self.frameworks.rows().to_vec(),
            observed: self.observed.clone(),
            executors: self.executors.rows().to_vec(),
            executors_left_out: self.executors.left_out(),
            resources: self.resources.series(),
            panels,
        }
    }

    /// Takes over what the ledger holds from before the window, the first time it is called.
    #[inline]
    fn ensure_started(&mut self, ledger: &Ledger) {
        if !self.has_started {
            self.has_started = true;
            self.frameworks.start(ledger);
            self.trends.start(ledger);
            self.executors.start(ledger);
        }
    }

    fn close_column(&mut self, ledger: &Ledger) {
        let end = self.column_end;
        let width = end - self.columns.start_of(self.filled);
        self.resources.close_column(end, width, ledger);
        self.services.close_column(self.filled, ledger);
        self.jobs.close_column(self.filled, ledger);
        self.frameworks.close_column(self.filled, ledger);
        self.trends.close_column(end, width, ledger);
        self.filled += 1;
        self.column_end = self.columns.start_of(self.filled + 1);
    }
}

impl LedgerListener for Plotter {
    #[inline]
    fn on_time_passed(&mut self, until: Time, ledger: &Ledger) {
        if until <= self.columns.from {
            return;
        }
        self.ensure_started(ledger);
        while until >= self.column_end && self.filled < COLUMNS {
            self.close_column(ledger);
        }
    }

    fn on_message(&mut self, envelope: &Envelope, ledger: &Ledger) {
        if ledger.now >= self.columns.from {
            self.trends.record_mailbox_wait(envelope, ledger.now);
        }
    }

    fn on_fact(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        if ledger.now < self.columns.from {
            return;
        }
        self.ensure_started(ledger);
        // The window's very last instant comes after its last column has closed.
        let column = self.filled.min(COLUMNS - 1);
        self.trends.record(fact, ledger);
        self.resources.record(fact, ledger);
        self.frameworks.record(fact, column, self.columns);
        self.executors.record(fact, column, ledger);
        self.jobs.record(fact, column, ledger);
    }
}
