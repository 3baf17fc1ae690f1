//! Secrets never reach a scenario, and names do not if the user asks for that.

use super::{
    APPS, CONF, STATE, assert_contains, assert_lacks, ending, fixture, scenario, simulate, text_of,
    try_import,
};
use crate::import::assembly::NAMES_KEPT;
use crate::import::{Base, Imported, Options, StandIn};

fn anonymized(texts: &[&str], base: Option<Base>) -> Imported {
    let options = Options {
        base,
        anonymize: true,
        ..Options::default()
    };
    try_import(&options, texts).unwrap()
}

#[test]
fn nothing_secret_is_kept_and_names_can_go_too() {
    let command = "spark-submit --name nightly-etl --conf spark.executorEnv.KEY=SECRET \
                   --master mesos://boss.corp.example app.jar SECRET";
    let files = [STATE, APPS, CONF, command];
    assert_lacks(&text_of(&files), "SECRET");

    let text = anonymized(&files, None).text;
    for name in [
        "corp", "192.0", "ledger", "nightly", "Jenkins", "search", "web",
    ] {
        assert_lacks(&text, name);
    }
    assert_eq!(scenario(&text, &[]).notes, []);
}

/// Every name in these files has `qq` in it, and nothing that Offerlab writes does.
#[test]
fn no_name_reaches_a_link_or_a_report() {
    let files = [
        r#"{"flags": {"weights": "qqw=2", "min_allocatable_resources": "qqres:1|cpus:0.1", "fair_sharing_excluded_resource_names": "{ qqres }"},
            "frameworks": [{"id": "f", "name": "marathon-qq", "roles": ["qqa/qqb", "qqc"], "principal": "qqp",
                "tasks": [{"id": "qqapp.1", "slave_id": "S", "role": "qqc", "resources": {"cpus": 1, "qqres": 1}}]}],
            "slaves": [{"id": "S", "hostname": "qqhost.qqdomain", "resources": {"cpus": 8, "mem": 9000, "qqres": 2},
                "reserved_resources": {"qqc": {"cpus": 1}}, "attributes": {"qqkey": "qqvalue", "rack": "qqrack"},
                "domain": {"fault_domain": {"zone": {"name": "qqzone"}}}}]}"#,
        r#"{"roles": [{"name": "qqd", "weight": 2, "quota": {"guarantee": {}, "limit": {"qqres": 1}}}]}"#,
        r#"{"windows": [{"machine_ids": [{"hostname": "qqhost.qqdomain"}], "unavailability": {"start": {"nanoseconds": 1}}}]}"#,
        r#"{"id": "/qqweb", "instances": 1, "role": "qqe", "acceptedResourceRoles": ["qqe", "*"], "ports": [],
            "constraints": [["qqkey", "LIKE", "qqv.*"], ["hostname", "UNLIKE", "qqother.*"], ["qqkey", "UNIQUE"]]}"#,
        r#"{"name": "qqjob", "command": "qq", "schedule": "R//PT1M", "constraints": [["rack", "EQUALS", "qqrack"]]}"#,
        "job,submitted,duration,framework,team\nqqj,0,5,qqf,qqteam\n",
        "spark-submit --name qqs -c spark.mesos.role=qqr -c spark.mesos.principal=qqq -c spark.mesos.constraints=qqkey:qqvalue -c spark.cores.max=1 a.py",
        "I0101 10:00:00.0 1 master.cpp:1] Sending 1 offers to framework 1-0001 (qqlog) at qq@1\n",
    ];
    let text = anonymized(&files, None).text;
    // A link is the text itself, and a report is made of nothing else.
    assert_lacks(&text, "qq");
    assert_lacks(&crate::export::summary(&simulate(&text, &[])), "qq");

    let without_names = |text: &str| {
        let mut rows: Vec<String> = ending(text, &["duration=30"])
            .iter()
            .map(|row| row.split_once(' ').unwrap().1.into())
            .collect();
        rows.sort();
        rows
    };
    assert_eq!(without_names(&text), without_names(&text_of(&files)));
}

#[test]
fn a_real_cluster_loses_all_its_names_but_the_standard_ones() {
    let files = ["state", "slaves", "roles", "maintenance-schedule"]
        .map(|name| fixture(&format!("master/{name}.json")));
    let text = anonymized(&files.each_ref().map(String::as_str), None).text;
    for name in [
        "example",
        "worker",
        "db-",
        "edge",
        "cassandra",
        "prod",
        "batch",
        "(ci)",
        "ssd",
        "nightly",
        "web",
        "Jenkins",
    ] {
        assert_lacks(&text, name);
    }
    assert_contains(&text, "slave_public");
    let placements = |text: &str| -> Vec<String> {
        let words = text
            .split('"')
            .filter(|word| word.starts_with("agents.node"));
        let mut agents: Vec<String> = words.map(str::to_owned).collect();
        agents.sort();
        agents
    };
    assert_eq!(
        placements(&text),
        placements(&text_of(&files.each_ref().map(String::as_str)))
    );
    assert_eq!(scenario(&text, &[]).notes, []);
}

#[test]
fn a_later_file_finds_the_hosts_and_apps_whose_names_were_replaced() {
    let first = anonymized(&[STATE], None);
    let later_files = [
        r#"{"id": "/shop/web", "instances": 3, "cpus": 1,
            "constraints": [["hostname", "UNLIKE", "rack4.corp.example"]]}"#,
        "spark.mesos.constraints box:rack2.corp.example;hostname:other.corp.example;rack:a",
    ];
    let add_later_files = |stand_ins: Vec<StandIn>| {
        let base = Base {
            text: first.text.clone(),
            what_if: None,
            stand_ins,
        };
        anonymized(&later_files, Some(base))
    };

    let text = add_later_files(first.stand_ins.clone()).text;
    assert_lacks(&text, "corp");
    assert_contains(&text, ":host2;hostname:host5;rack:value");
    assert_contains(&text, r#""UNLIKE", "host4""#);
    assert_eq!(ending(&text, &[])[0], "framework1 marathon 3 3 0");

    let without_stand_ins = add_later_files(Vec::new());
    let skipped = &without_stand_ins.accounts[1].skipped;
    assert!(skipped.contains(&NAMES_KEPT.into()));
}
