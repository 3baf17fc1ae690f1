//! Imports files, and runs the scenarios that come of them. This file has the shared helpers.

mod cluster;
mod history;
mod lists;
mod logs;
mod marathon;
mod messy;
mod names;
mod recognition;
mod schedules;
mod state;
mod work;

use super::{File, Imported, Options, import};
use crate::analysis::Outcome;
use crate::scenario::{Document, Scenario};
use crate::units::ResourceKind;

const STATE: &str = include_str!("../../../tests/fixtures/state.json");
const APPS: &str = include_str!("../../../tests/fixtures/apps.json");
const CONF: &str = "\
# ours
spark.executor.memory 8g
spark.cores.max 12
spark.dynamicAllocation.enabled false
spark.mesos.secret SECRET
";

const JOBS: &str = "\
job,submitted,duration,tasks,cpus,mem,wait
a,1000,100,4,1,1024,5
b,1010,50.5,2,0.5,2048,200
";

const SWF: &str = "\
; MaxProcs: 32
1 0 10 100 24 -1 -1 24 200 2048 1 1 1 -1 1 -1 -1 -1
2 30 0 60 16 -1 1024 16 200 -1 1 1 1 -1 1 -1 -1 -1
3 40 -1 -1 -1 -1 -1 8 200 -1 5 1 1 -1 1 -1 -1 -1
";

const CHRONOS: &str = r#"[
    {"name": "extract", "command": "true", "schedule": "R/2024-03-08T01:30:00Z/PT24H", "cpus": 2, "mem": 512},
    {"name": "load", "command": "true", "parents": ["extract"], "constraints": [["rack", "EQUALS", "east"]]},
    {"name": "old", "command": "true", "schedule": "R//PT1H", "disabled": true}]"#;

/// The text of a file under `tests/fixtures`.
fn fixture(path: &str) -> String {
    std::fs::read_to_string(format!(
        "{}/tests/fixtures/{path}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

/// All that the accounts say, in one text.
fn told(imported: &Imported) -> String {
    let parts = imported.accounts.iter().flat_map(|account| account.parts());
    let lines =
        parts.flat_map(|(part, lines)| lines.iter().map(move |line| format!("{part}: {line}\n")));
    lines.collect()
}

#[track_caller]
fn refusal(texts: &[&str]) -> String {
    try_import(&Options::default(), texts).unwrap_err()
}

fn simulate(text: &str, assignments: &[&str]) -> Outcome {
    Outcome::simulate(scenario(text, assignments).into(), &mut (), |_| {})
}

/// Imports each text as a file named `file`. An error is given as its message.
fn try_import(options: &Options, texts: &[&str]) -> Result<Imported, String> {
    let files: Vec<File> = texts
        .iter()
        .map(|text| File::new("file", (*text).into()))
        .collect();
    import(&files, options).map_err(|error| error.to_string())
}

#[track_caller]
fn imported(texts: &[&str]) -> Imported {
    try_import(&Options::default(), texts).unwrap()
}

#[track_caller]
fn text_of(texts: &[&str]) -> String {
    imported(texts).text
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

#[track_caller]
fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "`{part}` is in: {text}");
}

fn scenario(text: &str, assignments: &[&str]) -> Scenario {
    let assignments: Vec<String> = assignments.iter().map(|text| (*text).into()).collect();
    let document = Document::parse(text).unwrap();
    document.scenario(None, &assignments).unwrap()
}

/// Runs a scenario, and describes each framework at its end.
///
/// A row has the name, the kind, the tasks running, the CPUs used and the work waiting.
fn ending(text: &str, assignments: &[&str]) -> Vec<String> {
    let ledger = simulate(text, assignments).recorder.ledger;
    let mut rows = Vec::new();
    for (framework, tally) in ledger.scenario.frameworks.iter().zip(&ledger.frameworks) {
        rows.push(format!(
            "{} {} {} {} {}",
            framework.name,
            framework.spec.kind.name(),
            tally.work.running,
            tally.work.used.get(ResourceKind::CPUS),
            tally.work.waiting
        ));
    }
    rows
}

/// A log in which five frameworks take turns, a second apart, for three rounds across a New Year.
///
/// Its first line adds a sixth framework, which gets nothing.
fn rotation_log() -> String {
    let master_id = "201403032301-1-5050-1";
    let mut log =
        format!("I1231 23:59:50.000000  7 hierarchical.cpp:1] Added framework {master_id}-0009\n");
    for second in 0..15 {
        let clock = if second < 5 {
            format!("I1231 23:59:{}", 55 + second)
        } else {
            format!("I0101 00:00:{:02}", second - 5)
        };
        let message = format!(
            "Sending 2 offers to framework {master_id}-000{}",
            second % 5
        );
        log += &format!("{clock}.250000  7 master.cpp:22] {message}\n");
    }
    log
}
