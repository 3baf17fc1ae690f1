//! What `offerlab run --json` prints. Its keys are a promise: add to them, but never rename one.

use serde_json::{Map, Value, json};

use crate::analysis::{Executor, Finding, Ledger, Outcome};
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
    let findings: Value = run.findings().iter().map(finding).collect();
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

fn seconds(time: Time) -> Value {
    json_number(time.secs_f64())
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
        "tasks_believed": totals.believed,
        "ghost_tasks": totals.ghosts,
        "tasks_launched": totals.launched,
        "tasks_running": totals.running,
        "tasks_finished": totals.finished,
        "tasks_failed": totals.failed,
        "tasks_killed": totals.killed,
        "tasks_lost": totals.lost,
        "tasks_waiting": totals.waiting,
        "work_finished": totals.work_finished,
        "used": resources(&totals.used, &ledger.scenario.catalog),
        "dominant_share": json_number(ledger.share_in_use(&totals.used)),
    })
}

/// The live executors, and then those that have ended.
fn executors(outcome: &Outcome) -> Vec<Value> {
    let ledger = &outcome.recorder.ledger;
    let mut executors = Vec::new();
    for (id, live) in ledger.executors.iter() {
        executors.push(executor(*id, live, None, &ledger.scenario));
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
    json!({
        "framework": scenario.framework(id.framework.scheduler).name,
        "agent": scenario.agent(executor.agent).name,
        "cpus": json_number(executor.resources.get(ResourceKind::CPUS).as_f64()),
        "mem": json_number(executor.resources.get(ResourceKind::MEM).as_f64()),
        "started": seconds(executor.started),
        "ended": ended.map(seconds),
        "load": load,
    })
}

fn finding(finding: &Finding) -> Value {
    json!({
        "kind": finding.kind.name(),
        "subjects": finding.subjects,
        "from": seconds(finding.from),
        "to": finding.to.map(seconds),
        "headline": finding.headline,
        "evidence": finding.evidence,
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
