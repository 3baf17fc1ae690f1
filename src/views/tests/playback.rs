//! Stepping, playing and zooming.

use super::Tab;
use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::units::Time;
use crate::views::{LayoutAction, Pace, PlaybackAction, PlayheadMove, RightTab};

#[test]
fn stepping_back_returns_to_an_identical_state() {
    for unit in [
        StepUnit::Message,
        StepUnit::Event,
        StepUnit::Allocation,
        StepUnit::Second,
    ] {
        let mut tab = Tab::at("#gallery=offer-starvation&t=200&select=frameworks.jenkins-12");
        tab.act(PlaybackAction::Step(PlayheadMove::Forward(unit)));
        let mut frames = Vec::new();
        for _ in 0..30 {
            tab.act(PlaybackAction::Step(PlayheadMove::Forward(unit)));
            frames.push(tab.frame());
        }
        for pair in frames.windows(2) {
            assert!(pair[0].moment < pair[1].moment);
        }

        // A seek makes the worker forget the steps that led here, so it must work them out afresh.
        let last = frames.pop().unwrap();
        tab.act(PlaybackAction::Seek(last.moment));
        for frame in frames.iter().rev() {
            tab.act(PlaybackAction::Step(PlayheadMove::Back(unit)));
            assert_eq!(tab.frame(), *frame);
        }
    }
}

#[test]
fn a_step_by_event_handles_one_message_and_says_what_it_did() {
    let mut tab = Tab::at("#gallery=drf&t=0&n=0");
    assert_eq!(tab.frame().events, 0);

    tab.act(PlaybackAction::Step(PlayheadMove::Forward(StepUnit::Event)));
    let frame = tab.frame();
    assert_eq!(frame.events, 1);
    let sentence = "a starts, and queues a job of 10 tasks for “tasks”.";
    tab.act(LayoutAction::ShowRight(RightTab::Log));
    assert_eq!(tab.frame().narration[0].text, sentence);
}

#[test]
fn playback_follows_the_speed_and_stops_at_the_end() {
    let mut tab = Tab::at("#gallery=drf&t=2");
    tab.act(PlaybackAction::SetPace(Pace::Speed(10.0)));
    tab.act(PlaybackAction::TogglePlay);
    tab.act(PlaybackAction::Elapse(0.25));
    assert_eq!(tab.frame().moment.time, Time::from_secs_f64(4.5));

    tab.act(PlaybackAction::Elapse(100.0));
    let end = Moment::after(Time::from_secs_f64(20.0));
    assert_eq!(tab.page.playback().moment(), end);
    assert!(!tab.page.playback().is_playing());
}

#[test]
fn zoomed_windows_add_up_to_the_whole_run() {
    let mut tab = Tab::at("#gallery=offer-starvation&t=0");
    let split = Time::from_secs_f64(333.0);
    let end = Time::from_secs_f64(1200.0);

    tab.act(PlaybackAction::Zoom(Some((Time::ZERO, split))));
    let before_split = offers_plotted(&tab);
    tab.act(PlaybackAction::Zoom(Some((split, end))));
    let after_split = offers_plotted(&tab);
    tab.act(PlaybackAction::Zoom(None));
    assert_eq!(before_split + after_split, offers_plotted(&tab));
}

fn offers_plotted(tab: &Tab) -> u64 {
    let rows = tab.plot_data().frameworks.iter();
    rows.flat_map(|row| &row.offers).map(|mark| mark.sent).sum()
}

#[test]
fn a_zoomed_plot_keeps_the_offers_that_were_held_when_it_began() {
    let mut tab = Tab::at("#gallery=hoarding&t=25&zoom=20-28");
    let held = tab.frame().master.outstanding_offers as u64;
    assert!(held > 0);
    let collector = tab
        .plot_data()
        .frameworks
        .iter()
        .find(|row| row.name == "collector")
        .unwrap();
    assert_eq!(
        collector
            .offers
            .iter()
            .map(|mark| mark.outstanding())
            .sum::<u64>(),
        held
    );

    tab.act(PlaybackAction::SetPace(Pace::Speed(10.0)));
    tab.act(PlaybackAction::TogglePlay);
    tab.act(PlaybackAction::Elapse(1.0));
    let (from, to) = tab.page.playback().zoom().unwrap();
    assert!((from..to).contains(&Time::from_secs_f64(35.0)));
    assert_eq!((to - from).secs_f64(), 8.0);
}
