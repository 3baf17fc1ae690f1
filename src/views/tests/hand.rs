//! Playing a framework by hand.

use super::{Tab, rename};
use crate::model::HandAction;
use crate::units::Duration;
use crate::views::hand::{Move, TurnView};
use crate::views::{Action, ScenarioAction};

const TWO_AGENTS: &str = "duration = 100\n\
    agents.a.resources = 'cpus:4;mem:4GB'\n\
    agents.b.resources = 'cpus:2;mem:4GB'\n\
    [frameworks.f]\nkind = 'custom'\nstart = 2\n\
    work.etl = { tasks = 3, resources = 'cpus:2;mem:1GB', duration = 30 }\n\
    work.late = { at = 50, duration = 5 }\n";

impl Tab {
    fn turn(&self) -> TurnView {
        self.page.open_turn().expect("a turn is open").clone()
    }

    fn take_over_at(&mut self, seconds: f64) {
        self.seek(seconds);
        let frame = self.frame();
        self.act(Action::Play(
            frame.seats[0].clone(),
            Move::at_playhead(HandAction::TakeOver, frame.moment),
        ));
    }

    fn placing(&self, label: &str, agent: &str) -> Action {
        let turn = self.turn();
        let task = turn
            .tasks
            .iter()
            .find(|task| task.label == label)
            .unwrap()
            .id
            .clone();
        Action::Play(
            turn.seat,
            Move::Place {
                task,
                agent: agent.into(),
            },
        )
    }

    fn place(&mut self, label: &str, agent: &str) {
        self.act(self.placing(label, agent));
    }

    fn end_turn(&mut self, action: HandAction, refuse: Option<u64>) {
        self.act(Action::Play(
            self.turn().seat,
            Move::End(action, refuse.map(Duration::from_secs)),
        ));
    }

    fn left_on(&self, agent: &str) -> String {
        self.turn()
            .offers
            .into_iter()
            .find(|offer| offer.agent == agent)
            .unwrap()
            .left
    }
}

fn taken_over() -> Tab {
    let mut tab = Tab::with(TWO_AGENTS);
    tab.take_over_at(0.0);
    tab
}

#[test]
fn a_turn_shows_what_is_left_and_each_move_is_one_undo() {
    let mut tab = taken_over();
    assert_eq!(tab.turn().tasks.len(), 3);
    let before = tab.text();
    tab.place("etl 3", "b");
    assert_eq!(tab.left_on("b"), "3 GB");
    assert!(tab.turn().tasks.iter().all(|task| task.fits.len() == 1));
    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.text(), before);
    assert_eq!(tab.left_on("b"), "2 CPUs, 4 GB");

    tab.place("etl 1", "a");
    tab.place("etl 2", "a");
    let task = tab
        .turn()
        .offers
        .iter()
        .flat_map(|offer| &offer.placed)
        .next()
        .unwrap()
        .id
        .clone();
    tab.act(Action::Play(tab.turn().seat, Move::Lift { task }));
    assert_eq!(tab.left_on("a"), "2 CPUs, 3 GB");
    assert_eq!(tab.turn().tasks[0].label, "etl 1");
}

#[test]
fn a_filter_decides_when_the_next_turn_is_and_a_link_has_the_same_run() {
    let mut tab = taken_over();
    tab.place("etl 2", "a");
    tab.end_turn(HandAction::Decline, Some(20));
    // The filters end just after 22 s, and the allocator runs each second.
    assert!((22.0..23.1).contains(&tab.turn().at.secs_f64()));
    let other = tab.share();
    assert_eq!(other.digest(), tab.digest());
    assert_eq!(other.turn(), tab.turn());
}

#[test]
fn a_player_who_has_suppressed_is_told_of_new_work_and_can_hand_back() {
    let mut tab = taken_over();
    for (task, agent) in [("etl 1", "a"), ("etl 2", "a"), ("etl 3", "b")] {
        tab.place(task, agent);
    }
    tab.end_turn(HandAction::Suppress, None);
    assert_eq!(tab.turn().at.clock(0), "00:50");
    assert_eq!(tab.turn().offers, []);
    tab.end_turn(HandAction::HandBack, None);
    assert!(tab.page.main_run().turn().is_none());
    tab.seek(100.0);
    assert_eq!(
        tab.frame().caption.to_string(),
        "Nothing is running, and nothing is waiting."
    );
}

#[test]
fn held_offers_are_added_up_with_later_ones() {
    let mut tab = taken_over();
    tab.place("etl 1", "a");
    tab.end_turn(HandAction::Hold, None);
    // What was left of a comes back after 5 s, and its task's CPUs after 30 s.
    tab.end_turn(HandAction::Hold, None);
    assert_eq!(tab.turn().offers.len(), 2);
    assert_eq!(tab.left_on("a"), "4 CPUs, 4 GB");
}

#[test]
fn an_edit_that_spoils_a_decision_asks_again_from_there() {
    let mut tab = taken_over();
    tab.place("etl 1", "a");
    tab.place("etl 2", "b");
    tab.end_turn(HandAction::HandBack, None);
    let played = tab.digest();
    tab.edit(rename("frameworks.f.work.etl", "extract"));
    tab.edit(rename("agents.b", "c"));
    assert!(tab.page.main_run().turn().is_none(), "{}", tab.text());
    tab.act(ScenarioAction::Undo);
    tab.act(ScenarioAction::Undo);
    assert_eq!(tab.digest(), played);

    tab.set("agents.b.resources", "cpus:1;mem:4GB");
    tab.seek(100.0);
    let why = "It cannot launch task 2 of etl 1 on `b`, because it needs 2 CPUs and the offer has 1 CPU left.";
    assert_eq!(tab.turn().obstacle.as_deref(), Some(why));
    assert_eq!(tab.turn().tasks_placed(), 1);
    tab.place("etl 2", "a");
    assert_eq!(tab.notice(), "That took the place of 2 later decisions.");
    assert_eq!(tab.turn().obstacle, None);
}

#[test]
fn moves_that_outrun_the_simulator_are_all_kept_and_none_twice() {
    let mut tab = taken_over();
    let moves = [
        tab.placing("etl 1", "a"),
        tab.placing("etl 1", "a"),
        tab.placing("etl 2", "b"),
    ];
    for action in moves {
        tab.page.apply(action);
    }
    tab.act(Action::WorkersReplaced);
    assert_eq!(tab.turn().tasks_placed(), 2);
    assert_eq!(tab.turn().obstacle, None);
}

#[test]
fn taking_over_later_leaves_the_past_as_it_was() {
    let mut tab = Tab::with(TWO_AGENTS);
    tab.take_over_at(45.0);
    assert!(tab.turn().at.secs_f64() >= 45.0);
    tab.seek(20.0);
    assert_eq!(
        tab.frame().caption.to_string(),
        "3 tasks are running, and nothing is waiting."
    );
    assert!(tab.page.open_turn().is_none());
}
