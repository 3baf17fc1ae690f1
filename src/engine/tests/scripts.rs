//! Scripted frameworks, over generated scenarios.

use std::rc::Rc;

use proptest::prelude::*;

use super::generated::{cluster, faults};
use super::invariants::assert_snapshots_agree;
use crate::analysis::Outcome;
use crate::scenario::Document;
use crate::scenario::scripts::EXAMPLE_SCRIPTS;
use crate::scenario::tests::seeded;

/// What a generated custom framework may have, and a first-fit script does not do.
const POLICIES: [&str; 6] = [
    "preset = 'aurora', ",
    "preset = 'well-behaved', ",
    "hold = '4s', merge_offers = true, ",
    "placement = 'spread', ",
    "placement = 'best-fit', ",
    "gang = true, ",
];

/// It keeps a closure that has captured a variable, offers and tasks, and uses timers and draws.
const RESTLESS: &str = r#"
fn on_start() {
    let count = [0];
    this.count = count;
    this.next = || { count[0] += 1; count[0] };
    this.running = [];
    after(1.5, #{ round: 1 });
}
fn on_offers(offers, queue) {
    this.count[0] += this.next.call();
    for offer in offers {
        for task in queue {
            if offer.fits(task) && random() < 0.7 { launch(task, offer); }
        }
        if this.count[0] % 3 == 0 { hold(offer); }
    }
}
fn on_update(task, state) {
    if state == "TASK_RUNNING" { this.running.push(task); }
}
fn on_timer(tag) {
    for offer in held_offers() { decline(offer, sin(now()) ** 2); }
    if tag.round % 4 == 0 && !this.running.is_empty() { kill(this.running.pop()); }
    tag.round += 1;
    after(1.5, tag);
}
"#;

fn without_policies(cluster: &str) -> String {
    let first_fit = POLICIES
        .iter()
        .fold(cluster.to_owned(), |text, policy| text.replace(policy, ""));
    format!("max_events = 6000\n{first_fit}")
}

fn with_script(text: &str, script: &str) -> String {
    text.replace(
        "kind = 'custom'",
        &format!("kind = 'script', script = '''{script}'''"),
    )
}

/// The digest covers every offer, and the agent and the time of every task.
fn digest(text: &str) -> String {
    let scenario = Document::parse(text).unwrap().scenario(None, &[]).unwrap();
    let recorder = Outcome::simulate(Rc::new(scenario), &mut (), |_| {}).recorder;
    assert!(!recorder.has_failed(), "{:?}", recorder.stop_notice());
    recorder.digest()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_first_fit_script_does_exactly_what_custom_does(cluster in cluster(), faults in faults()) {
        let custom = without_policies(&cluster) + faults.as_str();
        prop_assert_eq!(digest(&with_script(&custom, EXAMPLE_SCRIPTS[0].source)), digest(&custom));
    }

    #[test]
    fn a_scripted_run_restored_from_any_snapshot_has_the_same_digest(
        cluster in cluster(),
        faults in faults(),
        example in 0..2 * EXAMPLE_SCRIPTS.len(),
        spacing in 200..500u64,
    ) {
        let script = EXAMPLE_SCRIPTS.get(example).map_or(RESTLESS, |example| example.source);
        let text = with_script(&without_policies(&cluster), script) + faults.as_str();
        digest(&text);
        assert_snapshots_agree(&text, spacing);
    }
}
