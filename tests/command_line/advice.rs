//! Findings, explanations and remedies.

use crate::{assert_contains, command, command_with_input, finding_kinds};

/// Each incident of the gallery, with the kind of finding that it must raise first.
const INCIDENTS: [(&str, &str); 5] = [
    ("offer-starvation", "starvation"),
    ("executor-placement", "uneven-executors"),
    ("executor-cap", "ghost-executors"),
    ("subscribe-storm", "subscribe-storm"),
    ("offer-backlog", "offer-backlog"),
];
const NO_FINDINGS: [&str; 0] = [];

#[test]
fn each_incident_raises_its_own_finding_and_its_fix_clears_it() {
    for (entry, kind) in INCIDENTS {
        let broken = command(&format!("run {entry} --json")).json();
        assert_eq!(finding_kinds(&broken)[0], kind);
        let fixed = command(&format!("run {entry} --json --what-if fixed")).json();
        assert_eq!(finding_kinds(&fixed), NO_FINDINGS, "{entry}");
    }
}

#[test]
fn advice_cures_each_incident_without_its_what_ifs() {
    for (entry, kind) in INCIDENTS {
        let text = command(&format!("gallery {entry}")).ok();
        let (without_what_ifs, _) = text.split_once("[what_if.").unwrap();
        let shortened = without_what_ifs.replace("\"15mins\"", "\"7mins\"");

        let advice = command_with_input("advise -", &shortened).ok();
        let lines: Vec<&str> = advice.lines().collect();
        assert!(lines[0].starts_with(kind), "{advice}");
        assert!(lines[2].starts_with("  cures"), "{advice}");
        assert_contains(&advice, "  no effect");

        let flags = lines
            .iter()
            .find(|line| line.trim_start().starts_with("--set"))
            .unwrap();
        let remedied = command_with_input(&format!("run - --json {flags}"), &shortened).json();
        assert!(!finding_kinds(&remedied).contains(&kind));
    }
}

#[test]
fn each_other_kind_is_found_where_it_is() {
    for (variant, kind) in [
        ("hoarding", "hoarding"),
        ("fragmentation", "fragmentation"),
        ("quota", "below-fair-share"),
        ("quota --what-if guarantee", "idle-headroom"),
        ("one-offer --what-if too-large", "never-fits"),
        ("executor-cap --what-if barred", "barred-agents"),
    ] {
        let run = command(&format!("run --json {variant}")).json();
        assert_eq!(finding_kinds(&run)[0], kind, "{variant}");
    }
}

#[test]
fn two_gangs_that_hold_half_each_are_deadlocked() {
    let text = "
        agents.a = { count = 4, resources = 'cpus:1;mem:1GB', start = 1, stagger = 2 }
        [frameworks.f]
        kind = 'custom'
        count = 2
        hold = 'forever'
        work.w = { tasks = 3, gang = true }";
    let run = command_with_input("run - --json", text).json();
    assert_eq!(finding_kinds(&run)[0], "deadlock");
}

#[test]
fn work_that_fits_only_an_inactive_agent_is_said_to() {
    let text = "
        agents.small.resources = 'cpus:4;mem:4GB'
        agents.large = { resources = 'cpus:32;mem:4GB', active = false }
        frameworks.f = { kind = 'custom', work.w = { tasks = 1, resources = 'cpus:8;mem:1GB' } }";
    let summary = command_with_input("run -", text).ok();
    assert_contains(
        &summary,
        "w can run only on the one agent that is inactive.",
    );
}

#[test]
fn a_gang_that_partly_fits_is_told_how_much_of_it_does() {
    // The agent that is up has 2 CPUs, which is room for two of the three tasks.
    let text = "
        duration = '5mins'
        agents.up.resources = 'cpus:2;mem:8GB'
        agents.down.resources = 'cpus:2;mem:8GB'
        events.off = { at = 1, do = 'crash', target = 'agents.down' }
        [frameworks.f]
        kind = 'custom'
        work.w = { at = 150, tasks = 3, gang = true, resources = 'cpus:1' }";
    let words = command_with_input("explain - --workload w", text).ok();
    assert_contains(&words, "w needs 3 tasks of ");
    assert_contains(&words, "what is in service could take only 2 even if");
    assert_contains(&words, "the room is on the one agent that is down.");
}

#[test]
fn every_agent_that_is_withheld_from_work_that_fits_it_is_counted() {
    let text = "
        duration = '1mins'
        master.version = '1.9'
        agents.a = { count = 2, resources = 'cpus(eng):2;mem(eng):1GB' }
        agents.b.resources = 'cpus(ops):2;mem(ops):1GB'
        frameworks.f = { kind = 'custom', work.w.resources = 'cpus:1' }";
    // Two agents are eng's and one is ops's.
    assert_contains(
        &command_with_input("explain - --workload w", text).ok(),
        "w fits only on the 3 agents that are reserved for roles eng and ops, and f is in \
         neither role.",
    );
    let with_gpu = text.replace("cpus(ops):2;mem(ops):1GB", "cpus:2;mem:1GB;gpus:1");
    assert_contains(
        &command_with_input("explain - --workload w", with_gpu).ok(),
        "w fits only on the one agent that is kept for GPU frameworks and on the 2 agents that \
         are reserved for role eng,",
    );
}

