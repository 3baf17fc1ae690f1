use super::Tab;
use crate::analysis::experiment::remedies::Grade;
use crate::scenario::FindingKind;
use crate::views::Action;

#[test]
fn a_remedy_is_tried_and_kept_as_a_what_if_that_clears_the_finding() {
    let mut tab = Tab::at("#gallery=executor-placement");
    let (_, rows) = tab
        .act(Action::Advise(Some(FindingKind::UnevenExecutors)))
        .page
        .advice()
        .unwrap();
    let grades: Vec<_> = rows
        .iter()
        .map(|row| (&*row.remedy.title, row.effect.as_ref().unwrap().grade))
        .collect();
    assert_eq!(
        grades[0],
        ("Spark 2.0, with spark.executor.cores", Grade::Cures)
    );
    assert!(grades.contains(&("Set spark.executor.cores", Grade::NoEffect)));
    tab.act(Action::KeepRemedy(rows[0].index));
    assert_eq!(tab.page.what_if.as_deref(), Some("remedy"));
    assert_eq!(tab.page.status.as_ref().unwrap().summary.findings, []);
}

#[test]
fn a_comparison_follows_the_playhead_and_is_part_of_the_link() {
    let mut sender = Tab::at("#gallery=drf&t=12");
    sender.act(Action::Compare(Some(Some("greedy".into()))));
    let tab = Tab::at(&format!("#{}", sender.page.link().fragment()));
    let other = tab.page.comparison.as_ref().unwrap();
    assert_eq!(other.frame.as_ref().unwrap().moment, tab.page.moment);
    assert_eq!(
        other.differences[0],
        ["frameworks.a.tasks_per_offer", "1", "none"]
    );
    // Both make the same first offer, once the agent has registered, and differ in what is launched on it.
    let first = tab.page.divergence().unwrap().unwrap();
    assert!(
        (1.5..2.6).contains(&first.at.secs_f64())
            && first.next[1].ends_with(&format!("TASK_STAGING at {}", first.at.clock(3))),
        "{first:?}"
    );
    let fairness = |status: &Option<std::rc::Rc<crate::views::Status>>| {
        status.as_ref().unwrap().summary.scores.fairness
    };
    assert!(fairness(&other.status) < fairness(&tab.page.status));
}

#[test]
fn a_new_what_if_is_made_of_the_edits_so_far() {
    let mut tab = Tab::at("#gallery=drf");
    let (text, digest) = (tab.page.editor.draft.text.clone(), tab.digest());
    let edited = tab
        .set("agents.machine.resources", "cpus:18;mem:36GB")
        .set("frameworks.a.start", "5s")
        .digest();
    assert_eq!(tab.act(Action::AddWhatIf).digest(), edited);
    assert_eq!(tab.act(Action::ChooseWhatIf(None)).digest(), digest);
    assert!(
        text.lines()
            .all(|line| tab.page.editor.draft.text.contains(line))
    );
}

#[test]
fn an_allocation_opens_with_the_shares_before_and_after() {
    let frame = Tab::at("#gallery=drf&t=15&select=allocator.machine").frame();
    let steps = frame
        .details
        .unwrap()
        .allocation
        .unwrap()
        .agents
        .remove(0)
        .steps
        .unwrap();
    // The last 4 GB take a from 12 to 16 of 18, and leave b at 6 CPUs of 9.
    let row = |name: &str| steps[0].shares.iter().find(|row| row[0] == name).unwrap()[1..].to_vec();
    assert!(steps[0].sentence.to_string().starts_with("Granted 4 GB to"));
    let is_to_a = steps[0].sentence.to_string().ends_with(" a.");
    assert_eq!(
        row("a"),
        ["66.7 %", if is_to_a { "88.9 %" } else { "66.7 %" }]
    );
    assert_eq!(row("b"), ["66.7 %", "66.7 %"]);
}

#[test]
fn an_ended_executor_says_why() {
    let frame = Tab::at("#gallery=one-offer&t=7&select=executors.0.0").frame();
    assert!(
        frame.details.unwrap().why.unwrap().1[0]
            .to_string()
            .starts_with("Its task finished.")
    );
}
