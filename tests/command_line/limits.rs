//! Short files that multiply out to more than fits in memory.

use crate::{assert_contains, command_with_input};

const AGENTS: &str = "agents.w = { count = 100000, resources = 'cpus:1000;mem:1000GB' }\n";

fn refusal(scenario: &str) -> String {
    let ran = command_with_input("run -", scenario);
    assert_eq!(ran.status, 2, "{}", ran.out);
    ran.err
}

fn each(count: u64, line: impl Fn(u64) -> String) -> String {
    (1..=count).map(line).collect()
}

#[test]
fn tasks_in_place_are_counted_over_all_members() {
    let with_tasks = |tasks: u64| {
        let work = format!("work.j = {{ tasks = {tasks}, running_on = ['agents.w'] }}");
        format!("{AGENTS}[frameworks.f]\nkind = 'custom'\ncount = 1000\n{work}")
    };
    let error = refusal(&with_tasks(501));
    assert_contains(&error, "line 5");
    assert_contains(&error, "more than 500,000 tasks in place");
    assert_contains(&refusal(&with_tasks(500)), "more than 5,000,000 agents");
}

#[test]
fn many_tasks_in_place_still_get_their_notes_when_they_are_run() {
    let scenario = "
        duration = '1ms'
        agents.w = { count = 3000, resources = 'cpus:1;mem:1GB' }
        frameworks.f = { kind = 'custom', work.j = { tasks = 2990, running_on = ['agents.w'] } }";
    assert_contains(
        &command_with_input("run -", scenario).err,
        "names 10 tasks more",
    );
}

#[test]
fn workloads_are_counted_over_all_members() {
    let work = each(25, |number| format!("work.j{number} = {{}}\n"));
    let scenario = format!("[frameworks.f]\nkind = 'custom'\ncount = 20000\n{work}");
    // Each has 25 entries and a role.
    assert_contains(
        &refusal(&scenario),
        "more than 500,000 services, entries of `work` and roles",
    );
}

#[test]
fn unfinished_jobs_are_counted_over_all_frameworks() {
    let scenario = "
        duration = '2mins'
        agents.w.resources = 'cpus:8;mem:16GB'
        frameworks.f = { kind = 'custom', count = 100, work.j.rate = 100000 }";
    let ran = command_with_input("run -", scenario);
    assert_contains(&(ran.out + &ran.err), "limit of 500,000 unfinished jobs");
}

#[test]
fn events_that_reach_every_agent_stop_the_run_before_they_fill_the_memory() {
    let drain = |number| {
        format!("events.e{number} = {{ at = 0, do = 'drain', target = 'agents', for = 9 }}\n")
    };
    let scenario = format!(
        "agents.w = {{ count = 10000, resources = 'cpus:1' }}\n{}",
        each(300, drain)
    );
    let ran = command_with_input("run -", scenario);
    assert_contains(
        &(ran.out + &ran.err),
        "limit of 4,000,000 messages and timers",
    );
}

#[test]
fn events_with_different_targets_are_counted() {
    let attributes = each(101, |number| format!("k{number}:v;"));
    let agents = format!(
        "agents.w = {{ count = 100000, resources = 'cpus:1', attributes = '{attributes}' }}\n"
    );
    let event = |number| {
        format!(
            "events.e{number} = {{ at = 1, do = 'pause', target = 'agents', attributes = 'k{number}:v' }}\n"
        )
    };
    assert_contains(
        &refusal(&(agents + &each(101, event))),
        "more than 10,000,000 targets",
    );
}

#[test]
fn a_large_file_may_have_fewer_what_ifs() {
    let hostnames = each(50_000, |number| format!("'h{number}',"));
    let agents = format!("agents.w = {{ resources = 'cpus:1', hostnames = [{hostnames}] }}\n");
    let what_ifs = each(100, |number| format!("what_if.x{number}.seed = 2\n"));
    assert_contains(
        &refusal(&(agents + &what_ifs)),
        "limit of 99 what-ifs for a file of this size",
    );
}

#[test]
fn an_overridden_member_keeps_its_hostname() {
    let scenario = "
        duration = 10
        agents.w = { count = 3, resources = 'cpus:1;mem:1GB', hostnames = ['a', 'b', 'c'] }
        agents.w-2 = { member_of = 'w', resources = 'cpus:4;mem:4GB' }
        frameworks.m = { kind = 'marathon', apps.web = { instances = 9, cpus = 1, constraints = [['hostname', 'IS', 'b']] } }
        expect.on-b = { measure = 'tasks_running', equals = 4 }";
    command_with_input("check -", scenario).ok();
}

#[test]
fn an_oversized_scenario_is_refused_before_it_is_read_whole() {
    let path = std::env::temp_dir().join(format!("offerlab-oversized-{}.toml", std::process::id()));
    // The file is all zero bytes, which would be refused for another reason if it were read.
    std::fs::File::create(&path)
        .unwrap()
        .set_len(200 << 20)
        .unwrap();
    let ran = crate::offerlab(&["run", path.to_str().unwrap()]);
    std::fs::remove_file(path).unwrap();
    assert_contains(&ran.err, "over the limit of 16 MB");
}
