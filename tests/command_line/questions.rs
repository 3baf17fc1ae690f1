//! The questions of a design review, and the report that answers them.

use serde_json::{Value, json};

use crate::{assert_contains, command, command_with_input};

const ZONES: &str = "tests/incidents/losing-a-zone.toml";

/// Four agents have room for 16 instances of web between them.
const SMALL: &str = "
duration = '6mins'
agents.east = { count = 2, resources = 'cpus:4;mem:8GB', attributes = 'zone:east' }
agents.west = { count = 2, resources = 'cpus:4;mem:8GB', attributes = 'zone:west' }
frameworks.marathon = { kind = 'marathon', apps.web = { instances = 8, cpus = 1, mem = 512 } }
";

fn without_batch_work() -> String {
    let text = std::fs::read_to_string(ZONES).unwrap();
    text + "\n[what_if.no-batch]\nremove = ['frameworks.batch']\n"
}

/// Returns the exit status and the JSON.
fn ask(line: &str, scenario: &str) -> (i32, Value) {
    let ran = command_with_input(&format!("{line} --json"), scenario);
    (ran.status, serde_json::from_str(&ran.out).expect(&ran.err))
}

#[test]
fn the_full_cluster_can_lose_no_zone() {
    let (status, answer) = ask(&format!("survive {ZONES} --by zone --seeds 1"), "");
    assert_eq!(status, 1);
    let domains = answer["domains"].as_array().unwrap();
    assert_eq!(domains.len(), 3);
    for domain in domains {
        assert_eq!(domain["survives"], false);
        assert_eq!(domain["recovery_seconds"], Value::Null);
    }
}

#[test]
fn without_batch_work_only_the_constrained_services_stay_short() {
    let (_, answer) = ask("survive - --what-if no-batch", &without_batch_work());
    for domain in answer["domains"].as_array().unwrap() {
        assert_eq!(domain["short"], json!(["cache", "web"]));
        // One cache on each of 40 hosts, and two thirds of web.
        assert_eq!(domain["services"][0]["at_end"], 40);
        assert_eq!(domain["services"][2]["lowest"], 60);
    }
    let cache = &answer["services"][0];
    assert_eq!(cache["cause"], "constraint");
    // Any two zones need 45 hosts between them, so one needs 22 and the others 23.
    assert_eq!(
        cache["cures"][1]["title"],
        "Add 2 agents to za, and 3 agents to each of zb and zc"
    );
    assert_eq!(
        answer["services"][1]["cures"][0]["title"],
        "Spread web over 2 zones"
    );
}

#[test]
fn the_smallest_cluster_has_a_host_for_each_cache() {
    // 513 CPUs need only 33 agents, but 45 instances that may not share a host need 3 zones of 15.
    let line = "size - --what-if no-batch --vary agents.*.count --from 1 --to 20 --seeds 1";
    let (status, answer) = ask(line, &without_batch_work());
    assert_eq!((status, &answer["value"]), (0, &json!(15)));
    assert_contains(
        answer["answer"].as_str().unwrap(),
        "With 14 in each group, cache ends with 42 of 45.",
    );
}

#[test]
fn recovery_takes_as_long_as_the_master_takes_to_notice() {
    // Five pings of 15 s go unanswered, and the first may have just been sent or be 15 s off.
    let (status, answer) = ask("survive -", SMALL);
    assert_eq!(status, 0);
    let slowest = answer["domains"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| own["recovery_seconds"].as_f64().unwrap());
    assert!(
        (75.0..93.0).contains(&slowest.fold(0.0, f64::max)),
        "{answer}"
    );
    assert_eq!(ask("survive - --within 1mins", SMALL).0, 1);
}

#[test]
fn a_timeout_that_outlasts_the_watch_is_waited_for() {
    // 100 pings take 25 min, and the first watch is 15.
    let (status, answer) = ask(
        "survive - --seeds 1 --set master.max_agent_ping_timeouts=100",
        SMALL,
    );
    assert_eq!(status, 0, "{answer}");
}

#[test]
fn alike_hosts_are_run_once_and_an_unlike_one_is_not_taken_for_them() {
    let scenario = "
        agents.node = { count = 12, resources = 'cpus:4;mem:8GB' }
        [frameworks.marathon]
        kind = 'marathon'
        apps.db = { instances = 1, cpus = 1, mem = 512, constraints = [['hostname', 'IS', 'node-7']] }";
    let (_, answer) = ask("survive - --by host --seeds 1", scenario);
    let failing = answer["domains"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|own| own["survives"] == false);
    assert_eq!(
        failing.map(|own| &own["name"]).collect::<Vec<_>>(),
        ["node-7"]
    );
    assert_contains(answer["method"].as_str().unwrap(), "2 runs stand for 12");
}

