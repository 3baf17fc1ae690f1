use super::Tab;
use crate::engine::Moment;
use crate::scenario::gallery;
use crate::scenario::link::Mode;
use crate::units::Time;
use crate::views::Action;

#[test]
fn a_question_hides_the_future_until_it_is_answered() {
    let mut tab = Tab::at("#gallery=asset-fairness");
    let asked = Time::from_secs_f64(3.0);
    tab.act(Action::StoryStep(1))
        .act(Action::Seek(Moment::END))
        .act(Action::Zoom(None))
        .act(Action::Arrow { is_forward: true });
    assert_eq!(
        (
            tab.frame().moment.time,
            tab.page.plot_data.as_ref().unwrap().to
        ),
        (asked, asked)
    );
    assert!(tab.page.hides_spoilers());
    tab.act(Action::Predict(Some(0)));
    assert_eq!(
        (tab.frame().moment.time, tab.page.hides_spoilers()),
        (Time::from_secs_f64(35.0), false)
    );
    assert!(
        tab.page
            .story_text()
            .starts_with("Framework b gets 12 tasks and a gets 6:")
    );
}

#[test]
fn figures_and_checks_follow_an_edit() {
    let mut tab = Tab::at("#gallery=drf&step=3");
    assert!(
        tab.page
            .checks()
            .iter()
            .all(|check| check.verdict.as_ref().unwrap().0)
    );
    tab.set("agents.machine.resources", "cpus:18;mem:36GB");
    assert!(
        tab.page
            .story_text()
            .starts_with("They settle at 6 tasks of a and 4 of b.")
    );
    assert!(
        tab.page
            .checks()
            .iter()
            .any(|check| !check.verdict.as_ref().unwrap().0)
    );
}

#[test]
fn a_view_becomes_a_step_that_a_presentation_returns_to() {
    let mut author = Tab::at(
        "#gallery=drf&what-if=greedy&t=7.25&select=agents.machine&plots=resources&zoom=2-9",
    );
    let view = author.act(Action::AddStoryStep).page.view();
    let mut audience = Tab::at(&format!("#{}", author.page.link().fragment()));
    audience
        .act(Action::StoryStep(3))
        .act(Action::SetMode(Mode::Present))
        .act(Action::Arrow { is_forward: true });
    assert_eq!(
        audience.page.view(),
        crate::scenario::link::View {
            mode: Mode::Present,
            ..view
        }
    );
}

#[test]
fn every_entry_has_a_story_whose_figures_all_resolve() {
    for (name, text) in gallery::ENTRIES {
        let scenario = crate::scenario::Document::parse(text)
            .unwrap()
            .scenario(None, &[])
            .unwrap();
        assert!(
            scenario.story.len() >= 2
                && !scenario.expectations.is_empty()
                && scenario.notes.is_empty(),
            "{name}"
        );
        for step in &scenario.story {
            let text = crate::scenario::fill_in(&step.text, |_, of| {
                assert!(
                    of.is_none_or(|path| !scenario.actors_at(path).is_empty()),
                    "{name}: {of:?}"
                );
                String::new()
            });
            assert!(!text.contains('{'), "{name}: {text}");
        }
    }
}

#[test]
fn a_step_made_of_a_comparison_shows_it_again() {
    let other = |tab: &Tab| {
        tab.page
            .comparison
            .as_ref()
            .map(|other| other.what_if.clone())
    };
    for (address, side) in [
        ("what-if=greedy&compare=@baseline", None),
        ("compare=greedy", Some("greedy".into())),
    ] {
        let mut tab = Tab::at(&format!("#gallery=drf&t=10&{address}"));
        let added = tab.act(Action::AddStoryStep).page.story_step.unwrap();
        assert_eq!(other(tab.act(Action::StoryStep(0))), None);
        assert_eq!(other(tab.act(Action::StoryStep(added))), Some(side));
    }
}

#[test]
fn every_entry_opens_on_its_first_step_and_its_baseline() {
    for (name, text) in gallery::ENTRIES {
        let scenario = crate::scenario::Document::parse(text)
            .unwrap()
            .scenario(None, &[])
            .unwrap();
        assert_eq!(scenario.story[0].what_if, None, "{name}");
    }
}
