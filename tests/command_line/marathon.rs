//! Marathon's services through deployments, outages and maintenance.

use crate::real_master::assert_checks_hold_in;
use crate::{assert_contains, command, command_with_input};

#[test]
fn each_case_that_was_worked_by_hand_holds() {
    assert_checks_hold_in("tests/marathon");
}

#[test]
fn the_summary_and_the_json_say_how_a_deployment_and_a_roll_went() {
    let restart = "run tests/marathon/rolling-restart.toml";
    assert_contains(
        &command(restart).ok(),
        "The deployment of web in marathon began at 02:00 and took 25",
    );
    let stuck = command(&format!("{restart} --what-if never-ready --json")).json();
    let deployment = serde_json::json!({ "started": 120, "finished": null, "ready": 0 });
    assert_eq!(stuck["services"][0]["deployment"], deployment);

    assert_contains(
        &command("run tests/marathon/roll.toml --what-if never-whole").ok(),
        "The roll patching began at 01:00 and has not finished, with 0 of 6 agents done.",
    );
}

#[test]
fn the_masters_log_has_the_operations_on_reservations() {
    let log = command("run tests/marathon/resident.toml --what-if slow-offers --log").ok();
    for line in [
        "master.cpp:4582] Applying RESERVE operation for resources [{",
        "master.cpp:4681] Applying CREATE operation for volumes [{",
        "master.cpp:4746] Applying DESTROY operation for volumes [{",
        "master.cpp:4627] Applying UNRESERVE operation for resources [{",
    ] {
        assert_contains(&log, line);
    }
}

#[test]
fn a_setting_that_marathon_would_refuse_is_an_error_at_its_line() {
    let opening = "agents.n = { resources = 'cpus:4;mem:4GB', attributes = 'zone:a' }\n\
                   frameworks.m.kind = 'marathon'\n\
                   frameworks.m.apps.web.instances = 1\n";
    for (line, words) in [
        (
            "frameworks.m.apps.web.minimum_health_capacity = 1.5",
            "outside the range from 0 to 1",
        ),
        (
            "frameworks.m.apps.web.volume = 100",
            "Give Marathon or the app a `role`",
        ),
        (
            "frameworks.m.apps.web.host_ports = [70000]",
            "above the limit of 65,535",
        ),
        (
            "frameworks.m.apps.db = { role = 'db', volume = 1, maximum_over_capacity = 1 }",
            "must be 0 with a volume",
        ),
        (
            "frameworks.m.apps.db = { inactive_after_seconds = 9, expunge_after_seconds = 8 }",
            "cannot be shorter",
        ),
        (
            "frameworks.m.apps.pod = { containers = ['cpus:1'], cpus = 1 }",
            "that of its containers",
        ),
        (
            "events.e = { at = 1, do = 'roll', target = 'agents', attributes = 'zone:b' }",
            "No agent of the target has these attributes",
        ),
        (
            "events.e = { at = 1, do = 'crash', target = 'master', attributes = 'zone:a' }",
            "needs a target like agents",
        ),
        (
            "events.e = { at = 1, do = 'deploy', target = 'frameworks.m.apps.wbe' }",
            "apps.web",
        ),
    ] {
        let ran = command_with_input("run -", format!("{opening}{line}\n"));
        assert_ne!(ran.status, 0, "{line}");
        assert_contains(&ran.err, "line 4");
        assert_contains(&ran.err, words);
    }
}
