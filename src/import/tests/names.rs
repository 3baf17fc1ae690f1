//! Secrets never reach a scenario, and names do not if the user asks for that.

use super::{
    APPS, CONF, STATE, assert_contains, assert_lacks, ending, scenario, text_of, try_import,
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

#[test]
fn a_name_is_replaced_wherever_a_role_or_an_attribute_holds_it() {
    let state = r#"{"frameworks": [{"id": "f", "name": "payroll"}], "slaves": [
        {"hostname": "vault.corp", "resources": {"cpus": 8},
         "reserved_resources": {"vault": {"cpus": 1}, "ads": {"cpus": 1}},
         "attributes": {"dedicated": "eu/Payroll", "peer": "spare-1.corp", "rack": "spare"}},
        {"hostname": "spare-1.corp", "resources": {"cpus": 8}}]}"#;
    let files = [
        state,
        "spark-submit --name audit -c spark.mesos.role=audit a.py",
        "spark-submit --name ads -c spark.mesos.role=ads a.py",
    ];
    let text = anonymized(&files, None).text;
    for name in ["vault", "ayroll", "spare-1", "audit"] {
        assert_lacks(&text, name);
    }
    for harmless in ["rack:spare", "cpus(ads)", r#"role" = "ads""#] {
        assert_contains(&text, harmless);
    }
}

#[test]
fn a_frameworks_role_and_an_agents_own_attribute_are_replaced_even_for_part_of_a_word() {
    let state = r#"{"frameworks": [{"id": "f", "name": "payroll", "role": "payrollprod"}],
        "slaves": [{"hostname": "vault.corp", "resources": {"cpus": 8},
                    "attributes": {"console": "vaultipmi"}}]}"#;
    let text = anonymized(&[state], None).text;
    assert_lacks(&text, "payroll");
    assert_lacks(&text, "vault");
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
    assert_contains(&text, r#""box:host2;rack:a""#);
    assert_contains(&text, r#""UNLIKE", "host4""#);
    assert_eq!(ending(&text, &[])[0], "framework1 marathon 3 3 0");

    let without_stand_ins = add_later_files(Vec::new());
    let skipped = &without_stand_ins.accounts[1].skipped;
    assert!(skipped.contains(&NAMES_KEPT.into()));
}
