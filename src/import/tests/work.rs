//! Marathon's apps and Spark's jobs join a cluster, or get a default one.

use super::{APPS, CONF, STATE, assert_contains, ending, imported, text_of, told, try_import};
use crate::import::Options;

fn as_what_if() -> Options {
    Options {
        as_what_if: true,
        ..Options::default()
    }
}

#[test]
fn apps_join_the_clusters_marathon_and_an_inactive_agent_takes_none() {
    // Four instances of 6 CPUs, one to an agent: node1-1 has 5 free and node3-1 is inactive.
    let frameworks = ending(&text_of(&[APPS, STATE]), &[]);
    assert_eq!(frameworks[2], "marathon marathon 5 14.25 2");
}

#[test]
fn apps_alone_get_a_cluster_that_fits_them() {
    let text = text_of(&[APPS]);
    assert_contains(&text, "default cluster");
    assert_contains(
        &text,
        r#""shop/jobs/mail" = { instances = 1, cpus = 0.25, mem = 64, ports = 2, volume = 20, role = "marathon" }"#,
    );
    assert_eq!(ending(&text, &[]), ["marathon marathon 5 24.25 0"]);
}

#[test]
fn apps_in_a_what_if_leave_the_baseline_alone() {
    let proposal = try_import(&as_what_if(), &[STATE, APPS]).unwrap();
    assert_eq!(proposal.what_if.as_deref(), Some("proposal"));
    assert_eq!(ending(&proposal.text, &[])[2], "marathon marathon 2 2 0");
}

#[test]
fn with_no_cluster_the_what_if_is_said_to_be_skipped() {
    let alone = try_import(&as_what_if(), &[APPS]).unwrap();
    let skipped = &alone.accounts[0].skipped;
    assert!(skipped.iter().any(|line| line.starts_with("The what-if")));
}

#[test]
fn zones_and_fixed_ports_limit_where_instances_go() {
    let agent = |host, zone| {
        format!(
            r#"{{"hostname": "{host}", "resources": {{"cpus": 8, "mem": 900, "ports": "[1-99]"}},
                 "domain": {{"fault_domain": {{"zone": {{"name": "{zone}"}}}}}}}}"#
        )
    };
    let agents = [agent("x", "a"), agent("y", "a"), agent("z", "b")];
    let state = format!(r#"{{"slaves": [{}]}}"#, agents.join(", "));

    // Each outcome is the instances running, their CPUs, and the instances waiting.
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
            r#""container": {"portMappings": []},
               "requirePorts": true, "portDefinitions": [{"port": 80}]"#,
            "3 3 2",
        ),
        (r#""requirePorts": true, "ports": ["80"]"#, "3 3 2"),
        (r#""requirePorts": true, "ports": [80.0]"#, "3 3 2"),
        (r#""requirePorts": true, "ports": [100]"#, "0 0 5"),
        (r#""portDefinitions": [{"port": 80}]"#, "5 5 0"),
    ] {
        let app = format!(r#"{{"id": "a", "instances": 5, {limit}}}"#);
        assert_eq!(
            ending(&text_of(&[&state, &app]), &[]),
            [format!("marathon marathon {outcome}")],
            "{limit}"
        );
    }
}

#[test]
fn an_apps_strategies_are_kept() {
    for (field, setting) in [
        (
            r#""unreachableStrategy": "disabled""#,
            r#"inactive_after_seconds = "forever""#,
        ),
        (
            r#""unreachableStrategy": {"inactiveAfterSeconds": 30}"#,
            "inactive_after_seconds = 30",
        ),
        (
            r#""upgradeStrategy": {"minimumHealthCapacity": 0.5}"#,
            "minimum_health_capacity = 0.5",
        ),
    ] {
        let app = format!(r#"{{"id": "a", "instances": 1, {field}}}"#);
        assert_contains(&text_of(&[&app]), setting);
    }
}

#[test]
fn spark_defaults_lie_under_every_command_that_comes_with_them() {
    let text = text_of(&[
        "spark-submit --name one -c spark.executor.cores=2 a.py",
        CONF,
        "spark-submit --name two --total-executor-cores 4 a.py",
    ]);
    let rows = ending(&text, &["duration=30"]);
    let without_waiting: Vec<&str> = rows
        .iter()
        .map(|row| row.rsplit_once(' ').unwrap().0)
        .collect();
    assert_eq!(without_waiting, ["one spark 6 12", "two spark 1 4"]);
    assert_eq!(text.matches(r#""8g""#).count(), 2);
}

#[test]
fn options_that_spark_ignores_on_mesos_are_ignored_and_named() {
    let ignored = imported(&[
        "spark-submit --executor-cores 8 --num-executors 6 --conf spark.executor.cores=2 a.py",
    ]);
    assert_eq!(
        ignored.text,
        text_of(&["spark-submit --conf spark.executor.cores=2 a.py"])
    );
    assert_contains(
        &told(&ignored),
        "`--executor-cores 8`, which spark-submit ignores on Mesos. Use `--conf spark.executor.cores=8`",
    );
    assert_contains(&told(&ignored), "`--num-executors 6`");
    assert_contains(
        &text_of(&["spark-submit --master yarn --executor-cores 8 a.py"]),
        r#""spark.executor.cores" = 8"#,
    );
}

#[test]
fn a_conf_is_told_where_real_spark_would_differ() {
    let imported = imported(&[
        "spark.cores.max 8 # ours\nspark.Executor.memory 2g\nspark.blockManager.port 7\nspark.mesos.principal etl",
    ]);
    for line in [
        "The comment or the quotes at `spark.cores.max`",
        "Real Spark would ignore it",
        "may bear on scheduling: `spark.blockManager.port`",
    ] {
        assert_contains(&told(&imported), line);
    }
    assert_contains(&imported.text, r#"principal = "etl""#);
    assert_contains(
        &text_of(&["dcos spark run --submit-args='a.jar'"]),
        r#"deployMode" = "cluster""#,
    );
}

#[test]
fn only_a_job_without_dynamic_allocation_is_said_to_take_every_core() {
    let every_core = "it takes every core that it is offered";
    let dynamic = "dynamic allocation decides how many executors it takes";
    let two = "spark.dynamicAllocation.maxExecutors 2";
    for (enabled, maximum, effect) in [
        (true, two, format!("{dynamic}, up to 2")),
        (true, "", format!("{dynamic}, with no upper limit")),
        (false, two, every_core.to_owned()),
    ] {
        let conf = format!("spark.dynamicAllocation.enabled {enabled}\n{maximum}\n");
        assert_contains(
            &told(&imported(&[&conf])),
            &format!("With no spark.cores.max, {effect}."),
        );
    }
}
