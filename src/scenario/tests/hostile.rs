//! No input may panic or hang.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::analysis::experiment::trial::{Trial, Variant};
use crate::scenario::link::{Link, View};
use crate::scenario::{Document, gallery};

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

/// The same cases in every run, and no files left behind. `PROPTEST_CASES` asks for more.
pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// One of the texts, with a few of its numbers replaced by awkward values, and perhaps a piece cut out.
pub fn damaged(texts: Vec<String>) -> impl Strategy<Value = String> {
    let swaps = proptest::collection::vec((any::<Index>(), select(AWKWARD)), 1..3);
    (
        select(texts),
        swaps,
        proptest::option::weighted(0.2, (any::<Index>(), 1..40usize)),
    )
        .prop_map(|(text, swaps, cut)| {
            let letters = Vec::from_iter(text.chars());
            let mut pieces = Vec::from_iter(
                letters
                    .chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit())
                    .map(String::from_iter),
            );
            let numbers = Vec::from_iter((0..pieces.len()).filter(|&index| {
                pieces[index].starts_with(|letter: char| letter.is_ascii_digit())
            }));
            swaps
                .iter()
                .for_each(|(index, value)| pieces[*index.get(&numbers)] = (*value).into());
            let cut = cut.map_or(0..0, |(index, length)| {
                index.index(letters.len())..index.index(letters.len()) + length
            });
            pieces
                .concat()
                .chars()
                .enumerate()
                .filter(|(index, _)| !cut.contains(index))
                .map(|(_, letter)| letter)
                .collect()
        })
}

/// Without stories, which would soak up the damage.
fn clusters() -> Vec<String> {
    let small = gallery::ENTRIES
        .iter()
        .filter(|(name, _)| *name != "datacentre");
    small
        .map(|(_, text)| {
            text[..text.find("[[story]]").unwrap()]
                .lines()
                .filter(|line| !line.starts_with(['#', 't']) && !line.starts_with("desc"))
                .map(|line| format!("{line}\n"))
                .collect()
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_scenario_is_refused_with_a_reason_or_runs(text in damaged(clusters())) {
        match Document::parse(&text) {
            Err(problems) => prop_assert!(problems.errors().all(|problem| !problem.message.is_empty())),
            Ok(document) => {
                let variant = Variant { assignments: vec!["max_events=3000".into()], plots: crate::scenario::Plot::all().collect(), ..Variant::default() };
                prop_assert!(Trial::run(&document, &variant).unwrap().events <= 3000);
            }
        }
    }

    #[test]
    fn a_damaged_link_never_gives_another_scenario(address in damaged(vec![Link { text: gallery::STARTER.into(), view: View::default() }.fragment().replace("&end", "&t=1.5&n=2&zoom=1-4&step=2&end")])) {
        prop_assert!(Link::parse(&address).map_or(true, |link| link.text == gallery::STARTER));
    }
}

#[test]
fn each_limit_is_named() {
    let nested = format!("a = {}1{}", "[".repeat(5000), "]".repeat(5000));
    let many = |line: fn(u32) -> String| String::from_iter((0..300).map(line));
    for (text, limit) in [
        (" ".repeat((16 << 20) + 1), "limit of 16 MB"),
        (nested, "recurs"),
        (format!("{}1{}", "{\"a\":".repeat(99), "}".repeat(99)), "more than 32 deep"),
        ("agents.a = { count = 1e9, resources = 'cpus:1' }".into(), "limit of 200,000"),
        ("frameworks.f = { count = 20001, kind = 'custom' }".into(), "more than 20,000 frameworks"),
        ("frameworks.f = { kind = 'custom', work.w.tasks = 1e12 }".into(), "limit of 1,000,000,000"),
        ("duration = '999999weeks'".into(), "limit of 100 years"),
        (many(|number| format!("what_if.w{number}.seed = 2\n")), "limit of 200 what-ifs"),
        (
            "frameworks.m = { kind = 'marathon', apps.a.constraints = [['rack', 'LIKE', '(a{1000}){1000}']] }".into(),
            "not a usable regular expression",
        ),
    ] {
        let error = Document::parse(&text).unwrap_err().to_string();
        assert!(error.contains(limit), "{error}");
    }
}

#[test]
fn tasks_too_small_to_count_stop_the_run_at_a_limit() {
    let text = "agents.a.resources = 'cpus:1000000'\nframeworks.f = { kind = 'custom', work.w = { tasks = 1e9, resources = 'cpus:0.001' } }";
    let summary = Trial::run(&Document::parse(text).unwrap(), &Variant::default()).unwrap();
    assert!(summary.stop_notice.unwrap().contains("tasks alive at once"));
}
