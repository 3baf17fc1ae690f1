use proptest::prelude::*;

use super::{Base, File, Imported, Options, import};
use crate::analysis::Outcome;
use crate::analysis::experiment::trial::{Trial, Variant};
use crate::scenario::{Document, Scenario};
use crate::units::ResourceKind;

const STATE: &str = include_str!("../../tests/fixtures/state.json");
const APPS: &str = include_str!("../../tests/fixtures/apps.json");
const CONF: &str = "# ours\nspark.executor.memory 8g\nspark.cores.max 12\nspark.dynamicAllocation.enabled false\nspark.mesos.secret SECRET\n";

fn with(options: &Options, texts: &[impl AsRef<[u8]>]) -> Result<Imported, String> {
    import(
        &Vec::from_iter(texts.iter().map(|text| {
            File {
                name: "file".into(),
                bytes: crate::scenario::encoding::decode(text.as_ref())
                    .unwrap()
                    .into(),
            }
        })),
        options,
    )
}

fn text_of(texts: &[impl AsRef<[u8]>]) -> String {
    with(&Options::default(), texts).unwrap().text
}

fn scenario(text: &str, assignments: &[&str]) -> Scenario {
    Document::parse(text)
        .unwrap()
        .scenario(
            None,
            &Vec::from_iter(assignments.iter().map(|text| (*text).into())),
        )
        .unwrap()
}

/// Each framework's name, kind, tasks running, CPUs used and work waiting, at the end.
fn ending(text: &str, assignments: &[&str]) -> Vec<String> {
    let ledger = Outcome::of(scenario(text, assignments).into(), &mut ())
        .run
        .ledger;
    let all = ledger.scenario.frameworks.iter().zip(&ledger.frameworks);
    all.map(|(own, tally)| {
        format!(
            "{} {} {} {} {}",
            own.name,
            own.spec.kind.name(),
            tally.running,
            tally.used.get(ResourceKind::CPUS),
            tally.waiting
        )
    })
    .collect()
}

fn log(line: impl Fn(usize, &str) -> String) -> String {
    let added =
        "I1231 23:59:50.000000  7 hierarchical.cpp:1] Added framework 201403032301-1-5050-1-0009\n"
            .to_owned();
    (0..15)
        .map(|second| {
            let clock = if second < 5 {
                format!("I1231 23:59:{}", 55 + second)
            } else {
                format!("I0101 00:00:{:02}", second - 5)
            };
            line(
                second,
                &format!(
                    "{clock}.250000  7 master.cpp:22] Sending 2 offers to framework 201403032301-1-5050-1-000{}",
                    second % 5
                ),
            ) + "\n"
        })
        .fold(added, |text, line| text + &line)
}

#[test]
fn a_state_keeps_its_agents_flags_and_tasks() {
    let text = text_of(&[STATE]);
    let built = scenario(&text, &[]);
    assert_eq!(
        Vec::from_iter(built.agents.iter().map(|agent| (
            &*agent.name,
            agent.spec.resources.amount(ResourceKind::CPUS).floor(),
            agent.spec.is_inactive
        ))),
        [
            ("node1-1", 8, false),
            ("node1-2", 8, false),
            ("node2-1", 16, false),
            ("node3-1", 8, true)
        ]
    );
    assert_eq!(
        (
            built.allocator.interval.secs_f64(),
            built.master.max_ping_timeouts,
            built.master.agent_removal_rate_limit.secs_f64(),
            built.roles[0].weight
        ),
        (0.5, 20, 300.0, 2.5)
    );
    assert_eq!(built.notes, []);
    let running = [
        "Jenkins Scheduler jenkins 1 0.5 0",
        "ledger custom 1 4 0",
        "marathon marathon 2 2 0",
        "nightly-etl spark 2 4 0",
    ];
    assert_eq!(
        (ending(&text, &["duration=5ms"]), ending(&text, &[])),
        (
            running.map(String::from).into(),
            running.map(String::from).into()
        )
    );
}

#[test]
fn a_task_in_place_is_replaced_if_its_agent_fails_or_was_never_there() {
    let text = text_of(&[STATE]);
    for change in [
        "events.e={ at = 5, do = 'power-off', target = 'agents.node1-2' }",
        "agents.node1.count=1",
    ] {
        assert_eq!(
            ending(&text, &[change])[2],
            "marathon marathon 2 2 0",
            "{change}"
        );
    }
}

