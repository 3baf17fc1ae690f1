//! Replays a recording of Mesos's allocator against our [`Allocator`].
//!
//! The recorded allocator had no master and a paused clock. It ran only on `allocate` lines, and
//! visited agents in byte order of their names in place of a shuffle. Ours is set up to match.
//!
//! A recording calls agents, frameworks and roles by name, and our allocator calls them by id.
//! [`AllocatorReplay`] translates between the two. `ops` has the format of the lines.
//!
//! Our allocator trusts its caller, but a recording is a user's file. So every call is checked
//! here first: what it names must exist, and what it recovers must be held.

mod ops;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::{Map, Value, json};

use super::{Line, Outputs, ReplayError, Subject, inputs};
use crate::allocator::Allocator;
use crate::export::json_amounts;
use crate::model::{AgentOrder, AllocatorConfig};
use crate::protocol::{Call, FrameworkInfo, Grant};
use crate::units::{
    AgentId, Catalog, Duration, FrameworkId, ResourceSet, Resources, RoleId, SchedulerId, Time,
};
use ops::{
    Amounts, Holding, Op, parse_duration, parse_quota, parse_resources, parse_role, parse_roles,
    parse_roles_or_all,
};

/// An allocator, and what is needed to drive it by name.
pub struct AllocatorReplay {
    allocator: Allocator,
    /// This has had every role since the start, so its ids are the allocator's.
    catalog: Catalog,
    /// Every agent that ever appears, in byte order. An [`AgentId`] is a position here.
    agent_names: Vec<String>,
    live_agents: BTreeSet<AgentId>,
    /// Every framework that has been added, indexed by [`FrameworkId`].
    framework_names: Vec<String>,
    live_frameworks: BTreeMap<String, FrameworkId>,
    /// What has been offered and not yet recovered.
    held: BTreeMap<Holder, Resources>,
    now: Time,
    has_started: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Holder {
    agent: AgentId,
    framework: FrameworkId,
    role: RoleId,
}

impl From<&Grant> for Holder {
    fn from(grant: &Grant) -> Self {
        Self {
            agent: grant.agent,
            framework: grant.framework,
            role: grant.role,
        }
    }
}

/// What must be known before the allocator can be made, gathered in a first pass over the lines.
struct Setup {
    config: AllocatorConfig,
    catalog: Catalog,
    agent_names: BTreeSet<String>,
}

impl Setup {
    fn read(&mut self, line: &Map<String, Value>) -> Result<(), String> {
        let catalog = &mut self.catalog;
        match inputs(line)? {
            Op::Init(flags) => flags.apply(&mut self.config, catalog)?,
            Op::AddAgent {
                agent,
                resources,
                reserved,
            } => {
                self.agent_names.insert(agent);
                parse_resources(&resources, &reserved, catalog)?;
            }
            Op::AddFramework { roles, .. } => {
                parse_roles(&roles, catalog)?;
            }
            Op::SetWeight { role, .. } | Op::SetQuota { role, .. } => {
                parse_role(&role, catalog)?;
            }
            _ => {}
        }
        Ok(())
    }
}

impl AllocatorReplay {
    /// Reads every line once, to learn the flags and the names. It makes none of the calls.
    pub(super) fn new(lines: &[Line]) -> Result<Self, ReplayError> {
        let mut setup = Setup {
            config: AllocatorConfig::default(),
            catalog: Catalog::default(),
            agent_names: BTreeSet::new(),
        };
        setup.config.agent_order = AgentOrder::Name;
        for line in lines {
            let result = setup.read(&line.object);
            result.map_err(|message| line.error(message))?;
        }
        // Nothing is shuffled, so the seed makes no difference.
        let seed = 0;
        Ok(Self {
            allocator: Allocator::new(setup.config, Rc::new(setup.catalog.clone()), seed),
            catalog: setup.catalog,
            agent_names: setup.agent_names.into_iter().collect(),
            live_agents: BTreeSet::new(),
            framework_names: Vec::new(),
            live_frameworks: BTreeMap::new(),
            held: BTreeMap::new(),
            now: Time::ZERO,
            has_started: false,
        })
    }

    fn agent_id(&self, name: &str) -> Option<AgentId> {
        let position = self.agent_names.binary_search_by_key(&name, String::as_str);
        position.ok().map(AgentId::at)
    }

