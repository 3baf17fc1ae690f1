//! The gallery and `check`. The scenario files themselves are run by `tests/scenario_files`.

use crate::{files_in, offerlab};

#[test]
fn every_gallery_file_is_listed() {
    let listing = offerlab(&["gallery"]).ok();
    for file in files_in("static/gallery") {
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert!(
            listing
                .lines()
                .any(|line| line.split(' ').next() == Some(name)),
            "{name}"
        );
    }
}

#[test]
fn a_failed_expectation_is_status_1_and_shows_the_value() {
    let ran = offerlab(&["check", "drf", "--set", "expect.a-runs-three.equals=4"]);
    assert_eq!(ran.status, 1);
    assert!(
        ran.out
            .contains("FAIL a-runs-three: tasks_running of frameworks.a is 3, expected 4"),
        "{}",
        ran.out
    );
}
