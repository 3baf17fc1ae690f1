//! A scenario once it is typed: one what-if applied, every default filled in, groups expanded.

mod constraints;
mod events;
mod frameworks;
mod master;
pub mod spark_conf;

pub use crate::protocol::{AgentInfo, Quota};
pub use constraints::Constraint;
pub use events::*;
pub use frameworks::*;
pub use master::*;

use crate::protocol::Actor;
use crate::units::{
    AgentId, Attributes, Catalog, Distribution, Duration, Resources, Rng, RoleId, SchedulerId, Time,
};
use std::borrow::Cow;
use std::rc::Rc;

/// An enum whose cases have names in the file. The first is its default.
macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $first:ident = $first_name:literal, $($variant:ident = $spelling:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            #[default]
            $first,
            $($variant,)*
        }

        #[allow(dead_code, reason = "not every choice is listed or printed")]
        impl $name {
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant,)*];
            pub const NAMES: &[&str] = &[$first_name, $($spelling,)*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|choice| choice.name() == name)
            }
        }

        impl $crate::model::Choice for $name {
            fn from_name(name: &str) -> Option<Self> {
                Self::named(name)
            }
        }
    )*};
}
pub(crate) use choices;

/// An enum whose cases have names in the file.
pub trait Choice: Default {
    fn from_name(name: &str) -> Option<Self>;
}

#[derive(Clone, Debug)]
pub struct SimConfig {
    pub end: Time,
    pub seed: u64,
    pub max_events: u64,
    pub catalog: Rc<Catalog>,
    pub master: MasterConfig,
    pub allocator: AllocatorConfig,
    pub costs: Costs,
    /// In natural order of name.
    pub agents: Vec<Member<AgentSpec>>,
    /// In natural order of name.
    pub frameworks: Vec<Member<FrameworkSpec>>,
    pub roles: Vec<RoleSpec>,
    pub events: Vec<Event>,
    /// By agent. Pings that no event could disturb would all be answered, so they are not simulated.
    pub pinged: Vec<bool>,
    /// The tasks that are in place at time 0, in order of agent.
    pub running: Vec<crate::protocol::TaskInfo>,
}

/// One agent or framework.
#[derive(Clone, Debug)]
pub struct Member<Spec> {
    pub name: String,
    /// The name of its entry in the file.
    pub group: Rc<str>,
    /// Its position in the group, from 0.
    pub position: u64,
    pub start: Time,
    pub spec: Rc<Spec>,
}

#[derive(Clone, Debug, Default)]
pub struct AgentSpec {
    pub resources: Resources,
    pub attributes: Attributes,
    /// By position in the group.
    pub hostnames: Vec<String>,
    pub is_inactive: bool,
    pub registration_backoff: Duration,
    pub executor_registration_timeout: Duration,
    pub recovery_timeout: Duration,
    pub executor_faults: ExecutorFaults,
}

/// The chances that an executor exits as it starts, and that it never registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct ExecutorFaults {
    pub failure_rate: f64,
    pub hang_rate: f64,
}

#[derive(Clone, Debug)]
pub struct RoleSpec {
    pub role: RoleId,
    pub weight: f64,
    pub quota: Quota,
}

#[derive(Clone, Debug)]
pub struct Costs {
    pub network_delay: Duration,
    pub master_message: Duration,
    pub master_per_item: Duration,
    pub master_subscribe: Duration,
    pub allocator_call: Duration,
    pub allocation_run: Duration,
    pub allocation_per_agent: Duration,
    pub agent_message: Duration,
    pub executor_start: Distribution,
    pub task_kill: Duration,
}

impl Member<AgentSpec> {
    /// How the agent describes itself when it registers.
    pub fn info(&self) -> AgentInfo {
        let hostname = self
            .spec
            .hostnames
            .get(self.position as usize)
            .unwrap_or(&self.name);
        AgentInfo {
            name: self.name.clone(),
            hostname: hostname.clone(),
            attributes: self.spec.attributes.clone(),
        }
    }

    /// What a constraint on `field` compares.
    pub fn field(&self, field: &str) -> Option<Cow<'_, str>> {
        match field {
            "hostname" | "@hostname" => Some(
                self.spec
                    .hostnames
                    .get(self.position as usize)
                    .unwrap_or(&self.name)
                    .into(),
            ),
            _ => self
                .spec
                .attributes
                .get(field)
                .map(|value| value.to_string().into()),
        }
    }
}

impl SimConfig {
    pub fn agent(&self, agent: AgentId) -> &Member<AgentSpec> {
        &self.agents[agent.index()]
    }

    pub fn framework(&self, scheduler: SchedulerId) -> &Member<FrameworkSpec> {
        &self.frameworks[scheduler.index()]
    }

    pub fn agent_ids(&self) -> impl ExactSizeIterator<Item = AgentId> + use<> {
        (0..self.agents.len()).map(AgentId::at)
    }

    pub fn scheduler_ids(&self) -> impl ExactSizeIterator<Item = SchedulerId> + use<> {
        (0..self.frameworks.len()).map(SchedulerId::at)
    }

    pub fn actors(&self) -> impl Iterator<Item = Actor> + use<> {
        let fixed = [
            Actor::Master,
            Actor::Allocator,
            Actor::Pinger,
            Actor::Script,
        ];
        fixed
            .into_iter()
            .chain(self.scheduler_ids().map(Actor::Scheduler))
            .chain(self.agent_ids().map(Actor::Agent))
    }

    /// The actor's position among `actors`.
    pub fn slot(&self, actor: Actor) -> usize {
        match actor {
            Actor::Master => 0,
            Actor::Allocator => 1,
            Actor::Pinger => 2,
            Actor::Script => 3,
            Actor::Scheduler(scheduler) => 4 + scheduler.index(),
            Actor::Agent(agent) => 4 + self.frameworks.len() + agent.index(),
        }
    }

    pub fn name_of(&self, actor: Actor) -> &str {
        match actor {
            Actor::Master => "master",
            Actor::Allocator => "allocator",
            Actor::Pinger => "pinger",
            Actor::Script => "scenario",
            Actor::Agent(agent) => &self.agent(agent).name,
            Actor::Scheduler(scheduler) => &self.framework(scheduler).name,
        }
    }

    pub fn rng(&self, actor: Actor, purpose: &str) -> Rng {
        Rng::new(self.seed, self.name_of(actor), purpose)
    }
}
