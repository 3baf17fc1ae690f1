//! Long work, with its progress on standard error. Nothing is shown unless that is a terminal.

use std::rc::Rc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::analysis::Outcome;
use crate::analysis::experiment::parallel;
use crate::analysis::experiment::runs::Runs;
use crate::analysis::experiment::trial::Trial;
use crate::scenario::Scenario;

const REDRAW_INTERVAL: Duration = Duration::from_millis(150);

/// A line that stays on the terminal until it is dropped.
fn show(template: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are ours");
    let bar = ProgressBar::new(length)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(REDRAW_INTERVAL);
    }
    bar
}

/// Does work whose length is not known, under a word such as `Checking`.
pub fn busy<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    let _spinner = show(&format!("{{spinner}} {doing} {{elapsed}}"), 0);
    work()
}

/// Runs a scenario to its end.
pub fn simulate(scenario: Rc<Scenario>) -> Outcome {
    let end = scenario.end;
    let bar = show("{bar:30} {msg} simulated", end.nanos());
    Outcome::simulate(scenario, &mut (), |now| {
        bar.set_position(now.nanos());
        bar.set_message(format!("{} of {}", now.clock(0), end.clock(0)));
    })
}

/// Does `work` on each item, on all cores.
pub fn map_with_progress<Item: Sync, Output: Send>(
    items: &[Item],
    plural: &str,
    work: impl Fn(&Item) -> Output + Send + Sync,
) -> Vec<Output> {
    map_on(&counter(plural), items, work)
}

/// Calls `ask`, and makes the trials that it wanted, until it wants no more.
pub fn with_all_runs<T>(runs: &mut Runs, mut ask: impl FnMut(&mut Runs) -> T) -> T {
    let bar = counter("runs");
    let document = runs.document();
    let document = &*document;
    loop {
        let answer = ask(runs);
        let (wanted, _) = runs.take_wanted();
        if wanted.is_empty() {
            return answer;
        }
        let results = map_on(&bar, &wanted, |variant| Trial::run(document, variant));
        for (variant, result) in wanted.into_iter().zip(results) {
            runs.record(variant, result);
        }
    }
}

fn counter(plural: &str) -> ProgressBar {
    show(&format!("{{bar:30}} {{pos}} of {{len}} {plural}"), 0)
}

fn map_on<Item: Sync, Output: Send>(
    bar: &ProgressBar,
    items: &[Item],
    work: impl Fn(&Item) -> Output + Send + Sync,
) -> Vec<Output> {
    bar.inc_length(items.len() as u64);
    parallel::map(items.iter().collect(), |item| {
        let output = work(item);
        bar.inc(1);
        output
    })
}
