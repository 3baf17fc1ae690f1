//! Incidents that people have reported: each must have its finding, its cause and a cure.
//!
//! The scenarios are in `tests/incidents`. Those from public reports open with the right result.

use serde_json::Value;

use crate::{assert_contains, command, finding_kinds, offerlab};

/// One variant of an incident, and what `advise` says of it.
struct Incident {
    arguments: Vec<String>,
    advice: Value,
}

impl Incident {
    /// `variant` is a file's stem, followed by any flags.
    fn new(variant: &str) -> Self {
        let mut arguments = shlex::split(variant).unwrap();
        arguments[0] = format!("tests/incidents/{}.toml", arguments[0]);
        let mut incident = Self {
            arguments,
            advice: Value::Null,
        };
        incident.advice = incident.ask(&["advise", "--json"]).json();
        incident
    }

    fn ask(&self, question: &[&str]) -> crate::Ran {
        let mut words = vec![question[0]];
        words.extend(self.arguments.iter().map(String::as_str));
        words.extend(&question[1..]);
        offerlab(&words)
    }

    #[track_caller]
    fn finding(&self, kind: &str) -> &Value {
        let mut findings = self.advice["findings"].as_array().unwrap().iter();
        let found = findings.find(|finding| finding["kind"] == kind);
        found.unwrap_or_else(|| panic!("no {kind} in {:#}", self.advice))
    }

    /// Asserts that a finding keeps a workload waiting for this cause, with these words.
    #[track_caller]
    fn assert_cause(&self, kind: &str, workload: &str, cause: &str, words: &str) {
        let mut waits = self.finding(kind)["waits"].as_array().unwrap().iter();
        let wait = waits.find(|wait| wait["name"] == workload).unwrap();
        assert_eq!(wait["cause"], cause, "{wait:#}");
        assert_contains(wait["detail"].as_str().unwrap(), words);
    }

    /// The first remedy for a finding that has an assignment with these words in it.
    #[track_caller]
    fn remedy(&self, kind: &str, setting: &str) -> Option<&Value> {
        let mut remedies = self.finding(kind)["remedies"].as_array().unwrap().iter();
        remedies.find(|remedy| remedy["set"].to_string().contains(setting))
    }

    /// Asserts that the remedy is called a cure and clears the finding, and returns its run.
    #[track_caller]
    fn cured_by(&self, kind: &str, setting: &str) -> Value {
        let remedy = self.remedy(kind, setting);
        let remedy = remedy.unwrap_or_else(|| panic!("no {setting} in {:#}", self.advice));
        assert_eq!(remedy["verdict"], "cures", "{remedy:#}");
        let mut question = vec!["run", "--json"];
        for assignment in remedy["set"].as_array().unwrap() {
            question.extend(["--set", assignment.as_str().unwrap()]);
        }
        let run = self.ask(&question).json();
        assert!(!finding_kinds(&run).contains(&kind));
        run
    }

    /// Like [`Self::cured_by`], for a cure that must leave nothing at all waiting.
    #[track_caller]
    fn assert_all_runs_with(&self, kind: &str, setting: &str) {
        let run = self.cured_by(kind, setting);
        assert_eq!(run["waiting"], Value::Array(Vec::new()));
    }
}

fn instances_running(run: &Value) -> Vec<u64> {
    let services = run["services"].as_array().unwrap().iter();
    services
        .map(|service| service["running"].as_u64().unwrap())
        .collect()
}

#[test]
fn losing_a_zone_leaves_services_short() {
    let incident = Incident::new("losing-a-zone --what-if zone-lost");
    let finding = incident.finding("service-short");
    assert_eq!(
        (&finding["from"], &finding["to"]),
        (&600.into(), &Value::Null)
    );
    let running = instances_running(&incident.ask(&["run", "--json"]).json());
    assert_eq!(running.iter().sum::<u64>(), 171 - 54);
    incident.assert_cause("service-short", "web", "constraint", "zone GROUP_BY 3");
    assert_eq!(
        instances_running(&incident.cured_by("service-short", "count")),
        [45, 36, 90]
    );
}

