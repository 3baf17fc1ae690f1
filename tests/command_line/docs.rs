//! The examples in the manual do what their pages say.

use crate::{assert_contains, command_with_input};

/// The TOML examples of a page, in order.
fn toml_blocks(page: &str) -> Vec<&str> {
    let mut blocks = Vec::new();
    for from_fence in page.split("```toml").skip(1) {
        let (block, _) = from_fence.split_once("```").unwrap();
        blocks.push(block);
    }
    blocks
}

#[test]
fn each_step_of_the_tutorial_gives_what_it_says() {
    let blocks = toml_blocks(include_str!("../../docs/tutorial.md"));

    let batch_alone = command_with_input("run - --json", blocks[0]).json();
    assert_eq!(batch_alone["frameworks"][0]["tasks_finished"], 12);
    assert_eq!(batch_alone["frameworks"][0]["tasks_running"], 12);

    let with_service = blocks[..2].concat();
    let summary = command_with_input("run -", &with_service).ok();
    assert_contains(&summary, "below-fair-share: marathon, from 00:30 to 04:01");
    assert_contains(&summary, "service-short: marathon, from 00:30 to 04:01");
    let explanation =
        command_with_input("explain - --workload site --at 1mins", &with_service).ok();
    assert_contains(
        &explanation,
        "The cluster is full: site needs 1 CPU for each instance, and none is free.",
    );
    assert_contains(&explanation, "nightly in batch holds 12 CPUs");
    let advice = command_with_input("advise -", &with_service).ok();
    assert_contains(&advice, "cures      Guarantee marathon 3 CPUs, 3 GB.");
    assert_contains(
        &advice,
        "no effect  Give marathon a role with a weight of 3.",
    );

    let whole = blocks.concat();
    let with_quota = command_with_input("run - --json --what-if quota", &whole).json();
    assert_eq!(with_quota["frameworks"][0]["tasks_running"], 9);
    assert_contains(
        &command_with_input("check -", &whole).ok(),
        "2 expectations, 0 failed",
    );
}

#[test]
fn the_review_in_the_manual_passes_its_gate_and_tips() {
    let job = "spark-submit --total-executor-cores 12 --executor-memory 4g job.py";
    let import = "import tests/fixtures/state.json - --as-what-if --anonymize";
    let mut review = command_with_input(import, job).ok();
    review += &toml_blocks(include_str!("../../docs/design-reviews.md")).concat();
    assert_contains(
        &command_with_input("check -", &review).ok(),
        "1 expectation and 3 questions, 0 failed",
    );
    // No agent has more than 16 GB, and the overhead comes on top. Smaller executors have other
    // findings.
    let report = command_with_input("report - --sweep size --markdown", &review).ok();
    assert_contains(
        &report,
        r#"It tips into never-fits at frameworks.spark.conf."spark.executor.memory" = 16g."#,
    );
}

#[test]
fn the_example_in_the_manual_meets_its_own_expectations() {
    let example = toml_blocks(include_str!("../../docs/scenarios.md"))[0];
    assert_contains(
        &command_with_input("check -", example).ok(),
        "2 expectations, 0 failed",
    );
}

#[test]
fn the_script_in_the_manual_meets_its_check_and_can_be_played_by_hand() {
    let blocks = toml_blocks(include_str!("../../docs/scripts.md"));
    assert_contains(
        &command_with_input("check -", blocks[0]).ok(),
        "1 expectation, 0 failed",
    );
    let played = blocks[0].replace("script = '''", &format!("{}script = '''", blocks[1]));
    let run = command_with_input("run - --json", played).json();
    assert_eq!(run["completed"], true);
    assert_eq!(run["frameworks"][0]["tasks_finished"], 9);
}

#[test]
fn the_homework_in_the_manual_tells_first_fit_from_shortest_first() {
    let homework = toml_blocks(include_str!("../../docs/teaching.md"))[0];
    let line = "grade - static/scripts/first-fit.rhai static/scripts/shortest-job-first.rhai";
    let marks = command_with_input(line, homework).ok();
    assert_contains(&marks, "first-fit.rhai,1,1,,pass,fail");
    assert_contains(&marks, "shortest-job-first.rhai,2,0,,pass,pass");
}
