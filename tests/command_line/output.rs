//! The keys and links that other programs rely on.

use serde_json::json;

use crate::{offerlab, piped};

#[test]
fn json_has_every_promised_key() {
    let run = offerlab(&["run", "drf", "--json"]).json();
    assert_eq!(run["digest"].as_str().unwrap().len(), 16);
    assert!(run["events"].as_u64().unwrap() > 0);
    assert_eq!(run["completed"], true);
    assert_eq!(run["agents"][0]["name"], "machine");
    assert_eq!(run["agents"][0]["resources"]["mem"], 18 * 1024);
    let keys = [
        "name",
        "kind",
        "tasks_launched",
        "tasks_running",
        "tasks_finished",
        "tasks_lost",
        "tasks_waiting",
    ];
    assert_eq!(
        json!(keys.map(|key| &run["frameworks"][0][key])),
        json!(["a", "custom", 3, 3, 0, 0, 7])
    );
    let keys = ["framework", "agent", "cpus", "mem", "ended"];
    assert_eq!(
        json!(keys.map(|key| run["executors"][0].get(key).unwrap())),
        json!(["a", "machine", 1, 4096, null])
    );
    assert!(run["frameworks"][0]["offers"].is_u64() && run["executors"][0]["started"].is_f64());
    assert_eq!(run["findings"], json!([]));
    assert_eq!(run["metrics"]["master/cpus_used"], 9);
}

#[test]
fn a_link_carries_the_what_if_and_the_assignments() {
    let variant = [
        "executor-placement",
        "--what-if",
        "fixed",
        "--set",
        "agents.node.count=2",
    ];
    let link = offerlab(
        &[
            &["link", "--base", "https://example.org/lab/"],
            &variant[..],
        ]
        .concat(),
    )
    .ok();
    assert!(link.starts_with("https://example.org/lab/#v1."));
    let direct = offerlab(&[&["run", "--json"], &variant[..]].concat()).json();
    assert_eq!(offerlab(&["run", "--json", link.trim()]).json(), direct);
    assert_eq!(direct["agents"].as_array().unwrap().len(), 2);
}

#[test]
fn the_event_limit_leaves_a_partial_run_and_says_so() {
    let ran = offerlab(&["run", "drf", "--json", "--set", "max_events=50"]);
    assert!(ran.err.contains("max_events"));
    let run = ran.json();
    assert_eq!(
        (&run["completed"], &run["events"]),
        (&json!(false), &json!(50))
    );
}

#[test]
fn the_order_of_a_file_changes_nothing() {
    let entries = [
        "agents.b = { count = 3, resources = 'cpus:4;mem:4096' }",
        "agents.a = { resources = 'cpus:2;mem:4096' }",
        "frameworks.x-10 = { kind = 'custom', work.job = { tasks = 30, duration = 'exponential(20s)' } }",
        "frameworks.x-2 = { kind = 'custom', work.job = { tasks = 30, duration = 'exponential(20s)' } }",
    ];
    let digest = |text: String| piped(&["run", "-", "--json"], text).json()["digest"].clone();
    let reversed: Vec<_> = entries.into_iter().rev().collect();
    assert_eq!(digest(entries.join("\n")), digest(reversed.join("\n")));
    assert_ne!(
        digest(entries.join("\n")),
        digest(entries.join("\n") + "\nseed = 2")
    );
}

#[test]
fn a_link_can_hold_a_change_to_one_member_of_a_group() {
    let change = ["--set", "agents.node-2.resources=cpus:8;mem:64GB"];
    let link = offerlab(&[&["link", "executor-placement"], &change[..]].concat()).ok();
    let run = offerlab(&[&["run", "--json", "executor-placement"], &change[..]].concat()).json();
    assert_eq!(
        offerlab(&["run", "--json", link.trim()]).json()["digest"],
        run["digest"]
    );
}

#[test]
fn a_failed_check_is_status_1_even_if_nobody_reads_it() {
    let writer = std::io::pipe().map(|(_reader, writer)| writer).unwrap();
    let mut check = std::process::Command::new(env!("CARGO_BIN_EXE_offerlab"));
    check
        .args([
            "check",
            "drf",
            "--set",
            "agents.machine.resources=cpus:1;mem:1GB",
        ])
        .stdout(writer);
    assert_eq!(check.status().unwrap().code(), Some(1));
}
