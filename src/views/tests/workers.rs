//! Workers that die, are replaced, or reply after the page has moved on.

use super::Tab;
use crate::analysis::StepUnit;
use crate::engine::Moment;
use crate::scenario::link::Side;
use crate::units::Time;
use crate::views::{Action, PlaybackAction, PlayheadMove, WorkerId, WorkerReply, WorkerRequest};

const COMPARISON: &str = "#gallery=drf&t=9&compare=greedy";

impl Tab {
    fn kill(&mut self, worker: WorkerId) {
        self.workers.remove(&worker);
        let failure = WorkerReply::Failed("it ran out of memory.".into());
        self.act(Action::Reply(worker, Box::new(failure)));
    }

    /// Seeks, and checks that both runs of the comparison follow.
    fn assert_both_runs_seek(&mut self) {
        let moment = Moment::after(Time::from_secs_f64(4.0));
        self.act(PlaybackAction::Seek(moment));
        assert_eq!(self.frame().moment, moment);
        assert_eq!(self.page.comparison().run().frame().unwrap().moment, moment);
    }
}

#[test]
fn new_workers_take_over_both_runs() {
    let mut tab = Tab::at(COMPARISON);
    let frame = tab.frame();
    tab.workers.clear();
    tab.act(Action::WorkersReplaced);
    assert_eq!(tab.frame(), frame);
    tab.assert_both_runs_seek();
}

#[test]
fn new_workers_make_the_steps_that_the_old_ones_had_not_answered() {
    let step = || PlaybackAction::Step(PlayheadMove::Forward(StepUnit::Second));
    let mut tab = Tab::at("#gallery=drf&t=3");
    tab.act(step());
    tab.page.apply(step().into());
    tab.page.apply(step().into());

    tab.workers.clear();
    tab.act(Action::WorkersReplaced);
    assert_eq!(tab.frame().moment.time, Time::from_secs_f64(6.0));
    assert_eq!(tab.page.playback().moment(), tab.frame().moment);
}

#[test]
fn both_runs_start_again_after_the_main_worker_has_died() {
    let mut tab = Tab::at(COMPARISON);
    tab.kill(WorkerId::Main);
    assert!(tab.page.main_run().has_stopped());
    assert!(tab.notice().starts_with("The simulator has stopped"));

    tab.act(Action::RunAgain);
    assert_eq!(tab.notice(), "");
    tab.assert_both_runs_seek();
}

#[test]
fn a_comparison_ends_when_its_worker_dies() {
    let mut tab = Tab::at(COMPARISON);
    tab.kill(WorkerId::Comparison);
    assert!(!tab.page.comparison().is_shown());
    assert!(tab.notice().starts_with("The comparison has stopped"));
    assert!(!tab.page.main_run().has_stopped());
}

#[test]
fn ending_a_comparison_cancels_its_run() {
    let mut tab = Tab::at(COMPARISON);
    let requests = tab.page.apply(Action::Compare(None));
    assert_eq!(requests, [(WorkerId::Comparison, WorkerRequest::Cancel)]);
}

#[test]
fn late_replies_about_an_earlier_comparison_are_ignored() {
    let mut tab = Tab::at("#gallery=drf&t=9");
    let greedy = Side::WhatIf("greedy".into());
    for (id, request) in tab.page.apply(Action::Compare(Some(greedy))) {
        tab.workers.entry(id).or_default().receive(request);
    }
    let late_replies = tab.run_workers();

    tab.act(Action::Compare(None));
    tab.act(Action::Compare(Some(Side::Baseline)));
    for reply in late_replies {
        tab.act(reply);
    }
    let other_digest = tab.page.comparison().run().digest();
    assert_eq!(other_digest, tab.page.main_run().digest());
}

#[test]
fn a_run_that_dies_before_its_first_report_leaves_no_earlier_run_on_screen() {
    let mut tab = Tab::at("#gallery=drf");
    tab.page.apply(Action::OpenText("duration = 1".into()));
    tab.kill(WorkerId::Main);
    assert!(tab.page.main_run().frame().is_none());
    assert!(tab.page.main_run().plot_data().is_none());
}
