//! What the stage shows: the messages, the truth and the beliefs, and the sentence under it.

use super::Tab;
use crate::analysis::StepUnit;
use crate::scenario::gallery;
use crate::views::frame::Frame;
use crate::views::frame::agents::BlockKind;
use crate::views::selection::Selection;
use crate::views::{Action, Pace, PlaybackAction, PlayheadMove};

impl Tab {
    fn next_message(&mut self) -> Frame {
        self.act(PlaybackAction::Step(PlayheadMove::Forward(
            StepUnit::Message,
        )));
        self.frame()
    }

    fn inspect(&mut self, path: &str) -> String {
        self.act(Action::Select(Some(path.parse::<Selection>().unwrap())));
        format!("{:?}", self.frame().details.unwrap())
    }
}

/// The kind and the part of the bar of each block on the first agent's CPUs.
fn cpu_blocks(frame: &Frame) -> Vec<(BlockKind, f32)> {
    let blocks = frame.agents.zones[0].tiles[0].bars[0].blocks.iter();
    blocks.map(|block| (block.kind, block.fraction)).collect()
}

#[test]
fn an_offer_goes_out_and_comes_back_as_a_task() {
    // a has one task of 1 CPU and 4 GB, and b one of 3 CPUs and 1 GB, out of 9 CPUs and 18 GB.
    let mut tab = Tab::at("#gallery=drf&t=2.9");
    let frame = tab.next_message();
    let card = &frame.messages[0];
    assert_eq!(
        (&*card.title, &*card.detail),
        ("OFFER of machine", "5 CPUs, 13 GB")
    );
    assert!(matches!(card.selects, Selection::Message(_)));
    assert_eq!(
        frame.caption.to_string(),
        "The master offers resources on machine to a, because a has the lower share."
    );
    let [a, b] = [0, 1].map(|index| &frame.frameworks[index].share);
    assert_eq!((&*a.used, a.with_offers.as_deref()), ("2/9", Some("17/18")));
    assert_eq!((&*b.used, b.with_offers.as_deref()), ("1/3", None));
    let ninths = [
        (BlockKind::Running, 1.0),
        (BlockKind::Running, 3.0),
        (BlockKind::Offered, 5.0),
    ];
    assert_eq!(
        cpu_blocks(&frame),
        ninths.map(|(kind, cpus)| (kind, cpus / 9.0))
    );

    let titles: Vec<String> = (0..4)
        .map(|_| tab.next_message().messages[0].title.clone())
        .collect();
    assert_eq!(titles, ["ACCEPT", "LAUNCH", "TASK_RUNNING", "TASK_RUNNING"]);
    assert_eq!(tab.frame().frameworks[0].share.used, "4/9");
}

#[test]
fn following_messages_gives_each_its_time_and_stops_at_a_question() {
    let mut tab = Tab::at("#gallery=drf&t=2.9");
    assert_eq!(tab.page.playback().pace(), Pace::FollowMessages);
    tab.act(PlaybackAction::TogglePlay);
    let mut topics = Vec::new();
    for _ in 0..6 {
        tab.act(PlaybackAction::Elapse(0.4));
        topics.push(tab.frame().messages[0].topic.clone());
    }
    assert_eq!(
        topics,
        ["offer", "offer", "accept", "accept", "launch", "launch"]
    );

    let mut tab = Tab::at("#gallery=one-offer&step=3");
    tab.act(PlaybackAction::TogglePlay);
    for _ in 0..20 {
        tab.act(PlaybackAction::Elapse(1.0));
    }
    assert!(!tab.page.playback().is_playing());
    assert_eq!(
        Some(tab.frame().moment.time),
        tab.page.story().question_time()
    );
}

