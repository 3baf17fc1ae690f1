//! Stories: their questions, figures and checks, and the stories of the gallery.

use super::Tab;
use crate::engine::Moment;
use crate::scenario::link::{Mode, Side, View};
use crate::scenario::{Document, Scenario, fill_in, gallery};
use crate::units::Time;
use crate::views::{Action, Direction, LayoutAction, PlaybackAction, Prediction, StoryAction};

/// Returns whether each check passed. All of them must have finished.
fn verdicts(tab: &Tab) -> Vec<bool> {
    let checks = tab.page.checks().rows.into_iter();
    checks.map(|check| check.verdict.unwrap().passed).collect()
}

fn baseline_of(text: &str) -> Scenario {
    Document::parse(text).unwrap().scenario(None, &[]).unwrap()
}

#[test]
fn a_question_hides_the_future_until_it_is_answered() {
    let mut tab = Tab::at("#gallery=asset-fairness");
    tab.act(StoryAction::GoTo(1));
    tab.act(PlaybackAction::Seek(Moment::END));
    tab.act(PlaybackAction::Zoom(None));
    tab.act(Action::Arrow(Direction::Forward));
    let question_time = Time::from_secs_f64(3.0);
    assert_eq!(tab.frame().moment.time, question_time);
    assert_eq!(tab.plot_data().to, question_time);
    assert!(tab.page.hides_spoilers());

    tab.act(StoryAction::Predict(Prediction::Choice(0)));
    assert_eq!(tab.frame().moment.time, Time::from_secs_f64(35.0));
    assert!(!tab.page.hides_spoilers());
    let text = tab.page.story().current_text();
    assert!(text.starts_with("Framework b gets 12 tasks and a gets 6:"));
}

#[test]
fn figures_and_checks_follow_an_edit() {
    let mut tab = Tab::at("#gallery=drf&step=3");
    assert!(!verdicts(&tab).contains(&false));

    tab.set("agents.machine.resources", "cpus:18;mem:36GB");
    let text = tab.page.story().current_text();
    assert!(text.starts_with("They settle at 6 tasks of a and 4 of b."));
    assert!(verdicts(&tab).contains(&false));
}

#[test]
fn a_view_becomes_a_step_that_a_presentation_returns_to() {
    let mut author = Tab::at(
        "#gallery=drf&what-if=greedy&t=7.25&select=agents.machine&plots=resources&zoom=2-9",
    );
    author.act(StoryAction::AddStep);

    let mut audience = author.share();
    audience.act(LayoutAction::SetMode(Mode::Present));
    audience.act(StoryAction::GoTo(4));
    audience.act(Action::Arrow(Direction::Forward));
    let expected = View {
        mode: Mode::Present,
        ..author.page.link_view()
    };
    assert_eq!(audience.page.link_view(), expected);
}

#[test]
fn a_step_made_of_a_comparison_shows_it_again() {
    for (view, side) in [
        ("what-if=greedy&compare=@baseline", Side::Baseline),
        ("compare=greedy", Side::WhatIf("greedy".into())),
    ] {
        let mut tab = Tab::at(&format!("#gallery=drf&t=10&{view}"));
        tab.act(StoryAction::AddStep);
        let added = tab.page.story().current().unwrap();

        tab.act(StoryAction::GoTo(0));
        assert_eq!(tab.page.comparison().side(), None);
        tab.act(StoryAction::GoTo(added));
        assert_eq!(tab.page.comparison().side(), Some(&side));
    }
}

#[test]
fn every_entry_has_a_story_whose_figures_all_resolve() {
    for (name, text) in gallery::ENTRIES {
        let scenario = baseline_of(text);
        assert!(scenario.story.len() >= 2, "{name}");
        assert!(!scenario.expectations.is_empty(), "{name}");
        assert!(scenario.notes.is_empty(), "{name}");
        for step in &scenario.story {
            let text = fill_in(&step.text, |_, subject| {
                if let Some(path) = subject {
                    assert!(!scenario.actors_at(path).is_empty(), "{name}: {path}");
                }
                String::new()
            });
            assert!(!text.contains('{'), "{name}: {text}");
        }
    }
}

#[test]
fn every_entry_opens_on_its_first_step_and_its_baseline() {
    for (name, text) in gallery::ENTRIES {
        assert_eq!(baseline_of(text).story[0].what_if, None, "{name}");
    }
}

#[test]
fn a_question_can_be_asked_again_and_an_audience_finds_it_unanswered() {
    let mut tab = Tab::at("#gallery=hoarding&step=2");
    tab.act(StoryAction::Predict(Prediction::Choice(0)));
    tab.act(StoryAction::AskAgain);
    assert!(tab.page.story().is_asking());

    tab.act(StoryAction::Predict(Prediction::Choice(0)));
    tab.act(StoryAction::GoTo(2));
    tab.act(LayoutAction::SetMode(Mode::Present));
    assert_eq!(tab.page.story().current(), Some(0));
    tab.act(StoryAction::GoTo(1));
    assert!(tab.page.story().is_asking());
}

#[test]
fn writing_a_question_does_not_lock_its_author_out() {
    let mut tab = Tab::at("#gallery=drf&step=1");
    tab.set("story.1.ask", "Who goes first?");
    assert!(!tab.page.story().is_asking());
}
