//! Fills in the row of each executor, as it goes through its phases.

use super::plotter::SearchMatches;
use super::{Ending, ExecutorRow, Phase, Steps, executor_colour};
use crate::analysis::diagnose::explain::why_ended;
use crate::analysis::observe::ledger::{Executor, Ledger};
use crate::protocol::{ExecutorEndReason, ExecutorState, Fact};
use crate::units::{ExecutorId, IdMap, Order};

/// Executors beyond this many in one window are only counted.
const MAX_ROWS: usize = 400;

/// The [`ExecutorRow`]s of a window, while they are being filled in.
pub(super) struct ExecutorRows {
    rows: Vec<ExecutorRow>,
    left_out: u64,
    /// The index of the row of each executor that is alive, or is believed to be.
    open_rows: IdMap<ExecutorId, usize>,
    /// An executor gets a row if its framework or its agent matches the search.
    matches: SearchMatches,
}

impl ExecutorRows {
    pub fn new(matches: SearchMatches) -> Self {
        Self {
            rows: Vec::new(),
            left_out: 0,
            open_rows: IdMap::default(),
            matches,
        }
    }

    pub fn rows(&self) -> &[ExecutorRow] {
        &self.rows
    }

    /// Returns how many executors matched the search, but were too many to get a row.
    pub fn left_out(&self) -> u64 {
        self.left_out
    }

    /// Starts a row at the window's left edge for each executor from before the window.
    pub fn start(&mut self, ledger: &Ledger) {
        let alive = ledger.executors.iter();
        let mut executors: Vec<_> = alive.chain(ledger.ghost_executors.iter()).collect();
        executors.order_by_key(|(_, executor)| executor.started);
        for (id, executor) in executors {
            self.add_row(id, executor, 0, ledger);
        }
    }

    /// Adds a fact from the open `column`. The ledger does not yet include it.
    #[inline]
    pub fn record(&mut self, fact: &Fact<'_>, column: u32, ledger: &Ledger) {
        match *fact {
            Fact::ExecutorStarted {
                executor: id,
                agent,
                shape,
                is_shared,
            } => {
                let executor = Executor::starting(agent, shape, is_shared, ledger.now);
                self.add_row(id, &executor, column, ledger);
            }
            Fact::ExecutorEnded { executor, why } => self.record_ending(executor, why, ledger),
            Fact::ExecutorChanged { executor, state } => {
                self.update(executor, column, ledger, |status| status.state = state);
            }
            Fact::ExecutorLoad { executor, load } => {
                self.update(executor, column, ledger, |status| status.load = load);
            }
            Fact::TaskRequested { task, .. } => {
                let executor = ExecutorId::for_task(task);
                self.update(executor, column, ledger, |status| status.is_believed = true);
            }
            Fact::TaskReleased(task) => {
                let executor = ExecutorId::for_task(task);
                self.update(executor, column, ledger, |status| {
                    status.is_believed = false;
                });
            }
            _ => {}
        }
    }

    fn add_row(&mut self, id: ExecutorId, executor: &Executor, column: u32, ledger: &Ledger) {
        let scheduler = id.framework.scheduler;
        let matches_search = self.matches.frameworks[scheduler.index()]
            || self.matches.agents[executor.agent.index()];
        if !matches_search {
            return;
        }
        if self.rows.len() >= MAX_ROWS {
            self.left_out += 1;
            return;
        }
        let scenario = &ledger.scenario;
        let phase = ExecutorStatus::new(id, executor, ledger).phase();
        self.open_rows.insert(id, self.rows.len());
        self.rows.push(ExecutorRow {
            framework: scenario.framework(scheduler).name.clone(),
            owner: executor.owner(id, scenario).into(),
            colour: executor_colour(id, executor, scenario),
            registration: id.framework.number,
            number: id.number,
            agent: scenario.agent(executor.agent).name.clone(),
            size: scenario.catalog.in_words(&executor.resources()),
            phases: Steps::starting_with(column, phase),
            ending: None,
            folded: 0,
        });
    }

    fn record_ending(&mut self, id: ExecutorId, reason: ExecutorEndReason, ledger: &Ledger) {
        let Some(&index) = self.open_rows.get(&id) else {
            return;
        };
        let ended = ledger.ending_of(id, reason);
        self.rows[index].ending = Some(Ending {
            at: ledger.now,
            why: why_ended(&ended, &ledger.scenario).to_string(),
        });
    }

    /// Moves an executor to the phase that it will be in once the ledger has made `change`.
    fn update(
        &mut self,
        id: ExecutorId,
        column: u32,
        ledger: &Ledger,
        change: impl FnOnce(&mut ExecutorStatus),
    ) {
        let Some(&index) = self.open_rows.get(&id) else {
            return;
        };
        let Some(executor) = ledger
            .executors
            .get(&id)
            .or_else(|| ledger.ghost_executors.get(&id))
        else {
            return;
        };
        let mut status = ExecutorStatus::new(id, executor, ledger);
        change(&mut status);

        let phases = &mut self.rows[index].phases;
        let phase = status.phase();
        if phase == Phase::Ended {
            self.open_rows.remove(&id);
            end_phases(phases, column);
        } else {
            enter_phase(phases, column, phase);
        }
    }
}

/// Of several phases within one column, only the last is kept.
fn enter_phase(phases: &mut Steps<Phase>, column: u32, phase: Phase) {
    // A ghost may be dropped again by `end_phases`, so it must not replace the row's only phase.
    let keeps_previous = phase == Phase::Ghost && phases.as_slice().len() == 1;
    if !keeps_previous {
        phases.pop_if(|last| last.column == column);
    }
    phases.record(column, phase);
}

fn end_phases(phases: &mut Steps<Phase>, column: u32) {
    // Every executor is a ghost until the news of its end reaches its framework. That is worth
    // showing only if it lasts beyond the next column.
    let brief_ghost = phases.pop_if(|last| last.value == Phase::Ghost && column <= last.column + 1);
    let end = brief_ghost.map_or(column, |ghost| ghost.column);
    if phases.as_slice().is_empty() {
        phases.push(end, Phase::Staging);
    }
    // An executor that lived for less than a column must still be seen.
    let start = phases.as_slice()[0].column;
    phases.push(end.max(start + 1), Phase::Ended);
}

/// What an executor's [`Phase`] depends on.
struct ExecutorStatus {
    state: ExecutorState,
    load: u64,
    /// A shared executor is nobody's task, so its framework has no belief about it.
    is_shared: bool,
    /// Whether its framework counts its task as live.
    is_believed: bool,
}

impl ExecutorStatus {
    fn new(id: ExecutorId, executor: &Executor, ledger: &Ledger) -> Self {
        Self {
            state: executor.state,
            load: executor.load,
            is_shared: executor.is_shared,
            is_believed: ledger.is_believed(id.first_task()),
        }
    }

    fn phase(&self) -> Phase {
        let is_counted = !self.is_shared && self.is_believed;
        let is_given_up = !self.is_shared && !self.is_believed;
        match self.state {
            ExecutorState::Terminated if is_counted => Phase::Ghost,
            ExecutorState::Terminated => Phase::Ended,
            ExecutorState::Terminating => Phase::Stopping,
            ExecutorState::Registering | ExecutorState::Running if is_given_up => Phase::Stray,
            ExecutorState::Registering => Phase::Staging,
            ExecutorState::Running if self.load == 0 => Phase::Idle,
            ExecutorState::Running => Phase::Busy(self.load),
        }
    }
}
