//! Scenarios that are so costly to check and to edit that a worker does it.

use super::{Tab, remove, rename, set};
use crate::scenario::edit::Edit;
use crate::scenario::link::{Link, View};
use crate::scenario::{Document, Draft};
use crate::units::Time;
use crate::views::gestures::Gesture;
use crate::views::{Action, ScenarioAction, WorkerId, WorkerReply, WorkerRequest};

/// It has over 1,000 values and 60 what-ifs, of which the last has this many agents.
fn costly(last_count: &str) -> String {
    let hostnames: Vec<String> = (1..=1000).map(|number| format!("'h{number}'")).collect();
    let mut text = format!(
        "duration = 5\nagents.w = {{ count = 1000, resources = 'cpus:1;mem:1GB', hostnames = [{}] }}\n\
         agents.x = {{ count = 1, resources = 'cpus:1;mem:1GB' }}\n",
        hostnames.join(", ")
    );
    for number in 1..60 {
        text.push_str(&format!("what_if.s{number}.seed = {number}\n"));
    }
    text.push_str(&format!("what_if.last.agents.x.count = {last_count}\n"));
    text
}

fn typing(text: &str) -> Action {
    ScenarioAction::TypeText(text.into()).into()
}

fn edit(edit: Edit) -> Action {
    ScenarioAction::Edit(edit).into()
}

fn set_count(group: &str, count: &str) -> Action {
    Gesture::SetCount(group.into(), count.into()).into()
}

#[test]
fn a_link_opens_at_its_what_if_and_time_once_it_has_been_checked() {
    let time = Time::from_secs_f64(3.0);
    let view = View {
        what_if: Some("last".into()),
        time: Some(time),
        ..View::default()
    };
    let text = costly("7");
    assert!(!Draft::quick(&text).is_checked());

    let tab = Tab::at(&format!("#{}", Link { text, view }.fragment()));
    assert!(!tab.page.is_opening());
    assert_eq!(tab.frame().agents.total, 1007);
    assert_eq!(tab.frame().moment.time, time);
}

#[test]
fn an_error_in_the_last_what_if_is_marked_as_the_command_line_reports_it() {
    let mut tab = Tab::with(&costly("7"));
    let wrong = costly("'many'");
    tab.act(typing(&wrong));

    let editor = tab.page.scenario().editor();
    assert_eq!(
        editor.draft().problems,
        Document::parse(&wrong).unwrap_err()
    );
    assert_eq!(editor.valid().text(), costly("7"));
}

#[test]
fn the_verdict_on_an_earlier_text_is_not_taken_for_the_present_one() {
    let mut tab = Tab::with(&costly("7"));
    let requests = tab.page.apply(typing(&costly("8")));
    let [(WorkerId::Validator, WorkerRequest::Validate { number, .. })] = requests[..] else {
        panic!("nothing but the check is asked for");
    };
    tab.page.apply(typing(&costly("'many'")));

    let problems = Default::default();
    let late = WorkerReply::Validated { number, problems };
    tab.page
        .apply(Action::Reply(WorkerId::Validator, Box::new(late)));
    assert!(tab.page.scenario().editor().is_checking());
    assert_eq!(tab.page.link().text, costly("7"));
}

#[test]
fn a_check_whose_worker_has_died_can_be_made_again() {
    let mut tab = Tab::with(&costly("7"));
    tab.page.apply(typing(&costly("8")));
    let failure = WorkerReply::Failed("it ran out of memory.".into());
    tab.act(Action::Reply(WorkerId::Validator, Box::new(failure)));
    assert_eq!(tab.page.check_failure(), Some("it ran out of memory."));

    tab.act(Action::RunAgain);
    assert_eq!(tab.page.link().text, costly("8"));
}

#[test]
fn what_builds_on_the_run_waits_for_the_check() {
    let mut tab = Tab::with(&costly("7"));
    tab.page.apply(typing(&costly("8")));
    tab.page.apply(ScenarioAction::AddWhatIf.into());
    assert_eq!(tab.text(), costly("8"));

    tab.act(Action::WorkersReplaced);
    assert_eq!(tab.page.main_run().what_if(), Some("idea"));
    assert!(tab.notice().starts_with("Changes now go into the what-if"));
}

#[test]
fn a_gesture_is_left_to_the_worker_and_is_one_undo_step() {
    let mut tab = Tab::with(&costly("7"));
    let requests = tab.page.apply(set_count("x", "5"));
    assert!(matches!(
        requests[..],
        [(WorkerId::Validator, WorkerRequest::Edit { .. })]
    ));
    assert_eq!(tab.text(), costly("7"));

    tab.act(Action::WorkersReplaced);
    assert!(!tab.page.is_checking());
    assert_eq!(tab.frame().agents.total, 1005);

    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.text(), costly("7"));
}

