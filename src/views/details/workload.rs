//! The details of a service, or of the jobs of one entry of `work`.

use super::framework::add_unless_zero;
use super::{Details, DetailsRow, Inspector};
use crate::analysis::diagnose::demand::{Depth, Survey, Wait};
use crate::analysis::plots::workload_colour;
use crate::model::Workload;
use crate::protocol::Actor;
use crate::scenario::Path;
use crate::units::text::{counted, grouped, join};
use crate::units::{SchedulerId, WorkloadId};
use crate::views::Intervention;
use crate::views::selection::Selection;

/// The button that scales an app never proposes more instances than this.
const MAX_PROPOSED_INSTANCES: u64 = 1_000_000;

/// A framework's details explain this many of its waits.
const MAX_WAITS_OF_FRAMEWORK: usize = 3;

impl Inspector<'_> {
    pub(super) fn workload(&self, id: WorkloadId) -> Details {
        let workload = self.scenario.workload(id);
        let framework = self.scenario.framework(id.scheduler);
        let kind = if workload.is_service() {
            "Service"
        } else {
            "Jobs"
        };
        let subtitle = format!("{kind} in {}: {}", framework.name, self.workload_state(id));

        let mut details = Details::titled(workload.name(), &subtitle);
        details.colour = Some(workload_colour(id, self.scenario));
        details.entry = Some(self.scenario.entry_of_workload(id));
        details.workload = Some(id);
        details
            .waits
            .extend(self.survey().wait_of(id, Depth::EveryAgent));
        details.interventions.extend(self.scaling(id));

        let mut rows = if workload.is_service() {
            let path = self.scenario.path_of_workload(id);
            details.interventions.push(Intervention::deploy(&path));
            self.service_rows(id)
        } else {
            self.job_rows(id)
        };
        let totals = self.cursor.ledger.workload(id);
        if !totals.work.used.is_empty() {
            rows.push(DetailsRow::new("Using", self.in_words(&totals.work.used)));
        }
        add_unless_zero(&mut rows, "Tasks failed", totals.work.failed);
        add_unless_zero(&mut rows, "Tasks lost", totals.work.lost);
        if !workload.constraints().is_empty() {
            rows.push(DetailsRow::new(
                "Constraints",
                join(workload.constraints(), ", "),
            ));
        }
        rows.push(self.actor_row(Actor::Scheduler(id.scheduler), "its framework"));
        details.add_section("", rows);
        details
    }

    /// The same entry in each member of a group of frameworks.
    pub(super) fn workload_in_group(&self, path: &Path, ids: &[WorkloadId]) -> Details {
        let subtitle = format!("In each of {}", counted(ids.len() as u64, "framework"));
        let mut details = Details::titled(path.last(), &subtitle);
        details.entry = Some(path.clone());
        let row =
            |&id: &WorkloadId| self.workload_row(id, &self.scenario.framework(id.scheduler).name);
        details.add_section("", ids.iter().map(row));
        details
    }

    pub(super) fn workload_row(&self, id: WorkloadId, label: &str) -> DetailsRow {
        let selection = Selection::Workload(self.scenario.path_of_workload(id));
        DetailsRow::new(label, self.workload_state(id)).linked_to(selection)
    }

    /// Why the first few of a framework's workloads that wait are doing so.
    pub(super) fn first_waits(&self, scheduler: SchedulerId) -> Vec<Wait> {
        let survey = self.survey();
        let workloads = self.scenario.workloads_of(scheduler);
        let waits = workloads.filter_map(|id| survey.wait_of(id, Depth::Cause));
        waits.take(MAX_WAITS_OF_FRAMEWORK).collect()
    }

    /// Offers to scale a service to twice the largest size that the scenario gives it.
    pub(super) fn scaling(&self, id: WorkloadId) -> Option<Intervention> {
        let Workload::Service(app) = self.scenario.workload(id) else {
            return None;
        };
        let sizes = app.scalings.iter().map(|scaling| scaling.instances);
        let largest = sizes.max().unwrap_or(0);
        let instances = (largest * 2).clamp(1, MAX_PROPOSED_INSTANCES);
        Some(Intervention::scale(
            &self.scenario.path_of_workload(id),
            instances,
        ))
    }

    fn survey(&self) -> Survey<'_> {
        Survey::new(&self.cursor.simulation, &self.cursor.ledger, self.now)
    }

    /// A few words, such as `40 of 45 running`.
    fn workload_state(&self, id: WorkloadId) -> String {
        let totals = self.cursor.ledger.workload(id);
        if totals.is_service {
            let running = grouped(totals.work.running);
            return format!("{running} of {} running", grouped(totals.wanted));
        }
        let unfinished = counted(totals.jobs_unfinished(), "job");
        match totals.work.waiting {
            0 => format!("{unfinished} unfinished"),
            waiting => format!(
                "{unfinished} unfinished, {} waiting",
                counted(waiting, "task")
            ),
        }
    }

    fn service_rows(&self, id: WorkloadId) -> Vec<DetailsRow> {
        let totals = self.cursor.ledger.workload(id);
        let mut rows = vec![
            DetailsRow::new("Wanted", grouped(totals.wanted)),
            DetailsRow::new("Running", grouped(totals.work.running)),
        ];
        if let Some(health) = totals.health {
            rows.push(DetailsRow::new("Healthy", grouped(health.healthy)));
        }
        if let Some(lowest) = totals.lowest_running {
            rows.push(DetailsRow::new(
                "Lowest since it was whole",
                grouped(lowest),
            ));
        }
        if let Some(deployment) = totals.deployment {
            let outcome = format!("It {}.", deployment.in_words(totals.wanted));
            rows.push(DetailsRow::new("Deployment", outcome));
        }
        let short = totals.shortage(self.now).time;
        rows.push(DetailsRow::new("Short so far for", short.in_words()));
        rows
    }

    fn job_rows(&self, id: WorkloadId) -> Vec<DetailsRow> {
        let totals = self.cursor.ledger.workload(id);
        let over = totals.jobs_submitted - totals.jobs_unfinished();
        let finished = over - totals.jobs_failed - totals.jobs_lost;
        let mut rows = vec![
            DetailsRow::new("Jobs submitted", grouped(totals.jobs_submitted)),
            DetailsRow::new("Jobs finished", grouped(finished)),
        ];
        add_unless_zero(&mut rows, "Jobs failed", totals.jobs_failed);
        add_unless_zero(&mut rows, "Jobs lost", totals.jobs_lost);
        rows.push(DetailsRow::new(
            "Tasks finished",
            grouped(totals.work.work_finished),
        ));
        rows.push(DetailsRow::new(
            "Longest wait so far",
            totals.longest_wait(self.now).in_words(),
        ));
        rows
    }
}
