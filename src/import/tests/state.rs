//! A master's state becomes a cluster that runs as the real one stood.

use super::{STATE, ending, scenario, text_of};
use crate::units::ResourceKind;

#[test]
fn a_state_keeps_its_agents_flags_and_tasks() {
    let text = text_of(&[STATE]);
    let built = scenario(&text, &[]);

    let mut agents = Vec::new();
    for agent in &built.agents {
        let cpus = agent.spec.resources.amount(ResourceKind::CPUS).floor();
        agents.push((&*agent.name, cpus, agent.spec.is_inactive));
    }
    assert_eq!(
        agents,
        [
            ("node1-1", 8, false),
            ("node1-2", 8, false),
            ("node2-1", 16, false),
            ("node3-1", 8, true)
        ]
    );

    assert_eq!(built.allocator.allocation_interval.secs_f64(), 0.5);
    assert_eq!(built.master.max_agent_ping_timeouts, 20);
    assert_eq!(built.master.agent_removal_rate_limit.secs_f64(), 300.0);
    assert_eq!(built.roles[0].weight, 2.5);
    assert_eq!(built.notes, []);

    let running = [
        "Jenkins Scheduler jenkins 1 0.5 0",
        "ledger custom 1 4 0",
        "marathon marathon 2 2 0",
        "nightly-etl spark 2 4 0",
    ];
    assert_eq!(ending(&text, &["duration=5ms"]), running);
    assert_eq!(ending(&text, &[]), running);
}

#[test]
fn a_task_in_place_is_replaced_if_its_agent_fails_or_was_never_there() {
    let text = text_of(&[STATE]);
    for change in [
        "events.e={ at = 5, do = 'power-off', target = 'agents.node1-2' }",
        "agents.node1.count=1",
    ] {
        let frameworks = ending(&text, &[change]);
        assert_eq!(frameworks[2], "marathon marathon 2 2 0", "{change}");
    }
}

#[test]
fn a_summary_shares_each_agents_use_among_its_frameworks() {
    let summary = r#"{
        "slaves": [
            {"id": "a", "resources": {"cpus": 8, "mem": 900},
             "used_resources": {"cpus": 5, "mem": 500}, "framework_ids": ["x", "y"]},
            {"id": "b", "resources": {"cpus": 8, "mem": 900},
             "used_resources": {"cpus": 1, "mem": 100}, "framework_ids": ["x"]}
        ],
        "frameworks": [
            {"id": "x", "name": "x", "used_resources": {"cpus": 2, "mem": 200}, "TASK_RUNNING": 2},
            {"id": "y", "name": "y", "used_resources": {"cpus": 4, "mem": 400}, "TASK_RUNNING": 3}
        ]
    }"#;
    assert_eq!(
        ending(&text_of(&[summary]), &[]),
        ["x custom 2 2 0", "y custom 3 4 0"]
    );
}
