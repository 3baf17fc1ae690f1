//! `import`, `sweep` and `report`.

use crate::{offerlab, piped};

fn column(csv: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let index = reader
        .headers()
        .unwrap()
        .iter()
        .position(|heading| heading == name)
        .unwrap();
    reader
        .records()
        .map(|row| row.unwrap()[index].to_owned())
        .collect()
}

fn link_in(report: &str) -> String {
    report
        .split("href=\"")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap()
        .replace("&amp;", "&")
}

#[test]
fn a_review_goes_from_files_to_a_report_whose_link_gives_the_same_run() {
    let imported = offerlab(&[
        "import",
        "tests/fixtures/apps.json",
        "tests/fixtures/state.json",
        "--as-what-if",
    ]);
    assert!(
        imported
            .err
            .contains("understood: 4 agents with 40 CPUs and 65,536 MB."),
        "{}",
        imported.err
    );
    let text = imported.ok();
    let report = piped(&["report", "-"], &text).ok();
    for part in [
        "<h1>Our cluster</h1>",
        "Settings that differ",
        "shop/search",
        "Comparison, by framework",
        "<svg",
        "assumptions",
    ] {
        assert!(report.contains(part), "{part}");
    }
    let link = link_in(&report);
    assert!(
        report.contains(
            offerlab(&["run", &link, "--json", "--what-if", "proposal"]).json()["digest"]
                .as_str()
                .unwrap()
        )
    );
    assert!(
        offerlab(&["run", "tests/fixtures/state.json"])
            .refused()
            .contains("offerlab import")
    );
}

#[test]
fn a_sweep_gives_the_same_rows_on_any_number_of_threads() {
    let sweep = |threads| {
        offerlab(&[
            "sweep",
            "sharing",
            "--vary",
            "master.allocation_interval=1s,2s",
            "--vary",
            "master.role_sorter=drf,random",
            "--seeds",
            "3",
            "--set",
            "duration=2mins",
            "--threads",
            threads,
        ])
        .ok()
    };
    let rows = sweep("1");
    assert_eq!(
        (&rows, column(&rows, "seed").concat()),
        (&sweep("5"), "123".repeat(4))
    );
    let last = offerlab(&[
        "run",
        "sharing",
        "--json",
        "--set",
        "master.allocation_interval=2s",
        "--set",
        "master.role_sorter=random",
        "--set",
        "seed=3",
        "--set",
        "duration=2mins",
    ])
    .json();
    assert_eq!(column(&rows, "digest")[11], last["digest"]);
}

#[test]
fn a_sweep_says_when_a_limit_cut_its_runs_short() {
    let notes = offerlab(&["sweep", "drf", "--vary", "max_events=20,1000000"]).err;
    assert!(
        notes.contains("A limit stopped 1 of the 2 runs early"),
        "{notes}"
    );
}

#[test]
fn a_reports_sweep_is_of_the_chosen_what_if_and_so_is_its_link() {
    let text = "duration = 9\nagents.w = { count = 1, resources = 'cpus:4;mem:8GB' }\nwhat_if.big.agents.w.count = 4
        frameworks.f = { kind = 'custom', work.w = { tasks = 99, resources = 'cpus:1;mem:1GB', duration = 60 } }
        sweep.s = { setting = 'seed', values = '1, 2', measure = 'tasks_running' }";
    let report = piped(&["report", "-", "--what-if", "big", "--sweep", "s"], text).ok();
    let link = link_in(&report);
    assert_eq!(
        column(&offerlab(&["sweep", &link]).ok(), "tasks_running"),
        ["16", "16"]
    );
}

#[test]
fn a_bad_value_is_refused_before_anything_runs() {
    assert!(
        offerlab(&["sweep", "drf", "--vary", "duration=1s,soon"])
            .refused()
            .contains("With duration=soon")
    );
    let of_agents = [
        "sweep",
        "drf",
        "--seeds",
        "2",
        "--measure",
        "offers",
        "--of",
        "agents.machine",
    ];
    assert!(
        offerlab(&of_agents)
            .refused()
            .contains("This measure is of frameworks")
    );
    assert!(
        offerlab(&[
            "sweep",
            "drf",
            "--vary",
            "duration=1,2,3",
            "--seeds",
            "10000"
        ])
        .refused()
        .contains("limit of 20,000")
    );
}

#[test]
fn the_incidents_sweeps_find_their_tipping_points() {
    // It takes five idle frameworks to fill a 5 s filter, so five in all cannot leave one out.
    let starvation = offerlab(&["sweep", "offer-starvation"]);
    assert!(
        starvation.err.contains("It tips into starvation"),
        "{}",
        starvation.err
    );
    assert_eq!(column(&starvation.out, "findings")[1], "");
    let storms = column(
        &offerlab(&["sweep", "subscribe-storm", "--name", "jobs", "--seeds", "8"]).ok(),
        "findings",
    );
    let count = |jobs: usize| {
        storms[(jobs - 1) * 8..jobs * 8]
            .iter()
            .filter(|findings| findings.contains("storm"))
            .count()
    };
    assert!(count(1) < count(5), "{storms:?}");
    // Only a pause longer than the 10 s timeout leaves every answer too late.
    let backlog = offerlab(&[
        "sweep",
        "offer-backlog",
        "--vary",
        "events.gc.for=3secs,24secs",
        "--set",
        "events.gc.at=1mins",
        "--set",
        "duration=4mins",
    ]);
    assert_eq!(column(&backlog.ok(), "findings"), ["", "offer-backlog"]);
}
