//! The recordings of the real allocator and the real Spark backend.

use serde_json::Value;

use crate::{files_in, piped};

fn lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The outputs are taken out first, so they can only have been computed.
fn replay_all(folder: &str) {
    for file in files_in(folder) {
        let recorded = lines(&std::fs::read_to_string(&file).unwrap());
        let mut inputs = recorded.clone();
        for line in &mut inputs {
            let outputs: &[&str] = if line["op"] == "allocate" {
                &["offers"]
            } else {
                &["calls", "framework_info"]
            };
            line.as_object_mut()
                .unwrap()
                .retain(|key, _| !outputs.contains(&&**key));
        }
        assert_ne!(inputs, recorded);
        let input: String = inputs.iter().map(|line| format!("{line}\n")).collect();
        let computed = lines(&piped(&["replay", "-"], input).ok());
        assert_eq!(computed.len(), recorded.len());
        for (number, (computed, recorded)) in (1..).zip(computed.iter().zip(&recorded)) {
            assert_eq!(computed, recorded, "{}, line {number}", file.display());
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
    let mut recorded = lines(include_str!("../recordings/allocator/1-drf-01.jsonl"));
    let index = recorded
        .iter()
        .position(|line| {
            line["offers"]
                .as_array()
                .is_some_and(|offers| !offers.is_empty())
        })
        .unwrap();
    recorded[index]["offers"] = Value::Array(Vec::new());
    let ran = piped(
        &["replay", "-"],
        recorded
            .iter()
            .map(|line| format!("{line}\n"))
            .collect::<String>(),
    );
    assert_eq!(ran.status, 1);
    assert!(
        ran.err.contains(&format!(
            "line {}: The computed `offers` differs",
            index + 1
        )),
        "{}",
        ran.err
    );
}

#[test]
fn a_broken_line_is_named() {
    let first = include_str!("../recordings/allocator/1-drf-01.jsonl")
        .lines()
        .next()
        .unwrap();
    let ran = piped(&["replay", "-"], format!("{first}\n{{\"op\": \n"));
    assert_eq!(ran.status, 2);
    assert!(ran.err.contains("line 2"), "{}", ran.err);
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
        piped(&["replay", "-"], init.to_string()).json()["framework_info"]["role"],
        "*"
    );
}
