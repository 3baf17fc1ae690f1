//! Work that no agent could take even if it were empty.
//!
//! Every agent of the scenario counts, including one that has yet to join or is away for a while.

use crate::allocator::eligibility::Obstacle;
use crate::analysis::observe::ledger::Ledger;
use crate::frameworks::{TaskShape, profile};
use crate::protocol::FrameworkInfo;
use crate::units::text::grouped;
use crate::units::{AgentId, IdMap, ResourceRequest, Resources, SchedulerId, Time};

/// Which frameworks have work that can never fit.
///
/// Finding out can take a search of every agent. So it is done once for each framework, when that
/// first has work waiting, and again only if an agent's resources change.
#[derive(Default)]
pub struct UnschedulableWork {
    verdicts: IdMap<SchedulerId, Verdict>,
    /// The [`Ledger::agent_totals_revision`] for which the verdicts hold.
    agent_totals_revision: u64,
    now: Time,
}

enum Verdict {
    AllFits,
    /// The earliest of the framework's work that does not fit.
    NeverFits(Misfit),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    /// When the work is first wanted.
    from: Time,
    /// The rest of a sentence that begins with the framework's name.
    reason: String,
}

/// How near an empty agent comes to taking a task. The nearest agent of all gives the reason.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    TooSmall,
    Inactive,
    /// It is reserved for another role, or kept for GPU frameworks.
    NotOffered,
    FailsConstraints,
    Fits,
}

impl UnschedulableWork {
    pub fn update(&mut self, ledger: &Ledger) {
        self.now = ledger.now;
        if self.agent_totals_revision != ledger.agent_totals_revision() {
            self.agent_totals_revision = ledger.agent_totals_revision();
            self.verdicts.clear();
        }
        for id in ledger.scenario.scheduler_ids() {
            let framework = ledger.framework(id);
            if framework.waiting > 0
                && let Some(next_need) = &framework.next_need
            {
                self.verdicts
                    .get_or_insert_with(id, || judge(id, next_need, ledger));
            }
        }
    }

    /// Why some work that the framework has wanted by now can never fit, if any cannot.
    pub fn reason(&self, id: SchedulerId) -> Option<&str> {
        match self.verdicts.get(&id)? {
            Verdict::NeverFits(misfit) if misfit.from <= self.now => Some(&misfit.reason),
            Verdict::NeverFits(_) | Verdict::AllFits => None,
        }
    }
}

fn judge(id: SchedulerId, next_need: &ResourceRequest, ledger: &Ledger) -> Verdict {
    let spec = &ledger.scenario.framework(id).spec;
    let shapes = profile(spec).task_shapes(&spec.work, next_need);
    let misfits = shapes
        .iter()
        .filter_map(|shape| misfit(shape, &spec.info, ledger));
    misfits.min().map_or(Verdict::AllFits, Verdict::NeverFits)
}

/// Why the empty cluster cannot take this shape of task, or a whole gang of it, if it cannot.
fn misfit(shape: &TaskShape<'_>, info: &FrameworkInfo, ledger: &Ledger) -> Option<Misfit> {
    let mut nearest = Fit::TooSmall;
    let mut room: u64 = 0;
    for agent in ledger.scenario.agent_ids() {
        let fit = fit_on(agent, shape, info, ledger);
        nearest = nearest.max(fit);
        if fit == Fit::Fits {
            room = room.saturating_add(room_on(agent, shape, info, ledger));
        }
        if room >= shape.gang_size {
            return None;
        }
    }

    let size = ledger.scenario.catalog.in_words(&shape.need.scalars);
    let reason = match nearest {
        Fit::TooSmall => format!("has work of {size}, and no agent is that large."),
        Fit::Inactive => format!("has work of {size}, and every agent that large is inactive."),
        Fit::NotOffered => format!(
            "has work of {size}, and every agent that large is reserved for another role or kept \
             for GPU frameworks."
        ),
        Fit::FailsConstraints => {
            format!("has work of {size} whose constraints no agent of that size meets.")
        }
        Fit::Fits => format!(
            "needs {} tasks of {size} at once, and the empty cluster has room for {}.",
            grouped(shape.gang_size),
            grouped(room)
        ),
    };
    Some(Misfit {
        from: shape.from,
        reason,
    })
}

fn fit_on(agent: AgentId, shape: &TaskShape<'_>, info: &FrameworkInfo, ledger: &Ledger) -> Fit {
    let eligibility = ledger.eligibility();
    let total = ledger.agent_total(agent);
    let mut is_offered = false;
    for &role in &info.roles {
        match eligibility.check_empty_agent(info, role, total, shape.need) {
            Ok(()) => is_offered = true,
            Err(Obstacle::TooLarge(_)) => return Fit::TooSmall,
            Err(_) => {}
        }
    }
    // This is the setting, which holds for the whole run, and not a drain or a disconnection.
    let member = ledger.scenario.agent(agent);
    if member.spec.is_inactive {
        Fit::Inactive
    } else if !is_offered {
        Fit::NotOffered
    } else if !shape.admits(&member.info()) {
        Fit::FailsConstraints
    } else {
        Fit::Fits
    }
}

/// The most tasks of one gang that an empty agent could take.
///
/// Each task is launched under one role, and the roles compete for what is unreserved. So there
/// can be no more than the roles could take separately, nor than they could take as one.
fn room_on(agent: AgentId, shape: &TaskShape<'_>, info: &FrameworkInfo, ledger: &Ledger) -> u64 {
    let eligibility = ledger.eligibility();
    let total = ledger.agent_total(agent);
    let mut separately: u64 = 0;
    for &role in &info.roles {
        let usable = eligibility.usable_by(role, total);
        separately = separately.saturating_add(times_that_fit(shape.need, &usable));
    }
    let any_role_may_use = |owner| {
        let mut roles = info.roles.iter();
        roles.any(|&role| eligibility.may_use(role, owner))
    };
    let as_one = times_that_fit(shape.need, &total.filter_by_role(any_role_may_use));
    separately.min(as_one).min(shape.max_per_agent)
}

/// How many times the scalars of `need` fit in `resources`.
fn times_that_fit(need: &ResourceRequest, resources: &Resources) -> u64 {
    let mut times = u64::MAX;
    for (kind, amount) in need.scalars.iter() {
        times = times.min(resources.amount(kind).thousandths() / amount.thousandths());
    }
    times
}