#[test]
fn with_room_to_spare_the_constraints_still_keep_services_short() {
    let incident = Incident::new("losing-a-zone --what-if quota");
    let answer = "cache allows one instance on each host, and all 40 hosts that are up have one.";
    incident.assert_cause("service-short", "cache", "constraint", answer);
    incident.assert_cause("service-short", "web", "constraint", "zone GROUP_BY 3");
    // Six more agents of 16 CPUs bring the hosts that are up from 40 to 46.
    let cure = incident.remedy("service-short", "count").unwrap();
    assert_eq!(cure["cost"]["agents"], 6);
    assert_eq!(cure["cost"]["resources"]["cpus"], 96);
    assert_eq!(
        instances_running(&incident.cured_by("service-short", "count")),
        [45, 36, 90]
    );
}

#[test]
fn group_by_stalls_on_a_full_host() {
    let incident = Incident::new("group-by-with-a-full-host");
    incident.assert_cause("service-short", "web", "constraint", "hostname GROUP_BY");
    incident.assert_all_runs_with("service-short", "constraints=[]");
}

#[test]
fn a_framework_can_hoard_from_itself() {
    let incident = Incident::new("offers-split-by-holding");
    incident.assert_cause("hoarding", "large", "held-offers", "would fit it together");
    incident.assert_all_runs_with("hoarding", "merge_offers=true");
}

#[test]
fn quota_cuts_offers_into_useless_pieces() {
    let brief = Incident::new("quota-chops-offers");
    let words = brief
        .ask(&["explain", "--workload", "job", "--at", "1500ms"])
        .ok();
    assert_contains(
        &words,
        "each is cut to what is left of the quota of role team",
    );
    let at_the_end = brief.ask(&["explain", "--framework", "team"]).ok();
    assert_contains(
        &at_the_end,
        "An offer is cut to what is left of the quota of role team",
    );

    // One task starts in each allocation, so with these far apart the wait is a long one.
    let slow = Incident::new(
        "quota-chops-offers --set master.allocation_interval=150secs --set duration=10mins",
    );
    slow.assert_cause("blocked-work", "job", "quota-limit", "each is cut");
    assert!(
        slow.remedy("blocked-work", "min_allocatable_resources")
            .is_some()
    );
}

#[test]
fn a_revive_overtakes_a_decline() {
    let incident = Incident::new("revive-overtakes-decline");
    incident.assert_cause("service-short", "web", "own-filter", "set after the revive");
    incident.assert_all_runs_with("service-short", "revive_offers_repetitions=3");
}

#[test]
fn marathon_is_not_in_the_role_that_its_app_accepts() {
    for variant in ["", " --what-if plain-agent"] {
        let incident = Incident::new(&format!("marathon-not-in-the-role{variant}"));
        assert!(!finding_kinds(&incident.advice).contains(&"starvation"));
        incident.assert_cause("never-fits", "app", "role", "marathon is not in");
        incident.assert_all_runs_with("never-fits", "role=special");
    }
    let incident = Incident::new("marathon-not-in-the-role");
    let another_agent = incident.remedy("never-fits", "agents.").unwrap();
    assert_eq!(another_agent["verdict"], "no-effect");
}

#[test]
fn an_agent_with_a_gpu_is_withheld() {
    let incident = Incident::new("gpu-agent-withheld");
    incident.assert_cause(
        "never-fits",
        "jobs",
        "gpu",
        "does not declare the GPU capability",
    );
    incident.assert_all_runs_with("never-fits", "frameworks.cook.");
    incident.assert_all_runs_with("never-fits", "filter_gpu_resources=false");
}

#[test]
fn a_default_disk_is_more_than_the_agent_has() {
    let incident = Incident::new("chronos-default-disk");
    let answer = "hello needs 256 MB of disk for each task, and no agent has more than 188 MB";
    incident.assert_cause("never-fits", "hello", "too-large", answer);
    incident.assert_all_runs_with("never-fits", "work.hello.resources");
    incident.assert_all_runs_with("never-fits", "agents.node.resources");
}

#[test]
fn satisfied_spark_applications_starve_a_large_one() {
    let incident = Incident::new("satisfied-spark-apps");
    incident.assert_cause(
        "starvation",
        "batch",
        "not-offered",
        "decline the offers for only 5 s",
    );
    let run = incident.cured_by("starvation", "frameworks.small.");
    assert_eq!(run["frameworks"][0]["used"]["cpus"], 48);
}

