//! Recordings of Spark's backend. They enter below the allocation manager, and have no clock.

use super::{Outputs, Subject, amount, inputs};
use crate::frameworks::spark::{Answer, Backend, Candidate};
use crate::scenario::spark_from_conf;
use crate::units::text::json_number;
use crate::units::{
    AgentId, AttributeValue, Attributes, Catalog, Quantities, ResourceKind, Resources,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Op {
    Init {
        version: String,
        #[serde(default)]
        conf: BTreeMap<String, String>,
    },
    Offers {
        offers: Vec<Offer>,
    },
    Status {
        task: String,
        agent: String,
        state: String,
    },
    RequestTotalExecutors {
        total: u64,
    },
    KillExecutors {
        tasks: Vec<String>,
    },
    AgentLost {
        #[serde(rename = "agent")]
        _agent: String,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Offer {
    id: String,
    agent: String,
    cpus: f64,
    mem: f64,
    #[serde(default)]
    gpus: f64,
    #[serde(default)]
    attributes: Map<String, Value>,
}

#[derive(Default)]
pub struct SparkReplay {
    backend: Option<Backend>,
    agents: BTreeMap<String, AgentId>,
}

impl SparkReplay {
    fn init(&mut self, version: &str, conf: &BTreeMap<String, String>) -> Result<Value, String> {
        let mut catalog = Catalog::default();
        let role = conf.get("spark.mesos.role");
        // Only the allocation manager reads the minimum, and a recording has the backend alone.
        let conf = conf
            .iter()
            .filter(|(key, _)| *key != "spark.dynamicAllocation.minExecutors");
        let conf = conf.map(|(key, value)| (key.as_str(), value.as_str()));
        let (spec, info) = spark_from_conf(version, conf, &mut catalog)
            .map_err(|problems| problems.to_string())?;
        self.backend = Some(Backend::new(Rc::new(spec)));
        Ok(json!({
            "failover_timeout": info.failover_timeout.map(|timeout| json_number(timeout.secs_f64())),
            "checkpoint": null,
            "role": role,
            "capabilities": Vec::from_iter(info.gpu_resources.then_some("GPU_RESOURCES")),
        }))
    }
}

impl Subject for SparkReplay {
    fn apply(&mut self, line: &Map<String, Value>) -> Result<Outputs, String> {
        let calls = match (inputs(line)?, &mut self.backend) {
            (Op::Init { version, conf }, None) => {
                return Ok(vec![
                    ("framework_info", self.init(&version, &conf)?),
                    ("calls", json!([])),
                ]);
            }
            (Op::Init { .. }, _) | (_, None) => {
                return Err("Only the first line can be `init`.".into());
            }
            (Op::Offers { offers }, Some(backend)) => answer(backend, &offers, &mut self.agents)?,
            (Op::Status { task, agent, state }, Some(backend)) => {
                // An id that is not one of the backend's numbers names no task that it holds.
                let revives = backend.update(
                    task.parse().unwrap_or(u64::MAX),
                    agent_id(&agent, &mut self.agents),
                    state.parse()?,
                );
                Vec::from_iter(revives.then(|| json!({ "call": "revive" })))
            }
            (Op::RequestTotalExecutors { total }, Some(backend)) => {
                backend.limit = total;
                Vec::new()
            }
            (Op::KillExecutors { tasks }, _) => tasks
                .iter()
                .map(|task| json!({ "call": "kill", "task": task }))
                .collect(),
            (Op::AgentLost { .. }, _) => Vec::new(),
        };
        Ok(vec![("calls", calls.into())])
    }
}

fn agent_id(name: &str, agents: &mut BTreeMap<String, AgentId>) -> AgentId {
    let next = AgentId::at(agents.len());
    *agents.entry(name.into()).or_insert(next)
}

fn attributes(offer: &Offer) -> Result<Attributes, String> {
    let pairs =
        offer
            .attributes
            .iter()
            .map(|(name, value)| match (value.as_str(), value.as_f64()) {
                (Some(text), _) => Ok((name.clone(), AttributeValue::Text(text.into()))),
                (_, Some(number)) => Ok((name.clone(), AttributeValue::Scalar(number))),
                _ => Err(format!(
                    "The attribute `{name}` of offer `{}` must be a string or a number.",
                    offer.id
                )),
            });
    pairs.collect::<Result<_, _>>().map(Attributes)
}

fn answer(
    backend: &mut Backend,
    offers: &[Offer],
    agents: &mut BTreeMap<String, AgentId>,
) -> Result<Vec<Value>, String> {
    let attributes = offers
        .iter()
        .map(attributes)
        .collect::<Result<Vec<_>, _>>()?;
    let batch = offers.iter().zip(&attributes).map(|(offer, attributes)| {
        let amounts = [
            (ResourceKind::CPUS, offer.cpus),
            (ResourceKind::MEM, offer.mem),
            (ResourceKind::GPUS, offer.gpus),
        ];
        let amounts =
            amounts.map(|(kind, value)| Ok((kind, amount(ResourceKind::BUILT_IN[kind.0], value)?)));
        let resources = Resources::from(
            amounts
                .into_iter()
                .collect::<Result<Quantities, String>>()?,
        );
        Ok(Candidate {
            agent: agent_id(&offer.agent, agents),
            attributes,
            resources,
            is_local_enough: true,
        })
    });
    let mut calls = Vec::new();
    for (offer, answer) in offers
        .iter()
        .zip(backend.answer(batch.collect::<Result<_, String>>()?, true))
    {
        match answer {
            Answer::Launch(executors) => calls.extend(executors.iter().map(|(task, resources)| {
                let [cpus, mem, gpus] = [ResourceKind::CPUS, ResourceKind::MEM, ResourceKind::GPUS].map(|kind| json_number(resources.amount(kind).as_f64()));
                json!({ "call": "launch", "offer": offer.id, "task": task.to_string(), "cpus": cpus, "mem": mem, "gpus": gpus })
            })),
            Answer::Decline(refuse, _) => {
                let seconds = refuse.map(|refuse| json_number(refuse.secs_f64()));
                calls.push(json!({ "call": "decline", "offer": offer.id, "refuse_seconds": seconds }));
            }
        }
    }
    Ok(calls)
}
