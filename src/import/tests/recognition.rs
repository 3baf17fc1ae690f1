//! A file that is of no known kind is refused, and is never taken for the nearest one.

use super::{assert_contains, fixture, refusal};
use crate::import::is_importable;

#[test]
fn other_files_are_refused_with_what_they_are() {
    let metrics = fixture("master/metrics-snapshot.json");
    for (text, what) in [
        (&*metrics, "a master's metrics"),
        (r#"{"id": "anything"}"#, "no kind that is known"),
        (
            r#"{"id": "i-1", "cpus": 4, "hostname": "h"}"#,
            "no kind that is known",
        ),
        (
            r#"{"id": "7", "title": "Board", "panels": [], "tags": []}"#,
            "no kind that is known",
        ),
        (r#"[{"id": "1", "name": "ann"}]"#, "no kind that is known"),
        (
            r#"{"groups": [{"id": "admins", "name": "Admins"}]}"#,
            "It holds no app",
        ),
        (
            r#"{"apps": [{"id": "mail", "name": "Mail"}]}"#,
            "not one of Marathon's",
        ),
        (
            r#"[{"id": "d", "affectedApps": ["/a"], "steps": []}]"#,
            "Marathon's deployments",
        ),
        (
            r#"{"tasks": [{"id": "t", "appId": "/a"}]}"#,
            "a list of tasks",
        ),
        (
            r#"{"apiVersion": "v1", "kind": "Pod", "spec": {"containers": []}}"#,
            "Kubernetes",
        ),
        (r#"{"type": "GET_HEALTH", "get_health": {}}"#, "GET_STATE"),
        ("[]", "an empty list"),
        ("city,people\nOslo,700000\n", "If this is a history of jobs"),
    ] {
        assert_contains(&refusal(&[text]), what);
        // The page then shows the refusal, and does not open the text in place of the scenario.
        assert!(is_importable(text), "{text}");
    }
}

#[test]
fn a_scenario_is_left_to_the_editor_even_if_it_is_broken() {
    for text in [
        r#"{"title": "T", "agents": {}, "rolez": {}}"#,
        "title = \"Jobs, and more\"\nduration = 1, 2 ]",
    ] {
        assert!(!is_importable(text), "{text}");
    }
}