#[test]
fn marathon_starves_behind_its_own_jenkinses() {
    let incident = Incident::new("marathon-behind-its-jenkinses");
    incident.assert_cause(
        "starvation",
        "jenkins",
        "not-offered",
        "The lowest share goes first",
    );
    let run = incident.cured_by("starvation", "frameworks.marathon.role=");
    assert_eq!(instances_running(&run), [105]);
}

#[test]
fn a_stopped_scheduler_keeps_its_offers() {
    let incident = Incident::new("deposed-marathon-keeps-offers");
    assert!(!finding_kinds(&incident.advice).contains(&"offer-backlog"));
    incident.assert_cause(
        "hoarding",
        "jobs",
        "held-offers",
        "marathon has stopped answering",
    );
    assert_eq!(incident.remedy("hoarding", "offer_timeout"), None);
    incident.assert_all_runs_with("hoarding", "do=crash");
}

#[test]
fn one_forgotten_offer_is_told_from_the_rest() {
    let incident = Incident::new("storm-forgets-an-offer");
    incident.assert_cause(
        "hoarding",
        "pinned",
        "held-offers",
        "in 1 offer that it has neither",
    );
    incident.assert_all_runs_with("hoarding", "offer_timeout");
}

#[test]
fn a_cure_that_takes_far_more_memory_says_so() {
    let incident = Incident::new("hundred-cores-on-32-core-nodes");
    let remedy = incident
        .remedy("uneven-executors", "spark.executor.cores")
        .unwrap();
    assert_contains(&remedy["harms"].to_string(), "880 GB in place of 352 GB");
    assert_eq!(incident.advice["waiting"][0]["cause"], "own-policy");
}

#[test]
fn weights_are_in_the_explanation_and_a_busy_cluster_is_full() {
    let file = "tests/incidents/weights-three-two-one.toml";
    let words = command(&format!("explain {file} --framework dev")).ok();
    assert_contains(&words, "had a share of 33.3 % and a weight of 2");
    let run = command(&format!("run {file} --json")).json();
    assert_eq!(finding_kinds(&run), [""; 0]);
    let causes: Vec<&Value> = run["long_waits"]
        .as_array()
        .unwrap()
        .iter()
        .map(|wait| &wait["cause"])
        .collect();
    assert_eq!(causes, ["cluster-full"; 3]);
}

#[test]
fn a_course_exercise_as_typed_is_led_to_its_answer() {
    let incident = Incident::new("drf-course-exercise --what-if as-typed");
    incident.assert_cause(
        "below-fair-share",
        "containers",
        "cluster-full",
        "in a holds 84 CPUs",
    );
    let run = incident.cured_by("below-fair-share", "tasks_per_offer=1");
    assert_eq!(run["frameworks"][0]["tasks_running"], 13);
    assert_eq!(run["frameworks"][1]["tasks_running"], 32);
}

#[test]
fn a_framework_that_never_declines_hoards() {
    let incident = Incident::new("never-declines");
    incident.assert_cause("hoarding", "web", "held-offers", "sssp holds the room");
    incident.assert_all_runs_with("hoarding", "hold=0secs");
}

#[test]
fn spark_bars_every_agent() {
    let incident = Incident::new("spark-bars-every-agent");
    incident.assert_cause(
        "barred-agents",
        "batches",
        "own-policy",
        "has barred 3 agents",
    );
    incident.assert_all_runs_with("barred-agents", "frameworks.stream.");
}

#[test]
fn a_backoff_is_not_starvation_and_a_shorter_one_is_no_cure() {
    let incident = Incident::new("backoff-called-starvation");
    assert_eq!(finding_kinds(&incident.advice), ["service-short"]);
    incident.assert_cause("service-short", "crashing", "own-policy", "is backing off");
    incident.assert_all_runs_with("service-short", "failure_rate=0");
    let shorter = incident
        .remedy("service-short", "max_launch_delay")
        .unwrap();
    assert_ne!(shorter["verdict"], "cures");
}

