//! Replays recordings of Spark's `MesosCoarseGrainedSchedulerBackend` against our [`Backend`].
//!
//! Each line of a recording is an input, and its `calls` are what the real backend then asked of
//! the Mesos driver. The inputs enter below the allocation manager, and have no clock.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Outputs, Subject, amount, inputs};
use crate::frameworks::spark::{
    Backend, BackendOffer, NewExecutor, OfferResponse, Spreading, UpdateOutcome,
};
use crate::protocol::TaskState;
use crate::scenario::spark_from_conf;
use crate::units::text::json_number;
use crate::units::{
    AgentId, AttributeValue, Attributes, Catalog, Quantities, ResourceKind, Resources,
};

/// Stands for a task id that is not a number, and so names no task that the backend counts.
const UNKNOWN_TASK: u64 = u64::MAX;

/// The inputs of one line.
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

/// An offer as a recording gives it.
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

impl Offer {
    fn attributes(&self) -> Result<Attributes, String> {
        let mut attributes = Attributes::default();
        for (name, value) in &self.attributes {
            let value = if let Some(text) = value.as_str() {
                AttributeValue::Text(text.into())
            } else if let Some(number) = value.as_f64() {
                AttributeValue::Scalar(number)
            } else {
                return Err(format!(
                    "The attribute `{name}` of offer `{}` must be a string or a number.",
                    self.id
                ));
            };
            attributes.0.push((name.clone(), value));
        }
        Ok(attributes)
    }

    fn resources(&self) -> Result<Resources, String> {
        let mut quantities = Quantities::default();
        quantities.set(ResourceKind::CPUS, amount("cpus", self.cpus)?);
        quantities.set(ResourceKind::MEM, amount("mem", self.mem)?);
        quantities.set(ResourceKind::GPUS, amount("gpus", self.gpus)?);
        Ok(quantities.into())
    }
}

/// Gives each agent's name an id, in order of first appearance.
#[derive(Default)]
struct AgentNames(BTreeMap<String, AgentId>);

impl AgentNames {
    fn id(&mut self, name: &str) -> AgentId {
        let next = AgentId::at(self.0.len());
        *self.0.entry(name.into()).or_insert(next)
    }
}

/// The state of one replay.
#[derive(Default)]
pub struct SparkReplay {
    /// The recording's first line makes this.
    backend: Option<Backend>,
    agents: AgentNames,
}

impl Subject for SparkReplay {
    fn apply(&mut self, line: &Map<String, Value>) -> Result<Outputs, String> {
        const MISPLACED_INIT: &str = "Only the first line can be `init`.";
        let op = inputs(line)?;
        let Some(backend) = &mut self.backend else {
            let Op::Init { version, conf } = op else {
                return Err(MISPLACED_INIT.into());
            };
            return self.init(&version, &conf);
        };
        let calls = match op {
            Op::Init { .. } => return Err(MISPLACED_INIT.into()),
            Op::Offers { offers } => resource_offers(backend, &offers, &mut self.agents)?,
            Op::Status { task, agent, state } => {
                status_update(backend, &task, self.agents.id(&agent), state.parse()?)
            }
            Op::RequestTotalExecutors { total } => {
                backend.executor_limit = total;
                Vec::new()
            }
            // The backend sends a kill for each id, known or not, and releases nothing.
            Op::KillExecutors { tasks } => tasks
                .iter()
                .map(|task| json!({ "call": "kill", "task": task }))
                .collect(),
            Op::AgentLost { .. } => Vec::new(),
        };
        Ok(vec![("calls", calls.into())])
    }
}

impl SparkReplay {
    /// Makes the backend, and gives the part of its `FrameworkInfo` that recordings hold.
    fn init(&mut self, version: &str, conf: &BTreeMap<String, String>) -> Result<Outputs, String> {
        // Only the allocation manager reads the minimum, and a recording has the backend alone.
        let backend_conf = conf
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()))
            .filter(|(key, _)| *key != "spark.dynamicAllocation.minExecutors");
        let (spec, info) = spark_from_conf(version, backend_conf, &mut Catalog::default())
            .map_err(|problems| problems.to_string())?;
        self.backend = Some(Backend::new(Rc::new(spec)));

        let failover_timeout = info
            .failover_timeout
            .map(|timeout| json_number(timeout.secs_f64()));
        let mut capabilities = Vec::new();
        if info.gpu_resources {
            capabilities.push("GPU_RESOURCES");
        }
        let framework_info = json!({
            "failover_timeout": failover_timeout,
            "checkpoint": null,
            "role": conf.get("spark.mesos.role"),
            "capabilities": capabilities,
        });
        Ok(vec![
            ("framework_info", framework_info),
            ("calls", json!([])),
        ])
    }
}

/// Gives the backend one batch, and gives its calls in the order of the offers.
fn resource_offers(
    backend: &mut Backend,
    offers: &[Offer],
    agents: &mut AgentNames,
) -> Result<Vec<Value>, String> {
    let attributes: Vec<Attributes> = offers
        .iter()
        .map(Offer::attributes)
        .collect::<Result<_, _>>()?;
    let mut batch = Vec::new();
    for (offer, attributes) in offers.iter().zip(&attributes) {
        batch.push(BackendOffer {
            agent: agents.id(&offer.agent),
            attributes,
            resources: offer.resources()?,
            satisfies_locality: true,
        });
    }
    let responses = backend.resource_offers(batch, Spreading::AnyNumberPerHost);

    let mut calls = Vec::new();
    for (offer, response) in offers.iter().zip(responses) {
        match response {
            OfferResponse::Launch(executors) => {
                for executor in &executors {
                    calls.push(launch_call(offer, executor));
                }
            }
            OfferResponse::Decline { refuse, .. } => {
                let seconds = refuse.map(|refuse| json_number(refuse.secs_f64()));
                calls.push(json!({
                    "call": "decline",
                    "offer": offer.id,
                    "refuse_seconds": seconds,
                }));
            }
        }
    }
    Ok(calls)
}

fn launch_call(offer: &Offer, executor: &NewExecutor) -> Value {
    let amount_of = |kind| json_number(executor.resources.amount(kind).as_f64());
    json!({
        "call": "launch",
        "offer": offer.id,
        "task": executor.task_number.to_string(),
        "cpus": amount_of(ResourceKind::CPUS),
        "mem": amount_of(ResourceKind::MEM),
        "gpus": amount_of(ResourceKind::GPUS),
    })
}

/// The backend revives after every update that it takes for the end of an executor.
fn status_update(
    backend: &mut Backend,
    task: &str,
    agent: AgentId,
    state: TaskState,
) -> Vec<Value> {
    let task_number = task.parse().unwrap_or(UNKNOWN_TASK);
    match backend.status_update(task_number, agent, state) {
        UpdateOutcome::Ignored => Vec::new(),
        UpdateOutcome::Ended | UpdateOutcome::Failed => vec![json!({ "call": "revive" })],
    }
}
