//! Reads the Standard Workload Format of the Parallel Workloads Archive.
//!
//! Each job is a line of 18 numbers, in which -1 means unknown. Comments start with `;`.

use std::ops::RangeInclusive;

use super::{History, HistoryError, Job};
use crate::import::Account;

const FIELDS: usize = 18;
const SUBMIT_TIME: usize = 1;
const WAIT_TIME: usize = 2;
const RUN_TIME: usize = 3;
const ALLOCATED_PROCESSORS: usize = 4;
const USED_KILOBYTES: usize = 6;
const REQUESTED_PROCESSORS: usize = 7;
const REQUESTED_KILOBYTES: usize = 9;
const STATUS: usize = 10;

/// These statuses mark one stretch of a job that was swapped out. The whole job has a line too.
const PARTIAL_STATUSES: RangeInclusive<f64> = 2.0..=4.0;

pub fn is_swf(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(';'));
    first.and_then(fields_of).is_some()
}

fn fields_of(line: &str) -> Option<[f64; FIELDS]> {
    let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
    let numbers: Option<Vec<f64>> = line.split_whitespace().map(number).collect();
    numbers?.try_into().ok()
}

pub fn read(text: &str, account: &mut Account) -> Result<History, HistoryError> {
    let mut history = History {
        is_gang: true,
        ..History::default()
    };
    for (content, line) in text.lines().map(str::trim).zip(1..) {
        if let Some(comment) = content.strip_prefix(';') {
            if let Some(count) = comment.trim().strip_prefix("MaxProcs:") {
                history.cpus = count.trim().parse().ok().filter(|count| *count > 0);
            }
        } else if !content.is_empty() {
            let fields = fields_of(content).ok_or_else(|| HistoryError::InLine {
                line,
                why: format!("A job in the Standard Workload Format is {FIELDS} numbers. This line may be cut short."),
            })?;
            match job(&fields, line) {
                Ok(job) => history.jobs.push(job),
                Err(reason) => history.leave_out(line, reason),
            }
        }
    }
    account.understand("The Standard Workload Format.");
    account.assume(
        "Each processor is a task of 1 CPU, and a job's tasks start together. A task has the memory \
         that was requested, or else what was used, or else none.",
    );
    account
        .skip("Users, groups, queues, partitions, requested times, and which job follows which.");
    Ok(history)
}

fn job(fields: &[f64; FIELDS], line: u64) -> Result<Job, &'static str> {
    let known = |field: usize| Some(fields[field]).filter(|value| *value >= 0.0);
    let positive = |field: usize| known(field).filter(|value| *value > 0.0);
    if PARTIAL_STATUSES.contains(&fields[STATUS]) {
        return Err("for part of a job that has a row of its own");
    }
    let processors = positive(ALLOCATED_PROCESSORS).or(positive(REQUESTED_PROCESSORS));
    let kilobytes = positive(REQUESTED_KILOBYTES).or(positive(USED_KILOBYTES));
    Ok(Job {
        line,
        submitted: known(SUBMIT_TIME).ok_or("with no time of submission")?,
        duration: known(RUN_TIME).ok_or("for a job that never ran")?,
        real_wait: known(WAIT_TIME),
        tasks: processors.ok_or("with no processors")?.ceil() as u64,
        cpus: 1.0,
        megabytes: kilobytes.unwrap_or(0.0) / 1024.0,
        ..Job::default()
    })
}
