use crate::scenario::Document;
use crate::scenario::edit::{Edit, apply};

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

#[track_caller]
fn edited(what_if: Option<&str>, edit: Edit) -> String {
    let (text, _) = apply(FILE, what_if, &edit).unwrap();
    Document::parse(&text).unwrap();
    text
}

fn set(path: &str, text: &str) -> Edit {
    Edit::Set {
        path: path.parse().unwrap(),
        text: text.into(),
    }
}

fn rename(path: &str, to: &str) -> Edit {
    Edit::Rename {
        path: path.parse().unwrap(),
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
    let removed = edited(Some("more"), Edit::Remove("events.gc".parse().unwrap()));
    assert_eq!(removed, format!("{FILE}remove = [\"events.gc\"]\n"));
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
    assert!(!edited(None, Edit::Remove("agents.worker".parse().unwrap())).contains("worker"));
}

#[test]
fn a_copy_gets_a_free_name_and_the_same_settings() {
    let text = edited(None, Edit::Duplicate("agents.worker".parse().unwrap()));
    assert_eq!(
        Document::parse(&text)
            .unwrap()
            .scenario(None, &[])
            .unwrap()
            .agents
            .len(),
        8
    );
    assert_eq!(
        apply(&text, None, &rename("agents.worker-copy", "worker")).unwrap_err(),
        "The name `worker` is taken."
    );
}

#[test]
fn typed_text_cannot_break_out_of_its_value() {
    let title = "\"\n[master]\nversion = '0.17' # <b>";
    assert_eq!(
        Document::parse(&edited(None, set("title", title)))
            .unwrap()
            .scenario(None, &[])
            .unwrap()
            .title,
        title
    );
}