    fn live_agent(&self, name: &str) -> Result<AgentId, String> {
        match self.agent_id(name) {
            Some(id) if self.live_agents.contains(&id) => Ok(id),
            _ => Err(format!("There is no agent `{name}` at this point.")),
        }
    }

    fn live_framework(&self, name: &str) -> Result<FrameworkId, String> {
        let id = self.live_frameworks.get(name).copied();
        id.ok_or_else(|| format!("There is no framework `{name}` at this point."))
    }

    fn start(&mut self) -> Result<(), String> {
        if self.has_started {
            return Err("Only the first line can be `init`.".into());
        }
        self.has_started = true;
        Ok(())
    }

    fn add_agent(&mut self, name: &str, total: &Resources) -> Result<(), String> {
        let id = self.agent_id(name).expect("the first pass saw this line");
        if !self.live_agents.insert(id) {
            return Err(format!("The agent `{name}` has already been added."));
        }
        self.allocator.add_agent(id, name, total);
        Ok(())
    }

    fn remove_agent(&mut self, name: &str) -> Result<(), String> {
        let id = self.live_agent(name)?;
        self.live_agents.remove(&id);
        self.held.retain(|holder, _| holder.agent != id);
        self.allocator.remove_agent(id);
        Ok(())
    }

    fn add_framework(
        &mut self,
        name: String,
        info: &FrameworkInfo,
        suppressed: &[RoleId],
    ) -> Result<(), String> {
        let id = FrameworkId {
            number: self.framework_names.len() as u32,
            scheduler: SchedulerId::default(),
        };
        if self.live_frameworks.insert(name.clone(), id).is_some() {
            return Err(format!("The framework `{name}` has already been added."));
        }
        self.allocator.add_framework(id, &name, info);
        self.allocator.suppress(id, Some(suppressed));
        self.framework_names.push(name);
        Ok(())
    }

    fn set_weight(&mut self, role: &str, weight: f64) -> Result<(), String> {
        if weight <= 0.0 {
            return Err(format!("A weight must be above 0, not {weight}."));
        }
        let role = parse_role(role, &mut self.catalog)?;
        self.allocator.set_weight(role, weight);
        Ok(())
    }

    fn set_quota(
        &mut self,
        role: &str,
        guarantees: &Amounts,
        limits: &Amounts,
    ) -> Result<(), String> {
        if role.contains('/') {
            return Err(format!(
                "Mesos allows quota only on top-level roles, not on `{role}`."
            ));
        }
        let quota = parse_quota(guarantees, limits, &mut self.catalog)?;
        let role = parse_role(role, &mut self.catalog)?;
        self.allocator.set_quota(role, quota);
        Ok(())
    }

    /// The grant that a line names, which must be part of what its framework holds.
    fn held_grant(&mut self, holding: &Holding) -> Result<Grant, String> {
        let grant = Grant {
            agent: self.live_agent(&holding.agent)?,
            framework: self.live_framework(&holding.framework)?,
            role: parse_role(&holding.role, &mut self.catalog)?,
            resources: parse_resources(&holding.resources, &holding.reserved, &mut self.catalog)?,
        };
        let held = self.held.entry(Holder::from(&grant)).or_default();
        if !held.contains(&grant.resources) {
            return Err(format!(
                "`{}` holds [{}] on `{}` in role `{}`, which does not cover [{}].",
                holding.framework,
                self.catalog.format_resources(held),
                holding.agent,
                holding.role,
                self.catalog.format_resources(&grant.resources)
            ));
        }
        Ok(grant)
    }

    fn recover(&mut self, holding: &Holding) -> Result<(), String> {
        let grant = self.held_grant(holding)?;
        *self.held.entry(Holder::from(&grant)).or_default() -= &grant.resources;
        let refuse = filter_duration(holding.refuse_seconds);
        self.allocator.recover(&grant, refuse, self.now);
        Ok(())
    }

    /// Runs the allocator. The offers are sorted by the names of their agent, framework and role.
    fn allocate(&mut self, only: Option<&BTreeSet<String>>) -> Value {
        let only = only.map(|names| self.live_agents_among(names));
        let mut offers = BTreeMap::new();
        for grant in self.allocator.allocate(only.as_deref(), self.now, None) {
            *self.held.entry(Holder::from(&grant)).or_default() += &grant.resources;
            let agent = &self.agent_names[grant.agent.index()];
            let framework = &self.framework_names[grant.framework.index()];
            let role = self.catalog.role_name(grant.role);
            let mut offer = json!({ "agent": agent, "framework": framework, "role": role });
            write_resources(&mut offer, &grant.resources, &self.catalog);
            offers.insert((agent, framework, role), offer);
        }
        offers.into_values().collect()
    }

