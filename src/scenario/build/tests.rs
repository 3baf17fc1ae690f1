//! Groups are checked without being expanded, and the model's defaults are those of a file.

use std::fmt::Debug;
use std::rc::Rc;

use super::roster::MEMBERS_MADE;
use crate::model::settings::Values;
use crate::model::{
    AgentSpec, AllocatorConfig, App, Costs, CustomPreset, CustomSpec, FrameworkKind, FrameworkSpec,
    JenkinsSpec, MarathonSpec, MasterConfig, SparkSpec, Work,
};
use crate::scenario::{Document, Draft, Scenario};
use crate::units::{Catalog, Time, Version};

fn scenario(text: &str) -> Scenario {
    Document::parse(text).unwrap().scenario(None, &[]).unwrap()
}

fn errors(text: &str) -> String {
    Draft::new(text).problems.to_string()
}

fn has_note(text: &str, message: &str) -> bool {
    let mut problems = Draft::new(text).problems.0.into_iter();
    problems.any(|problem| !problem.is_error && problem.message == message)
}

/// A scenario that refers to its members in every way that a file can.
fn with_groups_of(agents: u64, frameworks: u64) -> String {
    format!(
        "
        agents.w = {{ count = {agents}, resources = 'cpus:4;mem:4096', start_jitter = 0 }}
        agents.w-2.attributes = 'rack:a'
        frameworks.m = {{ kind = 'marathon', apps.ci = {{}}, apps.web.running_on = 'agents.w-3' }}
        frameworks.j.kind = 'jenkins'
        frameworks.j.count = {frameworks}
        frameworks.j.launched_by = 'frameworks.m.apps.ci'
        events.all = {{ at = 1, do = 'crash', target = 'agents', hosting = 'frameworks.j' }}
        events.one = {{ at = 2, do = 'drop', sender = 'agents.w-4', receiver = 'frameworks.j-4' }}
        events.more = {{ at = 3, do = 'add-agents', target = 'agents.w', count = {agents} }}
        events.scale = {{ at = 4, do = 'scale', target = 'frameworks.m.apps.web' }}
        story = [{{ title = 'Dangling', select = 'agents.nobody' }}]
        what_if.a.agents.w.resources = 'cpus:8;mem:4096'
        what_if.b.master.version = '1.4'
        "
    )
}

/// How many members it takes to check a text and to outline it.
fn members_made_by_checking(text: &str) -> u64 {
    let before = MEMBERS_MADE.get();
    let document = Document::parse(text).unwrap();
    assert_eq!(document.outline(Some("a")).unwrap().events.len(), 4);
    MEMBERS_MADE.get() - before
}

#[test]
fn checking_a_file_takes_no_more_work_for_larger_groups() {
    let small = with_groups_of(5, 5);
    let large = with_groups_of(100_000, 19_999);
    assert_eq!(
        members_made_by_checking(&large),
        members_made_by_checking(&small)
    );
    assert_eq!(Draft::new(&large).problems, Draft::new(&small).problems);
    assert_eq!(scenario(&small).agents.len(), 5 + 5);
}

#[test]
fn a_path_may_name_exactly_the_members_that_there_will_be() {
    let with_target = |target: &str| {
        errors(&format!(
            "agents.w = {{ count = 3, resources = 'cpus:1' }}
            agents.none = {{ count = 0, resources = 'cpus:1' }}
            events.add = {{ at = 1, do = 'add-agents', target = 'agents.w', every = 1, times = 2 }}
            events.crash = {{ at = 9, do = 'crash', target = 'agents.{target}' }}"
        ))
    };
    for target in ["w", "w-1", "w-3", "w-5"] {
        assert_eq!(with_target(target), "");
    }
    for target in ["w-0", "w-01", "w-6", "none", "none-1"] {
        assert!(with_target(target).contains("names nothing"), "{target}");
    }
}

#[test]
fn added_agents_take_the_first_free_names() {
    let built = scenario(
        "
        agents.w = { count = 1, resources = 'cpus:1' }
        agents.w-3 = { resources = 'cpus:2', start = 5 }
        events.b = { at = 7, do = 'add-agents', target = 'agents.w' }

        [events.a]
        do = 'add-agents'
        target = 'agents.w'
        count = 2
        at = 10
        every = 10
        times = 2
        ",
    );
    let names: Vec<&str> = built.agents.iter().map(|agent| &*agent.name).collect();
    assert_eq!(names, ["w-1", "w-2", "w-3", "w-4", "w-5", "w-6", "w-7"]);
    let starts: Vec<Time> = built.agents.iter().map(|agent| agent.start).collect();
    let seconds = [0.0, 10.0, 5.0, 10.0, 20.0, 20.0, 7.0];
    assert_eq!(starts, seconds.map(Time::from_secs_f64));
}

