use super::Tab;
use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::units::Time;
use crate::views::{Action, Move};

#[test]
fn stepping_back_returns_to_an_identical_state() {
    for unit in [StepUnit::Event, StepUnit::Allocation, StepUnit::Second] {
        let mut tab = Tab::at("#gallery=offer-starvation&t=200&select=frameworks.jenkins-12");
        tab.act(Action::Step(Move::Forward(unit)));
        let frames: Vec<_> = (0..30)
            .map(|_| tab.act(Action::Step(Move::Forward(unit))).frame())
            .collect();
        assert!(
            frames
                .windows(2)
                .all(|pair| pair[0].moment < pair[1].moment)
        );
        // A seek forgets the way here, so these steps are worked out afresh.
        tab.act(Action::Seek(frames[29].moment));
        for frame in frames.iter().rev().skip(1) {
            assert_eq!(tab.act(Action::Step(Move::Back(unit))).frame(), *frame);
        }
    }
}

#[test]
fn a_step_by_event_handles_one_message_and_says_what_it_did() {
    let mut tab = Tab::at("#gallery=drf&t=0&n=0");
    assert_eq!(tab.frame().events, 0);
    let frame = tab
        .act(Action::Step(Move::Forward(StepUnit::Event)))
        .frame();
    assert_eq!(
        (frame.events, &*frame.log[0].text),
        (1, "a starts; queues 10 tasks (tasks).")
    );
}

#[test]
fn playback_follows_the_speed_and_stops_at_the_end() {
    let mut tab = Tab::at("#gallery=drf&t=2");
    tab.act(Action::SetSpeed(10.0))
        .act(Action::TogglePlay)
        .act(Action::Elapse(0.25));
    assert_eq!(tab.frame().moment.time, Time::from_secs_f64(4.5));
    tab.act(Action::Elapse(100.0));
    assert_eq!(
        (tab.page.moment, tab.page.is_playing),
        (Moment::after(Time::from_secs_f64(20.0)), false)
    );
}

#[test]
fn zoomed_windows_add_up_to_the_whole_run() {
    let mut tab = Tab::at("#gallery=offer-starvation&t=0");
    let mut offers = |window: Option<(f64, f64)>| -> u64 {
        tab.act(Action::Zoom(window.map(|(from, to)| {
            (Time::from_secs_f64(from), Time::from_secs_f64(to))
        })));
        tab.page
            .plot_data
            .as_ref()
            .unwrap()
            .frameworks
            .iter()
            .flat_map(|row| &row.offers)
            .map(|mark| mark.sent)
            .sum()
    };
    assert_eq!(
        offers(Some((0.0, 333.0))) + offers(Some((333.0, 1200.0))),
        offers(None)
    );
}