#[test]
fn apps_join_the_clusters_marathon_and_an_inactive_agent_takes_none() {
    // Four instances of 6 CPUs, one to an agent: node1-1 has 5 free and node3-1 is inactive.
    assert_eq!(
        ending(&text_of(&[APPS, STATE]), &[])[2],
        "marathon marathon 5 14.25 2"
    );
    let alone = text_of(&[APPS]);
    assert!(
        alone.contains("default cluster")
            && alone.contains(r#""shop/jobs/mail" = { instances = 1, cpus = 0.25, mem = 64, disk = 20, ports = 2 }"#),
        "{alone}"
    );
    let no_cluster = with(
        &Options {
            as_what_if: true,
            ..Options::default()
        },
        &[APPS],
    )
    .unwrap();
    assert!(
        no_cluster.accounts[0]
            .skipped
            .iter()
            .any(|line| line.starts_with("The what-if"))
    );
    assert_eq!(ending(&alone, &[]), ["marathon marathon 5 24.25 0"]);
    let proposal = with(
        &Options {
            as_what_if: true,
            ..Options::default()
        },
        &[STATE, APPS],
    )
    .unwrap();
    assert_eq!(
        (
            proposal.what_if.as_deref(),
            &*ending(&proposal.text, &[])[2]
        ),
        (Some("proposal"), "marathon marathon 2 2 0")
    );
}

#[test]
fn a_summary_shares_each_agents_use_among_its_frameworks() {
    let summary = r#"{"slaves": [
    {"id": "a", "resources": {"cpus": 8, "mem": 900}, "used_resources": {"cpus": 5, "mem": 500}, "framework_ids": ["x", "y"]},
    {"id": "b", "resources": {"cpus": 8, "mem": 900}, "used_resources": {"cpus": 1, "mem": 100}, "framework_ids": ["x"]}],
    "frameworks": [{"id": "x", "name": "x", "used_resources": {"cpus": 2, "mem": 200}, "TASK_RUNNING": 2},
    {"id": "y", "name": "y", "used_resources": {"cpus": 4, "mem": 400}, "TASK_RUNNING": 3}]}"#;
    assert_eq!(
        ending(&text_of(&[summary]), &[]),
        ["x custom 2 2 0", "y custom 3 4 0"]
    );
}

#[test]
fn nothing_secret_is_kept_and_names_can_go_too() {
    let command = "spark-submit --name nightly-etl --conf spark.executorEnv.KEY=SECRET --master mesos://boss.corp.example app.jar SECRET";
    assert!(!text_of(&[STATE, APPS, CONF, command]).contains("SECRET"));
    let hidden = with(
        &Options {
            anonymize: true,
            ..Options::default()
        },
        &[STATE, APPS, CONF, command],
    )
    .unwrap()
    .text;
    for name in [
        "corp", "192.0", "ledger", "nightly", "Jenkins", "search", "web",
    ] {
        assert!(!hidden.contains(name), "{name} in {hidden}");
    }
    assert_eq!(scenario(&hidden, &[]).notes, []);
}

#[test]
fn a_name_is_replaced_wherever_a_role_or_an_attribute_holds_it() {
    let state = r#"{"frameworks": [{"id": "f", "name": "payroll"}], "slaves": [
        {"hostname": "vault.corp", "resources": {"cpus": 8}, "reserved_resources": {"vault": {"cpus": 1}, "ads": {"cpus": 1}},
         "attributes": {"dedicated": "eu/Payroll", "peer": "spare-1.corp", "rack": "spare"}},
        {"hostname": "spare-1.corp", "resources": {"cpus": 8}}]}"#;
    let jobs = [
        "spark-submit --name audit -c spark.mesos.role=audit a.py",
        "spark-submit --name ads -c spark.mesos.role=ads a.py",
    ];
    let text = with(
        &Options {
            anonymize: true,
            ..Options::default()
        },
        &[state, jobs[0], jobs[1]],
    )
    .unwrap()
    .text;
    for name in ["vault", "ayroll", "spare-1", "audit"] {
        assert!(!text.contains(name), "{name} in {text}");
    }
    assert!(
        text.contains("rack:spare")
            && text.contains("cpus(ads)")
            && text.contains(r#"role" = "ads""#),
        "{text}"
    );
}

