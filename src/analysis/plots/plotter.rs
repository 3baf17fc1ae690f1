//! The observer that fills in the plots of one window.

use crate::analysis::diagnose::explain::why_ended;
use crate::analysis::observe::fair_share::ideal_shares;
use crate::analysis::observe::ledger::{Executor, Ledger, LedgerListener};
use crate::analysis::plots::trends::Trends;
use crate::analysis::plots::*;
use crate::protocol::Envelope;
use crate::protocol::{ExecutorState, Fact, OfferFate};
use crate::scenario::Plot;
use crate::scenario::Scenario;
use crate::units::Order;
use crate::units::{ExecutorId, IdMap, ResourceKind, SchedulerId, Time};

/// More frameworks than this are gathered into bands.
const MAX_SINGLE_ROWS: usize = 120;
const BANDS: usize = 25;
const MAX_EXECUTORS: usize = 400;

pub struct Plotter {
    data: PlotData,
    is_open: bool,
    /// The rows of the executors that are alive.
    rows: IdMap<ExecutorId, usize>,
    column_ends: Time,
    /// For each kind, the total, used and offered amounts times nanoseconds, within the column.
    areas: Vec<[f64; 3]>,
    areas_until: Time,
    trends: Trends,
    ideal_revision: Option<u64>,
    /// By framework. One that has no row has an index past the end.
    row_of: Vec<usize>,
    /// Which frameworks, and which agents, match the search.
    sought: (Vec<bool>, Vec<bool>),
}

impl Plotter {
    /// Only frameworks and executors that match `search` get rows.
    pub fn new(scenario: &Scenario, from: Time, to: Time, search: &str) -> Self {
        let matches = |name: &str| crate::units::text::matches_search(name, search);
        let agents = Vec::from_iter(scenario.agents.iter().map(|agent| matches(&agent.name)));
        let named = Vec::from_iter(
            scenario
                .frameworks
                .iter()
                .map(|framework| matches(&framework.name)),
        );
        // A search that is for agents leaves the frameworks as they are.
        let names_any = named.contains(&true);
        let shown = Vec::from_iter(
            scenario
                .scheduler_ids()
                .filter(|id| named[id.index()] || !names_any),
        );
        let bands = shown.chunks(if shown.len() > MAX_SINGLE_ROWS {
            shown.len().div_ceil(BANDS)
        } else {
            1
        });
        let mut row_of = vec![usize::MAX; named.len()];
        bands
            .clone()
            .enumerate()
            .for_each(|(row, band)| band.iter().for_each(|id| row_of[id.index()] = row));
        let row = |band: &[SchedulerId]| FrameworkRow {
            name: scenario.framework(band[0]).name.clone(),
            colour: colour_of(band[0], scenario),
            folded: band
                .iter()
                .filter(|_| band.len() > 1)
                .map(|id| scenario.framework(*id).name.clone())
                .collect(),
            ..FrameworkRow::default()
        };
        let kinds = scenario
            .catalog
            .kinds()
            .map(|kind| scenario.catalog.kind_name(kind))
            .chain(["ports"]);
        let mut data = PlotData {
            from,
            to,
            frameworks: bands.map(row).collect(),
            resources: kinds
                .map(|name| ResourceSeries {
                    name: name.into(),
                    ..ResourceSeries::default()
                })
                .collect(),
            ..PlotData::default()
        };
        data.observed = observed_rows(scenario, &data);
        Self {
            column_ends: data.start_of(1),
            areas: vec![[0.0; 3]; data.resources.len()],
            data,
            is_open: false,
            areas_until: from,
            ideal_revision: None,
            row_of,
            sought: (named, agents),
            trends: Trends::new(scenario),
            rows: IdMap::default(),
        }
    }

    pub fn part_done(&self) -> f64 {
        f64::from(self.data.filled) / f64::from(COLUMNS)
    }