#[test]
fn the_cure_is_one_agent_where_one_will_do_and_holds_for_every_rack() {
    // Six instances need six hosts, and losing a rack of three leaves five.
    let scenario = "
        agents.r1 = { count = 3, resources = 'cpus:8;mem:8GB', attributes = 'rack:r1' }
        agents.r2 = { count = 3, resources = 'cpus:8;mem:8GB', attributes = 'rack:r2' }
        agents.r3 = { count = 2, resources = 'cpus:8;mem:8GB', attributes = 'rack:r3' }
        [frameworks.marathon]
        kind = 'marathon'
        apps.proxy = { instances = 6, constraints = [['hostname', 'UNIQUE']] }";
    for seed in 1..4 {
        let line = format!("survive - --by rack --seeds 1 --set seed={seed}");
        let (_, answer) = ask(&line, scenario);
        let cure = &answer["services"][0]["cures"][1];
        assert_eq!(cure["title"], "Add 1 agent to r3");
    }
}

#[test]
fn a_service_that_never_becomes_healthy_starves_and_an_unfinished_wait_is_not_known() {
    let sickly = "mem = 512, health_check = 'http', startup_time = '1hrs'";
    let (status, _) = ask("starve - --seeds 1", &SMALL.replace("mem = 512", sickly));
    assert_eq!(status, 1);

    let blocked = "
        duration = 150
        agents.node.resources = 'cpus:4;mem:8GB'
        frameworks.etl = { kind = 'custom', work.large = { at = 60, resources = 'cpus:5' } }";
    let answer = command_with_input("starve - --seeds 1", blocked).out;
    assert_contains(&answer, "Not known.");
}

#[test]
fn the_largest_quota_leaves_the_service_its_cpus() {
    // The batch team takes all that it may before web starts. Web needs 8 of the 16 CPUs.
    let scenario = SMALL.replace("mem = 512", "mem = 512, at = '1mins'")
        + "frameworks.etl = { kind = 'custom', role = 'batch', work.all = { tasks = 99, duration = 'forever' } }";
    let line = "size - --vary roles.batch.limit.cpus --from 1 --to 100 --largest";
    assert_eq!(ask(line, &scenario).1["value"], 8);
}

#[test]
fn a_search_says_when_it_is_not_monotonic_or_finds_nothing() {
    let scenario = format!("{SMALL}expect.four = {{ measure = 'instances_running', equals = 4 }}");
    let search = "size - --vary frameworks.marathon.apps.web.instances --seeds 1";
    let (_, answer) = ask(&format!("{search} --from 1 --to 6"), &scenario);
    assert_eq!(
        (&answer["value"], &answer["monotonic"]),
        (&json!(4), &json!(false))
    );
    let (status, answer) = ask(&format!("{search} --from 5 --to 6"), &scenario);
    assert_eq!((status, &answer["value"]), (1, &Value::Null));
}

#[test]
fn a_deploy_fits_only_where_there_is_room() {
    assert_eq!(ask("deploy rolling-deploy", "").1["fits"], true);
    let (status, answer) = ask("deploy rolling-deploy --what-if full", "");
    assert_eq!((status, &answer["fits"]), (1, &json!(false)));
    // One more agent has room for two more instances.
    let cures = answer["deployments"][0]["stuck"]["cures"]
        .as_array()
        .unwrap();
    assert_eq!(cures.last().unwrap()["agents"], 1);
    // No agent has 5 CPUs.
    assert_eq!(ask("deploy - --app web --cpus 5", SMALL).0, 1);
}

#[test]
fn whether_a_deploy_fits_is_not_known_while_it_is_still_going() {
    // One instance is replaced at a time, so it takes at least 250 × 280 s, which is over 19 h.
    // It is watched for 16 h.
    let scenario = "
        duration = '12mins'
        agents.a.resources = 'cpus:300;mem:300GB'
        frameworks.m.kind = 'marathon'
        [frameworks.m.apps.web]
        instances = 250
        cpus = 1
        mem = 512
        startup_time = 280
        health_check = 'http'
        maximum_over_capacity = 0.005";
    let (_, answer) = ask("deploy - --app web --seeds 1 --at 10mins", scenario);
    assert_eq!(answer["verdict"], "unknown");
    assert_eq!(answer.get("fits"), Some(&Value::Null));
}

#[test]
fn as_many_agents_can_be_patched_at_once_as_can_be_spared() {
    // Web fills two of the four agents. Two batches are out for 2 min each.
    let (status, answer) = ask("patch - --keep 0", SMALL);
    assert_eq!((status, &answer["batch"]), (0, &json!(2)));
    assert!(
        (240.0..260.0).contains(&answer["seconds"].as_f64().unwrap()),
        "{answer}"
    );
    assert_eq!(ask("patch - --keep 0 --batch 3", SMALL).0, 1);
}