#[test]
fn spark_defaults_lie_under_every_command_that_comes_with_them() {
    let jobs = [
        "spark-submit --name one --executor-cores 2 a.py",
        "spark-submit --name two --total-executor-cores 4 a.py",
    ];
    let text = text_of(&[jobs[0], CONF, jobs[1]]);
    assert_eq!(
        ending(&text, &["duration=30"])
            .iter()
            .map(|row| &row[..row.rfind(' ').unwrap()])
            .collect::<Vec<_>>(),
        ["one spark 6 12", "two spark 1 4"]
    );
    assert_eq!(text.matches(r#""8g""#).count(), 2);
}

#[test]
fn a_log_runs_on_through_the_end_of_february() {
    for last_day in ["I0228", "I0229"] {
        let text = log(|_, line| line.into())
            .replace("I1231", last_day)
            .replace("I0101", "I0301");
        assert_eq!(text_of(&[text]), text_of(&[log(|_, line| line.into())]));
    }
}

#[test]
fn a_later_file_finds_the_hosts_and_apps_whose_names_were_replaced() {
    let hiding = Options {
        anonymize: true,
        ..Options::default()
    };
    let first = with(&hiding, &[STATE]).unwrap();
    let on = |stand_ins| Options {
        base: Some(Base {
            text: first.text.clone(),
            what_if: None,
            stand_ins,
        }),
        ..hiding.clone()
    };
    let later = [
        r#"{"id": "/shop/web", "instances": 3, "cpus": 1, "constraints": [["hostname", "UNLIKE", "rack4.corp.example"]]}"#,
        "spark.mesos.constraints box:rack2.corp.example;hostname:other.corp.example;rack:a",
    ];
    let text = with(&on(first.stand_ins.clone()), &later).unwrap().text;
    assert!(
        !text.contains("corp")
            && text.contains(r#""box:host2;rack:a""#)
            && text.contains(r#""UNLIKE", "host4""#),
        "{text}"
    );
    assert_eq!(ending(&text, &[])[0], "framework1 marathon 3 3 0");
    assert!(
        with(&on(Vec::new()), &later).unwrap().accounts[1]
            .skipped
            .contains(&super::NAMES_KEPT.into())
    );
}

#[test]
fn zones_and_fixed_ports_limit_where_instances_go() {
    let agent = |host, zone| {
        format!(
            r#"{{"hostname": "{host}", "resources": {{"cpus": 8, "mem": 900, "ports": "[1-99]"}}, "domain": {{"fault_domain": {{"zone": {{"name": "{zone}"}}}}}}}}"#
        )
    };
    let state = format!(
        r#"{{"slaves": [{}, {}, {}]}}"#,
        agent("x", "a"),
        agent("y", "a"),
        agent("z", "b")
    );
    for (limit, outcome) in [
        (r#""constraints": [["@zone", "UNIQUE"]]"#, "2 2 3"),
        (
            r#""requirePorts": true, "portDefinitions": [{"port": 80}]"#,
            "3 3 2",
        ),
        (
            r#""container": {"portMappings": [{"hostPort": 80}]}"#,
            "3 3 2",
        ),
        (
            r#""container": {"portMappings": [], "docker": {"portMappings": [{"hostPort": 80}]}}"#,
            "3 3 2",
        ),
        (
            r#""container": {"portMappings": []}, "requirePorts": true, "portDefinitions": [{"port": 80}]"#,
            "3 3 2",
        ),
        (r#""portDefinitions": [{"port": 80}]"#, "5 5 0"),
    ] {
        let text = text_of(&[
            &state,
            &format!(r#"{{"id": "a", "instances": 5, {limit}}}"#),
        ]);
        assert_eq!(
            ending(&text, &[]),
            [format!("marathon marathon {outcome}")],
            "{limit}"
        );
    }
}

#[test]
fn messy_files_give_the_same_scenario_as_clean_ones() {
    let utf16 = |text: &str| {
        Vec::from_iter(
            [0xFEFF]
                .into_iter()
                .chain(text.encode_utf16())
                .flat_map(u16::to_le_bytes),
        )
    };
    for clean in [STATE, APPS, CONF, &log(|_, line| line.into())] {
        let crlf = clean.replace('\n', "\r\n");
        let with_headers = format!(
            "HTTP/1.1 307 Temporary Redirect\r\nLocation: x\r\n\r\nHTTP/1.1 200 OK\r\nDate: today\r\n\r\n{clean}"
        );
        for messy in [
            utf16(&crlf),
            format!("\u{FEFF}{crlf}").into(),
            with_headers.into(),
            clean.replace('"', "”").into(),
        ] {
            assert_eq!(text_of(&[messy]), text_of(&[clean]));
        }
    }
    for same in [
        "spark.executor.memory=8 GiB\nspark.cores.max : 12  \nspark.dynamicAllocation.enabled\tFALSE",
        "$ ./bin/spark-shell --executor-memory 8GB \\\n  --total-executor-cores=12 -c “spark.dynamicAllocation.enabled=False”",
        "spark-submit --executor-memory 8 GiB --total-executor-cores 12 -c spark.dynamicAllocation.enabled=false",
        "dcos spark run --submit-args='--executor-memory 8g -c spark.cores.max=12 -c spark.dynamicAllocation.enabled=false a.jar'",
        "spark-submit `\n —executor-memory 8192 MB --conf spark.cores.max=1 --total-executor-cores 12 --conf spark.dynamicAllocation.enabled=false a.py --executor-cores 2",
    ] {
        assert_eq!(text_of(&[same]), text_of(&[CONF]), "{same}");
    }
    assert_eq!(
        text_of(&[format!("me@here:~$ curl master:5050/state\n{STATE}")]),
        text_of(&[STATE])
    );
    let whole = log(|_, line| line.into());
    let (early, late) = whole.split_at(whole.find("I0101").unwrap());
    assert_eq!(text_of(&[late, early]), text_of(&[&whole]));
    assert_eq!(
        text_of(&[String::from_iter(whole.split_inclusive('\n').rev())]),
        text_of(&[&whole])
    );
    for copied in [
        whole.replace(' ', "\u{A0}"),
        whole
            .replace('I', "\u{1B}[1;32mI")
            .replace('\n', "\u{1B}[0m\0\n"),
    ] {
        assert_eq!(text_of(&[copied]), text_of(&[&whole]));
    }
    let journald =
        log(|second, line| format!("Jan 01 00:00:{second:02} boss mesos-master[77]: {line}"));
    assert_eq!(text_of(&[journald]), text_of(&[log(|_, line| line.into())]));
}

#[test]
fn a_log_shows_its_rotation_in_either_form_and_the_scenario_starves_one() {
    for text in [
        log(|_, line| line.into()),
        log(|_, line| line.replace("2 offers", "offers [ a-O1, a-O2 ]")),
    ] {
        let understood = with(&Options::default(), &[text])
            .unwrap()
            .accounts
            .remove(0)
            .understood
            .join(" ");
        for words in [
            "15 messages with 30 offers in all, over 14 s",
            "same 5 frameworks take turns for 3 rounds, 1 s apart",
            "leaves out fw-0009",
        ] {
            assert!(understood.contains(words), "{understood}");
        }
    }
    let text = text_of(&[log(|_, line| line.into())
        + "I0101 00:00:10.250000  7 master.cpp:22] Sending 2 offers to framework 201403032301-1-5050-1-00"]);
    assert!(
        text.contains("[observed.fw-0001]\noffers = \"11:2, 16:2, 21:2\"")
            && !text.contains("fw-00]"),
        "{text}"
    );
    // With nobody else in it, the sixth would have a turn unless the simulated round is as short as the real one.
    let alone = text_of(&[log(|_, line| line.into()).split_once('\n').unwrap().1]);
    for text in [text, alone] {
        let summary = Trial::run(&Document::parse(&text).unwrap(), &Variant::default()).unwrap();
        assert_eq!(
            (
                summary.findings[0].kind.name(),
                &*summary.findings[0].subjects[0]
            ),
            ("starvation", "waiting")
        );
    }
}

#[test]
fn what_is_cut_short_or_ambiguous_is_refused_with_its_place() {
    for (text, cause) in [
        (
            &STATE[..STATE.find("S3").unwrap()],
            "line 5, column 8: The JSON is cut short",
        ),
        (
            &STATE.replace(r#""cpus": 16.0"#, r#""cpus": "many""#),
            "line 6",
        ),
        (
            "spark-submit \\\n --executor-cores 2 \\",
            "line 2: It is cut short",
        ),
        (
            "spark-submit \\\n --executor-memory $MEM a.jar",
            "line 2: spark.executor.memory: `$MEM` is a shell variable",
        ),
        (
            "# x\nspark.executor.memory 8",
            "line 2: spark.executor.memory: `8` is less than 1 MB",
        ),
        ("HTTP/1.1 401 Unauthorized\n\n", "401 Unauthorized"),
        (
            r#"{"id": "a", "constraints": [["rack", "NEAR"]]}"#,
            "The app /a: `NEAR` is not a constraint operator",
        ),
        (r#"{"slaves": []}"#, "not the leader"),
        (
            r#"{"id": "shop", "apps": [{"cpus": 1}]}"#,
            "App 1 has no `id`",
        ),
        ("// ours\n{}", "line 1, column 1: This is not valid JSON"),
        ("Dear diary", "Its kind is not known"),
    ] {
        let error = with(&Options::default(), &[text]).unwrap_err();
        assert!(
            error.starts_with("file: ") && error.contains(cause),
            "{error}"
        );
    }
    assert!(
        with(&Options::default(), &[STATE, STATE])
            .unwrap_err()
            .contains("each describe a whole cluster")
    );
}

proptest! {
    #![proptest_config(crate::scenario::tests::seeded())]

    #[test]
    fn a_damaged_file_is_refused_or_gives_a_valid_scenario(
        text in crate::scenario::tests::damaged(vec![STATE.into(), APPS.into(), CONF.into(), log(|_, line| line.into()), "spark-submit --executor-cores 2 -c 'spark.cores.max=4' a.py".into()]),
        anonymize: bool,
    ) {
        match with(&Options { anonymize, ..Options::default() }, &[text]) {
            Ok(imported) => prop_assert!(Document::parse(&imported.text).is_ok()),
            Err(why) => prop_assert!(why.len() > 15),
        }
    }
}
