//! Services and jobs as things that can be asked about.

use crate::{assert_contains, command, command_with_input};

const ZONE: &str = "tests/incidents/losing-a-zone.toml --what-if quota";

#[test]
fn an_explanation_opens_with_the_answer_and_accounts_for_every_agent() {
    let words = command(&format!("explain {ZONE} --workload cache")).ok();
    let lines: Vec<&str> = words.lines().map(str::trim).collect();
    assert_eq!(
        lines[1],
        "cache allows one instance on each host, and all 40 hosts that are up have one."
    );
    for row in [
        "60  Agents",
        "-20  Down",
        "-40  Fail hostname UNIQUE",
        "0  Could take one",
    ] {
        assert!(lines.contains(&row), "{words}");
    }
    for same in [
        "--workload frameworks.marathon.apps.cache",
        "--framework cache",
    ] {
        assert_eq!(command(&format!("explain {ZONE} {same}")).ok(), words);
    }
}

#[test]
fn a_workload_that_is_unknown_or_ambiguous_is_refused() {
    let misspelt = command(&format!("explain {ZONE} --workload cahce")).refused();
    assert_contains(
        &misspelt,
        "no service or job called `cahce`. Did you mean `cache`?",
    );
    let ambiguous = command("explain drf --workload tasks").refused();
    assert_contains(&ambiguous, "such as frameworks.a.work.tasks");
    assert_contains(
        &command("explain drf --framework b --workload tasks").ok(),
        "tasks in b at",
    );
}

#[test]
fn a_cluster_that_is_simply_full_says_who_holds_it_and_never_reads_as_healthy() {
    let scenario = r#"
duration = "5mins"
agents.a.resources = "cpus:4;mem:4GB"
frameworks.f = { kind = "custom", work.w = { tasks = 6, duration = "forever" } }
"#;
    for question in ["run -", "advise -", "report -", "report - --markdown"] {
        let text = command_with_input(question, scenario).ok();
        assert_contains(&text, "The cluster is full");
        assert_contains(&text, "w itself holds 4 CPUs");
        for healthy in ["No findings", "<p>None.</p>", "| none |"] {
            assert!(!text.contains(healthy), "{question}: {text}");
        }
    }
    let advice = command_with_input("advise - --json", scenario).json();
    let best = &advice["waiting"][0]["remedies"][0];
    assert_eq!(best["verdict"], "cures");
    assert_eq!(best["set"][0], "agents.a.count=2");
}

#[test]
fn a_sweep_can_measure_one_service() {
    let sweep = "--vary frameworks.marathon.apps.cache.instances=40,45 \
                 --measure instances_missing --of frameworks.marathon.apps.cache";
    let table = command(&format!("sweep {ZONE} {sweep}")).ok();
    let measured = table
        .lines()
        .skip(1)
        .map(|row| row.split(',').nth(2).unwrap());
    assert_eq!(measured.collect::<Vec<_>>(), ["0", "5"]);
}
