//! Small scenarios that mix versions, roles, reservations, quota and every kind of framework.
//!
//! Every strategy gives TOML text, so that a failing test prints a scenario that can be run.

use std::rc::Rc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::scenario::{Document, Scenario};

/// Picks one of each list of alternatives, and joins them as the inside of an inline table. An
/// empty alternative leaves its settings at their defaults.
fn mix(choices: &'static [&'static [&'static str]]) -> impl Strategy<Value = String> + use<> {
    let picks: Vec<_> = choices.iter().map(|options| select(*options)).collect();
    picks.prop_map(|picks| join_settings(&picks))
}

fn join_settings(settings: &[&str]) -> String {
    let mut given = settings.to_vec();
    given.retain(|setting| !setting.is_empty());
    given.join(", ")
}

/// Writes a line for each entry of a list, named by the list's initial and its position, such as
/// `agents.a0 = { ... }`.
fn entries(list: &str, entries: &[String]) -> String {
    let initial = &list[..1];
    let mut text = String::new();
    for (index, entry) in entries.iter().enumerate() {
        text += &format!("{list}.{initial}{index} = {{ {entry} }}\n");
    }
    text
}

/// The master's settings, of which the version comes first.
pub fn master() -> impl Strategy<Value = String> {
    mix(&[
        &[
            "version = '0.17'",
            "version = '0.18'",
            "version = '0.28'",
            "version = '1.4'",
            "version = '1.7'",
            "version = '1.11'",
            "version = '1.9'",
        ],
        &["", "offer_timeout = '3s'", "offer_timeout = '1ms'"],
        &["", "allocation_interval = '400ms'"],
        &[
            "",
            "agent_ping_timeout = 1",
            "agent_ping_timeout = 2, aggregate_default_qps = 20, aggregate_default_capacity = 30",
        ],
        &[
            "",
            "",
            "role_sorter = 'random'",
            "framework_sorter = 'asset'",
        ],
    ])
}

fn agents() -> impl Strategy<Value = String> {
    mix(&[
        &[
            "resources = 'cpus:4;mem:8192'",
            "resources = 'cpus:4;mem:8192;disk:50'",
            "resources = 'cpus:2.5;mem:4096;disk:100;ports:[1-4]'",
            "resources = 'cpus:2;cpus(ads):2;mem:4096;mem(eng):2048'",
            "resources = 'cpus:8;mem:8192;gpus:2;licences:3'",
        ],
        &["", "count = 3"],
        &["", "", "start = '7s'"],
        &["attributes = 'rack:a'", "attributes = 'rack:b'"],
    ])
}

fn roles() -> impl Strategy<Value = String> {
    let role = || {
        mix(&[
            &["", "weight = 3"],
            &["", "guarantee = 'cpus:2;mem:1024'"],
            &["", "limit = 'cpus:3'", "limit = 'cpus:5;mem:3000'"],
        ])
    };
    (role(), role())
        .prop_map(|(ads, eng)| format!("roles.ads = {{ {ads} }}\nroles.eng = {{ {eng} }}\n"))
}

fn custom() -> impl Strategy<Value = String> {
    mix(&[
        &["kind = 'custom'"],
        &[
            "",
            "preset = 'aurora'",
            "preset = 'well-behaved'",
            "hold = '4s', merge_offers = true",
            "refuse_seconds = 0",
        ],
        &["", "placement = 'spread'", "placement = 'best-fit'"],
        &[
            "",
            "executor_resources = 'cpus:0.1;mem:32', executor_idle_timeout = '2s'",
        ],
        &[
            "",
            "leave_when_done = true",
            "failover_timeout = 10, restart_after = 1",
        ],
        &[
            "work.w = { tasks = 12, duration = 'exponential(4s)', failure_rate = 0.2, ports = 1 }",
            "work.w = { tasks = 3, gang = true, every = '9s', duration = '5s', \
             resources = 'cpus:1.5;mem:900' }",
            "work.w = { rate = 1, duration = '3s', resources = 'cpus:0.5;gpus:1;licences:1' }",
        ],
    ])
}

fn spark() -> impl Strategy<Value = String> {
    mix(&[
        &["kind = 'spark', work.w = { tasks = 9, every = '20s', duration = '3s' }"],
        &["version = '1.6'", "version = '2.2'", "version = '3.5'"],
        &[
            "conf = { spark.cores.max = 5 }",
            "conf = { spark.executor.cores = 1, spark.dynamicAllocation.enabled = true, \
             spark.dynamicAllocation.executorIdleTimeout = 4 }",
        ],
    ])
}

fn marathon() -> impl Strategy<Value = String> {
    mix(&[
        &["kind = 'marathon'"],
        &["version = '0.4'", "version = '1.8'"],
        &[
            "apps.a = { instances = 4, cpus = 0.5, scale.down = { at = 15, instances = 1 } }",
            "apps.a = { instances = 2, duration = '6s', constraints = [['rack', 'UNIQUE']] }",
        ],
    ])
}

fn jenkins() -> impl Strategy<Value = String> {
    mix(&[
        &["kind = 'jenkins', work.w = { tasks = 3, duration = '5s' }"],
        &["", "version = '1.0'"],
    ])
}

/// A Marathon whose app is deployed anew, with checks, fixed ports or a volume. It is `services`.
fn services() -> impl Strategy<Value = String> {
    let marathon = mix(&[
        &["version = '1.5'", "version = '1.9'", "version = '0.8'"],
        &["role = 'ads'", "role = 'db'", "roles = ['db', 'eng']"],
        &["", "draining_seconds = 10", "stop = 30"],
    ]);
    let app = mix(&[
        &[
            "instances = 3, cpus = 0.5",
            "instances = 2, scale.down = { at = 17, instances = 1 }",
        ],
        &[
            "",
            "volume = 20",
            "volume = 20, ports = 1, constraints = [['hostname', 'UNIQUE']]",
            "host_ports = [2], minimum_health_capacity = 0.5",
            "role = 'eng/web', maximum_over_capacity = 0, constraints = [['rack', 'GROUP_BY']]",
        ],
        &[
            "",
            "health_check = 'http', interval_seconds = 2, timeout_seconds = 3, grace_period_seconds = 2",
            "health_check = 'command', delay_seconds = 1, interval_seconds = 1, grace_period_seconds = 3",
            "readiness_check = true, readiness_interval_seconds = 2",
        ],
        &["", "startup_time = 'uniform(0s, 8s)'", "duration = '7s'"],
        &["", "inactive_after_seconds = 0, expunge_after_seconds = 20"],
    ]);
    let deploy = mix(&[
        &["at = 8", "at = 1, every = 6", "at = 14"],
        &["", "instances = 4", "instances = 0", "healthy = false"],
    ]);
    (marathon, app, deploy).prop_map(|(marathon, app, deploy)| {
        format!(
            "frameworks.services = {{ kind = 'marathon', {marathon}, apps.a = {{ {app} }} }}\n\
             events.release = {{ do = 'deploy', target = 'frameworks.services.apps.a', {deploy} }}\n"
        )
    })
}

/// A framework of any kind, with settings that all kinds share.
fn framework() -> impl Strategy<Value = String> {
    let kind = prop_oneof![3 => custom(), 1 => spark(), 1 => marathon(), 1 => jenkins()];
    let common = mix(&[
        &[
            "",
            "role = 'ads'",
            "role = 'eng'",
            "role = 'eng/web'",
            "roles = ['ads', 'eng/web']",
        ],
        &["", "start = '3s'", "stop = '20s'", "count = 2"],
        &["", "", "time_per_offer = '700ms'"],
        &[
            "",
            "checkpoint = true",
            "partition_aware = true, reconcile = 'both', reconcile_interval = 7",
            "offer_thread = true, executor_failure_rate = 0.2",
        ],
    ]);
    (kind, common).prop_map(|(kind, common)| join_settings(&[&kind, &common]))
}

/// A whole scenario that lasts 40 s and has no faults.
pub fn cluster() -> impl Strategy<Value = String> {
    let seed = 0..1000;
    let agents = vec(agents(), 1..4).prop_map(|agents| entries("agents", &agents));
    let frameworks = vec(framework(), 1..5).prop_map(|all| entries("frameworks", &all));
    let services = prop_oneof![Just(String::new()), services()];
    let parts = (seed, master(), agents, roles(), frameworks, services);
    parts.prop_map(|(seed, master, agents, roles, frameworks, services)| {
        format!(
            "duration = 40\nseed = {seed}\nmaster = {{ {master} }}\n\
             {agents}{roles}{frameworks}{services}"
        )
    })
}

/// Events that are all over by 200 s.
pub fn faults() -> impl Strategy<Value = String> {
    const WHEN: &[&str] = &[
        "at = 0",
        "at = 2, jitter = 3",
        "at = 5, jitter = 20",
        "at = 1, every = 9, times = 4, jitter = 9",
    ];
    const FOR: &[&str] = &["for = '1ms'", "for = 3", "for = 14", "for = 100"];
    let on_actors = mix(&[
        WHEN,
        FOR,
        &[
            "do = 'pause'",
            "do = 'slow', factor = 3000",
            "do = 'restart'",
            "do = 'partition'",
        ],
        &[
            "target = 'master'",
            "target = 'agents', pick = 1",
            "target = 'agents'",
            "target = 'frameworks'",
        ],
    ]);
    let on_agents = mix(&[
        WHEN,
        FOR,
        &[
            "do = 'power-off'",
            "do = 'drain'",
            "do = 'fail-task'",
            "do = 'roll'",
            "do = 'maintenance', notice = 4",
        ],
        &["target = 'agents', pick = 1"],
    ]);
    let on_messages = mix(&[
        WHEN,
        FOR,
        &[
            "do = 'drop'",
            "do = 'delay', by = '30ms'",
            "do = 'delay', by = 20",
        ],
        &[
            "",
            "message = 'update'",
            "message = 'run-task,kill'",
            "message = 'accept,revive,ping'",
            "sender = 'master'",
        ],
        &["", "probability = 0.4"],
    ]);
    let others = mix(&[
        WHEN,
        &[
            "do = 'set-weight', target = 'roles.ads', weight = 5",
            "do = 'add-agents', target = 'agents.a0'",
            "do = 'pause', target = 'allocator', for = 9",
        ],
    ]);
    vec(
        prop_oneof![4 => on_actors, 2 => on_agents, 4 => on_messages, 1 => others],
        1..6,
    )
    .prop_map(|events| entries("events", &events))
}

/// Builds the scenario, which must be valid.
pub fn parse(text: &str) -> Rc<Scenario> {
    let document = Document::parse(text).unwrap();
    Rc::new(document.scenario(None, &[]).unwrap())
}
