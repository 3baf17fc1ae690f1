//! The steps of a design review: importing a cluster, sweeping a setting and exporting a report.

use std::rc::Rc;

use super::Tab;
use crate::analysis::experiment::review::{Answer, Verdict};
use crate::import::File;
use crate::views::studies::{ReportFiles, Study, StudyResult};
use crate::views::{
    Action, Destination, Dialog, ImportAction, LayoutAction, ReviewAction, ScenarioAction,
    SweepAction, Topic, ViewAction,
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
    let reported = tab.page.report_request().unwrap().what_ifs;
    assert_eq!(reported, [None, Some("proposal".into())]);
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
    let study = Study::Sweep("sweep".into());
    let Some(StudyResult::Sweep { results, csv, .. }) = tab.page.studies().result(&study).cloned()
    else {
        panic!("the sweep has no results");
    };
    let points = &results.points;
    let means: Vec<_> = points
        .iter()
        .map(|point| point.statistics().unwrap().mean)
        .collect();
    // The DRF paper's example runs 3 and 2 tasks, and twice the machine runs twice as many.
    assert_eq!(means, [5.0, 10.0]);

    tab.act(SweepAction::OpenPoint(1));
    assert!(csv.lines().nth(2).unwrap().contains(&tab.digest()));

    // An edit does not take the sweep out of the report.
    tab.set("master.allocation_interval", "2secs");
    assert!(tab.report().markdown.contains("The sweep runs"));
}

impl Tab {
    fn report(&mut self) -> Rc<ReportFiles> {
        self.act(LayoutAction::ShowDialog(Dialog::Export));
        match self
            .page
            .studies()
            .result(&Study::Report(self.page.report_request().unwrap()))
        {
            Some(StudyResult::Report(files)) => files.clone(),
            other => panic!("{other:?}"),
        }
    }

    fn answer(&self, name: &str) -> Rc<Answer> {
        match self.page.studies().result(&Study::Question(name.into())) {
            Some(StudyResult::Answer(answer)) => answer.clone(),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_question_travels_in_the_link_and_a_cell_opens_its_run_only_once() {
    let mut sender = Tab::at("#gallery=rolling-deploy");
    sender.set("events.release.at", "2hrs");
    sender.act(ReviewAction::Ask(Topic::Failure));
    sender.act(ReviewAction::Ask(Topic::Failure));
    assert_eq!(sender.page.main_run().outline().questions.len(), 1);

    let mut tab = sender.share();
    let answer = tab.answer("failure");
    assert!(answer.sentence.starts_with("Yes."), "{}", answer.sentence);
    let lowest = &answer.tables[1].rows[0][2];
    let what_ifs = tab.page.main_run().outline().what_ifs.len();
    for _ in 0..2 {
        tab.act(ReviewAction::Open(Box::new(lowest.opens.clone().unwrap())));
        // A third of the way through 6 min.
        assert_eq!(tab.frame().moment.time.secs_f64().round(), 120.0);
        assert_eq!(tab.page.main_run().outline().what_ifs.len(), what_ifs + 1);
        tab.act(ReviewAction::Show);
        assert_eq!(tab.answer("failure"), answer);
    }
}

#[test]
fn a_question_that_the_file_has_is_not_added_again_and_its_what_if_is_described() {
    let mut tab = Tab::at("#gallery=design-review");
    tab.act(ReviewAction::Ask(Topic::Failure));
    assert_eq!(tab.page.main_run().outline().questions.len(), 3);
    let change = "From “As it is” to “The proposal”";
    assert_eq!(tab.report().markdown.matches(change).count(), 1);
}

#[test]
fn an_answer_follows_an_edit_and_can_be_cancelled() {
    let mut tab = Tab::at("#gallery=rolling-deploy");
    tab.act(ReviewAction::Ask(Topic::Deploy));
    assert_eq!(tab.answer("deploy").verdict, Verdict::Good);

    tab.act(ReviewAction::SetRunning(false));
    tab.set("agents.node.count", "3");
    assert_eq!(
        tab.page.studies().result(&Study::Question("deploy".into())),
        None
    );
    tab.act(ReviewAction::SetRunning(true));
    assert_eq!(tab.answer("deploy").verdict, Verdict::Bad);
}

#[test]
fn every_question_in_the_menu_can_be_asked_of_a_lesson() {
    let mut tab = Tab::at("#gallery=design-review&t=0");
    tab.set("duration", "3mins");
    for topic in Topic::ALL {
        tab.act(ReviewAction::Ask(topic));
        let name = tab.page.reviewing().latest.clone().unwrap();
        assert_ne!(tab.answer(&name).verdict, Verdict::Refused, "{name}");
    }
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
    let address = tab.page.link().address("http://host/\"><blink>");
    tab.visit(&address);
    let report = tab.report();
    for tag in ["<script", "<img", "<blink>"] {
        assert!(!report.html.contains(tag), "{tag}");
        assert!(!report.markdown.contains(tag), "{tag}");
    }
    let heading = "### &lt;script&gt;x&lt;/script&gt; \\| \\*a\\*\n";
    assert!(report.markdown.starts_with(heading));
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
