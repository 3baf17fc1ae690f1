//! The reasons that a driver reports for its kills, in small whole runs.

use crate::engine::{Moment, Simulation};
use crate::protocol::{Fact, KillReason, Observer};
use crate::scenario::Document;
use crate::units::Time;

/// The whole second and the reason of each kill.
#[derive(Default)]
struct Kills(Vec<(u64, KillReason)>);

impl Observer for Kills {
    fn fact(&mut self, now: Time, fact: &Fact<'_>) {
        if let Fact::KillRequested { reason, .. } = fact {
            self.0.push((now.secs_f64() as u64, *reason));
        }
    }
}

fn kills_in(scenario: &str) -> Vec<(u64, KillReason)> {
    let document = Document::parse(scenario).unwrap();
    let config = document.scenario(None, &[]).unwrap().config;
    let end = Moment::after(config.end);
    let mut kills = Kills::default();
    Simulation::new(config).run_until(end, &mut kills);
    kills.0
}

#[test]
fn a_repeated_kill_keeps_its_first_reason() {
    let kills = kills_in(
        r#"
        duration = 200
        agents.a.resources = "cpus:4;mem:4096"
        events.lose = { at = 0, do = "drop", message = "kill", count = 1 }

        [frameworks.marathon]
        kind = "marathon"
        apps.web = { instances = 1, scale.down = { at = 40, instances = 0 } }
        "#,
    );
    // Marathon looks every 30 s, and at 90 s the kill is more than 30 s old.
    assert_eq!(
        kills,
        [(40, KillReason::ScaledDown), (90, KillReason::ScaledDown)]
    );
}

#[test]
fn a_task_that_never_starts_is_killed_at_the_first_check_after_its_launch_timeout() {
    let kills = kills_in(
        r#"
        duration = 100
        agents.a.resources = "cpus:4;mem:4096"
        events.lose = { at = 0, do = "drop", message = "run-task", count = 1 }

        [frameworks.f]
        kind = "custom"
        boot = 0
        reconcile = "explicit"
        reconcile_interval = 20
        launch_timeout = 30
        work.w.tasks = 1
        "#,
    );
    assert_eq!(kills, [(40, KillReason::LaunchTimedOut)]);
}

#[test]
fn a_task_that_comes_back_after_it_was_given_up_is_killed() {
    let kills = kills_in(
        r#"
        duration = 600
        agents.a.resources = "cpus:4;mem:4096"
        events.cut = { at = 10, do = "partition", target = "agents.a", for = 200 }

        [frameworks.f]
        kind = "custom"
        reconcile = "implicit"
        reconcile_interval = 60
        partition_aware = true
        unreachable_wait = 10
        work.w = { tasks = 1, duration = "forever" }
        "#,
    );
    let [(second, reason)] = kills[..] else {
        panic!("expected one kill, and got {kills:?}");
    };
    assert_eq!(reason, KillReason::GivenUpForLost);
    assert!(second >= 210, "the partition lasts until 210 s");
}
