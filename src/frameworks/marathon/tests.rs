//! Marathon's matching, revives, backoff, scaling and deployments.

use super::deployment::Strategy;
use crate::frameworks::SchedulerEvent;
use crate::frameworks::tests::harness::{Harness, Sent, at_secs, refuse_secs};
use crate::protocol::{AppUpdate, DeclineReason, KillReason, TaskState};
use crate::scenario::Document;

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
fn scaling_down_kills_the_youngest_and_does_not_replace_them() {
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

#[test]
fn scaling_down_goes_by_groups_then_by_state_then_by_age() {
    let group_by = "constraints = [['hostname', 'GROUP_BY', '1']]";
    // Instances 0 to 2 are on a, and 3 and 4 on b. Only 1 has yet to run.
    for (setting, victims) in [
        ("ports = 0", vec![1, 3, 4]),
        ("kill_selection = 'oldest-first'", vec![0, 1, 2]),
        (group_by, vec![1, 2, 4]),
    ] {
        let mut marathon = quiet_marathon(&format!("apps.web = {{ instances = 3, {setting} }}"));
        marathon.offer(&["a"]);
        let scale = |instances| SchedulerEvent::Scale { app: 0, instances };
        marathon.deliver(scale(5));
        marathon.offer(&["b"]);
        for task in [0, 2, 3, 4] {
            marathon.update(task, TaskState::Running);
        }
        marathon.take_calls();

        marathon.deliver(scale(2));
        assert_eq!(killed(&mut marathon), victims, "{setting}");
    }
}

/// The tasks that have been killed since the calls were last taken.
fn killed(marathon: &mut Harness) -> Vec<u64> {
    let calls = marathon.take_calls().into_iter();
    let tasks = calls.filter_map(|call| match call {
        Sent::Kill { task, .. } => Some(task),
        _ => None,
    });
    tasks.collect()
}

/// The cases are those of `RestartStrategyTest` at v1.9.109, and the last is that of the rounding.
#[test]
fn a_restart_begins_as_marathons_own_cases_do() {
    for (is_resident, wanted, minimum, over, existing, capacity, kill_at_once) in [
        (true, 1, 0.5, 0.0, 1, 1, 1),
        (true, 1, 0.5, 0.0, 0, 1, 0),
        (true, 5, 0.5, 0.0, 5, 5, 2),
        (true, 5, 1.0, 0.0, 7, 5, 3),
        (true, 5, 1.0, 0.0, 5, 5, 1),
        (true, 5, 1.0, 0.0, 3, 5, 0),
        (false, 1, 0.5, 0.0, 1, 2, 0),
        (false, 1, 0.5, 0.0, 0, 1, 0),
        (false, 2, 0.5, 0.0, 2, 2, 1),
        (false, 10, 0.1, 0.0, 1, 10, 0),
        (false, 10, 0.1, 1.0, 10, 20, 9),
        (false, 10, 1.0, 1.0, 10, 20, 0),
        (false, 100, 0.07, 0.0, 100, 100, 92),
    ] {
        let volume = if is_resident { "1" } else { "'none'" };
        let text = format!(
            "frameworks.m = {{ kind = 'marathon', role = 'db', apps.a = {{ volume = {volume}, \
             minimum_health_capacity = {minimum}, maximum_over_capacity = {over} }} }}"
        );
        let scenario = Document::parse(&text).unwrap().scenario(None, &[]).unwrap();
        let app = &scenario.frameworks[0].spec.services()[0];
        let expected = Strategy {
            capacity,
            kill_at_once,
        };
        assert_eq!(Strategy::new(app, wanted, existing), expected, "{text}");
    }
}

/// The cases are those of `TaskReplaceActorTest`. A batch of 0 waits for the first kill to be
/// confirmed.
#[test]
fn three_instances_are_replaced_in_the_batches_of_marathons_own_cases() {
    for (minimum, over, existing, killed_at_once, batches) in [
        (0.5, 1.0, 3, 1, vec![3]),
        (0.5, 0.0, 3, 1, vec![0, 1, 1, 1]),
        (1.0, 0.0, 3, 0, vec![1, 1, 1]),
        (1.0, 0.7, 3, 0, vec![2, 1]),
        (1.0, 0.3, 4, 1, vec![0, 1, 1, 1]),
    ] {
        let settings = format!(
            "apps.web = {{ instances = {existing}, minimum_health_capacity = {minimum}, \
             maximum_over_capacity = {over} }}"
        );
        let mut marathon = quiet_marathon(&settings);
        marathon.offer(&["a"]);
        let update = AppUpdate {
            instances: Some(3),
            cpus: None,
            mem: None,
            is_healthy: true,
        };
        marathon.deliver(SchedulerEvent::Deploy { app: 0, update });
        let mut dying = killed(&mut marathon);
        assert_eq!(dying.len(), killed_at_once, "{settings}");

        let mut launched = existing;
        let mut ended = 0;
        for batch in batches {
            assert_eq!(marathon.status().waiting, batch, "{settings}");
            marathon.offer(&["a"]);
            for task in launched..launched + batch {
                marathon.update(task, TaskState::Running);
            }
            launched += batch;
            dying.extend(killed(&mut marathon));
            for task in dying.drain(..) {
                marathon.update(task, TaskState::Killed);
                ended += 1;
            }
        }
        assert_eq!(
            (ended, marathon.status().waiting),
            (existing, 0),
            "{settings}"
        );
    }
}

#[test]
fn from_1_5_1_it_sends_every_revive_even_once_it_is_whole() {
    let mut marathon = marathon("1.5.15", "apps.web.instances = 1");
    marathon.offer(&["a"]);
    marathon.run_until_secs(100);
    let revives = marathon.take_calls().into_iter();
    assert_eq!(revives.filter(|call| *call == Sent::Revive).count(), 3);
}

#[test]
fn a_delay_is_forgotten_as_its_release_says() {
    // The first delay runs from 0 to 10 s. The instance is relaunched then, and fails at 100 s.
    for (version, relaunch) in [("1.5.0", 110), ("1.5.15", 120)] {
        let mut marathon = marathon(
            version,
            "apps.web = { backoff_seconds = 10, backoff_factor = 2 }",
        );
        marathon.offer(&["a"]);
        marathon.update(0, TaskState::Failed);
        marathon.run_until_secs(10);
        marathon.offer(&["a"]);
        marathon.run_until_secs(100);
        marathon.update(1, TaskState::Failed);
        for (seconds, waiting) in [(relaunch - 1, 1), (relaunch, 0)] {
            marathon.run_until_secs(seconds);
            marathon.offer(&["a"]);
            assert_eq!(marathon.status().waiting, waiting, "{version}");
        }
    }
}
