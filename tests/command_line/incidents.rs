//! What an operator would see of each incident.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{assert_contains, command, command_with_input};

/// One "Sending N offers to framework ID" line of the master's log.
struct OffersLine {
    seconds: f64,
    offers: u32,
    framework: String,
}

impl OffersLine {
    fn parse(line: &str) -> Self {
        let words: Vec<&str> = line.split_whitespace().collect();
        assert_eq!(words[3], "master.cpp:2250]");
        let mut seconds = 0.0;
        for part in words[1].split(':') {
            seconds = seconds * 60.0 + part.parse::<f64>().unwrap();
        }
        Self {
            seconds,
            offers: words[5].parse().unwrap(),
            framework: words[9].to_owned(),
        }
    }
}

/// The offers of `offer-starvation` from 13 minutes on, when the rotation has settled.
fn late_offers(flags: &str) -> Vec<OffersLine> {
    let log = command(&format!("run offer-starvation --log {flags}")).ok();
    log.lines()
        .filter(|line| line.contains("offers to framework"))
        .map(OffersLine::parse)
        .filter(|line| line.seconds > 13.0 * 60.0)
        .collect()
}

fn frameworks_served(lines: &[OffersLine]) -> usize {
    let ids: BTreeSet<_> = lines.iter().map(|line| &line.framework).collect();
    ids.len()
}

#[test]
fn the_starvation_log_has_the_signature_of_the_real_one() {
    let sent = late_offers("");
    assert!(sent.len() > 400);
    assert!(sent.iter().all(|line| line.offers == 24));
    for pair in sent.windows(2) {
        let gap = pair[1].seconds - pair[0].seconds;
        assert!((1.0..=1.05).contains(&gap), "{gap}");
    }
    for six in sent.windows(6) {
        assert_eq!(six[0].framework, six[5].framework);
    }
    assert_eq!(frameworks_served(&sent), 5);
}

#[test]
fn half_the_interval_doubles_the_rotation() {
    let sent = late_offers("--set master.allocation_interval=500ms");
    assert_eq!(frameworks_served(&sent), 10);
}

#[test]
fn spark_1_6_takes_sixteen_and_eight() {
    for (flags, expected_cpus, expected_agents) in [
        ("", vec![16, 8], 2),
        ("--what-if fixed", vec![8, 8, 8], 3),
        ("--what-if one-by-one", vec![8, 8, 8], 2),
    ] {
        let run = command(&format!("run executor-placement --json {flags}")).json();
        let mut cpus = Vec::new();
        let mut agents = BTreeSet::new();
        for executor in run["executors"].as_array().unwrap() {
            cpus.push(executor["cpus"].as_u64().unwrap());
            agents.insert(executor["agent"].to_string());
        }
        assert_eq!(cpus, expected_cpus, "{flags}");
        assert_eq!(agents.len(), expected_agents, "{flags}");
    }
}

#[test]
fn the_only_clue_to_a_leak_is_a_missing_line_in_the_drivers_log() {
    let log = command("run executor-cap --log-of frameworks.etl --set duration=5mins").ok();
    let count = |words: &str| log.lines().filter(|line| line.contains(words)).count();
    assert_eq!(count("Requesting to kill"), 4);
    assert_eq!(count("is now TASK_KILLED"), 3);
    assert_eq!(count("TASK_LOST"), 0);
}

#[test]
fn one_job_is_clean_for_some_seeds_and_always_finishes() {
    let mut stormy_seeds = 0;
    for seed in 1..=24 {
        let flags = format!("--what-if any-time --set seed={seed} --set duration=10mins");
        let run = command(&format!("run subscribe-storm --json {flags}")).json();
        let job = &run["frameworks"][0];
        assert_eq!(job["work_finished"], 60, "seed {seed}");
        if job["tasks_lost"].as_u64().unwrap() > 0 {
            stormy_seeds += 1;
        }
    }
    // The master is busy for a quarter of the time.
    assert!((2..=12).contains(&stormy_seeds), "{stormy_seeds}");
}