    pub fn data(&self, plots: &[Plot], scenario: &Scenario) -> PlotData {
        let panels = plots
            .iter()
            .map(|&plot| (plot, self.trends.panels(plot, scenario)))
            .collect();
        let mut data = PlotData {
            panels,
            ..self.data.clone()
        };
        // Every agent has ports, so they earn a row only when tasks use some.
        data.resources.retain(|series| {
            if series.name == "ports" {
                &series.used
            } else {
                &series.total
            }
            .iter()
            .any(|value| *value > 0.0)
        });
        data
    }

    /// Executors that were alive before the window start their rows at its edge.
    #[inline]
    fn open(&mut self, ledger: &Ledger) {
        if !self.is_open {
            self.is_open = true;
            self.trends.open(ledger);
            let mut alive: Vec<_> = ledger
                .executors
                .iter()
                .chain(ledger.ghosts.iter())
                .collect();
            alive.order_by_key(|(_, executor)| executor.started);
            alive
                .into_iter()
                .for_each(|(id, executor)| self.add_row(*id, executor, 0, ledger));
        }
    }

    fn add_row(&mut self, id: ExecutorId, executor: &Executor, column: u32, ledger: &Ledger) {
        let scenario = &ledger.scenario;
        if !self.sought.0[id.framework.scheduler.index()] && !self.sought.1[executor.agent.index()]
        {
            return;
        } else if self.data.executors.len() >= MAX_EXECUTORS {
            self.data.executors_left_out += 1;
            return;
        }
        self.rows.insert(id, self.data.executors.len());
        self.data.executors.push(ExecutorRow {
            framework: scenario.framework(id.framework.scheduler).name.clone(),
            colour: colour_of(id.framework.scheduler, scenario),
            registration: id.framework.number,
            number: id.number,
            agent: scenario.agent(executor.agent).name.clone(),
            size: scenario.catalog.in_words(&executor.resources),
            phases: vec![(column, phase(executor, ledger.is_believed(id.first_task())))],
            folded: 0,
            ending: None,
        });
    }

    fn set_phase(&mut self, id: ExecutorId, column: u32, phase: Phase) {
        let Some(&row) = self.rows.get(&id) else {
            return;
        };
        let phases = &mut self.data.executors[row].phases;
        if phase == Phase::Ended {
            self.rows.remove(&id);
            // News always takes a moment. Only a gap that lasts is worth showing.
            let column = phases
                .pop_if(|(from, last)| *last == Phase::Ghost && column <= *from + 1)
                .map_or(column, |(from, _)| from);
            if phases.is_empty() {
                phases.push((column, Phase::Staging));
            }
            // An executor that lived for less than a column must still be seen.
            return phases.push((column.max(phases[0].0 + 1), phase));
        }
        let is_first = phases.len() == 1;
        phases.pop_if(|(from, _)| *from == column && !(is_first && phase == Phase::Ghost));
        note_change(phases, column, phase);
    }

    /// The ledger's amounts have stood since they were last added.
    fn add_areas(&mut self, until: Time, ledger: &Ledger) {
        let nanos = (until - std::mem::replace(&mut self.areas_until, until)).nanos() as f64;
        let (ports, scalars) = self.areas.split_last_mut().expect("ports come last");
        for (area, count) in
            ports
                .iter_mut()
                .zip([ledger.ports.total, ledger.ports.used, ledger.ports.offered])
        {
            *area += count as f64 * nanos;
        }
        for (kind, areas) in scalars.iter_mut().enumerate() {
            for (area, amounts) in
                areas
                    .iter_mut()
                    .zip([&ledger.total, &ledger.used, &ledger.offered])
            {
                *area += amounts.get(ResourceKind(kind)).as_f64() * nanos;
            }
        }
    }

