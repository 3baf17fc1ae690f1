use super::Tab;
use crate::analysis::StepUnit;
use crate::views::{Action, Move};

#[test]
fn a_link_shows_someone_else_the_same_moment() {
    let mut sender =
        Tab::at("#gallery=executor-placement&what-if=fixed&t=5&select=agents.node-2&zoom=2-30");
    sender
        .set("agents.node.count", "3")
        .act(Action::Step(Move::Forward(StepUnit::Event)));
    let receiver = Tab::at(&format!("#{}", sender.page.link().fragment()));
    assert_eq!(
        (receiver.frame(), receiver.page.link(), receiver.notice()),
        (sender.frame(), sender.page.link(), "")
    );
}

#[test]
fn a_different_result_from_the_senders_is_pointed_out() {
    assert!(
        Tab::at("#gallery=drf&digest=0123456789abcdef")
            .notice()
            .contains("different result")
    );
}

#[test]
fn a_cut_link_says_so_on_a_page_that_runs() {
    let tab = Tab::at(&format!(
        "#{}",
        &Tab::at("#gallery=drf").page.link().fragment()[..200]
    ));
    assert!(tab.notice().contains("cut off") && tab.page.digest().is_some());
}

#[test]
fn opening_a_link_leaves_unsaved_work_one_undo_away() {
    let mut tab = Tab::at("#gallery=drf");
    tab.set("title", "Mine").act(Action::Visit {
        address: "#gallery=executor-placement".into(),
        draft: None,
    });
    assert_eq!(tab.act(Action::Undo).page.outline.title, "Mine");
}
