//! The replies of a real Mesos 1.11 master, alone and together. The totals are those of the cluster
//! that was set up to give them.

use super::{assert_contains, ending, fixture, imported, refusal, scenario, text_of, told};
use crate::import::Imported;
use crate::scenario::Node;

fn reply(name: &str) -> String {
    fixture(&format!("master/{name}.json"))
}

fn import_replies(names: &[&str]) -> Imported {
    let texts: Vec<String> = names.iter().map(|name| reply(name)).collect();
    imported(&texts.iter().map(String::as_str).collect::<Vec<_>>())
}

const V0: [&str; 7] = [
    "state",
    "slaves",
    "state-summary",
    "roles",
    "quota",
    "weights",
    "maintenance-schedule",
];
const V1: [&str; 6] = [
    "get-state",
    "get-agents",
    "get-roles",
    "get-quota",
    "get-weights",
    "get-maintenance-schedule",
];

#[test]
fn both_apis_give_the_whole_cluster() {
    for names in [&V0[..], &V1[..]] {
        let imported = import_replies(names);
        for line in [
            "6 agents with 60 CPUs and 237,568 MB",
            "10 running tasks in place, with 17 CPUs and 42,699 MB",
            "reserved dynamically: 8 CPUs and 32,768 MB for cassandra and 2 CPUs and 4,096 MB for ci.",
            "3 persistent volumes with 105,000 MB",
            "Volumes keep 2 tasks",
            "for worker-1.example and worker-2.example",
        ] {
            assert_contains(&told(&imported), line);
        }
        let file = Node::parse(&imported.text).unwrap();
        let setting =
            |role: &str, key: &str| file.get("roles").unwrap().get(role).unwrap().scalar_at(key);
        assert_eq!(setting("prod", "weight"), Some("3"));
        assert_eq!(setting("prod", "guarantee"), Some("cpus:10; mem:20480"));
        assert_eq!(setting("prod", "limit"), None);
        assert_eq!(setting("batch", "weight"), Some("0.5"));
        assert_eq!(setting("batch", "limit"), Some("cpus:12; mem:49152"));
        assert_eq!(setting("cassandra", "limit"), Some("cpus:16; mem:65536"));

        assert_eq!(scenario(&imported.text, &[]).notes, []);
        let rows = ending(&imported.text, &[]);
        for row in [
            "cassandra custom 2 6 0",
            "marathon marathon 5 5 0",
            "Spark nightly-etl spark 3 6 0",
        ] {
            assert!(rows.contains(&row.into()), "{rows:?}");
        }
    }
}

#[test]
fn the_order_of_the_files_does_not_matter() {
    let mut names = [&V0[..], &V1[..]].concat();
    let first = import_replies(&names).text;
    for turn in 0..names.len() {
        names.rotate_left(1);
        names.swap(turn, 0);
        assert_eq!(import_replies(&names).text, first);
    }
}

#[test]
fn a_task_with_a_volume_waits_for_its_agent() {
    let text = import_replies(&["get-state"]).text;
    let built = scenario(&text, &[]);
    let host = built
        .agents
        .iter()
        .find(|agent| agent.field("hostname").unwrap() == "db-1.example");
    let event = format!(
        "events.e={{ at = 5, do = 'power-off', target = 'agents.{}' }}",
        host.unwrap().name
    );
    // Its disk would fit on a worker, but its data is not there.
    assert!(ending(&text, &[&event]).contains(&"cassandra custom 1 3 1".into()));
}

#[test]
fn only_a_dynamic_reservation_is_lost_with_its_agent() {
    let run = |dynamic: &str| {
        let text = format!(
            r#"agents.a = {{ resources = "cpus(db):4; mem(db):512", dynamic_reservations = "{dynamic}" }}
               frameworks.other = {{ kind = "custom", work.w.duration = "forever" }}
               events.e = {{ at = 5, do = "maintenance", target = "agents.a", notice = 0, for = 10 }}"#
        );
        ending(&text, &[]).remove(0)
    };
    assert_eq!(run("cpus(db):4; mem(db):512"), "other custom 1 1 0");
    assert_eq!(run("none"), "other custom 0 0 1");
}

#[test]
fn an_agent_describes_itself_in_its_state_and_in_its_log() {
    let newer_log = r#"I0101 10:00:00.0 1 slave.cpp:1] Agent resources: [{"name":"cpus","scalar":{"value":4.0}},{"name":"mem","scalar":{"value":8192.0},"reservations":[{"role":"ads","type":"STATIC"}]}]"#;
    for text in [
        &fixture("imports/agent-state.json"),
        &fixture("imports/agent.log"),
        newer_log,
    ] {
        assert_contains(
            &told(&imported(&[text])),
            "1 agent with 4 CPUs and 8,192 MB",
        );
    }
    assert_contains(&text_of(&[newer_log]), "mem(ads):8192");
}

#[test]
fn executors_count_once_whoever_reports_them() {
    let task = |id: &str, executor: &str| {
        format!(
            r#"{{"id": "{id}", "executor_id": "{executor}", "slave_id": "S", "resources": {{"cpus": 1, "mem": 100}}}}"#
        )
    };
    let (one, two, plain) = (task("t1", "e"), task("t2", "e"), task("t3", ""));
    let agent = r#""id": "S", "hostname": "h", "resources": {"cpus": 8, "mem": 900}"#;
    let of_master = format!(
        r#"{{"slaves": [{{{agent}}}], "frameworks": [{{"id": "f", "name": "f", "tasks": [{one}, {two}, {plain}],
            "executors": [{{"executor_id": "e", "slave_id": "S", "resources": {{"cpus": 0.5, "mem": 50}}}}]}}]}}"#
    );
    let of_agent = format!(
        r#"{{{agent}, "flags": {{}}, "frameworks": [{{"id": "f", "name": "f", "executors": [
            {{"id": "e", "resources": {{"cpus": 2.5, "mem": 250}}, "tasks": [{one}, {two}]}},
            {{"id": "t3", "resources": {{"cpus": 1.1, "mem": 132}}, "tasks": [{plain}]}}]}}]}}"#
    );
    for files in [&[&*of_master][..], &[&of_agent], &[&of_agent, &of_master]] {
        assert_contains(
            &told(&imported(files)),
            "3 running tasks and 1 executor in place, with 3.5 CPUs and 350 MB",
        );
    }
}

#[test]
fn roles_join_a_cluster_and_are_refused_alone() {
    let roles = fixture("imports/roles.json");
    let text = text_of(&[&roles, &fixture("imports/cluster-state.json")]);
    for setting in [
        "weight = 2",
        r#"guarantee = "cpus:1; mem:512""#,
        r#"limit = "cpus:3; mem:1024""#,
    ] {
        assert_contains(&text, setting);
    }
    assert_contains(
        &refusal(&[&roles]),
        "Import it together with the master's /state",
    );
}

#[test]
fn quota_of_the_older_form_is_a_limit_too() {
    let quota =
        r#"{"infos": [{"role": "dev", "guarantee": [{"name": "cpus", "scalar": {"value": 2}}]}]}"#;
    assert_contains(
        &text_of(&[quota, &fixture("imports/cluster-state.json")]),
        r#"limit = "cpus:2""#,
    );
}

#[test]
fn a_reservation_goes_only_to_the_framework_that_it_is_named_after() {
    let text = text_of(&[&fixture("imports/summary-shared-agent.json")]);
    assert_eq!(text.matches(r#"role = "kafka-role""#).count(), 1);
    assert_eq!(
        ending(&text, &[]),
        ["kafka custom 1 1.5 0", "marathon marathon 1 1.5 0"]
    );
}