    fn close_column(&mut self, ledger: &Ledger) {
        let column = self.data.filled;
        let width = (self.column_ends - self.data.start_of(column))
            .nanos()
            .max(1) as f64;
        for (series, areas) in self.data.resources.iter_mut().zip(&mut self.areas) {
            for (values, area) in [&mut series.total, &mut series.used, &mut series.offered]
                .into_iter()
                .zip(areas)
            {
                values.push((std::mem::take(area) / width) as f32);
            }
        }
        let mut sums = vec![(0, 0, 0.0); self.data.frameworks.len()];
        for (tally, &row) in ledger.frameworks.iter().zip(&self.row_of) {
            if let Some((waiting, executors, share)) = sums.get_mut(row) {
                (*waiting, *executors, *share) = (
                    *waiting + tally.waiting,
                    *executors + tally.executors,
                    *share + ledger.share_in_use(&tally.used),
                );
            }
        }
        for (row, (waiting, executors, share)) in self.data.frameworks.iter_mut().zip(sums) {
            note_change(&mut row.waiting, column, waiting);
            note_change(&mut row.executors, column, executors);
            note_change(
                &mut row.share,
                column,
                (share / row.folded.len().max(1) as f64) as f32,
            );
        }
        if ledger.frameworks.len() <= COLOURS
            && self.ideal_revision.replace(ledger.revision) != Some(ledger.revision)
        {
            for (ideal, &row) in ideal_shares(ledger).into_iter().zip(&self.row_of) {
                self.data
                    .frameworks
                    .get_mut(row)
                    .into_iter()
                    .for_each(|row| note_change(&mut row.ideal_share, column, ideal as f32));
            }
        }
        self.trends.close_column(
            self.column_ends,
            self.column_ends - self.data.start_of(column),
            ledger,
        );
        self.data.filled += 1;
        self.column_ends = self.data.start_of(column + 2);
    }
}

/// A framework has the colour of its simulated namesake.
fn observed_rows(scenario: &Scenario, data: &PlotData) -> Vec<FrameworkRow> {
    let rows = scenario
        .observed
        .iter()
        .take(MAX_FRAMEWORKS)
        .enumerate()
        .map(|(index, real)| {
            let within: Vec<_> = real
                .offers
                .iter()
                .filter(|(at, _)| (data.from..=data.to).contains(at))
                .map(|(at, count)| (data.column_of(*at), *count))
                .collect();
            let mark = |run: &[(u32, u64)]| {
                let sent = run.iter().map(|(_, count)| count).sum();
                OfferMark {
                    column: run[0].0,
                    held_until: run[0].0,
                    sent,
                    declined: sent,
                    ..OfferMark::default()
                }
            };
            let colour = data
                .frameworks
                .iter()
                .find(|row| row.name == real.name)
                .map_or(index % COLOURS, |row| row.colour);
            FrameworkRow {
                name: real.name.clone(),
                colour,
                offers: within
                    .chunk_by(|left, right| left.0 == right.0)
                    .map(mark)
                    .collect(),
                ..FrameworkRow::default()
            }
        });
    rows.collect()
}

fn note_change<T: PartialEq>(changes: &mut Vec<(u32, T)>, column: u32, value: T) {
    if changes.last().is_none_or(|(_, last)| *last != value) {
        changes.push((column, value));
    }
}

fn phase(executor: &Executor, is_believed: bool) -> Phase {
    match executor.state {
        ExecutorState::Terminated if is_believed && !executor.is_shared => Phase::Ghost,
        ExecutorState::Terminated => Phase::Ended,
        ExecutorState::Terminating => Phase::Stopping,
        _ if !is_believed && !executor.is_shared => Phase::Stray,
        ExecutorState::Registering => Phase::Staging,
        ExecutorState::Running if executor.load == 0 => Phase::Idle,
        ExecutorState::Running => Phase::Busy(executor.load),
    }
}

impl LedgerListener for Plotter {
    #[inline]
    fn elapse(&mut self, until: Time, ledger: &Ledger) {
        if until <= self.data.from {
            return;
        }
        self.open(ledger);
        while until >= self.column_ends && self.data.filled < COLUMNS {
            self.add_areas(self.column_ends, ledger);
            self.close_column(ledger);
        }
    }

