//! Writing a script on the page.

use super::Tab;
use crate::scenario::scripts::EXAMPLE_SCRIPTS;
use crate::views::gestures::Gesture;

const SCRIPT: &str = "frameworks.mine.script";

#[test]
fn a_slip_is_shown_at_its_line_and_does_not_lose_the_playhead() {
    let mut tab = Tab::at("#gallery=write-a-scheduler&t=150");
    assert_eq!(tab.frame().printed.len(), 12);
    tab.set(SCRIPT, "fn on_offers(offers, queue) {\n  launch(;\n}\n");
    let error = tab.page.main_run().script_error().unwrap().clone();
    assert_eq!(error.own_line, Some(2));
    assert_eq!(
        tab.text().lines().nth(error.line_in_file.unwrap() - 1),
        Some("  launch(;")
    );
    assert_eq!(tab.frame().moment.time.clock(0), "00:02");

    tab.set(SCRIPT, EXAMPLE_SCRIPTS[0].source);
    assert!(tab.page.main_run().script_error().is_none());
    assert_eq!(tab.frame().moment.time.clock(0), "02:30");
}

#[test]
fn printed_lines_are_those_up_to_the_playhead() {
    let mut tab = Tab::at("#gallery=write-a-scheduler&t=60");
    let printed = tab.frame().printed;
    assert_eq!(printed.len(), 4);
    assert_eq!(printed[3].text, "task 4 of archive 1 waited 0 s");
    tab.seek(1.0);
    assert_eq!(tab.frame().printed, []);
}

#[test]
fn any_text_stays_the_script_exactly() {
    let mut tab = Tab::at("#gallery=write-a-scheduler");
    for text in [
        "",
        "\n\n",
        "none",
        "'''",
        "a'",
        "a''",
        "\"\"\" \\n \t",
        "x\u{7}",
        "  // é\n",
    ] {
        tab.set(SCRIPT, text);
        let editor = tab.page.scenario().editor();
        assert!(
            !editor.has_errors(),
            "{text:?}: {}",
            editor.draft().problems
        );
        let written = editor
            .draft()
            .tree()
            .unwrap()
            .find(&SCRIPT.parse::<crate::scenario::Path>().unwrap().0);
        assert_eq!(written.unwrap().scalar(), Some(text));
    }
}

#[test]
fn a_script_that_is_added_on_the_stage_runs_its_work() {
    let mut tab =
        Tab::with("duration = 30\nagents.a = { count = 2, resources = 'cpus:8;mem:8GB' }\n");
    tab.act(Gesture::AddScript);
    assert_eq!(
        tab.frame().caption.to_string(),
        "8 tasks are running, and nothing is waiting."
    );
    assert!(
        tab.text().contains("\nfn on_offers(offers, queue) {\n"),
        "{}",
        tab.text()
    );
}
