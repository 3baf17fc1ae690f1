//! Our allocator's time for a cycle, against the recorded times of Mesos 1.11.0's.

use offerlab::hooks::bench::Workload;

use super::{ROUNDS, median, time};

/// The real allocator's checksum is of this many cycles, modulo this prime.
const CYCLES: u32 = 10;
const CHECKSUM_MODULUS: u64 = 1_000_000_007;

/// A workload, and what the real allocator made of it.
struct Recorded {
    agents: usize,
    frameworks: usize,
    /// In `a` the frameworks share a role, in `b` each has its own, and in `c` some have quota.
    variant: char,
    /// User CPU for one run over every agent.
    run_millis: f64,
    /// User CPU for declining every offer of that run.
    declines_millis: f64,
    checksum: u64,
}

const fn recorded(
    agents: usize,
    frameworks: usize,
    variant: char,
    run_millis: f64,
    declines_millis: f64,
    checksum: u64,
) -> Recorded {
    Recorded {
        agents,
        frameworks,
        variant,
        run_millis,
        declines_millis,
        checksum,
    }
}

const RECORDED: [Recorded; 9] = [
    recorded(1000, 200, 'a', 36.0, 26.0, 476777881),
    recorded(1000, 200, 'b', 58.0, 31.0, 476777881),
    recorded(1000, 200, 'c', 68.0, 34.0, 547251776),
    recorded(5000, 1000, 'a', 382.0, 179.0, 565544796),
    recorded(5000, 1000, 'b', 1422.0, 187.0, 565544796),
    recorded(5000, 1000, 'c', 2002.0, 209.0, 556934380),
    recorded(10000, 1000, 'a', 872.0, 409.0, 101278196),
    recorded(10000, 1000, 'b', 2583.0, 384.0, 101278196),
    recorded(10000, 1000, 'c', 4990.0, 443.0, 525764062),
];

/// The mean times of one round's cycles.
struct Round {
    run_millis: f64,
    cycle_millis: f64,
}

pub fn run() {
    println!("| Workload | Real cycle, ms | Ours, ms | Times faster | The run alone |");
    println!("|---|---|---|---|---|");
    for real in &RECORDED {
        let rounds: Vec<Round> = (0..ROUNDS).map(|_| run_round(real)).collect();
        let our_run = median(rounds.iter().map(|round| round.run_millis).collect());
        let our_cycle = median(rounds.iter().map(|round| round.cycle_millis).collect());
        let real_cycle = real.run_millis + real.declines_millis;
        println!(
            "| {} × {} {} | {real_cycle} | {our_cycle:.2} | {:.0} | {:.0} |",
            real.agents,
            real.frameworks,
            real.variant,
            real_cycle / our_cycle,
            real.run_millis / our_run
        );
    }
}

fn run_round(real: &Recorded) -> Round {
    let mut workload = Workload::new(real.agents, real.frameworks, real.variant);
    let mut run_seconds = 0.0;
    let mut declines_seconds = 0.0;
    let mut checksum = 0;
    for _ in 0..CYCLES {
        run_seconds += time(|| workload.allocate());
        checksum += workload.checksum();
        declines_seconds += time(|| workload.decline_all());
    }
    assert_eq!(
        checksum % CHECKSUM_MODULUS,
        real.checksum,
        "it must decide as the real allocator did"
    );

    let millis_per_cycle = |seconds: f64| seconds * 1000.0 / f64::from(CYCLES);
    Round {
        run_millis: millis_per_cycle(run_seconds),
        cycle_millis: millis_per_cycle(run_seconds + declines_seconds),
    }
}
