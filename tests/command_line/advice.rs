//! Findings, explanations and remedies.

use crate::{offerlab, piped};

const INCIDENTS: [(&str, &str); 5] = [
    ("offer-starvation", "starvation"),
    ("executor-placement", "uneven-executors"),
    ("executor-cap", "ghost-executors"),
    ("subscribe-storm", "subscribe-storm"),
    ("offer-backlog", "offer-backlog"),
];

fn kinds(run: &serde_json::Value) -> Vec<String> {
    run["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["kind"].as_str().unwrap().into())
        .collect()
}

#[test]
fn each_incident_raises_its_own_finding_and_its_fix_clears_it() {
    for (entry, kind) in INCIDENTS {
        assert_eq!(kinds(&offerlab(&["run", entry, "--json"]).json())[0], kind);
        assert_eq!(
            kinds(&offerlab(&["run", entry, "--json", "--what-if", "fixed"]).json()),
            [""; 0],
            "{entry}"
        );
    }
}

#[test]
fn advice_cures_each_incident_without_its_what_ifs() {
    for (entry, kind) in INCIDENTS {
        let text = offerlab(&["gallery", entry]).ok();
        let bare = text[..text.find("[what_if.").unwrap()].replace("\"15mins\"", "\"7mins\"");
        let advice = piped(&["advise", "-"], &bare).ok();
        let mut lines = advice.lines();
        assert!(
            lines.next().unwrap().starts_with(kind) && lines.nth(1).unwrap().starts_with("  cures"),
            "{advice}"
        );
        assert!(advice.contains("  no effect"), "{advice}");
        let flags = lines
            .find(|line| line.trim_start().starts_with("--set"))
            .unwrap();
        let flags: Vec<&str> = flags
            .split_whitespace()
            .map(|flag| flag.trim_matches('\''))
            .collect();
        assert!(
            !kinds(&piped(&[&["run", "-", "--json"], &flags[..]].concat(), &bare).json())
                .contains(&kind.into())
        );
    }
}

#[test]
fn each_other_kind_is_found_where_it_is() {
    for (arguments, kind) in [
        (&["hoarding"][..], "hoarding"),
        (&["fragmentation"], "fragmentation"),
        (&["quota"], "below-fair-share"),
        (&["quota", "--what-if", "guarantee"], "idle-headroom"),
        (&["one-offer", "--what-if", "too-large"], "never-fits"),
        (&["executor-cap", "--what-if", "barred"], "barred-agents"),
    ] {
        assert_eq!(
            kinds(&offerlab(&[&["run", "--json"], arguments].concat()).json())[0],
            kind,
            "{arguments:?}"
        );
    }
    let gangs = "agents.a = { count = 4, resources = 'cpus:1;mem:1GB', start = 1, stagger = 2 }
        frameworks.f = { kind = 'custom', count = 2, hold = 'forever', work.w = { tasks = 3, gang = true } }";
    assert_eq!(
        kinds(&piped(&["run", "-", "--json"], gangs).json())[0],
        "deadlock"
    );
    let too_large =
        "agents.small.resources = 'cpus:4;mem:4GB'\nagents.large = { resources = 'cpus:32;mem:4GB', active = false }
        frameworks.f = { kind = 'custom', work.w = { tasks = 1, resources = 'cpus:8;mem:1GB' } }";
    assert!(
        piped(&["run", "-"], too_large)
            .ok()
            .contains("every agent that large is inactive")
    );
}

#[test]
fn healthy_and_full_but_fair_clusters_raise_no_alarm() {
    for entry in [
        &["drf"][..],
        &["roles", "--what-if", "weighted"],
        &["overstating"],
        &["sharing", "--what-if", "shared"],
        &["partition"],
    ] {
        assert_eq!(
            kinds(
                &offerlab(&[&["run", "--json", "--set", "duration=10mins"], entry].concat()).json()
            ),
            [""; 0],
            "{entry:?}"
        );
    }
    let full = "agents.a = { count = 20, resources = 'cpus:8;mem:32GB' }\nroles.capped.limit = 'cpus:6'
        frameworks.f = { kind = 'custom', count = 4, work.w = { tasks = 99999, resources = 'cpus:3;mem:2GB', duration = 'exponential(30s)' } }
        frameworks.g = { kind = 'custom', role = 'capped', work.w = { tasks = 99999, resources = 'cpus:3;mem:2GB', duration = 20 } }";
    assert_eq!(kinds(&piped(&["run", "-", "--json"], full).json()), [""; 0]);
}

#[test]
fn explanations_name_the_rule_that_decided() {
    let gpu = ["--set", "agents.machine.resources=cpus:9;mem:18GB;gpus:1"];
    let small = ["--set", "agents.node.resources=cpus:16;mem:8GB"];
    for (entry, extra, framework, at, words) in [
        (
            "offer-starvation",
            &[][..],
            "jenkins-45",
            "15mins",
            "Equal shares go by framework id alone",
        ),
        (
            "filters",
            &["--what-if", "forgets-to-revive"],
            "busy",
            "2mins",
            "passed over by its own filter",
        ),
        (
            "filters",
            &["--what-if", "suppress"],
            "idle-1",
            "2mins",
            "It has sent SUPPRESS",
        ),
        // It holds two thirds of the cluster, but Mesos 1.1 compares frameworks by what their role holds.
        (
            "executor-cap",
            &[],
            "etl",
            "42s",
            "a share of 100 % of what its role held",
        ),
        (
            "hoarding",
            &[],
            "batch",
            "1mins",
            "unanswered offers by collector",
        ),
        (
            "quota",
            &["--what-if", "reserved"],
            "batch",
            "1mins",
            "reserved for role web",
        ),
        (
            "quota",
            &["--what-if", "guarantee"],
            "batch",
            "1mins",
            "headroom for the quota guarantee of role web",
        ),
        (
            "quota",
            &["--what-if", "limit"],
            "batch",
            "1mins",
            "may not pass its quota limit",
        ),
        (
            "drf",
            &gpu,
            "a",
            "10",
            "kept for frameworks with the GPU capability",
        ),
        (
            "executor-placement",
            &small,
            "streaming",
            "30",
            "it needs 9,011 MB and was offered 8,192 MB",
        ),
        (
            "executor-cap",
            &[],
            "etl",
            "30mins",
            "it counts 4 executors, and its limit is 4. Of the 4 tasks that it counts, 4 had ended",
        ),
    ] {
        let text = offerlab(
            &[
                &["explain", entry, "--framework", framework, "--at", at],
                extra,
            ]
            .concat(),
        )
        .ok();
        assert!(text.contains(words), "{text}");
    }
    assert!(
        offerlab(&["explain", "drf", "--framework", "c", "--at", "1"])
            .refused()
            .contains("names nothing")
    );
    assert!(
        offerlab(&["explain", "drf", "--framework", "a", "--at", "1h"])
            .refused()
            .contains("past the end")
    );
}

#[test]
fn a_scheduler_that_is_down_is_neither_starved_nor_misled() {
    let crash = "events.e={ at = 30, do = 'crash', target = 'frameworks.batch' }";
    let summary = offerlab(&["run", "quota", "--set", crash]).ok();
    assert!(summary.contains("No findings.\nIt ends with"), "{summary}");
}
