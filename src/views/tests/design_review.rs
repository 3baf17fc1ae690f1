//! The steps of a design review: importing a cluster, sweeping a setting and exporting a report.

use super::Tab;
use crate::import::File;
use crate::views::{
    Action, Destination, Dialog, ImportAction, LayoutAction, ScenarioAction, SweepAction,
    ViewAction,
};

const MASTER_STATE: &str = include_str!("../../../tests/fixtures/state.json");
const MARATHON_APPS: &str = include_str!("../../../tests/fixtures/apps.json");

fn open_file(text: &str) -> Action {
    Action::OpenFiles(vec![File::new("file", text.into())])
}

#[test]
fn an_import_changes_nothing_until_it_is_accepted_and_stays_private_until_shared() {
    let mut tab = Tab::at("#gallery=drf");
    let digest = tab.digest();

    // A file that is cut short cannot be accepted, and a whole one waits until it is.
    tab.act(open_file(&MASTER_STATE[..900]));
    assert!(tab.page.importing().result().unwrap().is_err());
    tab.act(ImportAction::Accept);
    tab.act(open_file(MASTER_STATE));
    assert_eq!(tab.digest(), digest);
    tab.act(ImportAction::Accept);
    assert!(tab.page.scenario().is_private());

    tab.act(open_file(MARATHON_APPS));
    tab.act(ImportAction::SetDestination(Destination::WhatIf));
    tab.act(ImportAction::Accept);
    tab.act(LayoutAction::ShowDialog(Dialog::Export));
    let report_runs = tab.page.report_runs();
    let reported: Vec<_> = report_runs.what_ifs().collect();
    assert_eq!(reported, [None, Some("proposal")]);
    tab.act(LayoutAction::CloseDialog);

    tab.act(ScenarioAction::SetShared(true));
    assert!(!tab.page.scenario().is_private());
    tab.act(ScenarioAction::Undo);
    assert!(tab.page.scenario().is_private());
    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.digest(), digest);
}

#[test]
fn a_sweep_travels_in_the_link_and_a_point_opens_as_its_run() {
    let mut sender = Tab::at("#gallery=drf");
    sender.act(SweepAction::Open);
    sender.set("sweep.sweep.setting", "agents.machine.resources");
    sender.set("sweep.sweep.values", "cpus:9;mem:18GB, cpus:18;mem:36GB");
    sender.set("sweep.sweep.measure", "tasks_running");

    let mut tab = sender.share();
    let sweep = tab.page.sweeping().shown().unwrap();
    let points = sweep.results(tab.page.jobs()).unwrap().points;
    let means: Vec<_> = points
        .iter()
        .map(|point| point.statistics().unwrap().mean)
        .collect();
    // The DRF paper's example runs 3 and 2 tasks, and twice the machine runs twice as many.
    assert_eq!(means, [5.0, 10.0]);

    let row = sweep.table(tab.page.jobs()).unwrap().rows.remove(1);
    tab.act(SweepAction::OpenPoint(1));
    assert!(row.contains(&tab.digest()));
    let sweep = tab.page.sweeping().latest().unwrap();
    let progress = sweep.progress(tab.page.jobs());
    assert_eq!(progress.finished_runs, 2);
    assert_eq!(progress.problem, None);
}

#[test]
fn a_new_sweep_is_of_the_selected_what_if() {
    let mut tab = Tab::at("#gallery=drf&what-if=greedy&t=0");
    tab.act(SweepAction::Add);
    let sweep = &tab.page.main_run().outline().sweeps[0];
    assert_eq!(sweep.what_if.as_deref(), Some("greedy"));
}

#[test]
fn a_report_keeps_the_users_text_as_text() {
    let mut tab = Tab::at("#gallery=drf");
    tab.set("title", "<script>x</script> | *a*");
    tab.set("what_if.greedy.title", "<img src=x>");
    tab.act(LayoutAction::ShowDialog(Dialog::Export));

    let page = &tab.page;
    let runs = page.report_runs();
    let document = page.scenario().editor().valid();
    let address = page.link().address("http://host/\"><b>");
    let report = runs.report(document, page.jobs(), None, address);
    let report = report.unwrap().unwrap();
    for tag in ["<script", "<img", "<b>"] {
        assert!(!report.html().contains(tag), "{tag}");
        assert!(!report.markdown().contains(tag), "{tag}");
    }
    let heading = "### &lt;script&gt;x&lt;/script&gt; \\| \\*a\\*\n";
    assert!(report.markdown().starts_with(heading));
}

#[test]
fn a_large_cluster_is_a_heat_map_that_opens_and_can_be_searched() {
    let scenario = "duration = 3\n\
        agents.n = { count = 1000, resources = 'cpus:1;mem:999' }\n\
        frameworks.f = { kind = 'custom', count = 200, work.w.tasks = 5 }";
    let mut tab = Tab::at("#gallery=drf");
    tab.act(Action::OpenText(scenario.into()));
    let cells = tab.frame().agents.zones.remove(0).cells;
    assert_eq!(cells.len(), 500);
    assert_eq!(tab.plot_data().frameworks.len(), 25);
    assert!(tab.plot_data().groups_executors());

    tab.act(ViewAction::DrillInto(cells[15].range));
    assert_eq!(tab.frame().agents.zones[0].tiles[0].name, "n-31");

    tab.act(ViewAction::Search("F-17$".into()));
    assert_eq!(tab.frame().frameworks.len(), 1);
    assert_eq!(tab.plot_data().executors.len(), 5);
}
