//! Marathon's apps, alone, in lists or in groups.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::default_cluster::Demand;
use super::fields::{Number, parse_json, text_of};
use super::names::{HOST_LEFT_OUT, Names};
use super::{Account, Addition};
use crate::model::Constraint;
use crate::scenario::{Node, Path};
use crate::units::text::{counted, free_name, grouped, json_number, listed};
use crate::units::{Catalog, Quantities, ResourceKind, ResourceRequest, Scalar, check_role_name};

/// An app, a group, or the wrapper that the API puts round either.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    id: Option<String>,
    app: Option<Box<Item>>,
    apps: Option<Vec<Item>>,
    groups: Option<Vec<Item>>,
    pods: Option<Vec<IgnoredAny>>,
    containers: Option<IgnoredAny>,
    instances: Option<Number>,
    cpus: Option<Number>,
    mem: Option<Number>,
    disk: Option<Number>,
    gpus: Option<Number>,
    ports: Option<Vec<Value>>,
    port_definitions: Option<Vec<Value>>,
    require_ports: Option<bool>,
    container: Option<Container>,
    constraints: Option<Vec<Vec<Value>>>,
    accepted_resource_roles: Option<Vec<String>>,
    backoff_seconds: Option<Number>,
    backoff_factor: Option<Number>,
    max_launch_delay_seconds: Option<Number>,
    upgrade_strategy: Option<Upgrade>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Container {
    volumes: Option<Vec<Volume>>,
    docker: Option<Box<Container>>,
    port_mappings: Option<Vec<Value>>,
}

#[derive(Deserialize)]
struct Volume {
    persistent: Option<Persistent>,
}

#[derive(Deserialize)]
struct Persistent {
    size: Number,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Upgrade {
    minimum_health_capacity: Option<Number>,
    maximum_over_capacity: Option<Number>,
}

impl Item {
    /// Every app within, by its whole path. Gives the number of pods.
    fn collect<'a>(&'a self, parent: &str, apps: &mut Vec<(String, &'a Self)>) -> usize {
        let id = self.id.as_deref().unwrap_or_default().trim();
        let path = if id.starts_with('/') {
            id.to_owned()
        } else {
            format!("{parent}/{id}")
        }
        .trim_matches('/')
        .to_owned();
        if self.containers.is_some() {
            return 1;
        } else if self.app.is_none()
            && self.apps.is_none()
            && self.groups.is_none()
            && self.pods.is_none()
        {
            apps.push((if id.is_empty() { String::new() } else { path }, self));
            return 0;
        }
        let within = self
            .app
            .as_deref()
            .into_iter()
            .chain(self.apps.iter().chain(&self.groups).flatten());
        within.map(|item| item.collect(&path, apps)).sum::<usize>()
            + self.pods.as_ref().map_or(0, Vec::len)
    }

    fn volumes(&self) -> f64 {
        self.container
            .iter()
            .flat_map(|container| container.volumes.iter().flatten())
            .filter_map(|volume| Some(volume.persistent.as_ref()?.size.0))
            .sum()
    }

    /// Marathon lists none as empty for an app on the host's network, which has port definitions instead.
    fn port_mappings(&self) -> Option<&Vec<Value>> {
        let container = self.container.as_ref()?;
        let lists = || {
            [container]
                .into_iter()
                .chain(container.docker.as_deref())
                .flat_map(|own| &own.port_mappings)
        };
        let has_definitions = self.port_definitions.is_some() || self.ports.is_some();
        lists()
            .find(|list| !list.is_empty())
            .or_else(|| lists().next().filter(|_| !has_definitions))
    }

    /// Zero asks for any free port.
    fn has_fixed_port(&self) -> bool {
        let is_fixed = |port: &Value| port.as_u64().is_some_and(|port| port > 0);
        let mut declared = self
            .port_definitions
            .iter()
            .flatten()
            .map(|own| &own["port"])
            .chain(self.ports.iter().flatten());
        match self.port_mappings() {
            Some(mappings) => mappings
                .iter()
                .any(|mapping| is_fixed(&mapping["hostPort"])),
            None => self.require_ports == Some(true) && declared.any(is_fixed),
        }
    }

