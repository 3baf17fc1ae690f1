//! What must hold of waits and of remedies in any scenario, tried on generated ones.
//!
//! The scenarios are the same in every run. `PROPTEST_CASES` sets how many there are.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value;

use crate::piped;

/// The causes that say that no agent can take the work.
const NO_AGENT: [&str; 9] = [
    "too-large",
    "role",
    "gpu",
    "port",
    "constraint",
    "quota-limit",
    "quota-headroom",
    "cluster-full",
    "fragmented",
];
const OTHER_CAUSES: [&str; 6] = [
    "held-offers",
    "not-offered",
    "own-filter",
    "own-policy",
    "outage",
    "starting",
];

fn one_of(texts: &[&'static str]) -> impl Strategy<Value = &'static str> + use<> {
    select(texts.to_vec())
}

fn agent_group() -> impl Strategy<Value = String> {
    let extra = one_of(&[
        "",
        "",
        "",
        ";gpus:1",
        ";cpus(x):2;mem(x):2048",
        ";ports:[1-2]",
    ]);
    let parts = (
        1..5,
        select(vec![2, 4, 8]),
        select(vec![2, 8, 16]),
        extra,
        one_of(&["a", "b"]),
    );
    parts.prop_map(|(count, cpus, mem, extra, zone)| {
        format!(
            "{{ count = {count}, resources = 'cpus:{cpus};mem:{mem}GB{extra}', attributes = 'zone:{zone}' }}"
        )
    })
}

fn app() -> impl Strategy<Value = String> {
    let rule = one_of(&[
        "",
        "",
        ", constraints = [['hostname', 'UNIQUE']]",
        ", constraints = [['zone', 'GROUP_BY', '2']]",
        ", constraints = [['zone', 'CLUSTER', 'b']]",
        ", constraints = [['zone', 'MAX_PER', '2']]",
        ", accepted_resource_roles = ['x']",
        ", ports = 2",
    ]);
    (
        1..9,
        select(vec![0.5, 1.0, 3.0]),
        select(vec![256, 3072]),
        rule,
    )
        .prop_map(|(instances, cpus, mem, rule)| {
            format!("{{ instances = {instances}, cpus = {cpus}, mem = {mem}{rule} }}")
        })
}

/// A framework whose tasks last for one of `durations`.
fn framework(durations: &'static [&'static str]) -> impl Strategy<Value = String> {
    let services = (app(), app())
        .prop_map(|(web, db)| format!("kind = 'marathon'\napps.web = {web}\napps.db = {db}"));
    let habit = one_of(&[
        "",
        "",
        "hold = 'forever'",
        "refuse_seconds = 600",
        "tasks_per_offer = 1",
    ]);
    let gang = select(vec![false, false, false, true]);
    let batch = (1..20, 1..6, 1..5, one_of(durations), habit, gang).prop_map(
        |(tasks, cpus, mem, duration, habit, gang)| {
            format!(
                "kind = 'custom'\n{habit}\nwork.job = {{ tasks = {tasks}, gang = {gang}, \
             resources = 'cpus:{cpus};mem:{mem}GB', duration = '{duration}' }}"
            )
        },
    );
    let spark = (1..30, 2..12, 1..6, one_of(durations)).prop_map(|(tasks, cores, mem, duration)| {
        format!(
            "kind = 'spark'\nconf = {{ 'spark.cores.max' = {cores}, 'spark.executor.memory' = '{mem}g' }}\n\
             work.job = {{ tasks = {tasks}, duration = '{duration}' }}"
        )
    });
    let jenkins = (1..6, one_of(durations)).prop_map(|(tasks, duration)| {
        format!("kind = 'jenkins'\nwork.job = {{ tasks = {tasks}, duration = '{duration}' }}")
    });
    let kind = prop_oneof![3 => services, 3 => batch, 2 => spark, 1 => jenkins];
    (kind, one_of(&["*", "*", "x", "y"]), 0..20)
        .prop_map(|(kind, role, start)| format!("role = '{role}'\nstart = {start}\n{kind}"))
}

fn scenario(
    durations: &'static [&'static str],
    events: &'static [&'static str],
) -> impl Strategy<Value = String> {
    let rules = one_of(&[
        "",
        "",
        "master.version = '1.3'",
        "master.offer_timeout = '30secs'",
        "roles.x.guarantee = 'cpus:4;mem:4GB'",
        "roles.y.limit = 'cpus:3'",
        "master.version = '1.7'\nroles.x.guarantee = 'cpus:4;mem:8GB'",
    ]);
    let frameworks = prop::collection::vec(framework(durations), 1..4);
    (
        rules,
        agent_group(),
        agent_group(),
        one_of(events),
        frameworks,
    )
        .prop_map(|(rules, first, second, event, frameworks)| {
            let mut text = format!(
                "duration = '6mins'\n{rules}\nagents.p = {first}\nagents.q = {second}\n{event}\n"
            );
            for (index, framework) in frameworks.iter().enumerate() {
                text += &format!("[frameworks.f{index}]\n{framework}\n");
            }
            text
        })
}

