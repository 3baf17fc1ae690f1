//! `import`, `sweep` and `report`.

use crate::{assert_contains, command, command_with_input, offerlab};

fn column(csv: &str, heading: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let headings = reader.headers().unwrap();
    let index = headings.iter().position(|own| own == heading).unwrap();
    reader
        .records()
        .map(|row| row.unwrap()[index].to_owned())
        .collect()
}

fn link_in(report: &str) -> String {
    let (_, from_link) = report.split_once("href=\"").unwrap();
    let (link, _) = from_link.split_once('"').unwrap();
    link.replace("&amp;", "&")
}

#[test]
fn a_review_goes_from_files_to_a_report_whose_link_gives_the_same_run() {
    let imported =
        command("import tests/fixtures/apps.json tests/fixtures/state.json --as-what-if");
    assert_contains(
        &imported.err,
        "understood: 4 agents with 40 CPUs and 65,536 MB.",
    );

    let report = command_with_input("report -", imported.ok()).ok();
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

    let rerun = offerlab(&["run", &link_in(&report), "--json", "--what-if", "proposal"]).json();
    assert!(report.contains(rerun["digest"].as_str().unwrap()));
}

#[test]
fn running_a_file_that_needs_importing_says_so() {
    assert_contains(
        &command("run tests/fixtures/state.json").refused(),
        "offerlab import",
    );
}

#[test]
fn a_sweep_gives_the_same_rows_on_any_number_of_threads() {
    let sweep = "sweep sharing --seeds 3 --set duration=2mins
        --vary master.allocation_interval=1s,2s --vary master.role_sorter=drf,random";
    let rows = command(&format!("{sweep} --threads 1")).ok();
    assert_eq!(rows, command(&format!("{sweep} --threads 5")).ok());
    assert_eq!(column(&rows, "seed").concat(), "123".repeat(4));

    let last_run = "run sharing --json --set seed=3 --set duration=2mins
        --set master.allocation_interval=2s --set master.role_sorter=random";
    assert_eq!(
        column(&rows, "digest")[11],
        command(last_run).json()["digest"]
    );
}

#[test]
fn a_sweep_says_when_a_limit_cut_its_runs_short() {
    let notes = command("sweep drf --vary max_events=20,1000000").err;
    assert_contains(&notes, "A limit stopped 1 of the 2 runs early");
}

#[test]
fn a_reports_sweep_is_of_the_chosen_what_if_and_so_is_its_link() {
    let text = "
        duration = 9
        agents.w = { count = 1, resources = 'cpus:4;mem:8GB' }
        what_if.big.agents.w.count = 4
        sweep.s = { setting = 'seed', values = '1, 2', measure = 'tasks_running' }
        [frameworks.f]
        kind = 'custom'
        work.w = { tasks = 99, resources = 'cpus:1;mem:1GB', duration = 60 }";
    let report = command_with_input("report - --what-if big --sweep s", text).ok();
    let rows = offerlab(&["sweep", &link_in(&report)]).ok();
    assert_eq!(column(&rows, "tasks_running"), ["16", "16"]);
}

#[test]
fn a_bad_value_is_refused_before_anything_runs() {
    for (flags, words) in [
        ("--vary duration=1s,soon", "With duration=soon"),
        (
            "--seeds 2 --measure offers --of agents.machine",
            "This measure is of frameworks",
        ),
        ("--vary duration=1,2,3 --seeds 10000", "limit of 20,000"),
    ] {
        assert_contains(&command(&format!("sweep drf {flags}")).refused(), words);
    }
}

#[test]
fn starvation_tips_past_five_frameworks() {
    let sweep = command("sweep offer-starvation");
    assert_contains(&sweep.err, "It tips into starvation");
    // It takes five idle frameworks to fill a 5 s filter, so five in all cannot leave one out.
    assert_eq!(column(&sweep.out, "findings")[1], "");
}

#[test]
fn a_storm_is_likelier_with_more_jobs() {
    const SEEDS: usize = 8;
    let rows = command(&format!(
        "sweep subscribe-storm --name jobs --seeds {SEEDS}"
    ))
    .ok();
    let findings = column(&rows, "findings");
    let storms_with = |jobs: usize| {
        let runs = &findings[(jobs - 1) * SEEDS..jobs * SEEDS];
        runs.iter().filter(|kinds| kinds.contains("storm")).count()
    };
    assert!(storms_with(1) < storms_with(5), "{findings:?}");
}

#[test]
fn a_backlog_needs_a_pause_longer_than_the_offer_timeout() {
    // The timeout is 10 s, and only a longer pause leaves every answer too late.
    let sweep = "sweep offer-backlog --vary events.gc.for=3secs,24secs
        --set events.gc.at=1mins --set duration=4mins";
    assert_eq!(
        column(&command(sweep).ok(), "findings"),
        ["", "offer-backlog"]
    );
}
