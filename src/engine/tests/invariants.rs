//! What must hold of every run, whatever its scenario.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::select;

use super::generated::{cluster, faults, master, parse};
use crate::analysis::{Digest, Outcome};
use crate::engine::{Moment, RunStatus, Simulation, Snapshots, Step};
use crate::model::QuotaRoleInStageTwo;
use crate::protocol::{Actor, Fact, Grant, Message, Observer, ToAllocator, ToMaster};
use crate::scenario::tests::seeded;
use crate::units::{AgentId, Quantities, Resources, TaskId, Time};

/// Settings that must not stop a framework from recovering, whichever of them it has.
const RECOVERY_VARIANTS: &[&str] = &[
    "",
    "failover_timeout = 60",
    "partition_aware = true",
    "checkpoint = false",
    "executor_resources = 'cpus:0.5'",
];

/// Everything offered or used, with what is on its way between the master and its allocator.
fn claims(simulation: &Simulation) -> Vec<Grant> {
    let cluster = simulation.cluster();
    let mut claims: Vec<Grant> = cluster
        .master
        .bookings()
        .map(|booking| booking.to_grant())
        .collect();
    for offer in cluster.master.offers().values() {
        claims.push(offer.clone().into_grant());
    }
    claims.extend(claims_in_flight(simulation));
    // Removing a framework releases all that it held, ahead of anything still on its way.
    claims.retain(|claim| cluster.allocator.core.knows(claim));
    claims
}

/// The resources in messages within the present master's process, apart from those that are void.
fn claims_in_flight(simulation: &Simulation) -> Vec<Grant> {
    let master = &simulation.cluster().master;
    let incarnation = simulation.mailbox(Actor::Master).incarnation;
    let mut claims = Vec::new();
    for envelope in simulation.undelivered() {
        if envelope.incarnation != incarnation {
            continue;
        }
        match envelope.payload.as_message() {
            Some(Message::Master(ToMaster::Allocated {
                grants,
                removals_seen,
            })) => {
                for grant in grants {
                    if !master.was_removed_since(grant.agent, *removals_seen) {
                        claims.push(grant.clone());
                    }
                }
            }
            Some(Message::Master(ToMaster::FinishAccept {
                offered,
                removals_seen,
                ..
            })) if !master.was_removed_since(offered.agent, *removals_seen) => {
                claims.push(Grant::clone(offered));
            }
            Some(Message::Allocator(ToAllocator::Recover { returned, .. })) => {
                claims.push(Grant::clone(returned));
            }
            _ => {}
        }
    }
    claims
}

/// The total of each agent, except those whose removal, return or new reservation is on its way to
/// the allocator. The allocator's books on those are a step behind.
fn settled_totals(simulation: &Simulation) -> BTreeMap<AgentId, Resources> {
    let config = simulation.config();
    let mut totals = BTreeMap::new();
    for agent in config.agent_ids() {
        let declared = &config.agent(agent).spec.resources;
        let total = simulation
            .cluster()
            .master
            .agent_total(agent)
            .unwrap_or(declared);
        // Reservations move resources between roles, and neither make nor lose any.
        assert_eq!(total.quantities(), declared.quantities());
        assert_eq!(total.port_count(), declared.port_count());
        totals.insert(agent, total.clone());
    }
    for envelope in simulation.undelivered() {
        if let Some(Message::Allocator(ToAllocator::Convert { from, .. })) =
            envelope.payload.as_message()
        {
            totals.remove(&from.agent);
        }
        if let Some(Message::Allocator(
            ToAllocator::AddAgent { agent, .. } | ToAllocator::RemoveAgent(agent),
        )) = envelope.payload.as_message()
        {
            totals.remove(agent);
        }
    }
    totals
}

/// Asserts that each agent's claims and what the allocator has free add up to its total. Taking
/// each claim out of the total in turn also shows that no two overlap.
fn assert_conserved(simulation: &Simulation) {
    let position = simulation.position();
    let mut unclaimed = settled_totals(simulation);
    for claim in claims(simulation) {
        let Some(left) = unclaimed.get_mut(&claim.agent) else {
            continue;
        };
        assert!(
            left.contains(&claim.resources),
            "given out twice at {position:?}: {claim:?}"
        );
        *left -= &claim.resources;
    }
    for (agent, left) in unclaimed {
        if let Some(free) = simulation.cluster().allocator.core.free(agent) {
            assert_eq!(*free, left, "{agent:?} at {position:?}");
        }
    }
}

/// Asserts that no role holds more than its quota limit, in the versions that enforce limits. As in
/// Mesos, a limit binds neither reservations nor subroles.
fn assert_within_limits(simulation: &Simulation) {
    let config = simulation.config();
    if config.allocator.quota_role_in_stage_two != QuotaRoleInStageTwo::ToLimits {
        return;
    }
    let claims = claims(simulation);
    for role in &config.roles {
        let mut held = Quantities::default();
        for claim in claims.iter().filter(|claim| claim.role == role.role) {
            held += &claim.resources.unreserved.scalars;
        }
        for &(kind, limit) in &role.quota.limits {
            assert!(held.get(kind) <= limit, "{held:?} passes {role:?}");
        }
    }
}

/// An observer that fails when a task changes state after its end.
#[derive(Default)]
struct EndedTasks(BTreeSet<TaskId>);

