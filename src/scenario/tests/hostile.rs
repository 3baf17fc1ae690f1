//! No input may make a parser panic or hang.
//!
//! This also has the configuration and the damage that other folders' property tests share.

use std::ops::Range;

use proptest::arbitrary::any;
use proptest::sample::{Index, select};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed};
use proptest::{collection, option, prop_assert, proptest};

use crate::analysis::experiment::trial::{Trial, Variant};
use crate::scenario::link::{Link, LinkError, View};
use crate::scenario::{Document, Plot, gallery};

const DEFAULT_SEED: u64 = 1;

/// What a number is replaced by.
const AWKWARD: &[&str] = &[
    "0",
    "-1",
    "1e308",
    "1e-300",
    "nan",
    "inf",
    "18446744073709551615",
    "99999999999999999999",
    "0.0005",
    "1000000000",
    "forever",
    "none",
    "",
    "é",
    "\"",
    "[",
    "{",
    "\n",
    "(a*)*b",
];

/// Tries the same cases in every run, and leaves no files behind.
///
/// `PROPTEST_RNG_SEED=7` tries other cases, and `PROPTEST_CASES=5000` tries more.
pub fn seeded() -> Config {
    // The default configuration has read both variables.
    let mut config = Config::default();
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(DEFAULT_SEED);
    }
    config.failure_persistence = None;
    config
}

/// Gives one of the texts with one or two numbers made awkward, and at times with a piece cut out.
pub fn damaged(texts: Vec<String>) -> impl Strategy<Value = String> {
    let replacements = collection::vec((any::<Index>(), select(AWKWARD)), 1..3);
    let cut = option::weighted(0.2, (any::<Index>(), 1..40usize));
    (select(texts), replacements, cut).prop_map(|(text, replacements, cut)| {
        let replaced = with_numbers_replaced(&text, &replacements);
        let Some((start, length)) = cut else {
            return replaced;
        };
        let start = start.index(text.chars().count());
        without_characters(&replaced, start..start + length)
    })
}

fn with_numbers_replaced(text: &str, replacements: &[(Index, &str)]) -> String {
    let characters: Vec<char> = text.chars().collect();
    let mut pieces: Vec<String> = Vec::new();
    let mut number_positions = Vec::new();
    for run in characters.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            number_positions.push(pieces.len());
        }
        pieces.push(run.iter().collect());
    }
    for (index, replacement) in replacements {
        pieces[*index.get(&number_positions)] = (*replacement).into();
    }
    pieces.concat()
}

fn without_characters(text: &str, cut: Range<usize>) -> String {
    let before = text.chars().take(cut.start);
    before.chain(text.chars().skip(cut.end)).collect()
}

/// The gallery's smaller scenarios, without the prose that would soak up the damage.
fn clusters() -> Vec<String> {
    let mut clusters = Vec::new();
    for (name, text) in gallery::ENTRIES {
        if *name == "datacentre" {
            continue;
        }
        let (before_story, _) = text.split_once("[[story]]").unwrap();
        let lines = before_story
            .lines()
            .filter(|line| !line.starts_with(['#', 't']) && !line.starts_with("desc"));
        clusters.push(lines.map(|line| format!("{line}\n")).collect());
    }
    clusters
}

fn link_with_a_view() -> String {
    let link = Link {
        text: gallery::WELCOME.into(),
        view: View::default(),
    };
    link.fragment()
        .replace("&end", "&t=1.5&n=2&zoom=1-4&step=2&end")
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_scenario_is_refused_with_a_reason_or_runs(text in damaged(clusters())) {
        match Document::parse(&text) {
            Err(problems) => {
                prop_assert!(problems.errors().all(|problem| !problem.message.is_empty()));
            }
            Ok(document) => {
                let variant = Variant {
                    assignments: vec!["max_events=3000".into()],
                    plots: Plot::all().collect(),
                    ..Variant::default()
                };
                prop_assert!(Trial::run(&document, &variant).unwrap().events <= 3000);
            }
        }
    }

    #[test]
    fn a_damaged_link_never_gives_another_scenario(address in damaged(vec![link_with_a_view()])) {
        match Link::parse(&address) {
            Ok(link) => prop_assert!(link.text == gallery::WELCOME),
            // The page opens the scenario that comes with this error.
            Err(LinkError::ViewDamaged(link)) => prop_assert!(link.text == gallery::WELCOME),
            Err(_) => {}
        }
    }
}

#[track_caller]
fn assert_refused(text: &str, limit: &str) {
    let error = Document::parse(text).unwrap_err().to_string();
    assert!(error.contains(limit), "{error}");
}

#[test]
fn each_limit_is_named() {
    assert_refused(&" ".repeat((16 << 20) + 1), "limit of 16 MB");

    let nested_toml = format!("a = {}1{}", "[".repeat(5000), "]".repeat(5000));
    assert_refused(&nested_toml, "recurs");
    let nested_json = format!("{}1{}", "{\"a\":".repeat(99), "}".repeat(99));
    assert_refused(&nested_json, "more than 32 deep");

    assert_refused(
        "agents.a = { count = 1e9, resources = 'cpus:1' }",
        "limit of 200,000",
    );
    assert_refused(
        "frameworks.f = { count = 20001, kind = 'custom' }",
        "more than 20,000 frameworks",
    );
    assert_refused(
        "frameworks.f = { kind = 'custom', work.w.tasks = 1e12 }",
        "limit of 1,000,000,000",
    );
    assert_refused("duration = '999999weeks'", "limit of 100 years");

    let what_ifs: Vec<String> = (0..300)
        .map(|number| format!("what_if.w{number}.seed = 2\n"))
        .collect();
    assert_refused(&what_ifs.concat(), "limit of 200 what-ifs");

    assert_refused(
        "frameworks.m = { kind = 'marathon', \
         apps.a.constraints = [['rack', 'LIKE', '(a{1000}){1000}']] }",
        "not a usable regular expression",
    );
}

#[test]
fn tasks_too_small_to_count_stop_the_run_at_a_limit() {
    let text = "
        agents.a.resources = 'cpus:1000000'
        frameworks.f = { kind = 'custom', work.w = { tasks = 1e9, resources = 'cpus:0.001' } }
    ";
    let summary = Trial::run(&Document::parse(text).unwrap(), &Variant::default()).unwrap();
    assert!(summary.stop_notice.unwrap().contains("tasks alive at once"));
}
