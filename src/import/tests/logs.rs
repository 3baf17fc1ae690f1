//! A master's log shows its rotation, and gives a scenario that has the same one.

use super::{
    assert_contains, assert_lacks, fixture, imported, rotation_log, simulate, text_of, told,
};
use crate::analysis::experiment::trial::{Trial, Variant};
use crate::scenario::Document;

#[track_caller]
fn assert_starves_the_waiting_framework(scenario: &str) {
    let document = Document::parse(scenario).unwrap();
    let summary = Trial::run(&document, &Variant::default()).unwrap();
    let finding = &summary.findings[0];
    assert_eq!(finding.kind.name(), "starvation");
    assert_eq!(&*finding.subjects[0], "waiting");
}

#[test]
fn a_log_shows_its_rotation_in_either_wording() {
    let counting = rotation_log();
    let listing = counting.replace("2 offers", "offers [ a-O1, a-O2 ]");
    for log in [counting, listing] {
        let understood = imported(&[&log]).accounts[0].understood.join(" ");
        assert_contains(&understood, "15 messages with 30 offers in all, over 14 s");
        assert_contains(
            &understood,
            "same 5 frameworks take turns for 3 rounds, 1 s apart",
        );
        assert_contains(&understood, "leaves out fw-0009");
    }
}

#[test]
fn a_cut_last_line_is_skipped_and_the_scenario_starves_one() {
    let cut_line = "I0101 00:00:10.250000  7 master.cpp:22] \
                    Sending 2 offers to framework 201403032301-1-5050-1-00";
    let text = text_of(&[&(rotation_log() + cut_line)]);
    assert_contains(&text, "[observed.fw-0001]\noffers = \"11:2, 16:2, 21:2\"");
    assert_lacks(&text, "fw-00]");
    assert_starves_the_waiting_framework(&text);
}

/// With nobody else in the log, the waiting framework would get a turn unless the simulated round
/// were as short as the real one.
#[test]
fn the_rotation_alone_is_enough_to_starve_one() {
    let log = rotation_log();
    let (_, without_the_sixth) = log.split_once('\n').unwrap();
    assert_starves_the_waiting_framework(&text_of(&[without_the_sixth]));
}

#[test]
fn a_log_runs_on_through_the_end_of_february() {
    let log = rotation_log();
    for last_day in ["I0228", "I0229"] {
        let in_spring = log.replace("I1231", last_day).replace("I0101", "I0301");
        assert_eq!(text_of(&[&in_spring]), text_of(&[&log]));
    }
}

#[test]
fn files_and_lines_may_come_in_any_order() {
    let log = rotation_log();
    let (early, late) = log.split_at(log.find("I0101").unwrap());
    assert_eq!(text_of(&[late, early]), text_of(&[&log]));

    let backwards: String = log.split_inclusive('\n').rev().collect();
    assert_eq!(text_of(&[&backwards]), text_of(&[&log]));
}

#[test]
fn what_a_terminal_or_journald_adds_is_passed_over() {
    let log = rotation_log();
    let from_a_web_page = log.replace(' ', "\u{A0}");
    let coloured = log
        .replace('I', "\u{1B}[1;32mI")
        .replace('\n', "\u{1B}[0m\0\n");
    let mut from_journald = String::new();
    for (second, line) in log.lines().enumerate() {
        from_journald += &format!("Jan 01 00:00:{second:02} boss mesos-master[77]: {line}\n");
    }
    for copy in [from_a_web_page, coloured, from_journald] {
        assert_eq!(text_of(&[&copy]), text_of(&[&log]));
    }
}

#[test]
fn tasks_have_their_real_arrivals_and_lengths() {
    let log = fixture("imports/master-short-tasks.log");
    let newer_end = |line: &str| match line.split_once("Removing task ") {
        Some((prefix, rest)) => format!(
            "{prefix}Updating the state of task {} of framework 20150101-100000-16842879-5050-100-0000 (latest state: TASK_FINISHED)\n",
            &rest[..1]
        ),
        None => format!("{line}\n"),
    };
    let as_json = r#"resources [{"name":"cpus","scalar":{"value":2.0}},{"name":"mem","scalar":{"value":256.0}}]"#;
    for wording in [
        log.lines().map(newer_end).collect(),
        log.replace("resources cpus(*):2; mem(*):256", as_json),
        log.replace("cpus(*):2; mem(*):256", "cpus=2; mem=256"),
        log,
    ] {
        let text = text_of(&[&wording]);
        assert_contains(&text, "[frameworks.batch]");
        assert_contains(&text, "\n10.1 0.9 1 2 256\n120.1 0.9 1 2 256\n");
        let summary = simulate(&text, &[]).recorder.summary();
        assert!(summary.is_healthy());
        assert_eq!(summary.scores.all_jobs().finished, 2);
    }
}

#[test]
fn a_real_masters_log_gives_its_version_and_its_tasks() {
    let imported = imported(&[&fixture("master/master.log")]);
    for line in [
        "86 messages with 129 offers",
        "10 launched tasks",
        "understood: Mesos 1.11.",
        "6 agents with 60 CPUs",
    ] {
        assert_contains(&told(&imported), line);
    }
    assert_lacks(&told(&imported), "rotation");
}

#[test]
fn a_framework_that_subscribes_afterwards_was_not_left_out() {
    let log = rotation_log().replace("I1231 23:59:50", "I0101 00:00:30");
    let imported = imported(&[&log]);
    assert_lacks(&told(&imported), "rotation");
    assert_lacks(&imported.text, "waiting");
}