#[test]
fn the_limit_counts_added_agents_but_not_overrides() {
    let with_added = |count: u64| {
        errors(&format!(
            "agents.w = {{ count = 199990, resources = 'cpus:1' }}
            agents.w-7.attributes = 'rack:a'
            events.add = {{ at = 1, do = 'add-agents', target = 'agents.w', count = {count} }}"
        ))
    };
    assert_eq!(with_added(10), "");
    assert!(with_added(11).contains("more than 200,000 agents"));
}

/// The model's structs cannot be compared directly, so this compares how they print.
#[track_caller]
fn assert_same(left: &dyn Debug, right: &dyn Debug) {
    assert_eq!(format!("{left:#?}"), format!("{right:#?}"));
}

#[test]
fn the_defaults_of_the_cluster_are_those_of_a_file() {
    let newest = scenario("agents.a.resources = ''");
    assert_same(&newest.master, &MasterConfig::default());
    assert_same(&newest.allocator, &AllocatorConfig::default());
    assert_same(&newest.costs, &Costs::default());
    assert_same(&newest.agents[0].spec, &AgentSpec::default());

    let old = scenario("master.version = '0.17'");
    assert_same(&old.master, &MasterConfig::for_version(Version(0, 17, 0)));
    assert_same(
        &old.allocator,
        &AllocatorConfig::for_version(Version(0, 17, 0)),
    );
}

#[test]
fn the_defaults_of_each_kind_of_framework_are_those_of_a_file() {
    let assert_builds = |settings: &str, kind: FrameworkKind, work: Vec<Rc<Work>>| {
        let built = scenario(&format!("frameworks.f = {{ {settings} }}"));
        assert_same(
            &built.frameworks[0].spec,
            &FrameworkSpec::with_defaults(kind, work),
        );
    };

    let custom = FrameworkKind::Custom(Rc::new(CustomSpec::default()));
    let job = Rc::new(Work::named("job"));
    assert_builds("kind = 'custom', work.job = {}", custom, vec![job]);

    let polite = CustomSpec::for_preset(CustomPreset::WellBehaved);
    let polite = FrameworkKind::Custom(Rc::new(polite));
    assert_builds(
        "kind = 'custom', preset = 'well-behaved'",
        polite,
        Vec::new(),
    );

    let jenkins = FrameworkKind::Jenkins(Rc::new(JenkinsSpec::default()));
    assert_builds("kind = 'jenkins'", jenkins, Vec::new());

    let mut marathon = MarathonSpec::default();
    marathon.add_app(
        App::named("web"),
        &Values::default(),
        &mut Catalog::default(),
    );
    let marathon = FrameworkKind::Marathon(Rc::new(marathon));
    assert_builds("kind = 'marathon', apps.web = {}", marathon, Vec::new());

    let spark = FrameworkKind::Spark(Rc::new(SparkSpec::for_version(Version(1, 6, 0))));
    assert_builds("kind = 'spark', version = '1.6'", spark, Vec::new());
}

#[test]
fn an_answer_beyond_the_choices_is_told_how_many_there_are() {
    for (choices, message) in [
        ("[]", "There are no choices."),
        ("['a']", "There is only 1 choice."),
        ("['a', 'b']", "There are only 2 choices."),
    ] {
        let text = format!("story = [{{ title = 'Guess', choices = {choices}, answer = 3 }}]");
        let errors = errors(&text);
        assert!(errors.contains(message), "{errors}");
    }
}

#[test]
fn a_setting_that_is_noted_as_ignored_has_no_effect() {
    let text = "
        agents.a.resources = 'cpus:1;mem:1GB'
        frameworks.m = { kind = 'marathon', apps.web = {} }
        events.grow = { at = 1, do = 'scale', target = 'frameworks.m.apps.web', instances = 2, pick = 1 }";
    assert!(has_note(text, "An event that does `scale` ignores this."));
    assert_eq!(scenario(text).events[0].pick, None);
}

#[test]
fn picking_from_no_target_is_noted() {
    let text = "events.loss = { at = 1, do = 'drop', pick = 1 }";
    assert!(has_note(text, "This has no effect without a `target`."));
}
