//! The tables of services, jobs and waits.

use super::{NumberFormat, Table, TitledRun, end_in_words};
use crate::analysis::experiment::trial::RunSummary;
use crate::analysis::observe::jobs::JobRecord;
use crate::analysis::observe::scores::{Scores, ServiceScore};
use crate::units::text::{counted, decimal, grouped, natural_order};
use crate::units::{Duration, Order, Time};

impl Table {
    /// Returns a row for each run, with what became of its users' work. A column that no run has a
    /// figure for is left out.
    pub fn from_work(runs: &[TitledRun]) -> Self {
        let format = NumberFormat::InWords;
        let mut table = Self::new(
            &["Run"],
            runs.iter().map(|(title, _)| vec![title.to_string()]),
        );
        let mut add_column = |heading: &str, cell_of: &dyn Fn(&Scores) -> String| {
            let cells: Vec<String> = runs.iter().map(|(_, run)| cell_of(&run.scores)).collect();
            if cells.iter().any(|cell| *cell != format.blank()) {
                table.headings.push(heading.into());
                for (row, cell) in table.rows.iter_mut().zip(cells) {
                    row.push(cell);
                }
            }
        };
        add_column("Services short at the end", &services_short);
        add_column("Instances running", &instances_running);
        add_column("Jobs finished", &jobs_finished);
        add_column("Job time, mean", &|scores| {
            format.seconds(scores.job_times.map(|times| times.mean))
        });
        add_column("Job time, 95th percentile", &|scores| {
            format.seconds(scores.job_times.map(|times| times.p95))
        });
        add_column("Wait, median", &|scores| {
            format.seconds(scores.waits.map(|waits| waits.median))
        });
        add_column("Wait, 95th percentile", &|scores| {
            format.seconds(scores.waits.map(|waits| waits.p95))
        });
        add_column("Instances healthy", &instances_healthy);
        table
    }

    /// Returns a row for each service in each run, with one service's rows together.
    pub fn from_services(runs: &[TitledRun], format: NumberFormat) -> Self {
        let has_checks = runs.iter().any(|(_, run)| has_checks(&run.scores));
        let mut rows = Vec::new();
        for &(title, run) in runs {
            for (score, service) in run.scores.services() {
                let lowest = service.lowest_running.map(|lowest| format.count(lowest));
                let mut row = vec![
                    score.title(),
                    title.into(),
                    format.count(service.wanted),
                    format.count(service.running),
                    lowest.unwrap_or_else(|| format.blank()),
                    format.seconds(Some(service.short_seconds)),
                ];
                if has_checks {
                    row.push(format.count(service.watch.healthy));
                }
                rows.push(row);
            }
        }
        rows.order_by(|left, right| natural_order(&left[0], &right[0]));
        let short = match format {
            NumberFormat::InWords => "Short for",
            NumberFormat::Bare => "Short s",
        };
        let mut headings = vec![
            "Service",
            "Run",
            "Wanted",
            "Running",
            "Lowest since whole",
            short,
        ];
        if has_checks {
            headings.push("Healthy");
        }
        Self::new(&headings, rows)
    }

    /// Returns a row for each entry of `work` in each run, with one entry's rows together.
    pub fn from_job_entries(runs: &[TitledRun], format: NumberFormat) -> Self {
        let mut rows = Vec::new();
        for &(title, run) in runs {
            for (score, jobs) in run.scores.job_entries() {
                let mut row = vec![
                    score.title(),
                    title.into(),
                    format.count(jobs.submitted),
                    format.count(jobs.finished),
                ];
                row.extend(format.spread(jobs.times));
                row.push(format.count(score.waiting));
                rows.push(row);
            }
        }
        rows.order_by(|left, right| natural_order(&left[0], &right[0]));
        let mut headings = vec!["Jobs", "Run", "Submitted", "Finished"];
        headings.extend(match format {
            NumberFormat::InWords => ["Job time, median", "95th percentile", "worst"],
            NumberFormat::Bare => ["Job time median s", "Job time p95 s", "Job time worst s"],
        });
        headings.push("Tasks waiting");
        Self::new(&headings, rows)
    }

