//! The harness that each kind's tests use, and tests of what holds for every kind.

pub mod harness;

use harness::{Harness, Sent, at_secs};

use crate::protocol::KillReason;

#[test]
fn a_clone_goes_on_without_the_original() {
    let mut original = Harness::subscribed(
        r#"
        agents.a.resources = "cpus:4;mem:4096"
        frameworks.f = { kind = "custom", work.w.tasks = 3 }
        "#,
    );
    original.submit("w");
    let mut snapshot = original.clone();

    original.offer(&["a"]);
    assert_eq!(original.status().waiting, 0);
    assert_eq!(snapshot.status().waiting, 3);

    snapshot.offer(&["a"]);
    assert_eq!(snapshot.take_calls(), original.take_calls());
}

#[test]
fn a_restarted_scheduler_keeps_the_deadlines_of_its_timers() {
    let mut marathon = Harness::subscribed(
        r#"
        agents.a.resources = "cpus:4;mem:4096"
        [frameworks.marathon]
        kind = "marathon"
        repeat_kills = false
        apps.web = { instances = 1, scale.down = { at = 100, instances = 0 } }
        "#,
    );
    marathon.offer(&["a"]);
    marathon.run_until_secs(40);
    marathon.take_calls();

    marathon.restart();
    assert_eq!(marathon.take_calls(), [Sent::Subscribe]);

    marathon.run_until_secs(200);
    let kill = Sent::Kill {
        task: 0,
        reason: KillReason::ScaledDown,
    };
    assert_eq!(marathon.take_timed_calls(), [(at_secs(100), kill)]);
}
