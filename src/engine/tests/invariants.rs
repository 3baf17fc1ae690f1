use std::collections::BTreeMap;

use proptest::prelude::*;

use super::generated::{cluster, faults, master, parsed};
use crate::analysis::{Digest, Outcome};
use crate::engine::{Moment, Simulation, Snapshots};
use crate::model::QuotaRoleInStageTwo;
use crate::protocol::{Actor, Fact, Grant, Message, Observer, Payload, ToAllocator, ToMaster};
use crate::units::{AgentId, Quantities, Resources, TaskId, Time};

/// Everything offered or used, with what is on its way between the master and its allocator.
fn claims(simulation: &Simulation) -> Vec<Grant> {
    let cluster = simulation.cluster();
    let incarnation = simulation.mailbox(Actor::Master).incarnation;
    let mut claims: Vec<Grant> = cluster.master.bookings().cloned().collect();
    claims.extend(cluster.master.offers().values().map(|offer| Grant {
        framework: offer.framework,
        agent: offer.agent,
        role: offer.role,
        resources: offer.resources.clone(),
    }));
    let is_void =
        |grant: &Grant, removals_seen: &u64| cluster.master.is_void(grant.agent, *removals_seen);
    for envelope in simulation
        .undelivered()
        .filter(|envelope| envelope.incarnation == incarnation)
    {
        let Payload::Message(message) = &envelope.payload else {
            continue;
        };
        match message {
            Message::Master(ToMaster::Allocated {
                grants,
                removals_seen,
            }) => {
                claims.extend(
                    grants
                        .iter()
                        .filter(|grant| !is_void(grant, removals_seen))
                        .cloned(),
                );
            }
            Message::Master(ToMaster::FinishAccept {
                offered,
                removals_seen,
                ..
            }) if !is_void(offered, removals_seen) => claims.push((**offered).clone()),
            Message::Allocator(ToAllocator::Recover { returned, .. }) => {
                claims.push((**returned).clone())
            }
            _ => {}
        }
    }
    // Removing a framework releases all that it held, ahead of anything still on its way.
    claims.retain(|claim| cluster.allocator.core.knows(claim));
    claims
}

/// Taking each claim out of the total in turn also shows that no two overlap.
fn assert_conserved(simulation: &Simulation) {
    let scenario = simulation.config();
    let mut left: BTreeMap<AgentId, Resources> = scenario
        .agent_ids()
        .map(|id| (id, scenario.agent(id).spec.resources.clone()))
        .collect();
    // The allocator's books on an agent are a step behind while its removal or return is on the way.
    for envelope in simulation.undelivered() {
        if let Payload::Message(Message::Allocator(
            ToAllocator::AddAgent { agent, .. } | ToAllocator::RemoveAgent(agent),
        )) = envelope.payload
        {
            left.remove(&agent);
        }
    }
    for claim in claims(simulation) {
        let Some(left) = left.get_mut(&claim.agent) else {
            continue;
        };
        assert!(
            left.contains(&claim.resources),
            "given out twice at {:?}: {claim:?}",
            simulation.position()
        );
        *left -= &claim.resources;
    }
    for (agent, left) in left {
        let free = simulation.cluster().allocator.core.free(agent);
        assert!(
            free.is_none_or(|free| *free == left),
            "{agent:?} at {:?}: {free:?} is not {left:?}",
            simulation.position()
        );
    }
}

/// As in Mesos, a limit binds neither reservations nor subroles.
fn assert_within_limits(simulation: &Simulation) {
    let scenario = simulation.config();
    for role in scenario
        .roles
        .iter()
        .filter(|_| scenario.allocator.quota_role_in_stage_two == QuotaRoleInStageTwo::ToLimits)
    {
        let mut held = Quantities::default();
        for claim in claims(simulation)
            .iter()
            .filter(|claim| claim.role == role.role)
        {
            held += &claim.resources.unreserved.scalars;
        }
        assert!(
            role.quota
                .limits
                .iter()
                .all(|(kind, limit)| held.get(*kind) <= *limit),
            "{held:?} passes {role:?}"
        );
    }
}