    /// Mesos passes over an agent that has gone since the run was asked for.
    fn live_agents_among(&self, names: &BTreeSet<String>) -> Vec<AgentId> {
        let live = names.iter().filter_map(|name| self.live_agent(name).ok());
        live.collect()
    }
}

impl Subject for AllocatorReplay {
    fn apply(&mut self, line: &Map<String, Value>) -> Result<Outputs, String> {
        match inputs(line)? {
            Op::Init(_) => self.start()?,
            Op::AddAgent {
                agent,
                resources,
                reserved,
            } => {
                let total = parse_resources(&resources, &reserved, &mut self.catalog)?;
                self.add_agent(&agent, &total)?;
            }
            Op::RemoveAgent { agent } => self.remove_agent(&agent)?,
            Op::DeactivateAgent { agent } => {
                let id = self.live_agent(&agent)?;
                self.allocator.set_agent_active(id, false);
            }
            Op::ActivateAgent { agent } => {
                let id = self.live_agent(&agent)?;
                self.allocator.set_agent_active(id, true);
            }
            Op::AddFramework {
                framework,
                roles,
                gpu,
                suppressed,
            } => {
                let info = FrameworkInfo {
                    roles: parse_roles(&roles, &mut self.catalog)?,
                    gpu_resources: gpu,
                    ..FrameworkInfo::default()
                };
                let suppressed = parse_roles(&suppressed, &mut self.catalog)?;
                self.add_framework(framework, &info, &suppressed)?;
            }
            Op::RemoveFramework { framework } => {
                let id = self.live_framework(&framework)?;
                self.allocator.remove_framework(id);
                self.live_frameworks.remove(&framework);
            }
            Op::DeactivateFramework { framework } => {
                let id = self.live_framework(&framework)?;
                self.allocator.deactivate_framework(id);
            }
            Op::ActivateFramework { framework } => {
                let id = self.live_framework(&framework)?;
                self.allocator.activate_framework(id);
            }
            Op::Suppress { framework, roles } => {
                let id = self.live_framework(&framework)?;
                let roles = parse_roles_or_all(&roles, &mut self.catalog)?;
                self.allocator.suppress(id, roles.as_deref());
            }
            Op::Revive { framework, roles } => {
                let id = self.live_framework(&framework)?;
                let roles = parse_roles_or_all(&roles, &mut self.catalog)?;
                self.allocator.revive(id, roles.as_deref());
            }
            Op::SetWeight { role, weight } => self.set_weight(&role, weight)?,
            Op::SetQuota {
                role,
                guarantees,
                limits,
            } => self.set_quota(&role, &guarantees, &limits)?,
            Op::Use(holding) => {
                self.held_grant(&holding)?;
            }
            Op::Recover(holding) => self.recover(&holding)?,
            Op::Advance { seconds } => self.now = self.now + parse_duration(seconds)?,
            Op::Allocate { agents } => return Ok(vec![("offers", self.allocate(agents.as_ref()))]),
        }
        Ok(Vec::new())
    }
}

/// How long a recorded `refuse_seconds` filters for. As in Mesos, a negative time means the
/// default, and any positive time sets a filter, however short it is.
fn filter_duration(refuse_seconds: Option<f64>) -> Duration {
    let seconds = refuse_seconds.unwrap_or(0.0);
    if seconds < 0.0 {
        Call::DEFAULT_REFUSAL
    } else if seconds > 0.0 {
        Duration::from_secs_f64(seconds).max(Duration::from_nanos(1))
    } else {
        Duration::ZERO
    }
}

/// Adds `resources` to an offer, and `reserved` if it has any reservations.
fn write_resources(offer: &mut Value, resources: &Resources, catalog: &Catalog) {
    let amounts = |set: &ResourceSet| Value::from(json_amounts(&set.scalars, catalog));
    offer["resources"] = amounts(&resources.unreserved);
    let mut reserved = Map::new();
    for (owner, reservation) in resources.reserved() {
        reserved.insert(catalog.role_name(*owner).into(), amounts(reservation));
    }
    if !reserved.is_empty() {
        reserved.sort_keys();
        offer["reserved"] = reserved.into();
    }
}
