//! Writes the tasks that a log shows, each with its real time of launch and its real length.

use std::collections::BTreeMap;

use super::{Framework, Launch, Log};
use crate::import::marathon::app_entry;
use crate::import::table::{Table, spelled};
use crate::model::{App, KindName, KindSettings, ListedJob, Scaling, Work};
use crate::scenario::settings::tables;
use crate::units::{Duration, ResourceKind, ResourceRequest, Scalar};

/// Each batch of a Marathon's is an app. With more than this, it is replayed as a custom framework.
const MAX_APPS: usize = 200;

/// What tasks must have in common to be one entry of work: all that a line of a list cannot say.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Extras {
    resources: String,
    ports: u64,
}

/// Tasks of one size that start and end together.
struct Batch {
    job: ListedJob,
    need: ResourceRequest,
}

impl Log {
    /// The entry of a framework that is simulated as Marathon, if this one is.
    pub(super) fn marathon_entry(&self, framework: &Framework) -> Option<Table> {
        let batches: Vec<Batch> = self.batches(framework).into_values().flatten().collect();
        if !framework.is_marathon || batches.len() > MAX_APPS {
            return None;
        }
        let mut apps = Table::default();
        for (Batch { job, need }, number) in batches.iter().zip(1..) {
            let mut app = app_entry(job.tasks, need, &self.catalog);
            app.set(App::AT, spelled(job.submitted));
            if job.duration != Duration::FOREVER {
                let mut end = Table::default();
                end.set(Scaling::AT, spelled(job.submitted + job.duration));
                end.set(Scaling::INSTANCES, 0);
                let mut scale = Table::default();
                scale.insert("end", end);
                app.nest(&tables::SCALE, scale);
            }
            apps.insert(&format!("tasks{number}"), app);
        }
        let mut entry = Table::default();
        entry.set(KindSettings::KIND, KindName::Marathon.name());
        entry.nest(&tables::APPS, apps);
        Some(entry)
    }

    pub(super) fn custom_entry(&self, framework: &Framework) -> Table {
        let mut work = Table::default();
        for ((extras, batches), number) in self.batches(framework).into_iter().zip(1..) {
            let jobs: Vec<ListedJob> = batches.iter().map(|batch| batch.job).collect();
            let mut entry = Table::default();
            entry.set_unless_empty(Work::RESOURCES, extras.resources);
            entry.set(Work::PORTS, (extras.ports > 0).then_some(extras.ports));
            entry.set(Work::JOBS, ListedJob::write_list(&jobs));
            work.insert(&format!("tasks{number}"), entry);
        }
        let mut entry = Table::default();
        entry.set(KindSettings::KIND, KindName::Custom.name());
        entry.nest(&tables::CUSTOM_WORK, work);
        entry
    }

    /// The time of the simulation by which every task has started, and has ended if it ever does.
    pub(super) fn end_of_tasks(&self) -> f64 {
        let launches = self
            .frameworks
            .iter()
            .flat_map(|framework| &framework.launches);
        let ends =
            launches.map(|launch| self.simulated_time(launch.ended_at.unwrap_or(launch.seconds)));
        ends.fold(0.0, f64::max)
    }

    fn batches(&self, framework: &Framework) -> BTreeMap<Extras, Vec<Batch>> {
        let mut by_extras: BTreeMap<Extras, Vec<Batch>> = BTreeMap::new();
        for launch in &framework.launches {
            let batch = self.batch_of_one(launch);
            if batch.job.cpus.is_zero() && batch.job.mem.is_zero() {
                continue;
            }
            let mut others = batch.need.scalars.clone();
            others.set(ResourceKind::CPUS, Scalar::default());
            others.set(ResourceKind::MEM, Scalar::default());
            let extras = Extras {
                resources: self.catalog.format_quantities(&others),
                ports: batch.need.ports,
            };
            let batches = by_extras.entry(extras).or_default();
            match batches.last_mut() {
                Some(last)
                    if ListedJob {
                        tasks: 1,
                        ..last.job
                    } == batch.job =>
                {
                    last.job.tasks += 1
                }
                _ => batches.push(batch),
            }
        }
        by_extras
    }

    fn batch_of_one(&self, launch: &Launch) -> Batch {
        let to_tenths = |seconds: f64| Duration::from_millis((seconds * 10.0).round() as u64 * 100);
        let scalars = launch.resources.quantities();
        let length = launch
            .ended_at
            .map(|end| to_tenths((end - launch.seconds).max(0.1)));
        let job = ListedJob {
            submitted: to_tenths(self.simulated_time(launch.seconds)),
            duration: length.unwrap_or(Duration::FOREVER),
            tasks: 1,
            cpus: scalars.get(ResourceKind::CPUS),
            mem: scalars.get(ResourceKind::MEM),
            real_wait: None,
        };
        let need = ResourceRequest {
            scalars,
            ports: launch.resources.port_count(),
            ..ResourceRequest::default()
        };
        Batch { job, need }
    }
}