#[test]
fn a_service_that_runs_and_is_not_healthy_is_short_throughout_a_report() {
    // The release replaces all three instances, and none of the new ones passes its check.
    let scenario = "
        duration = '3mins'
        agents.a.resources = 'cpus:8;mem:8GB'
        events.release = { at = 60, do = 'deploy', target = 'frameworks.m.apps.web', healthy = false }
        frameworks.m.kind = 'marathon'
        [frameworks.m.apps.web]
        instances = 3
        cpus = 1
        mem = 512
        health_check = 'http'
        interval_seconds = 5
        minimum_health_capacity = 0";
    let report = command_with_input("report - --markdown", scenario).ok();
    assert_contains(&report, "| Baseline | 1 of 1 | 3 of 3 |");
    assert_contains(&report, "| Instances healthy |");
    assert_contains(&report, "| 0 of 3 |");
    assert_contains(&report, "| Short for | Healthy |");
    assert_contains(&report, " ms | 0 |");
    assert_contains(
        &command_with_input("run -", scenario).ok(),
        "It ends with 3 of 3 service instances running but not healthy",
    );
}

#[test]
fn a_report_tells_two_services_of_one_name_apart() {
    // No instance of 2 CPUs fits on the agent.
    let scenario = "
        duration = '3mins'
        agents.a.resources = 'cpus:1;mem:8GB'
        frameworks.east = { kind = 'marathon', apps.web = { instances = 2, cpus = 2 } }
        frameworks.west = { kind = 'marathon', apps.web = { instances = 3, cpus = 2 } }";
    assert_contains(
        &command_with_input("report - --markdown", scenario).ok(),
        "short of instances of web in east (0 of 2) and web in west (0 of 3).",
    );
}

#[test]
fn a_count_of_one_takes_the_singular_in_an_answer() {
    let scenario = "
        duration = '3mins'
        agents.a = { count = 4, resources = 'cpus:4;mem:8GB' }
        [frameworks.m]
        kind = 'marathon'
        apps.web = { instances = 4, cpus = 1, constraints = [['hostname', 'UNIQUE']] }";
    // The four hosts are alike, with one instance each.
    let (_, answer) = ask("survive - --by host --seeds 1", scenario);
    assert_contains(answer["method"].as_str().unwrap(), "1 run stands for 4.");

    let with_room = scenario.replace("instances = 4", "instances = 2");
    let (_, answer) = ask("patch - --target agents.a-1 --seeds 1", &with_room);
    let sentence = answer["answer"].as_str().unwrap();
    assert_contains(sentence, "The one agent then takes");

    let with_stray = format!("{SMALL}agents.stray.resources = 'cpus:1;mem:1GB'");
    let (_, answer) = ask("survive - --by zone --seeds 1", &with_stray);
    let caveats = answer["caveats"].to_string();
    assert_contains(&caveats, "for 1 agent, and it never fails.");
}

#[test]
fn a_count_of_one_takes_the_singular_in_a_report() {
    // A report draws 12 groups, tells of 12 changes, and has 24 rows in an answer's table. Here
    // there are 13 groups that all change, and 13 + 12 hosts.
    let mut scenario = "
        duration = '1mins'
        frameworks.m = { kind = 'marathon', apps.web = { instances = 1, cpus = 1 } }
        question.hosts = { ask = 'survive', by = 'host', seeds = 1 }
        agents.g1.count = 13\n"
        .to_owned();
    for group in 1..=13 {
        scenario += &format!("agents.g{group}.resources = 'cpus:1;mem:1GB'\n");
        scenario += &format!("what_if.more.agents.g{group}.count = 2\n");
    }
    let report = command_with_input("report -", scenario).ok();
    assert_contains(&report, "1 more group is left out.");
    assert_contains(&report, "There is 1 more change.");
    assert_contains(&report, "1 more row is left out.");
}

#[test]
fn starving_work_is_named_with_its_wait_and_its_cause() {
    assert_eq!(ask("starve -", SMALL).0, 0);
    let scenario = format!(
        "{SMALL}frameworks.etl = {{ kind = 'custom', work.big = {{ at = 60, resources = 'cpus:9' }} }}"
    );
    let (status, answer) = ask("starve -", &scenario);
    let longest = &answer["workloads"][0];
    assert_eq!((status, &longest["cause"]), (1, &json!("too-large")));
    assert_eq!(longest["longest_wait"], 300);
}