/// Makes the actions once at leisure, and once before any worker has answered.
#[track_caller]
fn assert_haste_changes_nothing(at_leisure: &[Action], in_haste: &[Action]) {
    let mut patient = Tab::with(&costly("7"));
    for action in at_leisure {
        patient.act(action.clone());
    }
    assert_ne!(patient.text(), costly("7"));

    let mut hasty = Tab::with(&costly("7"));
    for action in in_haste {
        hasty.page.apply(action.clone());
    }
    hasty.act(Action::WorkersReplaced);
    assert_eq!(hasty.text(), patient.text());
    assert_eq!(hasty.page.link_view(), patient.page.link_view());
}

#[test]
fn actions_in_quick_succession_are_all_made_in_order() {
    let one_more = || Action::from(Gesture::ChangeCount("x".into(), 1));
    let add_what_if = || Action::from(ScenarioAction::AddWhatIf);
    let choose = ScenarioAction::ChooseWhatIf(Some("s2".into())).into();
    let sequences = [
        vec![one_more(), one_more(), one_more()],
        vec![one_more(), one_more(), ScenarioAction::Undo.into()],
        vec![
            add_what_if(),
            edit(set("agents.x.count", "4")),
            edit(set("agents.x.count", "40")),
        ],
        vec![add_what_if(), choose, Gesture::AddTeam.into()],
        vec![edit(set("agents.x.count", "4")), one_more()],
        vec![edit(remove("what_if.s1")), edit(remove("agents.x"))],
    ];
    for actions in sequences {
        assert_haste_changes_nothing(&actions, &actions);
    }
}

#[test]
fn what_is_done_during_a_rename_follows_the_new_name() {
    let actions = |name: &str| {
        [
            edit(rename("agents.x", "spare")),
            edit(set(&format!("agents.{name}.count"), "3")),
            Gesture::ChangeCount(name.into(), 1).into(),
        ]
    };
    assert_haste_changes_nothing(&actions("spare"), &actions("x"));
}

#[test]
fn a_gesture_that_would_break_only_the_last_what_if_is_refused() {
    let event = "what_if.last.events.down = { at = 1, do = 'power-off', target = 'agents.y-2' }\n";
    let group = "agents.y = { count = 2, resources = 'cpus:1;mem:1GB' }\n";
    let text = costly("7") + event + group;
    let mut tab = Tab::with(&text);
    tab.act(set_count("y", "1"));
    assert!(tab.notice().starts_with("That would break the scenario"));
    assert!(tab.notice().contains("y-2"), "{}", tab.notice());
    assert_eq!(tab.text(), text);
    assert!(!tab.page.is_checking());
}

#[test]
fn the_workers_objection_to_an_edit_is_shown() {
    let mut tab = Tab::with(&costly("7"));
    tab.edit(rename("agents.x", "w"));
    assert_eq!(tab.notice(), "The name `w` is taken.");
    assert!(!tab.page.is_checking());
}

#[test]
fn code_that_is_typed_during_a_rename_is_kept_and_renamed() {
    let mut tab = Tab::with(&costly("7"));
    let requests = tab.page.apply(edit(rename("agents.x", "spare")));
    let worker = tab.workers.entry(WorkerId::Validator).or_default();
    for (_, request) in requests {
        worker.receive(request);
    }
    let late_replies = tab.run_workers();

    tab.page.apply(typing(&costly("9")));
    for reply in late_replies {
        tab.page.apply(reply);
    }
    tab.act(Action::WorkersReplaced);
    assert!(tab.text().contains("what_if.last.agents.spare.count = 9"));
}

#[test]
fn a_gesture_on_what_is_being_removed_is_dropped_with_a_notice() {
    let mut tab = Tab::with(&costly("7"));
    tab.page.apply(edit(remove("agents.x")));
    tab.page.apply(set_count("x", "5"));

    tab.act(Action::WorkersReplaced);
    assert_eq!(tab.frame().agents.total, 1000);
    assert!(tab.notice().contains("in the what-if `last`"));
    assert!(tab.notice().contains("was not carried out"));
}

#[test]
fn undoing_or_opening_gives_up_an_edit_that_is_being_made() {
    let mut tab = Tab::with(&costly("7"));
    tab.page.apply(edit(remove("agents.x")));
    tab.act(ScenarioAction::Undo);
    tab.act(Action::WorkersReplaced);
    assert_eq!(tab.text(), costly("7"));

    tab.page.apply(edit(remove("agents.x")));
    tab.act(Action::OpenText(costly("8")));
    assert_eq!(tab.text(), costly("8"));
    assert!(!tab.page.is_checking());
}

#[test]
fn a_reload_with_errors_in_the_text_keeps_the_links_run() {
    let mut tab = Tab::at("#gallery=drf");
    let link = Link {
        text: costly("7"),
        view: View::default(),
    };
    tab.act(Action::Visit {
        address: format!("#{}", link.fragment()),
        draft: Some("duration =".into()),
    });
    assert_eq!(tab.text(), "duration =");
    assert_eq!(tab.page.link().text, costly("7"));
}
