//! What the rest of the program knows about Marathon.

use std::rc::Rc;

use super::Marathon;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::profile::{Capabilities, Profile};
use crate::frameworks::tactics::{Change, Release, Tactic, WorkloadTactic, spell_constraints};
use crate::model::{App, Checks, GpuScheduling, MarathonSpec, Workload};
use crate::units::text::toml_key;
use crate::units::{Catalog, ResourceKind};

impl Profile for Rc<MarathonSpec> {
    fn new_scheduler(&self, setup: &SchedulerSetup) -> Box<dyn AnyScheduler> {
        boxed(Marathon::new(self.clone(), setup))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            stores_state: true,
            runs_services: true,
            times_launches_and_kills: true,
            handles_unreachable_tasks: self.follows_unreachable_strategies,
            // See `MarathonScheduler.disconnected`, at v1.5.15 and v1.9.109.
            exits_without_master: Some(self.takeover_time),
            ..Capabilities::default()
        }
    }

    fn settings_for(&self, tactic: Tactic) -> Change {
        let release = Release::new(MarathonSpec::VERSION, self.version);
        let changed = match tactic {
            Tactic::SuppressWhenIdle => release.set(MarathonSpec::SUPPRESS_OFFERS, true),
            Tactic::RefuseLongWhenIdle => release
                .set(MarathonSpec::DECLINE_OFFER_DURATION, "2mins")
                .set(MarathonSpec::REVIVE_OFFERS_FOR_NEW_APPS, true),
            Tactic::RefuseBriefly => release.set(MarathonSpec::DECLINE_OFFER_DURATION, "5secs"),
            Tactic::ReviveForNewWork if !self.revive_offers_for_new_apps => {
                release.set(MarathonSpec::REVIVE_OFFERS_FOR_NEW_APPS, true)
            }
            Tactic::RepeatRevives if self.revive_offers_repetitions < 3 => {
                release.set(MarathonSpec::REVIVE_OFFERS_REPETITIONS, 3)
            }
            Tactic::UnlimitedLaunches => release.set(MarathonSpec::LAUNCH_TOKENS, "none"),
            Tactic::DeclareGpus => release.set(MarathonSpec::GPU_RESOURCES, true),
            Tactic::ShortFailoverTimeout => release.set(MarathonSpec::FAILOVER_TIMEOUT, "20secs"),
            Tactic::AvoidMaintenance(notice) => release
                .set(MarathonSpec::MAINTENANCE_MODE, true)
                .set(MarathonSpec::DRAINING_SECONDS, notice),
            Tactic::IgnoreMaintenance => release.set(MarathonSpec::MAINTENANCE_MODE, false),
            Tactic::ShareGpuAgents => release.set(
                MarathonSpec::GPU_SCHEDULING_BEHAVIOR,
                GpuScheduling::Unrestricted,
            ),
            _ => release,
        };
        changed.into_change()
    }

    fn settings_for_workload(
        &self,
        workload: Workload,
        tactic: &WorkloadTactic,
        _catalog: &Catalog,
    ) -> Vec<String> {
        let Workload::Service(app) = workload else {
            return Vec::new();
        };
        let settings = match *tactic {
            WorkloadTactic::Constrain(ref constraints) => {
                vec![App::CONSTRAINTS.assign(spell_constraints(constraints))]
            }
            WorkloadTactic::AskForLess { .. } if app.is_pod() || app.is_resident() => Vec::new(),
            WorkloadTactic::AskForLess { kind, by } => {
                let amount = app.need.scalars.get(kind) - by;
                match kind {
                    ResourceKind::CPUS => vec![App::CPUS.assign(amount)],
                    ResourceKind::MEM => vec![App::MEM.assign(amount)],
                    ResourceKind::DISK => vec![App::DISK.assign(amount)],
                    ResourceKind::GPUS => vec![App::GPUS.assign(amount.floor())],
                    _ => Vec::new(),
                }
            }
            WorkloadTactic::AcceptAnyRole => vec![App::ACCEPTED_RESOURCE_ROLES.assign("none")],
            WorkloadTactic::ShortBackoff => vec![App::MAX_LAUNCH_DELAY_SECONDS.assign("10secs")],
            WorkloadTactic::StopFailing => {
                vec![App::FAILURE_RATE.assign(0), App::DURATION.assign("forever")]
            }
            WorkloadTactic::AnyPorts => {
                vec![
                    App::HOST_PORTS.assign("none"),
                    App::PORTS.assign(app.need.ports),
                ]
            }
            WorkloadTactic::ReplaceUnreachableAtOnce => {
                if self.follows_unreachable_strategies && !app.is_resident() {
                    vec![App::INACTIVE_AFTER_SECONDS.assign("0secs")]
                } else {
                    Vec::new()
                }
            }
            WorkloadTactic::KeepReady(part) => vec![App::MINIMUM_HEALTH_CAPACITY.assign(part)],
            WorkloadTactic::GracePeriod(period) => {
                vec![Checks::GRACE_PERIOD_SECONDS.assign(period)]
            }
            WorkloadTactic::NoLocalityWait | WorkloadTactic::NoGang => Vec::new(),
        };
        let name = toml_key(&app.name);
        let in_app = |setting| format!("apps.{name}.{setting}");
        settings.into_iter().map(in_app).collect()
    }
}
