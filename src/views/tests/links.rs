//! Opening links and files.

use super::Tab;
use crate::analysis::StepUnit;
use crate::import::File;
use crate::scenario::gallery;
use crate::views::{Action, PlaybackAction, PlayheadMove, ScenarioAction, ViewAction};

#[test]
fn a_link_shows_someone_else_the_same_moment() {
    let mut sender =
        Tab::at("#gallery=executor-placement&what-if=fixed&t=5&select=agents.node-2&zoom=2-30");
    sender.set("agents.node.count", "3");
    sender.act(PlaybackAction::Step(PlayheadMove::Forward(StepUnit::Event)));

    let receiver = sender.share();
    assert_eq!(receiver.frame(), sender.frame());
    assert_eq!(receiver.page.link(), sender.page.link());
    assert_eq!(receiver.notice(), "");
}

#[test]
fn a_different_result_from_the_senders_is_pointed_out() {
    let tab = Tab::at("#gallery=drf&digest=0123456789abcdef");
    assert!(tab.notice().contains("different result"));
}

#[test]
fn a_cut_link_says_so_on_a_page_that_runs() {
    let fragment = Tab::at("#gallery=drf").page.link().fragment();
    let tab = Tab::at(&format!("#{}", &fragment[..200]));
    assert!(tab.notice().contains("cut off"));
    assert!(tab.page.main_run().digest().is_some());
}

#[test]
fn opening_a_lesson_leaves_work_one_undo_away_and_an_address_starts_afresh() {
    let mut tab = Tab::at("#gallery=drf");
    assert!(!tab.page.scenario().editor().can_undo());
    tab.set("title", "Mine");
    tab.act(Action::OpenText(gallery::find("roles").unwrap().into()));
    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.page.main_run().outline().title, "Mine");

    tab.visit("#gallery=executor-placement");
    let editor = tab.page.scenario().editor();
    assert!(!editor.can_undo() && !editor.can_redo());
}

#[test]
fn a_first_visit_is_already_following_messages() {
    let mut tab = Tab::at("");
    assert!(tab.page.scenario().is_welcome());
    let mut topics = Vec::new();
    for _ in 0..4 {
        tab.act(PlaybackAction::Elapse(1.0));
        topics.push(tab.frame().messages[0].topic.clone());
    }
    assert_eq!(topics, ["revive", "offer", "accept", "launch"]);
}

#[test]
fn a_link_shows_the_same_in_a_used_tab_as_in_a_new_one() {
    let mut used = Tab::at("#gallery=drf&t=9&select=master&zoom=2-9&plots=shares&compare=greedy");
    used.act(ViewAction::Search("machine".into()));
    used.act(ViewAction::GroupBy("rack".into()));
    used.visit("#gallery=one-offer&t=5");

    let new = Tab::at("#gallery=one-offer&t=5");
    assert_eq!(used.page.link(), new.page.link());
    assert_eq!(used.frame(), new.frame());
    assert_eq!(used.plot_data(), new.plot_data());
}

#[test]
fn a_file_that_had_to_be_cleaned_opens_with_a_notice() {
    let scenario = "title = 'Pasted'\nduration = 3\n";
    let mut tab = Tab::at("#gallery=drf");
    let fenced = File::new("chat.txt", format!("```toml\n{scenario}```"));
    tab.act(Action::OpenFiles(vec![fenced]));
    assert_eq!(tab.page.main_run().outline().title, "Pasted");
    assert_ne!(tab.notice(), "");

    let clean = File::new("clean.toml", scenario.to_owned());
    tab.act(Action::OpenFiles(vec![clean]));
    assert_eq!(tab.notice(), "");
}
