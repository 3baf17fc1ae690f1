use std::cell::RefCell;
use std::rc::Rc;
use std::time::Instant;

use offerlab::hooks::bench::{Workload, record};

/// As in the command line.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 7;
/// Agents, frameworks and variant; the real allocator's milliseconds of user CPU for a run and for its declines; its checksum.
const RECORDED: [(usize, usize, char, f64, f64, u64); 9] = [
    (1000, 200, 'a', 36.0, 26.0, 476777881),
    (1000, 200, 'b', 58.0, 31.0, 476777881),
    (1000, 200, 'c', 68.0, 34.0, 547251776),
    (5000, 1000, 'a', 382.0, 179.0, 565544796),
    (5000, 1000, 'b', 1422.0, 187.0, 565544796),
    (5000, 1000, 'c', 2002.0, 209.0, 556934380),
    (10000, 1000, 'a', 872.0, 409.0, 101278196),
    (10000, 1000, 'b', 2583.0, 384.0, 101278196),
    (10000, 1000, 'c', 4990.0, 443.0, 525764062),
];

pub fn run() {
    match &Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|argument| argument != "--bench"),
    )[..]
    {
        [mode, entry, rest @ ..] if mode == "alone" => alone(entry, rest),
        wanted => {
            let parts: [(&str, fn()); 3] = [
                ("allocator", allocator),
                ("events", events),
                ("memory", memory),
            ];
            parts
                .into_iter()
                .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|own| own == name))
                .for_each(|(_, part)| part());
        }
    }
}

fn seconds<Output>(work: impl FnOnce() -> Output) -> (f64, Output) {
    let start = Instant::now();
    let output = work();
    (start.elapsed().as_secs_f64(), output)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn allocator() {
    println!(
        "| Workload | Real cycle, ms | Ours, ms | Times faster | The run alone |\n|---|---|---|---|---|"
    );
    for (agents, frameworks, variant, real_run, real_declines, recorded) in RECORDED {
        let rounds = Vec::from_iter((0..ROUNDS).map(|_| {
            let (mut workload, mut run, mut declines, mut checksum) =
                (Workload::new(agents, frameworks, variant), 0.0, 0.0, 0);
            for _ in 0..10 {
                run += seconds(|| workload.allocate()).0;
                checksum += workload.checksum();
                declines += seconds(|| workload.decline_all()).0;
            }
            assert_eq!(
                checksum % 1_000_000_007,
                recorded,
                "it must decide as the real allocator did"
            );
            (run * 100.0, (run + declines) * 100.0)
        }));
        let (run, cycle, real) = (
            median(rounds.iter().map(|round| round.0)),
            median(rounds.iter().map(|round| round.1)),
            real_run + real_declines,
        );
        println!(
            "| {agents} × {frameworks} {variant} | {real} | {cycle:.2} | {:.0} | {:.0} |",
            real / cycle,
            real_run / run
        );
    }
}

#[derive(Clone, serde::Serialize)]
struct Empty;

struct Relay {
    context: simcore::SimulationContext,
    next: simcore::Id,
}

impl simcore::EventHandler for Relay {
    fn on(&mut self, _: simcore::Event) {
        self.context
            .emit(Empty, self.next, 0.001 + f64::from(self.next % 7) * 1e-4);
    }
}

/// A ring of 200 actors, each with one message in flight.
fn simcore_rate() -> f64 {
    const EVENTS: u32 = 3_000_000;
    let mut simulation = simcore::Simulation::new(1);
    for index in 0..200 {
        let (name, next) = (format!("actor-{index}"), (index + 1) % 200);
        let context = simulation.create_context(&name);
        context.emit_self(Empty, 0.0);
        simulation.add_handler(name, Rc::new(RefCell::new(Relay { context, next })));
    }
    f64::from(EVENTS) / seconds(|| simulation.steps(EVENTS.into())).0
}

fn events() {
    let rounds = Vec::from_iter((0..ROUNDS).map(|_| {
        let (took, events) = seconds(|| record("offer-backlog", None, &[]));
        (events as f64 / took / 1e6, simcore_rate() / 1e6, took)
    }));
    let [ours, theirs, took] = [0, 1, 2].map(|index| {
        median(
            rounds
                .iter()
                .map(|round| [round.0, round.1, round.2][index]),
        )
    });
    println!(
        "offer-backlog: {took:.2} s, {ours:.2} million events a second; simcore: {theirs:.2} million; ratio {:.2}",
        ours / theirs
    );
}

/// Peak memory is the process's, so each run has one to itself.
fn memory() {
    for arguments in [
        &[
            "offer-backlog",
            "healthy",
            "duration=2.4hrs",
            "max_events=1e10",
        ][..],
        &[
            "offer-backlog",
            "healthy",
            "duration=24hrs",
            "max_events=1e10",
        ],
        &["datacentre"],
    ] {
        assert!(
            std::process::Command::new(std::env::current_exe().unwrap())
                .arg("alone")
                .args(arguments)
                .status()
                .unwrap()
                .success()
        );
    }
}

fn alone(entry: &str, rest: &[String]) {
    let (took, events) = seconds(|| {
        record(
            entry,
            rest.first().map(String::as_str),
            rest.get(1..).unwrap_or_default(),
        )
    });
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .unwrap_or("unknown")
        .trim();
    println!(
        "{entry} {}: {events} events in {took:.1} s, peak memory {peak}",
        rest.join(" ")
    );
}
