//! The values, links and exit statuses that other programs rely on.

use std::process::Command;

use serde_json::Value;

use crate::{assert_contains, command, command_with_input, offerlab};

#[test]
fn json_describes_the_end_of_the_drf_papers_example() {
    let run = command("run drf --json").json();
    assert_eq!(run["digest"].as_str().unwrap().len(), 16);
    assert!(run["events"].as_u64().unwrap() > 0);
    assert_eq!(run["completed"], true);
    assert_eq!(run["agents"][0]["name"], "machine");
    assert_eq!(run["agents"][0]["resources"]["mem"], 18 * 1024);
    assert_eq!(run["findings"], Value::Array(Vec::new()));
    assert_eq!(run["metrics"]["master/cpus_used"], 9);

    let framework = &run["frameworks"][0];
    assert_eq!(framework["name"], "a");
    assert_eq!(framework["kind"], "custom");
    assert_eq!(framework["tasks_launched"], 3);
    assert_eq!(framework["tasks_running"], 3);
    assert_eq!(framework["tasks_finished"], 0);
    assert_eq!(framework["tasks_lost"], 0);
    assert_eq!(framework["tasks_waiting"], 7);
    assert!(framework["offers"].is_u64());

    let executor = &run["executors"][0];
    assert_eq!(executor["framework"], "a");
    assert_eq!(executor["agent"], "machine");
    assert_eq!(executor["cpus"], 1);
    assert_eq!(executor["mem"], 4096);
    assert!(executor["started"].is_f64());
    assert_eq!(executor.get("ended"), Some(&Value::Null));
}

#[test]
fn a_link_carries_the_what_if_and_the_assignments() {
    let variant = "executor-placement --what-if fixed --set agents.node.count=2";
    let link = command(&format!("link --base https://example.org/lab/ {variant}")).ok();
    assert!(link.starts_with("https://example.org/lab/#v1."));

    let direct = command(&format!("run --json {variant}")).json();
    assert_eq!(offerlab(&["run", "--json", link.trim()]).json(), direct);
    assert_eq!(direct["agents"].as_array().unwrap().len(), 2);
}

#[test]
fn a_link_can_hold_a_change_to_one_member_of_a_group() {
    let variant = "executor-placement --set 'agents.node-2.resources=cpus:8;mem:64GB'";
    let link = command(&format!("link {variant}")).ok();
    let direct = command(&format!("run --json {variant}")).json();
    let linked = offerlab(&["run", "--json", link.trim()]).json();
    assert_eq!(linked["digest"], direct["digest"]);
}

#[test]
fn the_event_limit_leaves_a_partial_run_and_says_so() {
    let ran = command("run drf --json --set max_events=50");
    assert_contains(&ran.err, "max_events");
    let run = ran.json();
    assert_eq!(run["completed"], false);
    assert_eq!(run["events"], 50);
}

#[test]
fn the_order_of_a_file_changes_nothing() {
    let mut entries = vec![
        "agents.b = { count = 3, resources = 'cpus:4;mem:4096' }",
        "agents.a = { resources = 'cpus:2;mem:4096' }",
        "frameworks.x-10 = { kind = 'custom', \
         work.job = { tasks = 30, duration = 'exponential(20s)' } }",
        "frameworks.x-2 = { kind = 'custom', \
         work.job = { tasks = 30, duration = 'exponential(20s)' } }",
    ];
    let digest_of = |entries: &[&str]| {
        let run = command_with_input("run - --json", entries.join("\n")).json();
        run["digest"].clone()
    };
    let original = digest_of(&entries);
    entries.reverse();
    assert_eq!(digest_of(&entries), original);
    entries.push("seed = 2");
    assert_ne!(digest_of(&entries), original);
}

#[test]
fn a_failed_check_is_status_1_even_if_nobody_reads_it() {
    let writer_with_no_reader = std::io::pipe().map(|(_reader, writer)| writer).unwrap();
    let status = Command::new(env!("CARGO_BIN_EXE_offerlab"))
        .args([
            "check",
            "drf",
            "--set",
            "agents.machine.resources=cpus:1;mem:1GB",
        ])
        .stdout(writer_with_no_reader)
        .status()
        .unwrap();
    assert_eq!(status.code(), Some(1));
}