fn lively_scenario() -> impl Strategy<Value = String> {
    let events = &[
        "",
        "",
        "events.e = { at = 60, do = 'crash', target = 'agents.p' }",
        "events.e = { at = 60, do = 'partition', target = 'agents.q', for = 200 }",
        "events.e = { at = 40, do = 'pause', target = 'frameworks.f0' }",
        "events.e = { at = 40, do = 'crash', target = 'frameworks.f0' }",
        "events.e = { at = 5, do = 'pause', target = 'master' }",
    ];
    scenario(&["forever", "40secs", "exponential(90s)"], events)
}

fn for_all(default_cases: u32, scenarios: impl Strategy<Value = String>, test: impl Fn(&str)) {
    let asked_for = std::env::var("PROPTEST_CASES").ok();
    let config = Config {
        cases: asked_for.map_or(default_cases, |cases| cases.parse().unwrap()),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let result = TestRunner::new_with_rng(config, rng).run(&scenarios, |scenario| {
        test(&scenario);
        Ok(())
    });
    if let Err(error) = result {
        panic!("{}", error.to_string().replace("\\n", "\n"));
    }
}

fn run(scenario: &str, assignments: &[&str]) -> Value {
    let mut arguments = vec!["run", "-", "--json"];
    for assignment in assignments {
        arguments.extend(["--set", assignment]);
    }
    piped(&arguments, scenario).json()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// The entry of a list that is about the same workload as `other`.
fn same_workload<'a>(list: &'a Value, other: &Value) -> Option<&'a Value> {
    let mut all = items(list).iter();
    all.find(|item| item["framework"] == other["framework"] && item["name"] == other["name"])
}

fn count_waiting(run: &Value, workload: &Value) -> u64 {
    same_workload(&run["waiting"], workload).map_or(0, |wait| wait["count"].as_u64().unwrap())
}

#[test]
fn every_long_wait_has_a_cause() {
    for_all(150, lively_scenario(), |scenario| {
        let run = run(scenario, &[]);
        for wait in items(&run["waiting"])
            .iter()
            .chain(items(&run["long_waits"]))
        {
            let cause = wait["cause"].as_str().unwrap();
            assert!(NO_AGENT.contains(&cause) || OTHER_CAUSES.contains(&cause));
            assert!(wait["detail"].as_str().unwrap().ends_with('.'));
        }
        for service in items(&run["services"]) {
            let [wanted, running] = ["wanted", "running"].map(|key| service[key].as_u64().unwrap());
            assert_eq!(count_waiting(&run, service), wanted.saturating_sub(running));
        }
        for job in items(&run["jobs"])
            .iter()
            .filter(|job| job["state"] != "lost")
        {
            let started = job["started"].as_f64().unwrap_or(360.0);
            if started - job["submitted"].as_f64().unwrap() >= 125.0 {
                assert!(same_workload(&run["long_waits"], job).is_some(), "{job}");
            }
        }
        if !items(&run["waiting"]).is_empty() {
            assert!(!piped(&["run", "-"], scenario).ok().contains("No findings"));
        }
    });
}

#[test]
fn work_that_no_agent_can_take_is_not_launched_while_nothing_changes() {
    // No task ends and no event occurs, so nothing changes after the last framework has started.
    for_all(150, scenario(&["forever"], &[""]), |scenario| {
        let earlier = run(scenario, &["duration=47secs"]);
        let later = run(scenario, &["duration=20mins"]);
        let launches = |run: &Value| -> Vec<u64> {
            let frameworks = items(&run["frameworks"]).iter();
            frameworks
                .map(|framework| framework["tasks_launched"].as_u64().unwrap())
                .collect()
        };
        let is_stuck = |wait: &&Value| NO_AGENT.contains(&wait["cause"].as_str().unwrap());
        let waits = items(&earlier["waiting"]);
        for wait in waits.iter().filter(is_stuck) {
            assert!(
                count_waiting(&later, wait) >= wait["count"].as_u64().unwrap(),
                "{wait:#}"
            );
        }
        if waits.iter().all(|wait| is_stuck(&wait)) {
            let is_spark = |framework: &Value| framework["kind"] == "spark";
            // Spark asks for executors whether or not it has work for them.
            if !items(&earlier["frameworks"]).iter().any(is_spark) {
                assert_eq!(launches(&earlier), launches(&later));
            }
        }
    });
}

#[test]
fn every_cure_leaves_less_waiting() {
    for_all(30, lively_scenario(), |scenario| {
        let before = run(scenario, &[]);
        let advice = piped(&["advise", "-", "--json"], scenario).json();
        for trouble in items(&advice["findings"])
            .iter()
            .chain(items(&advice["waiting"]))
        {
            let waits = trouble["waits"]
                .as_array()
                .cloned()
                .unwrap_or(vec![trouble.clone()]);
            for remedy in items(&trouble["remedies"]) {
                assert_ne!(remedy["verdict"], "unknown", "{remedy:#}");
                if remedy["verdict"] == "cures" && !waits.is_empty() {
                    let assignments = items(&remedy["set"]).iter();
                    let assignments: Vec<&str> =
                        assignments.map(|text| text.as_str().unwrap()).collect();
                    let after = run(scenario, &assignments);
                    let left = |run: &Value| -> u64 {
                        waits.iter().map(|wait| count_waiting(run, wait)).sum()
                    };
                    assert!(
                        left(&after) < left(&before) || left(&after) == 0,
                        "{remedy:#}"
                    );
                }
            }
        }
    });
}