    /// Returns two rows for each entry whose jobs have real waits: those, and the run's.
    pub fn from_replayed_waits(runs: &[TitledRun], format: NumberFormat) -> Self {
        let mut rows = Vec::new();
        for &(title, run) in runs {
            for (score, jobs) in run.scores.job_entries() {
                let Some(waits) = jobs.replayed_waits else {
                    continue;
                };
                for (source, times) in [("Real", waits.real), (title, waits.simulated)] {
                    let mut row = vec![score.title(), source.into(), format.count(waits.jobs)];
                    row.push(format.seconds(Some(times.mean)));
                    row.extend(format.spread(Some(times)));
                    if !rows.contains(&row) {
                        rows.push(row);
                    }
                }
            }
        }
        rows.order_by(|left, right| natural_order(&left[0], &right[0]));
        let headings = [
            "Jobs",
            "Run",
            "Submitted",
            "Wait to start, mean",
            "median",
            "95th percentile",
            "worst",
        ];
        Self::new(&headings, rows)
    }

    /// Returns a row for each wait that no finding speaks for, in each run.
    pub fn from_other_waits(runs: &[TitledRun]) -> Self {
        let mut rows = Vec::new();
        for &(title, run) in runs {
            for long in run.other_waits() {
                rows.push(vec![
                    title.into(),
                    long.wait.title(),
                    long.wait.cause().name().into(),
                    long.from.clock(0),
                    end_in_words(long.to),
                    long.wait.detail(),
                ]);
            }
        }
        Self::new(&["Run", "Work", "Cause", "From", "To", "Why"], rows)
    }

    /// Returns a row for each job that a run's summary has kept. Times are in seconds.
    pub fn from_jobs(run: &RunSummary) -> Self {
        let mut headings = vec![
            "framework",
            "name",
            "number",
            "tasks",
            "submitted",
            "started",
            "finished",
            "state",
            "wait",
            "job_time",
            "slowdown",
        ];
        let jobs = &run.jobs.jobs;
        let has_real_waits = jobs.iter().any(|job| job.real_wait.is_some());
        if has_real_waits {
            headings.push("real_wait");
        }
        let rows = jobs.iter().map(|job| {
            let mut row = job_row(job, &run.scores);
            if has_real_waits {
                row.push(NumberFormat::Bare.seconds(job.real_wait.map(Duration::secs_f64)));
            }
            row
        });
        Self::new(&headings, rows)
    }
}

fn job_row(job: &JobRecord, scores: &Scores) -> Vec<String> {
    let workload = scores.workload(job.id.workload);
    let format = NumberFormat::Bare;
    let time = |time: Option<Time>| format.seconds(time.map(Time::secs_f64));
    let length = |length: Option<Duration>| format.seconds(length.map(Duration::secs_f64));
    let slowdown = job.slowdown().map(|slowdown| decimal(slowdown, 4));
    vec![
        workload.framework.clone(),
        workload.name.clone(),
        job.id.number.to_string(),
        job.tasks.to_string(),
        time(Some(job.submitted)),
        time(job.started),
        time(job.finished()),
        job.state.name().into(),
        length(job.started.map(|started| started - job.submitted)),
        length(job.time()),
        slowdown.unwrap_or_default(),
    ]
}

fn services_short(scores: &Scores) -> String {
    let short = scores.short_services();
    part_of(short.count() as u64, scores.services().count() as u64)
}

fn instances_running(scores: &Scores) -> String {
    part_of_wanted(scores, |service| service.running)
}

/// The cell is blank if no service has a check, since it would only repeat those that are running.
fn instances_healthy(scores: &Scores) -> String {
    if !has_checks(scores) {
        return NumberFormat::InWords.blank();
    }
    part_of_wanted(scores, |service| service.watch.healthy)
}

fn has_checks(scores: &Scores) -> bool {
    let mut services = scores.services();
    services.any(|(_, service)| service.health.is_some())
}

/// Adds up some instances of every service. One service's surplus does not make up for another.
fn part_of_wanted(scores: &Scores, instances_of: fn(&ServiceScore) -> u64) -> String {
    let mut instances = 0;
    let mut wanted = 0;
    for (_, service) in scores.services() {
        instances += instances_of(service).min(service.watch.wanted);
        wanted += service.watch.wanted;
    }
    part_of(instances, wanted)
}

fn jobs_finished(scores: &Scores) -> String {
    let jobs = scores.all_jobs();
    let mut cell = part_of(jobs.finished, jobs.submitted);
    if jobs.failed + jobs.lost > 0 {
        let given_up = counted(jobs.failed + jobs.lost, "job");
        cell += &format!(", with {given_up} given up");
    }
    cell
}

fn part_of(part: u64, whole: u64) -> String {
    if whole == 0 {
        return NumberFormat::InWords.blank();
    }
    format!("{} of {}", grouped(part), grouped(whole))
}
