//! Fills in the row of each framework: its offers, its queue, its executors and its share.

use super::plotter::SearchMatches;
use super::{Columns, FrameworkRow, MAX_FRAMEWORKS, OfferMark, PALETTE_SIZE, framework_colour};
use crate::analysis::observe::fair_share::ideal_shares;
use crate::analysis::observe::ledger::Ledger;
use crate::protocol::{Fact, Offer, OfferFate};
use crate::scenario::Scenario;
use crate::scenario::questions::{Observed, ObservedOffers};
use crate::units::SchedulerId;

/// More frameworks than this are gathered into bands, which share a row.
const MAX_SINGLE_ROWS: usize = 120;
/// They then make at most this many bands.
const MAX_BANDS: usize = 25;

/// The [`FrameworkRow`]s of a window, while they are being filled in.
pub(super) struct FrameworkRows {
    rows: Vec<FrameworkRow>,
    /// The index of each framework's row, by scheduler id, unless a search has left it out.
    row_indices: Vec<Option<usize>>,
    /// The revision of the ledger for which the ideal shares were last worked out.
    ideal_shares_revision: Option<u64>,
}

/// The levels of the frameworks in one row, added up.
#[derive(Clone, Default)]
struct RowLevels {
    waiting: u64,
    executors: u64,
    share: f64,
}

impl FrameworkRows {
    pub fn new(scenario: &Scenario, matches: &SearchMatches) -> Self {
        let mut shown: Vec<SchedulerId> = scenario.scheduler_ids().collect();
        // A search that matches no framework is for agents, and leaves the frameworks as they are.
        if matches.frameworks.contains(&true) {
            shown.retain(|id| matches.frameworks[id.index()]);
        }
        let band_size = if shown.len() > MAX_SINGLE_ROWS {
            shown.len().div_ceil(MAX_BANDS)
        } else {
            1
        };

        let mut rows = Vec::new();
        let mut row_indices = vec![None; scenario.frameworks.len()];
        for band in shown.chunks(band_size) {
            for id in band {
                row_indices[id.index()] = Some(rows.len());
            }
            rows.push(empty_row(band, scenario));
        }
        Self {
            rows,
            row_indices,
            ideal_shares_revision: None,
        }
    }

    pub fn rows(&self) -> &[FrameworkRow] {
        &self.rows
    }

    /// Gives the offers that are outstanding as the window begins a mark in its first column.
    pub fn start(&mut self, ledger: &Ledger) {
        for (id, totals) in ledger.scenario.scheduler_ids().zip(&ledger.frameworks) {
            if totals.outstanding > 0
                && let Some(row) = self.row_mut(id)
            {
                row.offers.resize_with(1, OfferMark::default);
                row.offers[0].carried_over += totals.outstanding;
            }
        }
    }

    /// Adds a fact from the open `column` to the marks of offers.
    #[inline]
    pub fn record(&mut self, fact: &Fact<'_>, column: u32, columns: Columns) {
        match *fact {
            Fact::OffersSent { framework, offers } => {
                self.record_offers(framework.scheduler, offers.len() as u64, column);
            }
            Fact::OfferEnded { offer, fate } => {
                self.record_fate(offer, fate, column, columns);
            }
            _ => {}
        }
    }

    /// Reads each row's levels from the ledger, as they stand at the end of `column`.
    pub fn close_column(&mut self, column: u32, ledger: &Ledger) {
        let mut levels = vec![RowLevels::default(); self.rows.len()];
        for (totals, row_index) in ledger.frameworks.iter().zip(&self.row_indices) {
            if let Some(index) = *row_index {
                levels[index].waiting += totals.work.waiting;
                levels[index].executors += totals.executors;
                levels[index].share += ledger.share_in_use(&totals.work.used);
            }
        }
        for (row, levels) in self.rows.iter_mut().zip(levels) {
            let mean_share = levels.share / row.folded.len().max(1) as f64;
            row.waiting.record(column, levels.waiting);
            row.executors.record(column, levels.executors);
            row.share.record(column, mean_share as f32);
        }
        if ledger.frameworks.len() <= PALETTE_SIZE {
            self.record_ideal_shares(column, ledger);
        }
    }