    /// What is left out has Marathon's default, which includes one port.
    fn need(&self) -> ResourceRequest {
        let or = |number: Option<Number>, default| number.map_or(default, |number| number.0);
        let amounts = [
            (ResourceKind::CPUS, or(self.cpus, 1.0)),
            (ResourceKind::MEM, or(self.mem, 128.0)),
            (ResourceKind::DISK, or(self.disk, 0.0) + self.volumes()),
            (ResourceKind::GPUS, or(self.gpus, 0.0)),
        ];
        let ports = self
            .port_mappings()
            .or(self.port_definitions.as_ref())
            .or(self.ports.as_ref())
            .map_or(1, Vec::len);
        ResourceRequest {
            scalars: amounts
                .into_iter()
                .map(|(kind, amount)| (kind, Scalar::from_f64(amount)))
                .collect(),
            ports: ports as u64,
        }
    }
}

pub fn app_size(instances: u64, need: &ResourceRequest, catalog: &Catalog) -> Value {
    let amount = |kind| {
        Some(need.scalars.get(kind))
            .filter(|amount| !amount.is_zero() || kind <= ResourceKind::MEM)
            .map(|amount| json_number(amount.as_f64()))
    };
    let others = catalog.spell_amounts(
        &need
            .scalars
            .iter()
            .filter(|(kind, _)| *kind > ResourceKind::GPUS)
            .collect(),
    );
    json!({ "instances": instances, "cpus": amount(ResourceKind::CPUS), "mem": amount(ResourceKind::MEM), "disk": amount(ResourceKind::DISK), "gpus": amount(ResourceKind::GPUS), "ports": Some(need.ports).filter(|ports| *ports > 0), "resources": Some(others).filter(|text| !text.is_empty()) })
}

pub fn read(
    text: &str,
    existing: &Node,
    names: &mut Names,
    account: &mut Account,
) -> Result<Addition, String> {
    let root = if text.trim_start().starts_with('[') {
        Item {
            apps: Some(parse_json(text)?),
            ..Item::default()
        }
    } else {
        parse_json(text)?
    };
    let mut apps = Vec::new();
    let pods = root.collect("", &mut apps);
    if apps.is_empty() {
        return Err(if pods > 0 {
            "It holds only pods, which are not modelled."
        } else {
            "It holds no app."
        }
        .into());
    }
    let frameworks = existing.get("frameworks").map_or(&[][..], Node::entries);
    let marathon = frameworks.iter().find(|(_, entry)| {
        entry
            .scalar_at("kind")
            .is_some_and(|kind| kind.trim().eq_ignore_ascii_case("marathon"))
    });
    let name = marathon.map_or_else(
        || {
            free_name("marathon", |name| {
                frameworks.iter().any(|(other, _)| other == name)
            })
        },
        |(name, _)| name.clone(),
    );
    let (path, known) = (
        Path::new(&["frameworks", &name]),
        marathon.and_then(|(_, entry)| entry.get("apps")),
    );
    let (mut addition, mut entries, mut seen) =
        (Addition::default(), serde_json::Map::new(), BTreeSet::new());
    for (id, app) in &apps {
        if id.is_empty() {
            return Err(format!("App {} has no `id`.", seen.len() + 1));
        } else if !seen.insert(id) {
            return Err(format!("The app /{id} is given twice."));
        }
        let (mut entry, demand) =
            describe(app, names, account).map_err(|why| format!("The app /{id}: {why}"))?;
        let name = names.of("app", id, |name| {
            known.is_some_and(|known| known.get(name).is_some())
        });
        if let Some(old) = known.and_then(|known| known.get(&name)) {
            account.understood.push(format!(
                "/{id} replaces the app of that name, and keeps its running instances."
            ));
            entry["running_on"] = json!(old.get("running_on").map(|on| {
                Vec::from_iter(
                    on.items()
                        .iter()
                        .filter_map(Node::scalar)
                        .chain(on.scalar().into_iter().flat_map(|text| text.split(','))),
                )
            }));
        }
        entries.insert(name, entry);
        addition.demands.push(demand);
    }
    let total: Quantities = addition
        .demands
        .iter()
        .flat_map(|demand| {
            demand
                .need
                .scalars
                .iter()
                .map(|(kind, amount)| (kind, amount.times(demand.count)))
        })
        .collect();
    let instances = counted(
        addition.demands.iter().map(|demand| demand.count).sum(),
        "instance",
    );
    account.understood.insert(
        0,
        format!(
            "{} with {instances}, {} and {} MB in all: {}.",
            counted(apps.len() as u64, "app"),
            Catalog::default().amount_in_words(ResourceKind::CPUS, total.get(ResourceKind::CPUS)),
            grouped(total.get(ResourceKind::MEM)),
            listed(
                &Vec::from_iter(apps.iter().map(|(id, _)| format!("/{id}"))),
                5
            )
        ),
    );
    account.assumed.push(format!(
        "They are deployed at time 0 by {} Marathon `{name}`, and their instances run for good.",
        if marathon.is_some() { "the" } else { "a new" }
    ));
    account.skipped.extend(
        (pods > 0).then(|| format!("{}, which are not modelled.", counted(pods as u64, "pod"))),
    );
    account.skipped.push(
        "Commands, environment, labels, containers, secrets, health checks and dependencies."
            .into(),
    );
    [&mut account.assumed, &mut account.skipped]
        .into_iter()
        .for_each(|lines| {
            let mut said = BTreeSet::new();
            lines.retain(|line| said.insert(line.clone()));
        });
    if marathon.is_some() {
        addition.changes.extend(
            entries
                .into_iter()
                .map(|(name, entry)| (path.child("apps").child(&name), entry)),
        );
    } else {
        let roles: BTreeSet<&String> = addition
            .demands
            .iter()
            .flat_map(|demand| &demand.role)
            .collect();
        addition.changes.push((
            path,
            json!({ "kind": "marathon", "roles": Some(roles).filter(|roles| !roles.is_empty()), "apps": entries }),
        ));
    }
    Ok(addition)
}

fn describe(app: &Item, names: &Names, account: &mut Account) -> Result<(Value, Demand), String> {
    let instances = app.instances.map_or(1.0, |instances| instances.0);
    if instances.fract() != 0.0 {
        return Err(format!(
            "`instances` is {instances}, which is not a whole number."
        ));
    }
    let mut demand = Demand {
        need: app.need(),
        count: instances as u64,
        ..Demand::default()
    };
    let mut constraints = Vec::new();
    for constraint in app.constraints.iter().flatten() {
        let mut parts: Vec<String> = constraint
            .iter()
            .filter(|part| !part.is_null())
            .map(text_of)
            .filter(|part| !part.is_empty())
            .collect();
        Constraint::parse(&Vec::from_iter(parts.iter().map(String::as_str)))?;
        parts[1] = parts[1].to_uppercase();
        if let [field, operator, value] = &mut parts[..]
            && ["CLUSTER", "LIKE", "UNLIKE", "IS"].contains(&&**operator)
        {
            let Some(stand_in) = names.in_constraint(field, value) else {
                account.skipped.push(HOST_LEFT_OUT.into());
                continue;
            };
            *value = stand_in;
        }
        demand.constrain(&parts);
        constraints.push(parts);
    }
    let one_each = Vec::from(["hostname", "UNIQUE"].map(String::from));
    if app.has_fixed_port() && !constraints.contains(&one_each) {
        account.assumed.push(
            "A fixed host port becomes any port, with one instance to an agent. Two apps that want the same port do not clash.".into(),
        );
        demand.constrain(&one_each);
        constraints.push(one_each);
    }
    let roles = app
        .accepted_resource_roles
        .as_ref()
        .filter(|roles| !roles.is_empty())
        .map(|roles| Vec::from_iter(roles.iter().map(|role| names.role(role.trim()))));
    roles
        .iter()
        .flatten()
        .try_for_each(|role| check_role_name(role))?;
    demand.role = roles
        .as_ref()
        .filter(|roles| roles.iter().all(|role| role != "*"))
        .map(|roles| roles[0].clone());
    account.assumed.extend((app.volumes() > 0.0).then(|| {
        "A persistent volume counts as disk, and does not tie its instance to an agent.".into()
    }));
    if let Some(Upgrade {
        minimum_health_capacity: least,
        maximum_over_capacity: over,
    }) = app.upgrade_strategy
    {
        account.skipped.push(format!(
            "An upgrade strategy (capacity {} minimum, {} over), since deployments are not modelled.",
            least.map_or(1.0, |own| own.0),
            over.map_or(1.0, |own| own.0)
        ));
    }
    let mut entry = app_size(demand.count, &demand.need, &Catalog::default());
    (entry["constraints"], entry["accepted_resource_roles"]) = (
        json!(Some(constraints).filter(|all| !all.is_empty())),
        json!(roles),
    );
    for (key, value) in [
        ("backoff_seconds", app.backoff_seconds),
        ("backoff_factor", app.backoff_factor),
        ("max_launch_delay_seconds", app.max_launch_delay_seconds),
    ] {
        entry[key] = json!(value.map(|value| json_number(value.0)));
    }
    Ok((entry, demand))
}
