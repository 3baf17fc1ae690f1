//! The DRF paper's table, and textbook exercises.

use crate::{assert_contains, command, command_with_input};

/// The columns of each row, less the time.
fn grants(csv: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let rows = reader.deserialize::<Vec<String>>().map(Result::unwrap);
    rows.map(|row| row[2..].join(" ")).collect()
}

#[test]
fn the_table_is_the_papers() {
    // Table 1 of Ghodsi et al., "Dominant Resource Fairness" (NSDI 2011), with 0 as 0/9 and 0/18.
    let expected = [
        "b ⟨0/9, 0/18⟩ 0 ⟨3/9, 1/18⟩ 1/3 ⟨3/9, 1/18⟩ yes",
        "a ⟨1/9, 4/18⟩ 2/9 ⟨3/9, 1/18⟩ 1/3 ⟨4/9, 5/18⟩ yes",
        "a ⟨2/9, 8/18⟩ 4/9 ⟨3/9, 1/18⟩ 1/3 ⟨5/9, 9/18⟩ yes",
        "b ⟨2/9, 8/18⟩ 4/9 ⟨6/9, 2/18⟩ 2/3 ⟨8/9, 10/18⟩ yes",
        "a ⟨3/9, 12/18⟩ 2/3 ⟨6/9, 2/18⟩ 2/3 ⟨9/9, 14/18⟩ yes",
    ];
    assert_eq!(
        grants(&command("run drf --what-if paper --grants").ok()),
        expected
    );
}

#[test]
fn an_exercise_gives_the_textbooks_answer() {
    let scenario = command("exercise --capacity 84,12000 --demand 4,120 --demand '<1, 240>'").ok();
    let rows = grants(&command_with_input("run - --grants", scenario).ok());
    // 13 × 4/84 and 31 × 240/12000 are both 62 %. The last CPU is too little for a, so b takes it.
    assert_eq!(rows.len(), 13 + 32);
    assert_contains(
        &rows[43],
        "⟨52/84, 1560/12000⟩ 13/21 ⟨31/84, 7440/12000⟩ 31/50",
    );
    assert!(rows[..44].iter().all(|row| row.ends_with("yes")));
    assert_eq!(
        rows[44],
        "b ⟨52/84, 1560/12000⟩ 13/21 ⟨32/84, 7680/12000⟩ 16/25 ⟨84/84, 9240/12000⟩ no"
    );
}

#[test]
fn a_vector_that_could_be_misread_is_refused() {
    for (arguments, words) in [
        (
            "--capacity 84,12,000 --demand 4,120",
            "The capacity has `000`",
        ),
        ("--capacity 9,18 --demand 1,4,2", "must have 2 numbers"),
        (
            "--capacity 9,18 --demand 1,4 --demand 3,1GB",
            "The demand of b has `1GB`",
        ),
        ("--capacity 9,18 --demand 0,0", "some CPU or some memory"),
    ] {
        assert_contains(&command(&format!("exercise {arguments}")).refused(), words);
    }
}
