//! What the rest of the program knows about the custom scheduler.

use std::rc::Rc;

use super::Custom;
use crate::frameworks::any_scheduler::{AnyScheduler, boxed};
use crate::frameworks::context::SchedulerSetup;
use crate::frameworks::profile::{Capabilities, Profile};
use crate::frameworks::tactics::{Change, Tactic, WorkloadTactic, spell_constraints};
use crate::model::{CustomSpec, Placement, RevivePolicy, Work, Workload};
use crate::units::Catalog;
use crate::units::text::toml_key;

impl Profile for Rc<CustomSpec> {
    fn new_scheduler(&self, setup: &SchedulerSetup) -> Box<dyn AnyScheduler> {
        boxed(Custom::new(self.clone(), setup))
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            stores_state: self.stores_state,
            ..Capabilities::default()
        }
    }

    fn settings_for(&self, tactic: Tactic) -> Change {
        let settings = match tactic {
            Tactic::DeclareGpus => vec![CustomSpec::GPU_RESOURCES.assign(true)],
            Tactic::ShortFailoverTimeout => vec![CustomSpec::FAILOVER_TIMEOUT.assign("20secs")],
            // The other tactics are policies, and a script has its own.
            _ if self.script.is_some() => Vec::new(),
            Tactic::RefuseBriefly => vec![
                CustomSpec::ACCEPT_REFUSE_SECONDS.assign("0secs"),
                CustomSpec::DECLINE_REFUSE_SECONDS.assign("5secs"),
                CustomSpec::IDLE_REFUSE_SECONDS.assign("5secs"),
            ],
            Tactic::ReviveForNewWork => vec![CustomSpec::REVIVE.assign(RevivePolicy::OnNewWork)],
            Tactic::MergeOffers => vec![CustomSpec::MERGE_OFFERS.assign(true)],
            Tactic::SuppressWhenIdle => vec![
                CustomSpec::SUPPRESS_WHEN_IDLE.assign(true),
                CustomSpec::REVIVE.assign(RevivePolicy::OnNewWork),
            ],
            Tactic::RefuseLongWhenIdle => vec![
                CustomSpec::IDLE_REFUSE_SECONDS.assign("1hrs"),
                CustomSpec::REVIVE.assign(RevivePolicy::OnNewWork),
            ],
            Tactic::HoldNoOffers => vec![CustomSpec::HOLD.assign("0secs")],
            Tactic::HoldOffersBriefly => vec![
                CustomSpec::HOLD.assign("5secs"),
                CustomSpec::HOLD_JITTER.assign("2secs"),
                CustomSpec::DECLINE_REFUSE_SECONDS.assign("30secs"),
            ],
            Tactic::HoldAndMergeOffers => vec![
                CustomSpec::HOLD.assign("forever"),
                CustomSpec::MERGE_OFFERS.assign(true),
            ],
            Tactic::OneTaskPerOffer => vec![
                CustomSpec::TASKS_PER_OFFER.assign(1),
                CustomSpec::ACCEPT_REFUSE_SECONDS.assign(0),
            ],
            Tactic::PackTightly => vec![CustomSpec::PLACEMENT.assign(Placement::BestFit)],
            _ => Vec::new(),
        };
        settings.into()
    }

    fn settings_for_workload(
        &self,
        workload: Workload,
        tactic: &WorkloadTactic,
        catalog: &Catalog,
    ) -> Vec<String> {
        let Workload::Jobs(work) = workload else {
            return Vec::new();
        };
        let setting = match *tactic {
            WorkloadTactic::Constrain(ref constraints) => {
                Work::CONSTRAINTS.assign(spell_constraints(constraints))
            }
            WorkloadTactic::AskForLess { kind, by }
                if work.stages.len() == 1 && work.listed.is_none() =>
            {
                let mut need = work.stages[0].need.scalars.clone();
                need.set(kind, need.get(kind) - by);
                Work::RESOURCES.assign(catalog.format_quantities(&need))
            }
            WorkloadTactic::NoLocalityWait => Work::LOCALITY_WAIT.assign("0secs"),
            WorkloadTactic::NoGang => Work::GANG.assign(false),
            WorkloadTactic::StopFailing if work.failure_rate > 0.0 => Work::FAILURE_RATE.assign(0),
            _ => return Vec::new(),
        };
        vec![format!("work.{}.{setting}", toml_key(&work.name))]
    }
}