    fn handling(&mut self, envelope: &Envelope, ledger: &Ledger) {
        if ledger.now >= self.data.from {
            self.trends.handling(envelope, ledger);
        }
    }

    fn read(&mut self, fact: &Fact<'_>, ledger: &Ledger) {
        if ledger.now < self.data.from {
            return;
        }
        self.open(ledger);
        self.trends.read(fact, ledger);
        if ledger.now > self.areas_until
            && matches!(
                fact,
                Fact::OffersSent { .. }
                    | Fact::OfferEnded { .. }
                    | Fact::ResourcesUsed { .. }
                    | Fact::ResourcesFreed { .. }
                    | Fact::AgentAdded { .. }
                    | Fact::AgentRemoved { .. }
            )
        {
            self.add_areas(ledger.now, ledger);
        }
        let column = self.data.filled.min(COLUMNS - 1);
        match *fact {
            Fact::OffersSent { framework, offers } => {
                let Some(row) = self
                    .data
                    .frameworks
                    .get_mut(self.row_of[framework.scheduler.index()])
                else {
                    return;
                };
                match row.offers.last_mut() {
                    Some(mark) if mark.column == column => mark.sent += offers.len() as u64,
                    _ => row.offers.push(OfferMark {
                        column,
                        sent: offers.len() as u64,
                        ..OfferMark::default()
                    }),
                }
            }
            Fact::OfferEnded { offer, fate } if offer.made >= self.data.from => {
                let made = self.data.column_of(offer.made);
                let Some(row) = self
                    .data
                    .frameworks
                    .get_mut(self.row_of[offer.framework.scheduler.index()])
                else {
                    return;
                };
                let Ok(index) = row.offers.binary_search_by_key(&made, |mark| mark.column) else {
                    return;
                };
                let mark = &mut row.offers[index];
                mark.held_until = column;
                match fate {
                    OfferFate::Accepted => mark.accepted += 1,
                    OfferFate::Declined => mark.declined += 1,
                    OfferFate::Rescinded | OfferFate::Discarded => mark.rescinded += 1,
                }
            }
            Fact::ExecutorStarted {
                executor,
                agent,
                label,
                resources,
                is_shared,
            } => {
                self.add_row(
                    executor,
                    &Executor::starting(agent, label, resources, is_shared, ledger.now),
                    column,
                    ledger,
                );
            }
            Fact::ExecutorEnded { executor, why } => {
                if let Some(&row) = self.rows.get(&executor) {
                    self.data.executors[row].ending = Some((
                        ledger.now,
                        why_ended(&ledger.ending_of(executor, why), &ledger.scenario).to_string(),
                    ));
                }
            }
            Fact::ExecutorChanged { .. }
            | Fact::ExecutorLoad { .. }
            | Fact::TaskReleased(_)
            | Fact::TaskRequested { .. } => {
                let id = match *fact {
                    Fact::ExecutorChanged { executor, .. }
                    | Fact::ExecutorLoad { executor, .. } => executor,
                    Fact::TaskReleased(task) | Fact::TaskRequested { task, .. } => {
                        ExecutorId::for_task(task)
                    }
                    _ => return,
                };
                if !self.rows.contains_key(&id) {
                    return;
                }
                let Some(mut executor) = ledger
                    .executors
                    .get(&id)
                    .or_else(|| ledger.ghosts.get(&id))
                    .cloned()
                else {
                    return;
                };
                match *fact {
                    Fact::ExecutorChanged { state, .. } => executor.state = state,
                    Fact::ExecutorLoad { load, .. } => executor.load = load,
                    _ => {}
                }
                let is_believed = match fact {
                    Fact::TaskReleased(_) => false,
                    Fact::TaskRequested { .. } => true,
                    _ => ledger.is_believed(id.first_task()),
                };
                self.set_phase(id, column, phase(&executor, is_believed));
            }
            _ => {}
        }
    }
}
