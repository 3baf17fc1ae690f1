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

const ONE_AGENT: &str = "duration = '10mins'\nagents.a.resources = 'cpus:8;mem:8GB'\n";

/// The cause of the first wait in the first finding, and the titles of its cures.
fn cause_and_cures(rest_of_scenario: &str) -> (String, String) {
    let advice =
        command_with_input("advise - --json", format!("{ONE_AGENT}{rest_of_scenario}")).json();
    let finding = &advice["findings"][0];
    let remedies = finding["remedies"].as_array().unwrap().iter();
    let cures = remedies.filter(|remedy| remedy["verdict"] == "cures");
    let titles: Vec<&str> = cures.map(|cure| cure["title"].as_str().unwrap()).collect();
    (
        finding["waits"][0]["cause"].as_str().unwrap().into(),
        titles.join("; "),
    )
}

#[test]
fn a_wait_during_which_nothing_at_all_happens_is_found() {
    let (cause, cures) = cause_and_cures(
        "frameworks.f = { kind = 'custom', work.j.at = 90 }
         events.down = { at = 60, do = 'crash', target = 'master', for = '5mins' }",
    );
    assert_eq!(cause, "outage");
    assert_eq!(cures, "Have a standby master take over in 12 s");
}

#[test]
fn a_service_is_wanted_while_its_scheduler_is_still_booting() {
    let marathon = "frameworks.m = { kind = 'marathon', boot = '20mins', apps.web.instances = 2 }";
    let run = command_with_input("run - --json", format!("{ONE_AGENT}{marathon}")).json();
    assert_eq!(run["services"][0]["wanted"], 2);
    assert_eq!(run["services"][0]["short_seconds"], 600);
    assert_eq!(run["waiting"][0]["cause"], "outage");
}

#[test]
fn tasks_that_never_finish_starting_are_waiting() {
    let (cause, _) = cause_and_cures(
        "agents.a.executor_registration_timeout = '20mins'
         costs.executor_start = '15mins'
         frameworks.f = { kind = 'custom', work.j.tasks = 3 }",
    );
    assert_eq!(cause, "starting");
}

#[test]
fn a_maximum_of_cores_below_one_executor_is_raised_to_one() {
    let (cause, cures) = cause_and_cures(
        "[frameworks.s]
         kind = 'spark'
         conf = { 'spark.cores.max' = 3, 'spark.executor.cores' = 4 }
         work.j.tasks = 4",
    );
    assert_eq!(
        (cause.as_str(), cures.as_str()),
        ("own-policy", "Raise spark.cores.max")
    );
}

#[test]
fn a_full_cluster_beside_idle_agents_with_gpus_is_cured_by_the_capability() {
    let (cause, cures) = cause_and_cures(
        "agents.g.resources = 'cpus:8;mem:8GB;gpus:1'
         frameworks.m = { kind = 'marathon', apps.web.instances = 12 }",
    );
    assert_eq!(cause, "cluster-full");
    assert!(
        cures.starts_with("Have m declare the GPU capability"),
        "{cures}"
    );
}

#[test]
fn relaunching_a_crashing_app_sooner_is_no_cure() {
    let (_, cures) = cause_and_cures(
        "[frameworks.m]
         kind = 'marathon'
         apps.api = { instances = 2, duration = 3, failure_rate = 1, backoff_factor = 2 }",
    );
    assert_eq!(cures, "Mend api, so that its tasks stop failing");
}
