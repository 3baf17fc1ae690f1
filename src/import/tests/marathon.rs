//! Pods, the queue, roles, ports, checks and volumes.

use super::{
    assert_contains, ending, fixture, imported, scenario, simulate, text_of, told, try_import,
};
use crate::analysis::Outcome;
use crate::import::{Base, Options};
use crate::scenario::Document;

fn on_cluster(app: &str) -> String {
    text_of(&[app, &fixture("imports/cluster-state.json")])
}

#[test]
fn an_apps_role_brings_its_quota() {
    // A limit of 3 CPUs holds three of the instances, though the agent has room for four.
    let app = fixture("imports/marathon-app-role.json");
    let files = [
        &*app,
        &fixture("imports/roles.json"),
        &fixture("imports/cluster-state.json"),
    ];
    assert_eq!(ending(&text_of(&files), &[]), ["marathon marathon 2 2 0"]);
    let four = [r#"frameworks.marathon.apps."dev/web".instances=4"#];
    assert_eq!(ending(&text_of(&files), &four), ["marathon marathon 3 3 1"]);
}

#[test]
fn a_fixed_port_that_no_agent_has_is_named() {
    let run = simulate(
        &on_cluster(&fixture("imports/marathon-fixed-port.json")),
        &[],
    );
    assert_contains(
        &run.recorder.summary().findings[0].evidence.join(" "),
        "32080",
    );
}

#[test]
fn a_pod_is_its_containers_and_an_executor() {
    // Each instance has 0.5 + 0.25 + 0.1 CPUs.
    let pod = fixture("imports/marathon-pod.json");
    let in_group =
        format!(r#"{{"id": "/", "apps": [], "pods": [{pod}], "groups": [{{"id": "/empty"}}]}}"#);
    let status = format!(r#"[{{"id": "/pair", "spec": {pod}, "instances": [{{"id": "i"}}]}}]"#);
    for text in [pod, in_group, status] {
        assert_eq!(
            ending(&on_cluster(&text), &[]),
            ["marathon marathon 3 2.55 0"]
        );
    }
}

#[test]
fn the_queue_gives_its_apps_and_says_what_waited() {
    let queue = fixture("imports/marathon-queue.json");
    let account = told(&imported(&[&queue]));
    assert_contains(&account, "1 app with 5 instances, 5 CPUs and 2,560 MB");
    assert_contains(&account, "had 2 instances waiting");
    assert_contains(&account, "UnfulfilledConstraint");
    assert_eq!(
        ending(&on_cluster(&queue), &[]),
        ["marathon marathon 1 1 4"]
    );
}

#[test]
fn a_mapping_takes_a_port_unless_it_is_on_a_container_network() {
    for (mode, has_port) in [("container", false), ("container/bridge", true)] {
        let app = format!(
            r#"{{"id": "a", "networks": [{{"mode": "{mode}"}}], "container": {{"portMappings": [{{"containerPort": 80}}]}}}}"#
        );
        assert_eq!(text_of(&[&app]).contains("ports = 1"), has_port, "{mode}");
    }
}

#[test]
fn checks_and_volumes_are_kept_and_the_rest_is_named() {
    let app = r#"{"id": "db", "instances": 1, "killSelection": "OLDEST_FIRST", "CPUs": 4, "dependencies": ["/x"],
        "healthChecks": [{"protocol": "MESOS_TCP", "intervalSeconds": 10}], "readinessChecks": [{}],
        "constraints": [["rack", "GROUP_BY", "inf"], ["hostname", "LIKE", "(?!a).*"]],
        "container": {"volumes": [{"persistent": {"size": 100}}]}, "unreachableStrategy": "disabled"}"#;
    let imported = imported(&[app]);
    for setting in [
        "volume = 100",
        r#"health_check = "mesos-tcp""#,
        "interval_seconds = 10",
        "readiness_check = true",
        "oldest-first",
    ] {
        assert_contains(&imported.text, setting);
    }
    for skipped in [
        "`CPUs`",
        "`dependencies`",
        "`rack GROUP_BY inf`",
        "`hostname LIKE (?!a).*`",
    ] {
        assert_contains(&told(&imported), skipped);
    }
    assert_eq!(scenario(&imported.text, &[]).notes, []);
    assert_eq!(ending(&imported.text, &[]), ["marathon marathon 1 1 0"]);
}

#[test]
fn an_app_in_a_what_if_replaces_the_old_one_whole() {
    let add = |app: &str, text: String, what_if| {
        let base = Some(Base {
            text,
            what_if,
            stand_ins: Vec::new(),
        });
        try_import(
            &Options {
                base,
                as_what_if: true,
                ..Options::default()
            },
            &[app],
        )
        .unwrap()
    };
    let cluster =
        on_cluster(r#"{"id": "a", "instances": 1, "constraints": [["hostname", "UNIQUE"]]}"#);
    let first = add(
        r#"{"id": "a", "instances": 10, "cpus": 0.1}"#,
        cluster,
        None,
    );
    let built = Document::parse(&first.text)
        .unwrap()
        .scenario(first.what_if.as_deref(), &[])
        .unwrap();
    assert_eq!(
        Outcome::simulate(built.into(), &mut (), |_| {})
            .recorder
            .ledger
            .frameworks[0]
            .work
            .running,
        10
    );

    let second = add(r#"{"id": "b", "instances": 1}"#, first.text, first.what_if);
    assert_contains(&told(&second), "builds on the what-if `proposal`");
}
