//! What earlier releases wrote and promised. The files in `tests/released` are never regenerated.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::offerlab;

const FORMAT_1: &str = "tests/released/format-1.toml";

fn released_links() -> serde_json::Map<String, Value> {
    serde_json::from_str(include_str!("../released/links.json")).unwrap()
}

#[test]
fn released_links_give_the_same_runs() {
    let links = released_links();
    assert_eq!(links.len(), 5);
    for (name, link) in links {
        let run = offerlab(&["run", "--json", link["address"].as_str().unwrap()]).json();
        assert_eq!(run["digest"], link["digest"], "{name}");
    }
}

#[test]
fn a_file_in_format_1_gives_the_same_run() {
    let run = offerlab(&["run", "--json", FORMAT_1]).json();
    assert_eq!(run["digest"], released_links()["baseline"]["digest"]);
    assert_eq!(run["title"], "Équipe “web” & <batch>");
}

/// Adds the path of every value that is not a list or an object, with `[]` for any item of a list.
fn collect_paths(value: &Value, path: &str, paths: &mut BTreeSet<String>) {
    match value {
        Value::Object(members) => {
            for (key, member) in members {
                collect_paths(member, &format!("{path} {key}"), paths);
            }
        }
        Value::Array(items) => {
            for item in items {
                collect_paths(item, &format!("{path} []"), paths);
            }
        }
        _ => {
            paths.insert(path.trim().to_owned());
        }
    }
}

#[test]
fn the_json_keeps_every_released_key() {
    let mut paths = BTreeSet::new();
    for scenario in [FORMAT_1, "hoarding"] {
        collect_paths(
            &offerlab(&["run", "--json", scenario]).json(),
            "",
            &mut paths,
        );
    }
    for released in include_str!("../released/json-keys.txt").lines() {
        assert!(paths.contains(released), "`{released}` is gone");
    }
}

#[test]
fn a_sweep_keeps_its_released_columns() {
    let released = "agents.node.count,seed,findings,digest,events,completed,offers,tasks_launched,\
        tasks_running,tasks_finished,tasks_lost,tasks_waiting,work_finished,utilisation,fairness";
    let csv = offerlab(&["sweep", FORMAT_1]).ok();
    assert!(csv.starts_with(released), "{csv}");
}

#[test]
fn the_gallery_keeps_its_released_names() {
    let released = "one-offer drf asset-fairness overstating filters roles quota hoarding \
        fragmentation slow-scheduler sharing partition offer-starvation executor-placement \
        executor-cap subscribe-storm offer-backlog datacentre";
    for name in released.split(' ') {
        assert!(
            offerlab(&["gallery", name]).ok().contains("title = "),
            "{name}"
        );
    }
}
