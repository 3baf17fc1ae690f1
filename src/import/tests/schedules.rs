//! Chronos's and Metronome's jobs arrive when their schedules say.

use super::{
    CHRONOS, assert_contains, assert_lacks, fixture, imported, refusal, simulate, text_of, told,
};

const HOUR: f64 = 3600.0;

fn arrivals(text: &str, duration: &str) -> Vec<f64> {
    let run = simulate(
        text,
        &[
            &format!("duration={duration}"),
            "master.allocation_interval=1mins",
        ],
    );
    run.recorder
        .jobs()
        .jobs
        .iter()
        .map(|job| job.submitted.secs_f64())
        .collect()
}

#[test]
fn a_metronome_job_runs_once_a_day() {
    let imported = imported(&[&fixture("imports/metronome-job.json")]);
    assert_contains(&told(&imported), "`nightly` has 3 CPUs and 6,000 MB");
    assert_eq!(
        simulate(&imported.text, &[])
            .recorder
            .summary()
            .scores
            .all_jobs()
            .finished,
        1
    );
    assert_eq!(arrivals(&imported.text, "2days"), [2.0 * HOUR, 26.0 * HOUR]);
}

#[test]
fn an_uneven_schedule_is_listed() {
    // Time 0 is a Monday, so these are on Tuesday and on Wednesday.
    let job = fixture("imports/metronome-job.json").replace("0 2 * * *", "30 9,17 * * 2-3");
    assert_eq!(
        arrivals(&text_of(&[&job]), "4days"),
        [33.5, 41.5, 57.5, 65.5].map(|hours| hours * HOUR)
    );
    assert_contains(
        &refusal(&[&job.replace("30 9", "70 9")]),
        "The job `nightly`: `70 9,17 * * 2-3` is not a cron schedule",
    );
}

fn account_of_cron(cron: &str) -> String {
    let job = fixture("imports/metronome-job.json").replace("0 2 * * *", cron);
    told(&imported(&[&job]))
}

#[test]
fn a_list_that_ends_before_its_schedule_says_what_is_missing() {
    for (cron, listed, first_missing) in [
        // The first quarter of 2024 has 31 + 29 + 31 days.
        ("0 0 1 */3 *", "1 is", "91 days"),
        ("0 0 1 1 *", "1 is", "366 days"),
        // This is daily, but only for half of the year. Days 0 to 62 are listed.
        ("0 0 * 1-6 *", "63 are", "63 days"),
        // At 540 times a day, 5,000 are 9 days and 140 more. The next is at 11:20 on that day.
        ("* 9-17 * * *", "5,000 are", "9.5 days"),
    ] {
        let account = account_of_cron(cron);
        assert_contains(
            &account,
            &format!("runs at uneven times, of which {listed} listed"),
        );
        assert_contains(&account, &format!("`nightly` from {first_missing} on."));
    }
}

#[test]
fn a_periodic_schedule_has_no_missing_times() {
    for (cron, period) in [
        ("*/20 * * * *", "20 min"),
        ("0 2 * * *", "24 h"),
        ("0 2 * * 3", "7 days"),
    ] {
        let account = account_of_cron(cron);
        assert_contains(&account, &format!("runs every {period}"));
        assert_lacks(&account, "The later times");
    }
}

#[test]
fn a_chronos_job_follows_its_parent() {
    let imported = imported(&[CHRONOS]);
    assert_contains(&told(&imported), "`old`, which is disabled");
    assert_contains(&imported.text, r#"["rack", "IS", "east"]"#);
    assert_eq!(
        arrivals(&imported.text, "26hrs"),
        [5400.0, 5460.0, 91_800.0, 91_860.0]
    );
}

#[test]
fn the_run_is_said_to_reach_only_the_first_times() {
    // The job is first due at 02:00, and the run has 10 minutes more.
    assert_contains(
        &account_of_cron("0 2 * * *"),
        "The run lasts 2.2 h, which is enough for the first time of each job that is due within a week.",
    );
}
