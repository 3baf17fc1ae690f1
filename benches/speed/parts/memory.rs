//! The peak memory of long runs. A peak is the whole process's, so each run gets a process.

use std::process::Command;
use std::{env, fs};

use offerlab::hooks::bench::record;

use super::time;

/// The first argument of a process that makes one run.
pub const CHILD_MODE: &str = "alone";

/// Each is a gallery entry, perhaps followed by a what-if and then by assignments.
const RUNS: [&[&str]; 3] = [
    &[
        "offer-backlog",
        "healthy",
        "duration=2.4hrs",
        "max_events=1e10",
    ],
    &[
        "offer-backlog",
        "healthy",
        "duration=24hrs",
        "max_events=1e10",
    ],
    &["datacentre"],
];

pub fn run() {
    let program = env::current_exe().expect("the benchmark knows its own path");
    for arguments in RUNS {
        let status = Command::new(&program)
            .arg(CHILD_MODE)
            .args(arguments)
            .status();
        assert!(status.expect("the benchmark can start itself").success());
    }
}

pub fn run_child(arguments: &[String]) {
    let entry = &arguments[0];
    let what_if = arguments.get(1).map(String::as_str);
    let assignments = arguments.get(2..).unwrap_or_default();
    let mut events = 0;
    let seconds = time(|| events = record(entry, what_if, assignments));
    let peak = peak_memory();
    println!(
        "{}: {events} events in {seconds:.1} s, peak memory {peak}",
        arguments.join(" ")
    );
}

/// The high-water mark of resident memory, which only Linux reports in this way.
pub fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mut lines = status.lines();
    let peak = lines.find_map(|line| line.strip_prefix("VmHWM:"));
    peak.map_or("unknown", str::trim).into()
}
