use crate::model::{FrameworkKind, TieBreak};
use crate::scenario::{Document, Scenario};
use crate::units::{Duration, ResourceKind, Version};

fn scenario(text: &str, what_if: Option<&str>, assignments: &[&str]) -> Scenario {
    let assignments: Vec<String> = assignments.iter().map(|text| (*text).into()).collect();
    Document::parse(text)
        .unwrap()
        .scenario(what_if, &assignments)
        .unwrap()
}

#[test]
fn precedence_rises_from_preset_to_assignment() {
    let text =
        "master.version = 0.17\nwhat_if.a.master.tie_break = 'count'\nwhat_if.b.based_on = 'a'";
    assert_eq!(
        scenario(text, None, &[]).allocator.tie_break,
        TieBreak::Name
    );
    assert_eq!(
        scenario(text, Some("b"), &[]).allocator.tie_break,
        TieBreak::Count
    );
    assert_eq!(
        scenario(text, Some("b"), &["master.tie_break=name"])
            .allocator
            .tie_break,
        TieBreak::Name
    );
}

#[test]
fn a_version_is_read_as_typed() {
    assert_eq!(
        scenario("master.version = 1.10", None, &[]).master.version,
        Version(1, 10, 0)
    );
    assert_eq!(
        scenario(r#"{"master": {"version": 1.10}}"#, None, &[])
            .master
            .version,
        Version(1, 10, 0)
    );
}

#[test]
fn resources_replace_whole_but_one_member_can_differ() {
    let text = "agents.w = { count = 2, resources = 'cpus:8;mem:64' }\nwhat_if.a.agents.w-2.resources = 'cpus:1'";
    let agents = scenario(text, Some("a"), &[]).agents.clone();
    let memory: Vec<_> = agents
        .iter()
        .map(|agent| {
            (
                &*agent.name,
                agent.spec.resources.amount(ResourceKind::MEM).floor(),
            )
        })
        .collect();
    assert_eq!(memory, [("w-1", 64), ("w-2", 0)]);
}

#[test]
fn a_new_kind_replaces_the_entry_and_none_unsets() {
    let text = "master.offer_timeout = 30\nframeworks.f = { kind = 'custom', hold = 5 }
        what_if.a = { master.offer_timeout = 'none', frameworks.f.kind = 'spark' }";
    assert_eq!(
        scenario(text, None, &[]).master.offer_timeout,
        Some(Duration::from_secs(30))
    );
    let changed = scenario(text, Some("a"), &[]);
    assert!(
        changed.master.offer_timeout.is_none()
            && matches!(changed.frameworks[0].spec.kind, FrameworkKind::Spark(_))
    );
}

#[test]
fn spark_keys_work_unquoted_and_unknown_ones_are_noted() {
    let built = scenario(
        "frameworks.s = { kind = 'spark', conf = { spark.cores.max = 6, spark.ui.port = 1 } }",
        None,
        &[],
    );
    assert!(
        matches!(&built.frameworks[0].spec.kind, FrameworkKind::Spark(spark) if spark.cores_max == 6)
    );
    assert!(built.notes[0].message.contains("`spark.ui.port` is kept"));
}

#[test]
fn contradictions_are_refused() {
    for (text, cause) in [
        (
            "what_if.a.based_on = 'b'\nwhat_if.b.based_on = 'a'",
            "based on itself",
        ),
        (
            "agents.w = { count = 2, resources = 'cpus:1' }\nagents.w-2.resources = 'cpus:1'",
            "Two agents are named `w-2`",
        ),
        ("what_if.a.remove = ['agents.w']", "no `agents.w` to remove"),
        (
            "roles.r = { guarantee = 'cpus:4', limit = 'cpus:2' }",
            "above its limit",
        ),
        ("format = 2\nnovelty = 1", "newer Offerlab"),
    ] {
        let error = Document::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
