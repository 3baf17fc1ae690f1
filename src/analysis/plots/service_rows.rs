//! A row for each service, with its instances running and wanted.

use serde::{Deserialize, Serialize};

use super::{Steps, workload_colour};
use crate::analysis::observe::ledger::Ledger;
use crate::scenario::{Path, Scenario};
use crate::units::WorkloadId;
use crate::units::text::matches_search;

/// Only this many services get a row. A search finds the others.
const MAX_ROWS: usize = 400;

/// What the plots show of one service. The values are those at the end of each column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServiceRow {
    pub id: WorkloadId,
    /// Its name, with its framework's if more than one framework has services.
    pub label: String,
    pub path: Path,
    /// An index into the palette.
    pub colour: usize,
    pub running: Steps<u64>,
    pub wanted: Steps<u64>,
}

/// The rows of a window.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServiceRows {
    pub rows: Vec<ServiceRow>,
    /// How many more services there are.
    pub left_out: usize,
}

impl ServiceRows {
    pub(super) fn new(scenario: &Scenario, search: &str) -> Self {
        let frameworks = scenario.frameworks.iter();
        let owners = frameworks.filter(|framework| !framework.spec.services().is_empty());
        let has_one_owner = owners.count() == 1;

        let mut services = Self::default();
        for id in scenario.workload_ids() {
            let workload = scenario.workload(id);
            let framework = &scenario.framework(id.scheduler).name;
            let is_match =
                matches_search(workload.name(), search) || matches_search(framework, search);
            if !workload.is_service() || !is_match {
                continue;
            }
            if services.rows.len() == MAX_ROWS {
                services.left_out += 1;
                continue;
            }
            let label = if has_one_owner {
                workload.name().to_string()
            } else {
                scenario.title_of_workload(id)
            };
            services.rows.push(ServiceRow {
                id,
                label,
                path: scenario.path_of_workload(id),
                colour: workload_colour(id, scenario),
                running: Steps::default(),
                wanted: Steps::default(),
            });
        }
        services
    }

    pub(super) fn close_column(&mut self, column: u32, ledger: &Ledger) {
        for row in &mut self.rows {
            let totals = ledger.workload(row.id);
            row.running.record(column, totals.work.running);
            row.wanted.record(column, totals.wanted);
        }
    }
}