#[test]
fn ports_that_are_used_up_are_not_starvation_wherever_the_run_stops() {
    for minutes in [9, 10, 11] {
        let incident = Incident::new(&format!(
            "ports-called-starvation --set duration={minutes}mins"
        ));
        assert_eq!(finding_kinds(&incident.advice), ["service-short"]);
        incident.assert_cause("service-short", "web", "port", "web itself holds 2 ports");
        incident.assert_all_runs_with("service-short", "agents.a.resources");
    }
    let incident = Incident::new("ports-called-starvation --what-if roles");
    incident.assert_cause("never-fits", "web", "role", "only resources of role db");
}

#[test]
fn a_finding_ends_when_its_app_is_scaled_away() {
    let incident = Incident::new("never-fits-after-scale-down");
    let end = incident.finding("never-fits")["to"].as_f64().unwrap();
    assert!((10.0..10.2).contains(&end), "{end}");
    incident.assert_cause(
        "never-fits",
        "big",
        "too-large",
        "no agent has more than 4 CPUs",
    );
}

#[test]
fn a_paused_scheduler_with_one_offer_has_no_backlog() {
    let incident = Incident::new("paused-called-backlog");
    assert_eq!(finding_kinds(&incident.advice), [""; 0]);
}

#[test]
fn tasks_that_are_in_place_at_the_start_stall_nobody() {
    let run =
        command("run tests/incidents/import-starts-with-a-stall.toml --json --set duration=40secs")
            .json();
    assert_eq!(finding_kinds(&run), [""; 0]);
    let executors = run["executors"].as_array().unwrap().iter();
    let of_proposal = executors.filter(|executor| executor["framework"] == "proposal");
    let starts = of_proposal.map(|executor| executor["started"].as_f64().unwrap());
    let first = starts.fold(f64::INFINITY, f64::min);
    assert!(first < 3.0, "{first}");
}

#[test]
fn a_remedy_can_name_an_agent_with_a_quote_in_its_name() {
    let incident = Incident::new("quote-in-a-name");
    let remedy = incident.remedy("hoarding", "count=2").unwrap();
    assert_ne!(remedy["verdict"], "unknown");
    let run = incident
        .ask(&["run", "--json", "--set", remedy["set"][0].as_str().unwrap()])
        .json();
    assert_eq!(run["agents"][1]["name"], "rack 19\"-2");
}

#[test]
fn an_agent_that_does_not_make_spark_run_is_no_cure() {
    // The executor is too large for the agent, and one that is large enough would still lack the
    // attribute that Spark asks for.
    let scenario = r#"
duration = "5mins"
agents.a.resources = "cpus:4;mem:1GB"
[frameworks.etl]
kind = "spark"
conf = { "spark.executor.memory" = "8g", "spark.mesos.constraints" = "rack:r9" }
work.job = { tasks = 200, duration = "20secs" }
"#;
    let advice = crate::command_with_input("advise - --json", scenario).json();
    let remedies = advice["findings"][0]["remedies"].as_array().unwrap();
    assert!(!remedies.is_empty());
    for remedy in remedies {
        assert_ne!(remedy["verdict"], "cures", "{remedy:#}");
    }
}

#[test]
fn the_checks_of_each_reported_incident_hold() {
    let files = crate::files_in("tests/incidents");
    let mut arguments = vec!["check"];
    for file in &files {
        if std::fs::read_to_string(file).unwrap().contains("[expect") {
            arguments.push(file.to_str().unwrap());
        }
    }
    assert!(arguments.len() > 10);
    offerlab(&arguments).ok();
}

#[test]
fn a_filter_that_ends_before_the_next_allocation_starves_the_others() {
    let incident = Incident::new("filter-shorter-than-an-allocation");
    incident.assert_cause("starvation", "more", "not-offered", "offered first to idle");
    incident.assert_all_runs_with("starvation", "idle_refuse_seconds");
}

#[test]
fn drivers_can_fill_a_cluster() {
    let incident = Incident::new("drivers-fill-the-cluster");
    incident.assert_cause("deadlock", "pi", "cluster-full", "dispatcher");
    incident.assert_all_runs_with("deadlock", "roles.dispatcher");
}

