//! Findings and explanations must agree with what the allocator really does.
//!
//! Each scenario here turns on one of the allocator's rules, or on state that only facts can give.

use serde_json::Value;

use crate::{assert_contains, command_with_input, finding_kinds, piped};

/// Runs a scenario with these `--set` assignments.
fn run(scenario: &str, assignments: &[&str]) -> Value {
    let mut arguments = vec!["run", "-", "--json"];
    for assignment in assignments {
        arguments.extend(["--set", assignment]);
    }
    piped(&arguments, scenario).json()
}

fn evidence(run: &Value) -> &str {
    run["findings"][0]["evidence"].as_str().unwrap()
}

#[track_caller]
fn assert_is_blocked_by(run: &Value, cause: &str) {
    assert_eq!(finding_kinds(run), ["blocked-work"]);
    assert_eq!(run["findings"][0]["waits"][0]["cause"], cause);
}

fn explain(scenario: &str) -> String {
    command_with_input("explain - --framework f", scenario).ok()
}

const RESERVED_FOR_THE_PARENT: &str = r#"
duration = "5mins"
master.version = "1.3"
agents.a.resources = "cpus(eng):4;mem(eng):4096;ports(eng):[1-2]"
frameworks.f = { kind = "custom", role = "eng/web", work.w = { tasks = 1, duration = "forever" } }
"#;

#[test]
fn without_nested_roles_work_never_fits_in_the_parents_reservation() {
    let subrole = run(RESERVED_FOR_THE_PARENT, &[]);
    assert_eq!(finding_kinds(&subrole), ["never-fits"]);
    assert_contains(
        evidence(&subrole),
        "reserved for role eng, and f is not in that role",
    );

    let unrelated = run(RESERVED_FOR_THE_PARENT, &["frameworks.f.role=web"]);
    assert_eq!(
        evidence(&subrole).replace("eng/web", "web"),
        evidence(&unrelated)
    );

    let nested = run(RESERVED_FOR_THE_PARENT, &["master.version=1.4"]);
    assert_eq!(finding_kinds(&nested), [""; 0]);
}

const QUOTA_SET_BY_AN_EVENT: &str = r#"
duration = "10mins"
agents.a = { count = 2, resources = "cpus:4;mem:4096" }
events.q = { at = 20, do = "set-quota", target = "roles.x", guarantee = "cpus:8;mem:8192" }
[frameworks.f]
kind = "custom"
work.w = { at = 60, tasks = 4, resources = "cpus:1;mem:128", duration = "forever" }
"#;

#[test]
fn a_quota_counts_only_once_the_allocator_has_it() {
    assert_eq!(
        finding_kinds(&run(QUOTA_SET_BY_AN_EVENT, &[])),
        ["idle-headroom"]
    );

    let pause = [
        "events.p.at=10",
        "events.p.do=pause",
        "events.p.target=master",
    ];
    let paused = run(QUOTA_SET_BY_AN_EVENT, &pause);
    assert_is_blocked_by(&paused, "outage");
    assert_contains(evidence(&paused), "master is paused");
    assert_eq!(paused["findings"][0]["from"], 60);
}

#[test]
fn a_grant_that_a_paused_master_has_not_sent_is_not_in_use() {
    let pause = r#"
[events.p]
at = 10
do = "pause"
target = "master"
"#;
    let words = explain(&format!("{QUOTA_SET_BY_AN_EVENT}{pause}"));
    assert_contains(
        &words,
        "The master is paused, so it sends no offers until it goes on.",
    );
    assert!(!words.contains("in use"), "{words}");
}

/// One task, and an agent that is all headroom for a role that has no framework.
const ALL_HEADROOM: &str = r#"
duration = "5mins"
agents.a.resources = "cpus:4;mem:4096"
roles.x.guarantee = "cpus:4;mem:4096"
frameworks.f = { kind = "custom", work.w = { tasks = 1, duration = "forever" } }
"#;

#[test]
fn another_roles_reservation_is_not_spare_headroom() {
    let run = run(ALL_HEADROOM, &["agents.b.resources=cpus(y):4;mem(y):4096"]);
    assert_eq!(finding_kinds(&run), ["idle-headroom"]);
    assert_contains(evidence(&run), "4 CPUs, 4 GB of that guarantee is unmet");
}

#[test]
fn an_unused_reservation_counts_towards_its_roles_guarantee() {
    let changes = [
        "agents.b.resources=cpus(x):2;mem(x):2048",
        "roles.x.guarantee=cpus:6;mem:6144",
    ];
    let run = run(ALL_HEADROOM, &changes);
    assert_eq!(finding_kinds(&run), ["idle-headroom"]);
    // Of the guarantee of 6 CPUs and 6 GB, the reservation meets 2 and 2.
    assert_contains(evidence(&run), "4 CPUs, 4 GB of that guarantee is unmet");
}