#[test]
fn a_question_that_cannot_be_asked_is_refused_with_the_reason() {
    for (line, words) in [
        (
            "survive - --by rack",
            "Agents can be failed by host and zone",
        ),
        ("survive drf", "this scenario has none"),
        (
            "size - --vary agents.*.cuont --from 1 --to 3",
            "Did you mean `count`?",
        ),
        (
            "size - --vary agents.east.resources.mem --from 512MB --to 8GB",
            "the same unit",
        ),
        ("deploy - --app wbe", "Did you mean `web`?"),
        ("review -", "no `question` entries"),
    ] {
        let input = if line.contains("drf") { "" } else { SMALL };
        assert_contains(&command_with_input(line, input).refused(), words);
    }
}

#[test]
fn a_question_gates_check_unless_it_is_excused() {
    let scenario =
        format!("{SMALL}question.quick = {{ ask = 'survive', within = '10secs', seeds = 1 }}");
    assert_eq!(command_with_input("check -", &scenario).status, 1);
    command_with_input("check - --set question.quick.gate=false", &scenario).ok();
}

#[test]
fn a_report_leads_with_its_answers_and_ends_with_its_digests() {
    let line = "report design-review --what-if zone-lost --set expect.web-stops.equals=36";
    for format in ["", "--markdown"] {
        let report = command(&format!("{line} {format}")).ok();
        let mut rest = report.as_str();
        for part in [
            "Can we lose any one zone?",
            "No. Whichever zone is lost, cache and web stay short.",
            "Fails",
            "Web stops at two thirds",
            "Passes",
            "Zone a",
            "Services and jobs",
            "After 8 min, it cuts the power to the agents of zone a.",
            "The evidence",
            "assumptions",
            "Digest",
        ] {
            rest = rest
                .split_once(part)
                .unwrap_or_else(|| panic!("`{part}` is out of order"))
                .1;
        }
    }
}

#[test]
fn a_report_never_runs_backwards_and_its_link_opens_the_comparison() {
    let link = command("link drf --what-if greedy").ok();
    let link = link.trim().replace("&end", "&compare=~40baseline&end");
    let report = crate::offerlab(&["report", &link, "--markdown"]).ok();
    assert_contains(&report, "&compare=greedy");
}

#[test]
fn the_framework_that_changes_is_listed_first() {
    let scenario = "
        agents.node = { count = 9, resources = 'cpus:8;mem:16GB' }
        frameworks.a = { kind = 'custom', count = 30 }
        frameworks.z = { kind = 'custom', work.job.tasks = 1 }
        what_if.more.frameworks.z.work.job.tasks = 9";
    let report = command_with_input("report - --markdown", scenario).ok();
    let (_, scores) = report.split_once("Comparison, by framework").unwrap();
    assert!(
        scores.lines().nth(4).unwrap().starts_with("| z |"),
        "{scores}"
    );
}

#[test]
fn a_sweep_moves_settings_together_and_tips_at_a_check() {
    let scenario = format!("{SMALL}expect.whole = {{ measure = 'instances_running', equals = 8 }}");
    let line = "sweep - --vary 'agents.east.resources.cpus=1,000, 2, 1' --with agents.west.resources.cpus \
                --measure instances_running --second-measure instances_missing";
    let sweep = command_with_input(line, scenario);
    assert_contains(&sweep.err, "The sweep runs “Baseline” with seed 1");
    assert_contains(
        &sweep.err,
        "a failure of the check “whole” at agents.east.resources.cpus = 1.",
    );
    // Four agents of 1 CPU run half of the 8 instances.
    let rows: Vec<&str> = sweep.out.lines().collect();
    assert!(
        rows[1].starts_with("1000,1,8,") && rows[3].starts_with("1,1,4,"),
        "{rows:?}"
    );
    assert!(rows[3].ends_with(",whole,4"), "{rows:?}");
}

#[test]
fn no_control_character_reaches_a_terminal_or_a_report() {
    let scenario = "title = \"\\u001b[31mred\"\n[frameworks.\"f\\uFFFE\"]\nkind = 'custom'";
    assert!(
        command_with_input("run -", scenario)
            .ok()
            .starts_with("\\u001b[31mred")
    );
    assert_eq!(ask("run -", scenario).1["title"], "\u{1b}[31mred");
    let report = command_with_input("report -", scenario).ok();
    assert!(!report.contains(['\u{1b}', '\u{FFFE}']));
    let refusal = command_with_input(
        "run - --set 'frameworks.f.role=a\u{1b}b'",
        "frameworks.f.kind = 'custom'",
    );
    assert!(!refusal.refused().contains('\u{1b}'));
}

#[test]
fn a_java_option_may_start_with_two_dashes() {
    let line = "spark-submit --driver-java-options \"--add-opens=java.base/x=ALL\" --total-executor-cores 3 job.py";
    assert_contains(
        &command_with_input("import -", line).ok(),
        "\"spark.cores.max\" = 3",
    );
}
