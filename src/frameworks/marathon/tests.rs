//! Marathon's matching, revives, backoff and scaling, at the defaults of 1.5 and 0.4.

use crate::frameworks::SchedulerEvent;
use crate::frameworks::tests::harness::{Harness, Sent, at_secs, refuse_secs};
use crate::protocol::{DeclineReason, KillReason, TaskState};

/// A Marathon with these settings. An instance takes 1 CPU by default, so each agent fits 8.
fn marathon(version: &str, settings: &str) -> Harness {
    Harness::subscribed(&format!(
        r#"
        agents.a.resources = "cpus:8;mem:8192"
        agents.b.resources = "cpus:8;mem:8192"
        [frameworks.marathon]
        kind = "marathon"
        version = "{version}"
        {settings}
        "#
    ))
}

/// A Marathon 1.5 that neither revives nor suppresses, so that its other calls stand out.
fn quiet_marathon(settings: &str) -> Harness {
    let quiet = "revive_offers_for_new_apps = false\nsuppress_offers = false";
    marathon("1.5", &format!("{quiet}\n{settings}"))
}

/// Marathon 1.5 puts no filter on the rest of an offer.
fn accept(offer: u64, tasks: &[u64]) -> Sent {
    Sent::accept(offer, tasks, refuse_secs(0))
}

#[test]
fn it_revives_three_times_five_seconds_apart_when_it_starts_to_want_offers() {
    let mut marathon = marathon("1.5", "apps.web.instances = 1");
    marathon.run_until_secs(100);
    let expected = [0, 5, 10].map(|seconds| (at_secs(seconds), Sent::Revive));
    assert_eq!(marathon.take_timed_calls(), expected);
}

#[test]
fn it_launches_five_instances_an_offer_and_suppresses_once_it_is_whole() {
    let mut marathon = marathon("1.5", "apps.web.instances = 7");
    marathon.offer(&["a", "b", "a"]);
    marathon.run_until_secs(100);
    let expected = [
        Sent::Revive,
        accept(0, &[0, 1, 2, 3, 4]),
        accept(1, &[5, 6]),
        Sent::decline(2, refuse_secs(120)),
        Sent::Suppress,
    ];
    assert_eq!(marathon.take_calls(), expected);
}

#[test]
fn version_0_4_tries_only_the_head_of_its_queue_and_sends_a_misfit_to_the_tail() {
    let mut marathon = marathon("0.4", "apps.huge.cpus = 16\napps.web.instances = 2");
    marathon.offer(&["a", "a", "a", "a"]);
    let expected = [
        Sent::decline(0, refuse_secs(5)),
        Sent::accept(1, &[0], refuse_secs(5)),
        Sent::accept(2, &[1], refuse_secs(5)),
        Sent::decline(3, refuse_secs(5)),
    ];
    assert_eq!(marathon.take_calls(), expected);
}

#[test]
fn a_unique_host_is_free_again_when_its_instance_has_ended() {
    let mut marathon =
        quiet_marathon("apps.web = { instances = 2, constraints = [['hostname', 'UNIQUE']] }");
    marathon.offer(&["a", "a"]);
    assert_eq!(
        marathon.take_calls(),
        [accept(0, &[0]), Sent::decline(1, refuse_secs(120))]
    );
    assert_eq!(marathon.last_reason(), DeclineReason::Constraints);

    marathon.update(0, TaskState::Killed);
    marathon.offer(&["a"]);
    assert_eq!(marathon.take_calls(), [accept(2, &[1])]);
}

#[test]
fn each_failure_multiplies_the_launch_delay_up_to_the_maximum() {
    let mut marathon = quiet_marathon(
        "apps.web = { backoff_seconds = 10, backoff_factor = 2, max_launch_delay_seconds = 30 }",
    );
    marathon.offer(&["a"]);
    // The delays are 10 s, 20 s, and 30 s in place of 40 s.
    for (task, relaunch) in [(0, 10), (1, 30), (2, 60)] {
        marathon.update(task, TaskState::Failed);
        marathon.run_until_secs(relaunch - 1);
        marathon.offer(&["a"]);
        assert_eq!(marathon.status().waiting, 1);
        assert_eq!(marathon.last_reason(), DeclineReason::BackingOff);

        marathon.run_until_secs(relaunch);
        marathon.offer(&["a"]);
        assert_eq!(marathon.status().waiting, 0);
    }
}

#[test]
fn a_running_instance_earns_its_launch_token_back_only_once() {
    let mut marathon = quiet_marathon("launch_tokens = 2\napps.web.instances = 9");
    marathon.offer(&["a", "b"]);
    assert_eq!(
        marathon.take_calls(),
        [accept(0, &[0, 1]), Sent::decline(1, None)]
    );

    marathon.update(0, TaskState::Running);
    marathon.update(0, TaskState::Running);
    marathon.offer(&["b"]);
    assert_eq!(marathon.take_calls(), [accept(2, &[2])]);

    marathon.run_until_secs(30);
    marathon.offer(&["b"]);
    assert_eq!(marathon.take_calls(), [accept(3, &[3, 4])]);
}

#[test]
fn scaling_down_kills_the_highest_numbers_and_does_not_replace_them() {
    let mut marathon = quiet_marathon("apps.web.instances = 3");
    marathon.offer(&["a"]);
    marathon.take_calls();

    marathon.deliver(SchedulerEvent::Scale {
        app: 0,
        instances: 1,
    });
    let reason = KillReason::ScaledDown;
    assert_eq!(
        marathon.take_calls(),
        [1, 2].map(|task| Sent::Kill { task, reason })
    );

    marathon.update(1, TaskState::Killed);
    marathon.update(2, TaskState::Killed);
    assert_eq!(marathon.status().waiting, 0);
}
