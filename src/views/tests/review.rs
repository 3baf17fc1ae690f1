use super::Tab;
use crate::import::File;
use crate::views::{Action, Destination, Dialog, ImportAction, SweepAction};

fn file(text: &str) -> Action {
    Action::OpenFiles(vec![File {
        name: "file".into(),
        bytes: text.into(),
    }])
}

#[test]
fn an_import_changes_nothing_until_it_is_accepted_and_stays_private_until_shared() {
    let mut tab = Tab::at("#gallery=drf");
    let (digest, state) = (
        tab.digest(),
        include_str!("../../../tests/fixtures/state.json"),
    );
    assert!(
        tab.act(file(&state[..900]))
            .page
            .importing
            .result
            .as_ref()
            .unwrap()
            .is_err()
    );
    assert_eq!(
        tab.act(Action::Import(ImportAction::Accept))
            .act(file(state))
            .digest(),
        digest
    );
    assert!(
        tab.act(Action::Import(ImportAction::Accept))
            .page
            .is_private()
    );
    tab.act(file(include_str!("../../../tests/fixtures/apps.json")))
        .act(Action::Import(ImportAction::SetDestination(
            Destination::WhatIf,
        )))
        .act(Action::Import(ImportAction::Accept));
    assert_eq!(
        tab.page.reported_what_ifs(),
        [None, Some("proposal".into())]
    );
    assert!(!tab.act(Action::SetShared(true)).page.is_private());
    assert!(tab.act(Action::Undo).page.is_private());
    assert_eq!(tab.act(Action::Undo).digest(), digest);
}

#[test]
fn a_sweep_travels_in_the_link_and_a_point_opens_as_its_run() {
    let mut sender = Tab::at("#gallery=drf");
    sender
        .act(Action::Sweep(SweepAction::Open))
        .set("sweep.sweep.setting", "agents.machine.resources")
        .set("sweep.sweep.values", "cpus:9;mem:18GB, cpus:18;mem:36GB")
        .set("sweep.sweep.measure", "tasks_running");
    let mut tab = Tab::at(&format!("#{}", sender.page.link().fragment()));
    // The paper's 3 and 2 tasks, and twice that.
    assert_eq!(
        Vec::from_iter(
            tab.page
                .sweep_results()
                .unwrap()
                .points
                .iter()
                .map(|point| point.spread().unwrap()[1])
        ),
        [5.0, 10.0]
    );
    let row = tab.page.sweep_table().unwrap().rows.remove(1);
    assert!(row.contains(&tab.act(Action::Sweep(SweepAction::OpenPoint(1))).digest()));
    assert_eq!(tab.page.sweep_progress(), (2, None));
}

#[test]
fn a_report_keeps_the_users_text_as_text() {
    let mut tab = Tab::at("#gallery=drf");
    tab.set("title", "<script>x</script> | *a*")
        .set("what_if.greedy.title", "<img src=x>")
        .act(Action::ShowDialog(Some(Dialog::Export)));
    let variants = tab.page.report_variants();
    let report = tab
        .page
        .report(&variants, None, "http://host/\"><b>")
        .unwrap()
        .unwrap();
    assert!(
        ["<script", "<img", "<b>"]
            .iter()
            .all(|tag| !report.html().contains(tag) && !report.markdown().contains(tag))
    );
    assert!(
        report
            .markdown()
            .starts_with("### &lt;script&gt;x&lt;/script&gt; \\| \\*a\\*\n")
    );
}

#[test]
fn a_large_cluster_is_a_heat_map_that_opens_and_can_be_searched() {
    let mut tab = Tab::at("#gallery=drf");
    tab.act(Action::OpenText("duration = 3\nagents.n = { count = 1000, resources = 'cpus:1;mem:999' }\nframeworks.f = { kind = 'custom', count = 200, work.w.tasks = 5 }".into()));
    let (blocks, plots) = (
        tab.frame().agents.groups.remove(0).blocks,
        tab.page.plot_data.clone().unwrap(),
    );
    assert!(blocks.len() == 100 && plots.frameworks.len() == 25 && plots.groups_executors());
    assert_eq!(
        tab.act(Action::DrillInto(Some(blocks[3].range)))
            .frame()
            .agents
            .groups[0]
            .agents[0]
            .name,
        "n-31"
    );
    let frame = tab.act(Action::Search("F-17$".into())).frame();
    assert_eq!(
        (
            frame.line.len(),
            tab.page.plot_data.as_ref().unwrap().executors.len()
        ),
        (1, 5)
    );
}
