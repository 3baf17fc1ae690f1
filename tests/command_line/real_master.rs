//! The master against recordings of a real one, Mesos 1.11.0.
//!
//! Each file of `tests/twins` is a scenario whose checks are the figures of one recording.

use serde_json::Value;

use crate::{assert_contains, command, files_in, offerlab};

fn metrics_of(twin: &str) -> Value {
    command(&format!("run tests/twins/{twin} --json")).json()["metrics"].clone()
}

fn log_of(twin: &str) -> String {
    command(&format!("run tests/twins/{twin}.toml --log")).ok()
}

#[test]
fn every_twin_passes() {
    assert_checks_hold_in("tests/twins");
}

#[test]
fn each_rule_that_was_read_from_upstream_holds() {
    assert_checks_hold_in("tests/upstream");
}

pub fn assert_checks_hold_in(folder: &str) {
    let files = files_in(folder);
    let mut arguments = vec!["check"];
    arguments.extend(files.iter().map(|file| file.to_str().unwrap()));
    offerlab(&arguments).ok();
}

#[test]
fn unreachable_tasks_are_a_level_that_falls_when_the_agent_returns() {
    let at_the_end = metrics_of("agent-partition.toml");
    assert_eq!(
        at_the_end["master/task_unreachable/source_master/reason_slave_removed"],
        2
    );
    assert_eq!(at_the_end["master/tasks_unreachable"], 0);
    let never_back = metrics_of("agent-power-off.toml --set events.off.for=none");
    assert_eq!(never_back["master/tasks_unreachable"], 2);
}

#[test]
fn the_counters_go_by_what_the_real_master_counts() {
    let teardown = metrics_of("teardown.toml");
    assert_eq!(
        teardown["master/task_killed/source_master/reason_framework_removed"],
        2
    );
    assert_eq!(
        metrics_of("kill-unknown.toml")["master/messages_reconcile_tasks"],
        2
    );
    assert_eq!(
        metrics_of("unacknowledged-update.toml")["master/tasks_finished"],
        0
    );
    assert_eq!(
        metrics_of("hoarder.toml")["master/frameworks/hoarder/0000/calls/subscribe"],
        0
    );
}

#[test]
fn the_log_has_the_recorded_lines_in_their_places() {
    for (twin, place, words) in [
        (
            "agent-partition",
            "6535] Registered agent",
            "(n-1) with cpus:",
        ),
        (
            "agent-partition",
            "8644] Marking agent",
            "S0 (n-1) unreachable: health check timed out",
        ),
        (
            "agent-partition",
            "7174] Re-registered agent",
            "(n-1) with cpus:",
        ),
        (
            "agent-partition",
            "8212] Sending status update",
            "'Unreachable agent re-reregistered'",
        ),
        (
            "agent-partition",
            "5035] Launching task",
            r#"[{"allocation_info":{"role":"*"},"name":"cpus","scalar":{"value":1.0},"type":"SCALAR"},"#,
        ),
        (
            "accept-rescinded",
            "8212] Sending status update",
            "'Task launched with invalid offers",
        ),
        (
            "rate-limit-capacity",
            "1634] Dropping message",
            "(slow): capacity(3) exceeded",
        ),
        (
            "failover-timeout-expires",
            "2952] Refusing subscription",
            "Framework has been removed",
        ),
        (
            "teardown",
            "10362] Processing TEARDOWN call",
            "for framework",
        ),
        ("kill-unknown", "5696] Processing KILL call", "for task"),
    ] {
        let log = log_of(twin);
        let place = format!("master.cpp:{place}");
        let lines: Vec<&str> = log.lines().filter(|line| line.contains(&place)).collect();
        assert_contains(&lines.join("\n"), words);
    }
}

#[test]
fn no_line_of_any_log_is_at_line_zero() {
    for version in ["0.17", "1.4", "1.11"] {
        for actor in ["master", "agents.n-1", "frameworks.plain"] {
            let flags = format!("--set master.version={version} --log-of {actor}");
            let log = command(&format!("run tests/twins/agent-partition.toml {flags}")).ok();
            assert_contains(&log, ".cpp:");
            assert!(!log.contains(":0]"), "{log}");
        }
    }
}
