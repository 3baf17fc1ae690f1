//! A list in the scenario means the same to an import, whether it is an array or text with commas.

use super::{assert_contains, assert_lacks, imported, text_of, told, try_import};
use crate::import::{Base, Options};
use crate::scenario::{Node, Path};

const AGENTS: &str = "[agents.a]\ncount = 2\nresources = 'cpus:4;mem:4096'\n";
const MARATHON: &str = "[frameworks.m]\nkind = 'marathon'\n";
const APP: &str = r#"{"id": "x", "instances": 2, "cpus": 0.5}"#;

/// The items of the array that a scenario has at these keys, exactly as they are written.
fn array_at(text: &str, keys: &[&str]) -> Vec<String> {
    let file = Node::parse(text).unwrap();
    let array = file.find(&Path::new(keys).0).unwrap();
    let items = array.items().iter().filter_map(Node::scalar);
    items.map(String::from).collect()
}

#[test]
fn a_volume_needs_no_new_role_in_a_marathon_that_has_roles() {
    let app =
        r#"{"id": "x", "instances": 1, "container": {"volumes": [{"persistent": {"size": 100}}]}}"#;
    for roles in ["['db', 'web']", "'db, web'"] {
        let cluster = format!("{AGENTS}{MARATHON}roles = {roles}\n");
        assert_lacks(&told(&imported(&[&cluster, app])), "A volume needs a role");
    }
}

#[test]
fn maintenance_finds_an_agent_by_its_host_name() {
    let schedule = r#"{"windows": [{"machine_ids": [{"hostname": "h2"}],
        "unavailability": {"start": {"nanoseconds": 0}}}]}"#;
    for hostnames in ["['h1', 'h2']", "['h1', ' h2']", "'h1, h2'", "'h1,, h2,'"] {
        let cluster = format!("{AGENTS}hostnames = {hostnames}\n");
        assert_contains(&text_of(&[&cluster, schedule]), r#"target = "agents.a-2""#);
    }
}

#[test]
fn a_replaced_app_keeps_each_running_instance() {
    let cluster = format!("{AGENTS}{MARATHON}apps.x.running_on = 'agents.a-1, agents.a-2,'\n");
    let text = text_of(&[&cluster, APP]);
    assert_eq!(
        array_at(&text, &["frameworks", "m", "apps", "x", "running_on"]),
        ["agents.a-1", "agents.a-2"]
    );
}

#[test]
fn a_what_if_keeps_each_path_that_it_removes() {
    let text = format!(
        "{AGENTS}{MARATHON}apps.x.instances = 1
        [events]
        a = {{ at = 1, do = 'crash', target = 'agents.a-1' }}
        b = {{ at = 2, do = 'crash', target = 'agents.a-2' }}
        [what_if.calm]
        remove = 'events.a, events.b'
        "
    );
    let base = Base {
        text,
        what_if: Some("calm".into()),
        stand_ins: Vec::new(),
    };
    let options = Options {
        base: Some(base),
        ..Options::default()
    };
    let imported = try_import(&options, &[APP]).unwrap();
    assert_eq!(
        array_at(&imported.text, &["what_if", "calm", "remove"]),
        ["events.a", "events.b", "frameworks.m.apps.x"]
    );
}