#[test]
fn a_storm_shows_in_the_masters_log_and_times_its_metrics_out() {
    let log = command("run subscribe-storm --what-if one-job --log").ok();
    assert!(log.matches("failed over").count() > 1000);
    assert!(log.contains("ACCEPT call used invalid offers"));

    let metrics_at = |time: &str| command(&format!("metrics subscribe-storm --at {time}"));
    assert_eq!(metrics_at("4.5").json()["master/slaves_active"], 50);

    let swamped = metrics_at("11");
    assert_contains(&swamped.err, "Timed out");
    let counters = swamped.json();
    assert!(counters.get("master/slaves_active").is_none());
    assert!(
        counters["master/messages_reregister_framework"]
            .as_u64()
            .unwrap()
            > 10_000
    );

    assert_contains(&metrics_at("20").err, "Connection refused");
}

/// Runs a gallery entry with another seed, and with each old text replaced by the new.
///
/// An incident must emerge from its mechanism, and so survive other names and other sizes.
fn run_varied(entry: &str, replacements: &[(&str, &str)], flags: &str) -> Value {
    let mut text = command(&format!("gallery {entry}")).ok();
    for (old, new) in replacements {
        assert!(text.contains(old), "{old}");
        text = text.replace(old, new);
    }
    command_with_input(&format!("run - --json --set seed=77 {flags}"), text).json()
}

#[test]
fn the_executor_cap_keeps_its_signature() {
    let replacements = [
        ("etl", "zeta"),
        ("node", "box"),
        ("count = 6", "count = 11"),
        ("maxExecutors\" = 4", "maxExecutors\" = 3"),
    ];
    let run = run_varied("executor-cap", &replacements, "");
    assert_eq!(run["frameworks"][0]["ghost_tasks"], 3);
    assert_eq!(run["frameworks"][0]["tasks_running"], 0);
}

#[test]
fn the_subscribe_storm_keeps_its_signature() {
    let replacements = [
        ("frameworks.job", "frameworks.app"),
        ("count = 47", "count = 70"),
        ("count = 5\n", "count = 6\n"),
    ];
    let run = run_varied("subscribe-storm", &replacements, "");
    // The run lasts 180 s, so a master that has been up for less has died.
    assert!(run["metrics"]["master/uptime_secs"].as_f64() < Some(175.0));
}

#[test]
fn the_offer_backlog_keeps_its_signature() {
    let replacements = [
        ("frameworks.scheduler", "frameworks.z"),
        ("count = 160", "count = 180"),
        ("at = \"4mins\"\ndo", "at = \"1mins\"\ndo"),
    ];
    let run = run_varied("offer-backlog", &replacements, "--set duration=5mins");
    let outstanding = run["metrics"]["master/outstanding_offers"]
        .as_u64()
        .unwrap();
    assert!((1620..=1980).contains(&outstanding), "{outstanding}");
}

#[test]
fn the_offer_starvation_keeps_its_signature() {
    let replacements = [
        ("frameworks.jenkins", "frameworks.ci"),
        ("= 50", "= 70"),
        ("count = 12", "count = 16"),
    ];
    let run = run_varied("offer-starvation", &replacements, "");
    assert_eq!(run["findings"][0]["kind"], "starvation");
}

#[test]
fn a_storm_with_no_costs_still_moves_the_clock_and_stops_at_the_limit() {
    let line = "run subscribe-storm --json --set max_events=200000
        --set costs.network_delay=0 --set costs.master_message=0
        --set costs.master_per_item=0 --set costs.master_subscribe=0
        --set frameworks.job.time_per_call=0 --set frameworks.job.driver.loop_time=0";
    let run = command(line).json();
    assert_eq!(run["completed"], false);
    assert!(run["time"].as_f64() > Some(5.1));
}
