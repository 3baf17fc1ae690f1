//! Recordings of the allocator. They visit agents in byte order of name, and allocate only when told to.

use super::{Outputs, Subject, amount, inputs};
use crate::allocator::Allocator;
use crate::export::json_amounts;
use crate::model::{AgentOrder, Quota};
use crate::protocol::{Call, FrameworkInfo, Grant};
use crate::scenario::allocator_defaults;
use crate::units::{
    AgentId, Catalog, Duration, FrameworkId, Quantities, ResourceSet, Resources, RoleId,
    SchedulerId, Time, check_role_name,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

type Amounts = BTreeMap<String, f64>;
type Reserved = BTreeMap<String, Amounts>;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
enum Op {
    Init(Flags),
    AddAgent {
        agent: String,
        resources: Amounts,
        #[serde(default)]
        reserved: Reserved,
    },
    RemoveAgent {
        agent: String,
    },
    DeactivateAgent {
        agent: String,
    },
    ActivateAgent {
        agent: String,
    },
    AddFramework {
        framework: String,
        roles: BTreeSet<String>,
        #[serde(default)]
        gpu: bool,
        #[serde(default)]
        suppressed: BTreeSet<String>,
    },
    RemoveFramework {
        framework: String,
    },
    DeactivateFramework {
        framework: String,
    },
    ActivateFramework {
        framework: String,
    },
    Suppress {
        framework: String,
        #[serde(default)]
        roles: BTreeSet<String>,
    },
    Revive {
        framework: String,
        #[serde(default)]
        roles: BTreeSet<String>,
    },
    SetWeight {
        role: String,
        weight: f64,
    },
    SetQuota {
        role: String,
        #[serde(default)]
        guarantees: Amounts,
        #[serde(default)]
        limits: Amounts,
    },
    Use(Holding),
    Recover(Holding),
    Advance {
        seconds: f64,
    },
    Allocate {
        agents: Option<BTreeSet<String>>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Flags {
    allocation_interval: Option<f64>,
    min_allocatable_resources: Option<Vec<Amounts>>,
    #[serde(default)]
    fair_sharing_excluded_resource_names: Vec<String>,
    filter_gpu_resources: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Holding {
    agent: String,
    framework: String,
    role: String,
    resources: Amounts,
    #[serde(default)]
    reserved: Reserved,
    /// Offers and tasks count alike.
    #[serde(default, rename = "used")]
    _used: bool,
    refuse_seconds: Option<f64>,
}

pub struct AllocatorReplay {
    allocator: Allocator,
    /// Complete from the start, so looking a name up adds nothing.
    catalog: Catalog,
    /// Every agent that ever appears, in byte order. An id is a position here.
    agent_names: Vec<String>,
    live_agents: BTreeSet<AgentId>,
    framework_names: Vec<String>,
    live_frameworks: BTreeMap<String, FrameworkId>,
    held: BTreeMap<(AgentId, FrameworkId, RoleId), Resources>,
    now: Time,
    has_started: bool,
}

impl AllocatorReplay {
    /// Reads every line once first, since the allocator is built on a complete catalog.
    pub fn new(lines: &[(usize, Map<String, Value>)]) -> Result<Self, String> {
        let (mut catalog, mut agents, mut rules) = (
            Catalog::default(),
            BTreeSet::new(),
            allocator_defaults(None),
        );
        rules.agent_order = AgentOrder::Name;
        for (number, line) in lines {
            let mut collect = || {
                match inputs(line)? {
                    Op::Init(flags) => {
                        rules.interval = flags
                            .allocation_interval
                            .map_or(Ok(rules.interval), duration)?;
                        rules.filter_gpu_resources = flags
                            .filter_gpu_resources
                            .unwrap_or(rules.filter_gpu_resources);
                        let excluded = flags.fair_sharing_excluded_resource_names.iter();
                        rules.excluded_from_shares =
                            excluded.map(|name| catalog.kind(name)).collect();
                        if let Some(minimums) = flags.min_allocatable_resources {
                            let minimums = minimums
                                .iter()
                                .map(|amounts| quantities(amounts, &mut catalog));
                            rules.minimum_offers = minimums.collect::<Result<_, _>>()?;
                        }
                    }
                    Op::AddAgent {
                        agent,
                        resources: amounts,
                        reserved,
                    } => {
                        agents.insert(agent);
                        resources(&amounts, &reserved, &mut catalog)?;
                    }
                    Op::AddFramework { roles: names, .. } => drop(roles(&names, &mut catalog)?),
                    Op::SetWeight { role: name, .. } | Op::SetQuota { role: name, .. } => {
                        role(&name, &mut catalog)?;
                    }
                    _ => {}
                }
                Ok(())
            };
            collect().map_err(|why: String| format!("line {number}: {why}"))?;
        }
        Ok(Self {
            allocator: Allocator::new(rules, Rc::new(catalog.clone()), 0),
            catalog,
            agent_names: agents.into_iter().collect(),
            live_agents: BTreeSet::new(),
            framework_names: Vec::new(),
            live_frameworks: BTreeMap::new(),
            held: BTreeMap::new(),
            now: Time::ZERO,
            has_started: false,
        })
    }

    fn agent(&self, name: &String) -> Result<AgentId, String> {
        let id = self.agent_names.binary_search(name).ok().map(AgentId::at);
        id.filter(|id| self.live_agents.contains(id))
            .ok_or_else(|| format!("There is no agent `{name}` at this point."))
    }

    fn framework(&self, name: &str) -> Result<FrameworkId, String> {
        self.live_frameworks
            .get(name)
            .copied()
            .ok_or_else(|| format!("There is no framework `{name}` at this point."))
    }

    fn add_agent(&mut self, name: &String, total: &Resources) -> Result<(), String> {
        let id = AgentId::at(
            self.agent_names
                .binary_search(name)
                .expect("collected at the start"),
        );
        if !self.live_agents.insert(id) {
            return Err(format!("The agent `{name}` has already been added."));
        }
        self.allocator.add_agent(id, name, total);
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

    /// The grant that a line names, which must be part of what its framework holds.
    fn held_grant(&mut self, holding: &Holding) -> Result<Grant, String> {
        let grant = Grant {
            agent: self.agent(&holding.agent)?,
            framework: self.framework(&holding.framework)?,
            role: role(&holding.role, &mut self.catalog)?,
            resources: resources(&holding.resources, &holding.reserved, &mut self.catalog)?,
        };
        let held = self
            .held
            .entry((grant.agent, grant.framework, grant.role))
            .or_default();
        if !held.contains(&grant.resources) {
            let (
                Holding {
                    framework,
                    agent,
                    role,
                    ..
                },
                held,
            ) = (holding, self.catalog.spell(held));
            let named = self.catalog.spell(&grant.resources);
            return Err(format!(
                "`{framework}` holds [{held}] on `{agent}` in role `{role}`, which does not cover [{named}]."
            ));
        }
        Ok(grant)
    }

    fn recover(&mut self, holding: &Holding) -> Result<(), String> {
        let grant = self.held_grant(holding)?;
        let refuse = match holding.refuse_seconds {
            Some(seconds) if seconds < 0.0 => Call::DEFAULT_REFUSAL,
            Some(seconds) if seconds > 0.0 => {
                Duration::from_secs_f64(seconds).max(Duration::from_nanos(1))
            }
            _ => Duration::ZERO,
        };
        self.held
            .entry((grant.agent, grant.framework, grant.role))
            .and_modify(|held| *held -= &grant.resources);
        self.allocator.recover(&grant, refuse, self.now);
        Ok(())
    }

    fn allocate(&mut self, only: Option<&BTreeSet<String>>) -> Value {
        // Mesos passes over an agent that has gone since the run was asked for.
        let only: Option<Vec<_>> = only.map(|names| {
            names
                .iter()
                .filter_map(|name| self.agent(name).ok())
                .collect()
        });
        let mut offers = BTreeMap::new();
        for grant in self.allocator.allocate(only.as_deref(), self.now, None) {
            *self
                .held
                .entry((grant.agent, grant.framework, grant.role))
                .or_default() += &grant.resources;
            let (agent, framework) = (
                &self.agent_names[grant.agent.index()],
                &self.framework_names[grant.framework.index()],
            );
            let role = self.catalog.role_name(grant.role);
            let amounts =
                |portion: &ResourceSet| Value::from(json_amounts(&portion.scalars, &self.catalog));
            let mut offer = json!({ "agent": agent, "framework": framework, "role": role, "resources": amounts(&grant.resources.unreserved) });
            let reserved = grant.resources.reserved().iter();
            let mut reserved: Map<_, _> = reserved
                .map(|(owner, portion)| (self.catalog.role_name(*owner).into(), amounts(portion)))
                .collect();
            if !reserved.is_empty() {
                reserved.sort_keys();
                offer["reserved"] = reserved.into();
            }
            offers.insert((agent, framework, role), offer);
        }
        offers.into_values().collect()
    }
}

impl Subject for AllocatorReplay {
    fn apply(&mut self, line: &Map<String, Value>) -> Result<Outputs, String> {
        // As in Mesos, naming no role means all of the framework's.
        let chosen = |names: &BTreeSet<String>, catalog: &mut Catalog| {
            (!names.is_empty())
                .then(|| roles(names, catalog))
                .transpose()
        };
        match inputs(line)? {
            Op::Init(_) if self.has_started => {
                return Err("Only the first line can be `init`.".into());
            }
            Op::Init(_) => self.has_started = true,
            Op::AddAgent {
                agent,
                resources: amounts,
                reserved,
            } => {
                let total = resources(&amounts, &reserved, &mut self.catalog)?;
                self.add_agent(&agent, &total)?;
            }
            Op::RemoveAgent { agent } => {
                let id = self.agent(&agent)?;
                self.live_agents.remove(&id);
                self.held.retain(|(on, ..), _| *on != id);
                self.allocator.remove_agent(id);
            }
            Op::DeactivateAgent { agent } => {
                self.allocator.set_agent_active(self.agent(&agent)?, false)
            }
            Op::ActivateAgent { agent } => {
                self.allocator.set_agent_active(self.agent(&agent)?, true)
            }
            Op::AddFramework {
                framework,
                roles: names,
                gpu,
                suppressed,
            } => {
                let info = FrameworkInfo {
                    roles: roles(&names, &mut self.catalog)?,
                    gpu_resources: gpu,
                    ..FrameworkInfo::default()
                };
                let suppressed = roles(&suppressed, &mut self.catalog)?;
                self.add_framework(framework, &info, &suppressed)?;
            }
            Op::RemoveFramework { framework } => {
                self.allocator.remove_framework(self.framework(&framework)?);
                self.live_frameworks.remove(&framework);
            }
            Op::DeactivateFramework { framework } => self
                .allocator
                .deactivate_framework(self.framework(&framework)?),
            Op::ActivateFramework { framework } => self
                .allocator
                .activate_framework(self.framework(&framework)?),
            Op::Suppress { framework, roles } => {
                self.allocator.suppress(
                    self.framework(&framework)?,
                    chosen(&roles, &mut self.catalog)?.as_deref(),
                );
            }
            Op::Revive { framework, roles } => {
                self.allocator.revive(
                    self.framework(&framework)?,
                    chosen(&roles, &mut self.catalog)?.as_deref(),
                );
            }
            Op::SetWeight { weight, .. } if weight <= 0.0 => {
                return Err(format!("A weight must be above 0, not {weight}."));
            }
            Op::SetWeight { role: name, weight } => self
                .allocator
                .set_weight(role(&name, &mut self.catalog)?, weight),
            Op::SetQuota { role, .. } if role.contains('/') => {
                return Err(format!(
                    "Mesos allows quota only on top-level roles, not on `{role}`."
                ));
            }
            Op::SetQuota {
                role: name,
                guarantees,
                limits,
            } => {
                let guarantees = quantities(&guarantees, &mut self.catalog)?;
                let limits = limits
                    .iter()
                    .map(|(kind, limit)| Ok((self.catalog.kind(kind), amount(kind, *limit)?)));
                let quota = Quota {
                    guarantees,
                    limits: limits.collect::<Result<_, String>>()?,
                };
                self.allocator
                    .set_quota(role(&name, &mut self.catalog)?, quota);
            }
            Op::Use(holding) => drop(self.held_grant(&holding)?),
            Op::Recover(holding) => self.recover(&holding)?,
            Op::Advance { seconds } => self.now = self.now + duration(seconds)?,
            Op::Allocate { agents } => return Ok(vec![("offers", self.allocate(agents.as_ref()))]),
        }
        Ok(Vec::new())
    }
}

fn duration(seconds: f64) -> Result<Duration, String> {
    seconds.to_string().parse()
}

fn role(name: &str, catalog: &mut Catalog) -> Result<RoleId, String> {
    // Mesos allows the marks that a scenario keeps for writing resources.
    let plain = name.replace(['(', ')', ';', ':', ','], "_");
    check_role_name(&plain).map(|()| catalog.role(name))
}

fn roles(names: &BTreeSet<String>, catalog: &mut Catalog) -> Result<Vec<RoleId>, String> {
    names.iter().map(|name| role(name, catalog)).collect()
}

fn quantities(amounts: &Amounts, catalog: &mut Catalog) -> Result<Quantities, String> {
    amounts
        .iter()
        .map(|(name, value)| Ok((catalog.kind(name), amount(name, *value)?)))
        .collect()
}

fn resources(
    unreserved: &Amounts,
    reserved: &Reserved,
    catalog: &mut Catalog,
) -> Result<Resources, String> {
    let mut resources = Resources::from(quantities(unreserved, catalog)?);
    for (owner, amounts) in reserved {
        let portion = ResourceSet {
            scalars: quantities(amounts, catalog)?,
            ..ResourceSet::default()
        };
        resources.add_portion(role(owner, catalog)?, &portion);
    }
    Ok(resources)
}