#[test]
fn a_slow_image_pull_is_killed_again_and_again() {
    let incident = Incident::new("slow-image-pull-is-killed");
    let evidence = incident.finding("launch-loop")["evidence"].to_string();
    assert_contains(&evidence, "killed it at its launch_timeout");
    incident.assert_all_runs_with("launch-loop", "launch_timeout");
}

#[test]
fn a_fixed_port_outside_the_range_never_fits() {
    let incident = Incident::new("fixed-host-port-out-of-range");
    incident.assert_cause(
        "never-fits",
        "tomcat",
        "port",
        "needs port 32080 of its host",
    );
    incident.assert_all_runs_with("never-fits", "host_ports=none");
    incident.assert_all_runs_with("never-fits", "32080");
}

#[test]
fn a_rolling_upgrade_can_neither_kill_nor_launch() {
    let incident = Incident::new("rolling-upgrade-stuck");
    incident.assert_cause(
        "stuck-deployment",
        "proxy",
        "port",
        "5 of 5 instances to stay ready",
    );
    let run = incident.cured_by("stuck-deployment", "minimum_health_capacity=0.8");
    assert_eq!(run["services"][0]["deployment"]["ready"], 5);
    assert_eq!(run["services"][0]["lowest_running"], 4);
}

#[test]
fn a_release_that_is_never_healthy_is_stuck() {
    let incident = Incident::new("../marathon/rolling-restart --what-if never-healthy");
    incident.assert_cause(
        "stuck-deployment",
        "web",
        "deployment",
        "do not pass their health check",
    );
    incident.assert_all_runs_with("stuck-deployment", "healthy=true");
}

#[test]
fn a_bad_release_that_has_replaced_every_instance_leaves_the_service_short() {
    let incident = Incident::new(
        "../marathon/rolling-restart --what-if never-healthy \
         --set frameworks.marathon.apps.web.minimum_health_capacity=0",
    );
    let evidence = incident.finding("service-short")["evidence"].to_string();
    assert_contains(&evidence, "had 0 of 4 instances healthy");
    assert_contains(&evidence, "No healthy instance of the old release is left.");
}

#[test]
fn deploying_again_does_not_hide_a_stuck_deployment() {
    let incident = Incident::new("rolling-upgrade-stuck --set events.release.every=100");
    assert_eq!(incident.finding("stuck-deployment")["from"], 60);
    incident.cured_by("stuck-deployment", "agents.node.count=6");
}

#[test]
fn a_release_that_is_too_large_is_cured_by_a_smaller_release() {
    let incident = Incident::new(
        "../marathon/rolling-restart --set events.release.cpus=5 \
         --set frameworks.marathon.apps.web.minimum_health_capacity=0",
    );
    incident.assert_all_runs_with("stuck-deployment", "events.release.cpus=4");
}

#[test]
fn after_a_reboot_of_every_node_marathon_believes_in_dead_tasks() {
    let incident = Incident::new("all-nodes-reboot");
    incident.assert_cause("service-short", "web", "own-policy", "backing off");
    incident.assert_all_runs_with("ghost-executors", "version=1.4");
}

#[test]
fn a_volume_pins_its_instance() {
    let incident = Incident::new("volume-pins-a-task");
    incident.assert_cause("service-short", "test", "volume", "has a volume on node-");
    incident.assert_all_runs_with("service-short", "events.down.for");

    let shut_down = Incident::new("volume-pins-a-task --what-if maintenance");
    shut_down.assert_cause("service-short", "test", "volume", "with no reservations");
    shut_down.assert_all_runs_with("service-short", "do=drain");
}

#[test]
fn tasks_are_launched_into_maintenance() {
    let incident = Incident::new("launching-into-maintenance");
    let finding = incident.finding("launched-into-maintenance");
    assert_contains(&finding["evidence"].to_string(), "lost 3 tasks");
    assert_eq!(finding["to"].as_f64().map(f64::round), Some(300.0));
    incident.assert_all_runs_with("launched-into-maintenance", "draining_seconds");
}

#[test]
fn the_checks_of_every_incident_hold() {
    crate::real_master::assert_checks_hold_in("tests/incidents");
}
