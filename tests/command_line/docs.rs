use crate::piped;

#[test]
fn the_review_in_the_manual_passes_its_gate_and_tips() {
    let command = "spark-submit --total-executor-cores 12 --executor-memory 4g job.py";
    let questions = include_str!("../../docs/design-reviews.md")
        .split("```toml")
        .skip(1)
        .map(|block| block.split("```").next().unwrap());
    let review = piped(
        &[
            "import",
            "tests/fixtures/state.json",
            "-",
            "--as-what-if",
            "--anonymize",
        ],
        command,
    )
    .ok()
        + &String::from_iter(questions);
    assert!(
        piped(&["check", "-"], &review)
            .ok()
            .contains("1 expectation, 0 failed")
    );
    // No agent has more than 16 GB, and the overhead comes on top. Smaller executors have other findings.
    let report = piped(&["report", "-", "--sweep", "size", "--markdown"], &review).ok();
    assert!(
        report.contains("It tips into never-fits at spark.executor.memory = 16g."),
        "{report}"
    );
}

#[test]
fn the_example_in_the_manual_meets_its_own_expectations() {
    let manual = include_str!("../../docs/scenarios.md");
    let example = manual
        .split("```toml")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert!(
        piped(&["check", "-"], example)
            .ok()
            .contains("2 expectations, 0 failed")
    );
}
