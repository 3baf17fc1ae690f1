//! How presets, what-ifs, assignments and members' overrides combine into one scenario.

use crate::model::{FrameworkKind, TieBreak};
use crate::scenario::{Document, Scenario};
use crate::units::{Duration, ResourceKind, Version};

fn scenario(text: &str, what_if: Option<&str>, assignments: &[&str]) -> Scenario {
    let assignments: Vec<String> = assignments.iter().map(|text| (*text).into()).collect();
    let document = Document::parse(text).unwrap();
    document.scenario(what_if, &assignments).unwrap()
}

#[test]
fn precedence_rises_from_preset_to_assignment() {
    let text = "
        master.version = 0.17
        what_if.a.master.tie_break = 'count'
        what_if.b.based_on = 'a'";

    let by_preset = scenario(text, None, &[]);
    assert_eq!(by_preset.allocator.tie_break, TieBreak::Name);

    let by_what_if = scenario(text, Some("b"), &[]);
    assert_eq!(by_what_if.allocator.tie_break, TieBreak::Count);

    let by_assignment = scenario(text, Some("b"), &["master.tie_break=name"]);
    assert_eq!(by_assignment.allocator.tie_break, TieBreak::Name);
}

#[test]
fn a_version_is_read_as_typed() {
    for text in ["master.version = 1.10", r#"{"master": {"version": 1.10}}"#] {
        assert_eq!(scenario(text, None, &[]).master.version, Version(1, 10, 0));
    }
}

#[test]
fn resources_replace_whole_but_one_member_can_differ() {
    let text = "
        agents.w = { count = 2, resources = 'cpus:8;mem:64' }
        what_if.a.agents.w-2.resources = 'cpus:1'";
    let changed = scenario(text, Some("a"), &[]);
    let mut memory = Vec::new();
    for agent in &changed.agents {
        let megabytes = agent.spec.resources.amount(ResourceKind::MEM).floor();
        memory.push((agent.name.as_str(), megabytes));
    }
    assert_eq!(memory, [("w-1", 64), ("w-2", 0)]);
}

#[test]
fn a_new_kind_replaces_the_entry_and_none_unsets() {
    let text = "
        master.offer_timeout = 30
        frameworks.f = { kind = 'custom', hold = 5 }
        what_if.a = { master.offer_timeout = 'none', frameworks.f.kind = 'spark' }";

    let baseline = scenario(text, None, &[]);
    assert_eq!(baseline.master.offer_timeout, Some(Duration::from_secs(30)));

    let changed = scenario(text, Some("a"), &[]);
    assert_eq!(changed.master.offer_timeout, None);
    let kind = &changed.frameworks[0].spec.kind;
    assert!(matches!(kind, FrameworkKind::Spark(_)));
}

#[test]
fn spark_keys_work_unquoted_and_unknown_ones_are_noted() {
    let text = "
        [frameworks.s]
        kind = 'spark'
        conf = { spark.cores.max = 6, spark.ui.port = 1 }";
    let built = scenario(text, None, &[]);
    let kind = &built.frameworks[0].spec.kind;
    assert!(matches!(kind, FrameworkKind::Spark(spark) if spark.cores_max == 6));
    assert!(built.notes[0].message.contains("`spark.ui.port` is kept"));
}

#[test]
fn contradictions_are_refused() {
    let assert_refused = |text: &str, cause: &str| {
        let error = Document::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    };
    assert_refused(
        "what_if.a.based_on = 'b'\nwhat_if.b.based_on = 'a'",
        "based on itself",
    );
    assert_refused(
        "agents.w = { count = 2, resources = 'cpus:1' }\nagents.w-2.resources = 'cpus:1'",
        "Two agents are named `w-2`",
    );
    assert_refused("what_if.a.remove = ['agents.w']", "no `agents.w` to remove");
    assert_refused(
        "roles.r = { guarantee = 'cpus:4', limit = 'cpus:2' }",
        "above its limit",
    );
    assert_refused("format = 2\nnovelty = 1", "newer Offerlab");
}
