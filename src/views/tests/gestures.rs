//! Building on the stage.

use super::Tab;
use crate::analysis::StepUnit;
use crate::views::frame::agents::{ZoneId, ZoneKind};
use crate::views::gestures::{Gesture, NewCluster, StageMenu, Subject, TEMPLATES};
use crate::views::selection::Selection;
use crate::views::{Action, PlaybackAction, PlayheadMove, ScenarioAction};

fn new_cluster(zones: &str, agents: &str) -> Tab {
    let plan = NewCluster::parse(&[zones, agents, "16", "64"].map(String::from)).unwrap();
    let mut tab = Tab::at("#gallery=drf");
    tab.act(Action::NewCluster(plan));
    tab
}

fn zone(value: &str) -> ZoneId {
    ZoneId {
        attribute: "zone".into(),
        value: value.into(),
    }
}

impl Tab {
    fn menu(&self, subject: &Subject) -> StageMenu {
        let scenario = self.page.scenario();
        let tree = scenario
            .editor()
            .draft()
            .resolved(scenario.what_if())
            .unwrap();
        StageMenu::new(subject, &tree, &self.frame()).unwrap()
    }

    fn pick(&mut self, subject: &Subject, label: &str) {
        let mut commands = self.menu(subject).commands.into_iter().flatten();
        self.act(
            commands
                .find(|command| command.label == label)
                .unwrap()
                .action,
        );
    }

    fn fill(&mut self, subject: &Subject, label: &str, text: &str) {
        let mut fields = self.menu(subject).fields.into_iter();
        self.act(
            fields
                .find(|field| field.label == label)
                .unwrap()
                .gesture(text),
        );
    }

    fn zone_sizes(&self) -> Vec<(String, usize)> {
        self.frame()
            .agents
            .zones
            .into_iter()
            .map(|zone| (zone.title, zone.agents))
            .collect()
    }
}

fn sizes(expected: &[(&str, usize)]) -> Vec<(String, usize)> {
    expected
        .iter()
        .map(|(value, agents)| (format!("Zone {value}"), *agents))
        .collect()
}

#[test]
fn a_lost_zone_takes_its_third_of_a_spread_service_and_comes_back() {
    let mut tab = new_cluster("3", "20");
    tab.act(Gesture::AddService);
    let web = Subject::Workload("frameworks.marathon.apps.web".parse().unwrap());
    tab.fill(&web, "Where they run", "hostname:UNIQUE");
    assert_eq!(tab.frame().frameworks[0].workloads[0].reading, "60 of 60");

    let zone_a = Subject::Zone(ZoneKind::With(zone("a")));
    tab.pick(&zone_a, "Fail this zone now");
    let frame = tab.frame();
    assert_eq!(frame.frameworks[0].workloads[0].reading, "40 of 60");
    assert_eq!(
        frame.frameworks[0].belief.as_deref(),
        Some("Believes in 20 dead tasks")
    );
    assert_eq!(
        frame.agents.zones[0].belief.as_deref(),
        Some("The master has not noticed yet.")
    );
    assert_eq!(
        frame.caption.to_string(),
        "The scenario cuts the power to the 20 agents of zone a."
    );
    // One instance of 2 CPUs is on each agent of 16.
    assert_eq!(frame.agents.zones[1].status, "13 % of CPUs used");

    tab.seek(480.0);
    assert_eq!(
        tab.frame().caption.to_string(),
        "web is 20 instances short, and has been short for 4 min. web allows one instance on each \
         host, and all 40 hosts that are up have one."
    );
    tab.pick(&zone_a, "Start it again now");
    tab.seek(900.0);
    assert_eq!(tab.frame().frameworks[0].workloads[0].reading, "60 of 60");
}

#[test]
fn zones_are_added_resized_and_removed_one_undo_at_a_time() {
    let mut tab = new_cluster("2", "3");
    let start = tab.text();
    let steps = [
        (
            Gesture::AddZone(Some("zone".into())),
            sizes(&[("a", 3), ("b", 3), ("c", 3)]),
        ),
        (
            Gesture::ChangeCount("b".into(), 1),
            sizes(&[("a", 3), ("b", 4), ("c", 3)]),
        ),
        (
            Gesture::ChangeCount("b".into(), 1),
            sizes(&[("a", 3), ("b", 5), ("c", 3)]),
        ),
        (
            Gesture::MoveAgent {
                agent: "a-1".into(),
                group: "a".into(),
                to: zone("c"),
            },
            sizes(&[("a", 2), ("b", 5), ("c", 4)]),
        ),
        (
            Gesture::AddAgents(Some(zone("a"))),
            sizes(&[("a", 6), ("b", 5), ("c", 4)]),
        ),
        (
            Gesture::MoveGroup("a2".into(), zone("b")),
            sizes(&[("a", 2), ("b", 9), ("c", 4)]),
        ),
        (Gesture::RemoveZone(zone("b")), sizes(&[("a", 2), ("c", 4)])),
    ];
    for (gesture, expected) in &steps {
        tab.act(gesture.clone());
        assert_eq!(tab.zone_sizes(), *expected, "{gesture:?}");
    }
    for _ in &steps {
        assert_ne!(tab.text(), start);
        tab.act(ScenarioAction::Undo);
    }
    assert_eq!(tab.text(), start);
}

