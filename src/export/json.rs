//! `run --json`. Its keys are a promise: add to them, never rename one.

use crate::analysis::{Executor, Outcome};
use crate::units::{Catalog, Quantities, ResourceKind, SchedulerId, Time};
use serde_json::{Map, Value, json};

use crate::units::text::json_number;

/// By name, with zeros left out.
pub fn json_amounts(quantities: &Quantities, catalog: &Catalog) -> Map<String, Value> {
    let named = |(kind, amount): (ResourceKind, crate::units::Scalar)| {
        (catalog.kind_name(kind).into(), json_number(amount.as_f64()))
    };
    let mut amounts: Map<_, _> = quantities.iter().map(named).collect();
    amounts.sort_keys();
    amounts
}

pub fn json(outcome: &Outcome) -> Value {
    let (run, ledger) = (&outcome.run, &outcome.run.ledger);
    let scenario = &*ledger.scenario;
    let seconds = |time: Time| json_number(time.secs_f64());
    let amounts = |quantities: &Quantities| {
        let mut amounts = json_amounts(quantities, &scenario.catalog);
        for always in ["cpus", "mem"] {
            amounts.entry(always).or_insert(0.into());
        }
        amounts
    };
    let agents = scenario
        .agents
        .iter()
        .zip(&ledger.agents)
        .map(|(agent, tally)| {
            let mut resources = amounts(&agent.spec.resources.quantities());
            resources.insert("ports".into(), agent.spec.resources.port_count().into());
            json!({ "name": agent.name, "resources": resources, "used": amounts(&tally.used) })
        });
    let frameworks = scenario.frameworks.iter().zip(&ledger.frameworks).map(|(framework, tally)| {
        json!({
            "name": framework.name,
            "kind": framework.spec.kind.name(),
            "offers": tally.offers,
            "offers_accepted": tally.accepted,
            "offers_declined": tally.declined,
            "offers_rescinded": tally.rescinded, "offers_discarded": tally.discarded, "subscribes": tally.subscribes, "tasks_believed": tally.believed, "ghost_tasks": tally.ghosts,
            "tasks_launched": tally.launched,
            "tasks_running": tally.running,
            "tasks_finished": tally.finished,
            "tasks_failed": tally.failed,
            "tasks_killed": tally.killed,
            "tasks_lost": tally.lost,
            "tasks_waiting": tally.waiting,
            "work_finished": tally.work_finished,
            "used": amounts(&tally.used),
            "dominant_share": json_number(ledger.share_in_use(&tally.used)),
        })
    });
    let executor = |scheduler: SchedulerId, executor: &Executor, ended: Option<Time>| {
        json!({
            "framework": scenario.framework(scheduler).name,
            "agent": scenario.agent(executor.agent).name,
            "cpus": json_number(executor.resources.get(ResourceKind::CPUS).as_f64()),
            "mem": json_number(executor.resources.get(ResourceKind::MEM).as_f64()),
            "started": seconds(executor.started),
            "ended": ended.map(seconds),
            "load": if ended.is_some() { 0 } else { executor.load },
        })
    };
    let live = ledger
        .executors
        .iter()
        .map(|(id, record)| executor(id.framework.scheduler, record, None));
    let ended = outcome
        .ended_executors
        .iter()
        .map(|gone| executor(gone.id.framework.scheduler, &gone.executor, Some(gone.at)));
    let findings = run.findings().into_iter().map(|finding| {
        json!({
            "kind": finding.kind.name(),
            "subjects": finding.subjects,
            "from": seconds(finding.from),
            "to": finding.to.map(seconds),
            "headline": finding.headline,
            "evidence": finding.evidence,
        })
    });
    let mut metrics = run.simulation.metrics(ledger.now);
    for (key, value) in scenario
        .scheduler_ids()
        .flat_map(|scheduler| run.simulation.driver_metrics(scheduler))
    {
        *metrics.entry(key).or_default() += value;
    }
    let metrics = metrics
        .into_iter()
        .map(|(key, value)| (key, json_number(value)));
    json!({
        "title": scenario.title,
        "what_if": scenario.what_if,
        "digest": run.digest(),
        "events": run.simulation.events(),
        "completed": run.stop_notice().is_none(),
        "time": seconds(ledger.now),
        "agents": agents.collect::<Value>(),
        "frameworks": frameworks.collect::<Value>(),
        "executors": live.chain(ended).collect::<Value>(),
        "executors_capped": outcome.executors_left_out > 0,
        "executors_left_out": outcome.executors_left_out,
        "findings": findings.collect::<Value>(),
        "metrics": metrics.collect::<Map<_, _>>(),
    })
}
