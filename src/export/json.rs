//! What `offerlab run --json` prints. Its keys are a promise: add to them, but never rename one.

use serde_json::{Map, Value, json};

use super::json_work::{self, seconds};
use crate::analysis::{Executor, Ledger, Outcome};
use crate::scenario::Scenario;
use crate::units::text::json_number;
use crate::units::{AgentId, Catalog, ExecutorId, Quantities, ResourceKind, SchedulerId, Time};

/// Describes the end of a run. `docs/command-line.md` says what each key means.
pub fn json(outcome: &Outcome) -> Value {
    let run = &outcome.recorder;
    let ledger = &run.ledger;
    let scenario = &ledger.scenario;
    let agents: Value = scenario.agent_ids().map(|id| agent(id, ledger)).collect();
    let frameworks: Value = scenario
        .scheduler_ids()
        .map(|id| framework(id, ledger))
        .collect();
    let findings: Value = run.findings().iter().map(json_work::finding).collect();
    let waiting: Value = run.waiting().iter().map(json_work::wait).collect();
    let long_waits: Value = run.long_waits().iter().map(json_work::long_wait).collect();
    let scores = run.scores();
    let jobs = run.jobs();
    json!({
        "title": scenario.title,
        "what_if": scenario.what_if,
        "digest": run.digest(),
        "events": run.simulation.events(),
        "completed": run.stop_notice().is_none(),
        "time": seconds(ledger.now),
        "agents": agents,
        "frameworks": frameworks,
        "executors": executors(outcome),
        "executors_capped": outcome.executors_left_out > 0,
        "executors_left_out": outcome.executors_left_out,
        "services": json_work::services(&scores),
        "rolls": json_work::rolls(&scores),
        "jobs": json_work::jobs(&jobs, scenario),
        "jobs_capped": jobs.left_out > 0,
        "jobs_left_out": jobs.left_out,
        "waiting": waiting,
        "long_waits": long_waits,
        "scores": json_work::scores(&scores),
        "findings": findings,
        "metrics": metrics(outcome),
    })
}

/// The amounts above zero, by the name of their resource and in order of name.
pub fn json_amounts(quantities: &Quantities, catalog: &Catalog) -> Map<String, Value> {
    let mut amounts = Map::new();
    for (kind, amount) in quantities.iter() {
        amounts.insert(catalog.kind_name(kind).into(), json_number(amount.as_f64()));
    }
    amounts.sort_keys();
    amounts
}

/// Like [`json_amounts`], but `cpus` and `mem` are always there, so that a reader need not look.
fn resources(quantities: &Quantities, catalog: &Catalog) -> Map<String, Value> {
    let mut amounts = json_amounts(quantities, catalog);
    for name in ["cpus", "mem"] {
        amounts.entry(name).or_insert(0.into());
    }
    amounts
}

fn agent(id: AgentId, ledger: &Ledger) -> Value {
    let catalog = &ledger.scenario.catalog;
    let total = ledger.agent_total(id);
    let mut amounts = resources(&total.quantities(), catalog);
    amounts.insert("ports".into(), total.port_count().into());
    json!({
        "name": ledger.scenario.agent(id).name,
        "resources": amounts,
        "used": resources(&ledger.agents[id.index()].used, catalog),
    })
}

fn framework(id: SchedulerId, ledger: &Ledger) -> Value {
    let framework = ledger.scenario.framework(id);
    let totals = ledger.framework(id);
    json!({
        "name": framework.name,
        "kind": framework.spec.kind.name(),
        "offers": totals.offers,
        "offers_accepted": totals.accepted,
        "offers_declined": totals.declined,
        "offers_rescinded": totals.rescinded,
        "offers_discarded": totals.discarded,
        "subscribes": totals.subscribes,
        "tasks_believed": totals.work.believed,
        "ghost_tasks": totals.work.ghosts,
        "tasks_launched": totals.work.launched,
        "tasks_running": totals.work.running,
        "tasks_finished": totals.work.finished,
        "tasks_failed": totals.work.failed,
        "tasks_killed": totals.work.killed,
        "tasks_lost": totals.work.lost,
        "tasks_waiting": totals.work.waiting,
        "work_finished": totals.work.work_finished,
        "used": resources(&totals.work.used, &ledger.scenario.catalog),
        "dominant_share": json_number(ledger.share_in_use(&totals.work.used)),
    })
}

/// The live executors, and then those that have ended.
fn executors(outcome: &Outcome) -> Vec<Value> {
    let ledger = &outcome.recorder.ledger;
    let mut executors = Vec::new();
    for (id, live) in ledger.executors.iter() {
        executors.push(executor(id, live, None, &ledger.scenario));
    }
    for ended in &outcome.ended_executors {
        executors.push(executor(
            ended.id,
            &ended.executor,
            Some(ended.at),
            &ledger.scenario,
        ));
    }
    executors
}

fn executor(
    id: ExecutorId,
    executor: &Executor,
    ended: Option<Time>,
    scenario: &Scenario,
) -> Value {
    let load = if ended.is_some() { 0 } else { executor.load };
    let workload = executor.workload(id, scenario).map(|_| executor.label());
    json!({
        "framework": scenario.framework(id.framework.scheduler).name,
        "workload": workload,
        "agent": scenario.agent(executor.agent).name,
        "cpus": json_number(executor.resources().get(ResourceKind::CPUS).as_f64()),
        "mem": json_number(executor.resources().get(ResourceKind::MEM).as_f64()),
        "started": seconds(executor.started),
        "ended": ended.map(seconds),
        "load": load,
    })
}

/// The master's metrics, with those of the scheduler drivers added up over all frameworks.
fn metrics(outcome: &Outcome) -> Map<String, Value> {
    let run = &outcome.recorder;
    let mut metrics = run.simulation.master_metrics(run.ledger.now);
    for scheduler in run.ledger.scenario.scheduler_ids() {
        for (key, value) in run.simulation.driver_metrics(scheduler) {
            *metrics.entry(key).or_default() += value;
        }
    }
    metrics
        .into_iter()
        .map(|(key, value)| (key, json_number(value)))
        .collect()
}