#[test]
fn like_messages_share_a_card_and_a_filter_counts_down() {
    let mut tab = Tab::with(
        "duration = 9\nagents.n = { count = 30, resources = 'cpus:1;mem:512' }\n\
         frameworks.idle = { kind = 'custom', start = '2.5secs', refuse_seconds = 5 }\n",
    );
    tab.seek(2.0);
    let titles: Vec<String> = (0..3)
        .map(|_| tab.next_message().messages[0].title.clone())
        .collect();
    assert_eq!(titles, ["SUBSCRIBE", "OFFER × 30", "DECLINE × 30"]);
    assert_eq!(
        tab.frame().caption.to_string(),
        "idle declines 30 offers because it has nothing to run, and filters them out for 5 s."
    );
    // The filters were set just after 2.5 s, so about three of their five seconds are left.
    tab.seek(4.5);
    let filter = tab.frame().frameworks[0].filter.clone().unwrap();
    assert_eq!(filter.text, "30 filters: 3.1 s left");
    assert!((filter.left - 3.0 / 5.0).abs() < 0.01);
}

#[test]
fn a_dropped_message_dies_and_leaves_a_ghost() {
    let mut tab = Tab::with(
        "duration = 9\nagents.n.resources = 'cpus:2;mem:512'\n\
         frameworks.f = { kind = 'custom', suppress_when_idle = true, work.job.duration = 3 }\n\
         events.loss = { at = 2, do = 'drop', state = 'TASK_FINISHED', receiver = 'master' }\n",
    );
    tab.seek(2.5);
    let frame = tab.next_message();
    assert_eq!(frame.messages.len(), 1);
    assert!(frame.messages[0].is_lost);
    assert_eq!(
        frame.caption.to_string(),
        "The TASK_FINISHED from n is lost, because the scenario drops such messages."
    );
    assert_eq!(cpu_blocks(&frame), [(BlockKind::Ghost, 0.5)]);
}

#[test]
fn a_written_off_task_still_shows_as_running() {
    let frame = Tab::at("#gallery=partition&t=420").frame();
    assert_eq!(frame.frameworks[0].workloads[0].reading, "4 running");
    assert_eq!(
        frame.frameworks[0].belief.as_deref(),
        Some("Misses 1 live task")
    );
    assert_eq!(
        frame.caption.to_string(),
        "4 tasks are running, and Mesos has written 1 of them off."
    );
}

#[test]
fn a_master_crash_frees_no_task() {
    let text = gallery::find("drf").unwrap().to_owned();
    let mut tab = Tab::with(&(text + "[events.crash]\nat = 10\ndo = 'crash'\ntarget = 'master'\n"));
    tab.seek(12.0);
    let frame = tab.frame();
    assert_eq!(cpu_blocks(&frame).len(), 5);
    assert_eq!(frame.frameworks[0].share.used, "unknown");
    let details = tab.inspect("agents.machine");
    assert!(
        details.contains(r#""In use", value: "9 CPUs, 14 GB""#),
        "{details}"
    );
}

#[test]
fn the_inspector_follows_weights_and_pauses() {
    let text = gallery::find("roles").unwrap().to_owned();
    let events = "[events.w]\nat = 5\ndo = 'set-weight'\ntarget = 'roles.ads'\nweight = 7\n\
                  [events.p]\nat = 6\ndo = 'pause'\ntarget = 'allocator'\nfor = 20\n";
    let mut tab = Tab::with(&(text + events));
    tab.seek(15.0);
    assert!(tab.inspect("roles.ads").contains(r#""Weight", value: "7""#));
    assert!(
        tab.inspect("frameworks.ads")
            .contains("The allocator is paused")
    );
    assert!(tab.inspect("executors.0.999").contains("Executor #999"));
}

#[test]
fn asset_fairness_names_its_own_measure() {
    let frame = Tab::at("#gallery=asset-fairness&t=1000").frame();
    // b holds two fifths of each of the two resources.
    let share = &frame.frameworks[1].share;
    assert_eq!((&*share.measure, &*share.used), ("Sum of shares", "4/5"));
}
