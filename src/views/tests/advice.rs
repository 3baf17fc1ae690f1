//! Remedies, comparisons and the inspector's explanations.

use super::Tab;
use crate::analysis::experiment::remedies::effect::Grade;
use crate::scenario::FindingKind;
use crate::scenario::link::Side;
use crate::views::{Action, AdviceAction, FirstDifference, RunClient};

#[test]
fn a_remedy_is_tried_and_kept_as_a_what_if_that_clears_the_finding() {
    let mut tab = Tab::at("#gallery=executor-placement");
    tab.act(AdviceAction::TryRemedies(FindingKind::UnevenExecutors));
    let rows = tab.page.advice().unwrap().rows.unwrap();
    let grades: Vec<_> = rows
        .iter()
        .map(|row| (&*row.remedy.title, row.effect.as_ref().unwrap().grade))
        .collect();
    assert_eq!(
        grades[0],
        (
            "Set spark.executor.cores, after an upgrade of streaming to 2.0",
            Grade::Cures
        )
    );
    assert!(grades.contains(&("Twice as many agents", Grade::NoEffect)));

    tab.act(AdviceAction::KeepRemedy(rows[0].index));
    assert_eq!(tab.page.scenario().what_if(), Some("remedy"));
    assert_eq!(tab.page.main_run().status().unwrap().summary.findings, []);
}

#[test]
fn a_comparison_follows_the_playhead_and_is_part_of_the_link() {
    let mut sender = Tab::at("#gallery=drf&t=12");
    sender.act(Action::Compare(Some(Side::WhatIf("greedy".into()))));
    let page = sender.share().page;
    let comparison = page.comparison();
    let other_frame = comparison.run().frame().unwrap();
    assert_eq!(other_frame.moment, page.playback().moment());
    assert_eq!(
        comparison.differences()[0],
        ["frameworks.a.tasks_per_offer", "1", "none"]
    );

    assert_eq!(
        comparison.changes().unwrap().sentences[0],
        "For the framework a, “Most tasks on one offer” goes from 1 to none."
    );

    // Both runs make the same first offer, once the agent has registered. They differ in what is
    // launched on it.
    let FirstDifference::Found(first) = comparison.first_difference(page.jobs()) else {
        panic!("the runs should differ");
    };
    assert!((1.5..2.6).contains(&first.at.secs_f64()), "{first:?}");
    let launch = format!("a starts a task of tasks at {}", first.at.clock(3));
    assert!(first.next[1].ends_with(&launch), "{first:?}");

    let fairness = |run: &RunClient| run.status().unwrap().summary.scores.fairness;
    assert!(fairness(comparison.run()) < fairness(page.main_run()));
}

#[test]
fn an_allocation_opens_with_the_shares_before_and_after() {
    let frame = Tab::at("#gallery=drf&t=15&select=allocator.machine").frame();
    let allocation = frame.details.unwrap().allocation.unwrap();
    let step = &allocation.agents[0].steps.as_ref().unwrap()[0];
    let shares_of = |name: &str| {
        let mut changes = step.share_changes.iter();
        let change = changes.find(|change| change.framework == name).unwrap();
        [change.before.as_str(), change.after.as_str()]
    };

    // The last 4 GB would take a from 12 to 16 of 18, and would leave b at 6 CPUs of 9.
    let sentence = step.sentence.to_string();
    assert!(sentence.starts_with("It granted 4 GB to"));
    let a_after = if sentence.ends_with(" a.") {
        "88.9 %"
    } else {
        "66.7 %"
    };
    assert_eq!(shares_of("a"), ["66.7 %", a_after]);
    assert_eq!(shares_of("b"), ["66.7 %", "66.7 %"]);
}

#[test]
fn an_ended_executor_says_why() {
    let frame = Tab::at("#gallery=one-offer&t=7&select=executors.0.0").frame();
    let explanation = frame.details.unwrap().explanation.unwrap();
    let first_sentence = explanation.answer[0].to_string();
    assert!(first_sentence.starts_with("Its task finished."));
}
