//! The custom scheduler's policies, one at a time.

use crate::frameworks::SchedulerEvent;
use crate::frameworks::tests::harness::{Harness, Sent, at_secs, refuse_secs};
use crate::protocol::{DeclineReason, TaskState};
use crate::units::OfferId;

/// A scheduler with these settings. Its tasks take 1 CPU by default, so `big` fits 4 and `small` 2.
fn custom(settings: &str) -> Harness {
    Harness::subscribed(&format!(
        r#"
        agents.big = {{ resources = "cpus:4;mem:4096", attributes = "rack:a" }}
        agents.small = {{ resources = "cpus:2;mem:4096", attributes = "rack:b" }}
        [frameworks.f]
        kind = "custom"
        accept_refuse_seconds = 1
        decline_refuse_seconds = 7
        idle_refuse_seconds = 90
        {settings}
        "#
    ))
}

fn accept(offer: u64, tasks: &[u64]) -> Sent {
    Sent::accept(offer, tasks, refuse_secs(1))
}

#[test]
fn each_placement_shares_five_tasks_out_in_its_own_way() {
    let cases = [
        ("first-fit", [accept(0, &[0, 1, 2, 3]), accept(1, &[4])]),
        // A task takes half the CPUs of the small agent, and only a quarter of the big one's.
        ("best-fit", [accept(0, &[2, 3, 4]), accept(1, &[0, 1])]),
        ("spread", [accept(0, &[0, 2, 4]), accept(1, &[1, 3])]),
    ];
    for (placement, expected) in cases {
        let mut scheduler = custom(&format!("placement = '{placement}'\nwork.w.tasks = 5"));
        scheduler.submit("w");
        scheduler.offer(&["big", "small"]);
        assert_eq!(scheduler.take_calls(), expected, "{placement}");
    }
}

#[test]
fn a_gang_launches_whole_or_not_at_all() {
    let mut scheduler = custom("work.w = { tasks = 5, gang = true }");
    scheduler.submit("w");

    scheduler.offer(&["big"]);
    assert_eq!(scheduler.take_calls(), [Sent::decline(0, refuse_secs(7))]);
    assert_eq!(scheduler.last_reason(), DeclineReason::GangIncomplete);
    assert_eq!(scheduler.status().waiting, 5);

    scheduler.offer(&["big", "small"]);
    assert_eq!(
        scheduler.take_calls(),
        [accept(1, &[0, 1, 2, 3]), accept(2, &[4])]
    );
}

#[test]
fn a_held_offer_is_declined_when_its_hold_ends_unless_it_was_rescinded() {
    let mut scheduler = custom("hold = 30");
    scheduler.offer(&["big", "small"]);
    scheduler.deliver(SchedulerEvent::OfferRescinded(OfferId(0)));
    scheduler.run_until_secs(100);
    assert_eq!(
        scheduler.take_timed_calls(),
        [(at_secs(30), Sent::decline(1, refuse_secs(90)))]
    );
}

#[test]
fn a_job_takes_a_held_offer_of_another_rack_when_its_locality_wait_ends() {
    let mut scheduler = custom(
        r#"
        hold = 30
        work.w = { prefer = [["rack", "IS", "a"]], locality_wait = 10 }
        "#,
    );
    scheduler.submit("w");
    scheduler.offer(&["small"]);
    assert_eq!(
        scheduler.last_reason(),
        DeclineReason::AwaitingPreferredAgent
    );

    scheduler.run_until_secs(100);
    assert_eq!(
        scheduler.take_timed_calls(),
        [(at_secs(10), accept(0, &[0]))]
    );
}

#[test]
fn only_the_first_task_on_an_agent_leaves_room_for_the_shared_executor() {
    let mut scheduler = custom("executor_resources = 'cpus:1;mem:32'\nwork.w.tasks = 9");
    scheduler.submit("w");
    scheduler.offer(&["big"]);
    assert_eq!(scheduler.take_calls(), [accept(0, &[0, 1, 2])]);

    scheduler.offer(&["big"]);
    assert_eq!(scheduler.take_calls(), [accept(1, &[3, 4, 5, 6])]);
    assert_eq!(
        scheduler.task(6).executor_id(),
        scheduler.task(0).executor_id()
    );
}

#[test]
fn it_suppresses_when_idle_and_revives_to_retry_a_failed_task() {
    let mut scheduler = custom("suppress_when_idle = true\nretries = 1\nwork.w.tasks = 1");
    assert_eq!(scheduler.take_calls(), [Sent::Suppress]);

    scheduler.submit("w");
    scheduler.offer(&["big"]);
    assert_eq!(
        scheduler.take_calls(),
        [Sent::Revive, accept(0, &[0]), Sent::Suppress]
    );

    scheduler.update(0, TaskState::Failed);
    scheduler.offer(&["big"]);
    assert_eq!(
        scheduler.take_calls(),
        [Sent::Revive, accept(1, &[1]), Sent::Suppress]
    );

    // The one retry is used up.
    scheduler.update(1, TaskState::Failed);
    assert_eq!(scheduler.take_calls(), []);
    assert_eq!(scheduler.status().waiting, 0);
}
