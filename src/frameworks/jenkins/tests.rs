//! The plugin's releases, at the defaults of its form.

use crate::frameworks::SchedulerEvent;
use crate::frameworks::tests::harness::{Harness, Sent, at_secs, refuse_secs};
use crate::protocol::{DeclineReason, KillReason, TaskState};
use crate::units::{ResourceKind, Scalar};

/// A Jenkins whose one job is this many builds of 30 s. It asks for build agents after 1 s.
fn scenario(builds: u64, settings: &str) -> String {
    format!(
        r#"
        agents.a.resources = "cpus:4;mem:4096"
        agents.b = {{ resources = "cpus:4;mem:4096", attributes = "os:linux" }}
        [frameworks.jenkins]
        kind = "jenkins"
        provision_delay = 1
        work.builds = {{ tasks = {builds}, duration = 30 }}
        {settings}
        "#
    )
}

/// A subscribed Jenkins at 1 s, when it has just asked for build agents.
fn provisioned(builds: u64, settings: &str) -> Harness {
    let mut jenkins = Harness::subscribed(&scenario(builds, settings));
    jenkins.submit("builds");
    jenkins.run_until_secs(1);
    jenkins
}

#[test]
fn three_builds_become_two_build_agents_on_an_offer_each() {
    let mut jenkins = provisioned(3, "version = '0.2'");
    assert_eq!(jenkins.status().wanted, 2);

    jenkins.offer(&["a", "b", "a"]);
    let expected = [
        Sent::accept(0, &[0], refuse_secs(1)),
        Sent::accept(1, &[1], refuse_secs(1)),
        Sent::decline(2, None),
    ];
    assert_eq!(jenkins.take_calls(), expected);

    // A build agent of n slots needs 0.1 + 0.1 n CPUs and 1.1 x (512 + 128 n) MB.
    for (task, cpus, mem) in [(0, 0.3, 844.8), (1, 0.2, 704.0)] {
        let resources = &jenkins.task(task).shape.resources;
        assert_eq!(resources.amount(ResourceKind::CPUS), Scalar::from_f64(cpus));
        assert_eq!(resources.amount(ResourceKind::MEM), Scalar::from_f64(mem));
    }
}

#[test]
fn it_reads_the_attributes_from_the_offer() {
    let mut jenkins = provisioned(1, "version = '0.2'\nattributes = 'os:linux'");
    jenkins.offer(&["a", "b"]);
    let expected = [
        Sent::decline(0, None),
        Sent::accept(1, &[0], refuse_secs(1)),
    ];
    assert_eq!(jenkins.take_calls(), expected);
    assert_eq!(jenkins.last_reason(), DeclineReason::Constraints);
}

#[test]
fn a_build_agent_is_killed_at_the_first_check_after_three_idle_minutes() {
    let mut jenkins = provisioned(1, "version = '0.2'");
    jenkins.offer(&["a"]);
    jenkins.take_calls();
    jenkins.connect_worker(0);

    // The build ends at 31 s, so the build agent has idled too long from 211 s on.
    jenkins.run_until_secs(600);
    let kill = Sent::Kill {
        task: 0,
        reason: KillReason::Idle,
    };
    assert_eq!(jenkins.take_timed_calls(), [(at_secs(240), kill)]);
}

#[test]
fn release_0_10_declines_for_a_week_while_idle_and_revives_for_a_request() {
    let mut jenkins = Harness::subscribed(&scenario(1, "version = '0.10'"));
    jenkins.offer(&["a"]);
    assert_eq!(
        jenkins.take_calls(),
        [Sent::decline(0, refuse_secs(600_000))]
    );

    jenkins.submit("builds");
    jenkins.run_until_secs(100);
    assert_eq!(jenkins.take_timed_calls(), [(at_secs(1), Sent::Revive)]);
}

#[test]
fn release_1_0_revives_every_30_seconds_until_it_can_suppress_again() {
    let mut jenkins = provisioned(1, "version = '1.0'\non_demand_registration = false");
    jenkins.run_until_secs(70);
    jenkins.offer(&["a"]);
    jenkins.run_until_secs(200);
    let expected = [
        (at_secs(0), Sent::Suppress),
        (at_secs(1), Sent::Revive),
        (at_secs(31), Sent::Revive),
        (at_secs(61), Sent::Revive),
        (at_secs(70), Sent::accept(0, &[0], refuse_secs(1))),
        (at_secs(70), Sent::Suppress),
    ];
    assert_eq!(jenkins.take_timed_calls(), expected);
}

#[test]
fn on_demand_it_is_subscribed_only_while_it_needs_build_agents() {
    let settings = "version = '0.3'\non_demand_registration = true";
    let mut jenkins = Harness::started(&scenario(1, settings));
    jenkins.submit("builds");
    jenkins.run_until_secs(1);
    assert_eq!(jenkins.take_timed_calls(), [(at_secs(1), Sent::Subscribe)]);

    jenkins.deliver(SchedulerEvent::Subscribed);
    jenkins.offer(&["a"]);
    jenkins.connect_worker(0);
    jenkins.run_until_secs(240);
    jenkins.take_calls();

    jenkins.update(0, TaskState::Killed);
    assert_eq!(jenkins.take_calls(), [Sent::Teardown]);
}
