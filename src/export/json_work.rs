//! Services, jobs, waits, findings and remedies as JSON. The keys are a promise.

use serde_json::{Map, Value, json};

use super::json::json_amounts;
use crate::analysis::Finding;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::diagnose::findings::LongWait;
use crate::analysis::experiment::remedies::{Complaint, Effect, Remedy};
use crate::analysis::experiment::trial::RunSummary;
use crate::analysis::observe::jobs::JobList;
use crate::analysis::observe::scores::Scores;
use crate::scenario::Scenario;
use crate::units::text::json_number;
use crate::units::{Catalog, Time};

pub(super) fn seconds(time: Time) -> Value {
    json_number(time.secs_f64())
}

pub(super) fn services(scores: &Scores) -> Value {
    let services = scores.services().map(|(score, service)| {
        json!({
            "framework": score.framework,
            "name": score.name,
            "wanted": service.wanted,
            "running": service.running,
            "lowest_running": service.lowest_running,
            "short_seconds": json_number(service.short_seconds),
            "health": service.health.map(|health| json!({
                "healthy": health.healthy,
                "lowest": health.lowest,
                "short_seconds": json_number(health.short_seconds),
            })),
            "deployment": service.deployment.map(|deployment| json!({
                "started": seconds(deployment.started),
                "finished": deployment.finished.map(seconds),
                "ready": deployment.ready,
            })),
        })
    });
    services.collect()
}

pub(super) fn rolls(scores: &Scores) -> Value {
    let rolls = scores.rolls.iter().map(|(name, roll)| {
        json!({
            "name": name,
            "started": seconds(roll.started),
            "finished": roll.length().map(|length| seconds(roll.started + length)),
            "agents": roll.agents,
            "agents_done": roll.agents_done,
        })
    });
    rolls.collect()
}

pub(super) fn jobs(list: &JobList, scenario: &Scenario) -> Value {
    let jobs = list.jobs.iter().map(|job| {
        let workload = job.id.workload;
        json!({
            "framework": scenario.framework(workload.scheduler).name,
            "name": scenario.workload(workload).name(),
            "number": job.id.number,
            "submitted": seconds(job.submitted),
            "started": job.started.map(seconds),
            "finished": job.finished().map(seconds),
            "state": job.state.name(),
        })
    });
    jobs.collect()
}

pub(super) fn scores(scores: &Scores) -> Map<String, Value> {
    let mut all = Map::new();
    for (key, score) in scores.by_key() {
        all.insert(key.into(), score.map(json_number).into());
    }
    all
}

pub(super) fn wait(wait: &Wait) -> Value {
    json!({
        "framework": wait.framework,
        "name": wait.name,
        "count": wait.count,
        "since": seconds(wait.since),
        "cause": wait.cause().name(),
        "detail": wait.detail(),
    })
}

pub(super) fn long_wait(long: &LongWait) -> Value {
    let mut value = wait(&long.wait);
    value["from"] = seconds(long.from);
    value["to"] = long.to.map(seconds).into();
    value
}

pub(super) fn finding(finding: &Finding) -> Value {
    let waits: Value = finding.waits.iter().map(wait).collect();
    json!({
        "kind": finding.kind.name(),
        "subjects": finding.subjects,
        "from": seconds(finding.from),
        "to": finding.to.map(seconds),
        "headline": finding.headline,
        "evidence": finding.evidence.join(" "),
        "waits": waits,
    })
}

/// What `offerlab advise --json` prints, given the remedies that were tried for each complaint.
pub fn advice_json(run: &RunSummary, advice: &[(Complaint, Vec<(Remedy, Effect)>)]) -> Value {
    let mut findings = Vec::new();
    for (complaint, tried) in advice {
        if let Some(found) = &complaint.finding {
            let mut value = finding(found);
            value["remedies"] = remedies(tried);
            findings.push(value);
        }
    }
    let mut waiting = Vec::new();
    for other in run.other_waits() {
        let mut all = advice.iter();
        let own = all.find(|(complaint, _)| complaint.is_about_only(&other.wait));
        let mut value = long_wait(&other);
        value["remedies"] = remedies(own.map_or(&[], |(_, tried)| tried));
        waiting.push(value);
    }
    json!({ "findings": findings, "waiting": waiting })
}

fn remedies(tried: &[(Remedy, Effect)]) -> Value {
    let remedies = tried.iter().map(|(remedy, effect)| {
        let resources = json_amounts(&effect.cost.resources, &Catalog::default());
        json!({
            "title": remedy.title,
            "verdict": effect.grade.key(),
            "set": remedy.assignments,
            "detail": effect.description,
            "cost": { "agents": effect.cost.agents, "resources": resources },
            "harms": effect.harms,
        })
    });
    remedies.collect()
}
