use super::Tab;
use crate::views::Action;

#[test]
fn an_edit_reruns_and_keeps_the_view_and_can_be_undone() {
    let mut tab = Tab::at("#gallery=drf&t=9&select=frameworks.b");
    let (digest, view) = (tab.digest(), tab.page.view());
    let edited = tab
        .set("agents.machine.resources", "cpus:18;mem:36GB")
        .digest();
    assert_ne!(edited, digest);
    assert_eq!(
        (tab.page.view().time, tab.page.view().selection),
        (view.time, view.selection)
    );
    assert_eq!(tab.act(Action::Undo).digest(), digest);
    assert_eq!(tab.act(Action::Redo).digest(), edited);
}

#[test]
fn an_invalid_edit_keeps_the_text_and_the_last_good_run() {
    let mut tab = Tab::at("#gallery=drf");
    let digest = tab.digest();
    tab.set("duration", "soon");
    assert!(
        tab.page.editor.draft.text.contains("\"soon\"")
            && tab.page.editor.draft.problems.has_errors()
    );
    tab.act(Action::TypeText("[[[".into()));
    assert_eq!(
        (tab.digest(), &*tab.page.editor.draft.text),
        (digest, "[[[")
    );
}

#[test]
fn a_new_what_if_takes_the_edits_and_spares_the_baseline() {
    let mut tab = Tab::at("#gallery=drf");
    let baseline = tab.digest();
    assert_ne!(
        tab.act(Action::AddWhatIf)
            .set("frameworks.a.start", "5s")
            .digest(),
        baseline
    );
    assert_eq!(tab.act(Action::ChooseWhatIf(None)).digest(), baseline);
}

#[test]
fn a_keystroke_that_outruns_a_rename_lands_under_the_new_name() {
    use crate::scenario::{Path, edit::Edit};
    let mut tab = Tab::at("#gallery=drf");
    tab.act(Action::Edit(Edit::Rename {
        path: Path::new(&["agents", "machine"]),
        to: "big".into(),
    }));
    let text = tab
        .set("agents.machine.count", "7")
        .page
        .editor
        .draft
        .text
        .clone();
    assert!(
        text.contains("count = 7") && !text.contains("agents.machine"),
        "{text}"
    );
    let text = tab
        .act(Action::Undo)
        .act(Action::Undo)
        .set("agents.machine.count", "7")
        .page
        .editor
        .draft
        .text
        .clone();
    assert!(
        text.contains("count = 7") && !text.contains("agents.big"),
        "{text}"
    );
}
