//! What an operator would see of each incident.

use std::collections::BTreeSet;

use crate::offerlab;

/// The seconds, number of offers and framework id of each "Sending N offers" line from 13 minutes on.
fn late_offers(extra: &[&str]) -> Vec<(f64, u32, String)> {
    let log = offerlab(&[&["run", "offer-starvation", "--log"], extra].concat()).ok();
    let read = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        let seconds = words[1]
            .split(':')
            .fold(0.0, |sum, part| sum * 60.0 + part.parse::<f64>().unwrap());
        assert_eq!(words[3], "master.cpp:2250]");
        (seconds, words[5].parse().unwrap(), words[9].to_owned())
    };
    log.lines()
        .filter(|line| line.contains("offers to framework"))
        .map(read)
        .filter(|(at, ..)| *at > 780.0)
        .collect()
}

#[test]
fn the_starvation_log_has_the_signature_of_the_real_one() {
    let sent = late_offers(&[]);
    assert!(sent.len() > 400);
    assert!(sent.iter().all(|(_, offers, _)| *offers == 24));
    assert!(
        sent.windows(2)
            .all(|pair| (1.0..=1.05).contains(&(pair[1].0 - pair[0].0)))
    );
    assert!(sent.windows(6).all(|six| six[0].2 == six[5].2));
    assert_eq!(
        sent.iter()
            .map(|(.., id)| id)
            .collect::<BTreeSet<_>>()
            .len(),
        5
    );
}

#[test]
fn half_the_interval_doubles_the_rotation() {
    let sent = late_offers(&["--set", "master.allocation_interval=500ms"]);
    assert_eq!(
        sent.iter()
            .map(|(.., id)| id)
            .collect::<BTreeSet<_>>()
            .len(),
        10
    );
}

#[test]
fn spark_1_6_takes_sixteen_and_eight() {
    let placed = |extra: &[&str]| {
        let run = offerlab(&[&["run", "executor-placement", "--json"], extra].concat()).json();
        let executors = run["executors"].as_array().unwrap();
        let agents: BTreeSet<_> = executors
            .iter()
            .map(|executor| executor["agent"].to_string())
            .collect();
        (
            executors
                .iter()
                .map(|executor| executor["cpus"].as_u64().unwrap())
                .collect::<Vec<_>>(),
            agents.len(),
        )
    };
    assert_eq!(placed(&[]), (vec![16, 8], 2));
    assert_eq!(placed(&["--what-if", "fixed"]), (vec![8, 8, 8], 3));
    assert_eq!(placed(&["--what-if", "one-by-one"]), (vec![8, 8, 8], 2));
}

fn run_json(entry: &str, extra: &[&str]) -> serde_json::Value {
    offerlab(&[&["run", entry, "--json"], extra].concat()).json()
}

#[test]
fn the_only_clue_to_a_leak_is_a_missing_line_in_the_drivers_log() {
    let log = offerlab(&[
        "run",
        "executor-cap",
        "--log-of",
        "frameworks.etl",
        "--set",
        "duration=5mins",
    ])
    .ok();
    let count = |words: &str| log.lines().filter(|line| line.contains(words)).count();
    assert_eq!(
        (
            count("Requesting to kill"),
            count("is now TASK_KILLED"),
            count("TASK_LOST")
        ),
        (4, 3, 0)
    );
}

#[test]
fn one_job_is_clean_for_some_seeds_and_always_finishes() {
    let lost = (1..=24).map(|seed| {
        let run = run_json(
            "subscribe-storm",
            &[
                "--what-if",
                "any-time",
                "--set",
                &format!("seed={seed}"),
                "--set",
                "duration=10mins",
            ],
        );
        assert_eq!(run["frameworks"][0]["work_finished"], 60, "seed {seed}");
        run["frameworks"][0]["tasks_lost"].as_u64().unwrap()
    });
    let stormy = lost.filter(|lost| *lost > 0).count();
    // The master is busy for a quarter of the time.
    assert!((2..=12).contains(&stormy), "{stormy}");
}

#[test]
fn a_storm_shows_in_the_masters_log_and_times_its_metrics_out() {
    let log = offerlab(&["run", "subscribe-storm", "--what-if", "one-job", "--log"]).ok();
    assert!(
        log.matches("failed over").count() > 1000
            && log.contains("ACCEPT call used invalid offers")
    );
    let probe = |at: &str| offerlab(&["metrics", "subscribe-storm", "--at", at]);
    assert_eq!(probe("4.5").json()["master/slaves_active"], 50);
    let swamped = probe("11");
    assert!(swamped.err.contains("Timed out"));
    let counters = swamped.json();
    assert!(
        counters.get("master/slaves_active").is_none()
            && counters["master/messages_reregister_framework"].as_u64() > Some(10_000)
    );
    assert!(probe("20").err.contains("Connection refused"));
}

/// Another seed, other names and other sizes.
#[test]
fn each_incident_keeps_its_signature() {
    let varied = |entry: &str, renames: &[(&str, &str)], extra: &[&str]| {
        let text = renames
            .iter()
            .fold(offerlab(&["gallery", entry]).ok(), |text, (old, new)| {
                assert!(text.contains(old), "{old}");
                text.replace(old, new)
            });
        crate::piped(
            &[&["run", "-", "--json", "--set", "seed=77"], extra].concat(),
            text,
        )
        .json()
    };
    let cap = varied(
        "executor-cap",
        &[
            ("etl", "zeta"),
            ("node", "box"),
            ("count = 6", "count = 11"),
            ("maxExecutors\" = 4", "maxExecutors\" = 3"),
        ],
        &[],
    );
    assert_eq!(
        (
            &cap["frameworks"][0]["ghost_tasks"],
            &cap["frameworks"][0]["tasks_running"]
        ),
        (&3.into(), &0.into())
    );

    let storm = varied(
        "subscribe-storm",
        &[
            ("frameworks.job", "frameworks.app"),
            ("count = 47", "count = 70"),
            ("count = 5\n", "count = 6\n"),
        ],
        &[],
    );
    assert!(storm["metrics"]["master/uptime_secs"].as_f64() < Some(175.0));

    let sizes = [
        ("frameworks.scheduler", "frameworks.z"),
        ("count = 160", "count = 180"),
        ("at = \"4mins\"\ndo", "at = \"1mins\"\ndo"),
    ];
    let backlog = varied("offer-backlog", &sizes, &["--set", "duration=5mins"]);
    assert!(
        (1620..=1980).contains(
            &backlog["metrics"]["master/outstanding_offers"]
                .as_u64()
                .unwrap()
        )
    );

    let starved = varied(
        "offer-starvation",
        &[
            ("frameworks.jenkins", "frameworks.ci"),
            ("= 50", "= 70"),
            ("count = 12", "count = 16"),
        ],
        &[],
    );
    assert_eq!(starved["findings"][0]["kind"], "starvation");
}

#[test]
fn a_storm_with_no_costs_still_moves_the_clock_and_stops_at_the_limit() {
    let free = [
        "network_delay",
        "master_message",
        "master_per_item",
        "master_subscribe",
    ]
    .map(|cost| format!("--set=costs.{cost}=0"));
    let rest = [
        "--set=frameworks.job.time_per_call=0",
        "--set=frameworks.job.driver.loop_time=0",
        "--set=max_events=200000",
    ];
    let run = run_json(
        "subscribe-storm",
        &free
            .iter()
            .map(String::as_str)
            .chain(rest)
            .collect::<Vec<_>>(),
    );
    assert_eq!(run["completed"], false);
    assert!(run["time"].as_f64() > Some(5.1));
}
