//! Messy files give what clean ones give, and damaged ones are refused with their place.

use proptest::{prop_assert, proptest};

use super::{
    APPS, CHRONOS, CONF, JOBS, STATE, SWF, assert_contains, fixture, imported, rotation_log,
    text_of, try_import,
};
use crate::import::Options;
use crate::scenario::tests::{damaged, seeded};
use crate::scenario::{Document, encoding};

const REDIRECTED: &str = "HTTP/1.1 307 Temporary Redirect\r\nLocation: x\r\n\r\n\
                          HTTP/1.1 200 OK\r\nDate: today\r\n\r\n";

fn through_utf16(text: &str) -> String {
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    encoding::decode(&bytes).unwrap()
}

#[test]
fn messy_files_give_the_same_scenario_as_clean_ones() {
    for clean in [STATE, APPS, CONF, JOBS, SWF, CHRONOS, &rotation_log()] {
        let from_windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
        for messy in [
            through_utf16(&from_windows),
            from_windows,
            format!("{REDIRECTED}{clean}"),
            clean.replace('"', "”"),
        ] {
            assert_eq!(text_of(&[&messy]), text_of(&[clean]));
        }
    }
    let with_prompt = format!("me@here:~$ curl master:5050/state\n{STATE}");
    assert_eq!(text_of(&[&with_prompt]), text_of(&[STATE]));
}

#[test]
fn the_account_says_what_was_cleaned() {
    let cleaned = |text: &str| imported(&[text]).accounts.remove(0).cleaned;
    assert!(cleaned(&STATE.replace('\n', "\r\n")).is_empty());
    assert_eq!(
        cleaned(&format!("{REDIRECTED}{STATE}")),
        ["The HTTP headers above the text were removed."]
    );
    assert_eq!(
        cleaned("spark-submit --name “two words” a.py"),
        ["Curly quotes were replaced by straight ones."]
    );
}

#[test]
fn every_spelling_of_a_spark_job_gives_the_same_scenario() {
    for spelling in [
        "spark.executor.memory=8 GiB\nspark.cores.max : 12  \n\
         spark.dynamicAllocation.enabled\tFALSE",
        "$ ./bin/spark-shell --executor-memory 8GB \\\n  --total-executor-cores=12 \
         -c “spark.dynamicAllocation.enabled=False”",
        "spark-submit --executor-memory 8 GiB --total-executor-cores 12 \
         -c spark.dynamicAllocation.enabled=false",
        "spark-submit `\n —executor-memory 8192 MB --conf spark.cores.max=1 \
         --total-executor-cores 12 --conf spark.dynamicAllocation.enabled=false \
         a.py --executor-cores 2",
    ] {
        assert_eq!(text_of(&[spelling]), text_of(&[CONF]), "{spelling}");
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
        let error = try_import(&Options::default(), &[text]).unwrap_err();
        assert!(error.starts_with("file: "), "{error}");
        assert_contains(&error, cause);
    }
}

#[test]
fn two_clusters_are_refused() {
    let error =
        try_import(&Options::default(), &[STATE, &fixture("master/state.json")]).unwrap_err();
    assert_contains(&error, "each describe a whole cluster");
}

fn one_file_of_each_kind() -> Vec<String> {
    let mut files = vec![
        JOBS.into(),
        "Week 12\nSubmit;Start;End;Team;Mem\n13/03/2024 10:00;13/03/2024 10:01;2024-03-13T11:00:00Z;ads;1,5 GB\n".into(),
        SWF.into(),
        CHRONOS.into(),
        STATE.into(),
        APPS.into(),
        CONF.into(),
        rotation_log(),
        "spark-submit --executor-cores 2 -c 'spark.cores.max=4' a.py".into(),
    ];
    for name in [
        "agent-state.json",
        "agent.log",
        "marathon-pod.json",
        "marathon-queue.json",
        "master-short-tasks.log",
        "metronome-job.json",
        "roles.json",
    ] {
        files.push(fixture(&format!("imports/{name}")));
    }
    for name in [
        "get-agents",
        "get-quota",
        "get-state",
        "maintenance-schedule",
        "weights",
    ] {
        files.push(fixture(&format!("master/{name}.json")));
    }
    files
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_file_is_refused_or_gives_a_valid_scenario(
        text in damaged(one_file_of_each_kind()),
        anonymize: bool,
        has_cluster: bool,
    ) {
        let options = Options { anonymize, ..Options::default() };
        let cluster = fixture("master/slaves.json");
        let files = [&*text, &cluster];
        match try_import(&options, &files[..1 + usize::from(has_cluster)]) {
            Ok(imported) => prop_assert!(Document::parse(&imported.text).is_ok()),
            Err(why) => prop_assert!(why.len() > 15),
        }
    }
}
