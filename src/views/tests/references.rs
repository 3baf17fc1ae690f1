//! What a rename or a removal does to everything that refers to the entry.

use super::{Tab, remove, rename};
use crate::views::ScenarioAction;

/// A scenario with every kind of reference.
pub const TANGLED: &str = r#"# The comment that opens the file.

[agents.node]
count = 3
resources = "cpus:4;mem:4096;cpus(eng/web):1"

[agents.big]
resources = "cpus:8;mem:8192"

[roles.eng]
weight = 2

[roles."eng/web"]
weight = 1

[frameworks.etl]
kind = "custom"
role = "eng"
work.job = { tasks = 9, duration = 4, constraints = "hostname:LIKE:node-[12]" }

[frameworks.m]
kind = "marathon"
role = "eng/web"
apps.web = { instances = 2, constraints = [["hostname", "UNLIKE", "big|node-3"]], running_on = ["agents.node-1"] }

[events.gc]
at = 3
do = "pause"
target = "agents.node-2"
for = 2

[what_if.more]
agents.node.count = 5
events.late = { at = 5, do = "crash", target = "agents.node-5" }

[what_if.most]
based_on = "more"
agents.node.count = 6
events.late.at = 6
remove = ["events.gc"]

[what_if.other]
frameworks.etl.hold = 1

[[story]]
title = "At work"
text = "It runs {tasks_running of frameworks.etl}."
select = "agents.node-1"

[[story]]
title = "With more"
what_if = "more"
select = "frameworks.etl"

[expect]
runs = { measure = "tasks_running", of = "frameworks.etl", at_least = 0 }

[sweep.pauses]
setting = "frameworks.etl.hold"
values = "1, 2"
set = ["events.gc.for=1", "duration=5"]

[observed.etl]
offers = "1:4"
"#;

fn edited(what_if: Option<&str>, edit: crate::scenario::edit::Edit) -> Tab {
    let mut tab = Tab::with(TANGLED);
    tab.act(ScenarioAction::ChooseWhatIf(what_if.map(String::from)));
    tab.edit(edit);
    assert!(!tab.page.scenario().editor().has_errors(), "{}", tab.text());
    tab
}

#[test]
fn a_rename_leaves_no_trace_of_the_old_name_whichever_what_if_is_selected() {
    for what_if in [None, Some("most")] {
        for (entry, old) in [
            ("agents.node", "node"),
            ("frameworks.etl", "etl"),
            ("roles.eng", "eng"),
            ("events.late", "late"),
            ("events.gc", "gc"),
        ] {
            let tab = edited(what_if, rename(entry, "fresh"));
            assert_eq!(tab.text(), TANGLED.replace(old, "fresh"), "{entry}");
        }
    }
}

#[test]
fn a_removal_says_what_went_with_it_and_keeps_the_header() {
    let tab = edited(None, remove("agents.node"));
    assert!(
        tab.text()
            .starts_with("# The comment that opens the file.\n")
    );
    assert!(!tab.text().contains("agents.node"));
    for loss in [
        "the change to `agents.node` in the what-if `more`",
        "the event `gc`",
    ] {
        assert!(tab.notice().contains(loss), "{}", tab.notice());
    }

    let mut tab = edited(None, remove("frameworks.etl"));
    assert!(tab.text().contains("It runs [removed]."));
    for loss in [
        "the check `runs`",
        "the sweep `pauses`",
        "the step “At work”",
    ] {
        assert!(tab.notice().contains(loss), "{}", tab.notice());
    }
    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.text(), TANGLED);
}

#[test]
fn a_removal_under_a_what_if_follows_references_there_and_nowhere_else() {
    let untouched = Tab::with(TANGLED).digest();
    let mut tab = edited(Some("more"), remove("agents.node"));
    assert_eq!(tab.frame().agents.total, 1);
    tab.choose("most");
    assert_eq!(tab.frame().agents.total, 1);
    tab.act(ScenarioAction::ChooseWhatIf(None));
    assert_eq!(tab.digest(), untouched);
    assert!(tab.text().contains("select = \"agents.node-1\""));
}

#[test]
fn a_what_if_keeps_its_result_when_its_base_is_removed() {
    let mut before = Tab::with(TANGLED);
    before.choose("most");
    let mut tab = edited(None, remove("what_if.more"));
    assert!(tab.notice().contains("the step “With more”"));
    tab.choose("most");
    assert_eq!(tab.digest(), before.digest());
    assert_eq!(tab.frame().agents.total, 7);
}