#[test]
fn a_moved_agent_keeps_its_size() {
    let mut tab = new_cluster("2", "3");
    tab.fill(&Subject::Group("a".into()), "GB of memory in each", "8");
    tab.pick(&Subject::Agent("a-2".into()), "Move to zone b");
    let entries = &tab.frame().agents.zones[1].entries;
    let entries: Vec<_> = entries
        .iter()
        .map(|entry| (entry.count, entry.size.as_str()))
        .collect();
    assert_eq!(entries, [(1, "16 CPUs, 8 GB"), (3, "16 CPUs, 64 GB")]);
}

#[test]
fn a_cluster_with_no_zones_gets_two() {
    let mut tab = Tab::at("#gallery=drf&what-if=greedy");
    tab.act(Gesture::AddZone(None));
    assert_eq!(tab.zone_sizes(), sizes(&[("a", 1), ("b", 1)]));
    tab.act(ScenarioAction::ChooseWhatIf(None));
    assert_eq!(tab.zone_sizes(), [("Agents".to_owned(), 1)]);
}

#[test]
fn a_framework_joins_a_team_and_leaves_it_under_a_what_if() {
    let mut tab = new_cluster("1", "2");
    for gesture in [Gesture::AddSpark(None), Gesture::AddTeam] {
        tab.act(gesture);
    }
    assert_eq!(tab.frame().empty_teams.len(), 1);
    let spark = Subject::Framework("spark".into());
    tab.pick(&spark, "Move to team analytics");
    tab.fill(&Subject::Team("analytics".into()), "CPUs at most", "4");
    assert_eq!(
        tab.frame().frameworks[0].team.as_ref().unwrap().terms,
        "limit 4 CPUs"
    );

    tab.act(ScenarioAction::AddWhatIf);
    tab.pick(&spark, "Leave team analytics");
    assert_eq!(tab.frame().frameworks[0].team, None);
}

#[test]
fn a_gesture_that_would_break_the_scenario_is_refused_with_the_reason() {
    let mut tab = new_cluster("1", "2");
    let text = tab.text();
    tab.act(Gesture::SetCount("a".into(), "many".into()));
    assert_eq!(tab.text(), text);
    assert!(tab.notice().contains("many"), "{}", tab.notice());

    let error = NewCluster::parse(&["2.5", "1", "1", "1"].map(String::from)).unwrap_err();
    assert_eq!(error, "“Zones” must be a whole number from 1 to 26.");
}

#[test]
fn every_template_has_work_running_when_it_opens_and_no_finding() {
    for template in &TEMPLATES {
        let mut tab = Tab::at("#gallery=drf");
        tab.act(Action::NewCluster((template.plan)()));
        let cards = tab.frame().frameworks;
        assert!(
            cards.iter().all(|card| card.share.used_part > 0.0),
            "{}",
            template.title
        );
        assert_eq!(
            tab.page.main_run().status().unwrap().summary.findings,
            [],
            "{}",
            template.title
        );
    }
}

#[test]
fn an_intervention_after_a_step_shows_at_once_and_rewinds_nothing() {
    let mut tab = Tab::at("#gallery=drf&t=2.9");
    tab.act(PlaybackAction::Step(PlayheadMove::Forward(
        StepUnit::Message,
    )));
    let before = tab.frame();
    tab.act(Action::Select(Some(Selection::Agent("machine".into()))));
    tab.pick(&Subject::Agent("machine".into()), "Fail this agent now");
    let after = tab.frame();
    assert!(after.events > before.events);
    assert_eq!(
        after.master.outstanding_offers,
        before.master.outstanding_offers
    );
    assert_eq!(after.agents.zones[0].trouble.as_deref(), Some("down"));
}

#[test]
fn a_fault_at_the_end_of_the_run_makes_the_run_longer() {
    let mut tab = Tab::at("#gallery=drf&t=20");
    tab.pick(&Subject::Agent("machine".into()), "Cut it off now");
    assert_eq!(tab.page.main_run().outline().end.secs_f64(), 40.0);
    assert!(tab.notice().contains("00:40"));
}
