//! The recordings of the real allocator and the real Spark backend.

use serde_json::Value;

use crate::{assert_contains, command_with_input, files_in};

const A_RECORDING: &str = include_str!("../recordings/allocator/1-drf-01.jsonl");

fn parse_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn print_lines(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn without_outputs(line: &Value) -> Value {
    let outputs: &[&str] = if line["op"] == "allocate" {
        &["offers"]
    } else {
        &["calls", "framework_info"]
    };
    let mut inputs = line.as_object().unwrap().clone();
    inputs.retain(|key, _| !outputs.contains(&key.as_str()));
    Value::Object(inputs)
}

/// The outputs are taken out first, so they can only have been computed.
fn replay_all(folder: &str) {
    for file in files_in(folder) {
        let recorded = parse_lines(&std::fs::read_to_string(&file).unwrap());
        let inputs: Vec<Value> = recorded.iter().map(without_outputs).collect();
        assert_ne!(inputs, recorded);

        let computed = parse_lines(&command_with_input("replay -", print_lines(&inputs)).ok());
        assert_eq!(computed.len(), recorded.len());
        for (index, line) in computed.iter().enumerate() {
            assert_eq!(
                *line,
                recorded[index],
                "{}, line {}",
                file.display(),
                index + 1
            );
        }
    }
}

#[test]
fn the_allocator_decides_as_mesos_did() {
    replay_all("tests/recordings/allocator");
}

#[test]
fn the_backend_decides_as_spark_did() {
    replay_all("tests/recordings/spark");
}

#[test]
fn a_difference_is_reported_with_its_line() {
    let mut recorded = parse_lines(A_RECORDING);
    let has_offers = |line: &Value| line["offers"].get(0).is_some();
    let index = recorded.iter().position(has_offers).unwrap();
    recorded[index]["offers"] = Value::Array(Vec::new());

    let ran = command_with_input("replay -", print_lines(&recorded));
    assert_eq!(ran.status, 1);
    assert_contains(
        &ran.err,
        &format!("line {}: The computed `offers` differs", index + 1),
    );
}

#[test]
fn a_broken_line_is_named() {
    let first = A_RECORDING.lines().next().unwrap();
    let ran = command_with_input("replay -", format!("{first}\n{{\"op\": \n"));
    assert_eq!(ran.status, 2);
    assert_contains(&ran.err, "line 2");
}

#[test]
fn whatever_conf_the_backend_takes_is_replayed() {
    let conf = serde_json::json!({
        "spark.cores.max": "2147483647",
        "spark.mesos.role": "*",
        "spark.dynamicAllocation.enabled": "true",
        "spark.dynamicAllocation.minExecutors": "9",
        "spark.dynamicAllocation.maxExecutors": "2",
    });
    let init = serde_json::json!({ "op": "init", "version": "3.5.3", "conf": conf });
    assert_eq!(
        command_with_input("replay -", init.to_string()).json()["framework_info"]["role"],
        "*"
    );
}