#[test]
fn the_shortest_filter_is_not_given_as_that_of_every_rival() {
    let text = "
        duration = '2mins'
        master.allocation_interval = '2secs'
        agents.a.resources = 'cpus:4;mem:8GB'
        frameworks.one = { kind = 'custom', start = 10, refuse_seconds = 1 }
        frameworks.two = { kind = 'custom', start = 10, refuse_seconds = 2 }
        [frameworks.busy]
        kind = 'custom'
        work.first = { resources = 'cpus:1', duration = '1hrs' }
        work.w = { at = 30, resources = 'cpus:1' }";
    let words = command_with_input("explain - --workload w", text).ok();
    assert_contains(&words, "They decline the offers, for as little as 1 s,");
    let alike = text.replace("refuse_seconds = 1", "refuse_seconds = 2");
    let words = command_with_input("explain - --workload w", alike).ok();
    assert_contains(&words, "They decline the offers for only 2 s,");
}

#[test]
fn a_remedy_for_four_waits_names_three_changes_and_counts_one() {
    let text = "
        duration = '5mins'
        agents.a.resources = 'cpus:1;mem:1GB'
        [frameworks.f]
        kind = 'custom'
        work.w1.resources = 'cpus:2'
        work.w2.resources = 'cpus:3'
        work.w3.resources = 'cpus:4'
        work.w4.resources = 'cpus:5'";
    let advice = command_with_input("advise - --json", text).ok();
    assert_contains(&advice, "and 1 more such change\"");
}

#[test]
fn healthy_and_full_but_fair_clusters_raise_no_alarm() {
    for variant in [
        "drf",
        "roles --what-if weighted",
        "overstating",
        "sharing --what-if shared",
        "partition",
    ] {
        let run = command(&format!("run --json --set duration=10mins {variant}")).json();
        assert_eq!(finding_kinds(&run), NO_FINDINGS, "{variant}");
    }
    let full = "
        agents.a = { count = 20, resources = 'cpus:8;mem:32GB' }
        roles.capped.limit = 'cpus:6'
        [frameworks.f]
        kind = 'custom'
        count = 4
        work.w = { tasks = 99999, resources = 'cpus:3;mem:2GB', duration = 'exponential(30s)' }
        [frameworks.g]
        kind = 'custom'
        role = 'capped'
        work.w = { tasks = 99999, resources = 'cpus:3;mem:2GB', duration = 20 }";
    let run = command_with_input("run - --json", full).json();
    assert_eq!(finding_kinds(&run), NO_FINDINGS);
}

#[test]
fn explanations_name_the_rule_that_decided() {
    for (question, words) in [
        (
            "offer-starvation --framework jenkins-45 --at 15mins",
            "Equal shares go by framework id alone",
        ),
        (
            "filters --what-if forgets-to-revive --framework busy --at 2mins",
            "passed over by its own filter",
        ),
        (
            "filters --what-if suppress --framework idle-1 --at 2mins",
            "It has sent SUPPRESS",
        ),
        // It holds two thirds of the cluster, but Mesos 1.1 compares frameworks by what their role
        // holds.
        (
            "executor-cap --framework etl --at 42s",
            "a share of 100 % of what its role held",
        ),
        (
            "hoarding --framework batch --at 1mins",
            "unanswered offers by collector",
        ),
        (
            "quota --what-if reserved --framework batch --at 1mins",
            "reserved for role web",
        ),
        (
            "quota --what-if guarantee --framework batch --at 1mins",
            "headroom for the quota guarantee of role web",
        ),
        (
            "quota --what-if limit --framework batch --at 1mins",
            "may not pass its quota limit",
        ),
        (
            "drf --set 'agents.machine.resources=cpus:9;mem:18GB;gpus:1' --framework a --at 10",
            "kept for frameworks with the GPU capability",
        ),
        (
            "executor-placement --set 'agents.node.resources=cpus:16;mem:8GB' \
             --framework streaming --at 30",
            "it needs 9,011 MB and was offered 8,192 MB",
        ),
        (
            "executor-cap --framework etl --at 30mins",
            "it counts 4 executors, and its limit is 4. Of the 4 tasks that it counts, 4 had ended",
        ),
    ] {
        assert_contains(&command(&format!("explain {question}")).ok(), words);
    }
}

#[test]
fn a_question_about_nobody_or_after_the_end_is_refused() {
    assert_contains(
        &command("explain drf --framework c --at 1").refused(),
        "names nothing",
    );
    assert_contains(
        &command("explain drf --framework a --at 1h").refused(),
        "past the end",
    );
}

#[test]
fn a_scheduler_that_is_down_is_neither_starved_nor_misled() {
    let crash = "events.e={ at = 30, do = 'crash', target = 'frameworks.batch' }";
    let summary = command(&format!("run quota --set \"{crash}\"")).ok();
    assert!(!summary.contains("starvation"), "{summary}");
    assert_contains(&summary, "job waits because its scheduler, batch, is down.");
}