/// Fails when a task changes state after its end.
#[derive(Default)]
struct Endings(std::collections::BTreeSet<TaskId>);

impl Observer for Endings {
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        if let Fact::TaskChanged { task, to, .. } = *fact {
            assert!(
                !self.0.contains(&task),
                "{task:?} became {to:?} at {now:?}, after its end"
            );
            self.0.extend(to.is_terminal().then_some(task));
        }
    }
}

proptest! {
    #![proptest_config(crate::scenario::tests::seeded())]

    #[test]
    fn under_faults_resources_are_conserved_and_ended_tasks_stay_ended(cluster in cluster(), faults in faults()) {
        let text = (cluster + &faults).replace("duration = 40", "duration = 150\nmax_events = 6000");
        let (mut simulation, mut endings) = (Simulation::new(parsed(&text).config.clone()), Endings::default());
        while simulation.step(Moment::END, &mut endings) {
            assert_conserved(&simulation);
        }
        let ledger = Outcome::of(parsed(&text), &mut ()).run.ledger;
        prop_assert!(ledger.frameworks.iter().all(|tally| tally.running + tally.finished + tally.failed + tally.killed + tally.lost <= tally.launched));
    }

    /// Only an offer timeout gets back an offer whose message was lost.
    #[test]
    fn once_faults_stop_a_reconciling_framework_learns_the_truth_and_finishes(
        seed in 0..1000,
        master in master().prop_filter("it needs implicit reconciliation", |master| !master.contains("'0.1")),
        extra in proptest::sample::select(&["", "failover_timeout = 60", "partition_aware = true", "checkpoint = false", "executor_resources = 'cpus:0.5'"][..]),
        faults in faults(),
    ) {
        let version = master.split(',').next().unwrap();
        let ledger = Outcome::of(parsed(&format!(
            "duration = '1h'\nseed = {seed}\nmaster = {{ {version}, offer_timeout = 30 }}\nagents.a0 = {{ count = 3, resources = 'cpus:3;mem:4096' }}
            {faults}[frameworks.f]\nkind = 'custom'\npreset = 'well-behaved'\nreconcile_interval = 60\nrestart_after = 5\n{extra}
            work.w = {{ tasks = 40, duration = 'exponential(10s)' }}"
        )), &mut ()).run.ledger;
        let tally = &ledger.frameworks[0];
        prop_assert_eq!((tally.work_finished, tally.waiting, tally.believed, tally.strays), (40, 0, 0, 0));
    }

    #[test]
    fn resources_are_conserved_and_limits_kept_after_every_event(text in cluster()) {
        let mut simulation = Simulation::new(parsed(&text).config.clone());
        while simulation.step(Moment::END, &mut ()) {
            assert_conserved(&simulation);
            assert_within_limits(&simulation);
        }
    }

    #[test]
    fn a_run_restored_from_any_snapshot_has_the_same_digest(text in cluster(), faults in faults(), spacing in 100..400u64) {
        let scenario = parsed(&format!("max_events = 6000\n{text}{faults}"));
        let mut unbroken = Digest::new(&scenario);
        Simulation::new(scenario.config.clone()).run_to(Moment::END, u64::MAX, &mut unbroken);

        let (mut digest, mut simulation) = (Digest::new(&scenario), Simulation::new(scenario.config.clone()));
        let mut snapshots = Snapshots::new(&simulation, &digest);
        while !simulation.run_to(Moment::END, spacing, &mut digest) {
            snapshots.keep(&simulation, &digest);
        }
        for (mut simulation, mut digest) in snapshots.all().iter().cloned() {
            simulation.run_to(Moment::END, u64::MAX, &mut digest);
            prop_assert_eq!(digest.to_string(), unbroken.to_string());
        }
    }
}
