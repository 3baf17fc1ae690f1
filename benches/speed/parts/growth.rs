//! The time and memory of scenarios at two sizes, one ten times the other, in each dimension.

use std::env;
use std::process::Command;

use offerlab::hooks::bench::record_text;

use super::memory::peak_memory;
use super::time;

/// The first argument of a process that runs one size of one dimension.
pub const CHILD_MODE: &str = "grown";

/// A way in which a scenario can grow: its name, the smaller size, and the scenario of any size.
type Dimension = (&'static str, u64, fn(u64) -> String);

const DIMENSIONS: [Dimension; 17] = [
    ("agents", 2000, |size| {
        busy(size, "", &format!("tasks = {}, duration = 30", 16 * size))
    }),
    ("frameworks", 200, |size| {
        busy(
            size,
            &format!("count = {size}"),
            "tasks = 16, duration = 30",
        )
    }),
    ("held-offers", 500, |size| {
        busy(
            size,
            "preset = 'aurora'",
            &format!("rate = {}, duration = 20", size / 20),
        )
    }),
    ("best-fit", 1000, |size| {
        busy(
            size,
            "placement = 'best-fit'",
            &format!("tasks = {}, duration = 200", 4 * size),
        )
    }),
    ("gang", 500, gang),
    ("in-place", 5000, |size| {
        busy(
            size,
            "",
            &format!("tasks = {size}, duration = 200, running_on = ['agents.w']"),
        )
    }),
    ("backlog", 3600, |size| {
        overloaded(size, "rate = 1, duration = 600")
    }),
    ("gang-backlog", 3600, |size| {
        overloaded(size, "rate = 1, tasks = 3, gang = true, duration = 600")
    }),
    ("listed-backlog", 3600, listed_backlog),
    ("builds", 100, builds),
    ("quota-roles", 100, quota_roles),
    ("services", 200, services),
    ("work-entries", 300, work_entries),
    ("overrides", 1000, overrides),
    ("entries", 5000, entries),
    ("events", 100, events),
    ("what-ifs", 20, what_ifs),
];

pub fn run() {
    let program = env::current_exe().expect("the benchmark knows its own path");
    for (name, size, _) in DIMENSIONS {
        for size in [size, 10 * size] {
            let status = Command::new(&program)
                .args([CHILD_MODE, name, &size.to_string()])
                .status();
            assert!(status.expect("the benchmark can start itself").success());
        }
    }
}

pub fn run_child(name: &str, size: u64) {
    let found = DIMENSIONS.into_iter().find(|(own, ..)| *own == name);
    let (.., scenario) = found.expect("there is such a dimension");
    let text = scenario(size);
    let mut events = 0;
    let seconds = time(|| events = record_text(&text, None, &[]));
    println!(
        "{name} {size}: {events} events in {seconds:.3} s, peak memory {}",
        peak_memory()
    );
}

fn each(count: u64, line: impl Fn(u64) -> String) -> String {
    (1..=count).map(line).collect()
}

fn cluster(agents: u64, duration: &str) -> String {
    format!(
        "duration = '{duration}'\n[agents.w]\ncount = {agents}\nresources = 'cpus:8;mem:16GB'\n"
    )
}

fn framework(policy: &str, work: &str) -> String {
    format!("[frameworks.f]\nkind = 'custom'\n{policy}\nwork.j = {{ {work} }}\n")
}

fn busy(agents: u64, policy: &str, work: &str) -> String {
    [cluster(agents, "2mins"), framework(policy, work)].concat()
}

/// The agents join one by one, and the gang needs them all.
fn gang(size: u64) -> String {
    let stagger = format!("stagger = '{}ms'\n", 60_000 / size);
    let work = format!("tasks = {}, gang = true, duration = 200", 8 * size);
    [
        cluster(size, "2mins"),
        stagger,
        framework("hold = 'forever'", &work),
    ]
    .concat()
}

/// Jobs keep arriving for this many seconds, far faster than they are done.
fn overloaded(seconds: u64, work: &str) -> String {
    let work = format!("resources = 'cpus:3;mem:1GB', {work}");
    [cluster(10, &format!("{seconds}secs")), framework("", &work)].concat()
}

/// The jobs of the list come in twelve sizes.
fn listed_backlog(size: u64) -> String {
    let job = |number| {
        format!(
            "{number} 600 1 {} {}\n",
            3 + number % 3,
            512 << (number % 4)
        )
    };
    overloaded(size, &format!("jobs = '''\n{}'''", each(size, job)))
}

fn builds(size: u64) -> String {
    let jenkins = format!(
        "[frameworks.j]\nkind = 'jenkins'\nmax_executors = 1\nwork.b = {{ tasks = {}, duration = 30 }}\n",
        60 * size
    );
    [cluster(size, "5mins"), jenkins].concat()
}

fn quota_roles(size: u64) -> String {
    let team = |number| {
        format!(
            "[roles.r{number}]\nguarantee = 'cpus:0.5;mem:256'\n[frameworks.f{number}]\n\
             kind = 'custom'\nrole = 'r{number}'\nwork.j = {{ tasks = 20, duration = 30 }}\n"
        )
    };
    [cluster(size / 2, "2mins"), each(size, team)].concat()
}

fn services(size: u64) -> String {
    let app = |number| format!("apps.a{number} = {{ instances = 4, cpus = 1 }}\n");
    let marathon = format!("[frameworks.m]\nkind = 'marathon'\n{}", each(size, app));
    [cluster(size, "2mins"), marathon].concat()
}

fn work_entries(size: u64) -> String {
    let entry = |number| format!("work.j{number} = {{ tasks = 10, duration = 60 }}\n");
    [busy(size / 6, "", ""), each(size, entry)].concat()
}

fn overrides(size: u64) -> String {
    let hostnames = each(size, |number| format!("'h{number}.example.org',"));
    let member = |number| {
        format!(
            "[agents.w-{number}]\nattributes = 'rack:r{}'\n",
            number % 40
        )
    };
    [
        cluster(size, "10secs"),
        format!("hostnames = [{hostnames}]\n"),
        each(size, member),
    ]
    .concat()
}

fn entries(size: u64) -> String {
    let entry = |number| format!("[agents.a-{number}]\nresources = 'cpus:8;mem:1GB'\n");
    format!("duration = '1ms'\n{}", each(size, entry))
}

fn events(size: u64) -> String {
    let event =
        |number| format!("[events.e{number}]\nat = 1\ndo = 'pause'\ntarget = 'agents'\npick = 1\n");
    [cluster(200 * size, "1ms"), each(size, event)].concat()
}

fn what_ifs(size: u64) -> String {
    let what_if = |number| format!("[what_if.x{number}]\nseed = 2\n");
    [cluster(1000 * size, "1ms"), each(size, what_if)].concat()
}