#[test]
fn old_versions_withhold_a_whole_agent_for_a_little_headroom() {
    let small = "roles.x.guarantee=cpus:1;mem:128";
    assert_eq!(finding_kinds(&run(ALL_HEADROOM, &[small])), [""; 0]);
    let old = run(ALL_HEADROOM, &[small, "master.version=1.3"]);
    assert_eq!(finding_kinds(&old), ["idle-headroom"]);
}

#[test]
fn a_subrole_is_kept_out_of_its_parents_headroom() {
    let run = run(ALL_HEADROOM, &["frameworks.f.role=x/web"]);
    assert_eq!(finding_kinds(&run), ["idle-headroom"]);
}

#[test]
fn a_quota_that_is_not_enforced_excuses_nothing() {
    let changes = [
        "master.quota_stage=off",
        "roles.x.guarantee=none",
        "roles.x.limit=cpus:0.5",
        "frameworks.f.role=x",
        "frameworks.f.work.w.at=60",
        "events.p.at=10",
        "events.p.do=pause",
        "events.p.target=master",
    ];
    assert_is_blocked_by(&run(ALL_HEADROOM, &changes), "outage");
}

#[test]
fn an_explanation_names_only_the_guarantees_that_are_unmet() {
    let met_by_its_reservation = r#"
agents.b.resources = "cpus(met):1;mem(met):128"
roles.met.guarantee = "cpus:1;mem:128"
"#;
    let words = explain(&format!("{ALL_HEADROOM}{met_by_its_reservation}"));
    assert_contains(&words, "the quota guarantee of role x.");
}

#[test]
fn one_task_cannot_join_the_reservations_of_two_roles() {
    let scenario = r#"
duration = "5mins"
agents.a.resources = "cpus(x):4;mem(x):64;cpus(y):0.1;mem(y):4096"
[frameworks.f]
kind = "custom"
roles = ["x", "y"]
work.w = { tasks = 1, resources = "cpus:1;mem:128", duration = "forever" }
"#;
    assert_eq!(finding_kinds(&run(scenario, &[])), ["never-fits"]);
}

#[test]
fn a_task_in_a_reservation_leaves_the_unreserved_room_alone() {
    // g fills its reservation. The other 4 CPUs stay unused, and the paused master offers nothing.
    let scenario = r#"
duration = "10mins"
agents.a.resources = "cpus:4;mem:4096;cpus(x):4;mem(x):4096"
events.p = { at = 10, do = "pause", target = "master" }
frameworks.f = { kind = "custom", work.w = { at = 60, tasks = 1, duration = "forever" } }
[frameworks.g]
kind = "custom"
role = "x"
work.w = { tasks = 1, resources = "cpus:4;mem:4096", duration = "forever" }
"#;
    assert_is_blocked_by(&run(scenario, &[]), "outage");
}

#[test]
fn an_idle_agent_that_is_never_offered_is_not_fragmentation() {
    // g fills the only agent that f may use. The other is idle, and large enough.
    let scenario = r#"
duration = "10mins"
agents.a.resources = "cpus:4;mem:4096"
agents.b.resources = "cpus:4;mem:4096;gpus:1"
frameworks.f = { kind = "custom", work.w = { at = 60, tasks = 1, duration = "forever" } }
[frameworks.g]
kind = "custom"
work.w = { tasks = 1, resources = "cpus:4;mem:4096", duration = "forever" }
"#;
    assert_is_blocked_by(&run(scenario, &[]), "cluster-full");
    let reserved = run(scenario, &["agents.b.resources=cpus(y):4;mem(y):4096"]);
    assert_is_blocked_by(&reserved, "cluster-full");
}

#[test]
fn a_task_is_charged_only_to_the_role_that_it_runs_under() {
    // g may use role x, but its task needs y's reservation, and so runs under y. None of its
    // 3 unreserved CPUs and 4 GB count towards x's guarantee.
    let framework_in_two_roles = r#"
agents.b.resources = "cpus(y):1;cpus:3;mem:4096"
[frameworks.g]
kind = "custom"
roles = ["x", "y"]
[frameworks.g.work.w]
tasks = 1
resources = "cpus:4;mem:4096"
duration = "forever"
running_on = ["agents.b"]
"#;
    let run = run(&format!("{ALL_HEADROOM}{framework_in_two_roles}"), &[]);
    assert_eq!(finding_kinds(&run), ["idle-headroom"]);
    assert_contains(evidence(&run), "4 CPUs, 4 GB of that guarantee is unmet");
}
