//! Checks that compare or that hold over seeds, and `offerlab grade`.

use std::fs;
use std::path::Path;

use crate::{assert_contains, command, command_with_input, offerlab};

/// A job of 10 s tasks takes two rounds on one agent, and one round on two.
const ROUNDS: &str = "duration = 60\ncosts.executor_start = 0\n\
    agents.a.resources = 'cpus:1;mem:1GB'\n\
    frameworks.f = { kind = 'custom', start = 2, work.w = { tasks = 2, duration = 10 } }\n\
    what_if.two.agents.a.count = 2\n";

fn check(expectation: &str) -> (i32, String) {
    let ran = command_with_input("check -", format!("{ROUNDS}expect.e = {{ {expectation} }}"));
    (ran.status, ran.out + &ran.err)
}

#[test]
fn a_check_can_compare_with_another_run() {
    let running = "measure = 'tasks_running', statistic = 'max'";
    let (status, words) = check(&format!("{running}, compare_with = 'two', equals = 0.5"));
    assert_eq!(status, 0);
    assert_contains(
        &words,
        "is 1, which is 0.5 times the 2 under two, expected 0.5 times",
    );
    assert_eq!(
        check(&format!(
            "{running}, what_if = 'two', compare = true, at_most = 1.9"
        ))
        .0,
        1
    );
    assert_eq!(
        check("measure = 'tasks_lost', compare_with = 'two', at_most = 0.8").0,
        0
    );
    assert_contains(
        &check(&format!("{running}, compare = true, equals = 1")).1,
        "with itself",
    );
    assert_contains(
        &check(&format!("{running}, compare_with = 'tow', equals = 1")).1,
        "Did you mean `two`?",
    );
}

#[test]
fn a_check_over_seeds_fails_if_any_seed_does() {
    let coin = |seeds: &str| {
        ROUNDS.replace("tasks = 2,", "failure_rate = 0.5,")
            + "expect.e = { measure = 'tasks_failed', equals = 0"
            + seeds
            + " }"
    };
    let alone =
        |seed: &u64| command_with_input(&format!("check - --set seed={seed}"), coin("")).status;
    let failing: Vec<u64> = (1..=8).filter(|seed| alone(seed) == 1).collect();
    assert!((1..8).contains(&failing.len()));
    let together = command_with_input("check -", coin(", seeds = 8"));
    assert_eq!(together.status, 1);
    assert_contains(
        &together.out,
        &format!(
            "fails with {} of 8 seeds; with seed {},",
            failing.len(),
            failing[0]
        ),
    );
}

fn rows(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(csv.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn each_assignment_fails_as_it_is_handed_out_and_can_be_solved() {
    for name in ["pack-the-queue", "chase-the-data"] {
        let line = format!(
            "grade {name} tests/submissions/{name}.rhai static/scripts/first-fit.rhai {name}"
        );
        let rows = rows(&command(&line).ok());
        assert_eq!(rows[1][2..4], ["0", ""], "{rows:?}");
        assert!(rows[2][1] != "0" && rows[2][2] != "0", "{rows:?}");
        assert_eq!(rows[3][1], "0", "{rows:?}");
    }
}

#[test]
fn only_the_script_is_taken_and_a_broken_submission_stops_nobody_else() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("class");
    fs::create_dir_all(&folder).unwrap();
    let answer = include_str!("../submissions/pack-the-queue.rhai");
    let own_copy = |script: &str| {
        format!(
            "agents.n.resources = 'cpus:999;mem:999GB'\n[frameworks.renamed]\nkind = 'script'\nscript = '''\n{script}'''\n"
        )
    };
    let link = command_with_input("link -", own_copy(answer)).ok();
    let files = [
        (
            "windows.RHAI",
            format!("\u{feff}{}", answer.replace('\n', "\r\n")),
        ),
        ("scenario.toml", own_copy(answer)),
        ("link.txt", link.clone()),
        ("no-checks.toml", own_copy("fn on_offers(offers, queue) {}")),
        (
            "slip.rhai",
            "fn on_offers(offers, queue) {\n\n  oops(\n}".into(),
        ),
        (
            "slip.toml",
            own_copy("fn on_offers(offers, queue) { loop {} }"),
        ),
        ("essay.txt", "I ran out of time.".into()),
    ];
    let mut arguments = vec!["grade".to_owned(), "pack-the-queue".into()];
    for (name, text) in files {
        fs::write(folder.join(name), text).unwrap();
        arguments.push(folder.join(name).display().to_string());
    }
    arguments.extend(["=missing.rhai".into(), link.trim().into()]);
    let rows = rows(&offerlab(&arguments.iter().map(String::as_str).collect::<Vec<_>>()).ok());

    assert_eq!(
        rows[0][..5],
        [
            "submission",
            "passed",
            "failed",
            "error",
            "every-job-finishes"
        ]
    );
    let passed: Vec<&str> = rows[1..].iter().map(|row| row[1].as_str()).collect();
    assert_eq!(passed, ["3", "3", "3", "0", "0", "0", "0", "0", "3"]);
    assert_eq!(rows[4][3], "");
    assert_contains(&rows[5][3], "at line 4");
    assert_contains(&rows[6][3], "at line 5");
    assert_contains(&rows[7][3], "must end in .rhai");
    assert_eq!(rows[8][0], "'=missing.rhai");
    assert_contains(&rows[8][3], "cannot be read");
}

#[test]
fn an_assignment_needs_a_script_and_checks() {
    assert_contains(
        &command("grade drf a.rhai").refused(),
        "no framework whose `kind` is \"script\"",
    );
    assert_contains(
        &command_with_input("grade - a.rhai", ROUNDS).refused(),
        "no `expect` entries",
    );
}
