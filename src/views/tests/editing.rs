//! Edits, their undo steps, and new what-ifs.

use super::{Tab, remove, rename, set};
use crate::scenario::edit::Edit;
use crate::scenario::gallery;
use crate::views::selection::Selection;
use crate::views::{Action, ScenarioAction};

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
fn a_new_what_if_only_adds_itself_whatever_came_before() {
    let mut tab = Tab::at("#gallery=offer-starvation&t=0");
    tab.edit(remove("agents.b"));
    tab.edit(rename("agents.a", "node"));
    tab.act(Action::OpenText(gallery::find("drf").unwrap().into()));
    tab.act(ScenarioAction::Undo);
    let before = tab.text();
    tab.act(ScenarioAction::AddWhatIf);
    assert_eq!(tab.page.scenario().what_if(), Some("idea"));
    assert_eq!(tab.text().replace("\n[what_if.idea]\n", ""), before);
}

#[test]
fn undoing_a_rename_takes_the_selection_and_the_what_if_back() {
    let mut tab = Tab::at("#gallery=drf&what-if=greedy&select=frameworks.a");
    tab.edit(rename("frameworks.a", "etl"));
    tab.edit(rename("what_if.greedy", "hungry"));
    tab.act(ScenarioAction::Undo);
    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.page.scenario().what_if(), Some("greedy"));
    assert_eq!(
        tab.page.view().selection(),
        Some(&Selection::Framework("a".into()))
    );
}

#[test]
fn typing_in_the_code_is_undone_line_by_line() {
    let mut tab = Tab::with("seed = 1\nduration = 1\n");
    for text in [
        "seed = 12\nduration = 1\n",
        "seed = 123\nduration = 1\n",
        "seed = 123\nduration = 10\n",
    ] {
        tab.act(ScenarioAction::TypeText(text.into()));
    }
    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.text(), "seed = 123\nduration = 1\n");
    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.text(), "seed = 1\nduration = 1\n");
}

#[test]
fn a_what_if_can_remove_the_last_attribute_and_then_inherit_it_again() {
    let mut tab =
        Tab::with("agents.a = { resources = 'cpus:1', attributes = 'rack:x' }\n[what_if.bare]\n");
    tab.choose("bare");
    tab.set("agents.a.attributes", "");
    assert!(tab.frame().agents.attributes.is_empty());
    tab.edit(Edit::Reset("agents.a.attributes".parse().unwrap()));
    assert_eq!(tab.frame().agents.attributes, ["rack"]);
}

#[test]
fn a_file_with_errors_has_its_own_title_and_its_notice_goes_once_it_is_mended() {
    let mut tab = Tab::at("#gallery=drf");
    tab.act(Action::OpenText("title = 'Mine'\nduration = \n".into()));
    assert_eq!(tab.page.scenario().title(), "Mine");
    assert!(tab.notice().contains("has errors"));
    tab.act(ScenarioAction::TypeText(
        "title = 'Mine'\nduration = 5\n".into(),
    ));
    assert_eq!(tab.notice(), "");
}

#[test]
fn a_copy_of_an_override_stands_alone_and_a_copy_of_a_what_if_says_so() {
    let mut tab = Tab::with(
        "agents.a = { count = 2, resources = 'cpus:1' }\nagents.a-2.start = 5\nwhat_if.big.title = 'Big'\n",
    );
    tab.edit(Edit::Duplicate("agents.a-2".parse().unwrap()));
    assert_eq!(tab.frame().agents.total, 3);
    tab.edit(Edit::Duplicate("what_if.big".parse().unwrap()));
    assert_eq!(
        tab.page.main_run().outline().title_of(Some("big-copy")),
        "Big (copy)"
    );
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
