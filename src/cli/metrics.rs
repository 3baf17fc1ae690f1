//! `offerlab metrics`, which asks a process for `/metrics/snapshot` at one moment.

use serde_json::{Map, Value};

use super::arguments::MetricsArguments;
use super::output::note;
use super::variant::{find_actor, time_in_run};
use super::{CommandResult, Output, Status, progress};
use crate::engine::{MetricsReply, Moment, Simulation};
use crate::units::text::json_number;

pub fn metrics(arguments: &MetricsArguments, output: &mut Output) -> CommandResult {
    let (_, scenario) = arguments.variant.open()?;
    let actor = find_actor(&arguments.of, &scenario)?;
    let time = time_in_run(arguments.at, &scenario)?;
    if actor.agent().is_some() {
        return Err("An agent's metrics are not modelled. Ask the master or a framework.".into());
    }

    let mut simulation = Simulation::new(scenario.config.clone());
    progress::busy("Simulating", || {
        simulation.run_until(Moment::after(time), &mut ())
    });
    if let Some(limit) = simulation.stopped_by() {
        let reason = limit.explain(&scenario);
        return Err(format!("The run stopped before {}, because {reason}", time.clock(0)).into());
    }

    let reply = simulation.probe(actor, time, arguments.timeout);
    note!(
        "{}",
        MetricsReply::verdict(reply.as_ref(), arguments.timeout)
    );
    let mut snapshot = Map::new();
    if let Some(reply) = reply {
        for (key, value) in reply.metrics {
            snapshot.insert(key, json_number(value));
        }
    }
    output.line(&format!("{:#}", Value::Object(snapshot)));
    Ok(Status::Success)
}
