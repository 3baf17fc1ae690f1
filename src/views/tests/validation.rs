//! Scenarios whose what-ifs are so costly to check that a worker does it.

use super::Tab;
use crate::scenario::link::{Link, View};
use crate::scenario::{Document, Draft};
use crate::units::Time;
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
fn what_builds_on_the_run_waits_for_the_check_and_is_then_checked_at_once() {
    let mut tab = Tab::with(&costly("7"));
    tab.page.apply(typing(&costly("8")));
    tab.page.apply(ScenarioAction::AddWhatIf.into());
    assert_eq!(tab.text(), costly("8"));

    tab.act(Action::WorkersReplaced);
    tab.page.apply(ScenarioAction::AddWhatIf.into());
    assert_eq!(tab.page.main_run().what_if(), Some("idea"));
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
