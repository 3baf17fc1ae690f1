//! Work that no agent could take even if it were empty.

use std::collections::BTreeMap;

use crate::analysis::observe::ledger::Ledger;
use crate::model::Constraint;
use crate::model::{AgentSpec, FrameworkKind, Member};
use crate::scenario::Scenario;
use crate::units::text::grouped;
use crate::units::{IdMap, ResourceKind, ResourceRequest, Resources, SchedulerId, Time};

/// What the allocator would ever offer the framework of the agent.
pub fn usable_by(scheduler: SchedulerId, agent: &AgentSpec, scenario: &Scenario) -> Resources {
    let info = &scenario.framework(scheduler).spec.info;
    let kept_for_gpus = scenario.allocator.filter_gpu_resources
        && !info.gpu_resources
        && !agent.resources.amount(ResourceKind::GPUS).is_zero();
    let is_own = |owner| {
        info.roles
            .iter()
            .any(|&role| scenario.catalog.may_use(role, owner))
    };
    agent
        .resources
        .only(|owner| !agent.is_inactive && !kept_for_gpus && is_own(owner))
}

/// For each framework that has had work waiting: from when some of it cannot fit, and why.
#[derive(Default)]
pub struct UnschedulableWork {
    known: IdMap<SchedulerId, Option<(Time, String)>>,
    now: Time,
}

impl UnschedulableWork {
    pub fn update(&mut self, ledger: &Ledger) {
        self.now = ledger.now;
        for (scheduler, tally) in ledger.scenario.scheduler_ids().zip(&ledger.frameworks) {
            if let Some(need) = tally.next_need.as_ref().filter(|_| tally.waiting > 0) {
                self.known.get_or_insert_with(scheduler, || {
                    first_misfit(scheduler, need, &ledger.scenario)
                });
            }
        }
    }

    pub fn of(&self, scheduler: SchedulerId) -> Option<&str> {
        self.known
            .get(&scheduler)?
            .as_ref()
            .filter(|(from, _)| *from <= self.now)
            .map(|(_, why)| &**why)
    }
}

fn first_misfit(
    scheduler: SchedulerId,
    next: &ResourceRequest,
    scenario: &Scenario,
) -> Option<(Time, String)> {
    let spec = &scenario.framework(scheduler).spec;
    let meets = |constraints: &[Constraint], agent: &Member<AgentSpec>| {
        constraints.iter().all(|constraint| {
            constraint.holds(agent.field(&constraint.field).as_deref(), &BTreeMap::new())
        })
    };
    let check =
        |need: &ResourceRequest,
         admits: &dyn Fn(&Member<AgentSpec>) -> bool,
         together: (u64, u64)| { misfit(scheduler, need, admits, together, scenario) };
    const ALONE: (u64, u64) = (1, 1);
    match &spec.kind {
        FrameworkKind::Marathon(marathon) => {
            let wanted = marathon
                .apps
                .iter()
                .filter_map(|app| Some((app, app.sizes.iter().find(|(_, size)| *size > 0)?.0)));
            wanted
                .filter_map(|(app, at)| {
                    Some((
                        at,
                        check(&app.need, &|agent| meets(&app.constraints, agent), ALONE)?,
                    ))
                })
                .min()
        }
        FrameworkKind::Custom(custom) => {
            let stages = spec.work.iter().flat_map(|work| {
                work.stages
                    .iter()
                    .filter(|stage| stage.tasks > 0)
                    .map(move |stage| (work, stage))
            });
            let misfits = stages.filter_map(|(work, stage)| {
                let together = if work.gang {
                    (stage.tasks, custom.tasks_per_offer)
                } else {
                    ALONE
                };
                Some((
                    work.at,
                    check(
                        &stage.need,
                        &|agent| meets(&work.constraints, agent),
                        together,
                    )?,
                ))
            });
            misfits.min()
        }
        FrameworkKind::Spark(spark) => Some((
            Time::ZERO,
            check(
                next,
                &|agent| spark.constraints.admit(&agent.spec.attributes),
                ALONE,
            )?,
        )),
        FrameworkKind::Jenkins(jenkins) => Some((
            Time::ZERO,
            check(next, &|agent| jenkins.admits(&agent.spec.attributes), ALONE)?,
        )),
    }
}

/// `together` is how many must fit at once, and the most that one agent may take.
fn misfit(
    scheduler: SchedulerId,
    need: &ResourceRequest,
    admits: &dyn Fn(&Member<AgentSpec>) -> bool,
    together: (u64, u64),
    scenario: &Scenario,
) -> Option<String> {
    let (count, most_each) = together;
    let copies = |agent: &Member<AgentSpec>| {
        let usable = usable_by(scheduler, &agent.spec, scenario);
        let by_kind = need
            .scalars
            .iter()
            .map(|(kind, amount)| usable.amount(kind).thousandths() / amount.thousandths());
        if usable.fits(need).is_ok() && admits(agent) {
            by_kind.fold(most_each, u64::min)
        } else {
            0
        }
    };
    let mut room = 0;
    if scenario.agents.iter().any(|agent| {
        room += copies(agent);
        room >= count
    }) {
        return None;
    }
    let size = scenario.catalog.in_words(&need.scalars);
    let any =
        |test: &dyn Fn(&AgentSpec) -> bool| scenario.agents.iter().any(|agent| test(&agent.spec));
    Some(if room > 0 {
        format!(
            "needs {} tasks of {size} at once, and the empty cluster has room for {}.",
            grouped(count),
            grouped(room)
        )
    } else if any(&|agent| usable_by(scheduler, agent, scenario).fits(need).is_ok()) {
        format!("has work of {size} whose constraints no agent of that size meets.")
    } else if any(&|agent| !agent.is_inactive && agent.resources.fits(need).is_ok()) {
        format!(
            "has work of {size}, and every agent that large is reserved for another role or kept for GPU frameworks."
        )
    } else if any(&|agent| agent.resources.fits(need).is_ok()) {
        format!("has work of {size}, and every agent that large is inactive.")
    } else {
        format!("has work of {size}, and no agent is that large.")
    })
}