    fn row_mut(&mut self, scheduler: SchedulerId) -> Option<&mut FrameworkRow> {
        let index = self.row_indices[scheduler.index()]?;
        Some(&mut self.rows[index])
    }

    fn record_offers(&mut self, scheduler: SchedulerId, count: u64, column: u32) {
        let Some(row) = self.row_mut(scheduler) else {
            return;
        };
        match row.offers.last_mut() {
            Some(mark) if mark.column == column => mark.sent += count,
            _ => row.offers.push(OfferMark {
                column,
                sent: count,
                ..OfferMark::default()
            }),
        }
    }

    /// Counts the offer's fate in the mark of the column in which the offer was made.
    fn record_fate(&mut self, offer: &Offer, fate: OfferFate, column: u32, columns: Columns) {
        let Some(row) = self.row_mut(offer.framework.scheduler) else {
            return;
        };
        let made_in = columns.at(offer.made_at.max(columns.from));
        let marks = &mut row.offers;
        let Ok(index) = marks.binary_search_by_key(&made_in, |mark| mark.column) else {
            return;
        };
        let mark = &mut marks[index];
        mark.held_until = column;
        match fate {
            OfferFate::Accepted => {
                mark.accepted += 1;
                mark.accepted_in.get_or_insert((column, column)).1 = column;
            }
            OfferFate::Declined => mark.declined += 1,
            OfferFate::Rescinded | OfferFate::Discarded => {
                mark.rescinded += 1;
                mark.rescinded_in.get_or_insert((column, column)).1 = column;
            }
        }
    }

    fn record_ideal_shares(&mut self, column: u32, ledger: &Ledger) {
        if self.ideal_shares_revision == Some(ledger.revision) {
            return;
        }
        self.ideal_shares_revision = Some(ledger.revision);
        let shares = ideal_shares(ledger).shares.unwrap_or_default();
        for (id, ideal) in ledger.scenario.scheduler_ids().zip(shares) {
            if let Some(row) = self.row_mut(id) {
                row.ideal_share.record(column, ideal as f32);
            }
        }
    }
}

/// Returns the row for a band of one or more frameworks. It takes its name from the first.
fn empty_row(band: &[SchedulerId], scenario: &Scenario) -> FrameworkRow {
    let name = |id: &SchedulerId| scenario.framework(*id).name.clone();
    let mut row = FrameworkRow {
        name: name(&band[0]),
        colour: framework_colour(band[0], scenario),
        ..FrameworkRow::default()
    };
    if band.len() > 1 {
        row.folded = band.iter().map(name).collect();
    }
    row
}

/// Returns a row for each framework in the real log that the scenario was imported from.
///
/// A framework has the colour of its namesake among the `simulated` rows, if it has one.
pub(super) fn observed_rows(
    scenario: &Scenario,
    columns: Columns,
    simulated: &[FrameworkRow],
) -> Vec<FrameworkRow> {
    let mut rows = Vec::new();
    for (index, observed) in scenario.observed.iter().take(MAX_FRAMEWORKS).enumerate() {
        let namesake = simulated.iter().find(|row| row.name == observed.name);
        rows.push(FrameworkRow {
            name: observed.name.clone(),
            colour: namesake.map_or(index % PALETTE_SIZE, |row| row.colour),
            offers: observed_marks(observed, columns),
            ..FrameworkRow::default()
        });
    }
    rows
}

fn observed_marks(observed: &Observed, columns: Columns) -> Vec<OfferMark> {
    let mut marks: Vec<OfferMark> = Vec::new();
    for &ObservedOffers { at, count } in &observed.messages {
        if !(columns.from..=columns.to).contains(&at) {
            continue;
        }
        let column = columns.at(at);
        match marks.last_mut() {
            Some(mark) if mark.column == column => {
                mark.sent += count;
                mark.declined += count;
            }
            _ => marks.push(OfferMark {
                column,
                held_until: column,
                sent: count,
                declined: count,
                ..OfferMark::default()
            }),
        }
    }
    marks
}
