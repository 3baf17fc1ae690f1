//! Edits, their undo steps, and new what-ifs.

use super::{Tab, set};
use crate::scenario::edit::Edit;
use crate::views::ScenarioAction;
use crate::views::selection::Selection;

fn rename(path: &str, to: &str) -> Edit {
    Edit::Rename {
        path: path.parse().unwrap(),
        to: to.into(),
    }
}

#[test]
fn an_edit_reruns_and_keeps_the_view_and_can_be_undone() {
    let mut tab = Tab::at("#gallery=drf&t=9&select=frameworks.b");
    let original = tab.digest();
    let view = tab.page.link_view();

    tab.set("agents.machine.resources", "cpus:18;mem:36GB");
    let edited = tab.digest();
    assert_ne!(edited, original);
    assert_eq!(tab.page.link_view().time, view.time);
    assert_eq!(tab.page.link_view().selection, view.selection);

    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.digest(), original);
    tab.act(ScenarioAction::Redo);
    assert_eq!(tab.digest(), edited);
}

#[test]
fn an_invalid_edit_keeps_the_text_and_the_last_good_run() {
    let mut tab = Tab::at("#gallery=drf");
    let digest = tab.digest();
    tab.set("duration", "soon");
    assert!(tab.text().contains("\"soon\""));
    assert!(tab.page.scenario().editor().has_errors());

    tab.act(ScenarioAction::TypeText("[[[".into()));
    assert_eq!(tab.digest(), digest);
    assert_eq!(tab.text(), "[[[");
}

#[test]
fn a_new_what_if_takes_the_edits_and_spares_the_baseline() {
    let mut tab = Tab::at("#gallery=drf");
    let baseline = tab.digest();
    tab.act(ScenarioAction::AddWhatIf);
    tab.set("frameworks.a.start", "5s");
    assert_ne!(tab.digest(), baseline);

    tab.act(ScenarioAction::ChooseWhatIf(None));
    assert_eq!(tab.digest(), baseline);
}

#[test]
fn a_new_what_if_is_made_of_the_edits_so_far() {
    let mut tab = Tab::at("#gallery=drf");
    let original_text = tab.text();
    let original = tab.digest();
    tab.set("agents.machine.resources", "cpus:18;mem:36GB");
    tab.set("frameworks.a.start", "5s");
    let edited = tab.digest();

    tab.act(ScenarioAction::AddWhatIf);
    assert_eq!(tab.digest(), edited);
    tab.act(ScenarioAction::ChooseWhatIf(None));
    assert_eq!(tab.digest(), original);
    let text = tab.text();
    assert!(original_text.lines().all(|line| text.contains(line)));
}

#[test]
fn a_keystroke_that_outruns_a_rename_lands_under_the_new_name() {
    let mut tab = Tab::at("#gallery=drf");
    tab.act(ScenarioAction::Edit(rename("agents.machine", "big")));
    tab.set("agents.machine.count", "7");
    let text = tab.text();
    assert!(text.contains("count = 7"), "{text}");
    assert!(!text.contains("agents.machine"), "{text}");

    tab.act(ScenarioAction::Undo);
    tab.act(ScenarioAction::Undo);
    tab.set("agents.machine.count", "7");
    let text = tab.text();
    assert!(text.contains("count = 7"), "{text}");
    assert!(!text.contains("agents.big"), "{text}");
}

#[test]
fn a_batch_is_one_undo_step_and_the_selection_follows_its_rename() {
    let mut tab = Tab::at("#gallery=drf&select=agents.machine");
    let original = tab.text();
    tab.act(ScenarioAction::Edit(Edit::Batch(vec![
        set("frameworks.a.start", "5s"),
        rename("agents.machine", "big"),
        set("agents.big.count", "3"),
    ])));
    let edited = tab.text();
    assert_eq!(tab.frame().agents.total, 3);
    let renamed = Selection::Agent("big".into());
    assert_eq!(tab.page.view().selection(), Some(&renamed));

    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.text(), original);
    tab.act(ScenarioAction::Redo);
    assert_eq!(tab.text(), edited);
}

#[test]
fn a_batch_that_is_refused_changes_nothing() {
    let mut tab = Tab::at("#gallery=drf");
    let original = tab.text();
    tab.act(ScenarioAction::Edit(Edit::Batch(vec![
        set("agents.machine.count", "3"),
        rename("frameworks.a", "b"),
    ])));
    assert_eq!(tab.text(), original);
    assert_eq!(tab.notice(), "The name `b` is taken.");
}
