//! Each kind of edit changes what it should, and nothing else in the text.

use crate::scenario::edit::{Edit, EditError};
use crate::scenario::{Document, Path, Scenario};

const FILE: &str = r#"# Our cluster.
[agents.worker]
count = 4 # two racks
resources = "cpus:8;cpus(ads):2"

[roles.ads]
weight = 2

[frameworks.batch]
kind = "custom"
role = "ads"

[events.gc]
at = 5
do = "pause"
target = "agents.worker-3"

[[story]]
title = "At work"
text = "Of {tasks_running} tasks, {tasks_running of frameworks.batch} are {ours}."

[what_if.more]
agents.worker.count = 8
"#;

/// Applies an edit to [`FILE`], and checks that the result is a valid scenario.
#[track_caller]
fn edited(what_if: Option<&str>, edit: Edit) -> String {
    let text = edit.apply(FILE, what_if).unwrap().text;
    Document::parse(&text).unwrap();
    text
}

fn baseline_of(text: &str) -> Scenario {
    Document::parse(text).unwrap().scenario(None, &[]).unwrap()
}

fn path(text: &str) -> Path {
    text.parse().unwrap()
}

fn set(at: &str, text: &str) -> Edit {
    Edit::Set {
        path: path(at),
        text: text.into(),
    }
}

fn rename(entry: &str, to: &str) -> Edit {
    Edit::Rename {
        path: path(entry),
        to: to.into(),
    }
}

#[test]
fn setting_a_value_changes_only_that_value() {
    assert_eq!(
        edited(None, set("agents.worker.count", "6")),
        FILE.replace("count = 4", "count = 6")
    );
    assert_eq!(
        edited(None, set("frameworks.batch.role", "")),
        FILE.replace("role = \"ads\"\n", "")
    );
}

#[test]
fn under_a_what_if_the_file_is_left_alone() {
    assert_eq!(
        edited(Some("more"), set("frameworks.batch.hold", "2mins")),
        format!("{FILE}frameworks.batch.hold = \"2mins\"\n")
    );
    assert_eq!(
        edited(Some("more"), Edit::Remove(path("events.gc"))),
        format!("{FILE}remove = [\"events.gc\"]\n")
    );
}

#[test]
fn a_rename_reaches_everything_that_refers_to_the_entry() {
    assert_eq!(
        edited(None, rename("agents.worker", "node")),
        FILE.replace("worker", "node")
    );
    assert_eq!(
        edited(None, rename("frameworks.batch", "etl")),
        FILE.replace("batch", "etl")
    );
    assert_eq!(
        edited(None, rename("roles.ads", "web")),
        FILE.replace("ads", "web")
    );
}

#[test]
fn removing_an_entry_leaves_nothing_dangling() {
    let text = edited(None, Edit::Remove(path("agents.worker")));
    assert!(!text.contains("worker"));
}

#[test]
fn a_copy_gets_a_free_name_and_the_same_settings() {
    let text = edited(None, Edit::Duplicate(path("agents.worker")));
    assert_eq!(baseline_of(&text).agents.len(), 8);

    let clash = rename("agents.worker-copy", "worker").apply(&text, None);
    assert_eq!(
        clash.unwrap_err().to_string(),
        "The name `worker` is taken."
    );
}

#[test]
fn typed_text_cannot_break_out_of_its_value() {
    let title = "\"\n[master]\nversion = '0.17' # <b>";
    assert_eq!(baseline_of(&edited(None, set("title", title))).title, title);
}

#[test]
fn each_edit_of_a_batch_sees_the_ones_before_it() {
    let batch = Edit::Batch(vec![
        Edit::Duplicate(path("agents.worker")),
        rename("agents.worker-copy", "spare"),
        set("agents.spare.count", "1"),
        set("agents.worker.count", "3"),
    ]);
    let outcome = batch.apply(FILE, None).unwrap();
    assert_eq!(outcome.entry, Some(path("agents.spare")));

    let scenario = baseline_of(&outcome.text);
    let names: Vec<&str> = scenario.agents.iter().map(|agent| &*agent.name).collect();
    assert_eq!(names, ["spare-1", "worker-1", "worker-2", "worker-3"]);
}

#[test]
fn a_batch_with_a_failing_edit_gives_only_its_error() {
    let batch = Edit::Batch(vec![
        set("agents.worker.count", "6"),
        Edit::Duplicate(path("agents.nowhere")),
        rename("agents.worker", ""),
    ]);
    assert_eq!(
        batch.apply(FILE, None),
        Err(EditError::NotFound(path("agents.nowhere")))
    );
}

#[test]
fn a_batch_goes_into_the_selected_what_if_and_may_nest() {
    let batch = Edit::Batch(vec![
        Edit::Batch(vec![set("frameworks.batch.hold", "2mins")]),
        Edit::Remove(path("events.gc")),
    ]);
    assert_eq!(
        edited(Some("more"), batch),
        format!("{FILE}frameworks.batch.hold = \"2mins\"\nremove = [\"events.gc\"]\n")
    );
}

#[test]
fn an_empty_batch_changes_nothing() {
    assert_eq!(edited(None, Edit::Batch(Vec::new())), FILE);
}