impl Observer for EndedTasks {
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        let Fact::TaskChanged { task, to, .. } = *fact else {
            return;
        };
        assert!(
            !self.0.contains(&task),
            "{task:?} became {to:?} at {now:?}, after its end"
        );
        if to.is_terminal() {
            self.0.insert(task);
        }
    }
}

/// The running counts of filters agree with a look at every filter.
fn assert_filters_are_counted(simulation: &Simulation) {
    let allocator = &simulation.cluster().allocator.core;
    let now = simulation.position().time;
    let mut expected = vec![0; simulation.config().frameworks.len()];
    for filter in allocator.filters(now) {
        expected[filter.framework.scheduler.index()] += 1;
    }
    assert_eq!(allocator.count_filters(expected.len(), now), expected);
}

/// Runs a scenario to its end, and checks after every event that resources are conserved and that
/// no task has changed after its end.
fn assert_sound_under_faults(text: &str) {
    let mut simulation = Simulation::new(parse(text).config.clone());
    let mut ended_tasks = EndedTasks::default();
    while simulation.step_towards(Moment::END, &mut ended_tasks) == Step::Handled {
        assert_conserved(&simulation);
        assert_filters_are_counted(&simulation);
    }
    let ledger = Outcome::simulate(parse(text), &mut (), |_| {})
        .recorder
        .ledger;
    for tally in &ledger.frameworks {
        let ended = tally.work.finished + tally.work.failed + tally.work.killed + tally.work.lost;
        assert!(tally.work.running + ended <= tally.work.launched);
    }
}

/// A scenario in which one well-behaved framework has 40 tasks to run, and an hour to do it in.
///
/// It has an offer timeout, because nothing else gets back an offer whose message was lost. An agent
/// whose reactivation came too early stays drained, so an operator ends the faults with a roll.
fn recovery_scenario(seed: i32, master: &str, variant: &str, faults: &str) -> String {
    let version = master.split(',').next().unwrap();
    format!(
        "duration = '1h'
        seed = {seed}
        master = {{ {version}, offer_timeout = 30 }}
        agents.a0 = {{ count = 3, resources = 'cpus:3;mem:4096' }}
        events.last = {{ at = 400, do = 'roll', target = 'agents', batch = 3 }}
        {faults}
        [frameworks.f]
        kind = 'custom'
        preset = 'well-behaved'
        reconcile_interval = 60
        restart_after = 5
        {variant}
        work.w = {{ tasks = 40, duration = 'exponential(10s)' }}"
    )
}

fn master_with_implicit_reconciliation() -> impl Strategy<Value = String> {
    master().prop_filter("it needs implicit reconciliation", |master| {
        !master.contains("'0.1")
    })
}

/// Asserts that a run has the same digest unbroken as when it is carried on from any of the
/// snapshots that are taken every `spacing` events.
pub(super) fn assert_snapshots_agree(text: &str, spacing: u64) {
    let scenario = parse(text);
    let mut unbroken = Digest::new(&scenario);
    Simulation::new(scenario.config.clone()).run_until(Moment::END, &mut unbroken);

    let mut digest = Digest::new(&scenario);
    let mut simulation = Simulation::new(scenario.config.clone());
    let mut snapshots = Snapshots::new(&simulation, digest.clone());
    while simulation.run_towards(Moment::END, spacing, &mut digest) == RunStatus::OutOfBudget {
        snapshots.keep(&simulation, digest.clone());
    }
    for (mut simulation, mut digest) in snapshots.all().iter().cloned() {
        simulation.run_until(Moment::END, &mut digest);
        assert_eq!(digest.to_string(), unbroken.to_string());
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn under_faults_resources_are_conserved_and_ended_tasks_stay_ended(
        cluster in cluster(),
        faults in faults(),
    ) {
        let longer = cluster.replace("duration = 40", "duration = 150\nmax_events = 6000");
        assert_sound_under_faults(&format!("{longer}{faults}"));
    }

    #[test]
    fn once_faults_stop_a_reconciling_framework_learns_the_truth_and_finishes(
        seed in 0..1000,
        master in master_with_implicit_reconciliation(),
        variant in select(RECOVERY_VARIANTS),
        faults in faults(),
    ) {
        let scenario = parse(&recovery_scenario(seed, &master, variant, &faults));
        let ledger = Outcome::simulate(scenario, &mut (), |_| {}).recorder.ledger;
        let tally = &ledger.frameworks[0];
        prop_assert_eq!(tally.work.work_finished, 40);
        prop_assert_eq!(tally.work.waiting, 0);
        prop_assert_eq!(tally.work.believed, 0);
        prop_assert_eq!(tally.work.strays, 0);
    }

    #[test]
    fn resources_are_conserved_and_limits_kept_after_every_event(text in cluster()) {
        // A Jenkins that revives in a loop can make 600,000 events, which would take minutes to check.
        let bounded = format!("max_events = 30000\n{text}");
        let mut simulation = Simulation::new(parse(&bounded).config.clone());
        while simulation.step_towards(Moment::END, &mut ()) == Step::Handled {
            assert_conserved(&simulation);
            assert_within_limits(&simulation);
            assert_filters_are_counted(&simulation);
        }
    }

    #[test]
    fn a_run_restored_from_any_snapshot_has_the_same_digest(
        cluster in cluster(),
        faults in faults(),
        spacing in 100..400u64,
    ) {
        assert_snapshots_agree(&format!("max_events = 6000\n{cluster}{faults}"), spacing);
    }
}
