//! Waits, utilisation and job times, against cases that are worked out by hand.

use serde_json::Value;

use crate::{command, command_with_input};

/// One CPU, and three jobs that each want it for 10 s. They arrive together at 10 s.
///
/// A launch takes 0.5 s, and an allocation every 10 ms adds next to nothing. So the jobs start at
/// 10, 20.5 and 31 s, and finish at 20.5, 31 and 41.5 s.
const THREE_IN_LINE: &str = r#"
duration = "100secs"
master.allocation_interval = "10ms"
agents.a.resources = "cpus:1;mem:1GB"
[frameworks.f]
kind = "custom"
refuse_seconds = 0
work.a = { at = 10, duration = 10 }
work.b = { at = 10, duration = 10 }
work.c = { at = 10, duration = 10 }
"#;

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    let value = value.as_f64().unwrap();
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

#[test]
fn three_jobs_in_line_wait_and_finish_as_worked_out() {
    let run = command_with_input("run - --json", THREE_IN_LINE).json();
    for (job, started) in run["jobs"]
        .as_array()
        .unwrap()
        .iter()
        .zip([10.0, 20.5, 31.0])
    {
        assert_eq!(job["submitted"], 10);
        assert_near(&job["started"], started, 0.05);
        assert_near(&job["finished"], started + 10.5, 0.05);
    }
    let scores = &run["scores"];
    assert_near(&scores["wait_median"], 10.5, 0.05);
    assert_near(&scores["wait_p95"], 21.0, 0.05);
    assert_near(&scores["job_time_mean"], (10.5 + 21.0 + 31.5) / 3.0, 0.05);
    assert_near(&scores["makespan"], 31.5, 0.05);
    assert_near(&scores["utilisation"], 31.5 / 100.0, 0.001);
}

#[test]
fn work_that_is_still_queued_counts_for_its_wait_so_far() {
    // At 25 s the first job has finished, the second is running, and the third has waited 15 s.
    let run = command_with_input("run - --json --set duration=25secs", THREE_IN_LINE).json();
    let scores = &run["scores"];
    assert_near(&scores["wait_median"], 10.5, 0.05);
    assert_near(&scores["wait_p95"], 15.0, 0.001);
    assert_near(&scores["job_time_mean"], 10.5, 0.05);
    assert_near(&scores["utilisation"], 15.0 / 25.0, 0.002);
    assert_eq!(scores["makespan"], Value::Null);
    assert_eq!(run["jobs"][1]["finished"], Value::Null);
    assert_eq!(run["jobs"][2]["started"], Value::Null);

    let wait = &run["waiting"][0];
    assert_eq!(
        (&wait["name"], &wait["count"], &wait["since"]),
        (&"c".into(), &1.into(), &10.into())
    );
    assert_eq!(wait["cause"], "cluster-full");
}

#[test]
fn the_table_of_jobs_has_each_jobs_wait_time_and_slowdown() {
    let table = command_with_input("run - --jobs --set duration=35secs", THREE_IN_LINE).ok();
    let rows: Vec<Vec<&str>> = table
        .lines()
        .map(|line| line.split(',').collect())
        .collect();
    assert_eq!(
        rows[0].join(" "),
        "framework name number tasks submitted started finished state wait job_time slowdown"
    );
    let figures: Vec<f64> = rows[2][8..]
        .iter()
        .map(|cell| cell.parse().unwrap())
        .collect();
    for (figure, expected) in figures.into_iter().zip([10.5, 21.0, 2.1]) {
        assert_near(&figure.into(), expected, 0.05);
    }
    assert_eq!(
        [rows[3][1], rows[3][6], rows[3][7], rows[3][9]],
        ["c", "", "running", ""]
    );
}

#[test]
fn measures_of_jobs_agree_with_the_same_arithmetic() {
    let checks = r#"
[expect]
median = { measure = "job_time", statistic = "median", equals = 21, tolerance = 0.05 }
p95 = { measure = "job_time", statistic = "p95", equals = 31.5, tolerance = 0.05 }
slowdown = { measure = "slowdown", of = "frameworks.f.work.c", statistic = "max", equals = 3.15, tolerance = 0.01 }
finished = { measure = "jobs_finished", to = 35, equals = 2 }
"#;
    let result = command_with_input("check -", format!("{THREE_IN_LINE}{checks}")).ok();
    crate::assert_contains(&result, "4 expectations, 0 failed");
}

#[test]
fn a_service_is_short_from_when_its_agent_dies_and_not_from_when_that_is_noticed() {
    // Each of the two agents has room for one instance. One dies at 100 s of 300.
    let scenario = r#"
duration = "300secs"
agents.a = { count = 2, resources = "cpus:1;mem:1GB" }
events.e = { at = 100, do = "power-off", target = "agents.a-1" }
frameworks.m = { kind = "marathon", apps.web = { instances = 2, cpus = 1, mem = 64 } }
[expect]
missing = { measure = "instances_missing", of = "frameworks.m.apps.web", to = 101, equals = 1 }
mean = { measure = "instances_running", from = 50, to = 150, statistic = "mean", equals = 1.5, tolerance = 0.001 }
"#;
    command_with_input("check -", scenario).ok();
    let run = command_with_input("run - --json", scenario).json();
    let service = &run["services"][0];
    assert_eq!(
        [
            &service["wanted"],
            &service["running"],
            &service["lowest_running"]
        ],
        [2, 1, 1]
    );
    // The first deployment adds up to two seconds.
    assert_near(&service["short_seconds"], 201.0, 1.0);
    assert_eq!(run["waiting"][0]["since"], 100);

    let words = command_with_input("explain - --workload web --at 110", scenario).ok();
    crate::assert_contains(&words, "Cause: outage.");
}

fn scores_of(variant: &str) -> Value {
    let run = command(&format!("run --json tests/incidents/{variant}")).json();
    run["scores"].clone()
}

#[test]
fn a_larger_cluster_does_not_look_worse() {
    // 945 of the 1,000 tasks wait for the whole run of 600 s.
    assert_eq!(scores_of("wait-percentiles.toml")["wait_median"], 600);
    // The 500th task is in the 25th round of 20, and a round takes about 11 s.
    assert_near(
        &scores_of("wait-percentiles.toml --what-if bigger")["wait_median"],
        24.0 * 11.0,
        5.0,
    );
}

#[test]
fn utilisation_is_not_sampled() {
    // Each minute, the one CPU is held for a launch of 0.5 s and then for the task.
    assert_near(
        &scores_of("utilisation-aliasing.toml")["utilisation"],
        20.5 / 60.0,
        0.001,
    );
    let longer = scores_of("utilisation-aliasing.toml --what-if longer");
    assert_near(&longer["utilisation"], 40.5 / 60.0, 0.001);
}

#[test]
fn fairness_is_worked_out_for_any_number_of_frameworks() {
    // One of n frameworks holds everything, which is 1/n. It is alone, and fair, for 1 s of 600.
    for (flags, frameworks) in [("", 300.0), (" --what-if one-more", 301.0)] {
        let scores = scores_of(&format!("fairness-past-300.toml{flags}"));
        assert_near(
            &scores["fairness"],
            (1.0 + 599.0 / frameworks) / 600.0,
            0.0002,
        );
    }
}
