//! Turns the replies of the v1 operator API into the records that `/state` has.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::schema::{Launched, Registration, ResourceMap, Slave, State};
use crate::import::json::{self, JsonError, Number};
use crate::import::protobuf::{Ranges, Resource, Wrapped};

/// A reply, or one of its parts. `get_state` holds the same parts that other calls give alone.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    get_state: Option<Box<Reply>>,
    get_agents: Option<Box<Reply>>,
    get_frameworks: Option<Box<Reply>>,
    get_tasks: Option<Box<Reply>>,
    get_executors: Option<Box<Reply>>,
    get_flags: Option<Box<Reply>>,
    /// An agent's reply about itself.
    get_agent: Option<Agent>,
    get_version: Value,
    agents: Vec<Agent>,
    recovered_agents: Vec<IgnoredAny>,
    frameworks: Vec<Framework>,
    tasks: Vec<Task>,
    pending_tasks: Vec<Task>,
    executors: Vec<Executor>,
    flags: Vec<Flag>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Agent {
    agent_info: AgentInfo,
    active: Option<bool>,
    deactivated: Option<bool>,
    version: Option<String>,
    total_resources: Option<Vec<Resource>>,
    allocated_resources: Vec<Resource>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AgentInfo {
    id: Wrapped<String>,
    hostname: String,
    resources: Vec<Resource>,
    attributes: Vec<Attribute>,
    domain: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attribute {
    name: String,
    text: Option<Wrapped<Value>>,
    scalar: Option<Wrapped<Value>>,
    ranges: Ranges,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Framework {
    framework_info: FrameworkInfo,
    active: Option<bool>,
    offer_constraints: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FrameworkInfo {
    id: Wrapped<String>,
    name: String,
    role: Option<String>,
    roles: Option<Vec<String>>,
    checkpoint: Option<bool>,
    failover_timeout: Option<Number>,
    capabilities: Vec<Value>,
    webui_url: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Task {
    name: String,
    task_id: Wrapped<String>,
    framework_id: Wrapped<String>,
    executor_id: Wrapped<String>,
    agent_id: Wrapped<String>,
    state: String,
    resources: Vec<Allocated>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Executor {
    /// It has the fields of a task that are read here.
    executor_info: Task,
    agent_id: Wrapped<String>,
}

#[derive(Deserialize)]
struct Allocated {
    #[serde(default)]
    allocation_info: Value,
    #[serde(flatten)]
    resource: Resource,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Flag {
    name: String,
    value: Value,
}

pub fn parse(text: &str) -> Result<State, JsonError> {
    let mut reply: Reply = json::parse(text)?;
    if let Some(whole) = reply.get_state {
        reply = *whole;
    }
    let version = reply.get_version["version_info"]["version"].as_str();
    let mut state = State {
        version: version.map(str::to_owned),
        ..State::default()
    };
    if let Some(part) = reply.get_flags {
        state.flags = Some(
            part.flags
                .into_iter()
                .map(|flag| (flag.name, flag.value))
                .collect(),
        );
    }
    if let Some(part) = reply.get_agents {
        state.slaves = part.agents.into_iter().map(Slave::from).collect();
        state.recovered_slaves = part.recovered_agents;
    }
    if let Some(agent) = reply.get_agent {
        state.slaves.push(agent.into());
        state.is_from_agent = true;
    }

    let mut frameworks: Vec<Registration> = Vec::new();
    if let Some(part) = reply.get_frameworks {
        frameworks.extend(part.frameworks.into_iter().map(Registration::from));
    }
    if let Some(part) = reply.get_tasks {
        for framework in &mut frameworks {
            framework.tasks = Some(Vec::new());
        }
        for task in part.tasks.into_iter().chain(part.pending_tasks) {
            let owner = owner(&mut frameworks, &task.framework_id.value);
            owner.tasks.get_or_insert_default().push(task.into());
        }
    }
    for Executor {
        executor_info,
        agent_id,
    } in reply.get_executors.unwrap_or_default().executors
    {
        let owner = owner(&mut frameworks, &executor_info.framework_id.value);
        owner.executors.push(
            Task {
                agent_id,
                ..executor_info
            }
            .into(),
        );
    }
    state.frameworks = Some(frameworks);
    Ok(state)
}

/// The framework with this id. If the reply does not describe it, another file may.
fn owner<'a>(frameworks: &'a mut Vec<Registration>, id: &str) -> &'a mut Registration {
    let position = frameworks
        .iter()
        .position(|framework| framework.id == id)
        .unwrap_or_else(|| {
            frameworks.push(Registration {
                id: id.into(),
                ..Registration::default()
            });
            frameworks.len() - 1
        });
    &mut frameworks[position]
}

impl From<Agent> for Slave {
    fn from(agent: Agent) -> Self {
        let info = agent.agent_info;
        let mut attributes = BTreeMap::new();
        for attribute in info.attributes {
            let value = attribute
                .text
                .or(attribute.scalar)
                .map(|wrapped| wrapped.value);
            attributes.insert(
                attribute.name,
                value.unwrap_or_else(|| attribute.ranges.to_text().into()),
            );
        }
        Self {
            id: info.id.value,
            hostname: info.hostname,
            used_resources: agent.allocated_resources.iter().collect(),
            attributes: Some(attributes),
            domain: info.domain,
            active: agent.active,
            deactivated: agent.deactivated,
            version: agent.version,
            ..Self::with_resources(&agent.total_resources.unwrap_or(info.resources))
        }
    }
}

impl From<Framework> for Registration {
    fn from(framework: Framework) -> Self {
        let info = framework.framework_info;
        Self {
            id: info.id.value,
            name: info.name,
            role: info.role,
            roles: info.roles,
            active: framework.active,
            checkpoint: info.checkpoint,
            failover_timeout: info.failover_timeout,
            capabilities: info.capabilities,
            webui_url: info.webui_url,
            offer_constraints: framework.offer_constraints,
            ..Self::default()
        }
    }
}

impl From<Task> for Launched {
    fn from(task: Task) -> Self {
        let role = task
            .resources
            .iter()
            .find_map(|allocated| allocated.allocation_info["role"].as_str());
        Self {
            id: task.task_id.value,
            name: task.name,
            slave_id: task.agent_id.value,
            executor_id: task.executor_id.value,
            role: role.map(str::to_owned),
            state: task.state,
            resources: task
                .resources
                .iter()
                .map(|allocated| &allocated.resource)
                .collect::<ResourceMap>(),
            tasks: Vec::new(),
        }
    }
}
