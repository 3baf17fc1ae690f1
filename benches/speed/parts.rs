//! Chooses the parts of the benchmark to run, and holds what they share.

mod allocator;
mod growth;
mod memory;

use std::time::Instant;

/// The command line uses the same memory allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Each figure is the median of this many rounds.
const ROUNDS: usize = 7;

pub fn run() {
    let mut arguments: Vec<String> = std::env::args().skip(1).collect();
    // Cargo passes this to every benchmark.
    arguments.retain(|argument| argument != "--bench");

    if let [mode, rest @ ..] = arguments.as_slice()
        && mode == memory::CHILD_MODE
    {
        memory::run_child(rest);
        return;
    }
    if let [mode, name, size] = arguments.as_slice()
        && mode == growth::CHILD_MODE
    {
        growth::run_child(name, size.parse().expect("a size is a number"));
        return;
    }
    let is_wanted = |part: &str| arguments.is_empty() || arguments.iter().any(|name| name == part);
    if is_wanted("allocator") {
        allocator::run();
    }
    if is_wanted("growth") {
        growth::run();
    }
    if is_wanted("memory") {
        memory::run();
    }
}

/// How many seconds the work takes.
fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
